//! Gathers a diff's files from every checkout under the root: its own, its submodules, and
//! repositories that merely lie in it.

use std::path::Path;

use roadsign_extract::{FileClass, classify};

use crate::git::{Git, Pair, Side, Span, State, checkout_around};
use crate::{Error, Result, reading};

/// A file as it is in one state.
pub struct Version {
    pub path: String,
    pub bytes: Vec<u8>,
}

/// A file before and after.
pub struct Edit {
    pub old: Option<Version>,
    pub new: Option<Version>,
}

#[derive(Default)]
pub struct Edits {
    /// What the diff changes.
    pub changed: Vec<Edit>,
    /// What differs between its end and the working tree.
    pub later: Vec<Edit>,
    /// The folders whose changes cannot be seen.
    pub uncompared: Vec<String>,
}

/// `nested` are the tops of the checkouts below the root, sorted, each with a final slash.
pub fn gather(root: &Path, nested: &[&str], spec: &str) -> Result<Edits> {
    let mut gatherer = Gatherer { root, nested, spec, edits: Edits::default() };
    if nested.is_empty() || checkout_around(root).is_some() {
        let git = Git::at(root)?;
        gatherer.visit("", &git, &git.span(spec)?)?;
        return Ok(gatherer.edits);
    }
    // A branch or a commit may well be in only some of the repositories.
    let (tops, mut failures) = (gatherer.tops_in(""), Vec::new());
    for &top in &tops {
        let git = gatherer.git_at(top)?;
        match git.span(spec) {
            Ok(span) => gatherer.visit(top, &git, &span)?,
            Err(error) => failures.push((top, error)),
        }
    }
    if failures.len() == tops.len() {
        let (top, error) = failures.remove(0);
        return Err(within(top, &error));
    }
    let lacking = failures.iter().map(|(top, _)| top.trim_end_matches('/').to_owned());
    gatherer.edits.uncompared.extend(lacking);
    Ok(gatherer.edits)
}

fn within(top: &str, error: &Error) -> Error {
    Error::Git(format!("in {top}: {error}"))
}

struct Gatherer<'a> {
    root: &'a Path,
    nested: &'a [&'a str],
    spec: &'a str,
    edits: Edits,
}

impl<'a> Gatherer<'a> {
    fn git_at(&self, top: &str) -> Result<Git> {
        Git::at(&self.root.join(top)).map_err(|error| within(top, &error))
    }

    /// The checkouts that lie directly in the one at `top`.
    fn tops_in(&self, top: &str) -> Vec<&'a str> {
        let mut inside: Vec<_> = self.nested.to_vec();
        inside.retain(|each| each.starts_with(top) && *each != top);
        inside.dedup_by(|inner, outer| inner.starts_with(*outer));
        inside
    }

    fn visit(&mut self, top: &str, git: &Git, span: &Span) -> Result<()> {
        let changed = git.differences(&span.from, &span.to)?;
        self.edits.changed.extend(self.read(top, git, changed.files)?);
        let later = git.differences(&span.to, &State::Worktree)?;
        self.edits.later.extend(self.read(top, git, later.files)?);

        let tops = self.tops_in(top);
        let folders: Vec<_> = tops.iter().map(|it| it[top.len()..].trim_end_matches('/')).collect();
        let absent = changed.submodules.iter().filter(|it| !folders.contains(&it.as_str()));
        self.edits.uncompared.extend(absent.map(|folder| [top, folder].concat()));
        let mut before = git.submodules(&span.from, &folders)?;
        let mut after = git.submodules(&span.to, &folders)?;
        for (top, folder) in tops.into_iter().zip(folders) {
            let ends = (before.remove(folder), after.remove(folder));
            let is_uncommitted = matches!(self.spec, "worktree" | "staged");
            if ends == (None, None) && !is_uncommitted {
                continue;
            }
            let inner = self.git_at(top)?;
            let span = match ends {
                (None, None) => inner.span(self.spec)?,
                (from, to) => Span { from: held(&inner, top, from)?, to: held(&inner, top, to)? },
            };
            self.visit(top, &inner, &span)?;
        }
        Ok(())
    }

    fn read(&self, top: &str, git: &Git, pairs: Vec<Pair>) -> Result<Vec<Edit>> {
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        let mut blobs = git.blobs()?;
        let mut version = |side: Option<Side>| -> Result<Option<Version>> {
            let Some(Side { path, blob }) = side else { return Ok(None) };
            let path = [top, &path].concat();
            let bytes = match blob {
                _ if classify(&path) == FileClass::PathOnly => Vec::new(),
                Some(blob) => blobs.read(&blob, &path)?,
                None => reading::bytes_in(self.root, &path).unwrap_or_default(),
            };
            Ok(Some(Version { path, bytes }))
        };
        let edit = |(old, new)| Ok(Edit { old: version(old)?, new: version(new)? });
        pairs.into_iter().map(edit).collect()
    }
}

/// The state that a submodule is pinned to, if it has that commit. Where it is absent, it is empty.
fn held(git: &Git, top: &str, state: Option<State>) -> Result<State> {
    match state {
        None => Ok(State::Commit(git.empty_tree()?)),
        Some(State::Commit(id)) => git.commit(&id).map(State::Commit).map_err(|_| {
            Error::Git(format!(
                "the submodule {top} does not have the commit {id}; run `git fetch` in it, with `--unshallow` if it is shallow"
            ))
        }),
        Some(state) => Ok(state),
    }
}
