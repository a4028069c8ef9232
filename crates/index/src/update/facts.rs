//! Gives linking the facts of any file: the new ones from memory, the others from the store when
//! they are first asked for.

use std::sync::OnceLock;

use rayon::prelude::*;
use roadsign_facts::FileFacts;
use roadsign_link::{FactSource, FileId, Layout, WildcardTables};
use roadsign_store::{Error, Shelf, Shelves};

use super::changes::save_reads;
use super::files::Outcome;
use crate::Result;
use crate::tree::Tree;

pub struct Facts<'a> {
    pub layout: &'a Layout,
    tree: &'a Tree,
    shelves: Shelves<'a>,
    slots: Vec<OnceLock<Option<Box<FileFacts>>>>,
    wildcard_tables: WildcardTables,
    failure: OnceLock<Error>,
}

impl<'a> Facts<'a> {
    /// Takes the new facts out of `outcomes`.
    pub fn new(
        layout: &'a Layout,
        tree: &'a Tree,
        shelves: Shelves<'a>,
        outcomes: &mut [Outcome],
    ) -> Self {
        let mut slots: Vec<_> = layout.files().iter().map(|_| OnceLock::new()).collect();
        for outcome in outcomes {
            if let (Some(facts), Some(id)) = (outcome.facts.take(), layout.id_of(outcome.key)) {
                slots[id.0 as usize] = OnceLock::from(Some(facts));
            }
        }
        Self {
            layout,
            tree,
            shelves,
            slots,
            wildcard_tables: WildcardTables::new(layout),
            failure: OnceLock::new(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.slots.len() as u32).map(FileId)
    }

    fn load(&self, file: FileId) -> roadsign_store::Result<Box<FileFacts>> {
        let hash = self.tree.file(&self.layout.file(file).path).and_then(|entry| entry.hash);
        let hash = hash.ok_or_else(|| Error::Damaged("a source file is not in the tree".into()))?;
        self.shelves.require(Shelf::Facts, hash)
    }

    /// Stores what the shared tables read. Fails if any facts could not be loaded, since what was
    /// linked without them is wrong.
    pub fn finish(self) -> Result<()> {
        for (file, reads) in self.wildcard_tables.reads() {
            save_reads(self.shelves, Shelf::WildcardReads, self.layout.file(file).key, reads)?;
        }
        // Freed now, their memory serves the commit.
        self.slots.into_par_iter().for_each(drop);
        self.failure.into_inner().map_or(Ok(()), |error| Err(error.into()))
    }
}

impl FactSource for Facts<'_> {
    fn facts(&self, file: FileId) -> Option<&FileFacts> {
        let load = || self.load(file).map_err(|error| self.failure.set(error)).ok();
        self.slots[file.0 as usize].get_or_init(load).as_deref()
    }

    fn wildcard_tables(&self) -> Option<&WildcardTables> {
        Some(&self.wildcard_tables)
    }
}
