//! A format-independent output table, with writers for CSV, XLSX and JSON Lines.

use std::borrow::Cow;
use std::io::{self, Write};

use idokoro_formats::cells::{FORMULA_PREFIXES, is_digits};
use idokoro_schema::{JobError, SheetFormat, limits, make_excerpt};
use serde::{Serialize, Serializer};

/// The value of one cell in a [`Sheet`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    /// A string.
    Text(Cow<'a, str>),
    /// A non-negative integer.
    Count(u64),
    /// A floating-point number.
    Number(f64),
    /// A boolean.
    Flag(bool),
    /// An empty cell, written as `null` in JSON.
    Missing,
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident as $inner:ty),*) => {$(
        impl From<$from> for Value<'_> {
            fn from(value: $from) -> Self {
                Self::$variant(value as $inner)
            }
        }
    )*};
}
value_from!(u32 => Count as u64, u64 => Count as u64, usize => Count as u64, f64 => Number as f64, bool => Flag as bool);

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, T::into)
    }
}

/// An output table. Rows are generated lazily during writing, so it can have millions.
pub struct Sheet<'a> {
    columns: Vec<String>,
    rows: Box<dyn Iterator<Item = Vec<Value<'a>>> + 'a>,
    /// The columns with ids that a spreadsheet would change on opening a CSV.
    fragile_columns: Vec<usize>,
    /// The row count, or 0 if unknown. It lets a table that exceeds the XLSX limit fail before any row is generated.
    row_count: usize,
    is_synthetic: bool,
}

impl<'a> Sheet<'a> {
    /// Creates a table with the headings `columns`. Each of `rows` must have one value per column.
    pub fn new(
        columns: impl IntoIterator<Item = impl ToString>,
        rows: impl Iterator<Item = Vec<Value<'a>>> + 'a,
    ) -> Self {
        let columns = columns.into_iter().map(|name| name.to_string()).collect();
        Self { columns, rows: Box::new(rows), fragile_columns: Vec::new(), row_count: 0, is_synthetic: false }
    }

    /// If `is_synthetic` is set, appends a `synthetic` column that is true in every row.
    pub fn with_synthetic_flag(self, is_synthetic: bool) -> Self {
        Self { is_synthetic, ..self }
    }

    /// Adds a `changed_settings` column with `options` on every row, unless `options` is empty.
    pub fn with_changed_settings(self, options: &str) -> Self {
        let value = Value::from(options.to_owned());
        if options.is_empty() { self } else { self.with_column("changed_settings", move |_| value.clone()) }
    }

