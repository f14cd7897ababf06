//! Splits text in any language into terms: words, or character n-grams for scripts that have no spaces.

use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;

const MAX_NGRAM_LENGTH: usize = 3;
/// The maximum word length in characters. A longer run is usually a repeated key or a code.
const MAX_WORD_LENGTH: usize = 24;

/// The writing system of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Script {
    /// Any script with spaces between its words, and all punctuation.
    Spaced,
    Hiragana,
    Katakana,
    Han,
    /// Thai, Lao, Tibetan, Burmese and Khmer, and also Hangul, whose words include their particles.
    OtherUnspaced,
}

impl Script {
    /// Returns the script of `character`.
    pub fn from_char(character: char) -> Self {
        match character {
            'ぁ'..='ゖ' | 'ゝ' | 'ゞ' => Self::Hiragana,
            'ァ'..='ヺ' | 'ー' => Self::Katakana,
            '々' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}' => {
                Self::Han
            }
            '\u{0E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{AC00}'..='\u{D7A3}' => {
                Self::OtherUnspaced
            }
            _ => Self::Spaced,
        }
    }
}

/// Calls `visit` with each occurrence of each term in the normalised `text`, in lower case.
pub(super) fn for_each_term(text: &str, mut visit: impl FnMut(&str)) {
    let is_spaced = |character| Script::from_char(character) == Script::Spaced;
    for (spaced, run) in split_runs(text, is_spaced) {
        if spaced {
            // Only spaced scripts have letter case.
            split_words(&run.to_lowercase()).for_each(&mut visit);
        } else {
            extract_ngrams(run).chain(extract_compounds(run)).for_each(&mut visit);
        }
    }
}

/// Returns whether `term` is a single character or contains hiragana, and so probably carries little meaning.
pub(super) fn is_minor(term: &str) -> bool {
    term.chars().nth(1).is_none()
        || term.chars().any(|character| Script::from_char(character) == Script::Hiragana)
}

/// Splits the text into maximal runs of characters that `classify` puts in one class, each with its class.
fn split_runs<C: PartialEq>(
    mut remaining: &str,
    classify: impl Fn(char) -> C,
) -> impl Iterator<Item = (C, &str)> {
    std::iter::from_fn(move || {
        let class = classify(remaining.chars().next()?);
        let run;
        (run, remaining) =
            remaining.split_at(remaining.find(|other| classify(other) != class).unwrap_or(remaining.len()));
        Some((class, run))
    })
}

fn split_words(run: &str) -> impl Iterator<Item = &str> {
    run.split_whitespace()
        .filter(|token| !is_address(token))
        .flat_map(|token| token.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c)))
        .map(|word| word.trim_start_matches(is_combining_mark))
        .filter(|word| (1..=MAX_WORD_LENGTH).contains(&word.chars().count()))
}

/// Returns whether the whitespace-delimited `token` contains a handle, an e-mail address or a URL.
fn is_address(token: &str) -> bool {
    let has_path = token.split_once('/').is_some_and(|(host, _)| host.contains('.'));
    has_path || token.contains('@') || token.contains("://") || token.contains("www.")
}

fn extract_ngrams(run: &str) -> impl Iterator<Item = &str> {
    run.char_indices().flat_map(move |(start, _)| {
        let suffix = &run[start..];
        suffix
            .char_indices()
            .take(MAX_NGRAM_LENGTH)
            .map(move |(offset, last)| &suffix[..offset + last.len_utf8()])
    })
}

/// Returns the runs of kanji or katakana that are longer than any n-gram. In Japanese, most are names and nouns.
fn extract_compounds(run: &str) -> impl Iterator<Item = &str> {
    split_runs(run, Script::from_char)
        .filter(|(script, _)| matches!(script, Script::Han | Script::Katakana))
        .map(|(_, compound)| compound)
        .filter(|compound| (MAX_NGRAM_LENGTH + 1..=MAX_WORD_LENGTH).contains(&compound.chars().count()))
}

/// Returns whether all characters of `term` are in one script, as in a whole word.
pub(super) fn is_single_script(term: &str) -> bool {
    term.chars().map(Script::from_char).all_equal()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn collect_terms(text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        for_each_term(text, |term| terms.push(term.to_owned()));
        terms
    }

    #[test]
    fn splits_spaced_scripts_into_words() {
        assert_eq!(
            collect_terms("Hella cold, #Oakland! ❄️ Москва दिल्ली"),
            ["hella", "cold", "oakland", "москва", "दिल्ली"]
        );
    }

    #[test]
    fn splits_unspaced_scripts_into_ngrams_and_compounds() {
        assert_eq!(collect_terms("USJに行く。"), ["usj", "に", "に行", "に行く", "行", "行く", "く"]);
        assert!(collect_terms("あの恐竜博物館へ").contains(&"恐竜博物館".to_owned()));
    }

    #[test]
    fn skips_handles_and_urls() {
        assert_eq!(
            collect_terms("@bob_1: see https://example.com/a t.co/xyz www.example.org me@example.com"),
            ["see"]
        );
        assert_eq!(collect_terms("@bob雨https://example.com/a雪"), ["雨", "雪"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_term_is_a_bounded_substring(text in "\\PC{0,60}") {
            for term in collect_terms(&text) {
                prop_assert!(text.to_lowercase().contains(&term));
                prop_assert!((1..=MAX_WORD_LENGTH).contains(&term.chars().count()));
            }
        }
    }
}
