//! Reads NodeXL's Edges and Vertices sheets, whose headers are below a row of group names.

use idokoro_schema::{ColumnRole, Columns, Format, InputKind, LineError};

use crate::layout::names::find_node_location_columns;
use crate::spec::{FormatReader, FormatSpec, ReadRequest};
use crate::table::{Row, Table};

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Nodexl,
    kinds: &[InputKind::Edges, InputKind::Labels],
    reader: FormatReader::Rows {
        matches_signature: |table, request| find_header(table, request.kind).is_some(),
        adapt: adapt_table,
    },
};

fn find_columns(row: &Row, kind: InputKind) -> Option<Columns> {
    let column = |name: &str| row.cells().position(|cell| cell.eq_ignore_ascii_case(name));
    match kind {
        // The Group Vertices sheet also has a Vertex column, but not as its first.
        InputKind::Labels if column("Vertex")? == 0 => {
            Some(find_node_location_columns(row.cells()).into_iter().chain([(ColumnRole::User, 0)]).collect())
        }
        InputKind::Edges => Some(
            [(ColumnRole::Source, column("Vertex 1")?), (ColumnRole::Target, column("Vertex 2")?)].into(),
        ),
        _ => None,
    }
}

fn find_header(table: &Table, kind: InputKind) -> Option<(u64, Columns)> {
    const MAX_HEADER_SEARCH_ROWS: usize = 10;
    table
        .sample
        .iter()
        .take(MAX_HEADER_SEARCH_ROWS)
        .find_map(|row| Some((row.line, find_columns(row, kind)?)))
}

fn adapt_table(mut table: Table, request: ReadRequest) -> Result<Table, LineError> {
    (table.header_line, table.roles) = find_header(&table, request.kind).unzip();
    Ok(table)
}
