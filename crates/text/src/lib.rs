//! Finds place names in Japanese text and in romaji, by morphological analysis and a list of phrases.
//!
//! Load a [`Dictionary`] once and create a [`Finder`] from it. Pass each text through [`normalize_text`] before
//! searching it. Each [`PlaceName`] lists the prefectures or municipalities that it may refer to.
//!
//! ```
//! use idokoro_text::Dictionary;
//!
//! let dictionary = Dictionary::load_built_in();
//! let reading = dictionary.create_finder().find_toponyms("山口さんと東京駅で札幌ラーメン");
//! assert_eq!(reading.nouns.iter().map(|name| name.to_stem()).collect::<Vec<_>>(), ["東京", "札幌"]);
//! assert_eq!(reading.places.iter().map(|name| name.word).collect::<Vec<_>>(), ["東京駅"]);
//! ```

#![warn(missing_docs)]

mod context;
mod dictionary;
mod entry;
mod finder;
mod phrases;
mod search;
mod words;

pub use dictionary::{CorruptDictionaryError, Dictionary, normalize_text};
pub use entry::{Entry, PLACE_CONTEXT_IDS, PlaceCandidate, Rank};
pub use finder::{Finder, PlaceName, ToponymMatches};
pub use phrases::compute_phrase_key;

/// The revision of the built-in dictionary. It increases whenever any text yields different places.
pub const REVISION: u32 = 2;
