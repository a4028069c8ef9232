//! Links clients and producers to routes, and keeps one node for each thing that a place sends.

use roadsign_model::{
    Confidence, Edge, EdgeType, Node, NodeId, NodeKind, Severity, Strategy, Unlinked,
};
use roadsign_topology::{Drafts, Reach, SenderDraft, Target};
use rustc_hash::FxHashSet;

use super::Assembled;
use super::System;
use super::nodes::{self, Ids};
use crate::finding::{Basis, Sender};

/// A place with more variants than this is generic code, and not every subclass or table entry
/// need have a route for it.
const MOST_BRANCHES: usize = 4;

/// A sender with its owner, its node, and where it leads.
struct Matched {
    owner: NodeId,
    found: Sender,
    node: Node,
    reach: Reach,
}

impl Matched {
    fn is_linked(&self) -> bool {
        !self.reach.links.is_empty()
    }

    /// Whether it reaches a route, or has a hole by which it may reach any of several.
    fn may_be_answered(&self) -> bool {
        self.is_linked()
            || self.reach.unlinked == Some(Unlinked::UnknownTarget)
                && self
                    .reach
                    .path
                    .as_ref()
                    .is_some_and(|it| it.contains("{}") && it.contains(char::is_alphabetic))
    }

    /// Whether it is `other` with a default in the place of a hole.
    fn fills_in(&self, other: &Self) -> bool {
        let (own, other) = (&self.node.name, &other.node.name);
        let mut pairs = own.split('/').zip(other.split('/'));
        own != other
            && own.split('/').count() == other.split('/').count()
            && pairs.all(|(own, other)| own == other || other == "{}")
    }

    /// Whether it is `other` with another host or a longer base.
    fn differs_only_in_base(&self, other: &Self) -> bool {
        match (self.node.name.split_once(" /"), other.node.name.split_once(" /")) {
            (Some((verb, path)), Some((other_verb, end))) => {
                verb == other_verb && (path == end || !end.is_empty() && path.ends_with(end))
            }
            _ => self.node.name == other.node.name,
        }
    }
}

/// Adds the nodes and edges of `sent`, which pairs each sender with its owner, and the drift.
pub(super) fn add(
    system: System<'_>,
    mut sent: Vec<(NodeId, Sender)>,
    ids: &mut Ids,
    mut drafts: Drafts,
    assembled: &mut Assembled,
) {
    sent.sort_by_cached_key(|(_, each)| {
        (system.order(each.place), each.basis, nodes::target_key(&each.target))
    });
    sent.dedup_by_key(|(_, each)| (each.place, nodes::target_key(&each.target)));
    for (owner, each) in &sent {
        let kind = if matches!(each.target, Target::Message { .. }) {
            NodeKind::Producer
        } else {
            NodeKind::Client
        };
        drafts.senders.push(SenderDraft {
            id: ids.next(kind, each.place, Some(*owner), &nodes::target_key(&each.target)),
            file: system.path(each.place.file).to_owned(),
            language: system.file(each.place.file).language,
            test: each.place.test,
            stated: each.basis == Basis::Stated,
            target: each.target.clone(),
        });
    }
    let matches = system.topology.link(&drafts);
    let all = sent.into_iter().zip(&drafts.senders).zip(matches.senders);
    let all: Vec<_> = all
        .map(|(((owner, found), draft), reach)| Matched {
            owner,
            node: nodes::sender(ids, draft.id, &found, &reach),
            found,
            reach,
        })
        .collect();
    let (mut kept, mut doubtful) = (FxHashSet::default(), FxHashSet::default());
    for variants in all.chunk_by(|one, other| one.found.place == other.found.place) {
        let variants = &that_count(variants);
        for (at, each) in
            variants.iter().enumerate().filter(|&(at, _)| says_something(variants, at))
        {
            kept.insert(each.node.id);
            // Conditions are not followed, so one combination of branches may never be sent.
            if variants.iter().enumerate().any(|(other, it)| other != at && it.may_be_answered()) {
                doubtful.insert(each.node.id);
            }
            add_one(each, assembled);
        }
    }
    assembled.drifts = matches.drifts;
    assembled
        .drifts
        .retain(|drift| drift.subject.kind() == NodeKind::Route || kept.contains(&drift.subject));
    for drift in &mut assembled.drifts {
        drift.candidates.retain(|id| id.kind() == NodeKind::Route || kept.contains(id));
        if doubtful.contains(&drift.subject) {
            drift.severity = Severity::Note;
        }
    }
}

/// The variants whose [`Basis`] lets them stand.
fn that_count(variants: &[Matched]) -> Vec<&Matched> {
    let counts = |each: &&Matched| match each.found.basis {
        Basis::Shape => each.is_linked() && variants[0].found.basis == Basis::Shape,
        Basis::Inherited => each.is_linked(),
        _ => true,
    };
    let (mut fallbacks, others): (Vec<_>, Vec<_>) =
        variants.iter().filter(counts).partition(|each| each.found.basis == Basis::Fallback);
    let is_sure =
        |each: &&Matched| each.reach.links.iter().any(|it| it.confidence != Confidence::Fuzzy);
    fallbacks.retain(is_sure);
    if fallbacks.is_empty() || others.iter().any(is_sure) { others } else { fallbacks }
}

/// Whether one of a place's variants says anything that the others do not.
fn says_something(variants: &[&Matched], at: usize) -> bool {
    let own = variants[at];
    let routes =
        |each: &Matched| each.reach.links.iter().map(|link| link.route).collect::<Vec<_>>();
    let is_vague = |each: &Matched| each.reach.unlinked == Some(Unlinked::UnknownTarget);
    // A test's request to nowhere is mostly a mock being set up.
    if own.node.test
        && is_vague(own)
        && !own.reach.path.as_deref().unwrap_or_default().contains(char::is_alphanumeric)
    {
        return false;
    }
    !variants.iter().enumerate().any(|(other_at, other)| {
        match (own.is_linked(), other.is_linked()) {
            (true, true) => other_at < at && routes(other) == routes(own),
            (true, false) => false,
            (false, true) => {
                own.differs_only_in_base(other) || is_vague(own) || variants.len() > MOST_BRANCHES
            }
            (false, false) => match (is_vague(own), is_vague(other)) {
                (true, false) => true,
                (false, true) => false,
                (_, is_vague) => {
                    other_at < at && other.node.name == own.node.name
                        || !is_vague && own.fills_in(other)
                }
            },
        }
    })
}

fn add_one(each: &Matched, assembled: &mut Assembled) {
    let (id, line) = (each.node.id, each.node.line);
    let (declares, reaches) = match id.kind() {
        NodeKind::Producer => (EdgeType::DeclaresProducer, EdgeType::AsyncCalls),
        _ => (EdgeType::DeclaresClient, EdgeType::HttpCalls),
    };
    let (strategy, at_best) = match each.found.basis {
        Basis::Stated => (Strategy::Stated, Confidence::Exact),
        Basis::Rule | Basis::Inherited | Basis::Fallback => {
            (Strategy::Framework, Confidence::Exact)
        }
        Basis::Shape => (Strategy::Framework, Confidence::Fuzzy),
    };
    let confidence = at_best.max(Confidence::Inferred);
    assembled.edges.push(Edge {
        from: each.owner,
        edge_type: declares,
        line,
        to: id,
        strategy,
        confidence,
    });
    assembled.edges.extend(each.reach.links.iter().map(|link| Edge {
        from: id,
        edge_type: reaches,
        line,
        to: link.route,
        strategy: link.strategy,
        confidence: link.confidence.max(at_best),
    }));
    assembled.nodes.push(each.node.clone());
}
