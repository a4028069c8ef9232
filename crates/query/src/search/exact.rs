//! The chunks that hold a query as it was typed.

use roadsign_model::{Body, Call, Filter, Hit, Hits, NodeKind, Payload, Quote};
use roadsign_store::Chunk;

use super::rank::Candidate;
use crate::filter::Matcher;
use crate::graph::{Graph, NodeExt};
use crate::occurrences::{self, is_word_letter, words};
use crate::resolve::innermost;
use crate::{Outcome, page};

/// How many chunks are read to see whether they hold the text, in a search that is not exact.
const MOST_READ: usize = 60;
/// The most lines that one hit quotes. Further ones make another hit.
const MOST_QUOTES: usize = 8;
/// Lines further apart than this, outside any symbol, are separate hits.
const WINDOW: u32 = 40;

/// `search --exact`: all of them, by path, with tests and generated code last.
pub fn answer(graph: &Graph, call: &Call, query: &str, filter: &Filter) -> Outcome {
    let matcher = Matcher::new(**graph, call, filter)?;
    // The text may start or end inside a word, so only the words between tell which files to read.
    let inner = query.trim_matches(is_word_letter).lines().next().unwrap_or("");
    let mut files = occurrences::files_with(graph, words(inner));
    files.retain(|file| matcher.admits(file));
    files.sort_by_key(|file| (file.test, file.generated));

    let mut hits: Vec<(Chunk, Vec<u32>)> = Vec::new();
    for file in files {
        let text = graph.text(file.key);
        let mut lines: Vec<_> = text.find(query).map(|found| found.line).collect();
        lines.dedup();
        let mut nodes = if lines.is_empty() { Vec::new() } else { graph.nodes_in(file.key) };
        nodes.retain(|node| node.id.kind() == NodeKind::Symbol);
        for line in lines {
            let node = innermost(&nodes, line);
            if !node.as_ref().map_or_else(|| matcher.matches_text(&file), |it| matcher.matches(it))
            {
                continue;
            }
            let symbol = node.as_ref().map(|node| node.id);
            let inner = node.filter(|node| !node.is_container());
            match hits.last_mut() {
                Some((chunk, quoted))
                    if (chunk.file, chunk.symbol) == (file.key, symbol)
                        && quoted.len() < MOST_QUOTES
                        && line < quoted[0] + WINDOW =>
                {
                    chunk.end_line = chunk.end_line.max(line);
                    quoted.push(line);
                }
                _ => {
                    let (first, last) =
                        inner.map_or((line, line), |it| (it.line.min(line), it.end_line));
                    let (file, test, generated) = (file.key, file.test, file.generated);
                    hits.push((
                        Chunk { file, line: first, end_line: last, symbol, test, generated },
                        vec![line],
                    ));
                }
            }
        }
    }
    let show = |(chunk, lines): &(Chunk, Vec<u32>)| {
        let text = graph.text(chunk.file);
        let quote = |&line: &u32| Quote { line, source: text.quote_around(line, query) };
        let candidate = Candidate { chunk: *chunk, score: 1.0 };
        Some(super::hit(graph, &candidate, lines.iter().map(quote).collect()))
    };
    let results = page::fill(call, &hits, show, |hit: &Hit| [&hit.file, &hit.lines[0].source, ""]);
    let found = Hits { results, unknown_words: Vec::new() };
    Ok(Payload::new(call.clone(), Body::Hits(found), hits.len()))
}

/// The first line of a chunk that holds the text as it was typed.
pub fn line_with(graph: &Graph, chunk: &Chunk, query: &str) -> Option<u32> {
    graph.file(chunk.file).filter(|file| file.content != roadsign_store::Content::PathOnly)?;
    let text = graph.text(chunk.file);
    (chunk.line..=chunk.end_line).find(|&line| text.line(line).contains(query))
}

/// Puts the chunks that hold the text as typed before all others, adding those that ranked too low.
pub fn put_first(graph: &Graph, query: &str, matcher: &Matcher, candidates: &mut Vec<Candidate>) {
    let numbers = occurrences::chunks_with(graph, words(query)).unwrap_or_default();
    let mut chunks: Vec<_> = numbers.into_iter().map(|it| graph.chunks().chunk(it)).collect();
    let score = |chunk: &Chunk| {
        let same = |it: &&Candidate| (it.chunk.file, it.chunk.symbol) == (chunk.file, chunk.symbol);
        candidates.iter().position(|it| same(&it))
    };
    let ranked: rustc_hash::FxHashSet<_> = candidates.iter().map(|it| it.chunk.file).collect();
    chunks.sort_by_cached_key(|it| {
        let rank = ranked.contains(&it.file).then(|| score(it)).flatten();
        (it.test || it.generated, rank.unwrap_or(usize::MAX), it.file, it.line)
    });
    let is_wanted = |chunk: &&Chunk| super::rank::matches(graph, matcher, chunk);
    let read = chunks.iter().filter(is_wanted).take(MOST_READ);
    let mut holding: Vec<_> =
        read.filter(|it| line_with(graph, it, query).is_some()).copied().collect();
    holding.dedup_by_key(|chunk| (chunk.file, chunk.symbol));

    let best = candidates.first().map_or(1.0, |best| best.score);
    let lifted = holding.iter().enumerate().map(|(place, &chunk)| Candidate {
        chunk,
        score: best * (1.0 + 0.25 / (place + 1) as f32),
    });
    let lifted: Vec<_> = lifted.collect();
    candidates.retain(|it| {
        holding.iter().all(|held| (held.file, held.symbol) != (it.chunk.file, it.chunk.symbol))
    });
    candidates.splice(0..0, lifted);
}
