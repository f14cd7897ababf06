//! Tests every post method on synthetic timelines.

use std::collections::HashSet;
use std::sync::LazyLock;

use idokoro_areas::{AreaId, Atlas, Formula, Level};
use idokoro_engine::posts::{CorpusBuilder, NewPost, PostData, PostExplanation};
use idokoro_engine::synth::{Network, PostSettings, Settings, SyntheticPost, generate_posts};
use idokoro_engine::{
    Abstention, CaseExplanation, CaseId, Data, Evaluation, Evidence, ExperimentConfig, Fit, Goal, Job,
    Method, Metric, NoProgress, Outcome, RunError, SplitBy, Task, TooManyLabelsError, ValidationResult,
    Variant,
};
use itertools::Itertools;
use pollster::block_on;

use crate::fixtures::DICTIONARY;

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    block_on(Network::generate_graph(
        &Settings { users: 600, labelled: 1.0, ..Settings::new_sample() },
        &NoProgress,
    ))
    .expect("NoProgress never cancels")
});

/// Generates `posts` synthetic posts, each paired with its id.
fn generate_test_posts(posts: u32) -> Vec<(String, SyntheticPost<'static>)> {
    let generated = block_on(generate_posts(
        &NETWORK,
        &PostSettings { posts, authors: 60, ..PostSettings::default() },
        1,
        &NoProgress,
    ));
    (0..).map(|id: u32| id.to_string()).zip(generated.expect("NoProgress never cancels")).collect()
}

/// Builds the post data at prefecture level, with the follow graph of `network` if it is given.
fn build_post_data(posts: &[(String, SyntheticPost)], network: Option<&Network>) -> PostData {
    let (atlas, mut builder) =
        (Atlas::get_japan().merge_to_level(Level::Prefecture), CorpusBuilder::default());
    for (row, (id, post)) in (1..).zip(posts) {
        let area = atlas.find_containing_area(post.area).filter(|_| post.is_geotagged);
        builder.add_post(
            row,
            NewPost {
                id: Some(id),
                author: Some(post.author),
                time: Some(post.time),
                text: &post.text,
                area,
            },
        );
    }
    let network =
        network.map(|network| network.to_builder(&atlas).build(atlas.clone(), Formula::Hubeny, false).0);
    block_on(builder.build(atlas, Formula::Hubeny, Some(&DICTIONARY), network, &NoProgress))
        .expect("NoProgress never cancels")
}

fn build_default_config() -> ExperimentConfig {
    Job::new(Task::Posts, Goal::Evaluate).study
}

fn evaluate_posts(
    posts: &[(String, SyntheticPost)],
    network: Option<&Network>,
    study: &ExperimentConfig,
) -> Evaluation {
    crate::fixtures::run_evaluation(build_post_data(posts, network), study)
}

fn get_variant(evaluation: &Evaluation, row: usize) -> Variant {
    evaluation.report.validation_results[0].results[row].variant
}

fn iter_outcomes(evaluation: &Evaluation, row: usize) -> impl Iterator<Item = Outcome> {
    evaluation.iter_outcomes(0, get_variant(evaluation, row))
}

fn explain_post(evaluation: &Evaluation, row: usize, post: CaseId) -> PostExplanation {
    match block_on(evaluation.explain_case(0, get_variant(evaluation, row), post, &NoProgress)) {
        Some(CaseExplanation::Post(explanation)) => explanation,
        other => panic!("expected a post's explanation, got {other:?}"),
    }
}

fn format_predictions(evaluation: &Evaluation) -> Vec<String> {
    let results = evaluation.report.validation_results[0].results.iter().enumerate();
    let formatted_rows = results.map(|(row, result)| {
        let outcomes = iter_outcomes(evaluation, row).map(|outcome| {
            (evaluation.data.get_cases().get_name(outcome.case), outcome.estimate, outcome.confidence)
        });
        format!("{:?} {:?}", result.settings, outcomes.collect_vec())
    });
    formatted_rows.collect()
}

