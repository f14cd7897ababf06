//! Tables of metrics for homes, and charts of metrics against the labelled fraction.

use idokoro_engine::{Metric, Task};

use crate::items::{ItemBody, ReportContext, ReportItem};
use crate::score_table::{MAIN_METRICS, ScoreTable, format_marks_note};
use crate::{Localize, tr};

/// Builds the sweep charts and the tables of results, coarse metrics and confidence intervals.
pub fn build_items(context: &ReportContext) -> Vec<ReportItem> {
    use Metric::*;
    let ReportContext { lang, validation_result, .. } = *context;
    let parent_term = context.get_parent_term();
    let parent = parent_term.localize(lang);
    let validation = validation_result.validation.localize(lang);
    let coarse_metrics =
        [Within10Km, Within25Km, Within50Km, Within161Km, ParentPrecision, ParentRecall, ParentF1];
    let interval_note = match validation_result.splits {
        1 => tr!(
            lang,
            "Over users: Wilson's for shares, the delta method for F1, and order statistics for the median.",
            "ユーザーを標本とする区間：割合はWilson法、F値はデルタ法、中央値は順序統計量。"
        ),
        splits => tr!(
            lang,
            "Student's t over {splits} splits, corrected for their overlap where they are repeated.",
            "{splits}個の分割に対するt区間（繰り返しがある場合は重なりを補正）。"
        ),
    };
    let tables = [
        (
            "near-misses",
            tr!(
                lang,
                "Recall within a distance, and at {parent} level, {validation}",
                "距離別の再現率と{parent}レベルの性能（{validation}）"
            ),
            format_marks_note(lang),
            ScoreTable::new(Task::Homes, validation_result, &coarse_metrics, parent_term, lang).to_table(),
        ),
        (
            "intervals",
            tr!(lang, "95% intervals, {validation}", "95%信頼区間（{validation}）"),
            interval_note,
            ScoreTable::new(
                Task::Homes,
                validation_result,
                &[&MAIN_METRICS, &coarse_metrics[..5]].concat(),
                parent_term,
                lang,
            )
            .to_interval_table(),
        ),
    ];
    let tables = tables.map(|(name, title, note, table)| {
        ReportItem::new(context.format_slug(name), title, note, ItemBody::Table(table))
    });
    let relation = context.get_relation().map(|relation| relation.localize(lang)).unwrap_or_default();
    let note = tr!(
        lang,
        "{relation}. Each point trains on that share of the labelled users and tests the rest.",
        "{relation}。ラベル付きユーザーのうちその割合で学習し、残りで評価。"
    );
    let sweeps =
        [F1, Coverage].into_iter().filter_map(|metric| context.build_sweep_chart(metric, note.clone()));
    sweeps.chain([context.build_results_table()]).chain(tables).collect()
}
