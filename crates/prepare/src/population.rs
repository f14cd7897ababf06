//! Estimates each area's population from GeoNames, since no source package has the census.

use std::collections::BTreeMap;

use idokoro_areas::japan::format::{PlaceRow, PlaceRowKind};
use idokoro_areas::{Shapes, fold_name};
use itertools::Itertools;

use crate::centres::compute_km_from_centre;
use crate::geonames::City;
use crate::romaji;

/// The maximum distance from a municipality's centre at which a place of the same name matches it.
const NEAR_KM: f64 = 30.0;
/// GeoNames puts several of Tokyo's wards at a distant hamlet of the same name. No hamlet is this large.
const MIN_MISPLACED_POPULATION: u32 = 200_000;

/// How well a place's position matches a municipality of the same name, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PositionMatch {
    Misplaced,
    Near,
    Inside,
}

/// Sets the population of each area in `rows`.
///
/// A municipality that GeoNames lacks gets the median of its type: city, ward, town or village. A designated city's
/// population is divided evenly among its wards.
pub fn add_populations(rows: &mut [PlaceRow], cities: &[City], shapes: &Shapes) {
    let known = match_by_name(rows, cities, shapes);
    let kind = |row: &PlaceRow| row.name.chars().next_back();
    let known_by_kind = rows.iter().filter_map(|row| Some((kind(row), *known.get(&row.code)?)));
    let mut by_kind = known_by_kind.into_group_map();
    by_kind.values_mut().for_each(|counts| counts.sort_unstable());
    let ward_counts = rows.iter().map(|row| row.part_of.clone()).counts();

    for row in rows.iter_mut().filter(|row| row.kind == PlaceRowKind::Area) {
        let same_kind = &by_kind[&kind(row)];
        let population = match known.get(&row.part_of) {
            Some(city_population) => city_population / ward_counts[&row.part_of] as u32,
            None => known.get(&row.code).copied().unwrap_or(same_kind[same_kind.len() / 2]),
        };
        row.hundreds = Some(population.div_ceil(100));
    }
    println!("GeoNames gives the people of {} municipalities", known.len());
}

/// Returns the population by municipality code, from the largest of the best-matching `cities` of that name.
fn match_by_name(rows: &[PlaceRow], cities: &[City], shapes: &Shapes) -> BTreeMap<String, u32> {
    let areas = rows.iter().filter(|row| row.kind == PlaceRowKind::Area).collect_vec();
    let municipalities =
        rows.iter().filter(|row| row.kind != PlaceRowKind::Prefecture && row.part_of.is_empty());
    let by_name = municipalities.flat_map(|row| list_spellings(row).map(|name| (name, row))).into_group_map();

    let mut best = BTreeMap::new();
    for city in cities.iter().filter(|city| city.is_in_japan() && city.population > 0) {
        let containing_area = shapes.locate_point(city.get_position()).map(|area| areas[area.index()]);
        let match_position = |row: &PlaceRow| {
            if containing_area.is_some_and(|area| area.code == row.code || area.part_of == row.code) {
                Some(PositionMatch::Inside)
            } else if compute_km_from_centre(row, city.get_position()) < NEAR_KM {
                Some(PositionMatch::Near)
            } else {
                (row.name.ends_with('区') && city.population >= MIN_MISPLACED_POPULATION)
                    .then_some(PositionMatch::Misplaced)
            }
        };
        let names = city.other_names.iter().chain([&city.name]);
        let namesakes = names.filter_map(|name| by_name.get(&fold_name(name))).flatten();
        let Some((fit, code)) = namesakes.filter_map(|row| Some((match_position(row)?, &row.code))).max()
        else {
            continue;
        };
        let current_best = best.entry(code).or_insert((fit, city.population));
        *current_best = (fit, city.population).max(*current_best);
    }
    best.into_iter().map(|(code, (_, count))| (code.clone(), count)).collect()
}

fn list_spellings(row: &PlaceRow) -> [String; 4] {
    let stem = row.name.trim_suffix(['市', '区', '町', '村']);
    [&row.name, stem, &row.romaji, romaji::get_romaji_stem(row)].map(fold_name)
}
