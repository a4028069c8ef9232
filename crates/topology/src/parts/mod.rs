//! Divides the repository into parts: the folders that are built or deployed on their own.
//!
//! A part is what the rest of roadsign calls a service. A shared library is one too, and counts as
//! belonging to each part that depends on it.

mod manifests;
mod placement;
mod roles;

use std::collections::{BTreeMap, BTreeSet};

use roadsign_model::ServiceRole;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::configs::Configs;
use crate::deployment::Workload;
use crate::{PROJECT_FILE, ProjectConfig, ProjectError, paths};
use manifests::Candidate;

use placement::{Placer, is_below};

/// Whether the parts can depend on this source file, and not only on its folder having sources.
pub fn may_mark_a_service(path: &str) -> bool {
    manifests::is_a_marker(path) || is_main_or_root(path)
}

fn is_main_or_root(path: &str) -> bool {
    paths::name(path).split('.').next().is_some_and(|stem| roles::is_main(stem) || stem == "lib")
}

/// A part's position among the parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PartId(usize);

#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) root: String,
    pub(crate) role: ServiceRole,
    /// The name that it registers under, for Spring.
    pub(crate) application: Option<String>,
    /// What its manifests call it.
    pub(crate) packages: Vec<String>,
    /// Whether a deployment, a Dockerfile or its own configuration shows that it runs.
    pub(crate) runs: bool,
    /// Whether any of its sources are indexed.
    pub(crate) has_sources: bool,
    /// The libraries that it is built from, however indirectly.
    pub(crate) libraries: Vec<PartId>,
}

#[derive(Debug, Default)]
pub(crate) struct Parts {
    parts: Vec<Part>,
    by_root: FxHashMap<String, PartId>,
}

impl std::ops::Index<PartId> for Parts {
    type Output = Part;

    fn index(&self, id: PartId) -> &Part {
        &self.parts[id.0]
    }
}

impl Parts {
    /// The parts, and the one that each workload runs.
    pub(crate) fn find(
        root_name: &str,
        configs: &Configs<'_>,
        sources: &[&str],
        workloads: &[Workload],
        project: &ProjectConfig,
    ) -> Result<(Self, Vec<Option<PartId>>), ProjectError> {
        let source_folders = source_folders(sources);
        let mut candidates = manifests::candidates(configs, sources);
        let placer = Placer::new(configs, &candidates, &source_folders);
        let folders: Vec<Option<String>> =
            workloads.iter().map(|it| placer.folder_of(it)).collect();
        for (workload, folder) in workloads.iter().zip(&folders) {
            let Some(folder) = folder else { continue };
            let candidate = candidates.entry(folder.clone()).or_default();
            candidate.deployed = true;
            candidate.released |= roles::is_for_release(&workload.file);
        }
        for stated in &project.services {
            let holds_config = configs.all().any(|(path, ..)| is_below(path, &stated.root));
            if !holds_config && !source_folders.contains(stated.root.as_str()) {
                let message = format!("`{}` holds no source or configuration", stated.root);
                return Err(ProjectError { line: stated.line, message });
            }
            let candidate = candidates.entry(stated.root.clone()).or_default();
            (candidate.deployed, candidate.released) = (true, true);
        }
        let chosen = chosen(candidates, sources, &source_folders);
        let mut parts = Self::new(root_name, &chosen, project);
        parts.assign_roles(&chosen, sources);
        let placed =
            folders.iter().map(|folder| parts.of(&paths::join(folder.as_ref()?, PROJECT_FILE)?));
        let placed = placed.collect();
        Ok((parts, placed))
    }

    fn new(root_name: &str, chosen: &[(String, Candidate, bool)], project: &ProjectConfig) -> Self {
        let mut parts = Self::default();
        for (root, candidate, has_sources) in chosen {
            let stated = project.services.iter().find(|stated| stated.root == *root);
            let own_name = match root.as_str() {
                "" => candidate.packages.first().map_or(root_name, |package| package_name(package)),
                root => folder_name(root),
            };
            let name = stated.map(|it| &it.name).or(candidate.application.as_ref());
            parts.by_root.insert(root.clone(), PartId(parts.parts.len()));
            parts.parts.push(Part {
                name: name.map_or(own_name, String::as_str).to_owned(),
                root: root.clone(),
                role: ServiceRole::Deployed,
                application: candidate.application.clone(),
                packages: candidate.packages.clone(),
                runs: candidate.runs(),
                has_sources: *has_sources,
                libraries: Vec::new(),
            });
        }
        parts.find_libraries(chosen);
        parts.make_names_unique(project);
        parts
    }

    fn find_libraries(&mut self, chosen: &[(String, Candidate, bool)]) {
        let mut providers: FxHashMap<&str, usize> = FxHashMap::default();
        for (position, (root, candidate, _)) in
            chosen.iter().enumerate().filter(|(_, it)| !it.1.runs())
        {
            // Gradle names a project by its folder.
            let by_folder = candidate.packages.is_empty().then(|| paths::name(root));
            let names = candidate.packages.iter().map(String::as_str).chain(by_folder);
            providers.extend(names.map(|name| (name, position)));
        }
        for (position, part) in self.parts.iter_mut().enumerate() {
            let (mut reached, mut pending) = (BTreeSet::from([position]), vec![position]);
            while let Some(next) = pending.pop() {
                let direct =
                    chosen[next].1.dependencies.iter().filter_map(|it| providers.get(it.as_str()));
                pending.extend(direct.filter(|&&library| reached.insert(library)));
            }
            part.libraries = reached.into_iter().filter(|&it| it != position).map(PartId).collect();
        }
    }

