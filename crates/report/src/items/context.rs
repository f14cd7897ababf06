//! The context from which the report items of an evaluation are built.

use idokoro_analysis::MinCount;
use idokoro_areas::{AreaTable, Lang};
use idokoro_engine::{
    Breakdown, Calibration, ExperimentConfig, Metric, Relation, Report, Task, ValidationResult, Variant,
    VariantResult,
};

use super::maps::ResultMaps;
use super::{ItemBody, ReportItem, errors};
use crate::chart::{Axis, Series, Style};
use crate::{ChangedSettings, Chart, Localize, ParentTerm, ScoreTable, tr};

/// An evaluation with one selected result. The page, the saved figures and the HTML report build their items from it.
#[derive(Clone, Copy)]
pub struct ReportContext<'a> {
    pub(super) lang: Lang,
    pub(super) areas: &'a AreaTable,
    pub(super) report: &'a Report,
    pub(super) changed_settings: &'a ChangedSettings,
    pub(super) validation_result: &'a ValidationResult,
    /// The detailed counts of the selected variant.
    pub(super) breakdown: &'a Breakdown,
    /// The suppression threshold of every count of users by area or parent area.
    pub(super) min_count: MinCount,
}

/// The prose of a report: its title, methods and references.
pub struct MethodsSection {
    /// The title of the report.
    pub title: String,
    /// The description of the methods, as one paragraph.
    pub methods: String,
    /// The bibliography, with one citation in each string.
    pub references: &'static [&'static str],
}

impl<'a> ReportContext<'a> {
    /// Creates the context of the trial and variant of `report` that `breakdown` belongs to.
    ///
    /// Counts under `min_count` are suppressed, and all text is in `lang`.
    pub fn new(
        areas: &'a AreaTable,
        report: &'a Report,
        changed_settings: &'a ChangedSettings,
        breakdown: &'a Breakdown,
        min_count: MinCount,
        lang: Lang,
    ) -> Self {
        Self {
            lang,
            areas,
            report,
            changed_settings,
            validation_result: &report.validation_results[breakdown.result_index],
            breakdown,
            min_count,
        }
    }

    /// Builds the main table of results.
    pub fn build_results_table(&self) -> ReportItem {
        let (lang, validation) = (self.lang, self.format_validation());
        let score_table = ScoreTable::from_validation_result(
            self.get_task(),
            self.validation_result,
            false,
            self.get_parent_term(),
            lang,
        );
        let title = tr!(lang, "Results, {validation}", "結果（{validation}）");
        ReportItem::new(
            self.format_slug("results"),
            title,
            score_table.note.clone(),
            ItemBody::Table(score_table.to_table()),
        )
    }

    /// Builds the main results with extra columns, for the page's table with selectable rows.
    pub fn build_score_table(&self) -> ScoreTable {
        ScoreTable::from_validation_result(
            self.get_task(),
            self.validation_result,
            true,
            self.get_parent_term(),
            self.lang,
        )
    }

