//! Chooses what the first page of an impact holds: a share of each relation, in few bytes.

use std::collections::BTreeMap;

use roadsign_model::{Call, NodeKind, Relation, TestFile};

use super::Reached;
use crate::graph::Graph;
use crate::page;

/// What the heading, the notes and the signs print in.
const FRAME_BYTES: usize = 450;
/// What a row prints in beside its path and its name, and what a quoted line does.
const ROW_BYTES: usize = 18;
const QUOTE_BYTES: usize = 70;
/// How many files of tests are summed up where the tests themselves do not fit.
const TEST_FILES: usize = 6;

/// The files of the tests, the nearest first.
pub fn test_files(graph: &Graph, reached: &[Reached]) -> Vec<TestFile> {
    let (mut files, mut places) = (Vec::<TestFile>::new(), BTreeMap::new());
    for file in reached.iter().filter(|it| it.relation == Relation::Test).map(|it| it.node.file()) {
        let place = *places.entry(file).or_insert(files.len());
        match files.get_mut(place) {
            Some(known) => known.count += 1,
            None => files.push(TestFile { file: graph.path(file), count: 1 }),
        }
    }
    files
}

/// The results with the first page's in front, and how many those are. The page's other lists take
/// `spent` bytes. Each relation takes turns, and what must be edited or tried takes several.
pub fn arrange(
    graph: &Graph,
    call: &Call,
    reached: Vec<Reached>,
    spent: usize,
) -> (Vec<Reached>, usize) {
    let mut seen = BTreeMap::new();
    let turn = |it: &Reached| {
        let is_direct = it.relation == Relation::Caller && it.distance <= 1;
        let pace = match it.relation {
            Relation::Broken => 1,
            Relation::Caller if is_direct => 2,
            Relation::Route | Relation::Changed => 3,
            _ => 6,
        };
        let place: &mut usize = seen.entry((it.relation, is_direct)).or_default();
        std::mem::replace(place, *place + pace)
    };
    let mut in_turn: Vec<_> = reached.iter().map(turn).zip(0..).collect();
    in_turn.sort_unstable();

    let tests = test_files(graph, &reached).into_iter().take(TEST_FILES);
    let spent = spent + FRAME_BYTES + tests.map(|it| it.file.len() + ROW_BYTES / 2).sum::<usize>();
    let mut left = call.aim_bytes().saturating_sub(spent);
    let mut is_first = vec![false; reached.len()];
    let most = if call.budget.is_some() { reached.len() } else { page::room(call) };
    for (taken, &(_, at)) in in_turn.iter().take(most).enumerate() {
        let size = size(graph, &reached[at]);
        if size > left && taken > 0 {
            break;
        }
        (is_first[at], left) = (true, left.saturating_sub(size));
    }
    let (first, rest): (Vec<_>, Vec<_>) = reached.into_iter().zip(is_first).partition(|it| it.1);
    let count = first.len();
    (first.into_iter().chain(rest).map(|(reached, _)| reached).collect(), count)
}

fn size(graph: &Graph, reached: &Reached) -> usize {
    let name = graph.node(reached.node).map_or(0, |node| node.name.len());
    let is_quoted = reached.node.kind() == NodeKind::Symbol && reached.distance <= 1;
    match reached.relation {
        Relation::Test => name / 2,
        _ => {
            ROW_BYTES
                + graph.path(reached.node.file()).len()
                + name
                + if is_quoted { QUOTE_BYTES } else { ROW_BYTES }
        }
    }
}
