//! Resolves the location in a row to an area. An ambiguous location is reported, and never guessed.

mod codes;

use std::rc::Rc;

use idokoro_areas::{AreaId, Atlas, LatLon, Resolution, code};
use idokoro_formats::cells;
use idokoro_schema::{ColumnRole, JobError, LineError, ReadErrorKind, Reason, RowDiagnostic, make_excerpt};
use indexmap::IndexSet;
use itertools::Itertools;

use self::codes::JapaneseCodes;
use super::{Fields, Reader};
use crate::read::import_log::ImportLog;

const PLACE_ROLES: [ColumnRole; 4] = [ColumnRole::Home, ColumnRole::Parent, ColumnRole::Lat, ColumnRole::Lon];

/// A row's location. Text is resolved after the whole file is read, because a code's meaning depends on its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum RowLocation {
    Area(AreaId),
    /// The nearest city to a point that is far from any.
    Remote(AreaId),
    /// An index into the distinct location texts.
    Text(usize),
}

/// The result of resolving a location.
#[derive(Clone, Debug, Default)]
pub(super) struct PlaceMatch {
    /// The matched area, or `None` if the location does not identify exactly one.
    pub area: Option<AreaId>,
    /// The sorted areas of a place that spans several.
    pub within: Option<Rc<[AreaId]>>,
    /// The diagnostic to log, or `None` for an exact match.
    pub diagnostic: Option<RowDiagnostic>,
}

impl PlaceMatch {
    fn from_area(area: AreaId) -> Self {
        Self { area: Some(area), ..Self::default() }
    }

    /// Returns the diagnostic for a multi-area place that is kept as a coarse label.
    pub fn to_coarse_diagnostic(&self) -> Option<RowDiagnostic> {
        self.diagnostic.as_ref().map(|diagnostic| Reason::Coarse.with_value(&diagnostic.value))
    }
}

impl RowLocation {
    /// Returns the match for this location. `matches` comes from [`PlaceResolver::resolve_texts`].
    pub fn get_match(self, matches: &[PlaceMatch]) -> PlaceMatch {
        match self {
            Self::Area(area) => PlaceMatch::from_area(area),
            Self::Remote(area) => PlaceMatch {
                diagnostic: Some(Reason::FarFromCities.with_value("")),
                ..PlaceMatch::from_area(area)
            },
            Self::Text(index) => matches[index].clone(),
        }
    }
}

/// Collects and resolves the locations in one file.
pub(super) struct PlaceResolver<'a> {
    atlas: &'a Atlas,
    /// The distinct location texts. Each is the home cell and the parent cell, joined by a line break.
    texts: IndexSet<String, foldhash::fast::RandomState>,
    first_lines: Vec<u64>,
    key: String,
    located_count: u64,
    /// The number of remote points that would be near a city if swapped, and the line and value of the first.
    near_if_swapped: (u64, Option<(u64, String)>),
}

impl<'a> PlaceResolver<'a> {
    /// Creates a resolver for the areas of `atlas`.
    pub fn new(atlas: &'a Atlas) -> Self {
        Self {
            atlas,
            texts: IndexSet::default(),
            first_lines: Vec::new(),
            key: String::new(),
            located_count: 0,
            near_if_swapped: (0, None),
        }
    }

    /// Parses the geotag of a post. Returns `None` if the post has none.
    pub fn parse_geotag(&mut self, fields: &Fields) -> Result<Option<RowLocation>, RowDiagnostic> {
        get_geotag_cells(fields).map(|cells| self.parse_location(fields, cells)).transpose()
    }

    /// Parses the home location in a row of a labels file.
    pub fn parse_home(&mut self, fields: &Fields) -> Result<RowLocation, RowDiagnostic> {
        self.parse_location(fields, PLACE_ROLES.map(|role| fields.get(role)))
    }

    fn parse_location(
        &mut self,
        fields: &Fields,
        [home, parent, lat, lon]: [&str; 4],
    ) -> Result<RowLocation, RowDiagnostic> {
        let (home, parent) = match (home, lat, lon) {
            ("", "", "") if parent.is_empty() => {
                return Err(fields.diagnose_missing_value(ColumnRole::Home, Reason::MissingHome));
            }
            ("", "", "") => (parent, ""),
            ("", lat, lon) => return self.locate_position(cells::parse_position(lat, lon)?, fields.line()),
            _ => (home, parent),
        };
        self.key.clear();
        self.key.extend([home, "\n", parent]);
        if let Some(index) = self.texts.get_index_of(&self.key) {
            return Ok(RowLocation::Text(index));
        }
        if let Some(position) = parse_position_in_text(home) {
            return self.locate_position(position, fields.line());
        }
        self.first_lines.push(fields.line());
        Ok(RowLocation::Text(self.texts.insert_full(self.key.clone()).0))
    }