    /// Returns the builder of the selected result's maps.
    pub fn build_maps(&self) -> ResultMaps<'a> {
        let Self { lang, areas, min_count, breakdown, .. } = *self;
        let has_repeats = self.report.job.study.repeats > 1 && self.validation_result.splits > 1;
        ResultMaps::new(
            self.get_task(),
            areas,
            &breakdown.counts,
            self.format_subject(),
            has_repeats,
            min_count,
            lang,
        )
    }

    /// Returns the calibration of the selected result, or `None` if its method gives no probabilities.
    pub fn get_calibration(&self) -> Option<&'a Calibration> {
        self.validation_result.get_result(self.get_variant())?.calibration.as_ref()
    }

    /// Marks the title and the note of `item`, which has published values, if the run has non-default settings.
    pub(super) fn mark_changed_settings(&self, item: ReportItem) -> ReportItem {
        let Some(settings) = self.changed_settings.format_sentences(self.lang) else { return item };
        let ReportItem { title, note, .. } = &item;
        ReportItem {
            title: tr!(self.lang, "{title} (non-default settings)", "{title}（既定値と異なる設定）"),
            note: tr!(
                self.lang,
                "{settings} This run may therefore not be comparable with the published values. {note}",
                "{settings}そのため、論文の値とは比較できない場合があります。{note}"
            ),
            ..item
        }
    }

    pub(super) fn get_parent_term(&self) -> ParentTerm {
        ParentTerm::from_areas(self.areas)
    }

    pub(super) fn get_task(&self) -> Task {
        self.report.job.task
    }

    pub(super) fn get_variant(&self) -> Variant {
        self.breakdown.variant
    }

    /// Returns the relation of the selected variant. An imported variant has none, and gets that of the best other.
    pub(super) fn get_relation(&self) -> Option<Relation> {
        let related = self
            .validation_result
            .iter_competitors()
            .filter_map(|result| Some((result.correct, result.variant.relation?)));
        self.get_variant().relation.or(related.max().map(|(_, relation)| relation))
    }

    pub(super) fn format_validation(&self) -> String {
        self.validation_result.validation.localize(self.lang)
    }

    /// Returns the slug of the per-trial item `name`. Posts have only one trial, so theirs needs no suffix.
    pub(super) fn format_slug(&self, name: &str) -> String {
        match self.get_task() {
            Task::Homes => format!("{name}-{}", self.validation_result.validation).replace(':', "-"),
            Task::Posts => name.into(),
        }
    }

    /// Returns the sentence that names the selected variant and the validation.
    pub(super) fn format_subject(&self) -> String {
        let (variant, validation) = (self.get_variant().localize(self.lang), self.format_validation());
        tr!(self.lang, "{variant}, {validation}.", "{variant}、{validation}。")
    }

    /// Builds the series of `variant`. Its colour is the same in every chart, and its name omits the relation.
    pub(super) fn build_series(&self, variant: Variant, style: Style, points: Vec<[f64; 2]>) -> Series {
        let alpha_index = self.report.job.study.alphas.iter().position(|&alpha| Some(alpha) == variant.alpha);
        let imported = self
            .validation_result
            .iter_variants()
            .map(|other| other.method)
            .filter(|it| it.get_info().is_imported);
        // Homes have more methods than there are colours, so only those that were run get one.
        let built_in = if self.get_task() == Task::Homes {
            &self.report.job.study.methods
        } else {
            self.get_task().get_methods()
        };
        let mut methods = built_in.iter().copied().chain(imported);
        let method_index = methods.position(|method| method == variant.method).unwrap_or(0);
        let colour_offset =
            if self.get_task() == Task::Posts { ExperimentConfig::PAPER_ALPHAS.len() - 1 } else { 0 };
        let name = Variant { relation: None, ..variant }.localize(self.lang);
        Series { name, colour: alpha_index.unwrap_or(colour_offset + method_index), style, points }
    }

    /// Builds the histogram of error distances, which is Figure 3 of Hironaka et al.
    pub(super) fn build_error_chart(&self) -> Option<ReportItem> {
        Some(errors::build_distribution_chart(
            &self.validation_result.get_result(self.get_variant())?.errors,
            self.format_subject(),
            self.lang,
        ))
    }

    /// Builds the chart of recall within k km for `relation`, which is Figure 4 of Hironaka et al.
    pub(super) fn build_recall_chart(
        &self,
        relation: Option<Relation>,
        emphasised: Option<Variant>,
    ) -> ReportItem {
        let (lang, validation) = (self.lang, self.format_validation());
        let line = |result: &VariantResult| {
            let style = match result.variant {
                variant if variant.method.get_info().is_oracle => Style::DashedLine,
                variant if Some(variant) == emphasised => Style::BoldLine,
                _ => Style::Line,
            };
            self.build_series(
                result.variant,
                style,
                errors::compute_cumulative_fractions(&result.errors, result.tested),
            )
        };
        // An imported method has no relation, and is drawn in the chart of every relation.
        let is_drawn = |result: &&VariantResult| {
            result.variant.relation.is_none_or(|variant_relation| Some(variant_relation) == relation)
        };
        let lines = self.validation_result.results.iter().filter(is_drawn).map(line);
        let (slug, note) = match relation.map(|relation| (relation, relation.localize(lang))) {
            Some((relation, name)) => (
                format!("recall-within-{relation}"),
                tr!(lang, "{name}, {validation}.", "{name}、{validation}。"),
            ),
            None => ("recall-within".into(), validation),
        };
        errors::build_recall_chart(slug, lines.collect(), note, lang)
    }

    /// Builds the chart of `metric` against the labelled fraction, for the selected relation. Returns `None` without
    /// a sweep.
    pub(super) fn build_sweep_chart(&self, metric: Metric, note: String) -> Option<ReportItem> {
        let (lang, sweep, name) = (self.lang, &self.report.sweep, metric.localize(self.lang));
        let variants =
            sweep.first()?.iter_variants().filter(|variant| variant.relation == self.get_relation());
        let lines = variants.map(|variant| {
            let point = |validation_result: &ValidationResult| {
                Some([
                    100.0 * validation_result.validation.get_training_fraction()?,
                    validation_result.get_result(variant)?.get_value(metric)?,
                ])
            };
            self.build_series(variant, Style::LineWithDots, sweep.iter().filter_map(point).collect())
        });
        let chart = Chart {
            x: Axis::new_log(tr!(lang, "Share labelled (%)", "ラベル率 (%)")),
            y: Axis::new_linear(name.clone()),
            series: lines.collect(),
        };
        let title = tr!(lang, "{name} against the share labelled", "ラベル率と{name}");
        Some(ReportItem::new(format!("sweep-{metric}"), title, note, ItemBody::Chart(chart)))
    }
}
