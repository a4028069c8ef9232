//! Writes the next generation. Every method but `commit` may be called from many threads at once,
//! as long as no two are about the same file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use roadsign_model::mentions::Mentions;
use roadsign_model::{Drift, Edge, FileKey, Fragment, NodeId, Service, ServiceRole};
use rustc_hash::FxHashSet;

use crate::chunks::ChunkWriter;
use crate::database::{Database, Table};
use crate::encoding::encode;
use crate::memo::lock;
use crate::omissions::OmissionChanges;
use crate::postings::{List, Postings};
use crate::rows::{self, Counts, Head, NodeTable, Single, file_row};
use crate::{ChunkText, EdgeTypes, Error, FileRecord, Journal, Result, Shelves, SkippedFolder};

/// A generation in the making. Dropping it leaves the store as it was.
pub struct Transaction {
    database: Arc<Database>,
    /// Set for the first generation of a new file.
    first: Option<First>,
    head: Mutex<Head>,
    incoming: Postings,
    names: Postings,
    site_names: Postings,
    omissions: OmissionChanges,
    chunks: ChunkWriter,
}

struct First {
    path: PathBuf,
    journal: Journal,
    /// The files that have a graph so far. No other needs its old one looked up.
    graphs: Mutex<FxHashSet<FileKey>>,
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // After a commit there is nothing to roll back, and the error says only that.
        let _ = self.database.execute("ROLLBACK");
    }
}

impl Transaction {
    pub(crate) fn first(path: &Path, journal: Journal) -> Result<Self> {
        let first = First { path: path.to_owned(), journal, graphs: Mutex::default() };
        Ok(Self::new(Arc::new(Database::create(path)?), Some(first)))
    }

    pub(crate) fn next(database: Arc<Database>) -> Result<Self> {
        database.execute("BEGIN IMMEDIATE")?;
        let transaction = Self::new(database, None);
        let head = transaction.database.load(Table::Singles, Single::Head as u64)?;
        *lock(&transaction.head) = head.ok_or_else(|| Error::damaged("it has no generation"))?;
        Ok(transaction)
    }

    fn new(database: Arc<Database>, first: Option<First>) -> Self {
        let empty = first.is_some();
        Self {
            chunks: ChunkWriter::new(Arc::clone(&database)),
            database,
            first,
            head: Mutex::default(),
            omissions: OmissionChanges::default(),
            incoming: Postings::new(Table::Incoming, empty),
            names: Postings::new(Table::Names, empty),
            site_names: Postings::new(Table::SiteNames, empty),
        }
    }

    /// The generation that this one follows; 0 if it is the first.
    pub fn follows(&self) -> u64 {
        lock(&self.head).generation
    }

