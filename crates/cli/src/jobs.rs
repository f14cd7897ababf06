//! Implements the `evaluate` and `predict` subcommands for both tasks.

use std::path::Path;

use idokoro::Disk;
use idokoro_engine::{
    DataRequirements, Evaluation, EvaluationHooks, Job, JobOutput, PairedComparison, Report, Task, Variant,
};
use idokoro_pipeline::export::{self, AreaCounts, ExportSpec};
use idokoro_pipeline::{ImportedData, load_data};
use idokoro_report::{
    ChangedSettings, Localize, ParentTerm, ScoreTable, format_training_warnings, items, tr,
};
use idokoro_schema::{ExportTable, IdMode, ImportReport, InputConfig, JobError};
use itertools::Itertools;

use crate::args::{EvaluateArgs, PredictArgs};
use crate::console::Console;
use crate::error::CliError;
use crate::located::LocatedOutputs;
use crate::output::Outputs;
use crate::{head_to_head, local_words};

pub async fn run_evaluation(
    job: Job,
    setup: InputConfig,
    args: &EvaluateArgs,
    console: &Console,
) -> Result<(), CliError> {
    let job = job.validate()?;
    let (output, lang) = (&args.output, console.lang);
    let outputs = Outputs::for_evaluation(&setup, &job, output, console)?;
    let requirements = DataRequirements {
        unlabelled_users: job.get_data_requirements().unlabelled_users || args.explain.is_some(),
        ..job.get_data_requirements()
    };
    let requirements = local_words::extend_requirements(requirements, &output.run);
    let imported = load_data(&setup, job.task, requirements, &Disk::default(), console).await?;
    let ImportedData { data, import, .. } = &imported;
    outputs.report_import(import)?;
    let job_output = job.run(data, console, EvaluationHooks::default()).await.map_err(JobError::from)?;
    let evaluation = job_output.as_evaluation().expect("the job is an evaluation");
    let writer = outputs.create_writer(&imported, &job_output);

    writer.write_file(&output.predictions, |format| ExportSpec::Table(ExportTable::Outcomes, format))?;
    writer.write_file(&output.splits, |format| ExportSpec::Table(ExportTable::Splits, format))?;
    writer.write_file(&output.metrics, |format| ExportSpec::Table(ExportTable::Metrics, format))?;
    if output.needs_report_context() {
        let breakdown = &evaluation.compute_default_breakdown();
        writer.write_report_and_figures(&output.report, &output.figures, breakdown)?;
        writer.write_area_counts(&output.run.area_counts, AreaCounts::Tested(breakdown))?;
    }
    local_words::write_outputs(data, import, &outputs.changed_settings, &output.run, console).await?;
    writer.write_record(&output.run.record).await?;
    // A misspelt row name must not discard the results, so its error is returned after they are printed.
    let pairs = head_to_head::compare_rows(evaluation, &args.head_to_head, lang);
    let rows = RowOptions { pairs: pairs.as_deref().unwrap_or_default(), ..RowOptions::default() };
    print_results(
        &job_output,
        import,
        &outputs.changed_settings,
        outputs.id_mode,
        rows,
        output.run.common.json,
        console,
    )?;
    pairs?;
    match &args.explain {
        Some(name) => print_explanation(evaluation, import, name, outputs.id_mode, console).await,
        None => Ok(()),
    }
}

pub async fn run_prediction(
    job: Job,
    setup: InputConfig,
    args: &PredictArgs,
    console: &Console,
) -> Result<(), CliError> {
    let job = job.validate()?;
    let outputs = Outputs::for_prediction(&setup, &job, args, console)?;
    let located = LocatedOutputs { args, setup: &setup, console };
    located.validate_options(job.task)?;
    let requirements = local_words::extend_requirements(job.get_data_requirements(), &args.output);
    let imported = load_data(&setup, job.task, requirements, &Disk::default(), console).await?;
    let ImportedData { data, import, .. } = &imported;
    outputs.report_import(import)?;
    let population = located.read_population(data.get_atlas())?;
    let job_output = job.run(data, console, EvaluationHooks::default()).await.map_err(JobError::from)?;
    let prediction = job_output.as_prediction().expect("the job is a prediction");
    let writer = outputs.create_writer(&imported, &job_output);

    located.write_outputs(prediction, population.as_deref(), &writer).await?;
    local_words::write_outputs(data, import, &outputs.changed_settings, &args.output, console).await?;
    writer.write_record(&args.output.record).await?;
    let rows = RowOptions { out: args.out.as_deref(), include_labelled: args.everyone, pairs: &[] };
    print_results(
        &job_output,
        import,
        &outputs.changed_settings,
        outputs.id_mode,
        rows,
        args.output.common.json,
        console,
    )
}