#[test]
fn test_geotags_do_not_affect_settings_weights_or_homes() {
    for split_by in [SplitBy::Post, SplitBy::User] {
        let (mut posts, study) = (
            generate_test_posts(1200),
            ExperimentConfig { labelled: 0.2, split_by, ..build_default_config() },
        );
        let before = evaluate_posts(&posts, Some(&NETWORK), &study);
        let fused = before.report.validation_results[0]
            .get_result(Method::FUSED.into())
            .and_then(|fused| fused.calibration.as_ref());
        assert!(matches!(fused.map(|fused| fused.fit), Some(Fit::Fitted(_))));

        // Also change the authors' home labels, as would happen if they were derived from the geotags.
        let tested: HashSet<_> =
            iter_outcomes(&before, 0).map(|outcome| before.data.get_cases().get_name(outcome.case)).collect();
        let mut network = NETWORK.clone();
        for (_, post) in posts.iter_mut().filter(|(id, _)| tested.contains(id.as_str())) {
            post.area = AreaId::new(0);
            network.homes[network.ids.iter().position(|id| id == post.author).expect("authors are users")] =
                Some(post.area);
        }
        assert!(
            format_predictions(&evaluate_posts(&posts, Some(&network), &study))
                == format_predictions(&before),
            "{split_by}"
        );
    }
}

#[test]
fn row_order_does_not_affect_results() {
    let (mut posts, study) =
        (generate_test_posts(800), ExperimentConfig { labelled: 0.15, repeats: 2, ..build_default_config() });
    let before = evaluate_posts(&posts, None, &study);
    posts.reverse();
    assert_eq!(evaluate_posts(&posts, None, &study).report, before.report);
}

#[test]
fn time_only_has_zero_coverage_when_split_by_user() {
    let study =
        ExperimentConfig { methods: vec![Method::TIME_ONLY], labelled: 0.3, ..build_default_config() };
    let coverage = |split_by| {
        evaluate_posts(&generate_test_posts(800), None, &ExperimentConfig { split_by, ..study.clone() })
            .report
            .validation_results[0]
            .results[0]
            .get_value(Metric::Coverage)
    };
    assert!(coverage(SplitBy::Post) > Some(0.3));
    assert_eq!(coverage(SplitBy::User), Some(0.0));
}

#[test]
fn fused_ranks_first_and_improves_with_follow_graph() {
    let (posts, study) = (
        generate_test_posts(1000),
        ExperimentConfig { labelled: 0.02, repeats: 3, ..build_default_config() },
    );
    let [without, with] = [None, Some(&*NETWORK)]
        .map(|network| evaluate_posts(&posts, network, &study).report.validation_results.remove(0));
    let fused = without.find_best_variant();
    let accuracy = |validation_result: &ValidationResult| {
        validation_result.get_result(fused)?.get_value(Metric::Accuracy)
    };
    assert_eq!(fused.method, Method::FUSED);
    assert!(
        with.find_best_result(Metric::Accuracy).map(|best| best.variant) == Some(fused)
            && accuracy(&with) > accuracy(&without)
    );
}

#[test]
fn explanation_path_ends_at_label_of_estimated_area() {
    let study = ExperimentConfig {
        methods: vec![Method::LABEL_PROPAGATION, Method::FUSED],
        alphas: vec![10.0],
        labelled: 0.1,
        ..build_default_config()
    };
    let evaluation = evaluate_posts(&generate_test_posts(600), None, &study);
    for outcome in iter_outcomes(&evaluation, 0).step_by(9) {
        let explanation = explain_post(&evaluation, 0, outcome.case);
        let source = explanation.path.last().map(|linked| &linked.post).filter(|post| post.is_training);
        assert_eq!(source.and_then(|post| post.truth), outcome.estimate.ok());
        assert!(
            explanation
                .links
                .iter()
                .all(|linked| linked.link.shares_a_name || linked.link.seconds_apart.is_some())
        );

        let influences = explain_post(&evaluation, 1, outcome.case).influences;
        let has_names = influences.iter().any(|influence| influence.evidence == Evidence::NamedPlaces);
        assert!(!has_names || !explanation.post.place_names.is_empty());
    }
}

/// Generates a corpus with one post per author, so that timelines give no evidence.
fn generate_one_post_per_author() -> Vec<(String, SyntheticPost<'static>)> {
    let authors = NETWORK.ids.iter().map(String::as_str);
    generate_test_posts(600)
        .into_iter()
        .zip(authors)
        .map(|((id, post), author)| (id, SyntheticPost { author, ..post }))
        .collect()
}

