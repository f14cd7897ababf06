//! Normalizes place names, so that different spellings of one name compare equal.

use std::sync::LazyLock;

use foldhash::HashMap;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// Pairs of a character and its usual form, for those in the names of municipalities: kana, the radicals that
/// text from a PDF has and NFKC leaves alone, and old or popular forms of kanji. The list is model-written.
const VARIANTS: &str = "ヶケ ヵケ ヅズ ヂジ 之ノ \
    ⺄乙 ⺌小 ⺍小 ⺜日 ⺝月 ⺧牛 ⺩王 ⺫目 ⻁虎 ⻄西 ⻆角 ⻏邑 ⻑長 ⻗雨 ⻘青 ⻤鬼 ⻯竜 ⻲亀 \
    龍竜 竈釜 竃釜 檜桧 檮梼 條条 鰺鯵 惠恵 﨑崎 嵜崎 碕崎 髙高 澤沢 嶋島 嶌島 曾曽 諌諫 戶戸 靑青 黑黒 龜亀 \
    萬万 與与 兩両 會会 凾函 區区 縣県 雙双 臺台 國国 塲場 鹽塩 壯壮 奧奥 寶宝 寳宝 寢寝 壽寿 屬属 峯峰 彌弥 \
    當当 戀恋 挾挟 邨村 來来 栢柏 栁柳 橫横 冲沖 淺浅 渕淵 渊淵 灣湾 狹狭 眞真 礪砺 禮礼 禰祢 舘館 蘆芦 藪薮 \
    蘂蕊 郞郎 鄕郷 鎭鎮 關関 靜静 頸頚 濱浜 濵浜 廣広 邊辺 邉辺 櫻桜 瀧滝 瀨瀬 德徳 豐豊 榮栄 冨富 圓円 藏蔵 \
    驒騨 鶯鴬 麴麹 蘓蘇 藝芸 澁渋 稻稲 穗穂 綠緑 淸清 溫温 內内 姬姫 吳呉 巢巣 增増 鄉郷 樂楽 壹壱 對対 \
    齋斎 嶽岳 攝摂 觀観 讀読 總総 繩縄 鷗鴎 𠮷吉 桒桑 槇槙 籠篭";

/// Returns the normalized form of `text` that is used to match names.
///
/// It removes differences in width, case, spaces, punctuation, hiragana versus katakana, ヶ versus ケ, old character
/// forms and the long vowels of romaji.
///
/// ```
/// use idokoro_areas::fold_name;
///
/// assert_eq!(fold_name("茅ヶ崎市"), fold_name("茅ケ崎 市"));
/// assert_eq!(fold_name("Chūō-ku"), fold_name("chuuou ku"));
/// assert_ne!(fold_name("かわさき"), fold_name("かわざき"));
/// ```
pub fn fold_name(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii() || is_common_japanese(c)) {
        fold_lower_case(text.chars().map(|c| c.to_ascii_lowercase()), text.len())
    } else {
        fold_unicode(text)
    }
}

fn fold_unicode(text: &str) -> String {
    fold_lower_case(to_lowercase_without_accents(text), text.len())
}

/// Yields `text` in lowercase without Latin accents. Kana keep their voicing marks.
pub(crate) fn to_lowercase_without_accents(text: &str) -> impl Iterator<Item = char> {
    text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().flat_map(char::to_lowercase)
}

/// Returns whether `c` is kana or a common kanji. These are caseless and already normalized, so callers can skip
/// Unicode table lookups.
#[inline]
pub fn is_common_japanese(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '\u{4e00}'..='\u{9fff}')
}

fn fold_lower_case(text: impl Iterator<Item = char>, capacity: usize) -> String {
    let mut folded = String::with_capacity(capacity);
    let mut last_in_word = None;
    for c in text.filter(|&c| c != '-').map(normalize_char) {
        match (last_in_word, c) {
            _ if !is_common_japanese(c) && !c.is_alphanumeric() => {
                last_in_word = None;
                continue;
            }
            (Some('o'), 'o' | 'u') | (Some('u'), 'u') => continue,
            (Some('m'), 'b' | 'm' | 'p') => folded.replace_range(folded.len() - 1.., "n"),
            _ => {}
        }
        // Between kanji, these only join two words: 茅が崎, 三ッ沢.
        let c = match c {
            'ガ' if last_in_word.is_some_and(is_kanji) => 'ケ',
            'ッ' if last_in_word.is_some_and(is_kanji) => 'ツ',
            _ => c,
        };
        folded.push(c);
        last_in_word = Some(c);
    }
    folded
}

