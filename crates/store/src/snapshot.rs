//! Reads one generation of the graph.
//!
//! Reads cannot fail: one that meets damage gives an empty answer and records the cause, which
//! the caller asks for once, at the end. Rows are decoded when they are first needed, and are
//! kept for later snapshots of the same generation.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use roadsign_model::mentions::Mentions;
use roadsign_model::{
    Drift, Edge, FileKey, Node, NodeId, NodeKind, Service, ServiceRole, Unresolved,
};
use serde::de::DeserializeOwned;

use crate::chunks::OpenSegments;
use crate::database::{Database, Table};
use crate::encoding::decode;
use crate::memo::Memo;
use crate::postings::List;
use crate::rows::{self, Counts, Head, NodeTable, Single, file_row};
use crate::{
    Chunks, EdgeTypes, Error, FileRecord, IncompleteFiles, Named, Result, Shelves, SkippedFolder,
    Store, Totals,
};

/// A connection, and what has been decoded through it.
#[derive(Clone)]
pub struct Reader {
    database: Arc<Database>,
    decoded: Arc<Decoded>,
    /// Segments never change, so they outlive a generation.
    segments: Arc<OpenSegments>,
}

#[derive(Default)]
struct Decoded {
    head: Head,
    damage: Arc<OnceLock<Error>>,
    files: OnceLock<Arc<[Arc<FileRecord>]>>,
    services: OnceLock<(Vec<Service>, Vec<ServiceRole>)>,
    drifts: OnceLock<Vec<Drift>>,
    central: OnceLock<Vec<(NodeId, u32)>>,
    chunks: OnceLock<Chunks>,
    incomplete: OnceLock<IncompleteFiles>,
    mentions: Memo<Mentions>,
    records: Memo<Option<Arc<FileRecord>>>,
    nodes: Memo<NodeTable>,
    edges: Memo<Vec<Edge>>,
    counts: Memo<Counts>,
    incoming: Memo<List>,
    texts: Memo<Arc<dyn Any + Send + Sync>>,
}

impl Reader {
    pub fn new(database: Database) -> Self {
        Self { database: Arc::new(database), decoded: Arc::default(), segments: Arc::default() }
    }

    pub fn database(&self) -> Arc<Database> {
        Arc::clone(&self.database)
    }
}

/// One generation of the index, unchanged by whatever is written meanwhile.
pub struct Snapshot {
    store: Store,
    reader: Reader,
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        if self.reader.database.execute("ROLLBACK").is_ok() && self.damage().is_none() {
            self.store.release(self.reader.clone());
        }
    }
}

impl Snapshot {
    pub(crate) fn begin(store: Store, mut reader: Reader) -> Result<Self> {
        reader.database.execute("BEGIN")?;
        let head: Option<Head> = reader.database.load(Table::Singles, Single::Head as u64)?;
        let head = head.ok_or_else(|| Error::damaged("it has no generation"))?;
        if head.generation != reader.decoded.head.generation {
            let damage = Arc::clone(&reader.decoded.damage);
            reader.decoded = Arc::new(Decoded { head, damage, ..Decoded::default() });
        }
        Ok(Self { store, reader })
    }

    /// A reader of this generation that takes writes. Damage that it meets is this snapshot's too.
    pub(crate) fn layered(&self) -> Reader {
        Reader { database: Arc::new(self.reader.database.layered()), ..self.reader.clone() }
    }

    /// In a store [over](Store::over) a snapshot, the files whose graph may differ from the index's.
    pub fn rewritten_files(&self) -> BTreeSet<FileKey> {
        let Some(layer) = self.reader.database.layer() else { return BTreeSet::new() };
        let rows = [Table::Nodes, Table::Edges].into_iter().flat_map(|table| layer.rows(table));
        rows.map(|(key, _)| FileKey(key as u32)).collect()
    }

    /// Records damage that was met in its shelves.
    pub fn report(&self, damage: Error) {
        self.reader.decoded.damage.get_or_init(|| damage);
    }

    /// The first damage that a read met. If there is any, no answer of this snapshot counts.
    pub fn damage(&self) -> Option<&Error> {
        self.reader.decoded.damage.get()
    }

