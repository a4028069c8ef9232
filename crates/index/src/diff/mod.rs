//! The graphs before and after a git diff.
//!
//! Each is the index after an ordinary update, which reads the diff's files from git and writes
//! to memory. So it costs what the same edit would, and equals a fresh index of that version.

mod edits;
mod lines;

use std::collections::BTreeMap;

use rayon::prelude::*;
use roadsign_store::{Comparison, Snapshot, Store};
use roadsign_topology::{PROJECT_FILE, ProjectConfig};

use self::edits::{Edit, Edits};
use crate::refresh::rules_of;
use crate::tree::{Replaced, Tree};
use crate::update::{Known, Update};
use crate::{Error, Index, Observer, Result, git};

impl Index {
    /// Compares the two ends of `spec`: `worktree` (all that is not committed, new files included),
    /// `staged`, a range such as `main..HEAD`, or a commit and the files as they are.
    pub fn compare(
        &self,
        snapshot: &Snapshot,
        spec: &str,
        observer: &dyn Observer,
    ) -> Result<Comparison> {
        let compared = self.pool()?.install(|| self.both_ends(snapshot, spec, observer));
        if let Err(Error::Store(damage @ roadsign_store::Error::Damaged(_))) = &compared {
            snapshot.report(damage.clone());
        }
        compared
    }

    /// The root's path from the top of its repository, with a final slash unless it is empty.
    pub fn place_in_repository(&self) -> String {
        let top = git::checkout_around(self.root()).map_or(self.root(), |(top, _)| top);
        let folders = self.root().iter().skip(top.iter().count());
        folders.map(|name| name.to_string_lossy() + "/").collect()
    }

    fn both_ends(&self, now: &Snapshot, spec: &str, observer: &dyn Observer) -> Result<Comparison> {
        let mut known = Known::new(now.generation(), Tree::load(now.shelves())?);
        let nested: Vec<_> = known.tree.checkouts().filter(|top| !top.is_empty()).collect();
        let Edits { changed, later, uncompared } = edits::gather(self.root(), &nested, spec)?;
        let [(changed, changes), (later, since)] = [changed, later].map(|edits| {
            let real = edits.into_par_iter().filter_map(|it| lines::change(&it).map(|by| (it, by)));
            real.unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let mut config = self.config()?;
        let mut undo =
            |from: &Snapshot, edits| self.undo(from, edits, &mut known, &mut config, observer);
        let head = (!later.is_empty()).then(|| undo(now, later)).transpose()?;
        let base = undo(head.as_ref().unwrap_or(now), changed)?;
        Ok(Comparison { changes, base, head, later: since, uncompared })
    }

    /// The graph as it was before `edits` led to `from`. `known` and `config` go back with it.
    fn undo(
        &self,
        from: &Snapshot,
        mut edits: Vec<Edit>,
        known: &mut Known,
        config: &mut ProjectConfig,
        observer: &dyn Observer,
    ) -> Result<Snapshot> {
        // A file that is left out after an edit, as in a sparse checkout, is left out before it too.
        edits.retain(|edit| match (&edit.old, &edit.new) {
            (Some(old), Some(new)) => old.path != new.path || known.tree.file(&new.path).is_some(),
            _ => true,
        });
        let (old, new): (Vec<_>, Vec<_>) = edits.into_iter().map(|it| (it.old, it.new)).unzip();
        let mut files: Replaced = BTreeMap::new();
        files.extend(new.into_iter().flatten().map(|version| (version.path, None)));
        files.extend(old.into_iter().flatten().map(|version| (version.path, Some(version.bytes))));
        // A change that mends the settings is judged by the mended ones.
        if let Some(earlier) = files.get(PROJECT_FILE).and_then(|it| settings(it.as_deref())) {
            *config = earlier;
        }
        let (store, rules) = (Store::over(from), &rules_of(config)?);
        let changed = known.tree.folders_with(&files, config);
        let (root, transaction) = (self.root(), store.begin()?);
        Update { root, replaced: &files, config, rules, observer, transaction }
            .run(known, changed)?;
        Ok(store.snapshot()?)
    }
}

fn settings(bytes: Option<&[u8]>) -> Option<ProjectConfig> {
    let Some(bytes) = bytes else { return Some(ProjectConfig::default()) };
    let config = ProjectConfig::parse(&roadsign_extract::text::decode(bytes)?).ok()?;
    rules_of(&config).is_ok().then(|| crate::index::without_secrets(config))
}
