//! Reads adjacency lists, in which each row has a user and then everyone whom that user follows.

use std::collections::VecDeque;

use foldhash::HashSet;
use idokoro_schema::{ColumnRole, Format, InputKind, LineError, ReadErrorKind};
use itertools::Itertools;

use super::{GraphItem, GraphReader, has_extension, rows};
use crate::cells::is_digits;
use crate::layout::names::find_roles;
use crate::spec::{FormatReader, FormatSpec, ReadRequest};
use crate::table::{Row, RowKind, Table};

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::AdjacencyList,
    kinds: &[InputKind::Edges],
    reader: FormatReader::Rows {
        matches_signature: |table, request| classify_table(table, request) != FormatMatch::No,
        adapt: adapt_table,
    },
};

#[derive(PartialEq, Eq)]
enum FormatMatch {
    No,
    /// The file could equally be an edge list with extra columns.
    Ambiguous,
    Yes,
}

fn classify_table(table: &Table, request: ReadRequest) -> FormatMatch {
    let rows = table.sample.iter().filter(|row| row.kind == RowKind::Data && row.width() > 0).collect_vec();
    let has_header =
        rows.iter().take(20).any(|row| find_roles(InputKind::Edges.get_main_roles(), row.cells()).len() == 2);
    let has_choice = !request.options.columns.is_empty() || request.options.header == Some(true);
    if has_header || has_choice || table.column_names.is_some() {
        return FormatMatch::No;
    }
    // networkx writes a timestamp comment at the start of an adjacency list.
    let is_timestamp_comment = |row: &Row| row.kind == RowKind::Comment && row.get_cell(0).starts_with("GMT");
    if has_extension(request.file_name, "adjlist") || table.sample.iter().take(3).any(is_timestamp_comment) {
        return FormatMatch::Yes;
    }
    classify_rows(&rows)
}

/// Classifies `rows`. An adjacency list has one row per user, rows of many lengths, and user ids in every column.
fn classify_rows(rows: &[&Row]) -> FormatMatch {
    let extra_cells = || rows.iter().flat_map(|row| row.cells().take(row.width()).skip(2));
    let count = extra_cells().count();
    if count == 0 || extra_cells().any(str::is_empty) {
        return FormatMatch::No;
    }
    let users: HashSet<_> = rows.iter().flat_map(|row| [get_user_id(row), row.get_cell(1)]).collect();
    let has_users_in_extra_cells = 2 * extra_cells().filter(|cell| users.contains(cell)).count() >= count;
    let [are_extra_cells_numeric, are_users_numeric] =
        [extra_cells().all(is_digits), rows.iter().all(|row| is_digits(get_user_id(row)))];
    let are_users_unique = rows.iter().map(|row| get_user_id(row)).all_unique();
    let long_row_count = rows.iter().filter(|row| row.width() > 2).count();

    match rows.iter().map(|row| row.width()).filter(|&width| width > 1).unique().count() {
        // Rows of equal length are a plain table, whose own validation handles extra columns of users.
        1 => FormatMatch::No,
        // A few malformed rows in an edge list.
        _ if 20 * long_row_count < rows.len() => FormatMatch::No,
        2 if has_users_in_extra_cells && (are_users_unique || !are_extra_cells_numeric) => {
            FormatMatch::Ambiguous
        }
        2 => FormatMatch::No,
        _ if are_users_unique
            && (has_users_in_extra_cells || are_extra_cells_numeric && are_users_numeric) =>
        {
            FormatMatch::Yes
        }
        _ if are_users_unique || has_users_in_extra_cells => FormatMatch::Ambiguous,
        _ => FormatMatch::No,
    }
}

/// Returns the first cell of `row`, without the colon of the form `p: a b c`.
fn get_user_id(row: &Row) -> &str {
    row.get_cell(0).trim_suffix(':')
}

fn adapt_table(table: Table, request: ReadRequest) -> Result<Table, LineError> {
    if !request.is_format_forced() && classify_table(&table, request) == FormatMatch::Ambiguous {
        return Err(ReadErrorKind::AmbiguousFormat([Format::AdjacencyList, Format::Table]).into());
    }
    let first = table.sample.iter().find(|row| row.kind == RowKind::Data && row.width() > 0);
    let is_header = |row: &&Row| request.options.header.unwrap_or_else(|| is_header_row(row));
    let (header_line, read_as) = (first.filter(is_header).map(|row| row.line), table.read_as.clone());
    Table::new(
        rows::create_row_source(AdjacencyListReader { table, header_line, row: Row::default() }, request),
        read_as,
    )
}

/// Returns whether `row` is a header such as `user,follows`.
fn is_header_row(row: &Row) -> bool {
    find_roles(&[ColumnRole::User, ColumnRole::Source, ColumnRole::Target], row.cells()).len() >= 2
}

struct AdjacencyListReader {
    table: Table,
    header_line: Option<u64>,
    row: Row,
}

impl GraphReader for AdjacencyListReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        if !self.table.read_row(&mut self.row)? {
            return Ok(false);
        }
        let row = &self.row;
        if row.kind == RowKind::Data && row.width() > 0 && Some(row.line) != self.header_line {
            queue.push_back(GraphItem::new_node(row.line, get_user_id(row)));
            let targets = row.cells().skip(1).filter(|cell| !cell.is_empty());
            queue.extend(
                targets.map(|target| GraphItem::new_directed_edge(row.line, [get_user_id(row), target], "")),
            );
        }
        Ok(true)
    }
}
