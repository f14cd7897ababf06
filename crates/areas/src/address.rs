//! Splits an address into its postal code, municipality and street. All input must be in NFKC.

const DASHES: [char; 7] = ['-', '‐', '‒', '–', '―', '−', 'ー'];
/// The last character of the name of a prefecture, county, municipality or ward.
const SUFFIXES: [char; 9] = ['都', '道', '府', '県', '郡', '市', '区', '町', '村'];
/// Words that, after a place name, indicate that the writer may not live there.
const NON_RESIDENCE_WORDS: [&str; 19] = [
    "出身",
    "生まれ",
    "生れ",
    "育ち",
    "以外",
    "県外",
    "国外",
    "海外",
    "勤務",
    "在勤",
    "在学",
    "通勤",
    "通学",
    "近郊",
    "近辺",
    "周辺",
    "付近",
    "近く",
    "辺り",
];
const ARROWS: [char; 9] = ['→', '←', '⇒', '⇔', '↔', '⇄', '➡', '>', '<'];

/// Returns the first postal code in `text`, and `text` with that code removed.
pub(crate) fn take_postal_code(text: &str) -> Option<(u32, String)> {
    text.char_indices().find_map(|(offset, _)| {
        let (before, tail) = text.split_at(offset);
        let is_word_start = before.is_empty() || before.ends_with(['〒', ' ']);
        let (code, after) = parse_postal_code_prefix(tail).filter(|_| is_word_start)?;
        Some((code, format!("{}{after}", before.replace('〒', ""))))
    })
}

fn parse_postal_code_prefix(text: &str) -> Option<(u32, &str)> {
    let (district, remainder) = text.split_at_checked(3)?;
    let (town, after) = remainder.trim_prefix(DASHES).split_at_checked(4)?;
    let digits = [district, town].concat();
    // Further digits or dashes indicate a telephone number, which has the same prefix.
    let has_more_digits = after.starts_with(|c: char| c.is_ascii_digit() || DASHES.contains(&c));
    let is_code = !has_more_digits && digits.bytes().all(|byte| byte.is_ascii_digit());
    Some((digits.parse().ok().filter(|_| is_code)?, after))
}

/// Splits `text` after each administrative suffix, yielding the longest head first.
pub(crate) fn split_after_suffixes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.rmatch_indices(SUFFIXES).map(|(offset, suffix)| text.split_at(offset + suffix.len()))
}

/// Yields each part of `text` that may follow the street, as in `1-2-3 Jinnan, Shibuya-ku, Tokyo`, longest first.
pub(crate) fn strip_western_street(text: &str) -> impl Iterator<Item = &str> {
    let splits = text.match_indices(',').map(|(offset, _)| text.split_at(offset + 1));
    splits.filter(|(street, _)| street.contains(|c: char| c.is_ascii_digit())).map(|(_, remainder)| remainder)
}

/// The part of a Japanese address that follows the municipality.
pub(crate) struct Street<'a> {
    /// The text before the first digit.
    pub town: &'a str,
    /// Whether the street has a digit, 丁目 or 番地.
    pub has_number: bool,
}

impl<'a> Street<'a> {
    /// Parses `text` as a street. Returns `None` if it looks like a sentence or a second place.
    pub fn parse(text: &'a str) -> Option<Self> {
        let first_digit = text.find(|c: char| c.is_ascii_digit());
        let town = text[..first_digit.unwrap_or(text.len())].trim();
        let has_number = first_digit.is_some() || town.contains("丁目") || town.contains("番地");

        let is_japanese = town.chars().all(|c| c == ' ' || c.is_alphabetic() && c > '\u{2E7F}');
        let is_non_residence = town == "外" || NON_RESIDENCE_WORDS.iter().any(|word| town.contains(word));
        let after_particle = town.strip_prefix(['の', 'と', 'や', 'か', 'に', 'で', 'へ', 'は']);
        let is_sentence = town.starts_with("から")
            || after_particle.is_some_and(|remainder| !remainder.starts_with(is_hiragana))
            || !has_number && town.ends_with(is_hiragana);
        let is_street = is_japanese && !is_non_residence && !is_sentence && !text.contains(ARROWS);
        is_street.then_some(Self { town, has_number })
    }
}

fn is_hiragana(c: char) -> bool {
    ('ぁ'..='ゖ').contains(&c)
}
