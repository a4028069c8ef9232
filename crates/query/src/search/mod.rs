//! `search`: the chunks that fit some words, after the definitions of an exact identifier.
//!
//! [`words`] reads the query, [`score`] weighs every chunk by its text, and [`rank`] weighs the
//! best of them again by what the graph knows.

pub mod exact;
mod rank;
mod score;
mod similar;
mod snippet;
mod words;

use roadsign_model::{
    Body, Call, Direction, EdgeType, Filter, Hit, Hits, Node, NodeKind, Payload, Quote,
};
use roadsign_store::Chunk;
use rustc_hash::FxHashSet;

pub use similar::similar_names;

use crate::filter::Matcher;
use crate::graph::{Graph, NodeExt};
use crate::{Outcome, page, resolve};
use rank::{Candidate, POOL};
use score::Scores;

/// How many results a page shows unless the call has a limit.
const USUAL_HITS: usize = 5;
/// The most lines of a definition that its hit spans.
const LONGEST_HIT: u32 = 150;

pub fn answer(graph: &Graph, call: &Call, query: &str, filter: &Filter) -> Outcome {
    let matcher = Matcher::new(**graph, call, filter)?;
    let concepts = words::concepts(query);
    let scores = Scores::of(graph.chunks(), &concepts);
    let mut candidates = rank::best(graph, &scores, &concepts, &matcher);

    exact::put_first(graph, query, &matcher, &mut candidates);

    let definitions = definitions(graph, query, &matcher);
    let best = candidates.first().map_or(1.0, |best| best.score);
    let defined: FxHashSet<_> = definitions.iter().map(|chunk| chunk.symbol).collect();
    candidates.retain(|candidate| !defined.contains(&candidate.chunk.symbol));
    let lead = |chunk: Chunk| if chunk.test || chunk.generated { 1.5 } else { 2.0 };
    candidates.splice(
        0..0,
        definitions.iter().map(|&it| Candidate { chunk: it, score: best * lead(it) }),
    );

    let weighted: Vec<_> = concepts.iter().zip(scores.rarities()).collect();
    let show = |candidate: &Candidate| {
        let chunk = &candidate.chunk;
        let node = chunk.symbol.and_then(|id| graph.node(id));
        let typed = exact::line_with(graph, chunk, query);
        hit(graph, candidate, snippet::lines(graph, chunk, node.as_deref(), typed, &weighted))
    };
    let shown = page::at_most(call, &candidates, USUAL_HITS).iter();
    let hits =
        Hits { results: shown.map(show).collect(), unknown_words: scores.unknown(&concepts) };
    Ok(Payload::new(call.clone(), Body::Hits(hits), candidates.len()))
}

/// The symbols that the whole query names. A route stands for its handlers.
fn definitions(graph: &Graph, query: &str, matcher: &Matcher) -> Vec<Chunk> {
    if query.split_whitespace().count() > 1 && !query.contains('/') {
        return Vec::new();
    }
    let owners = [EdgeType::Exposes, EdgeType::DeclaresClient, EdgeType::DeclaresProducer];
    let symbols =
        resolve::by_name(graph, query).into_iter().flat_map(|node| match node.id.kind() {
            NodeKind::Symbol => vec![node],
            _ => graph
                .edges(node.id, Direction::In, &owners)
                .filter_map(|it| graph.node(it.0))
                .collect(),
        });
    let mut seen = FxHashSet::default();
    let symbols = symbols.filter(|node| matcher.matches(node) && seen.insert(node.id));
    let chunk = |node: std::sync::Arc<Node>| Chunk {
        file: node.id.file(),
        line: node.line,
        end_line: node.end_line.min(node.line + LONGEST_HIT),
        symbol: Some(node.id),
        test: node.test,
        generated: node.generated,
    };
    symbols.take(POOL).map(chunk).collect()
}

fn hit(graph: &Graph, candidate: &Candidate, lines: Vec<Quote>) -> Hit {
    let Candidate { chunk, score } = candidate;
    let (file, node) = (graph.path(chunk.file), chunk.symbol.and_then(|id| graph.node(id)));
    Hit {
        service: graph.service_at(&file).map(str::to_owned),
        file,
        line: chunk.line,
        end_line: chunk.end_line,
        score: (f64::from(*score) * 100.0).round() / 100.0,
        symbol_id: chunk.symbol,
        name: node.as_ref().map(|node| graph.label(node)),
        symbol_kind: node.as_ref().and_then(|node| node.symbol()).map(|symbol| symbol.kind),
        test: chunk.test,
        generated: chunk.generated,
        lines,
    }
}
