//! Links files in parallel, and records what each one read so that an edit can find its readers.

use rayon::prelude::*;
use roadsign_link::{Evaluator, FactSource, FileId, Linked, MethodSets, ReadKey, link_file};
use roadsign_model::mentions::{Mentions, Omission};
use roadsign_model::{EdgeType, FileKey, Fragment, Problem, UnresolvedReason};
use roadsign_services::{Summary, changed_with_edges, summarise};
use roadsign_store::{CallCounts, Error, FileRecord, Shelf};
use rustc_hash::FxHashMap;

use super::Update;
use super::changes::{Changes, save_reads};
use super::facts::Facts;
use super::files::Outcome;

use crate::observer::Progress;
use crate::panics::guarded;
use crate::{Phase, Result};

/// Larger files are linked first, so that no thread is left alone with one at the end.
const HUGE_BYTES: u32 = 200_000;

impl Update<'_> {
    /// The `given` files, and those that read something that has changed.
    pub(super) fn files_to_link(
        &self,
        facts: &Facts<'_>,
        given: impl Iterator<Item = FileKey>,
        changes: &mut Changes,
    ) -> Result<Vec<FileId>> {
        if changes.everything {
            return Ok(facts.all().collect());
        }
        let shelves = self.transaction.shelves();
        let tables = changes.readers(shelves, Shelf::WildcardReads)?;
        changes.keys.extend(tables.into_iter().map(ReadKey::wildcards));
        let files = given.chain(changes.readers(shelves, Shelf::LinkReads)?);
        let mut ids: Vec<_> = files.filter_map(|key| facts.layout.id_of(key)).collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    pub(super) fn link(
        &self,
        facts: &Facts<'_>,
        files: &[FileId],
        outcomes: &[Outcome],
    ) -> Result<Changes> {
        let progress = Progress::start(self.observer, Phase::Linking, files.len());
        let records: FxHashMap<_, _> =
            outcomes.iter().filter_map(|it| Some((it.key, it.record.as_deref()?))).collect();
        let link = |&file: &FileId| {
            let changes =
                self.link_one(facts, file, records.get(&facts.layout.file(file).key).copied())?;
            progress.step().map(|()| changes)
        };
        let is_huge = |file: &&FileId| {
            let record = records.get(&facts.layout.file(**file).key);
            record.is_some_and(|it| it.bytes > HUGE_BYTES)
        };
        let in_turn = files.iter().filter(is_huge).chain(files.iter().filter(|it| !is_huge(it)));
        let all = in_turn.par_bridge().map(link);
        all.try_reduce(Changes::default, |one, other| Ok(one.with(other)))
    }

    /// Links a file and stores the result. It has a new `record` if it was edited.
    fn link_one(
        &self,
        facts: &Facts<'_>,
        file: FileId,
        record: Option<&FileRecord>,
    ) -> Result<Changes> {
        let is_edited = record.is_some();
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
        let summary = guarded(|| summarise(&mut evaluator, file, self.rules)).map_err(&mut report);
        let mut linked = linked.unwrap_or_default();
        let notes =
            guarded(|| roadsign_data::of_source(&mut evaluator, file, &mut linked)).map_err(report);
        let Linked { fragment, method_sets, mentions, mut libraries, .. } = linked;
        libraries.retain(|it| !self.rules.cover(facts.layout.file(file).language, it));
        record.omissions = libraries.into_iter().map(Omission::Library).collect();
        record.problems.extend(evaluator.problem());
        record.calls = count_calls(&fragment);
        record.symbols = fragment.nodes.len() as u32;

        let summary = summary.unwrap_or_default();
        let mut changes = self.hand_over(key, &fragment, &summary, &method_sets)?;
        changes.summaries.extend((is_edited && !summary.is_empty()).then_some(key));
        changes.relinked.push(key);
        changes.noted.extend(self.replace_notes(key, &notes.unwrap_or_default())?.then_some(key));
        save_reads(self.transaction.shelves(), Shelf::LinkReads, key, &evaluator.into_reads())?;
        self.transaction.put_graph(key, &fragment)?;
        self.transaction.put_mentions(key, &mentions)?;
        self.transaction.put_file(&record)?;
        Ok(changes)
    }

    /// Stores what a file gives to the global phase, and says how that and its edges have changed.
    fn hand_over(
        &self,
        file: FileKey,
        graph: &Fragment,
        summary: &Summary,
        method_sets: &MethodSets,
    ) -> Result<Changes> {
        let (shelves, row, mut changes) =
            (self.transaction.shelves(), file.0.into(), Changes::default());
        let (mut old_summary, mut old_sets) = (Summary::default(), MethodSets::default());
        if !self.is_first() {
            old_summary = shelves.load(Shelf::Summaries, row)?.unwrap_or_default();
            old_sets = shelves.load(Shelf::MethodSets, row)?.unwrap_or_default();
            changes.keys = changed_with_edges(&self.plain_graph(file)?.edges, &graph.edges);
            changes.keys.extend(old_summary.offers.changed_to(&summary.offers));
        }
        if old_summary != *summary {
            shelves.set(Shelf::Summaries, row, Some(summary).filter(|it| !it.is_empty()))?;
            changes.summaries.push(file);
        }
        if old_sets != *method_sets {
            shelves.set(Shelf::MethodSets, row, Some(method_sets).filter(|it| !it.is_empty()))?;
            changes.method_sets = true;
        }
        Ok(changes)
    }

    /// Removes all that linking stored for a file that is source no more.
    pub(super) fn unlink(&self, file: FileKey) -> Result<Changes> {
        let changes = self.hand_over(
            file,
            &Fragment::default(),
            &Summary::default(),
            &MethodSets::default(),
        )?;
        self.transaction.put_graph(file, &Fragment::default())?;
        self.transaction.put_mentions(file, &Mentions::default())?;
        for shelf in [Shelf::LinkReads, Shelf::WildcardReads, Shelf::Overlays] {
            self.transaction.shelves().remove(shelf, file.0.into())?;
        }
        Ok(changes)
    }
}

fn count_calls(fragment: &Fragment) -> CallCounts {
    let resolved =
        fragment.edges.iter().filter(|edge| edge.edge_type == EdgeType::Calls).count() as u32;
    let mut counts = CallCounts { resolved, unresolved: 0, external: fragment.external_calls };
    for site in &fragment.unresolved {
        match site.reason {
            UnresolvedReason::MissingModule | UnresolvedReason::UnreadQuery => {}
            UnresolvedReason::LibraryResult => counts.external += 1,
            _ => counts.unresolved += 1,
        }
    }
    counts
}
