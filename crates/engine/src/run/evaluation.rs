//! Evaluates the methods against the labels.

use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::data::{CaseExplanation, Data};
use super::job::{Goal, Job};
use super::valid_job::ValidJob;
use crate::cases::{CaseId, SplitBy};
use crate::graph::Relation;
use crate::homes::RelationProfile;
use crate::progress::{BoxFuture, DynProgressSink, ProgressCounter, Stage};
use crate::setting::Task;
use crate::study::{
    ConfusionCounts, ErrorReference, Executor, ExperimentError, Hits, Method, Outcome, PairedComparison,
    Partition, Plan, PredictionPair, RunError, Runner, ScoredPrediction, SplitPredictions, TaskData,
    Validation, ValidationResult, Variant,
};

/// A report, with every estimate behind its results.
#[derive(Debug)]
pub struct Evaluation {
    /// The data that was evaluated.
    pub data: Data,
    /// The summary of the results.
    pub report: Report,
    /// The predictions of each split, for each of the report's validation results.
    split_predictions: Vec<Vec<SplitPredictions>>,
}

/// The summary of an evaluation. It has no ids or text, and is small enough to send to the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The job that was run, including any baselines that were added.
    pub job: Job,
    /// The result of each validation that had a variant to test. There is at least one.
    pub validation_results: Vec<ValidationResult>,
    /// The result of each labelled fraction of the sweep that leaves cases on both sides.
    pub sweep: Vec<ValidationResult>,
    /// The network statistics of each relation, if the configuration requested them.
    pub network: Vec<RelationProfile>,
}

/// The correct and wrong estimates of one variant, by area. Each case counts once, so it covers only the first
/// repeat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakdown {
    /// The task that was evaluated.
    pub task: Task,
    /// The index of the validation result in the report.
    pub result_index: usize,
    /// The variant whose estimates are counted.
    pub variant: Variant,
    /// The counts by true and estimated area.
    pub counts: ConfusionCounts,
    /// For homes, the counts by the size class of the number of labelled neighbours. It is empty for posts.
    pub by_neighbours: Vec<Hits>,
}

/// The optional collaborators of an evaluation.
#[derive(Clone, Copy, Default)]
pub struct EvaluationHooks<'a> {
    /// Executes some of the work items elsewhere.
    pub executor: Option<&'a dyn Executor>,
    /// Is called whenever a validation result gains a row. The partial result has no comparisons.
    pub on_result: Option<&'a dyn Fn(&ValidationResult)>,
}

impl Data {
    pub(super) async fn run_evaluation(
        &self,
        job: &ValidJob,
        sink: &dyn DynProgressSink,
        hooks: EvaluationHooks<'_>,
    ) -> Result<Evaluation, RunError> {
        let (study, job) = (&job.study, Job::clone(job));
        let (report, all_predictions) = match self {
            Self::Homes(data) if data.labels.entries().is_empty() => {
                return Err(ExperimentError::NoLabels.into());
            }
            Self::Homes(data) => {
                let (mut report, all_predictions) = evaluate_task(data, job, &[], sink, hooks).await?;
                for &relation in study.relations.iter().unique().filter(|_| study.network) {
                    report.network.push(RelationProfile::new(data, relation));
                    ProgressCounter::new(sink, Stage::Estimating, 1).advance_by(1).await?;
                }
                (report, all_predictions)
            }
            Self::Posts(data) if study.split_by == SplitBy::User && data.corpus.authors.is_empty() => {
                return Err(ExperimentError::NoAuthors.into());
            }
            // The baseline that every other method has to beat is always included.
            Self::Posts(data) => evaluate_task(data, job, &[Method::MOST_COMMON], sink, hooks).await?,
        };
        Ok(Evaluation { data: self.clone(), report, split_predictions: all_predictions })
    }
}

