//! Gateways that are written in code: dev-server proxies, Next.js rewrites, proxy middleware and
//! Spring Cloud Gateway's route builder. Also the host names that they and other senders go to.

use roadsign_facts::{Expr, Literal};
use roadsign_link::DeclRef;
use roadsign_topology::{HostDraft, ProxyDraft, ProxySource};

use super::requests::strings;
use super::{Reading, Want};
use crate::finding::{Finding, Place};
use crate::machine::{Applied, Machine, Site, Value};
use crate::rules::Slot;

/// A regular expression, and what replaces it.
type Rewrite = (String, String);

pub(crate) fn read_proxy<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let table = machine.own_slot(applied, Slot::Router);
    for (source, options) in machine.pairs(&table) {
        let options = machine.force(&options);
        let target = if matches!(options, Value::Record(..)) {
            machine.member(&options, "target")
        } else {
            options.clone()
        };
        let rewrites = ["rewrite", "pathRewrite"].map(|key| machine.member(&options, key));
        let rewrites = rewrites_by(machine, &Value::any(rewrites));
        add_proxies(machine, &source, &target, &rewrites, place, reading);
    }
    let (own, target) = (machine.slot(applied, Slot::Path), machine.slot(applied, Slot::Url));
    // Express takes its mount's path off, and some proxies put it back.
    let strips = own.is_nothing() && !machine.own_slot(applied, Slot::Replace).is_nothing();
    let sources = if own.is_nothing() { mount_path(machine, applied) } else { own };
    let rewrite = machine.slot(applied, Slot::Rewrite);
    for source in strings(machine, applied, &sources) {
        reading.want = reading.want.or(Want::of_any(std::slice::from_ref(&source), false));
        let Some(source) = source.whole() else { continue };
        let strip = (format!("^{}", source.trim_end_matches('/')), String::new());
        let mut rewrites =
            Vec::from_iter((strips || rewrite.literal() == Some("mount")).then_some(strip));
        rewrites.extend(rewrites_by(machine, &rewrite));
        add_proxies(machine, source, &target, &rewrites, place, reading);
    }
}

pub(super) fn read_host<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>) -> Option<Finding> {
    let facts = machine.code.facts(applied.site.file);
    let Expr::Call(callee, _) = facts.expr(applied.site.expr) else { return None };
    let Expr::Generic(_, types) = facts.expr(callee) else { return None };
    let project = facts.text(facts.last_name(*facts.list(types).first()?)?).to_owned();
    let name = machine.own_slot(applied, Slot::Name).literal()?.to_owned();
    Some(Finding::Host(HostDraft { name, project }))
}

/// The path that middleware is mounted at: `app.use(path, middleware)`.
fn mount_path<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>) -> Value<'a> {
    let Some(call) = machine.code.parent(applied.site) else { return Value::Nothing };
    let (all, _) = machine.applied_at(call, &applied.env);
    all.first().map_or(Value::Nothing, |mount| machine.own_slot(mount, Slot::Path))
}

fn add_proxies<'a>(
    machine: &mut Machine<'a>,
    source: &str,
    target: &Value<'a>,
    rewrites: &[Rewrite],
    place: Place,
    reading: &mut Reading,
) {
    let source = match source {
        _ if source.starts_with('^') => ProxySource::Regex(source.to_owned()),
        _ if source.contains([':', '*', '{']) => ProxySource::Template(source.to_owned()),
        _ if source.starts_with('/') => ProxySource::Prefix(source.to_owned()),
        _ => return,
    };
    let targets = if target.is_nothing() { Vec::new() } else { machine.texts(target) };
    reading.findings.extend(targets.iter().map(|target| {
        Finding::Proxy(ProxyDraft {
            file: machine.code.path(machine.code.file_of(place.file)).to_owned(),
            source: source.clone(),
            target: target.as_str().to_owned(),
            rewrites: rewrites.to_vec(),
        })
    }));
}

/// What a table of patterns, or a function of the path, does to it.
fn rewrites_by<'a>(machine: &mut Machine<'a>, rewrite: &Value<'a>) -> Vec<Rewrite> {
    if let Value::Function(closure) = rewrite {
        return rewrites_in(machine, closure.function);
    }
    let pairs = machine.pairs(rewrite).into_iter();
    pairs
        .filter_map(|(pattern, with)| Some((pattern, machine.force(&with).literal()?.to_owned())))
        .collect()
}

fn rewrites_in(machine: &mut Machine<'_>, function: DeclRef) -> Vec<Rewrite> {
    machine
        .code
        .calls_in(function)
        .into_iter()
        .filter_map(|call| rewrite_at(machine, call))
        .collect()
}

fn rewrite_at(machine: &mut Machine<'_>, call: Site) -> Option<Rewrite> {
    let facts = machine.code.facts(call.file);
    let Expr::Call(callee, arguments) = facts.expr(call.expr) else { return None };
    let mut argument = |at: usize| {
        let expr = *facts.list(arguments).get(at)?;
        match facts.expr(expr) {
            Expr::Literal(Literal::Regex, text) => {
                Some(facts.text(text).strip_prefix('/')?.rsplit_once('/')?.0.replace("\\/", "/"))
            }
            _ => machine.evaluate(call.at(expr), &None).literal().map(str::to_owned),
        }
    };
    match facts.text(facts.last_name(callee)?) {
        "replace" | "rewritePath" => Some((argument(0)?, argument(1)?)),
        "stripPrefix" => Some((format!("^(/[^/]+){{{}}}", argument(0)?), String::new())),
        "prefixPath" => Some(("^".to_owned(), argument(0)?)),
        "setPath" => Some(("^.*$".to_owned(), argument(0)?)),
        _ => None,
    }
}
