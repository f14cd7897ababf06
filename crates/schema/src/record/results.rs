//! The result summaries that a run record stores.

use idokoro_engine::{JobOutput, Metric, PredictionSummary, ValidationResult, VariantResult};
use serde::{Deserialize, Serialize};

/// One method variant's totals, and the digest of its predictions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedResult {
    /// The key that identifies the result, such as `loo majority-vote/follower`.
    pub of: String,
    /// The number of cases, which are posts in the posts task.
    pub users: usize,
    /// The number of cases that received a predicted area.
    pub answered: usize,
    /// The number of correct predictions, or `None` if the run was not an evaluation.
    pub right: Option<usize>,
    /// The mean error distance in kilometres, or `None` if it was not measured.
    pub mean_error_km: Option<f64>,
    /// The revision of the method.
    pub revision: u32,
    /// The digest of all predictions, or `None` in a record of format version 1 or 2.
    pub digest: Option<String>,
}

impl RecordedResult {
    fn from_evaluation(validation_result: &ValidationResult, result: &VariantResult) -> Self {
        Self {
            of: format!("{} {}", validation_result.validation, result.variant),
            users: result.tested,
            answered: result.answered,
            right: Some(result.correct),
            mean_error_km: result.get_value(Metric::MeanErrorKm),
            revision: result.variant.method.get_info().revision,
            digest: Some(result.digest.to_string()),
        }
    }

    fn from_prediction(PredictionSummary { variant, placed, digest, .. }: PredictionSummary) -> Self {
        Self {
            of: variant.to_string(),
            users: placed.located_count() + placed.unlocated,
            answered: placed.located_count(),
            right: None,
            mean_error_km: None,
            revision: variant.method.get_info().revision,
            digest: Some(digest.to_string()),
        }
    }

    pub(super) fn list_from_output(output: &JobOutput) -> Vec<Self> {
        match output {
            JobOutput::Evaluation(evaluation) => {
                let validation_results = evaluation.report.iter_all_results();
                validation_results
                    .flat_map(|validation_result| {
                        validation_result
                            .results
                            .iter()
                            .map(|result| Self::from_evaluation(validation_result, result))
                    })
                    .collect()
            }
            JobOutput::Prediction(prediction) => {
                prediction.iter_summaries().map(Self::from_prediction).collect()
            }
        }
    }
}
