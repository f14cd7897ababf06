//! The one path by which the page and the command line write the results of a run.

use std::io::Write;

use idokoro_analysis::{LocatedCases, MinCount, Period, PublishedConfusionCounts, Selection, Suppression};
use idokoro_areas::Lang;
use idokoro_engine::{Breakdown, Evaluation, JobOutput, Outcome, Prediction};
use idokoro_report::items::{PredictionContext, RenderContext};
use idokoro_report::map::Geometry;
use idokoro_report::{ChangedSettings, ReportContext, render_html_report};
use idokoro_schema::{ExportTable, IdMode, InputConfig, JobError, SheetFormat};

use super::annotated_rows::AnnotatedRows;
use super::areas::AreaSheet;
use super::cases::{export_outcomes, export_selected_cases};
use super::labels::export_labels;
use super::sheet::Sheet;
use super::splits::export_splits;
use super::summaries::{export_comparisons, export_import_notes, export_metrics};
use super::totals::{export_flows, export_periods};
use crate::load::ImportedData;
use crate::read::files::FileProvider;

/// The content and the format of an exported file.
pub enum ExportSpec<'a> {
    /// A table that takes no parameters.
    Table(ExportTable, SheetFormat),
    /// A row for each case of a prediction that the selection includes.
    Cases(&'a LocatedCases, Selection, SheetFormat),
    /// The user's own input rows, with these outcomes of a prediction appended.
    AnnotatedRows(Vec<Outcome>, SheetFormat),
    /// Counts by area, with the rule on small counts applied.
    AreaCounts(AreaCounts<'a>, SheetFormat),
    /// The counts of one result row of an evaluation, or the totals of a prediction, as GeoJSON.
    GeoJson(AreaCounts<'a>),
    /// The HTML report of an evaluation, with the maps of one result row drawn on the geometry.
    Report(&'a Breakdown, &'a Geometry),
}

/// A set of counts by area.
#[derive(Clone, Copy)]
pub enum AreaCounts<'a> {
    /// The true, predicted and correct counts of one result row of an evaluation.
    Tested(&'a Breakdown),
    /// The totals of a prediction.
    Totals(PredictionContext<'a>),
    /// The totals of a prediction for each period.
    Periods(PredictionContext<'a>, Period),
    /// The number of users from each home who posted in each area.
    Flows(PredictionContext<'a>),
}

/// A finished run, with the options that apply to all of its exports.
#[derive(Clone, Copy)]
pub struct ExportContext<'a> {
    /// The input configuration of the run.
    pub setup: &'a InputConfig,
    /// The data that the run loaded, with its import report.
    pub imported: &'a ImportedData,
    /// The result of the run.
    pub output: &'a JobOutput,
    /// The settings that differ from their defaults, which every export names.
    pub changed_settings: &'a ChangedSettings,
    /// Whether users and posts have their ids or pseudonyms.
    pub id_mode: IdMode,
    /// The threshold below which counts are suppressed.
    pub min_count: MinCount,
    /// The language of names and captions.
    pub lang: Lang,
}

/// Writes the file that `spec` describes to `out`. Annotated rows are read again from `files`.
///
/// Fails if `out` does, or if `spec` needs an evaluation and the run was a prediction, or the reverse.
pub fn write_export(
    spec: ExportSpec,
    context: ExportContext,
    files: &impl FileProvider,
    out: &mut dyn Write,
) -> Result<(), JobError> {
    let ExportContext { setup, id_mode, lang, .. } = context;
    let (changed_settings, is_synthetic) =
        (&context.changed_settings.format_options(), context.imported.import.is_synthetic);
    let (sheet, format) = match spec {
        ExportSpec::Table(table, format) => (context.build_table(table)?, format),
        ExportSpec::Cases(located, selection, format) => {
            let select = move |outcome| located.select_outcome(outcome, selection);
            (export_selected_cases(context.get_prediction()?, select, id_mode, lang), format)
        }
        ExportSpec::AreaCounts(counts, format) => (counts.build_sheet(context), format),
        ExportSpec::AnnotatedRows(outcomes, format) => {
            let prediction = context.get_prediction()?;
            let (data, variant) = (&prediction.data, prediction.get_first_summary().variant);
            let rows =
                AnnotatedRows { data, variant, outcomes, id_mode, lang, is_synthetic, changed_settings };
            return rows.write(setup, files, format, out);
        }
        ExportSpec::GeoJson(counts) => {
            return counts.build_area_sheet(context).write_geojson(lang, is_synthetic, changed_settings, out);
        }
        ExportSpec::Report(breakdown, geometry) => {
            let (atlas, import) = (context.imported.data.get_atlas(), &context.imported.import);
            let html = context.with_report(breakdown, geometry, |report, render_context| {
                render_html_report(report, import, atlas, setup.resolve_formula(atlas), render_context)
            })?;
            return out.write_all(html.as_ref()).map_err(JobError::from_write_error);
        }
    };
    sheet.with_changed_settings(changed_settings).with_synthetic_flag(is_synthetic).write(format, out)
}

impl<'a> ExportContext<'a> {
    /// Builds the geometry for the maps of the evaluation's row `breakdown`. This simplifies every outline, so it is slow.
    pub fn build_geometry(self, breakdown: &Breakdown) -> Result<Geometry, JobError> {
        let counts = self.create_report_context(breakdown)?.build_maps().list_displayed_counts();
        Ok(Geometry::from_case_counts(self.imported.data.get_atlas(), &counts))
    }

    /// Calls `render` with the contexts that render the report items of the evaluation's row `breakdown` on `geometry`.
    pub fn with_report<T>(
        self,
        breakdown: &Breakdown,
        geometry: &Geometry,
        render: impl FnOnce(&ReportContext, RenderContext) -> T,
    ) -> Result<T, JobError> {
        let Self { imported, changed_settings, lang, .. } = self;
        let context = self.create_report_context(breakdown)?;
        let view = geometry.compute_report_view(&context.build_maps().list_displayed_counts());
        let is_synthetic = imported.import.is_synthetic;
        Ok(render(&context, RenderContext { lang, is_synthetic, changed_settings, geometry, view }))
    }

    fn create_report_context(self, breakdown: &'a Breakdown) -> Result<ReportContext<'a>, JobError> {
        let Self { imported, changed_settings, min_count, lang, .. } = self;
        let (areas, report) = (imported.data.get_atlas().table(), &self.get_evaluation()?.report);
        Ok(ReportContext::new(areas, report, changed_settings, breakdown, min_count, lang))
    }

    fn get_evaluation(self) -> Result<&'a Evaluation, JobError> {
        self.output.as_evaluation().ok_or_else(|| JobError::from_write_error("the run is not an evaluation"))
    }

    fn get_prediction(self) -> Result<&'a Prediction, JobError> {
        self.output.as_prediction().ok_or_else(|| JobError::from_write_error("the run is not a prediction"))
    }

    fn build_table(self, table: ExportTable) -> Result<Sheet<'a>, JobError> {
        let Self { imported: ImportedData { data, import, derived_labels }, id_mode, lang, .. } = self;
        Ok(match table {
            ExportTable::Outcomes => export_outcomes(self.get_evaluation()?, id_mode, lang),
            ExportTable::Metrics => {
                export_metrics(data.get_task(), self.get_evaluation()?.report.iter_all_results())
            }
            ExportTable::Comparisons => export_comparisons(&self.get_evaluation()?.report),
            ExportTable::Splits => export_splits(self.get_evaluation()?, id_mode),
            ExportTable::ImportNotes => export_import_notes(&import.files, id_mode, lang),
            ExportTable::Labels => export_labels(derived_labels, data.get_atlas().table(), id_mode, lang),
        })
    }
}

impl<'a> AreaCounts<'a> {
    /// Measures how much of the counts the threshold on small counts suppresses.
    pub fn measure_suppression(self, context: ExportContext) -> Suppression {
        match self {
            Self::Tested(breakdown) => {
                let areas = context.imported.data.get_atlas().table();
                PublishedConfusionCounts::new(&breakdown.counts, areas, context.min_count)
                    .measure_suppression()
            }
            Self::Totals(prediction) => {
                prediction.get_area_layout().measure_suppression([prediction.get_totals(None)])
            }
            Self::Periods(prediction, period) => {
                prediction.get_area_layout().measure_suppression(prediction.get_periods(period).values())
            }
            Self::Flows(prediction) => prediction
                .get_area_layout()
                .measure_suppression(prediction.get_flows().iter().map(|(_, homes)| homes)),
        }
    }

    fn build_sheet(self, context: ExportContext<'a>) -> Sheet<'a> {
        match self {
            Self::Tested(_) | Self::Totals(_) => self.build_area_sheet(context).into_sheet(context.lang),
            Self::Periods(prediction, period) => {
                let (periods, calendar) = (prediction.get_periods(period), &prediction.located.calendar);
                export_periods(prediction.get_area_layout(), periods, calendar, period, context.lang)
            }
            Self::Flows(prediction) => {
                export_flows(prediction.get_area_layout(), prediction.get_flows(), context.lang)
            }
        }
    }

    /// Returns one row for each area. Periods and flows give the totals over all cases.
    fn build_area_sheet(self, context: ExportContext<'a>) -> AreaSheet<'a> {
        match self {
            Self::Tested(breakdown) => {
                AreaSheet::from_evaluation(context.imported.data.get_atlas(), breakdown, context.min_count)
            }
            Self::Totals(prediction) | Self::Periods(prediction, _) | Self::Flows(prediction) => {
                AreaSheet::from_totals(
                    prediction.get_totals(None),
                    prediction.located,
                    prediction.get_area_layout(),
                )
            }
        }
    }
}
