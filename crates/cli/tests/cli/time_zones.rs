//! Tests `--time-zone`, its defaults, and how run records store it.

use std::fs;

use idokoro_schema::Record;
use tempfile::TempDir;

use crate::{get_fixture_directory, parse_json, read_file, run_expect_failure, run_expect_success};

const EVALUATE: &str = "posts evaluate --posts posts.csv --atlas world --method most-common --labelled 0.5";

fn copy_austin_posts() -> TempDir {
    let directory = TempDir::new().expect("a temporary directory can be created");
    let source = get_fixture_directory("reproductions").join("austin-times.csv");
    fs::copy(source, directory.path().join("posts.csv")).expect("the fixture exists");
    directory
}

#[test]
fn both_tasks_default_to_the_offset_of_the_times_on_the_world_atlas() {
    let directory = copy_austin_posts();
    let homes = "homes evaluate --posts posts.csv --atlas world --min-posts 1 --method most-common";
    for command in [EVALUATE, homes] {
        let report = parse_json(&run_expect_success(&directory, &format!("{command} --json")));
        assert_eq!(report["import"]["time_zone"], "-05:00", "{command}");
    }
}

#[test]
fn explanation_shows_local_time_and_zone_name() {
    let directory = copy_austin_posts();
    run_expect_success(&directory, &format!("{EVALUATE} --predictions tested.jsonl"));
    let tested = parse_json(read_file(&directory, "tested.jsonl").lines().next().expect("a post was tested"));
    let post = tested["post"].as_str().expect("the post has an id");
    let output =
        run_expect_success(&directory, &format!("{EVALUATE} --time-zone europe/berlin --explain {post}"));
    assert!(output.contains("Time (Europe/Berlin)") && output.contains("2024-07-04 19:00"), "{output}");
}

#[test]
fn record_stores_time_zone() {
    let directory = copy_austin_posts();
    run_expect_success(&directory, &format!("{EVALUATE} --time-zone -6 --record run.json"));
    assert_eq!(
        parse_json(&run_expect_success(&directory, "replay run.json --json"))["import"]["time_zone"],
        "-06:00"
    );
}

#[test]
fn legacy_records_default_to_japan_offset() {
    let read_zone = |name: &str| {
        let input =
            idokoro::open_input(&get_fixture_directory("records").join(name)).expect("the fixture exists");
        Record::from_input(input).expect("the record is valid").setup.time_zone.map(String::from)
    };
    assert_eq!(read_zone("v4-world.json").as_deref(), Some("+09:00"));
    assert_eq!(read_zone("v3-paper-own-areas.json").as_deref(), Some("+09:00"));
    assert_eq!(read_zone("v2-posts-evaluate.json"), None);
}

#[test]
fn reports_unknown_time_zone() {
    let directory = copy_austin_posts();
    let message = run_expect_failure(&directory, &format!("{EVALUATE} --time-zone America/Austin"));
    assert!(message.contains("no time zone named “America/Austin”"), "{message}");
}
