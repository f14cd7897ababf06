//! Splits a profile location into segments that each name a place, as in 岡山→東京 or "Osaka / Kyoto".

use super::cues::Cue;

/// Arrows that are followed by a more recent home.
const FORWARD_ARROWS: [&str; 14] = ["-->", "->", "=>", "→", "⇒", "⇨", "➡", "➔", "➜", "⇢", "▶", "▷", "✈", ">"];
/// Arrows that are preceded by a more recent home.
const BACKWARD_ARROWS: [&str; 3] = ["<-", "←", "⇐"];
const SEPARATORS: [&str; 16] =
    ["<->", "<=>", "←→", "→←", "⇔", "↔", "⇄", "⇆", "/", "|", "&", "+", " and ", " or ", "または", "時々"];

pub(super) struct Segment<'t> {
    /// The trimmed text between two delimiters.
    pub text: &'t str,
    /// Whether an arrow marks the segment as a former home.
    pub is_past: bool,
}

impl Segment<'_> {
    /// Returns whether the segment could be a place that the gazetteer lacks. "Japan" does not compete with a place
    /// in Japan.
    pub fn is_possible_place(&self) -> bool {
        let letters = self.text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        !["", "japan", "jp", "jpn", "日本", "remote"].contains(&letters.as_str())
    }

    /// Returns the cue that the arrows alone imply.
    pub fn get_cue(&self) -> Cue {
        if self.is_past { Cue::Past } else { Cue::None }
    }
}

pub(super) fn split_segments(text: &str) -> Vec<Segment<'_>> {
    let (mut segments, mut start, mut offset, mut is_past) = (Vec::<Segment>::new(), 0, 0, false);
    while offset < text.len() {
        let mut delimiters = SEPARATORS.iter().chain(&BACKWARD_ARROWS).chain(&FORWARD_ARROWS);
        let Some(delimiter) = delimiters.find(|mark| text[offset..].starts_with(**mark)) else {
            offset = text.ceil_char_boundary(offset + 1);
            continue;
        };
        segments.push(Segment { text: text[start..offset].trim(), is_past });
        (start, offset) = (offset + delimiter.len(), offset + delimiter.len());
        // An arrow with no letters after it is decoration.
        if FORWARD_ARROWS.contains(delimiter) && text[offset..].contains(char::is_alphabetic) {
            segments.iter_mut().for_each(|segment| segment.is_past = true);
        }
        is_past |= BACKWARD_ARROWS.contains(delimiter) && segments.iter().any(Segment::is_possible_place);
    }
    segments.push(Segment { text: text[start..].trim(), is_past });
    segments
}
