//! Supplies the lessons with their dictionary and synthetic data.

use std::sync::Arc;

use idokoro_engine::{Data, Job, ProgressSink};
use idokoro_report::lessons::LessonResources;
use idokoro_schema::{InputConfig, JobError};
use idokoro_text::Dictionary;

use crate::load::load_data;
use crate::read::files::FileProvider;

/// The [`LessonResources`] of a program that has a [`FileProvider`].
pub struct LessonLoader<'a, F, P> {
    /// The source of the dictionary.
    pub files: &'a F,
    /// The receiver of the progress of loading.
    pub sink: &'a P,
}

impl<F: FileProvider, P: ProgressSink> LessonResources for LessonLoader<'_, F, P> {
    async fn load_dictionary(&self) -> Result<Arc<Dictionary>, JobError> {
        self.files.load_dictionary().await.ok_or(JobError::NoDictionary)
    }

    async fn load_data(&self, setup: &InputConfig, job: &Job) -> Result<Data, JobError> {
        Ok(load_data(setup, job.task, job.get_data_requirements(), self.files, self.sink).await?.data)
    }
}
