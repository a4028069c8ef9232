//! Frameworks whose routes are files, such as `pages/api/cart` and `app/cart/route` in Next.js.
//! Each is a table in its language's conventions.

use roadsign_facts::{Expr, NameKey};
use roadsign_link::{DeclRef, FileId, Space, Value as Resolved, is_test_path};
use roadsign_topology::{Endpoint, route_template};

use super::Recogniser;
use super::flat_names::flat_path;
use super::own_forms::own_forms;
use crate::assemble::below;
use crate::explore::built::verbs_picked_by;
use crate::explore::handlers::{handler_of, unwrapped};
use crate::finding::{EntryPoint, Finding};
use crate::machine::{Machine, Site, Value};
use crate::reads::stem;
use crate::rules::conventions::{FileRoute, FileRouting};
use crate::spelling::{ANY, VERBS};
use crate::summary::{Scan, Spot};

pub(super) struct FileRoutes;

/// One way of taking a file for a route.
struct Candidate<'a> {
    /// The folder of the project that would have to use the framework.
    project: &'a str,
    path: String,
    /// The verb that its name ends with.
    verb: Option<&'static str>,
    route: &'a FileRoute,
}

impl Recogniser for FileRoutes {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, path, all) = (scan.facts, scan.path(), &scan.rules.conventions.file_routing);
        let name = stem(path);
        for routing in all {
            let is_configuration = routing.config_files.iter().any(|it| it == name);
            let is_in = |module: &str, package: &String| {
                module
                    .strip_prefix(package)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            let mut modules = facts.imports.iter().map(|it| facts.text(it.module));
            if modules.any(|module| routing.packages.iter().any(|it| is_in(module, it)))
                || is_configuration
            {
                scan.offer(evidence_key(routing), Spot::File);
            }
            if is_configuration {
                scan.offer(configuration_key(routing), Spot::File);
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
                let base = base_path(machine, routing, found.project);
                let path = if found.path == "/" && !base.is_empty() {
                    base
                } else {
                    below(&base, &found.path)
                };
                let (mut all, mut served) = (Vec::new(), Vec::new());
                for (name, verb) in &found.route.exports {
                    if !served.contains(&verb) {
                        let verb_given = found.verb.unwrap_or(verb);
                        let entries = exported_entries(
                            machine,
                            file,
                            name,
                            &routing.framework,
                            verb_given,
                            &path,
                        );
                        served.extend((!entries.is_empty()).then_some(verb));
                        all.extend(entries);
                    }
                }
                all.extend(own_forms(machine, file, routing, &path));
                return all;
            }
        }
        Vec::new()
    }
}

/// The key under which the files are offered that show a framework to be in use.
fn evidence_key(routing: &FileRouting) -> NameKey {
    NameKey::of("uses ").then(&routing.framework)
}

/// Whether the manifest in the folder `project` shows that, or a file there in the service of `file`.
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
        || routing
            .packages
            .iter()
            .any(|it| machine.code.asks_for(project.trim_end_matches('/'), it))
}

/// What the project's configuration file puts before every path.
fn base_path(machine: &mut Machine<'_>, routing: &FileRouting, project: &str) -> String {
    let Some(key) = &routing.base_key else { return String::new() };
    for &(file, _) in machine.code.offered(configuration_key(routing)) {
        if machine.code.path(file).strip_prefix(project).is_none_or(|it| it.contains('/')) {
            continue;
        }
        let facts = machine.code.ev.facts(file);
        let given = facts.all_exprs().find_map(|(_, expr)| match expr {
            Expr::Object(_, entries) => facts.named(entries, key),
            _ => None,
        });
        let value = given.map(|expr| machine.evaluate(Site { file, expr }, &None));
        // One that a deployment may set is usually empty.
        return value
            .as_ref()
            .and_then(Value::literal)
            .filter(|it| it.starts_with('/'))
            .unwrap_or_default()
            .to_owned();
    }
    String::new()
}

fn configuration_key(routing: &FileRouting) -> NameKey {
    NameKey::of("configures ").then(&routing.framework)
}

/// Each way of taking the file at `path` for a route, the outermost project first.
fn candidates<'a>(routing: &'a FileRouting, path: &'a str) -> impl Iterator<Item = Candidate<'a>> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    starts.filter_map(move |start| {
        let project = &path[..start];
        let outer =
            project.strip_suffix('/').and_then(|it| it.strip_suffix(&routing.source_folder));
        routing.routes.iter().find_map(|route| {
            let rest = path[start..].strip_prefix(&route.folder)?.strip_prefix('/')?;
            let whole = Some(rest.rsplit_once('.')?.0).filter(|it| it.starts_with(&route.below))?;
            let named = whole.rsplit_once('.').filter(|_| route.verb_in_name);
            let named = named.and_then(|(whole, last)| {
                Some((whole, *VERBS.iter().find(|it| it.eq_ignore_ascii_case(last))?))
            });
            let (whole, verb) = named.map_or((whole, None), |(whole, verb)| (whole, Some(verb)));
            if (route.any_name || route.flat) && (whole.ends_with(".d") || is_test_path(path)) {
                return None;
            }
            let path =
                if route.flat { flat_path(whole)? } else { nested_path(routing, route, whole)? };
            Some(Candidate { project: outer.unwrap_or(project), path, verb, route })
        })
    })
}

/// The path of the file `whole`, where each folder is a segment.
fn nested_path(routing: &FileRouting, route: &FileRoute, whole: &str) -> Option<String> {
    let (above, name) = whole.rsplit_once('/').unwrap_or(("", whole));
    let is_hidden = route.hidden.as_ref().is_some_and(|it| name.starts_with(it));
    if is_hidden || !route.any_name && name != route.index {
        return None;
    }
    let is_silent = |part: &str| routing.silent_folders.iter().any(|it| part.starts_with(it));
    let parts = if name == route.index { above } else { whole }.split('/');
    let parts: Vec<_> = parts.filter(|it| !it.is_empty() && !is_silent(it)).collect();
    Some(format!("/{}", parts.join("/")))
}

/// The entry points that `file` exports as `name`.
fn exported_entries<'a>(
    machine: &mut Machine<'a>,
    file: FileId,
    name: &'a str,
    framework: &str,
    verb: &str,
    path: &str,
) -> Vec<Finding> {
    let module = DeclRef::module(file);
    let exported = machine.member(&Value::Module(Resolved::Module(module)), name);
    let mut given: Vec<_> =
        machine.pairs(&exported).iter().map(|(_, it)| machine.force(it)).collect();
    given.push(exported);
    let functions: Vec<_> =
        given.iter().filter_map(|it| unwrapped(machine, it).into_iter().next()).collect();
    let mut handlers: Vec<_> = functions.iter().filter_map(|it| handler_of(machine, it)).collect();
    if handlers.is_empty() {
        let declared = machine.code.ev.member(file, Resolved::Module(module), name, Space::Value);
        handlers.extend(declared.and_then(|it| machine.code.handler(it.origin?)));
    }
    let mut all = Vec::new();
    for handler in handlers {
        let function = machine.code.declaration_of(handler);
        let place = machine.code.place_of(if function.file == file { function } else { module });
        let picked = if verb == ANY { verbs_picked_by(machine, function) } else { Vec::new() };
        all.extend(if picked.is_empty() { vec![verb] } else { picked }.into_iter().map(|verb| {
            let endpoint = Endpoint::Http { method: verb.to_owned(), path: route_template(path) };
            Finding::Entry(EntryPoint {
                place,
                framework: framework.to_owned(),
                endpoint,
                handler: Some(handler),
                bodies: Default::default(),
            })
        }));
    }
    all
}
