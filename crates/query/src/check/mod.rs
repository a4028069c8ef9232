//! `check`: the stored drift, or what a diff breaks, as findings that are merged and filtered.

mod anchor;
mod baseline;
pub mod bodies;
pub mod bulk;
mod findings;
mod refusals;
mod unread;

use std::collections::BTreeSet;

use roadsign_model::{
    Body, Call, Diff, DriftKind, Failure, Filter, FilterKey, FilterValue, Finding, NodeId,
    NodeKind, Payload, Query, Report, Severity,
};
use roadsign_store::{EdgeTypes, Snapshot};

pub use self::baseline::BASELINE_FILE;
use self::findings::Merged;
use crate::change::{Ends, with_ends};
use crate::filter::Matcher;
use crate::graph::Graph;
use crate::walk::SENDS;
use crate::{Outcome, Repository, page};

const MOST_CANDIDATES: usize = 3;
/// With subjects in more files than this, a finding is verified by its name alone.
const FEW_FILES: usize = 2;

/// The text of a baseline file that accepts every present finding.
pub fn baseline(snapshot: &Snapshot, repository: &dyn Repository) -> String {
    let findings = findings::stored(&Graph::new(snapshot, repository));
    baseline::text(findings.into_iter().map(|finding| finding.key))
}

pub fn answer(graph: &Graph, call: &Call, filter: &Filter) -> Outcome {
    Ok(Check { graph, call, filter, change: None }.report(findings::stored(graph))?)
}

pub fn of_diff(now: &Graph, call: &Call, diff: &Diff, filter: &Filter) -> Outcome {
    Ok(with_ends(now, diff, |ends| {
        let findings = findings::merged(&ends.head, Some(&ends.base), ends.judge().0);
        Check { graph: &ends.head, call, filter, change: Some((diff, ends, now)) }.report(findings)
    })??)
}

/// How many findings `check` has with a subject that passes a test, and how many are errors.
pub fn open_findings(graph: &Graph, test: impl Fn(NodeId) -> bool) -> (u32, u32) {
    let accepted = baseline::keys(graph).unwrap_or_default();
    let mut open = findings::stored(graph);
    open.retain(|it| !accepted.contains(&it.key) && it.subjects.iter().any(|it| test(it.id)));
    (open.len() as u32, errors(&open))
}

fn errors(findings: &[Merged]) -> u32 {
    findings.iter().filter(|it| it.first.severity == Severity::Error).count() as u32
}

struct Check<'a> {
    graph: &'a Graph<'a>,
    call: &'a Call,
    filter: &'a Filter,
    /// The diff that is judged, its ends, and the graph of the working tree.
    change: Option<(&'a Diff, &'a Ends<'a>, &'a Graph<'a>)>,
}

impl Check<'_> {
    fn report(&self, all: Vec<Merged>) -> Result<Payload, Failure> {
        let Self { graph, call, filter, change } = *self;
        let matcher = Matcher::new(**graph, call, filter)?;
        let of_subject = matcher.without(FilterKey::Reason).without(FilterKey::Severity);
        let keys = baseline::keys(graph)?;
        let found = all.iter().filter(|it| keys.contains(&it.key)).count();
        let (accepted, mut open): (Vec<_>, Vec<_>) = (all.iter())
            .filter(|finding| {
                matcher.allows(FilterKey::Severity, finding.first.severity.as_str())
                    && matcher.allows(FilterKey::Reason, finding.first.kind.as_str())
                    && finding.subjects.iter().any(|subject| of_subject.matches(subject))
            })
            .partition(|finding| keys.contains(&finding.key));
        open.sort_by_key(|it| (it.first.severity, it.subjects.iter().all(|subject| subject.test)));

        let errors = open.iter().filter(|it| it.first.severity == Severity::Error).count();
        let mut senders =
            [NodeKind::Client, NodeKind::Producer].map(|kind| graph.nodes_of_kind(kind)).concat();
        senders.retain(|sender| of_subject.matches(sender));
        let is_linked = |id| graph.types_out(id).meets(EdgeTypes::of(&SENDS));
        let ends = change.map(|(_, ends, _)| ends);
        let report = Report {
            results: page::of(call, &open).iter().map(|it| self.finding(it, &all)).collect(),
            errors: errors as u32,
            notes: (open.len() - errors) as u32,
            accepted: accepted.len() as u32,
            outdated: if change.is_none() { (keys.len() - found) as u32 } else { 0 },
            senders: senders.len() as u32,
            verified: senders.iter().filter(|sender| is_linked(sender.id)).count() as u32,
            changed_files: ends.map(|ends| ends.changes.len() as u32),
            uncompared: ends.map(|ends| ends.uncompared.to_vec()).unwrap_or_default(),
            root_in_repository: graph.repository.place(),
        };
        Ok(Payload::new(call.clone(), Body::Report(report), open.len()))
    }

    fn finding(&self, merged: &Merged, all: &[Merged]) -> Finding {
        let (graph, Merged { key, first, subjects }) = (self.graph, merged);
        let place = |node: &roadsign_model::Node| {
            let mut place = graph.place(node);
            place.source = graph.quote(node.id.file(), node.line);
            // Signs lead into the working tree, which need not have the node.
            if let Some((.., now)) = self.change {
                place.node.edges = now.node_ref(node).edges;
            }
            place
        };
        let candidates = first.candidates.iter().filter_map(|&id| graph.node(id));
        let candidates: Vec<_> = candidates.take(MOST_CANDIDATES).map(|it| place(&it)).collect();
        let had = self.change.iter().flat_map(|(_, ends, _)| {
            first.had.iter().take(MOST_CANDIDATES).map(|node| ends.base.place(node))
        });
        let had: Vec<_> = had.collect();
        let nearest = had.first().or(candidates.first()).and_then(|it| it.node.service.clone());
        let filter = self.scope(merged, all);
        Finding {
            key: key.clone(),
            kind: first.kind,
            severity: first.severity,
            subject: place(&subjects[0]),
            other_service: findings::target_service(&subjects[0]).map(str::to_owned).or(nearest),
            duplicates: subjects[1..].iter().map(|subject| place(subject)).collect(),
            candidates,
            had,
            field: first.field.clone(),
            verify: match self.change {
                Some((diff, ..)) => Query::CheckDiff { diff: diff.clone(), filter }.into(),
                None => Query::Check { filter }.into(),
            },
            anchor: anchor::of(&graph.text(subjects[0].id.file()), &subjects[0]),
        }
    }

    /// A filter for one finding. It goes by place if it can, so that a wrong fix still fails it.
    fn scope(&self, finding: &Merged, all: &[Merged]) -> Filter {
        let keys: BTreeSet<_> = finding.subjects.iter().map(|subject| subject.id.file()).collect();
        let (key, value) = match finding.first.kind {
            kind @ (DriftKind::NoSymbol | DriftKind::FieldNotReturned | DriftKind::FieldGone) => {
                (FilterKey::Reason, kind.as_str())
            }
            _ => (FilterKey::Name, finding.subjects[0].name.as_str()),
        };
        if keys.len() > FEW_FILES {
            return Filter::default().with(key, value);
        }
        let files: BTreeSet<_> = keys.iter().map(|&file| self.graph.path(file)).collect();
        let by_file =
            Filter::default().with(FilterKey::File, FilterValue::AnyOf(Vec::from_iter(files)));
        let others = all.iter().filter(|other| other.key != finding.key);
        let is_shared = others.flat_map(|it| &it.subjects).any(|it| keys.contains(&it.id.file()));
        if is_shared { by_file.with(key, value) } else { by_file }
    }
}
