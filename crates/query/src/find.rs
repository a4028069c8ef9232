//! `find`: the nodes, or the unresolved sites, that match a filter.

use std::sync::Arc;

use roadsign_model::{
    Body, Call, FileKey, Filter, FilterKey, FilterValue, FindKind, Found, Node, NodeKind, Payload,
    Sites, Unresolved, UnresolvedSite,
};
use roadsign_store::FileRecord;

use crate::filter::Matcher;
use crate::graph::Graph;
use crate::{Outcome, page, unused};

pub fn answer(graph: &Graph, call: &Call, kind: FindKind, filter: &Filter) -> Outcome {
    let matcher = Matcher::new(**graph, call, filter)?;
    let Some(kind) = kind.node_kind() else { return Ok(sites(graph, call, &matcher)) };
    let nodes = matching(graph, kind, &matcher);
    let loosens = |&key: &FilterKey| !matching(graph, kind, &matcher.without(key)).is_empty();
    let keys = filter.iter().map(|(key, _)| key).filter(|_| nodes.is_empty());
    let found = Found {
        results: page::fill(
            call,
            &nodes,
            |node| Some(graph.place(node)),
            |it| [&it.node.file, &it.node.label, &it.source],
        ),
        groups: page::groups(graph, call, nodes.iter().map(|node| node.id.file())),
        too_narrow: keys.collect::<Vec<_>>().into_iter().rfind(loosens),
    };
    Ok(Payload::new(call.clone(), Body::Found(found), nodes.len()))
}

/// The matching nodes by file and line, with tests and generated code last.
fn matching(graph: &Graph, kind: NodeKind, matcher: &Matcher) -> Vec<Arc<Node>> {
    let mut nodes: Vec<_> = if kind == NodeKind::Symbol {
        let with_name =
            |name: &str| graph.symbols_named(name).iter().map(|it| it.id.file()).collect();
        let files = files_to_read(graph, matcher, with_name);
        let nodes = files.iter().flat_map(|file| graph.nodes_in(file.key));
        nodes.filter(|node| node.id.kind() == kind && matcher.matches_within_file(node)).collect()
    } else {
        graph.all(&[kind]).into_iter().filter(|node| matcher.matches(node)).collect()
    };
    if let Some((_, &FilterValue::Flag(wanted))) =
        matcher.filter().iter().find(|it| it.0 == FilterKey::Used)
    {
        nodes.retain(|node| unused::is_used(graph, node) == wanted);
    }
    nodes.sort_by_key(|node| (node.test, node.generated));
    nodes
}

/// The source files that can hold a match, by path. A plain `name` spares reading them all.
fn files_to_read(
    graph: &Graph,
    matcher: &Matcher,
    with_name: impl Fn(&str) -> Vec<FileKey>,
) -> Vec<Arc<FileRecord>> {
    let names = matcher.filter().values(FilterKey::Name);
    let mut files = if names.is_empty() || names.iter().any(|name| name.contains('*')) {
        graph.sources()
    } else {
        names.iter().flat_map(|name| with_name(name)).filter_map(|key| graph.file(key)).collect()
    };
    files.retain(|file| matcher.admits(file));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by_key(|file| file.key);
    files
}

/// `name` and `reason` test the site itself, and the other keys the symbol around it.
fn sites(graph: &Graph, call: &Call, matcher: &Matcher) -> Payload {
    let around = matcher.without(FilterKey::Name).without(FilterKey::Reason);
    let matches = |site: &Unresolved| {
        matcher.allows(FilterKey::Name, &site.name)
            && matcher.allows(FilterKey::Reason, site.reason.as_str())
            && (around.filter().is_empty()
                || graph.node(site.owner).is_some_and(|node| around.matches_within_file(&node)))
    };
    let with_name = |name: &str| graph.files_with_unresolved(name).iter().map(|it| it.0).collect();
    let mut files = files_to_read(graph, matcher, with_name);
    files.sort_by_key(|file| (file.test, file.generated));
    let mut sites = Vec::new();
    for file in files {
        let first = sites.len();
        sites.extend(graph.unresolved_in(file.key).into_iter().filter(matches));
        sites[first..].sort_by_key(|site| site.line);
    }
    let show = |site: &Unresolved| UnresolvedSite {
        name: site.name.clone(),
        file: graph.path(site.owner.file()),
        line: site.line,
        reason: site.reason,
        symbol_id: site.owner,
        symbol: graph.named(site.owner).map(|owner| owner.name).unwrap_or_default(),
        source: graph.quote(site.owner.file(), site.line),
    };
    let results = page::of(call, &sites).iter().map(show).collect();
    Payload::new(call.clone(), Body::Sites(Sites { results }), sites.len())
}
