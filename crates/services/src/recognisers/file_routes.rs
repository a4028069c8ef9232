//! Frameworks whose routes are files, such as `pages/api/cart` and `app/cart/route` in Next.js.
//! Each is a table in its language's conventions.

use roadsign_facts::NameKey;
use roadsign_link::{DeclRef, FileId, Space, Value as Resolved, is_test_path};
use roadsign_topology::{Endpoint, route_template};

use super::Recogniser;
use crate::explore::handlers::{handler_of, unwrapped};
use crate::finding::{EntryPoint, Finding};
use crate::machine::{Machine, Value};
use crate::reads::stem;
use crate::rules::conventions::{FileRoute, FileRouting};
use crate::summary::{Scan, Spot};

pub(super) struct FileRoutes;

/// One way of taking a file for a route.
struct Candidate<'a> {
    /// The folder of the project that would have to use the framework.
    project: &'a str,
    path: String,
    route: &'a FileRoute,
}

impl Recogniser for FileRoutes {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, path, all) = (scan.facts, scan.path(), &scan.rules.conventions.file_routing);
        for routing in all {
            let mut packages =
                facts.imports.iter().filter_map(|it| facts.text(it.module).split('/').next());
            if packages.any(|package| routing.packages.iter().any(|it| it == package))
                || routing.config_files.iter().any(|it| it == stem(path))
            {
                scan.offer(evidence_key(routing), Spot::File);
            }
        }
        if all.iter().any(|routing| candidates(routing, path).next().is_some()) {
            scan.note(Spot::File);
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, _: Spot) -> Vec<Finding> {
        for routing in &machine.code.rules(file).conventions.file_routing {
            let mut all = candidates(routing, machine.code.path(file));
            if let Some(found) = all.find(|it| is_used_in(machine, routing, it.project, file)) {
                let exports = found.route.exports.iter();
                return exports
                    .filter_map(|(name, verb)| {
                        let endpoint = Endpoint::Http {
                            method: verb.clone(),
                            path: route_template(&found.path),
                        };
                        exported_entry(machine, file, name, &routing.framework, endpoint)
                    })
                    .collect();
            }
        }
        Vec::new()
    }
}

/// The key under which the files are offered that show a framework to be in use.
fn evidence_key(routing: &FileRouting) -> NameKey {
    NameKey::of("uses ").then(&routing.framework)
}

/// Whether a file in the folder `project`, and in the service of `file`, shows that.
fn is_used_in(
    machine: &mut Machine<'_>,
    routing: &FileRouting,
    project: &str,
    file: FileId,
) -> bool {
    let (evidence, layout) =
        (machine.code.offered(evidence_key(routing)), machine.code.ev.layout());
    let path = |file| layout.file(file).path.as_str();
    let inside = evidence[evidence.partition_point(|it| path(it.0) < project)..].iter();
    inside
        .take_while(|it| path(it.0).starts_with(project))
        .any(|it| machine.code.share_a_service(it.0, file))
}

/// Each way of taking the file at `path` for a route, the outermost project first.
fn candidates<'a>(routing: &'a FileRouting, path: &'a str) -> impl Iterator<Item = Candidate<'a>> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    starts.filter_map(move |start| {
        let (folder, rest) = path[start..].split_once('/')?;
        let whole = rest.rsplit_once('.')?.0;
        let (above, name) = whole.rsplit_once('/').unwrap_or(("", whole));
        let route = routing.routes.iter().find(|route| {
            let is_hidden = || route.hidden.as_ref().is_some_and(|it| name.starts_with(it));
            route.folder == folder
                && whole.starts_with(&route.below)
                && if route.any_name {
                    !name.ends_with(".d") && !is_hidden() && !is_test_path(path)
                } else {
                    name == route.index
                }
        })?;
        let is_silent = |part: &str| routing.silent_folders.iter().any(|it| part.starts_with(it));
        let parts = if name == route.index { above } else { whole }.split('/');
        let parts: Vec<_> = parts.filter(|it| !it.is_empty() && !is_silent(it)).collect();
        let project = &path[..start];
        let outer =
            project.strip_suffix('/').and_then(|it| it.strip_suffix(&routing.source_folder));
        Some(Candidate {
            project: outer.unwrap_or(project),
            path: format!("/{}", parts.join("/")),
            route,
        })
    })
}

/// The entry point that `file` exports as `name`, if it does.
fn exported_entry<'a>(
    machine: &mut Machine<'a>,
    file: FileId,
    name: &'a str,
    framework: &str,
    endpoint: Endpoint,
) -> Option<Finding> {
    let module = DeclRef::module(file);
    let exported = machine.member(&Value::Module(Resolved::Module(module)), name);
    let function = unwrapped(machine, &exported).into_iter().next();
    let handler = function.and_then(|it| handler_of(machine, &it)).or_else(|| {
        let declared =
            machine.code.ev.member(file, Resolved::Module(module), name, Space::Value)?;
        machine.code.handler(declared.origin?)
    })?;
    let declaration = Some(machine.code.declaration_of(handler)).filter(|it| it.file == file);
    let place = machine.code.place_of(declaration.unwrap_or(module));
    Some(Finding::Entry(EntryPoint {
        place,
        framework: framework.to_owned(),
        endpoint,
        handler: Some(handler),
    }))
}
