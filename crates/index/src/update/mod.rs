//! One update, from the changed folders to a committed generation.

mod changes;
mod chunking;
mod facts;
mod files;
mod global;
mod linking;
mod packages;
mod plan;
mod project;

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;
use roadsign_extract::may_shape_the_graph;
use roadsign_model::{FileKey, Problem};
use roadsign_services::Rules;
use roadsign_store::{Shelf, Transaction};
use roadsign_topology::{PROJECT_FILE, ProjectConfig};
use rustc_hash::FxHashSet;

use self::changes::Changes;
use self::facts::Facts;
use self::files::Outcome;

use self::plan::Plan;
pub use self::project::Project;
use crate::observer::proceed;
use crate::panics::guarded;
use crate::tree::{Changed, Replaced, Stamp, Tree};
use crate::{Observer, Phase, Refresh, Result};

/// What is kept in memory of one generation, so that the next update need not load it.
#[derive(Default)]
pub struct Known {
    pub generation: u64,
    pub tree: Tree,
    project: Option<Project>,
}

impl Known {
    pub fn new(generation: u64, tree: Tree) -> Self {
        Self { generation, tree, project: None }
    }
}

/// An update in progress.
pub struct Update<'a> {
    pub root: &'a Path,
    pub replaced: &'a Replaced,
    pub config: &'a ProjectConfig,
    pub rules: &'a Rules,
    pub observer: &'a dyn Observer,
    pub transaction: Transaction,
}

impl Update<'_> {
    /// Brings `known` and the store in line with the changed folders. After a failure the store
    /// is as it was, and `known` must be dropped.
    pub fn run(self, known: &mut Known, changed: Changed) -> Result<Refresh> {
        let plan = Plan::new(&mut known.tree, changed);
        let (code, prose): (Vec<_>, Vec<_>) =
            plan.to_read.iter().partition(|file| may_shape_the_graph(&file.path));
        let mut outcomes = self.remove(&plan.removed)?;
        outcomes.extend(self.read(&code, Phase::Parsing)?);
        settle(&mut known.tree, &outcomes);

        // Text files fill the threads that the global phase leaves idle.
        let fill = || self.read(&prose, Phase::Joining);
        let (relinked, texts) = if plan.new_config || outcomes.iter().any(Outcome::touches_graph) {
            self.update_graph(known, &mut outcomes, plan.new_config, fill)?
        } else {
            (0, fill()?)
        };
        settle(&mut known.tree, &texts);
        outcomes.extend(texts);

        self.observer.progress(Phase::Writing, 0, 0);
        let changed = outcomes.iter().filter(|outcome| outcome.changed).count();
        if changed > 0 || plan.new_config || plan.changes_tree(&known.tree) {
            self.save_tree(&known.tree, &plan, &outcomes)?;
            proceed(self.observer)?;
            known.generation = self.transaction.commit()?;
        }
        Ok(Refresh { changed, relinked, ..Refresh::default() })
    }

    fn is_first(&self) -> bool {
        self.transaction.follows() == 0
    }

    /// Runs one step. If it panics, the user is told and the index goes without its result.
    fn survive<T: Default>(&self, step: &str, work: impl FnOnce() -> T) -> T {
        guarded(work).unwrap_or_else(|panic| {
            self.observer.notice(&format!("the index is incomplete: {step} failed ({panic})"));
            T::default()
        })
    }

    fn edit_problems(&self, file: FileKey, edit: impl FnOnce(&mut Vec<Problem>)) -> Result<()> {
        let Some(mut record) = self.transaction.file(file)? else { return Ok(()) };
        edit(&mut record.problems);
        Ok(self.transaction.put_file(&record)?)
    }

    /// Links what must be linked, then runs the global phase beside `fill`.
    fn update_graph<T: Send>(
        &self,
        known: &mut Known,
        outcomes: &mut [Outcome],
        new_config: bool,
        fill: impl FnOnce() -> Result<T> + Send,
    ) -> Result<(usize, T)> {
        let shelves = self.transaction.shelves();
        let mut changes = Changes { everything: new_config, ..Changes::default() };
        for more in outcomes.iter_mut().filter_map(|it| it.changes.take()) {
            changes = changes.with(*more);
        }
        let project = Project::update(known.project.take(), shelves, outcomes, &mut changes)?;
        let project = &*known.project.insert(project);
        let facts = Facts::new(&project.layout, &known.tree, shelves, outcomes);

        let members = packages::changed_members(&project.layout, outcomes, &mut changes);
        // A file has no edge to itself that would show whether it imports its own package.
        let neighbours = members.iter().map(|it| it.neighbour);
        let edited = outcomes.iter().filter(|it| it.record.is_some()).map(|it| it.key);
        let files = self.files_to_link(&facts, edited.chain(neighbours), &mut changes)?;
        let (written, linked) =
            rayon::join(|| shelves.write_out(Shelf::Facts), || self.link(&facts, &files, outcomes));
        written?;
        let mut changes = changes.with(linked?);
        changes.keys.extend(self.patch_importers(&members, &changes.relinked)?);
        let joined = OnceLock::new();
        let run_global = || joined.set(self.run_global(project, &facts, changes));
        // So does the search index. What is left of it fills those that the commit leaves idle.
        let fill = || {
            let filled = fill()?;
            self.transaction.write_ahead(|| joined.get().is_none())?;
            Result::Ok(filled)
        };
        let (_, filled) = rayon::join(run_global, fill);
        let joined = joined.into_inner().unwrap_or(Ok(None));
        let (problems, filled) = (joined?, filled?);
        facts.finish()?;
        if let (Some(problems), Some(settings)) = (problems, known.tree.file(PROJECT_FILE)) {
            self.edit_problems(settings.key, |all| *all = problems)?;
        }
        Ok((files.len(), filled))
    }

    /// Stores the changed folders, and drops the facts that no file has any more.
    fn save_tree(&self, tree: &Tree, plan: &Plan, outcomes: &[Outcome]) -> Result<()> {
        let shelves = self.transaction.shelves();
        plan.folders().par_bridge().try_for_each(|path| tree.save(shelves, path))?;
        self.transaction.put_tree(tree.file_count(), &tree.skipped_folders())?;
        let mut unused: FxHashSet<u64> = outcomes.iter().filter_map(|it| it.old_facts).collect();
        if !unused.is_empty() {
            for hash in tree.files().filter_map(|(_, entry)| entry.hash) {
                unused.remove(&hash);
            }
        }
        Ok(unused.into_iter().try_for_each(|hash| shelves.remove(Shelf::Facts, hash))?)
    }
}

/// Notes in the tree what each file was found to hold.
fn settle(tree: &mut Tree, outcomes: &[Outcome]) {
    for outcome in outcomes.iter().filter(|outcome| outcome.hash.is_some()) {
        let Some(entry) = tree.file_mut(&outcome.path) else { continue };
        entry.hash = outcome.hash;
        if outcome.try_again {
            entry.stamp = Stamp::default();
        }
    }
}
