//! Tests imported predictions, fixed splits, and paired comparisons on the cases that both methods predict.

use std::fs;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    INPUT_OPTIONS, create_synthetic_dataset, decode_utf8, parse_json, read_file, run_cli, run_expect_failure,
    run_expect_success,
};

/// The length of one degree of longitude at the equator.
const KM_PER_DEGREE: f64 = 111.319_490_8;
const AREAS: &str = "code,name,lat,lon\nA,a,0,10\nB,b,0,11\nC,c,0,15\n";
const LABELS: &str = "user,lat,lon\nt1,0,10.1\nt2,0,11.1\nd,0,15\nx,0,10.1\ny,0,11.1\nz,0,15.1\nw,0,15.1\n";
const EDGES: &str = "source,target\nx,t1\ny,t1\nz,d\n";
const SPLIT: &str = "user,split\nt1,train\nt2,Train\nd,dev\nx,test\ny,test\nz,test\nw,test\nstranger,test\n";
const EVALUATE_COMMAND: &str = "homes evaluate --edges edges.csv --labels labels.csv --areas areas.csv \
    --method majority-vote --relation followee --validation split:split.csv";

fn write_file(directory: &TempDir, name: &str, text: impl AsRef<[u8]>) {
    fs::write(directory.path().join(name), text).expect("writing the file succeeds");
}

fn create_small_dataset(predictions: &str) -> TempDir {
    let directory = TempDir::new().expect("a temporary directory can be created");
    for (name, text) in
        [("areas", AREAS), ("labels", LABELS), ("edges", EDGES), ("split", SPLIT), ("mine", predictions)]
    {
        write_file(&directory, &format!("{name}.csv"), text);
    }
    directory
}

fn run_json_report(directory: &TempDir, arguments: &str) -> Value {
    parse_json(&run_expect_success(directory, &format!("{arguments} --json")))
}

fn find_result<'a>(report: &'a Value, method: &str) -> &'a Value {
    let mut rows = report["results"].as_array().into_iter().flatten();
    rows.find(|row| row["method"] == method).expect("the method has a row")
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!(
        value.as_f64().is_some_and(|value| (value - expected).abs() < 2e-3),
        "{value} against {expected}"
    );
}

#[test]
fn fixed_split_evaluates_only_test_cases_and_masks_dev_labels() {
    let report = run_json_report(&create_small_dataset(""), EVALUATE_COMMAND);
    let vote = find_result(&report, "majority-vote");
    assert_eq!([&vote["tested"], &vote["answered"], &vote["right"]], [4, 2, 1]);
}

#[test]
fn scores_raw_coordinates_outside_every_area() {
    let predictions = "user,lat,lon,pred_lat,pred_lon\nx,0,10.1,0,10.3\ny,0,11.1,0,12.1\nz,0,15.1,0,45.1\nw,0,15.1,,\nt1,0,10.1,0,10.1\n";
    let (directory, arguments) = (
        create_small_dataset(predictions),
        format!("{EVALUATE_COMMAND} --compare mine.csv --errors-to point"),
    );
    let report = run_json_report(&directory, &arguments);
    let imported = find_result(&report, "mine");
    assert_eq!([&imported["tested"], &imported["answered"], &imported["answers_for_training"]], [4, 3, 1]);
    assert_near(&imported["mean_error_km"], (0.2 + 1.0 + 30.0) / 3.0 * KM_PER_DEGREE);
    assert_near(&imported["median_error_km"], KM_PER_DEGREE);
    assert_near(&imported["recall_within_161_km"], 0.5);
    assert!(run_expect_success(&directory, &arguments).contains("mine has answers for cases that train: 1."));
}

#[test]
fn compares_two_methods_on_cases_that_both_predict() {
    let directory = create_small_dataset("user,area,probability\nx,A,0.9\ny,B,80%\nz,A,0.1\n");
    let report = run_json_report(
        &directory,
        &format!("{EVALUATE_COMMAND} --compare mine=mine.csv --head-to-head mine majority-vote"),
    );
    let pair = &report["head_to_head"][0];
    assert_eq!([&pair["both"], &pair["only_a"], &pair["only_b"]], [2, 1, 0]);
    assert_eq!([&pair["precision_a"], &pair["precision_b"]], [1.0, 0.5]);
    assert_near(&pair["mean_error_km_b"], KM_PER_DEGREE / 2.0);
    assert_near(&find_result(&report, "mine")["calibration_error"], (0.1 + 0.2 + 0.1) / 3.0);
    assert_eq!(report["comparisons"][0]["b"], "mine");
}

