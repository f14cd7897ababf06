//! Tests examples that are small enough to compute by hand. Areas 0 to 5 lie at 0, 10, 30, 100, 400 and 417 km.

use idokoro_areas::AreaId;
use idokoro_engine::homes::DegreeStats;
use idokoro_engine::{
    Abstention, Estimate, ExperimentConfig, Method, Metric, NoProgress, Relation, TieBreak,
};

use crate::fixtures::{TestGraph, collect_user_estimates, expect_user_explanation, run_prediction};

fn make_estimate(index: usize) -> Estimate {
    Ok(AreaId::new(index))
}

/// Builds a graph in which user 0 lives in `home` and follows one user in each of `followed`. The users in `others`
/// are isolated.
fn build_star_graph(home: usize, followed: &[usize], others: &[usize]) -> TestGraph {
    let homes = [&[home], followed, others].concat().into_iter().map(Some).collect();
    TestGraph { homes, follows: (1..=followed.len()).map(|other| (0, other)).collect() }
}

fn estimate_centre_user(world: &TestGraph, method: Method, study: ExperimentConfig) -> Estimate {
    let (variant, study) =
        (method.with_relation(Relation::Followee), ExperimentConfig { methods: vec![method], ..study });
    collect_user_estimates(&world.evaluate_methods(&study), 0, variant, 0)[0]
}

#[test]
fn each_relation_selects_its_neighbours() {
    let world = TestGraph { homes: vec![Some(0); 4], follows: vec![(0, 1), (2, 0), (0, 3), (3, 0), (0, 1)] };
    let dataset = world.to_dataset().network;
    let user = dataset.users.find_user("0").expect("user 0 exists");
    let list_neighbours = |relation| {
        dataset.graph.iter_neighbours(user, relation).map(|other| other.index()).collect::<Vec<_>>()
    };
    assert_eq!(list_neighbours(Relation::Followee), [1, 3]);
    assert_eq!(list_neighbours(Relation::Follower), [2, 3]);
    assert_eq!(list_neighbours(Relation::Mutual), [3]);
    assert_eq!(list_neighbours(Relation::Linked), [1, 2, 3]);
}

#[test]
fn methods_return_hand_computed_estimates() {
    let world = build_star_graph(3, &[0, 1, 2, 4, 4], &[]);
    let estimate = |method| estimate_centre_user(&world, method, ExperimentConfig::default());
    assert_eq!(estimate(Method::MAJORITY_VOTE), make_estimate(4));
    // The total distances are 840, 810, 790 and 1,160 km.
    assert_eq!(estimate(Method::GEOMETRIC_MEDIAN), make_estimate(2));
    // Two neighbours at no distance outweigh one, even with two more within 20 km:
    // Σ log(miles + 0.196) is 13.2 for area 4, and 13.7 for area 1.
    assert_eq!(estimate(Method::PROBABILITY_MODEL), make_estimate(4));
    assert_eq!(estimate(Method::ORACLE), make_estimate(2));
}

#[test]
fn probability_model_prefers_area_with_fewer_unlinked_users() {
    let world = build_star_graph(5, &[0, 3], &[0, 0, 0]);
    assert_eq!(
        estimate_centre_user(&world, Method::PROBABILITY_MODEL, ExperimentConfig::default()),
        make_estimate(3)
    );
    assert_eq!(
        estimate_centre_user(&world, Method::MAJORITY_VOTE, ExperimentConfig::default()),
        make_estimate(0)
    );
}

#[test]
fn breaks_ties_by_other_residents_then_lower_code() {
    let tie = |world: TestGraph| {
        let evaluation = world.evaluate_methods(&ExperimentConfig {
            methods: vec![Method::MAJORITY_VOTE],
            ..ExperimentConfig::default()
        });
        let (vote, user) =
            (Method::MAJORITY_VOTE.with_relation(Relation::Followee), evaluation.data.find_case("0")?);
        let (_, breakdown) =
            expect_user_explanation(pollster::block_on(evaluation.explain_case(0, vote, user, &NoProgress)))
                .methods
                .remove(0);
        Some((breakdown.estimate, breakdown.tie_break?))
    };
    assert_eq!(tie(build_star_graph(0, &[1, 2], &[2])), Some((make_estimate(2), TieBreak::MoreResidents)));
    assert_eq!(tie(build_star_graph(2, &[1, 2], &[])), Some((make_estimate(1), TieBreak::LowerCode)));
    assert_eq!(tie(build_star_graph(2, &[1, 2, 2], &[])), None);
}

