//! The built-in world atlas: the cities with a population of at least 50,000. `NOTICE.md` credits the sources.
//!
//! ```
//! use idokoro_areas::{Atlas, LatLon, Resolution};
//!
//! let atlas = Atlas::get_world();
//! let austin = atlas.locate_point(LatLon { lat: 30.27, lon: -97.74 }).expect("every point has a nearest city");
//! assert_eq!(atlas.gazetteer().resolve_name("Austin, TX"), Resolution::Area(austin));
//! assert!(matches!(atlas.gazetteer().resolve_name("Portland"), Resolution::Ambiguous(_)));
//! ```

pub mod format;
mod names;
mod places;

use std::io::Read;

use geo::MultiPolygon;
use itertools::Itertools;

use self::format::{Region, WorldFile};
pub use self::names::compute_name_key;
pub(crate) use self::names::{NameIndex, PlaceEntry};
use crate::error::AreasError;
use crate::{Area, AreaId, AreaTable, Lang, LatLon, Name, ParentId, PlaceRef};

/// The revision of the built-in world. It increases whenever a city, a population or name matching changes.
pub const REVISION: u32 = 1;

/// Decodes the `compressed` file of the world, and builds the table of its cities.
pub(crate) fn decode_world(compressed: &[u8]) -> Result<(AreaTable, World), AreasError> {
    let mut bytes = Vec::new();
    brotli_decompressor::Decompressor::new(compressed, 1 << 16)
        .read_to_end(&mut bytes)
        .map_err(|_| AreasError::CorruptWorld)?;
    let world = World(postcard::from_bytes(&bytes).map_err(|_| AreasError::CorruptWorld)?);
    Ok((world.build_table().ok_or(AreasError::CorruptWorld)?, world))
}

pub(crate) fn get_attribution(lang: Lang) -> &'static str {
    match lang {
        Lang::Ja => "都市：GeoNames（CC BY 4.0）、境界：Natural Earth、米国国勢調査局",
        Lang::En => "Cities: GeoNames (CC BY 4.0). Borders: Natural Earth, US Census Bureau",
    }
}

/// The data of the world atlas beyond its area table: regions, towns, populations and alternative names.
#[derive(Debug)]
pub struct World(WorldFile);

impl World {
    /// Yields the outline of every country and US state, including those without a city.
    pub fn iter_outlines(&self) -> impl Iterator<Item = MultiPolygon> {
        self.0.regions.iter().map(|region| region.outline.to_shape()).filter(|outline| !outline.0.is_empty())
    }

    /// Yields each city with its population.
    pub(crate) fn iter_populations(&self) -> impl Iterator<Item = (AreaId, u32)> {
        self.0.cities.iter().enumerate().map(|(index, city)| (AreaId::new(index), city.population))
    }

    /// Returns the population-weighted centre of the cities `members`, and the outline of the parent `code`.
    pub(crate) fn merge_geometry(&self, code: &str, members: &[AreaId]) -> (LatLon, MultiPolygon) {
        let mut sum = [0.0; 3];
        for city in members.iter().map(|member| &self.0.cities[member.index()]) {
            let point = city.decode_position().to_unit_vector();
            sum = [0, 1, 2].map(|axis| sum[axis] + f64::from(city.population) * point[axis]);
        }
        let [x, y, z] = sum;
        let [lat, lon] = [libm::atan2(z, libm::hypot(x, y)), libm::atan2(y, x)].map(f64::to_degrees);
        let region = self.0.regions.iter().find(|region| region.code == code);
        (LatLon { lat, lon }, region.map_or_else(MultiPolygon::empty, |region| region.outline.to_shape()))
    }

    fn get_region(&self, index: u16) -> &Region {
        &self.0.regions[usize::from(index)]
    }

    fn find_parent(&self, region: u16) -> Option<u16> {
        self.0.iter_region_and_country(region).find(|&region| self.get_region(region).is_parent)
    }

    fn build_table(&self) -> Option<AreaTable> {
        let city_parents: Vec<_> =
            self.0.cities.iter().map(|city| self.find_parent(city.region)).collect::<Option<_>>()?;
        // Regions are sorted by code, so sorting their indices puts the parents in code order.
        let parents = city_parents.iter().copied().sorted_unstable().dedup().collect_vec();
        let areas = self.0.cities.iter().zip(city_parents).map(|(city, parent)| Area {
            code: city.id.to_string(),
            name: Name::from_verbatim(&city.name),
            parent: ParentId(parents.partition_point(|&other| other < parent) as u16),
            centre: city.decode_position(),
        });
        let to_place_ref = |&parent| {
            let Region { code, name, .. } = self.get_region(parent);
            PlaceRef { code: code.clone(), name: Name::from_verbatim(name) }
        };
        Some(AreaTable { areas: areas.collect(), parents: parents.iter().map(to_place_ref).collect() })
    }
}
