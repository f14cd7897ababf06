//! Decides which words of a tokenised text are place names.

use std::ops::Range;

use crate::context::Context;
use crate::phrases::{Lookup, Phrases, compute_phrase_key};
use crate::words::{Word, WordClass};
use crate::{Entry, PlaceName, Rank, ToponymMatches};

/// A search over one tokenised text. Ranges are word indices unless stated otherwise.
pub(crate) struct Search<'t, 'd> {
    text: &'t str,
    words: Vec<Word<'d>>,
    /// The phrase key of each word, which is empty for punctuation.
    keys: Vec<String>,
    has_kana: bool,
    phrases: &'d Phrases,
}

impl<'t, 'd> Search<'t, 'd> {
    /// Creates a search over the `words` of `text` and computes their keys.
    pub fn new(text: &'t str, words: Vec<Word<'d>>, phrases: &'d Phrases) -> Self {
        let keys = words.iter().map(|word| compute_phrase_key(&text[word.span.clone()])).collect();
        Self { text, words, keys, has_kana: text.contains(is_kana), phrases }
    }

    /// Returns the place nouns and the longest non-overlapping place names.
    pub fn find_toponyms(&self) -> ToponymMatches<'t, 'd> {
        let (mut matches, mut previous_end) = (ToponymMatches::default(), 0);
        for index in 0..self.words.len() {
            let noun = self.find_noun_entry(index);
            matches.nouns.extend(noun.map(|entry| self.build_place_name(index..index + 1, entry)));
            if index < previous_end {
                continue;
            }
            let noun = noun.filter(|entry| !self.is_single_character_town(index, entry));
            if let Some((end, entry)) =
                self.find_longest_phrase(index).or(noun.map(|entry| (index + 1, entry)))
            {
                previous_end = end;
                if !self.get_context(index..end).indicates_product() {
                    matches.places.push(self.build_place_name(index..end, entry));
                }
            }
        }
        matches
    }

