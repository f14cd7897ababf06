//! Error analysis of one variant, by neighbour count, area size and parent area.

use std::cmp::Reverse;

use idokoro_analysis::{PublishedConfusionCounts, PublishedHits, compute_fraction};
use idokoro_areas::ParentId;
use idokoro_engine::Metric;
use idokoro_engine::homes::get_size_class_range;
use itertools::Itertools;

use crate::chart::{Axis, Series, Style};
use crate::items::{ItemBody, ReportContext, ReportItem, format_area_name};
use crate::number::format_count;
use crate::table::TableCell;
use crate::{Chart, Localize, Table, tr};

/// A larger confusion matrix is unreadable. Japan's 47 prefectures fit.
const MAX_MATRIX_PARENT_COUNT: usize = 60;

/// Builds the error-analysis charts and tables of the selected variant.
pub fn build_items(context: &ReportContext) -> Vec<ReportItem> {
    let lang = context.lang;
    let parent = context.get_parent_term().localize(lang);
    let maps = context.build_maps();
    let published = &maps.counts;
    let classes = context.breakdown.by_neighbours.iter().enumerate().filter(|(_, hits)| hits.tested > 0);
    let neighbours = build_class_chart(
        context,
        classes.map(|(class, &hits)| (class, hits.into())),
        tr!(lang, "Neighbours with a label", "ラベル付きの隣接ユーザー数"),
    );
    let sizes = build_class_chart(
        context,
        published.count_by_size(),
        tr!(lang, "Tested users who live in the area", "エリアに住む評価対象ユーザー数"),
    );
    let create_item = |slug, title, body| ReportItem::new(slug, title, maps.note.clone(), body);
    vec![
        ReportItem::new(
            "by-neighbours",
            tr!(lang, "Accuracy by number of neighbours", "隣接ユーザー数別の精度"),
            context.format_subject(),
            ItemBody::Chart(neighbours),
        ),
        ReportItem::new(
            "by-area-size",
            tr!(lang, "Accuracy by size of the true area", "居住エリアの規模別の精度"),
            context.format_subject(),
            ItemBody::Chart(sizes),
        ),
        create_item(
            "by-prefecture",
            tr!(lang, "Accuracy by {parent}", "{parent}別の精度"),
            ItemBody::Table(build_parent_table(context, published)),
        ),
        create_item(
            "overdrawn",
            tr!(lang, "Areas that draw more users than live there", "居住者より多く推定されるエリア"),
            ItemBody::Table(build_overprediction_table(context, published)),
        ),
        create_item(
            "confusion",
            tr!(
                lang,
                "True {parent} (rows) against estimated (columns)",
                "{parent}の混同行列（行：正解、列：推定）"
            ),
            ItemBody::Table(build_confusion_matrix(context, published)),
        ),
    ]
}

fn build_class_chart(
    context: &ReportContext,
    classes: impl IntoIterator<Item = (usize, PublishedHits)>,
    x_title: String,
) -> Chart {
    /// A fraction of fewer users is mostly noise, so the last classes are merged until they reach this size.
    const MIN_LAST_CLASS_SIZE: u32 = 30;
    let mut tested_classes = classes
        .into_iter()
        .filter(|(_, hits)| hits.tested.is_some())
        .map(|(class, hits)| (<[usize; 2]>::from(get_size_class_range(class).into_inner()), hits))
        .collect_vec();
    while let [_, _, .., (before, merged), (last, hits)] = tested_classes.as_mut_slice()
        && hits.tested < Some(MIN_LAST_CLASS_SIZE)
    {
        before[1] = last[1];
        *merged = *merged + *hits;
        tested_classes.pop();
    }
    let labels =
        tested_classes.iter().map(|(bounds, _)| bounds.map(format_count).into_iter().dedup().join("–"));
    let series = |metric: Metric, colour, get_fraction: fn(&PublishedHits) -> Option<f64>| {
        let fractions = tested_classes.iter().map(|(_, hits)| get_fraction(hits));
        let points = fractions
            .enumerate()
            .filter_map(|(position, fraction)| Some([position as f64, fraction?]))
            .collect();
        Series { name: metric.localize(context.lang), colour, style: Style::LineWithDots, points }
    };
    Chart {
        x: Axis::from_categories(x_title, labels.collect()),
        y: Axis::new_linear(tr!(context.lang, "Share of users", "ユーザーの割合")),
        series: vec![
            Series {
                style: Style::DashedLine,
                ..series(Metric::Recall, 1, |hits| compute_fraction(hits.correct, hits.tested))
            },
            series(Metric::Precision, 0, |hits| compute_fraction(hits.correct, hits.answered)),
        ],
    }
}

