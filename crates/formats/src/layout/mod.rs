//! Detects the layout of a table: its header, its first data row and the role of each column.

mod auxiliary_roles;
mod columns;
mod header;
pub mod kinds;
pub mod names;
mod post_columns;
mod prediction_columns;

use idokoro_schema::{
    ColumnRole, Columns, InputKind, LineError, ReadErrorKind, ReadOptions, ResolvedFormat, make_excerpt,
};
use itertools::Itertools;

use self::auxiliary_roles::add_auxiliary_roles;
use self::columns::{detect_columns_by_name, detect_columns_by_position, resolve_selected_columns};
pub use self::header::{MAX_HEADER_SEARCH_ROWS, has_required_headings};
use self::header::{find_header_by_content, find_header_by_names, lacks_first_heading};
pub use self::prediction_columns::normalize_prediction_headings;
use crate::cells::is_digits;
use crate::table::{ReadProgress, Row, RowKind, Table};

/// The position of the header and data in a table, and the column of each role.
#[derive(Debug)]
pub struct Layout {
    /// The column names, from a header row or from the format itself. `None` if there are none.
    pub names: Option<Vec<String>>,
    /// The line number of the header row, or `None` if the table has none.
    pub header_line: Option<u64>,
    /// The line number at which the table starts. Earlier rows are titles.
    pub first_line: u64,
    /// The maximum expected number of cells in a row.
    pub width: usize,
    /// The 0-based column of each role. Required roles may be missing; see [`Layout::validate_roles`].
    pub columns: Columns,
    /// Whether the roles were assigned from the column order alone.
    pub is_by_position: bool,
}

impl Layout {
    /// Detects the layout of an input of `kind` from the sample of `table`, applying the overrides in `choice`.
    pub fn detect(table: &Table, kind: InputKind, choice: &ReadOptions) -> Result<Self, LineError> {
        let data =
            table.sample.iter().filter(|row| row.kind == RowKind::Data && row.width() > 0).collect_vec();
        if data.is_empty() && table.sample.iter().all(|row| row.kind != RowKind::NotJson) {
            return Err(ReadErrorKind::Empty.into());
        }
        let is_one_column = kind == InputKind::Bots || data.iter().all(|row| row.filled_count() == 1);
        let min_cell_count = if is_one_column { 1 } else { 2 };
        let full_rows = data.iter().copied().filter(|row| row.filled_count() >= min_cell_count).collect_vec();
        let width = find_modal_size(&full_rows, Row::width);

        let header = match choice.header {
            _ if table.column_names.is_some() => None,
            Some(false) => None,
            _ if table.header_line.is_some() => {
                table.sample.iter().find(|row| Some(row.line) == table.header_line)
            }
            forced => find_header_by_names(table, kind, choice, width)
                .or_else(|| find_header_by_content(&full_rows, kind, width, forced.is_some())),
        };
        let body = full_rows
            .iter()
            .copied()
            .filter(|row| header.is_none_or(|header| row.line > header.line))
            .collect_vec();
        let mut names =
            table.column_names.clone().or_else(|| Some(header?.cells().map(String::from).collect()));
        if let Some((header, names)) = header.zip(names.as_mut()) {
            let selects_by_number =
                !choice.columns.is_empty() && choice.columns.values().all(|column| is_digits(column));
            match lacks_first_heading(header, &body) {
                Ok(true) => names.insert(0, String::new()),
                Err(error) if !selects_by_number => return Err(error.at_line(header.line)),
                Ok(false) | Err(_) => {}
            }
        }

        let mut columns = match &names {
            _ if !choice.columns.is_empty() => resolve_selected_columns(choice, names.as_deref(), width)?,
            _ if let Some(roles) = &table.roles => roles.clone(),
            Some(names) => {
                let names = if kind.is_predictions() { &normalize_prediction_headings(names) } else { names };
                detect_columns_by_name(kind, names, &body)
                    .map_err(|cause| cause.at_line(header.map_or(1, |row| row.line)))?
            }
            None => detect_columns_by_position(kind, &body, width),
        };
        let is_by_position = names.is_none() && choice.columns.is_empty() && table.roles.is_none();
        let min_width = columns.values().max().map_or(0, |last| last + 1);
        let first_data = body
            .iter()
            .find(|row| (min_width..=width).contains(&row.width()))
            .filter(|_| names.is_none() && table.roles.is_none());
        add_auxiliary_roles(&mut columns, kind, table.roles.as_ref(), names.as_deref(), &body);
        Ok(Self {
            header_line: header.map(|row| row.line),
            first_line: header.map(|row| row.line).or(first_data.map(|row| row.line)).unwrap_or(0),
            // A last column that is mostly empty still counts.
            width: width.max(find_modal_size(&body, Row::len)).max(names.as_ref().map_or(0, Vec::len)),
            is_by_position,
            names,
            columns,
        })
    }

