//! Tests that both tasks reject the same rows of a posts file.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{get_fixture_directory, run_expect_success};

const COMMANDS: [&str; 2] = [
    "homes evaluate --method most-common --relation linked",
    "posts evaluate --method most-common --labelled 0.5",
];

/// Returns the numbers of kept and merged rows in the file of posts, under each task.
fn count_rows(posts: &str, options: &str) -> [Value; 2] {
    let directory = TempDir::new().expect("a temporary directory can be created");
    fs::copy(get_fixture_directory("reproductions").join(posts), directory.path().join(posts))
        .expect("the fixture exists");
    fs::write(directory.path().join("bots.txt"), "bot\n").expect("the directory is writable");
    COMMANDS.map(|command| {
        let report = crate::parse_json(&run_expect_success(
            &directory,
            &format!("{command} --posts {posts} {options}"),
        ));
        let mut files = report["import"]["files"].as_array().expect("the files are listed").iter();
        let file = files.find(|file| file["kind"] == "posts").expect("the posts are listed");
        json!([file["kept"], file["merged"]])
    })
}

#[test]
fn repeated_rows_count_once() {
    assert_eq!(count_rows("repeated-posts.csv", "--json"), [json!([100, 100]), json!([100, 100])]);
}

#[test]
fn bots_are_rejected_by_client_or_by_list() {
    for (options, kept) in
        [("--json", 100), ("--json --bot-clients= --bots bots.txt", 100), ("--json --bot-clients=", 1100)]
    {
        assert_eq!(count_rows("bot-posts.csv", options), [json!([kept, 0]), json!([kept, 0])], "{options}");
    }
}

/// Returns the number of posts that `fused` predicts in Hokkaido, for 300 users in Tokyo and for a bot. The bot posts
/// 5,000 times from `bot_area`. One user in seven has a geotag unless `bot_area` is empty.
fn count_posts_predicted_in_hokkaido(bot_area: &str) -> [usize; 2] {
    let people = (0..300).map(|index| {
        let has_geotag = index % 7 == 0 && !bot_area.is_empty();
        let area = if has_geotag { (13101 + index % 23).to_string() } else { String::new() };
        let text =
            ["中央区で昼ごはん", "東京の天気は晴れ", "いい天気", "銀座で買い物", "横浜に到着"][index % 5];
        format!("person{index},u{index},{},{area},{text}\n", 1_700_000_000 + 3000 * index)
    });
    let bot = (0..5000).map(|index| {
        let area = if index % 100 == 0 { "" } else { bot_area };
        format!("bot{index},weather,{},{area},札幌市中央区の天気 {index}\n", 1_700_000_000 + 180 * index)
    });
    let directory = TempDir::new().expect("a temporary directory can be created");
    let posts = "post,user,time,area,text\n".to_owned() + &people.chain(bot).collect::<String>();
    fs::write(directory.path().join("posts.csv"), posts).expect("the directory is writable");
    let output =
        run_expect_success(&directory, "posts predict --posts posts.csv --regions municipality --json");
    let starts_with = |cell: &Value, prefix| cell.as_str().is_some_and(|text| text.starts_with(prefix));
    let rows: Vec<_> =
        output.lines().map(crate::parse_json).filter(|row| starts_with(&row["area"], "01")).collect();
    ["person", "bot"].map(|prefix| rows.iter().filter(|row| starts_with(&row["post"], prefix)).count())
}

#[test]
fn unlisted_bot_does_not_affect_predictions_for_other_users() {
    assert_eq!(count_posts_predicted_in_hokkaido("01101"), [0, 50]);
    assert_eq!(count_posts_predicted_in_hokkaido(""), [0, 5000]);
}
