//! Tests the `learned` method on synthetic graphs that are large enough to fit it.

use std::collections::HashMap;

use idokoro_areas::{AreaId, Atlas, Formula};
use idokoro_engine::homes::{Dataset, PostPlacesBuilder};
use idokoro_engine::synth::{Network, Settings};
use idokoro_engine::{
    Abstention, Cell, DecisionRule, Evidence, ExperimentConfig, Fit, Method, Metric, NoProgress, Prediction,
    Relation, Validation, Variant, VariantResult,
};
use itertools::Itertools;
use pollster::block_on;

use crate::fixtures::{DICTIONARY, TestGraph, expect_user_explanation, run_evaluation, run_prediction};

const LEARNED: Variant = Method::LEARNED.with_relation(Relation::Linked);

fn generate_network(users: u32, labelled: f64) -> Network {
    block_on(Network::generate_graph(&Settings { users, labelled, ..Settings::new_sample() }, &NoProgress))
        .expect("NoProgress never cancels")
}

fn build_dataset(network: &Network, places: PostPlacesBuilder) -> Dataset {
    let mut builder = network.to_builder(&Atlas::get_japan());
    builder.add_post_places(places);
    builder.build(Atlas::get_japan(), Formula::Hubeny, false).0
}

fn build_config(methods: &[Method], validation: Validation) -> ExperimentConfig {
    ExperimentConfig {
        methods: methods.into(),
        relations: vec![Relation::Linked],
        validations: vec![validation],
        ..ExperimentConfig::default()
    }
}

fn predict_learned(dataset: &Dataset, min_confidence: f64) -> Prediction {
    run_prediction(
        dataset.clone(),
        &ExperimentConfig { min_confidence, ..ExperimentConfig::default() },
        LEARNED,
    )
}

#[test]
fn test_labels_and_geotags_do_not_affect_probabilities() {
    let study = build_config(&[Method::LEARNED], Validation::Labelled(0.5));
    let compute_confidences = |network: &Network| {
        let mut places = PostPlacesBuilder::default();
        network.iter_labels().for_each(|(user, home)| places.add_geotags(user, home, 6));
        let evaluation = run_evaluation(build_dataset(network, places), &study);
        let fit = evaluation.report.validation_results[0].results[0]
            .calibration
            .as_ref()
            .map(|calibration| calibration.fit);
        assert!(matches!(fit, Some(Fit::Fitted(500..))), "{fit:?}");
        let names = evaluation.data.get_cases();
        evaluation
            .iter_outcomes(0, LEARNED)
            .map(|outcome| (names.get_name(outcome.case).to_owned(), outcome.confidence))
            .collect_vec()
    };
    let mut network = generate_network(1500, 0.9);
    let before = compute_confidences(&network);
    for (id, home) in network.ids.iter().zip(&mut network.homes) {
        if before.iter().any(|(tested, _)| tested == id) {
            *home = Some(AreaId::new(0));
        }
    }
    assert_eq!(compute_confidences(&network), before);
}

#[test]
fn outperforms_voting_and_distance_rule_reduces_error() {
    let dataset = build_dataset(&generate_network(4000, 1.0), PostPlacesBuilder::default());
    let study = build_config(
        &[Method::LEARNED, Method::MAJORITY_VOTE, Method::ITERATED_VOTE],
        Validation::Labelled(0.3),
    );
    let results = run_evaluation(dataset.clone(), &study).report.validation_results.remove(0).results;
    let get_value =
        |result: &VariantResult, metric| result.get_value(metric).expect("the metric was measured");
    let [learned, vote, iterated] = [0, 1, 2].map(|row| get_value(&results[row], Metric::F1));
    assert!(learned > vote && learned > iterated);

    let nearest = run_evaluation(dataset, &ExperimentConfig { aim: DecisionRule::Distance, ..study })
        .report
        .validation_results
        .remove(0)
        .results;
    assert!(get_value(&nearest[0], Metric::MeanErrorKm) < get_value(&results[0], Metric::MeanErrorKm));
}

/// A crawl that starts from the labelled users contains no link between two unlabelled users.
#[test]
fn probabilities_are_calibrated_for_unlabelled_crawl_users() {
    let mut network = generate_network(24_000, 0.25);
    let homes = network.homes.clone();
    network.follows.retain(|ends| ends.iter().any(|&user| homes[user as usize].is_some()));
    let dataset = build_dataset(&network, PostPlacesBuilder::default());
    let truths: HashMap<_, _> =
        network.ids.iter().map(String::as_str).zip(network.true_homes.iter().copied()).collect();
    let predictions = predict_learned(&dataset, 0.0);

    let scored = predictions
        .iter_outcomes(LEARNED)
        .filter_map(|row| Some((row.confidence?, truths[predictions.data.get_cases().get_name(row.case)])));
    let sorted = scored.sorted_by(|a, b| a.0.probability.total_cmp(&b.0.probability)).collect_vec();
    let gaps = sorted.chunks(sorted.len().div_ceil(10)).map(|bin| {
        let gap = bin.iter().map(|(confidence, truth)| {
            f64::from(confidence.probability) - f64::from(confidence.area == *truth)
        });
        gap.sum::<f64>().abs() / bin.len() as f64
    });
    let error = gaps.sum::<f64>() / 10.0;
    assert!(error <= 0.03, "{error}");

    // Each predicted user has a distribution, and the cross-fitted distributions are calibrated.
    let distributions = predictions.get_distributions(LEARNED).iter().flatten();
    assert_eq!(distributions.clone().count(), sorted.len());
    assert!(
        distributions
            .map(|it| it.iter_cells().map(|(_, p)| p).sum::<f64>())
            .all(|sum| (sum - 1.0).abs() < 1e-3)
    );
    let gaps = predictions.get_cross_fitted(LEARNED).iter().filter_map(|(user, distribution)| {
        let listed = distribution.as_ref()?.iter_cells().filter(|(cell, _)| matches!(cell, Cell::Area(_)));
        let (cell, probability) = listed.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(probability - f64::from(cell == Cell::Area(predictions.data.get_labels().get(*user)?)))
    });
    let gap = gaps.clone().sum::<f64>() / gaps.count() as f64;
    assert!(gap.abs() <= 0.03, "{gap}");
}