#[test]
fn majority_vote_abstains_outside_its_limits() {
    let estimate_with_limits = |min_neighbours, max_neighbours, min_votes| {
        let study =
            ExperimentConfig { min_neighbours, max_neighbours, min_votes, ..ExperimentConfig::default() };
        estimate_centre_user(&build_star_graph(0, &[1, 1, 2], &[]), Method::MAJORITY_VOTE, study)
    };
    assert_eq!(estimate_with_limits(3, Some(3), 2), make_estimate(1));
    assert_eq!(estimate_with_limits(4, None, 2), Err(Abstention::TooFewNeighbours));
    assert_eq!(estimate_with_limits(0, Some(2), 2), Err(Abstention::TooManyNeighbours));
    assert_eq!(estimate_with_limits(3, Some(3), 3), Err(Abstention::TooFewVotes));
}

#[test]
fn metrics_count_isolated_users_as_tested() {
    // The errors of users 0 to 3 are 0, 10, 17 (within the parent area) and 317 km. Users 4 and 5 follow nobody.
    let world = TestGraph {
        homes: [0, 1, 4, 3, 0, 5].map(Some).into(),
        follows: vec![(0, 4), (1, 4), (2, 5), (3, 5)],
    };
    let report =
        world.evaluate_methods(&ExperimentConfig { network: true, ..ExperimentConfig::default() }).report;
    let result = report.validation_results[0]
        .get_result(Method::MAJORITY_VOTE.with_relation(Relation::Followee))
        .expect("the variant has a result");
    for (metric, expected) in [
        (Metric::Precision, 1.0 / 4.0),
        (Metric::Recall, 1.0 / 6.0),
        (Metric::F1, 1.0 / 5.0),
        (Metric::Coverage, 4.0 / 6.0),
        (Metric::MeanErrorKm, 86.0),
        (Metric::MedianErrorKm, 13.5),
        (Metric::Within10Km, 1.0 / 6.0),
        (Metric::Within25Km, 3.0 / 6.0),
        (Metric::ParentPrecision, 2.0 / 4.0),
    ] {
        assert_eq!(result.get_value(metric), Some(expected), "{metric}");
    }
    let mutual = report.validation_results[0]
        .get_result(Method::MAJORITY_VOTE.with_relation(Relation::Mutual))
        .expect("the variant has a result");
    assert_eq!([Metric::Precision, Metric::Recall].map(|metric| mutual.get_value(metric)), [None, Some(0.0)]);

    let followers = DegreeStats {
        nodes: 6,
        edges: 4,
        mean: 2.0 / 3.0,
        deviation: 8_f64.sqrt() / 3.0,
        median: 0.0,
        isolated: 4,
    };
    assert!((report.network[1].labelled.deviation - followers.deviation).abs() < 1e-12);
    assert_eq!(DegreeStats { deviation: followers.deviation, ..report.network[1].labelled }, followers);
}

#[test]
fn iterated_vote_reaches_two_hops_and_no_further() {
    let world = TestGraph { homes: vec![Some(3), None, None, None], follows: vec![(1, 0), (2, 1), (3, 2)] };
    let estimates = |method: Method| {
        let variant = method.with_relation(Relation::Followee);
        run_prediction(world.to_dataset(), &ExperimentConfig::default(), variant)
            .iter_outcomes(variant)
            .map(|outcome| outcome.estimate)
            .collect::<Vec<_>>()
    };
    let abstention = Err(Abstention::NoLabelledNeighbour);
    assert_eq!(estimates(Method::MAJORITY_VOTE), [make_estimate(3), abstention, abstention]);
    assert_eq!(estimates(Method::ITERATED_VOTE), [make_estimate(3), make_estimate(3), abstention]);
    assert_eq!(estimates(Method::MOST_COMMON), [make_estimate(3); 3]);
}
