//! Spells the commands that run some tests.

use std::collections::{BTreeMap, BTreeSet};

use roadsign_model::{FileKey, NodeId, SymbolKind, TestCommand};

use super::table::{Runner, Selects, Table};
use crate::graph::{Graph, NodeExt};

/// One run of a runner.
struct Run {
    runner: &'static Runner,
    /// What selects its tests, as paths from its folder or as names. None stands for all.
    selected: Option<BTreeSet<String>>,
}

/// A run's folder, the part of the build that it is for, and its runner's command.
type Place = (String, String, &'static str);

/// The commands for `tests`, and for all tests of the projects that hold `whole_suites`. Where the
/// names of one would pass `bytes`, it names folders, or else runs all.
pub fn commands(
    graph: &Graph,
    tests: impl Iterator<Item = NodeId>,
    whole_suites: &[FileKey],
    bytes: usize,
) -> Vec<TestCommand> {
    let mut by_file: BTreeMap<FileKey, Vec<NodeId>> = BTreeMap::new();
    tests.for_each(|test| by_file.entry(test.file()).or_default().push(test));
    let (mut runs, mut marks) = (BTreeMap::<Place, Run>::new(), Marks::new(graph));
    for (file, tests) in by_file {
        let Some((place, runner, path)) = marks.runner_of(file, true) else { continue };
        let inside = path[place.0.len()..].trim_start_matches('/');
        let names = names(graph, runner, inside, &tests);
        if !names.is_empty() {
            let run = runs.entry(place).or_insert(Run { runner, selected: Some(BTreeSet::new()) });
            run.selected.get_or_insert_default().extend(names);
        }
    }
    for &file in whole_suites {
        if let Some((place, runner, _)) = marks.runner_of(file, false) {
            runs.insert(place, Run { runner, selected: None });
        }
    }
    let share = bytes / runs.len().max(1);
    let spell = |((folder, part, _), run): (Place, Run)| {
        let mut args: Vec<_> =
            run.runner.command.split(' ').map(|it| it.replace("{part}", &part)).collect();
        args.extend(run.arguments(share));
        args.pop_if(|last| last == "--");
        TestCommand { runner: run.runner.name.clone(), folder, args }
    };
    runs.into_iter().map(spell).collect()
}

fn names(graph: &Graph, runner: &Runner, path: &str, tests: &[NodeId]) -> Vec<String> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = |path: &str| path.rsplit_once('.').map_or(path, |(stem, _)| stem).to_owned();
    match runner.selects {
        Selects::Path => vec![path.to_owned()],
        Selects::Module => vec![stem(path)],
        Selects::Package => vec![folder.to_owned()],
        Selects::Class => vec![stem(name)],
        Selects::Function => {
            let nodes = tests.iter().filter_map(|&test| graph.node(test));
            let marked =
                nodes.filter(|it| it.symbol().is_some_and(|it| !it.annotations.is_empty()));
            marked.filter(|it| it.is(SymbolKind::is_callable)).map(|it| it.name.clone()).collect()
        }
    }
}

impl Run {
    fn arguments(&self, bytes: usize) -> Vec<String> {
        let Runner { selects, flag, separator, all, .. } = self.runner;
        let Some((names, is_shortened)) = self.within(bytes) else {
            return Vec::from_iter(all.clone());
        };
        let mut names: Vec<_> = (names.into_iter())
            .map(|name| match selects {
                Selects::Module => name.replace('/', "."),
                Selects::Package if is_shortened => format!("./{name}/..."),
                Selects::Package => format!("./{name}"),
                // It must not pass for an option.
                Selects::Path if name.starts_with(['-', '@']) => format!("./{name}"),
                _ => name,
            })
            .collect();
        if names.iter().any(|name| name.starts_with('-')) {
            return Vec::from_iter(all.clone());
        }
        if !separator.is_empty() {
            names = vec![names.join(separator)];
        }
        let flagged = |name: String| match flag.as_str() {
            "" => vec![name],
            _ if flag.ends_with('=') => vec![format!("{flag}{name}")],
            _ => vec![flag.clone(), name],
        };
        names.into_iter().flat_map(flagged).collect()
    }

    /// Its names, cut to the deepest folders at which they fit, and whether any was cut.
    fn within(&self, bytes: usize) -> Option<(BTreeSet<String>, bool)> {
        let names = self.selected.as_ref()?;
        let deepest = names.iter().map(|name| name.split('/').count()).max()?;
        let least = if self.runner.shortens == Some(false) { deepest } else { 1 };
        (least..=deepest).rev().find_map(|depth| {
            let cut = |name: &String| name.split('/').take(depth).collect::<Vec<_>>().join("/");
            let cut: BTreeSet<_> = names.iter().map(cut).collect();
            let size: usize = cut.iter().map(|name| name.len() + self.runner.flag.len() + 1).sum();
            let has_root = depth < deepest && cut.contains("");
            (size <= bytes && !has_root).then_some((cut, depth < deepest))
        })
    }
}

/// Finds the files that tell which runner a folder uses, and reads each once.
struct Marks<'g> {
    graph: &'g Graph<'g>,
    known: BTreeMap<(String, &'static str), bool>,
}

impl<'g> Marks<'g> {
    fn new(graph: &'g Graph<'g>) -> Self {
        Self { graph, known: BTreeMap::new() }
    }

    fn has(&mut self, folder: &str, name: &str, text: &'static str) -> bool {
        let (graph, path) =
            (self.graph, [folder, name].join(if folder.is_empty() { "" } else { "/" }));
        *self.known.entry((path, text)).or_insert_with_key(|(path, _)| {
            graph.file_at(path).is_some_and(|file| holds(graph, file.key, text))
        })
    }

    /// Where and by what the file is run, or the tests of its project are, and its path.
    fn runner_of(
        &mut self,
        file: FileKey,
        is_test: bool,
    ) -> Option<(Place, &'static Runner, String)> {
        let record = self.graph.file(file)?;
        let (table, path) = (Table::of(record.language?), &record.path);
        if is_test && !table.runs(path) {
            return None;
        }
        let above = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
        let folders: Vec<_> = above.chain([""]).collect();
        let mut fitting = Vec::new();
        for runner in &table.runners {
            let is_marked = |folder: &&str| {
                runner.marks.iter().any(|(name, text)| self.has(folder, name, text))
                    || runner.marks.is_empty() && folder.is_empty()
            };
            let Some(distance) = folders.iter().position(is_marked) else { continue };
            let is_part =
                |folder: &&&str| runner.parts.iter().any(|name| self.has(folder, name, ""));
            let part = folders[..=distance].iter().find(is_part);
            if (runner.parts.is_empty() || part.is_some())
                && holds(self.graph, file, &runner.mentions)
            {
                let (top, part) = (folders[distance], part.copied().unwrap_or_default());
                let part = part.get(top.len()..).unwrap_or_default().trim_start_matches('/');
                let part = if part.is_empty() || part.starts_with('-') {
                    format!("./{part}")
                } else {
                    part.into()
                };
                fitting.push((runner, distance, (top.to_owned(), part, runner.command.as_str())));
            }
        }
        let (runner, _, place) = fitting.into_iter().min_by_key(|it| (it.0.rank, it.1))?;
        Some((place, runner, path.clone()))
    }
}

fn holds(graph: &Graph, file: FileKey, text: &str) -> bool {
    text.is_empty() || graph.text(file).starting_at(1).contains(text)
}
