//! Tables and maps of the words that are associated with an area.

use std::cmp::Reverse;

use idokoro_analysis::MinCount;
use idokoro_areas::{AreaTable, Lang};
use idokoro_engine::{InfluentialWord, LocalWord, LocalWords};
use itertools::Itertools;

use super::{ItemBody, ReportItem, format_area_name};
use crate::map::{Bounds, Geometry, Layer};
use crate::table::TableCell;
use crate::{Table, tr};

/// Builds the table of the words that support one prediction. Returns `None` if `words` is empty.
pub(super) fn build_word_evidence_table(words: &[InfluentialWord], lang: Lang) -> Option<ReportItem> {
    let rows = words.iter().map(|word| vec![word.word.clone().into(), format_lift(word.lift)]);
    let table = Table::new([tr!(lang, "Word", "単語")], [tr!(lang, "Lift", "倍率")], rows);
    let title = tr!(lang, "The words that weighed most", "推定に効いた単語");
    let note = tr!(
        lang,
        "How many times commoner each is around the estimate than everywhere, by the training labels. A word of few users is discounted.",
        "推定エリアの周辺で全体の何倍使われるかを、学習ラベルから求めた値。使う人が少ない単語は割り引いています。"
    );
    (!words.is_empty()).then(|| ReportItem::new("explain-words", title, note, ItemBody::Table(table)))
}

fn format_lift(lift: f32) -> TableCell {
    TableCell::from_number(Some(lift.into()), |lift| format!("{lift:.1}"))
}

/// Returns the map and the table of each area's local `words`.
///
/// A word is omitted from an area where fewer than `min_count` users wrote it.
pub fn build_local_word_items(
    words: &LocalWords,
    areas: &AreaTable,
    min_count: MinCount,
    lang: Lang,
) -> (ReportItem, ReportItem) {
    const MAX_TOOLTIP_WORD_COUNT: usize = 5;
    let (displayed, threshold) = (words.filter_by_user_count(min_count.0).collect_vec(), min_count.0);
    let mut note = if displayed.is_empty() {
        format_no_local_words(lang)
    } else {
        tr!(
            lang,
            "Words that are at least twice as common in an area's labelled text as in all of it, and that chance does not explain. The surest come first.",
            "ラベル付きの本文で、全体の2倍以上の割合で使われ、偶然では説明できない単語。確かなものから順に並べています。"
        )
    };
    if min_count.is_active() {
        note += &tr!(
            lang,
            " Words that under {threshold} users wrote in the area are left out.",
            "そのエリアで書いた人が{threshold}人未満の単語は除いています。"
        );
    }
    let join_words = |words: &[&LocalWord]| words.iter().map(|word| &word.word).join(&tr!(lang, ", ", "、"));

    let rows = displayed.iter().map(|(area, words)| {
        let words = TableCell { highlights: Some(Vec::new()), ..join_words(words).into() };
        vec![format_area_name(areas, *area, lang).into(), words]
    });
    let table = Table::new([tr!(lang, "Area", "エリア"), tr!(lang, "Words", "単語")], [], rows);

    let legend = tr!(
        lang,
        "How many times commoner each area's first word is there",
        "各エリアの筆頭の単語が全体の何倍使われるか"
    );
    let mut lifts = vec![None; areas.len()];
    displayed.iter().for_each(|(area, words)| lifts[area.index()] = Some(f64::from(words[0].lift).round()));
    let pooled = lifts.iter().copied().flatten().collect();
    let mut layer = Layer::from_rates(legend, lifts, pooled, MinCount::SHOW_ALL, lang);
    layer.classes[0].label = tr!(lang, "No word", "単語なし");
    for (area, words) in &displayed {
        layer.values[area.index()] = join_words(&words[..words.len().min(MAX_TOOLTIP_WORD_COUNT)]);
    }
    let longest_first = displayed.iter().sorted_by_key(|(_, words)| Reverse(words.len()));
    layer.captions = longest_first.map(|(area, words)| (*area, words[0].word.clone())).collect();

    let title = tr!(lang, "The most local words", "地域に特有の単語");
    (
        ReportItem::new(
            "map-local-words",
            title.clone(),
            note.clone(),
            ItemBody::from_layers(areas, vec![layer]),
        ),
        ReportItem::new("local-words", title, note, ItemBody::Table(table)),
    )
}

/// Returns the message that explains why no local words were found.
pub fn format_no_local_words(lang: Lang) -> String {
    tr!(
        lang,
        "No word stands out in any area. Local words need posts with text, and many labels. For homes, the posts are read when the learned method runs.",
        "どのエリアにも特有の単語はありません。本文のある投稿と、多数のラベルが必要です。居住地の推定では、学習モデルの実行時に投稿を読み込みます。"
    )
}

/// Returns the bounds in `geometry` of the areas that have a word written by at least `min_count` users.
pub fn compute_word_extent(words: &LocalWords, min_count: MinCount, geometry: &Geometry) -> Bounds {
    let mut weights = vec![0.0; geometry.centres.len()];
    words.filter_by_user_count(min_count.0).for_each(|(area, _)| weights[area.index()] = 1.0);
    geometry.fit_bounds(&weights)
}