#[test]
fn abstains_below_min_confidence() {
    let prediction =
        predict_learned(&build_dataset(&generate_network(1500, 0.7), PostPlacesBuilder::default()), 0.2);
    let kinds = prediction
        .iter_outcomes(LEARNED)
        .filter_map(|row| Some((row.confidence?.probability >= 0.2, row.estimate.err())))
        .unique_by(|&(is_confident, abstention)| (is_confident, abstention.is_some()));
    assert_eq!(
        kinds.sorted_by_key(|&(is_confident, _)| is_confident).collect_vec(),
        [(false, Some(Abstention::NotSureEnough)), (true, None)]
    );
}

#[test]
fn posts_locate_isolated_users_without_fitted_model() {
    let atlas = Atlas::get_japan();
    let mut places = PostPlacesBuilder::with_gazetteer(DICTIONARY.clone(), &atlas);
    let [hakodate, naha] =
        ["01202", "47201"].map(|code| atlas.table().find_by_code(code).expect("the code is in the atlas"));
    (0..8).for_each(|_| places.add_text("writer", "函館市は雪です"));
    places.add_geotags("tagger", naha, 2);
    let dataset = build_dataset(&generate_network(80, 0.5), places);
    let predictions = predict_learned(&dataset, 0.0);
    assert_eq!(predictions.get_first_summary().fit, Some(Fit::Fixed));
    for (name, home, evidence) in
        [("writer", hakodate, Evidence::AllNames), ("tagger", naha, Evidence::Geotags)]
    {
        let user = predictions.data.find_case(name).expect("posts add their users");
        let (_, breakdown) =
            expect_user_explanation(block_on(predictions.explain_case(LEARNED, user, &NoProgress)))
                .methods
                .remove(0);
        assert_eq!((breakdown.estimate, breakdown.influences[0].evidence), (Ok(home), evidence));
    }
}

#[test]
fn words_locate_user_and_pseudonymization_removes_them() {
    let (atlas, mut places, mut builder) =
        (Atlas::get_japan(), PostPlacesBuilder::default(), idokoro_engine::DatasetBuilder::default());
    let towns = [("01202", "snow"), ("13113", "crossing"), ("47201", "haisai")];
    let towns =
        towns.map(|(code, word)| (atlas.table().find_by_code(code).expect("the code is in the atlas"), word));
    for (number, (home, word)) in towns.repeat(40).into_iter().enumerate() {
        builder.add_label(&format!("u{number}"), home);
        places.add_text(&format!("u{number}"), &format!("good morning {word}"));
    }
    places.add_text("islander", "Haisai! Good morning @snow");
    places.add_text("anyone", "good morning");
    builder.add_post_places(places);
    let predictions = predict_learned(&builder.build(atlas, idokoro_areas::Formula::Hubeny, false).0, 0.0);

    let explain_user = |name| {
        let user = predictions.data.find_case(name).expect("words add their users");
        expect_user_explanation(block_on(predictions.explain_case(LEARNED, user, &NoProgress)))
    };
    let (_, islander) = &explain_user("islander").methods[0];
    assert_eq!(islander.estimate, Ok(towns[2].0));
    assert_eq!(islander.words.iter().map(|word| &word.word).collect::<Vec<_>>(), ["haisai"]);
    assert_eq!(explain_user("islander").pseudonymize(&|_| String::new()).methods[0].1.words, []);
    assert_eq!(explain_user("anyone").methods[0].1.estimate, Err(Abstention::NoEvidence));
}

#[test]
fn sampling_keeps_labelled_followee_among_many_followers() {
    let (hub, followee) = (0, 1500);
    let mut homes = vec![None; 3002];
    homes[followee] = Some(4);
    let followers = (1..homes.len()).filter(|&user| user != followee).map(|user| (user, hub));
    let dataset = TestGraph { follows: followers.chain([(hub, followee)]).collect(), homes }.to_dataset();
    for relation in [Relation::Followee, Relation::Linked] {
        let variant = Method::LEARNED.with_relation(relation);
        let outcome = run_prediction(dataset.clone(), &ExperimentConfig::default(), variant)
            .iter_outcomes(variant)
            .nth(hub);
        assert_eq!(outcome.map(|outcome| outcome.estimate), Some(Ok(AreaId::new(4))), "{relation}");
    }
}
