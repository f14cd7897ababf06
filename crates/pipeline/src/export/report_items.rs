//! Writes the tables and charts of a report as files.

use idokoro_report::items::RenderContext;
use idokoro_report::{RawCell, ReportItem, Table, TableFormat};
use idokoro_schema::SheetFormat;

use super::sheet::{Sheet, Value};

/// Returns the table of `item` as a file in `format`. A chart gives the numbers that it plots, and a map gives `None`.
pub fn export_item_table(item: &ReportItem, format: TableFormat, context: RenderContext) -> Option<Vec<u8>> {
    let (table, note) = (item.to_table(context.lang)?, item.list_notes(context).join(" "));
    Some(match format {
        TableFormat::Csv => format_csv(&table, context),
        TableFormat::Markdown => table.to_markdown(&item.title, &note).into(),
        TableFormat::Latex => table.to_latex(&item.title, &note).into(),
    })
}

fn format_csv(table: &Table, context: RenderContext) -> Vec<u8> {
    let to_value = |cell| match cell {
        RawCell::Number(value) if value.fract() == 0.0 && value >= 0.0 => Value::Count(value as u64),
        RawCell::Number(value) => Value::Number(value),
        RawCell::Text(text) => Value::Text(text.into()),
        RawCell::Missing => Value::Missing,
    };
    let mut csv = Vec::new();
    Sheet::new(table.columns(), table.iter_raw_rows().map(move |row| row.map(to_value).collect()))
        .with_changed_settings(&context.changed_settings.format_options())
        .with_synthetic_flag(context.is_synthetic)
        .write(SheetFormat::Csv, &mut csv)
        .expect("writing CSV to a Vec cannot fail");
    csv
}