    /// The indexer's own records.
    pub fn shelves(&self) -> Shelves<'_> {
        Shelves(&self.database)
    }

    /// A file's record.
    pub fn file(&self, file: FileKey) -> Result<Option<FileRecord>> {
        self.database.load(Table::Files, file_row(file))
    }

    /// Adds or replaces a file's record.
    pub fn put_file(&self, record: &FileRecord) -> Result<()> {
        self.omissions.put(record);
        self.database.save(Table::Files, file_row(record.key), record)
    }

    /// The same for many files, which costs less than one at a time.
    pub fn put_files(&self, records: &[&FileRecord]) -> Result<()> {
        records.iter().for_each(|record| self.omissions.put(record));
        let rows = records.par_iter().map(|record| Ok((file_row(record.key), encode(record)?)));
        let mut rows: Vec<_> = rows.collect::<Result<_>>()?;
        rows.sort_unstable_by_key(|row| row.0);
        self.database.put_all(Table::Files, rows)
    }

    /// Removes a file's record, graph and chunks.
    pub fn remove_file(&self, file: FileKey) -> Result<()> {
        self.database.delete(Table::Files, file_row(file))?;
        self.omissions.remove(file);
        self.put_mentions(file, &Mentions::default())?;
        self.put_graph(file, &Fragment::default())?;
        self.put_chunks(file, &[])
    }

    /// A file's share of the graph, as it was last put. Its count of external calls is not kept.
    pub fn graph(&self, file: FileKey) -> Result<Fragment> {
        let (database, key) = (&self.database, file_row(file));
        Ok(Fragment {
            nodes: database.load::<NodeTable>(Table::Nodes, key)?.unwrap_or_default().all()?,
            edges: database.load(Table::Edges, key)?.unwrap_or_default(),
            unresolved: database.load(Table::Sites, key)?.unwrap_or_default(),
            ..Fragment::default()
        })
    }

    /// Replaces a file's nodes, the sorted edges that leave them, and its unresolved sites.
    pub fn put_graph(&self, file: FileKey, new: &Fragment) -> Result<()> {
        debug_assert!(new.edges.is_sorted_by_key(|edge| (edge.from, edge.edge_type)));
        let unseen = self.first.as_ref().is_some_and(|first| lock(&first.graphs).insert(file));
        let old = if unseen { Fragment::default() } else { self.graph(file)? };
        self.replace_graph(file, &old, new)
    }

    /// Changes the edges that leave a file, which must stay sorted.
    pub fn edit_edges(&self, file: FileKey, edit: impl FnOnce(&mut Vec<Edge>)) -> Result<()> {
        let old = self.graph(file)?;
        let mut new = old.clone();
        edit(&mut new.edges);
        self.replace_graph(file, &old, &new)
    }

    fn replace_graph(&self, file: FileKey, old: &Fragment, new: &Fragment) -> Result<()> {
        let same_edges = old.edges == new.edges;
        if !same_edges {
            self.put_unless_empty(Table::Edges, file, &new.edges, new.edges.len())?;
            let entries = |edges: &[Edge]| edges.iter().map(rows::incoming_entry).collect();
            self.incoming.replace(entries(&old.edges), entries(&new.edges));
        }
        if !same_edges || old.nodes != new.nodes {
            let table = NodeTable::new(&new.nodes, &new.edges)?;
            self.put_unless_empty(Table::Nodes, file, &table, new.nodes.len())?;
            let entries = |graph: &Fragment| graph.nodes.iter().map(rows::name_entry).collect();
            self.names.replace(entries(old), entries(new));
        }
        if old.unresolved != new.unresolved {
            self.put_unless_empty(Table::Sites, file, &new.unresolved, new.unresolved.len())?;
            let entries = |graph: &Fragment| rows::site_entries(file, &graph.unresolved);
            self.site_names.replace(entries(old), entries(new));
        }
        let totals = &mut lock(&self.head).totals;
        totals.nodes =
            (totals.nodes + new.nodes.len() as u64).saturating_sub(old.nodes.len() as u64);
        totals.edges =
            (totals.edges + new.edges.len() as u64).saturating_sub(old.edges.len() as u64);
        Ok(())
    }

    /// Replaces what is known of a file's names beside its edges.
    pub fn put_mentions(&self, file: FileKey, mentions: &Mentions) -> Result<()> {
        self.put_unless_empty(Table::Mentions, file, mentions, mentions.size())
    }

    fn put_unless_empty(
        &self,
        table: Table,
        file: FileKey,
        value: &impl serde::Serialize,
        items: usize,
    ) -> Result<()> {
        match items {
            0 => self.database.delete(table, file_row(file)),
            _ => self.database.save(table, file_row(file), value),
        }
    }

    /// The edges that reach a node, with all that has been put so far.
    pub fn edges_in(&self, id: NodeId) -> Result<Vec<Edge>> {
        let list = self.incoming.current(&self.database, id.sort_key())?;
        Ok(rows::incoming_edges(&list, id, EdgeTypes::ALL))
    }

    /// Replaces the chunks that a file had in the last generation.
    pub fn put_chunks(&self, file: FileKey, chunks: &[ChunkText<'_>]) -> Result<()> {
        self.chunks.put(file, chunks)
    }

    /// Does some of the commit's work, for as long as this thread `is_spare`. Call it once every
    /// file is linked.
    pub fn write_ahead(&self, is_spare: impl Fn() -> bool) -> Result<()> {
        let whole = [Table::Mentions, Table::LinkReads, Table::Headers];
        whole.into_iter().try_for_each(|table| self.database.write_staged(table))?;
        self.chunks.flush_while(is_spare)
    }

    /// Replaces the services, their roles, and the drifts between them.
    pub fn put_topology(
        &self,
        services: &[Service],
        roles: &[ServiceRole],
        drifts: &[Drift],
    ) -> Result<()> {
        self.database.save(Table::Singles, Single::Services as u64, &(services, roles))?;
        self.database.save(Table::Singles, Single::Drifts as u64, drifts)
    }

    /// Records how many files the tree has, and which folders were left out.
    pub fn put_tree(&self, files: usize, skipped: &[SkippedFolder]) -> Result<()> {
        lock(&self.head).totals.files = files as u64;
        self.database.save(Table::Singles, Single::SkippedFolders as u64, skipped)
    }

    /// Makes this the latest generation, and returns its number.
    pub fn commit(self) -> Result<u64> {
        let database = &*self.database;
        let names = || {
            self.names.write(database, |_| Ok(()))?;
            self.site_names.write(database, |_| Ok(()))
        };
        let edges = || self.incoming.write(database, |lists| self.recount(lists));
        let staged = || Table::ALL.iter().try_for_each(|&table| database.write_staged(table));
        let ((staged, names), (chunks, edges)) = rayon::join(
            || rayon::join(staged, names),
            || rayon::join(|| self.chunks.finish(), edges),
        );
        staged.and(names).and(chunks).and(edges)?;
        self.omissions.write(database)?;

        let mut head = *lock(&self.head);
        head.generation += 1;
        database.save(Table::Singles, Single::Head as u64, &head)?;
        database.execute("COMMIT")?;
        match &self.first {
            Some(First { path, journal: Journal::WriteAhead, .. }) => {
                Database::try_write_ahead(path)?
            }
            Some(_) => {}
            None => database.trim_log()?,
        }
        Ok(head.generation)
    }

    /// Brings the counts of incoming edges in line with some rewritten lists.
    fn recount(&self, lists: &[(u64, List)]) -> Result<()> {
        let row = |key: u64| file_row(NodeId::from_sort_key(key).file());
        let recounted = lists.chunk_by(|a, b| row(a.0) == row(b.0)).map(|same_file| {
            let key = row(same_file[0].0);
            let mut counts: Counts = match self.first {
                Some(_) => Counts::default(),
                None => self.database.load(Table::Counts, key)?.unwrap_or_default(),
            };
            counts.update(same_file);
            Ok((key, if counts.size() == 0 { Vec::new() } else { encode(&counts)? }))
        });
        self.database.put_all(Table::Counts, recounted.collect::<Result<_>>()?)
    }
}
