//! `uses`: every line that a rename must change.

use std::sync::Arc;

use roadsign_model::{
    Body, Call, Direction, EdgeType, FileKey, Filter, Node, NodeId, NodeKind, Payload, Strategy,
    SymbolKind, Use, UseKind, Uses,
};
use rustc_hash::FxHashSet;

use crate::filter::Matcher;
use crate::graph::{Graph, NodeExt, is_module};
use crate::possible::{self, Findings, Purpose, Search};
use crate::resolve::Subject;
use crate::walk::{INHERITS, SENDS, closure};
use crate::{Outcome, data, dispatch, occurrences, page, resolve};

type Line = (FileKey, u32, UseKind);

pub fn answer(graph: &Graph, call: &Call, name: &str, filter: &Filter) -> Outcome {
    let matcher = Matcher::new(**graph, call, filter)?;
    let search =
        |settled| Search { graph, purpose: Purpose::Rename, matcher: Some(&matcher), settled };
    let subjects = match subject(graph, call, name)? {
        Subject::Nodes(nodes) => nodes,
        Subject::Word(word) => {
            let findings = resolve::lines_of(graph, call, &word, &search(FxHashSet::default()))?;
            return Ok(page_of(graph, call, &[], Vec::new(), &findings));
        }
    };
    let family = family(graph, &subjects);
    let mut lines: Vec<_> =
        family.iter().flat_map(|node| lines_of(graph, node, &subjects)).collect();
    lines.retain(|line| graph.file(line.0).is_some_and(|file| matcher.may_hold(&file)));
    let search = search(lines.iter().map(|line| (line.0, line.1)).collect());
    let findings = match subjects.first().filter(|it| data::is_data(it.id)) {
        Some(data) => search.for_word(&data.name),
        None => search.for_symbols(&family),
    };
    lines.extend(&findings.certain);
    Ok(page_of(graph, call, &subjects, lines, &findings))
}

/// What a name stands for. A method and its overrides are renamed together, so they are one.
fn subject(graph: &Graph, call: &Call, name: &str) -> Outcome<Subject> {
    let nodes = resolve::lookup(graph, name);
    // A constant that is named after the setting which it holds is one with that.
    let settings =
        data::named(**graph, name).into_iter().filter(|it| it.id.kind() == NodeKind::Setting);
    let settings: Vec<_> = settings.collect();
    if !settings.is_empty() && nodes.iter().all(|it| it.is(|kind| kind == SymbolKind::Constant)) {
        let constants = nodes.into_iter().filter(|it| it.name == name);
        return Ok(Subject::Nodes(settings.into_iter().chain(constants).collect()));
    }
    // Names are looked up in any letter case, but `MAIL_HOST` is not the field `mail_host`.
    let is_respelled = |node: &Arc<Node>| {
        node.symbol().is_some() && node.name != name && node.name.eq_ignore_ascii_case(name)
    };
    if nodes.iter().all(is_respelled) && resolve::is_written(graph, name) {
        return Ok(Subject::Word(name.to_owned()));
    }
    let together: FxHashSet<_> =
        family(graph, &nodes[..nodes.len().min(1)]).iter().map(|it| it.id).collect();
    if nodes.len() > 1 && nodes.iter().all(|node| together.contains(&node.id)) {
        return Ok(Subject::Nodes(nodes[..1].to_vec()));
    }
    resolve::nodes_or_word(graph, call, &[name.to_owned()])
}

/// The symbols, and those that must keep the same name: overrides, and a field that subtypes set.
pub fn family(graph: &Graph, subjects: &[Arc<Node>]) -> Vec<Arc<Node>> {
    let mut family = subjects.to_vec();
    let mut seen: FxHashSet<_> = subjects.iter().map(|node| node.id).collect();
    let mut next = 0;
    while let Some(node) = family.get(next).cloned() {
        let overrides = [Direction::In, Direction::Out]
            .map(|it| graph.edges(node.id, it, &[EdgeType::Overrides]));
        let is_constructor = node.is(|kind| kind == SymbolKind::Constructor);
        let overrides =
            overrides.into_iter().flatten().map(|(far, _)| far).filter(|_| !is_constructor);
        let kin =
            overrides.chain(namesakes_in_its_types(graph, &node)).filter(|&id| seen.insert(id));
        family.extend(kin.filter_map(|id| graph.node(id)).collect::<Vec<_>>());
        next += 1;
    }
    family
}

