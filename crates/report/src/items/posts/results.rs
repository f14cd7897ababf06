//! Tables of metrics for posts, and charts of accuracy against α and against the labelled fraction.

use idokoro_engine::{ExperimentConfig, Method, Metric, Task};
use itertools::Itertools;

use crate::chart::{Axis, Series, Style};
use crate::items::comparable::are_one_degree_cells;
use crate::items::{ItemBody, ReportContext, ReportItem};
use crate::number::{MISSING_TEXT, format_count, format_exact, format_significant};
use crate::score_table::{Score, format_variant_headings, format_variant_names};
use crate::table::TableCell;
use crate::{Chart, Localize, Table, tr};

/// Builds the α and sweep charts, and the tables of confidence intervals and tuned settings.
pub fn build_items(context: &ReportContext) -> Vec<ReportItem> {
    let lang = context.lang;
    let intervals = ReportItem::new(
        "intervals",
        tr!(lang, "95% intervals", "95%信頼区間"),
        tr!(
            lang,
            "From resampling users (a jackknife), joined with the spread between repeats. The median has only the latter.",
            "ユーザー単位の再標本化（ジャックナイフ）と繰り返し間のばらつきによる区間。中央値は後者のみ。"
        ),
        ItemBody::Table(context.build_score_table().to_interval_table()),
    );
    let note = tr!(
        lang,
        "Each point is tuned afresh. A method stops at its limit on labels.",
        "各点でパラメータを調整。ラベル数に上限のある手法はそこまで。"
    );
    [build_alpha_chart(context), context.build_sweep_chart(Metric::Accuracy, note)]
        .into_iter()
        .flatten()
        .chain([intervals, build_settings_table(context)])
        .collect()
}

fn build_alpha_chart(context: &ReportContext) -> Option<ReportItem> {
    let (lang, results) = (context.lang, &context.validation_result.results);
    let swept = results
        .iter()
        .filter_map(|result| Some((result.variant.alpha?, result.get_measure(Metric::Accuracy)?)));
    let swept = swept.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
    let last = swept.len().checked_sub(1).filter(|&last| last > 0)? as f64;
    let compute_points = |value: &dyn Fn(usize) -> Option<f64>| {
        (0..swept.len()).filter_map(|index| Some([index as f64, value(index)?])).collect()
    };

    let name = Method::LABEL_PROPAGATION.localize(lang);
    let propagation_series =
        Series::new(name, 0, Style::LineWithDots, compute_points(&|index| Some(swept[index].1.value)));
    let bound_series = [tr!(lang, "95% interval", "95%信頼区間"), String::new()].into_iter().enumerate().map(
        |(bound, name)| {
            Series::new(
                name,
                0,
                Style::DashedLine,
                compute_points(&|index| Some(swept[index].1.interval?[bound])),
            )
        },
    );
    let others = results.iter().filter(|result| result.variant.alpha.is_none()).filter_map(|result| {
        let accuracy = result.get_value(Metric::Accuracy)?;
        Some(context.build_series(result.variant, Style::Line, vec![[0.0, accuracy], [last, accuracy]]))
    });
    let chart = Chart {
        x: Axis::from_categories("α".into(), swept.iter().map(|&(alpha, _)| format_exact(alpha)).collect()),
        y: Axis::new_linear(Metric::Accuracy.localize(lang)),
        series: others.chain(bound_series).chain([propagation_series]).collect(),
    };
    Some(ReportItem::new(
        "by-alpha",
        tr!(lang, "Accuracy against α", "αと正解率"),
        context.format_validation(),
        ItemBody::Chart(chart),
    ))
}

fn build_settings_table(context: &ReportContext) -> ReportItem {
    let lang = context.lang;
    let tuned = context.validation_result.results.iter().filter_map(|result| {
        let used = result.settings.first().filter(|used| !used.is_empty())?;
        let value = |name| used.iter().find(|(other, _)| other == name).map(|&(_, value)| value);
        let values =
            ["lambda", "gamma", "k", "c"].map(|name| TableCell::from_number(value(name), format_significant));
        let sweeps = TableCell::from_count(result.convergence.map(|solver| solver.sweeps));
        Some(
            format_variant_names(result.variant, lang)
                .map(TableCell::from)
                .into_iter()
                .chain(values)
                .chain([sweeps])
                .collect(),
        )
    });
    let number_headings = ["λ", "γ", "k", "C"].map(String::from).into_iter().chain([tr!(
        lang,
        "Sweeps to converge",
        "収束までの反復回数"
    )]);
    ReportItem::new(
        "settings",
        tr!(lang, "Settings used", "使用したパラメータ"),
        tr!(
            lang,
            "Given, or tuned on validation posts, in the first repeat.",
            "指定した値、または1回目の繰り返しで検証用の投稿により調整した値。"
        ),
        ItemBody::Table(Table::new(format_variant_headings(Task::Posts, lang), number_headings, tuned)),
    )
}

/// Builds Table 1 of Ueda et al., with the published values if the run used their grid cells.
pub fn build_paper_table(context: &ReportContext) -> ReportItem {
    const PUBLISHED_ACCURACIES: [f64; 4] = [0.2627, 0.2712, 0.2838, 0.2799];
    let lang = context.lang;
    let is_comparable = are_one_degree_cells(context.areas);
    let rows = context.validation_result.results.iter().map(|result| {
        let published = match result.variant.method {
            method if method == Method::TIME_ONLY => Some(0.2721),
            method if method == Method::SVM => Some(0.2687),
            _ => ExperimentConfig::PAPER_ALPHAS
                .iter()
                .position(|&alpha| Some(alpha) == result.variant.alpha)
                .map(|index| PUBLISHED_ACCURACIES[index]),
        };
        let accuracy = Score::new(context.validation_result, result, Metric::Accuracy);
        let interval =
            accuracy.format_interval().map_or_else(|| MISSING_TEXT.into(), |bounds| bounds.join("–"));
        let published_cell =
            is_comparable.then(|| TableCell { is_quoted: true, ..TableCell::from_fraction(published) });
        let number_cells = [accuracy.to_cell(), interval.into()].into_iter().chain(published_cell);
        format_variant_names(result.variant, lang)
            .map(TableCell::from)
            .into_iter()
            .chain(number_cells)
            .collect()
    });
    let number_headings = [tr!(lang, "This data", "このデータ"), tr!(lang, "95% interval", "95%信頼区間")]
        .into_iter()
        .chain(is_comparable.then(|| tr!(lang, "Published", "論文の値")));
    let (validation, areas) = (context.format_validation(), format_count(context.areas.len()));
    let note = if is_comparable {
        tr!(
            lang,
            "This data: {validation}. Published (Ueda et al.): 130,705 other posts, one-degree cells, 0.5% labelled.",
            "このデータ：{validation}。論文（Ueda et al.）：別の130,705件、1度グリッド、ラベル率0.5%。"
        )
    } else {
        tr!(
            lang,
            "This data: {validation}. The published values are left out: Ueda et al. chose among one-degree cells, and this run among {areas} other regions.",
            "このデータ：{validation}。論文の値は示しません。Ueda et al. は1度グリッドの中から、今回はそれと異なる{areas}地域の中から推定したためです。"
        )
    };
    let item = ReportItem::new(
        "paper-table-1",
        tr!(lang, "Table 1: accuracy", "表1：正解率"),
        note,
        ItemBody::Table(Table::new(format_variant_headings(Task::Posts, lang), number_headings, rows)),
    );
    if is_comparable { context.mark_changed_settings(item) } else { item }
}
