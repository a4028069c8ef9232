//! Weighs the best chunks again, by what surrounds them in the graph.
//!
//! A question's words are rarely all in one function: its class, its callers and its file have the
//! rest. So a chunk borrows, at a discount, each concept that a neighbour shows better than it does.

use std::sync::Arc;

use roadsign_model::{Direction, EdgeType, FileKey, Node, NodeId, SymbolKind};
use roadsign_store::Chunk;
use rustc_hash::{FxHashMap, FxHashSet};

use super::score::{Scored, Scores};
use super::words::Concept;
use crate::filter::Matcher;
use crate::graph::{Graph, NodeExt, is_module};

/// How many chunks are weighed again, and so the most results on all pages.
pub const POOL: usize = 300;
/// What a member borrows from its type, a callee from its caller, and a caller from its callee.
const FROM_OWNER: f32 = 0.6;
const FROM_USER: f32 = 0.4;
const FROM_USED: f32 = 0.3;
/// How much it matters that a chunk's file has the whole query, as an exponent.
const FILE_PULL: f32 = 0.3;
/// The share of the best score below which a chunk is no answer. Tests and generated code keep this
/// share of their own score, which puts them after every other answer.
const LEAST_SHARE: f32 = 0.25;

/// Folders whose code is rarely what a question is about.
const ASIDE: [&str; 3] = ["vendor", "third_party", "examples"];

/// A chunk with its final score.
pub struct Candidate {
    pub chunk: Chunk,
    pub score: f32,
}

/// The best chunks that match the filter, the best first and one for each symbol.
pub fn best(
    graph: &Graph,
    scores: &Scores,
    concepts: &[Concept],
    matcher: &Matcher,
) -> Vec<Candidate> {
    let wants_tests = concepts.iter().any(|concept| concept.is("test"));
    let demotion = |chunk: &Chunk| {
        if chunk.generated || (chunk.test && !wants_tests) { LEAST_SHARE } else { 1.0 }
    };
    let pool = scores.best(graph.chunks(), POOL, demotion, |chunk| matches(graph, matcher, chunk));
    let files = file_shares(&pool);
    let weigh = |(scored, parts): (&Scored, Vec<f32>)| {
        let node = scored.chunk.symbol.and_then(|id| graph.node(id));
        let test = scored.chunk.test || node.as_ref().is_some_and(|node| node.test);
        let prior =
            standing(graph, &scored.chunk, node) * files[&scored.chunk.file].powf(FILE_PULL);
        Candidate {
            chunk: Chunk { test, ..scored.chunk },
            score: parts.iter().sum::<f32>() * prior,
        }
    };
    let mut candidates: Vec<_> = pool.iter().zip(with_borrowed(graph, &pool)).map(weigh).collect();

    let least = candidates.iter().map(|it| it.score).fold(0.0, f32::max) * LEAST_SHARE;
    candidates.retain(|candidate| candidate.score >= least);
    candidates.iter_mut().for_each(|candidate| candidate.score *= demotion(&candidate.chunk));
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = FxHashSet::default();
    candidates.retain(|Candidate { chunk, .. }| {
        // Overloads share a qualified name, and one of them is enough.
        let node = chunk.symbol.and_then(|id| graph.node(id));
        seen.insert((chunk.file, node.and_then(|node| Some(node.symbol()?.fqn.clone()))))
    });
    candidates
}

pub fn matches(graph: &Graph, matcher: &Matcher, chunk: &Chunk) -> bool {
    match chunk.symbol {
        _ if matcher.filter().is_empty() => true,
        Some(id) => graph.node(id).is_some_and(|node| matcher.matches(&node)),
        None => graph.file(chunk.file).is_some_and(|file| matcher.matches_text(&file)),
    }
}

/// Each chunk's score for each concept, raised to what it can borrow from the others.
fn with_borrowed(graph: &Graph, pool: &[Scored]) -> Vec<Vec<f32>> {
    let mut chunks_of: FxHashMap<NodeId, Vec<usize>> = FxHashMap::default();
    for (at, id) in pool.iter().enumerate().filter_map(|(at, it)| Some((at, it.chunk.symbol?))) {
        chunks_of.entry(id).or_default().push(at);
    }
    let mut parts: Vec<_> = pool.iter().map(|scored| scored.parts.clone()).collect();
    let types = [EdgeType::Declares, EdgeType::Calls, EdgeType::References];
    for (&id, near) in &chunks_of {
        for (far_id, edge) in graph.edges(id, Direction::Out, &types) {
            let Some(far) = chunks_of.get(&far_id) else { continue };
            let (down, up) = match edge.edge_type {
                EdgeType::Declares if is_module(id) => continue,
                EdgeType::Declares => (FROM_OWNER, 0.0),
                _ => (FROM_USER, FROM_USED),
            };
            for (near, far) in near.iter().flat_map(|&near| far.iter().map(move |&far| (near, far)))
            {
                raise(&mut parts[far], &pool[near].parts, down);
                raise(&mut parts[near], &pool[far].parts, up);
            }
        }
    }
    parts
}

/// How much of the query each file's chunks show between them, as a share of the best file's.
fn file_shares(pool: &[Scored]) -> FxHashMap<FileKey, f32> {
    let mut files: FxHashMap<_, Vec<f32>> = FxHashMap::default();
    for Scored { chunk, parts } in pool {
        raise(files.entry(chunk.file).or_insert_with(|| parts.clone()), parts, 1.0);
    }
    let best = files.values().map(|parts| parts.iter().sum()).fold(f32::MIN_POSITIVE, f32::max);
    files.into_iter().map(|(file, parts)| (file, parts.iter().sum::<f32>() / best)).collect()
}

fn raise(own: &mut [f32], other: &[f32], share: f32) {
    own.iter_mut().zip(other).for_each(|(own, other)| *own = own.max(share * other));
}

/// How likely a chunk is to be what a question is about, whatever its words.
fn standing(graph: &Graph, chunk: &Chunk, node: Option<Arc<Node>>) -> f32 {
    let kind = match node.as_ref().and_then(|node| node.symbol()).map(|symbol| symbol.kind) {
        Some(SymbolKind::Function | SymbolKind::Method) => 1.0,
        Some(SymbolKind::Constructor) => 0.9,
        Some(SymbolKind::Class) => 0.85,
        Some(SymbolKind::Module) => 0.7,
        Some(_) => 0.65,
        None => 0.55,
    };
    let substance = 1.0 - 0.3 / ((chunk.end_line - chunk.line + 1) as f32).sqrt();
    let uses = node.map_or(0, |node| graph.degree(node.id));
    let is_aside = |folder: &str| ASIDE.contains(&folder);
    let own = if graph.path(chunk.file).split('/').any(is_aside) { 0.7 } else { 1.0 };
    kind * substance * own * (1.0 + 0.02 * (uses as f32).ln_1p())
}
