//! Readers of graph formats. Each emits nodes and edges, which `rows` converts to a table.

pub(crate) mod adjacency_list;
pub(crate) mod adjacency_matrix;
pub(crate) mod gexf;
pub(crate) mod gml;
pub(crate) mod graphml;
pub(crate) mod lgl;
pub(crate) mod networkx;
pub(crate) mod nodexl;
pub(crate) mod pajek;
mod rows;
mod xml;

use std::collections::VecDeque;

use idokoro_schema::{Format, LineError, ReadErrorKind};

#[derive(Default)]
struct Node {
    line: u64,
    /// The id by which the file's edges refer to the node.
    id: String,
    label: Option<String>,
    /// Whether `id` is only a serial number that the format requires, so that `label` is the user id.
    is_numbered: bool,
    attributes: Vec<(String, String)>,
}

#[derive(Default)]
struct Edge {
    line: u64,
    source: String,
    target: String,
    /// The weight as written, or empty if the edge has none.
    weight: String,
    is_undirected: bool,
}

enum GraphItem {
    Node(Node),
    Edge(Edge),
}

impl GraphItem {
    fn new_node(line: u64, id: &str) -> Self {
        Self::Node(Node { line, id: id.into(), ..Node::default() })
    }

    fn new_directed_edge(line: u64, [source, target]: [&str; 2], weight: &str) -> Self {
        Self::Edge(Edge {
            line,
            source: source.into(),
            target: target.into(),
            weight: weight.into(),
            is_undirected: false,
        })
    }
}

/// A streaming reader of one graph format.
trait GraphReader {
    /// Reads the next piece of the file and appends its items to `queue`. Returns `false` at the end.
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError>;

    /// Returns the names of the node attributes, in a format that declares them in advance.
    fn list_declared_attributes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Creates a syntax error for `format` that quotes an excerpt of `text`.
fn make_syntax_error(format: Format, text: &str) -> ReadErrorKind {
    ReadErrorKind::InvalidGraph(format, idokoro_schema::make_excerpt(text))
}

/// Returns the first non-blank lines of `start`, without a last line that may be truncated.
fn iter_complete_lines(start: &str) -> impl Iterator<Item = &str> + Clone {
    const MAX_LINE_COUNT: usize = 200;
    let may_be_truncated = start.len() > 100_000;
    let end = start.rfind(['\n', '\r']).filter(|_| may_be_truncated).unwrap_or(start.len());
    start[..end].split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).take(MAX_LINE_COUNT)
}

/// Returns whether `file_name` ends in `extension`, optionally followed by `.gz`.
fn has_extension(file_name: &str, extension: &str) -> bool {
    let file_name = file_name.to_lowercase();
    file_name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, actual)| actual == extension)
}
