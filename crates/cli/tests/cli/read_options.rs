//! Tests the options that control how an input file is parsed, and read errors.

use std::fs;

use tempfile::TempDir;

use crate::{decode_utf8, parse_json, read_file, run_cli, run_expect_failure, run_expect_success};

#[test]
fn read_option_applies_per_file_and_is_recorded() {
    let directory = TempDir::new().expect("a temporary directory can be created");
    fs::write(directory.path().join("e.txt"), "a,1|b,2\nb,2|a,1\n").expect("writing the file succeeds");
    let labels = ["a,1\t渋谷区\nb,2\t渋谷区\n".as_bytes(), b"c\t\xE6\xB8\n"].concat();
    fs::write(directory.path().join("l.txt"), labels).expect("writing the file succeeds");
    let evaluate = "homes evaluate --edges e.txt --labels l.txt --method majority-vote";
    assert!(run_expect_failure(&directory, evaluate).contains("Choose the delimiter (--delimiter)"));
    let evaluate = format!("{evaluate} --delimiter edges=|");
    assert!(
        run_expect_failure(&directory, &evaluate)
            .contains("l.txt, line 3: this line has bytes that are not UTF-8")
    );

    let stderr =
        decode_utf8(&run_cli(&directory, &format!("{evaluate} --encoding utf8 --record run.json")).stderr);
    assert!(stderr.contains("e.txt (table, UTF-8, bar-separated; source = 1, target = 2)"), "{stderr}");
    let files = &parse_json(&read_file(&directory, "run.json"))["setup"]["source"]["files"];
    assert_eq!(files["edges"]["choice"]["delimiter"], "bar");
    assert_eq!(files.pointer("/labels/choice/delimiter"), Some(&serde_json::Value::Null));
    run_expect_success(&directory, "replay run.json");
}

#[test]
fn reports_corrupt_parquet_file_without_panic() {
    let command = "homes predict --edges damaged-edges.parquet --posts bot-posts.csv";
    let message = crate::run_expect_failure(crate::get_fixture_directory("reproductions"), command);
    assert!(
        message.starts_with("error: damaged-edges.parquet: the Parquet file is truncated or damaged"),
        "{message}"
    );
    assert!(!message.contains(idokoro_formats::DECODER_PANIC_DETAIL), "{message}");
}
