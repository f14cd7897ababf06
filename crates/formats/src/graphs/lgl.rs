//! Reads igraph's LGL format: a line `# user`, then one line per neighbour with an optional weight.

use std::collections::VecDeque;

use idokoro_schema::{Format, InputKind, LineError};
use itertools::Itertools;

use super::{GraphItem, GraphReader, has_extension, iter_complete_lines, make_syntax_error, rows};
use crate::spec::{FormatReader, FormatSpec, ReadRequest};
use crate::table::Lines;

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Lgl,
    kinds: &[InputKind::Edges],
    reader: FormatReader::Text {
        matches_signature,
        open: |lines, request| Ok(rows::create_row_source(LglReader { lines, source: None }, request)),
    },
};

/// Also requires the `.lgl` extension, because the content alone could be an edge list with comments.
fn matches_signature(start: &str, request: ReadRequest) -> bool {
    has_extension(request.file_name, "lgl")
        && iter_complete_lines(start).next().is_some_and(|line| line.starts_with("# "))
}

struct LglReader {
    lines: Lines,
    source: Option<String>,
}

impl GraphReader for LglReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        let Some((line, text)) = self.lines.read_line()? else { return Ok(false) };
        match (text.split_whitespace().take(3).collect_vec().as_slice(), &self.source) {
            ([], _) => {}
            (&["#", user], _) => {
                queue.push_back(GraphItem::new_node(line, user));
                self.source = Some(user.into());
            }
            (&[target], Some(source)) => {
                queue.push_back(GraphItem::new_directed_edge(line, [source, target], ""))
            }
            (&[target, weight], Some(source)) => {
                queue.push_back(GraphItem::new_directed_edge(line, [source, target], weight))
            }
            _ => return Err(make_syntax_error(Format::Lgl, text).at_line(line)),
        }
        Ok(true)
    }
}
