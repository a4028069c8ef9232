//! Spring controllers that implement an interface which is generated from an OpenAPI document.
//!
//! The interface holds the mappings and is seldom checked in, but each method is named after its
//! operation.

use roadsign_facts::DeclKind;
use roadsign_link::{DeclRef, Value as Resolved};
use roadsign_topology::route_template;

use crate::explore::requests::strings;
use crate::explore::routes::router_from;
use crate::finding::{Finding, Mount, Route, Serving};
use crate::machine::{Applied, Machine, Origin, Site};
use crate::rules::Slot;
use crate::spelling::verb_named;

/// The routes that the controller `class`, with these `decorations`, has by such an interface.
pub(crate) fn read_operations<'a>(
    machine: &mut Machine<'a>,
    class: DeclRef,
    decorations: &[Applied<'a>],
) -> Vec<Finding> {
    if !implements_a_missing_api(machine, class) {
        return Vec::new();
    }
    let prefix = decorations.iter().find_map(|applied| {
        let prefix = machine.own_slot(applied, Slot::Prefix);
        strings(machine, applied, &prefix).first().map(|it| route_template(it.as_str()))
    });
    let prefix = prefix.unwrap_or_default();
    let router = router_from(&mut machine.code, Origin::Declared(class), None);
    let (facts, topology) = (machine.code.facts(class.file), machine.code.topology());
    let mut all = Vec::new();
    for method in facts.inner_decls(class.decl, DeclKind::Method) {
        if let Some(operation) =
            topology.operation(machine.code.path(class.file), facts.name(method))
            && let Some(verb) = verb_named(&operation.verb)
        {
            all.push(Finding::Route(Route {
                serving: Serving::AtItsPath,
                ignores_case: false,
                takes_format: false,
                built_with: Vec::new(),
                place: machine.code.place_of(class.sibling(method)),
                framework: "openapi".to_owned(),
                router,
                prefix: prefix.clone(),
                path: route_template(&operation.path),
                version: None,
                method: verb.to_owned(),
                handler: machine.code.handler(class.sibling(method)),
                name: None,
                front: Default::default(),
                bodies: Default::default(),
            }));
        }
    }
    // The document is elsewhere too, so a request that misses may still be served.
    if all.is_empty() {
        let (place, path) = (machine.code.place_of(class), String::new());
        all.push(Finding::Mount(Mount {
            place,
            parent: router,
            prefix,
            path,
            replaces: false,
            child: None,
            passages: Vec::new(),
        }));
    }
    all
}

fn implements_a_missing_api(machine: &mut Machine<'_>, class: DeclRef) -> bool {
    let facts = machine.code.facts(class.file);
    let interfaces = facts.symbol(class.decl).map_or(&[][..], |info| facts.list(info.implements));
    interfaces.iter().any(|&expr| {
        machine
            .code
            .last_name(Site { file: class.file, expr })
            .is_some_and(|it| it.ends_with("Api"))
            && !matches!(machine.code.ev.annotation(class.file, expr), Resolved::Instance(..))
    })
}