/// A type's constructors that are named after it, or a field's namesakes in its type's line.
fn namesakes_in_its_types(graph: &Graph, node: &Node) -> Vec<NodeId> {
    let types = match graph.parent(node.id) {
        _ if node.is(SymbolKind::is_type) => vec![node.id],
        Some(owner) if node.is(|kind| kind == SymbolKind::Field) || possible::is_property(node) => {
            let line =
                [Direction::In, Direction::Out].map(|it| closure(graph, owner, it, &INHERITS));
            [line.concat(), vec![owner]].concat()
        }
        _ => Vec::new(),
    };
    let members = types.into_iter().flat_map(|ty| graph.members(ty));
    members.filter(|member| member.name == node.name).map(|member| member.id).collect()
}

/// Where a node is declared, and the lines of its edges that have its name.
fn lines_of(graph: &Graph, node: &Node, subjects: &[Arc<Node>]) -> Vec<Line> {
    let incoming = |types: &[EdgeType]| graph.edges(node.id, Direction::In, types).map(|it| it.1);
    let is_subject = subjects.iter().any(|subject| subject.id == node.id);
    let overrides = !is_subject && graph.types_out(node.id).contains(EdgeType::Overrides);
    let own = (
        node.id.file(),
        node.line,
        if overrides { UseKind::Override } else { UseKind::Declaration },
    );
    let line = |kind| move |edge: roadsign_model::Edge| (edge.from.file(), edge.line, kind);
    if data::is_data(node.id) {
        let declared = data::declarations(node).iter().map(|it| (it.0, it.1, UseKind::Declaration));
        let written = incoming(&data::TOUCHES).filter(|edge| edge.strategy != Strategy::Cascade);
        return declared.chain(written.map(line(UseKind::Reference))).collect();
    }
    if node.id.kind() != NodeKind::Symbol {
        return incoming(&SENDS).map(line(UseKind::Call)).chain([own]).collect();
    }
    if is_module(node.id) {
        let imports = incoming(&[EdgeType::Imports]).map(line(UseKind::Import));
        return imports.chain(incoming(&[EdgeType::Calls]).map(line(UseKind::Call))).collect();
    }
    let constructions = if node.is(SymbolKind::is_type) {
        dispatch::indirect_calls(graph, node.id)
    } else {
        Vec::new()
    };
    let calls = incoming(&[EdgeType::Calls]).chain(constructions).map(line(UseKind::Call));
    let others = [EdgeType::References, EdgeType::Extends, EdgeType::Implements, EdgeType::Injects];
    let mut lines: Vec<_> = calls.chain(incoming(&others).map(line(UseKind::Reference))).collect();
    // A line that uses it under an alias stays as it is.
    lines.retain(|&(file, line, _)| occurrences::has_word(graph.text(file).line(line), &node.name));
    lines.push(own);
    lines
}

fn page_of(
    graph: &Graph,
    call: &Call,
    subjects: &[Arc<Node>],
    mut lines: Vec<Line>,
    findings: &Findings,
) -> Payload {
    if let Some(alone) = findings.alone(graph, call) {
        return alone;
    }
    lines.sort_unstable();
    lines.dedup_by_key(|line| (line.0, line.1));
    // A rename goes file by file, so a file's lines stay together.
    let declaring: FxHashSet<_> =
        lines.iter().filter(|it| it.2 <= UseKind::Override).map(|it| it.0).collect();
    lines.sort_by_cached_key(|&(file, line, _)| {
        let is_home = subjects.iter().any(|subject| subject.id.file() == file);
        let is_test = graph.file(file).is_some_and(|file| file.test);
        (!is_home, is_test, !declaring.contains(&file), graph.path(file), line)
    });
    let show = |&(file, line, kind): &Line| {
        let source = graph.text(file).quote(line);
        let is_export = kind != UseKind::Declaration && is_export_list(&source);
        let kind = if is_export { UseKind::Export } else { kind };
        let test = graph.file(file)?.test;
        Some(Use {
            file: graph.path(file),
            short_file: graph.short_path(file),
            line,
            kind,
            source,
            test,
        })
    };
    // With few certain lines there is room for more possible ones.
    let shares = if lines.len() > page::room(call) / 2 { 1 } else { 2 };
    let uses = Uses {
        subjects: subjects.iter().map(|subject| graph.node_ref(subject)).collect(),
        results: page::fill(call, &lines, show, |it| [&it.source, "", ""]),
        files: lines.iter().map(|line| line.0).collect::<FxHashSet<_>>().len() as u32,
        groups: page::groups(graph, call, lines.iter().map(|line| line.0)),
        unsettled: findings.beside_results(graph, call, call.budget_bytes().saturating_mul(shares)),
    };
    Payload::new(call.clone(), Body::Uses(uses), lines.len())
}

fn is_export_list(source: &str) -> bool {
    ["export {", "export type {", "pub use "].iter().any(|start| source.starts_with(start))
}
