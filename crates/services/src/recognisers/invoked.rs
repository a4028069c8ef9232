//! A controller that is one route: its class has the attribute, as Symfony allows.

use roadsign_facts::DeclKind;
use roadsign_link::FileId;
use roadsign_topology::route_template;

use super::Recogniser;
use super::default_routes::gives;
use crate::explore::requests::verbs_in;
use crate::explore::{Reading, bodies, defaults, guards};
use crate::finding::{Finding, Route};
use crate::machine::{Applied, Machine, Site};
use crate::rules::Slot;
use crate::summary::{Scan, Spot};

pub(super) struct Invoked;

impl Recogniser for Invoked {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, Some(name)) = (scan.facts, &scan.rules.conventions.invoked_method) else {
            return;
        };
        for (id, decl) in facts.all_decls().filter(|(_, it)| it.kind == DeclKind::Method) {
            let class = facts.decl(facts.scope(decl.scope).owner);
            if facts.name(id) == name && !facts.list(class.decorators).is_empty() {
                scan.note(Spot::Declaration(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(method) = spot.declaration(file) else { return Vec::new() };
        machine.assume(file, &[]);
        let class = machine.code.container(method);
        let methods = machine.code.facts(file).inner_decls(class.decl, DeclKind::Method);
        if methods.into_iter().any(|it| gives(machine, class.sibling(it), Slot::Path)) {
            return Vec::new();
        }
        let (place, handler) = (machine.code.place_of(method), machine.code.handler(method));
        let bodies = bodies::of_route(&mut machine.code, Site::within(file), handler, &[]);
        let (front, mut all) = (guards::of_action(machine, method, class), Vec::new());
        for mark in machine.decorations(class).iter() {
            let (path, verbs) =
                (machine.own_slot(mark, Slot::Prefix), machine.own_slot(mark, Slot::Method));
            let Some(path) = path.literal().map(route_template) else { continue };
            let on_method = Applied { decorated: Some(method), ..mark.clone() };
            let (path, takes_format) = defaults::marked_in(machine, &on_method, &path);
            let framework = &mark.rule.framework.name;
            let route = |verb| Route {
                takes_format,
                front: front.clone(),
                bodies: bodies.clone(),
                ..Route::whole(place, framework, verb, path.clone(), handler)
            };
            let verbs = verbs_in(machine, &verbs, &mut Reading::default());
            all.extend(verbs.into_iter().map(route).map(Finding::Route));
        }
        all
    }
}
