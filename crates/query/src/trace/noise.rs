//! Tells the calls that say nothing about where a flow goes.

use roadsign_model::{EdgeType, Node, NodeId, SymbolKind};

use crate::graph::{Graph, NodeExt};

const LOG_VERBS: [&str; 9] =
    ["log", "trace", "debug", "info", "warn", "warning", "error", "exception", "critical"];

/// Whether a call of this is an accessor's or a logger's.
pub fn is_noise(graph: &Graph, id: NodeId) -> bool {
    let Some(node) = graph.node(id) else { return true };
    let leads_on = graph.types_in(id).contains(EdgeType::Overrides)
        || graph
            .types_out(id)
            .iter()
            .any(|it| it != EdgeType::References && it != EdgeType::Overrides);
    (is_accessor(&node) && !leads_on) || is_logging(&node)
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
fn is_accessor(node: &Node) -> bool {
    let starts = |verb: &&str| {
        let rest = node.name.get(verb.len()..).unwrap_or("");
        node.name.get(..verb.len()).is_some_and(|start| start.eq_ignore_ascii_case(verb))
            && rest.starts_with(|next: char| next == '_' || next.is_uppercase())
    };
    let is_property =
        node.symbol().is_some_and(|it| it.annotations.iter().any(|it| it == "property"));
    node.is(|kind| kind == SymbolKind::Field)
        || node.is(|kind| kind == SymbolKind::Method)
            && node.end_line - node.line <= 2
            && (is_property || ["get", "set", "is", "has"].iter().any(starts))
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
