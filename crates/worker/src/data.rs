//! Loads the user's files, and decides when loaded data can be reused for another job.

use idokoro_engine::{DataRequirements, Job};
use idokoro_pipeline::{ImportedData, load_data};
use idokoro_protocol::{DataVersion, FileHandles, RunSpec, WorkerError};
use idokoro_schema::{InputConfig, JobError};

use super::blobs::AttachedFiles;
use super::memory::measure_heap_bytes;
use super::sink::CallSink;

/// The input files and the configuration for reading them.
pub struct DataSource {
    pub setup: InputConfig,
    pub files: AttachedFiles,
    file_set_id: u32,
}

impl DataSource {
    pub fn new(spec: &RunSpec, handles: FileHandles) -> Self {
        Self { setup: spec.setup.clone(), files: AttachedFiles::new(handles), file_set_id: spec.file_set_id }
    }
}

/// The data that was loaded from a source for one job.
pub struct LoadedData {
    pub source: DataSource,
    pub loaded: ImportedData,
    /// The checksum of the bytes that were read during loading.
    pub checksum: u64,
    /// The size of the heap when loading ended.
    pub heap_bytes: f64,
    requirements: DataRequirements,
}

/// Returns the data requirements of `job`. Post places are not required if `setup` has no posts or profiles.
fn compute_requirements(setup: &InputConfig, job: &Job) -> DataRequirements {
    DataRequirements {
        post_places: job.get_data_requirements().post_places && setup.has_text(),
        ..job.get_data_requirements()
    }
}

impl LoadedData {
    pub async fn load(source: DataSource, job: &Job, sink: &CallSink) -> Result<Self, JobError> {
        Self::load_with_requirements(compute_requirements(&source.setup, job), source, job, sink).await
    }

    /// Loads the data of an earlier run again. Fails if the files no longer match its `version`.
    pub async fn reload(
        source: DataSource,
        job: &Job,
        version: DataVersion,
        sink: &CallSink,
    ) -> Result<Self, WorkerError> {
        let requirements = DataRequirements {
            unlabelled_users: version.has_unlabelled_users,
            ..compute_requirements(&source.setup, job)
        };
        let data = Self::load_with_requirements(requirements, source, job, sink).await?;
        if data.get_version() == version { Ok(data) } else { Err(WorkerError::FilesChanged) }
    }

    pub fn get_version(&self) -> DataVersion {
        DataVersion { checksum: self.checksum, has_unlabelled_users: self.requirements.unlabelled_users }
    }

    async fn load_with_requirements(
        requirements: DataRequirements,
        source: DataSource,
        job: &Job,
        sink: &CallSink,
    ) -> Result<Self, JobError> {
        let initial_checksum = source.files.checksum();
        let loaded = load_data(&source.setup, job.task, requirements, &source.files, sink).await?;
        let checksum = source.files.checksum().wrapping_sub(initial_checksum);
        Ok(Self { checksum, heap_bytes: measure_heap_bytes(), source, loaded, requirements })
    }

    /// Returns whether this data contains everything that loading `source` for `job` would produce.
    pub fn is_reusable_for(&self, source: &DataSource, job: &Job) -> bool {
        let requirements = compute_requirements(&source.setup, job);
        (&self.source.setup, self.source.file_set_id) == (&source.setup, source.file_set_id)
            && job.task == self.loaded.data.get_task()
            && requirements.post_places == self.requirements.post_places
            && !(requirements.unlabelled_users && self.loaded.import.is_pruned())
    }
}
