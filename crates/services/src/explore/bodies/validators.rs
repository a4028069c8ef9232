//! The fields that a handler checks or permits in its request, as in Laravel and Rails.

use roadsign_facts::{Expr, ExprId, FileFacts, List};
use roadsign_link::{DeclRef, Space, Value as Resolved};
use roadsign_model::{Fields, WireField};

use super::is_named;
use crate::code::Code;

/// How many of the methods that a handler calls on its own class are looked through.
const MOST_HELPERS: usize = 8;

/// One entry for each check. None is whole: a handler can read fields that it does not check.
pub(super) fn of_handler(code: &mut Code<'_>, handler: DeclRef) -> Vec<Option<Fields>> {
    let (facts, rules) = (code.facts(handler.file), &code.rules(handler.file).conventions.bodies);
    if rules.validators.is_empty() && rules.permitters.is_empty() {
        return Vec::new();
    }
    let own = code.calls_in(handler);
    let mut all = Vec::new();
    let is_any = |names: &[String], call| names.iter().any(|name| is_named(facts, call, name));
    for call in own.iter().filter(|it| is_any(&rules.validators, it.expr)) {
        let arguments = facts.list(facts.expr(call.expr).operands().1);
        all.extend(arguments.iter().find_map(|&it| with_rules(facts, it)));
    }
    let helpers = if rules.permitters.is_empty() { Vec::new() } else { helpers_of(code, handler) };
    let calls = helpers.into_iter().flat_map(|it| code.calls_in(it)).chain(own);
    for call in calls.filter(|it| is_any(&rules.permitters, it.expr)) {
        all.push(permitted(facts, facts.expr(call.expr).operands().1));
    }
    for parameter in code.ev.parameters(handler) {
        all.extend(of_request_class(code, parameter));
    }
    all.into_iter().map(|all| Some(Fields { all, is_whole: false })).collect()
}

/// The methods of its own class that a function names.
fn helpers_of(code: &mut Code<'_>, function: DeclRef) -> Vec<DeclRef> {
    let (facts, class) = (code.facts(function.file), code.container(function));
    let mut helpers = Vec::new();
    for site in code.expressions_in(function) {
        let Some(name) = facts.last_name(site.expr) else { continue };
        helpers.extend(code.own_members(class, facts.text(name), Space::Call));
    }
    helpers.retain(|it| it.file == function.file && *it != function);
    helpers.sort_unstable();
    helpers.dedup();
    helpers.truncate(MOST_HELPERS);
    helpers
}

fn of_request_class(code: &mut Code<'_>, parameter: DeclRef) -> Option<Vec<WireField>> {
    let rules = &code.rules(parameter.file).conventions.bodies;
    let (name, ty) = (rules.rules_method.as_deref()?, code.decl(parameter).ty);
    let request @ Resolved::Instance(..) = code.ev.annotation(parameter.file, ty) else {
        return None;
    };
    let mut method = |name| code.ev.member(parameter.file, request, name, Space::Call)?.origin;
    let is_prepared = rules.preparing_method.as_deref().and_then(&mut method).is_some();
    let method = method(name)?;
    let (returned, facts) = (code.decl(method).value, code.facts(method.file));
    let returned = match facts.expr(returned) {
        Expr::Choice(all) => *facts.list(all).first().filter(|_| facts.list(all).len() == 1)?,
        _ => returned,
    };
    let mut fields = with_rules(facts, returned)?;
    for field in &mut fields {
        field.is_required &= !is_prepared;
        field.symbol = code.ev.node_id(method);
    }
    Some(fields)
}

/// The top-level keys of `['name' => 'required|string', 'tags.*' => ['string']]`.
fn with_rules(facts: &FileFacts, table: ExprId) -> Option<Vec<WireField>> {
    let Expr::Object(_, entries) = facts.expr(table) else { return None };
    let field = |&entry: &ExprId| {
        let Expr::Named(key, rules) = facts.expr(entry) else { return None };
        let listed = facts.list(facts.expr(rules).operands().1).iter().chain([&rules]);
        let rules: Vec<_> =
            listed.filter_map(|&it| facts.string(it)).flat_map(|it| it.split('|')).collect();
        let is_spared = rules.iter().any(|it| *it == "sometimes" || it.starts_with("exclude"));
        let (name, is_required) = (facts.text(key), rules.contains(&"required") && !is_spared);
        (!name.contains('.')).then(|| WireField {
            name: name.to_owned(),
            is_required,
            symbol: None,
        })
    };
    Some(facts.list(entries).iter().filter_map(field).collect())
}

/// The names in `permit(:name, tags: [])`.
fn permitted(facts: &FileFacts, arguments: List) -> Vec<WireField> {
    let name = |&argument: &ExprId| match facts.expr(argument) {
        Expr::Named(key, _) => Some(facts.text(key)),
        _ => facts.string(argument),
    };
    let field = |name: &str| WireField { name: name.to_owned(), is_required: false, symbol: None };
    facts.list(arguments).iter().filter_map(name).map(field).collect()
}