    /// Parts that would share a name are called by their folders. A stated name always stands.
    fn make_names_unique(&mut self, project: &ProjectConfig) {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        for part in &self.parts {
            *counts.entry(part.name.clone()).or_default() += 1;
        }
        for part in self.parts.iter_mut().filter(|part| counts[&part.name] > 1) {
            if !project.services.iter().any(|stated| stated.root == part.root) {
                part.name = match part.root.as_str() {
                    "" => format!("{}-root", part.name),
                    root if root == part.name && !project.services.is_empty() => {
                        format!("./{root}")
                    }
                    root => root.to_owned(),
                };
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (PartId, &Part)> {
        self.parts.iter().enumerate().map(|(position, part)| (PartId(position), part))
    }

    /// The part that holds the file at `path`.
    pub(crate) fn of(&self, path: &str) -> Option<PartId> {
        paths::ancestors(path).find_map(|folder| self.by_root.get(folder)).copied()
    }

    /// The parts that are built from `library`, those that run first.
    pub(crate) fn users_of(&self, library: PartId) -> Vec<PartId> {
        let users = self.iter().filter(|(_, part)| part.libraries.contains(&library));
        let mut users: Vec<PartId> = users.map(|(id, _)| id).collect();
        users.sort_by_key(|&id| !self[id].runs);
        users
    }
}

impl Candidate {
    fn runs(&self) -> bool {
        self.deployed || self.dockerfile || self.application.is_some()
    }
}

fn source_folders<'a>(sources: &[&'a str]) -> FxHashSet<&'a str> {
    let mut folders = FxHashSet::default();
    for path in sources {
        paths::ancestors(path).take_while(|folder| folders.insert(*folder)).for_each(drop);
    }
    folders
}

/// The candidates that are parts, each with whether it has sources of its own.
fn chosen(
    mut candidates: BTreeMap<String, Candidate>,
    sources: &[&str],
    source_folders: &FxHashSet<&str>,
) -> Vec<(String, Candidate, bool)> {
    // A Dockerfile on its own, as in `docker/`, builds something that lies elsewhere.
    candidates.retain(|folder, it| {
        it.built
            || it.deployed
            || it.application.is_some()
            || it.dockerfile && source_folders.contains(folder.as_str())
    });
    for (inner, outer) in absorbed(&candidates) {
        let inner = candidates.remove(&inner).unwrap_or_default();
        let outer = candidates.entry(outer).or_default();
        outer.packages.extend(inner.packages);
        outer.dependencies.extend(inner.dependencies);
        outer.application = outer.application.take().or(inner.application);
    }
    candidates.entry(String::new()).or_default();
    let mut folders: Vec<&str> = sources.iter().map(|path| paths::folder(path)).collect();
    folders.dedup();
    let owner = |folder: &&str| {
        let mut upwards = std::iter::once(*folder).chain(paths::ancestors(folder));
        upwards.find(|it| candidates.contains_key(*it)).map(str::to_owned)
    };
    let with_sources: FxHashSet<String> = folders.iter().filter_map(owner).collect();
    let kept = candidates.into_iter().filter_map(|(root, candidate)| {
        let has_sources = with_sources.contains(&root);
        // Without sources that are indexed, it takes a sign that it is a program.
        let is_program = (candidate.foreign || candidate.configured)
            && (candidate.runs() || !paths::is_secondary(&root));
        (has_sources || candidate.deployed || is_program || candidate.application.is_some())
            .then_some((root, candidate, has_sources))
    });
    kept.collect()
}

/// Pairs each module of a service with that service's folder. A folder that holds several things
/// that run is a workspace, and the root may be one whatever it holds.
fn absorbed(candidates: &BTreeMap<String, Candidate>) -> Vec<(String, String)> {
    let applications_below = |outer: &str| {
        let below =
            candidates.range(format!("{outer}/")..).take_while(|(it, _)| is_below(it, outer));
        below.filter(|(_, it)| it.deployed || it.application.is_some()).count()
    };
    let absorbs = |outer: &&str| {
        let own_application = |it: &Candidate| usize::from(it.application.is_some());
        let is_service =
            |it: &Candidate| it.runs() && own_application(it) + applications_below(outer) <= 1;
        !outer.is_empty() && candidates.get(*outer).is_some_and(is_service)
    };
    let inner = candidates.iter().filter(|(_, candidate)| !candidate.deployed);
    let pairs = inner.filter_map(|(folder, candidate)| {
        let outer = paths::ancestors(folder).filter(absorbs).last()?;
        (!(candidate.dockerfile && candidate.built)).then(|| (folder.clone(), outer.to_owned()))
    });
    pairs.collect()
}

/// The last part of a package's name, before any Go major version.
fn package_name(package: &str) -> &str {
    let is_version = |name: &str| name.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    package.rsplit('/').find(|name| !is_version(name)).unwrap_or(package)
}

/// The last part of a folder's path that means something: `cart` for `src/cart/src`.
fn folder_name(folder: &str) -> &str {
    folder.rsplit('/').find(|name| *name != "src").unwrap_or(folder)
}
