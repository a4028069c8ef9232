//! Where a file and its lines are after a change.

use std::ops::Range;

use roadsign_model::{FileChange, Lines};
use rustc_hash::FxHashMap;

/// Lines that were replaced by others. Either range may be empty.
#[derive(Debug, PartialEq, Eq)]
struct Hunk {
    old: Range<u32>,
    new: Range<u32>,
}

pub struct Moves<'a>(FxHashMap<&'a str, (&'a FileChange, Vec<Hunk>)>);

/// What became of a line.
pub struct Fate {
    /// The line itself, or all that stand where it was.
    pub lines: Range<u32>,
    pub is_edited: bool,
}

impl<'a> Moves<'a> {
    pub fn new(changes: &'a [FileChange]) -> Self {
        let entry = |it: &'a FileChange| Some((it.old_path.as_deref()?, (it, hunks(it))));
        Self(changes.iter().filter_map(entry).collect())
    }

    pub fn change(&self, old_path: &str) -> Option<&'a FileChange> {
        self.0.get(old_path).map(|(change, _)| *change)
    }

    /// The file's new path, unless it is deleted.
    pub fn path<'p>(&self, old_path: &'p str) -> Option<&'p str>
    where
        'a: 'p,
    {
        self.change(old_path).map_or(Some(old_path), |change| change.new_path.as_deref())
    }

    pub fn line(&self, old_path: &str, line: u32) -> Fate {
        let hunks = self.0.get(old_path).map_or(&[][..], |(_, hunks)| hunks);
        let before = &hunks[..hunks.partition_point(|hunk| hunk.old.start <= line)];
        let moved = match before.last() {
            Some(hunk) if hunk.old.contains(&line) => {
                return Fate { lines: hunk.new.clone(), is_edited: true };
            }
            Some(hunk) => line - hunk.old.end + hunk.new.end,
            None => line,
        };
        Fate { lines: moved..moved + 1, is_edited: false }
    }
}

/// Pairs a change's old and new lines. As many lines stay the same between hunks on both sides.
fn hunks(change: &FileChange) -> Vec<Hunk> {
    let (mut old, mut new) = (&change.old_lines[..], &change.new_lines[..]);
    let (mut hunks, mut old_end, mut new_end) = (Vec::new(), 1, 1);
    let gap = |rest: &[Lines], end: u32| rest.first().map(|next| next.first - end);
    while let Some(same) = gap(old, old_end).into_iter().chain(gap(new, new_end)).min() {
        let take = |rest: &mut &[Lines], start: u32| match rest.split_first() {
            Some((next, after)) if next.first == start => {
                *rest = after;
                start..next.last + 1
            }
            _ => start..start,
        };
        let hunk =
            Hunk { old: take(&mut old, old_end + same), new: take(&mut new, new_end + same) };
        (old_end, new_end) = (hunk.old.end, hunk.new.end);
        hunks.push(hunk);
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_move_past_insertions_and_deletions() {
        let lines = |ranges: &[(u32, u32)]| {
            ranges.iter().map(|&(first, last)| Lines { first, last }).collect()
        };
        // Two lines are put first, the third is deleted, and the fifth becomes two.
        let changes = [FileChange {
            old_path: Some("a".into()),
            old_lines: lines(&[(3, 3), (5, 5)]),
            new_lines: lines(&[(1, 2), (6, 7)]),
            ..FileChange::default()
        }];
        let moves = Moves::new(&changes);
        let fates = [1, 2, 3, 4, 5, 6].map(|line| moves.line("a", line).lines);
        assert_eq!(fates, [3..4, 4..5, 5..5, 5..6, 6..8, 8..9]);
        assert_eq!(moves.line("b", 4).lines, 4..5);
    }
}
