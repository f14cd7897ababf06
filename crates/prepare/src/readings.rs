//! Derives the kana readings of station names, which their source lacks, from towns and IPADIC's place names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use crate::stations::Station;
use crate::{dictionary, postal};

/// Words that the names of stations add to those of places. The list is model-written.
const STATION_AFFIXES: [(&str, &str); 22] = [
    ("新", "シン"),
    ("東", "ヒガシ"),
    ("西", "ニシ"),
    ("南", "ミナミ"),
    ("北", "キタ"),
    ("上", "カミ"),
    ("下", "シモ"),
    ("中", "ナカ"),
    ("元", "モト"),
    ("前", "マエ"),
    ("口", "グチ"),
    ("台", "ダイ"),
    ("市", "シ"),
    ("中央", "チュウオウ"),
    ("公園", "コウエン"),
    ("温泉", "オンセン"),
    ("海岸", "カイガン"),
    ("空港", "クウコウ"),
    ("大学", "ダイガク"),
    ("神宮", "ジングウ"),
    ("一丁目", "イッチョウメ"),
    ("三丁目", "サンチョウメ"),
];

/// Readings in katakana.
#[derive(Default)]
pub struct Readings {
    /// The reading of each town, by area code and town name.
    by_town: BTreeMap<(String, String), String>,
    by_word: BTreeMap<String, BTreeSet<String>>,
}

impl Readings {
    pub fn from_sources(sources: &Path, ipadic: &Path) -> Result<Self> {
        let mut readings = Self::default();
        let database = postal::open_database(sources)?;
        let mut query = database.prepare(
            "SELECT data ->> 'jisx0402', data ->> 'neighborhood', data ->> 'neighborhood_kana' FROM postal_data",
        )?;
        for town in query.query_map([], |row| <(String, String, String)>::try_from(row))? {
            let (area, name, kana) = town?;
            readings.by_town.insert((area, name), kana);
        }

        /// The column of IPADIC that has the reading.
        const READING_COLUMN: usize = 11;
        let places = dictionary::read_euc_jp(&ipadic.join("Noun.place.csv"))?;
        let others = dictionary::read_euc_jp(&ipadic.join("Noun.proper.csv"))?;
        let words = places.lines().chain(others.lines());
        let words =
            words.filter_map(|line| Some((line.split(',').next()?, line.split(',').nth(READING_COLUMN)?)));
        for (word, kana) in words.chain(STATION_AFFIXES) {
            readings.by_word.entry(word.into()).or_default().insert(kana.into());
        }
        Ok(readings)
    }

    /// Returns the readings of the whole name, or else of each split into two parts. A wrong reading rarely matches
    /// any text.
    pub fn find_station_readings(&self, Station { name, area }: &Station) -> BTreeSet<String> {
        let find_readings = |part: &str| {
            let town_reading = self.by_town.get(&(area.clone(), part.to_owned()));
            let word_readings = self.by_word.get(part).filter(|_| town_reading.is_none());
            town_reading.into_iter().chain(word_readings.into_iter().flatten()).cloned().collect_vec()
        };
        if !find_readings(name).is_empty() {
            return find_readings(name).into_iter().collect();
        }
        let halves = name.char_indices().skip(1).map(|(offset, _)| name.split_at(offset));
        let pairs = halves.flat_map(|(first, second)| {
            find_readings(first).into_iter().cartesian_product(find_readings(second))
        });
        pairs.map(|(first, second)| first + &second).collect()
    }
}
