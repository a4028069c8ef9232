//! What a function does that no edge shows: where it changes the world through a library, and where
//! it calls something that may be the repository's and could not be settled.

use std::cell::LazyCell;
use std::ops::RangeInclusive;

use heck::ToSnakeCase;
use roadsign_facts::Semantics;
use roadsign_model::mentions::{Site, Through, Usage, WordKey};
use roadsign_model::{Direction, Edge, EdgeType, Node, NodeId, NodeKind, SymbolKind};
use roadsign_store::terms;

use super::noise;
use crate::graph::{Graph, NodeExt};
use crate::occurrences::words;
use crate::possible::{Purpose, Target};
use crate::walk::OWNS;

/// How the names of libraries' functions start when they change something outside the program.
const CHANGES: [&str; 20] = [
    "save", "creat", "insert", "updat", "upsert", "delet", "destroy", "remov", "exec", "execut",
    "commit", "persist", "bulk", "publish", "send", "emit", "enqueu", "put", "upload", "unlink",
];
/// What is created in memory, to be used later: `createQueryBuilder`, `createNotFoundException`.
const PREPARED: [&str; 6] = ["Builder", "Query", "Statement", "Exception", "Form", "View"];
/// How the names of the interfaces end that Spring Data, MyBatis and their like implement.
const REPOSITORIES: [&str; 4] = ["Repository", "Mapper", "Dao", "DAO"];
/// What handlers call their response. To send that is the end of a flow, and no effect of it.
const REPLIES: [&str; 4] = ["res", "resp", "response", "reply"];
/// What the languages call the base of a class.
const BASES: [&str; 3] = ["base", "parent", "super"];
/// With more namesakes than this, a call's name says too little to be worth a line.
const FEW_NAMESAKES: usize = 4;
/// A line of bundled code has thousands of calls, and each would be looked for in all of it.
const MOST_WORDS: usize = 100;
/// The least likelihood at which an unsettled call is worth a line.
const LIKELY: i32 = 50;

/// The calls with no edge in a function, each with its name, that `keeps` their way.
fn calls(graph: &Graph, node: &Node, keeps: impl Fn(&Site) -> bool) -> Vec<(Site, String)> {
    if node.symbol().is_none() || node.is_container() {
        return Vec::new();
    }
    let mentions = graph.mentions(node.id.file());
    let steps = lines_of_other_steps(graph, node);
    let inside = mentions.sites.iter().filter(|site| {
        matches!(site.usage, Usage::Call { .. })
            && (node.line..=node.end_line).contains(&site.line)
            && !steps.iter().any(|lines| lines.contains(&site.line))
    });
    let named = |site: &Site| {
        let text = graph.text(node.id.file());
        let mut written = words(text.line(site.line)).take(MOST_WORDS);
        let name = written.find(|word| WordKey::of(word) == site.name)?;
        Some((*site, name.to_owned()))
    };
    inside.filter(|site| keeps(site)).filter_map(named).collect()
}

/// The lines of a function's requests and messages, and of the functions in it that it runs.
fn lines_of_other_steps(graph: &Graph, node: &Node) -> Vec<RangeInclusive<u32>> {
    let senders = graph.edges(node.id, Direction::Out, &OWNS).filter_map(|(it, _)| graph.node(it));
    let is_run = |id| graph.types_in(id).iter().any(|it| it != EdgeType::Declares);
    let inner = graph.members(node.id).filter(|it| it.is(SymbolKind::is_callable) && is_run(it.id));
    // The line that opens a function is still that of the call which takes it.
    let inner = inner.map(|it| it.line + 1..=it.end_line);
    let first_lines = senders.map(|it| it.line..=it.line);
    first_lines.chain(inner).collect()
}

/// Whether a method is one of a repository's interface that nothing here implements.
fn is_left_to_a_library(graph: &Graph, method: NodeId) -> bool {
    !graph.types_in(method).contains(EdgeType::Overrides)
        && graph.parent(method).and_then(|it| graph.node(it)).is_some_and(|owner| {
            owner.is(|kind| kind == SymbolKind::Interface)
                && REPOSITORIES.iter().any(|ending| owner.name.ends_with(ending))
        })
}

fn is_a_change(name: &str) -> bool {
    // `created_at` only reads what was done.
    let is_done = name.to_snake_case().split('_').next().is_some_and(|it| it.ends_with("ed"));
    // And `destroy_pot_path` only spells an address.
    let is_an_address = name.ends_with("_path") || name.ends_with("_url");
    let only_prepares = name.starts_with("create") && PREPARED.iter().any(|it| name.ends_with(it));
    !is_done
        && !only_prepares
        && !is_an_address
        && terms(name).first().is_some_and(|verb| CHANGES.contains(&verb.as_str()))
}

/// The last line at which a function hands a library something to store, delete or send.
pub fn effect(graph: &Graph, node: &Node) -> Option<u32> {
    // A table is a step of its own, and what is left of a function that writes one is its commit.
    if node.generated || graph.types_out(node.id).contains(EdgeType::Writes) {
        return None;
    }
    // So is a request or a message.
    let senders = graph.edges(node.id, Direction::Out, &OWNS).filter_map(|(it, _)| graph.node(it));
    let sent: Vec<_> = senders.map(|sender| sender.line..=sender.end_line).collect();
    let lines = unlinked_changes(graph, node).into_iter().chain(linked_changes(graph, node));
    let lines = lines.chain(change_of_a_base(graph, node));
    lines.filter(|line| !sent.iter().any(|lines| lines.contains(line))).max()
}

