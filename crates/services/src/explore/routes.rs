//! Reads a route or a mount: its router, its path, and what it leads to.

use roadsign_facts::Expr;
use roadsign_topology::{regex_template, route_template};
use xxhash_rust::xxh3::xxh3_64;

use super::built::built_with;
use super::configured::{class_prefix, versions_of};
use super::handlers::through_unknown_call;
use super::requests::split_verb;
use super::requests::strings;
use super::requests::verbs_in;
use super::views::Exposed;
use super::views::exposed_by;
use super::wants::known_letters;
use super::{Reading, Want, bodies, defaults, guards};
use crate::code::{Code, Site};
use crate::finding::{Finding, Mount, Place, Route, Router, ServicePrefix, Serving};
use crate::machine::{Applied, Entries, Machine, Origin, Text, Value};
use crate::rules::Slot;

/// How deeply lists of middleware may nest.
const MOST_NESTED_LISTS: usize = 4;

pub(crate) fn read_route<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let handler = match handler_value(machine, applied) {
        unknown @ (Value::Unknown(_) | Value::Nothing) => {
            through_unknown_call(machine, applied).unwrap_or(unknown)
        }
        handler => handler,
    };
    let is_other = |each: &Value| match each {
        Value::Text(_) | Value::Record(..) | Value::Module(_) => true,
        Value::External(library) => {
            library.path.is_a("router") || library.path.name() == Some("urls")
        }
        _ => false,
    };
    let candidates = machine.flatten(&handler);
    if candidates.last().is_none_or(is_other) {
        return;
    }
    let paths = paths_of(machine, applied, reading);
    let mut prefixes = prefixes_of(machine, applied, reading);
    if let Some(outer) = class_prefix(machine, applied) {
        prefixes.iter_mut().for_each(|own| *own = crate::assemble::below(&outer, own));
    }
    let method = machine.slot(applied, Slot::Method);
    let verbs = verbs_in(machine, &method, reading);
    reading.wanting(Want::in_place(handler.need()));
    let (router, versions) = (router_of(machine, applied), versions_of(machine, applied));
    let exposed = exposed_by(machine, applied, &handler, &verbs);
    let name = machine.own_slot(applied, Slot::Name);
    let framework = &applied.rule.framework;
    let has_path = applied.decorated.is_some()
        || [Slot::Path, Slot::Pattern]
            .into_iter()
            .any(|it| !machine.slot(applied, it).is_nothing());
    if framework.has_tokens
        && [Slot::Path, Slot::Prefix].into_iter().all(|it| machine.slot(applied, it).is_nothing())
    {
        // It only limits the verbs of a default route.
        return;
    }
    let serving = match has_path {
        _ if framework.needs_mount => Serving::IfMounted,
        true => Serving::AtItsPath,
        false => Serving::AtItsMount,
    };
    let built_with =
        if reading.want.is_none() { built_with(machine, &handler) } else { Vec::new() };
    let detail = |it: &Exposed| {
        let bodies = bodies::of_route(&mut machine.code, applied.site, it.handler, &built_with);
        (guards::front(machine, applied, &handler, it.handler), bodies)
    };
    let details: Vec<_> = exposed.iter().map(detail).collect();
    for (written, path) in &paths {
        let (path, takes_format) = defaults::marked_in(machine, applied, path);
        for (Exposed { suffix, method, handler, name_suffix }, (front, bodies)) in
            exposed.iter().zip(&details)
        {
            for (prefix, version) in
                prefixes.iter().flat_map(|it| versions.iter().map(move |version| (it, version)))
            {
                let (prefix, path) = match framework.concatenates && !path.starts_with('/') {
                    true => (format!("{prefix}{path}"), ""),
                    false if framework.has_tokens && path.starts_with(['/', '~']) => {
                        (String::new(), path.trim_start_matches('~'))
                    }
                    false => (prefix.clone(), path.as_str()),
                };
                reading.findings.push(Finding::Route(Route {
                    place,
                    framework: framework.name.clone(),
                    router,
                    prefix,
                    serving,
                    ignores_case: framework.ignores_case,
                    takes_format,
                    built_with: built_with.clone(),
                    path: crate::assemble::below(path, suffix),
                    version: version.clone(),
                    method: written.unwrap_or(method).to_owned(),
                    handler: *handler,
                    name: name.literal().map(|name| format!("{name}{name_suffix}")),
                    front: front.clone(),
                    bodies: bodies.clone(),
                }));
            }
        }
    }
}

