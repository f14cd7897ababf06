//! Executes work items of an evaluation that another worker coordinates.

use super::data::Data;
use crate::homes::Dataset;
use crate::posts::PostData;
use crate::progress::{BoxFuture, DynProgressSink, ProgressCounter, Stage};
use crate::study::{ExperimentConfig, RunError, WorkExecutor, WorkItem, WorkResult};

/// An executor of the work items that an evaluation offers through its progress sink.
///
/// It must have the same data and configuration as the evaluation.
pub struct PoolWorker(TaskExecutor);

enum TaskExecutor {
    Homes(Box<WorkExecutor<Dataset>>),
    Posts(Box<WorkExecutor<PostData>>),
}

impl PoolWorker {
    /// Creates a worker for the evaluation of `study` on `data`.
    pub fn new(data: Data, study: ExperimentConfig) -> Self {
        Self(match data {
            Data::Homes(data) => TaskExecutor::Homes(WorkExecutor::new(data, study).into()),
            Data::Posts(data) => TaskExecutor::Posts(WorkExecutor::new(data, study).into()),
        })
    }

    /// Fits the variant of `item` on its split and returns the predictions. `sink` can cancel the work.
    pub fn execute_item<'a>(
        &'a mut self,
        item: WorkItem,
        sink: &'a dyn DynProgressSink,
    ) -> BoxFuture<'a, Result<WorkResult, RunError>> {
        Box::pin(async move {
            let counter = &ProgressCounter::new(sink, Stage::Estimating, 1).to_uncounted();
            match &mut self.0 {
                TaskExecutor::Homes(executor) => executor.execute_item(item, counter).await,
                TaskExecutor::Posts(executor) => executor.execute_item(item, counter).await,
            }
        })
    }
}
