//! Reads the model-written list of landmarks and checks it against the other sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use idokoro_areas::fold_name;
use idokoro_areas::japan::format::{PlaceRow, PlaceRowKind};
use idokoro_text::compute_phrase_key;
use itertools::Itertools;
use serde::Deserialize;

use crate::centres::{self, compute_km_from_centre};
use crate::gazetteer::Gazetteer;
use crate::institutions::Institution;

pub struct Landmark<'a> {
    /// The names, primary first. A `?` prefix marks a name that is also a common word or a surname.
    pub names: Vec<String>,
    pub areas: Vec<&'a PlaceRow>,
}

#[derive(Deserialize)]
struct Row {
    areas: String,
    name: String,
    other_names: String,
}

/// Reads the landmarks at `path`. Fails if an area is not a current municipality or ward, or has a name twice.
pub fn read_landmarks<'a>(path: &Path, rows: &'a [PlaceRow]) -> Result<Vec<Landmark<'a>>> {
    let by_name = index_areas_by_full_name(rows);
    let mut table = csv::ReaderBuilder::new().delimiter(b'\t').comment(Some(b'#')).from_path(path)?;
    let (mut landmarks, mut seen) = (Vec::new(), BTreeSet::new());
    for row in table.deserialize() {
        let Row { areas, name, other_names } = row?;
        let area =
            |area| by_name.get(&fold_name(area)).copied().with_context(|| format!("{name}: no area {area}"));
        let areas: Vec<_> = areas.split(' ').map(area).try_collect()?;
        let names = [name.as_str()].into_iter().chain(other_names.split_terminator('|'));
        let names = names.unique_by(|name| compute_phrase_key(name)).map(String::from).collect_vec();
        for (name, area) in names.iter().cartesian_product(&areas) {
            ensure!(seen.insert((compute_phrase_key(name), &area.code)), "{name} is twice in {}", area.name);
        }
        landmarks.push(Landmark { names, areas });
    }
    Ok(landmarks)
}

/// Indexes the areas by their folded full name, such as 北海道札幌市北区 or 北海道当別町.
fn index_areas_by_full_name(rows: &[PlaceRow]) -> BTreeMap<String, &PlaceRow> {
    let prefectures = rows.iter().filter(|row| row.kind == PlaceRowKind::Prefecture);
    let prefectures: BTreeMap<_, _> = prefectures.map(|row| (&row.code[..2], &row.name)).collect();
    let full_name = |row: &PlaceRow| {
        let city = if row.part_of.is_empty() { "" } else { &row.district };
        fold_name(&format!("{}{city}{}", prefectures[&row.code[..2]], row.name))
    };
    rows.iter().filter(|row| row.kind == PlaceRowKind::Area).map(|row| (full_name(row), row)).collect()
}

/// Prints how many landmarks the other sources confirm, and lists those whose name they have only far away.
///
/// A landmark is confirmed if its name starts with that of an institution, municipality, station or town in one of
/// its areas. A distant match is not an error, since many places share a name.
pub fn print_cross_check(
    landmarks: &[Landmark],
    rows: &[PlaceRow],
    gazetteer: &Gazetteer,
    institutions: &BTreeSet<Institution>,
) {
    const FAR_KM: f64 = 40.0;
    let by_code: BTreeMap<_, _> = rows.iter().map(|row| (row.code.as_str(), row)).collect();
    let offices = institutions
        .iter()
        .map(|institution| (institution.name.as_str(), institution.area.as_str()))
        .into_group_map();
    let find_rows_by_name = |name: &str| {
        let places = gazetteer.get(name).into_iter().flat_map(|entry| &entry.candidates);
        let codes =
            places.map(|candidate| candidate.code).chain(offices.get(name).into_iter().flatten().copied());
        codes.map(|code| by_code[code]).collect_vec()
    };

    let (mut confirmed_count, mut far) = (0, Vec::new());
    for Landmark { names, areas } in landmarks {
        let name = names[0].trim_start_matches('?');
        let is_in_landmark_area = |row: &PlaceRow| {
            let codes =
                row.part_of.split(' ').filter(|_| row.kind == PlaceRowKind::Former).chain([&*row.code]);
            codes.cartesian_product(areas).any(|(code, area)| code == area.code || code == area.part_of)
        };
        let is_near = |row: &PlaceRow| {
            areas
                .iter()
                .filter_map(|area| centres::get_centre(area))
                .any(|centre| compute_km_from_centre(row, centre) < FAR_KM)
        };
        let prefixes = name.char_indices().skip(1).map(|(offset, c)| &name[..offset + c.len_utf8()]);
        if prefixes.flat_map(find_rows_by_name).any(is_in_landmark_area) {
            confirmed_count += 1;
        } else if !find_rows_by_name(name).is_empty() && !find_rows_by_name(name).into_iter().any(is_near) {
            far.push(name);
        }
    }
    println!("Other sources bear out {confirmed_count} of {} landmarks", landmarks.len());
    println!("They know these {} only far away: {}", far.len(), far.join(" "));
}
