//! The resources that lessons need from the program that displays them.

use std::sync::Arc;

use idokoro_engine::{Data, Job};
use idokoro_schema::{InputConfig, JobError};
use idokoro_text::Dictionary;

/// Loads the dictionary and synthetic data for the lessons that analyse text.
pub trait LessonResources {
    /// Loads the dictionary of place names.
    fn load_dictionary(&self) -> impl Future<Output = Result<Arc<Dictionary>, JobError>>;

    /// Builds the dataset that `job` needs from the synthetic source of `setup`.
    fn load_data(&self, setup: &InputConfig, job: &Job) -> impl Future<Output = Result<Data, JobError>>;
}
