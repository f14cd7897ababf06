//! Implements `idokoro replay`, which repeats a recorded run and compares the results.

use std::path::{Path, PathBuf};

use idokoro::Disk;
use idokoro_engine::EvaluationHooks;
use idokoro_pipeline::{ImportedData, load_data};
use idokoro_report::{ChangedSettings, Localize};
use idokoro_schema::{IdMode, JobError, Record, RecordError, ReplayStatus};

use crate::args::ReplayArgs;
use crate::console::Console;
use crate::error::CliError;
use crate::jobs;

pub async fn run_replay(args: &ReplayArgs, console: &Console) -> Result<(), CliError> {
    let to_record_error = |error: std::io::Error| RecordError::NotARecord {
        file: args.record.display().to_string(),
        detail: error.to_string(),
    };
    let record = Record::from_input(idokoro::open_input(&args.record).map_err(to_record_error)?)?;
    let resolved_paths = record
        .setup
        .iter_files()
        .map(|(kind, spec)| (kind, resolve_recorded_path(Path::new(&spec.name), &args.record)));
    let disk =
        Disk { path_overrides: resolved_paths.chain(args.collect_path_overrides(&record.setup)).collect() };
    idokoro_pipeline::verify_recorded_files(&record, &disk, console).await?;

    let job = &record.job.clone().validate()?;
    let ImportedData { data, import, .. } =
        load_data(&record.setup, job.task, job.get_data_requirements(), &disk, console).await?;
    console.report_import(&import, IdMode::Ids);
    let job_output = job.run(&data, console, EvaluationHooks::default()).await.map_err(JobError::from)?;
    let changed_settings = &ChangedSettings::new(&record.setup, job);
    jobs::print_results(
        &job_output,
        &import,
        changed_settings,
        IdMode::Ids,
        jobs::RowOptions::default(),
        args.json,
        console,
    )?;
    let replay = record.compare_results(&job_output);
    if replay.get_status() == ReplayStatus::Differs {
        return Err(CliError::Message(replay.localize(console.lang)));
    }
    console.print_message(&replay.localize(console.lang));
    Ok(())
}

/// Looks for the `recorded` path as it is, and then next to the `record` file. Records from the web page have bare
/// file names, and a results directory may have been moved.
fn resolve_recorded_path(recorded: &Path, record: &Path) -> PathBuf {
    let sibling_paths = [recorded.as_os_str(), recorded.file_name().unwrap_or_default()]
        .map(|name| record.with_file_name(name));
    [recorded.to_owned()]
        .into_iter()
        .chain(sibling_paths)
        .find(|path| path.is_file())
        .unwrap_or_else(|| recorded.to_owned())
}
