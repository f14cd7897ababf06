//! Opens the files that an input configuration names.

use std::io;
use std::sync::Arc;

use idokoro_areas::Atlas;
use idokoro_engine::{Progress, ProgressSink, Stage};
use idokoro_schema::{Input, InputConfig, InputKind, JobError, LineError, ReadErrorKind, ReadOptions};
use idokoro_text::Dictionary;

use crate::read::Reader;

/// Provides the input files and large resources, from a file system or from a browser's file handles.
pub trait FileProvider {
    /// Opens the input file of `kind` that is called `name`.
    fn open(&self, kind: InputKind, name: &str) -> io::Result<Input>;

    /// Loads the dictionary, or returns `None` if it is unavailable. Called only when there is text to analyse.
    fn load_dictionary(&self) -> impl Future<Output = Option<Arc<Dictionary>>>;

    /// Loads the built-in world atlas, or returns `None` if it is unavailable. A program that overrides this method
    /// does not embed the atlas.
    fn load_world_atlas(&self) -> impl Future<Output = Option<Arc<Atlas>>> {
        async { Some(Atlas::get_world()) }
    }
}

pub(crate) async fn load_dictionary(
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<Arc<Dictionary>, JobError> {
    sink.report_progress(Progress { stage: Stage::LoadingDictionary, fraction: None }).await?;
    files.load_dictionary().await.ok_or(JobError::NoDictionary)
}

pub(crate) fn open_input<'a>(
    setup: &'a InputConfig,
    kind: InputKind,
    files: &impl FileProvider,
) -> Result<(Input, &'a ReadOptions), JobError> {
    let spec = setup.get_file(kind).ok_or(JobError::MissingFile(kind))?;
    let to_read_error = |error: io::Error| {
        LineError::from(ReadErrorKind::Unreadable(error.to_string())).into_job_error(&spec.name)
    };
    Ok((files.open(kind, &spec.name).map_err(to_read_error)?, &spec.choice))
}

pub(crate) fn open_reader(
    setup: &InputConfig,
    kind: InputKind,
    files: &impl FileProvider,
) -> Result<Reader, JobError> {
    let (input, choice) = open_input(setup, kind, files)?;
    Reader::open(input, kind, choice)
}

pub(crate) fn open_optional_reader(
    setup: &InputConfig,
    kind: InputKind,
    files: &impl FileProvider,
) -> Result<Option<Reader>, JobError> {
    setup.get_file(kind).map(|_| open_reader(setup, kind, files)).transpose()
}
