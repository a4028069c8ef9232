//! For each folder: what it holds directly, how those members depend on each other, and their cycles.
//!
//! A dependency between two files counts in one folder only, the deepest that holds both. A folder
//! that holds nothing but another is passed over, so `src/main/java/shop/` is one step.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use petgraph::acyclic::Acyclic;
use petgraph::algo::kosaraju_scc;
use petgraph::data::Build;
use petgraph::graph::DiGraph;
use roadsign_model::{Edge, EdgeType, NodeKind, Strategy};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::catalog::Catalog;
use super::diagram::{self, Room, Tie};
use super::layout::Drawing;
use super::shown_path;

const MOST_BOXES: usize = 36;

/// Each folder by its path, which ends in a slash unless it is the root's.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packages {
    without_tests: Vec<(String, Drawn)>,
    /// Only those that tests change.
    with_tests: Vec<(String, Drawn)>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Folder {
    /// The paths of its files and folders, from itself.
    members: Vec<String>,
    links: Vec<Dependency>,
    /// The largest groups of members that all lead to each other.
    cycles: Vec<Vec<usize>>,
}

/// Two members, how many files of the first depend on the second, and whether that closes a cycle.
#[derive(Debug, PartialEq, Serialize)]
struct Dependency(usize, usize, usize, bool);

#[derive(Serialize)]
struct Drawn {
    #[serde(flatten)]
    folder: Folder,
    drawings: [Drawing; 2],
}

/// Whether a file depends on another by this edge: it imports it, or names what it declares.
/// A member of a value is left out, since a file can use one without knowing where it is from.
pub(super) fn is_dependency(edge: &Edge) -> bool {
    let is_named = matches!(edge.strategy, Strategy::Scope | Strategy::Import);
    edge.from.file() != edge.to.file()
        && edge.to.kind() == NodeKind::Symbol
        && (edge.edge_type == EdgeType::Imports || is_named && edge.edge_type != EdgeType::Declares)
}

impl Packages {
    pub fn new(catalog: &Catalog) -> Self {
        // Whether only tests make each pair of files a dependency.
        let mut pairs = FxHashMap::default();
        catalog.each_edge(|from, to, edge| {
            if is_dependency(edge) {
                let is_test = catalog.is_test(from) || catalog.is_test(to);
                *pairs.entry((edge.from.file(), edge.to.file())).or_insert(true) &= is_test;
            }
        });
        let [code, mut all] = [false, true].map(|with_tests| {
            let files = catalog.files.iter().filter(|it| it.has_symbols() || it.is_unread());
            let files: Vec<_> =
                files.map(|it| &it.record).filter(|it| with_tests || !it.test).collect();
            let positions: FxHashMap<_, usize> = files.iter().map(|it| it.key).zip(0..).collect();
            let pairs = pairs.iter().filter(|&(_, is_test)| with_tests || !is_test);
            let pairs = pairs
                .filter_map(|((from, to), _)| Some((*positions.get(from)?, *positions.get(to)?)));
            folders(&files.iter().map(|it| it.path.as_str()).collect::<Vec<_>>(), pairs.collect())
        });
        all.retain(|path, folder| code.get(path) != Some(folder));
        let [without_tests, with_tests] = [code, all].map(|folders| {
            folders.into_iter().map(|(path, folder)| (shown_path(path), folder.drawn())).collect()
        });
        Self { without_tests, with_tests }
    }
}

/// The folders of sorted `paths`, where each pair is a file and one that it depends on.
fn folders<'a>(paths: &[&'a str], pairs: Vec<(usize, usize)>) -> BTreeMap<&'a str, Folder> {
    let mut folders = BTreeMap::new();
    let mut open = Vec::from_iter((!paths.is_empty()).then_some((0..paths.len(), pairs)));
    while let Some((files, pairs)) = open.pop() {
        let path = common_folder(&paths[files.clone()]);
        let members = members(paths, files, path);
        let member_of = |file| members.partition_point(|(_, files)| files.end <= file);
        let (mut inner, mut users) =
            (vec![Vec::new(); members.len()], BTreeMap::<_, BTreeSet<_>>::new());
        for (user, used) in pairs {
            match (member_of(user), member_of(used)) {
                (from, to) if from == to => inner[from].push((user, used)),
                ends => _ = users.entry(ends).or_default().insert(user),
            }
        }
        let link = |((from, to), users): (_, BTreeSet<_>)| Dependency(from, to, users.len(), false);
        let mut links: Vec<_> = users.into_iter().map(link).collect();
        let cycles = mark_cycles(members.len(), &mut links);
        let names = members.iter().map(|(member, _)| shown_path(&member[path.len()..])).collect();
        folders.insert(path, Folder { members: names, links, cycles });
        let below = members.into_iter().zip(inner).filter(|((member, _), _)| member.ends_with('/'));
        open.extend(below.map(|((_, files), pairs)| (files, pairs)));
    }
    folders
}

