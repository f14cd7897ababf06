//! Finds the place names in a text.

use std::ops::Range;

use vibrato::tokenizer::worker::Worker;

use crate::phrases::Phrases;
use crate::search::Search;
use crate::{Entry, PlaceCandidate, words};

/// A place name finder, which reuses its buffers between texts.
pub struct Finder<'d> {
    worker: Worker<'d>,
    phrases: &'d Phrases,
}

/// The place names in one text. Each list is in text order, and its names do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToponymMatches<'t, 'd> {
    /// IPADIC's place nouns, the features of Ueda et al.: 東京 in 東京駅, and 札幌 in 札幌ラーメン.
    pub nouns: Vec<PlaceName<'t, 'd>>,
    /// The places that the text refers to, each by its longest match: 東京駅, スカイツリー, Shibuya Station.
    pub places: Vec<PlaceName<'t, 'd>>,
}

impl<'d> Finder<'d> {
    /// The number of bytes of a text that are searched. Twitter's ordinary posts have at most 840.
    pub const MAX_TEXT_BYTES: usize = 30_000;

    pub(crate) fn new(worker: Worker<'d>, phrases: &'d Phrases) -> Self {
        Self { worker, phrases }
    }

    /// Returns the [`nouns`](ToponymMatches::nouns) in `text`, which must come from
    /// [`normalize_text`](crate::normalize_text).
    pub fn find_nouns<'t>(&mut self, text: &'t str) -> Vec<PlaceName<'t, 'd>> {
        self.find_toponyms(text).nouns
    }

    /// Returns the place names in `text`, which must come from [`normalize_text`](crate::normalize_text).
    pub fn find_toponyms<'t>(&mut self, text: &'t str) -> ToponymMatches<'t, 'd> {
        let text = &text[..text.floor_char_boundary(Self::MAX_TEXT_BYTES)];
        Search::new(text, words::split_words(text, &mut self.worker), self.phrases).find_toponyms()
    }
}

/// One occurrence of a place name in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlaceName<'t, 'd> {
    /// The name as the text spells it.
    pub word: &'t str,
    /// The byte range of `word` in the text.
    pub span: Range<usize>,
    /// The encoded [`Entry`]. Names with equal entries refer to the same places.
    pub entry: &'d str,
}

impl<'t, 'd> PlaceName<'t, 'd> {
    /// Returns `word` without a suffix such as 県 or 市, as unmodified IPADIC would tokenise it.
    pub fn to_stem(&self) -> &'t str {
        let last = self.word.char_indices().next_back().filter(|_| Entry::has_suffix(self.entry));
        last.map_or(self.word, |(offset, _)| &self.word[..offset])
    }

    /// Yields the places that the name may refer to. A name that the gazetteer lacks, such as a country, has none.
    pub fn iter_candidates(&self) -> impl Iterator<Item = PlaceCandidate<'d>> + use<'d> {
        Entry::decode_candidates(self.entry)
    }
}
