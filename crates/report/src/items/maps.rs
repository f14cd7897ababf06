//! The maps of one evaluation result.

use std::cmp::Reverse;

use idokoro_analysis::{MinCount, PublishedArea, PublishedConfusionCounts, Suppression};
use idokoro_areas::{AreaId, AreaTable, Lang};
use idokoro_engine::setting::Caption;
use idokoro_engine::{ConfusionCounts, Flow, Task};
use itertools::{Itertools, izip};
use strum::{Display, EnumString, VariantArray};

use super::{ItemBody, ReportItem, format_area_name};
use crate::map::Layer;
use crate::number::{format_count, format_percent};
use crate::table::TableCell;
use crate::{Localize, Table, terms, tr};

/// Which comparison of the truth and the predictions a map displays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum MapMode {
    /// Two panels on one scale: the true counts and the predicted counts.
    SideBySide,
    /// One panel: the predicted count minus the true count.
    Difference,
    /// Two panels: the recall and the precision of each area.
    Accuracy,
}

idokoro_engine::impl_enum_setting!(MapMode);

terms!(MapMode {
    SideBySide: "True and predicted", "正解と推定";
    Difference: "Difference", "差分";
    Accuracy: "Accuracy", "エリア別の精度";
});

pub(super) fn format_suppression_note(min_count: MinCount, lang: Lang) -> Option<String> {
    let (threshold, base) = (min_count.0, MinCount::ROUNDING_BASE);
    min_count.is_active().then(|| {
        tr!(
            lang,
            " Counts of under {threshold} users are hidden, and the others are rounded to a multiple of {base}.",
            "{threshold}人未満の値は非表示とし、それ以外は{base}の倍数に丸めています。"
        )
    })
}

/// The text is empty unless most of the file is suppressed.
impl Localize for Suppression {
    fn localize(&self, lang: Lang) -> String {
        let warning = self.get_majority_fraction().map(format_percent).map(|fraction| {
            tr!(
                lang,
                "Most of this file is hidden: {fraction} of its cases are in counts under the threshold. Larger areas or longer periods keep more.",
                "このファイルの大部分は非表示です。全体の{fraction}が、しきい値未満の集計に含まれます。エリアを広く、期間を長くすると、より多くの値が残ります。"
            )
        });
        warning.unwrap_or_default()
    }
}

fn format_unlocated_note(case_count: u32, lang: Lang) -> String {
    let number = format_count(case_count);
    tr!(
        lang,
        " Unlocated, and on no map of estimates: {number}.",
        "推定なし（推定の地図に含まず）：{number}。"
    )
}

/// Builds two layers of counts that share one colour scale.
fn build_layer_pair(layers: [(String, &[Option<u32>]); 2], min: MinCount, lang: Lang) -> [Layer; 2] {
    let max_count = layers.iter().flat_map(|(_, counts)| *counts).flatten().copied().max().unwrap_or(0);
    layers.map(|(title, counts)| Layer::from_counts(title, counts, max_count, min, lang))
}

/// Returns the layer titles for true counts, predicted counts, their difference, recall and precision.
fn get_layer_titles(task: Task) -> [Caption; 5] {
    match task {
        Task::Homes => [
            ["True homes (users)", "正解の居住地（人）"],
            ["Predicted homes (users)", "推定された居住地（人）"],
            ["Users placed there, against those who live there", "推定された人数と居住者数の差"],
            ["Residents placed rightly (recall)", "居住者のうち正しく推定された割合（再現率）"],
            ["Placed users who live there (precision)", "推定された人のうち実際に住む割合（適合率）"],
        ],
        Task::Posts => [
            ["True regions (posts)", "正解の発信地（件）"],
            ["Predicted regions (posts)", "推定された発信地（件）"],
            ["Posts placed there, against those sent there", "推定された件数と実際の件数の差"],
            [
                "Posts from there placed rightly (recall)",
                "その地域の投稿のうち正しく推定された割合（再現率）",
            ],
            ["Placed posts that are from there (precision)", "推定された投稿のうち正しかった割合（適合率）"],
        ],
    }
}

fn format_flow_titles(task: Task, name: &str, lang: Lang) -> [String; 2] {
    match task {
        Task::Homes => [
            tr!(lang, "Where residents of {name} were placed", "{name}の居住者の推定先"),
            tr!(lang, "Where those placed in {name} live", "{name}と推定された人の居住地"),
        ],
        Task::Posts => [
            tr!(lang, "Where posts from {name} were placed", "{name}の投稿の推定先"),
            tr!(lang, "Where those placed in {name} were sent", "{name}と推定された投稿の発信地"),
        ],
    }
}

/// Builds the maps and flow tables of one result, with small counts suppressed.
pub struct ResultMaps<'a> {
    task: Task,
    areas: &'a AreaTable,
    pub(super) counts: PublishedConfusionCounts<'a>,
    /// The note that states which estimates are counted and which counts are suppressed.
    pub(super) note: String,
    min_count: MinCount,
    lang: Lang,
}

impl<'a> ResultMaps<'a> {
    pub(super) fn new(
        task: Task,
        areas: &'a AreaTable,
        confusion_counts: &'a ConfusionCounts,
        subject: String,
        has_repeats: bool,
        min_count: MinCount,
        lang: Lang,
    ) -> Self {
        let repeat = has_repeats.then(|| tr!(lang, " First repeat only.", "1回目の繰り返しのみ。"));
        let counts = PublishedConfusionCounts::new(confusion_counts, areas, min_count);
        let note = [subject]
            .into_iter()
            .chain(counts.count_abstentions().map(|count| format_unlocated_note(count, lang)))
            .chain(repeat)
            .chain(format_suppression_note(min_count, lang))
            .collect();
        Self { task, areas, counts, note, min_count, lang }
    }

