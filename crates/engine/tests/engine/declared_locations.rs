//! Tests profiles and coarse labels on small examples and synthetic graphs.

use idokoro_areas::{AreaId, Atlas};
use idokoro_engine::homes::ProfilePlace;
use idokoro_engine::synth::{Network, Settings};
use idokoro_engine::{
    Abstention, Cell, DatasetBuilder, Evidence, ExperimentConfig, Method, Metric, NoProgress, Relation,
    Source, Validation, Variant,
};
use itertools::Itertools;

use crate::fixtures::{build_japan_dataset, collect_outcomes, find_area, run_evaluation, run_prediction};

const LEARNED: Variant = Method::LEARNED.with_relation(Relation::Linked);

fn list_prefecture_areas(code: &str) -> Vec<AreaId> {
    let atlas = Atlas::get_japan();
    atlas.table().iter().filter(|(_, area)| area.code.starts_with(code)).map(|(id, _)| id).collect()
}

fn set_profile(builder: &mut DatasetBuilder, user: &str, areas: Vec<AreaId>) {
    builder.add_profile(user, &format!("{areas:?}"), &[ProfilePlace { areas, share: 1.0 }]);
}

/// Builds a graph in which `asked` follows five users in Shibuya and one in Matsue, and `friend` follows only
/// `asked`.
fn build_tokyo_friends() -> DatasetBuilder {
    let mut builder = DatasetBuilder::default();
    for (friend, home) in ["13113"; 5].iter().chain(&["32201"]).enumerate() {
        builder.add_label(&friend.to_string(), find_area(home));
        builder.add_follow("asked", &*friend.to_string());
    }
    builder.add_follow("friend", "asked");
    builder
}

#[test]
fn coarse_label_constrains_user_and_informs_neighbours() {
    for variant in [LEARNED, Method::MAJORITY_VOTE.with_relation(Relation::Linked)] {
        let mut builder = build_tokyo_friends();
        builder.add_coarse_label("asked", &list_prefecture_areas("32"));
        let prediction = run_prediction(build_japan_dataset(builder), &ExperimentConfig::default(), variant);
        let rows = collect_outcomes(&prediction);
        assert_eq!(rows["asked"].estimate, Ok(find_area("32201")), "{variant}");
        if variant == LEARNED {
            assert_eq!(
                rows["asked"].confidence.and_then(|confidence| confidence.parent_probability),
                Some(1.0)
            );
            let top_areas = rows["friend"]
                .confidence
                .map(|confidence| confidence.top_areas.map(|entry| entry.map(|(area, _)| area)));
            assert!(top_areas.is_some_and(|areas| areas.contains(&Some(find_area("32201")))));
            let index = prediction.get_targets().iter().position(|&case| case == rows["asked"].case);
            let distribution = index.and_then(|index| prediction.get_distributions(variant)[index].clone());
            let shimane = Cell::RestOfParent(prediction.data.get_atlas().table()[find_area("32201")].parent);
            let is_inside = |cell| {
                cell == shimane || list_prefecture_areas("32").iter().any(|&area| cell == Cell::Area(area))
            };
            assert!(distribution.is_some_and(|it| it.iter_cells().all(|(cell, _)| is_inside(cell))));
        }
    }
}

#[test]
fn disabled_coarse_label_does_not_constrain_user() {
    let mut builder = build_tokyo_friends();
    builder.add_coarse_label("asked", &list_prefecture_areas("32"));
    let study = ExperimentConfig { without: vec![Evidence::CoarseLabel], ..ExperimentConfig::default() };
    assert_eq!(
        collect_outcomes(&run_prediction(build_japan_dataset(builder), &study, LEARNED))["asked"].estimate,
        Ok(find_area("13113"))
    );
}

#[test]
fn profile_constrains_prediction_without_full_confidence() {
    let mut builder = build_tokyo_friends();
    set_profile(&mut builder, "asked", list_prefecture_areas("32"));
    let asked = collect_outcomes(&run_prediction(
        build_japan_dataset(builder),
        &ExperimentConfig::default(),
        LEARNED,
    ))["asked"];
    assert_eq!((asked.estimate, asked.source), (Ok(find_area("32201")), Source::Profile));
    assert!(asked.confidence.is_some_and(|confidence| confidence.parent_probability < Some(0.99)));
}

#[test]
fn predicts_from_profile_unless_it_names_no_place() {
    let mut builder = DatasetBuilder::default();
    set_profile(&mut builder, "serious", list_prefecture_areas("47"));
    builder.add_profile("joker", "in your heart", &[]);
    builder.add_follow("friend", "serious");
    let rows = collect_outcomes(&run_prediction(
        build_japan_dataset(builder),
        &ExperimentConfig::default(),
        LEARNED,
    ));
    for user in ["serious", "friend"] {
        assert!(rows[user].estimate.is_ok_and(|area| list_prefecture_areas("47").contains(&area)), "{user}");
    }
    let confidence = rows["serious"].confidence.and_then(|confidence| confidence.parent_probability);
    assert!(confidence.is_some_and(|probability| (0.7..0.8).contains(&probability)), "{confidence:?}");
    assert_eq!(rows["joker"].estimate, Err(Abstention::NoEvidence));
}

/// Returns the recall and calibration error of `learned` when `correct_per_ten` of every ten profiles are correct.
fn evaluate_with_profiles(correct_per_ten: usize, without: &[Evidence]) -> (f64, f64) {
    let settings = Settings { users: 3000, labelled: 1.0, ..Settings::new_sample() };
    let network = pollster::block_on(Network::generate_graph(&settings, &NoProgress))
        .expect("NoProgress never cancels");
    let (mut builder, labels) =
        (network.to_builder(&Atlas::get_japan()), network.iter_labels().collect_vec());
    for (index, &(user, home)) in labels.iter().enumerate() {
        let (_, other_home) = labels[(index * 7919 + 1) % labels.len()];
        set_profile(&mut builder, user, vec![if index % 10 < correct_per_ten { home } else { other_home }]);
    }
    let study = ExperimentConfig {
        methods: vec![Method::LEARNED],
        relations: vec![Relation::Linked],
        validations: vec![Validation::Labelled(0.4)],
        without: without.into(),
        ..ExperimentConfig::default()
    };
    let result = run_evaluation(build_japan_dataset(builder), &study)
        .report
        .validation_results
        .remove(0)
        .results
        .remove(0);
    (
        result.get_value(Metric::Recall).expect("some are tested"),
        result.calibration.expect("some predictions reach the threshold").error,
    )
}

#[test]
fn fits_profile_weight_and_ignores_profiles_that_leak_labels() {
    let (by_links, _) = evaluate_with_profiles(7, &[Evidence::Profile]);
    let (mostly_true, error) = evaluate_with_profiles(7, &[]);
    assert!(mostly_true > 0.65 && error < 0.05, "{mostly_true}, {error}");
    let (all_false, error) = evaluate_with_profiles(0, &[]);
    assert!(all_false > by_links - 0.03 && error < 0.05, "{all_false} against {by_links}, {error}");
    assert_eq!(evaluate_with_profiles(10, &[]).0, by_links);
}
