//! Compares the engine with unoptimised reference implementations of the methods.

use std::cmp::Reverse;

use idokoro_engine::{ExperimentConfig, Goal, Job, Method, Outcome, Relation, Task, Validation, Variant};
use itertools::Itertools;
use proptest::prelude::*;

use crate::fixtures::{AREAS_KM, TestGraph, build_proptest_config, generate_graphs};

pub fn list_neighbours(world: &TestGraph, user: usize, relation: Relation) -> Vec<usize> {
    let is_neighbour = |&other: &usize| {
        let (follows, is_followed) =
            (world.follows.contains(&(user, other)), world.follows.contains(&(other, user)));
        match relation {
            Relation::Followee => follows,
            Relation::Follower => is_followed,
            Relation::Mutual => follows && is_followed,
            Relation::Linked => follows || is_followed,
        }
    };
    (0..world.homes.len()).filter(is_neighbour).collect()
}

/// Returns the areas that `variant` may predict for `user`, who has no label in `training`.
fn list_valid_estimates(
    world: &TestGraph,
    training: &[Option<usize>],
    user: usize,
    variant: Variant,
) -> Vec<usize> {
    let km = |a: usize, b: usize| (AREAS_KM[a] - AREAS_KM[b]).abs();
    let p = |a, b| 0.0019 * (km(a, b) / 1.609_344 + 0.196).powf(-1.05);
    let all_homes = training.iter().flatten().copied().collect_vec();
    let neighbours = list_neighbours(world, user, variant.relation.expect("the data is of homes"));
    let mut votes = neighbours.iter().filter_map(|&other| training[other]).collect_vec();
    match variant.method {
        method if method == Method::RANDOM_NEIGHBOR => return votes,
        method if method == Method::MOST_COMMON => votes.clone_from(&all_homes),
        method if method == Method::ITERATED_VOTE && votes.is_empty() => {
            let first_round = Variant { method: Method::MAJORITY_VOTE, ..variant };
            votes = neighbours
                .iter()
                .flat_map(|&other| list_valid_estimates(world, training, other, first_round))
                .collect();
        }
        _ => {}
    }
    let count = |homes: &[usize], area| homes.iter().filter(|&&home| home == area).count();
    let score = |area| match variant.method {
        method if method == Method::GEOMETRIC_MEDIAN => {
            -votes.iter().map(|&home| km(area, home)).sum::<f64>()
        }
        method if method == Method::PROBABILITY_MODEL => {
            let links: f64 = votes.iter().map(|&home| (p(area, home) / (1.0 - p(area, home))).ln()).sum();
            links + all_homes.iter().map(|&home| (1.0 - p(area, home)).ln()).sum::<f64>()
        }
        method if method == Method::ORACLE => -km(area, world.homes[user].expect("tested users have labels")),
        _ => count(&votes, area) as f64,
    };
    let rank = |&area: &usize| ((score(area) * 1e9).round() as i64, count(&all_homes, area), Reverse(area));
    votes.iter().copied().max_by_key(rank).into_iter().collect()
}

proptest! {
    #![proptest_config(build_proptest_config(48))]

    #[test]
    fn estimates_match_reference_implementation(world in generate_graphs(), seed: u64) {
        let validations = vec![Validation::LeaveOneOut, Validation::KFold(3), Validation::Labelled(0.3)];
        let evaluation = world.evaluate_methods(&ExperimentConfig { methods: Job::new(Task::Homes, Goal::Evaluate).with_full_experiment().study.methods, validations, seed, ..ExperimentConfig::default() });
        for (index, validation_result) in evaluation.report.validation_results.iter().enumerate() {
            for cell in validation_result.results.iter().map(|result| result.variant) {
                let outcomes = evaluation.iter_outcomes(index, cell).collect_vec();
                prop_assert!(!outcomes.is_empty());
                for outcome in &outcomes {
                    let mut training = world.homes.clone();
                    let is_hidden = |other: &&Outcome| match validation_result.validation {
                        Validation::LeaveOneOut => other.case == outcome.case,
                        _ => other.split == outcome.split,
                    };
                    outcomes.iter().filter(is_hidden).for_each(|other| training[other.case.index()] = None);
                    let allowed = list_valid_estimates(&world, &training, outcome.case.index(), cell);
                    let agrees = outcome.estimate.map_or(allowed.is_empty(), |area| allowed.contains(&area.index()));
                    prop_assert!(agrees, "{} {cell}: {outcome:?} against {allowed:?}", validation_result.validation);
                }
            }
        }
    }
}
