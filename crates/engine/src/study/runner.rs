//! Runs the methods on one split, and on every split of a validation.

use std::cell::LazyCell;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::comparison::compare_all_pairs;
use super::estimator::{EstimatorEntry, Fitted, Request, TaskData};
use super::method::Variant;
use super::plan::Plan;
use super::predictions::{Outcome, Predictions, Source};
use super::results::{ValidationResult, VariantResult};
use super::score::Score;
use super::settings::ExperimentConfig;
use super::split::Split;
use super::validation::Validation;
use super::work_item::{Executor, WorkItem, WorkResult};
use crate::cases::{CaseId, Labels};
use crate::progress::{Cancelled, ProgressCounter};

/// The predictions of several variants for the targets of one split.
#[derive(Debug)]
pub(crate) struct SplitPredictions {
    /// The split whose targets were predicted.
    pub split: Split,
    /// Each variant with its fitted estimator and predictions. The estimator is unset for external predictions.
    entries: Vec<(Variant, OnceLock<Fitted>, Predictions)>,
}

impl SplitPredictions {
    /// Returns the variants that were run, in order.
    pub fn iter_variants(&self) -> impl Iterator<Item = Variant> + Clone {
        self.entries.iter().map(|&(variant, ..)| variant)
    }

    /// Returns the predictions of `variant`, or `None` if it was not run.
    pub fn get_predictions(&self, variant: Variant) -> Option<&Predictions> {
        self.entries.iter().find(|(other, ..)| *other == variant).map(|(.., answers)| answers)
    }

    /// Returns the index of `case` among the targets, or `None` if it is not a target.
    pub fn find_target_index(&self, case: CaseId) -> Option<usize> {
        self.split.targets.binary_search(&case).ok()
    }

    /// Returns the outcome of `variant` for each target, with its truth from `labels`. It is empty if the variant was
    /// not run.
    pub fn iter_outcomes(&self, variant: Variant, labels: &Labels) -> impl Iterator<Item = Outcome> + Clone {
        self.get_predictions(variant).into_iter().flat_map(move |answers| {
            self.split.targets.iter().enumerate().map(move |(index, &case)| Outcome {
                case,
                split: self.split.index,
                repeat: self.split.repeat,
                truth: labels.get(case),
                estimate: answers.estimates[index],
                point: answers.get_point(index),
                confidence: answers.get_confidence(index),
                support: answers.support.get(index).copied(),
                source: answers.support.get(index).map_or(Source::Estimate, |support| support.source),
            })
        })
    }

    /// Explains the prediction of `variant` for the target `case`. Returns `None` if the variant was not run, or on
    /// cancellation.
    pub async fn explain_case<T: TaskData>(
        &self,
        training: &T::Training,
        study: &ExperimentConfig,
        variant: Variant,
        case: CaseId,
        counter: &ProgressCounter<'_>,
    ) -> Option<T::Reasoning> {
        let (_, fitted, predictions) = self.entries.iter().find(|(other, ..)| *other == variant)?;
        let estimate = predictions.estimates[self.find_target_index(case)?];
        if variant.method.get_info().is_imported {
            return Some(estimate.into());
        }
        let (entry, request) = (
            EstimatorEntry::<T>::find_by_method(variant.method),
            Request::new(study, variant, &self.split, counter),
        );
        if fitted.get().is_none() {
            let refitted = (entry.fit)(training, request).await.ok()?;
            fitted.get_or_init(|| refitted);
        }
        (entry.explain)(fitted.get()?, training, request, case, estimate).await.ok()
    }
}

/// The state that all splits of one run share.
pub(crate) struct Runner<'a, T: TaskData> {
    data: &'a T,
    study: &'a ExperimentConfig,
    counter: &'a ProgressCounter<'a>,
    shared: Arc<T::Shared>,
    executor: Option<&'a dyn Executor>,
}

impl<'a, T: TaskData> Runner<'a, T> {
    /// Creates a runner for `study` on `data`, which reports progress to `counter`.
    pub fn new(data: &'a T, study: &'a ExperimentConfig, counter: &'a ProgressCounter<'a>) -> Self {
        Self { data, study, counter, shared: Arc::default(), executor: None }
    }

