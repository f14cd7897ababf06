//! Splits the cases into targets and training labels.

use foldhash::HashSet;
use idokoro_areas::AreaId;
use itertools::Itertools;
use strum::IntoStaticStr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::benchmark::FixedSplit;
use super::settings::ExperimentConfig;
use super::validation::{Validation, compute_training_size};
use crate::cases::{CaseId, Cases, Labels, SplitBy};

/// The cases to predict. A split depends on which cases have labels, and never on the labels' values.
#[derive(Debug)]
pub(crate) struct Split {
    /// The cases to predict, sorted by id.
    pub targets: Vec<CaseId>,
    /// The labelled cases that are neither targets nor training cases, sorted by id.
    pub withheld: Vec<CaseId>,
    /// The index among the splits of its validation.
    pub index: usize,
    /// The index of the repeat that the split belongs to. Within a repeat, no case is tested twice.
    pub repeat: u32,
    /// The validation that made the split, or `None` if the targets have no labels.
    pub validation: Option<Validation>,
}

/// The part of a split that a labelled case belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Partition {
    /// The label is given to the methods.
    Train,
    /// The case neither trains nor is tested. A benchmark reserves such cases for tuning.
    Dev,
    /// The label is hidden, and the case is predicted.
    Test,
}

impl Split {
    /// Creates the split of a prediction of `targets`, in which every label trains.
    pub fn from_unlabelled(targets: Vec<CaseId>) -> Self {
        Self { targets, withheld: Vec::new(), index: 0, repeat: 0, validation: None }
    }

    /// Creates a benchmark's split. A copy of a tested post is withheld, even if it is listed in `train`.
    pub fn from_fixed(cases: &dyn Cases, labels: &Labels, FixedSplit { train, test }: &FixedSplit) -> Self {
        let get_copy_key = |&case: &CaseId| cases.hash_for_split(case, SplitBy::Post, 0);
        let tested: HashSet<u64> = test.iter().map(get_copy_key).collect();
        let training = train.iter().filter(|case| !tested.contains(&get_copy_key(case)));
        Self {
            targets: test.iter().copied().sorted_unstable().collect(),
            withheld: labels.exclude_cases(training.chain(test).copied()).iter_labelled().collect(),
            index: 0,
            repeat: 0,
            validation: Some(Validation::Fixed),
        }
    }

    /// Returns the splits of `validation`, which are the same for every method. It returns none for a fixed split.
    pub fn generate_splits(
        cases: &dyn Cases,
        labels: &Labels,
        study: &ExperimentConfig,
        validation: Validation,
    ) -> Vec<Self> {
        let mut splits = Vec::new();
        let mut add = |repeat, targets| {
            let (index, validation) = (splits.len(), Some(validation));
            splits.push(Self { targets, withheld: Vec::new(), index, repeat, validation });
        };
        let seeds =
            (0..study.repeats).map(|repeat| (repeat, xxh3_64_with_seed(&repeat.to_le_bytes(), study.seed)));
        match validation {
            Validation::Fixed => {}
            Validation::LeaveOneOut => add(0, labels.iter_labelled().collect()),
            Validation::Labelled(fraction) => {
                for (repeat, seed) in seeds {
                    add(repeat, select_holdout(cases, labels, fraction, study.split_by, seed));
                }
            }
            Validation::KFold(folds) => {
                for (repeat, seed) in seeds {
                    let shuffled = shuffle_cases(cases, labels, study.split_by, seed);
                    for fold in 0..folds as usize {
                        let fold_groups = iter_groups(&shuffled).skip(fold).step_by(folds as usize);
                        add(repeat, collect_sorted_ids(fold_groups.flatten()));
                    }
                }
            }
        }
        splits
    }

    /// Returns the partition of the labelled `case`.
    pub fn get_partition(&self, case: CaseId) -> Partition {
        if self.targets.binary_search(&case).is_ok() {
            Partition::Test
        } else if self.withheld.binary_search(&case).is_ok() {
            Partition::Dev
        } else {
            Partition::Train
        }
    }

    /// Returns whether the case `labelled`, which must have a label, is in the training partition.
    pub fn is_training_case(&self, labelled: CaseId) -> bool {
        self.get_partition(labelled) == Partition::Train
    }

    /// Returns the cases whose labels, if they have any, no method may read.
    pub fn iter_hidden(&self) -> impl Iterator<Item = CaseId> {
        self.targets.iter().chain(&self.withheld).copied()
    }

    /// Returns the `labels` that train. Under leave-one-out there are none, since every case is a target.
    pub fn select_training_labels(&self, labels: &Labels) -> Labels {
        labels.exclude_cases(self.iter_hidden())
    }

    /// Returns the number of `labels` that each target's estimate may use.
    pub fn count_training_labels(&self, labels: &Labels) -> usize {
        match self.validation {
            None => labels.entries().len(),
            Some(Validation::LeaveOneOut) => labels.entries().len().saturating_sub(1),
            Some(_) => labels.entries().len() - self.targets.len() - self.withheld.len(),
        }
    }

    /// Returns the most frequent training area, which is the fallback for a target without an estimate.
    pub fn find_fallback_area(&self, labels: &Labels) -> Option<AreaId> {
        self.select_training_labels(labels).find_modal_area()
    }
}

/// Draws `fraction` of the labelled cases, or of their users, to train, and returns the other cases in sorted order.
///
/// A smaller fraction trains on a subset of the cases of a larger one.
pub(crate) fn select_holdout(
    cases: &dyn Cases,
    labels: &Labels,
    fraction: f64,
    split_by: SplitBy,
    seed: u64,
) -> Vec<CaseId> {
    let shuffled = shuffle_cases(cases, labels, split_by, seed);
    let sizes = iter_groups(&shuffled).map(<[_]>::len);
    let training = match split_by {
        SplitBy::User => sizes.clone().take(compute_training_size(fraction, sizes.count())).sum(),
        SplitBy::Post => {
            let requested_count = compute_training_size(fraction, shuffled.len());
            sizes.fold(0, |taken, size| if taken < requested_count { taken + size } else { taken })
        }
    };
    collect_sorted_ids(&shuffled[training..])
}

/// A case with the hash that orders it.
type HashedCase = (u64, CaseId);

fn shuffle_cases(cases: &dyn Cases, labels: &Labels, split_by: SplitBy, seed: u64) -> Vec<HashedCase> {
    labels
        .iter_labelled()
        .map(|case| (cases.hash_for_split(case, split_by, seed), case))
        .sorted_unstable()
        .collect()
}

/// Returns the runs of cases that a split must keep together.
fn iter_groups(shuffled: &[HashedCase]) -> impl Iterator<Item = &[HashedCase]> + Clone {
    shuffled.chunk_by(|a, b| a.0 == b.0)
}

fn collect_sorted_ids<'a>(cases: impl IntoIterator<Item = &'a HashedCase>) -> Vec<CaseId> {
    cases.into_iter().map(|&(_, case)| case).sorted_unstable().collect()
}
