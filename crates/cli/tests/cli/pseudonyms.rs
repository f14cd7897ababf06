//! Tests that import reports and explanations use the same pseudonyms as other outputs, and contain no id.

use std::fs;

use tempfile::TempDir;

use crate::{decode_utf8, parse_json, read_file, run_cli};

const OUTPUTS: &str = "--pseudonym-key key --import-report notes.jsonl --predictions tested.jsonl";

/// Runs `command` on `files`. Returns its directory, and its standard output followed by its standard error.
fn run_with_pseudonyms(files: &[(&str, &str)], command: &str) -> (TempDir, String) {
    let directory = TempDir::new().expect("a temporary directory can be created");
    for (name, content) in files {
        fs::write(directory.path().join(name), content).expect("the directory is writable");
    }
    let output = run_cli(&directory, &format!("{command} {OUTPUTS}"));
    let terminal = decode_utf8(&output.stdout) + &decode_utf8(&output.stderr);
    assert!(output.status.success(), "{terminal}");
    let combined_output = format!("{terminal}{}", read_file(&directory, "notes.jsonl"));
    assert!(!combined_output.to_lowercase().contains("secret"), "{combined_output}");
    (directory, terminal)
}

/// Returns the `column` of the first row in `file` whose `key` equals `value`.
fn find_cell(directory: &TempDir, file: &str, [key, value]: [&str; 2], column: &str) -> String {
    let row = read_file(directory, file).lines().map(parse_json).find(|row| row[key] == value);
    row.expect("the row exists")[column].as_str().expect("the cell is text").to_owned()
}

#[test]
fn a_user_has_one_pseudonym_in_every_output() {
    let edges = "source,target\nsecret1,secret2\nsecret1,secret1\nsecret1,secret2,secret3\nSecret2,secret1\n";
    let labels = "user,area\nsecret1,13101\nsecret2,27127\nsecret4,1 Secret Street\n";
    let (directory, terminal) = run_with_pseudonyms(
        &[("edges.csv", edges), ("labels.csv", labels)],
        "homes evaluate --edges edges.csv --labels labels.csv --explain secret1",
    );
    let [user, neighbour] =
        ["13101", "27127"].map(|area| find_cell(&directory, "tested.jsonl", ["true_area", area], "user"));
    assert_eq!(find_cell(&directory, "notes.jsonl", ["reason", "self-loop"], "value"), user);
    assert!(terminal.contains(&user) && terminal.contains(&neighbour), "{terminal}");
}

#[test]
fn a_post_has_one_pseudonym_in_every_output() {
    let posts = "post,user,area\nsecret1,secret_a,13101\nsecret1,secret_a,13101\nsecret2,secret_b,27127\n";
    let (directory, terminal) = run_with_pseudonyms(
        &[("posts.csv", posts), ("split.csv", "post,split\nsecret1,test\nsecret2,train\n")],
        "posts evaluate --posts posts.csv --method most-common --validation split:split.csv --explain secret1",
    );
    let post = find_cell(&directory, "tested.jsonl", ["method", "most-common"], "post");
    assert_eq!(find_cell(&directory, "notes.jsonl", ["reason", "repeated-post"], "value"), post);
    assert!(terminal.contains(&format!("Estimate for post {post}")), "{terminal}");
}
