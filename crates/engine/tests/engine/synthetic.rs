//! Tests that the graph generator follows its settings.

use idokoro_areas::{Atlas, Formula};
use idokoro_engine::synth::{Network, Settings};
use idokoro_engine::{ExperimentConfig, Method, Metric, NoProgress, Relation, Report};

use crate::fixtures::run_evaluation;

fn build_small_settings() -> Settings {
    Settings { users: 4000, follows: 10.0, ..Settings::default() }
}

fn generate_network(settings: Settings) -> Network {
    pollster::block_on(Network::generate_graph(&settings, &NoProgress)).expect("NoProgress never cancels")
}

fn evaluate_network(settings: Settings) -> Report {
    let (dataset, dropped) = generate_network(settings).to_builder(&Atlas::get_japan()).build(
        Atlas::get_japan(),
        Formula::Hubeny,
        false,
    );
    assert!(dropped.duplicate_indices.is_empty());
    run_evaluation(
        dataset,
        &ExperimentConfig {
            methods: vec![Method::MAJORITY_VOTE],
            network: true,
            ..ExperimentConfig::default()
        },
    )
    .report
}

fn get_follower_precision(report: &Report) -> f64 {
    report.validation_results[0].results[Relation::Follower as usize]
        .get_value(Metric::Precision)
        .expect("some users are placed")
}

#[test]
fn seed_determines_graph() {
    assert_eq!(generate_network(build_small_settings()), generate_network(build_small_settings()));
    assert_ne!(
        generate_network(build_small_settings()).follows,
        generate_network(Settings { seed: 2, ..build_small_settings() }).follows
    );
}

#[test]
fn each_setting_affects_its_statistic() {
    let mutual_edges = |reciprocity| {
        evaluate_network(Settings { reciprocity, ..build_small_settings() }).network
            [Relation::Mutual as usize]
            .whole
            .edges
    };
    assert!(mutual_edges(0.9) > 2 * mutual_edges(0.1));

    let precision =
        |locality| get_follower_precision(&evaluate_network(Settings { locality, ..build_small_settings() }));
    assert!(precision(0.9) > 4.0 * precision(0.1));

    let with_celebrities = evaluate_network(Settings { celebrities: 0.6, ..build_small_settings() }).network;
    assert!(
        with_celebrities[Relation::Follower as usize].whole.deviation
            > 1.3 * with_celebrities[Relation::Followee as usize].whole.deviation
    );

    assert_eq!(
        generate_network(Settings { labelled: 0.25, ..build_small_settings() }).iter_labels().count(),
        1000
    );
}

#[test]
#[ignore = "generates 8 million edges; ./x test-release runs it"]
fn full_size_graph_matches_paper_table_1b() {
    let report = evaluate_network(Settings::default());
    let [followee, follower, mutual, linked] = [0, 1, 2, 3].map(|relation| report.network[relation].labelled);
    assert_eq!(report.validation_results[0].results[0].tested, 472_350);
    assert!((8_100_000..8_300_000).contains(&followee.edges));
    assert!((0.61..0.63).contains(&(mutual.edges as f64 / linked.edges as f64)));
    for degrees in [followee, follower] {
        assert!((6.0..=7.0).contains(&degrees.median) && degrees.deviation > 50.0, "{degrees:?}");
    }
    assert!((0.27..0.33).contains(&get_follower_precision(&report)));
}

#[test]
fn range_error_names_the_setting() {
    let validate = |settings: Settings| settings.validate_values().map_err(|error| error.setting);
    assert_eq!(validate(Settings { users: 0, ..build_small_settings() }), Err("users".into()));
    assert_eq!(validate(Settings { locality: f64::NAN, ..build_small_settings() }), Err("locality".into()));
}