    /// Returns the larger of each area's true and predicted counts, indexed by area id. A suppressed count is zero.
    pub fn list_displayed_counts(&self) -> Vec<f64> {
        self.counts.iter_areas().map(|area| area.residents.max(area.placed).unwrap_or(0).into()).collect()
    }

    pub(super) fn build_all_maps(&self) -> Vec<ReportItem> {
        MapMode::VARIANTS.iter().map(|&mode| self.build_map(mode)).collect()
    }

    /// Builds the map for `mode`.
    pub fn build_map(&self, mode: MapMode) -> ReportItem {
        let (lang, min, areas) = (self.lang, self.min_count, &self.counts.iter_areas().collect_vec());
        let collect_counts = |count: fn(&PublishedArea) -> Option<u32>| areas.iter().map(count).collect_vec();
        let (residents, predicted_counts) =
            (collect_counts(|area| area.residents), collect_counts(|area| area.placed));
        let build_accuracy_layer = |title, totals: Vec<Option<u32>>| {
            Layer::from_ratios(title, collect_counts(|area| area.correct).into_iter().zip(totals), min, lang)
        };
        let [truth, predicted, difference, recall, precision] =
            get_layer_titles(self.task).map(|title| title.localize(lang));
        let (slug, layers) = match mode {
            MapMode::SideBySide => {
                let slug = if self.task == Task::Homes { "map-homes" } else { "map-posts" };
                (
                    slug,
                    build_layer_pair([(truth, &residents), (predicted, &predicted_counts)], min, lang).into(),
                )
            }
            MapMode::Difference => {
                ("map-difference", vec![Layer::from_differences(difference, areas, min, lang)])
            }
            MapMode::Accuracy => (
                "map-accuracy",
                vec![
                    build_accuracy_layer(recall, residents),
                    build_accuracy_layer(precision, predicted_counts),
                ],
            ),
        };
        ReportItem::new(
            slug,
            mode.localize(lang),
            self.note.clone(),
            ItemBody::from_layers(self.areas, layers),
        )
    }

    /// Counts the cases of `area` by predicted area, and the cases predicted as `area` by true area.
    fn count_flows(&self, area: AreaId) -> [Vec<Option<u32>>; 2] {
        let count_by_area = |get_endpoints: fn(&Flow) -> (AreaId, AreaId)| {
            let mut counts = vec![(self.min_count == MinCount::SHOW_ALL).then_some(0); self.areas.len()];
            for flow in self.counts.iter_flows().filter(|flow| get_endpoints(flow).0 == area) {
                counts[get_endpoints(&flow).1.index()] = Some(flow.count);
            }
            counts
        };
        [count_by_area(|flow| (flow.truth, flow.estimate)), count_by_area(|flow| (flow.estimate, flow.truth))]
    }

    /// Builds one table for each panel of the flow map of `area`, in descending order of count.
    pub fn build_flow_tables(&self, area: AreaId) -> Vec<ReportItem> {
        let lang = self.lang;
        let heading = match self.task {
            Task::Homes => tr!(lang, "Users", "ユーザー数"),
            Task::Posts => tr!(lang, "Posts", "投稿数"),
        };
        let titles = format_flow_titles(self.task, self.areas[area].name.get(lang), lang);
        let tables =
            izip!(["flows-out", "flows-in"], titles, self.count_flows(area)).map(|(slug, title, counts)| {
                let positive_counts = self.areas.iter_ids().zip(counts).filter(|&(_, count)| count > Some(0));
                let rows =
                    positive_counts.sorted_by_key(|&(_, count)| Reverse(count)).map(|(other, count)| {
                        vec![format_area_name(self.areas, other, lang).into(), TableCell::from_count(count)]
                    });
                let table = Table::new([tr!(lang, "Area", "エリア")], [heading.clone()], rows);
                ReportItem::new(slug, title, self.note.clone(), ItemBody::Table(table))
            });
        tables.collect()
    }

    /// Builds the map of the predictions for the cases of `area`, and of the true areas of the cases predicted there.
    pub fn build_flow_map(&self, area: AreaId) -> ReportItem {
        let (lang, min, [outward, inward]) = (self.lang, self.min_count, self.count_flows(area));
        let [from, to] = format_flow_titles(self.task, self.areas[area].name.get(lang), lang);
        let [outward_layer, inward_layer] = build_layer_pair([(from, &outward), (to, &inward)], min, lang);
        let layers =
            vec![outward_layer.with_flow_lines(area, &outward), inward_layer.with_flow_lines(area, &inward)];
        ReportItem::new(
            "map-flows",
            format_area_name(self.areas, area, lang),
            self.note.clone(),
            ItemBody::from_layers(self.areas, layers),
        )
    }
}

/// Builds the map of one prediction's evidence: `counts` by area, with lines from `origin`.
pub(super) fn build_evidence_map(
    title: &str,
    areas: &AreaTable,
    counts: &[u32],
    origin: Option<AreaId>,
    lang: Lang,
) -> ItemBody {
    let (max_count, counts) =
        (counts.iter().copied().max().unwrap_or(0), counts.iter().copied().map(Some).collect_vec());
    let layer = Layer::from_counts(title.into(), &counts, max_count, MinCount::SHOW_ALL, lang);
    ItemBody::from_layers(
        areas,
        vec![if let Some(origin) = origin { layer.with_flow_lines(origin, &counts) } else { layer }],
    )
}
