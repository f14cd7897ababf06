//! Tests counts by period, rates, flows, maps and annotated input rows.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::{parse_json, read_file, run_expect_failure, run_expect_success};

const POSTS: &str = "posts predict --posts posts.csv --labels labels.csv --regions municipality";
const HOMES: &str = "homes predict --posts posts.csv --labels labels.csv --edges edges.csv";

/// Creates a dataset in which 12 users from Kanazawa post in Fukui once in April and twice in May, and 8 users from
/// Fukui post there in May. The last post has no geotag and no time.
fn create_dataset() -> TempDir {
    let (mut posts, mut labels) = ("user,time,area,text,rating\n".to_owned(), "user,area\n".to_owned());
    for user in 0..20 {
        let (home, days) =
            if user < 12 { ("17201", &["04-30", "05-01", "05-02"][..]) } else { ("18201", &["05-02"][..]) };
        labels += &format!("u{user},{home}\n");
        posts
            .extend(days.iter().map(|day| format!("u{user},2022-{day} 23:30,18201,福井市にいます,{user}\n")));
    }
    posts += "u0,,,福井市にいます,=1\n";
    let directory = TempDir::new().expect("a temporary directory can be created");
    let population = "code,population\n17201,400000\n18201,200000\n";
    for (name, content) in
        [("posts", &*posts), ("labels", &labels), ("edges", "u0,u1\n"), ("people", population)]
    {
        fs::write(directory.path().join(format!("{name}.csv")), content).expect("writing the file succeeds");
    }
    directory
}

/// Runs `command` with `out.jsonl` appended, and returns the space-separated `columns` of each output row.
fn export_columns(directory: &TempDir, command: &str, columns: &str) -> Vec<String> {
    run_expect_success(directory, &format!("{command} out.jsonl"));
    let format_cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let format_row =
        |row: Value| columns.split(' ').map(|column| format_cell(&row[column])).collect::<Vec<_>>().join(" ");
    read_file(directory, "out.jsonl").lines().map(parse_json).map(format_row).collect()
}

#[test]
fn both_tasks_count_author_homes_by_month() {
    for command in [POSTS, HOMES] {
        let command = format!(
            "{command} --everyone --count homes --by month --population people.csv --min-count 0 --area-counts"
        );
        let rows = export_columns(&create_dataset(), &command, "period code placed placed_per_100k");
        assert_eq!(
            rows,
            ["undated 17201 1 0.25", "2022-04 17201 12 3.0", "2022-05 17201 12 3.0", "2022-05 18201 8 4.0"]
        );
    }
}

#[test]
fn weeks_start_on_monday_and_can_span_two_months() {
    let rows = export_columns(
        &create_dataset(),
        &format!("{POSTS} --everyone --by week --min-count 0 --area-counts"),
        "period code placed",
    );
    assert_eq!(rows[rows.len() - 2..], ["2022-04-25 18201 24", "2022-05-02 18201 20"]);
}

#[test]
fn groups_date_only_values_by_month() {
    let directory = create_dataset();
    fs::write(directory.path().join("posts.csv"), read_file(&directory, "posts.csv").replace(" 23:30", ""))
        .expect("the output was written");
    let rows = export_columns(
        &directory,
        &format!("{POSTS} --everyone --by month --min-count 0 --area-counts"),
        "period placed",
    );
    assert_eq!(rows[rows.len() - 2..], ["2022-04 12", "2022-05 32"]);
}

#[test]
fn flows_count_each_user_once_per_area() {
    for command in [POSTS, HOMES] {
        let rows = export_columns(
            &create_dataset(),
            &format!("{command} --min-count 0 --flows"),
            "place home users resident",
        );
        assert_eq!(rows, ["18201 17201 12 false", "18201 18201 8 true"]);
        let rows = export_columns(
            &create_dataset(),
            &format!("{command} --flows"),
            "home users known users_low users_high",
        );
        assert_eq!(rows, ["17201 10 10 10 10", "18201 10 10 10 10"]);
    }
}

#[test]
fn annotated_rows_keep_input_columns_unless_pseudonymized() {
    let directory = create_dataset();
    let posts =
        export_columns(&directory, &format!("{POSTS} --own-rows"), "rating area place_area place_source");
    assert_eq!((posts.len(), &*posts[44]), (45, "=1 null 18201 estimate"));
    let homes = export_columns(
        &directory,
        &format!("{HOMES} --own-rows"),
        "rating area home_area home_parent home_source",
    );
    assert_eq!(homes[0], "0 18201 17201 Ishikawa label");
    let pseudonymized =
        export_columns(&directory, &format!("{HOMES} --pseudonyms --own-rows"), "user rating text");
    assert!(
        pseudonymized.len() == 20
            && pseudonymized.iter().all(|row| row.len() == 31 && row.ends_with(" null null"))
    );
}

#[test]
fn map_supports_greyscale_and_custom_width() {
    let directory = create_dataset();
    run_expect_success(&directory, &format!("{POSTS} --everyone --map map.svg --map-width 85 --greyscale"));
    let svg = read_file(&directory, "map.svg");
    let colours = svg
        .split("=\"#")
        .skip(1)
        .map(|suffix| &suffix[..6])
        .filter(|it| !it.starts_with("fff\""))
        .collect::<Vec<_>>();
    assert!(svg.contains("width=\"85mm\"") && colours.len() > 5);
    assert!(colours.iter().all(|colour| colour[..2] == colour[2..4] && colour[..2] == colour[4..]));
}

#[test]
fn rejects_invalid_flow_exports() {
    let directory = create_dataset();
    let without_posts = "homes predict --labels labels.csv --edges edges.csv --flows flows.csv";
    assert!(run_expect_failure(&directory, without_posts).contains("need --posts"));
    assert!(
        run_expect_failure(&directory, "posts predict --posts posts.csv --flows flows.csv")
            .contains("both a home")
    );
    assert!(
        run_expect_failure(&directory, &format!("{POSTS} --population people.csv --flows people.csv"))
            .contains("is an input")
    );
}
