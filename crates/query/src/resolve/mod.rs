//! `resolve`, and the same look-up for every tool that takes an id.
//!
//! Each form of identifier is tried in turn, and the first that names anything decides.

mod frames;
mod names;
mod places;
mod routes;

use std::cmp::Reverse;
use std::sync::Arc;

use roadsign_model::{
    Body, Call, Direction, EdgeType, ErrorCode, Failure, Node, NodeId, NodeKind, Payload, Query,
    Resolution, ResolveStatus, SymbolKind,
};
use rustc_hash::FxHashSet;

pub use places::{files_named, innermost, symbol_at};

use crate::graph::{Graph, NodeExt};
use crate::possible::{Findings, Search};
use crate::{Outcome, Stop, occurrences, page, search};

/// How many candidates a page shows unless the call has a limit.
const USUAL_CANDIDATES: usize = 15;

pub fn answer(graph: &Graph, call: &Call, identifier: &str) -> Outcome {
    let nodes = if identifier.contains('\n') { Vec::new() } else { by_name(graph, identifier) };
    if !nodes.is_empty() {
        return Ok(resolution(graph, call, identifier, &nodes));
    }
    let (frames, others) = frames::read(graph, identifier);
    if frames.is_empty()
        && (others > 0 && frames::is_surely_a_frame(identifier)
            || places::past_the_end(graph, identifier).is_some())
    {
        return Err(not_found(graph, call, identifier).into());
    }
    let nodes: Vec<_> = frames.iter().map(|(node, _)| Arc::clone(node)).collect();
    let mut payload = resolution(graph, call, identifier, &nodes);
    if let Body::Resolution(resolution) = &mut payload.body
        && !frames.is_empty()
    {
        let shown = page::at_most(call, &frames, USUAL_CANDIDATES);
        resolution.frames = shown.iter().map(|(_, frame)| frame.clone()).collect();
        (resolution.other_frames, resolution.tighter) = (others as u32, None);
    }
    Ok(payload)
}

/// The one node that an identifier names.
pub fn one(graph: &Graph, call: &Call, identifier: &str) -> Outcome<Arc<Node>> {
    match &without_doubles(graph, identifier)[..] {
        [node] => Ok(Arc::clone(node)),
        nodes => Err(stop(graph, call, identifier, nodes)),
    }
}

/// The nodes that some identifiers name. One name may stand for all the overloads of a symbol.
pub fn each(graph: &Graph, call: &Call, identifiers: &[String]) -> Outcome<Vec<Arc<Node>>> {
    let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
    for identifier in identifiers {
        let nodes = without_doubles(graph, identifier);
        if !is_one_definition(&nodes) {
            return Err(stop(graph, call, identifier, &nodes));
        }
        all.extend(nodes.into_iter().filter(|node| seen.insert(node.id)));
    }
    Ok(all)
}

/// What a question about uses is about.
pub enum Subject {
    Nodes(Vec<Arc<Node>>),
    /// A name that no node has, such as a library's function or one in an unread language.
    Word(String),
}

pub fn nodes_or_word(graph: &Graph, call: &Call, identifiers: &[String]) -> Outcome<Subject> {
    match identifiers {
        [word] if NodeId::parse(word).is_none() && lookup(graph, word).is_empty() => {
            Ok(Subject::Word(word.clone()))
        }
        _ => each(graph, call, identifiers).map(Subject::Nodes),
    }
}

/// The lines of a word that is no symbol. With none anywhere, it is more likely a slip.
pub fn lines_of(graph: &Graph, call: &Call, word: &str, search: &Search) -> Outcome<Findings> {
    let findings = search.for_word(word);
    match findings.is_empty() && !is_written(graph, word) {
        true => Err(not_found(graph, call, word).into()),
        false => Ok(findings),
    }
}

/// Whether any file has this word, in this letter case.
pub fn is_written(graph: &Graph, word: &str) -> bool {
    let files = occurrences::files_with(graph, occurrences::words(word));
    files.iter().any(|file| occurrences::of_word(&graph.text(file.key), word).next().is_some())
}