/// The handler as it is given: decorated, passed, or passed to the result (`get("/")(show)`).
pub(crate) fn handler_value<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>) -> Value<'a> {
    if let Some(function) =
        applied.decorated.filter(|_| applied.rule.selector(Slot::Handler).is_none())
    {
        return machine.declared(function, &None);
    }
    let outer = machine.code.parent(applied.site).filter(|&outer| {
            matches!(machine.code.expr(outer), Expr::Call(callee, _) if callee == applied.site.expr)
        });
    match outer {
        Some(outer) => {
            let arguments: Entries = machine.arguments(outer, &applied.env);
            machine.position(&arguments, 0)
        }
        None => match machine.slot(applied, Slot::Handler) {
            // Middleware comes first.
            list @ Value::List(_) => last_item(machine, list),
            handler => handler,
        },
    }
}

fn last_item<'a>(machine: &mut Machine<'a>, mut list: Value<'a>) -> Value<'a> {
    for _ in 0..MOST_NESTED_LISTS {
        let Value::List(items) = &list else { break };
        list = machine.positionals(items).last().map_or(Value::Nothing, |last| machine.force(last));
    }
    list
}

/// Each path as a template, with the verb that is written before it.
fn paths_of<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    reading: &mut Reading,
) -> Vec<(Option<&'static str>, String)> {
    let pattern = machine.own_slot(applied, Slot::Pattern);
    let (value, template): (_, fn(&str) -> String) = match pattern {
        Value::Nothing => (machine.slot(applied, Slot::Path), route_template),
        _ => (pattern, regex_template),
    };
    let mut texts = strings(machine, applied, &value);
    drop_vague(&mut texts);
    if texts.is_empty() {
        texts.push(Text::default());
    }
    reading.known += texts.iter().map(|text| known_letters(text.as_str())).sum::<usize>();
    reading.wanting(Want::of_any(&texts, true));
    let split = texts.iter().map(split_verb);
    split.map(|(verb, path)| (verb, template(&without_tokens(machine, applied, &path)))).collect()
}

fn without_tokens<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>, path: &Text) -> String {
    match (applied.origin, applied.decorated.filter(|_| applied.rule.framework.has_tokens)) {
        (Origin::Declared(class), Some(method)) => {
            super::tokens::replaced(machine, path.as_str(), class, method)
        }
        _ => path.as_str().to_owned(),
    }
}

/// What the router puts before its paths. Asking for it also asks which router it is.
fn prefixes_of<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    reading: &mut Reading,
) -> Vec<String> {
    let prefix = match &applied.parent {
        // A route that makes no router may say what comes before it, or take its service's base.
        _ if applied.rule.returns.is_none() && applied.rule.selector(Slot::Prefix).is_some() => {
            match machine.own_slot(applied, Slot::Prefix) {
                Value::Nothing => machine.slot(applied, Slot::Base),
                own => own,
            }
        }
        Some(router) => machine.slot(router, Slot::Prefix),
        None => Value::Nothing,
    };
    let mut texts = strings(machine, applied, &prefix);
    drop_vague(&mut texts);
    reading.wanting(Want::of_any(&texts, false).or(Want::in_place(applied.root().need)));
    let templates: Vec<_> =
        texts.iter().map(|text| route_template(&without_tokens(machine, applied, text))).collect();
    if templates.is_empty() { vec![String::new()] } else { templates }
}

pub(crate) fn router_of<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>) -> Router {
    let root = applied.root();
    if applied.rule.framework.nests {
        let (block, _) = machine.block_around(applied.site);
        return router_from(&mut machine.code, Origin::Declared(block), None);
    }
    let caller = match root.origin {
        Origin::Made(site) => {
            let function = machine.code.owner(site);
            machine.frame(function, &root.env).and_then(|frame| frame.site)
        }
        _ => None,
    };
    router_from(&mut machine.code, root.origin, caller)
}

