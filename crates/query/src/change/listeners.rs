//! Finds the listeners that a change leaves with no producer.

use roadsign_model::{Direction, Drift, DriftKind, Severity, Unlinked};
use rustc_hash::FxHashSet;

use super::routes::Routes;
use super::senders::{Pairs, unlinked};
use super::{Breakage, Ends};
use crate::walk::SENDS;

/// A topic that is renamed on one side is one finding, so those of `senders` are not told again.
pub fn broken(ends: &Ends, routes: &Routes, pairs: &Pairs, senders: &[Breakage]) -> Vec<Breakage> {
    let Ends { base, head, .. } = ends;
    let told: FxHashSet<_> = senders.iter().flat_map(|it| &it.had).map(|route| route.id).collect();
    let judge = |drift: &Drift| {
        let listener = head.node(drift.subject)?;
        let Some(old) = routes.predecessor(&listener) else {
            return Some(Breakage::of(drift, listener));
        };
        let producers = base.edges(old.id, Direction::In, &SENDS);
        let mut had: Vec<_> = producers.filter_map(|(producer, _)| base.node(producer)).collect();
        had.retain(|producer| !producer.test);
        if had.is_empty() || told.contains(&old.id) {
            return None;
        }
        // A producer whose topic can no longer be worked out may well send the same.
        let mut now = had.iter().filter_map(|producer| pairs.get(&producer.id));
        let is_unsure = now.any(|producer| unlinked(producer) == Some(Unlinked::UnknownTarget));
        let severity = if is_unsure { Severity::Note } else { Severity::Error };
        Some(Breakage { severity, had, by_absence: false, ..Breakage::of(drift, listener) })
    };
    head.drifts().iter().filter(|it| it.kind == DriftKind::NoProducer).filter_map(judge).collect()
}
