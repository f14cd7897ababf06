//! Finds the places of the world atlas in a text. Places with the same name are weighted by population.

use std::ops::Range;

use itertools::Itertools;

use super::scan::{EMBEDDED_CONFIDENCE, FILLER_WORDS, NameMatch};
use super::vocabulary::{PlaceCandidate, Prominence};
use super::{DOUBTFUL_CONFIDENCE, cues};
use crate::Place;
use crate::world::{NameIndex, PlaceEntry};

/// The limit is enough for a city, its state and its country.
const MAX_NAME_WORDS: usize = 8;

pub(super) fn find_names<'a>(text: &str, names: &NameIndex, places: &'a [Place]) -> Vec<NameMatch<'a>> {
    let full_matches = names.find_entries(text);
    if !full_matches.is_empty() && !is_filler(text.trim()) {
        return vec![build_match(0..text.len(), &full_matches, places, true)];
    }
    let words = find_word_spans(text);
    let (mut matches, mut has_other_words, mut remaining) = (Vec::new(), false, words.as_slice());
    while let Some(first) = remaining.first() {
        let longest = (1..=remaining.len().min(MAX_NAME_WORDS)).rev().find_map(|count| {
            let (span, last) = (first.start..remaining[count - 1].end, &text[remaining[count - 1].clone()]);
            // "Columbus in winter" is not in Indiana.
            if last.len() == 2 && last.contains(char::is_lowercase) && is_filler(last) {
                return None;
            }
            let mut entries = names.find_entries(&text[span.clone()]);
            entries.retain(|entry| !entry.is_doubtful());
            (!entries.is_empty() && !is_filler(&text[span.clone()])).then_some((count, span, entries))
        });
        has_other_words |= longest.is_none() && !is_filler(&text[first.clone()]);
        remaining = &remaining[longest.as_ref().map_or(1, |&(count, ..)| count)..];
        matches.extend(longest);
    }
    // Among other words, "nice" is no city, and the DM of "DM me" is not Dominica.
    matches.retain(|(count, span, entries)| {
        let is_plain_word = *count == 1 && text[span.clone()].starts_with(char::is_lowercase);
        !has_other_words || !is_plain_word && !entries.iter().all(|entry| entry.is_abbreviated())
    });
    matches
        .into_iter()
        .map(|(_, span, entries)| build_match(span, &entries, places, !has_other_words))
        .collect()
}

fn build_match<'a>(
    span: Range<usize>,
    entries: &[PlaceEntry],
    places: &'a [Place],
    stands_alone: bool,
) -> NameMatch<'a> {
    let confidence = match entries {
        _ if entries.iter().all(|entry| entry.is_doubtful()) => DOUBTFUL_CONFIDENCE,
        _ if stands_alone || entries.iter().all(|entry| entry.is_qualified) => 1.0,
        _ => EMBEDDED_CONFIDENCE,
    };
    let to_candidate = |entry: &PlaceEntry| PlaceCandidate {
        areas: &places[entry.place_index as usize].areas,
        prominence: if entry.is_common_spelling() { Prominence::City } else { Prominence::Town },
        weight: entry.population.max(1) as f32,
    };
    NameMatch { span, candidates: entries.iter().map(to_candidate).collect(), confidence }
}

/// Returns whether `word` alone indicates no place. The country names in `FILLER_WORDS` do indicate one here.
fn is_filler(word: &str) -> bool {
    /// Pronouns are common in profiles, and some are also the names of cities.
    const PRONOUNS: [&str; 9] = ["she", "her", "hers", "he", "him", "his", "they", "them", "theirs"];
    let word = word.to_lowercase();
    let is_listed = FILLER_WORDS.split_whitespace().chain(PRONOUNS).contains(&word.as_str())
        || word.is_ascii() && cues::is_cue_word(&word);
    is_listed && !["japan", "usa", "us"].contains(&word.as_str())
}

fn find_word_spans(text: &str) -> Vec<Range<usize>> {
    let letters = text.char_indices().filter(|(_, c)| c.is_alphanumeric());
    let spans = letters.map(|(offset, c)| offset..offset + c.len_utf8());
    spans.coalesce(|a, b| if a.end == b.start { Ok(a.start..b.end) } else { Err((a, b)) }).collect()
}
