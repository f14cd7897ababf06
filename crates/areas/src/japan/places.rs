//! Builds Japan's regions, prefectures, counties and municipalities as places over a given area table.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::doubtful;
use super::format::{PlaceRow, PlaceRowKind};
use super::regions::{CHUGOKU, REGIONS, Region};
use super::rows::{ROWS, filter_rows, find_area_row, find_group, find_row, format_name, get_prefecture};
use crate::spelling::Spellings;
use crate::{AreaId, AreaTable, Level, Name, Place, PlaceKind, PlaceRef, fold_name};

/// Japan Post writes these two municipalities after their island, where others have their county.
const ISLANDS: [(&str, &str); 2] = [("13381", "三宅島"), ("13401", "八丈島")];

/// Returns every Japanese place, including those that no area of `table` covers.
pub(crate) fn build_places(table: &AreaTable) -> Vec<Place> {
    let coverage = Coverage::new(table);
    let mut places = ROWS.iter().map(|row| build_row_place(row, &coverage)).collect_vec();
    for row in ROWS.iter() {
        for name in row.earlier_names.split_whitespace() {
            let spellings = Spellings::from_japanese(name, "", "");
            places.push(Place { kind: PlaceKind::Former, spellings, ..build_row_place(row, &coverage) });
        }
    }
    let mut counties = BTreeMap::<_, Vec<_>>::new();
    for row in ROWS.iter().filter(|row| row.district.ends_with('郡')) {
        counties.entry((&row.code[..2], fold_name(&row.district))).or_default().push(row);
    }
    places.extend(counties.into_values().map(|members| build_county(members, &coverage)));
    places.extend(REGIONS.into_iter().chain([CHUGOKU]).map(|region| build_region(region, &coverage)));
    places
}

/// The mapping from Japan's place rows to the areas of a table.
struct Coverage<'a> {
    table: &'a AreaTable,
    /// The areas that overlap each row, by the row's code.
    areas_by_code: HashMap<&'static str, Vec<AreaId>>,
    /// The codes that the table contains, directly or under a former code.
    listed_codes: HashSet<&'static str>,
}

impl<'a> Coverage<'a> {
    fn new(table: &'a AreaTable) -> Self {
        let mut coverage =
            Self { table, areas_by_code: HashMap::default(), listed_codes: HashSet::default() };
        for (id, area) in table.iter() {
            let Some(row) = find_area_row(&area.code, area.centre) else { continue };
            let groups = [Level::City, Level::Prefecture]
                .map(|level| find_row(&find_group(&area.code, area.centre, level)?.code));
            // An older or coarser table has areas that contain several current ones.
            let listed = find_successors(row).chain([row]).collect_vec();
            coverage.listed_codes.extend(listed.iter().map(|row| row.code.as_str()));
            for place in groups.into_iter().flatten().chain(listed) {
                coverage.areas_by_code.entry(&place.code).or_default().push(id);
            }
        }
        coverage
    }

    fn find_areas(&self, row: &PlaceRow) -> Vec<AreaId> {
        match (self.areas_by_code.get(row.code.as_str()), row.kind) {
            (Some(areas), _) => areas.clone(),
            // A ward that the table lacks is only found if the table has its whole city as one area.
            (None, PlaceRowKind::Area) => self.table.find_by_code(&row.part_of).into_iter().collect(),
            (None, _) => find_successors(row).flat_map(|successor| self.find_areas(successor)).collect(),
        }
    }

    fn is_covered(&self, row: &PlaceRow) -> bool {
        let covers_members = |is_member: &dyn Fn(&PlaceRow) -> bool| {
            filter_rows(PlaceRowKind::Area).filter(|area| is_member(area)).all(|area| self.is_covered(area))
        };
        self.listed_codes.contains(row.code.as_str())
            || match row.kind {
                PlaceRowKind::Area => !self.find_areas(row).is_empty(),
                PlaceRowKind::Former => find_successors(row).all(|successor| self.is_covered(successor)),
                PlaceRowKind::DesignatedCity => covers_members(&|area| area.part_of == row.code),
                PlaceRowKind::Prefecture => covers_members(&|area| area.code[..2] == row.code[..2]),
            }
    }

