//! Reads Pajek's `.net` format: numbered vertices, followed by directed arcs or undirected edges.

use std::collections::VecDeque;

use html_escape::decode_html_entities;
use idokoro_schema::{Format, InputKind, LineError, limits};
use itertools::Itertools;

use super::{Edge, GraphItem, GraphReader, Node, iter_complete_lines, make_syntax_error, rows};
use crate::spec::{FormatReader, FormatSpec};
use crate::table::Lines;

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Pajek,
    kinds: &[InputKind::Edges, InputKind::Labels],
    reader: FormatReader::Text {
        matches_signature: |start, _| matches_signature(start),
        open: |lines, request| {
            Ok(rows::create_row_source(PajekReader { lines, state: ParserState::default() }, request))
        },
    },
};

fn matches_signature(start: &str) -> bool {
    let first = iter_complete_lines(start)
        .find(|line| !line.starts_with('%'))
        .and_then(|line| split_words(line).next());
    first.is_some_and(|word| ["*vertices", "*network"].iter().any(|name| word.eq_ignore_ascii_case(name)))
}

/// Splits `remaining` at whitespace, except inside double quotes.
fn split_words(mut remaining: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let text = Some(remaining.trim_start()).filter(|text| !text.is_empty())?;
        let split = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"'),
            None => text.split_once(char::is_whitespace),
        };
        let word;
        (word, remaining) = split.unwrap_or((text, ""));
        Some(word)
    })
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Start,
    Vertices,
    /// One link on each line.
    Pairs {
        is_undirected: bool,
    },
    /// Each line has a vertex and all of its neighbours.
    Lists {
        is_undirected: bool,
    },
    Matrix {
        rows_read: u64,
    },
    /// A partition or vector of a project file, which has its own vertex list.
    Other,
}

#[derive(Default)]
struct ParserState {
    section: Section,
    /// The number of first-mode vertices in a two-mode network. Matrix columns are numbered after them.
    first_mode_count: u64,
}

struct PajekReader {
    lines: Lines,
    state: ParserState,
}

impl ParserState {
    fn enter_section(&mut self, heading: &str, arguments: &[&str]) -> Option<()> {
        self.section = match (heading.to_lowercase().as_str(), self.section) {
            ("*network", Section::Start) => Section::Start,
            ("*vertices", Section::Start) => {
                self.first_mode_count = arguments.get(1).and_then(|count| count.parse().ok()).unwrap_or(0);
                Section::Vertices
            }
            ("*partition" | "*vector" | "*permutation" | "*cluster", _) | ("*vertices", Section::Other) => {
                Section::Other
            }
            ("*arcs", _) => Section::Pairs { is_undirected: false },
            ("*edges", _) => Section::Pairs { is_undirected: true },
            ("*arcslist", _) => Section::Lists { is_undirected: false },
            ("*edgeslist", _) => Section::Lists { is_undirected: true },
            ("*matrix", _) => Section::Matrix { rows_read: 0 },
            // For example a second network, whose vertex numbers would denote other users.
            _ => return None,
        };
        Some(())
    }

    /// Parses `text` and appends its items to `queue`. Returns `None` if the line is invalid.
    fn parse_line(&mut self, line: u64, text: &str, queue: &mut VecDeque<GraphItem>) -> Option<()> {
        let mut push_edge = |source: u64, target: u64, weight: &str, is_undirected| {
            let [source, target] = [source, target].map(|vertex| vertex.to_string());
            queue.push_back(GraphItem::Edge(Edge {
                line,
                source,
                target,
                weight: weight.into(),
                is_undirected,
            }));
        };
        match (split_words(text).collect_vec().as_slice(), self.section) {
            ([], _) => {}
            ([first, ..], _) if first.starts_with('%') => {}
            ([heading, rest @ ..], _) if heading.starts_with('*') => self.enter_section(heading, rest)?,
            (_, Section::Other) => {}
            ([number, rest @ ..], Section::Vertices) => {
                queue.push_back(GraphItem::Node(build_node(line, parse_vertex(number)?, rest)))
            }
            ([source, target, rest @ ..], Section::Pairs { is_undirected }) => {
                let weight = rest.first().copied().filter(|word| word.parse::<f64>().is_ok());
                push_edge(
                    parse_vertex(source)?,
                    parse_vertex(target)?,
                    weight.unwrap_or_default(),
                    is_undirected,
                );
            }
            ([source, targets @ ..], Section::Lists { is_undirected }) => {
                for target in targets {
                    push_edge(parse_vertex(source)?, parse_vertex(target)?, "", is_undirected);
                }
            }
            (weights, Section::Matrix { rows_read }) => {
                self.section = Section::Matrix { rows_read: rows_read + 1 };
                for (column, weight) in (1..).zip(weights) {
                    if weight.parse::<f64>().ok()? != 0.0 {
                        push_edge(
                            rows_read + 1,
                            self.first_mode_count.checked_add(column)?,
                            weight,
                            self.first_mode_count > 0,
                        );
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
}

fn parse_vertex(word: &str) -> Option<u64> {
    word.parse().ok()
}

/// Builds a node from `words`: its label, an optional position and shape, and then named attributes.
fn build_node(line: u64, number: u64, words: &[&str]) -> Node {
    const SHAPES: [&str; 6] = ["ellipse", "box", "diamond", "triangle", "cross", "empty"];
    let named = words.iter().skip(1).skip_while(|word| word.parse::<f64>().is_ok() || SHAPES.contains(word));
    Node {
        line,
        id: number.to_string(),
        label: words.first().map(|label| decode_html_entities(label).into()),
        is_numbered: true,
        attributes: named
            .tuples()
            .take(limits::MAX_COLUMNS)
            .map(|(&name, &value)| (name.into(), value.into()))
            .collect(),
    }
}

impl GraphReader for PajekReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        let Some((line, text)) = self.lines.read_line()? else { return Ok(false) };
        let parsed = self.state.parse_line(line, text.trim_end_matches('\u{1A}'), queue);
        parsed.map(|()| true).ok_or_else(|| make_syntax_error(Format::Pajek, text).at_line(line))
    }
}
