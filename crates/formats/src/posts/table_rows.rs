//! Wraps a table of posts whose cells need format-specific normalization. All of its columns are kept, so that the
//! user can select any of them.

use idokoro_schema::{ColumnRole, Columns, LineError, ReadErrorKind};

use crate::table::{Row, RowKind, RowSource, Table};

/// A table's column names, and their line number if they come from a row.
pub(super) struct Header {
    line: Option<u64>,
    /// The column names, in order.
    pub names: Vec<String>,
}

impl Header {
    /// Finds the first header in `table` that has all of the `required` names.
    pub fn find_with_names(table: &Table, required: &[&str]) -> Option<Self> {
        const MAX_HEADER_SEARCH_ROWS: usize = 10;
        let declared = table.column_names.clone().map(|names| Self { line: None, names });
        let from_row =
            |row: &Row| Self { line: Some(row.line), names: row.cells().map(String::from).collect() };
        let mut candidates =
            declared.into_iter().chain(table.sample.iter().take(MAX_HEADER_SEARCH_ROWS).map(from_row));
        candidates.find(|header| required.iter().all(|name| header.find_column(name).is_some()))
    }

    /// Returns `header`, or else the first candidate in `table`, for when the user forces the format.
    pub fn unwrap_or_first(header: Option<Self>, table: &Table) -> Result<Self, LineError> {
        header.or_else(|| Self::find_with_names(table, &[])).ok_or_else(|| ReadErrorKind::Empty.into())
    }

    /// Returns the index of the column `name`, ignoring case and treating spaces as underscores.
    pub fn find_column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|heading| heading.replace(' ', "_").eq_ignore_ascii_case(name))
    }

    /// Maps each role in `names` to the column of its first name that the header has.
    pub fn map_roles(&self, names: &[(ColumnRole, &[&str])]) -> Columns {
        let find = |&(role, names): &(ColumnRole, &[&str])| {
            Some((role, names.iter().find_map(|name| self.find_column(name))?))
        };
        names.iter().filter_map(find).collect()
    }
}

/// Normalizes a row in place, and returns its latitude and longitude.
pub(super) type NormalizeFn = Box<dyn Fn(&mut Row) -> Option<[String; 2]>>;

/// Wraps `table` so that `normalize` is applied to each row and the columns `lat` and `lon` are appended.
pub(super) fn append_coordinate_columns(
    table: Table,
    header: Header,
    mut roles: Columns,
    normalize: NormalizeFn,
) -> Result<Table, LineError> {
    roles.extend([ColumnRole::Lat, ColumnRole::Lon].into_iter().zip(header.names.len()..));
    let (read_as, header_line) = (table.read_as.clone(), header.line);
    let mut normalized = Table::new(Box::new(NormalizedRows { table, header, normalize }), read_as)?;
    (normalized.header_line, normalized.roles) = (header_line, Some(roles));
    Ok(normalized)
}

/// Splits `cell` into two numbers, with any brackets and separators. A blank cell gives `None`. Any other malformed
/// cell is returned as both numbers, so that it is reported later.
pub(super) fn split_number_pair(cell: &str) -> Option<[String; 2]> {
    let parts = cell.trim_start_matches("c(").split(['[', ']', '(', ')', ',', '|', ' ']);
    match parts.filter(|part| !crate::cells::is_missing(part)).collect::<Vec<_>>()[..] {
        [] => None,
        [first, second] => Some([first.into(), second.into()]),
        _ => Some([cell.into(), cell.into()]),
    }
}

struct NormalizedRows {
    table: Table,
    header: Header,
    normalize: NormalizeFn,
}

impl RowSource for NormalizedRows {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        if !self.table.read_row(row)? {
            return Ok(false);
        }
        let width = self.header.names.len();
        let added = if row.equals_cells(&self.header.names) {
            Some(["lat", "lon"].map(String::from))
        } else if row.width() > width {
            // A row with too many cells must still have too many after two columns are appended.
            row.set_cell(row.len().max(width + 2), "…");
            None
        } else if row.kind == RowKind::Data && row.width() > 0 && Some(row.line) > self.header.line {
            (self.normalize)(row)
        } else {
            None
        };
        added.iter().flatten().zip(width..).for_each(|(cell, column)| row.set_cell(column, cell));
        Ok(true)
    }

    fn get_column_names(&self) -> Option<Vec<String>> {
        let names = self.header.names.iter().cloned().chain(["lat", "lon"].map(String::from));
        self.header.line.is_none().then(|| names.collect())
    }
}
