//! Validates the output options of a run before its files are read.

use std::path::PathBuf;

use idokoro_analysis::MinCount;
use idokoro_engine::{Job, JobOutput};
use idokoro_pipeline::ImportedData;
use idokoro_pipeline::export::{self, ExportContext};
use idokoro_report::{ChangedSettings, tr};
use idokoro_schema::{FileReport, IdMode, ImportReport, InputConfig, JobError};

use crate::args::{EvaluationOutputArgs, OutputArgs, PredictArgs, RunOutputArgs};
use crate::console::Console;
use crate::destinations::{PathKind, validate_outputs};
use crate::disk::{is_pipe, write_sheet};
use crate::error::CliError;
use crate::export_writer::ExportWriter;
use crate::pseudonyms;

/// The output options of a run, after validation.
pub struct Outputs<'a> {
    setup: &'a InputConfig,
    output: &'a RunOutputArgs,
    console: &'a Console,
    pub id_mode: IdMode,
    pub changed_settings: ChangedSettings,
}

impl<'a> Outputs<'a> {
    pub fn for_evaluation(
        setup: &'a InputConfig,
        job: &Job,
        output: &'a EvaluationOutputArgs,
        console: &'a Console,
    ) -> Result<Self, CliError> {
        let extra_outputs = [
            (&output.predictions, PathKind::Sheet),
            (&output.splits, PathKind::Sheet),
            (&output.metrics, PathKind::Sheet),
            (&output.report, PathKind::AnyFile),
            (&output.figures, PathKind::Figures),
        ];
        Self::try_new(setup, job, &output.run, &extra_outputs, console)
    }

    pub fn for_prediction(
        setup: &'a InputConfig,
        job: &Job,
        PredictArgs { out, output, located, .. }: &'a PredictArgs,
        console: &'a Console,
    ) -> Result<Self, CliError> {
        let single_variant_outputs = [
            ("--area-counts", &output.area_counts),
            ("--own-rows", &located.own_rows),
            ("--flows", &located.flows),
            ("--map", &located.map),
        ];
        if let Some((option, _)) =
            single_variant_outputs.iter().find(|(_, path)| path.is_some() && job.list_variants().len() > 1)
        {
            return Err(CliError::Message(tr!(
                console.lang,
                "{option} takes one method, and one relation or α.",
                "{option} には手法と、関係またはαを一つずつ指定してください。"
            )));
        }
        let extra_outputs = [
            (&located.population, PathKind::Input),
            (out, PathKind::Sheet),
            (&located.own_rows, PathKind::Sheet),
            (&located.flows, PathKind::Sheet),
            (&located.map, PathKind::AnyFile),
        ];
        Self::try_new(setup, job, output, &extra_outputs, console)
    }

    fn try_new(
        setup: &'a InputConfig,
        job: &Job,
        output: &'a RunOutputArgs,
        extra_outputs: &[(&Option<PathBuf>, PathKind)],
        console: &'a Console,
    ) -> Result<Self, CliError> {
        let outputs = [
            (&output.area_counts, PathKind::SheetOrGeoJson),
            (&output.local_words, PathKind::Sheet),
            (&output.word_map, PathKind::AnyFile),
            (&output.record, PathKind::AnyFile),
            (&output.common.import_report, PathKind::Sheet),
            (&output.common.pseudonym_key, PathKind::Key),
        ];
        validate_outputs(setup, &[&outputs, extra_outputs].concat(), console.lang)?;
        if output.record.is_some() && setup.iter_files().any(|(_, spec)| is_pipe(&spec.name)) {
            return Err(CliError::Message(tr!(
                console.lang,
                "--record needs files that can be read again, and not a pipe.",
                "--record には、パイプではなく再読み込みできるファイルが必要です。"
            )));
        }
        let changed_settings = ChangedSettings::new(setup, job);
        Ok(Self {
            setup,
            output,
            console,
            changed_settings,
            id_mode: pseudonyms::resolve_id_mode(&output.common, console.lang)?,
        })
    }

    pub fn report_import(&self, import: &ImportReport) -> Result<(), JobError> {
        self.console.report_import(import, self.id_mode);
        write_import_notes(&import.files, &self.output.common, self.id_mode, self.console)
    }

    /// Returns the writer of the files of a finished run.
    pub fn create_writer(&'a self, imported: &'a ImportedData, output: &'a JobOutput) -> ExportWriter<'a> {
        let context = ExportContext {
            setup: self.setup,
            imported,
            output,
            changed_settings: &self.changed_settings,
            id_mode: self.id_mode,
            min_count: MinCount(self.output.min_count),
            lang: self.console.lang,
        };
        ExportWriter { context, console: self.console }
    }
}

pub fn write_import_notes(
    files: &[FileReport],
    output: &OutputArgs,
    id_mode: IdMode,
    console: &Console,
) -> Result<(), JobError> {
    output
        .import_report
        .as_ref()
        .map_or(Ok(()), |path| write_sheet(path, export::export_import_notes(files, id_mode, console.lang)))
}
