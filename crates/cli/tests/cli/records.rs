//! Tests how `replay` compares its results with a run record.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    INPUT_OPTIONS, create_synthetic_dataset, decode_utf8, get_fixture_directory, parse_json, read_file,
    run_cli, run_expect_failure, run_expect_success,
};

fn record_run(job: &str) -> TempDir {
    let directory = create_synthetic_dataset();
    run_expect_success(&directory, &format!("{job} {INPUT_OPTIONS} --record run.json"));
    directory
}

/// Applies `change` to the run record in `directory` and replays it. Returns the exit status and standard error.
fn replay_modified_record(directory: &TempDir, change: impl FnOnce(&mut Value)) -> (Option<i32>, String) {
    let mut record = parse_json(&read_file(directory, "run.json"));
    change(&mut record);
    fs::write(directory.path().join("changed.json"), record.to_string()).expect("writing the file succeeds");
    let output = run_cli(directory, "replay changed.json");
    (output.status.code(), decode_utf8(&output.stderr))
}

fn set_distance_decision_rule(record: &mut Value) {
    record["job"]["study"]["aim"] = json!("distance");
}

#[test]
fn replay_detects_different_predictions_with_equal_totals() {
    let directory = record_run("homes predict");
    let (status, stderr) = replay_modified_record(&directory, |_| {});
    assert!(status == Some(0) && stderr.contains("identical"), "{stderr}");
    let (status, stderr) = replay_modified_record(&directory, set_distance_decision_rule);
    assert!(status == Some(1) && stderr.contains("result for learned/linked differs"), "{stderr}");
}

#[test]
fn replay_detects_missing_and_extra_results() {
    let directory = record_run("homes evaluate");
    let changes: [fn(&mut Value); 2] = [
        |record| record["results"] = json!([]),
        |record| record["job"]["study"]["relations"] = json!(["mutual"]),
    ];
    for change in changes {
        let (status, stderr) = replay_modified_record(&directory, change);
        assert!(status == Some(1) && stderr.contains("no such result"), "{stderr}");
    }
}

#[test]
fn replay_attributes_difference_to_revision() {
    let directory = record_run("homes predict");
    for (revision, expected) in
        [("/results/0/revision", "the method"), ("/revisions/japan", "the built-in areas")]
    {
        let reset_revision =
            |record: &mut Value| *record.pointer_mut(revision).expect("the record has the field") = json!(0);
        let (status, stderr) = replay_modified_record(&directory, |record| {
            reset_revision(record);
            set_distance_decision_rule(record);
        });
        assert!(
            status == Some(0) && stderr.contains(&format!("revised since: {expected}. Recorded: ")),
            "{stderr}"
        );
        assert!(
            replay_modified_record(&directory, reset_revision).1.contains("identical"),
            "the same answers need no excuse"
        );
    }
}

#[test]
fn replay_reports_every_modified_file() {
    let directory = record_run("homes evaluate");
    for file in ["edges.tsv", "labels.tsv"] {
        fs::write(directory.path().join(file), read_file(&directory, file) + "\n")
            .expect("writing the file succeeds");
    }
    let stderr = run_expect_failure(&directory, "replay run.json");
    assert!(stderr.contains("edges.tsv differs") && stderr.contains("labels.tsv differs"), "{stderr}");
}

#[test]
fn legacy_prediction_record_is_not_reported_as_identical() {
    let stderr =
        decode_utf8(&run_cli(get_fixture_directory("records"), "replay v2-homes-predict.json").stderr);
    assert!(stderr.contains("revised since") && !stderr.contains("identical"), "{stderr}");
}

#[test]
fn paper_methods_on_custom_areas_replay_identically() {
    let stderr =
        decode_utf8(&run_cli(get_fixture_directory("records"), "replay v3-paper-own-areas.json").stderr);
    assert!(stderr.contains("identical"), "{stderr}");
}

#[test]
fn a_stored_record_of_a_fitted_model_replays() {
    let output = run_cli(get_fixture_directory("records"), "replay v3-learned-fitted.json");
    let stderr = decode_utf8(&output.stderr);
    assert!(output.status.success() && stderr.contains("fitted to"), "{stderr}");
}

#[test]
fn imported_predictions_on_fixed_split_replay_identically() {
    let stderr = decode_utf8(&run_cli(get_fixture_directory("records"), "replay v4-compared.json").stderr);
    assert!(stderr.contains("identical"), "{stderr}");
}
