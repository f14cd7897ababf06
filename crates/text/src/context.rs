//! Classifies a name by its surrounding words. The lists are model-written.

use std::ops::Range;

use crate::words::{Word, WordClass};

/// The titles that follow a surname.
const TITLES: &[&str] = &[
    "さん",
    "くん",
    "君",
    "ちゃん",
    "様",
    "さま",
    "氏",
    "先生",
    "先輩",
    "教授",
    "選手",
    "投手",
    "監督",
    "コーチ",
    "社長",
    "部長",
    "課長",
    "会長",
    "店長",
    "議員",
    "大臣",
    "首相",
    "総理",
    "アナ",
    "容疑者",
    "被告",
];

/// Words that turn a place name into a dish, product, dialect or disease, which implies no location.
const PRODUCT_SUFFIXES: &[&str] = &[
    "ラーメン",
    "らーめん",
    "うどん",
    "そば",
    "蕎麦",
    "おろしそば",
    "そうめん",
    "冷麺",
    "ちゃんぽん",
    "焼きそば",
    "餃子",
    "カレー",
    "丼",
    "鍋",
    "おでん",
    "料理",
    "牛",
    "ビーフ",
    "地鶏",
    "コーチン",
    "蟹",
    "がに",
    "ガニ",
    "カニ",
    "かに",
    "ふぐ",
    "みかん",
    "りんご",
    "メロン",
    "ばな奈",
    "バナナ",
    "カステラ",
    "茶",
    "米",
    "漬",
    "漬け",
    "焼",
    "焼き",
    "塗",
    "和紙",
    "産",
    "風",
    "弁",
    "病",
];

/// Words that follow a place where someone is or is going.
const LOCATION_CUES: &[&str] = &[
    "に行",
    "にい",
    "に来",
    "にき",
    "に着",
    "につい",
    "に到着",
    "に向か",
    "に住",
    "に帰",
    "に泊",
    "に旅行",
    "にて",
    "へ",
    "なう",
    "在住",
    "到着",
    "方面",
    "市内",
    "周辺",
    "付近",
    "近辺",
    "界隈",
    "旅行",
    "観光",
];

/// The English words that precede a place. "To" counts only after `TRAVEL_WORDS`, as it often precedes a person.
const PREPOSITIONS: &[&str] = &["in", "at", "near", "around", "visiting", "leaving", "@"];
const TRAVEL_WORDS: &[&str] =
    &["go", "going", "went", "heading", "trip", "way", "flight", "train", "welcome", "moved"];

/// The words before and after a name in a text.
pub(crate) struct Context<'a> {
    text: &'a str,
    before: &'a [Word<'a>],
    after: &'a [Word<'a>],
    /// The text after the name.
    following_text: &'a str,
}

impl<'a> Context<'a> {
    /// Creates the context of `name`, a non-empty range of indices into `words`.
    pub fn new(text: &'a str, words: &'a [Word<'a>], name: Range<usize>) -> Self {
        let following_text = &text[words[name.end - 1].span.end..];
        Self { text, before: &words[..name.start], after: &words[name.end..], following_text }
    }

    /// Returns whether a title or a given name follows, as in 石川先生 or 石川遼.
    pub fn indicates_person(&self) -> bool {
        let is_adjacent = !self.following_text.starts_with(char::is_whitespace);
        let has_given_name = self.after.first().is_some_and(|next| next.class == WordClass::GivenName);
        (is_adjacent && has_given_name) || self.is_followed_by(TITLES)
    }

    /// Returns whether the name is part of a product or dialect name, as in 札幌ラーメン or 大阪弁.
    pub fn indicates_product(&self) -> bool {
        self.is_followed_by(PRODUCT_SUFFIXES)
    }

    /// Returns whether a Japanese location cue follows, as in 大府に行く or 天神で.
    pub fn indicates_place(&self) -> bool {
        LOCATION_CUES.iter().any(|cue| self.following_text.starts_with(cue)) || self.is_followed_by(&["で"])
    }

    /// Returns whether English words mark the name as a place, as in "in Nara" or "Nara, Japan".
    pub fn indicates_place_in_english(&self) -> bool {
        let is_in_list = |word: &Word, list: &[&str]| {
            list.iter().any(|other| self.text[word.span.clone()].eq_ignore_ascii_case(other))
        };
        let is_introduced = match self.before {
            [.., verb, last] if is_in_list(last, &["to"]) => is_in_list(verb, TRAVEL_WORDS),
            [.., last] => is_in_list(last, PREPOSITIONS),
            [] => false,
        };
        is_introduced || self.after.iter().take(2).any(|word| is_in_list(word, &["japan", "tokyo"]))
    }

    /// Returns whether one of `phrases` follows and ends at a word boundary, so 様 does not match 様子.
    pub fn is_followed_by(&self, phrases: &[&str]) -> bool {
        let start = self.text.len() - self.following_text.len();
        phrases.iter().filter(|&phrase| self.following_text.starts_with(phrase)).any(|phrase| {
            self.after.binary_search_by_key(&(start + phrase.len()), |word| word.span.end).is_ok()
        })
    }
}