    fn locate_position(&mut self, position: LatLon, line: u64) -> Result<RowLocation, RowDiagnostic> {
        let format_position = || format!("{}, {}", position.lat, position.lon);
        let Some(area) = self.atlas.locate_point(position) else {
            let reason = match self.atlas.locate_point(position.swap_axes()) {
                Some(_) => Reason::SwappedCoordinates,
                None if position.is_on_earth() => Reason::OutsideAreas,
                None => Reason::BadCoordinates,
            };
            return Err(reason.with_value(&format_position()));
        };
        if self.atlas.is_remote(position) {
            if position.swap_axes().is_on_earth() && !self.atlas.is_remote(position.swap_axes()) {
                self.near_if_swapped.0 += 1;
                self.near_if_swapped.1.get_or_insert_with(|| (line, format_position()));
            }
            return Ok(RowLocation::Remote(area));
        }
        self.located_count += 1;
        Ok(RowLocation::Area(area))
    }

    /// Returns one match for each [`RowLocation::Text`], or an error that applies to the whole column.
    pub fn resolve_texts(&self, log: &mut ImportLog) -> Result<Vec<PlaceMatch>, LineError> {
        self.check_coordinate_order(log)?;
        let outside = log.get_finding(Reason::OutsideAreas).map_or(0, |outside| outside.rows);
        log.lies_outside_japan = self.atlas.is_japan() && outside > self.located_count;

        let texts = self.texts.iter().map(|key| key.rsplit_once('\n').unwrap_or((key, ""))).collect_vec();
        let homes = texts.iter().map(|&(home, _)| home).zip(self.first_lines.iter().copied()).collect_vec();
        self.check_codes(&homes)?;
        let codes = self.atlas.has_japanese_codes().then(|| JapaneseCodes::from_column(self.atlas, &homes));
        let codes = codes.transpose()?;
        Ok(texts.into_iter().map(|(home, parent)| self.resolve_text(home, parent, codes.as_ref())).collect())
    }

    /// Fails if most coordinates are only plausible with latitude and longitude swapped.
    fn check_coordinate_order(&self, log: &ImportLog) -> Result<(), LineError> {
        let swapped_rows = log.get_finding(Reason::SwappedCoordinates);
        let (remote, first_remote) = &self.near_if_swapped;
        let first = swapped_rows
            .and_then(|swapped| swapped.notes.first())
            .map(|note| (note.line, note.value.clone()));
        match first.or_else(|| first_remote.clone()) {
            Some((line, value))
                if swapped_rows.map_or(0, |swapped| swapped.rows) + remote > self.located_count =>
            {
                Err(ReadErrorKind::SwappedCoordinates(value).at_line(line))
            }
            _ => Ok(()),
        }
    }

    /// Fails if the column holds another kind of code, a few of which would match Japanese or GeoNames codes by
    /// chance.
    fn check_codes(&self, homes: &[(&str, u64)]) -> Result<(), LineError> {
        /// Fewer unknown codes may be typos in a short file.
        const MIN_FOREIGN_CODE_COUNT: usize = 10;
        let is_japanese = self.atlas.has_japanese_codes();
        if !is_japanese && self.atlas.as_world().is_none() {
            return Ok(());
        }
        let table = if is_japanese { self.atlas } else { self.atlas.get_base_atlas() }.table();
        let is_known =
            |digits: &str| is_japanese && codes::is_japanese(digits) || table.find_by_code(digits).is_some();
        let is_foreign =
            |&&(home, _): &&(&str, u64)| code::extract_digits(home).is_some_and(|digits| !is_known(&digits));
        let foreign = homes.iter().filter(is_foreign).collect_vec();
        if foreign.len() >= MIN_FOREIGN_CODE_COUNT && 2 * foreign.len() > homes.len() {
            let &(value, line) = foreign[0];
            return Err(self.build_atlas_mismatch_error(value).at_line(line));
        }
        Ok(())
    }

    /// Returns the error for a file with no usable rows, noting if its places appear to be for another atlas.
    pub fn build_no_usable_rows_error(&self, reader: &Reader) -> JobError {
        match reader.log.find_main_problem() {
            Some((Reason::UnknownCode | Reason::UnknownName | Reason::OutsideAreas, note)) => {
                reader.wrap_error(self.build_atlas_mismatch_error(&note.value).at_line(note.line))
            }
            _ => reader.build_no_usable_rows_error(),
        }
    }

    fn build_atlas_mismatch_error(&self, value: &str) -> ReadErrorKind {
        if self.atlas.as_world().is_some() {
            return ReadErrorKind::WorldAtlasMismatch(make_excerpt(value));
        }
        let custom_areas = self.atlas.get_base_atlas().table().iter().filter(|_| !self.atlas.is_japan());
        let custom_areas = custom_areas.take(3).map(|(_, area)| area.to_place_ref()).collect();
        ReadErrorKind::AreaMismatch { value: make_excerpt(value), custom_areas }
    }

