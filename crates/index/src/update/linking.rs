//! Links files in parallel, and records what each one read so that an edit can find its readers.

use rayon::prelude::*;
use roadsign_link::{
    Evaluator, FactSource, FileId, Layout, Linked, MethodSets, ReadKey, link_file,
};
use roadsign_model::mentions::{Mentions, Omission};
use roadsign_model::{EdgeType, FileKey, Fragment, Problem, UnresolvedReason};
use roadsign_services::{Summary, summarise};
use roadsign_store::{CallCounts, Error, FileRecord, Shelf};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Update;
use super::facts::Facts;
use super::files::Outcome;
use super::global::Global;
use crate::observer::Progress;
use crate::panics::guarded;
use crate::{Phase, Result};

/// What one file hands to the global phase.
pub type Summaries = (Summary, MethodSets);

pub struct Relinked {
    pub files: FxHashSet<FileKey>,
    /// Whether anything changed that the global phase was given or asked for.
    pub matters_globally: bool,
}

impl Update<'_> {
    /// The changed source files, and those that read something that has changed.
    pub(super) fn readers_of(&self, layout: &Layout, outcomes: &[Outcome]) -> Result<Vec<FileId>> {
        let mut changed: Vec<u32> =
            outcomes.iter().flat_map(|it| &it.changed_keys).map(|key| key.0).collect();
        changed.sort_unstable();
        changed.dedup();
        let mut files: Vec<_> =
            outcomes.iter().filter(|it| it.record.is_some()).map(|it| it.key).collect();
        if !changed.is_empty() {
            self.transaction.shelves().scan_bytes(Shelf::Reads, |file, reads| {
                if meet(reads.as_chunks().0, &changed) {
                    files.push(FileKey(file as u32));
                }
            })?;
        }
        let mut ids: Vec<_> = files.into_iter().filter_map(|key| layout.id_of(key)).collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    pub(super) fn link(
        &self,
        facts: &Facts<'_>,
        files: &[FileId],
        outcomes: &[Outcome],
        global: &Global,
    ) -> Result<Relinked> {
        let progress = Progress::start(self.observer, Phase::Linking, files.len());
        let records: FxHashMap<_, _> =
            outcomes.iter().filter_map(|it| Some((it.key, it.record.as_ref()?))).collect();
        let link = |&file: &FileId| {
            let matters = self.link_one(
                facts,
                file,
                records.get(&facts.layout.file(file).key).copied(),
                global,
            )?;
            progress.step().map(|()| matters)
        };
        let matters_globally =
            files.par_iter().with_max_len(4).map(link).try_reduce(|| false, |a, b| Ok(a || b))?;
        let files = files.iter().map(|&file| facts.layout.file(file).key).collect();
        Ok(Relinked { files, matters_globally })
    }

    /// Links a file and stores the result. Says whether the global phase must run again.
    fn link_one(
        &self,
        facts: &Facts<'_>,
        file: FileId,
        record: Option<&FileRecord>,
        global: &Global,
    ) -> Result<bool> {
        let key = facts.layout.file(file).key;
        let mut record = match record {
            Some(record) => record.clone(),
            None => self
                .transaction
                .file(key)?
                .ok_or_else(|| Error::Damaged("a file has no record".into()))?,
        };
        record.problems = facts.facts(file).map(|facts| facts.problems.clone()).unwrap_or_default();

        let mut evaluator = Evaluator::new(facts.layout, facts);
        let mut report = |message| record.problems.push(Problem { line: None, message });
        let linked = guarded(|| link_file(&mut evaluator, file, &[])).map_err(&mut report);
        let summary = guarded(|| summarise(&mut evaluator, file, self.rules)).map_err(report);
        let Linked { fragment, method_sets, mentions, mut libraries } = linked.unwrap_or_default();
        libraries.retain(|it| !self.rules.cover(facts.layout.file(file).language, it));
        record.omissions = libraries.into_iter().map(Omission::Library).collect();
        record.problems.extend(evaluator.problem());
        record.calls = count_calls(&fragment);
        record.symbols = fragment.nodes.len() as u32;

        let new_edges = self.changes_what_was_asked(global, key, &fragment)?;
        let new_summaries = self.put_summaries(key, (summary.unwrap_or_default(), method_sets))?;
        let reads = evaluator.into_reads().into_iter().flat_map(|ReadKey(key)| key.to_le_bytes());
        self.transaction.shelves().save_bytes(Shelf::Reads, key.0.into(), reads.collect())?;
        self.transaction.put_graph(key, &fragment)?;
        self.transaction.put_mentions(key, &mentions)?;
        self.transaction.put_file(&record)?;
        Ok(new_edges || new_summaries)
    }

    /// Says whether they differ from the stored ones.
    fn put_summaries(&self, file: FileKey, new: Summaries) -> Result<bool> {
        let (shelves, row) = (self.transaction.shelves(), file.0.into());
        let old = if self.is_first() {
            None
        } else {
            shelves.load::<Summaries>(Shelf::Summaries, row)?
        };
        if old.unwrap_or_default() == new {
            return Ok(false);
        }
        match new.0.is_empty() && new.1.is_empty() {
            true => shelves.remove(Shelf::Summaries, row)?,
            false => shelves.save(Shelf::Summaries, row, &new)?,
        }
        Ok(true)
    }

    /// Removes all that linking stored for a file that is source no more.
    pub(super) fn unlink(&self, file: FileKey) -> Result<()> {
        self.transaction.put_graph(file, &Fragment::default())?;
        self.transaction.put_mentions(file, &Mentions::default())?;
        for shelf in [Shelf::Reads, Shelf::Summaries, Shelf::Overlays] {
            self.transaction.shelves().remove(shelf, file.0.into())?;
        }
        Ok(())
    }
}

/// Whether two sorted lists share a key.
fn meet(reads: &[[u8; 4]], changed: &[u32]) -> bool {
    let read = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes);
    if changed.len() < reads.len() {
        changed.iter().any(|key| reads.binary_search_by_key(key, read).is_ok())
    } else {
        reads.iter().any(|bytes| changed.binary_search(&read(bytes)).is_ok())
    }
}

fn count_calls(fragment: &Fragment) -> CallCounts {
    let resolved =
        fragment.edges.iter().filter(|edge| edge.edge_type == EdgeType::Calls).count() as u32;
    let mut counts = CallCounts { resolved, unresolved: 0, external: fragment.external_calls };
    for site in &fragment.unresolved {
        match site.reason {
            UnresolvedReason::MissingModule => {}
            UnresolvedReason::LibraryResult => counts.external += 1,
            _ => counts.unresolved += 1,
        }
    }
    counts
}
