//! How nodes, edges and names are packed into rows.

use roadsign_model::{
    Confidence, Detail, Edge, EdgeType, FileKey, Node, NodeId, NodeKind, Strategy, SymbolKind,
    Unresolved,
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::encoding::Append;
use crate::postings::{Entry, KEY_BITS, List};
use crate::{EdgeTypes, Result, Totals};

/// The keys of the values that exist once.
#[derive(Clone, Copy)]
pub enum Single {
    Head,
    Services,
    Drifts,
    SkippedFolders,
    Segments,
    Incomplete,
}

/// What every snapshot reads first.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Head {
    pub generation: u64,
    pub totals: Totals,
}

pub fn file_row(file: FileKey) -> u64 {
    file.0.into()
}

/// A file's nodes, encoded one by one so that reading one does not decode the rest.
#[derive(Default, Serialize, Deserialize)]
pub struct NodeTable {
    /// Sorted by place.
    slots: Vec<Slot>,
    /// The nodes in source order.
    #[serde(with = "bytes")]
    encoded: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Slot {
    place: u32,
    start: u32,
    types_out: EdgeTypes,
}

/// What tells a node from the others of its file.
fn place(id: NodeId) -> u32 {
    (id.sort_key() - NodeId::module(id.file()).sort_key()) as u32
}

impl NodeTable {
    /// The table of `nodes`, given the sorted edges that leave them.
    pub fn new(nodes: &[Node], edges: &[Edge]) -> Result<Self> {
        let mut table = Self::default();
        for node in nodes {
            let types_out = leaving(edges, node.id).iter().map(|edge| edge.edge_type).collect();
            let start = table.encoded.len() as u32;
            table.slots.push(Slot { place: place(node.id), start, types_out });
            postcard::serialize_with_flavor(node, Append(&mut table.encoded))?;
        }
        table.slots.sort_unstable_by_key(|slot| slot.place);
        Ok(table)
    }

    fn slot(&self, id: NodeId) -> Option<&Slot> {
        let at = self.slots.binary_search_by_key(&place(id), |slot| slot.place).ok()?;
        Some(&self.slots[at])
    }

    pub fn get(&self, id: NodeId) -> Result<Option<Node>> {
        let decode = |slot: &Slot| postcard::from_bytes(&self.encoded[slot.start as usize..]);
        Ok(self.slot(id).map(decode).transpose()?)
    }

    pub fn types_out(&self, id: NodeId) -> EdgeTypes {
        self.slot(id).map(|slot| slot.types_out).unwrap_or_default()
    }

    pub fn all(&self) -> Result<Vec<Node>> {
        let mut nodes = Vec::with_capacity(self.slots.len());
        let mut rest = self.encoded.as_slice();
        while !rest.is_empty() {
            let node;
            (node, rest) = postcard::take_from_bytes(rest)?;
            nodes.push(node);
        }
        Ok(nodes)
    }

    pub fn size(&self) -> usize {
        self.encoded.len() + size_of_val(self.slots.as_slice())
    }
}

/// Copies a byte vector whole, where serde would visit each byte.
mod bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(<[u8]>::to_vec)
    }
}

/// Those of a file's sorted edges that leave `id`.
pub fn leaving(edges: &[Edge], id: NodeId) -> &[Edge] {
    let from = &edges[edges.partition_point(|edge| edge.from < id)..];
    &from[..from.partition_point(|edge| edge.from == id)]
}

// An incoming edge is its type and source in one word, then its strategy, confidence and line.
const TYPE_SHIFT: u32 = KEY_BITS;
const CONFIDENCE_BITS: u32 = 2;
/// No file that is read has as many bytes as this many bits can count.
const LINE_BITS: u32 = 24;
const _: () = assert!(Strategy::ALL.len() <= 1 << (u32::BITS - LINE_BITS - CONFIDENCE_BITS));

pub fn incoming_entry(edge: &Edge) -> (u64, Entry) {
    let source = (edge.edge_type as u64) << TYPE_SHIFT | edge.from.sort_key();
    let found = (edge.strategy as u32) << CONFIDENCE_BITS | edge.confidence as u32;
    (edge.to.sort_key(), (source, found << LINE_BITS | edge.line))
}

fn of_type(incoming: &List, edge_type: EdgeType) -> impl ExactSizeIterator<Item = Entry> + '_ {
    let first = (edge_type as u64) << TYPE_SHIFT;
    incoming.between(first, first | ((1 << TYPE_SHIFT) - 1))
}

