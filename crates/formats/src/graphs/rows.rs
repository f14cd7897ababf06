//! Presents a graph file as a table of edges, or as a table of nodes whose attributes can be labels.

use std::collections::VecDeque;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use idokoro_schema::{
    ColumnRole, Columns, Direction, InputKind, LineError, ReadErrorKind, limits, make_excerpt,
};
use indexmap::{IndexMap, IndexSet};

use super::{Edge, GraphItem, GraphReader, Node};
use crate::cells::is_missing;
use crate::layout::names::find_node_location_columns;
use crate::spec::ReadRequest;
use crate::table::{Row, RowKind, RowSource};

pub(super) fn create_row_source(
    file: impl GraphReader + 'static,
    request: ReadRequest,
) -> Box<dyn RowSource> {
    let items = ItemStream { file: Box::new(file), queue: VecDeque::new(), is_at_end: false };
    let id_resolver =
        IdResolver { has_chosen_columns: !request.options.columns.is_empty(), ..IdResolver::default() };
    match request.kind {
        InputKind::Labels => Box::new(NodeRows { items, id_resolver, attributes: IndexSet::new() }),
        _ => Box::new(EdgeRows {
            items,
            id_resolver,
            nodes: IndexMap::default(),
            isolated_cursor: 0,
            has_labels: false,
        }),
    }
}

struct ItemStream {
    file: Box<dyn GraphReader>,
    queue: VecDeque<GraphItem>,
    is_at_end: bool,
}

impl ItemStream {
    fn next(&mut self) -> Result<Option<GraphItem>, LineError> {
        while self.queue.is_empty() && !self.is_at_end {
            self.is_at_end = !self.file.read_items(&mut self.queue)?;
        }
        Ok(self.queue.pop_front())
    }
}

/// Decides whether node ids or node labels are the user ids. The first node decides for the whole file.
#[derive(Default)]
struct IdResolver {
    by_label: Option<bool>,
    labels: HashSet<Box<str>>,
    has_chosen_columns: bool,
}

impl IdResolver {
    /// Returns the user id of `node` and its alternate name.
    fn resolve_names<'a>(&mut self, node: &'a Node) -> Result<[&'a str; 2], LineError> {
        let label = node.label.as_deref().unwrap_or_default();
        if !*self.by_label.get_or_insert(node.is_numbered && !label.is_empty()) {
            return Ok([&node.id, label]);
        }
        let label = if label.is_empty() { &node.id } else { label };
        // Two people with the same display name must not be merged into one user.
        if !self.has_chosen_columns && !self.labels.insert(label.into()) {
            return Err(ReadErrorKind::RepeatedNodeLabel(make_excerpt(label)).at_line(node.line));
        }
        Ok([label, &node.id])
    }

    fn is_by_label(&self) -> bool {
        self.by_label == Some(true)
    }

    fn get_alternate_heading(&self) -> &'static str {
        if self.is_by_label() { "id" } else { "label" }
    }
}

struct KnownNode {
    line: u64,
    names: [Box<str>; 2],
    has_edge: bool,
}

/// Yields a row for each edge, and then a row for each isolated node.
struct EdgeRows {
    items: ItemStream,
    id_resolver: IdResolver,
    nodes: IndexMap<Box<str>, KnownNode, RandomState>,
    /// The index in `nodes` at which the search for isolated nodes resumes.
    isolated_cursor: usize,
    has_labels: bool,
}

impl EdgeRows {
    fn add_node(&mut self, node: &Node) -> Result<(), LineError> {
        let names = self.id_resolver.resolve_names(node)?.map(Box::from);
        self.has_labels |= node.label.is_some();
        let known = self.nodes.get(node.id.as_str());
        // Earlier edges have already been emitted with the node's number instead of its label.
        if self.id_resolver.is_by_label() && known.is_some() {
            return Err(ReadErrorKind::UndeclaredNode(make_excerpt(&node.id)).at_line(node.line));
        }
        let has_edge = known.is_some_and(|known| known.has_edge);
        self.nodes.insert(node.id.as_str().into(), KnownNode { line: node.line, names, has_edge });
        Ok(())
    }

    /// Marks the node `id` as having an edge, adding it if necessary, and returns its index in `nodes`.
    fn register_endpoint(&mut self, id: &str, line: u64) -> Result<usize, LineError> {
        let index = match self.nodes.get_index_of(id) {
            Some(index) => index,
            None if self.id_resolver.is_by_label() => {
                return Err(ReadErrorKind::UndeclaredNode(make_excerpt(id)).at_line(line));
            }
            None => {
                let node = KnownNode { line, names: [id.into(), "".into()], has_edge: true };
                self.nodes.insert_full(id.into(), node).0
            }
        };
        self.nodes[index].has_edge = true;
        Ok(index)
    }

