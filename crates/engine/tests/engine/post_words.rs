//! Tests the evidence from words and concurrent posts in `fused`, on posts with one injected signal or none.

use idokoro_areas::{Atlas, Formula};
use idokoro_engine::posts::{CorpusBuilder, NewPost, PostExplanation, UnixSeconds};
use idokoro_engine::{
    CaseExplanation, Evaluation, Evidence, ExperimentConfig, Method, Metric, NoProgress, SplitBy,
};
use itertools::Itertools;
use pollster::block_on;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const TOWNS: [(&str, &str); 4] =
    [("01101", "snow"), ("13113", "crossing"), ("27102", "octopus"), ("47201", "reef")];
const AUTHOR_COUNT: usize = 800;
const SECONDS_PER_DAY: i64 = 86_400;

/// Evaluates `fused` on authors in random towns. `generate_posts` maps a town index to an author's post times and
/// texts.
fn evaluate_generated_posts(
    generate_posts: impl Fn(usize, &mut ChaCha8Rng) -> Vec<(i64, String)>,
) -> Evaluation {
    let (atlas, mut builder, mut rng) =
        (Atlas::get_japan(), CorpusBuilder::default(), ChaCha8Rng::seed_from_u64(1));
    let mut row = 0;
    for author in (0..AUTHOR_COUNT).map(|author| format!("u{author}")) {
        let town = rng.random_range(0..TOWNS.len());
        for (time, text) in generate_posts(town, &mut rng) {
            let (time, area) = (Some(UnixSeconds(time)), atlas.table().find_by_code(TOWNS[town].0));
            row += 1;
            builder.add_post(row, NewPost { id: None, author: Some(&author), time, text: &text, area });
        }
    }
    let data = block_on(builder.build(atlas, Formula::Hubeny, None, None, &NoProgress))
        .expect("NoProgress never cancels");
    let study = ExperimentConfig {
        methods: vec![Method::FUSED],
        labelled: 0.5,
        split_by: SplitBy::User,
        ..ExperimentConfig::default()
    };
    crate::fixtures::run_evaluation(data, &study)
}

fn sample_time(rng: &mut ChaCha8Rng) -> i64 {
    rng.random_range(0..400 * SECONDS_PER_DAY)
}

fn generate_filler_text(rng: &mut ChaCha8Rng) -> String {
    (0..6).map(|_| format!("w{}", rng.random_range(0..200))).join(" ")
}

fn get_metric(evaluation: &Evaluation, metric: Metric) -> f64 {
    let result = evaluation.report.validation_results[0].get_result(Method::FUSED.into());
    result.and_then(|result| result.get_value(metric)).expect("the metric was measured")
}

/// Explains the first tested post that has text if `has_text` is set, or that has none otherwise.
fn explain_first_post(evaluation: &Evaluation, has_text: bool) -> PostExplanation {
    let mut tested = evaluation.iter_outcomes(0, Method::FUSED.into()).map(|outcome| outcome.case);
    let post = tested
        .find(|&post| evaluation.data.get_cases().get_text(post).is_empty() != has_text)
        .expect("the value is present");
    match block_on(evaluation.explain_case(0, Method::FUSED.into(), post, &NoProgress)) {
        Some(CaseExplanation::Post(explanation)) => explanation,
        other => panic!("expected a post's explanation, got {other:?}"),
    }
}

#[test]
fn words_locate_post_and_following_empty_post() {
    let evaluation = evaluate_generated_posts(|town, rng| {
        let time = sample_time(rng);
        vec![(time, format!("{} {}", generate_filler_text(rng), TOWNS[town].1)), (time + 600, String::new())]
    });
    assert!(get_metric(&evaluation, Metric::Accuracy) > 0.95);

    let with_text = explain_first_post(&evaluation, true);
    assert!(
        with_text.post.text.ends_with(&with_text.words[0].word) && with_text.words[0].lift > 2.0,
        "{:?}",
        with_text.words
    );
    assert_eq!(with_text.pseudonymize(&|_| String::new(), &|_| String::new()).words, []);
    let without_text = explain_first_post(&evaluation, false);
    assert!(matches!(without_text.influences[0].evidence, Evidence::RecentWords | Evidence::AllWords));
    assert_eq!(without_text.words, []);
}

#[test]
fn concurrent_posts_locate_post_by_time() {
    let evaluation = evaluate_generated_posts(|town, rng| {
        vec![(town as i64 * 100 * SECONDS_PER_DAY + sample_time(rng) / 8, String::new())]
    });
    assert!(get_metric(&evaluation, Metric::Accuracy) > 0.95);
    assert_eq!(explain_first_post(&evaluation, false).influences[0].evidence, Evidence::Crowd);
}

#[test]
fn abstains_on_uninformative_words_and_times() {
    let evaluation = evaluate_generated_posts(|_, rng| {
        (0..3).map(|_| (sample_time(rng), generate_filler_text(rng))).collect()
    });
    assert_eq!(get_metric(&evaluation, Metric::Coverage), 0.0);
}
