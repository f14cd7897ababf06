//! Reads the sheets of an xlsx or xls workbook.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::iter::Peekable;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, XlsOptions, Xlsx};
use idokoro_schema::{Format, LineError, ReadErrorKind, ResolvedFormat, limits};

use crate::cells::format_number;
use crate::decoder_panics::catch_decoder_panic;
use crate::table::{FileCursor, Row, RowKind, RowSource, Table};

/// The start of a compound file, which is the container of xls.
pub(crate) const XLS_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

pub(crate) enum Workbook {
    Xlsx(Box<Xlsx<FileCursor>>),
    Xls(Box<Xls<FileCursor>>),
}

struct Cell {
    line: u64,
    column: usize,
    text: Box<str>,
}

struct Sheet {
    /// The non-empty cells only, so that a distant cell does not allocate a dense grid.
    cells: Peekable<std::vec::IntoIter<Cell>>,
    lines_read: u64,
}

fn make_workbook_error(error: impl ToString) -> ReadErrorKind {
    ReadErrorKind::CorruptWorkbook(error.to_string())
}

impl Workbook {
    /// Opens `file` as xlsx, after checking its decompressed size.
    pub fn open_xlsx(file: FileCursor) -> Result<Self, ReadErrorKind> {
        check_decompressed_size(file.clone())?;
        Ok(Self::Xlsx(Xlsx::new(file).map_err(make_workbook_error)?.into()))
    }

    /// Opens `file` as xls. All sheets are parsed at once, because the format requires it.
    pub fn open_xls(file: FileCursor) -> Result<Self, ReadErrorKind> {
        if file.size.is_some_and(|size| size > limits::MAX_WORKBOOK_BYTES) {
            return Err(ReadErrorKind::WorkbookTooLarge);
        }
        let mut options = XlsOptions::default();
        // The library stores a sheet as a dense grid, and copies the one that is read.
        options.max_cells = limits::MAX_WORKBOOK_BYTES as usize / (2 * size_of::<Data>());
        let parse = || Xls::new_with_options(file, options).map_err(make_workbook_error);
        Ok(Self::Xls(catch_decoder_panic(ReadErrorKind::CorruptWorkbook, parse)?.into()))
    }

    /// Returns the names of the visible worksheets.
    pub fn list_sheets(&self) -> Vec<String> {
        let sheets = match self {
            Self::Xlsx(workbook) => workbook.sheets_metadata(),
            Self::Xls(workbook) => workbook.sheets_metadata(),
        };
        let visible = sheets
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
        visible.map(|sheet| sheet.name.clone()).collect()
    }

    /// Reads the sheet `name` into memory and returns it as a table.
    pub fn open_sheet(&mut self, name: &str) -> Result<Table, LineError> {
        let mut budget = MemoryBudget(limits::MAX_WORKBOOK_BYTES);
        let mut cells = self.read_cells(name, &mut budget)?;
        cells.extend(self.expand_merged_cells(name, &cells, &mut budget)?);
        cells.sort_by_key(|cell| cell.line);
        let sheet = Sheet { cells: cells.into_iter().peekable(), lines_read: 0 };
        Table::new(Box::new(sheet), ResolvedFormat { sheet: Some(name.into()), ..Format::Table.into() })
    }