pub(crate) fn read_mount<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let mounted = machine.own_slot(applied, Slot::Router);
    let mut children = Vec::new();
    let mut is_open = false;
    for each in machine.flatten(&mounted) {
        reading.wanting(Want::in_place(each.need()));
        match mounted_router(machine, &each, applied) {
            Some(child) => children.push(Some(child)),
            None => is_open |= matches!(each, Value::Unknown(_) | Value::External(_)),
        }
    }
    let replacing = machine.own_slot(applied, Slot::Replace);
    let replaces = !replacing.is_nothing();
    let paths: Vec<_> = if replaces {
        let texts = strings(machine, applied, &replacing);
        reading.wanting(Want::of_any(&texts, false));
        texts.iter().map(|text| route_template(text.as_str())).collect()
    } else {
        paths_of(machine, applied, reading).into_iter().map(|(_, path)| path).collect()
    };
    // Middleware is mounted at the root too, so only a path of its own opens a prefix.
    if children.is_empty() && is_open && (reading.known > 0 || applied.rule.returns.is_some()) {
        children.push(None);
    }
    if children.is_empty() {
        return;
    }
    let (prefixes, parent) = (prefixes_of(machine, applied, reading), router_of(machine, applied));
    let passages = guards::passages(machine, applied);
    for (prefix, path) in prefixes.iter().flat_map(|it| paths.iter().map(move |path| (it, path))) {
        reading.findings.extend(children.iter().map(|&child| {
            Finding::Mount(Mount {
                place,
                parent,
                prefix: prefix.clone(),
                path: path.clone(),
                replaces,
                child,
                passages: passages.clone(),
            })
        }));
    }
}

fn mounted_router<'a>(
    machine: &mut Machine<'a>,
    value: &Value<'a>,
    mount: &Applied<'a>,
) -> Option<Router> {
    match value {
        Value::Function(_) | Value::Class(_) | Value::Record(..) => {
            Some(router_from(&mut machine.code, value.origin()?, None))
        }
        Value::Instance(instance) => {
            let base = machine.as_library(value, instance.class, mount.site)?;
            base.object().map(|object| router_of(machine, object))
        }
        &Value::Module(roadsign_link::Value::Module(file)) if mount.rule.framework.nests => {
            Some(router_from(&mut machine.code, Origin::Declared(file), None))
        }
        Value::Module(_) => {
            let exported = machine.member(value, "default");
            exported.object().map(|object| router_of(machine, object))
        }
        _ => value.object().map(|object| router_of(machine, object)),
    }
}

pub(crate) fn read_service_prefix<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let prefix = machine.own_slot(applied, Slot::Prefix);
    let mut prefixes = strings(machine, applied, &prefix);
    drop_vague(&mut prefixes);
    reading.wanting(Want::of_any(&prefixes, false));
    let (listed, mut exclude) = (machine.own_slot(applied, Slot::Exclude), Vec::new());
    for each in machine.flatten(&listed) {
        let path =
            if matches!(each, Value::Record(..)) { machine.member(&each, "path") } else { each };
        exclude.extend(path.literal().map(route_template));
    }
    reading.findings.extend(prefixes.iter().map(|prefix| {
        let (framework, prefix) =
            (applied.rule.framework.name.clone(), route_template(prefix.as_str()));
        Finding::ServicePrefix(ServicePrefix { place, framework, prefix, exclude: exclude.clone() })
    }));
}

/// A router, under hashes that every query gives it for as long as its file is unchanged.
pub(crate) fn router_from(code: &mut Code<'_>, origin: Origin, caller: Option<Site>) -> Router {
    let mut hash = |origin| {
        let (file, kind, place) = match origin {
            Origin::Made(site) => (site.file, 0, site.expr.0.into()),
            Origin::Declared(at) => (at.file, 1, at.decl.0.into()),
            Origin::Typed(file, name) => (file, 2, name.0),
            Origin::Shared(name) => return name.0,
        };
        code.ev.facts(file);
        xxh3_64([code.key_of(file).0.into(), kind, place].map(u64::to_le_bytes).as_flattened())
    };
    Router { origin: hash(origin), caller: caller.map(|site| hash(Origin::Made(site))) }
}

/// Where a path has a default, leaves out the alternatives that can never be known.
fn drop_vague(paths: &mut Vec<Text>) {
    if paths.iter().any(|path| path.whole().is_some()) {
        paths.retain(|path| path.holes().all(|(_, hole)| hole.need.is_some()));
    }
}
