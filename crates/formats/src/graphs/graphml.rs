//! Reads GraphML, as networkx, igraph, Gephi and NodeXL write it.

use std::collections::VecDeque;

use idokoro_schema::{Format, InputKind, LineError, ReadErrorKind, limits};
use indexmap::IndexMap;

use super::xml::{Attributes, Tag, TagReader, has_root};
use super::{Edge, GraphItem, GraphReader, Node, make_syntax_error, rows};
use crate::cells::is_digits;
use crate::layout::names::is_weight;
use crate::spec::{FormatReader, FormatSpec};

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Graphml,
    kinds: &[InputKind::Edges, InputKind::Labels],
    reader: FormatReader::Text {
        matches_signature: |start, _| has_root(start, "graphml"),
        open: |lines, request| {
            Ok(rows::create_row_source(GraphmlReader::new(TagReader::new(lines, Format::Graphml)), request))
        },
    },
};

/// The declaration of an attribute.
struct Key {
    name: String,
    /// The element that the attribute applies to: `node`, `edge`, `all` or another.
    domain: String,
}

struct GraphmlReader {
    tags: TagReader,
    keys: IndexMap<String, Key>,
    /// The names and default values of the node attributes that have a default.
    node_defaults: Vec<(String, String)>,
    default_weight: String,
    /// For each graph that is open, whether its edges are undirected by default.
    undirected_defaults: Vec<bool>,
    /// The node or edge whose element is currently open.
    item: Option<GraphItem>,
    /// The id of the key that is being declared, or whose value is being read.
    key: String,
}

impl GraphmlReader {
    fn new(tags: TagReader) -> Self {
        let (keys, node_defaults, default_weight, undirected_defaults, item, key) = Default::default();
        Self { tags, keys, node_defaults, default_weight, undirected_defaults, item, key }
    }

    fn handle_open_tag(
        &mut self,
        name: &str,
        attributes: &Attributes,
        queue: &mut VecDeque<GraphItem>,
    ) -> Result<(), ReadErrorKind> {
        let line = self.tags.get_line_number();
        match name {
            "key" if self.keys.len() == limits::MAX_COLUMNS => return Err(ReadErrorKind::TooManyColumns),
            "key" => {
                self.key = attributes.get_or_empty("id");
                let name = attributes.get("attr.name").unwrap_or(&self.key).into();
                self.keys.insert(
                    self.key.clone(),
                    Key { name, domain: attributes.get("for").unwrap_or("all").into() },
                );
            }
            "data" => self.key = attributes.get_or_empty("key"),
            "graph" => {
                // A node may contain a nested graph.
                queue.extend(self.item.take());
                self.undirected_defaults.push(attributes.get("edgedefault") == Some("undirected"));
            }
            "node" => {
                let id = attributes.get_or_empty("id");
                self.item = Some(GraphItem::Node(Node {
                    line,
                    id,
                    attributes: self.node_defaults.clone(),
                    ..Node::default()
                }));
            }
            "edge" => {
                let by_default = self.undirected_defaults.last() == Some(&true);
                let is_undirected =
                    attributes.get("directed").map_or(by_default, |flag| matches!(flag, "false" | "0"));
                let [source, target] = ["source", "target"].map(|end| attributes.get_or_empty(end));
                let weight = self.default_weight.clone();
                self.item = Some(GraphItem::Edge(Edge { line, source, target, weight, is_undirected }));
            }
            "hyperedge" => return Err(make_syntax_error(Format::Graphml, name)),
            _ => {}
        }
        Ok(())
    }

    fn handle_close_tag(&mut self, name: &str, text: String, queue: &mut VecDeque<GraphItem>) {
        let key = self.keys.get(&self.key);
        let attribute = key.map_or(self.key.as_str(), |key| &key.name);
        let is_for = |owner: &str| key.is_some_and(|key| key.domain == owner || key.domain == "all");
        match (name, &mut self.item) {
            ("default", _) if is_for("edge") && is_weight(attribute) => self.default_weight = text,
            ("default", _) if is_for("node") => self.node_defaults.push((attribute.into(), text)),
            // igraph numbers its nodes n0, n1 and so on, and keeps their ids as their names.
            ("data", Some(GraphItem::Node(node))) if attribute == "name" && is_generated_id(&node.id) => {
                (node.label, node.is_numbered) = (Some(text), true);
            }
            ("data", Some(GraphItem::Node(node))) if attribute == "label" && !node.is_numbered => {
                node.label = Some(text)
            }
            ("data", Some(GraphItem::Node(node))) => node.attributes.push((attribute.into(), text)),
            ("data", Some(GraphItem::Edge(edge))) if is_weight(attribute) => edge.weight = text,
            ("node" | "edge", item) => queue.extend(item.take()),
            ("graph", _) => drop(self.undirected_defaults.pop()),
            _ => {}
        }
    }
}

fn is_generated_id(id: &str) -> bool {
    id.strip_prefix('n').is_some_and(is_digits)
}

impl GraphReader for GraphmlReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        match self.tags.next()? {
            Some(Tag::Open { name, attributes }) => {
                self.handle_open_tag(&name, &attributes, queue)
                    .map_err(|cause| cause.at_line(self.tags.get_line_number()))?;
            }
            Some(Tag::Close { name, text }) => self.handle_close_tag(&name, text, queue),
            None => return Ok(false),
        }
        Ok(true)
    }

    fn list_declared_attributes(&self) -> Vec<String> {
        let node_keys =
            self.keys.values().filter(|key| key.domain == "node" && !["name", "label"].contains(&&*key.name));
        node_keys.map(|key| key.name.clone()).collect()
    }
}
