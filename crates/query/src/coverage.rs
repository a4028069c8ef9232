//! How much of the repository the graph covers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use roadsign_model::{Coverage, Detail, Gaps, LanguageCoverage, NodeKind, UnresolvedReason};
use roadsign_store::Snapshot;

use crate::gaps;
use crate::graph::Nodes;

/// Counts what was resolved in each language, and what was not and why.
pub fn coverage(snapshot: &Snapshot) -> Coverage {
    let services = snapshot.services().iter().map(|service| service.name.clone()).collect();
    let nodes = Nodes(snapshot);
    let senders = Some(gaps::senders(nodes, |_| true));
    let gaps = Gaps { senders, ..gaps::within(nodes, |_, _| true) };
    let mut coverage = Coverage { services, gaps, ..Coverage::default() };
    let mut languages = BTreeMap::new();
    for file in snapshot.files().iter().filter(|file| file.symbols > 0) {
        let Some(language) = file.language else { continue };
        let sum = languages.entry(language).or_insert(LanguageCoverage {
            language,
            files: 0,
            lines: 0,
            resolved_calls: 0,
            external_calls: 0,
            unresolved_calls: 0,
            resolved_share: 1.0,
        });
        sum.files += 1;
        sum.lines += file.lines;
        sum.resolved_calls += file.calls.resolved;
        sum.external_calls += file.calls.external;
        for site in snapshot.unresolved_in(file.key) {
            *coverage.unresolved.entry(site.reason).or_default() += 1;
            match site.reason {
                UnresolvedReason::LibraryResult => sum.external_calls += 1,
                _ => sum.unresolved_calls += 1,
            }
        }
        if sum.unresolved_calls > 0 {
            let known = f64::from(sum.resolved_calls) + f64::from(sum.external_calls);
            sum.resolved_share = known / (known + f64::from(sum.unresolved_calls));
        }
        *coverage.nodes.entry(NodeKind::Symbol).or_default() += file.symbols;
    }
    coverage.languages = languages.into_values().collect();
    coverage.languages.sort_by_key(|language| Reverse(language.lines));

    let kinds = [NodeKind::Route, NodeKind::Client, NodeKind::Producer];
    for node in kinds.into_iter().flat_map(|kind| snapshot.nodes_of_kind(kind)) {
        *coverage.nodes.entry(node.id.kind()).or_default() += 1;
        if let Detail::Sender(sender) = &node.detail
            && let Some(reason) = sender.unlinked
        {
            *coverage.unlinked.entry(reason).or_default() += 1;
        }
    }
    coverage
}
