//! Picks the few lines of a chunk that show why it was found.

use roadsign_model::{Node, Quote};
use roadsign_store::{Chunk, Content};

use super::words::Concept;
use crate::graph::{Graph, is_module};

const MOST_LINES: usize = 3;

/// The line that declares the symbol, the one that has the query as `typed`, then each line that
/// adds most to the concepts shown so far.
pub fn lines(
    graph: &Graph,
    chunk: &Chunk,
    node: Option<&Node>,
    typed: Option<u32>,
    concepts: &[(&Concept, f32)],
) -> Vec<Quote> {
    if graph.file(chunk.file).is_none_or(|file| file.content == Content::PathOnly) {
        return Vec::new();
    }
    let text = graph.text(chunk.file);
    let numbers = chunk.line..=chunk.end_line;
    let lines: Vec<_> = numbers.clone().map(|it| (it, text.quote(it).to_lowercase())).collect();
    let mut missing: Vec<_> = concepts.iter().filter(|(it, _)| !it.is_phrase()).collect();
    let declaration = node.filter(|node| !is_module(node.id)).map(|node| node.line);
    let declaration = declaration.filter(|line| numbers.contains(line));
    let mut sure = declaration.into_iter().chain(typed.filter(|&line| Some(line) != declaration));
    let mut chosen = Vec::new();
    while chosen.len() < MOST_LINES {
        let gain = |line: &str| missing.iter().map(|(it, rarity)| rarity * shows(line, it)).sum();
        let gains = lines.iter().rev().map(|(number, line)| (gain(line), *number));
        let best = || gains.filter(|it: &(f32, u32)| it.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some(number) = sure.next().or_else(|| best().map(|(_, number)| number)) else { break };
        missing
            .retain(|(concept, _)| shows(&lines[(number - chunk.line) as usize].1, concept) == 0.0);
        chosen.push(number);
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|line| Quote { line, source: text.quote(line) }).collect()
}

/// The weight of the best of a concept's terms that a line in lower case has.
fn shows(line: &str, concept: &Concept) -> f32 {
    // The stem of `retry` is `retri`, and a short synonym is inside too many other words.
    let has = |(term, weight): &&(String, f32)| {
        (*weight == 1.0 || term.len() > 3) && line.contains(term.strip_suffix('i').unwrap_or(term))
    };
    concept.terms.iter().filter(has).map(|(_, weight)| *weight).fold(0.0, f32::max)
}
