//! Builds the world's regions, cities and towns as places, in that order, which [`NameIndex`](super::NameIndex)
//! relies on.

use itertools::Itertools;

use super::World;
use crate::spelling::Spellings;
use crate::{AreaId, Name, Place, PlaceKind, PlaceRef};

impl World {
    pub(crate) fn build_places(&self) -> Vec<Place> {
        let file = &self.0;
        let regions = self.collect_region_areas().zip(&file.regions).map(|((areas, is_covered), region)| {
            let kind = if region.is_parent { PlaceKind::Prefecture } else { PlaceKind::Region };
            Place {
                is_covered,
                ..build_place(&region.code, self.format_full_name(&region.name, region.country), kind, areas)
            }
        });
        let cities = file.cities.iter().enumerate().map(|(index, city)| {
            let name = self.format_full_name(&city.name, Some(city.region));
            build_place(&city.id.to_string(), name, PlaceKind::Local, vec![AreaId::new(index)])
        });
        let towns = file.towns.iter().map(|town| {
            let name = self.format_full_name(&town.name, Some(town.region));
            build_place("", name, PlaceKind::Town, vec![AreaId::new(town.city.into())])
        });
        regions.chain(cities).chain(towns).collect()
    }

    /// Yields each region's cities and `true`. A region without cities, such as Vermont, gets the cities nearest to
    /// its towns and `false`.
    fn collect_region_areas(&self) -> impl Iterator<Item = (Vec<AreaId>, bool)> {
        let group_by_region = |places: Vec<(u16, usize)>| {
            let mut areas = vec![Vec::new(); self.0.regions.len()];
            for (region, city) in places.into_iter().sorted_by_key(|&(_, city)| city) {
                self.0
                    .iter_region_and_country(region)
                    .for_each(|region| areas[usize::from(region)].push(AreaId::new(city)));
            }
            areas
        };
        let city_areas = group_by_region(self.0.cities.iter().map(|city| city.region).zip(0..).collect());
        let town_areas =
            group_by_region(self.0.towns.iter().map(|town| (town.region, town.city.into())).collect());
        city_areas.into_iter().zip(town_areas).map(|(cities, fallback)| match cities.is_empty() {
            true => (fallback.into_iter().dedup().collect(), false),
            false => (cities, true),
        })
    }

    fn format_full_name(&self, name: &str, region: Option<u16>) -> String {
        region.map_or_else(|| name.into(), |region| format!("{name}, {}", self.get_region(region).name))
    }
}

fn build_place(code: &str, name: String, kind: PlaceKind, areas: Vec<AreaId>) -> Place {
    let place_ref = PlaceRef { code: code.into(), name: Name { ja: name.clone(), en: name } };
    Place {
        place_ref,
        kind,
        areas,
        is_covered: true,
        spellings: Spellings::default(),
        qualifiers: Vec::new(),
    }
}
