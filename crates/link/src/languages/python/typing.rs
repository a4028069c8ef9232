//! What Python's `typing` lets variables and subscripts stand for.

use roadsign_facts::{DeclKind, Expr};

use crate::{DeclRef, Evaluator, FileId, Value};

/// What a variable stands for as a type: `T = TypeVar(...)`, or `Ids = list[Id]`.
pub(super) fn aliased_type(ev: &mut Evaluator<'_>, variable: DeclRef) -> Option<Value> {
    let (facts, decl) = (ev.shape(variable.file), ev.decl(variable));
    if decl.kind != DeclKind::Variable {
        return None;
    }
    let Expr::Call(callee, arguments) = facts.expr(decl.value) else {
        return Some(ev.annotation(variable.file, decl.value));
    };
    let maker = ev.evaluate(variable.file, callee).value;
    match (ev.simple_name(maker)?, facts.list(arguments)) {
        ("TypeVar", _) => Some(Value::Parameter(variable)),
        ("NewType", &[_, base]) => Some(ev.annotation(variable.file, base)),
        _ => None,
    }
}

pub(super) fn special_type(
    ev: &mut Evaluator<'_>,
    file: FileId,
    name: &str,
    arguments: &[Value],
) -> Option<Value> {
    let first = arguments.first().copied().unwrap_or_default();
    Some(match name {
        "Union" => ev.arena.union(arguments),
        "type" | "Type" => match ev.bound_of(first) {
            Value::Instance(class, _) if !matches!(first, Value::Parameter(_)) => {
                Value::Type(class)
            }
            _ => ev.builtin(file, "Class", &[first]),
        },
        "tuple" | "Tuple" if arguments.get(1).is_some_and(|&it| it != Value::Unknown) => {
            Value::Tuple(ev.arena.list(arguments))
        }
        _ => return None,
    })
}
