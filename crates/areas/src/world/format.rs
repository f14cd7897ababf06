//! Defines the format of `world.bin`, which is Brotli-compressed postcard. The `prepare` tool writes it with the same
//! types.

use serde::{Deserialize, Serialize};

use crate::LatLon;
use crate::japan::format::EncodedShape;

/// The decompressed contents of `world.bin`.
#[derive(Debug, Serialize, Deserialize)]
pub struct WorldFile {
    /// The countries, states and provinces, in code order.
    pub regions: Vec<Region>,
    /// The cities, in the order of their ids.
    pub cities: Vec<City>,
    /// The places that are too small to be areas.
    pub towns: Vec<Town>,
}

/// A country, or a state or province of one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Region {
    /// The code, such as `GBR` or `US-TX`. It is empty for land that is only drawn.
    pub code: String,
    /// The English display name.
    pub name: String,
    /// The alternative names that also match the region.
    pub other_names: Vec<String>,
    /// The abbreviations, such as `GB` or `TX`.
    pub abbreviations: Vec<String>,
    /// The index of the country in [`WorldFile::regions`], or `None` if the region is a country.
    pub country: Option<u16>,
    /// Whether the cities in it have it as their parent.
    pub is_parent: bool,
    /// The number of residents.
    pub population: u32,
    /// The boundary, which is empty unless the region is drawn on maps.
    pub outline: EncodedShape,
}

/// A city, which is one area of the world atlas.
#[derive(Debug, Serialize, Deserialize)]
pub struct City {
    /// The GeoNames id, which is also the area code.
    pub id: u32,
    /// The display name.
    pub name: String,
    /// The names in other languages, former names and nicknames.
    pub other_names: Vec<String>,
    /// The index in [`WorldFile::regions`] of the smallest region that contains the city.
    pub region: u16,
    /// The number of residents.
    pub population: u32,
    /// The latitude and longitude, in units of 0.00001 degrees (about 1 m).
    pub quantized_position: [i32; 2],
}

/// A place too small to be an area.
#[derive(Debug, Serialize, Deserialize)]
pub struct Town {
    /// The display name.
    pub name: String,
    /// The index in [`WorldFile::regions`] of the smallest region that contains the town.
    pub region: u16,
    /// The number of residents, in thousands.
    pub population_thousands: u8,
    /// The index of the nearest city in [`WorldFile::cities`].
    pub city: u16,
}

const STEPS_PER_DEGREE: f64 = 100_000.0;

impl City {
    /// Converts `position` to the units of [`Self::quantized_position`].
    pub fn quantize_position(position: LatLon) -> [i32; 2] {
        [position.lat, position.lon].map(|degrees| (degrees * STEPS_PER_DEGREE).round() as i32)
    }

    /// Returns the city's position in degrees.
    pub fn decode_position(&self) -> LatLon {
        let [lat, lon] = self.quantized_position.map(|steps| f64::from(steps) / STEPS_PER_DEGREE);
        LatLon { lat, lon }
    }
}

impl WorldFile {
    /// Yields the index `region`, then the index of its country if it is a state or province.
    pub(super) fn iter_region_and_country(&self, region: u16) -> impl Iterator<Item = u16> + use<> {
        [region].into_iter().chain(self.regions[usize::from(region)].country)
    }
}
