//! Tests prefecture-level metrics for grid cells and for municipalities.

use crate::{create_synthetic_dataset, parse_json, run_expect_success};

#[test]
fn reports_parent_metrics_only_for_areas_within_one_prefecture() {
    let directory = create_synthetic_dataset();
    for (regions, has_parent) in [("grid:1", false), ("municipality", true)] {
        let options = format!("--posts posts.tsv --method fused --regions {regions}");
        let evaluate = format!("posts evaluate {options} --labelled 0.2");
        assert_eq!(run_expect_success(&directory, &evaluate).contains("Prefecture"), has_parent);
        let report = parse_json(&run_expect_success(&directory, &format!("{evaluate} --json")));
        assert_eq!(report["results"][0]["parent_precision"].is_f64(), has_parent);
        let rows = run_expect_success(&directory, &format!("posts predict {options} --json"));
        assert_eq!(rows.lines().any(|row| parse_json(row)["parent_probability"].is_f64()), has_parent);
    }
}