/// Like [`lookup`], but test doubles give way to the one real definition, and the answer says so.
fn without_doubles(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    let nodes = lookup(graph, identifier);
    let (doubles, real): (Vec<_>, Vec<_>) = nodes.iter().cloned().partition(|node| node.test);
    if !is_one_definition(&real) {
        return nodes;
    }
    let doubles = doubles.iter().take(USUAL_CANDIDATES).map(|double| graph.node_ref(double));
    graph.test_doubles.borrow_mut().extend(doubles);
    real
}

fn is_one_definition(nodes: &[Arc<Node>]) -> bool {
    !nodes.is_empty() && nodes.windows(2).all(|pair| are_overloads(&pair[0], &pair[1]))
}

fn are_overloads(a: &Node, b: &Node) -> bool {
    let fqns = a.symbol().zip(b.symbol());
    a.id.file() == b.id.file() && fqns.is_some_and(|(a, b)| a.fqn == b.fqn)
}

/// The nodes that an identifier names, the likeliest first. A stack trace names its innermost frame.
pub fn lookup(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    match by_name(graph, identifier) {
        nodes if nodes.is_empty() => {
            frames::read(graph, identifier).0.into_iter().take(1).map(|(node, _)| node).collect()
        }
        nodes => nodes,
    }
}

/// The same, for any identifier but a stack trace.
pub fn by_name(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    let identifier = identifier.trim().trim_matches(['`', '"', '\'']);
    if let Some(id) = NodeId::parse(identifier) {
        return graph.node(id).into_iter().collect();
    }
    type Form = fn(&Graph, &str) -> Vec<Arc<Node>>;
    let forms: [Form; 6] = [
        places::in_file,
        routes::requested,
        names_and_topics,
        places::modules,
        names::inherited,
        routes::senders,
    ];
    let found = forms.iter().map(|form| form(graph, identifier)).find(|nodes| !nodes.is_empty());
    let mut nodes = found.unwrap_or_default();
    if nodes.len() > 1 {
        nodes.sort_by_cached_key(|node| {
            let is_data = node.is(|kind| matches!(kind, SymbolKind::Field | SymbolKind::Constant));
            let weight = (node.test, node.generated, is_data, Reverse(graph.degree(node.id)));
            let is_code = node.id.kind() != NodeKind::Table;
            (is_code, weight, graph.path(node.id.file()), node.line, node.id)
        });
        nodes.dedup_by_key(|node| node.id);
    }
    nodes
}

/// A word can be a symbol and a topic at once. A task or an event that is named after the function
/// which does its work is not two.
fn names_and_topics(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    let mut nodes = names::symbols(graph, identifier);
    let is_named = |id| nodes.iter().any(|it| it.id == id);
    let calls_it =
        |id| graph.edges(id, Direction::Out, &[EdgeType::Calls]).any(|(it, _)| is_named(it));
    let is_another = |route: &Arc<Node>| {
        !routes::handlers(graph, route.id).any(|handler| is_named(handler) || calls_it(handler))
    };
    let listeners: Vec<_> = routes::listeners(graph, identifier).filter(is_another).collect();
    nodes.extend(listeners);
    // A table or a setting comes before a field of its name, and before another letter case.
    let is_minor = |node: &Arc<Node>| {
        node.symbol().is_some()
            && (node.name != identifier || node.is(|it| it == SymbolKind::Field))
    };
    let is_plain = !identifier.contains('.') || nodes.is_empty();
    let data = || if is_plain { crate::data::named(**graph, identifier) } else { Vec::new() };
    if nodes.iter().all(is_minor) {
        return Some(data()).filter(|it| !it.is_empty()).unwrap_or(nodes);
    }
    // Associations are named after their tables, so where there is a choice, a table is part of it.
    let real: Vec<_> = nodes.iter().filter(|it| !it.test).cloned().collect();
    if real.len() > 1 && !is_one_definition(&real) {
        nodes.extend(data().into_iter().filter(|it| it.id.kind() == NodeKind::Table));
    }
    nodes
}

