//! Turns what a caller names into two states of a checkout.

use std::collections::BTreeMap;

use super::Git;
use crate::{Error, Result};

const SHALLOW_CURE: &str = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";
/// The mode of a submodule in a tree.
pub(super) const GITLINK: &str = "160000";

/// One version of a checkout's files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum State {
    /// A commit or a tree, by its id.
    Commit(String),
    Staged,
    Worktree,
}

/// The states before and after a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub from: State,
    pub to: State,
}

impl Git {
    /// The ends of `worktree`, `staged`, a range, or all since a commit.
    pub fn span(&self, spec: &str) -> Result<Span> {
        let (from, to) = match (spec, spec.split_once("..")) {
            ("worktree", _) => (self.head()?, State::Worktree),
            ("staged", _) => (self.head()?, State::Staged),
            (_, None) => (self.commit(spec)?, State::Worktree),
            (_, Some((from, to))) => {
                let since_fork = to.strip_prefix('.');
                let (from, to) = (self.commit(from)?, self.commit(since_fork.unwrap_or(to))?);
                let from = if since_fork.is_some() { self.fork(spec, &from, &to)? } else { from };
                (from, State::Commit(to))
            }
        };
        Ok(Span { from: State::Commit(from), to })
    }

    /// The id of the commit that a revision names; the empty revision is `HEAD`.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let commit = format!("{revision}^{{commit}}");
        let id = self.run(&["rev-parse", "--verify", "--end-of-options", &commit]);
        let id = id.ok().map(|id| id.trim().to_owned());
        id.filter(|id| id.bytes().all(|digit| digit.is_ascii_hexdigit())).ok_or_else(|| {
            Error::Git(match self.is_shallow() {
                true => format!("`{revision}` is not a git revision in this shallow clone; {SHALLOW_CURE}"),
                false => format!(
                    "`{revision}` is not a git revision; give `worktree`, `staged`, a commit or a range such as `main..HEAD`"
                ),
            })
        })
    }

    fn fork(&self, spec: &str, one: &str, other: &str) -> Result<String> {
        let id = self.run(&["merge-base", one, other]).map_err(|_| {
            Error::Git(match self.is_shallow() {
                true => format!("`{spec}` has no merge base in this shallow clone; {SHALLOW_CURE}"),
                false => format!(
                    "`{spec}` has no merge base, as its ends share no history; two dots compare them as they are"
                ),
            })
        })?;
        Ok(id.trim().to_owned())
    }

    fn is_shallow(&self) -> bool {
        self.run(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|said| said.trim() == "true")
    }

    /// `HEAD`, or the empty tree before the first commit.
    fn head(&self) -> Result<String> {
        self.commit("").or_else(|_| self.empty_tree())
    }

    pub fn empty_tree(&self) -> Result<String> {
        Ok(self.run(&["hash-object", "-t", "tree", "--stdin"])?.trim().to_owned())
    }

    /// Those of `folders` that are submodules in a state, each with the state that it has there.
    pub fn submodules(&self, state: &State, folders: &[&str]) -> Result<BTreeMap<String, State>> {
        if folders.is_empty() {
            return Ok(BTreeMap::new());
        }
        let (listing, id_at): (&[&str], _) = match state {
            State::Commit(id) => (&["ls-tree", "-z", id, "--"], 2),
            State::Staged | State::Worktree => (&["ls-files", "-z", "--stage", "--"], 1),
        };
        let submodule = |record: &str| {
            let (fields, path) = record.split_once('\t')?;
            let id = fields.split(' ').nth(id_at).filter(|_| fields.starts_with(GITLINK))?;
            let pinned = || State::Commit(id.to_owned());
            Some((
                path.to_owned(),
                if *state == State::Worktree { State::Worktree } else { pinned() },
            ))
        };
        Ok(self.run(&[listing, folders].concat())?.split('\0').filter_map(submodule).collect())
    }
}
