//! Where a sender and its route disagree about a body.
//!
//! The side that lacks a field must be wholly known. Names are compared without their style, since a client may
//! convert `due_date` to `dueDate` on the way.

use std::sync::Arc;

use roadsign_model::{
    Confidence, Direction, DriftKind, EdgeType, Fields, Node, NodeKind, Severity,
};

use crate::change::Breakage;
use crate::graph::{Graph, NodeExt};
use crate::occurrences::of_word;
use crate::walk::OWNS;

/// A name without its case and its separators.
pub fn unstyled(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn has(fields: &Fields, name: &str) -> bool {
    let name = unstyled(name);
    fields.all.iter().any(|field| unstyled(&field.name) == name)
}

pub fn disagreements(graph: &Graph) -> Vec<Breakage> {
    graph
        .nodes_of_kind(NodeKind::Client)
        .iter()
        .flat_map(|sender| of_sender(graph, sender))
        .collect()
}

pub fn of_sender(graph: &Graph, sender: &Arc<Node>) -> Vec<Breakage> {
    let Some(own) = sender.bodies().filter(|it| **it != Default::default() && !sender.test) else {
        return Vec::new();
    };
    let links: Vec<_> = graph.edges(sender.id, Direction::Out, &[EdgeType::HttpCalls]).collect();
    let [(route, link)] = links[..] else { return Vec::new() };
    let Some(route) = graph.node(route).filter(|_| link.confidence != Confidence::Fuzzy) else {
        return Vec::new();
    };
    let Some(theirs) = route.bodies() else { return Vec::new() };
    fn whole(fields: &Option<Fields>) -> Option<&Fields> {
        fields.as_ref().filter(|it| it.is_whole)
    }
    let about = |kind, field: &str, subject| Breakage {
        candidates: vec![route.id],
        field: Some(field.to_owned()),
        ..Breakage::new(kind, Severity::Error, subject)
    };
    let mut all = Vec::new();
    if let Some((sent, taken)) = whole(&own.request).zip(theirs.request.as_ref()) {
        let missing = taken.all.iter().filter(|it| it.is_required && !has(sent, &it.name));
        all.extend(missing.map(|it| about(DriftKind::FieldNotSent, &it.name, Arc::clone(sender))));
    }
    if let Some((expected, returned)) = whole(&own.response).zip(whole(&theirs.response)) {
        for field in expected.all.iter().filter(|it| it.is_required && !has(returned, &it.name)) {
            let reads = reads_beside(graph, sender, &field.name).into_iter();
            all.extend(reads.map(|read| about(DriftKind::FieldNotReturned, &field.name, read)));
        }
    }
    all
}

/// The function that sends, at each later line of it that reads the member `name`. A type may
/// serve many requests, so a read elsewhere says nothing of this one.
pub fn reads_beside(graph: &Graph, sender: &Node, name: &str) -> Vec<Arc<Node>> {
    let owner = graph.edges(sender.id, Direction::In, &OWNS).next().and_then(|it| graph.node(it.0));
    let Some(owner) = owner.filter(|it| !it.is_container()) else { return Vec::new() };
    let text = graph.text(sender.id.file());
    let reads = of_word(&text, name).filter(|found| {
        (sender.end_line..=owner.end_line).contains(&found.line)
            && found.before.ends_with('.')
            && !found.before.ends_with("this.")
            && !found.after.starts_with('(')
            && !found.after.starts_with(" = ")
    });
    reads.map(|found| at_line(&owner, found.line)).collect()
}

pub fn at_line(node: &Node, line: u32) -> Arc<Node> {
    Arc::new(Node { line, end_line: line, ..node.clone() })
}