fn resolution(graph: &Graph, call: &Call, identifier: &str, nodes: &[Arc<Node>]) -> Payload {
    let shown = page::at_most(call, nodes, USUAL_CANDIDATES);
    let status = match nodes.len() {
        0 => ResolveStatus::None,
        1 => ResolveStatus::One,
        _ => ResolveStatus::Many,
    };
    let similar = if nodes.is_empty() { search::similar_names(graph, identifier) } else { vec![] };
    let resolution = Resolution {
        status,
        identifier: identifier.to_owned(),
        results: shown.iter().map(|node| graph.place(node)).collect(),
        tighter: shown.first().filter(|_| nodes.len() > 1).and_then(|it| tighter(graph, it)),
        similar: similar.iter().map(|node| graph.node_ref(node)).collect(),
        frames: Vec::new(),
        other_frames: 0,
    };
    Payload::new(call.clone(), Body::Resolution(resolution), nodes.len())
}

/// The shortest identifier that names this symbol alone.
fn tighter(graph: &Graph, node: &Node) -> Option<String> {
    const MOST_PARTS: usize = 3;
    let fqn = &node.symbol()?.fqn;
    let starts = fqn.rmatch_indices('.').map(|(dot, _)| dot + 1).chain([0]);
    let names = starts.skip(1).take(MOST_PARTS).map(|start| fqn[start..].to_owned());
    let place = format!("{}:{}", graph.path(node.id.file()), node.line);
    names.chain([place]).find(|name| matches!(&lookup(graph, name)[..], [it] if it.id == node.id))
}

fn stop(graph: &Graph, call: &Call, identifier: &str, nodes: &[Arc<Node>]) -> Stop {
    if nodes.is_empty() {
        return not_found(graph, call, identifier).into();
    }
    Stop::Ambiguous(Box::new(resolution(graph, call, identifier, nodes)))
}

/// Says that an identifier names nothing, and offers the same call with the nearest name.
pub fn not_found(graph: &Graph, call: &Call, identifier: &str) -> Failure {
    let failure = if let Some(id) = NodeId::parse(identifier) {
        // An id holds its file's key, so the file can be found when the node cannot.
        let scope = graph.file(id.file()).map(|file| file.path.clone());
        let message = format!("{id} is not in the index: it was renamed, moved or deleted");
        let outline = scope.is_some().then(|| Query::Overview { scope }.into());
        Failure::new(ErrorCode::StaleId, message).with_nearest(outline)
    } else if let Some(file) = places::past_the_end(graph, identifier) {
        let message =
            format!("{} has {} lines, so {identifier} is not in it", file.path, file.lines);
        let outline = Query::Overview { scope: Some(file.path.clone()) };
        return Failure::new(ErrorCode::NotFound, message).with_nearest(Some(outline.into()));
    } else if frames::is_surely_a_frame(identifier) {
        let message = "no frame of this stack trace is in the repository: its files and functions \
            are a library's, or have been renamed";
        let name = frames::innermost_name(identifier);
        return Failure { identifier: name, ..Failure::new(ErrorCode::NotFound, message) };
    } else {
        let forms = "an id, a name, a qualified name, a path, file:line, a route or a topic";
        let mut message = format!("nothing is named '{identifier}'; give {forms}");
        let similar = search::similar_names(graph, identifier);
        if !similar.is_empty() {
            let labels: Vec<_> = similar.iter().map(|node| graph.label(node)).collect();
            message += &format!("; near it are {}", labels.join(", "));
        }
        let nearest = similar.first().map(|node| call.replacing(identifier, &node.id.to_string()));
        let is_sound = |call: &Call| {
            call.query.clone().identifiers_mut().iter().all(|it| !lookup(graph, it).is_empty())
        };
        Failure::new(ErrorCode::NotFound, message).with_nearest(nearest.filter(is_sound))
    };
    Failure { identifier: Some(identifier.to_owned()), ..failure }
}
