//! Exports the words that are most specific to each area.

use idokoro_analysis::MinCount;
use idokoro_areas::{AreaTable, Lang};
use idokoro_engine::LocalWords;

use super::Sheet;

/// Returns one row per word that at least `min` users wrote in its area. Counts are omitted, and lifts are rounded.
pub fn export_local_words<'a>(
    words: &'a LocalWords,
    areas: &'a AreaTable,
    min: MinCount,
    lang: Lang,
) -> Sheet<'a> {
    let rows = words.filter_by_user_count(min.0).flat_map(move |(area, words)| {
        let area = &areas[area];
        (1_u32..).zip(words).map(move |(rank, word)| {
            let mut row =
                Vec::from([&area.code, area.name.get(lang), areas[area.parent].get(lang)].map(Into::into));
            let lift = (10.0 * f64::from(word.lift)).round() / 10.0;
            row.extend([rank.into(), word.word.as_str().into(), lift.into()]);
            row
        })
    });
    Sheet::new(["area", "area_name", "parent", "rank", "word", "lift"], rows)
}
