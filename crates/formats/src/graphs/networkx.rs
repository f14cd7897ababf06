//! Reads networkx's edge lists, in which each edge has a Python dictionary, and its multiline adjacency lists.

use std::collections::VecDeque;

use idokoro_schema::{Format, InputKind, LineError};
use itertools::Itertools;

use super::{GraphItem, GraphReader, iter_complete_lines, make_syntax_error, rows};
use crate::cells::is_digits;
use crate::spec::{FormatReader, FormatSpec};
use crate::table::Lines;

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Networkx,
    kinds: &[InputKind::Edges],
    reader: FormatReader::Text {
        matches_signature: |start, _| matches_signature(start),
        open: |lines, request| {
            Ok(rows::create_row_source(
                NetworkxReader { lines, source: None, has_edge_lines: false },
                request,
            ))
        },
    },
};

const DELIMITERS: [char; 5] = [' ', '\t', ',', ';', '|'];

enum Line<'a> {
    /// An edge and its weight: `p a {'weight': 2}`.
    Edge([&'a str; 2], &'a str),
    /// A user and the number of neighbour lines that follow: `p 3`.
    Source(&'a str),
    /// A neighbour and the edge's weight: `a {'weight': 2}`.
    Neighbour(&'a str, &'a str),
}

fn parse_line(line: &str) -> Option<Line<'_>> {
    let Some((head, data)) = line.split_once('{') else {
        let (user, _) = line.rsplit_once(DELIMITERS).filter(|&(_, count)| is_digits(count))?;
        return Some(Line::Source(user));
    };
    let delimiter = head.chars().next_back().filter(|c| DELIMITERS.contains(c))?;
    let is_dictionary = data.starts_with(['\'', '}']) && data.ends_with('}');
    match head.split(delimiter).filter(|id| !id.is_empty()).collect_vec()[..] {
        [source, target] if is_dictionary => Some(Line::Edge([source, target], extract_weight(data))),
        [target] if is_dictionary => Some(Line::Neighbour(target, extract_weight(data))),
        _ => None,
    }
}

/// Returns the weight in the dictionary text `data`. NumPy numbers are written as `np.float64(2.5)`.
fn extract_weight(data: &str) -> &str {
    let value = data.split_once("'weight':").and_then(|(_, rest)| rest.split([',', '}', ')']).next());
    value.and_then(|value| value.rsplit('(').next()).unwrap_or_default().trim_matches([' ', '\''])
}

fn matches_signature(start: &str) -> bool {
    let mut lines =
        iter_complete_lines(start).filter(|line| !line.starts_with('#')).map(parse_line).peekable();
    match lines.peek() {
        Some(Some(Line::Source(_))) => lines.any(|line| matches!(line, Some(Line::Neighbour(..)))),
        _ => matches!(lines.next(), Some(Some(Line::Edge(..)))),
    }
}

struct NetworkxReader {
    lines: Lines,
    /// The user whose neighbours are being listed.
    source: Option<String>,
    /// Whether the file is an edge list, in which `p 3` is an edge that lacks its dictionary.
    has_edge_lines: bool,
}

impl GraphReader for NetworkxReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        let Some((line, text)) = self.lines.read_line()? else { return Ok(false) };
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{1A}');
        match (parse_line(text), &self.source) {
            (Some(Line::Edge(endpoints, weight)), _) => {
                self.has_edge_lines = true;
                queue.push_back(GraphItem::new_directed_edge(line, endpoints, weight));
            }
            (Some(Line::Neighbour(target, weight)), Some(source)) => {
                queue.push_back(GraphItem::new_directed_edge(line, [source, target], weight))
            }
            _ if text.is_empty() || text.starts_with('#') => {}
            (Some(Line::Source(user)), _) if !self.has_edge_lines => {
                queue.push_back(GraphItem::new_node(line, user));
                self.source = Some(user.into());
            }
            _ => return Err(make_syntax_error(Format::Networkx, text).at_line(line)),
        }
        Ok(true)
    }
}