    fn resolve_text(&self, home: &str, parent: &str, codes: Option<&JapaneseCodes>) -> PlaceMatch {
        let (resolution, unknown_reason) = match (code::extract_digits(home), codes) {
            (Some(digits), Some(codes)) => codes.resolve_digits(&digits),
            (Some(digits), None) => (self.resolve_custom_code(home, &digits), Reason::UnknownCode),
            (None, _) if code::parse_postal_code(home).is_some() => {
                (self.resolve_name(home, parent), Reason::UnknownCode)
            }
            (None, _) => (self.resolve_name(home, parent), Reason::UnknownName),
        };
        let to_mentions = |areas: &[AreaId]| {
            let areas = areas.iter().map(|&area| &self.atlas.table()[area]);
            areas.map(|area| area.to_place_ref()).collect()
        };
        // A place that overlaps only one area may extend beyond it, so that area is not a valid constraint.
        let within = match &resolution {
            Resolution::Spans(areas) if areas.len() > 1 => Some(areas.as_slice().into()),
            _ => None,
        };
        let (area, reason, places) = match resolution {
            Resolution::Area(area) => return PlaceMatch::from_area(area),
            Resolution::Successor(area) if self.atlas.as_world().is_some() => {
                (Some(area), Reason::SmallTown, to_mentions(&[area]))
            }
            Resolution::Successor(area) => (Some(area), Reason::Retired, to_mentions(&[area])),
            Resolution::Spans(areas) => (None, Reason::SpansAreas, to_mentions(&areas[..areas.len().min(4)])),
            Resolution::Ambiguous(places) => (None, Reason::Ambiguous, places.into_iter().take(12).collect()),
            Resolution::Unknown => (None, unknown_reason, Vec::new()),
        };
        let diagnostic = RowDiagnostic { places, ..reason.with_value(format!("{parent} {home}").trim()) };
        PlaceMatch { area, within, diagnostic: Some(diagnostic) }
    }

    fn resolve_custom_code(&self, cell: &str, digits: &str) -> Resolution {
        let gazetteer = self.atlas.gazetteer();
        if gazetteer.get_place_ref(cell).is_some() {
            gazetteer.resolve_code(cell)
        } else {
            gazetteer.resolve_number(digits)
        }
    }

    /// Resolves a non-numeric `home`, first as an area code, since custom codes need not be digits, then as a name.
    fn resolve_name(&self, home: &str, parent: &str) -> Resolution {
        let gazetteer = self.atlas.gazetteer();
        if gazetteer.get_place_ref(home).is_some() {
            return gazetteer.resolve_code(home);
        }
        if self.atlas.as_world().is_some() {
            return match gazetteer.resolve_name(format!("{home}, {parent}").trim_end_matches([',', ' '])) {
                // The home may repeat its state.
                Resolution::Unknown if home.ends_with(parent) => gazetteer.resolve_name(home),
                resolution => resolution,
            };
        }
        // The home may repeat its prefecture, and the prefecture column may hold a code.
        let prefecture =
            code::extract_digits(parent).map(|digits| gazetteer.get_place_ref(&format!("{digits:0>2}000")));
        let parent = prefecture.map_or(parent, |known| known.map_or("", |prefecture| &prefecture.name.ja));
        if home.starts_with(parent) && parent.ends_with(['都', '道', '府', '県']) {
            return gazetteer.resolve_name(home);
        }
        match gazetteer.resolve_name(&format!("{parent} {home}")) {
            Resolution::Unknown if home.starts_with(parent) => gazetteer.resolve_name(home),
            resolution => resolution,
        }
    }
}

/// Returns the cells for [`PLACE_ROLES`], or `None` if the post has no geotag. Coordinates of 0, 0 count as none.
fn get_geotag_cells<'a>(fields: &Fields<'a>) -> Option<[&'a str; 4]> {
    let cells =
        PLACE_ROLES.map(|role| Some(fields.get(role)).filter(|cell| !cells::is_missing(cell)).unwrap_or(""));
    let is_zero = |cell: &str| cell.starts_with('0') && cells::parse_degrees(cell) == Some(0.0);
    let is_absent =
        matches!(cells, ["", "", lat, lon] if [lat, lon] == ["", ""] || is_zero(lat) && is_zero(lon));
    (!is_absent).then_some(cells)
}

pub(super) fn has_geotag(fields: &Fields) -> bool {
    get_geotag_cells(fields).is_some()
}

/// Returns the row's coordinates, even if it also names an area. Coordinates of 0, 0 count as none.
pub(super) fn parse_coordinates(fields: &Fields) -> Option<LatLon> {
    let in_columns = match [ColumnRole::Lat, ColumnRole::Lon].map(|role| fields.get(role)) {
        ["", ""] => None,
        [lat, lon] => cells::parse_position(lat, lon).ok(),
    };
    let position = in_columns.or_else(|| parse_position_in_text(fields.get(ColumnRole::Home)));
    position.filter(|position| position.is_on_earth() && (position.lat, position.lon) != (0.0, 0.0))
}

/// Parses coordinates in `text`. Old clients prefixed them with their name in profiles: `iPhone: 35.664,139.698`.
pub(crate) fn parse_position_in_text(text: &str) -> Option<LatLon> {
    cells::parse_position_cell(text.split_once([':', '：']).map_or(text, |(_, position)| position.trim()))
}
