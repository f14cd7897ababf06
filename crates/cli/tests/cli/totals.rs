//! Tests the exported totals and their intervals. All data here is synthetic.

use std::fs;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    decode_utf8, get_fixture_directory, list_directory, parse_json, read_file, run_cli, run_expect_success,
};

/// Creates a directory with the files of `tests/reproductions`, and with `files`, each a name and its content.
fn create_directory(files: &[(&str, String)]) -> TempDir {
    let directory = TempDir::new().expect("the directory can be created");
    for path in list_directory(&get_fixture_directory("reproductions")) {
        fs::copy(&path, directory.path().join(path.file_name().expect("the path has a file name")))
            .expect("copying the file succeeds");
    }
    for (name, content) in files {
        fs::write(directory.path().join(name), content).expect("writing the file succeeds");
    }
    directory
}

fn create_csv(header: &str, row_count: usize, format_row: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}\n", (0..row_count).map(format_row).join("\n"))
}

/// Runs `command`, which ends in an option that takes a file, and returns the rows of that file.
fn write_rows(directory: &TempDir, command: &str) -> Vec<Value> {
    run_expect_success(directory, &format!("{command} out.jsonl"));
    read_file(directory, "out.jsonl").lines().map(parse_json).collect()
}

fn sum_column(rows: &[Value], column: &str, is_included: impl Fn(&Value) -> bool) -> f64 {
    rows.iter().filter(|row| is_included(row)).filter_map(|row| row[column].as_f64()).sum()
}

#[test]
fn coarse_label_keeps_its_user_in_its_prefecture_in_every_period() {
    let command =
        "homes predict --posts confined-posts.csv --labels confined-labels.csv --by month --min-count 0";
    let rows = write_rows(&create_directory(&[]), &format!("{command} --area-counts"));
    assert_eq!(rows.iter().map(|row| format!("{} {}", row["period"], row["parent"])).unique().count(), 2);
    for (period, parent) in [("2024-01", "Hokkaido"), ("2024-02", "Tokyo")] {
        let expected =
            sum_column(&rows, "expected", |row| row["period"] == period && row["parent"] == parent);
        assert!((expected - 500.0).abs() < 0.5, "{parent}: {expected}");
    }
}

#[test]
fn flows_use_labels_of_each_destination() {
    // Four in five visitors of Fukui are from Kanazawa, and four in five of Katsuyama from Toyama. A fifth are labelled.
    let get_home =
        |user: usize| if (user / 10).is_multiple_of(5) == user.is_multiple_of(2) { "16201" } else { "17201" };
    let posts =
        create_csv("user,area,text", 2000, |user| format!("u{user},{},hello", ["18201", "18206"][user % 2]));
    let labels = create_csv("user,area", 400, |user| format!("u{user},{}", get_home(user)));
    let directory = create_directory(&[("posts.csv", posts), ("labels.csv", labels)]);
    let rows =
        write_rows(&directory, "homes predict --posts posts.csv --labels labels.csv --min-count 0 --flows");
    for (place, home, true_count) in
        [("18201", "17201", 800.0), ("18201", "16201", 200.0), ("18206", "16201", 800.0)]
    {
        let row =
            rows.iter().find(|row| row["place"] == place && row["home"] == home).expect("the data has users");
        let [known, low, high] =
            ["known", "users_low", "users_high"].map(|it| row[it].as_f64().expect("a number"));
        assert!(
            5.0 * known == true_count && low < true_count && true_count < high && high - low < 150.0,
            "{row}"
        );
    }
}

#[test]
fn totals_without_labels_count_predictions_and_have_no_interval() {
    let posts = create_csv("id,text", 40, |post| {
        format!("{post},{}", if post < 10 { "那覇市に着いた" } else { "おはよう" })
    });
    let command = "posts predict --posts posts.csv --regions municipality --min-count 0 --area-counts";
    let rows = write_rows(&create_directory(&[("posts.csv", posts)]), command);
    assert!((sum_column(&rows, "expected", |_| true) - 10.0).abs() < 0.05);
    assert!(rows.iter().all(|row| row["expected_low"].is_null() && row["share_high"].is_null()));
    assert_eq!(sum_column(&rows, "placed", |row| row["code"] == "unlocated"), 30.0);
}

#[test]
fn labels_in_one_country_yield_no_expected_count_elsewhere() {
    // Most cities have one label each, so much of the prior lies in cities that have none.
    let format_label =
        |user: usize| format!("u{user},{},{}", 33.0 + (user % 9) as f64, -118.0 + (user / 9 * 4) as f64);
    let edges = create_csv("source,target", 2000, |user| format!("v{user},u{}", user % 150));
    let directory = create_directory(&[
        ("labels.csv", create_csv("user,lat,lon", 90, format_label)),
        ("edges.csv", edges),
    ]);
    let command =
        "homes predict --edges edges.csv --labels labels.csv --atlas world --min-count 0 --area-counts";
    let rows = write_rows(&directory, command);
    assert!(sum_column(&rows, "expected", |_| true) > 2000.0);
    let in_asia = sum_column(&rows, "expected", |row| row["lon"].as_f64() > Some(60.0));
    assert!(in_asia < 0.5, "{in_asia}");
}

