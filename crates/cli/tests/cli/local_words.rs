//! Tests the export of the words that are most specific to each area.

use std::fs;

use itertools::Itertools;
use tempfile::TempDir;

use crate::{decode_utf8, parse_json, read_file, run_cli, run_expect_success};

/// Creates a dataset in which 100 users in each of four towns mention a local landmark, and 4 users in a village
/// mention its shrine. One of those 4 also posts their own name 100 times.
fn create_dataset() -> TempDir {
    let towns = [("18210", "東尋坊"), ("18206", "恐竜博物館"), ("18201", "足羽川"), ("18202", "気比神宮")];
    let users = towns.repeat(100).into_iter().chain([("18382", "須波阿須疑神社"); 4]);
    let mut posts = "user,area,text\n".to_owned();
    for (user, (area, landmark)) in users.enumerate() {
        posts += &format!("u{user},{area},今日は{landmark}に行った\n");
    }
    posts.extend((0..100).map(|post| format!("u403,18382,hanako {post}\n")));
    posts += "u0,,東尋坊\n";
    let directory = TempDir::new().expect("a temporary directory can be created");
    fs::write(directory.path().join("posts.csv"), posts).expect("writing the file succeeds");
    fs::write(directory.path().join("edges.csv"), "source,target\nu0,u1\n")
        .expect("writing the file succeeds");
    directory
}

#[test]
fn both_tasks_export_words_that_meet_min_user_count() {
    let directory = create_dataset();
    for command in [
        "posts predict --posts posts.csv --regions municipality",
        "homes evaluate --posts posts.csv --edges edges.csv --min-posts 1 --method majority-vote",
    ] {
        let export_words = |extra_options: &str| {
            run_expect_success(
                &directory,
                &format!("{command} --local-words words.jsonl --word-map words.svg{extra_options}"),
            );
            let rows = read_file(&directory, "words.jsonl").lines().map(parse_json).collect_vec();
            let get_cell =
                |row: &serde_json::Value, column: &str| row[column].as_str().unwrap_or_default().to_owned();
            (
                rows.iter().map(|row| get_cell(row, "area") + &get_cell(row, "word")).collect_vec(),
                read_file(&directory, "words.svg"),
            )
        };
        let (words, map) = export_words("");
        assert_eq!(words, ["18201足羽川", "18202気比神宮", "18206恐竜博物館", "18210東尋坊"], "{command}");
        assert!(map.contains(">恐竜博物館<") && !map.contains("神社"), "{command}");

        let (words, map) = export_words(" --min-count 4");
        assert_eq!(words.last().map(String::as_str), Some("18382須波阿須疑神社"), "{command}");
        assert!(map.contains("神社") && !map.contains("hanako"), "{command}");
    }
}

#[test]
fn warns_of_no_local_words_when_posts_lack_text() {
    let directory = create_dataset();
    fs::write(directory.path().join("posts.csv"), "user,area\na,18201\nb,18202\na,\n")
        .expect("writing the file succeeds");
    let output = run_cli(&directory, "posts predict --posts posts.csv --local-words words.csv");
    assert!(output.status.success() && decode_utf8(&output.stderr).contains("No word stands out"));
    assert_eq!(read_file(&directory, "words.csv").lines().count(), 1);
}