/// The lines of the changes that go to a library, or to something unknown that can only be one.
fn unlinked_changes(graph: &Graph, node: &Node) -> Vec<u32> {
    let may_be_on_a_library = |site: &Site| {
        matches!(
            site.through,
            Through::LibraryValue
                | Through::Inherited(_)
                | Through::Unknown
                | Through::LibraryType { is_builtin: false, .. }
        )
    };
    let all = calls(graph, node, may_be_on_a_library);
    // A query builder executes its reads too.
    let is_reading = all.iter().any(|(_, name)| name.starts_with("select"));
    let lost = LazyCell::new(|| lost(graph, node));
    let language = graph.file(node.id.file()).and_then(|it| it.language);
    let calls_by_name = language.is_some_and(|it| Semantics::of(it).send_calls_by_name);
    let changes = |(site, name): &&(Site, String)| {
        let text = graph.text(node.id.file());
        let start = text.line(site.line).split(name.as_str()).next().unwrap_or("");
        let is_reply = name.starts_with("send") && words(start).any(|word| REPLIES.contains(&word));
        // A collection's own methods are not awaited.
        let is_a_librarys =
            || words(start).any(|word| word == "await") && !lost.contains(&site.line);
        // A request's parameters are a copy in memory.
        let is_of_parameters = words(start).last().is_some_and(|word| word.ends_with("params"));
        let is_a_query = is_reading && name.starts_with("exec");
        let is_a_call = calls_by_name && name == "send";
        is_a_change(name)
            && !(is_reply || is_of_parameters || is_a_query || is_a_call)
            && (site.through != Through::Unknown || is_a_librarys())
    };
    all.iter().filter(changes).map(|(site, _)| site.line).collect()
}

/// The line at which a method such as `save` leaves the work to the library's that it overrides.
fn change_of_a_base(graph: &Graph, node: &Node) -> Option<u32> {
    let may_override_a_library = node.is(|kind| kind == SymbolKind::Method)
        && !graph.types_out(node.id).contains(EdgeType::Overrides)
        && is_a_change(&node.name);
    let text = may_override_a_library.then(|| graph.text(node.id.file()))?;
    (node.line..=node.end_line).rfind(|&line| {
        let mut written = words(text.line(line)).take(MOST_WORDS);
        written.any(|word| BASES.contains(&word)) && written.next() == Some(&node.name)
    })
}

/// The lines of the changes that go to generated code which sends no request, or to a repository
/// that a library implements.
fn linked_changes(graph: &Graph, node: &Node) -> Vec<u32> {
    let is_a_write = |&(callee, _): &(NodeId, Edge)| {
        !graph.types_out(callee).contains(EdgeType::DeclaresClient)
            && graph.node(callee).is_some_and(|it| {
                it.is(|kind| kind == SymbolKind::Method)
                    && is_a_change(&it.name)
                    && (it.generated || is_left_to_a_library(graph, callee))
            })
    };
    let writes = graph.edges(node.id, Direction::Out, &[EdgeType::Calls]).filter(is_a_write);
    writes.map(|(_, call)| call.line).collect()
}

/// The lines at which a function calls what may well be one of the repository's own functions, or
/// that of a route whose handler was not found.
pub fn lost(graph: &Graph, node: &Node) -> Vec<u32> {
    if node.id.kind() == NodeKind::Route && !graph.types_in(node.id).contains(EdgeType::Exposes) {
        return vec![node.line];
    }
    let Some(file) = graph.file(node.id.file()) else { return Vec::new() };
    let may_be = |site: &Site, id: NodeId, name: &str| {
        let target =
            graph.node(id).filter(|it| it.name == name).and_then(|it| Target::of(graph, &it));
        let verdict = target.and_then(|it| it.judge(graph, &file, site, Purpose::Dependents));
        verdict.is_some_and(|(_, likelihood)| likelihood >= LIKELY)
    };
    let is_ours = |(site, name): &(Site, String)| {
        if noise::is_only_a_report(name) {
            return false;
        }
        let mut namesakes = graph.symbols_named(name);
        namesakes.retain(|it| {
            !it.test && it.id != node.id && (it.kind.is_callable() || it.kind == SymbolKind::Class)
        });
        namesakes.len() <= FEW_NAMESAKES && namesakes.iter().any(|it| may_be(site, it.id, name))
    };
    let is_open = |site: &Site| !matches!(site.through, Through::Symbol(_) | Through::Inherited(_));
    let mut lines: Vec<_> =
        calls(graph, node, is_open).into_iter().filter(is_ours).map(|it| it.0.line).collect();
    // A call that reaches a table is an ORM's, whatever else has its name.
    let queries = graph.edges(node.id, Direction::Out, &[EdgeType::Writes]);
    let written: Vec<_> = queries.map(|(_, edge)| edge.line).collect();
    lines.retain(|line| !written.contains(line));
    lines.sort_unstable();
    lines.dedup();
    lines
}
