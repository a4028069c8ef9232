//! Joins the notes of all files into nodes and edges.

mod settings;
mod statements;
mod tables;

use roadsign_model::{
    Confidence, Database, Detail, Edge, EdgeType, FileKey, LocalKey, Node, NodeId, NodeKind,
    Strategy,
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::notes::{Notes, Site};

/// The tables and settings of a repository, and the edges that reach them.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer {
    /// Sorted by id.
    nodes: Vec<Node>,
    /// Sorted.
    edges: Vec<Edge>,
}

impl Layer {
    /// The nodes of one file, and the edges that leave it.
    pub fn of_file(&self, file: FileKey) -> (&[Node], &[Edge]) {
        let nodes = &self.nodes[self.nodes.partition_point(|it| it.id.file() < file)..];
        let edges = &self.edges[self.edges.partition_point(|it| it.from.file() < file)..];
        (
            &nodes[..nodes.partition_point(|it| it.id.file() == file)],
            &edges[..edges.partition_point(|it| it.from.file() == file)],
        )
    }

    /// The files whose share differs in `other`.
    pub fn differing_files(&self, other: &Self) -> Vec<FileKey> {
        let mut files = FxHashSet::default();
        for layer in [self, other] {
            files.extend(layer.nodes.iter().map(|node| node.id.file()));
            files.extend(layer.edges.iter().map(|edge| edge.from.file()));
        }
        files.into_iter().filter(|&file| self.of_file(file) != other.of_file(file)).collect()
    }
}

/// What the notes amount to. `databases` has the folder of each service, and where it keeps its data.
pub fn assemble(
    mut files: Vec<(FileKey, Notes)>,
    databases: &[(String, Option<Database>)],
) -> Layer {
    files.sort_unstable_by(|(_, a), (_, b)| (a.test, &a.path).cmp(&(b.test, &b.path)));
    let mut builder = Builder::default();
    tables::add(&files, databases, &mut builder);
    settings::add(&files, &mut builder);
    let mut layer = builder.layer;
    layer.nodes.sort_unstable_by_key(|node| node.id);
    layer.edges.sort_unstable();
    layer.edges.dedup_by_key(|edge| (edge.from, edge.edge_type, edge.line, edge.to));
    layer
}

/// A line of some file.
#[derive(Clone, Copy)]
struct Place {
    file: FileKey,
    line: u32,
    test: bool,
}

#[derive(Default)]
struct Builder {
    layer: Layer,
    taken: FxHashSet<NodeId>,
}

impl Builder {
    fn node(&mut self, kind: NodeKind, name: &str, place: Place, detail: Detail) -> NodeId {
        let Place { file, line, test } = place;
        let claim = |key| self.taken.insert(NodeId::new(kind, file, key));
        let id = NodeId::new(kind, file, LocalKey::first_free(xxh3_64(name.as_bytes()), claim));
        let name = name.to_owned();
        self.layer.nodes.push(Node {
            id,
            name,
            line,
            end_line: line,
            test,
            generated: false,
            detail,
        });
        id
    }

    fn edge(&mut self, site: Site, edge_type: EdgeType, to: NodeId, strategy: Strategy) {
        let Site { owner: from, line } = site;
        let confidence = Confidence::Inferred;
        self.layer.edges.push(Edge { from, edge_type, line, to, strategy, confidence });
    }
}
