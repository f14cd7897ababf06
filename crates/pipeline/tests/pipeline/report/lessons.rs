//! Checks each lesson's model answer against the engine's results.

use std::io;
use std::sync::Arc;

use idokoro_areas::Lang;
use idokoro_engine::NoProgress;
use idokoro_engine::setting::SettingValue;
use idokoro_pipeline::FileProvider;
use idokoro_report::ItemBody;
use idokoro_report::lessons::{Clue, Lesson, LessonCache, LessonPage, LessonSettings, ToyNetwork};
use idokoro_schema::{Input, InputKind};
use idokoro_text::Dictionary;

struct DictionaryOnlyFiles;

impl FileProvider for DictionaryOnlyFiles {
    fn open(&self, _: InputKind, _: &str) -> io::Result<Input> {
        Err(io::ErrorKind::NotFound.into())
    }

    async fn load_dictionary(&self) -> Option<Arc<Dictionary>> {
        Some(Dictionary::load_built_in().into())
    }
}

fn build_page(cache: &LessonCache, settings: LessonSettings) -> LessonPage {
    pollster::block_on(cache.build_page(
        &settings,
        Lang::En,
        &idokoro_pipeline::LessonLoader { files: &DictionaryOnlyFiles, sink: &NoProgress },
        &NoProgress,
    ))
    .expect("the lesson builds")
}

fn build_uncached_page(lesson: Lesson, sliders: [Option<usize>; 2], network: ToyNetwork) -> LessonPage {
    build_page(&LessonCache::default(), LessonSettings { lesson, sliders, network, clues: Vec::new() })
}

/// Builds the page of `lesson` at each of `positions` of its first slider.
fn build_pages<const N: usize>(lesson: Lesson, positions: [usize; N]) -> [LessonPage; N] {
    let cache = LessonCache::default();
    positions.map(|position| {
        build_page(&cache, LessonSettings { lesson, sliders: [Some(position), None], ..Default::default() })
    })
}

/// Returns the remaining words of the row that starts with `prefix`, in the item at index `table`.
#[track_caller]
fn find_row(page: &LessonPage, table: usize, prefix: &str) -> Vec<String> {
    let ItemBody::Table(table) = &page.items[table].body else { panic!("the item is not a table") };
    let text = table.to_text();
    let row = text.lines().find_map(|line| line.strip_prefix(prefix)).expect("there is such a row");
    row.split_whitespace().map(|word| word.trim_matches(['[', ']', '*']).to_owned()).collect()
}

fn extract_numbers(sentence: &str) -> Vec<f64> {
    sentence.split([' ', '%']).filter_map(|word| word.replace(',', "").parse().ok()).collect()
}

#[test]
fn geometric_median_picks_b_until_user_five_moves() {
    let mut network = ToyNetwork::default();
    let get_estimates = |page: &LessonPage| {
        ["Majority vote", "Geometric median"].map(|method| find_row(page, 0, method).remove(0))
    };
    let start = build_uncached_page(Lesson::Estimators, [None; 2], network.clone());
    assert_eq!(get_estimates(&start), ["A", "B"]);
    assert_eq!(["A ", "B "].map(|town| find_row(&start, 1, town).remove(1)), ["140", "130"]);
    assert!(start.finding.ends_with("A × 2, B × 1, C × 1, D × 1."));
    let percentages =
        ToyNetwork::TOWNS.map(|town| extract_numbers(&find_row(&start, 1, &format!("{town} "))[2])[0]);
    assert!((percentages.iter().sum::<f64>() - 100.0).abs() < 0.3, "{percentages:?}");
    network.homes[5] = 0;
    assert_eq!(get_estimates(&build_uncached_page(Lesson::Estimators, [None; 2], network)), ["A", "A"]);
}

#[test]
fn celebrities_reduce_followee_precision_and_follower_coverage() {
    let [none, maximum] = build_pages(Lesson::Celebrities, [0, 6]);
    let [before, after] = [&none, &maximum].map(|page| extract_numbers(&page.finding));
    assert!((before[0] - before[1]).abs() < 1.5 && after[0] > 1.25 * after[1], "{before:?} {after:?}");
    let coverage = |relation| find_row(&maximum, 0, relation).remove(1);
    assert!(coverage("Followers") < coverage("Followees"));
}

