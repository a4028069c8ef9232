//! Entry points that are called by name or through a contract: tRPC's procedures, GraphQL's
//! fields, and ts-rest's routes.

use roadsign_facts::{DeclKind, Flags};
use roadsign_link::{DeclRef, Value as Resolved};
use roadsign_model::Protocol;
use roadsign_topology::{Endpoint, Target, route_template};

use super::events::handlers_in;
use super::requests::{http_target, verbs_in};
use super::routes::router_from;
use super::{Reading, Want};
use crate::finding::{EntryPoint, Finding, Handler, Mount, Place, Route, Router, Serving};
use crate::machine::{Applied, Entry, Machine, Origin, Site, Text, Value};
use crate::rules::Slot;

/// How deeply the objects of one router or contract may nest.
const MOST_NESTED: usize = 8;
const ROOT_TYPES: &[&str] = &["Query", "Mutation", "Subscription"];
/// The members under which a field's options have its function.
const RESOLVING_KEYS: &[&str] = &["subscribe", "resolve", "handler", "Subscribe", "Resolve"];

/// A router of procedures: each key of its objects is a procedure, a router or another object.
pub(crate) fn read_procedures<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let router = router_from(&mut machine.code, applied.origin, None);
    let given = machine.own_slot(applied, Slot::Router);
    let mut pending: Vec<_> =
        machine.flatten(&given).into_iter().rev().map(|it| (String::new(), it)).collect();
    let mount = |path: String, child: Option<Router>| {
        let (prefix, replaces) = (String::new(), false);
        Finding::Mount(Mount {
            place,
            parent: router,
            prefix,
            path,
            replaces,
            child,
            passages: Vec::new(),
        })
    };
    while let Some((path, value)) = pending.pop() {
        match (&value, value.object()) {
            (Value::Any(all), _) => pending.extend(all.iter().map(|it| (path.clone(), it.clone()))),
            (Value::Record(entries, _), _) if path.matches('/').count() < MOST_NESTED => {
                for entry in entries.iter().rev() {
                    match entry {
                        Entry::Named(key, it) => {
                            pending.push((format!("{path}/{key}"), machine.force(it)))
                        }
                        Entry::Spread(it) => pending.push((path.clone(), machine.force(it))),
                        _ => pending.push((path.clone(), Value::UNKNOWN)),
                    }
                }
            }
            (Value::Module(Resolved::Module(module)), _)
                if let Some(router) = sole_export(machine, *module) =>
            {
                pending.push((path, router));
            }
            (_, Some(object)) if object.rule.action == applied.rule.action => {
                let child = router_from(&mut machine.code, object.origin, None);
                reading.findings.push(mount(path, Some(child)));
            }
            (_, Some(procedure)) if procedure.rule.selector(Slot::Handler).is_some() => {
                let resolver = machine.own_slot(procedure, Slot::Handler);
                reading.findings.push(Finding::Route(Route {
                    place: machine.code.place(procedure.site),
                    framework: applied.rule.framework.name.clone(),
                    router,
                    prefix: String::new(),
                    path,
                    version: None,
                    method: String::new(),
                    handler: handlers_in(machine, &resolver).first().copied(),
                    name: None,
                    serving: Serving::ByName,
                    ignores_case: false,
                    takes_format: false,
                    built_with: Vec::new(),
                    front: super::guards::of_procedure(machine, procedure.site),
                    bodies: Default::default(),
                }));
            }
            _ => {
                reading.wanting(Want::in_place(value.need()));
                reading.findings.push(mount(path, None));
            }
        }
    }
}

/// The one object that a module exports, which a router that is loaded lazily may stand for.
fn sole_export<'a>(machine: &mut Machine<'a>, module: DeclRef) -> Option<Value<'a>> {
    let facts = machine.code.ev.items(module.file);
    let mut variables = facts.inner_decls(module.decl, DeclKind::Variable);
    variables.retain(|&it| facts.decl(it).flags.contains(Flags::EXPORTED));
    let [only] = variables[..] else { return None };
    Some(machine.declared(module.sibling(only), &None)).filter(|it| it.object().is_some())
}

