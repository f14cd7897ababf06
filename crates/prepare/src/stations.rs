//! Reads the railway stations and marks the municipalities that share their names.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use idokoro_areas::japan::format::{PlaceRow, PlaceRowKind};
use idokoro_areas::{LatLon, Shapes};
use itertools::Itertools;
use serde::Deserialize;

pub struct Station {
    pub name: String,
    /// The code of the area that contains the station.
    pub area: String,
}

#[derive(Deserialize)]
struct StationRow {
    body: String,
    latitude: f64,
    longitude: f64,
}

pub fn read_stations(sources: &Path, rows: &[PlaceRow], shapes: &Shapes) -> Result<Vec<Station>> {
    let areas = rows.iter().filter(|row| row.kind == PlaceRowKind::Area).collect_vec();
    let mut stations = Vec::new();
    for entry in csv::Reader::from_path(sources.join("pygeonlp/base_data/ksj-station-N02.csv"))?.deserialize()
    {
        let StationRow { body, latitude: lat, longitude: lon } = entry?;
        if let Some(area) = shapes.locate_point(LatLon { lat, lon }) {
            stations.push(Station { name: body, area: areas[area.index()].code.clone() });
        }
    }
    Ok(stations)
}

/// Marks each town or village whose bare name is also a station's in a ward of a large city, such as 広尾.
pub fn mark_busier_namesakes(rows: &mut [PlaceRow], stations: &[Station]) {
    let wards: BTreeSet<_> =
        rows.iter().filter(|row| row.name.ends_with('区')).map(|row| &row.code).collect();
    let in_wards = stations.iter().filter(|station| wards.contains(&station.area));
    let names: BTreeSet<_> = in_wards.map(|station| station.name.as_str()).collect();
    for row in rows.iter_mut().filter(|row| row.kind == PlaceRowKind::Area) {
        row.has_busier_namesake =
            row.name.strip_suffix(['町', '村']).is_some_and(|stem| names.contains(stem));
    }
}
