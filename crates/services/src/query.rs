//! The two queries that are run for a file, and stored with all that they read.
//!
//! Each has a machine of its own, so no result depends on which thread came first, or on which
//! other queries were run again.

use roadsign_facts::DeclId;
use roadsign_link::FileId;
use roadsign_model::{FileKey, NodeId, Problem};
use serde::{Deserialize, Serialize};
use typed_arena::Arena;

use crate::code::Code;
use crate::finding::Finding;
use crate::machine::Machine;
use crate::reads::Trail;
use crate::recognisers::{RECOGNISERS, configured_routes, stated};
use crate::summary::{Offers, Summary};
use crate::world::World;

/// What one file says of routes and senders. They may stand in other files, such as a wrapper's callers.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    /// For the owner of each place, its id and those around it, up to the first symbol's.
    pub(crate) owners: Vec<((FileKey, DeclId), Vec<NodeId>)>,
    /// What the limits on work left unfinished, or what `roadsign.toml` states in vain.
    pub problems: Vec<Problem>,
}

impl Report {
    fn new(code: &mut Code<'_>, findings: Vec<Finding>, problems: Vec<Problem>) -> Self {
        let mut places: Vec<_> = findings.iter().filter_map(Finding::place).collect();
        places.sort_unstable_by_key(|place| (place.file, place.owner));
        places.dedup_by_key(|place| (place.file, place.owner));
        let handlers = findings.iter().filter_map(Finding::handler).map(|it| it.id.file());
        // A line number is stale after any edit above it.
        for file in places.iter().map(|place| place.file).chain(handlers) {
            code.ev.facts(code.file_of(file));
        }
        let owners = places.into_iter().map(|it| ((it.file, it.owner), code.ids_around(it)));
        Self { owners: owners.collect(), findings, problems }
    }
}

impl World<'_> {
    fn run<T>(
        &self,
        file: FileId,
        spots: usize,
        query: impl FnOnce(&mut Machine<'_>) -> T,
    ) -> (T, Trail) {
        let names = Arena::new();
        let mut machine = Machine::new(Code::new(self), &names, file, spots);
        let result = query(&mut machine);
        (result, machine.code.into_trail())
    }

    /// What `file` offers to the reports of others, beyond what its summary does. Give it a world
    /// that has the summaries' offers alone.
    pub fn survey(&self, file: FileId, summary: &Summary) -> (Offers, Trail) {
        self.run(file, summary.to_read.len(), |machine| {
            let (facts, mut offers) = (machine.code.ev.facts(file), Offers::default());
            for &(recogniser, spot) in &summary.to_survey {
                machine.assume(file, &[]);
                for key in RECOGNISERS[usize::from(recogniser)].survey(machine, file, spot) {
                    offers.add(facts, key, spot);
                }
            }
            offers
        })
    }

    /// What `file` says. Give it a world that has the surveys' offers too.
    pub fn report(&self, file: FileId, summary: &Summary) -> (Report, Trail) {
        self.run(file, summary.to_read.len(), |machine| {
            machine.code.ev.facts(file);
            let mut findings = Vec::new();
            for &(recogniser, spot) in &summary.to_read {
                machine.assume(file, &[]);
                findings.extend(RECOGNISERS[usize::from(recogniser)].read(machine, file, spot));
            }
            let problems = machine.unfinished(file);
            Report::new(&mut machine.code, findings, problems)
        })
    }

    /// What `roadsign.toml` and frameworks' routing files state, and what that rests on.
    pub fn stated(&self) -> (Report, Trail) {
        // Each question about a route names its own file.
        self.run(FileId(0), self.topology.configured_routes().len(), |machine| {
            let (mut findings, problems) = stated::read(&mut machine.code, self.topology.project());
            findings.extend(configured_routes::read(machine));
            Report::new(&mut machine.code, findings, problems)
        })
    }
}