fn normalize_char(c: char) -> char {
    const KATAKANA_OFFSET: u32 = 'ァ' as u32 - 'ぁ' as u32;
    let c = match c {
        'ぁ'..='ゖ' => char::from_u32(c as u32 + KATAKANA_OFFSET).unwrap_or(c),
        _ => c,
    };
    static STANDARD_FORMS: LazyLock<HashMap<char, char>> =
        LazyLock::new(|| VARIANTS.chars().filter(|&c| c != ' ').tuples().collect());
    if c.is_ascii() { c } else { STANDARD_FORMS.get(&c).copied().unwrap_or(c) }
}

fn is_kanji(c: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&c)
}

/// All folded spellings of one name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spellings {
    /// The spellings with an administrative suffix: 福島市, Fukushima City.
    pub full: Vec<String>,
    /// The spellings without the suffix: 福島, Fukushima.
    pub bare: Vec<String>,
    /// The subset of `bare` that often means something else.
    pub doubtful: Vec<String>,
    /// The official name, in NFKC but not folded.
    pub exact: String,
}

/// Each suffix, with its readings and its romaji and English forms.
const SUFFIXES: [(char, &[&str], &[&str]); 8] = [
    ('市', &["シ"], &["shi", "city"]),
    ('区', &["ク"], &["ku", "ward", "city"]),
    ('町', &["マチ", "チョウ"], &["machi", "cho", "town"]),
    ('村', &["ムラ", "ソン"], &["mura", "son", "village"]),
    ('郡', &["グン"], &["gun", "district", "county"]),
    ('県', &["ケン"], &["ken", "prefecture", "pref"]),
    ('府', &["フ"], &["fu", "prefecture", "pref"]),
    ('都', &["ト"], &["to", "prefecture", "metropolis"]),
];

impl Spellings {
    /// Creates the single spelling of `name`, without suffix variants.
    pub fn from_verbatim(name: &str) -> Self {
        Self { full: vec![fold_name(name)], exact: name.nfkc().collect(), ..Self::default() }
            .remove_empty_spellings()
    }

    /// Creates the spellings from `kanji`, `kana` and hyphenated `romaji` (`Fukushima-shi`). The last two may be
    /// empty.
    pub fn from_japanese(kanji: &str, kana: &str, romaji: &str) -> Self {
        let mut spellings =
            Self { full: [kanji, kana, romaji].map(fold_name).into(), ..Self::from_verbatim(kanji) };
        if let Some((suffix, readings, latin)) = SUFFIXES.iter().find(|entry| kanji.ends_with(entry.0)) {
            let kanji = kanji.trim_suffix(*suffix);
            let kana = readings.iter().find_map(|reading| kana.strip_suffix(reading)).unwrap_or("");
            let romaji = romaji.rsplit_once('-').map_or(romaji, |(stem, _)| stem);
            for (stem, endings) in [(kana, readings), (romaji, latin)] {
                let endings = endings.iter().filter(|_| !stem.is_empty());
                spellings.full.extend(endings.map(|ending| fold_name(&format!("{stem}{ending}"))));
            }
            spellings.bare = [kanji, kana, romaji].map(fold_name).into();
            // Romaji prefecture names carry no suffix of their own.
            spellings.full.retain(|full| !spellings.bare.contains(full));
        }
        spellings.remove_empty_spellings()
    }

    fn remove_empty_spellings(mut self) -> Self {
        self.full.retain(|spelling| !spelling.is_empty());
        self.bare.retain(|spelling| !spelling.is_empty());
        self
    }

    /// Yields the full spellings, then the bare ones.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.full.iter().chain(&self.bare).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_path_matches_unicode_folding() {
        for c in (char::MIN..=char::MAX).filter(|&c| c.is_ascii() || is_common_japanese(c)) {
            let text = format!("山{c}o{c}");
            assert_eq!(fold_name(&text), fold_unicode(&text));
            assert!(c.is_ascii() || c.is_alphanumeric());
        }
    }
}
