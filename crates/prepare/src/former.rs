//! Reads the municipalities that no longer exist and finds their successor areas.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use idokoro_areas::japan::format::{PlaceRow, PlaceRowKind};
use idokoro_areas::{LatLon, Shapes, fold_name};
use itertools::Itertools;
use serde::Deserialize;

use crate::names::create_blank_row;

/// Successors that cannot be derived from the source's single point.
const KNOWN_SUCCESSORS: [(&str, &str); 11] = [
    // Split between two areas.
    ("19341", "19201 19430"),
    ("22135", "22138 22139"),
    ("40102", "40106 40107"),
    ("40104", "40108 40109"),
    // The point lies outside the successor.
    ("20483", "20212"),
    ("27105", "27128"),
    // Wholly within one ward of a designated city.
    ("22382", "22103"),
    ("22383", "22103"),
    ("26381", "26108"),
    ("34324", "34108"),
    ("40321", "40135"),
];

/// Codes that the source lacks, with their names and successors.
const UNLISTED: [(&str, &str, &str); 2] = [("03308", "安代町", "03214"), ("11244", "さいたま市", "11100")];

/// A row of the historical administrative areas of ROIS-DS CODH.
#[derive(Deserialize)]
struct HistoricalRow {
    /// Such as `04423A1968`: the code, `A` if the place had one, and the year it took this name.
    entry_id: String,
    body: String,
    suffix: String,
    countyname: String,
    latitude: Option<f64>,
    longitude: Option<f64>,
}

impl HistoricalRow {
    fn get_code(&self) -> &str {
        self.entry_id.split_once('A').map_or("", |(code, _)| code)
    }

    fn get_suffix(&self) -> &str {
        self.suffix.split('/').next().unwrap_or_default()
    }

    fn format_name(&self) -> String {
        format!("{}{}", self.body, self.get_suffix())
    }
}

/// Reads the municipalities that had a code, sorted by code and then by year.
fn read_historical_rows(sources: &Path) -> Result<Vec<HistoricalRow>> {
    let mut entries: Vec<HistoricalRow> =
        csv::Reader::from_path(sources.join("pygeonlp/base_data/geoshape-city.csv"))?
            .deserialize()
            .try_collect()?;
    entries.retain(|entry| {
        !entry.get_code().is_empty() && ["市", "区", "町", "村"].contains(&entry.get_suffix())
    });
    entries.sort_by(|a, b| a.entry_id.cmp(&b.entry_id));
    Ok(entries)
}

pub fn add_earlier_names(sources: &Path, rows: &mut [PlaceRow]) -> Result<()> {
    let by_code =
        read_historical_rows(sources)?.into_iter().into_group_map_by(|entry| entry.get_code().to_owned());
    for row in rows {
        let names = by_code.get(&row.code).into_iter().flatten().map(HistoricalRow::format_name);
        row.earlier_names = names.filter(|name| fold_name(name) != fold_name(&row.name)).unique().join(" ");
    }
    Ok(())
}

pub fn read_former_places(
    sources: &Path,
    current_rows: &[PlaceRow],
    shapes: &Shapes,
) -> Result<Vec<PlaceRow>> {
    let areas = current_rows.iter().filter(|row| row.kind == PlaceRowKind::Area).collect_vec();
    let (entries, mut former) = (read_historical_rows(sources)?, BTreeMap::new());
    // A later entry replaces an earlier one, so a code keeps its last name.
    for entry in entries.iter().filter(|entry| current_rows.iter().all(|row| row.code != entry.get_code())) {
        let (code, suffix) = (entry.get_code(), entry.get_suffix());
        let known = KNOWN_SUCCESSORS.iter().find(|known| known.0 == code).map(|known| known.1);
        let locate_successor = || {
            let position = LatLon { lat: entry.latitude?, lon: entry.longitude? };
            let area = areas[shapes.locate_point(position)?.index()];
            // A town that joined a designated city may straddle its wards.
            let is_whole_city = !area.part_of.is_empty() && suffix != "区";
            Some(if is_whole_city { area.part_of.as_str() } else { &area.code })
        };
        let Some(successors) = known.or_else(locate_successor) else { continue };
        let row = create_blank_row(code, PlaceRowKind::Former, &entry.format_name());
        let district = entry.countyname.split('/').next().filter(|_| suffix != "市").unwrap_or_default();
        former.insert(code, PlaceRow { district: district.into(), part_of: successors.into(), ..row });
    }
    for (code, name, successor) in UNLISTED {
        former.insert(
            code,
            PlaceRow { part_of: successor.into(), ..create_blank_row(code, PlaceRowKind::Former, name) },
        );
    }
    Ok(former.into_values().collect())
}
