//! Exports results as CSV, XLSX, JSON and GeoJSON files for spreadsheets, scripts and GIS software.

mod annotated_rows;
mod areas;
mod cases;
mod columns;
mod id_mode;
mod labels;
mod local_words;
mod pseudonymize;
mod report_items;
mod sheet;
mod spec;
mod splits;
mod summaries;
mod totals;

pub use self::annotated_rows::{AnnotatedRows, select_file_to_annotate};
pub use self::areas::AreaSheet;
pub use self::cases::{export_all_cases, export_predictions};
pub use self::labels::export_labels;
pub use self::local_words::export_local_words;
pub use self::pseudonymize::{pseudonymize_explanation, pseudonymize_lookalikes, pseudonymize_note};
pub use self::report_items::export_item_table;
pub use self::sheet::{Sheet, Value};
pub use self::spec::{AreaCounts, ExportContext, ExportSpec, write_export};
pub use self::summaries::{export_import_notes, export_paired_comparisons, serialize_report};
pub use self::totals::{export_flows, export_periods};
