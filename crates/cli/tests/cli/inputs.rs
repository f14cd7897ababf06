//! Tests realistic input files. Each directory in `tests/inputs` is one test case.
//!
//! A case holds any of `edges.*`, `labels.*`, `posts.*`, `areas.*` and `population.*`, and an `expected.json` with:
//!
//! - `homes`: a map from user to an area code, null for no estimate, or `"no row"`. Null if the run must fail.
//! - `places`: the same for posts, instead of `homes`.
//! - `options`: replaces the default options. `{tmp}` expands to a temporary directory.
//! - `stderr_contains`: substrings that standard error must contain, ignoring case.
//! - `or_stop`: a substring of an error message with which failure is also accepted.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::{get_fixture_directory, list_directory, parse_json};

struct Job {
    key: &'static str,
    command: &'static str,
    id_column: &'static str,
    options: &'static [&'static str],
}

const JOBS: [Job; 2] = [
    Job {
        key: "homes",
        command: "homes",
        id_column: "user",
        options: &["--method=majority-vote", "--relation=followee"],
    },
    Job { key: "places", command: "posts", id_column: "post", options: &["--regions=municipality"] },
];

/// Returns the list of strings under `key`, or `None` if `expected` lacks the key.
fn get_texts<'a>(expected: &'a Value, key: &str) -> Option<Vec<&'a str>> {
    let list = expected.get(key)?.as_array().expect("the value is a list");
    Some(list.iter().map(|text| text.as_str().expect("the list holds strings")).collect())
}

fn run_prediction(case: &Path, job: &Job, options: &[&str]) -> Output {
    let files = list_directory(case).into_iter().filter_map(|path| {
        let name = path.file_name()?.to_str()?;
        let (stem, _) = name.split_once('.').filter(|&(stem, _)| stem != "expected")?;
        Some(format!("--{stem}={name}"))
    });
    let output_directory = TempDir::new().expect("a temporary directory can be created");
    let options =
        options.iter().map(|option| option.replace("{tmp}", &output_directory.path().to_string_lossy()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_idokoro"));
    command.current_dir(case).args([job.command, "predict", "--json"]).args(files).args(options);
    command.output().expect("the command starts")
}

fn check_case(case: &Path) -> Result<(), String> {
    let expected = parse_json(&fs::read_to_string(case.join("expected.json")).expect("each case has one"));
    let job = JOBS.iter().find(|job| expected.get(job.key).is_some()).expect("the case has homes or places");
    let output = run_prediction(case, job, get_texts(&expected, "options").as_deref().unwrap_or(job.options));
    let (status, stderr) = (output.status.code(), String::from_utf8_lossy(&output.stderr));
    let stderr_contains = |text: &str| stderr.to_lowercase().contains(&text.to_lowercase());

    if status == Some(1) && expected["or_stop"].as_str().is_some_and(stderr_contains) {
        return Ok(());
    }
    if status != Some(expected[job.key].is_null().into()) {
        return Err(format!("exit status {status:?}: {stderr}"));
    }
    if let Some(text) =
        get_texts(&expected, "says").unwrap_or_default().into_iter().find(|text| !stderr_contains(text))
    {
        return Err(format!("“{text}” is not in: {stderr}"));
    }
    let rows: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(parse_json).collect();
    for (name, area) in expected[job.key].as_object().into_iter().flatten() {
        let row = rows.iter().find(|row| row[job.id_column] == **name);
        let actual =
            row.map_or("no row".into(), |row| row.get("area").expect("every row has an area").clone());
        if actual != *area {
            return Err(format!("{name} got {actual}, and not {area}"));
        }
    }
    Ok(())
}

#[test]
fn every_fixture_matches_expected_output() {
    let cases = list_directory(&get_fixture_directory("inputs"));
    assert!(cases.len() >= 72);
    let find_failure =
        |case: &PathBuf| check_case(case).err().map(|error| format!("{}: {error}", case.display()));
    let failures: Vec<_> = cases.iter().filter_map(find_failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