/// Selects the rows that a run prints and the destination of a prediction's rows.
#[derive(Clone, Copy, Default)]
pub struct RowOptions<'a> {
    /// The output file, or `None` for standard output.
    out: Option<&'a Path>,
    include_labelled: bool,
    pairs: &'a [PairedComparison],
}

/// Prints an evaluation's results, or a prediction's rows.
pub fn print_results(
    job_output: &JobOutput,
    import: &ImportReport,
    changed_settings: &ChangedSettings,
    id_mode: IdMode,
    RowOptions { out, include_labelled, pairs }: RowOptions,
    json: bool,
    console: &Console,
) -> Result<(), CliError> {
    job_output
        .list_skipped_methods()
        .iter()
        .for_each(|limit| console.print_message(&limit.localize(console.lang)));
    let (options, sentences) =
        (changed_settings.format_options(), changed_settings.format_sentences(console.lang));
    match job_output {
        JobOutput::Evaluation(Evaluation { report, .. }) if json => {
            let warnings = report
                .validation_results
                .iter()
                .flat_map(|validation_result| format_training_warnings(validation_result, console.lang));
            warnings.for_each(|warning| console.print_message(&warning));
            let mut json = export::serialize_report(import, report);
            if !changed_settings.is_empty() {
                json["changed_settings"] = options.into();
            }
            if !pairs.is_empty() {
                json["head_to_head"] = export::export_paired_comparisons(pairs).into_objects().collect();
            }
            console.write_stdout(|out| writeln!(out, "{json:#}"))
        }
        JobOutput::Evaluation(Evaluation { report, .. }) => {
            sentences.iter().try_for_each(|text| console.print_output(text))?;
            print_tables(
                report,
                import,
                ParentTerm::from_areas(job_output.get_data().get_atlas().table()),
                console,
            )?;
            console.print_tables(items::build_pairwise_table(pairs, console.lang).as_slice())
        }
        JobOutput::Prediction(prediction) => {
            prediction
                .iter_summaries()
                .for_each(|summary| console.print_message(summary.localize(console.lang).trim_end()));
            sentences.iter().for_each(|text| console.print_message(text));
            let build_sheet =
                if include_labelled { export::export_all_cases } else { export::export_predictions };
            let sheet = build_sheet(prediction, id_mode, console.lang).with_changed_settings(&options);
            console.write_sheet(sheet.with_synthetic_flag(import.is_synthetic), out, json)
        }
    }
}

fn print_tables(
    report: &Report,
    import: &ImportReport,
    parent: ParentTerm,
    console: &Console,
) -> Result<(), CliError> {
    let lang = console.lang;
    console.print_synthetic_warning(import)?;
    for validation_result in report.iter_all_results() {
        let scoreboard =
            ScoreTable::from_validation_result(report.job.task, validation_result, false, parent, lang);
        console.print_output(&format!(
            "{}\n{}\n{}\n",
            validation_result.validation.localize(lang),
            scoreboard.to_table().to_text(),
            scoreboard.note
        ))?;
    }
    let mut tables =
        items::build_network_tables(report, lang).into_iter().filter(|_| !report.network.is_empty());
    tables.try_for_each(|(title, table)| console.print_output(&format!("{title}\n{}\n", table.to_text())))
}

async fn print_explanation(
    evaluation: &Evaluation,
    import: &ImportReport,
    name: &str,
    id_mode: IdMode,
    console: &Console,
) -> Result<(), CliError> {
    let (lang, data) = (console.lang, &evaluation.data);
    let unknown = || {
        CliError::Message(tr!(
            lang,
            "“{name}” is not in the data, or was only used for training.",
            "「{name}」はデータに存在しないか、学習にのみ使われています。"
        ))
    };
    let case = data.find_case(name).ok_or_else(unknown)?;
    // One explanation covers every method on a relation, including the imported methods.
    let needs_explanation = |variant: &Variant| data.get_task() == Task::Posts || variant.relation.is_some();
    let variants = evaluation.report.validation_results[0].iter_variants().filter(needs_explanation);
    for variant in variants.unique_by(|variant| variant.relation.ok_or_else(|| variant.to_string())) {
        let explanation = evaluation.explain_case(0, variant, case, console).await.ok_or_else(unknown)?;
        let explanation = export::pseudonymize_explanation(explanation, id_mode);
        console.print_tables(
            &items::explain_prediction(&explanation, data.get_atlas().table(), &import.zone, lang).1,
        )?;
    }
    Ok(())
}
