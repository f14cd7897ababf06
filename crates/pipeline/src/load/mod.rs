//! Loads the input files into a dataset of users or a corpus of posts.

mod benchmark;
mod evidence;
mod homes;
mod posts;

use std::sync::Arc;

use idokoro_areas::{Atlas, BuiltIn};
use idokoro_engine::{Data, DataRequirements, Progress, ProgressSink, Stage, Task};
use idokoro_schema::{FileReport, ImportReport, InputConfig, InputKind, JobError, ResolvedTimeZone};
use jiff::tz::Offset;

use self::benchmark::BenchmarkFiles;
pub use self::homes::load_homes;
pub use self::posts::load_posts;
use crate::Label;
use crate::read::areas;
use crate::read::files::{FileProvider, open_input};
use crate::read::time_reader::resolve_time_zone;

/// Loaded data, with its import report.
#[derive(Debug)]
pub struct ImportedData<D = Data> {
    /// The dataset or corpus.
    pub data: D,
    /// How each file was read, and which rows were rejected.
    pub import: ImportReport,
    /// The home labels derived from geotagged posts. Empty if labels were not derived.
    pub derived_labels: Vec<Label>,
}

/// Loads the data for `task` as `setup` describes, with any fixed split and imported predictions.
///
/// `requirements` selects the optional data to read for the homes task.
pub async fn load_data(
    setup: &InputConfig,
    task: Task,
    requirements: DataRequirements,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<ImportedData, JobError> {
    fn into_task_data(
        ImportedData { data, import, derived_labels }: ImportedData<impl Into<Data>>,
    ) -> ImportedData {
        ImportedData { data: data.into(), import, derived_labels }
    }
    let benchmark = BenchmarkFiles::open(setup, files)?;
    let loaded = match task {
        Task::Homes => into_task_data(load_homes(setup, requirements, files, sink).await?),
        Task::Posts => into_task_data(load_posts(setup, files, sink).await?),
    };
    benchmark.read_into(loaded, sink).await
}

/// Loads the areas of `setup` at its level or as its grid. The report is `None` for a built-in atlas.
pub async fn load_atlas(
    setup: &InputConfig,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<(Arc<Atlas>, Option<FileReport>), JobError> {
    let report_progress = || sink.report_progress(Progress { stage: Stage::ReadingAreas, fraction: None });
    let (atlas, report) = match setup.get_built_in_atlas() {
        Some(BuiltIn::Japan) => (Atlas::get_japan(), None),
        Some(BuiltIn::World) if setup.grid.is_some() => return Err(JobError::GridWithWorldAtlas),
        Some(BuiltIn::World) => {
            report_progress().await?;
            (files.load_world_atlas().await.ok_or(JobError::NoWorldAtlas)?, None)
        }
        None => {
            report_progress().await?;
            let (input, choice) = open_input(setup, InputKind::Areas, files)?;
            let (atlas, report) = areas::read_areas(input, choice, sink).await?;
            (Arc::new(atlas), Some(report))
        }
    };
    Ok((
        setup
            .grid
            .map_or_else(|| atlas.clone().merge_to_level(setup.level), |size| atlas.clone().to_grid(size)),
        report,
    ))
}

/// Loads the atlas, and initializes the import report with the areas file and the time zone, if known yet.
async fn start_import(
    setup: &InputConfig,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<(Arc<Atlas>, ImportReport), JobError> {
    let (atlas, areas_report) = load_atlas(setup, files, sink).await?;
    let zone =
        resolve_time_zone(setup, &atlas)?.unwrap_or_else(|| ResolvedTimeZone::from_offset(Offset::UTC));
    Ok((atlas, ImportReport { files: Vec::from_iter(areas_report), zone, ..ImportReport::default() }))
}

/// Builds the error for files that share no user id, with sample ids from the first file that was read among `graph`
/// and among `known`. Returns `None` if either has no such file.
fn build_disjoint_ids_error(
    import: &ImportReport,
    graph: &[InputKind],
    known: &[InputKind],
) -> Option<JobError> {
    let find_first_file = |kinds: &[InputKind]| {
        kinds.iter().find_map(|&kind| import.files.iter().find(|file| file.kind == kind))
    };
    let (graph, known) = (find_first_file(graph)?, find_first_file(known)?);
    Some(JobError::NoMatchingIds {
        edges_file: graph.file.clone(),
        edge_ids: graph.first_ids.clone(),
        labels_file: known.file.clone(),
        label_ids: known.first_ids.clone(),
    })
}