    fn read_cells(&mut self, sheet: &str, budget: &mut MemoryBudget) -> Result<Vec<Cell>, ReadErrorKind> {
        let mut cells = Vec::new();
        let mut add_cell = |(row, column): (u32, u32), value: &DataRef| {
            let text = format_cell(value);
            if !text.is_empty() {
                cells.push(budget.allocate_cell(row, column, &text)?);
            }
            Ok::<(), ReadErrorKind>(())
        };
        match self {
            Self::Xlsx(workbook) => {
                let mut reader = workbook.worksheet_cells_reader(sheet).map_err(make_workbook_error)?;
                while let Some(cell) = reader.next_cell().map_err(make_workbook_error)? {
                    add_cell(cell.get_position(), cell.get_value())?;
                }
            }
            Self::Xls(workbook) => {
                let range = workbook.worksheet_range(sheet).map_err(make_workbook_error)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    add_cell((top + row as u32, left + column as u32), &borrow_value(value))?;
                }
            }
        }
        Ok(cells)
    }

    /// Returns copies of each vertically merged cell for its other rows. A horizontally merged cell, such as a title,
    /// stays one cell.
    fn expand_merged_cells(
        &mut self,
        sheet: &str,
        cells: &[Cell],
        budget: &mut MemoryBudget,
    ) -> Result<Vec<Cell>, ReadErrorKind> {
        let ranges = match self {
            Self::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(sheet).map_err(make_workbook_error)?,
            Self::Xls(workbook) => workbook.merge_cells_by_sheet_name(sheet).map_err(make_workbook_error)?,
        };
        let keyed_ranges =
            ranges.iter().map(|range| ((u64::from(range.start.0) + 1, range.start.1 as usize), range));
        let ranges_by_origin: BTreeMap<_, _> = keyed_ranges.collect();
        let mut copies = Vec::new();
        for cell in cells {
            let Some(range) = ranges_by_origin.get(&(cell.line, cell.column)) else { continue };
            for row in range.start.0 + 1..=range.end.0 {
                copies.push(budget.allocate_cell(row, range.start.1, &cell.text)?);
            }
        }
        Ok(copies)
    }
}

/// The number of bytes that a sheet may still allocate. One shared string or merged cell can fill any number of
/// cells.
struct MemoryBudget(u64);

impl MemoryBudget {
    fn allocate_cell(&mut self, row: u32, column: u32, text: &str) -> Result<Cell, ReadErrorKind> {
        let is_on_sheet = row as usize <= limits::MAX_XLSX_ROWS && (column as usize) < limits::MAX_COLUMNS;
        let remaining = self.0.checked_sub((size_of::<Cell>() + text.len()) as u64).filter(|_| is_on_sheet);
        self.0 = remaining.ok_or(ReadErrorKind::WorkbookTooLarge)?;
        Ok(Cell { line: u64::from(row) + 1, column: column as usize, text: text.into() })
    }
}

/// Checks the declared sizes to fail early, and then decompresses the archive to verify them.
fn check_decompressed_size(file: FileCursor) -> Result<(), ReadErrorKind> {
    let mut archive = zip::ZipArchive::new(file).map_err(make_workbook_error)?;
    if archive.decompressed_size().is_some_and(|size| size > limits::MAX_WORKBOOK_BYTES.into()) {
        return Err(ReadErrorKind::WorkbookTooLarge);
    }
    let mut remaining_bytes = limits::MAX_WORKBOOK_BYTES;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(make_workbook_error)?.take(remaining_bytes + 1);
        let size = io::copy(&mut part, &mut io::sink()).map_err(make_workbook_error)?;
        remaining_bytes = remaining_bytes.checked_sub(size).ok_or(ReadErrorKind::WorkbookTooLarge)?;
    }
    Ok(())
}

fn borrow_value(value: &Data) -> DataRef<'_> {
    match value {
        Data::Float(number) => DataRef::Float(*number),
        Data::Int(number) => DataRef::Int(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(value) => DataRef::Bool(*value),
        Data::DateTime(time) => DataRef::DateTime(*time),
        Data::Error(_) | Data::Empty => DataRef::Empty,
    }
}

fn format_cell<'a>(value: &'a DataRef) -> Cow<'a, str> {
    /// Spreadsheets keep 15 digits. A longer number is written in scientific notation, which marks it as rounded.
    const EXACT_INTEGER_LIMIT: f64 = 1e15;
    match value {
        DataRef::Float(number) => format_number(*number, EXACT_INTEGER_LIMIT).into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let (date, clock) =
                (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            match time.as_f64() {
                ..1.0 => clock,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
            .into()
        }
        DataRef::Error(_) | DataRef::Empty => "".into(),
    }
}

impl RowSource for Sheet {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        if self.cells.peek().is_none() {
            return Ok(false);
        }
        self.lines_read += 1;
        row.reset(self.lines_read, RowKind::Data);
        while let Some(cell) = self.cells.next_if(|cell| cell.line == self.lines_read) {
            row.set_cell(cell.column, &cell.text);
        }
        Ok(true)
    }
}