    /// Builds a place that is the union of `members`, without qualifiers.
    fn build_place(
        &self,
        members: &[&PlaceRow],
        kind: PlaceKind,
        place_ref: PlaceRef,
        spellings: Spellings,
    ) -> Place {
        let areas = members.iter().flat_map(|row| self.find_areas(row)).sorted().dedup().collect();
        let is_covered = members.iter().all(|row| self.is_covered(row));
        Place { place_ref, kind, areas, is_covered, spellings, qualifiers: Vec::new() }
    }
}

fn find_successors(row: &PlaceRow) -> impl Iterator<Item = &'static PlaceRow> {
    row.part_of.split(' ').filter(|_| row.kind == PlaceRowKind::Former).filter_map(find_row)
}

fn build_spellings(row: &PlaceRow) -> Spellings {
    Spellings::from_japanese(&row.name, &row.kana, &row.romaji)
}

fn build_district_spellings(row: &PlaceRow) -> Spellings {
    Spellings::from_japanese(&row.district, &row.district_kana, &row.district_romaji)
}

fn qualify_with_prefecture(Name { ja, en }: Name, prefecture: &PlaceRow) -> Name {
    Name { ja: format!("{}{ja}", prefecture.name), en: format!("{en}, {}", prefecture.romaji) }
}

fn build_row_place(row: &PlaceRow, coverage: &Coverage) -> Place {
    let (code, mut spellings) = (row.code.clone(), build_spellings(row));
    if row.kind == PlaceRowKind::Prefecture {
        return coverage.build_place(
            &[row],
            PlaceKind::Prefecture,
            PlaceRef { code, name: format_name(row) },
            spellings,
        );
    }
    spellings.doubtful = doubtful::find_doubtful_spellings(&spellings, row);
    let kind = if row.kind == PlaceRowKind::Former { PlaceKind::Former } else { PlaceKind::Local };
    let prefecture = get_prefecture(row);
    let place_ref = PlaceRef { code, name: qualify_with_prefecture(format_name(row), prefecture) };
    let island = ISLANDS.iter().find(|(code, _)| *code == row.code);
    let district =
        island.map_or_else(|| build_district_spellings(row), |(_, name)| Spellings::from_verbatim(name));
    let qualifiers = vec![build_spellings(prefecture), district];
    Place { qualifiers, ..coverage.build_place(&[row], kind, place_ref, spellings) }
}

/// Builds a county from its current towns and villages or, if it has none, from its former ones' successors.
fn build_county(mut members: Vec<&PlaceRow>, coverage: &Coverage) -> Place {
    let is_current = members.iter().any(|row| row.kind == PlaceRowKind::Area);
    members.retain(|row| row.kind == PlaceRowKind::Area || !is_current);
    let (row, prefecture) = (members[0], get_prefecture(members[0]));
    let (kind, en) = if is_current {
        (PlaceKind::County, &row.district_romaji)
    } else {
        (PlaceKind::Former, &row.district)
    };
    let name = qualify_with_prefecture(Name { ja: row.district.clone(), en: en.clone() }, prefecture);
    let place = coverage.build_place(
        &members,
        kind,
        PlaceRef { code: String::new(), name },
        build_district_spellings(row),
    );
    Place { qualifiers: vec![build_spellings(prefecture)], ..place }
}

fn build_region(Region { name, romaji, prefectures }: Region, coverage: &Coverage) -> Place {
    let members = prefectures.iter().filter_map(|number| find_row(&format!("{number:02}000"))).collect_vec();
    let spellings = Spellings {
        full: vec![fold_name(&format!("{name}地方")), fold_name(&format!("{romaji} region"))],
        bare: vec![fold_name(name), fold_name(romaji)],
        ..Spellings::from_verbatim(name)
    };
    let place_ref = PlaceRef { code: String::new(), name: Name { ja: name.into(), en: romaji.into() } };
    coverage.build_place(&members, PlaceKind::Region, place_ref, spellings)
}