/// Returns the parents with a positive published count. Any other row would reveal that a user lives there.
fn list_inhabited_parents(
    published: &PublishedConfusionCounts,
) -> impl Iterator<Item = (ParentId, PublishedHits)> {
    published.count_by_parent().into_iter().filter(|(_, hits)| hits.tested > Some(0))
}

fn build_parent_table(context: &ReportContext, published: &PublishedConfusionCounts) -> Table {
    let (lang, flow) = (context.lang, published.count_parent_flows());
    let rows = list_inhabited_parents(published).sorted_by_key(|(_, hits)| Reverse(hits.tested)).map(
        |(parent, hits)| {
            let same_parent_count = flow(parent, parent);
            let ratios = [
                (hits.correct, hits.answered),
                (hits.correct, hits.tested),
                (same_parent_count, hits.tested),
            ];
            let fraction_cells =
                ratios.map(|(part, whole)| TableCell::from_fraction(compute_fraction(part, whole)));
            [context.areas[parent].get(lang).to_owned().into(), TableCell::from_count(hits.tested)]
                .into_iter()
                .chain(fraction_cells)
                .collect()
        },
    );
    let parent_term = context.get_parent_term();
    let metrics = [Metric::Precision, Metric::Recall, Metric::ParentRecall]
        .map(|metric| parent_term.format_metric(metric, lang));
    Table::new(
        [parent_term.format_heading(lang)],
        [tr!(lang, "Users", "ユーザー数")].into_iter().chain(metrics),
        rows,
    )
}

fn build_overprediction_table(context: &ReportContext, published: &PublishedConfusionCounts) -> Table {
    const MAX_ROW_COUNT: usize = 30;
    let lang = context.lang;
    let areas = context.areas.iter_ids().zip(published.iter_areas());
    let excesses = areas.filter_map(|(area, counts)| {
        let (predicted, residents) = (counts.placed?, counts.residents?);
        (predicted > residents).then(|| (predicted - residents, Reverse(area), residents, predicted))
    });
    let rows = excesses.k_largest(MAX_ROW_COUNT).map(|(excess, Reverse(area), residents, predicted)| {
        let counts = [residents, predicted, excess].map(|users| TableCell::from_count(Some(users)));
        [format_area_name(context.areas, area, lang).into()].into_iter().chain(counts).collect()
    });
    let columns =
        [tr!(lang, "Live there", "居住者"), tr!(lang, "Placed there", "推定数"), tr!(lang, "Excess", "超過")];
    Table::new([tr!(lang, "Area", "エリア")], columns, rows)
}

/// Builds the confusion matrix of parent areas. Each cell is shaded by its fraction of the row.
fn build_confusion_matrix(context: &ReportContext, published: &PublishedConfusionCounts) -> Table {
    let (flow, name) = (published.count_parent_flows(), |parent: ParentId| {
        context.areas[parent].get(context.lang).to_owned()
    });
    let largest = list_inhabited_parents(published)
        .k_largest_by_key(MAX_MATRIX_PARENT_COUNT, |&(parent, hits)| (hits.tested, parent));
    let parents = largest.sorted_by_key(|&(parent, _)| parent).collect_vec();
    let rows = parents.iter().map(|&(truth, hits)| {
        let cells = parents.iter().map(|&(estimate, _)| match flow(truth, estimate) {
            Some(0) => TableCell { value: Some(0.0), ..TableCell::default() },
            users => {
                let fraction = compute_fraction(users, hits.answered.or(hits.tested)).unwrap_or(0.0);
                let shade =
                    [0.01, 0.05, 0.15, 0.35, 0.6].partition_point(|&threshold| threshold <= fraction) as u8;
                TableCell { shade, ..TableCell::from_count(users) }
            }
        });
        [name(truth).into()].into_iter().chain(cells).collect()
    });
    Table {
        is_matrix: true,
        ..Table::new([String::new()], parents.iter().map(|&(parent, _)| name(parent)), rows)
    }
}