/// A GraphQL field: `key` is its type and `topic` its name, or `router` is a table of fields.
/// With no `key`, that is a table of types.
pub(crate) fn read_field<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let (table, owner) =
        (machine.own_slot(applied, Slot::Router), machine.slot(applied, Slot::Key));
    let owner = match &owner {
        Value::Class(class) => Some(machine.code.name_of(*class)),
        other => other.literal(),
    };
    if applied.rule.selector(Slot::Key).is_none() && !table.is_nothing() {
        return read_resolver_map(machine, applied, &table, place, reading);
    }
    let mut fields = entries_of(machine, &table);
    if let Some(name) = machine.own_slot(applied, Slot::Topic).literal() {
        let given = match (machine.own_slot(applied, Slot::Handler), applied.decorated) {
            (Value::Nothing, Some(function)) => machine.declared(function, &None),
            (given, _) => given,
        };
        fields.push((name.to_owned(), given));
    }
    let Some(owner) = owner else { return };
    let found = resolved(machine, applied, owner, fields, place, !table.is_nothing());
    reading.findings.extend(found);
}

/// A table of types, each a table of fields. It is one only if a root type has a resolver.
fn read_resolver_map<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    map: &Value<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let (mut all, mut has_root) = (Vec::new(), false);
    for (owner, table) in entries_of(machine, map) {
        if owner.starts_with(char::is_uppercase) {
            let fields = entries_of(machine, &table);
            let found = resolved(machine, applied, &owner, fields, place, true);
            has_root |= !found.is_empty() && ROOT_TYPES.contains(&owner.as_str());
            all.extend(found);
        }
    }
    reading.findings.extend(all.into_iter().filter(|_| has_root));
}

fn entries_of<'a>(machine: &mut Machine<'a>, table: &Value<'a>) -> Vec<(String, Value<'a>)> {
    machine.pairs(table).into_iter().map(|(name, it)| (name, machine.force(&it))).collect()
}

/// The entry points of those `fields` that have a resolver. One of a table stands at its function.
fn resolved<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    owner: &str,
    fields: Vec<(String, Value<'a>)>,
    place: Place,
    are_of_a_table: bool,
) -> Vec<Finding> {
    let mut all = Vec::new();
    for (name, given) in fields.iter().filter(|(name, _)| !name.starts_with("__")) {
        let Some(handler) = resolver_in(machine, given) else { continue };
        let at = machine.code.declaration_of(handler);
        let is_here = are_of_a_table && handler.id.file() == place.file;
        let place = if is_here { machine.code.place_of(at) } else { place };
        all.push(field(place, &applied.rule.framework.name, owner, name, handler));
    }
    all
}

/// The entry point of a field. The root types go by many names, which all mean the standard ones.
pub(crate) fn field(
    place: Place,
    framework: &str,
    owner: &str,
    name: &str,
    handler: Handler,
) -> Finding {
    let lower = owner.to_ascii_lowercase();
    let stem = ["type", "root", "fields", "field"]
        .iter()
        .fold(lower.as_str(), |it, end| it.trim_end_matches(end));
    let roots = [
        ("query", "Query"),
        ("queries", "Query"),
        ("mutation", "Mutation"),
        ("mutations", "Mutation"),
        ("subscription", "Subscription"),
        ("subscriptions", "Subscription"),
    ];
    let root = roots.into_iter().find(|(ending, root)| match *root {
        // A `NewsletterSubscription` is a thing of its own.
        "Subscription" => stem.trim_start_matches("root") == *ending,
        _ => stem.ends_with(ending),
    });
    let name = format!("{}.{name}", root.map_or(owner, |(_, root)| root));
    let endpoint = Endpoint::Operation { protocol: Protocol::Graphql, name };
    Finding::Entry(EntryPoint {
        place,
        framework: framework.to_owned(),
        endpoint,
        handler: Some(handler),
        bodies: Default::default(),
    })
}

