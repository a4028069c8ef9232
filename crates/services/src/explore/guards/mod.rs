//! Reads what stands in front of routes: the middleware of their routers, and what their handlers
//! are wrapped in, decorated with or depend on.
//!
//! A guard is known by its name as it is written. What it checks is not worked out.

mod controllers;
mod handlers;
mod marks;
mod names;

pub(crate) use handlers::of_action;
pub(super) use handlers::{front, of_procedure};
use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_topology::{HOLE, route_template};

use self::names::names_in;
use super::requests::strings;
use super::routes::router_from;
use super::{Reading, Want};
use crate::code::{Code, Site};
use crate::finding::{Finding, Guard, Passage, Place, Position, Scope};
use crate::machine::{Applied, Machine, Origin, Value};
use crate::rules::Slot;
use crate::rules::conventions::{Guards, Order};
use crate::spelling::verb_named;

/// How deeply lists, wrappers and dependencies are followed.
const MOST_NESTED: u32 = 4;

fn conventions<'a>(code: &Code<'a>, site: Site) -> &'a Guards {
    &code.rules(site.file).conventions.guards
}

/// A call that adds middleware to a router, to one route or to the whole service.
pub(super) fn read_guard<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let framework = &applied.rule.framework.name;
    let given = machine.own_slot(applied, Slot::Guards);
    let is_own_site =
        applied.rule.selector(Slot::Source).is_some() || applied.rule.returns.is_some();
    let mut names = match applied.decorated.filter(|_| !is_own_site) {
        Some(function) => Some(vec![machine.code.name_of(function).to_owned()]),
        None => {
            names_in(machine, &given, applied.rule.selector(Slot::Handler).is_some(), MOST_NESTED)
        }
    };
    let path = machine.own_slot(applied, Slot::Path);
    let mut paths: Vec<_> =
        strings(machine, applied, &path).iter().map(|it| route_template(it.as_str())).collect();
    let (mut method, mut chain) = (None, Vec::new());
    let scope = match applied.parent.as_deref() {
        _ if is_own_site => {
            Scope::Object(hash(&mut machine.code, Origin::Made(applied.site)), Order::All)
        }
        Some(_) if stands_for_controllers(&applied.receiver) => Scope::Service,
        Some(parent) => {
            let order = conventions(&machine.code, applied.site).frameworks.get(framework);
            Scope::Object(
                hash(&mut machine.code, parent.origin),
                order.copied().unwrap_or(Order::All),
            )
        }
        None if applied.rule.selector(Slot::Pattern).is_some() => {
            let Some(matched) = matcher(machine, applied) else { return };
            ((method, paths), chain) = (matched, chain_paths(machine, applied));
            // A path that is not known may be any route's.
            for patterns in [&mut paths, &mut chain] {
                if patterns.iter().any(|it| it.contains(HOLE)) {
                    (names, *patterns) = (None, Vec::new());
                }
            }
            Scope::FirstMatch
        }
        None => Scope::Service,
    };
    if names.as_ref().is_some_and(Vec::is_empty) && scope != Scope::FirstMatch {
        return;
    }
    reading.wanting(Want::in_place(applied.root().need));
    let (framework, at) = (framework.clone(), position(&mut machine.code, applied.site));
    reading.findings.push(Finding::Guard(Guard {
        place,
        at,
        framework,
        scope,
        method,
        paths,
        chain,
        names,
    }));
}

/// An object of the kind `controllers` stands for all of its service's.
fn stands_for_controllers(receiver: &Value<'_>) -> bool {
    matches!(receiver, Value::External(it) if it.path.is_a("controllers"))
}

/// The verb and the paths of the matcher that a rule of Spring Security is called on.
fn matcher<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
) -> Option<(Option<String>, Vec<String>)> {
    let facts = machine.code.facts(applied.site.file);
    let call = facts.expr(facts.expr(applied.site.expr).operands().0[0]).operands().0[0];
    let name = facts.text(facts.callee_name(call)?);
    conventions(&machine.code, applied.site).matchers.iter().find(|it| *it == name)?;
    let (mut method, mut paths) = (None, Vec::new());
    for &argument in facts.list(facts.expr(call).operands().1) {
        match facts.last_name(argument).and_then(|it| verb_named(facts.text(it))) {
            Some(verb) => method = Some(verb.to_owned()),
            None => paths.extend(patterns(machine, applied, argument)),
        }
    }
    Some((method, paths))
}

/// The paths that the method around a rule of Spring Security limits its filter chain to.
fn chain_paths<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>) -> Vec<String> {
    let (facts, owner) = (machine.code.facts(applied.site.file), machine.code.owner(applied.site));
    let limits = &conventions(&machine.code, applied.site).chain_matchers;
    let method =
        machine.code.enclosing(owner).find(|it| facts.decl(it.decl).kind == DeclKind::Method);
    let mut paths = Vec::new();
    for call in method.into_iter().flat_map(|it| facts.exprs_in(it.decl)) {
        if let Expr::Call(callee, arguments) = facts.expr(call)
            && let Expr::Member(object, name) = facts.expr(callee)
            && limits.iter().any(|it| it == facts.text(name))
            // `AntPathRequestMatcher.antMatcher` only makes an argument.
            && !facts.last_name(object).is_some_and(|it| facts.text(it).ends_with("Matcher"))
        {
            for &argument in facts.list(arguments) {
                paths.extend(patterns(machine, applied, argument));
            }
        }
    }
    paths
}

fn patterns<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>, argument: ExprId) -> Vec<String> {
    let value = machine.evaluate(applied.site.at(argument), &applied.env);
    strings(machine, applied, &value).iter().map(|it| it.as_str().to_owned()).collect()
}

fn hash(code: &mut Code<'_>, origin: Origin) -> u64 {
    router_from(code, origin, None).origin
}

fn position(code: &mut Code<'_>, site: Site) -> Position {
    Position { file: code.key_of(site.file), owner: code.owner(site).decl, order: site.expr.0 }
}

/// The call itself, and each router or group that it is made on, the innermost first.
pub(super) fn passages<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>) -> Vec<Passage> {
    let own = hash(&mut machine.code, Origin::Made(applied.site));
    let mut all = vec![Passage { object: own, joined_at: Vec::new() }];
    for (inner, outer) in applied.lineage().zip(applied.lineage().skip(1)) {
        let function = machine.code.owner(inner.site);
        let caller = machine.frame(function, &inner.env).and_then(|frame| frame.site);
        let sites = [inner.site].into_iter().chain(caller);
        let joined_at = sites.map(|site| position(&mut machine.code, site)).collect();
        all.push(Passage { object: hash(&mut machine.code, outer.origin), joined_at });
    }
    all
}
