//! Splits a text into words and classifies them.

use std::ops::Range;

use vibrato::dictionary::LexType;
use vibrato::tokenizer::worker::Worker;

use crate::PLACE_CONTEXT_IDS;

/// A word's part of speech, reduced to the classes that matter for place names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordClass<'d> {
    /// A place name, with its encoded [`Entry`](crate::Entry).
    Place(&'d str),
    Surname,
    GivenName,
    OtherProperNoun,
    /// Any other word, including words that the dictionary lacks.
    Other,
    /// Part of a URL or of an @handle.
    UrlOrHandle,
}

#[derive(Clone, Debug)]
pub(crate) struct Word<'d> {
    /// The byte range of the word in the text.
    pub span: Range<usize>,
    /// The part of speech.
    pub class: WordClass<'d>,
}

/// Returns the words of `text` in order, without whitespace.
pub(crate) fn split_words<'d>(text: &str, worker: &mut Worker<'d>) -> Vec<Word<'d>> {
    let mut words = if text.is_ascii() { split_ascii(text) } else { tokenise_japanese(text, worker) };
    mark_urls_and_handles(text, &mut words);
    words
}

/// Splits ASCII `text` into alphanumeric runs and single punctuation characters.
fn split_ascii<'d>(text: &str) -> Vec<Word<'d>> {
    let (mut words, mut start) = (Vec::new(), 0);
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()) {
        if !run[0].is_ascii_whitespace() {
            words.push(Word { span: start..start + run.len(), class: WordClass::Other });
        }
        start += run.len();
    }
    words
}

fn tokenise_japanese<'d>(text: &str, worker: &mut Worker<'d>) -> Vec<Word<'d>> {
    worker.reset_sentence(text);
    worker.tokenize();
    let mut words = Vec::with_capacity(worker.num_tokens());
    for token in (0..worker.num_tokens()).map(|index| worker.token(index)) {
        // The numbers are IPADIC's context ids for 名詞,固有名詞.
        let class = match token.left_id() {
            _ if token.lex_type() != LexType::System => WordClass::Other,
            id if PLACE_CONTEXT_IDS.contains(&id) => WordClass::Place(token.feature()),
            1289 | 1290 => WordClass::Surname,
            1291 => WordClass::GivenName,
            1288 | 1292 => WordClass::OtherProperNoun,
            _ => WordClass::Other,
        };
        let mut span = token.range_byte();
        if let Some(suffix) = find_name_suffix(&text[span.clone()]) {
            words.push(Word { span: span.start..span.start + suffix.len(), class });
            span.start += suffix.len();
        }
        words.push(Word { span, class });
    }
    words
}

/// Returns the first character of a compound such as 駅前, which may be the suffix of the preceding name.
fn find_name_suffix(word: &str) -> Option<&str> {
    const COMPOUNDS: [&str; 9] =
        ["駅前", "駅ビル", "駅舎", "駅構内", "駅頭", "城跡", "城址", "城内", "城下町"];
    COMPOUNDS.contains(&word).then(|| &word[..word.ceil_char_boundary(1)])
}

fn mark_urls_and_handles(text: &str, words: &mut [Word]) {
    let mut end = 0;
    for word in words {
        let tail = &text[word.span.start..];
        let count_leading_bytes = |is_part: fn(&u8) -> bool| tail.bytes().take_while(is_part).count();
        if word.span.start >= end {
            if ["http://", "https://", "www."].iter().any(|start| tail.starts_with(start)) {
                end = word.span.start + count_leading_bytes(u8::is_ascii_graphic);
            } else if tail.starts_with('@') {
                end = word.span.start
                    + count_leading_bytes(|byte| byte.is_ascii_alphanumeric() || b"@_".contains(byte));
            }
        }
        // A lone @ is the "at" of a check-in.
        if word.span.start < end && &text[word.span.start..end] != "@" {
            word.class = WordClass::UrlOrHandle;
        }
    }
}
