//! Charts of error distances.

use idokoro_areas::Lang;
use idokoro_engine::DistanceHistogram;

use super::{ItemBody, ReportItem};
use crate::chart::{Axis, Series, Style};
use crate::{Chart, tr};

/// Returns `[upper edge in km, fraction]` for each non-empty bin. The unbounded last bin is drawn one bin wide.
pub(super) fn compute_bin_fractions(histogram: &DistanceHistogram) -> Vec<[f64; 2]> {
    let edges = DistanceHistogram::get_edges_km();
    let upper_edges = edges.iter().copied().chain(edges.last().map(|last| last * edges[1]));
    let non_empty_bins = upper_edges.zip(histogram.counts()).filter(|&(_, &count)| count > 0);
    non_empty_bins.map(|(km, &count)| [km, count as f64 / histogram.total_count() as f64]).collect()
}

pub(crate) fn build_distribution_chart(errors: &DistanceHistogram, note: String, lang: Lang) -> ReportItem {
    let (near, far) = compute_bin_fractions(errors).into_iter().partition(|&[km, _]| km <= 1.0);
    let bars = |name, colour, points| Series { name, colour, style: Style::Bars(0.1), points };
    let chart = Chart {
        x: Axis::new_log(tr!(lang, "Error distance (km)", "誤差距離 (km)")),
        y: Axis::new_log(tr!(lang, "Share of estimates", "推定に占める割合")),
        series: vec![
            bars(tr!(lang, "Right, or under 1 km", "正解または1 km未満"), 2, near),
            bars(tr!(lang, "Wrong", "不正解"), 0, far),
        ],
    };
    ReportItem::new(
        "error-distances",
        tr!(lang, "Distribution of error distances", "誤差距離の分布"),
        note,
        ItemBody::Chart(chart),
    )
}

/// Returns `[km, fraction]` points: the fraction of `tested_count` cases whose error is under each distance.
pub(super) fn compute_cumulative_fractions(errors: &DistanceHistogram, tested_count: usize) -> Vec<[f64; 2]> {
    errors.iter_cumulative().map(|(km, count)| [km, count as f64 / tested_count as f64]).collect()
}

/// Builds the chart of recall within k km. The points of `series` come from [`compute_cumulative_fractions`].
pub(super) fn build_recall_chart(slug: String, series: Vec<Series>, note: String, lang: Lang) -> ReportItem {
    let y = Axis::new_linear(tr!(lang, "Recall within k", "k km未満の再現率"));
    let chart = Chart { x: Axis::new_log("k (km)".into()), y, series };
    ReportItem::new(
        slug,
        tr!(lang, "Recall within k km", "誤差k km未満の再現率"),
        note,
        ItemBody::Chart(chart),
    )
}
