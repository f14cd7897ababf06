//! Tests `--atlas world`, and the message that suggests it.

use std::fs;

use tempfile::TempDir;

use super::{
    INPUT_OPTIONS, decode_utf8, parse_json, read_file, run_cli, run_expect_failure, run_expect_success,
};

/// Creates a dataset in which user `i` lives at `homes[i]` and follows user `i + 1`. User `new` follows user `0`.
fn create_dataset(columns: &str, homes: &[&str]) -> TempDir {
    let directory = TempDir::new().expect("a temporary directory can be created");
    let labels: String = homes.iter().enumerate().map(|(user, home)| format!("{user}\t{home}\n")).collect();
    let edges: String = (1..homes.len()).map(|user| format!("{}\t{user}\n", user - 1)).collect();
    let files = [
        ("labels", format!("user\t{columns}\n{labels}")),
        ("edges", format!("source\ttarget\nnew\t0\n{edges}")),
    ];
    for (name, content) in files {
        fs::write(directory.path().join(format!("{name}.tsv")), content).expect("writing the file succeeds");
    }
    directory
}

const VOTE_OPTIONS: &str = "--method majority-vote --relation linked";

#[test]
fn accepts_names_ids_and_coordinates_and_reports_uncertain_matches() {
    let homes =
        ["Austin, TX", "4671654", "30.27, -97.74", "Portland", "Kalispell, MT", "71.29, -156.79", "Texas"];
    let directory = create_dataset("area", &homes);
    let arguments = format!(
        "homes predict {INPUT_OPTIONS} --atlas world {VOTE_OPTIONS} --everyone --json --import-report notes.csv"
    );
    let rows: Vec<_> = run_expect_success(&directory, &arguments).lines().map(parse_json).collect();
    let find_city =
        |user: &str| rows.iter().find(|row| row["user"] == user).map(|row| row["area_name"].clone());
    for (user, name) in
        [("new", "Austin"), ("1", "Austin"), ("2", "Austin"), ("4", "Missoula"), ("5", "Anchorage")]
    {
        assert_eq!(find_city(user), Some(name.into()), "{user}");
    }
    let notes = read_file(&directory, "notes.csv");
    for expected in ["Portland, Oregon", "Portland, Maine", "small-town", "far-from-cities", "coarse"] {
        assert!(notes.contains(expected), "{expected}: {notes}");
    }
}

#[test]
fn suggests_world_atlas_when_most_coordinates_are_outside_japan() {
    let [tokyo, paris] = ["35.68\t139.76", "48.86\t2.35"];
    let suggests_world = |homes: &[&str]| {
        let directory = create_dataset("lat\tlon", homes);
        let output = run_cli(&directory, &format!("homes evaluate {INPUT_OPTIONS} {VOTE_OPTIONS}"));
        decode_utf8(&output.stderr).contains("--atlas world")
    };
    assert!(suggests_world(&[paris; 4]) && suggests_world(&[tokyo, tokyo, paris, paris, paris]));
    assert!(!suggests_world(&[tokyo, tokyo, tokyo, paris]));
}

#[test]
fn world_atlas_rejects_swapped_coordinates_japanese_codes_and_grids() {
    let get_error_message =
        |directory| run_expect_failure(&directory, &format!("homes evaluate {INPUT_OPTIONS} --atlas world"));
    // New York's swapped position is in Antarctica, which has a nearest city too.
    assert!(get_error_message(create_dataset("lat\tlon", &["-73.95\t40.8"; 4])).contains("swapped"));
    // The last code is also a valid city id, by coincidence.
    let codes: Vec<_> = (13101..13115).chain([4_671_654]).map(|code| code.to_string()).collect();
    let directory = create_dataset("area", &codes.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(
        run_expect_failure(&directory, "posts evaluate --posts labels.tsv --atlas world --regions grid:1")
            .contains("only Japan")
    );
    assert!(get_error_message(directory).contains("the world's cities"));
}

#[test]
fn records_and_exports_identify_world_atlas() {
    let directory = create_dataset("area", &[["Austin, TX"; 6], ["London, UK"; 6]].concat());
    let output_options = "--record run.json --report report.html --area-counts areas.geojson";
    let table = run_expect_success(
        &directory,
        &format!("homes evaluate {INPUT_OPTIONS} --atlas world {VOTE_OPTIONS} {output_options}"),
    );
    let record = parse_json(&read_file(&directory, "run.json"));
    assert!(record["setup"]["atlas"] == "world" && record["revisions"]["world"].is_u64());
    assert_eq!(record.get("boundary_year"), Some(&serde_json::Value::Null));
    run_expect_success(&directory, "replay run.json");

    let report = read_file(&directory, "report.html");
    assert!(report.contains("Natural Earth") && read_file(&directory, "areas.geojson").contains("GeoNames"));
    assert!(!(report + &table).to_lowercase().contains("prefecture "));
}