    /// Offers the work items of each validation to `executor`.
    pub fn with_executor(self, executor: Option<&'a dyn Executor>) -> Self {
        Self { executor, ..self }
    }

    /// Runs `variants` on `split`, and calls `on_predictions` with the index and predictions of each as it finishes.
    pub async fn run_split(
        &self,
        split: Split,
        variants: &[Variant],
        mut on_predictions: impl FnMut(usize, &Split, &Predictions),
    ) -> Result<SplitPredictions, Cancelled> {
        let (training, mut entries) =
            (LazyCell::new(|| self.data.build_training(&split, &self.shared)), Vec::new());
        for (index, &variant) in variants.iter().enumerate() {
            let start = self.counter.completed_count();
            let (fitted, predictions) = match self.fetch_external_predictions(&split, variant).await? {
                Some(predictions) => (OnceLock::new(), predictions),
                None => {
                    let request = Request::new(self.study, variant, &split, self.counter);
                    let (fitted, predictions) = EstimatorEntry::<T>::find_by_method(variant.method)
                        .fit_and_predict(&training, request)
                        .await?;
                    (fitted.into(), predictions)
                }
            };
            on_predictions(index, &split, &predictions);
            entries.push((variant, fitted, predictions));
            self.counter.advance_to(start + split.targets.len() as u64).await?;
        }
        Ok(SplitPredictions { split, entries })
    }

    /// Returns the predictions from an imported file or a pool worker, or `None` if they must be computed here.
    async fn fetch_external_predictions(
        &self,
        split: &Split,
        variant: Variant,
    ) -> Result<Option<Predictions>, Cancelled> {
        Ok(match WorkItem::new(split, variant).zip(self.executor) {
            Some((item, executor)) => {
                executor.collect_result(item).await?.map(|WorkResult(predictions)| predictions)
            }
            None => self
                .data
                .benchmark()
                .find_imported(variant.method)
                .map(|imported| imported.select_for_split(split)),
        })
    }

    /// Runs and scores a plan. `on_split` receives each split's predictions, and `on_result` is called whenever the
    /// result gains a row.
    pub async fn run_validation(
        &self,
        validation: Validation,
        Plan { splits, variants, skipped }: Plan,
        mut on_split: impl FnMut(SplitPredictions),
        on_result: &dyn Fn(&ValidationResult),
    ) -> Result<ValidationResult, Cancelled> {
        let (overlap, labels) = (
            validation.compute_overlap(self.study.repeats),
            splits[0].count_training_labels(self.data.labels()),
        );
        let imported =
            variants.iter().filter_map(|variant| self.data.benchmark().find_imported(variant.method));
        let mut result = ValidationResult {
            validation,
            splits: splits.len(),
            labels,
            results: Vec::new(),
            comparisons: Vec::new(),
            skipped,
            training_prediction_counts: imported
                .map(|it| (it.method, it.count_for_training(&splits)))
                .collect(),
        };
        let mut scores = variants.iter().map(|&variant| (variant, Vec::new())).collect_vec();
        let mut by_author = vec![Vec::new(); variants.len()];
        if let Some(executor) = self.executor {
            let pairs = splits.iter().cartesian_product(&variants);
            executor
                .offer_work(pairs.filter_map(|(split, &variant)| WorkItem::new(split, variant)).collect());
        }
        for split in splits {
            let score = |index: usize, split: &Split, predictions: &Predictions| {
                let (variant, scores) = &mut scores[index];
                scores.push(Score::new(
                    self.data,
                    self.study.errors_to,
                    split,
                    predictions,
                    &mut by_author[index],
                ));
                if scores.len() == result.splits {
                    // The counts are moved out, so that a single split holds only one variant's counts in memory.
                    let author_counts = std::mem::take(&mut by_author[index]);
                    result.results.push(VariantResult::new(
                        *variant,
                        scores,
                        &author_counts,
                        T::METRICS,
                        overlap,
                    ));
                    on_result(&result);
                }
            };
            on_split(self.run_split(split, &variants, score).await?);
        }
        let are_independent = self
            .data
            .labels()
            .iter_labelled()
            .all(|case| self.data.get_cases().get_author_index(case).is_none());
        if are_independent {
            result.comparisons = compare_all_pairs(&scores, overlap);
        }
        Ok(result)
    }
}
