//! Tables and settings: each file's notes, and the layer of the graph that they amount to.

use roadsign_data::{Layer, Notes, assemble};
use roadsign_model::{Database, FileKey};
use roadsign_store::Shelf;

use super::{DATA_ROW, DATABASES_ROW};
use crate::Result;
use crate::update::changes::Changes;
use crate::update::{Project, Update};

/// The layer, and the files whose share of it is not the stored one.
pub struct Data {
    pub layer: Layer,
    pub differing: Vec<FileKey>,
}

impl Update<'_> {
    /// Stores a file's notes, and says whether they differ from those that it had.
    pub(in crate::update) fn replace_notes(&self, file: FileKey, notes: &Notes) -> Result<bool> {
        let (shelves, row) = (self.transaction.shelves(), file.0.into());
        let old: Option<Notes> =
            if self.is_first() { None } else { shelves.load(Shelf::DataNotes, row)? };
        let new = Some(notes).filter(|it| !it.is_empty());
        if old.as_ref() != new {
            shelves.set(Shelf::DataNotes, row, new)?;
        }
        Ok(old.as_ref() != new)
    }

    pub(super) fn data(&self, project: &Project, changes: &Changes) -> Result<Data> {
        let shelves = self.transaction.shelves();
        let old: Layer = shelves.load(Shelf::Global, DATA_ROW)?.unwrap_or_default();
        if changes.noted.is_empty() && !changes.topology {
            return Ok(Data { layer: old, differing: Vec::new() });
        }
        // They are kept, so that an edit to a query need not work out the topology.
        if changes.topology {
            shelves.save(Shelf::Global, DATABASES_ROW, &self.topology(project)?.databases())?;
        }
        let databases: Vec<(String, Option<Database>)> =
            shelves.load(Shelf::Global, DATABASES_ROW)?.unwrap_or_default();
        let notes = shelves.load_all::<Notes>(Shelf::DataNotes)?.into_iter();
        let notes = notes.map(|(key, notes)| (FileKey(key as u32), notes)).collect();
        let layer = self.survive("joining tables and settings", || assemble(notes, &databases));
        let differing = old.differing_files(&layer);
        if !differing.is_empty() {
            shelves.save(Shelf::Global, DATA_ROW, &layer)?;
        }
        Ok(Data { layer, differing })
    }
}
