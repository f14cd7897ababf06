//! Tests weighted links, links derived from posts, decision rules and errors measured to coordinates.

use idokoro_areas::{Atlas, Formula, LatLon};
use idokoro_engine::{
    Channel, Data, DatasetBuilder, DecisionRule, ErrorReference, Evidence, ExperimentConfig, ExperimentError,
    Interaction, Method, Metric, NoProgress, Relation, RunError, Source, Tie, Variant,
};
use itertools::Itertools;
use pollster::block_on;
use proptest::collection::vec;
use proptest::prelude::*;
use strum::VariantArray;

use crate::fixtures::{
    build_japan_dataset, build_proptest_config, collect_outcomes, expect_user_explanation, find_area,
    run_evaluation, run_prediction,
};

const LEARNED: Variant = Method::LEARNED.with_relation(Relation::Linked);
const VOTE: Variant = Method::MAJORITY_VOTE.with_relation(Relation::Linked);
const HAKODATE: &str = "01202";
const NAHA: &str = "47201";

#[test]
fn external_account_links_its_sources_and_has_no_row() {
    for variant in [VOTE, LEARNED] {
        let mut builder = DatasetBuilder::default();
        builder.add_geotag_label("known", find_area(HAKODATE));
        builder.add_label("stranger", find_area(NAHA));
        builder.add_interaction("known", "cafe", Interaction::Mention, 1);
        builder.add_interaction("asked", "cafe", Interaction::Reply, 1);
        let rows = collect_outcomes(&run_prediction(
            build_japan_dataset(builder),
            &ExperimentConfig::default(),
            variant,
        ));
        assert_eq!(
            rows.iter().map(|(user, row)| (&**user, row.estimate, row.source)).collect_vec(),
            [
                ("asked", Ok(find_area(HAKODATE)), Source::Estimate),
                ("known", Ok(find_area(HAKODATE)), Source::Geotags),
                ("stranger", Ok(find_area(NAHA)), Source::Label)
            ]
        );
    }
}

#[test]
fn high_degree_account_does_not_link_its_sources() {
    let mut builder = DatasetBuilder::default();
    builder.add_label("0", find_area(HAKODATE));
    (0..16).for_each(|fan| builder.add_interaction(&fan.to_string(), "star", Interaction::Mention, 1));
    assert!(collect_outcomes(&run_prediction(build_japan_dataset(builder), &ExperimentConfig::default(), VOTE))["1"].estimate.is_err());
}

#[test]
fn prefers_higher_weight_link_at_any_scale() {
    for (unit, heavy, light) in [(1.0, HAKODATE, NAHA), (0.001, NAHA, HAKODATE), (1000.0, HAKODATE, NAHA)] {
        let mut builder = DatasetBuilder::default();
        for (home, weight) in [(heavy, 20.0 * unit), (light, unit)] {
            builder.add_label(home, find_area(home));
            builder.add_follow_with_tie("asked", home, Tie { weight, ..Tie::DEFAULT });
        }
        let rows = collect_outcomes(&run_prediction(
            build_japan_dataset(builder),
            &ExperimentConfig::default(),
            LEARNED,
        ));
        assert_eq!(rows["asked"].estimate, Ok(find_area(heavy)), "{unit}");
    }
}

#[test]
fn explanation_lists_link_channels() {
    let mut builder = DatasetBuilder::default();
    builder.add_label("friend", find_area(NAHA));
    builder.add_follow("asked", "friend");
    builder.add_interaction("friend", "asked", Interaction::Reply, 3);
    builder.add_profile("asked", "on the moon", &[]);
    let prediction = run_prediction(build_japan_dataset(builder), &ExperimentConfig::default(), LEARNED);
    let asked = prediction.data.find_case("asked").expect("they follow someone");
    let explanation = expect_user_explanation(block_on(prediction.explain_case(LEARNED, asked, &NoProgress)));
    assert_eq!(explanation.neighbours[0].channels, [Channel::Direct(Interaction::Reply), Channel::Follow]);
    assert!(
        explanation.methods[0].1.influences.iter().any(|influence| influence.evidence == Evidence::Replies)
    );
    assert_eq!(explanation.profile.as_deref(), Some("on the moon"));
    assert!(!format!("{:?}", explanation.pseudonymize(&|_| String::new())).contains("moon"));
}

#[test]
fn radius_rule_prefers_cluster_to_most_probable_area() {
    let around_osaka = ["27102", "27202", "27203", "27204", "27205", "27207"];
    let estimate_with_rule = |aim| {
        let mut builder = DatasetBuilder::default();
        for (friend, home) in [NAHA; 3].iter().chain(&around_osaka).enumerate() {
            builder.add_label(&friend.to_string(), find_area(home));
            builder.add_follow("asked", &*friend.to_string());
        }
        collect_outcomes(&run_prediction(
            build_japan_dataset(builder),
            &ExperimentConfig { aim, ..ExperimentConfig::default() },
            LEARNED,
        ))["asked"]
            .estimate
    };
    assert_eq!(estimate_with_rule(DecisionRule::Area), Ok(find_area(NAHA)));
    assert!(
        around_osaka
            .map(|code| Ok(find_area(code)))
            .contains(&estimate_with_rule(DecisionRule::Within(161.0)))
    );
}

#[test]
fn point_errors_use_label_coordinates() {
    let centre = Atlas::get_japan().table()[find_area(NAHA)].centre;
    let point = LatLon { lat: centre.lat + 0.01, ..centre };
    let study = ExperimentConfig {
        methods: vec![VOTE.method],
        errors_to: ErrorReference::Point,
        ..ExperimentConfig::default()
    };
    let with_points = || {
        let mut builder = DatasetBuilder::default();
        ["a", "b"].iter().for_each(|user| builder.add_point_label(user, find_area(NAHA), point));
        builder.add_follow("a", "b");
        builder
    };
    let error = run_evaluation(build_japan_dataset(with_points()), &study).report.validation_results[0]
        .results[0]
        .get_value(Metric::MeanErrorKm);
    assert_eq!(error, Some(Formula::Hubeny.compute_distance(point, centre).to_km()));

    let mut mixed = with_points();
    mixed.add_label("c", find_area(NAHA));
    let run_error = block_on(Data::from(build_japan_dataset(mixed)).evaluate(&study, &NoProgress)).err();
    assert_eq!(run_error, Some(RunError::Impossible(ExperimentError::NoPoints { without: 1, labelled: 3 })));
}

proptest! {
    #![proptest_config(build_proptest_config(12))]

    #[test]
    fn interaction_order_does_not_affect_predictions(rows in vec((0..12, 12..30, 0..4_usize, 1..40_u32), 1..80)) {
        let answers = |rows: &mut dyn Iterator<Item = &(i32, i32, usize, u32)>| {
            let mut builder = DatasetBuilder::default();
            for (user, home) in [("0", NAHA), ("1", HAKODATE), ("12", "13113")] {
                builder.add_label(user, find_area(home));
            }
            for &(source, target, kind, times) in rows {
                builder.add_interaction(&source.to_string(), &target.to_string(), Interaction::VARIANTS[kind], times);
            }
            collect_outcomes(&run_prediction(build_japan_dataset(builder), &ExperimentConfig::default(), LEARNED))
        };
        prop_assert_eq!(answers(&mut rows.iter()), answers(&mut rows.iter().rev()));
    }
}
