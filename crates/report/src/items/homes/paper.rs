//! Reproduces the tables and figures of Hironaka et al. (2017) on the user's data, beside the published values.

use idokoro_areas::Lang;
use idokoro_engine::homes::{DegreeStats, RelationProfile};
use idokoro_engine::{Method, Metric, Relation, Report, Task, Validation, ValidationResult};
use itertools::{Itertools, iproduct};
use strum::VariantArray;

use super::published;
use crate::items::comparable::are_municipalities;
use crate::items::{ItemBody, ReportContext, ReportItem};
use crate::score_table::{
    MAIN_METRICS, Score, format_marks_note, format_variant_headings, format_variant_names,
};
use crate::table::TableCell;
use crate::{Localize, Table, number, tr};

/// Builds the paper's Tables 1 to 4 and Figures 3 and 4.
pub fn build_items(context: &ReportContext) -> Vec<ReportItem> {
    let lang = context.lang;
    let validation_result = |validation| {
        context
            .report
            .validation_results
            .iter()
            .find(|validation_result| validation_result.validation == validation)
    };
    let (leave_one_out, ten_fold) =
        (validation_result(Validation::LeaveOneOut), validation_result(Validation::KFold(10)));
    let by_parent = [Metric::ParentPrecision, Metric::ParentRecall, Metric::ParentF1, Metric::Coverage];
    let [whole, labelled] = build_network_tables(context.report, lang);
    let is_comparable = are_municipalities(context.areas);
    let parent = context.get_parent_term().format_heading(lang);
    let tables = [
        ("table-1a", whole.0, whole.1),
        ("table-1b", labelled.0, labelled.1),
        (
            "table-2",
            tr!(lang, "Table 2. Leave-one-out", "表2 一個抜き交差検証"),
            build_score_table(
                leave_one_out,
                MAIN_METRICS,
                is_comparable.then_some(&published::LEAVE_ONE_OUT),
                context,
            ),
        ),
        (
            "table-3",
            tr!(lang, "Table 3. 10-fold", "表3 10分割交差検証"),
            build_score_table(ten_fold, MAIN_METRICS, is_comparable.then_some(&published::TEN_FOLD), context),
        ),
        (
            "table-4",
            tr!(lang, "Table 4. {parent} level, leave-one-out", "表4 {parent}レベル（一個抜き交差検証）"),
            build_score_table(
                leave_one_out,
                by_parent,
                is_comparable.then_some(&published::PREFECTURE_LEVEL),
                context,
            ),
        ),
    ];
    let source = tr!(
        lang,
        "“Published” is what Hironaka et al. (2017) measured on their own Twitter data. A dash is something that this run did not measure. ",
        "「論文」は廣中ら（2017）が自身のTwitterデータで測定した値です。「–」は今回測定していない値です。"
    );
    let areas = number::format_count(context.areas.len());
    let incomparable_note = tr!(
        lang,
        "The published values are left out: Hironaka et al. (2017) chose among Japan's municipalities and wards, and this run among {areas} other areas. A dash is something that this run did not measure. ",
        "論文の値は示しません。廣中ら（2017）は日本の市区町村の中から、今回はそれと異なる{areas}エリアの中から推定したためです。「–」は今回測定していない値です。"
    );
    let tables = tables.map(|(slug, title, table)| {
        let note = match (slug.starts_with("table-1"), is_comparable) {
            (true, _) => source.clone(),
            (false, true) => format!("{source}{}", format_marks_note(lang)),
            (false, false) => format!("{incomparable_note}{}", format_marks_note(lang)),
        };
        let item = ReportItem::new(slug, title, note, ItemBody::Table(table));
        if is_comparable || slug.starts_with("table-1") { context.mark_changed_settings(item) } else { item }
    });

    let add_figure_number = |figure: u8, item: ReportItem| {
        let (slug, title) = (format!("figure-{figure}-{}", item.slug), &item.title);
        ReportItem { slug, title: tr!(lang, "Figure {figure}. {title}", "図{figure} {title}"), ..item }
    };
    let relations =
        context.validation_result.results.iter().filter_map(|result| result.variant.relation).unique();
    let recalls =
        relations.map(|relation| add_figure_number(4, context.build_recall_chart(Some(relation), None)));
    tables
        .into_iter()
        .chain(context.build_error_chart().map(|figure| add_figure_number(3, figure)))
        .chain(recalls)
        .collect()
}

