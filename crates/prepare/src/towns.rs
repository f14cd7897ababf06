//! Loads the areas and their town points from MLIT's 位置参照情報.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use geo::Point;
use japan_reverse_geocoder::Geocoder;

/// Municipalities and wards by their five-digit code.
pub type Municipalities = BTreeMap<String, Municipality>;

pub struct Municipality {
    pub prefecture: String,
    /// The name with its county or city: 石狩郡当別町, 札幌市北区.
    pub name: String,
    pub towns: Vec<Point>,
    pub town_names: Vec<String>,
}

pub fn load_municipalities() -> Result<Municipalities> {
    let geocoder = Geocoder::new();
    // The library has no iterator; asking for every town by distance lists them all.
    let mut towns = geocoder.nearest(35.0, 137.0, geocoder.len())?;
    ensure!(towns.len() == geocoder.len(), "some towns were not listed");
    towns.sort_by_key(|town| town.address.town_code);

    let mut municipalities = Municipalities::new();
    for town in towns.into_iter().map(|town| town.address) {
        let municipality = municipalities.entry(format!("{:05}", town.city_code)).or_insert_with(|| {
            let (towns, town_names) = Default::default();
            Municipality { prefecture: town.prefecture.into(), name: town.city.into(), towns, town_names }
        });
        municipality.towns.push(Point::new(town.lon, town.lat));
        municipality.town_names.push(town.town.into());
    }
    Ok(municipalities)
}
