//! Parses the free-text location field of a profile, which may name one place, several, a former home or none.

mod cues;
mod nicknames;
mod scan;
mod segments;
mod vocabulary;
mod world;

use std::collections::BTreeMap;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use self::cues::Cue;
use self::scan::NameMatch;
use self::vocabulary::{PlaceCandidate, Vocabulary};
use crate::{AreaId, Atlas, LatLon};

/// Longer texts are ignored. Twitter allows 30 characters, and GitHub 255.
const MAX_CHAR_COUNT: usize = 255;
/// The probability for a text that is exactly one place. The constants here are hand-set, not fitted.
const MAX_PROBABILITY: f32 = 0.95;
/// The confidence in a name that often means something else.
const DOUBTFUL_CONFIDENCE: f32 = 0.2;
/// Places with a lower probability are omitted.
const MIN_PROBABILITY: f32 = 0.02;

/// A parser of profile locations. Unlike [`Gazetteer::resolve_name`](crate::Gazetteer::resolve_name), it guesses, and
/// gives each guess a probability.
///
/// ```
/// use idokoro_areas::{Atlas, ProfileReader};
///
/// let atlas = Atlas::get_japan();
/// let reader = ProfileReader::new(&atlas);
/// let (areas, share) = &reader.parse_location("仙台→福岡市の端っこ")[0];
/// assert_eq!((areas.len(), atlas.table()[areas[0]].name.ja.as_str()), (7, "福岡市東区"));
/// assert!(*share > 0.8);
/// assert!(reader.parse_location("布団の中").is_empty());
/// ```
pub struct ProfileReader<'a> {
    atlas: &'a Atlas,
    vocabulary: Vocabulary<'a>,
}

/// A place name in a text, with the cue that surrounds it.
struct PlaceMention<'a> {
    /// Empty for unknown words in the position of a place name, such as a foreign city.
    candidates: Vec<PlaceCandidate<'a>>,
    /// The probability that the words refer to a place in `candidates`.
    confidence: f32,
    cue: Cue,
}

impl<'a> ProfileReader<'a> {
    /// Creates a parser for the places of `atlas`.
    pub fn new(atlas: &'a Atlas) -> Self {
        Self { atlas, vocabulary: Vocabulary::new(atlas) }
    }

    /// Returns each place that `text` suggests as the home, as its sorted areas and a probability.
    ///
    /// The list is in descending order of probability, sums to less than 1, and is empty if `text` names no place.
    pub fn parse_location(&self, text: &str) -> Vec<(Vec<AreaId>, f32)> {
        if text.chars().count() > MAX_CHAR_COUNT {
            return Vec::new();
        }
        let text: String = text.nfkc().collect();
        let mut mentions = Vec::new();
        for segment in segments::split_segments(&text) {
            let matches = self.find_names(segment.text);
            if matches.is_empty() && segment.is_possible_place() {
                mentions.push(PlaceMention {
                    candidates: Vec::new(),
                    confidence: 0.0,
                    cue: segment.get_cue(),
                });
            }
            for NameMatch { span, candidates, confidence } in matches {
                let cue = if segment.is_past {
                    Cue::Past
                } else {
                    Cue::from_context(&segment.text[..span.start], &segment.text[span.end..])
                };
                mentions.push(PlaceMention { candidates, confidence, cue });
            }
        }
        compute_probabilities(merge_enclosing_places(mentions))
    }

    /// Returns the area at `position` in the format of [`Self::parse_location`], for a location given as coordinates.
    pub fn locate_position(&self, position: LatLon) -> Vec<(Vec<AreaId>, f32)> {
        self.atlas.locate_point(position).map(|area| (vec![area], MAX_PROBABILITY)).into_iter().collect()
    }

    fn find_names(&self, text: &str) -> Vec<NameMatch<'_>> {
        let gazetteer = self.atlas.gazetteer();
        if let Some(names) = &gazetteer.world {
            return world::find_names(text, names, &gazetteer.places);
        }
        let full_match =
            self.vocabulary.match_full_text(text).filter(|_| !cues::ends_with_japanese_suffix_cue(text));
        match full_match {
            Some(name) => {
                let confidence = if name.is_doubtful { DOUBTFUL_CONFIDENCE } else { 1.0 };
                vec![NameMatch { span: 0..text.len(), candidates: name.candidates, confidence }]
            }
            None => scan::find_names(text, &self.vocabulary),
        }
    }
}

/// Uses an enclosing place to disambiguate an inner one, as 広島 does for 府中 in 広島の府中, and then removes it.
fn merge_enclosing_places(mut mentions: Vec<PlaceMention>) -> Vec<PlaceMention> {
    let mut outer = 0;
    while outer < mentions.len() {
        let is_contained = |mentions: &[PlaceMention], candidate: &PlaceCandidate| {
            mentions[outer].candidates.iter().any(|enclosing| enclosing.contains(candidate))
        };
        let is_narrower = |&other: &usize| {
            let PlaceMention { candidates, cue, .. } = &mentions[other];
            let is_compatible = cue.is_home() == mentions[outer].cue.is_home()
                || other.abs_diff(outer) == 1 && mentions[outer].cue == Cue::None && outer < other;
            other != outer
                && is_compatible
                && candidates.iter().any(|candidate| is_contained(&mentions, candidate))
        };
        let Some(inner) = (0..mentions.len()).find(is_narrower) else {
            outer += 1;
            continue;
        };
        let contained = mentions[inner]
            .candidates
            .iter()
            .filter(|candidate| is_contained(&mentions, candidate))
            .cloned()
            .collect();
        let confidence = mentions[inner].confidence.max(mentions[outer].confidence);
        let cue = if mentions[inner].cue == Cue::None { mentions[outer].cue } else { mentions[inner].cue };
        mentions[inner] = PlaceMention { candidates: contained, confidence, cue };
        mentions.remove(outer);
    }
    mentions
}

fn compute_probabilities(mentions: Vec<PlaceMention>) -> Vec<(Vec<AreaId>, f32)> {
    let has_home_cue = mentions.iter().any(|mention| mention.cue == Cue::Home);
    let weight = |mention: &PlaceMention| match mention.cue {
        Cue::None if has_home_cue => Cue::Past.get_weight(),
        cue => cue.get_weight(),
    };
    // Unknown words compete with half the weight of a place, and a doubtful name competes only by its confidence.
    let competing_weight =
        |mention: &PlaceMention| if mention.candidates.is_empty() { 0.5 } else { mention.confidence };
    let total: f32 = mentions.iter().map(|mention| weight(mention) * competing_weight(mention)).sum();

    let mut by_place = BTreeMap::<&[AreaId], f32>::new();
    for mention in &mentions {
        let probability = MAX_PROBABILITY * weight(mention) * mention.confidence / total.max(1.0);
        for (areas, fraction) in vocabulary::distribute_probability(&mention.candidates) {
            *by_place.entry(areas).or_default() += probability * fraction;
        }
    }
    let kept = by_place
        .into_iter()
        .filter(|&(areas, probability)| !areas.is_empty() && probability >= MIN_PROBABILITY);
    kept.sorted_by(|a, b| b.1.total_cmp(&a.1))
        .map(|(areas, probability)| (areas.to_vec(), probability))
        .collect()
}
