//! Finds the place names in a text, each with the confidence that it is meant as a place.

use std::ops::Range;

use super::vocabulary::{NameEntry, PlaceCandidate, Vocabulary};
use super::{DOUBTFUL_CONFIDENCE, cues};

/// The longest name in the built-in Japan has 18 characters in kana, and 26 in romaji with its suffix.
const MAX_NAME_CHARS: usize = 32;
/// The confidence in a name among unrecognized words: "Paris" in "Paris, France", or 千葉 in 千葉ロッテ.
pub(super) const EMBEDDED_CONFIDENCE: f32 = 0.4;
/// Japanese words that may follow a name without changing its sense. This list and the next are model-written.
const NEUTRAL_SUFFIXES: &str =
    "県 府 都 市 区 町 民 人 内 圏 駅 地方 地区 地域 北部 南部 東部 西部 中部 中央 某所 界隈 辺 沿線 エリア";
/// English words that do not lower the confidence in an adjacent place name.
pub(super) const FILLER_WORDS: &str = "japan jp jpn nippon nihon usa us the in of at a i m am somewhere city prefecture pref \
    north south east west northern southern eastern western central downtown region earth asia but";

pub(super) struct NameMatch<'a> {
    /// The byte range of the name in the text.
    pub span: Range<usize>,
    /// The places that the name may refer to.
    pub candidates: Vec<PlaceCandidate<'a>>,
    /// The probability that the words are meant as a place.
    pub confidence: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Kanji,
    Hiragana,
    Katakana,
    /// Any letters or digits that are written with spaces between words.
    Spaced,
    Punctuation,
}

fn classify_script(c: char) -> Script {
    match c {
        '\u{3400}'..='\u{9fff}' | '々' | 'ヶ' => Script::Kanji,
        'ぁ'..='ゖ' => Script::Hiragana,
        'ァ'..='ヺ' | 'ー' => Script::Katakana,
        _ if c.is_alphanumeric() => Script::Spaced,
        _ => Script::Punctuation,
    }
}

fn classify_first_char(text: &str) -> Script {
    text.chars().next().map_or(Script::Punctuation, classify_script)
}

fn classify_last_char(text: &str) -> Script {
    text.chars().next_back().map_or(Script::Punctuation, classify_script)
}

pub(super) fn find_names<'a>(text: &str, vocabulary: &'a Vocabulary) -> Vec<NameMatch<'a>> {
    let (mut names, mut offset) = (Vec::new(), 0);
    while offset < text.len() {
        match find_longest_name(text, offset, vocabulary) {
            Some((span, name)) => {
                offset = span.end;
                names.push((span, name));
            }
            None => offset = text.ceil_char_boundary(offset + 1),
        }
    }
    let spans: Vec<_> = names.iter().map(|(span, _)| span.clone()).collect();
    let has_other_words = has_other_words(text, &spans);
    let matches = names.into_iter().enumerate().filter_map(|(index, (span, name))| {
        let before = &text[index.checked_sub(1).map_or(0, |last| spans[last].end)..span.start];
        let after = &text[span.end..spans.get(index + 1).map_or(text.len(), |next| next.start)];
        let surface = &text[span.clone()];
        let confidence = match classify_first_char(surface) {
            Script::Spaced => score_spaced_name(&name, has_other_words),
            _ => score_japanese_name(&name, before, surface, after),
        }?;
        Some(NameMatch { span, candidates: name.candidates, confidence })
    });
    matches.collect()
}

fn find_longest_name<'a>(
    text: &str,
    start: usize,
    vocabulary: &'a Vocabulary,
) -> Option<(Range<usize>, NameEntry<'a>)> {
    let is_inside_word = |offset: usize| {
        [classify_last_char(&text[..offset]), classify_first_char(&text[offset..])] == [Script::Spaced; 2]
    };
    if classify_first_char(&text[start..]) == Script::Punctuation || is_inside_word(start) {
        return None;
    }
    let is_name_char =
        |&(_, c): &(usize, char)| classify_script(c) != Script::Punctuation || " -.'’".contains(c);
    let characters = text[start..].char_indices().take(MAX_NAME_CHARS).take_while(is_name_char);
    let letters = characters.filter(|&(_, c)| classify_script(c) != Script::Punctuation);
    let ends: Vec<_> = letters
        .map(|(offset, c)| start + offset + c.len_utf8())
        .filter(|&end| !is_inside_word(end))
        .collect();
    ends.into_iter().rev().find_map(|end| Some((start..end, vocabulary.match_name(&text[start..end])?)))
}

/// Returns whether `text` has words in a spaced script that are not `names`, cues or filler words.
fn has_other_words(text: &str, names: &[Range<usize>]) -> bool {
    let starts = [0].into_iter().chain(names.iter().map(|name| name.end));
    let ends = names.iter().map(|name| name.start).chain([text.len()]);
    let words = starts
        .zip(ends)
        .flat_map(|(start, end)| text[start..end].split(|c| classify_script(c) != Script::Spaced));
    let mut words = words.filter(|word| word.contains(char::is_alphabetic)).map(str::to_lowercase);
    words.any(|word| {
        !cues::is_cue_word(&word) && !FILLER_WORDS.split_whitespace().any(|filler| filler == word)
    })
}

fn score_spaced_name(name: &NameEntry, has_other_words: bool) -> Option<f32> {
    match (name.is_doubtful, has_other_words) {
        (true, true) => None,
        (true, false) => Some(DOUBTFUL_CONFIDENCE),
        (false, true) if !name.is_major() && !name.has_suffix => Some(EMBEDDED_CONFIDENCE),
        (false, _) => Some(1.0),
    }
}

/// Returns the confidence in a Japanese name from its adjacent characters, since there are no spaces, or `None` to
/// reject it. `before` and `after` extend to the neighbouring names.
fn score_japanese_name(name: &NameEntry, before: &str, surface: &str, after: &str) -> Option<f32> {
    let joins_previous = classify_last_char(before) == classify_first_char(surface)
        && !cues::ends_with_cue(before)
        && !before.ends_with('の');
    let has_allowed_suffix = cues::starts_with_suffix_cue(after)
        || NEUTRAL_SUFFIXES.split(' ').any(|word| after.starts_with(word));
    let joins_next = match classify_first_char(after) {
        Script::Kanji | Script::Katakana => !has_allowed_suffix,
        Script::Hiragana => {
            classify_last_char(surface) == Script::Hiragana && !after.starts_with('の') && !has_allowed_suffix
        }
        Script::Spaced | Script::Punctuation => false,
    };
    let is_inside_word = joins_previous || joins_next;
    let is_alone = !before.contains(char::is_alphabetic) && !after.contains(char::is_alphabetic);
    let is_kana = surface.chars().all(|c| classify_script(c) != Script::Kanji);
    // Ordinary words are often the reading of some town, or of a town and its suffix.
    let is_coincidental = is_kana && !name.is_major() || surface.chars().count() == 1;
    match (name.is_doubtful || is_coincidental, is_inside_word) {
        (true, _) if is_alone && !name.is_doubtful => Some(EMBEDDED_CONFIDENCE),
        (true, false) if !is_coincidental || is_alone && !is_kana => Some(DOUBTFUL_CONFIDENCE),
        (true, _) => None,
        (false, false) => Some(1.0),
        (false, true) if is_kana => None,
        (false, true) if name.has_suffix && !joins_previous => Some(1.0),
        (false, true) => (name.is_major() || name.has_suffix).then_some(EMBEDDED_CONFIDENCE),
    }
}
