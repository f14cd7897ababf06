//! Divides an evaluation into work items, for workers that have no shared memory.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::RunError;
use super::estimator::{EstimatorEntry, Request, TaskData};
use super::method::Variant;
use super::plan::Plan;
use super::predictions::Predictions;
use super::settings::ExperimentConfig;
use super::split::Split;
use super::validation::Validation;
use crate::progress::{BoxFuture, Cancelled, ProgressCounter};

/// One variant on one split. Its predictions depend only on the data and the configuration, whichever worker computes
/// them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkItem {
    validation: Validation,
    /// The index of the split within the validation.
    split: usize,
    variant: Variant,
}

impl WorkItem {
    /// Returns the item for `variant` on `split`, or `None` for a prediction or an imported method.
    pub(super) fn new(split: &Split, variant: Variant) -> Option<Self> {
        let validation = split.validation.filter(|_| !variant.method.get_info().is_imported)?;
        Some(Self { validation, split: split.index, variant })
    }
}

/// The predictions for a [`WorkItem`].
#[derive(Debug, Serialize, Deserialize)]
pub struct WorkResult(pub(super) Predictions);

/// Executes some work items of an evaluation elsewhere, for example in a pool of web workers.
pub trait Executor {
    /// Receives the work items of a validation before it starts, in the order in which the job will process them.
    fn offer_work(&self, work_items: Vec<WorkItem>);

    /// Returns the result of `work_item`. If the result is `None`, the job computes the item itself.
    fn collect_result(&self, work_item: WorkItem) -> BoxFuture<'_, Result<Option<WorkResult>, Cancelled>>;
}

/// An executor of work items, which caches the state that consecutive items share.
pub(crate) struct WorkExecutor<T: TaskData> {
    data: T,
    study: ExperimentConfig,
    shared: Arc<T::Shared>,
    splits: Vec<Split>,
    /// The cached training data, with the index of its split.
    training: Option<(usize, T::Training)>,
}

impl<T: TaskData> WorkExecutor<T> {
    /// Creates an executor for the evaluation of `study` on `data`.
    pub fn new(data: T, study: ExperimentConfig) -> Self {
        Self { data, study, shared: Arc::default(), splits: Vec::new(), training: None }
    }

    /// Fits the variant of `item` on its split and predicts the split's targets.
    pub async fn execute_item(
        &mut self,
        item: WorkItem,
        counter: &ProgressCounter<'_>,
    ) -> Result<WorkResult, RunError> {
        let WorkItem { validation, split: split_index, variant } = item;
        if self.splits.first().is_none_or(|split| split.validation != Some(validation)) {
            self.splits = Plan::from_validation(&self.data, &self.study, validation)?.splits;
            self.training = None;
        }
        let split = &self.splits[split_index];
        self.training.take_if(|(other, _)| *other != split_index);
        let (_, training) =
            self.training.get_or_insert_with(|| (split_index, self.data.build_training(split, &self.shared)));
        let request = Request::new(&self.study, variant, split, counter);
        let (_, predictions) =
            EstimatorEntry::<T>::find_by_method(variant.method).fit_and_predict(training, request).await?;
        Ok(WorkResult(predictions))
    }
}
