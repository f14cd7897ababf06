//! Detects the header row, and whether it omits the heading of a column of row names.

use idokoro_schema::{ColumnRole, Delimiter, InputKind, ReadErrorKind, ReadOptions};
use itertools::Itertools;
use strum::VariantArray;

use super::columns::has_row_numbers;
use super::names::{self, find_roles};
use crate::cells::{is_digits, is_missing, parse_degrees};
use crate::table::{Row, RowKind, Table};

/// The number of leading rows that are searched for a header.
pub const MAX_HEADER_SEARCH_ROWS: usize = 20;

/// Returns whether `row` names every column that `kind` requires, or all that `choice` selects by name.
pub fn has_required_headings(row: &Row, kind: InputKind, choice: &ReadOptions) -> bool {
    let mut chosen = choice.columns.values().filter(|name| !is_digits(name)).peekable();
    chosen.peek().is_some() && chosen.all(|name| row.cells().contains(&name.as_str()))
        || names::is_header_for(kind, row.cells())
}

/// Returns the first row that names the required columns, in a table whose rows have `width` cells.
pub(super) fn find_header_by_names<'t>(
    table: &'t Table,
    kind: InputKind,
    choice: &ReadOptions,
    width: usize,
) -> Option<&'t Row> {
    let rows = table.sample.iter().filter(|row| row.width() > 0).collect_vec();
    let comment_count = rows.iter().take_while(|row| row.kind == RowKind::Comment).count();
    let is_header = |row: &&Row| {
        // Any sentence splits at its spaces, and may contain "from" and "to".
        let could_be_prose =
            row.kind == RowKind::Comment || table.read_as.delimiter == Some(Delimiter::Space);
        let matches_width = row.width() == width || row.width() + 1 == width && row.kind == RowKind::Data;
        (!could_be_prose || matches_width) && has_required_headings(row, kind, choice)
    };
    let uncommented = rows[comment_count..]
        .iter()
        .copied()
        .filter(|row| row.kind == RowKind::Data)
        .take(MAX_HEADER_SEARCH_ROWS);
    uncommented.chain(rows[..comment_count].iter().rev().copied()).find(is_header)
}

/// Returns the top row of the table if it is a header, although it does not name every required column.
pub(super) fn find_header_by_content<'t>(
    rows: &[&'t Row],
    kind: InputKind,
    width: usize,
    is_forced: bool,
) -> Option<&'t Row> {
    let top = rows.iter().position(|row| row.width() >= width)?;
    let above = top.checked_sub(1).map(|above| rows[above]);
    let short_header =
        above.filter(|above| above.len() + 1 == width && has_quoted_row_names(above, &rows[top..]));
    short_header.or((is_forced || is_header(rows[top], &rows[top + 1..], kind)).then_some(rows[top]))
}

fn is_number(cell: &str) -> bool {
    is_digits(cell) || parse_degrees(cell).is_some()
}

/// Returns whether `first` differs from `later_rows` in more ways than it resembles them.
fn is_header(first: &Row, later_rows: &[&Row], kind: InputKind) -> bool {
    let others = later_rows.iter().copied().filter(|row| !row.cells().eq(first.cells())).collect_vec();
    let is_numeric_column = |column: usize| {
        let mut cells =
            others.iter().map(|row| row.get_cell(column)).filter(|cell| !is_missing(cell)).peekable();
        cells.peek().is_some() && cells.all(is_number)
    };
    if is_numbered_by_pandas(first, &others) {
        return true;
    }
    let roles = [kind.get_main_roles(), &[ColumnRole::User]].concat();
    let known_name_count = find_roles(&roles, first.cells().filter(|cell| cell.len() > 1)).len();
    let is_another_header =
        InputKind::VARIANTS.iter().any(|&other| names::is_header_for(other, first.cells()));
    let numeric_column_count = (0..first.width())
        .filter(|&column| is_numeric_column(column) && !is_number(first.get_cell(column)))
        .count();
    // One numeric column is not enough in a two-column table, because homes may mix names and codes.
    let numeric_column_count =
        if first.width() <= 2 && numeric_column_count < 2 { 0 } else { numeric_column_count };
    let header_score = known_name_count.max(is_another_header.into())
        + numeric_column_count
        + usize::from(has_numbered_endpoint_headings(first, &others));

    let recurs = |cell: &str| !cell.is_empty() && others.iter().any(|row| row.cells().contains(&cell));
    header_score > first.cells().filter(|cell| is_number(cell) || recurs(cell)).count()
}

/// Returns whether `first` is pandas' default header: `,0,1` with an index, and `0,1` without one.
fn is_numbered_by_pandas(first: &Row, others: &[&Row]) -> bool {
    let has_index = first.get_cell(0).is_empty();
    let headings = first.cells().skip(has_index.into());
    let is_numbered = headings.enumerate().all(|(number, cell)| cell == number.to_string());
    // If the other rows are numeric too, 0 and 1 are user ids.
    let differs_from_header =
        |row: &&Row| if has_index { !row.get_cell(0).is_empty() } else { !row.cells().all(is_digits) };
    is_numbered && !others.is_empty() && others.iter().all(differs_from_header)
}

/// Returns whether `first` has headings such as `user1` and `user2`, and no id in `others` has that form.
fn has_numbered_endpoint_headings(first: &Row, others: &[&Row]) -> bool {
    let stem = first.get_cell(0).trim_end_matches(['1', 'a', 'A', '_']);
    !others.is_empty()
        && !find_roles(&[ColumnRole::User], [stem].into_iter()).is_empty()
        && first.get_cell(1).starts_with(stem)
        && !others.iter().flat_map(|row| row.cells()).any(|cell| cell.starts_with(stem))
}

/// Returns whether `header` and the unique row names in `body` are quoted, as R writes them.
fn has_quoted_row_names(header: &Row, body: &[&Row]) -> bool {
    header.starts_quoted
        && body.iter().all(|row| row.starts_quoted && row.len() == header.len() + 1)
        && body.iter().map(|row| row.get_cell(0)).all_unique()
}

/// Returns whether a `header` that is one cell short omits the first column, as for R's row names, and not the last.
pub(super) fn lacks_first_heading(header: &Row, body: &[&Row]) -> Result<bool, ReadErrorKind> {
    let is_short = body.iter().all(|row| row.len() == header.len() + 1)
        && body.iter().any(|row| row.width() > header.len());
    if !is_short {
        return Ok(false);
    }
    if has_quoted_row_names(header, body) {
        return Ok(true);
    }
    let numbers: Option<Vec<u64>> = body.iter().map(|row| row.get_cell(0).parse().ok()).collect();
    let could_number_rows =
        numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b));
    // Two ids and a weight must not be read as a row name and two ids.
    let has_fraction =
        |row: &&Row| parse_degrees(row.get_cell(header.len())).is_some_and(|value| value.fract() != 0.0);
    let ends_in_a_weight = names::is_header_for(InputKind::Edges, header.cells())
        && header.len() == 2
        && body.iter().any(has_fraction);
    match (could_number_rows && !ends_in_a_weight, has_row_numbers(body, 2)) {
        (false, _) => Ok(false),
        (true, true) => Ok(true),
        (true, false) => Err(ReadErrorKind::ShortHeader),
    }
}
