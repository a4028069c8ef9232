//! The rules that need code. Each reads one payload or failure and gives calls, the best first.

pub(crate) mod correct;
pub(crate) mod doubt;
pub(crate) mod onward;
pub(crate) mod rest;

use roadsign_model::{Call, Change, Filter, Hit, NodeId, Query};

use crate::roads::describe;

fn search(words: &str) -> Call {
    Query::Search { query: words.to_owned(), filter: Filter::default() }.into()
}

fn trace(from: NodeId, to: Option<NodeId>) -> Call {
    Query::Trace { from: from.to_string(), to: to.map(|id| id.to_string()), depth: None }.into()
}

fn impact(ids: impl IntoIterator<Item = NodeId>) -> Call {
    let ids = ids.into_iter().map(|id| id.to_string()).collect();
    Query::Impact { change: Change::Ids(ids), depth: None }.into()
}

fn overview(scope: Option<&str>) -> Call {
    Query::Overview { scope: scope.map(str::to_owned) }.into()
}

fn read(uri: &str) -> Call {
    Query::ReadResource { uri: uri.to_owned() }.into()
}

/// The call that shows a hit in full.
fn open(hit: &Hit) -> Call {
    let from_its_line = || Call { offset: hit.line.saturating_sub(1), ..read(&hit.file) };
    hit.symbol_id.map_or_else(from_its_line, describe)
}
