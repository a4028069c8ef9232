//! What guards are called, where they are listed.

use roadsign_facts::{Expr, ExprId, FileFacts};
use roadsign_topology::shown;

use super::{MOST_NESTED, conventions};
use crate::code::Site;
use crate::machine::{Lazy, Machine, Value};
use crate::rules::conventions::Guards;

const INLINE: &str = "(inline)";

pub(super) fn is_list(facts: &FileFacts, expr: ExprId, guards: &Guards) -> bool {
    matches!(facts.expr(expr), Expr::Call(..))
        && facts
            .callee_name(expr)
            .is_some_and(|name| guards.lists.iter().any(|it| it == facts.text(name)))
}

/// The names that a call such as `UseGuards(A, B)` is given.
pub(super) fn listed(facts: &FileFacts, call: ExprId, guards: &Guards) -> Vec<String> {
    let (mut names, mut pending) = (Vec::new(), vec![call]);
    while let Some(expr) = pending.pop() {
        match facts.expr(expr) {
            Expr::Call(_, items) if is_list(facts, expr, guards) => {
                pending.extend(facts.list(items).iter().rev())
            }
            Expr::Array(items) | Expr::Tuple(items) => {
                pending.extend(facts.list(items).iter().rev())
            }
            Expr::Binary(_, left, right) => pending.extend([right, left]),
            _ => names.extend(spelled(facts, expr)),
        }
    }
    names
}

/// The names of the middleware in a value, unless one of them has none.
pub(super) fn names_in<'a>(
    machine: &mut Machine<'a>,
    value: &Value<'a>,
    ends_with_handler: bool,
    depth: u32,
) -> Option<Vec<String>> {
    let mut names = Vec::new();
    match value {
        Value::Nothing | Value::Record(..) | Value::Module(_) => {}
        Value::Text(text) => {
            let home = Site::within(machine.home());
            match conventions(&machine.code, home).named_by_strings {
                true => names.push(shown(text.as_str())),
                false => {
                    names.extend(text.whole().filter(|_| depth == MOST_NESTED).map(str::to_owned))
                }
            }
        }
        Value::Any(all) => {
            for each in all.iter() {
                names.extend(names_in(machine, each, ends_with_handler, depth.checked_sub(1)?)?);
            }
        }
        Value::List(items) => {
            let mut items = machine.positionals(items);
            items.truncate(items.len().saturating_sub(ends_with_handler.into()));
            for item in &items {
                let value = machine.force(item);
                let is_middleware = value.alternatives().iter().all(|each| match each {
                    Value::Text(_) | Value::Record(..) | Value::List(_) | Value::Module(_) => false,
                    Value::External(library) => !library.path.is_a("router"),
                    _ => true,
                });
                match item {
                    Lazy::Written(site, _)
                        if is_middleware
                            || is_list(
                                machine.code.facts(site.file),
                                site.expr,
                                conventions(&machine.code, *site),
                            ) =>
                    {
                        let found = listed(
                            machine.code.facts(site.file),
                            site.expr,
                            conventions(&machine.code, *site),
                        );
                        names.extend(Some(found).filter(|it| !it.is_empty())?);
                    }
                    _ => names.extend(names_in(machine, &value, false, depth.checked_sub(1)?)?),
                }
            }
        }
        Value::Function(closure) => {
            let name = machine.code.name_of(closure.function);
            names.push(if name.is_empty() { INLINE } else { name }.to_owned());
        }
        Value::Class(class) => names.push(machine.code.name_of(*class).to_owned()),
        Value::Instance(instance) => names.push(machine.code.name_of(instance.class).to_owned()),
        Value::External(library) if library.path.is_a("router") => {}
        Value::External(library) => names.push(library.path.last_name().to_owned()),
        Value::Unknown(_) | Value::Builtin(..) => return None,
    }
    Some(names)
}

/// What an expression calls its middleware: `requireUser`, `cors.New` or `(inline)`.
pub(super) fn spelled(facts: &FileFacts, mut expr: ExprId) -> Option<String> {
    while let Expr::Call(callee, _) | Expr::New(callee, _) | Expr::Generic(callee, _) =
        facts.expr(expr)
    {
        expr = callee;
    }
    match facts.expr(expr) {
        // The later calls of a chain only set it up.
        Expr::Member(first, _) if matches!(facts.expr(first), Expr::Call(..)) => {
            spelled(facts, first)
        }
        Expr::Decl(_) => Some(INLINE.to_owned()),
        Expr::Name(name, _) => Some(facts.text(name).to_owned()),
        Expr::Member(object, name) | Expr::MethodRef(object, name) => {
            Some(match facts.expr(object) {
                Expr::Name(owner, _) => format!("{}.{}", facts.text(owner), facts.text(name)),
                _ => facts.text(name).to_owned(),
            })
        }
        _ => None,
    }
}
