//! End-to-end tests that run the compiled `idokoro` binary, and the helpers that they share.

mod aggregates;
mod annotated_rows;
mod chance;
mod changed_settings;
mod comparison;
mod dumps;
mod inputs;
mod keys;
mod local_words;
mod outputs;
mod pseudonyms;
mod read_options;
mod records;
mod regions;
mod screening;
mod time_zones;
mod totals;
mod unlocated;
mod world;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const INPUT_OPTIONS: &str = "--edges edges.tsv --labels labels.tsv";

fn get_fixture_directory(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

fn list_directory(directory: &Path) -> Vec<PathBuf> {
    fs::read_dir(directory)
        .expect("the directory exists")
        .map(|entry| entry.expect("the directory entry is readable").path())
        .collect()
}

fn run_cli(directory: impl AsRef<Path>, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_idokoro"));
    command.current_dir(directory).args(arguments.split(' ')).output().expect("the command starts")
}

fn decode_utf8(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Runs the binary in `directory`, asserts success, and returns its standard output.
#[track_caller]
fn run_expect_success(directory: impl AsRef<Path>, arguments: &str) -> String {
    let output = run_cli(directory, arguments);
    assert!(output.status.success(), "{}", decode_utf8(&output.stderr));
    decode_utf8(&output.stdout)
}

/// Runs the binary in `directory`, asserts exit status 1, and returns its standard error.
#[track_caller]
fn run_expect_failure(directory: impl AsRef<Path>, arguments: &str) -> String {
    let output = run_cli(directory, arguments);
    assert_eq!(output.status.code(), Some(1), "{}", decode_utf8(&output.stderr));
    decode_utf8(&output.stderr)
}

fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).expect("the text is valid JSON")
}

fn create_synthetic_dataset() -> TempDir {
    let directory = TempDir::new().expect("a temporary directory can be created");
    run_expect_success(
        &directory,
        "synth --users 600 --follows 8 --labelled 0.8 --posts 1500 --authors 40 --geotagged 0.8 --out .",
    );
    directory
}

fn read_file(directory: &TempDir, file: &str) -> String {
    fs::read_to_string(directory.path().join(file)).expect("the file was written")
}

#[test]
fn evaluation_defaults_to_the_papers_table_and_marks_synthetic_data() {
    let directory = create_synthetic_dataset();
    let report = parse_json(&run_expect_success(
        &directory,
        &format!("homes evaluate {INPUT_OPTIONS} --json --predictions out.csv"),
    ));
    assert_eq!(report["import"]["synthetic"], true);
    assert_eq!(
        [&report["results"], &report["comparisons"]].map(|list| list.as_array().map(Vec::len)),
        [Some(16), Some(240)]
    );

    let predictions = read_file(&directory, "out.csv");
    assert!(predictions.starts_with("\u{FEFF}user,method,relation,true_area,area,"));
    let rows = predictions.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let correct_count =
        rows.filter(|row| row[1..3] == ["probability-model", "followee"] && row[3] == row[4]).count();
    assert_eq!(report["results"][0]["recall"], correct_count as f64 / 480.0);
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let directory = TempDir::new().expect("a temporary directory can be created");
    run_expect_success(&directory, "synth --users 6000 --out .");
    let run_with_threads = |threads| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_idokoro"));
        command
            .current_dir(&directory)
            .env("RAYON_NUM_THREADS", threads)
            .args(format!("homes evaluate {INPUT_OPTIONS} --json").split(' '));
        parse_json(&decode_utf8(&command.output().expect("the command starts").stdout))
    };
    assert_eq!(run_with_threads("1"), run_with_threads("5"));
}

#[test]
fn whole_study_exports_all_tables_and_figures_without_ids() {
    let directory = create_synthetic_dataset();
    run_expect_success(
        &directory,
        &format!(
            "homes evaluate {INPUT_OPTIONS} --whole-study --lang ja --report report.html --figures figures"
        ),
    );
    for file in [
        "table-1b.tex",
        "table-2.md",
        "table-3.csv",
        "table-4.csv",
        "figure-2c.svg",
        "decay.svg",
        "sweep-f1.svg",
        "map-homes.svg",
    ] {
        let content = read_file(&directory, &format!("figures/{file}"));
        assert!(content.contains("合成データ") || content.contains(",synthetic"), "{file}");
    }
    let (report, labels) = (read_file(&directory, "report.html"), read_file(&directory, "labels.tsv"));
    assert!(report.contains("図4") && report.contains("Hironaka") && !report.contains("<script"));
    assert!(
        labels
            .lines()
            .skip(2)
            .filter_map(|line| line.split('\t').next())
            .take(50)
            .all(|id| !report.contains(id))
    );
}

#[test]
fn replay_reproduces_output_or_reports_mismatch() {
    let directory = create_synthetic_dataset();
    for job in [
        "posts evaluate --posts posts.tsv --labelled 0.1 --regions grid:0.5",
        "posts predict --posts posts.tsv --method fused,time-only",
        "homes predict --posts posts.tsv",
        "homes evaluate --validation kfold:3 --repeats 2 --decay fit --seed 9",
        "homes predict --method random-neighbor",
    ] {
        let first =
            run_expect_success(&directory, &format!("{job} {INPUT_OPTIONS} --json --record run.json"));
        assert_eq!(run_expect_success(&directory, "replay run.json --json"), first);
    }
    fs::write(directory.path().join("other.tsv"), read_file(&directory, "labels.tsv") + "1\t13101\n")
        .expect("writing the file succeeds");
    assert!(
        run_expect_failure(&directory, "replay run.json --labels other.tsv").contains("other.tsv differs")
    );

    let tampered = read_file(&directory, "run.json").replace("\"answered\": ", "\"answered\": 1");
    fs::write(directory.path().join("run.json"), tampered).expect("writing the file succeeds");
    assert!(
        run_expect_failure(&directory, "replay run.json")
            .contains("result for random-neighbor/linked differs")
    );
}

