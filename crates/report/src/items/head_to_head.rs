//! Compares one result with others, on the cases that both predict.

use idokoro_areas::Lang;
use idokoro_engine::{Mark, Metric, PairedComparison, SIGNIFICANCE_LEVEL};

use super::{ItemBody, ReportItem};
use crate::table::TableCell;
use crate::{Localize, Table, number, tr};

/// Builds a table with two rows for each of `pairs`, which must all have the same first variant.
///
/// Returns `None` if `pairs` is empty.
pub fn build_pairwise_table(pairs: &[PairedComparison], lang: Lang) -> Option<ReportItem> {
    let first = pairs.first()?;
    let (name, test) = (first.variants[0].localize(lang), first.test.localize(lang));
    let counts = [tr!(lang, "Both answer", "両方が回答"), tr!(lang, "Answers alone", "単独で回答")];
    let metrics = PairedComparison::METRICS.map(|metric| metric.localize(lang));
    let tests = [tr!(lang, "p, precision", "p値 適合率"), tr!(lang, "p, 161 km", "p値 161 km")];
    let rows = pairs.iter().flat_map(|pair| [0, 1].map(|side| build_row(pair, side, lang)));
    let table =
        Table::new([tr!(lang, "Method", "手法")], counts.into_iter().chain(metrics).chain(tests), rows);
    Some(ReportItem::new(
        "head-to-head",
        tr!(lang, "{name}, on the cases that both answer", "{name}：両方が回答した対象での比較"),
        tr!(
            lang,
            "Each pair of rows is measured on the same cases, those of the first repeat. The better is marked, with * at the 1% level ({test}, not adjusted).",
            "2行ずつ同じ対象（1回目の繰り返し）で測定。良い方を強調し、有意水準1%の差には * を付けています（{test}、補正なし）。"
        ),
        ItemBody::Table(table),
    ))
}

fn build_row(pair: &PairedComparison, side: usize, lang: Lang) -> Vec<TableCell> {
    let (name, is_first) = (pair.variants[side].localize(lang), side == 0);
    let name = if is_first { name } else { tr!(lang, "vs {name}", "対 {name}") };
    let counts = [pair.shared, pair.alone[side]].map(|count| TableCell::from_count(Some(count as f64)));
    let measure = |(index, metric): (usize, Metric)| {
        let [current, other] =
            [side, 1 - side].map(|side| pair.measures[index][side].map(|measure| measure.value));
        let is_better = current.zip(other).is_some_and(|(own, other)| metric.to_gain(own - other) > 0.0);
        let is_significant = pair.p_values.get(index).is_some_and(|&p| p < SIGNIFICANCE_LEVEL);
        let mark = is_better.then_some(if is_significant { Mark::Significant } else { Mark::Best });
        TableCell {
            mark,
            ..TableCell::from_number(current, |value| number::format_measure(metric.is_distance(), value))
        }
    };
    let measures = PairedComparison::METRICS.into_iter().enumerate().map(measure);
    let p_values = pair.p_values.map(|p| {
        if is_first { TableCell::default() } else { TableCell::from_number(Some(p), number::format_p_value) }
    });
    [name.into()].into_iter().chain(counts).chain(measures).chain(p_values).collect()
}
