//! What must be known of all files before any is linked: headers, manifests and settings.

use std::sync::OnceLock;

use roadsign_facts::Header;
use roadsign_facts::config::ConfigFile;
use roadsign_link::{Layout, SourceFile, is_manifest};
use roadsign_model::{FileKey, Language};
use roadsign_store::{Shelf, Shelves};
use roadsign_topology::{Topology, may_mark_a_service};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Update;
use super::changes::Changes;
use super::files::Outcome;
use crate::{Result, tree};

/// What one file says to the whole project.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parsed {
    Source(Language, Header),
    Config(ConfigFile),
}

impl Parsed {
    /// The shelves that it may be on.
    pub fn shelves(path: &str) -> [Shelf; 2] {
        [Shelf::Headers, if is_manifest(path) { Shelf::Manifests } else { Shelf::Configs }]
    }

    pub fn shelf(&self, path: &str) -> Shelf {
        Self::shelves(path)[usize::from(matches!(self, Self::Config(_)))]
    }
}

pub struct Project {
    pub layout: Layout,
    /// Most edits need none, so it is made when it is first asked for.
    topology: OnceLock<Topology>,
}

impl Project {
    /// The project after `outcomes`, which the shelves already have.
    pub fn update(
        known: Option<Self>,
        shelves: Shelves<'_>,
        outcomes: &[Outcome],
        changes: &mut Changes,
    ) -> Result<Self> {
        let changed = || outcomes.iter().filter(|outcome| outcome.new_to_project);
        let mut project = match known.filter(|_| !changes.everything) {
            Some(mut known) if changed().next().is_some() => {
                let gone: Vec<_> = changed().map(|it| it.key).collect();
                known.layout.replace(&gone, changed().filter_map(source_file).collect());
                known
            }
            Some(known) => known,
            None => Self::load(shelves)?,
        };
        changes.topology |= changes.everything || may_move_services(&project.layout, outcomes);
        if changes.topology {
            project.topology.take();
        }
        Ok(project)
    }

    fn load(shelves: Shelves<'_>) -> Result<Self> {
        let mut sources = Vec::new();
        for (key, (path, parsed)) in shelves.load_all::<(String, Parsed)>(Shelf::Headers)? {
            if let Parsed::Source(language, header) = parsed {
                sources.push(SourceFile { path, key: FileKey(key as u32), language, header });
            }
        }
        sources.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let manifests = load_configs(shelves, &[Shelf::Manifests])?;
        Ok(Self { layout: Layout::new(sources, &borrowed(&manifests)), topology: OnceLock::new() })
    }
}

impl Update<'_> {
    pub(super) fn topology<'p>(&self, project: &'p Project) -> Result<&'p Topology> {
        if let Some(topology) = project.topology.get() {
            return Ok(topology);
        }
        let configs =
            load_configs(self.transaction.shelves(), &[Shelf::Manifests, Shelf::Configs])?;
        let sources: Vec<_> =
            project.layout.files().iter().map(|file| file.path.as_str()).collect();
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        let topology = self.survive("finding services", || {
            Some(Topology::new(&name, &borrowed(&configs), &sources, self.config))
        });
        let topology = topology.transpose()?.unwrap_or_default();
        Ok(project.topology.get_or_init(|| topology))
    }
}

fn source_file(outcome: &Outcome) -> Option<SourceFile> {
    let (facts, path) = (outcome.facts.as_ref()?, outcome.path.clone());
    Some(SourceFile {
        path,
        key: outcome.key,
        language: facts.language,
        header: facts.header.clone(),
    })
}

/// Whether a source file came or went that marks a service, or that is alone in its folder.
fn may_move_services(layout: &Layout, outcomes: &[Outcome]) -> bool {
    let came_or_went = outcomes.iter().filter(|it| it.old_facts.is_some() != it.facts.is_some());
    let paths: FxHashSet<_> = came_or_went.map(|it| it.path.as_str()).collect();
    let has_a_neighbour = |path: &str| {
        let (folder, files) = (tree::split(path).0, layout.files());
        let from = &files[files.partition_point(|it| it.path.as_str() < folder)..];
        let mut below = from.iter().take_while(|it| it.path.starts_with(folder));
        below.any(|it| tree::split(&it.path).0 == folder && !paths.contains(it.path.as_str()))
    };
    paths.iter().any(|path| may_mark_a_service(path) || !has_a_neighbour(path))
}

/// The configuration files on some shelves, sorted by path.
fn load_configs(shelves: Shelves<'_>, from: &[Shelf]) -> Result<Vec<(String, ConfigFile)>> {
    let mut configs = Vec::new();
    for &shelf in from {
        for (_, (path, parsed)) in shelves.load_all::<(String, Parsed)>(shelf)? {
            if let Parsed::Config(settings) = parsed {
                configs.push((path, settings));
            }
        }
    }
    configs.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
    Ok(configs)
}

fn borrowed(configs: &[(String, ConfigFile)]) -> Vec<(&str, &ConfigFile)> {
    configs.iter().map(|(path, settings)| (path.as_str(), settings)).collect()
}
