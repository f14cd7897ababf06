//! Reads GML, the nested key-value lists that networkx, igraph and Gephi write.

use std::collections::VecDeque;

use html_escape::decode_html_entities;
use idokoro_schema::{Format, InputKind, LineError, ReadErrorKind, limits};

use super::{Edge, GraphItem, GraphReader, Node, iter_complete_lines, make_syntax_error, rows};
use crate::layout::names::is_weight;
use crate::spec::{FormatReader, FormatSpec};
use crate::table::Lines;

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Gml,
    kinds: &[InputKind::Edges, InputKind::Labels],
    reader: FormatReader::Text {
        matches_signature: |start, _| matches_signature(start),
        open: |lines, request| Ok(rows::create_row_source(GmlReader::new(lines), request)),
    },
};

/// Returns whether `start` has `graph [` near its beginning. A few keys such as `Creator` may precede it.
fn matches_signature(start: &str) -> bool {
    let lines: Vec<_> = iter_complete_lines(start).filter(|line| !line.starts_with('#')).take(8).collect();
    lines.iter().enumerate().any(|(index, line)| match line.strip_prefix("graph").map(str::trim_start) {
        Some("") => lines.get(index + 1).is_some_and(|next| next.starts_with('[')),
        rest => rest.is_some_and(|rest| rest.starts_with('[')),
    })
}

enum Token {
    Open,
    Close,
    /// A key, a number or a string.
    Text(String),
}

struct GmlReader {
    lines: Lines,
    depth: usize,
    is_directed: bool,
    has_edges: bool,
    /// The value of `Creator`, in lower case.
    creator: String,
}

impl GmlReader {
    fn new(lines: Lines) -> Self {
        Self { lines, depth: 0, is_directed: false, has_edges: false, creator: String::new() }
    }

    fn get_line_number(&self) -> u64 {
        self.lines.get_unread().0
    }

    /// Consumes and returns the text before the first character that satisfies `is_end`, or up to the end of the
    /// file.
    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> Result<String, LineError> {
        let mut taken = String::new();
        loop {
            let text = self.lines.get_unread().1;
            let end = text.find(&is_end);
            let length = end.unwrap_or(text.len());
            taken.push_str(&text[..length]);
            if taken.len() as u64 > limits::MAX_LINE_BYTES {
                return Err(ReadErrorKind::LineTooLong.at_line(self.get_line_number()));
            }
            self.lines.consume(length);
            if end.is_some() || !self.lines.fill_buffer()? {
                return Ok(taken);
            }
        }
    }

    /// Consumes the next character if it equals `symbol`, which must be ASCII.
    fn consume_symbol(&mut self, symbol: char) -> bool {
        let is_next = self.lines.get_unread().1.starts_with(symbol);
        self.lines.consume(usize::from(is_next));
        is_next
    }

    fn read_token(&mut self) -> Result<Option<Token>, LineError> {
        self.take_until(|c| !c.is_whitespace())?;
        while self.consume_symbol('#') {
            self.take_until(|c| c == '\n' || c == '\r')?;
            self.take_until(|c| !c.is_whitespace())?;
        }
        if self.consume_symbol('[') {
            self.depth += 1;
            return if self.depth > limits::MAX_NESTING_DEPTH {
                Err(ReadErrorKind::TooDeep.at_line(self.get_line_number()))
            } else {
                Ok(Some(Token::Open))
            };
        }
        if self.consume_symbol(']') {
            self.depth = self
                .depth
                .checked_sub(1)
                .ok_or_else(|| make_syntax_error(Format::Gml, "]").at_line(self.get_line_number()))?;
            return Ok(Some(Token::Close));
        }
        if self.consume_symbol('"') {
            let text = self.take_until(|c| c == '"')?;
            return Ok(self.consume_symbol('"').then(|| Token::Text(decode_html_entities(&text).into())));
        }
        let word = self.take_until(|c| c.is_whitespace() || "[]\"".contains(c) || c == '\u{1A}')?;
        Ok((!word.is_empty()).then_some(Token::Text(word)))
    }