/// Builds the title and table of the paper's Table 1(a), the whole network, and 1(b), labelled users only.
pub fn build_network_tables(report: &Report, lang: Lang) -> [(String, Table); 2] {
    let whole = build_degree_table(report, |profile| profile.whole, published::WHOLE_NETWORK, lang);
    let labelled = build_degree_table(report, |profile| profile.labelled, published::LABELLED_NETWORK, lang);
    [
        (tr!(lang, "Table 1(a). The whole network", "表1(a) ネットワーク全体"), whole),
        (
            tr!(lang, "Table 1(b). Labelled users only", "表1(b) ラベル付きユーザーのみのネットワーク"),
            labelled,
        ),
    ]
}

fn build_degree_table(
    report: &Report,
    get_degrees: fn(&RelationProfile) -> DegreeStats,
    published: [DegreeStats; 4],
    lang: Lang,
) -> Table {
    let row = |relation: Relation, source: String, degrees: Option<DegreeStats>| {
        let integer_cell = |count: fn(DegreeStats) -> usize| {
            TableCell::from_count(degrees.map(|degrees| count(degrees) as f64))
        };
        let decimal_cell = |value: fn(DegreeStats) -> f64| {
            TableCell::from_number(degrees.map(value), |value| format!("{value:.1}"))
        };
        let (sizes, spread) = (
            [integer_cell(|d| d.nodes), integer_cell(|d| d.edges)],
            [decimal_cell(|d| d.mean), decimal_cell(|d| d.deviation), decimal_cell(|d| d.median)],
        );
        [relation.localize(lang).into(), source.into()]
            .into_iter()
            .chain(sizes)
            .chain(spread)
            .chain([integer_cell(|d| d.isolated)])
            .collect()
    };
    let measured =
        |relation| report.network.iter().find(|profile| profile.relation == relation).map(get_degrees);
    let measured_rows = Relation::VARIANTS
        .iter()
        .map(|&relation| row(relation, tr!(lang, "This run", "今回"), measured(relation)));
    let published_rows = Relation::VARIANTS
        .iter()
        .zip(published)
        .map(|(&relation, degrees)| row(relation, tr!(lang, "Published", "論文"), Some(degrees)));
    let columns = [
        tr!(lang, "Nodes", "ノード数"),
        tr!(lang, "Edges", "エッジ数"),
        tr!(lang, "Mean neighbours", "平均次数"),
        tr!(lang, "Deviation", "標準偏差"),
        tr!(lang, "Median", "中央値"),
        tr!(lang, "With none", "孤立"),
    ];
    Table::new(
        [tr!(lang, "Relation", "関係"), tr!(lang, "Source", "出典")],
        columns,
        measured_rows.chain(published_rows),
    )
}

fn build_score_table<const N: usize>(
    validation_result: Option<&ValidationResult>,
    metrics: [Metric; N],
    published: Option<&[[f64; N]; 16]>,
    context: &ReportContext,
) -> Table {
    let (lang, parent_term) = (context.lang, context.get_parent_term());
    let validation_result =
        validation_result.map(|validation_result| validation_result.filter_methods(&Method::PAPER));
    let variants = iproduct!(Method::PAPER, Relation::VARIANTS)
        .map(|(method, &relation)| method.with_relation(relation));
    let rows = variants.enumerate().map(|(row, variant)| {
        let pairs = metrics.iter().enumerate().flat_map(|(column, &metric)| {
            let measured_cell = validation_result.as_ref().and_then(|validation_result| {
                Some(Score::new(validation_result, validation_result.get_result(variant)?, metric).to_cell())
            });
            let published_cell = published.map(|values| TableCell {
                is_quoted: true,
                ..TableCell::from_number(Some(values[row][column]), |value| {
                    number::format_measure(metric.is_distance(), value)
                })
            });
            [measured_cell.unwrap_or_else(|| TableCell::from_fraction(None))]
                .into_iter()
                .chain(published_cell)
        });
        format_variant_names(variant, lang).map(TableCell::from).into_iter().chain(pairs).collect()
    });
    let headings = metrics.iter().flat_map(|&metric| {
        [parent_term.format_metric(metric, lang)]
            .into_iter()
            .chain(published.map(|_| tr!(lang, "Published", "論文")))
    });
    Table::new(format_variant_headings(Task::Homes, lang), headings, rows)
}
