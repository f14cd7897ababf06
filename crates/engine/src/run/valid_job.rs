//! A job whose settings have been validated, and the entry points that run one.

use std::ops::Deref;

use super::data::Data;
use super::evaluation::{Evaluation, EvaluationHooks};
use super::job::{Goal, Job};
use super::output::JobOutput;
use super::prediction::Prediction;
use crate::progress::{BoxFuture, DynProgressSink};
use crate::study::{ExperimentConfig, ExperimentError, RunError};

/// A [`Job`] that has passed every check that needs no data. Only [`Job::validate`] creates one.
#[derive(Clone, Debug)]
pub struct ValidJob(Job);

impl Deref for ValidJob {
    type Target = Job;

    fn deref(&self) -> &Job {
        &self.0
    }
}

impl Job {
    /// Checks the settings. This needs no data, so it can fail before any file is read.
    pub fn validate(self) -> Result<ValidJob, ExperimentError> {
        let Self { task, goal, ref study } = self;
        if let Some(&method) = study.methods.iter().find(|method| !task.get_methods().contains(method)) {
            return Err(ExperimentError::OtherTask(method, task));
        }
        study.validate_methods(task)?;
        match (goal, study.methods.iter().find(|method| method.get_info().is_oracle)) {
            (Goal::Evaluate, _) => study.validate_split_settings(task)?,
            (Goal::Predict, Some(&oracle)) => return Err(ExperimentError::CannotPredict(oracle)),
            (Goal::Predict, None) => {}
        }
        Ok(ValidJob(self))
    }
}

impl ValidJob {
    /// Runs the job on `data`, and reports its progress to `sink`. A prediction ignores `hooks`.
    ///
    /// # Panics
    ///
    /// Panics if `data` was loaded for the other task.
    pub fn run<'a>(
        &'a self,
        data: &'a Data,
        sink: &'a dyn DynProgressSink,
        hooks: EvaluationHooks<'a>,
    ) -> BoxFuture<'a, Result<JobOutput, RunError>> {
        assert_eq!(self.task, data.get_task(), "the job and the data must have the same task");
        Box::pin(async move {
            Ok(match self.goal {
                Goal::Evaluate => JobOutput::Evaluation(data.run_evaluation(self, sink, hooks).await?),
                Goal::Predict => {
                    JobOutput::Prediction(data.run_prediction(self, data.list_unlabelled(), sink).await?)
                }
            })
        })
    }
}

impl Data {
    /// Tests the methods of `study` against the labels, reporting progress to `sink`.
    ///
    /// Fails if `study` cannot be run on this data, or if `sink` cancels the run.
    pub fn evaluate<'a>(
        &'a self,
        study: &'a ExperimentConfig,
        sink: &'a dyn DynProgressSink,
    ) -> BoxFuture<'a, Result<Evaluation, RunError>> {
        Box::pin(async move {
            self.run_evaluation(&self.create_job(Goal::Evaluate, study)?, sink, EvaluationHooks::default())
                .await
        })
    }

    /// Trains the methods of `study` on all labels and predicts every unlabelled case.
    ///
    /// Fails if `study` cannot be run on this data, or if `sink` cancels the run.
    pub fn predict<'a>(
        &'a self,
        study: &'a ExperimentConfig,
        sink: &'a dyn DynProgressSink,
    ) -> BoxFuture<'a, Result<Prediction, RunError>> {
        Box::pin(async move {
            self.run_prediction(&self.create_job(Goal::Predict, study)?, self.list_unlabelled(), sink).await
        })
    }

    pub(super) fn create_job(
        &self,
        goal: Goal,
        study: &ExperimentConfig,
    ) -> Result<ValidJob, ExperimentError> {
        Job { task: self.get_task(), goal, study: study.clone() }.validate()
    }
}
