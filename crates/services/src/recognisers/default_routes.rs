//! Controllers whose public methods are routes by their names, as in ASP.NET's `/{controller}/{action}`.

use roadsign_facts::{DeclKind, Flags, NameKey};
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
            scan.offer(ENABLED, Spot::File);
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
        let is_enabled =
            machine.code.offered(ENABLED).iter().any(|it| machine.code.share_a_service(it.0, file));
        let lineage = machine.code.lineage(class);
        if !is_enabled || lineage.iter().any(|&it| gives(machine, it, Slot::Prefix)) {
            return Vec::new();
        }
        let methods =
            machine.code.facts(file).inner_decls(class.decl, DeclKind::Method).into_iter();
        methods.flat_map(|method| routes_of(machine, table, class, class.sibling(method))).collect()
    }
}

fn gives(machine: &mut Machine<'_>, at: DeclRef, slot: Slot) -> bool {
    machine.decorations(at).iter().any(|it| !machine.own_slot(it, slot).is_nothing())
}

fn routes_of(
    machine: &mut Machine<'_>,
    table: &conventions::DefaultRoutes,
    class: DeclRef,
    method: DeclRef,
) -> Vec<Finding> {
    let (facts, decl) = (machine.code.facts(method.file), machine.code.decl(method));
    let mut marks = facts.list(decl.decorators).iter().filter_map(|&it| facts.callee_name(it));
    if decl.flags & (Flags::EXPORTED | Flags::STATIC | Flags::GETTER | Flags::PROTECTED)
        != Flags::EXPORTED
        || marks.any(|it| facts.text(it) == table.skipped)
        || gives(machine, method, Slot::Path)
    {
        return Vec::new();
    }
    let verbs =
        Value::any(machine.decorations(method).iter().map(|it| machine.own_slot(it, Slot::Method)));
    let verbs = verbs_in(machine, &verbs, &mut Reading::default());
    let mut paths = vec![table.path.as_str()];
    if machine.code.name_of(method) == table.defaults[1] {
        paths.push("[area]/[controller]");
        paths.extend((machine.code.name_of(class) == table.defaults[0]).then_some("[area]"));
    }
    let (place, handler) = (machine.code.place_of(method), machine.code.handler(method));
    let (front, mut all) = (guards::of_action(machine, method, class), Vec::new());
    for path in paths {
        let path = route_template(&tokens::replaced(machine, path, class, method));
        all.extend(verbs.iter().map(|verb| {
            let route = Route::whole(place, &table.framework, verb, path.clone(), handler);
            Finding::Route(Route { ignores_case: true, front: front.clone(), ..route })
        }));
    }
    all
}
