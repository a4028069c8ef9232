//! `overview`: the map of the repository, a service or a folder, or the outline of a file.

mod central;
mod map;
mod outline;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use roadsign_model::{
    Body, Call, ErrorCode, Failure, Language, NodeKind, Overview, Payload, Query, ScopeKind,
    nearest_word,
};
use roadsign_store::FileRecord;

use crate::graph::Graph;
use crate::{Outcome, page, resolve};

/// The part of the repository that an overview covers.
struct Scope {
    kind: ScopeKind,
    /// Its file or folder, without a final slash.
    root: String,
    /// For a service, its name: another's folder may lie inside its own.
    service: Option<String>,
}

impl Scope {
    fn holds(&self, graph: &Graph, path: &str) -> bool {
        match self.kind {
            ScopeKind::Repository => true,
            ScopeKind::Service => graph.service_at(path) == self.service.as_deref(),
            ScopeKind::Folder => is_inside(&self.root, path),
            ScopeKind::File => path == self.root,
        }
    }
}

pub fn is_inside(folder: &str, path: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

pub fn answer(graph: &Graph, call: &Call, scope: Option<&str>) -> Outcome {
    let scope = read_scope(graph, call, scope.unwrap_or(""))?;
    let file = graph.file_at(&scope.root).filter(|_| scope.kind == ScopeKind::File);
    let files = match &file {
        Some(file) => vec![Arc::clone(file)],
        None => graph.sources().into_iter().filter(|it| scope.holds(graph, &it.path)).collect(),
    };
    let (results, total) = match &file {
        Some(file) => outline::of(graph, call, file.key),
        None => {
            let entries = map::of(graph, call, &scope, &files);
            (page::of(call, &entries).to_vec(), entries.len())
        }
    };
    let holds = |id: roadsign_model::NodeId| scope.holds(graph, &graph.path(id.file()));
    let routes = graph.nodes_of_kind(NodeKind::Route);
    let (drift, drift_errors) = crate::check::open_findings(graph, holds);
    let overview = Overview {
        scope_kind: scope.kind,
        root: scope.root.clone(),
        files: files.len() as u32,
        lines: files.iter().map(|file| file.lines).sum(),
        languages: languages(files.iter()),
        routes: routes.iter().filter(|route| !route.test && holds(route.id)).count() as u32,
        drift,
        drift_errors,
        results,
    };
    Ok(Payload::new(call.clone(), Body::Overview(overview), total))
}

/// A service, a folder, a file, or anything that resolves to a node, which stands for its file.
fn read_scope(graph: &Graph, call: &Call, written: &str) -> Outcome<Scope> {
    let path = written.replace('\\', "/");
    let path = path.trim_start_matches("./").trim_matches('/');
    let scope = |kind, root: &str| Scope { kind, root: root.to_owned(), service: None };
    if matches!(path, "" | ".") {
        return Ok(scope(ScopeKind::Repository, ""));
    }
    if let Some(service) = graph.services().iter().find(|it| it.name.eq_ignore_ascii_case(written))
    {
        // A folder of the same name, such as a package in its project, is the narrower meaning.
        if !service.root.is_empty() || !graph.files().iter().any(|it| is_inside(path, &it.path)) {
            let name = Some(service.name.clone());
            return Ok(Scope { service: name, ..scope(ScopeKind::Service, &service.root) });
        }
    }
    if let [file] = &resolve::files_named(graph, written)[..] {
        return Ok(scope(ScopeKind::File, &file.path));
    }
    let files = graph.files();
    if files.iter().any(|file| is_inside(path, &file.path)) {
        return Ok(scope(ScopeKind::Folder, path));
    }
    if !resolve::lookup(graph, written).is_empty() {
        let node = resolve::one(graph, call, written)?;
        return Ok(scope(ScopeKind::File, &graph.path(node.id.file())));
    }
    Err(unknown_scope(graph, &files, written, path).into())
}

fn unknown_scope(graph: &Graph, files: &[Arc<FileRecord>], written: &str, path: &str) -> Failure {
    let mut folders: Vec<_> =
        files.iter().filter_map(|it| Some(it.path.rsplit_once('/')?.0)).collect();
    folders.dedup();
    let services: Vec<_> = graph.services().iter().map(|service| service.name.as_str()).collect();
    let tail = format!("/{path}");
    let same_name = folders.iter().copied().find(|folder| folder.ends_with(&tail));
    let nearest =
        same_name.or_else(|| nearest_word(path, services.iter().chain(&folders).copied()));
    let known = services.join(", ");
    let message = format!("'{written}' is no service, folder or file; the services are: {known}");
    let nearest = Query::Overview { scope: nearest.map(str::to_owned) };
    Failure::new(ErrorCode::NotFound, message).with_nearest(Some(nearest.into()))
}

/// The languages of some files, the one with most lines first.
fn languages<'a>(files: impl Iterator<Item = &'a Arc<FileRecord>>) -> Vec<Language> {
    let mut lines: BTreeMap<Language, u32> = BTreeMap::new();
    for (language, file) in files.filter_map(|file| Some((file.language?, file))) {
        *lines.entry(language).or_default() += file.lines;
    }
    let mut languages: Vec<_> = lines.keys().copied().collect();
    languages.sort_by_key(|language| Reverse(lines[language]));
    languages
}
