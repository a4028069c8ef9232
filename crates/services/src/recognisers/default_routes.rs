//! Controllers whose public methods are routes by their names, as in ASP.NET's `/{controller}/{action}`.

use roadsign_facts::{DeclKind, Expr, NameKey};
use roadsign_link::{DeclRef, FileId};
use roadsign_topology::route_template;

use super::Recogniser;
use crate::explore::requests::verbs_in;
use crate::explore::{Reading, guards, tokens};
use crate::finding::{Finding, Route};
use crate::machine::{Machine, Value};
use crate::rules::{Slot, conventions};
use crate::summary::{Scan, Spot};

const ENABLED: NameKey = NameKey::of("has default routes");

pub(super) struct DefaultRoutes;

impl Recogniser for DefaultRoutes {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, Some(table)) = (scan.facts, &scan.rules.conventions.default_routes) else {
            return;
        };
        if table.enabled_by.iter().any(|it| facts.texts.contains(NameKey::of(it))) {
            for (call, _) in facts.all_exprs().filter(|(_, it)| matches!(it, Expr::Call(..))) {
                let name = facts.callee_name(call).map_or("", |it| facts.text(it));
                if table.enabled_by.iter().any(|it| it == name) {
                    scan.offer(ENABLED, Spot::Expression(call));
                }
            }
        }
        for (id, _) in facts.all_decls().filter(|(_, it)| it.kind == DeclKind::Class) {
            if facts.name(id).ends_with(&table.ending) {
                scan.note(Spot::Declaration(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let (Some(class), Some(table)) =
            (spot.declaration(file), &machine.code.rules(file).conventions.default_routes)
        else {
            return Vec::new();
        };
        machine.assume(file, &[]);
        let (patterns, lineage) = (patterns(machine, table, file), machine.code.lineage(class));
        if patterns.is_empty()
            || !is_public(machine, table, class)
            || lineage.iter().any(|&it| gives(machine, it, Slot::Prefix))
        {
            return Vec::new();
        }
        let methods = machine.code.facts(file).inner_decls(class.decl, DeclKind::Method);
        let routes = |method| routes_of(machine, table, &patterns, class, class.sibling(method));
        methods.into_iter().flat_map(routes).collect()
    }
}

/// The paths that the service of `file` gives to any controller and action.
fn patterns(
    machine: &mut Machine<'_>,
    table: &conventions::DefaultRoutes,
    file: FileId,
) -> Vec<String> {
    let mut all = Vec::new();
    for call in machine.code.offered_sites(ENABLED) {
        if !machine.code.share_a_service(call.file, file) {
            continue;
        }
        let arguments = machine.code.expr(call).operands().1;
        let facts = machine.code.facts(call.file);
        let positional = || facts.list(arguments).iter().filter_map(|&it| facts.string(it));
        let stated = facts.named(arguments, "pattern").and_then(|it| facts.string(it));
        let pattern = match stated.or_else(|| positional().find(|it| it.contains('{'))) {
            None if facts.list(arguments).is_empty() => &table.pattern,
            other => other.unwrap_or_default(),
        };
        if pattern.contains("{controller") && pattern.contains("{action") {
            all.push(pattern.to_owned());
        }
    }
    all
}

pub(super) fn gives(machine: &mut Machine<'_>, at: DeclRef, slot: Slot) -> bool {
    machine.decorations(at).iter().any(|it| !machine.own_slot(it, slot).is_nothing())
}

fn is_public(machine: &mut Machine<'_>, table: &conventions::DefaultRoutes, at: DeclRef) -> bool {
    let (facts, decl) = (machine.code.facts(at.file), machine.code.decl(at));
    let mut marks = facts.list(decl.decorators).iter().filter_map(|&it| facts.callee_name(it));
    super::is_public_on_instances(decl.flags)
        && !marks.any(|mark| table.skipped.iter().any(|it| it == facts.text(mark)))
        && !table.except.iter().any(|it| it == facts.name(at.decl))
}

fn routes_of(
    machine: &mut Machine<'_>,
    table: &conventions::DefaultRoutes,
    patterns: &[String],
    class: DeclRef,
    method: DeclRef,
) -> Vec<Finding> {
    if !is_public(machine, table, method) || gives(machine, method, Slot::Path) {
        return Vec::new();
    }
    let verbs =
        Value::any(machine.decorations(method).iter().map(|it| machine.own_slot(it, Slot::Method)));
    let verbs = verbs_in(machine, &verbs, &mut Reading::default());
    let mut value = |name: &str| tokens::replaced(machine, &format!("[{name}]"), class, method);
    let values = ["area", "controller", "action"].map(|name| (name, value(name)));
    let mut paths: Vec<_> = patterns.iter().flat_map(|it| paths_of(it, &values)).collect();
    paths.sort_unstable();
    paths.dedup();
    let (place, handler) = (machine.code.place_of(method), machine.code.handler(method));
    let (front, mut all) = (guards::of_action(machine, method, class), Vec::new());
    for path in paths {
        all.extend(verbs.iter().map(|verb| {
            let route = Route::whole(place, &table.framework, verb, route_template(&path), handler);
            Finding::Route(Route { ignores_case: true, front: front.clone(), ..route })
        }));
    }
    all
}

/// `pattern` filled with an action's values, and again without each last one that is its default.
/// A controller in an area fits only a pattern that has one, and no other controller does.
fn paths_of(pattern: &str, values: &[(&str, String); 3]) -> Vec<String> {
    if pattern.contains("{area") == values[0].1.is_empty() {
        return Vec::new();
    }
    let (mut segments, mut needed, mut filled) = (Vec::new(), 0, 0);
    for segment in pattern.split('/') {
        let inside = segment.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or("");
        let name = inside.split([':', '=']).next().unwrap_or_default();
        let value = values.iter().find(|it| it.0 == name).map(|it| it.1.as_str());
        let default = inside.split_once('=').map(|it| it.1.to_lowercase());
        segments.push(value.unwrap_or(segment));
        filled = if value.is_some() { segments.len() } else { filled };
        if !inside.ends_with('?')
            && (default.is_none() || value.is_some_and(|it| Some(it) != default.as_deref()))
        {
            needed = segments.len();
        }
    }
    (needed..filled).chain([segments.len()]).map(|end| segments[..end].join("/")).collect()
}
