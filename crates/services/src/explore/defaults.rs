//! The parameters at the end of a route's path that a request may leave out, as Symfony has them.

use roadsign_facts::ExprId;
use roadsign_topology::with_defaults;

use crate::machine::{Applied, Machine};
use crate::rules::Slot;

/// `template` with those parameters marked, and whether it takes a format. Their defaults are in
/// the route's own mark, in its class's, or among its handler's parameters.
pub(crate) fn marked_in<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    template: &str,
) -> (String, bool) {
    if applied.rule.selector(Slot::Defaults).is_none() {
        return (template.to_owned(), false);
    }
    let mut names = Vec::new();
    for each in applied.lineage() {
        let defaults = machine.own_slot(each, Slot::Defaults);
        names.extend(machine.pairs(&defaults).into_iter().map(|(name, _)| name));
    }
    let parameters = applied.decorated.map(|it| machine.code.ev.parameters(it)).unwrap_or_default();
    for parameter in parameters {
        if machine.code.decl(parameter).value != ExprId::NONE {
            names.push(machine.code.name_of(parameter).trim_start_matches('$').to_owned());
        }
    }
    with_defaults(template, |name| names.iter().any(|it| it == name))
}
