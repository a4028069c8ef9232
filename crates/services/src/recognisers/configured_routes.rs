//! The routes that a framework's configuration file gives to the repository's controllers.

use roadsign_link::FileId;
use roadsign_topology::{ConfiguredRoute, route_template, with_defaults};

use crate::explore::{bodies, guards};
use crate::finding::{Finding, Place, Route, Serving};
use crate::machine::{Machine, Site, Value};
use crate::spelling::{ANY, verb_named};

/// Each stands at its handler. One whose controller is a library's has no place, and is left out.
pub(crate) fn read(machine: &mut Machine<'_>) -> Vec<Finding> {
    let (all, mut routes) = (machine.code.topology().configured_routes(), Vec::new());
    for of_application in all.chunk_by(|one, other| one.application == other.application) {
        if let Some(home) = some_source(machine, &of_application[0]) {
            routes.extend(of_application.iter().filter_map(|it| routes_of(machine, home, it)));
        }
    }
    routes.into_iter().flatten().map(Finding::Route).collect()
}

/// A file of the route's application, from which classes can be looked up.
fn some_source(machine: &Machine<'_>, route: &ConfiguredRoute) -> Option<FileId> {
    let files = machine.code.ev.layout().files();
    let first = files.partition_point(|it| it.path < route.application);
    let inside =
        (first..files.len()).take_while(|&at| files[at].path.starts_with(&route.application));
    inside.map(|at| FileId(at as u32)).find(|&file| {
        machine.code.rules(file).conventions.configured_routes.as_deref() == Some(route.framework)
    })
}

fn routes_of(
    machine: &mut Machine<'_>,
    home: FileId,
    given: &ConfiguredRoute,
) -> Option<Vec<Route>> {
    machine.assume(home, &[]);
    let named = Value::text(&given.controller);
    let method =
        machine.action(&named, &Value::Nothing, "", Site::within(home)).functions().next()?;
    let class = machine.code.class_of(method)?;
    // Its attributes are about other things.
    let line = machine.code.facts(method.file).symbol(method.decl)?.line;
    let (place, handler) =
        (Place { line, ..machine.code.place_of(method) }, machine.code.handler(method));
    let has_default = |name: &str| given.defaults.iter().any(|it| it == name);
    let (path, takes_format) = with_defaults(&route_template(&given.path), has_default);
    let route = Route {
        serving: Serving::AsConfigured,
        takes_format,
        front: guards::of_action(machine, method, class),
        bodies: bodies::of_route(&mut machine.code, Site::within(method.file), handler, &[]),
        ..Route::whole(place, given.framework, ANY, path, handler)
    };
    let verbs = given.verbs.iter().filter_map(|it| verb_named(it));
    let all: Vec<_> =
        verbs.map(|verb| Route { method: verb.to_owned(), ..route.clone() }).collect();
    Some(if all.is_empty() { vec![route] } else { all })
}
