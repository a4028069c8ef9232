//! Tables and settings: their look-up by name, and the code that touches them.

use std::collections::BTreeSet;
use std::sync::Arc;

use roadsign_model::{
    Detail, Direction, EdgeType, Entry, FileKey, Node, NodeId, NodeKind, ServiceRole, Table,
};

use crate::graph::Nodes;

/// The edges from code to a table or a setting.
pub const TOUCHES: [EdgeType; 2] = [EdgeType::Reads, EdgeType::Writes];

pub fn is_data(id: NodeId) -> bool {
    matches!(id.kind(), NodeKind::Table | NodeKind::Setting)
}

fn table(node: &Node) -> Option<&Table> {
    if let Detail::Table(table) = &node.detail { Some(table) } else { None }
}

/// Every name that a table or a setting goes by, its own first.
pub fn names(node: &Node) -> impl Iterator<Item = &str> {
    let others = match &node.detail {
        Detail::Table(table) => table.models.as_slice(),
        Detail::Setting(setting) => &setting.spellings,
        _ => &[],
    };
    [&node.name].into_iter().chain(others).map(String::as_str)
}

/// The tables and settings that go by a name, which may start with `table:` or `setting:`.
pub fn named(nodes: Nodes, identifier: &str) -> Vec<Arc<Node>> {
    let mut all = Vec::new();
    for kind in [NodeKind::Table, NodeKind::Setting] {
        let stated = identifier.strip_prefix(kind.as_str()).and_then(|it| it.strip_prefix(':'));
        let is_it = |node: &Arc<Node>| names(node).any(|it| it == stated.unwrap_or(identifier));
        all.extend(nodes.nodes_of_kind(kind).into_iter().filter(is_it));
    }
    all
}

/// The tables that a class or a constant is the model of.
pub fn tables_of(nodes: Nodes, model: NodeId) -> Vec<Arc<Node>> {
    let mut tables = nodes.nodes_of_kind(NodeKind::Table);
    tables.retain(|node| table(node).is_some_and(|it| it.symbols.contains(&model)));
    tables
}

/// The lines that declare a table, or that set a setting.
pub fn declarations(node: &Node) -> &[(FileKey, u32)] {
    match &node.detail {
        Detail::Table(table) => &table.declared_at,
        Detail::Setting(setting) => &setting.set_at,
        _ => &[],
    }
}

/// The tables that several services touch outside their tests, if `holds` any of that code.
pub fn shared_tables(nodes: Nodes, holds: impl Fn(NodeId) -> bool) -> Vec<Entry> {
    let shared = |node: Arc<Node>| {
        let mut is_held = false;
        let [readers, writers] = TOUCHES.map(|edge_type| {
            let users = nodes.edges(node.id, Direction::In, &[edge_type]).map(|(user, _)| user);
            let users = users.filter(|&it| !nodes.is_test(it)).inspect(|&it| is_held |= holds(it));
            users.filter_map(|it| Some(nodes.service(it)?.to_owned())).collect::<BTreeSet<_>>()
        });
        let readers: Vec<_> = readers.difference(&writers).cloned().collect();
        (is_held && readers.len() + writers.len() > 1).then(|| Entry::SharedTable {
            node: Box::new(nodes.node_ref(&node)),
            writers: writers.into_iter().collect(),
            readers,
        })
    };
    // The libraries of one program share nothing.
    let deployed = nodes.service_roles().iter().filter(|it| **it == ServiceRole::Deployed);
    let tables = if deployed.count() > 1 { nodes.all(&[NodeKind::Table]) } else { Vec::new() };
    tables.into_iter().filter_map(shared).collect()
}
