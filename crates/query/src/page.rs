//! Decides which results are worth building for a page, and sums up those that are not.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use roadsign_model::{Call, FileKey, Group};
use rustc_hash::FxHashMap;

use crate::graph::Nodes;

/// Few results print in less than this many bytes.
const SHORT_RESULT: usize = 70;
/// What a result with its line of source usually prints in.
const USUAL_RESULT: usize = 150;
const MOST_GROUPS: usize = 8;

/// The items that the call's page can hold, of all those in order.
pub fn of<'a, T>(call: &Call, items: &'a [T]) -> &'a [T] {
    at_most(call, items, usize::MAX)
}

/// Like [`of`], for a tool that shows only a few results unless the call has a limit.
pub fn at_most<'a, T>(call: &Call, items: &'a [T], usual: usize) -> &'a [T] {
    let wanted = call.limit.map_or(usual, |limit| limit as usize);
    let rest = items.get(call.offset as usize..).unwrap_or_default();
    &rest[..rest.len().min(wanted).min(call.budget_bytes() / SHORT_RESULT)]
}

/// Builds the results of the call's page until they would fill it, since each may read a file.
pub fn fill<T, R>(
    call: &Call,
    items: &[T],
    build: impl Fn(&T) -> Option<R>,
    printed: impl Fn(&R) -> [&str; 3],
) -> Vec<R> {
    let mut spent = 0;
    let is_affordable = |result: &R| {
        let had_room = spent <= call.budget_bytes();
        spent += printed(result).map(str::len).iter().sum::<usize>();
        had_room
    };
    of(call, items).iter().filter_map(build).take_while(is_affordable).collect()
}

/// How many results are likely to fit in the call's budget.
pub fn room(call: &Call) -> usize {
    call.budget_bytes() / USUAL_RESULT
}

/// Reorders sorted items so that the first `room` hold a fair share of each section.
///
/// A section with few items passes its share on. Both the shares and the rest keep their order.
pub fn share_out<T, S: Ord>(items: Vec<T>, room: usize, section: impl Fn(&T) -> S) -> Vec<T> {
    let mut seen = BTreeMap::new();
    let turn = |item: &T| *seen.entry(section(item)).and_modify(|turn| *turn += 1).or_insert(0);
    let turns: Vec<usize> = items.iter().map(turn).collect();
    let rounds = (1..room.min(items.len() + 2)).take_while(|&rounds| {
        seen.values().map(|last| (last + 1).min(rounds)).sum::<usize>() <= room
    });
    let rounds = rounds.last().unwrap_or(1);
    let (first, rest): (Vec<_>, Vec<_>) =
        items.into_iter().zip(turns).partition(|(_, turn)| *turn < rounds);
    first.into_iter().chain(rest).map(|(item, _)| item).collect()
}

/// Where the results of a long answer are: the largest of the shallowest folders that part them.
pub fn groups(nodes: &Nodes, call: &Call, files: impl Iterator<Item = FileKey>) -> Vec<Group> {
    let mut per_file: FxHashMap<FileKey, u32> = FxHashMap::default();
    files.for_each(|file| *per_file.entry(file).or_default() += 1);
    if call.offset > 0 || per_file.values().sum::<u32>() as usize <= room(call) {
        return Vec::new();
    }
    let paths: Vec<_> = per_file.iter().map(|(&file, &count)| (nodes.path(file), count)).collect();
    let mut groups = split(&paths, MOST_GROUPS);
    groups.truncate(MOST_GROUPS);
    groups
}

/// Sums weights by folder, opening the heaviest until `wanted` parts it or it no longer dominates.
pub fn split(paths: &[(String, u32)], wanted: usize) -> Vec<Group> {
    let total: u32 = paths.iter().map(|(_, weight)| weight).sum();
    let mut groups = vec![Group { file: String::new(), count: total }];
    while let Some(folder) =
        groups.first().filter(|it| it.file.is_empty() || it.file.ends_with('/'))
        && (folder.count > total / 2 || groups.len() < wanted / 2)
    {
        let folder = groups.remove(0).file;
        let mut children: BTreeMap<&str, u32> = BTreeMap::new();
        for (path, weight) in paths {
            if let Some(rest) = path.strip_prefix(&folder).filter(|rest| !rest.is_empty()) {
                let end = rest.find('/').map_or(path.len(), |slash| folder.len() + slash + 1);
                *children.entry(&path[..end]).or_default() += weight;
            }
        }
        groups.extend(children.into_iter().map(|(file, count)| Group { file: file.into(), count }));
        groups.sort_by_cached_key(|group| (Reverse(group.count), group.file.clone()));
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_section_does_not_crowd_out_the_others() {
        let items = vec!["a1", "a2", "a3", "a4", "b1", "c1", "c2", "c3"];
        let shared = share_out(items, 5, |item| item.as_bytes()[0]);
        assert_eq!(shared, ["a1", "a2", "b1", "c1", "c2", "a3", "a4", "c3"]);
    }

    #[test]
    fn a_dominant_folder_is_opened() {
        let paths = [("src/a/x.py", 4), ("src/a/y.py", 1), ("src/b/z.py", 4), ("setup.py", 1)];
        let groups = split(&paths.map(|(path, count)| (path.to_owned(), count)), 4);
        let groups: Vec<_> = groups.iter().map(|it| (it.file.as_str(), it.count)).collect();
        assert_eq!(groups, [("src/a/", 5), ("src/b/", 4), ("setup.py", 1)]);
    }
}
