//! Runs the queries of the service analysis that read something that has changed, and stores each
//! one's result beside what it read.

use std::cmp::Reverse;

use rayon::prelude::*;
use roadsign_link::{FileId, is_test_path};
use roadsign_model::{FileKey, Problem};
use roadsign_services::{AskedSettings, Inputs, Offers, Report, Summary, Trail, World};
use roadsign_store::Shelf;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::STATED;
use super::edges::{Implicit, PlainEdges};
use super::overlays::Overlaid;
use crate::Result;
use crate::update::changes::{Changes, save_reads};
use crate::update::facts::Facts;
use crate::update::{Project, Update};

/// The shelves of one kind of query.
#[derive(Clone, Copy)]
struct Query {
    results: Shelf,
    reads: Shelf,
    settings: Shelf,
}

const SURVEY: Query =
    Query { results: Shelf::Surveys, reads: Shelf::SurveyReads, settings: Shelf::SurveySettings };
const REPORT: Query =
    Query { results: Shelf::Reports, reads: Shelf::ReportReads, settings: Shelf::ReportSettings };

/// A report that was made again.
pub struct Reported {
    pub file: FileKey,
    pub differs: bool,
    pub problems: Vec<Problem>,
}

impl Update<'_> {
    pub(super) fn run_queries(
        &self,
        project: &Project,
        facts: &Facts<'_>,
        implicit: &Implicit,
        overlaid: &Overlaid,
        changes: &mut Changes,
    ) -> Result<Vec<Reported>> {
        let to_survey = self.stale(SURVEY, project, changes)?;
        let mut to_report = self.stale(REPORT, project, changes)?;
        to_report.extend(changes.everything.then_some(STATED));
        if to_survey.is_empty() && to_report.is_empty() {
            return Ok(Vec::new());
        }
        let (layout, topology) = (&project.layout, self.topology(project)?);
        let plain = PlainEdges::new(self, implicit, overlaid, changes.relinked.clone());
        let edges = &|id| plain.reaching(id);
        let mut world = World::new(Inputs {
            layout,
            facts,
            topology,
            rules: self.rules,
            edges,
            implicit: &implicit.new,
        });
        let summaries: FxHashMap<_, (_, Summary)> = self.load_by_file(project, Shelf::Summaries)?;
        world.add_offers(summaries.values().map(|(file, summary)| (*file, &summary.offers)));

        let survey = |&key: &FileKey| {
            let needed = summaries.get(&key).filter(|(_, summary)| summary.needs_survey());
            let run = |(file, summary): &(_, _)| {
                self.survive("reading a file's services", || world.survey(*file, summary))
            };
            let (offers, trail) = needed.map(run).unwrap_or_default();
            Ok(self.replace::<Offers>(SURVEY, key, &offers, &trail)?.changed_to(&offers))
        };
        let offered: Vec<_> =
            to_survey.par_iter().with_max_len(1).map(survey).collect::<Result<_>>()?;
        let mut offered = Changes { keys: offered.concat(), ..Changes::default() };
        if !changes.everything {
            to_report.extend(offered.readers(self.transaction.shelves(), REPORT.reads)?);
        }
        to_report.sort_unstable();
        to_report.dedup();
        let surveys: FxHashMap<_, (_, Offers)> = self.load_by_file(project, SURVEY.results)?;
        world.add_offers(surveys.values().map(|(file, offers)| (*file, offers)));

        let report = |&key: &FileKey| {
            let (report, trail) =
                self.survive("reading a file's services", || match summaries.get(&key) {
                    _ if key == STATED => world.stated(),
                    Some((file, summary)) if summary.needs_report() => world.report(*file, summary),
                    _ => Default::default(),
                });
            let differs = self.replace::<Report>(REPORT, key, &report, &trail)? != report;
            Ok(Reported { file: key, differs, problems: report.problems })
        };
        // No thread must be left alone with a long one at the end. The longest are those with most to
        // read, and wrappers, which are read for each caller and are seldom in tests.
        to_report.sort_by_cached_key(|key| {
            summaries
                .get(key)
                .map(|(file, it)| (is_test_path(&layout.file(*file).path), Reverse(it.spots())))
        });
        let reported = to_report.iter().par_bridge().map(report).collect();
        plain.finish().and(reported)
    }

    /// The files whose stored result of `query` no longer holds, or that have yet to get one.
    fn stale(
        &self,
        query: Query,
        project: &Project,
        changes: &mut Changes,
    ) -> Result<Vec<FileKey>> {
        let shelves = self.transaction.shelves();
        let mut files = changes.readers(shelves, query.reads)?;
        files.extend(&changes.summaries);
        if changes.topology && !changes.everything {
            let topology = self.topology(project)?;
            let asked = shelves.load_all::<AskedSettings>(query.settings)?.into_par_iter();
            files.par_extend(
                asked.filter(|(_, it)| !it.hold_in(topology)).map(|(key, _)| FileKey(key as u32)),
            );
        }
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// The records of a shelf whose files are in the layout.
    fn load_by_file<T: DeserializeOwned>(
        &self,
        project: &Project,
        shelf: Shelf,
    ) -> Result<FxHashMap<FileKey, (FileId, T)>> {
        let all = self.transaction.shelves().load_all(shelf)?.into_iter();
        let keyed = all.map(|(key, record)| (FileKey(key as u32), record));
        Ok(keyed
            .filter_map(|(key, record)| Some((key, (project.layout.id_of(key)?, record))))
            .collect())
    }

    /// Stores a result with its trail, and gives the one that it replaces.
    fn replace<T>(&self, query: Query, file: FileKey, new: &T, trail: &Trail) -> Result<T>
    where
        T: Default + PartialEq + Serialize + DeserializeOwned,
    {
        let (shelves, row, is_first) = (self.transaction.shelves(), file.0.into(), self.is_first());
        let old: T =
            if is_first { None } else { shelves.load(query.results, row)? }.unwrap_or_default();
        if old != *new {
            shelves.set(query.results, row, Some(new).filter(|&it| *it != T::default()))?;
        }
        if !(is_first && trail.reads.is_empty()) {
            save_reads(shelves, query.reads, file, &trail.reads)?;
        }
        if !(is_first && trail.settings.is_empty()) {
            shelves.set(query.settings, row, Some(&trail.settings).filter(|it| !it.is_empty()))?;
        }
        Ok(old)
    }
}