    /// Returns the next token inside an open list, where the end of the file is an error.
    fn expect_token(&mut self) -> Result<Token, LineError> {
        self.read_token()?
            .ok_or_else(|| ReadErrorKind::Truncated(Format::Gml).at_line(self.get_line_number()))
    }

    /// Reads the scalar entries of the list that was just opened. Nested lists such as `graphics` are skipped.
    fn read_entries(&mut self) -> Result<Vec<(String, String)>, LineError> {
        let (depth, mut values) = (self.depth, Vec::new());
        while values.len() < limits::MAX_COLUMNS {
            let key = match self.expect_token()? {
                Token::Text(key) => key,
                Token::Close => return Ok(values),
                Token::Open => {
                    return Err(make_syntax_error(Format::Gml, "[").at_line(self.get_line_number()));
                }
            };
            match self.expect_token()? {
                Token::Text(value) => values.push((key, value)),
                Token::Close => {
                    return Err(make_syntax_error(Format::Gml, &key).at_line(self.get_line_number()));
                }
                Token::Open => {
                    while self.depth > depth {
                        self.expect_token()?;
                    }
                }
            }
        }
        Err(ReadErrorKind::TooManyColumns.at_line(self.get_line_number()))
    }

    fn build_node(&self, line: u64, mut attributes: Vec<(String, String)>) -> Node {
        let mut take =
            |key: &str| Some(attributes.remove(attributes.iter().position(|(name, _)| name == key)?).1);
        let id = take("id").unwrap_or_default();
        // networkx stores the original node id in `label`, igraph in `name`, and Gephi in `id`.
        let [first, second] =
            if self.creator.contains("igraph") { ["name", "label"] } else { ["label", "name"] };
        let label = take(first).or_else(|| take(second));
        let is_numbered = matches!(&*id, "0" | "1") && !self.creator.contains("gephi");
        Node { line, id, label, is_numbered, attributes }
    }

    fn build_edge(&self, line: u64, values: Vec<(String, String)>) -> Edge {
        let mut edge = Edge { line, is_undirected: !self.is_directed, ..Edge::default() };
        for (key, value) in values {
            match key.as_str() {
                "source" => edge.source = value,
                "target" => edge.target = value,
                "directed" => edge.is_undirected = value == "0",
                "value" if edge.weight.is_empty() => edge.weight = value,
                key if is_weight(key) => edge.weight = value,
                _ => {}
            }
        }
        edge
    }
}

impl GraphReader for GmlReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        let key = match self.read_token()? {
            Some(Token::Text(key)) => key,
            Some(Token::Close) => return Ok(true),
            Some(Token::Open) => {
                return Err(make_syntax_error(Format::Gml, "[").at_line(self.get_line_number()));
            }
            None if self.depth > 0 => {
                return Err(ReadErrorKind::Truncated(Format::Gml).at_line(self.get_line_number()));
            }
            None => return Ok(false),
        };
        let line = self.get_line_number();
        match (key.as_str(), self.expect_token()?) {
            ("graph", Token::Open) => {}
            ("node", Token::Open) => {
                let values = self.read_entries()?;
                queue.push_back(GraphItem::Node(self.build_node(line, values)));
            }
            ("edge", Token::Open) => {
                let values = self.read_entries()?;
                self.has_edges = true;
                queue.push_back(GraphItem::Edge(self.build_edge(line, values)));
            }
            (_, Token::Open) => drop(self.read_entries()?),
            // The graph cannot be declared directed after edges have been emitted.
            ("directed", Token::Text(value)) if !self.has_edges || value == "0" => {
                self.is_directed = value != "0"
            }
            ("directed", _) | (_, Token::Close) => {
                return Err(make_syntax_error(Format::Gml, &key).at_line(line));
            }
            ("Creator" | "creator", Token::Text(creator)) => self.creator = creator.to_lowercase(),
            (_, Token::Text(_)) => {}
        }
        Ok(true)
    }
}
