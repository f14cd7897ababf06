//! Reads a file's rows with all of their cells, so that they can be exported with predictions appended.

use idokoro_formats::table::Row;
use idokoro_schema::{ColumnRole, JobError, Reason};

use super::{Fields, Reader};

/// One data row, with its cells unchanged.
pub(crate) struct RawRow {
    /// The 1-based index among the data rows. `None` for a row with too many cells, which the loader rejects.
    pub number: Option<u32>,
    /// The cells, at least one per column of the table.
    pub cells: Vec<String>,
    /// The normalized user id, or `None` if it is missing or invalid.
    pub user: Option<String>,
}

impl Reader {
    /// Returns a name for each of the first `width` columns. One without a heading has its number.
    pub(crate) fn list_headings(&self, width: usize) -> Vec<String> {
        let get_heading =
            |column: usize| self.layout.names.as_ref()?.get(column).filter(|name| !name.is_empty());
        (0..width.max(self.layout.width))
            .map(|column| get_heading(column).map_or_else(|| (column + 1).to_string(), String::clone))
            .collect()
    }

    /// Returns the indexes of the columns of user ids and post ids.
    pub(crate) fn list_id_columns(&self) -> Vec<usize> {
        [ColumnRole::User, ColumnRole::Post]
            .iter()
            .filter_map(|role| self.layout.columns.get(role).copied())
            .collect()
    }

    /// Yields the rows of [`for_each_row`](Self::for_each_row), numbered the same way, and those with too many cells.
    pub(crate) fn into_raw_rows(mut self) -> impl Iterator<Item = Result<RawRow, JobError>> {
        let (columns, mut row, mut number) = (self.map_roles_to_columns(), Row::default(), 0);
        std::iter::from_fn(move || {
            let rejection = loop {
                match self.table.read_row(&mut row) {
                    Err(error) => return Some(Err(self.wrap_error(error))),
                    Ok(false) => return None,
                    Ok(true) => {}
                }
                if let rejection @ (None | Some(Reason::ExtraCells)) = self.classify_non_data_row(&row) {
                    break rejection;
                }
            };
            let width = self.layout.width.max(row.width());
            let cells = (0..width).map(|column| row.get_cell(column).to_owned()).collect();
            if rejection.is_some() {
                return Some(Ok(RawRow { number: None, cells, user: None }));
            }
            number += 1;
            self.ids.normalize_ids(&mut row);
            let user =
                Fields { row: &row, columns: &columns }.parse_id(ColumnRole::User).ok().map(String::from);
            Some(Ok(RawRow { number: Some(number), cells, user }))
        })
    }
}
