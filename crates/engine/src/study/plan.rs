//! Validates a configuration, and plans the splits and variants to run.

use itertools::Itertools;

use super::benchmark::Benchmark;
use super::error::{ExperimentError, TooManyLabelsError};
use super::estimator::TaskData;
use super::method::{Method, Variant};
use super::settings::ExperimentConfig;
use super::split::Split;
use super::validation::Validation;
use crate::decay::DecaySetting;
use crate::setting::{Settings, Task};

/// Variants, and the splits that each of them can be run on.
pub(crate) struct Plan {
    /// The splits, in order of repeat and then of fold.
    pub splits: Vec<Split>,
    /// The variants that are run on every split.
    pub variants: Vec<Variant>,
    /// The methods that are skipped because a split exceeds their label limit.
    pub skipped: Vec<TooManyLabelsError>,
}

impl Plan {
    /// Plans the evaluation of `study` under `validation`. Fails if `data` cannot be split in that way.
    pub fn from_validation<T: TaskData>(
        data: &T,
        study: &ExperimentConfig,
        validation: Validation,
    ) -> Result<Self, ExperimentError> {
        let labelled = data.labels().entries().len();
        let folds = validation.fold_count().unwrap_or(0);
        if folds as usize > labelled {
            return Err(ExperimentError::MoreFoldsThanLabels { folds, labelled });
        } else if folds > Validation::MAX_FOLDS {
            return Err(ExperimentError::FoldsOutOfRange { folds });
        }
        if validation == Validation::Fixed {
            return Ok(Self::new(
                data,
                study.list_testable_variants(T::TASK, validation),
                vec![load_fixed_split(data)?],
            ));
        }
        let splits = Split::generate_splits(data.get_cases(), data.labels(), study, validation);
        let is_one_sided = splits.iter().any(|split| !(1..labelled).contains(&split.targets.len()));
        match validation.get_training_fraction() {
            Some(share) if is_one_sided => Err(ExperimentError::ShareLeavesNone { share, labelled }),
            _ => Ok(Self::new(data, study.list_testable_variants(T::TASK, validation), splits)),
        }
    }

    /// Creates the plan, skipping each method whose label limit one of `splits` exceeds.
    pub fn new<T: TaskData>(data: &T, mut variants: Vec<Variant>, splits: Vec<Split>) -> Self {
        let label_count =
            splits.iter().map(|split| split.count_training_labels(data.labels())).max().unwrap_or(0);
        let find_limit_error = |method: Method| {
            let max = method.get_info().max_label_count.filter(|&max| label_count > max)?;
            Some(TooManyLabelsError { method, labels: label_count, max })
        };
        let skipped =
            variants.iter().map(|variant| variant.method).unique().filter_map(find_limit_error).collect();
        variants.retain(|variant| find_limit_error(variant.method).is_none());
        Self { splits, variants, skipped }
    }

    /// Adds a variant for each imported method of `benchmark`. Fails on a duplicate name or an invalid split index.
    pub fn with_imported(mut self, benchmark: &Benchmark) -> Result<Self, ExperimentError> {
        for imported in &benchmark.imported {
            imported.validate_split_indices(&self.splits)?;
            if self.variants.contains(&imported.method.into()) {
                return Err(ExperimentError::UnusableName(imported.method.to_string()));
            }
            self.variants.push(imported.method.into());
        }
        Ok(self)
    }

    /// Returns the number of estimates that all variants make on all splits.
    pub fn count_estimates(&self) -> u64 {
        self.splits.iter().map(|split| split.targets.len() as u64).sum::<u64>() * self.variants.len() as u64
    }

    /// Fails if all of `methods` are skipped.
    pub fn require_runnable_method(&self, methods: &[Method]) -> Result<(), ExperimentError> {
        let runs_any = self.variants.iter().any(|variant| methods.contains(&variant.method));
        self.skipped.first().filter(|_| !runs_any).map_or(Ok(()), |&limit| Err(limit.into()))
    }
}

fn load_fixed_split<T: TaskData>(data: &T) -> Result<Split, ExperimentError> {
    let given = data.benchmark().split.as_ref().ok_or(ExperimentError::NoFixedSplit)?;
    let split = Split::from_fixed(data.get_cases(), data.labels(), given);
    let (train, test) = (split.count_training_labels(data.labels()), split.targets.len());
    if train == 0 || test == 0 { Err(ExperimentError::OneSidedSplit { train, test }) } else { Ok(split) }
}

impl ExperimentConfig {
    /// Returns the variants that `validation` can test. Leave-one-out excludes those that it could only approximate.
    pub fn list_testable_variants(&self, task: Task, validation: Validation) -> Vec<Variant> {
        let mut variants = self.list_variants(task);
        variants.retain(|variant| {
            validation != Validation::LeaveOneOut || self.can_leave_one_out(variant.method)
        });
        variants
    }

    /// Returns the approximate number of [work items](super::WorkItem) in the largest validation of an evaluation.
    pub fn count_work_items(&self, task: Task) -> usize {
        let count_items = |validation: Validation| {
            let repeats = if validation.is_random() { self.repeats } else { 1 };
            let splits = validation.fold_count().unwrap_or(1).saturating_mul(repeats);
            self.list_testable_variants(task, validation).len().saturating_mul(splits as usize)
        };
        self.list_validations(task).into_iter().map(count_items).max().unwrap_or(0)
    }

    /// Validates the methods' settings, which needs no data.
    pub(crate) fn validate_methods(&self, task: Task) -> Result<(), ExperimentError> {
        let variants = self.list_variants(task);
        let is_run = |&method: &Method| variants.iter().any(|variant| variant.method == method);
        let min = self.min_neighbours;
        match (self.max_neighbours, self.decay) {
            _ if variants.is_empty() || !self.methods.iter().all(is_run) => {
                Err(ExperimentError::NothingChosen)
            }
            (Some(max), _) if max < min.max(1) => Err(ExperimentError::CrossedVoteLimits { min, max }),
            (_, DecaySetting::Fixed(decay)) if !decay.is_valid() => {
                Err(ExperimentError::ImpossibleDecay(decay))
            }
            _ => Ok(self.validate_ranges()?),
        }
    }

    /// Runs the checks on the validations that need no data.
    pub(crate) fn validate_split_settings(&self, task: Task) -> Result<(), ExperimentError> {
        let validations = self.list_validations(task);
        let inexact = self.methods.iter().find(|&&method| !self.can_leave_one_out(method));
        match (validations.as_slice(), inexact) {
            ([], _) => return Err(ExperimentError::NothingChosen),
            ([Validation::LeaveOneOut], Some(&method)) => {
                return Err(ExperimentError::NoExactLeaveOneOut(method));
            }
            _ if self.repeats > 1 && !self.has_random_splits(task) => {
                return Err(ExperimentError::RepeatsWithoutDraws);
            }
            _ => {}
        }
        validations.into_iter().try_for_each(|validation| match validation {
            Validation::KFold(folds) if folds < 2 => Err(ExperimentError::FoldsOutOfRange { folds }),
            Validation::Labelled(share) if !(share > 0.0 && share < 1.0) => {
                Err(ExperimentError::ShareOutOfRange { share })
            }
            _ => Ok(()),
        })
    }
}
