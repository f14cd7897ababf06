//! Tests that no method beats chance on random labels, in accuracy or in predicted probability.

use std::fs;

use idokoro_engine::setting::SettingValue;
use idokoro_engine::{Method, Task};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tempfile::TempDir;

use crate::{parse_json, run_expect_success};

const AREAS: [&str; 10] =
    ["01101", "04101", "13101", "15101", "23101", "27102", "34101", "37201", "40131", "47201"];
const CHANCE_ACCURACY: f64 = 0.1;
/// The tolerance: over three standard errors of a proportion, for the 700 or more distinct cases per test.
const MARGIN: f64 = 0.04;
const ROW_COUNT: usize = 2000;

#[derive(Clone)]
struct Row {
    id: usize,
    user: usize,
    minute: usize,
    area: &'static str,
}

/// A layout of the rows in a posts file.
struct Layout {
    name: &'static str,
    has_ids: bool,
    user_count: usize,
    transform_rows: fn(Vec<Row>) -> Vec<Row>,
}

const LAYOUTS: [Layout; 9] = [
    Layout { name: "with ids", has_ids: true, user_count: 100, transform_rows: |rows| rows },
    Layout { name: "without ids", has_ids: false, user_count: 100, transform_rows: |rows| rows },
    Layout { name: "tied", has_ids: false, user_count: 10, transform_rows: equalize_times },
    Layout {
        name: "tied, by one user",
        has_ids: false,
        user_count: 1,
        transform_rows: |rows| sort_by_area(equalize_times(rows)),
    },
    Layout {
        name: "tied and sorted by area",
        has_ids: false,
        user_count: 100,
        transform_rows: |rows| sort_by_area(equalize_times(rows)),
    },
    Layout {
        name: "numbered by area",
        has_ids: true,
        user_count: 100,
        transform_rows: |rows| renumber_rows(sort_by_area(equalize_times(rows))),
    },
    Layout { name: "listed twice", has_ids: false, user_count: 100, transform_rows: duplicate_rows },
    Layout {
        name: "listed twice with one id",
        has_ids: true,
        user_count: 100,
        transform_rows: duplicate_rows,
    },
    Layout {
        name: "listed twice with two ids",
        has_ids: true,
        user_count: 100,
        transform_rows: |rows| renumber_rows(duplicate_rows(rows)),
    },
];

fn equalize_times(rows: Vec<Row>) -> Vec<Row> {
    rows.into_iter().map(|row| Row { minute: 0, ..row }).collect()
}

fn sort_by_area(rows: Vec<Row>) -> Vec<Row> {
    rows.into_iter().sorted_by_key(|row| row.area).collect()
}

fn duplicate_rows(rows: Vec<Row>) -> Vec<Row> {
    [rows.clone(), rows].concat()
}

fn renumber_rows(rows: Vec<Row>) -> Vec<Row> {
    rows.into_iter().enumerate().map(|(id, row)| Row { id, ..row }).collect()
}

/// Creates a directory with random posts in `layout`, and random edges between their users.
fn create_random_dataset(layout: &Layout) -> TempDir {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let create_row = |id| Row {
        id,
        user: id % layout.user_count,
        minute: id / layout.user_count,
        area: AREAS[rng.random_range(0..10)],
    };
    let rows = (layout.transform_rows)((0..ROW_COUNT).map(create_row).collect());
    let lines = rows.iter().map(|Row { id, user, minute, area }| {
        let id = if layout.has_ids { format!("p{id},") } else { String::new() };
        format!("{id}u{user},2020-01-01T{:02}:{:02}:00Z,{area}\n", minute / 60, minute % 60)
    });
    let header = if layout.has_ids { "id,user,time,area\n" } else { "user,time,area\n" };
    let mut draw_user = || rng.random_range(0..layout.user_count);
    let follows = (0..8 * layout.user_count).map(|_| format!("u{},u{}\n", draw_user(), draw_user()));

    let directory = TempDir::new().expect("a temporary directory can be created");
    let write =
        |name, text: String| fs::write(directory.path().join(name), text).expect("writing the file succeeds");
    write("posts.csv", header.to_owned() + &lines.collect::<String>());
    write("edges.csv", "source,target\n".to_owned() + &follows.collect::<String>());
    directory
}