/// Runs `job` on `data`, with `baselines` in addition to the job's methods.
async fn evaluate_task<T: TaskData>(
    data: &T,
    mut job: Job,
    baselines: &[Method],
    sink: &dyn DynProgressSink,
    hooks: EvaluationHooks<'_>,
) -> Result<(Report, Vec<Vec<SplitPredictions>>), RunError> {
    let chosen = job.study.methods.clone();
    job.study.methods = chosen.iter().chain(baselines).copied().unique().collect();
    let study = &job.study;
    if study.errors_to == ErrorReference::Point {
        let labelled = data.labels().iter_labelled();
        let missing_count = labelled.clone().filter(|&case| data.get_point(case).is_none()).count();
        if missing_count > 0 {
            return Err(ExperimentError::NoPoints { without: missing_count, labelled: labelled.len() }.into());
        }
    }
    let count_estimates = |&validation: &Validation| {
        validation.count_tests(data.labels().entries().len(), study.repeats)
            * study.list_testable_variants(T::TASK, validation).len() as u64
    };
    let mut validations = study.list_validations(T::TASK);
    validations.retain(|&validation| !study.list_testable_variants(T::TASK, validation).is_empty());
    let estimates = validations.iter().map(count_estimates).sum();
    if estimates > T::MAX_ESTIMATE_COUNT {
        return Err(ExperimentError::TooManyEstimates { estimates, max: T::MAX_ESTIMATE_COUNT }.into());
    }
    let plan = |&validation: &Validation| {
        Plan::from_validation(data, study, validation)?.with_imported(data.benchmark())
    };
    let plans: Vec<Plan> = validations.iter().map(plan).try_collect()?;
    plans.iter().try_for_each(|plan| plan.require_runnable_method(&chosen))?;

    let sweep_validations = T::SWEEP_FRACTIONS
        .iter()
        .filter(|_| study.sweep)
        .map(|&share| Validation::Labelled(share))
        .collect_vec();
    let in_sweep: u64 =
        sweep_validations.iter().filter(|share| !validations.contains(share)).map(count_estimates).sum();
    let counter = ProgressCounter::new(
        sink,
        Stage::Estimating,
        plans.iter().map(Plan::count_estimates).sum::<u64>() + in_sweep,
    );
    let runner = Runner::new(data, study, &counter).with_executor(hooks.executor);
    let on_result = hooks.on_result.unwrap_or(&|_| {});

    let (mut validation_results, mut all_predictions, mut sweep) = (Vec::new(), Vec::new(), Vec::new());
    for (validation, plan) in validations.into_iter().zip(plans) {
        let mut splits = Vec::new();
        validation_results.push(
            runner
                .run_validation(
                    validation,
                    plan,
                    |split_predictions| splits.push(split_predictions),
                    on_result,
                )
                .await?,
        );
        all_predictions.push(splits);
    }
    for share in sweep_validations {
        let validation_result =
            match validation_results.iter().find(|validation_result| validation_result.validation == share) {
                Some(already_run) => ValidationResult {
                    skipped: already_run.skipped.clone(),
                    ..already_run.filter_methods(&study.methods)
                },
                None => match Plan::from_validation(data, study, share) {
                    Ok(plan) if !plan.variants.is_empty() => {
                        runner.run_validation(share, plan, drop, on_result).await?
                    }
                    _ => continue,
                },
            };
        sweep.push(ValidationResult { comparisons: Vec::new(), ..validation_result });
    }
    drop(runner);
    Ok((Report { job, validation_results, sweep, network: Vec::new() }, all_predictions))
}

impl Report {
    /// Returns the results of the validations, followed by those of the sweep.
    pub fn iter_all_results(&self) -> impl Iterator<Item = &ValidationResult> + Clone {
        self.validation_results.iter().chain(&self.sweep)
    }
}

impl Evaluation {
    /// Returns every outcome of `variant` in the result at `result_index`, split by split. It is empty if the variant
    /// was not run.
    pub fn iter_outcomes(
        &self,
        result_index: usize,
        variant: Variant,
    ) -> impl Iterator<Item = Outcome> + Clone {
        self.iter_split_outcomes(
            result_index,
            0..self.split_predictions.get(result_index).map_or(0, Vec::len),
            variant,
        )
    }

    /// Returns the outcomes of `variant` in the given `splits` of the result at `result_index`.
    ///
    /// # Panics
    ///
    /// Panics if `result_index` or `splits` is out of range.
    pub fn iter_split_outcomes(
        &self,
        result_index: usize,
        splits: Range<usize>,
        variant: Variant,
    ) -> impl Iterator<Item = Outcome> + Clone {
        splits.flat_map(move |split| {
            self.split_predictions[result_index][split].iter_outcomes(variant, self.data.get_labels())
        })
    }

