//! The guards that one declaration is marked with: its decorators, and its parameters' dependencies.

use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_link::{DeclRef, Value as Resolved};
use roadsign_topology::is_public_role;

use super::conventions;
use super::names::{is_list, listed};
use crate::code::Site;
use crate::machine::{Machine, Value};
use crate::rules::Action;

/// A declaration's decorators that are guards, and what its parameters depend on.
pub(super) fn of_function(machine: &mut Machine<'_>, at: DeclRef, depth: u32) -> Vec<String> {
    let (facts, guards) =
        (machine.code.facts(at.file), conventions(&machine.code, Site::within(at.file)));
    let mut names = Vec::new();
    for &decorator in facts.list(machine.code.decl(at).decorators) {
        let Some(name) = facts.callee_name(decorator).map(|it| facts.text(it)) else { continue };
        let is = |list: &[String]| list.iter().any(|it| it == name);
        if is(&guards.lists) {
            names.extend(listed(facts, decorator, guards));
        } else if is(&guards.with_argument) {
            names.extend(with_argument(machine, Site { file: at.file, expr: decorator }, name));
        } else if is(&guards.annotations) {
            names.push(name.to_owned());
        } else if guards.any_decorator && !is(&guards.ignored) {
            let (rules, value) = machine.decoration(at, Site { file: at.file, expr: decorator });
            let is_own = value.functions().next().is_some();
            // Any metadata may name a job, so on a route that says nothing against a guard.
            let is_free = rules.iter().all(|it| is_own && it.rule.action == Some(Action::Listener));
            names.extend(
                (is_free && (is_own || guards.library_decorators)).then(|| name.to_owned()),
            );
        } else if !guards.annotations.is_empty() {
            names.extend(of_own_annotation(machine, at, decorator, name));
        }
    }
    if depth > 0 && machine.code.decl(at).kind != DeclKind::Class {
        for parameter in machine.code.ev.parameters(at) {
            names.extend(of_parameter(machine, parameter, depth - 1));
        }
    }
    names
}

/// A project's own annotation, if it is a filter. One that extends or bears a library's guard is
/// named after that too: `Authorize:Admin`.
fn of_own_annotation(
    machine: &mut Machine<'_>,
    at: DeclRef,
    decorator: ExprId,
    name: &str,
) -> Option<String> {
    let site = Site { file: at.file, expr: decorator };
    let Value::Class(class) = machine.decoration(at, site).1 else { return None };
    let (facts, guards) = (machine.code.facts(class.file), conventions(&machine.code, site));
    let bases = machine.code.library_bases(class);
    let bases = || bases.iter().map(|it| it.last_name().trim_end_matches("Attribute"));
    let marks = facts.list(machine.code.decl(class).decorators).iter();
    let marks = marks.filter_map(|&it| Some(facts.text(facts.callee_name(it)?)));
    let is_among = |list: &[String], name: &str| list.iter().any(|it| it == name);
    match marks.chain(bases()).find(|it| is_among(&guards.annotations, it)) {
        Some(guard) => Some(format!("{guard}:{name}")),
        None => bases().any(|it| is_among(&guards.filter_bases, it)).then(|| name.to_owned()),
    }
}

/// A decorator's name with the right that it asks for, unless everyone has that.
fn with_argument(machine: &mut Machine<'_>, decorator: Site, name: &str) -> Option<String> {
    let arguments = machine.arguments(decorator, &None);
    match machine.position(&arguments, 0).literal() {
        Some(right) => (!is_public_role(right)).then(|| format!("{name}:{right}")),
        None => Some(name.to_owned()),
    }
}

/// What a parameter's default or its annotation depends on, after what that depends on in turn.
fn of_parameter(machine: &mut Machine<'_>, parameter: DeclRef, depth: u32) -> Vec<String> {
    let (decl, guards) =
        (machine.code.decl(parameter), conventions(&machine.code, Site::within(parameter.file)));
    if guards.extractors {
        let Resolved::Instance(class, _) = machine.code.ev.annotation(parameter.file, decl.ty)
        else {
            return Vec::new();
        };
        return vec![machine.code.name_of(class).to_owned()];
    }
    if !guards.dependencies {
        return Vec::new();
    }
    let alias = machine.code.ev.evaluate(parameter.file, decl.ty).origin;
    let alias = alias
        .map(|it| (it.file, machine.code.decl(it)))
        .map(|(file, it)| (file, it.value.some().unwrap_or(it.ty)));
    let mut names = Vec::new();
    for (file, written) in
        [(parameter.file, decl.value), (parameter.file, decl.ty)].into_iter().chain(alias)
    {
        let facts = machine.code.facts(file);
        // `Annotated[User, Depends(...)]`.
        let marks = match facts.expr(written) {
            Expr::Index(_, items) => facts.list(facts.expr(items).operands().1),
            Expr::Generic(_, items) => facts.list(items),
            _ => std::slice::from_ref(&written),
        };
        for &call in marks.iter().filter(|&&it| is_list(facts, it, guards)) {
            let provider =
                facts.list(facts.expr(call).operands().1).first().copied().unwrap_or_default();
            if let Resolved::Function(function, _) = machine.code.ev.evaluate(file, provider).value
            {
                names.extend(of_function(machine, function, depth));
            }
            names.extend(listed(facts, call, guards));
        }
    }
    names
}
