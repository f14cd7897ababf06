//! Exports an evaluation's summary statistics and the import report.

use idokoro_areas::Lang;
use idokoro_engine::homes::RelationProfile;
use idokoro_engine::{
    DistanceHistogram, PairedComparison, Report, Task, ValidationResult, Variant, VariantResult,
};
use idokoro_schema::{FileReport, IdMode, ImportReport, RowStatus, serialize_settings};
use itertools::Itertools;
use serde_json::json;
use strum::VariantArray;

use super::{Sheet, Value, pseudonymize_note};

/// Returns one row per variant in each of `validation_results`, with every metric and the bounds of its 95% interval.
pub fn export_metrics<'a>(
    task: Task,
    validation_results: impl Iterator<Item = &'a ValidationResult> + 'a,
) -> Sheet<'a> {
    let leading = match task {
        Task::Homes => "method relation validation splits tested answered right",
        Task::Posts => "method alpha labelled repeats tested answered right sweeps converged",
    };
    let bound_headings =
        task.get_metrics().iter().flat_map(|metric| [format!("{metric}_low"), format!("{metric}_high")]);
    let headings = leading
        .split(' ')
        .map(String::from)
        .chain(task.get_metrics().iter().map(ToString::to_string))
        .chain(bound_headings);
    let rows = validation_results.flat_map(move |validation_result| {
        validation_result
            .results
            .iter()
            .map(move |result| format_metrics_row(task, validation_result, result))
    });
    Sheet::new(headings.chain(["calibration_error".into(), "parent_calibration_error".into()]), rows)
}

fn format_metrics_row(
    task: Task,
    validation_result: &ValidationResult,
    result: &VariantResult,
) -> Vec<Value<'static>> {
    let Variant { method, relation, alpha } = result.variant;
    let mut row = vec![method.get_info().name.into()];
    row.extend(match task {
        Task::Homes => [
            relation.map(|relation| relation.to_string()).into(),
            validation_result.validation.to_string().into(),
        ],
        Task::Posts => [alpha.into(), validation_result.validation.get_training_fraction().into()],
    });
    row.extend([validation_result.splits, result.tested, result.answered, result.correct].map(Value::from));
    if task == Task::Posts {
        row.push(result.convergence.map(|solver| solver.sweeps).into());
        row.push(result.convergence.map(|solver| solver.is_reached()).into());
    }
    let measures = task.get_metrics().iter().map(|&metric| result.get_measure(metric));
    row.extend(measures.clone().map(|measure| measure.map(|measure| measure.value).into()));
    row.extend(measures.flat_map(|measure| [0, 1].map(|end| Some(measure?.interval?[end]))).map(Value::from));
    row.push(result.calibration.as_ref().map(|calibration| calibration.error).into());
    row.push(result.calibration.as_ref().and_then(|calibration| calibration.parent_error).into());
    row
}

/// Returns one row per significance test between two variants, with raw and Holm-adjusted p-values.
pub fn export_comparisons(report: &Report) -> Sheet<'_> {
    let rows = report.validation_results.iter().flat_map(|validation_result| {
        validation_result.comparisons.iter().map(|pair| {
            let test = <&str>::from(pair.test).to_owned();
            let names = [
                pair.a.to_string(),
                pair.b.to_string(),
                validation_result.validation.to_string(),
                pair.compared.to_string(),
                test,
            ];
            let numbers = [pair.difference, pair.p_value, pair.p_holm];
            names.map(Value::from).into_iter().chain(numbers.map(Value::from)).collect()
        })
    });
    Sheet::new(["a", "b", "validation", "metric", "test", "difference", "p_value", "p_holm"], rows)
}

/// Returns one row for each of `pairs`, with metrics over the cases that both variants predict.
pub fn export_paired_comparisons(pairs: &[PairedComparison]) -> Sheet<'_> {
    let metrics = ["precision", "within_161_km", "mean_error_km", "median_error_km"];
    let headings = ["a", "b", "both", "only_a", "only_b"]
        .map(String::from)
        .into_iter()
        .chain(metrics.iter().flat_map(|metric| [format!("{metric}_a"), format!("{metric}_b")]))
        .chain(["test", "p_precision", "p_within_161_km"].map(String::from));
    let rows = pairs.iter().map(|pair| {
        let mut row = Vec::from(pair.variants.map(|variant| Value::from(variant.to_string())));
        row.extend([pair.shared, pair.alone[0], pair.alone[1]].map(Value::from));
        row.extend(
            pair.measures.as_flattened().iter().map(|measure| Value::from(measure.map(|it| it.value))),
        );
        row.push(<&str>::from(pair.test).into());
        row.extend(pair.p_values.map(Value::from));
        row
    });
    Sheet::new(headings, rows)
}