/// Asserts that each result in `report` has an accuracy and a mean predicted probability near chance or below.
#[track_caller]
fn assert_no_better_than_chance(task: Task, report: &str, case: &str) {
    let results = parse_json(report)["results"].as_array().cloned().unwrap_or_default();
    assert!(!results.is_empty(), "{case}");
    for result in results {
        let [correct_count, tested_count] =
            ["right", "tested"].map(|key| result[key].as_f64().expect("the count is present"));
        let accuracy = match task {
            Task::Homes => correct_count / tested_count,
            Task::Posts => result["accuracy"].as_f64().expect("posts have an accuracy"),
        };
        assert!(accuracy <= CHANCE_ACCURACY + MARGIN, "{case}: {} is right for {accuracy}", result["method"]);

        let method = Method::parse_text(result["method"].as_str().expect("the name is present"))
            .expect("the method name is valid");
        if !method.get_info().gives_probabilities {
            assert_eq!(result.get("calibration"), Some(&Value::Null), "{case}: {method}");
            continue;
        }
        // A method that abstains on every case states no probability.
        if result["answered"] == 0 {
            continue;
        }
        let bins = result["calibration"]["bins"].as_array().expect("the result has a calibration");
        assert!(!bins.is_empty(), "{case}: {method}");
        let get_probability = |bin: &Value| bin["stated"].as_f64().expect("a bin has a probability");
        let mean_probability = bins.iter().map(get_probability).sum::<f64>() / bins.len() as f64;
        assert!(
            mean_probability <= CHANCE_ACCURACY + 2.0 * MARGIN,
            "{case}: {} claims {mean_probability}",
            result["method"]
        );
    }
}

fn evaluate_posts(directory: &TempDir, extra_options: &str) -> String {
    let methods = Task::Posts.get_methods().iter().join(",");
    let options = format!("--method {methods} --alpha 10 --regions municipality --labelled 0.3 --json");
    run_expect_success(directory, &format!("posts evaluate --posts posts.csv {options} {extra_options}"))
}

#[test]
fn row_layout_does_not_leak_post_areas() {
    for layout in &LAYOUTS {
        assert_no_better_than_chance(
            Task::Posts,
            &evaluate_posts(&create_random_dataset(layout), "--split post"),
            layout.name,
        );
    }
}

#[test]
fn homes_derived_from_posts_do_not_leak_post_areas() {
    let directory = create_random_dataset(&Layout { user_count: 400, ..LAYOUTS[0] });
    run_expect_success(&directory, "homes label --posts posts.csv --out labels.csv");
    for extra_options in ["--split post", "--split user", "--split user --edges edges.csv"] {
        assert_no_better_than_chance(
            Task::Posts,
            &evaluate_posts(&directory, &format!("{extra_options} --labels labels.csv")),
            extra_options,
        );
    }

    let untagged = (0..400).map(|user| format!("q{user},u{user},2020-02-01T00:00:00Z,\n"));
    let posts = crate::read_file(&directory, "posts.csv") + &untagged.collect::<String>();
    fs::write(directory.path().join("posts.csv"), posts).expect("writing the file succeeds");
    let rows = run_expect_success(
        &directory,
        "posts predict --posts posts.csv --labels labels.csv --regions municipality --json",
    );
    let mean_probability =
        rows.lines().filter_map(|row| parse_json(row)["probability"].as_f64()).sum::<f64>() / 400.0;
    assert!(
        (CHANCE_ACCURACY..=CHANCE_ACCURACY + 2.0 * MARGIN).contains(&mean_probability),
        "predictions claim {mean_probability}"
    );
}

#[test]
fn no_method_beats_chance_on_random_homes() {
    let methods = Task::Homes.get_methods().iter().filter(|method| !method.get_info().is_oracle).join(",");
    for layout in [&LAYOUTS[0], &LAYOUTS[4], &LAYOUTS[6]] {
        let directory = create_random_dataset(&Layout { user_count: ROW_COUNT, ..*layout });
        let options =
            format!("--method {methods} --relation followee,linked --validation loo,kfold:3 --json");
        let report = run_expect_success(
            &directory,
            &format!("homes evaluate --edges edges.csv --posts posts.csv --min-posts 1 {options}"),
        );
        assert_no_better_than_chance(Task::Homes, &report, layout.name);
    }
}
