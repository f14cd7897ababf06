//! Finds municipality names that, without their suffix, often mean something else. The lists are model-written.

use super::format::PlaceRow;
use crate::spelling::{Spellings, fold_name};

/// Historical provinces and other large regions that share their name with a much smaller municipality.
const LARGER_REGION_NAMES: &str = "日高 つがる 奥州 南部 下野 多摩 甲斐 甲州 信濃 能登 越前 若狭 飛騨 美濃 伊豆 丹波 摂津 播磨 美作 \
    備前 安芸 長門 瀬戸内 阿波 さぬき 伊予 土佐 筑前 筑後 豊前 さつま 中央";
/// Romaji that are also a country, a foreign city or an English word.
const FOREIGN_WORDS: &str = "china togo chino chita kota soma obama date mine nose tome tone toon wake";

/// Returns the bare `spellings` that identify `row` only next to its prefecture, county or city.
pub(super) fn find_doubtful_spellings(spellings: &Spellings, row: &PlaceRow) -> Vec<String> {
    let stem = row.name.trim_suffix(['市', '区', '町', '村']);
    let is_small = row.name.ends_with(['町', '村']);
    let are_all_doubtful = row.has_busier_namesake
        || LARGER_REGION_NAMES.split(' ').any(|region| region == stem)
        || is_small && stem.chars().count() == 1;
    // Very short spellings match by coincidence, such as USA or the ツ of a shrug emoticon.
    let is_coincidental = |spelling: &str| {
        if spelling.is_ascii() {
            let is_foreign = FOREIGN_WORDS.split(' ').any(|word| fold_name(word) == spelling);
            spelling.len() <= 3 || is_foreign
        } else {
            spelling.chars().count() <= 2 && spelling.chars().all(|c| ('ァ'..='ヶ').contains(&c))
        }
    };
    spellings.bare.iter().filter(|spelling| are_all_doubtful || is_coincidental(spelling)).cloned().collect()
}
