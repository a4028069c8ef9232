//! Answers a call from one generation of the stored graph.
//!
//! [`answer`] is the way in. It turns names into nodes, runs the tool and returns one page, sized
//! for the call's budget. Whoever prints the page cuts it to the exact byte.
//!
//! Invariant: an answer depends on the graph and the files alone, never on the index's history,
//! and nothing here writes. Source text comes only through [`Repository`].

mod bulk;
mod change;
mod check;
mod coverage;
mod data;
mod describe;
mod dispatch;
mod export;
mod filter;
mod find;
mod gaps;
mod graph;
mod impact;
mod narrowing;
mod neighbors;
mod occurrences;
mod overview;
mod page;
mod possible;
mod repository;
mod resolve;
mod search;
mod text;
mod trace;
mod unused;
mod uses;
mod walk;

use roadsign_model::{Call, ErrorCode, Failure, Payload, Query};
use roadsign_store::Snapshot;

pub use bulk::Bulk;
pub use check::bulk::BareFinding;
pub use check::{BASELINE_FILE, baseline};
pub use coverage::coverage;
pub use export::export;
pub use possible::bulk::PossibleCallers;
pub use repository::Repository;
pub use trace::bulk::BareStep;

use graph::Graph;

/// Answers a call of any tool but `read_resource`, which is not about the graph.
pub fn answer(
    snapshot: &Snapshot,
    repository: &dyn Repository,
    call: &Call,
) -> Result<Payload, Failure> {
    let graph = &Graph::new(snapshot, repository);
    let mut payload = match run(graph, call, &call.query) {
        Ok(payload) => payload,
        Err(Stop::Ambiguous(candidates)) => return Ok(*candidates),
        Err(Stop::Failed(failure)) => return Err(failure),
    };
    if call.offset == 0 {
        payload.test_doubles = graph.test_doubles.take();
        payload.coverage = gaps::of(**graph, &payload);
    }
    Ok(payload)
}

fn run(graph: &Graph, call: &Call, query: &Query) -> Outcome {
    match query {
        Query::Resolve { identifier } => resolve::answer(graph, call, identifier),
        Query::Find { kind, filter } => find::answer(graph, call, *kind, filter),
        Query::Search { query, filter } => search::answer(graph, call, query, filter),
        Query::Describe { id } => describe::answer(graph, call, id),
        Query::Neighbors { ids, direction, edge_types, filter } => {
            neighbors::answer(graph, call, ids, *direction, edge_types, filter)
        }
        Query::Trace { from, to, depth } => trace::answer(graph, call, from, to.as_deref(), *depth),
        Query::Impact { change, depth } => impact::answer(graph, call, change, *depth),
        Query::Overview { scope } => overview::answer(graph, call, scope.as_deref()),
        Query::Check { filter } => check::answer(graph, call, filter),
        Query::Calls { ids, direction, filter } => {
            neighbors::calls(graph, call, ids, *direction, filter)
        }
        Query::Uses { name, filter } => uses::answer(graph, call, name, filter),
        Query::DescribeAll { ids } => describe::all(graph, call, ids),
        Query::SearchExact { query, filter } => search::exact::answer(graph, call, query, filter),
        Query::CheckDiff { diff, filter } => check::of_diff(graph, call, diff, filter),
        Query::Possible(query) => run(graph, call, query),
        _ => Err(Failure::new(ErrorCode::Internal, "this call is not about the graph").into()),
    }
}

/// Why a tool ends without an answer of its own.
enum Stop {
    /// A name means several nodes, and its candidates are the answer.
    Ambiguous(Box<Payload>),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

type Outcome<T = Payload> = Result<T, Stop>;