    /// Creates a layout with no header row and no roles, so that the user can select the columns.
    pub fn new_unassigned(table: &Table) -> Self {
        let names = table.column_names.clone();
        let widths = table
            .sample
            .iter()
            .take(MAX_HEADER_SEARCH_ROWS)
            .map(Row::width)
            .chain(names.as_ref().map(Vec::len));
        let width = widths.max().unwrap_or(0);
        Self {
            names,
            header_line: None,
            first_line: 0,
            width,
            columns: Columns::new(),
            is_by_position: false,
        }
    }

    /// Returns the data rows in the sample of `table`.
    pub fn iter_data_rows<'t>(&self, table: &'t Table) -> impl Iterator<Item = &'t Row> + use<'t> {
        let first_line = self.header_line.map_or(self.first_line, |header| header + 1);
        table
            .sample
            .iter()
            .filter(move |row| row.kind == RowKind::Data && row.width() > 0 && row.line >= first_line)
    }

    /// Returns whether `row` is the header, or a repetition of it in concatenated files.
    #[inline]
    pub fn is_header(&self, row: &Row) -> bool {
        let is_repeat = || self.names.as_ref().is_some_and(|names| row.equals_cells(names));
        self.header_line.is_some_and(|line| line == row.line || is_repeat())
    }

    /// Returns the format of `table`, with this layout's columns and the encoding in `progress`.
    pub fn resolve_format(&self, table: &Table, progress: &ReadProgress) -> ResolvedFormat {
        let name = |column: usize| {
            let name =
                self.names.as_ref().and_then(|names| names.get(column)).filter(|name| !name.is_empty());
            name.map_or_else(|| (column + 1).to_string(), |name| make_excerpt(name))
        };
        let columns = self.columns.iter().map(|(&role, &column)| (role, name(column))).collect();
        ResolvedFormat {
            columns,
            encoding: progress.encoding.get().map(String::from),
            ..table.read_as.clone()
        }
    }

    /// Fails if a role that `kind` requires has no column.
    pub fn validate_roles(&self, table: &Table, kind: InputKind) -> Result<(), LineError> {
        kind.find_missing_role(&self.columns)
            .map_or(Ok(()), |role| Err(self.make_missing_role_error(table, kind, role)))
    }

    /// Creates the error for a missing `role`, quoting the header or first row of `table`.
    pub fn make_missing_role_error(&self, table: &Table, kind: InputKind, role: ColumnRole) -> LineError {
        let first = table
            .sample
            .iter()
            .find(|row| row.line >= self.first_line && row.kind != RowKind::Comment && row.width() > 0);
        let cells = self
            .names
            .clone()
            .or_else(|| Some(first?.cells().map(String::from).collect()))
            .unwrap_or_default();
        let first_row = cells.iter().take(12).map(|cell| make_excerpt(cell)).collect();
        ReadErrorKind::UnknownColumn { kind, role, first_row }
            .at_line(self.header_line.or(first.map(|row| row.line)).unwrap_or(1))
    }
}

/// Returns the most frequent `size` among `rows`. Ties go to the last seen, because titles come first.
fn find_modal_size(rows: &[&Row], size: fn(&Row) -> usize) -> usize {
    let counts = rows.iter().map(|row| size(row)).counts();
    rows.iter().map(|row| size(row)).max_by_key(|size| counts[size]).unwrap_or(0)
}
