//! Tests splits, significance marks, configuration errors and cancellation.

use std::cell::Cell;

use idokoro_engine::{
    Cancelled, Data, DecaySetting, ExperimentConfig, ExperimentError, Mark, Method, Metric, NoProgress,
    OutOfRangeError, Progress, ProgressSink, Relation, RunError, SignificanceTest, Task, Validation, Variant,
};
use itertools::Itertools;

use crate::fixtures::TestGraph;

/// Builds 40 users in four areas, each of whom follows three users in the same area.
fn build_forty_users() -> TestGraph {
    let follows = (0..40).flat_map(|user| [4, 8, 12].map(|step| (user, (user + step) % 40)));
    TestGraph { homes: (0..40).map(|user| Some(user % 4)).collect(), follows: follows.collect() }
}

fn build_config(validation: Validation, repeats: u32) -> ExperimentConfig {
    let methods = vec![Method::MAJORITY_VOTE, Method::MOST_COMMON, Method::ORACLE];
    ExperimentConfig {
        methods,
        relations: vec![Relation::Followee],
        validations: vec![validation],
        repeats,
        ..ExperimentConfig::default()
    }
}

const VOTE: Variant = Method::MAJORITY_VOTE.with_relation(Relation::Followee);

#[test]
fn k_fold_tests_each_user_once_per_repeat_in_balanced_folds() {
    let outcomes = build_forty_users()
        .evaluate_methods(&build_config(Validation::KFold(3), 2))
        .iter_outcomes(0, VOTE)
        .collect_vec();
    let sizes = outcomes.chunk_by(|a, b| a.split == b.split).map(<[_]>::len).collect_vec();
    assert_eq!(sizes, [14, 13, 13, 14, 13, 13]);
    let [first, second] = [&outcomes[..40], &outcomes[40..]]
        .map(|repeat| repeat.iter().map(|outcome| outcome.case).collect_vec());
    assert!(first.iter().all_unique() && second.iter().all_unique());
    assert_ne!(first, second);
}

#[test]
fn holdout_split_follows_fraction_and_seed() {
    let tested = |seed| {
        let evaluation = build_forty_users()
            .evaluate_methods(&ExperimentConfig { seed, ..build_config(Validation::Labelled(0.1), 1) });
        evaluation.iter_outcomes(0, VOTE).map(|outcome| outcome.case).collect_vec()
    };
    assert_eq!(tested(1).len(), 36);
    assert_ne!(tested(1), tested(2));
}

#[test]
fn selects_significance_test_by_validation_and_excludes_oracle() {
    for (validation, repeats, test, comparisons) in [
        (Validation::LeaveOneOut, 1, SignificanceTest::Mcnemar, 2),
        (Validation::Labelled(0.5), 1, SignificanceTest::Mcnemar, 2),
        (Validation::KFold(5), 1, SignificanceTest::PairedT, 5),
        (Validation::KFold(5), 2, SignificanceTest::CorrectedT, 5),
        (Validation::Labelled(0.5), 3, SignificanceTest::CorrectedT, 5),
    ] {
        let validation_result = build_forty_users()
            .evaluate_methods(&build_config(validation, repeats))
            .report
            .validation_results
            .remove(0);
        assert_eq!(
            validation_result.comparisons.iter().map(|pair| pair.test).collect_vec(),
            vec![test; comparisons],
            "{validation}"
        );
        assert_eq!(
            validation_result.compute_mark(Variant { method: Method::ORACLE, ..VOTE }, Metric::Recall),
            None
        );
    }
}

#[test]
fn marks_significant_winner_but_not_tie() {
    let validation_result = build_forty_users()
        .evaluate_methods(&build_config(Validation::LeaveOneOut, 1))
        .report
        .validation_results
        .remove(0);
    assert_eq!(validation_result.compute_mark(VOTE, Metric::Recall), Some(Mark::SignificantAfterHolm));
    for untested in [Metric::Precision, Metric::F1, Metric::ParentPrecision] {
        assert_eq!(
            validation_result.compute_mark(VOTE, untested),
            Some(Mark::Best),
            "McNemar's test is not of {untested}"
        );
    }
    assert_eq!(validation_result.compute_mark(VOTE, Metric::Coverage), Some(Mark::Best));
    assert_eq!(
        validation_result.compute_mark(Variant { method: Method::MOST_COMMON, ..VOTE }, Metric::F1),
        None
    );
}

#[test]
fn rejects_invalid_configs() {
    let loo = build_config(Validation::LeaveOneOut, 1);
    let fitted = ExperimentConfig {
        methods: vec![Method::PROBABILITY_MODEL],
        decay: DecaySetting::Fitted,
        ..loo.clone()
    };
    for (study, error) in [
        (
            build_config(Validation::KFold(41), 1),
            ExperimentError::MoreFoldsThanLabels { folds: 41, labelled: 40 },
        ),
        (build_config(Validation::KFold(1), 1), ExperimentError::FoldsOutOfRange { folds: 1 }),
        (build_config(Validation::Labelled(0.0), 1), ExperimentError::ShareOutOfRange { share: 0.0 }),
        (
            build_config(Validation::Labelled(0.01), 1),
            ExperimentError::ShareLeavesNone { share: 0.01, labelled: 40 },
        ),
        (
            build_config(Validation::KFold(2), 0),
            OutOfRangeError { setting: "repeats".into(), min: 1.0, max: 100.0 }.into(),
        ),
        (build_config(Validation::LeaveOneOut, 2), ExperimentError::RepeatsWithoutDraws),
        (
            ExperimentConfig { methods: vec![Method::ITERATED_VOTE], ..loo.clone() },
            ExperimentError::NoExactLeaveOneOut(Method::ITERATED_VOTE),
        ),
        (
            ExperimentConfig { methods: vec![Method::FUSED], ..loo.clone() },
            ExperimentError::OtherTask(Method::FUSED, Task::Homes),
        ),
        (fitted, ExperimentError::NoExactLeaveOneOut(Method::PROBABILITY_MODEL)),
        (ExperimentConfig { relations: Vec::new(), ..loo }, ExperimentError::NothingChosen),
    ] {
        let actual_error =
            pollster::block_on(Data::from(build_forty_users().to_dataset()).evaluate(&study, &NoProgress))
                .err();
        assert_eq!(actual_error, Some(error.into()));
    }
}

#[derive(Default)]
struct CancellingSink(Cell<u32>);

impl ProgressSink for CancellingSink {
    async fn report_progress(&self, _: Progress) -> Result<(), Cancelled> {
        self.0.set(self.0.get() + 1);
        if self.0.get() < 3 { Ok(()) } else { Err(Cancelled) }
    }
}

#[test]
fn stops_immediately_after_cancellation() {
    let sink = CancellingSink::default();
    let error = pollster::block_on(
        Data::from(build_forty_users().to_dataset()).evaluate(&ExperimentConfig::default(), &sink),
    )
    .err();
    assert_eq!((error, sink.0.get()), (Some(RunError::Cancelled(Cancelled)), 3));
}