/// The deepest folder that holds all of some sorted paths.
fn common_folder<'a>(paths: &[&'a str]) -> &'a str {
    let (first, last) = (paths[0], paths[paths.len() - 1]);
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders.find(|folder| last.starts_with(folder)).unwrap_or("")
}

/// The path of each file and folder directly in `folder`, with the files that it stands for.
fn members<'a>(
    paths: &[&'a str],
    files: Range<usize>,
    folder: &str,
) -> Vec<(&'a str, Range<usize>)> {
    let step = |path: &'a str| path[folder.len()..].split_inclusive('/').next().unwrap_or("");
    let mut end = files.start;
    let member = |paths: &[&'a str]| {
        end += paths.len();
        let path = if step(paths[0]).ends_with('/') { common_folder(paths) } else { paths[0] };
        (path, end - paths.len()..end)
    };
    paths[files].chunk_by(|a, b| step(a) == step(b)).map(member).collect()
}

/// Finds the cycles, and marks the links that close them. Links are taken heaviest first, so the
/// marked ones are light, and without them no cycle is left.
fn mark_cycles(members: usize, links: &mut [Dependency]) -> Vec<Vec<usize>> {
    let graph = DiGraph::<(), (), usize>::from_edges(links.iter().map(|it| (it.0, it.1)));
    let groups = kosaraju_scc(&graph).into_iter().filter(|group| group.len() > 1);
    let mut cycles: Vec<Vec<_>> =
        groups.map(|it| it.iter().map(|at| at.index()).collect()).collect();
    cycles.iter_mut().for_each(|cycle| cycle.sort_unstable());
    cycles.sort_unstable();

    let mut cycle_of = vec![None; members];
    for (at, cycle) in cycles.iter().enumerate() {
        cycle.iter().for_each(|&member| cycle_of[member] = Some(at));
    }
    let is_inside =
        |it: &&mut Dependency| cycle_of[it.0].is_some() && cycle_of[it.0] == cycle_of[it.1];
    let mut inside: Vec<_> = links.iter_mut().filter(is_inside).collect();
    inside.sort_by_key(|link| Reverse(link.2));
    let mut layered = Acyclic::<DiGraph<(), ()>>::new();
    let nodes: Vec<_> = (0..members).map(|_| layered.add_node(())).collect();
    for Dependency(from, to, _, closes) in inside {
        *closes = layered.try_add_edge(nodes[*from], nodes[*to], ()).is_err();
    }
    cycles
}

impl Folder {
    fn drawn(self) -> Drawn {
        let tie = |(link, &Dependency(from, to, weight, closes))| Tie {
            link,
            from,
            to,
            weight,
            is_marked: closes,
            is_against: closes,
        };
        let ties = self.links.iter().enumerate().map(tie).collect();
        let names = self.members.iter().map(String::as_str).enumerate().collect();
        let room = Room { boxes: MOST_BOXES, lines: 10 + self.members.len().min(MOST_BOXES) };
        Drawn { drawings: diagram::drawings(names, ties, room), folder: self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_counts_where_its_files_part_and_the_lighter_way_closes_a_cycle() {
        let paths = ["s/a.x", "s/a/one.x", "s/a/two.x", "s/b/deep/er/three.x"];
        let folders = folders(&paths, vec![(1, 3), (2, 3), (3, 1), (1, 2), (0, 1)]);
        assert_eq!(Vec::from_iter(folders.keys().copied()), ["s/", "s/a/", "s/b/deep/er/"]);
        let Folder { members, links, cycles } = &folders["s/"];
        assert_eq!(members, &["a.x", "a/", "b/deep/er/"]);
        let (plain, closing) = (false, true);
        assert_eq!(
            links,
            &[Dependency(0, 1, 1, plain), Dependency(1, 2, 2, plain), Dependency(2, 1, 1, closing)]
        );
        assert_eq!(cycles, &[[1, 2]]);
        assert_eq!(folders["s/a/"].links, [Dependency(0, 1, 1, plain)]);
    }
}