    fn fill_row(&mut self, edge: &Edge, row: &mut Row) -> Result<(), LineError> {
        let endpoints = [
            self.register_endpoint(&edge.source, edge.line)?,
            self.register_endpoint(&edge.target, edge.line)?,
        ];
        let [source, target] = endpoints.map(|end| &self.nodes[end].names);
        let direction = if edge.is_undirected { Direction::Undirected } else { Direction::Directed };
        row.reset(edge.line, RowKind::Data);
        for cell in [&*source[0], &target[0], &edge.weight, direction.into(), &source[1], &target[1]] {
            row.push(cell);
        }
        Ok(())
    }

    fn read_isolated_node(&mut self, row: &mut Row) -> bool {
        let mut remaining = self.nodes.as_slice()[self.isolated_cursor..].values().enumerate();
        let Some((skipped, node)) = remaining.find(|(_, node)| !node.has_edge) else { return false };
        self.isolated_cursor += skipped + 1;
        row.reset(node.line, RowKind::Data);
        for cell in [&*node.names[0], "", "", Direction::Node.into(), &node.names[1]] {
            row.push(cell);
        }
        true
    }
}

impl RowSource for EdgeRows {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        while let Some(item) = self.items.next()? {
            match item {
                GraphItem::Node(node) => self.add_node(&node)?,
                GraphItem::Edge(edge) => return self.fill_row(&edge, row).map(|()| true),
            }
        }
        Ok(self.read_isolated_node(row))
    }

    fn get_column_names(&self) -> Option<Vec<String>> {
        let alternate_headings =
            ["source", "target"].map(|end| format!("{end}_{}", self.id_resolver.get_alternate_heading()));
        let names = ["source", "target", "weight", "type"].map(String::from).into_iter();
        Some(names.chain(alternate_headings.into_iter().filter(|_| self.has_labels)).collect())
    }

    fn get_roles(&self) -> Option<Columns> {
        Some(
            [ColumnRole::Source, ColumnRole::Target, ColumnRole::Weight, ColumnRole::Direction]
                .into_iter()
                .zip(0..)
                .collect(),
        )
    }
}

/// Yields a row for each node: the user id, the alternate name and the attributes.
struct NodeRows {
    items: ItemStream,
    id_resolver: IdResolver,
    attributes: IndexSet<String>,
}

impl NodeRows {
    const FIRST_ATTRIBUTE_COLUMN: usize = 2;

    fn fill_row(&mut self, node: Node, row: &mut Row) -> Result<(), LineError> {
        if self.attributes.is_empty() {
            self.attributes.extend(self.items.file.list_declared_attributes());
        }
        row.reset(node.line, RowKind::Data);
        self.id_resolver.resolve_names(&node)?.into_iter().for_each(|name| row.push(name));
        for (name, value) in node.attributes {
            let column = Self::FIRST_ATTRIBUTE_COLUMN + self.attributes.insert_full(name).0;
            if column >= limits::MAX_COLUMNS {
                return Err(ReadErrorKind::TooManyColumns.at_line(node.line));
            }
            // igraph writes None or NA for a node that lacks the attribute.
            row.set_cell(column, if is_missing(&value) { "" } else { &value });
        }
        // Pad the row, so that a node without a home is not reported as a short row.
        while row.len() < Self::FIRST_ATTRIBUTE_COLUMN + self.attributes.len() {
            row.push("");
        }
        Ok(())
    }
}

impl RowSource for NodeRows {
    fn read_row(&mut self, row: &mut Row) -> Result<bool, LineError> {
        while let Some(item) = self.items.next()? {
            if let GraphItem::Node(node) = item {
                return self.fill_row(node, row).map(|()| true);
            }
        }
        Ok(false)
    }

    fn get_column_names(&self) -> Option<Vec<String>> {
        let names = ["node", self.id_resolver.get_alternate_heading()].map(String::from);
        Some(names.into_iter().chain(self.attributes.iter().cloned()).collect())
    }

    fn get_roles(&self) -> Option<Columns> {
        let names = self.get_column_names()?;
        let places = find_node_location_columns(names.iter().map(String::as_str));
        Some(places.into_iter().chain([(ColumnRole::User, 0)]).collect())
    }
}