    /// Returns the outcomes of the first repeat, in which no case is tested twice.
    pub fn iter_first_repeat_outcomes(
        &self,
        result_index: usize,
        variant: Variant,
    ) -> impl Iterator<Item = Outcome> + Clone {
        self.iter_outcomes(result_index, variant).take_while(|outcome| outcome.repeat == 0)
    }

    /// Counts the first repeat's outcomes of `variant` in the result at `result_index`, by area.
    pub fn compute_breakdown(&self, result_index: usize, variant: Variant) -> Breakdown {
        let outcomes = self.iter_first_repeat_outcomes(result_index, variant);
        let by_neighbours = match &self.data {
            Data::Homes(data) => {
                data.count_hits_by_degree(variant.relation.unwrap_or(Relation::Linked), outcomes.clone())
            }
            Data::Posts(_) => Vec::new(),
        };
        let counts = ConfusionCounts::new(self.data.get_cases(), outcomes);
        Breakdown { task: self.data.get_task(), result_index, variant, counts, by_neighbours }
    }

    /// Compares two `variants` on the cases that both predict in the first repeat of the result at `result_index`.
    pub fn compare_pair(&self, result_index: usize, variants: [Variant; 2]) -> PairedComparison {
        let score_outcome = |outcome: Outcome| {
            let error = self.data.measure_error(&outcome, self.report.job.study.errors_to)?;
            Some(ScoredPrediction { is_correct: outcome.estimate.ok() == outcome.truth, error })
        };
        let [first, second] = variants.map(|variant| self.iter_first_repeat_outcomes(result_index, variant));
        let pairs = first.zip(second).map(|(ours, theirs)| PredictionPair {
            author: self.data.get_cases().get_author_index(ours.case),
            predictions: [ours, theirs].map(score_outcome),
        });
        PairedComparison::new(variants, pairs)
    }

    /// Compares `variant` with each other competing variant of the result at `result_index`.
    pub fn compare_with_each(
        &self,
        result_index: usize,
        variant: Variant,
    ) -> impl Iterator<Item = PairedComparison> {
        let competitors = self.report.validation_results[result_index]
            .iter_competitors()
            .filter(move |other| other.variant != variant);
        competitors.map(move |other| self.compare_pair(result_index, [variant, other.variant]))
    }

    /// Returns the partition of the labelled `case` in one `split` of the result at `result_index`.
    ///
    /// # Panics
    ///
    /// Panics if `result_index` or `split` is out of range.
    pub fn get_partition(&self, result_index: usize, split: usize, case: CaseId) -> Partition {
        self.split_predictions[result_index][split].split.get_partition(case)
    }

    /// Returns the breakdown to display first, which is that of the best variant of the first result.
    pub fn compute_default_breakdown(&self) -> Breakdown {
        self.compute_breakdown(0, self.report.validation_results[0].find_best_variant())
    }

    /// Explains `case`: a tested case as it was first tested, and an unlabelled case as it would be predicted.
    ///
    /// Returns `None` if the result at `result_index` only trained on the case, or on cancellation.
    pub fn explain_case<'a>(
        &'a self,
        result_index: usize,
        variant: Variant,
        case: CaseId,
        sink: &'a dyn DynProgressSink,
    ) -> BoxFuture<'a, Option<CaseExplanation>> {
        Box::pin(async move {
            let study = &self.report.job.study;
            if self.data.get_labels().by_case().get(case.index())?.is_some() {
                let split_predictions = self
                    .split_predictions
                    .get(result_index)?
                    .iter()
                    .find(|split_predictions| split_predictions.find_target_index(case).is_some())?;
                return self.data.explain_case(split_predictions, study, variant, case, sink).await;
            }
            let mut study = self.report.job.to_prediction_job(variant).study;
            if variant.relation.is_some() {
                let methods = self.report.job.study.methods.iter().copied();
                study.methods = methods.filter(|method| !method.get_info().is_oracle).collect();
            }
            self.data
                .run_prediction(&self.data.create_job(Goal::Predict, &study).ok()?, vec![case], sink)
                .await
                .ok()?
                .explain_case(variant, case, sink)
                .await
        })
    }
}