    fn or_empty<T: Default>(&self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.report(error);
            T::default()
        })
    }

    fn row<T: DeserializeOwned + Default>(&self, table: Table, key: u64) -> T {
        self.or_empty(self.reader.database.load(table, key)).unwrap_or_default()
    }

    fn list(&self, table: Table, key: u64) -> List {
        self.or_empty(List::load(&self.reader.database, table, key))
    }

    /// The number of this generation, which rises with each update of one file.
    pub fn generation(&self) -> u64 {
        self.reader.decoded.head.generation
    }

    /// How many files, nodes and edges there are.
    pub fn totals(&self) -> Totals {
        self.reader.decoded.head.totals
    }

    /// The indexer's own records.
    pub fn shelves(&self) -> Shelves<'_> {
        Shelves(&self.reader.database)
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> Arc<[Arc<FileRecord>]> {
        Arc::clone(
            self.reader
                .decoded
                .files
                .get_or_init(|| self.files_where(|_| true).into_iter().map(Arc::new).collect()),
        )
    }

    /// The files that pass a test, sorted by path.
    pub fn files_where(&self, test: impl Fn(&FileRecord) -> bool) -> Vec<FileRecord> {
        let mut files = Vec::new();
        self.or_empty(self.reader.database.scan(Table::Files, |_, bytes| {
            files.extend(Some(decode(bytes)?).filter(&test));
            Ok(())
        }));
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// The file with this key.
    pub fn file(&self, key: FileKey) -> Option<Arc<FileRecord>> {
        let record = self.reader.decoded.records.get(file_row(key), || {
            let record = self.or_empty(self.reader.database.load(Table::Files, file_row(key)));
            (record.map(Arc::new), 2 * size_of::<FileRecord>())
        });
        Option::clone(&record)
    }

    /// The file at this path.
    pub fn file_at(&self, path: &str) -> Option<Arc<FileRecord>> {
        // A file whose key is taken has the next free one.
        let keys = (FileKey::assign([path])[0].0..).map(FileKey);
        keys.map_while(|key| self.file(key)).find(|file| file.path == path)
    }

    /// The folders that were left out, sorted by path.
    pub fn skipped_folders(&self) -> Vec<SkippedFolder> {
        self.row(Table::Singles, Single::SkippedFolders as u64)
    }

    /// The services.
    pub fn services(&self) -> &[Service] {
        &self.services_and_roles().0
    }

    /// The role of each of [`Self::services`].
    pub fn service_roles(&self) -> &[ServiceRole] {
        &self.services_and_roles().1
    }

    fn services_and_roles(&self) -> &(Vec<Service>, Vec<ServiceRole>) {
        let load = || self.row(Table::Singles, Single::Services as u64);
        self.reader.decoded.services.get_or_init(load)
    }

    /// The places where two sides of a contract disagree.
    pub fn drifts(&self) -> &[Drift] {
        self.reader.decoded.drifts.get_or_init(|| self.row(Table::Singles, Single::Drifts as u64))
    }

    fn node_table(&self, file: FileKey) -> Arc<NodeTable> {
        self.reader.decoded.nodes.get(file_row(file), || {
            let table: NodeTable = self.row(Table::Nodes, file_row(file));
            let size = table.size();
            (table, size)
        })
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Option<Arc<Node>> {
        self.or_empty(self.node_table(id.file()).get(id)).map(Arc::new)
    }

    /// A file's symbols in source order, the module first, and then its other nodes.
    pub fn nodes_in(&self, file: FileKey) -> Vec<Arc<Node>> {
        self.or_empty(self.node_table(file).all()).into_iter().map(Arc::new).collect()
    }

    /// Every node of a kind, file by file. For symbols this reads the whole graph.
    pub fn nodes_of_kind(&self, kind: NodeKind) -> Vec<Arc<Node>> {
        if kind == NodeKind::Symbol {
            let files = self.files();
            let nodes = files.iter().flat_map(|file| self.nodes_in(file.key));
            return nodes.filter(|node| node.id.kind() == kind).collect();
        }
        let list = self.list(Table::Names, rows::kind_key(kind));
        list.entries().filter_map(|(id, _)| self.node(NodeId::from_sort_key(id))).collect()
    }

    /// The symbols with this name in any letter case, sorted by id. It loads no node.
    pub fn symbols_named(&self, name: &str) -> Vec<Named> {
        self.list(Table::Names, rows::name_key(name)).entries().map(Named::unpack).collect()
    }

    /// The edges that leave a file's nodes, sorted.
    pub fn edges_from_file(&self, file: FileKey) -> Arc<Vec<Edge>> {
        self.reader.decoded.edges.get(file_row(file), || {
            let edges: Vec<Edge> = self.row(Table::Edges, file_row(file));
            let size = size_of_val(edges.as_slice());
            (edges, size)
        })
    }

    /// The edges of some types that leave a node, by type and then by line.
    pub fn edges_out(&self, id: NodeId, types: EdgeTypes) -> Vec<Edge> {
        if !self.types_out(id).meets(types) {
            return Vec::new();
        }
        let edges = self.edges_from_file(id.file());
        let leaving = rows::leaving(&edges, id).iter();
        leaving.filter(|edge| types.contains(edge.edge_type)).copied().collect()
    }

    /// The edges of some types that reach a node, by type and then by the id of their source.
    pub fn edges_in(&self, id: NodeId, types: EdgeTypes) -> Vec<Edge> {
        if !self.types_in(id).meets(types) {
            return Vec::new();
        }
        let incoming = self.reader.decoded.incoming.get(id.sort_key(), || {
            let list = self.list(Table::Incoming, id.sort_key());
            let size = list.size();
            (list, size)
        });
        rows::incoming_edges(&incoming, id, types)
    }

    fn counts(&self, file: FileKey) -> Arc<Counts> {
        self.reader.decoded.counts.get(file_row(file), || {
            let counts: Counts = self.row(Table::Counts, file_row(file));
            let size = counts.size();
            (counts, size)
        })
    }

    /// The types of the edges that leave a node. It reads no edge.
    pub fn types_out(&self, id: NodeId) -> EdgeTypes {
        self.node_table(id.file()).types_out(id)
    }

    /// The types of the edges that reach a node. It reads no edge.
    pub fn types_in(&self, id: NodeId) -> EdgeTypes {
        self.counts(id.file()).of(id).map(|(edge_type, _)| edge_type).collect()
    }

    /// How often a symbol is called, referenced, extended, implemented or injected.
    pub fn degree(&self, id: NodeId) -> u32 {
        self.counts(id.file()).degree(id)
    }

    /// The symbols whose [`Self::degree`] is at least 2, highest first. It reads no edge.
    pub fn central(&self) -> &[(NodeId, u32)] {
        self.reader.decoded.central.get_or_init(|| {
            let mut central = Vec::new();
            self.or_empty(self.reader.database.scan(Table::Counts, |file, bytes| {
                let counts: Counts = decode(bytes)?;
                let nodes = counts.reached(FileKey(file as u32)).map(|id| (id, counts.degree(id)));
                central.extend(nodes.filter(|&(_, degree)| degree >= 2));
                Ok(())
            }));
            central.sort_unstable_by_key(|&(id, degree)| (Reverse(degree), id));
            central
        })
    }

    /// The files that the graph may lack something of.
    pub fn incomplete(&self) -> &IncompleteFiles {
        let load = || self.row(Table::Singles, Single::Incomplete as u64);
        self.reader.decoded.incomplete.get_or_init(load)
    }

    /// What is known of a file's names beside its edges.
    pub fn mentions(&self, file: FileKey) -> Arc<Mentions> {
        self.reader.decoded.mentions.get(file_row(file), || {
            let mentions: Mentions = self.row(Table::Mentions, file_row(file));
            let size = mentions.size();
            (mentions, size)
        })
    }

    /// A file's text, which the store does not hold: `read` gives it and its size. An edit makes a
    /// new generation, so it is kept as long as the rows are.
    pub fn keep_text<T: Any + Send + Sync>(
        &self,
        file: FileKey,
        read: impl Fn() -> (T, usize),
    ) -> Arc<T> {
        let kept = self.reader.decoded.texts.get(file_row(file), || {
            let (text, size) = read();
            (Arc::new(text), size)
        });
        Arc::clone(&*kept).downcast().unwrap_or_else(|_| Arc::new(read().0))
    }

    /// A file's sites without an edge.
    pub fn unresolved_in(&self, file: FileKey) -> Vec<Unresolved> {
        self.row(Table::Sites, file_row(file))
    }

    /// The files with unresolved sites of this name in any letter case, and how many each has.
    pub fn files_with_unresolved(&self, name: &str) -> Vec<(FileKey, u32)> {
        let list = self.list(Table::SiteNames, rows::name_key(name));
        list.entries().map(|(file, count)| (FileKey(file as u32), count)).collect()
    }

    /// The unresolved sites with this name in any letter case, file by file.
    pub fn unresolved_named(&self, name: &str) -> Vec<Unresolved> {
        let key = rows::name_key(name);
        let files = self.files_with_unresolved(name).into_iter();
        let sites = files.flat_map(|(file, _)| self.unresolved_in(file));
        sites.filter(|site| rows::name_key(&site.name) == key).collect()
    }

    /// How many sites [`Self::unresolved_named`] gives. It loads none.
    pub fn count_unresolved_named(&self, name: &str) -> usize {
        self.files_with_unresolved(name).iter().map(|&(_, count)| count as usize).sum()
    }

    /// The search index.
    pub fn chunks(&self) -> &Chunks {
        let Reader { database, decoded, segments } = &self.reader;
        let open = || self.or_empty(Chunks::open(database, segments, &decoded.damage));
        decoded.chunks.get_or_init(open)
    }
}
