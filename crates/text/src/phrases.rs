//! Indexes the names that may span several words: landmarks, stations with 駅, romaji and variant spellings.

use foldhash::HashMap;
use idokoro_areas::fold_name;

/// Returns the normalized key by which phrases are compared. A phrase's key is the concatenation of its words' keys.
///
/// ```
/// use idokoro_text::compute_phrase_key;
///
/// assert_eq!(compute_phrase_key("茅ヶ崎駅"), compute_phrase_key("茅") + &compute_phrase_key("が") + &compute_phrase_key("崎駅"));
/// assert_eq!(compute_phrase_key("Ryōgoku Station"), compute_phrase_key("ryougoku station"));
/// ```
pub fn compute_phrase_key(text: &str) -> String {
    // `fold_name` replaces these only after a kanji, which may be in the previous word.
    let folded = fold_name(text);
    if folded.contains(['ガ', 'ッ']) { folded.replace('ガ', "ケ").replace('ッ', "ツ") } else { folded }
}

/// A map from each phrase key to its encoded [`Entry`](crate::Entry), and from each prefix of a key to `None`.
pub(crate) struct Phrases(HashMap<Box<str>, Option<Box<str>>>);

/// The result of looking up a key in [`Phrases`].
pub(crate) enum Lookup<'d> {
    Entry(&'d str),
    /// The key is only a prefix of a longer phrase.
    Prefix,
    Missing,
}

impl<'d> Lookup<'d> {
    /// Returns the encoded entry, or `None` if the key is not a complete phrase.
    pub fn into_entry(self) -> Option<&'d str> {
        if let Self::Entry(entry) = self { Some(entry) } else { None }
    }
}

impl Phrases {
    /// Parses `table`, whose lines are a name, a tab and an entry. Returns `None` if a line has no tab.
    pub fn parse(table: &str) -> Option<Self> {
        let mut phrases = HashMap::<Box<str>, Option<Box<str>>>::default();
        for line in table.lines() {
            let (name, entry) = line.split_once('\t')?;
            let key = compute_phrase_key(name);
            for prefix in key.char_indices().rev().map(|(end, _)| &key[..end]) {
                // If this prefix is present, all shorter ones are too.
                if phrases.contains_key(prefix) {
                    break;
                }
                phrases.insert(prefix.into(), None);
            }
            // For names with the same key, the smallest entry is kept, so line order has no effect.
            let existing = phrases.entry(key.into()).or_default();
            if existing.as_deref().is_none_or(|previous| entry < previous) {
                *existing = Some(entry.into());
            }
        }
        Some(Self(phrases))
    }

    /// Returns whether `key` is a phrase, a prefix of one, or neither.
    pub fn look_up_key(&self, key: &str) -> Lookup<'_> {
        match self.0.get(key) {
            Some(Some(entry)) => Lookup::Entry(entry),
            Some(None) => Lookup::Prefix,
            None => Lookup::Missing,
        }
    }
}
