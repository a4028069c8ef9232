//! What a query can read beside facts, and which of those things a change touches.

use roadsign_facts::{FileFacts, NameKey};
use roadsign_link::{ReadKey, differing};
use roadsign_model::{Edge, EdgeType, FileKey, NodeId};

use crate::code::AskedSettings;
use crate::mutations::Mutations;

/// All that one query read.
#[derive(Debug, Default)]
pub struct Trail {
    /// Parts of files, lists of edges and tables, sorted.
    pub reads: Vec<ReadKey>,
    /// Its questions about settings.
    pub settings: AskedSettings,
}

/// Which services there are, and their folders.
pub const SERVICES: ReadKey = ReadKey::of(NameKey::of("?services"));
/// Anything that the topology says.
pub const TOPOLOGY: ReadKey = ReadKey::of(NameKey::of("?topology"));

/// The key of a question about one node.
pub(crate) fn about_node(question: &str, id: NodeId) -> NameKey {
    NameKey(NameKey::of(question).0 ^ id.sort_key().wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

pub(crate) fn edges_into(id: NodeId, edge_type: EdgeType) -> ReadKey {
    ReadKey::of(about_node(edge_type.as_str(), id))
}

pub(crate) fn implemented_by(method: NodeId) -> ReadKey {
    ReadKey::of(about_node("implemented", method))
}

pub(crate) fn mutations(file: FileKey, name: NameKey) -> ReadKey {
    ReadKey::in_file(file, name.then("="))
}

pub(crate) fn file_named(stem: &str) -> ReadKey {
    ReadKey::of(NameKey::of("?file ").then(stem))
}

/// A file's name without its folder and its extension.
pub(crate) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The keys that change, beside linking's, when the file at `path` goes from `old` to `new`.
pub fn changed_with_file(
    path: &str,
    key: FileKey,
    old: Option<&FileFacts>,
    new: Option<&FileFacts>,
) -> Vec<ReadKey> {
    let [before, after] =
        [old, new].map(|facts| facts.map_or_else(Vec::new, |it| Mutations::of(it).writers(it)));
    let names = differing(&before, &after).into_iter();
    let listing = (old.is_some() != new.is_some()).then(|| file_named(stem(path)));
    names.map(|name| mutations(key, name)).chain(listing).collect()
}

/// The keys that change when some edges go from `old` to `new`.
///
/// A line only leads to a call, and the body that holds the call is among the reads.
pub fn changed_with_edges(old: &[Edge], new: &[Edge]) -> Vec<ReadKey> {
    if old == new {
        return Vec::new();
    }
    let [before, after] = [old, new].map(|edges| {
        edges.iter().map(|edge| ((edge.edge_type, edge.to, edge.from), ())).collect::<Vec<_>>()
    });
    let keys = differing(&before, &after).into_iter().flat_map(|(edge_type, to, from)| {
        let implemented = (edge_type == EdgeType::Overrides).then(|| implemented_by(from));
        implemented.into_iter().chain([edges_into(to, edge_type)])
    });
    keys.collect()
}