    /// Adds an exact copy of `column` to CSV output if a spreadsheet would alter any of its `ids`.
    pub(super) fn protect_id_column<'i>(
        mut self,
        column: usize,
        mut ids: impl Iterator<Item = &'i str>,
    ) -> Self {
        self.fragile_columns.extend(ids.any(is_fragile).then_some(column));
        self
    }

    /// Like [`protect_id_column`](Self::protect_id_column), for `columns` that are already known to need the copy.
    pub(super) fn with_fragile_columns(mut self, columns: impl IntoIterator<Item = usize>) -> Self {
        self.fragile_columns.extend(columns);
        self
    }

    pub(super) fn with_row_count(self, row_count: usize) -> Self {
        Self { row_count, ..self }
    }

    fn with_column(mut self, name: &str, value: impl Fn(&[Value<'a>]) -> Value<'a> + 'a) -> Self {
        push_unique_heading(&mut self.columns, name.into());
        let rows = self.rows.map(move |mut row| {
            row.push(value(&row));
            row
        });
        Self { rows: Box::new(rows), ..self }
    }

    fn append_synthetic_column(self) -> Self {
        if self.is_synthetic { self.with_column("synthetic", |_| true.into()) } else { self }
    }

    /// Writes the table to `out` in `format`. XLSX output fails if a row count or cell length limit is exceeded.
    pub fn write(self, format: SheetFormat, out: &mut dyn Write) -> Result<(), JobError> {
        match format {
            SheetFormat::Csv => out
                .write_all("\u{FEFF}".as_bytes())
                .and_then(|()| self.write_plain_csv(out))
                .map_err(JobError::from_write_error),
            SheetFormat::Jsonl => self.write_json_lines(out).map_err(JobError::from_write_error),
            SheetFormat::Xlsx => self.append_synthetic_column().write_xlsx(out),
        }
    }

    /// Writes the table as CSV without a byte order mark, which suits a pipe.
    pub fn write_plain_csv(self, out: &mut dyn Write) -> io::Result<()> {
        let with_exact_ids = |sheet: Self, column: usize| {
            let name = format!("{}_exact", sheet.columns[column]);
            sheet.with_column(&name, move |row| match &row[column] {
                Value::Text(id) => format!("id:{id}").into(),
                _ => Value::Missing,
            })
        };
        let sheet =
            self.fragile_columns.clone().into_iter().fold(self, with_exact_ids).append_synthetic_column();
        let header = sheet.columns.into_iter().map(Value::from).collect();
        let mut writer = csv::Writer::from_writer(out);
        for row in [header].into_iter().chain(sheet.rows) {
            writer
                .serialize(row.into_iter().map(escape_formula).collect::<Vec<_>>())
                .map_err(convert_csv_error)?;
        }
        writer.flush()
    }

    /// Writes one JSON object per row to `out`, keyed by column heading.
    pub fn write_json_lines(self, out: &mut dyn Write) -> io::Result<()> {
        let sheet = self.append_synthetic_column();
        for row in sheet.rows {
            serde_json::Serializer::new(&mut *out).collect_map(sheet.columns.iter().zip(&row))?;
            out.write_all(b"\n")?;
        }
        Ok(())
    }

    /// Converts each row to a JSON object that is keyed by column heading.
    pub fn into_objects(self) -> impl Iterator<Item = serde_json::Map<String, serde_json::Value>> {
        let Self { columns, rows, .. } = self.append_synthetic_column();
        rows.map(move |row| {
            columns.iter().cloned().zip(row.iter().map(|value| serde_json::json!(value))).collect()
        })
    }

    /// Writes an XLSX workbook. Text is stored in string cells, so no id is altered or evaluated as a formula.
    fn write_xlsx(self, out: &mut dyn Write) -> Result<(), JobError> {
        if self.row_count > limits::MAX_XLSX_ROWS {
            return Err(JobError::TooManyRowsForXlsx);
        }
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let worksheet = workbook.add_worksheet();
        worksheet
            .set_freeze_panes(1, 0)
            .and_then(|sheet| sheet.write_row(0, 0, &self.columns))
            .map_err(JobError::from_write_error)?;
        for (line, row) in (1..).zip(self.rows) {
            if line as usize > limits::MAX_XLSX_ROWS {
                return Err(JobError::TooManyRowsForXlsx);
            }
            for (column, value) in (0..).zip(row) {
                let result = match value {
                    Value::Text(text) if exceeds_xlsx_cell(&text) => {
                        let column = self.columns[usize::from(column)].clone();
                        return Err(JobError::CellTooLongForXlsx {
                            row: line + 1,
                            column,
                            start: make_excerpt(&text),
                        });
                    }
                    Value::Text(text) => worksheet.write_string(line, column, text),
                    Value::Count(count) => worksheet.write_number(line, column, count as f64),
                    Value::Number(number) => worksheet.write_number(line, column, number),
                    Value::Flag(flag) => worksheet.write_boolean(line, column, flag),
                    Value::Missing => continue,
                };
                result.map_err(JobError::from_write_error)?;
            }
        }
        out.write_all(&workbook.save_to_buffer().map_err(JobError::from_write_error)?)
            .map_err(JobError::from_write_error)
    }
}

/// Appends `heading` to `headings`, with as many trailing underscores as make it unique.
pub(super) fn push_unique_heading(headings: &mut Vec<String>, mut heading: String) {
    while headings.contains(&heading) {
        heading.push('_');
    }
    headings.push(heading);
}

fn exceeds_xlsx_cell(text: &str) -> bool {
    text.len() > limits::MAX_XLSX_CELL_CHARS && text.encode_utf16().count() > limits::MAX_XLSX_CELL_CHARS
}

/// Converts `error`, preserving its I/O error kind so that callers can distinguish a closed pipe from a full disk.
fn convert_csv_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), error),
        _ => error.into(),
    }
}

/// Prefixes formula-like text with an apostrophe, the spreadsheet marker for text. Idokoro's reader strips it.
fn escape_formula(value: Value) -> Value {
    match value {
        Value::Text(text) if text.starts_with(FORMULA_PREFIXES) && !is_signed_number(&text) => {
            format!("'{text}").into()
        }
        value => value,
    }
}

/// Whether `text` is a sign followed by a number, such as `-97.74`, `+1e-3`, `-1,200` or `-5%`.
fn is_signed_number(text: &str) -> bool {
    text.strip_prefix(['-', '+']).is_some_and(|digits| {
        digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && digits.trim_suffix('%').replace(',', "").parse::<f64>().is_ok()
    })
}

/// Whether a spreadsheet might take the id for a number, date or formula and show or save something else.
pub(super) fn is_fragile(id: &str) -> bool {
    const MAX_DISPLAYED_DIGITS: usize = 11;
    let is_plain_number =
        is_digits(id) && id.len() <= MAX_DISPLAYED_DIGITS && (id == "0" || !id.starts_with('0'));
    let is_month = |start: &str| {
        "jan feb mar apr may jun jul aug sep oct nov dec"
            .split(' ')
            .any(|month| start.eq_ignore_ascii_case(month))
    };
    let could_be_date = id.get(..3).is_some_and(is_month) && id.ends_with(|c: char| c.is_ascii_digit());
    !is_plain_number
        && (could_be_date
            || id.starts_with(|c: char| c.is_numeric() || c == '.' || FORMULA_PREFIXES.contains(&c)))
}
