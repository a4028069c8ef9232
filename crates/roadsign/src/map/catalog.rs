//! Numbers the files and nodes. The page's data refers to them by position, and its links by id.

use std::collections::HashMap;
use std::sync::Arc;

use roadsign_index::{FileRecord, Snapshot};
use roadsign_model::mentions::Omission;
use roadsign_model::{Detail, Edge, FileKey, Node, NodeId, SymbolKind};
use roadsign_query::Repository;
use rustc_hash::FxHashMap;

use super::html::is_a_map;

pub(super) struct Catalog<'a> {
    pub snapshot: &'a Snapshot,
    /// By path.
    pub files: Vec<File>,
    /// File by file.
    pub nodes: Vec<Arc<Node>>,
    file_positions: FxHashMap<FileKey, usize>,
    node_positions: FxHashMap<NodeId, usize>,
}

pub(super) struct File {
    pub record: Arc<FileRecord>,
    /// Its position in the snapshot's services.
    pub service: Option<usize>,
    pub nodes: std::ops::Range<usize>,
}

impl File {
    /// The language that it is in, if that has no front end.
    pub fn unread_language(&self) -> Option<&str> {
        self.record.omissions.iter().find_map(|omission| match omission {
            Omission::Language(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn has_symbols(&self) -> bool {
        self.record.symbols > 0
    }

    /// Whether it is source that the graph holds nothing of.
    pub fn is_unread(&self) -> bool {
        self.unread_language().is_some() || self.record.omissions.contains(&Omission::Skipped)
    }
}

impl<'a> Catalog<'a> {
    pub fn new(snapshot: &'a Snapshot, repository: &dyn Repository) -> Self {
        // `service_of` goes through every service for each path.
        let roots: HashMap<_, _> =
            snapshot.services().iter().map(|it| it.root.as_str()).zip(0..).collect();
        let service_at = |path: &str| {
            let folders = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
            folders.chain([""]).find_map(|folder| roots.get(folder).copied())
        };
        let (mut files, mut nodes) = (Vec::new(), Vec::new());
        for record in snapshot.files().iter().filter(|it| !is_a_map(&it.path, repository)) {
            let first = nodes.len();
            nodes.extend(snapshot.nodes_in(record.key));
            // Symbols come in source order, and the others do not.
            nodes[first..].sort_by_key(|it| symbol_kind(it).is_none().then_some(it.line));
            let service = service_at(&record.path);
            files.push(File { record: Arc::clone(record), service, nodes: first..nodes.len() });
        }
        Self {
            snapshot,
            file_positions: files.iter().map(|file| file.record.key).zip(0..).collect(),
            node_positions: nodes.iter().map(|node| node.id).zip(0..).collect(),
            files,
            nodes,
        }
    }

    pub fn position(&self, node: NodeId) -> Option<usize> {
        self.node_positions.get(&node).copied()
    }

    pub fn file_position(&self, file: FileKey) -> Option<usize> {
        self.file_positions.get(&file).copied()
    }

    /// The file that a node of the catalog is in.
    pub fn file_of(&self, node: usize) -> &File {
        &self.files[self.file_positions[&self.nodes[node].id.file()]]
    }

    pub fn is_test(&self, node: usize) -> bool {
        self.nodes[node].test || self.file_of(node).record.test
    }

    /// Hands `visit` every edge with the positions of its ends, file by file.
    pub fn each_edge(&self, mut visit: impl FnMut(usize, usize, &Edge)) {
        for file in self.files.iter().filter(|file| !file.nodes.is_empty()) {
            for edge in self.snapshot.edges_from_file(file.record.key).iter() {
                if let Some((from, to)) = self.position(edge.from).zip(self.position(edge.to)) {
                    visit(from, to, edge);
                }
            }
        }
    }
}

pub(super) fn symbol_kind(node: &Node) -> Option<SymbolKind> {
    if let Detail::Symbol(symbol) = &node.detail { Some(symbol.kind) } else { None }
}
