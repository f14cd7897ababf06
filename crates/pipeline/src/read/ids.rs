//! Normalizes id columns that R, pandas or a database stored as numbers.

use idokoro_formats::cells::{is_digits, is_missing, is_scientific, parse_exact_integer};
use idokoro_formats::layout::Layout;
use idokoro_formats::table::{Row, Table};
use idokoro_schema::{ColumnRole, Format, make_excerpt};
use itertools::Itertools;

const ID_ROLES: [ColumnRole; 4] =
    [ColumnRole::Source, ColumnRole::Target, ColumnRole::User, ColumnRole::Post];
const MAX_EXAMPLE_COUNT: usize = 3;

pub(super) struct IdColumns {
    /// The index of each id column, and whether its sampled rows contain only integers.
    columns: Vec<(usize, bool)>,
    /// Whether the format has a native null, as JSON and Parquet do. If so, `NA` is ordinary text.
    has_nulls: bool,
    /// Whether the file quotes text. If so, unquoted `NA` has already been removed, and any other `NA` is a name.
    quotes_text: bool,
    /// The first few user ids, as they appear in the file.
    pub examples: Vec<String>,
}

impl IdColumns {
    /// Inspects the sampled rows of `table` to determine how its id columns are normalized.
    pub fn new(table: &Table, layout: &Layout) -> Self {
        let find_column = |role: &ColumnRole| layout.columns.get(role).copied();
        let is_number = |id: &str| is_digits(id) || is_scientific(id) || has_zero_fraction(id);
        let holds_numbers = |column: usize| {
            let ids = layout
                .iter_data_rows(table)
                .filter(|row| !layout.is_header(row))
                .map(|row| row.get_cell(column));
            let mut ids = ids.filter(|id| !is_missing(id)).peekable();
            ids.peek().is_some() && ids.all(is_number)
        };
        let columns =
            ID_ROLES.iter().filter_map(find_column).map(|column| (column, holds_numbers(column))).collect();
        let user_columns =
            ID_ROLES.iter().filter(|&&role| role != ColumnRole::Post).filter_map(find_column).collect_vec();
        let users = layout
            .iter_data_rows(table)
            .flat_map(|row| user_columns.iter().map(|&column| row.get_cell(column)));
        let examples =
            users.filter(|id| !id.is_empty()).unique().take(MAX_EXAMPLE_COUNT).map(make_excerpt).collect();
        let has_nulls = matches!(table.read_as.format, Format::Json | Format::Parquet);
        let quotes_text = table.sample.iter().any(|row| row.starts_quoted && row.line <= layout.first_line);
        Self { columns, has_nulls, quotes_text, examples }
    }

    /// Rewrites ids such as `101.0` and `1e+05` as digits. Clears a bare `NA`, or any missing marker in a numeric
    /// column.
    #[inline]
    pub fn normalize_ids(&self, row: &mut Row) {
        for &(column, holds_numbers) in &self.columns {
            let id = row.get_cell(column);
            if is_digits(id) {
                continue;
            }
            let is_absent = if holds_numbers { is_missing(id) } else { id == "NA" && !self.quotes_text };
            if is_absent && !self.has_nulls {
                // A column beyond the end of a short row cannot be set.
                if !id.is_empty() {
                    row.set_cell(column, "");
                }
            } else if let Some(digits) =
                parse_exact_integer(id).filter(|_| holds_numbers || is_scientific(id))
            {
                row.set_cell(column, &digits);
            }
        }
    }
}

fn has_zero_fraction(id: &str) -> bool {
    id.split_once('.')
        .is_some_and(|(whole, fraction)| is_digits(whole) && fraction.trim_matches('0').is_empty())
}