/// The edges of some types in the incoming list of `to`, by type and then by source.
pub fn incoming_edges(incoming: &List, to: NodeId, types: EdgeTypes) -> Vec<Edge> {
    let mut edges = Vec::new();
    for edge_type in types.iter() {
        edges.extend(of_type(incoming, edge_type).map(|(source, rest)| Edge {
            from: NodeId::from_sort_key(source & ((1 << KEY_BITS) - 1)),
            edge_type,
            line: rest & ((1 << LINE_BITS) - 1),
            to,
            strategy: Strategy::ALL[(rest >> (LINE_BITS + CONFIDENCE_BITS)) as usize],
            confidence: Confidence::ALL
                [(rest >> LINE_BITS) as usize & ((1 << CONFIDENCE_BITS) - 1)],
        }));
    }
    edges
}

/// How many edges of each type reach the nodes of one file, sorted by place and type.
#[derive(Default, Serialize, Deserialize)]
pub struct Counts(Vec<(u32, EdgeType, u32)>);

/// The edges that count towards how central a symbol is.
const USES: EdgeTypes = {
    use EdgeType::*;
    EdgeTypes::of(&[Calls, References, Extends, Implements, Injects])
};

impl Counts {
    /// Takes the counts of some nodes from their new incoming lists, which are in key order.
    pub fn update(&mut self, lists: &[(u64, List)]) {
        let place_of = |key: u64| place(NodeId::from_sort_key(key));
        self.0.retain(|count| {
            lists.binary_search_by_key(&count.0, |&(key, _)| place_of(key)).is_err()
        });
        for (key, list) in lists {
            let mut types = list.entries().map(|(packed, _)| packed >> TYPE_SHIFT).peekable();
            while let Some(code) = types.next() {
                let count = 1 + std::iter::from_fn(|| types.next_if_eq(&code)).count();
                self.0.push((place_of(*key), EdgeType::ALL[code as usize], count as u32));
            }
        }
        self.0.sort_unstable();
    }

    pub fn of(&self, id: NodeId) -> impl Iterator<Item = (EdgeType, u32)> + '_ {
        let place = place(id);
        let from = &self.0[self.0.partition_point(|count| count.0 < place)..];
        from.iter().take_while(move |count| count.0 == place).map(|count| (count.1, count.2))
    }

    pub fn degree(&self, id: NodeId) -> u32 {
        self.of(id).filter(|&(edge_type, _)| USES.contains(edge_type)).map(|(_, n)| n).sum()
    }

    /// The nodes of `file` that any edge reaches.
    pub fn reached(&self, file: FileKey) -> impl Iterator<Item = NodeId> + '_ {
        let first = NodeId::module(file).sort_key();
        let nodes = self.0.chunk_by(|a, b| a.0 == b.0);
        nodes.map(move |same| NodeId::from_sort_key(first + u64::from(same[0].0)))
    }

    pub fn size(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

/// What is known of a symbol without loading its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Named {
    /// Its id.
    pub id: NodeId,
    /// What it is.
    pub kind: SymbolKind,
    /// Whether it is test code.
    pub test: bool,
    /// Whether a tool wrote it.
    pub generated: bool,
}

impl Named {
    pub(crate) fn unpack((id, marks): Entry) -> Self {
        Self {
            id: NodeId::from_sort_key(id),
            kind: SymbolKind::ALL[marks as usize >> 2],
            test: marks & 2 != 0,
            generated: marks & 1 != 0,
        }
    }
}

/// The key of a name, whatever its letter case.
pub fn name_key(name: &str) -> u64 {
    let mut short = [0; 64];
    let hash = match short.get_mut(..name.len()) {
        Some(lower) if name.is_ascii() => {
            lower.copy_from_slice(name.as_bytes());
            lower.make_ascii_lowercase();
            xxh3_64(lower)
        }
        _ => xxh3_64(name.to_lowercase().as_bytes()),
    };
    hash >> (u64::BITS - KEY_BITS)
}

/// The key under which all routes, all clients or all producers are listed among the names.
pub fn kind_key(kind: NodeKind) -> u64 {
    kind as u64
}

pub fn name_entry(node: &Node) -> (u64, Entry) {
    match &node.detail {
        Detail::Symbol(symbol) => {
            let marks =
                (symbol.kind as u32) << 2 | u32::from(node.test) << 1 | u32::from(node.generated);
            (name_key(&node.name), (node.id.sort_key(), marks))
        }
        _ => (kind_key(node.id.kind()), (node.id.sort_key(), 0)),
    }
}

/// For each name among a file's unresolved sites, the file and how often it has the name.
pub fn site_entries(file: FileKey, sites: &[Unresolved]) -> Vec<(u64, Entry)> {
    let mut keys: Vec<u64> = sites.iter().map(|site| name_key(&site.name)).collect();
    keys.sort_unstable();
    keys.chunk_by(u64::eq).map(|same| (same[0], (file_row(file), same.len() as u32))).collect()
}
