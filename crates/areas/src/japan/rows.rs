//! The table of Japan's current and former prefectures and municipalities.

use std::sync::LazyLock;

use itertools::Itertools;

use super::format::{PlaceRow, PlaceRowKind};
use crate::{LatLon, Level, Name, PlaceRef, code};

pub(super) static ROWS: LazyLock<Vec<PlaceRow>> = LazyLock::new(|| {
    let table = include_bytes!("../../data/japan-places.tsv").as_slice();
    let rows = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(table).into_deserialize();
    rows.try_collect().expect("the built-in places are well formed")
});

/// Returns whether `position` is inside the bounding box of all of Japan's islands.
pub fn is_in_bounding_box(position: LatLon) -> bool {
    (20.0..46.0).contains(&position.lat) && (122.0..154.5).contains(&position.lon)
}

/// Returns whether the five-digit `code` is a current or former code of a prefecture, municipality or ward.
pub fn has_code(code: &str) -> bool {
    find_row(code).is_some()
}

/// Returns the centre of the area, designated city or prefecture with this `code`.
pub(crate) fn get_centre(code: &str) -> Option<LatLon> {
    let row = find_row(code)?;
    Some(LatLon { lat: row.lat?, lon: row.lon? })
}

/// Returns the designated city or prefecture that the area `code` merges into at `level`, if any.
pub(crate) fn find_group(code: &str, centre: LatLon, level: Level) -> Option<PlaceRef> {
    let row = find_area_row(code, centre)?;
    let group = match level {
        Level::Prefecture => get_prefecture(row),
        Level::City if is_ward(row) => {
            filter_rows(PlaceRowKind::DesignatedCity).find(|city| city.name == row.district)?
        }
        Level::City | Level::Ward => return None,
    };
    Some(to_place_ref(group))
}

pub(crate) fn is_designated_city(place: &PlaceRef) -> bool {
    find_row(&place.code)
        .is_some_and(|row| row.kind == PlaceRowKind::DesignatedCity && place.name.ja.ends_with(&row.name))
}

pub(super) fn filter_rows(kind: PlaceRowKind) -> impl Iterator<Item = &'static PlaceRow> {
    ROWS.iter().filter(move |row| row.kind == kind)
}

pub(super) fn find_row(code: &str) -> Option<&'static PlaceRow> {
    ROWS.binary_search_by_key(&code, |row| &row.code).ok().map(|index| &ROWS[index])
}

/// Returns the official row for an area of any table, if `code` is Japanese and `centre` is in Japan.
pub(super) fn find_area_row(code: &str, centre: LatLon) -> Option<&'static PlaceRow> {
    let digits = code::extract_digits(code).filter(|_| is_in_bounding_box(centre))?;
    [code::parse_five_digit_code(&digits), code::parse_six_digit_code(&digits)]
        .into_iter()
        .flatten()
        .find_map(|code| find_row(&code))
}

pub(super) fn get_prefecture(row: &PlaceRow) -> &'static PlaceRow {
    find_row(&format!("{}000", &row.code[..2])).expect("every code starts with a prefecture's")
}

fn is_ward(row: &PlaceRow) -> bool {
    row.district.ends_with('市')
}

pub(super) fn format_name(row: &PlaceRow) -> Name {
    let ja = if is_ward(row) { format!("{}{}", row.district, row.name) } else { row.name.clone() };
    let en = match row.kind {
        PlaceRowKind::Former => ja.clone(),
        _ if is_ward(row) => format!("{} {}", row.district_romaji, row.romaji),
        _ => row.romaji.clone(),
    };
    Name { ja, en }
}

pub(super) fn to_place_ref(row: &PlaceRow) -> PlaceRef {
    PlaceRef { code: row.code.clone(), name: format_name(row) }
}
