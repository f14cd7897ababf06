//! Detects the format of a file and opens it as a table. Tool-specific formats are recognized by their signatures,
//! and other files are read as plain tables.

use idokoro_schema::{Format, LineError, ReadErrorKind, ReadOptions, ResolvedFormat};

use crate::archive::{self, Archive};
use crate::json_table::JsonTable;
use crate::parquet::{self, ParquetReader};
use crate::spec::{FormatReader, ReadRequest};
use crate::table::{ByteStream, FileCursor, JsonValues, Lines, Table};
use crate::workbook::{self, Workbook};
use crate::{delimited, parts};

/// Returns the decompressed content of `file`, or of the zip member that `request` selects.
pub fn decompress_file(file: &FileCursor, request: ReadRequest) -> Result<ByteStream, LineError> {
    let bytes = ByteStream::open(file)?;
    if !bytes.head().starts_with(archive::SIGNATURE) {
        return Ok(bytes);
    }
    let file = bytes.into_file()?;
    let mut archive = Archive::open(file.clone())?;
    if archive.is_document() {
        return Ok(ByteStream::open(&file)?);
    }
    let names = archive.list_members();
    let name = parts::select_part(&names, request, |name| {
        let choice = ReadOptions { format: None, ..request.options.clone() };
        open_table(archive.open_member(name)?, ReadRequest { file_name: name, options: &choice, ..request })
    })?;
    let mut bytes = archive.open_member(&name)?;
    bytes.member = Some((name, names));
    Ok(bytes)
}

/// Opens the `bytes` that [`decompress_file`] returned as a table.
pub fn open_table(bytes: ByteStream, request: ReadRequest) -> Result<Table, LineError> {
    let Some((name, names)) = bytes.member.clone() else { return open_file(bytes, request) };
    let choice = ReadOptions { sheet: None, ..request.options.clone() };
    let mut table = open_file(bytes, ReadRequest { file_name: &name, options: &choice, ..request })?;
    (table.read_as.sheet, table.sheets) = (Some(name), names);
    Ok(table)
}

fn open_file(bytes: ByteStream, request: ReadRequest) -> Result<Table, LineError> {
    if bytes.head().starts_with(archive::SIGNATURE) {
        open_workbook(Workbook::open_xlsx(bytes.into_file()?)?, request)
    } else if bytes.head().starts_with(workbook::XLS_SIGNATURE) {
        open_workbook(Workbook::open_xls(bytes.into_file()?)?, request)
    } else if bytes.head().starts_with(parquet::SIGNATURE) && bytes.head().contains(&0) {
        apply_row_format(
            Table::new(Box::new(ParquetReader::open(bytes.into_file()?)?), Format::Parquet.into())?,
            request,
        )
    } else {
        open_text(Lines::open(bytes, request.options.encoding.as_deref())?, request)
    }
}

fn open_workbook(mut workbook: Workbook, request: ReadRequest) -> Result<Table, LineError> {
    let names = workbook.list_sheets();
    let name =
        parts::select_part(&names, request, |name| apply_row_format(workbook.open_sheet(name)?, request))?;
    let mut table = apply_row_format(workbook.open_sheet(&name)?, request)?;
    table.sheets = names;
    Ok(table)
}

fn open_text(lines: Lines, request: ReadRequest) -> Result<Table, LineError> {
    for spec in request.iter_candidate_formats() {
        if let FormatReader::Text { matches_signature, open } = spec.reader
            && (request.is_format_forced() || matches_signature(lines.get_unread().1, request))
        {
            return Table::new(open(lines, request)?, spec.format.into());
        }
    }
    let start = lines.get_unread().1;
    match request.options.format {
        Some(Format::Table) => delimited::open_table(lines, request),
        Some(Format::Json) => open_json(JsonValues::new(lines), request),
        _ if JsonValues::is_json_start(start) => open_json(JsonValues::new(lines), request),
        _ if is_markup(start) => Err(ReadErrorKind::Markup.into()),
        _ => apply_row_format(delimited::open_table(lines, request)?, request),
    }
}

/// Returns whether `text` is XML or HTML, whose tags would otherwise be read as ids.
fn is_markup(text: &str) -> bool {
    let start = text.trim_start().chars().take(9).collect::<String>().to_lowercase();
    ["<?xml", "<!doctype", "<html", "<graphml", "<gexf"].iter().any(|tag| start.starts_with(tag))
}

fn open_json(mut values: JsonValues, request: ReadRequest) -> Result<Table, LineError> {
    for spec in request.iter_candidate_formats() {
        if let FormatReader::Json { matches_signature, open } = spec.reader
            && (request.is_format_forced() || values.peek()?.any(|value| matches_signature(value, request)))
        {
            return Table::new(open(values, request)?, spec.format.into());
        }
    }
    if values.is_single_document()? {
        return Err(ReadErrorKind::JsonDocument.into());
    }
    Table::new(Box::new(JsonTable::new(values)), Format::Json.into())
}

/// Applies the first row-based format that matches `table`, or returns `table` unchanged.
fn apply_row_format(table: Table, request: ReadRequest) -> Result<Table, LineError> {
    for spec in request.iter_candidate_formats() {
        if let FormatReader::Rows { matches_signature, adapt } = spec.reader
            && (request.is_format_forced() || matches_signature(&table, request))
        {
            let read_as = ResolvedFormat { format: spec.format, ..table.read_as.clone() };
            let mut adapted = adapt(table, request)?;
            adapted.read_as = read_as;
            return Ok(adapted);
        }
    }
    Ok(table)
}
