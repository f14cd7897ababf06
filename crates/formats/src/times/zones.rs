//! Parses the zone in a time string: a name, or an offset such as `+09:00`, `+0900` or `GMT+9`.

use idokoro_schema::parse_offset;
use itertools::Itertools;
use jiff::tz::Offset;

/// Unambiguous zone names, with their UTC offsets in hours. `CST`, `IST` and `BST` are ambiguous, and omitted.
const NAMED_ZONES: [(&str, i8); 10] = [
    ("UTC GMT UT Z ETC/UTC WET", 0),
    ("JST KST ASIA/TOKYO ASIA/SEOUL", 9),
    ("SGT HKT", 8),
    ("CET WEST", 1),
    ("CEST EET", 2),
    ("EDT", -4),
    ("EST CDT", -5),
    ("MDT", -6),
    ("MST PDT", -7),
    ("PST", -8),
];

/// Splits the uppercase `text` into the local time and its zone. A numeric offset takes precedence over a name.
pub(super) fn split_zone(text: &str) -> (String, Option<Offset>) {
    let (text, by_offset) =
        split_offset(text).map_or((text, None), |(local_text, offset)| (local_text, Some(offset)));
    let is_name_char = |c: char| c.is_ascii_alphabetic() || c == '/';
    let by_name = text.split(|c| !is_name_char(c)).find_map(|word| {
        let (_, hours) = NAMED_ZONES.iter().find(|(names, _)| names.split(' ').contains(&word))?;
        Some((word, Offset::constant(*hours)))
    });
    match by_name {
        Some((name, offset)) => {
            let without_name = text.replacen(&format!("({name})"), "", 1).replacen(name, "", 1);
            (without_name.split_whitespace().join(" "), by_offset.or(Some(offset)))
        }
        None => (text.trim_end().into(), by_offset),
    }
}

fn split_offset(text: &str) -> Option<(&str, Offset)> {
    // A sign after the time of day starts an offset, and one before it is part of the date.
    let sign = text.rfind(['+', '-'])?;
    let (local_text, offset) = text.split_at(sign);
    let has_clock = local_text.contains([':', '時'])
        || local_text.split_once('T').is_some_and(|(_, clock)| clock.starts_with(char::is_numeric));
    // The zone's name may follow.
    let digits = offset.split([' ', '(']).next()?;
    let is_last = offset[digits.len()..].chars().all(|c| !c.is_ascii_digit());
    (has_clock && is_last).then_some((local_text, parse_offset(digits)?))
}
