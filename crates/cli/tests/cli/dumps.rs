//! Tests home prediction from a single input file: a dump of posts, or a profiles file.

use std::fs;

use tempfile::TempDir;

use crate::{
    create_synthetic_dataset, decode_utf8, parse_json, read_file, run_cli, run_expect_failure,
    run_expect_success,
};

#[test]
fn synthetic_dump_yields_one_flagged_row_per_author() {
    let directory = create_synthetic_dataset();
    let dump = read_file(&directory, "dump.tsv");
    let mut authors: Vec<_> = dump.lines().skip(2).filter_map(|row| row.split('\t').nth(1)).collect();
    authors.sort_unstable();
    authors.dedup();

    let rows =
        run_expect_success(&directory, "homes predict --posts dump.tsv --min-posts 1 --everyone --json");
    let rows: Vec<_> = rows.lines().map(parse_json).collect();
    assert_eq!(rows.len(), authors.len());
    assert!(rows.iter().all(|row| row["synthetic"] == true));
    for source in ["geotags", "profile", "estimate"] {
        assert!(rows.iter().any(|row| row["source"] == source), "{source}");
    }
}

#[test]
fn profiles_only_input_supports_prediction_and_replay_but_not_evaluation() {
    let directory = TempDir::new().expect("a temporary directory can be created");
    let profiles = "who,says\na,那覇市の端っこ\nb,岡山→鳥取市\nc,布団の中\n";
    fs::write(directory.path().join("people.csv"), profiles).expect("writing the file succeeds");
    let files = "--profiles people.csv --profile-columns user=who,location=says";

    let rows = run_expect_success(&directory, &format!("homes predict {files} --json --record run.json"));
    let areas: Vec<_> = rows.lines().map(|row| parse_json(row)["area"].as_str().map(String::from)).collect();
    assert_eq!(areas, [Some("47201".into()), Some("31201".into()), None]);

    fs::rename(directory.path().join("people.csv"), directory.path().join("moved.csv"))
        .expect("renaming the file succeeds");
    assert!(
        decode_utf8(&run_cli(&directory, "replay run.json --profiles moved.csv").stderr)
            .contains("identical")
    );
    let evaluation = format!("homes evaluate {}", files.replace("people", "moved"));
    assert!(run_expect_failure(&directory, &evaluation).contains("Add a file of labels"));
}