#[test]
fn author_place_names_exclude_target_text() {
    let without = vec![Evidence::NamedPlaces, Evidence::SameNames, Evidence::Words, Evidence::Crowd];
    let study =
        ExperimentConfig { methods: vec![Method::FUSED], labelled: 0.3, without, ..build_default_config() };
    let twice = [generate_one_post_per_author(), generate_one_post_per_author()].concat();
    for posts in [generate_one_post_per_author(), twice] {
        let evaluation = evaluate_posts(&posts, None, &study);
        assert!(
            iter_outcomes(&evaluation, 0)
                .any(|outcome| evaluation.data.get_cases().has_place_name(outcome.case))
        );
        for outcome in iter_outcomes(&evaluation, 0) {
            assert_eq!(explain_post(&evaluation, 0, outcome.case).influences, []);
        }
    }
}

#[test]
fn fused_abstains_without_evidence_and_accuracy_uses_fallback() {
    // These posts keep the times of their original timelines, so concurrent posts would locate them.
    let without = vec![Evidence::Crowd];
    let study =
        ExperimentConfig { methods: vec![Method::FUSED], labelled: 0.3, without, ..build_default_config() };
    let mut posts = generate_one_post_per_author();
    posts.iter_mut().for_each(|(_, post)| post.text = "おはよう".into());
    let evaluation = evaluate_posts(&posts, None, &study);
    let estimates = iter_outcomes(&evaluation, 0).map(|outcome| outcome.estimate).dedup().collect_vec();
    assert_eq!(estimates, [Err(Abstention::NoEvidence)]);
    let [fused, most_common] =
        [0, 1].map(|row| evaluation.report.validation_results[0].results[row].get_value(Metric::Accuracy));
    assert!(fused == most_common && fused > Some(0.0));

    posts[..100].iter_mut().for_each(|(_, post)| post.is_geotagged = false);
    let prediction = block_on(Data::from(build_post_data(&posts, None)).predict(&study, &NoProgress))
        .expect("the settings are valid");
    assert_eq!(prediction.get_first_summary().placed.unlocated, 100);
    assert_eq!(prediction.get_distributions(prediction.get_first_summary().variant), vec![None; 100]);
}

#[test]
fn breakdown_counts_distinct_authors() {
    let study =
        ExperimentConfig { methods: vec![Method::MOST_COMMON], labelled: 0.1, ..build_default_config() };
    let data = build_post_data(&generate_test_posts(1200), None);
    let evaluation = crate::fixtures::run_evaluation(data.clone(), &study);
    let (counts, mut concentrated_area_count) = (evaluation.compute_default_breakdown().counts, 0);
    let authors = counts.authors().expect("the data is of posts");
    for (area, (all, by_users)) in counts.areas.iter().zip(&authors.areas).enumerate() {
        let posts = iter_outcomes(&evaluation, 0).filter(|outcome| outcome.truth == Some(AreaId::new(area)));
        let users = posts.unique_by(|outcome| data.corpus.get_post(outcome.case).author).count();
        assert_eq!(by_users.residents.tested as usize, users);
        concentrated_area_count += usize::from(users < 3 && all.residents.tested >= 10);
    }
    assert!(concentrated_area_count > 0);
}

#[test]
fn method_over_label_limit_is_skipped_or_rejected() {
    let (data, limit) = (
        Data::from(build_post_data(&generate_test_posts(2400), None)),
        TooManyLabelsError { method: Method::SVM, labels: 2160, max: 2000 },
    );
    let evaluate =
        |methods| {
            block_on(data.evaluate(
                &ExperimentConfig { methods, labelled: 0.9, ..build_default_config() },
                &NoProgress,
            ))
        };
    assert_eq!(evaluate(vec![Method::SVM]).err(), Some(RunError::Impossible(limit.into())));
    let validation_result = evaluate(vec![Method::SVM, Method::TIME_ONLY])
        .expect("another method runs")
        .report
        .validation_results
        .remove(0);
    assert_eq!(
        validation_result.iter_variants().collect_vec(),
        [Method::TIME_ONLY.into(), Method::MOST_COMMON.into()]
    );
    assert_eq!(validation_result.skipped, [limit]);
}
