//! Loads the compressed dictionary and phrase list that are used to find place names.

use std::borrow::Cow;
use std::io::{BufReader, Read, read_to_string};

use brotli_decompressor::Decompressor;
use idokoro_areas::is_common_japanese;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};
use vibrato::Tokenizer;

use crate::Finder;
use crate::phrases::Phrases;

/// IPADIC extended with current municipalities and stations, and a list of phrases such as landmarks.
pub struct Dictionary {
    tokenizer: Tokenizer,
    phrases: Phrases,
}

/// The error for bytes that are not a valid dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the bytes are no dictionary")]
pub struct CorruptDictionaryError;

impl Dictionary {
    /// Decompresses the built-in dictionary. Its files are linked only into programs that call this function.
    pub fn load_built_in() -> Self {
        let phrases = &include_bytes!("../data/phrases.bin")[size_of::<u32>()..];
        Self::from_parts(phrases, include_bytes!("../data/dictionary.br"))
            .expect("the built-in dictionary is valid")
    }

    /// Decodes `bytes`, which are `data/phrases.bin` (with its length prefix) followed by `data/dictionary.br`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CorruptDictionaryError> {
        let (length, parts) = bytes.split_first_chunk().ok_or(CorruptDictionaryError)?;
        let (phrases, lexicon) =
            parts.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(CorruptDictionaryError)?;
        Self::from_parts(phrases, lexicon).ok_or(CorruptDictionaryError)
    }

    fn from_parts(phrases: &[u8], lexicon: &[u8]) -> Option<Self> {
        /// MeCab's default. Without a limit, a long run of one script takes quadratic time.
        const MAX_UNKNOWN_WORD_LENGTH: usize = 24;
        let phrases = Phrases::parse(&read_to_string(create_decompressor(phrases)).ok()?)?;
        let lexicon = vibrato::Dictionary::read(create_decompressor(lexicon)).ok()?;
        let tokenizer = Tokenizer::new(lexicon).ignore_space(true).ok()?;
        Some(Self { tokenizer: tokenizer.max_grouping_len(MAX_UNKNOWN_WORD_LENGTH), phrases })
    }

    /// Creates a [`Finder`] with its own buffers. Reuse it for many texts.
    pub fn create_finder(&self) -> Finder<'_> {
        Finder::new(self.tokenizer.new_worker(), &self.phrases)
    }
}

fn create_decompressor(compressed: &[u8]) -> impl Read {
    const BUFFER_BYTES: usize = 1 << 16;
    BufReader::with_capacity(BUFFER_BYTES, Decompressor::new(compressed, BUFFER_BYTES))
}

/// Returns `text` in NFKC, the form that the finder requires. This converts half-width kana and full-width letters.
pub fn normalize_text(text: &str) -> Cow<'_, str> {
    // Common Japanese characters are already in NFKC, so substituting an ASCII letter skips the table lookup.
    let characters = text.chars().map(|c| if is_common_japanese(c) { 'a' } else { c });
    if is_nfkc_quick(characters) == IsNormalized::Yes { text.into() } else { text.nfkc().collect() }
}