/// Returns one row per diagnostic listed in `files`, sorted by line within each file.
pub fn export_import_notes(files: &[FileReport], id_mode: IdMode, lang: Lang) -> Sheet<'_> {
    let rows = files.iter().flat_map(move |file| {
        let notes = file
            .findings
            .iter()
            .flat_map(|(&reason, finding)| finding.notes.iter().map(move |note| (reason, note)));
        notes.sorted_by_key(|(_, note)| note.line).map(move |(reason, note)| {
            let places =
                note.places.iter().map(|place| format!("{} {}", place.code, place.name.get(lang))).join("; ");
            let [status, reason] = [<&str>::from(reason.get_status()), reason.into()].map(Value::from);
            vec![
                file.file.as_str().into(),
                note.line.into(),
                status,
                reason,
                Value::Text(pseudonymize_note(note, id_mode)),
                places.into(),
            ]
        })
    });
    Sheet::new(["file", "line", "fate", "reason", "value", "places"], rows)
}

/// Returns the complete report, as `evaluate --json` prints it.
pub fn serialize_report(import: &ImportReport, report: &Report) -> serde_json::Value {
    let results = |validation_results: &[ValidationResult]| {
        let rows = export_metrics(report.job.task, validation_results.iter()).into_objects();
        let results = validation_results.iter().flat_map(|validation_result| {
            validation_result.results.iter().map(move |result| (validation_result, result))
        });
        let rows = rows.zip(results).map(|(mut row, (validation_result, result))| {
            let for_training = validation_result
                .training_prediction_counts
                .iter()
                .find(|(method, _)| *method == result.variant.method);
            row.extend(for_training.map(|&(_, count)| ("answers_for_training".into(), count.into())));
            let settings =
                result.settings.iter().map(|values| values.iter().cloned().collect::<serde_json::Value>());
            // Only methods for posts have tuned settings.
            row.extend((report.job.task == Task::Posts).then(|| ("settings".into(), settings.collect())));
            row.insert("calibration".into(), json!(result.calibration));
            row
        });
        rows.collect_vec()
    };
    json!({
        "import": serialize_import_report(import),
        "study": serialize_settings(&report.job),
        "results": results(&report.validation_results),
        "comparisons": export_comparisons(report).into_objects().collect_vec(),
        "sweep": results(&report.sweep),
        "network": report.network.iter().map(serialize_relation_profile).collect_vec(),
    })
}

fn serialize_import_report(import: &ImportReport) -> serde_json::Value {
    const MAX_LISTED_LINES: usize = 20;
    let serialize_file = |file: &FileReport| {
        let reasons = file.findings.iter().map(|(&reason, finding)| {
            let lines = finding.notes.iter().take(MAX_LISTED_LINES).map(|note| note.line).collect_vec();
            json!({
                "reason": <&str>::from(reason),
                "fate": <&str>::from(reason.get_status()),
                "rows": finding.rows,
                "first_lines": lines,
            })
        });
        let mut object =
            json!({ "file": file.file, "kind": file.kind, "read_as": file.read_as, "rows": file.rows });
        RowStatus::VARIANTS
            .iter()
            .for_each(|&status| object[<&str>::from(status)] = file.count_rows(status).into());
        object["reasons"] = reasons.collect();
        object
    };
    let statistics = [json!(import.graph_stats), json!(import.posts)];
    let mut object: serde_json::Value = statistics
        .iter()
        .filter_map(|stats| stats.as_object())
        .flatten()
        .map(|(name, count)| (name, count.clone()))
        .collect();
    if import.posts.is_some() {
        object["times_without_zone"] = import.zoneless_times.into();
        object["dates_without_time"] = import.date_only_times.into();
    }
    object["time_zone"] = import.has_times().then(|| import.get_time_zone_name()).into();
    object["dump"] = json!(import.dump);
    object["profiles"] = json!(import.profiles);
    object["synthetic"] = import.is_synthetic.into();
    object["tied_homes"] = import.tied_homes.into();
    object["files"] = import.files.iter().map(serialize_file).collect();
    object
}

fn serialize_relation_profile(profile: &RelationProfile) -> serde_json::Value {
    json!({
        "relation": profile.relation,
        "whole": profile.whole,
        "labelled": profile.labelled,
        "bin_edges_km": DistanceHistogram::get_edges_km(),
        "users_by_mean_distance": profile.mean_distances.counts(),
        "neighbours_by_distance": profile.distances.counts(),
        "fitted_decay": profile.fitted,
    })
}
