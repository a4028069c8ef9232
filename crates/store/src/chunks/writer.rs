//! Builds segments on the calling threads, and merges the small and the half-dead ones.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use roadsign_model::FileKey;
use rustc_hash::FxHashSet;

use super::ChunkText;
use super::builder::Builder;
use super::segment::{Catalog, Segment};
use crate::Result;
use crate::database::Database;
use crate::memo::lock;

/// How many segments of about one size are merged into one.
const MERGE_FACTOR: u32 = 4;

/// Segments with this many chunks are merged with no others, so that no edit waits long.
const LARGE_SEGMENT: u32 = 4096;

/// The changes of one transaction to the search index.
pub struct ChunkWriter {
    database: Arc<Database>,
    /// The segments in the making, one for each thread that has come by.
    builders: Vec<Mutex<Option<Builder>>>,
    changes: Mutex<Changes>,
}

#[derive(Default)]
struct Changes {
    /// The last generation's catalog, once it is needed.
    catalog: Option<Catalog>,
    replaced: FxHashSet<FileKey>,
    written: Vec<Segment>,
}

impl ChunkWriter {
    pub fn new(database: Arc<Database>) -> Self {
        let builders = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { database, builders, changes: Mutex::default() }
    }

    pub fn put(&self, file: FileKey, chunks: &[ChunkText<'_>]) -> Result<()> {
        // Nobody searches a generation that is only tried out.
        if self.database.layer().is_some() {
            return Ok(());
        }
        lock(&self.changes).replaced.insert(file);
        if chunks.is_empty() {
            return Ok(());
        }
        let thread = rayon::current_thread_index().unwrap_or(0) % self.builders.len();
        let mut slot = lock(&self.builders[thread]);
        slot.get_or_insert_default().add(file, chunks);
        let full = slot.take_if(|builder| builder.is_full());
        full.map_or(Ok(()), |builder| self.write(builder))
    }

    pub fn flush_while(&self, is_spare: impl Fn() -> bool) -> Result<()> {
        let slots = self.builders.iter().take_while(|_| is_spare());
        slots.filter_map(|slot| lock(slot).take()).try_for_each(|builder| self.write(builder))
    }

    fn flush(&self) -> Result<()> {
        let builders: Vec<_> = self.builders.iter().filter_map(|slot| lock(slot).take()).collect();
        builders.into_par_iter().try_for_each(|builder| self.write(builder))
    }

    fn write(&self, builder: Builder) -> Result<()> {
        let id = {
            let mut changes = lock(&self.changes);
            let mut catalog = self.take_catalog(&mut changes)?;
            catalog.next_id += 1;
            changes.catalog.insert(catalog).next_id
        };
        let segment = builder.write(&self.database, id)?;
        lock(&self.changes).written.push(segment);
        Ok(())
    }

    fn take_catalog(&self, changes: &mut Changes) -> Result<Catalog> {
        changes.catalog.take().map_or_else(|| Catalog::load(&self.database), Ok)
    }

    /// Writes the next generation's catalog.
    pub fn finish(&self) -> Result<()> {
        self.flush()?;
        let mut changes = std::mem::take(&mut *lock(&self.changes));
        if changes.replaced.is_empty() {
            return Ok(());
        }
        let mut catalog = self.take_catalog(&mut changes)?;
        for span in catalog.segments.iter_mut().flat_map(|segment| &mut segment.spans) {
            span.live &= !changes.replaced.contains(&span.file);
        }
        for dead in catalog.segments.extract_if(.., |segment| segment.live_chunks() == 0) {
            dead.delete(&self.database)?;
        }
        if let Some(ids) = next_merge(&catalog.segments) {
            let parts: Vec<_> = catalog.segments.extract_if(.., |s| ids.contains(&s.id)).collect();
            catalog.next_id += 1;
            catalog.segments.push(self.merge(&parts, catalog.next_id)?);
        }
        catalog.segments.append(&mut changes.written);
        catalog.save(&self.database)
    }

    /// Replaces `parts` by one segment with their live chunks, in the same order.
    fn merge(&self, parts: &[Segment], id: u32) -> Result<Segment> {
        let mut builder = Builder::default();
        for part in parts {
            builder.add_live(&self.database, part)?;
            part.delete(&self.database)?;
        }
        builder.write(&self.database, id)
    }
}

/// The segments to merge next: some small ones of about one size, or one that is half dead.
fn next_merge(segments: &[Segment]) -> Option<Vec<u32>> {
    let mut tiers: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for segment in segments.iter().filter(|segment| segment.live_chunks() < LARGE_SEGMENT) {
        let tier = segment.live_chunks().max(16).ilog(MERGE_FACTOR);
        tiers.entry(tier).or_default().push(segment.id);
    }
    let crowded = tiers.into_values().find(|ids| ids.len() >= MERGE_FACTOR as usize);
    crowded.or_else(|| {
        let half_dead = segments.iter().find(|each| each.live_chunks() * 2 < each.chunks())?;
        Some(vec![half_dead.id])
    })
}
