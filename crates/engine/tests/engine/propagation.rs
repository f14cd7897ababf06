//! Compares spatial propagation and total variation with unoptimised reference implementations.

use std::cmp::Reverse;

use idokoro_engine::{
    DatasetBuilder, Estimate, ExperimentConfig, Interaction, Method, PropagationGraph, Relation, Tie,
    Validation,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::fixtures::{
    AREAS_KM, TestGraph, build_japan_dataset, build_proptest_config, collect_outcomes, find_area,
    generate_graphs, run_evaluation, run_prediction,
};
use crate::naive::list_neighbours;

type Places = Vec<Option<usize>>;

/// Returns a power of two, so that sums are exact and ties are preserved.
fn get_link_weight(a: usize, b: usize) -> f32 {
    [1.0, 2.0, 8.0][(a + b) % 3]
}

fn compute_distance_km(a: usize, b: usize) -> f64 {
    (AREAS_KM[a] - AREAS_KM[b]).abs()
}

/// Returns the area of the unlabelled `user` after the round that follows `previous`.
fn compute_next_location(
    world: &TestGraph,
    training: &Places,
    previous: &Places,
    user: usize,
    relation: Relation,
    method: Method,
) -> Option<usize> {
    let is_total_variation = method == Method::TOTAL_VARIATION;
    let located = list_neighbours(world, user, relation)
        .into_iter()
        .filter_map(|other| Some((other, previous[other]?)));
    let located = located.collect_vec();
    let cost = |area| -> f64 {
        let link_weight = |other| if is_total_variation { get_link_weight(user, other).into() } else { 1.0 };
        located.iter().map(|&(other, place)| link_weight(other) * compute_distance_km(area, place)).sum()
    };
    let residents = |area| training.iter().filter(|&&home| home == Some(area)).count();
    let rank = |&area: &usize| (cost(area) as u64, Reverse(residents(area)), area);
    let median = located.iter().map(|&(_, place)| place).min_by_key(rank)?;

    let distances = located
        .iter()
        .map(|&(_, place)| compute_distance_km(median, place))
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let dispersion = distances[(distances.len() - 1) / 2].midpoint(distances[distances.len() / 2]);
    if is_total_variation && dispersion > 100.0 { previous[user] } else { Some(median) }
}

proptest! {
    #![proptest_config(build_proptest_config(48))]

    #[test]
    fn estimates_match_reference_implementation(world in generate_graphs(), seed: u64) {
        let rounds = [(Method::SPATIAL_PROPAGATION, 5), (Method::TOTAL_VARIATION, 4)];
        let methods = rounds.map(|(method, _)| method).into();
        let study = ExperimentConfig { methods, validations: vec![Validation::Labelled(0.3)], seed, ..ExperimentConfig::default() };
        let tie = |a, b| Tie { weight: get_link_weight(a, b), ..Tie::DEFAULT };
        let evaluation = run_evaluation(world.to_dataset_with_ties(0..world.homes.len(), tie), &study);

        for ((method, rounds), &relation) in rounds.into_iter().cartesian_product(&study.relations) {
            let outcomes = evaluation.iter_outcomes(0, method.with_relation(relation)).collect_vec();
            prop_assert!(!outcomes.is_empty());
            let mut training = world.homes.clone();
            outcomes.iter().for_each(|outcome| training[outcome.case.index()] = None);
            let mut places = training.clone();
            for _ in 0..rounds {
                let place = |user: usize| training[user].or_else(|| compute_next_location(&world, &training, &places, user, relation, method));
                places = (0..places.len()).map(place).collect();
            }
            for outcome in outcomes {
                let estimate = outcome.estimate.ok().map(|area| area.index());
                prop_assert_eq!(estimate, places[outcome.case.index()], "{}/{}", method, relation);
            }
        }
    }
}

/// Labelled users in three wards of Tokyo, with how often `asked` mentions each, and how often each mentions `asked`.
const MENTIONS: [(&str, &str, [u32; 2]); 5] = [
    ("a", "13101", [200, 20]),
    ("b", "13113", [30, 30]),
    ("c", "13120", [90, 0]),
    ("d", "13120", [0, 90]),
    ("e", "13120", [90, 0]),
];

/// Estimates the home of `asked` from [`MENTIONS`], each of which is given to the builder by `add_link`.
fn estimate_home(
    method: Method,
    propagation_graph: PropagationGraph,
    add_link: fn(&mut DatasetBuilder, &str, &str, u32),
) -> Estimate {
    let mut builder = DatasetBuilder::default();
    for (user, home, [sent, received]) in MENTIONS {
        builder.add_label(user, find_area(home));
        let links = [("asked", user, sent), (user, "asked", received)].into_iter().filter(|link| link.2 > 0);
        links.for_each(|(source, target, count)| add_link(&mut builder, source, target, count));
    }
    let study = ExperimentConfig { propagation_graph, ..ExperimentConfig::default() };
    collect_outcomes(&run_prediction(
        build_japan_dataset(builder),
        &study,
        method.with_relation(Relation::Linked),
    ))["asked"]
        .estimate
}

#[test]
fn reciprocated_graph_weights_links_by_smaller_count() {
    use PropagationGraph::Reciprocated;
    let sources: [fn(&mut DatasetBuilder, &str, &str, u32); 2] = [
        |builder, source, target, count| {
            builder.add_interaction(source, target, Interaction::Mention, count - 5);
            builder.add_interaction(source, target, Interaction::Reply, 5);
        },
        |builder, source, target, count| {
            builder.add_follow_with_tie(source, target, Tie { weight: count as f32, ..Tie::DEFAULT })
        },
    ];
    for add_link in sources {
        assert_eq!(
            estimate_home(Method::SPATIAL_PROPAGATION, PropagationGraph::Relation, add_link),
            Ok(find_area("13120"))
        );
        // Without weights the two reciprocated neighbours tie, and the lower code wins.
        assert_eq!(
            estimate_home(Method::SPATIAL_PROPAGATION, Reciprocated, add_link),
            Ok(find_area("13101"))
        );
        assert_eq!(estimate_home(Method::TOTAL_VARIATION, Reciprocated, add_link), Ok(find_area("13113")));
    }
}
