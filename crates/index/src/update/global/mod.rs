//! The global phase: what flows against the imports, and so waits until every file is linked.
//!
//! It finds the implicit edges, runs the stale queries of the service analysis, assembles their
//! reports if any differs, joins tables and settings, and lays the result over each file's own graph.

mod data;
mod edges;
mod overlays;
mod queries;

use std::collections::BTreeMap;

use roadsign_model::{FileKey, Problem};
use roadsign_services::{Assembled, Report, SERVICES, TOPOLOGY, assemble};
use roadsign_store::{Shelf, fingerprint};
use serde::{Deserialize, Serialize};

use self::overlays::{Overlaid, Shared};
use super::changes::Changes;
use super::facts::Facts;
use super::{Project, Update};
use crate::Result;

/// The rows of [`Shelf::Global`].
const STATE_ROW: u64 = 0;
const IMPLICIT_ROW: u64 = 1;
const DATA_ROW: u64 = 2;
const DATABASES_ROW: u64 = 3;

/// What stands for `roadsign.toml` and routing files among those with a report. No file has so large a key.
const STATED: FileKey = FileKey(u32::MAX);

/// What the last run left for the next.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
struct State {
    /// A hash of the services' folders.
    services: u64,
    overlaid: Overlaid,
    /// What it added to the records of files.
    warnings: BTreeMap<FileKey, Vec<Problem>>,
}

impl Update<'_> {
    /// Brings the global layer in line with `changes`. If it read `roadsign.toml` again, it gives
    /// what that states in vain.
    pub(super) fn run_global(
        &self,
        project: &Project,
        facts: &Facts<'_>,
        mut changes: Changes,
    ) -> Result<Option<Vec<Problem>>> {
        let shelves = self.transaction.shelves();
        let old: State = shelves.load(Shelf::Global, STATE_ROW)?.unwrap_or_default();
        let mut new = old.clone();
        changes.relinked.sort_unstable();
        let implicit = self.implicit_edges(&project.layout, &mut changes)?;
        if changes.topology {
            let roots: Vec<_> =
                self.topology(project)?.services().iter().map(|it| &it.root).collect();
            new.services = fingerprint(&roots)?;
            changes.keys.push(TOPOLOGY);
            changes.keys.extend((new.services != old.services).then_some(SERVICES));
        }
        let reported = self.run_queries(project, facts, &implicit, &old.overlaid, &mut changes)?;
        let is_stale = changes.topology || reported.iter().any(|it| it.differs);
        let assemble = || is_stale.then(|| self.assemble(project)).transpose();
        let (assembled, data) = rayon::join(assemble, || self.data(project, &changes));
        let shared = Shared { implicit: &implicit, data: &data? };
        self.lay_overlays(facts, assembled?, shared, &changes.relinked, &mut new.overlaid)?;

        for each in reported.iter().filter(|it| it.file != STATED) {
            new.warnings.insert(each.file, each.problems.clone());
        }
        new.warnings.retain(|_, problems| !problems.is_empty());
        self.replace_warnings(&old, &new, &changes.relinked)?;
        if new != old {
            shelves.save(Shelf::Global, STATE_ROW, &new)?;
        }
        Ok(reported.into_iter().find(|it| it.file == STATED).map(|it| it.problems))
    }

    /// Puts all stored reports together, and stores the services and their drifts.
    fn assemble(&self, project: &Project) -> Result<Assembled> {
        let (layout, topology) = (&project.layout, self.topology(project)?);
        let mut reports = self.transaction.shelves().load_all::<Report>(Shelf::Reports)?;
        reports.sort_by_cached_key(|&(key, _)| {
            layout.id_of(FileKey(key as u32)).map_or(u32::MAX, |id| id.0)
        });
        let reports = reports.into_iter().map(|(_, report)| report).collect();
        let assembled = self.survive("linking services", || assemble(layout, topology, reports));
        self.transaction.put_topology(
            topology.services(),
            &topology.service_roles(),
            &assembled.drifts,
        )?;
        Ok(assembled)
    }

    /// Linking a file has taken its warnings out of its record.
    fn replace_warnings(&self, old: &State, new: &State, relinked: &[FileKey]) -> Result<()> {
        let mut files: Vec<_> = old.warnings.keys().chain(new.warnings.keys()).collect();
        files.sort_unstable();
        files.dedup();
        for file in files {
            let [before, after] =
                [old, new].map(|it| it.warnings.get(file).map_or(&[][..], Vec::as_slice));
            if before != after || relinked.binary_search(file).is_ok() {
                self.edit_problems(*file, |all| {
                    all.retain(|each| !before.contains(each));
                    all.extend_from_slice(after);
                })?;
            }
        }
        Ok(())
    }
}
