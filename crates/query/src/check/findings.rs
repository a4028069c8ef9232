//! Merges what is broken into findings, one for each disagreement however many places share it.

use std::collections::BTreeMap;
use std::sync::Arc;

use roadsign_model::{Detail, DriftKind, Node, NodeKind, Severity};

use super::refusals::is_expected;
use super::{bodies, unread};
use crate::change::Breakage;
use crate::graph::Graph;

/// All that is broken under one key.
pub struct Merged {
    pub key: String,
    /// The most severe.
    pub first: Breakage,
    /// In order of severity, file and line.
    pub subjects: Vec<Arc<Node>>,
}

/// Every finding of the graph itself, by key.
pub fn stored(graph: &Graph) -> Vec<Merged> {
    let broken =
        graph.drifts().iter().filter_map(|it| Some(Breakage::of(it, graph.node(it.subject)?)));
    merged(
        graph,
        None,
        broken.chain(bodies::disagreements(graph)).chain(unset_settings(graph)).collect(),
    )
}

/// These are only notes, since a deployment may well set them from outside the repository.
fn unset_settings(graph: &Graph) -> impl Iterator<Item = Breakage> {
    let is_unset = |node: &Arc<Node>| matches!(&node.detail, Detail::Setting(it) if it.is_required && it.set_at.is_empty());
    let settings = graph.nodes_of_kind(NodeKind::Setting).into_iter().filter(is_unset);
    settings.map(|setting| Breakage::new(DriftKind::UnsetSetting, Severity::Note, setting))
}

/// `base` is the graph of what the subjects had before a change.
pub fn merged(graph: &Graph, base: Option<&Graph>, mut broken: Vec<Breakage>) -> Vec<Merged> {
    broken.retain(|it| !is_expected(graph, &it.subject));
    for each in broken.iter_mut().filter(|it| it.severity == Severity::Error) {
        if unread::may_answer(graph, each) {
            each.severity = Severity::Note;
        }
    }
    broken.sort_by_cached_key(|it| {
        (it.severity, graph.path(it.subject.id.file()), it.subject.line, it.subject.id)
    });
    let mut merged: BTreeMap<String, Merged> = BTreeMap::new();
    for first in broken {
        let (key, subject) = (key(graph, base, &first), Arc::clone(&first.subject));
        let empty = || Merged { key: key.clone(), first, subjects: Vec::new() };
        merged.entry(key.clone()).or_insert_with(empty).subjects.push(subject);
    }
    merged.into_values().collect()
}

/// Such as `no-route web -> orders GET /orders/{}/lines`, on one line whatever the names hold.
fn key(graph: &Graph, base: Option<&Graph>, broken: &Breakage) -> String {
    let Breakage { kind, subject, had, .. } = broken;
    let key = match base.zip(had.first()) {
        Some((base, symbol)) if *kind == DriftKind::NoSymbol => {
            format!("{kind} {} {}", base.path(symbol.id.file()), base.label(symbol))
        }
        _ => {
            let target = target_service(subject).map(|it| format!("-> {it}")).unwrap_or_default();
            let service = graph.service(subject.id).unwrap_or(".");
            match &broken.field {
                Some(field)
                    if matches!(kind, DriftKind::FieldNotReturned | DriftKind::FieldGone) =>
                {
                    format!("{kind} {service} {field}")
                }
                field => format!(
                    "{kind} {service} {target} {} {}",
                    subject.name,
                    field.as_deref().unwrap_or("")
                ),
            }
        }
    };
    let words = key.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn target_service(subject: &Node) -> Option<&str> {
    match &subject.detail {
        Detail::Sender(sender) => sender.target_service.as_deref(),
        _ => None,
    }
}
