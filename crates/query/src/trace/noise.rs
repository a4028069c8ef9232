//! Tells the calls that say nothing about where a flow goes.

use roadsign_model::{Direction, EdgeType, Node, NodeId, SymbolKind};

use super::work;
use crate::graph::{Graph, NodeExt};

const LOG_VERBS: [&str; 9] =
    ["log", "trace", "debug", "info", "warn", "warning", "error", "exception", "critical"];

const ONE_STATEMENT_LINES: u32 = 3;
/// A setter's lines, with its brace on a line of its own and a `return this` after a blank one.
const ACCESSOR_LINES: u32 = 6;
/// A symbol with more uses than this outside tests is a utility.
const MANY_USES: u32 = 20;
/// With so many uses in all, nobody counts which are in tests.
const VERY_MANY_USES: u32 = 200;

/// Whether so much of the product uses this that it is no step of one flow.
pub fn is_utility(graph: &Graph, id: NodeId) -> bool {
    let is_in_product =
        |&(user, _): &(NodeId, _)| graph.file(user.file()).is_some_and(|it| !it.test);
    let uses = || graph.edges(id, Direction::In, EdgeType::ALL).filter(is_in_product);
    match graph.degree(id) {
        ..=MANY_USES => false,
        all => all > VERY_MANY_USES || uses().nth(MANY_USES as usize).is_some(),
    }
}

/// Whether a call of this is an accessor's or a logger's.
pub fn is_noise(graph: &Graph, id: NodeId) -> bool {
    let Some(node) = graph.node(id) else { return true };
    let leads_on = graph.types_in(id).contains(EdgeType::Overrides)
        || graph
            .types_out(id)
            .iter()
            .any(|it| it != EdgeType::References && it != EdgeType::Overrides);
    (!leads_on && is_accessor(graph, &node)) || is_logging(&node)
}

/// Whether a call of this name logs something or makes an error.
pub fn is_only_a_report(name: &str) -> bool {
    LOG_VERBS.contains(&name) || name.ends_with("Error") && name.starts_with(char::is_uppercase)
}

/// Whether a call of this only makes a value or an error.
pub fn only_constructs(node: &Node) -> bool {
    let words = roadsign_store::terms(&node.name);
    let makes_error = words.iter().any(|word| ["err", "error", "except"].contains(&word.as_str()))
        && words.first().is_some_and(|first| ["new", "err", "is"].contains(&first.as_str()));
    node.is(|kind| kind.is_type() || kind == SymbolKind::Constructor)
        || node.name == "new"
        || makes_error
}

/// A field that is called, as Lombok's are, or a short method that is named like a getter or setter.
fn is_accessor(graph: &Graph, node: &Node) -> bool {
    let is_short = || match node.end_line - node.line + 1 {
        ..=ONE_STATEMENT_LINES => true,
        lines => lines <= ACCESSOR_LINES && work::effect(graph, node).is_none(),
    };
    let starts = |verb: &&str| {
        let rest = node.name.get(verb.len()..).unwrap_or("");
        node.name.get(..verb.len()).is_some_and(|start| start.eq_ignore_ascii_case(verb))
            && rest.starts_with(|next: char| next == '_' || next.is_uppercase())
    };
    let is_property =
        node.symbol().is_some_and(|it| it.annotations.iter().any(|it| it == "property"));
    node.is(|kind| kind == SymbolKind::Field)
        || node.is(|kind| kind == SymbolKind::Method)
            && (is_property || ["get", "set", "is", "has"].iter().any(starts))
            && is_short()
}

/// A function such as `logger.info` or `log_exception`.
fn is_logging(node: &Node) -> bool {
    let name = node.name.to_ascii_lowercase();
    let is_level = |word: &str| {
        LOG_VERBS.contains(&word.trim_start_matches('_').trim_end_matches('f'))
            || LOG_VERBS.contains(&word)
    };
    let is_logger = |part: &str| {
        let part = part.to_ascii_lowercase();
        ["log", "logs", "logging"].contains(&part.as_str()) || part.ends_with("logger")
    };
    name.strip_prefix("log").is_some_and(|rest| rest.is_empty() || is_level(rest))
        || is_level(&name) && node.symbol().is_some_and(|it| it.fqn.split('.').any(is_logger))
}
