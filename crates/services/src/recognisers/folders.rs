//! `@fastify/autoload`, which mounts each plugin of a folder below the name of its own folder.

use roadsign_facts::{Expr, NameKey};
use roadsign_link::{DeclRef, FileId, Value as Resolved};
use roadsign_topology::{HOLE, route_template};

use super::Recogniser;
use crate::assemble::below;
use crate::explore::routes::router_of;
use crate::finding::{Finding, Mount, Router};
use crate::machine::{Machine, Site, Value};
use crate::reads::stem;
use crate::rules::Slot;
use crate::summary::{Scan, Spot};

const LOADERS: &[&str] = &["@fastify/autoload", "fastify-autoload"];
/// The package that a plugin imports, and what it calls its parameter.
const FASTIFY: &str = "fastify";
const PLUGINS: NameKey = NameKey::of("fastify plugins");

pub(super) struct Folders;

impl Recogniser for Folders {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let facts = scan.facts;
        if facts.texts.contains(NameKey::of(FASTIFY)) {
            scan.offer(PLUGINS, Spot::File);
        }
        if facts.imports.iter().any(|import| LOADERS.contains(&facts.text(import.module))) {
            let registers =
                |id| facts.callee_name(id).is_some_and(|it| facts.text(it) == "register");
            let calls =
                facts.all_exprs().filter(|&(id, it)| matches!(it, Expr::Call(..)) && registers(id));
            calls.for_each(|(id, _)| scan.note(Spot::Expression(id)));
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        spot.site(file).and_then(|site| read_loader(machine, site)).unwrap_or_default()
    }
}

fn read_loader(machine: &mut Machine<'_>, site: Site) -> Option<Vec<Finding>> {
    let arguments = machine.arguments(site, &None);
    let (plugin, options) = (machine.position(&arguments, 0), machine.position(&arguments, 1));
    let Value::External(plugin) = plugin else { return None };
    plugin.path.names().find(|name| LOADERS.contains(name))?;
    let [dir, passed, by_folder, has_parameters] =
        ["dir", "options", "dirNameRoutePrefix", "routeParams"]
            .map(|key| machine.member(&options, key));
    // The folder is written below that of the file itself, which is a hole.
    let dir = machine.texts(&dir).remove(0);
    let relative = dir.as_str().rsplit(HOLE).next()?;
    let folder = format!("{}/", machine.code.beside(site.file, relative)?);
    let applied = machine.applied_at(site, &None).0.into_iter().next();
    let text = |value: Value<'_>| value.literal().map(route_template).unwrap_or_default();
    let above = applied.as_ref().map_or(Value::Nothing, |it| machine.slot(it, Slot::Prefix));
    let prefix = below(&text(above), &text(machine.member(&passed, "prefix")));
    let parent = match &applied {
        Some(applied) => router_of(machine, applied),
        None => Router { origin: PLUGINS.0, caller: None },
    };
    let (place, mut all) = (machine.code.place(site), Vec::new());
    let mut files: Vec<_> =
        machine.code.offered(PLUGINS).iter().map(|&(it, _)| (it, machine.code.path(it))).collect();
    files.retain(|(_, path)| path.starts_with(&folder));
    let folder_of = |path: &str| {
        path[folder.len()..].rsplit_once('/').map_or(String::new(), |it| it.0.to_owned())
    };
    for &(file, path) in &files {
        // A folder that has an index file loads that alone.
        let is_index = |other: &str| stem(other) == "index" && folder_of(other) == folder_of(path);
        if !is_index(path) && files.iter().any(|(_, other)| is_index(other)) {
            continue;
        }
        machine.assume(file, &[]);
        let module = Value::Module(Resolved::Module(DeclRef::module(file)));
        let Some(child) = router_in(machine, file, &module) else { continue };
        let mut own = if by_folder.literal() == Some("false") {
            String::new()
        } else {
            format!("/{}", folder_of(path))
        };
        if has_parameters.literal() == Some("true") {
            own = own.replace("/_", "/:");
        }
        let chosen = machine.member(&module, "autoPrefix");
        let path = route_template(chosen.literal().unwrap_or(&own).trim_end_matches('/'));
        let (prefix, child) = (prefix.clone(), Some(child));
        all.push(Finding::Mount(Mount {
            place,
            parent,
            prefix,
            path,
            replaces: false,
            child,
            passages: Vec::new(),
        }));
    }
    Some(all)
}

/// The router that a plugin's first parameter is.
fn router_in<'a>(machine: &mut Machine<'a>, file: FileId, module: &Value<'a>) -> Option<Router> {
    let exported = match machine.code.ev.whole_export(DeclRef::module(file)) {
        Some(whole) => machine.declared(whole, &None),
        None => machine.member(module, "default"),
    };
    let plugin = exported.functions().next()?;
    let parameter = *machine.code.ev.parameters(plugin).first()?;
    let (facts, name) = (machine.code.facts(plugin.file), machine.code.decl(parameter).name);
    machine.code.calls_in(plugin).into_iter().find_map(|call| {
        let Expr::Call(callee, _) = facts.expr(call.expr) else { return None };
        let Expr::Member(object, _) = facts.expr(callee) else { return None };
        (facts.last_name(object) == Some(name) && plugin.file == file).then_some(())?;
        let router = machine.receiver(call.at(object), &None);
        Some(router_of(machine, router.object()?))
    })
}
