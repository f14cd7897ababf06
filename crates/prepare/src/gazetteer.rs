//! Maps every name of a region, prefecture, municipality, station or town to the places that have it.

use std::collections::BTreeMap;

use idokoro_areas::japan::format::{PlaceRow, PlaceRowKind};
use idokoro_areas::japan::{REGIONS, Region};
use idokoro_text::{Entry, PlaceCandidate, Rank, normalize_text};
use itertools::Itertools;

use crate::stations::Station;
use crate::towns::Municipalities;

pub type Gazetteer<'a> = BTreeMap<String, Entry<'a>>;

pub fn build_gazetteer<'a>(
    rows: &'a [PlaceRow],
    stations: &'a [Station],
    municipalities: &'a Municipalities,
) -> Gazetteer<'a> {
    let mut gazetteer = Gazetteer::new();
    let mut add = |name: &str, has_suffix: bool, rank: Rank, code: &'a str| {
        for spelling in list_spellings(name) {
            let entry = gazetteer.entry(spelling).or_default();
            entry.has_suffix |= has_suffix;
            entry.candidates.push(PlaceCandidate { rank, code });
        }
    };

    for row in rows {
        let (rank, stem) = (get_rank(row), strip_name_suffix(&row.name));
        add(&row.name, stem.is_some(), rank, &row.code);
        stem.into_iter().for_each(|stem| add(stem, false, rank, &row.code));
    }

    let prefectures = rows.iter().filter(|row| row.kind == PlaceRowKind::Prefecture).collect_vec();
    for Region { name, prefectures: numbers, .. } in REGIONS {
        numbers.iter().for_each(|number| add(name, false, Rank::Prefecture, &prefectures[number - 1].code));
    }

    for station in stations {
        add(&station.name, false, Rank::Station, &station.area);
    }

    for (code, municipality) in municipalities {
        for name in municipality.town_names.iter().map(|name| strip_numbering(name)) {
            add(name, false, Rank::Town, code);
            name.strip_suffix('町').into_iter().for_each(|stem| add(stem, false, Rank::Town, code));
        }
    }

    for entry in gazetteer.values_mut() {
        // A station or town inside the municipality of the same name is redundant.
        let candidates = entry.candidates.iter().copied().sorted().unique_by(|candidate| candidate.code);
        entry.candidates = candidates.collect();
        // To limit the download size, drop towns that share their name with a municipality or many places.
        const MAX_CANDIDATE_COUNT: usize = 4;
        if entry.candidates.len() > MAX_CANDIDATE_COUNT || entry.candidates[0].rank <= Rank::Municipality {
            entry.candidates.retain(|candidate| candidate.rank < Rank::Town);
        }
    }
    gazetteer
}

pub fn get_rank(row: &PlaceRow) -> Rank {
    match row.kind {
        PlaceRowKind::Prefecture => Rank::Prefecture,
        PlaceRowKind::DesignatedCity | PlaceRowKind::Area => Rank::Municipality,
        PlaceRowKind::Former => Rank::FormerMunicipality,
    }
}

/// Returns `name` without its suffix, or `None` for names such as 港区 and 北海道, which are never shortened.
pub fn strip_name_suffix(name: &str) -> Option<&str> {
    name.strip_suffix(['都', '府', '県', '市', '区', '町', '村']).filter(|stem| stem.chars().count() > 1)
}

/// Yields `name` with its ヶ and ケ variants, such as 茅ヶ崎 and 茅ケ崎.
fn list_spellings(name: &str) -> impl Iterator<Item = String> {
    let name = normalize_text(name).into_owned();
    let has_no_other_katakana = name.chars().all(|c| matches!(c, 'ヶ' | 'ケ') || !('ァ'..='ヴ').contains(&c));
    let variants = has_no_other_katakana.then(|| [name.replace('ヶ', "ケ"), name.replace('ケ', "ヶ")]);
    variants.into_iter().flatten().chain([name]).unique()
}

/// Strips the block number and the 大字 prefix: 丸の内一丁目 becomes 丸の内, and 大字吉田 becomes 吉田.
fn strip_numbering(town: &str) -> &str {
    let town = town.trim_start_matches("大字").trim_start_matches('字');
    town.strip_suffix("丁目")
        .map_or(town, |numbered| numbered.trim_end_matches(|c| "一二三四五六七八九十".contains(c)))
}
