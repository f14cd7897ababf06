//! The result of a job.

use super::data::Data;
use super::evaluation::Evaluation;
use super::job::Job;
use super::prediction::Prediction;
use crate::study::TooManyLabelsError;

/// The result of a job.
#[derive(Debug)]
pub enum JobOutput {
    /// The result of testing the methods against the labels.
    Evaluation(Evaluation),
    /// The estimates for the unlabelled cases.
    Prediction(Prediction),
}

impl JobOutput {
    /// Returns the job that produced this output.
    pub fn get_job(&self) -> &Job {
        match self {
            Self::Evaluation(evaluation) => &evaluation.report.job,
            Self::Prediction(prediction) => &prediction.job,
        }
    }

    /// Returns the data on which the job ran.
    pub fn get_data(&self) -> &Data {
        match self {
            Self::Evaluation(evaluation) => &evaluation.data,
            Self::Prediction(prediction) => &prediction.data,
        }
    }

    /// Returns the evaluation, or `None` if the job was a prediction.
    pub fn as_evaluation(&self) -> Option<&Evaluation> {
        if let Self::Evaluation(evaluation) = self { Some(evaluation) } else { None }
    }

    /// Returns the prediction, or `None` if the job was an evaluation.
    pub fn as_prediction(&self) -> Option<&Prediction> {
        if let Self::Prediction(prediction) = self { Some(prediction) } else { None }
    }

    /// Returns the methods that were skipped because the labels exceeded their limits.
    pub fn list_skipped_methods(&self) -> Vec<TooManyLabelsError> {
        match self {
            Self::Evaluation(evaluation) => evaluation
                .report
                .validation_results
                .iter()
                .flat_map(|validation_result| validation_result.skipped.clone())
                .collect(),
            Self::Prediction(prediction) => prediction.skipped.clone(),
        }
    }
}