#[test]
fn rejects_invalid_prediction_and_split_files() {
    for (predictions, expected) in [
        ("user,area\nx,A\nx,B\n", "line 3: “x” has two different answers"),
        ("user,area,probability\nx,A,85\n", "line 2: “85” is no probability"),
        ("user,area\nX1,A\n", "These look like X1"),
        ("user,area,fold\nx,A,0\nx,B,1\n", "They count from 1"),
        ("user,area,fold\nx,A,1\nx,B,2\n", "answers for fold 2"),
    ] {
        let directory = create_small_dataset(predictions);
        let stderr = run_expect_failure(&directory, &format!("{EVALUATE_COMMAND} --compare mine.csv"));
        assert!(stderr.contains(expected), "{stderr}");
    }
    for (split, expected) in [
        ("user,split\nx,test\nx,train\n", "“x” is in two parts"),
        ("user,split\nx,tset\n", "“tset” is no part"),
        ("user,split\nx,test\n", "Labels marked train: 0"),
    ] {
        let directory = create_small_dataset("");
        write_file(&directory, "split.csv", split);
        assert!(run_expect_failure(&directory, EVALUATE_COMMAND).contains(expected), "{split}");
    }
    for names in ["learned=mine.csv", "a=mine.csv --compare a=mine.csv"] {
        let directory = create_small_dataset("user,area\nx,A\n");
        assert!(
            run_expect_failure(&directory, &format!("{EVALUATE_COMMAND} --compare {names}"))
                .contains("cannot name")
        );
    }
}

const JOBS: [(&str, &str); 4] = [
    ("majority-vote", "homes evaluate --relation linked --validation kfold:3"),
    ("learned", "homes evaluate --relation linked --validation labelled:0.5 --repeats 2"),
    ("time-only", "posts evaluate --posts posts.tsv --labelled 0.2 --repeats 2"),
    ("fused", "posts evaluate --posts posts.tsv --labelled 0.2 --regions municipality"),
];

#[test]
fn reimported_predictions_reproduce_metrics_and_replay() {
    let directory = create_synthetic_dataset();
    for (method, job) in JOBS {
        let job = format!("{job} {INPUT_OPTIONS} --method {method}");
        run_expect_success(&directory, &format!("{job} --predictions all.csv"));
        let estimates = read_file(&directory, "all.csv");
        write_file(
            &directory,
            "own.csv",
            estimates.lines().filter(|line| !line.contains("most-common")).join("\n"),
        );
        let report = run_json_report(
            &directory,
            &format!("{job} --compare own.csv --record run.json --report r.html --figures f"),
        );
        for key in
            ["answered", "right", "precision", "mean_error_km", "recall_within_161_km", "precision_low"]
        {
            assert_eq!(find_result(&report, "own")[key], find_result(&report, method)[key], "{job}: {key}");
        }
        assert_eq!(find_result(&report, "own")["answers_for_training"], 0);
        fs::rename(directory.path().join("own.csv"), directory.path().join("moved.csv"))
            .expect("renaming the file succeeds");
        let replayed = decode_utf8(&run_cli(&directory, "replay run.json --compare own=moved.csv").stderr);
        assert!(replayed.contains("identical"), "{replayed}");
    }
}

#[test]
fn exported_split_reproduces_results_as_fixed_split() {
    let directory = create_synthetic_dataset();
    for (method, job, random_split_options) in [
        ("learned", "homes evaluate --relation linked", "--validation labelled:0.5"),
        ("fused", "posts evaluate --posts posts.tsv", "--labelled 0.2"),
    ] {
        let job = format!("{job} {INPUT_OPTIONS} --method {method}");
        let before =
            run_json_report(&directory, &format!("{job} {random_split_options} --splits splits.csv"));
        let after =
            run_json_report(&directory, &format!("{job} --validation split:splits.csv --record run.json"));
        for key in ["tested", "right", "mean_error_km", "calibration_error"] {
            assert_eq!(find_result(&before, method)[key], find_result(&after, method)[key], "{job}: {key}");
        }
        assert!(decode_utf8(&run_cli(&directory, "replay run.json").stderr).contains("identical"), "{job}");
    }
}

#[test]
fn user_split_applies_to_posts_and_excludes_test_duplicates_from_training() {
    let directory = create_small_dataset("id,lat,lon\np3,0,11.3\n");
    let posts = "post,user,time,lat,lon\np1,u,2020-01-01T00:00Z,0,10\np2,u,2020-01-02T00:00Z,0,10\n\
        p3,v,2020-01-01T00:00Z,0,11.1\np4,v,2020-01-01T00:00Z,0,11.1\n";
    write_file(&directory, "posts.csv", posts);
    let job =
        "posts evaluate --posts posts.csv --areas areas.csv --method time-only --validation split:split.csv";
    write_file(&directory, "split.csv", "user,split\nu,train\nv,test\n");
    let by_user = run_json_report(&directory, &format!("{job} --compare mine.csv --errors-to point"));
    assert_eq!(find_result(&by_user, "mine")["tested"], 2);
    assert_near(&find_result(&by_user, "mine")["mean_error_km"], 0.2 * KM_PER_DEGREE);

    write_file(&directory, "split.csv", "post,split\np1,train\np3,test\np4,train\n");
    assert_eq!(find_result(&run_json_report(&directory, job), "time-only")["answered"], 0);
}

#[test]
fn unknown_head_to_head_row_fails_after_printing_the_results() {
    let directory = create_small_dataset("user,area\nx,A\n");
    let output = crate::run_cli(&directory, &format!("{EVALUATE_COMMAND} --head-to-head majorty-vote"));
    assert_eq!(output.status.code(), Some(1));
    assert!(crate::decode_utf8(&output.stderr).contains("majorty-vote"));
    assert!(crate::decode_utf8(&output.stdout).contains("Majority vote"));
}
