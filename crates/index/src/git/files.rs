//! Lists the files that differ between two states of a checkout.

use super::revisions::GITLINK;
use super::{Git, State};
use crate::Result;

/// One side of a changed file.
pub struct Side {
    pub path: String,
    /// Its blob; none for the file in the working tree.
    pub blob: Option<String>,
}

/// A file before and after.
pub type Pair = (Option<Side>, Option<Side>);

#[derive(Default)]
pub struct Differences {
    /// Git goes by time stamps for the working tree, so some of these may be the same.
    pub files: Vec<Pair>,
    /// The submodules that are at another commit.
    pub submodules: Vec<String>,
}

impl Git {
    /// What differs between a state and a later one: commits, the index, the working tree.
    pub fn differences(&self, from: &State, to: &State) -> Result<Differences> {
        let command: &[&str] = match (from, to) {
            _ if from == to => return Ok(Differences::default()),
            (State::Commit(from), State::Commit(to)) => &["diff-tree", "-r", from, to],
            (State::Commit(from), State::Staged) => &["diff-index", "--cached", from],
            (State::Commit(from), State::Worktree) => &["diff-index", from],
            // A conflict is named once, and not compared with either of its sides.
            _ => &["diff-files", "-0"],
        };
        // To see whether a submodule is dirty, git would run in it with its own filters.
        let options =
            ["--raw", "-z", "-M", "--no-abbrev", "--relative", "--ignore-submodules=dirty"];
        let raw = self.run(&[&command[..1], &options, &command[1..], &["--"]].concat())?;
        let mut differences = parse_raw(&raw, from, to);
        if *to == State::Worktree {
            let untracked = self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
            // A final slash marks a repository of its own.
            let files = untracked.split_terminator('\0').filter(|path| !path.ends_with('/'));
            let added = |path: &str| (None, Some(Side { path: path.into(), blob: None }));
            differences.files.extend(files.map(added));
        }
        Ok(differences)
    }
}

/// Reads records of the form `:MODE MODE BLOB BLOB STATUS\0PATH\0`, where a rename has two paths.
fn parse_raw(output: &str, from: &State, to: &State) -> Differences {
    let (mut fields, mut differences) = (output.split('\0'), Differences::default());
    while let (Some(record), Some(old_path)) = (fields.next(), fields.next()) {
        let record: Vec<_> = record.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old_blob, new_blob, status] = record[..] else { break };
        let new_path = if status.starts_with(['R', 'C']) { fields.next() } else { None };
        let new_path = new_path.unwrap_or(old_path);
        let side = |mode: &str, blob: Option<&str>, path: &str| {
            let is_regular = mode.starts_with("100");
            is_regular.then(|| Side { path: path.to_owned(), blob: blob.map(str::to_owned) })
        };
        // In search of renames git hashes files of the working tree, and does not store them.
        let new_blob = (*to != State::Worktree).then_some(new_blob);
        let old = side(old_mode, Some(old_blob), old_path);
        match status {
            // A conflicted file has no one staged text, so the working tree's stands for it.
            "U" if *from == State::Staged => {}
            "U" => differences.files.push((old, side("100", None, new_path))),
            _ => differences.files.push((old, side(new_mode, new_blob, new_path))),
        }
        if [old_mode, new_mode].contains(&GITLINK) {
            differences.submodules.push(new_path.to_owned());
        }
    }
    differences
}
