//! Detects the column of a population table that names each row's area.

use std::cmp::Reverse;

use idokoro_areas::{Atlas, Place, PlaceKind, code};
use idokoro_formats::table::Row;
use itertools::Itertools;

use super::Header;

/// Only this many leading columns are candidates.
const MAX_COLUMNS: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct PlaceColumn<'a> {
    /// The 0-based index of the column.
    pub index: usize,
    /// The index of the column of prefecture names, which disambiguates areas that share a name.
    parent_index: Option<usize>,
    atlas: &'a Atlas,
}

impl<'a> PlaceColumn<'a> {
    /// Returns the column that names the most distinct present-day places in `sample`, and the index of its first
    /// row with one. A tie goes to municipalities over prefectures, then to the codes of a later year.
    pub fn detect(sample: &[Row], names: &[String], atlas: &'a Atlas) -> Option<(Self, usize)> {
        let count_parents = |column: usize| {
            let places =
                sample.iter().filter_map(|row| find_by_name(strip_code(row.get_cell(column)), atlas));
            places.filter(|place| place.kind == PlaceKind::Prefecture).count()
        };
        let parent_counts = (0..MAX_COLUMNS).map(|column| (count_parents(column), Reverse(column)));
        let parent_index =
            parent_counts.max().filter(|&(count, _)| count > 0).map(|(_, Reverse(column))| column);

        let rank_column = |index: usize| {
            let is_parent = parent_index == Some(index);
            let column = Self { index, parent_index: parent_index.filter(|_| !is_parent), atlas };
            let first_row = sample.iter().position(|row| column.find_place(row).is_some())?;
            let heading =
                Header { names, rows: &sample[..first_row] }.list_cells(index).join(" ").to_lowercase();
            // In a table of prefectures, the capital is not the area that a row counts.
            if heading.contains("所在地") || heading.contains("capital") {
                return None;
            }
            let places = sample.iter().filter_map(|row| column.find_place(row));
            let places = places.filter(|place| place.kind != PlaceKind::Former).collect_vec();
            let place_count = places.iter().map(|place| &place.place_ref.code).unique().count();
            let has_municipalities = places.iter().any(|place| place.kind == PlaceKind::Local);
            // A numeric column may also have a year in its heading, and a value such as 5,000 may look like a code.
            let code_year =
                find_year(&heading).filter(|_| heading.contains("コード") || heading.contains("code"));
            Some(((place_count, has_municipalities, code_year, Reverse(index)), (column, first_row)))
        };
        (0..MAX_COLUMNS).filter_map(rank_column).max_by_key(|&(rank, _)| rank).map(|(_, detected)| detected)
    }

    /// Returns the code of the place that `row` names, or `None` if it names no known place.
    pub fn find_code(&self, row: &Row) -> Option<String> {
        self.find_place(row).map(|place| place.place_ref.code.clone())
    }

    /// Looks up a cell such as `18201`, `182010`, `18201_福井市`, `福井市` or SSDSE's `R18201`.
    fn find_place(&self, row: &Row) -> Option<&'a Place> {
        let (cell, atlas) = (row.get_cell(self.index), self.atlas);
        if let Some(place) = atlas.gazetteer().get_place(cell) {
            return Some(place);
        }
        if let Some(digits) = code::extract_digits(cell.split(['_', ' ']).next()?.trim_prefix('R')) {
            let codes = [code::parse_five_digit_code(&digits), code::parse_six_digit_code(&digits)]
                .into_iter()
                .flatten();
            return codes
                .filter(|_| atlas.has_japanese_codes())
                .find_map(|code| atlas.gazetteer().get_place(&code));
        }
        let parent = self.parent_index.map_or("", |column| strip_code(row.get_cell(column)));
        let qualified = match atlas.as_world() {
            _ if cell.is_empty() || parent.is_empty() => None,
            Some(_) => find_by_name(&format!("{cell}, {parent}"), atlas),
            None => find_by_name(&format!("{parent} {cell}"), atlas),
        };
        qualified.or_else(|| find_by_name(cell, atlas))
    }
}

fn find_by_name<'a>(name: &str, atlas: &'a Atlas) -> Option<&'a Place> {
    let candidates = atlas.gazetteer().find_candidates(name);
    let place = candidates.places.iter().exactly_one().ok().filter(|_| !candidates.is_doubtful)?;
    atlas.gazetteer().get_place(&place.place_ref.code)
}

/// Removes the code that e-Stat writes before a name, as in `01_北海道`.
fn strip_code(cell: &str) -> &str {
    cell.rsplit_once('_').map_or(cell, |(_, name)| name)
}

/// Returns the latest year in `heading`, such as 2020 for `2020年_地域コード`.
fn find_year(heading: &str) -> Option<u16> {
    let numbers = heading.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    numbers.filter(|year| (1900..2100).contains(year)).max()
}
