//! Reads GEXF, the native graph format of Gephi.

use std::collections::VecDeque;

use idokoro_schema::{Format, InputKind, LineError, ReadErrorKind, limits};
use indexmap::IndexMap;

use super::xml::{Attributes, Tag, TagReader, has_root};
use super::{Edge, GraphItem, GraphReader, Node, rows};
use crate::layout::names::is_weight;
use crate::spec::{FormatReader, FormatSpec};

pub(crate) const FORMAT: FormatSpec = FormatSpec {
    format: Format::Gexf,
    kinds: &[InputKind::Edges, InputKind::Labels],
    reader: FormatReader::Text {
        matches_signature: |start, _| has_root(start, "gexf"),
        open: |lines, request| {
            Ok(rows::create_row_source(GexfReader::new(TagReader::new(lines, Format::Gexf)), request))
        },
    },
};

struct GexfReader {
    tags: TagReader,
    /// The titles of the node attributes and of the edge attributes, by attribute id.
    node_titles: IndexMap<String, String>,
    edge_titles: IndexMap<String, String>,
    node_defaults: Vec<(String, String)>,
    is_declaring_nodes: bool,
    is_directed: bool,
    /// The node or edge whose element is currently open.
    item: Option<GraphItem>,
}

impl GexfReader {
    fn new(tags: TagReader) -> Self {
        let (node_titles, edge_titles, node_defaults, item) = Default::default();
        Self {
            tags,
            node_titles,
            edge_titles,
            node_defaults,
            is_declaring_nodes: false,
            is_directed: false,
            item,
        }
    }

    fn handle_open_tag(
        &mut self,
        name: &str,
        attributes: &Attributes,
        queue: &mut VecDeque<GraphItem>,
    ) -> Result<(), ReadErrorKind> {
        let line = self.tags.get_line_number();
        match name {
            "graph" => self.is_directed = attributes.get("defaultedgetype") == Some("directed"),
            "attributes" => self.is_declaring_nodes = attributes.get("class") == Some("node"),
            "attribute" => {
                let titles =
                    if self.is_declaring_nodes { &mut self.node_titles } else { &mut self.edge_titles };
                titles.insert(attributes.get_or_empty("id"), attributes.get_or_empty("title"));
                if titles.len() > limits::MAX_COLUMNS {
                    return Err(ReadErrorKind::TooManyColumns);
                }
            }
            "node" => {
                let (id, label) = (attributes.get_or_empty("id"), attributes.get("label").map(String::from));
                let node =
                    Node { line, id, label, is_numbered: false, attributes: self.node_defaults.clone() };
                // A node may contain nested nodes.
                queue.extend(self.item.replace(GraphItem::Node(node)));
            }
            "edge" => {
                let [source, target, weight] =
                    ["source", "target", "weight"].map(|name| attributes.get_or_empty(name));
                let is_directed = attributes.get("type").map_or(self.is_directed, |kind| kind == "directed");
                let edge = Edge { line, source, target, weight, is_undirected: !is_directed };
                queue.extend(self.item.replace(GraphItem::Edge(edge)));
            }
            "attvalue" => {
                // GEXF 1.0 uses `id` instead of `for`.
                let id = attributes.get("for").or(attributes.get("id")).unwrap_or_default();
                self.set_attribute_value(id, attributes.get_or_empty("value"));
            }
            _ => {}
        }
        Ok(())
    }

    fn set_attribute_value(&mut self, id: &str, value: String) {
        let title = |titles: &IndexMap<String, String>| titles.get(id).map_or(id, String::as_str).to_owned();
        match &mut self.item {
            Some(GraphItem::Node(node)) => node.attributes.push((title(&self.node_titles), value)),
            Some(GraphItem::Edge(edge)) if is_weight(&title(&self.edge_titles)) => edge.weight = value,
            _ => {}
        }
    }
}

impl GraphReader for GexfReader {
    fn read_items(&mut self, queue: &mut VecDeque<GraphItem>) -> Result<bool, LineError> {
        match self.tags.next()? {
            Some(Tag::Open { name, attributes }) => {
                self.handle_open_tag(&name, &attributes, queue)
                    .map_err(|cause| cause.at_line(self.tags.get_line_number()))?;
            }
            Some(Tag::Close { name, .. }) if name == "node" || name == "edge" => {
                queue.extend(self.item.take())
            }
            Some(Tag::Close { name, text }) if name == "default" && self.is_declaring_nodes => {
                self.node_defaults.extend(self.node_titles.last().map(|(_, title)| (title.clone(), text)));
            }
            Some(Tag::Close { .. }) => {}
            None => return Ok(false),
        }
        Ok(true)
    }

    fn list_declared_attributes(&self) -> Vec<String> {
        self.node_titles.values().cloned().collect()
    }
}
