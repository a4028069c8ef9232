//! Finds the lines of the other side that still use a field which a change took from a body.

use std::sync::Arc;

use heck::ToLowerCamelCase;
use roadsign_model::{
    Direction, DriftKind, EdgeType, Fields, Node, NodeId, NodeKind, Severity, SymbolKind, WireField,
};
use rustc_hash::FxHashSet;

use super::carried::is_rpc;
use super::routes::Routes;
use super::senders::Pairs;
use super::{Breakage, Ends};
use crate::check::bodies::{at_line, has, of_sender, reads_beside};
use crate::graph::{Graph, NodeExt};

/// A type of the other side stands for a body if it has just its fields, or so many and half of all.
const FEWEST_SHARED: usize = 3;

pub fn broken(ends: &Ends, routes: &Routes, pairs: &Pairs) -> Vec<Breakage> {
    let Ends { base, head, .. } = ends;
    let mut senders: Vec<_> = ends.rewritten_nodes(head, &[NodeKind::Client]);
    let mut broken = Vec::new();
    for old in ends.rewritten_nodes(base, &[NodeKind::Route]) {
        for new in routes.successors(&old).into_iter().filter_map(|id| head.node(id)) {
            if old.bodies() != new.bodies() && !is_rpc(&old) {
                let linked = head.edges(new.id, Direction::In, &[EdgeType::HttpCalls]);
                let linked: Vec<_> =
                    linked.filter_map(|(id, _)| head.node(id)).filter(|it| !it.test).collect();
                broken.extend(lost_fields(ends, &old, &new, &linked));
                senders.extend(linked);
            }
        }
    }
    // What a sender got wrong before is not the change's fault.
    for sender in senders {
        let was =
            pairs.iter().find(|(_, new)| new.id == sender.id).map_or(sender.id, |(old, _)| *old);
        let mut now = of_sender(head, &sender);
        if let Some(old) = base.node(was).filter(|_| !now.is_empty()) {
            let before = of_sender(base, &old);
            now.retain(|it| {
                !before.iter().any(|old| (old.kind, &old.field) == (it.kind, &it.field))
            });
        }
        broken.extend(now);
    }
    let mut seen = FxHashSet::default();
    broken.retain(|it| seen.insert((it.subject.id.file(), it.subject.line, it.field.clone())));
    broken
}

fn lost_fields(ends: &Ends, old: &Arc<Node>, new: &Node, senders: &[Arc<Node>]) -> Vec<Breakage> {
    let [before, after] =
        [&**old, new].map(|route| route.bodies().and_then(|it| it.response.as_ref()));
    let Some((before, after)) = before.zip(after) else { return Vec::new() };
    // Where not all fields are known, one may only have gone out of sight, and so have many at once.
    let is_edited = |field: &WireField| {
        field.symbol.is_some_and(|it| ends.moves.change(&ends.base.path(it.file())).is_some())
    };
    let missing: Vec<_> = before.all.iter().filter(|it| !has(after, &it.name)).collect();
    let are_few = missing.len() <= before.all.len().div_ceil(2);
    let lost = missing.into_iter().filter(|it| after.is_whole || are_few && is_edited(it));
    let mut broken = Vec::new();
    for field in lost {
        let about = |severity, subject| Breakage {
            candidates: vec![new.id],
            had: vec![Arc::clone(old)],
            field: Some(field.name.clone()),
            ..Breakage::new(DriftKind::FieldNotReturned, severity, subject)
        };
        // A sender that names the route's own type has no declaration left to find its reads by.
        for sender in senders.iter().filter(|it| expects_the_same(it, after)) {
            let reads = reads_beside(&ends.head, sender, &field.name);
            broken.extend(reads.into_iter().map(|it| about(Severity::Note, it)));
        }
        for declared in counterparts(&ends.head, field, before, senders) {
            let edges = ends.head.edges(declared.id, Direction::In, &[EdgeType::References]);
            let mut reads: Vec<_> = edges
                .filter_map(|(user, edge)| Some(at_line(&*ends.head.node(user)?, edge.line)))
                .collect();
            let expecting =
                senders.iter().filter(|it| expected(it, &field.name) == Some(declared.id));
            reads.extend(expecting.flat_map(|it| reads_beside(&ends.head, it, &declared.name)));
            // A declaration that no edge reads may be dead, or be read through an untyped value.
            let severity = if reads.is_empty() { Severity::Note } else { Severity::Error };
            broken.extend([declared].into_iter().chain(reads).map(|it| about(severity, it)));
        }
    }
    broken
}

fn expects_the_same(sender: &Node, body: &Fields) -> bool {
    let own = sender.bodies().and_then(|it| it.response.as_ref());
    let symbols = |fields: &Fields| fields.all.iter().map(|it| it.symbol).collect::<Vec<_>>();
    own.is_some_and(|own| symbols(own) == symbols(body))
}

/// The declaration of the field `name` in the type that a sender takes its response to be.
fn expected(sender: &Node, name: &str) -> Option<NodeId> {
    let fields = sender.bodies()?.response.as_ref()?;
    fields.named(name).or(fields.named(&name.to_lower_camel_case()))?.symbol
}

/// What the senders' side declares for a field: in the types that they name, or in any of their
/// language that resembles the body.
fn counterparts(
    head: &Graph,
    field: &WireField,
    body: &Fields,
    senders: &[Arc<Node>],
) -> Vec<Arc<Node>> {
    let mut ids: Vec<_> = senders.iter().filter_map(|it| expected(it, &field.name)).collect();
    let services: FxHashSet<_> = senders.iter().map(|it| head.service(it.id)).collect();
    let resembles = |&id: &NodeId| {
        let siblings = head.parent(id).into_iter().flat_map(|owner| head.members(owner));
        let siblings: Vec<_> =
            siblings.filter(|it| it.is(|kind| kind == SymbolKind::Field)).collect();
        let shared = siblings.iter().filter(|it| has(body, &it.name)).count();
        let most = siblings.len().max(body.all.len());
        shared == most || shared >= FEWEST_SHARED && shared * 2 >= most
    };
    let language = |id: NodeId| head.file(id.file()).and_then(|file| file.language);
    for name in [field.name.clone(), field.name.to_lower_camel_case()] {
        let namesakes = head.symbols_named(&name).into_iter();
        let fields =
            namesakes.filter(|it| it.kind == SymbolKind::Field && !it.test).map(|it| it.id);
        let theirs = |&id: &NodeId| {
            services.contains(&head.service(id)) && Some(language(id)) != field.symbol.map(language)
        };
        ids.extend(fields.filter(theirs).filter(resembles));
    }
    ids.sort_unstable();
    ids.dedup();
    ids.into_iter().filter(|&id| Some(id) != field.symbol).filter_map(|id| head.node(id)).collect()
}