/// The function that `given` is, or has among its options or those of the call that made it.
fn resolver_in<'a>(machine: &mut Machine<'a>, given: &Value<'a>) -> Option<Handler> {
    let options = match given {
        Value::External(call) => call.arguments.as_ref().map(|all| machine.position(all, 0)),
        other => Some(other.clone()),
    };
    if let Some(options @ Value::Record(..)) = options {
        return RESOLVING_KEYS.iter().find_map(|key| {
            let member = machine.member(&options, key);
            handlers_in(machine, &member).first().copied()
        });
    }
    handlers_in(machine, given).first().copied()
}

/// Each route of a contract, with the function that stands in the same place of `handler`.
pub(crate) fn read_contract<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let contract = machine.own_slot(applied, Slot::Router);
    let implementation = match applied.decorated {
        Some(method) => machine.declared(method, &None),
        None => machine.own_slot(applied, Slot::Handler),
    };
    let mut pending = vec![(contract, implementation, 0)];
    while let Some((contract, given, depth)) = pending.pop() {
        let routes = contract_routes(machine, &contract);
        if routes.is_empty() && depth < MOST_NESTED && given.object().is_none() {
            for (key, inner) in machine.pairs(&contract).into_iter().rev() {
                let own = if applied.decorated.is_some() {
                    given.clone()
                } else {
                    machine.member(&given, &key)
                };
                pending.push((machine.force(&inner), own, depth + 1));
            }
        }
        // A part that is implemented by a call of its own is read there.
        let Some(handler) = resolver_in(machine, &given).filter(|_| !routes.is_empty()) else {
            continue;
        };
        let at = machine.code.declaration_of(handler);
        let place = if handler.id.file() == place.file { machine.code.place_of(at) } else { place };
        reading.findings.extend(routes.into_iter().map(|(verb, path)| {
            Finding::Entry(EntryPoint {
                place,
                framework: applied.rule.framework.name.clone(),
                endpoint: Endpoint::Http {
                    method: verb.to_owned(),
                    path: route_template(path.as_str()),
                },
                handler: Some(handler),
                bodies: Default::default(),
            })
        }));
    }
}

/// The verb and the path of `part`, if it is one route of a contract.
fn contract_routes<'a>(machine: &mut Machine<'a>, part: &Value<'a>) -> Vec<(&'static str, Text)> {
    let (method, path) = (machine.member(part, "method"), machine.member(part, "path"));
    if !matches!((part, &path), (Value::Record(..), Value::Text(_))) {
        return Vec::new();
    }
    let verb = verbs_in(machine, &method, &mut Reading::default())[0];
    machine.texts(&path).into_iter().map(|path| (verb, path)).collect()
}

/// The request of the call at `site`, which goes by `names` from a client into its contract.
pub(crate) fn read_contract_call(
    machine: &mut Machine<'_>,
    site: Site,
    names: &[&str],
) -> Vec<Target> {
    let Value::External(callee) = machine.callee(site, &None) else { return Vec::new() };
    let Some(client) = callee.object.as_ref().filter(|it| matches!(it.origin, Origin::Made(_)))
    else {
        return Vec::new();
    };
    let (contract, base) = (machine.slot(client, Slot::Router), machine.slot(client, Slot::Base));
    let part = names.iter().fold(contract, |part, name| machine.member(&part, name));
    let bases = if base.is_nothing() { vec![Text::default()] } else { machine.texts(&base) };
    let mut all = Vec::new();
    for (verb, path) in contract_routes(machine, &part) {
        let path = Text::literal(&route_template(path.as_str()));
        all.extend(bases.iter().map(|base| http_target(verb, &base.clone().below(&path), false)));
    }
    all
}
