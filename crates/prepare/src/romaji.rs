//! Adds the romaji names of prefectures, municipalities and stations to the phrase list.

use std::collections::BTreeSet;

use idokoro_areas::japan::format::{PlaceRow, PlaceRowKind};
use idokoro_text::{PlaceCandidate, Rank, compute_phrase_key};
use wana_kana::ConvertJapanese;

use crate::gazetteer;
use crate::geonames::City;
use crate::phrases::{Certainty, Phrases};
use crate::readings::Readings;
use crate::stations::Station;

/// A shorter name without its suffix often coincides with a word of some language.
const MIN_BARE_NAME_LENGTH: usize = 5;
/// Names that follow "to" or "at" more often as a person, a firm, a dish or a word. The list is model-written.
const HOMOGRAPHS: [&str; 22] = [
    "obama", "toyota", "honda", "suzuki", "hitachi", "sakura", "asahi", "miyagi", "yamato", "manga",
    "karate", "china", "chino", "shiki", "naruto", "konan", "sumida", "anime", "tamara", "amino", "karen",
    "maria",
];
/// Names that are well known in spite of being short, or of a namesake abroad.
const WELL_KNOWN: [&str; 8] = ["kobe", "nara", "naha", "gifu", "oita", "kochi", "ueno", "nikko"];
/// Names that denote the place in any context.
const UNAMBIGUOUS: [&str; 10] =
    ["tokyo", "osaka", "kyoto", "hokkaido", "okinawa", "nagoya", "fukuoka", "shibuya", "shinjuku", "sendai"];

pub fn add_romaji_names<'a>(
    phrases: &mut Phrases<'a>,
    rows: &'a [PlaceRow],
    stations: &'a [Station],
    readings: &Readings,
    cities: &[City],
) {
    const MIN_FOREIGN_POPULATION: u32 = 5_000;
    let foreign_cities =
        cities.iter().filter(|city| !city.is_in_japan() && city.population >= MIN_FOREIGN_POPULATION);
    let excluded_keys: BTreeSet<_> =
        foreign_cities.map(|city| city.name.as_str()).chain(HOMOGRAPHS).map(compute_phrase_key).collect();
    let get_bare_certainty = |name: &str| match compute_phrase_key(name).as_str() {
        name if UNAMBIGUOUS.contains(&name) => Some(Certainty::Certain),
        name if WELL_KNOWN.contains(&name) => Some(Certainty::Doubtful),
        name => (name.len() >= MIN_BARE_NAME_LENGTH && !excluded_keys.contains(name))
            .then_some(Certainty::Doubtful),
    };

    for row in rows.iter().filter(|row| row.kind != PlaceRowKind::Former) {
        let (candidate, stem) =
            (PlaceCandidate { rank: gazetteer::get_rank(row), code: &row.code }, get_romaji_stem(row));
        let bare = get_bare_certainty(stem);
        if let Some(certainty) = bare {
            phrases.add_phrase(stem, certainty, candidate);
        }
        for name in list_suffixed_names(row, bare.is_some()) {
            phrases.add_phrase(&name, Certainty::Certain, candidate);
        }
    }

    let wards: BTreeSet<_> =
        rows.iter().filter(|row| row.name.ends_with('区')).map(|row| &row.code).collect();
    let mut reading_count = 0;
    for station in stations {
        let candidate = PlaceCandidate { rank: Rank::Station, code: &station.area };
        let names = readings.find_station_readings(station).into_iter().map(|kana| kana.to_romaji());
        let names: Vec<_> = names.filter(|name| name.is_ascii() && name.len() > 2).collect();
        reading_count += usize::from(!names.is_empty());
        for name in names {
            phrases.add_phrase(&format!("{name} station"), Certainty::Certain, candidate);
            // Only in large cities is a district known abroad by its station's name.
            if let Some(certainty) = get_bare_certainty(&name).filter(|_| wards.contains(&station.area)) {
                phrases.add_phrase(&name, certainty, candidate);
            }
        }
    }
    println!("{reading_count} stations have a reading");
}

/// Returns the romaji name without its suffix: Fukushima for Fukushima-shi.
pub fn get_romaji_stem(row: &PlaceRow) -> &str {
    row.romaji.rsplit_once('-').map_or(&row.romaji, |(stem, _)| stem)
}

/// Returns the names with a suffix. Most English suffixes require `stands_alone`, since "China Town" is not in Japan.
fn list_suffixed_names(row: &PlaceRow, stands_alone: bool) -> Vec<String> {
    /// Without their hyphen, short names such as Tsu-shi and Ina-shi resemble ordinary words.
    const MIN_NAME_LENGTH: usize = 6;
    let suffixes: &[&str] = match row.name.chars().next_back() {
        Some('県') => &["ken", "prefecture"],
        Some('府') => &["fu", "prefecture"],
        Some('都' | '道') => &["prefecture"],
        Some('区') => &["ward", "city"],
        Some('市') if stands_alone => &["city"],
        Some('町') if stands_alone => &["town"],
        Some('村') if stands_alone => &["village"],
        _ => &[],
    };
    let official = (row.kind != PlaceRowKind::Prefecture).then(|| row.romaji.clone());
    let names = suffixes.iter().map(|suffix| format!("{} {suffix}", get_romaji_stem(row))).chain(official);
    names.filter(|name| compute_phrase_key(name).len() >= MIN_NAME_LENGTH).collect()
}
