//! What was not read, as far as it bears on an answer: languages with no front end, and web, RPC or
//! messaging libraries with no rule.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use roadsign_model::mentions::Omission;
use roadsign_model::{
    Body, Detail, FilterKey, FindKind, Gap, Gaps, NodeKind, NodeRef, Payload, Query, ScopeKind,
    SenderShare, UNREAD_QUERY, Unlinked,
};
use roadsign_store::Incomplete;

use crate::filter::{Matcher, asks_for_guards};
use crate::graph::{NodeExt, Nodes};

/// The gaps in the files that pass a test. A library that only tests use leaves none.
pub fn within(nodes: Nodes, keeps: impl Fn(&Incomplete, &Omission) -> bool) -> Gaps {
    let mut all: BTreeMap<&Omission, (u32, BTreeSet<&str>)> = BTreeMap::new();
    for file in nodes.0.incomplete().values() {
        let counts = |it: &&Omission| !(file.test && matches!(it, Omission::Library(_)));
        for omission in file.omissions.iter().filter(counts).filter(|it| keeps(file, it)) {
            let (files, services) = all.entry(omission).or_default();
            *files += 1;
            services.extend(nodes.service_at(&file.path));
        }
    }
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_key(|(_, (files, _))| Reverse(*files));
    let mut gaps = Gaps::default();
    for (omission, (files, services)) in all {
        let (list, name) = match omission {
            Omission::Language(name) => (&mut gaps.unread_languages, name),
            Omission::Library(name) => (&mut gaps.libraries_without_rules, name),
            Omission::Skipped => continue,
        };
        let services = services.into_iter().map(str::to_owned).collect();
        list.push(Gap { name: name.clone(), files, services });
    }
    gaps
}

/// How many of the senders outside tests that pass a test reach a route.
pub fn senders(nodes: Nodes, keeps: impl Fn(&roadsign_model::Node) -> bool) -> SenderShare {
    let mut share = SenderShare::default();
    for node in
        [NodeKind::Client, NodeKind::Producer].into_iter().flat_map(|it| nodes.nodes_of_kind(it))
    {
        let Detail::Sender(sender) = &node.detail else { continue };
        if !node.test && keeps(&node) {
            share.total += 1;
            share.linked += u32::from(sender.unlinked.is_none());
            share.external += u32::from(sender.unlinked == Some(Unlinked::External));
        }
    }
    share
}

/// The gaps that bear on an answer, if any does.
pub fn of(nodes: Nodes, payload: &Payload) -> Option<Gaps> {
    let mut gaps = unread_code(nodes, payload).unwrap_or_default();
    let has_table = |all: &[NodeRef]| all.iter().any(|it| it.kind == NodeKind::Table);
    let is_about_tables = match (&payload.body, &payload.call.query) {
        (_, Query::Find { kind, filter })
            if asks_for_guards(filter) && *kind == FindKind::Route =>
        {
            let others = Matcher::new(nodes, &payload.call, filter).ok()?;
            let others = others.without(FilterKey::Guard).without(FilterKey::Not);
            let routes = nodes.nodes_of_kind(NodeKind::Route).into_iter();
            gaps.routes_with_unknown_guards =
                routes.filter(|it| it.guards() == Some(None) && others.matches(it)).count() as u32;
            false
        }
        (_, Query::Find { kind, .. }) => *kind == FindKind::Table,
        (Body::Impact(impact), _) => has_table(&impact.subjects),
        (Body::Neighbors(answer), _) => has_table(&answer.origins),
        (Body::Uses(uses), _) => has_table(&uses.subjects),
        _ => false,
    };
    if is_about_tables {
        gaps.unread_queries = nodes.count_unresolved_named(UNREAD_QUERY) as u32;
    }
    Some(gaps).filter(|gaps| *gaps != Gaps::default())
}

fn unread_code(nodes: Nodes, payload: &Payload) -> Option<Gaps> {
    let is_in = |services: &[String], file: &Incomplete| {
        nodes.service_at(&file.path).is_none_or(|it| services.iter().any(|each| each == it))
    };
    let matching = |filter| Matcher::new(nodes, &payload.call, filter).ok();
    let gaps = match (&payload.body, &payload.call.query) {
        (Body::Overview(overview), Query::Overview { scope })
            if overview.scope_kind != ScopeKind::File =>
        {
            let holds = |path: &str| match overview.scope_kind {
                ScopeKind::Service => nodes
                    .service_at(path)
                    .zip(scope.as_ref())
                    .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b)),
                _ => overview.root.is_empty() || crate::overview::is_inside(&overview.root, path),
            };
            let share = senders(nodes, |node| holds(&nodes.path(node.id.file())));
            Gaps { senders: Some(share), ..within(nodes, |file, _| holds(&file.path)) }
        }
        (Body::Report(_), _) => within(nodes, |_, _| true),
        (Body::Found(_), Query::Find { kind, filter }) => {
            let matcher = matching(filter)?;
            within(nodes, |file, omission| {
                let is_of_code =
                    matches!(kind, FindKind::Symbol | FindKind::Table | FindKind::Setting);
                let bears = !is_of_code || matches!(omission, Omission::Language(_));
                bears && matcher.admits_path(&file.path)
            })
        }
        (Body::Trace(trace), _) => {
            // A request that reaches no route may well reach what was not read.
            let loose: Vec<&NodeRef> = trace
                .results
                .iter()
                .map(|step| &step.node)
                .filter(|node| node.unlinked.is_some_and(|reason| reason != Unlinked::External))
                .collect();
            let is_anywhere = trace.to.is_some() && payload.total == 0
                || loose.iter().any(|node| node.target_service.is_none());
            let targets: Vec<_> = loose.iter().filter_map(|it| it.target_service.clone()).collect();
            let on_the_way: BTreeSet<_> =
                trace.results.iter().map(|it| it.node.file.as_str()).collect();
            within(nodes, |file, omission| {
                is_anywhere
                    || !targets.is_empty() && is_in(&targets, file)
                    || on_the_way.contains(file.path.as_str())
                    || matches!(omission, Omission::Language(_)) && is_in(&trace.services, file)
            })
        }
        (Body::Impact(impact), _) => {
            // Anything that was not read may send to a route, and may expose a symbol beside it.
            let is_served = impact.counts.contains_key(&roadsign_model::Relation::Route)
                || impact.subjects.iter().any(|subject| subject.kind == NodeKind::Route);
            let mut services = impact.services.clone();
            services.extend(impact.subjects.iter().filter_map(|subject| subject.service.clone()));
            within(nodes, |file, _| is_served || is_in(&services, file))
        }
        (Body::Neighbors(answer), _)
            if answer.origins.iter().any(|it| it.kind != NodeKind::Symbol) =>
        {
            let is_data = answer.origins.iter().all(|it| crate::data::is_data(it.id));
            within(nodes, |_, omission| !is_data || matches!(omission, Omission::Language(_)))
        }
        _ => return None,
    };
    Some(gaps)
}
