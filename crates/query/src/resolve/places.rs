//! Looks up nodes by where they are: a path, `file:line` or `file:name`.

use std::cmp::Reverse;
use std::sync::Arc;

use roadsign_model::{FileKey, Node, NodeId, NodeKind};
use roadsign_store::FileRecord;

use super::names;
use crate::graph::{Graph, NodeExt, is_module};

/// The file at a path. Failing that, those that end with it, or the longest that it ends with,
/// as an absolute path from a stack trace does.
pub fn files_named(graph: &Graph, path: &str) -> Vec<Arc<FileRecord>> {
    let path = path.replace('\\', "/");
    let path = path.trim_start_matches("./");
    let mut tails = std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    let exact = match is_absolute {
        true => tails.find_map(|start| graph.file_at(&path[start..])),
        false => graph.file_at(path),
    };
    if let Some(file) = exact {
        return vec![file];
    }
    let name = path.rsplit('/').next().unwrap_or(path);
    let modules = graph.symbols_named(name).into_iter().filter(|it| is_module(it.id));
    let files = modules.filter_map(|module| graph.file(module.id.file()));
    files.filter(|file| file.path.ends_with(&format!("/{path}"))).collect()
}

/// The path in an identifier, what follows it, and the line that this starts with.
fn split(identifier: &str) -> Option<(&str, &str, Option<u32>)> {
    let after_drive =
        if identifier.get(1..3).is_some_and(|it| it == ":\\" || it == ":/") { 2 } else { 0 };
    let end =
        identifier[after_drive..].find([':', '#']).map_or(identifier.len(), |at| at + after_drive);
    let (path, rest) = identifier.split_at(end);
    if !path.contains('.') {
        return None;
    }
    let rest = rest.trim_start_matches([':', '#']);
    let line = rest.trim_start_matches('L').split([':', '-']).next().and_then(|it| it.parse().ok());
    Some((path, rest, line))
}

/// The file that `file:line` names, if it has no such line.
pub fn past_the_end(graph: &Graph, identifier: &str) -> Option<Arc<FileRecord>> {
    let (path, _, line) = split(identifier)?;
    files_named(graph, path)
        .into_iter()
        .find(|file| line.is_some_and(|it| it == 0 || it > file.lines))
}

/// The module at a path, or the symbol at `file:line`, `file:line:column` or `file:name`.
pub fn in_file(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    let Some((path, rest, line)) = split(identifier) else { return Vec::new() };
    let within = |file: Arc<FileRecord>| match line {
        _ if rest.is_empty() => graph.node(NodeId::module(file.key)).into_iter().collect(),
        Some(line) => symbol_at(graph, file.key, line).into_iter().collect(),
        None => {
            let parts = names::parts(rest);
            let mut nodes = graph.nodes_in(file.key);
            nodes.retain(|node| parts.last() == Some(&node.name.as_str()));
            names::qualified(nodes, &parts)
        }
    };
    files_named(graph, path).into_iter().flat_map(within).collect()
}

/// The symbol that is named on a line, or else the innermost one around it.
pub fn symbol_at(graph: &Graph, file: FileKey, line: u32) -> Option<Arc<Node>> {
    innermost(&graph.nodes_in(file), line)
}

/// The same, of a file's nodes.
pub fn innermost(nodes: &[Arc<Node>], line: u32) -> Option<Arc<Node>> {
    let first_line = |node: &Node| {
        let symbol = node.symbol();
        symbol.map_or(node.line, |it| {
            it.doc.map_or(it.first_line, |doc| doc.first.min(it.first_line))
        })
    };
    let around = nodes.iter().filter(|node| (first_line(node)..=node.end_line).contains(&line));
    around
        .min_by_key(|node| {
            // A route in a table of URLs has no symbol but its module.
            let rank = match node.id.kind() {
                NodeKind::Symbol if is_module(node.id) => 3,
                NodeKind::Symbol if node.line == line => 0,
                NodeKind::Symbol => 1,
                _ => 2,
            };
            (rank, Reverse(node.line.min(line)), Reverse(node.end_line))
        })
        .cloned()
}

/// The modules that a dotted name or a path without its extension names.
pub fn modules(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    let parts = names::parts(identifier);
    let Some(last) = parts.last() else { return Vec::new() };
    let may_be = |file: &&Arc<FileRecord>| {
        let mut segments = file.path.rsplit('/').take(2);
        file.symbols > 0 && segments.any(|segment| segment.split('.').next() == Some(last))
    };
    let files = graph.files();
    let modules = files.iter().filter(may_be).filter_map(|it| graph.node(NodeId::module(it.key)));
    let ends_so = |module: &Arc<Node>| {
        module.symbol().is_some_and(|it| names::parts(&it.fqn).ends_with(&parts))
    };
    modules.filter(ends_so).collect()
}
