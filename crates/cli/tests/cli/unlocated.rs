//! Tests how area counts and maps report posts that have no evidence.

use std::fs;

use tempfile::TempDir;

use crate::{parse_json, read_file, run_expect_success};

#[test]
fn counts_unlocated_posts_separately() {
    let directory = TempDir::new().expect("a temporary directory can be created");
    let rows = (0..40).map(|post| {
        let text = if post % 4 == 0 { "那覇市に着いた" } else { "おはよう" };
        format!("{post},{text},{}\n", if post < 20 { "47201" } else { "" })
    });
    fs::write(directory.path().join("posts.csv"), "id,text,area\n".to_owned() + &rows.collect::<String>())
        .expect("writing the file succeeds");
    let options = "--posts posts.csv --regions municipality --method fused";

    run_expect_success(&directory, &format!("posts predict {options} --area-counts areas.jsonl"));
    let predicted_counts = read_file(&directory, "areas.jsonl")
        .lines()
        .map(parse_json)
        .filter(|row| !row["placed"].is_null())
        .map(|row| format!("{} {}", row["code"], row["placed"]))
        .collect::<Vec<_>>();
    assert_eq!(predicted_counts, ["\"47201\" 5", "\"unlocated\" 15"]);
    run_expect_success(&directory, &format!("posts predict {options} --area-counts areas.geojson"));
    assert_eq!(parse_json(&read_file(&directory, "areas.geojson"))["unlocated"], 15);

    run_expect_success(&directory, &format!("posts evaluate {options} --labelled 0.5 --report report.html"));
    assert!(read_file(&directory, "report.html").contains("Unlocated"));
}
