//! Tests output path validation and the contents of exported files.

use std::collections::HashSet;
use std::fs;
use std::process::Command;

use idokoro_report::items::is_item_file_name;
use tempfile::TempDir;

use crate::INPUT_OPTIONS;

struct TestDirectory(TempDir);

impl TestDirectory {
    fn with_synthetic_data() -> Self {
        let directory = Self(TempDir::new().expect("a temporary directory can be created"));
        directory
            .run_cli("synth --users 600 --follows 8 --labelled 0.8 --posts 600 --authors 40 --out .")
            .expect("the job succeeds");
        directory
    }

    /// Runs the binary. Returns standard output on success, and standard error on failure.
    fn run_cli(&self, arguments: &str) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_idokoro"));
        let output =
            command.current_dir(&self.0).args(arguments.split(' ')).output().expect("the command starts");
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if output.status.success() { Ok(stdout) } else { Err(stderr) }
    }

    fn read_file(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).expect("the file was written")
    }

    fn list_file_names(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(directory)).expect("the directory exists").flatten();
        entries.map(|entry| entry.file_name().display().to_string()).collect()
    }
}

#[test]
fn every_path_is_checked_before_any_file_is_read() {
    let directory = TestDirectory::with_synthetic_data();
    let posts = directory.read_file("posts.tsv");
    fs::create_dir_all(directory.0.path().join("busy/map-posts.svg"))
        .expect("a temporary directory can be created");
    fs::write(directory.0.path().join("results.csv"), &posts).expect("writing the file succeeds");
    for (arguments, expected) in [
        ("--posts results.csv --figures .", "results.csv is an input"),
        ("--posts posts.tsv --figures out --metrics out/../out/intervals.csv", "intervals.csv is an input"),
        ("--posts posts.tsv --figures out --report out", "out: "),
        ("--posts posts.tsv --figures posts.tsv", "posts.tsv: "),
        ("--posts posts.tsv --figures busy", "map-posts.svg: "),
        ("--posts posts.tsv --record busy", "busy: "),
        ("--posts posts.tsv --metrics missing/metrics.csv", "metrics.csv: "),
        ("--posts posts.tsv --pseudonym-key key --record key", "key is an input"),
    ] {
        let stderr = directory.run_cli(&format!("posts evaluate {arguments}")).expect_err(arguments);
        assert!(stderr.starts_with("error: ") && stderr.contains(expected), "{stderr}");
    }
    assert_eq!(directory.read_file("results.csv"), posts);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_with_the_path() {
    let directory = TestDirectory::with_synthetic_data();
    for name in ["out.csv", "out.jsonl", "out.xlsx"] {
        std::os::unix::fs::symlink("/dev/full", directory.0.path().join(name))
            .expect("the link can be created");
        let stderr = directory
            .run_cli(&format!("homes evaluate {INPUT_OPTIONS} --predictions {name}"))
            .expect_err(name);
        assert!(stderr.contains(&format!("{name}: ")), "{stderr}");
    }
}

#[test]
fn figures_use_reserved_names_and_tables_are_pdflatex_compatible() {
    let directory = TestDirectory::with_synthetic_data();
    for job in [
        "homes evaluate --whole-study",
        "homes evaluate --method learned --validation kfold:2 --min-count 0",
        "posts evaluate --posts posts.tsv --labelled 0.5 --sweep",
    ] {
        directory.run_cli(&format!("{job} {INPUT_OPTIONS} --figures . --report report.html")).expect(job);
    }
    for name in
        directory.list_file_names(".").iter().filter(|name| !name.ends_with(".tsv") && *name != "report.html")
    {
        assert!(is_item_file_name(name), "{name}");
    }
    assert!(directory.list_file_names(".").iter().any(|name| name.ends_with(".tex")));
    for name in directory.list_file_names(".").iter().filter(|name| name.ends_with(".tex")) {
        let latex = directory.read_file(name);
        assert!(latex.chars().all(|c| c.is_ascii() || "–·×“”".contains(c)), "{latex}");
        for table in latex.split("\\caption").skip(1) {
            let rows = table.lines().filter(|line| line.contains(" & "));
            assert!(rows.clone().count() <= 31 || table.contains("\\endhead"), "{name} is too long");
            assert!(rows.into_iter().all(|row| row.matches(" & ").count() < 16), "{name} is too wide");
        }
    }
}

#[test]
fn pseudonyms_match_across_commands_only_with_same_key() {
    let directory = TestDirectory::with_synthetic_data();
    let export_users = |job: &str, option: &str| -> HashSet<String> {
        directory.run_cli(&format!("{job} out.jsonl {option}")).expect(job);
        let parse_user = |line: &str| line.split("\"user\":").nth(1)?.split(',').next().map(String::from);
        directory.read_file("out.jsonl").lines().filter_map(parse_user).collect()
    };
    let count_shared_users = |option: &str| {
        let tested = export_users(&format!("homes evaluate {INPUT_OPTIONS} --predictions"), option);
        let predicted = export_users(&format!("homes predict {INPUT_OPTIONS} --out"), option);
        let authors = export_users(
            "posts evaluate --posts posts.tsv --method time-only --labelled 0.1 --predictions",
            option,
        );
        [&tested & &predicted, &tested & &authors, &predicted & &authors].map(|users| users.len())
    };
    let by_id = count_shared_users("--json");
    assert!(by_id[0] == 0 && by_id[1] > 0);
    assert_eq!(count_shared_users("--pseudonyms"), [0; 3]);
    assert_eq!(count_shared_users("--pseudonym-key key"), by_id);
    assert!(directory.read_file("out.jsonl").contains("\"user\":\"u"));
    let stderr = directory
        .run_cli(&format!("homes predict {INPUT_OPTIONS} --pseudonym-key posts.tsv"))
        .expect_err("it is no key");
    assert!(stderr.contains("posts.tsv could not be read as a key"), "{stderr}");
}

#[test]
fn exports_expected_count_when_predicted_count_is_suppressed() {
    let directory = TestDirectory::with_synthetic_data();
    directory
        .run_cli("synth --users 3000 --follows 2 --posts 3000 --authors 3000 --geotagged 0.1 --out .")
        .expect("the job succeeds");
    directory
        .run_cli(
            "posts predict --posts posts.tsv --regions municipality --out out.csv --area-counts areas.jsonl",
        )
        .expect("the job succeeds");
    let areas = directory.read_file("areas.jsonl");
    assert!(
        areas.lines().any(|area| area.contains("\"placed\":null") && !area.contains("\"expected\":null"))
    );
}

#[test]
fn suppresses_area_whose_posts_have_one_author() {
    let directory = TestDirectory::with_synthetic_data();
    let format_row = |post: u32| match post % 4 {
        0 => format!("{post},alone,47201\n"),
        _ => format!("{post},u{post},13101\n"),
    };
    let posts: String = ["post,user,area\n".into()].into_iter().chain((0..200).map(format_row)).collect();
    fs::write(directory.0.path().join("few.csv"), posts).expect("writing the file succeeds");
    let job = "posts evaluate --posts few.csv --regions municipality --method most-common --labelled 0.1";
    directory.run_cli(&format!("{job} --area-counts areas.jsonl")).expect("the job succeeds");
    let areas = directory.read_file("areas.jsonl");
    let unsuppressed: Vec<_> = areas.lines().filter(|area| !area.contains("\"sent\":null")).collect();
    assert!(unsuppressed.len() == 1 && unsuppressed[0].contains("13101"), "{unsuppressed:?}");
}
