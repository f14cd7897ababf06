//! Parses and validates single cell values: ids, numbers and coordinates.

use std::borrow::Cow;

use idokoro_areas::LatLon;
use idokoro_schema::{Reason, RowDiagnostic};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The characters that make a spreadsheet treat a CSV cell as a formula. Japanese Excel also accepts the full-width
/// forms.
pub const FORMULA_PREFIXES: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];

/// The magnitude (2^53) from which an `f64` cannot represent every integer.
const EXACT_INTEGER_LIMIT: f64 = (1_u64 << 53) as f64;

/// Returns whether `byte` is an ASCII letter, a digit or `_`. It uses a lookup table, because it is called for every
/// byte of every id.
#[inline]
pub fn is_alphanumeric(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Returns whether `text` is non-empty and consists of ASCII digits.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether `text` is empty or a missing-value marker of R, pandas, databases or spreadsheets.
pub fn is_missing(text: &str) -> bool {
    ["", "na", "nan", "nat", "null", "none", "<na>", "#n/a", "\\n", "-"]
        .iter()
        .any(|marker| text.eq_ignore_ascii_case(marker))
}

/// Returns whether `id` is non-empty and has only ASCII letters, digits and `_`. Nearly all ids do, and they need no
/// further validation.
#[inline]
pub fn is_plain_id(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(is_alphanumeric)
}

/// Returns `id` in Unicode NFC if it has a combining mark, since macOS may write が as か and a mark. Other ids are
/// unchanged, because NFC also merges some kanji that are distinct in names.
pub fn normalize_id(id: &str) -> Cow<'_, str> {
    if id.chars().any(is_combining_mark) { id.nfc().collect() } else { id.into() }
}

/// Returns the reason that `id` is invalid, or `None` if it is valid. Ids are text, so `007` and `null` are valid.
pub fn find_id_error(id: &str) -> Option<Reason> {
    if ["", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!"].contains(&id) {
        Some(Reason::MissingId)
    } else if id.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        Some(Reason::GarbledId)
    } else {
        (is_scientific(id) || is_rounded_double(id)).then_some(Reason::RoundedId)
    }
}

/// Returns whether `text` is in scientific notation, such as `8.15E+17`, `8,15E+17` or `1e+05`.
pub fn is_scientific(text: &str) -> bool {
    text.split_once('+').is_some_and(|(mantissa, exponent)| {
        let mantissa = mantissa.strip_suffix(['E', 'e']).unwrap_or_default();
        let (units, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, "0"));
        units.len() == 1 && [units, fraction, exponent].into_iter().all(is_digits)
    })
}

/// Returns whether `text` is a float too large to be an exact integer, such as `9007199254740994.0`.
fn is_rounded_double(text: &str) -> bool {
    text.strip_suffix(".0").is_some_and(|whole| {
        is_digits(whole) && whole.parse().is_ok_and(|size: f64| size >= EXACT_INTEGER_LIMIT)
    })
}

/// Returns the digits of the integer that `text` writes as a float, or `None` if any may have been lost.
pub fn parse_exact_integer(text: &str) -> Option<String> {
    let digits = || {
        let value =
            text.parse::<f64>().ok().filter(|&value| value.fract() == 0.0 && value < EXACT_INTEGER_LIMIT)?;
        Some(value.to_string())
    };
    if !is_scientific(text) {
        let (whole, zeros) = text.split_once('.')?;
        // Three zeros may follow a thousands separator.
        return (is_digits(whole) && is_digits(zeros) && zeros.len() != 3).then(digits)?;
    }
    let (digits, written_digit_count) =
        (digits()?, text.split('+').next()?.matches(char::is_numeric).count());
    // R drops only zeros, and only if the result is shorter. C rounds to six digits, and spreadsheets write a capital
    // `E`.
    let is_written_by_r = text.contains('e') && text.len() < digits.len() && written_digit_count < 6;
    (written_digit_count >= digits.len() || is_written_by_r).then_some(digits)
}

/// Formats `number`. From the magnitude `exact_limit` on it has an exponent, which marks an id as rounded.
pub fn format_number(number: f64, exact_limit: f64) -> String {
    if number.abs() >= exact_limit { format!("{number:E}").replace('E', "E+") } else { number.to_string() }
}

/// Parses decimal degrees. A decimal comma, full-width digits, a degree sign and a compass letter are accepted.
pub fn parse_degrees(text: &str) -> Option<f64> {
    let parse_normalized = || {
        let text = Some(text).filter(|text| text.len() <= 64)?;
        let text =
            text.nfkc().collect::<String>().replace(',', ".").replace('−', "-").replace(['°', '度', ' '], "");
        let unsigned = text.trim_matches(['N', 'E', 'S', 'W']);
        let is_negative = text.contains(['S', 'W']);
        let value = unsigned
            .parse::<f64>()
            .ok()
            .filter(|_| unsigned.len() == text.len() || unsigned.contains('.'))?;
        Some(if is_negative { -value.abs() } else { value })
    };
    text.parse().ok().or_else(parse_normalized).filter(|value: &f64| value.is_finite())
}

/// Parses the cells `lat` and `lon`, or returns a [`Reason::BadCoordinates`] diagnostic.
pub fn parse_position(lat: &str, lon: &str) -> Result<LatLon, RowDiagnostic> {
    let position = parse_degrees(lat).zip(parse_degrees(lon)).map(|(lat, lon)| LatLon { lat, lon });
    position.ok_or_else(|| Reason::BadCoordinates.with_value(&format!("{lat}, {lon}")))
}

/// Parses a cell with both coordinates, latitude first, as copied from map sites: `35.6852, 139.7528`.
pub fn parse_position_cell(text: &str) -> Option<LatLon> {
    let (lat, lon) = text.trim_matches(['(', ')', '[', ']']).split_once([',', ' '])?;
    parse_position(lat, lon).ok().filter(|_| lat.contains('.') && lon.contains('.'))
}

/// The separator between an id and its handle in one cell, as in `12:@jack`.
pub const HANDLE_SEPARATOR: &str = ":@";
