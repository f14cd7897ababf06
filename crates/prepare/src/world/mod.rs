//! Builds `world.bin` from GeoNames' cities and towns and the outlines of countries and states.

mod regions;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use idokoro_areas::LatLon;
use idokoro_areas::world::compute_name_key;
use idokoro_areas::world::format::{City, Town, WorldFile};
use itertools::Itertools;

use self::regions::Regions;
use crate::{dictionary, geonames};

const MIN_CITY_POPULATION: u32 = 50_000;
const MIN_TOWN_POPULATION: u32 = 5000;
/// Smaller cities keep only their other names in Latin letters and in Japanese.
const MIN_POPULATION_FOR_ALL_SCRIPTS: u32 = 500_000;
/// Model-written nicknames by GeoNames id: New York, San Francisco, Los Angeles, Atlanta and Rio de Janeiro.
const NICKNAMES: [(u32, &str); 5] =
    [(5_128_581, "NYC"), (5_391_959, "SF"), (5_368_361, "LA"), (4_180_439, "ATL"), (3_451_190, "Rio")];

pub fn build_world(sources: &Path, crates: &Path) -> Result<()> {
    let mut places = geonames::read_cities(sources)?;
    places.sort_by_key(|place| place.id);
    let regions = Regions::from_sources(sources, &crates.join("prepare/regions.tsv"), &places)?;

    let (mut cities, mut towns) = (Vec::new(), Vec::new());
    for place in places.iter().filter(|place| place.population >= MIN_CITY_POPULATION) {
        cities.push(City {
            id: place.id,
            name: place.name.clone(),
            other_names: select_other_names(place),
            region: regions.find_region_index(place)?,
            population: place.population,
            quantized_position: City::quantize_position(place.get_position()),
        });
    }
    let positions = cities.iter().map(|city| city.decode_position().to_unit_vector()).collect_vec();
    for place in
        places.iter().filter(|place| (MIN_TOWN_POPULATION..MIN_CITY_POPULATION).contains(&place.population))
    {
        towns.push(Town {
            name: place.name.clone(),
            region: regions.find_region_index(place)?,
            population_thousands: (place.population / 1000) as u8,
            city: find_nearest_city(place.get_position(), &positions).context("there is no city")? as u16,
        });
    }
    // Sorting makes similar records adjacent, which improves compression.
    towns.sort_by_key(|town| (town.region, town.city, town.population_thousands));

    let bytes = postcard::to_vec(&WorldFile { regions: regions.list, cities, towns })?;
    Ok(fs::write(crates.join("areas/data/world.bin"), dictionary::compress_brotli(&bytes)?)?)
}

/// Returns the keys of the city's other names, without airport codes, short words such as "She", machine
/// transliterations and duplicates.
fn select_other_names(city: &geonames::City) -> Vec<String> {
    let is_japanese = |c: char| ('\u{3040}'..='\u{9fff}').contains(&c);
    let is_latin = |c: char| c < '\u{250}' || ('\u{1e00}'..='\u{1eff}').contains(&c);
    let is_name = |name: &&str| match name.chars().next() {
        Some(first) if is_latin(first) => {
            first.is_uppercase() && name.contains(char::is_lowercase) && name.len() > 3
        }
        Some(first) => is_japanese(first) || city.population >= MIN_POPULATION_FOR_ALL_SCRIPTS,
        None => false,
    };
    let nicknames = NICKNAMES.iter().filter(|(id, _)| *id == city.id).map(|&(_, name)| name);
    let names = city.other_names.iter().map(String::as_str).filter(is_name).chain(nicknames);
    let keys: BTreeSet<_> =
        names.map(compute_name_key).filter(|name| *name != compute_name_key(&city.name)).collect();
    keys.into_iter().collect()
}

/// Returns the index of the unit vector in `cities` nearest to `from`, by the same metric as the atlas lookup.
fn find_nearest_city(from: LatLon, cities: &[[f64; 3]]) -> Option<usize> {
    let from = from.to_unit_vector();
    let compute_squared_chord =
        |city: &[f64; 3]| city.iter().zip(from).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
    cities.iter().map(compute_squared_chord).position_min_by(f64::total_cmp)
}
