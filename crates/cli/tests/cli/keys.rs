//! serde, strum and `stringify!` derive keys from Rust names. Users' scripts and records depend on those keys.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{INPUT_OPTIONS, create_synthetic_dataset, parse_json, read_file, run_expect_success};

/// Inserts the path of every key under `value`, such as `record.setup.level`.
fn collect_key_paths(prefix: &str, value: &Value, paths: &mut BTreeSet<String>) {
    match value {
        Value::Object(object) => {
            for (key, value) in object {
                let path = format!("{prefix}.{key}");
                collect_key_paths(&path, value, paths);
                paths.insert(path);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| collect_key_paths(prefix, item, paths)),
        _ => {}
    }
}

#[test]
fn json_output_and_records_keep_every_released_key() {
    let directory = create_synthetic_dataset();
    let homes = format!("{INPUT_OPTIONS} --posts posts.tsv");
    let commands = [
        (
            "homes-evaluate",
            format!(
                "homes evaluate {homes} --method learned,majority-vote --validation kfold:2 --relation linked --network"
            ),
        ),
        ("homes-predict", format!("homes predict {homes}")),
        ("posts-evaluate", "posts evaluate --posts posts.tsv --labelled 0.2 --repeats 1".into()),
        ("posts-predict", "posts predict --posts posts.tsv".into()),
    ];
    let mut paths = BTreeSet::new();
    for (name, command) in commands {
        let output = run_expect_success(&directory, &format!("{command} --json --record run.json"));
        for value in serde_json::Deserializer::from_str(&output).into_iter() {
            collect_key_paths(name, &value.expect("the output is JSON"), &mut paths);
        }
        collect_key_paths("record", &parse_json(&read_file(&directory, "run.json")), &mut paths);
    }
    let missing: Vec<_> = include_str!("../keys.txt").lines().filter(|&path| !paths.contains(path)).collect();
    assert_eq!(missing, [""; 0]);
}
