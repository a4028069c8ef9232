//! What a service's configuration code puts before the paths of some of its routes: NestJS's
//! versions, and the prefixes that Spring gives the controllers which a predicate selects.

use roadsign_facts::Expr;
use roadsign_link::DeclRef;
use roadsign_topology::route_template;

use crate::machine::{Applied, Machine, Site, Value};
use crate::rules::Slot;

/// The `default` rules that give `slot` to the framework of `route`, in its service.
fn defaults<'a>(machine: &mut Machine<'a>, route: &Applied<'a>, slot: Slot) -> Vec<Applied<'a>> {
    let mut all = Vec::new();
    for site in machine.code.offered_sites(slot.defaults_key(&route.rule.framework)) {
        if machine.code.share_a_service(site.file, route.site.file) {
            all.extend(machine.applied_at(site, &None).0);
        }
    }
    all
}

/// The versions that a route is served under, where the service puts versions into paths.
pub(super) fn versions_of<'a>(
    machine: &mut Machine<'a>,
    route: &Applied<'a>,
) -> Vec<Option<String>> {
    let mut all = Vec::new();
    if let Some(enabling) = defaults(machine, route, Slot::Version).first() {
        let (before, version) =
            (machine.own_slot(enabling, Slot::Name), machine.slot(route, Slot::Version));
        let spelled = |version: &str| match before.literal() {
            None => format!("v{}", version.trim_start_matches('v')),
            Some("false") => version.to_owned(),
            Some(before) => format!("{before}{version}"),
        };
        all.extend(machine.flatten(&version).iter().map(|it| it.literal().map(spelled)));
    }
    if all.is_empty() { vec![None] } else { all }
}

/// The prefix of the first rule whose predicate selects the class that `route` is in.
pub(super) fn class_prefix<'a>(machine: &mut Machine<'a>, route: &Applied<'a>) -> Option<String> {
    let method = route.decorated?;
    for rule in defaults(machine, route, Slot::Replace) {
        let Expr::Call(_, arguments) = machine.code.expr(rule.site) else { continue };
        let predicate = rule.site.at(*machine.code.facts(rule.site.file).list(arguments).last()?);
        let class = machine.code.class_of(method)?;
        if selects(machine, predicate, class) {
            let prefix = machine.own_slot(&rule, Slot::Replace);
            let prefix = super::requests::strings(machine, &rule, &prefix).into_iter().next();
            return prefix.map(|it| route_template(it.as_str()));
        }
    }
    None
}

/// Whether `class` has an annotation, a base or a package that `predicate` names, or it names none.
fn selects(machine: &mut Machine<'_>, predicate: Site, class: DeclRef) -> bool {
    let (facts, own) = (machine.code.facts(predicate.file), machine.code.ev.facts(class.file));
    let annotations = own.list(own.decl(class.decl).decorators).iter();
    let mut marks: Vec<_> =
        annotations.filter_map(|&it| own.callee_name(it)).map(|it| own.text(it)).collect();
    // A `RestController` is a `Controller` too.
    marks.extend(marks.contains(&"RestController").then_some("Controller"));
    marks.extend(machine.code.lineage(class).into_iter().map(|it| machine.code.name_of(it)));
    let (mut pending, mut verdicts) = (vec![predicate.expr], Vec::new());
    while let Some(expr) = pending.pop() {
        match facts.expr(expr) {
            Expr::Decl(lambda) => pending.push(facts.decl(lambda).value),
            Expr::Member(ty, name) if facts.text(name) == "class" => {
                verdicts
                    .push(facts.last_name(ty).is_some_and(|it| marks.contains(&facts.text(it))));
            }
            Expr::Str(_) | Expr::Name(..) => {
                if let text @ Value::Text(_) = machine.evaluate(predicate.at(expr), &None) {
                    verdicts.extend(text.literal().map(|it| own.header.package.contains(it)));
                }
            }
            other => {
                let (single, list) = other.operands();
                pending.extend(single.iter().chain(facts.list(list)).filter_map(|it| it.some()));
            }
        }
    }
    verdicts.is_empty() || verdicts.contains(&true)
}
