//! Tests the prediction of posts without any geotag. A language model wrote the sentences and their labels.

use idokoro_areas::{Atlas, Formula};
use idokoro_engine::posts::{CorpusBuilder, NewPost};
use idokoro_engine::{ExperimentConfig, Method, NoProgress};
use itertools::Itertools;
use pollster::block_on;

use crate::fixtures::DICTIONARY;

/// Returns the predicted area code for each of `texts`, or an empty string for an abstention.
fn predict_area_codes(texts: &[String]) -> Vec<String> {
    let (atlas, mut builder) = (Atlas::get_japan(), CorpusBuilder::default());
    for (row, text) in (1..).zip(texts) {
        builder.add_post(row, NewPost { text, ..NewPost::default() });
    }
    let posts = block_on(builder.build(atlas.clone(), Formula::Hubeny, Some(&DICTIONARY), None, &NoProgress));
    let study = ExperimentConfig { methods: vec![Method::FUSED], ..ExperimentConfig::default() };
    let data = idokoro_engine::Data::from(posts.expect("NoProgress never cancels"));
    let prediction = block_on(data.predict(&study, &NoProgress)).expect("fused needs no label");
    let cases = prediction.data.get_cases();
    let outcomes = prediction
        .iter_outcomes(Method::FUSED.into())
        .sorted_by_key(|outcome| cases.get_sort_key(outcome.case));
    outcomes
        .map(|outcome| outcome.estimate.map_or(String::new(), |area| atlas.table()[area].code.clone()))
        .collect()
}

#[test]
fn locates_90_percent_of_well_known_landmarks() {
    let rows = include_str!("best-known.tsv").lines().filter(|line| !line.starts_with('#'));
    let landmarks = rows.map(|row| row.split_once('\t').expect("a row has two cells")).collect_vec();
    for sentence in ["{}", "今日は{}に来ています", "やっぱり{}はすごい"] {
        let predictions =
            predict_area_codes(&landmarks.iter().map(|(name, _)| sentence.replace("{}", name)).collect_vec());
        assert_eq!(predictions.len(), landmarks.len());
        let missed = landmarks
            .iter()
            .zip(&predictions)
            .filter(|((_, codes), predicted)| !codes.split(' ').contains(predicted.as_str()));
        let missed = missed.map(|((name, _), _)| name).collect_vec();
        println!("{sentence}: of {}, missed {missed:?}", landmarks.len());
        assert!(missed.len() * 10 <= landmarks.len());
    }
}

#[test]
fn resolves_ambiguous_name_from_same_post() {
    for (text, code) in [
        ("府中市です", "13206"),
        ("広島の府中市です", "34208"),
        ("長谷寺に来た。鎌倉は暑い", "14204"),
        ("長谷寺に来た。奈良は暑い", "29206"),
    ] {
        assert_eq!(predict_area_codes(&[text.into()]), [code], "{text}");
    }
}

#[test]
fn resolves_ambiguous_name_from_other_posts() {
    let texts = ["府中市です", "広島の府中市です", "眠い"];
    assert_eq!(predict_area_codes(&texts.map(String::from)), ["34208", "34208", ""]);
}
