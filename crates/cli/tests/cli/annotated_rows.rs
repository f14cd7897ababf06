//! Tests that `--own-rows` preserves every row and every value of the input.

use std::fs;

use tempfile::TempDir;

use crate::{get_fixture_directory, read_file, run_expect_failure, run_expect_success};

const COMMANDS: [&str; 2] = ["homes predict --method most-common", "posts predict --method most-common"];

fn write_posts(content: impl AsRef<[u8]>) -> TempDir {
    let directory = TempDir::new().expect("a temporary directory can be created");
    fs::write(directory.path().join("posts.csv"), content).expect("the directory is writable");
    directory
}

fn read_fixture(name: &str) -> Vec<u8> {
    fs::read(get_fixture_directory("reproductions").join(name)).expect("the fixture exists")
}

#[test]
fn negative_numbers_and_rows_with_extra_cells_are_kept() {
    let directory = write_posts(read_fixture("negative-numbers.csv"));
    for command in COMMANDS {
        run_expect_success(
            &directory,
            &format!("{command} --posts posts.csv --atlas world --own-rows out.csv"),
        );
        let output = read_file(&directory, "out.csv");
        let lines: Vec<_> = output.lines().collect();
        assert_eq!(lines.len(), 19, "{output}");
        assert!(lines[0].contains("user,time,lat,lon,sentiment,text,note,8,"), "{output}");
        assert!(lines[1].starts_with("u0,2024-01-01 12:00,30.27,-97.74,-0.5,'@u1 hi 0,pad,,"), "{output}");
        assert!(lines[17].starts_with("u8,2024-01-01 13:00,,,1,hi @u1,x,extra,"), "{output}");
        assert!(lines[17].contains("set-aside") && !lines[18].contains("set-aside"), "{output}");
    }
}

#[test]
fn long_ids_get_an_exact_copy_in_csv() {
    let directory = write_posts("user,area,source_id\n007,13101,1234567890123456789\nb,,\n");
    run_expect_success(&directory, "posts predict --method most-common --posts posts.csv --own-rows out.csv");
    let output = read_file(&directory, "out.csv");
    let lines: Vec<_> = output.lines().collect();
    assert!(lines[0].contains(",user_exact,source_id_exact"), "{output}");
    assert!(lines[1].contains(",id:007,id:1234567890123456789"), "{output}");
}

#[test]
fn reports_cell_that_exceeds_xlsx_length_limit() {
    let directory = write_posts(read_fixture("long-cell.csv"));
    let message = run_expect_failure(&directory, "posts predict --posts posts.csv --own-rows out.xlsx");
    assert!(message.contains("row 2, column “text”"), "{message}");
    assert!(!directory.path().join("out.xlsx").exists());
}

#[test]
fn rejects_row_count_above_xlsx_limit() {
    let directory = write_posts(format!("user,area\n{}", "a,13101\n".repeat(1 << 20)));
    let message = run_expect_failure(
        &directory,
        "homes predict --method most-common --posts posts.csv --own-rows out.xlsx",
    );
    assert!(message.contains("1,048,575 rows"), "{message}");
}
