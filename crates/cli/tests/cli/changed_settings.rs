//! Tests that results and exports list the settings that differ from their defaults.

use super::{INPUT_OPTIONS, create_synthetic_dataset, parse_json, read_file, run_expect_success};

const SENTENCES: &str = "Non-default settings. Edges are undirected. Least neighbours: 5.";
const OPTIONS: &str = "undirected=true; min-neighbours=5";

#[test]
fn evaluation_lists_only_changed_settings() {
    let directory = create_synthetic_dataset();
    let outputs = "--metrics m.csv --predictions p.csv --area-counts a.geojson --report r.html --figures f --record r.json";
    for (options, is_changed) in [("", false), (" --min-neighbours 5 --undirected", true)] {
        let command =
            format!("homes evaluate {INPUT_OPTIONS} --method majority-vote --relation mutual{options}");
        assert_eq!(
            run_expect_success(&directory, &format!("{command} {outputs}")).contains(SENTENCES),
            is_changed
        );
        for file_name in ["m.csv", "p.csv", "a.geojson", "f/table-2.csv"] {
            let content = read_file(&directory, file_name);
            assert_eq!(
                [content.contains("changed_settings"), content.contains(OPTIONS)],
                [is_changed; 2],
                "{file_name}"
            );
        }
        for file_name in ["r.html", "f/map-homes.svg", "f/results-loo.md", "f/results-loo.tex"] {
            assert_eq!(
                read_file(&directory, file_name).contains("Non-default settings."),
                is_changed,
                "{file_name}"
            );
        }
        let paper_table = read_file(&directory, "f/table-2.md");
        assert!(paper_table.contains("Published"));
        assert_eq!(paper_table.contains("not be comparable with the published values"), is_changed);
        let replayed = parse_json(&run_expect_success(&directory, "replay r.json --json"));
        assert_eq!(replayed["changed_settings"].as_str(), is_changed.then_some(OPTIONS));
    }
}

#[test]
fn prediction_lists_changed_settings() {
    let directory = create_synthetic_dataset();
    let outputs = "--own-rows o.csv --area-counts a.csv --map m.svg";
    let command = format!("posts predict --posts posts.tsv --method time-only --window 30 {outputs}");
    for content in [
        run_expect_success(&directory, &command),
        read_file(&directory, "o.csv"),
        read_file(&directory, "a.csv"),
    ] {
        assert!(content.contains(",changed_settings") && content.contains(",window=30"));
    }
    assert!(read_file(&directory, "m.svg").contains("Time window (minutes): 30."));
}
