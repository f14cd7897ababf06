//! Tests the exported tables and GeoJSON.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use idokoro_analysis::{AreaTotalsView, Context, CountedCases, LocatedCases, MinCount, Selection};
use idokoro_areas::Lang;
use idokoro_engine::{ExperimentConfig, Method, NoProgress, Prediction, Relation};
use idokoro_pipeline::export::{self, AreaSheet, Sheet};
use idokoro_schema::{IdMode, InputKind, SheetFormat};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::harness::{MemoryFiles, describe_dataset};

const IDS: [&str; 5] = ["007", "9007199254740993", "<b>髙橋", "=HYPERLINK(1)", "@alice"];

/// Returns a prediction with five users in Sapporo and one in Osaka.
fn create_prediction() -> Prediction {
    predict_from_edges(&(IDS.map(|id| format!("{id},a\n")).concat() + "q,b\n"))
}

fn predict_from_edges(edges: &str) -> Prediction {
    let loaded = MemoryFiles::default()
        .with_file(InputKind::Edges, edges)
        .with_file(InputKind::Labels, "a,01101\nb,27127\n")
        .load_dataset();
    let study = ExperimentConfig {
        methods: vec![Method::MAJORITY_VOTE],
        relations: vec![Relation::Followee],
        ..ExperimentConfig::default()
    };
    pollster::block_on(idokoro_engine::Data::from(loaded.data).predict(&study, &NoProgress))
        .expect("the prediction succeeds")
}

fn write_to_bytes(sheet: Sheet, format: SheetFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    sheet.write(format, &mut bytes).expect("writing to a Vec cannot fail");
    bytes
}

fn write_json_objects(sheet: Sheet) -> Vec<Value> {
    let bytes = write_to_bytes(sheet, SheetFormat::Jsonl);
    serde_json::Deserializer::from_slice(&bytes).into_iter().try_collect().expect("each line is JSON")
}

#[test]
fn csv_escapes_formulas_preserves_ids_and_round_trips_as_labels() {
    let prediction = create_prediction();
    let bytes =
        write_to_bytes(export::export_predictions(&prediction, IdMode::Ids, Lang::Ja), SheetFormat::Csv);
    assert!(bytes.starts_with(b"\xEF\xBB\xBFuser,area,"));
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(bytes.as_slice()).records().try_collect().expect("the text is valid CSV");
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    for (row, id) in rows.iter().zip(IDS) {
        assert_eq!(row.iter().next_back(), Some(format!("id:{id}").as_str()));
    }
    let reloaded =
        describe_dataset(&MemoryFiles::with_baseline().with_file(InputKind::Labels, bytes).load_dataset());
    assert!(IDS.iter().all(|id| reloaded.contains(&format!("{id}=01101"))), "{reloaded}");
}

#[test]
fn xlsx_and_json_keep_ids_and_codes_as_text() {
    let prediction = create_prediction();
    let build_sheet = || export::export_predictions(&prediction, IdMode::Ids, Lang::En);
    let mut workbook = Xlsx::new(Cursor::new(write_to_bytes(build_sheet(), SheetFormat::Xlsx)))
        .expect("the bytes are a workbook");
    let cells = workbook.worksheet_range("Sheet1").expect("the workbook has the sheet");
    assert!(workbook.worksheet_formula("Sheet1").expect("the workbook has the sheet").is_empty());
    for ((row, object), id) in cells.rows().skip(1).zip(write_json_objects(build_sheet())).zip(IDS) {
        assert_eq!(row[..2], [Data::String(id.into()), Data::String("01101".into())]);
        assert_eq!((&object["user"], &object["area"]), (&json!(id), &json!("01101")));
    }
}

#[test]
fn pseudonyms_depend_on_the_secret_and_hide_the_order_of_ids() {
    let prediction = create_prediction();
    let export_rows = |secret| {
        write_json_objects(export::export_predictions(
            &prediction,
            IdMode::Pseudonyms([secret; 32]),
            Lang::En,
        ))
    };
    let names = export_rows(1).iter().map(|row| row["user"].to_string()).collect_vec();
    assert!(
        names.is_sorted() && names.iter().all_unique() && names.iter().all(|name| name.starts_with("\"u"))
    );
    assert_eq!(export_rows(1), export_rows(1));
    let positions_of_q =
        (1..9).map(|secret| export_rows(secret).iter().position(|row| row["area"] == "27127"));
    assert!(positions_of_q.unique().count() > 1);
}

#[test]
fn pseudonym_is_independent_of_other_ids() {
    let get_osaka_pseudonym = |edges: &str| {
        let prediction = predict_from_edges(edges);
        let rows = write_json_objects(export::export_predictions(
            &prediction,
            IdMode::Pseudonyms([1; 32]),
            Lang::En,
        ));
        rows.into_iter().find(|row| row["area"] == "27127").expect("one user is there")["user"].clone()
    };
    let other_edges = (0..50).map(|user| format!("c{user},a\n")).join("");
    assert_eq!(get_osaka_pseudonym("q,b\np,a\n"), get_osaka_pseudonym(&(other_edges + "q,b\n")));
    assert_ne!(get_osaka_pseudonym("q,b\np,a\n"), get_osaka_pseudonym("r,b\np,a\n"));
}

#[test]
fn suppresses_small_counts_in_tables_and_geojson() {
    let prediction = create_prediction();
    let located = pollster::block_on(LocatedCases::new(&prediction, Context::default(), &NoProgress))
        .expect("the job is not cancelled");
    let totals = located
        .estimate_where(Selection { counted: CountedCases::Estimated, ..Selection::default() }, |_| true);
    let by_area = AreaTotalsView {
        atlas: prediction.data.get_atlas(),
        by_parent: false,
        population: None,
        min_count: MinCount::DEFAULT,
    };
    let build_area_sheet = || AreaSheet::from_totals(&totals, &located, by_area);
    let rows = write_json_objects(build_area_sheet().into_sheet(Lang::En));
    let unsuppressed =
        rows.iter().filter(|row| !row["placed"].is_null()).map(|row| (&row["code"], &row["placed"]));
    assert_eq!(unsuppressed.collect_vec(), [(&json!("01101"), &json!(5))]);

    let mut bytes = Vec::new();
    build_area_sheet().write_geojson(Lang::En, false, "", &mut bytes).expect("writing to a Vec cannot fail");
    let collection: Value = serde_json::from_slice(&bytes).expect("the text is valid JSON");
    let properties =
        collection["features"].as_array().into_iter().flatten().map(|feature| &feature["properties"]);
    assert!(properties.eq(&rows) && collection["attribution"].is_string());
    assert_eq!(
        MemoryFiles::with_baseline()
            .with_file(InputKind::Areas, bytes)
            .load_dataset()
            .data
            .network
            .atlas
            .table()
            .len(),
        1892
    );
}

#[test]
fn csv_escapes_formulas_but_not_signed_numbers() {
    let is_escaped = |text: &'static str| {
        let sheet = Sheet::new(["value"], [vec![text.into()]].into_iter());
        write_to_bytes(sheet, SheetFormat::Csv).contains(&b'\'')
    };
    for number in ["-97.74", "+1", "-.5", "-1.5e-3", "-1,200", "-5%"] {
        assert!(!is_escaped(number), "{number}");
    }
    for formula in ["-", "-1+2", "-inf", "--1", "=1", "+1-A1", "-1e", "@1", "-2+3+cmd|x!A0"] {
        assert!(is_escaped(formula), "{formula}");
    }
}