#[test]
fn heavily_geotagged_account_does_not_bias_totals() {
    let format_post = |post: usize| match post {
        ..2000 => format!("{post},loud,01101"),
        2000..2200 => format!("{post},u{post},13101"),
        _ => format!("{post},u{post},"),
    };
    let directory = create_directory(&[("posts.csv", create_csv("id,user,area", 3200, format_post))]);
    let rows = write_rows(
        &directory,
        "posts predict --posts posts.csv --regions municipality --min-count 0 --area-counts",
    );
    assert!(sum_column(&rows, "expected", |row| row["code"] == "13101") > 900.0);
}

#[test]
fn annotated_rows_use_finest_level_that_evidence_supports() {
    let posts = "id,text\n1,函館市に着いた\n2,北海道に着いた\n3,中央区に着いた\n".to_owned();
    let directory = create_directory(&[("posts.csv", posts)]);
    let rows = write_rows(&directory, "posts predict --posts posts.csv --regions municipality --own-rows");
    let predictions =
        rows.iter().map(|row| format!("{} {}", row["place_area"], row["place_parent"])).collect_vec();
    assert_eq!(predictions, [r#""01202" "Hokkaido""#, r#"null "Hokkaido""#, "null null"]);
    assert_eq!(rows[2]["place_reason"], "not-sure-enough");
    let top_predictions =
        write_rows(&directory, "posts predict --posts posts.csv --regions municipality --out");
    assert!(
        rows.iter()
            .zip(&top_predictions)
            .all(|(row, out)| out["area"].is_string() && row["place_best_guess"] == out["area"])
    );
}

#[test]
fn exported_counts_are_rounded_to_prevent_differencing() {
    let directory = create_directory(&[]);
    let list_values =
        |rows: &[Value], column: &str| rows.iter().filter_map(|row| row[column].as_f64()).collect_vec();
    let files = "--edges subtraction-edges.csv --labels subtraction-labels.csv --areas subtraction-areas.csv";
    let rows = write_rows(&directory, &format!("homes evaluate {files} --area-counts"));
    assert_eq!(list_values(&rows, "residents"), [10.0, 10.0, 40.0]);
    let rows = write_rows(&directory, &format!("homes predict {files} --everyone --area-counts"));
    assert_eq!(list_values(&rows, "known"), [10.0, 10.0, 40.0]);

    let command =
        "homes predict --posts flows-posts.csv --labels flows-labels.csv --flows flows.jsonl --area-counts";
    let mut rows = write_rows(&directory, command);
    rows.extend(read_file(&directory, "flows.jsonl").lines().map(parse_json));
    let values =
        ["placed", "expected", "known", "users", "users_low"].map(|column| list_values(&rows, column));
    assert!(!values[3].is_empty() && values.concat().iter().all(|value| value % 5.0 == 0.0), "{values:?}");
}

#[test]
fn suppression_keeps_later_hours_and_warns_if_most_rows_are_suppressed() {
    let format_post = |post: usize| match post {
        ..3 => format!("{post},2011-03-11 14:00,04101,"),
        3..6 => format!("{post},2011-03-11 15:00,,"),
        _ => format!("{post},2011-03-12 {}:00,04101,", 10 + post % 4),
    };
    let directory = create_directory(&[("posts.csv", create_csv("id,time,area,text", 90, format_post))]);
    let command = "posts predict --posts posts.csv --regions municipality --everyone --by hour";
    let rows = write_rows(&directory, &format!("{command} --area-counts"));
    assert!(
        rows.len() == 4 && rows.iter().all(|row| row["code"] == "04101" && row["expected"] == 20.0),
        "{rows:?}"
    );
    for (min_count, is_reported) in [(5, false), (30, true)] {
        let output = run_cli(&directory, &format!("{command} --min-count {min_count} --area-counts out.csv"));
        assert_eq!(decode_utf8(&output.stderr).contains("out.csv: Most of this file is hidden"), is_reported);
    }
}

#[test]
fn periods_use_time_zone_and_separate_undated_posts() {
    let times = ["2024-11-03T06:30:00Z", "2024-11-03T07:30:00Z", "2024-11-04T05:30:00Z", "2024-11-03", ""];
    let posts = create_csv("id,time,area", times.len(), |post| format!("{post},{},13101", times[post]));
    let directory = create_directory(&[("posts.csv", posts)]);
    let list_periods = |by: &str| {
        let options = "--regions municipality --time-zone America/Chicago --everyone --min-count 0";
        let rows = write_rows(
            &directory,
            &format!("posts predict --posts posts.csv {options} --by {by} --area-counts"),
        );
        assert!(rows.iter().all(|row| row["time_zone"] == "America/Chicago"));
        rows.iter()
            .map(|row| format!("{}={}", row["period"].as_str().unwrap_or_default(), row["placed"]))
            .join(" ")
    };
    assert_eq!(
        list_periods("hour"),
        "undated=1 date-only=1 2024-11-03 01:00-05:00=1 2024-11-03 01:00-06:00=1 2024-11-03 23:00=1"
    );
    assert_eq!(list_periods("day"), "undated=1 2024-11-03=4");
}

#[test]
fn area_without_a_population_is_drawn_as_missing_data() {
    let posts = create_csv("id,area", 40, |post| format!("{post},{}", ["18201", "18206"][post % 2]));
    let directory =
        create_directory(&[("posts.csv", posts), ("people.csv", "code,population\n18201,200000\n".into())]);
    let options = "--regions municipality --everyone --population people.csv --min-count 0 --map map.svg";
    run_expect_success(&directory, &format!("posts predict --posts posts.csv {options}"));
    let svg = read_file(&directory, "map.svg");
    assert!(svg.contains(">No population data<") && svg.contains(">0<"));
}