/// The fixture records were written by past releases, and must never be regenerated.
#[test]
fn records_of_every_format_version_still_replay() {
    let records = list_directory(&get_fixture_directory("records"))
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let replayed = records.map(|record| {
        run_expect_success(
            get_fixture_directory("records"),
            &format!("replay {}", record.file_name().unwrap_or_default().display()),
        )
    });
    assert!(replayed.count() >= 9);
}

#[test]
fn labels_from_posts_can_be_used_as_labels() {
    let directory = TempDir::new().expect("a temporary directory can be created");
    fs::write(
        directory.path().join("posts.csv"),
        "user,lat,lon\n".to_owned() + &"@a,43.0621,141.3544\n".repeat(5),
    )
    .expect("writing the file succeeds");
    fs::write(directory.path().join("edges.tsv"), "@p\t@a\n").expect("writing the file succeeds");
    run_expect_success(&directory, "homes label --posts posts.csv --out labels.xlsx");
    let row = parse_json(&run_expect_success(
        &directory,
        "homes predict --edges edges.tsv --labels labels.xlsx --json",
    ));
    assert_eq!([&row["user"], &row["area"]], ["@p", "01101"]);
}

#[test]
fn errors_suggest_a_fix_and_preserve_files() {
    let directory = create_synthetic_dataset();
    let labels = read_file(&directory, "labels.tsv");
    for (arguments, expected) in [
        ("evaluate --validation kfold:481", "Use at most 100 folds"),
        ("evaluate --validation labelled:0", "above 0 and below 1"),
        ("evaluate --method iterated-vote", "kfold:10"),
        ("evaluate --report ./labels.tsv", "is an input"),
        ("predict --out result.pdf", ".csv, .xlsx or .jsonl"),
        ("predict --method oracle", "Choose another method"),
    ] {
        let message = run_expect_failure(&directory, &format!("homes {arguments} {INPUT_OPTIONS}"));
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(read_file(&directory, "labels.tsv"), labels);

    fs::write(directory.path().join("edges.tsv"), "real\tdata\n").expect("writing the file succeeds");
    assert!(run_expect_failure(&directory, "synth --users 100 --out .").contains("is not synthetic"));
    assert_eq!(read_file(&directory, "edges.tsv"), "real\tdata\n");
}

#[test]
fn post_outputs_match_documented_schemas() {
    let directory = create_synthetic_dataset();
    let outputs =
        "--predictions tests.csv --metrics metrics.xlsx --report report.html --area-counts cells.geojson";
    let report = parse_json(&run_expect_success(
        &directory,
        &format!("posts evaluate --posts posts.tsv --labelled 0.1 --repeats 2 --json {outputs}"),
    ));
    let results = report["results"].as_array().expect("there are results");
    let variants: Vec<_> = results
        .iter()
        .map(|result| format!("{} {}", result["method"], result["alpha"]).replace('"', ""))
        .collect();
    let expected = "label-propagation 0.0,label-propagation 1.0,label-propagation 10.0,label-propagation 2147483647.0,\
        time-only null,svm null,most-common null,fused null";
    assert_eq!(variants.join(","), expected);
    assert!(results.iter().all(|result| {
        ["accuracy", "accuracy_with_place_names", "coverage", "accuracy_low"]
            .iter()
            .all(|key| result[key].is_f64())
    }));
    assert!(results[7]["calibration_error"].is_f64() && results[0]["converged"] == true);
    assert_eq!(
        parse_json(&read_file(&directory, "cells.geojson"))["features"].as_array().map(Vec::len),
        Some(552)
    );

    let lines = run_expect_success(
        &directory,
        "posts predict --posts posts.tsv --regions municipality --min-confidence 0.5 --json",
    );
    let rows: Vec<_> = lines.lines().map(parse_json).collect();
    assert_eq!(
        Some(rows.len() as u64),
        report["import"]["labelled_posts"].as_u64().map(|labelled| 1500 - labelled)
    );
    let (located, low_confidence): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row["area"].is_string());
    assert!(
        !located.is_empty()
            && located
                .iter()
                .all(|row| row["probability"].as_f64() >= Some(0.5) && row["area_3"].is_string())
    );
    assert!(
        !low_confidence.is_empty()
            && low_confidence
                .iter()
                .all(|row| row["reason"] == "not-sure-enough" && row.get("area_1") == Some(&Value::Null))
    );
}

#[test]
fn results_are_the_same_on_any_number_of_threads() {
    let directory = create_synthetic_dataset();
    for job in ["homes predict", "posts evaluate --posts posts.tsv --labelled 0.2"] {
        let [one, five] = ["1", "5"].map(|threads| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_idokoro"));
            command
                .current_dir(&directory)
                .env("RAYON_NUM_THREADS", threads)
                .args(format!("{job} {INPUT_OPTIONS} --json").split(' '));
            command.output().expect("the command starts").stdout
        });
        assert!(one.len() > 1000 && one == five, "{job}");
    }
}
