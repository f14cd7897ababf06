//! Predicts the areas of the cases that have no label.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::data::{CaseExplanation, Data};
use super::job::Job;
use super::valid_job::ValidJob;
use crate::cases::CaseId;
use crate::inference::{Distribution, Evidence, Fit};
use crate::progress::{BoxFuture, DynProgressSink, ProgressCounter, Stage};
use crate::setting::Task;
use crate::study::{
    Digest, ExperimentConfig, Outcome, Plan, PredictedCounts, RunError, Runner, Split, SplitPredictions,
    TaskData, TooManyLabelsError, Variant,
};

/// Each variant's prediction for every case without a label.
#[derive(Debug)]
pub struct Prediction {
    /// The data that the prediction was made from.
    pub data: Data,
    /// The job that was run.
    pub job: Job,
    /// The methods that were skipped because the labels exceed their limit.
    pub skipped: Vec<TooManyLabelsError>,
    split_predictions: SplitPredictions,
}

/// One variant's predictions, counted by area. It has no ids or text, and is small enough to send to the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PredictionSummary {
    /// The task that was run.
    pub task: Task,
    /// The variant whose predictions are counted.
    pub variant: Variant,
    /// The number of cases that were predicted in each area.
    pub placed: PredictedCounts,
    /// The origin of the model's weights, or `None` if the method gives no probabilities.
    pub fit: Option<Fit>,
    /// The hash of all of the variant's predictions.
    pub digest: Digest,
}

impl Data {
    pub(super) async fn run_prediction(
        &self,
        job: &ValidJob,
        targets: Vec<CaseId>,
        sink: &dyn DynProgressSink,
    ) -> Result<Prediction, RunError> {
        let (study, job) = (&job.study, Job::clone(job));
        let (split_predictions, skipped) = match self {
            Self::Homes(data) => predict_task(data, study, targets, sink).await?,
            Self::Posts(data) => predict_task(data, study, targets, sink).await?,
        };
        Ok(Prediction { data: self.clone(), job, skipped, split_predictions })
    }
}

async fn predict_task<T: TaskData>(
    data: &T,
    study: &ExperimentConfig,
    targets: Vec<CaseId>,
    sink: &dyn DynProgressSink,
) -> Result<(SplitPredictions, Vec<TooManyLabelsError>), RunError> {
    let target_count = targets.len();
    let mut plan = Plan::new(data, study.list_variants(T::TASK), vec![Split::from_unlabelled(targets)]);
    plan.require_runnable_method(&study.methods)?;
    let counter = ProgressCounter::new(sink, Stage::Estimating, (target_count * plan.variants.len()) as u64);
    let split_predictions = Runner::new(data, study, &counter)
        .run_split(plan.splits.remove(0), &plan.variants, |_, _, _| {})
        .await?;
    Ok((split_predictions, plan.skipped))
}

impl Prediction {
    /// Returns the variants that were run. There is at least one.
    pub fn iter_variants(&self) -> impl Iterator<Item = Variant> + Clone {
        self.split_predictions.iter_variants()
    }

    /// Returns the cases without a label, sorted by id.
    pub fn get_targets(&self) -> &[CaseId] {
        &self.split_predictions.split.targets
    }

    /// Returns the outcome of `variant` for each target. It is empty if the variant was not run.
    pub fn iter_outcomes(&self, variant: Variant) -> impl Iterator<Item = Outcome> + Clone {
        self.split_predictions.iter_outcomes(variant, self.data.get_labels())
    }

    /// Returns the outcomes of `variant` merged with those of the labelled cases, sorted by id.
    pub fn iter_all_outcomes(&self, variant: Variant) -> impl Iterator<Item = Outcome> + Clone {
        self.data.iter_known_outcomes().merge_by(self.iter_outcomes(variant), |a, b| a.case < b.case)
    }

    /// Returns the distribution of each target, or `None` for one without evidence, in the order of `targets`.
    ///
    /// The slice is empty if the method of `variant` gives no probabilities.
    pub fn get_distributions(&self, variant: Variant) -> &[Option<Distribution>] {
        self.split_predictions.get_predictions(variant).map_or(&[], |answers| &answers.distributions)
    }

    /// Returns a random sample of the labelled cases, each with a distribution that does not depend on its label.
    ///
    /// The sample has every labelled case, up to about 8,000. It is empty if the method gives no probabilities.
    pub fn get_cross_fitted(&self, variant: Variant) -> &[(CaseId, Option<Distribution>)] {
        self.split_predictions.get_predictions(variant).map_or(&[], |answers| &answers.cross_fitted)
    }

    /// Returns whether a coarse label restricts `case` to some of the areas.
    pub fn is_confined(&self, case: CaseId) -> bool {
        let is_enabled = !self.job.study.without.contains(&Evidence::CoarseLabel);
        is_enabled && matches!(&self.data, Data::Homes(data) if data.has_coarse_label(case.into()))
    }

    /// Returns the summary of each variant that was run.
    pub fn iter_summaries(&self) -> impl Iterator<Item = PredictionSummary> {
        self.iter_variants().filter_map(|variant| {
            let predictions = self.split_predictions.get_predictions(variant)?;
            let placed = PredictedCounts::new(self.data.get_cases(), self.iter_outcomes(variant));
            Some(PredictionSummary {
                task: self.job.task,
                variant,
                placed,
                fit: predictions.fit,
                digest: predictions.compute_digest(),
            })
        })
    }

    /// Returns the summary of the first variant.
    pub fn get_first_summary(&self) -> PredictionSummary {
        self.iter_summaries().next().expect("a prediction has a variant")
    }

    /// Explains the prediction of `variant` for `case`. Returns `None` for a labelled case, or on cancellation.
    pub fn explain_case<'a>(
        &'a self,
        variant: Variant,
        case: CaseId,
        sink: &'a dyn DynProgressSink,
    ) -> BoxFuture<'a, Option<CaseExplanation>> {
        Box::pin(self.data.explain_case(&self.split_predictions, &self.job.study, variant, case, sink))
    }
}
