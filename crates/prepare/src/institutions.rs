//! Reads universities, schools, hospitals, hotels and shops from Japan Post's offices with a dedicated postal code.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use idokoro_text::normalize_text;

use crate::{gazetteer, postal};

/// The suffixes of places that the public visits. Companies and most government offices are excluded.
const NAME_SUFFIXES: [&str; 13] = [
    "大学",
    "高等学校",
    "高校",
    "病院",
    "医療センター",
    "ホテル",
    "百貨店",
    "美術館",
    "博物館",
    "図書館",
    "競馬場",
    "市役所",
    "区役所",
];
const NAME_PREFIXES: [&str; 3] = ["イオンモール", "ららぽーと", "ホテル"];
/// Generic types of university, which some addresses write as a separate word.
const UNIVERSITY_TYPES: [&str; 8] =
    ["短期大学", "女子大学", "国立大学", "公立大学", "県立大学", "市立大学", "医科大学", "放送大学"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Institution {
    pub name: String,
    /// The code of the area that contains the institution.
    pub area: String,
}

pub fn read_institutions(sources: &Path) -> Result<BTreeSet<Institution>> {
    let database = postal::open_database(sources)?;
    let mut query = database.prepare(
        "SELECT data ->> 'name', data ->> 'jis', data ->> 'prefecture', data ->> 'city' FROM office_data",
    )?;
    let mut institutions = BTreeSet::new();
    for office in query.query_map([], |row| <(String, String, String, String)>::try_from(row))? {
        let (office, area, prefecture, city) = office?;
        let enclosing = city.split_inclusive(['郡', '市']).chain([&*prefecture]);
        let enclosing: Vec<_> =
            enclosing.map(|name| gazetteer::strip_name_suffix(name).unwrap_or(name)).collect();
        for word in normalize_text(&office)
            .split([' ', '(', ')'])
            .filter(|word| is_institution_name(word, &enclosing))
        {
            for name in [word.to_owned(), word.replace("高等学校", "高校")] {
                institutions.insert(Institution { name, area: area.clone() });
            }
        }
    }
    Ok(institutions)
}

/// Returns whether `word` identifies an institution. A name such as 市民病院 occurs all over Japan, so any name but a
/// university's must contain one of `enclosing_places`.
fn is_institution_name(word: &str, enclosing_places: &[&str]) -> bool {
    const MIN_CHAR_COUNT: usize = 4;
    let is_visited = NAME_SUFFIXES.iter().any(|suffix| word.ends_with(suffix))
        || NAME_PREFIXES.iter().any(|prefix| word.starts_with(prefix));
    let is_university = word.ends_with("大学") && !UNIVERSITY_TYPES.contains(&word);
    let is_local = enclosing_places.iter().any(|place| place.chars().count() > 1 && word.contains(place));
    is_visited && (is_university || is_local) && word.chars().count() >= MIN_CHAR_COUNT
}