#[test]
fn precision_rises_until_five_votes_and_falls_at_six() {
    let steps = build_pages(Lesson::Metrics, [0, 1, 2, 3, 4, 5]).map(|page| extract_numbers(&page.finding));
    let [coverage, precision, recall, mean, median, answers, far] =
        std::array::from_fn(|figure| steps.each_ref().map(|step| step[figure]));
    assert!(precision[..5].is_sorted_by(|a, b| a < b) && precision[5] < precision[4], "{precision:?}");
    assert!([coverage, recall].iter().all(|falling| falling.is_sorted_by(|a, b| a > b)), "{steps:?}");
    assert!((25.0..=33.0).contains(&answers[5]), "{answers:?}");
    assert!((30.0..37.0).contains(&far[0]) && mean[0] > 2.0 * median[0], "{steps:?}");
}

#[test]
fn alpha_changes_post_three_and_post_nine_stays_unlabelled() {
    let [by_name, by_time] = [0, 3]
        .map(|alpha| build_uncached_page(Lesson::Propagation, [Some(7), Some(alpha)], ToyNetwork::default()));
    let estimate = |page, post| find_row(page, 0, post).remove(0);
    assert_eq!(
        [estimate(&by_name, "3 "), estimate(&by_time, "3 "), estimate(&by_time, "9 ")],
        ["Kyoto", "Hokkaido", "–"]
    );
    assert_eq!(extract_numbers(&by_time.finding), [30.0, 8.0, 9.0]);
}

#[test]
fn confidence_threshold_lowers_coverage_and_leaves_errors() {
    let [all, confident] = build_pages(Lesson::Exposure, [0, 6]);
    assert!(
        extract_numbers(&all.finding)[2] < 50.0 && extract_numbers(&all.introduction)[0] > 50.0,
        "{}",
        all.introduction
    );
    let finding = extract_numbers(&confident.finding);
    assert!(finding[0] == 60.0 && finding[1] < 20.0 && (50.0..90.0).contains(&finding[2]), "{finding:?}");
    assert!(!all.items.is_empty() && all.items.len() == confident.items.len());
    assert!(all.items.iter().zip(&confident.items).all(|(before, after)| before.body != after.body));
}

#[test]
fn each_clue_beats_baseline_and_combination_beats_each_clue() {
    let cache = LessonCache::default();
    let [none, words, mentions, profile, all] = [
        &[][..],
        &[Clue::Words],
        &[Clue::Mentions],
        &[Clue::Profile],
        &[Clue::Words, Clue::Mentions, Clue::Profile],
    ]
    .map(|clues| {
        let settings = LessonSettings { lesson: Lesson::Clues, clues: clues.into(), ..Default::default() };
        extract_numbers(&build_page(&cache, settings).finding)
    });
    let [area, prefecture] = [1, 2];
    let message = format!("{none:?} {words:?} {mentions:?} {profile:?} {all:?}");
    assert!(
        words[area] > profile[area] && profile[area] > mentions[area] && mentions[area] < 10.0,
        "{message}"
    );
    assert!(
        (25.0..35.0).contains(&mentions[prefecture]) && mentions[prefecture] > 2.0 * none[prefecture],
        "{message}"
    );
    for alone in [&words, &mentions, &profile] {
        assert!(alone[prefecture] > none[prefecture], "{message}");
        assert!([area, prefecture].iter().all(|&level| all[level] > 1.3 * alone[level]), "{message}");
    }
}

#[test]
fn round_trips_toy_network_and_rejects_invalid_text() {
    let mut network = ToyNetwork { subject: 9, ..ToyNetwork::default() };
    assert_eq!(ToyNetwork::parse_text(&network.to_text()), Ok(network.clone()));
    network.follows = Default::default();
    assert_eq!(ToyNetwork::parse_text("9.BAACDBBDCC."), Ok(network));
    for text in
        ["", "10.BAACDBBDCC.", "0.BAACDBBDC.", "0.BAACDBBDCE.", "0.BAACDBBDCC.012", "0.BAACDBBDCC.0あ"]
    {
        assert!(ToyNetwork::parse_text(text).is_err(), "{text}");
    }
}
