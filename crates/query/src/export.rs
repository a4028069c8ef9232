//! The whole graph, in an order that depends on the tree alone.

use roadsign_model::{NodeRef, Record};
use roadsign_store::Snapshot;

use crate::graph::{Nodes, placeless};

/// Gives every node and then every edge to `write`, each by file and line, until it fails.
pub fn export<E>(
    snapshot: &Snapshot,
    mut write: impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let files = snapshot.files();
    for file in files.iter() {
        let mut nodes = snapshot.nodes_in(file.key);
        nodes.sort_by_key(|node| (node.line, node.id));
        for node in nodes {
            let node = NodeRef { sent_by: None, ..Nodes(snapshot).node_ref(&node) };
            write(Record::Node(Box::new(node)))?;
        }
    }
    for file in files.iter() {
        let mut edges = snapshot.edges_from_file(file.key).to_vec();
        edges.sort_by_key(|&edge| (edge.line, edge));
        edges.into_iter().try_for_each(|edge| write(Record::Edge(placeless(edge))))?;
    }
    Ok(())
}
