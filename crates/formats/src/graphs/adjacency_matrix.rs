//! Reads adjacency matrices, in which a non-zero cell means that the row's user follows the column's user.

use std::collections::VecDeque;

use foldhash::HashSet;
use idokoro_schema::{Format, InputKind, LineError, ReadErrorKind};
use itertools::Itertools;

use super::{GraphItem, GraphReader, make_syntax_error, rows};
use crate::cells::is_missing;
use crate::spec::{FormatReader, FormatSpec, ReadRequest};
use crate::table::{Row, RowKind, Table};

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::AdjacencyMatrix,
    kinds: &[InputKind::Edges],
    reader: FormatReader::Rows { matches_signature, adapt: adapt_table },
};

/// Returns whether `cell` denotes an edge, or `None` if it is not a valid matrix entry.
fn parse_entry(cell: &str) -> Option<bool> {
    if is_missing(cell) || cell == "." || cell.eq_ignore_ascii_case("false") {
        return Some(false);
    }
    let number = cell.replace(',', ".").parse::<f64>().ok();
    number.map(|number| number != 0.0).or(cell.eq_ignore_ascii_case("true").then_some(true))
}

fn collect_data_rows(table: &Table) -> Vec<&Row> {
    table.sample.iter().filter(|row| row.kind == RowKind::Data && row.width() > 0).collect()
}

/// The header row, which holds the id of each column.
struct MatrixHeader {
    line: u64,
    ids: Vec<String>,
    /// R writes `X1` above the column of the user `1`, and `V1` if the matrix has no names.
    has_prefixes: bool,
}

impl MatrixHeader {
    fn from_row(row: &Row, body: &[&Row]) -> Self {
        // R omits the top-left cell.
        let has_corner = body.iter().all(|below| below.width() <= row.width());
        let ids = row.cells().take(row.width()).skip(usize::from(has_corner)).map(String::from).collect();
        let is_named = |below: &&Row| row.cells().contains(&below.get_cell(0));
        let has_prefixes = !body.iter().take(50).all(is_named);
        Self { line: row.line, ids, has_prefixes }
    }

    fn iter_ids(&self) -> impl Iterator<Item = &str> {
        self.ids.iter().map(|id| match id.strip_prefix(['X', 'V']) {
            Some(number) if self.has_prefixes && number.starts_with(|c: char| c.is_ascii_digit()) => number,
            _ => id,
        })
    }

    /// Finds the first row whose ids match those of the rows below it, and whose entries are numbers. Title rows may
    /// precede it.
    fn find_in_table(table: &Table) -> Option<Self> {
        const MAX_TITLE_ROWS: usize = 5;
        let rows = collect_data_rows(table);
        (0..rows.len().min(MAX_TITLE_ROWS)).find_map(|index| {
            let (row, body) = (rows[index], &rows[index + 1..]);
            let is_numbers = |row: &&Row| row.cells().skip(1).all(|cell| parse_entry(cell).is_some());
            if body.len() < 2 || body.len() > row.width() || !body.iter().all(is_numbers) {
                return None;
            }
            let heading = Self::from_row(row, body);
            let ids: HashSet<_> = heading.iter_ids().collect();
            let has_same_users = ids.len() == heading.ids.len()
                && body.iter().map(|row| row.get_cell(0)).all_unique()
                && body.iter().all(|row| ids.contains(row.get_cell(0)));
            // Three rows of a weighted edge list can also match these conditions.
            let is_edge_list = row.width() == 3
                && body
                    .iter()
                    .chain([&row])
                    .all(|row| row.filled_count() == 3 && parse_entry(row.get_cell(0)).is_some());
            let is_square = body.len() == ids.len() || ids.len() > 100;
            (has_same_users && is_square && !is_edge_list).then_some(heading)
        })
    }
}

/// Returns whether `table` is a square of numbers with a mostly zero diagonal, as igraph and NumPy write.
fn is_without_ids(table: &Table) -> bool {
    let rows = collect_data_rows(table);
    let dimension = rows.first().map_or(0, |row| row.len());
    dimension >= 3
        && (rows.len() == dimension || dimension > 100)
        && rows
            .iter()
            .all(|row| row.len() == dimension && row.cells().all(|cell| parse_entry(cell).is_some()))
        && 2 * rows
            .iter()
            .enumerate()
            .filter(|&(index, row)| parse_entry(row.get_cell(index)) == Some(false))
            .count()
            > rows.len()
}

fn matches_signature(table: &Table, request: ReadRequest) -> bool {
    request.options.columns.is_empty()
        && (MatrixHeader::find_in_table(table).is_some() || is_without_ids(table))
}

fn adapt_table(table: Table, request: ReadRequest) -> Result<Table, LineError> {
    let heading = match (MatrixHeader::find_in_table(&table), collect_data_rows(&table).split_first()) {
        (Some(heading), _) => heading,
        // The user may have selected this format for a matrix whose rows and columns are different users.
        (None, Some((row, body))) if !is_without_ids(&table) => {
            MatrixHeader { has_prefixes: false, ..MatrixHeader::from_row(row, body) }
        }
        (None, _) => return Err(ReadErrorKind::MatrixWithoutIds.into()),
    };
    let read_as = table.read_as.clone();
    Table::new(
        rows::create_row_source(MatrixReader { table, heading, row: Row::default() }, request),
        read_as,
    )
}

struct MatrixReader {
    table: Table,
    heading: MatrixHeader,
    row: Row,
}

impl GraphReader for MatrixReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        if !self.table.read_row(&mut self.row)? {
            return Ok(false);
        }
        let (row, heading) = (&self.row, &self.heading);
        if row.kind != RowKind::Data || row.width() == 0 || row.line <= heading.line {
            return Ok(true);
        }
        let syntax_error = |text: &str| make_syntax_error(Format::AdjacencyMatrix, text).at_line(row.line);
        if row.width() > 1 + heading.ids.len() {
            return Err(syntax_error(&row.to_line()));
        }
        queue.push_back(GraphItem::new_node(row.line, row.get_cell(0)));
        for (target, cell) in heading.iter_ids().zip(row.cells().skip(1)) {
            if parse_entry(cell).ok_or_else(|| syntax_error(cell))? {
                let weight = if cell.eq_ignore_ascii_case("true") { "" } else { cell };
                queue.push_back(GraphItem::new_directed_edge(row.line, [row.get_cell(0), target], weight));
            }
        }
        Ok(true)
    }
}