    /// Returns the entry of the word at `index` if it is a place noun.
    fn find_noun_entry(&self, index: usize) -> Option<&'d str> {
        let context = self.get_context(index..index + 1);
        match self.words[index].class {
            WordClass::Place(entry) if Entry::has_suffix(entry) || !context.indicates_person() => Some(entry),
            // IPADIC classifies some municipalities as people or companies.
            WordClass::Surname | WordClass::OtherProperNoun if context.indicates_place() => self
                .phrases
                .look_up_key(&self.keys[index])
                .into_entry()
                .filter(|entry| is_municipality(entry)),
            _ => None,
        }
    }

    /// Returns whether the noun is a one-character town, which is nearly always a fragment of an unknown word.
    fn is_single_character_town(&self, index: usize, entry: &str) -> bool {
        self.keys[index].chars().count() == 1 && get_first_rank(entry) == Some(Rank::Town)
    }

    /// Returns the end index and entry of the longest phrase from word `start` that is a place in its context.
    fn find_longest_phrase(&self, start: usize) -> Option<(usize, &'d str)> {
        let (mut joined, mut longest) = (String::new(), None);
        for index in (start..self.words.len()).take_while(|&at| self.can_extend_phrase(start, at)) {
            joined.push_str(&self.keys[index]);
            match self.phrases.look_up_key(&joined) {
                Lookup::Entry(entry)
                    if !self.keys[index].is_empty() && self.is_place(start..index + 1, entry) =>
                {
                    longest = Some((index + 1, entry));
                }
                Lookup::Entry(_) | Lookup::Prefix => {}
                Lookup::Missing => break,
            }
        }
        longest
    }

    /// Returns whether word `index` can be in a phrase from `start`. A phrase stays on one line and has at most one
    /// joiner between two words.
    fn can_extend_phrase(&self, start: usize, index: usize) -> bool {
        const JOINERS: [&str; 4] = ["・", "-", ".", "'"];
        let (Word { span, class }, is_punctuation) = (&self.words[index], self.keys[index].is_empty());
        if *class == WordClass::UrlOrHandle || index == start {
            return *class != WordClass::UrlOrHandle && !is_punctuation;
        }
        let is_joiner = JOINERS.contains(&&self.text[span.clone()]) && !self.keys[index - 1].is_empty();
        (!is_punctuation || is_joiner)
            && !self.text[self.words[index - 1].span.end..span.start].contains('\n')
    }

    fn is_place(&self, name: Range<usize>, entry: &str) -> bool {
        if self.keys[name.clone()].iter().all(|key| key.is_ascii()) {
            self.is_romaji_place(name, entry)
        } else {
            self.is_japanese_place(name, entry)
        }
    }

    fn is_romaji_place(&self, name: Range<usize>, entry: &str) -> bool {
        /// Short English words match names by coincidence: "Took you" folds to Tokyo, and "out award" to Ota Ward.
        const MIN_CAPITALISED_LETTER_COUNT: usize = 6;
        const MIN_LETTER_COUNT: usize = 10;
        let (surface, letter_count) = (self.get_surface(&name), self.keys[name.clone()].concat().len());
        let is_capitalised = surface.starts_with(char::is_uppercase);
        let min_letter_count = if is_capitalised { MIN_CAPITALISED_LETTER_COUNT } else { MIN_LETTER_COUNT };
        let has_space = surface.contains(' ');
        if Entry::is_doubtful(entry) {
            !has_space && (self.has_kana || self.get_context(name).indicates_place_in_english())
        } else {
            !has_space || letter_count >= min_letter_count
        }
    }

    fn is_japanese_place(&self, name: Range<usize>, entry: &str) -> bool {
        let (context, surface) = (self.get_context(name.clone()), self.get_surface(&name));
        match (Entry::is_doubtful(entry), &self.words[name]) {
            // IPADIC classifies 広島 in 広島の海 as a team, and 山口 as a person.
            (true, [Word { class: WordClass::Surname | WordClass::OtherProperNoun, .. }])
                if get_first_rank(entry) == Some(Rank::Prefecture) =>
            {
                context.is_followed_by(&["の"])
            }
            // Other single words are handled by `find_noun_entry`. Across words, two characters or kana match by
            // coincidence.
            (true, words) if is_municipality(entry) => {
                words.len() > 1 && surface.chars().count() > 2 && !surface.starts_with(is_kana)
            }
            (true, _) => context.indicates_place(),
            (
                false,
                [Word { class: WordClass::Surname | WordClass::GivenName | WordClass::Place(_), .. }],
            ) => !context.indicates_person(),
            // Short hiragana sequences are often ordinary words: 自然にふれる, ススキの穂.
            (false, [_, _, ..]) if is_short_with_hiragana(surface) => context.indicates_place(),
            (false, _) => true,
        }
    }

    fn get_context(&self, name: Range<usize>) -> Context<'_> {
        Context::new(self.text, &self.words, name)
    }

    fn get_byte_span(&self, name: &Range<usize>) -> Range<usize> {
        self.words[name.start].span.start..self.words[name.end - 1].span.end
    }

    fn get_surface(&self, name: &Range<usize>) -> &'t str {
        &self.text[self.get_byte_span(name)]
    }

    fn build_place_name(&self, name: Range<usize>, entry: &'d str) -> PlaceName<'t, 'd> {
        PlaceName { word: self.get_surface(&name), span: self.get_byte_span(&name), entry }
    }
}

fn is_kana(c: char) -> bool {
    ('ぁ'..='ヶ').contains(&c)
}

fn is_short_with_hiragana(name: &str) -> bool {
    const MAX_KANA_COUNT: usize = 4;
    name.chars().all(is_kana) && name.chars().count() <= MAX_KANA_COUNT && name.contains(|c| c < 'ァ')
}

fn get_first_rank(entry: &str) -> Option<Rank> {
    Entry::decode_candidates(entry).next().map(|candidate| candidate.rank)
}

fn is_municipality(entry: &str) -> bool {
    matches!(get_first_rank(entry), Some(Rank::Prefecture | Rank::Municipality))
}
