//! The edges of a script that no name spells out: to the functions that it hands over in an
//! object, to what it loads lazily, and from an object's functions to the type that it stands for.

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, Flags, Offer};
use roadsign_model::{Confidence, EdgeType};

use super::LIBRARY;
use super::components::default_export;
use super::modules::file_or_folder;
use crate::evaluator::{Parent, Positions};
use crate::graph::Implied;
use crate::layout::paths;
use crate::{DeclRef, Evaluator, FileId, Space, Value};

/// How far up from an object its use is looked for.
const DEEPEST_OPTION: usize = 16;

pub(super) fn edges(ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
    let (facts, positions, mut edges) = (ev.shape(file), ev.positions(file), Vec::new());
    let from = |at: ExprId, edge_type, to| {
        let (from, line) = (facts.owner(at), facts.line(at));
        Implied { from, edge_type, to, line, confidence: Confidence::Inferred }
    };
    let passed = std::cell::LazyCell::new(|| passed_variables(facts));
    let mut contracts = Vec::new();
    for (id, expr) in facts.all_exprs() {
        match expr {
            Expr::Decl(decl)
                if is_function_symbol(facts, decl) && is_handed_over(ev, file, id, &passed) =>
            {
                edges.push(from(id, EdgeType::References, DeclRef { file, decl }));
            }
            Expr::Module(_) if is_result(facts, &positions, id) => {
                if let Value::Module(module) = ev.evaluate(file, id).value {
                    let loaded = default_export(ev, module, Space::Value).and_then(|it| it.origin);
                    edges.extend(loaded.map(|to| from(id, EdgeType::References, to)));
                }
            }
            Expr::Object(..) if states_a_type(facts, &positions, id) => {
                contracts.push((id, ev.expected(file, id)));
            }
            Expr::Call(head, arguments) => {
                contracts.extend(provided(ev, file, head, facts.list(arguments)))
            }
            _ => {}
        }
    }
    for (object, contract) in contracts {
        add_overrides(ev, file, object, contract, &mut edges);
    }
    for site in facts.offers.iter().filter(|it| it.what == Offer::Template) {
        let path = paths::join(paths::folder(ev.path(file)), facts.text(site.name));
        let template = file_or_folder(ev, &path).map(DeclRef::module);
        edges.extend(template.map(|to| from(site.expr, EdgeType::References, to)));
    }
    edges
}

fn is_function_symbol(facts: &FileFacts, id: DeclId) -> bool {
    let decl = facts.decl(id);
    decl.flags.contains(Flags::SYMBOL) && matches!(decl.kind, DeclKind::Function | DeclKind::Method)
}

/// The local variables that are arguments of a call, sorted.
fn passed_variables(facts: &FileFacts) -> Vec<DeclId> {
    let arguments = facts.exprs.iter().flat_map(|expr| match *expr {
        Expr::Call(_, arguments) | Expr::New(_, arguments) => facts.list(arguments),
        _ => &[],
    });
    let mut passed: Vec<_> = arguments
        .filter_map(|&argument| {
            let Expr::Name(name, scope) = facts.expr(argument) else { return None };
            facts.scopes_from(scope).find_map(|it| facts.bound(it, facts.key(name)).first())
        })
        .map(|binding| binding.decl)
        .collect();
    passed.sort_unstable();
    passed
}

/// Whether other code is given the function at `written` to run. One that is called by its name
/// is not: an action of a store, or a method of an object that is returned or kept.
fn is_handed_over(
    ev: &mut Evaluator<'_>,
    file: FileId,
    written: ExprId,
    passed: &std::cell::LazyCell<Vec<DeclId>, impl FnOnce() -> Vec<DeclId>>,
) -> bool {
    let (facts, positions, mut at) = (ev.shape(file), ev.positions(file), written);
    for depth in 0..DEEPEST_OPTION {
        let parent = match positions.parent(at) {
            Parent::Expr(parent) => parent,
            Parent::Value(holder) => {
                let holder_decl = facts.decl(holder);
                let is_component = holder_decl.kind == DeclKind::Variable
                    && facts.name(holder) == "default"
                    && ev.path(file).ends_with(".vue");
                return is_component
                    || !holder_decl.flags.contains(Flags::SYMBOL)
                        && passed.binary_search(&holder).is_ok();
            }
            _ => return false,
        };
        match facts.expr(parent) {
            Expr::Named(key, _) if depth == 0 && LIBRARY.options.callbacks.has(facts.key(key)) => {
                return true;
            }
            Expr::Named(key, _) if depth <= 2 && LIBRARY.options.called.has(facts.key(key)) => {
                return false;
            }
            Expr::Call(head, _) | Expr::New(head, _) if head == at => return true,
            Expr::Call(..) | Expr::New(..) => {
                // A wrapper gives the object back, and what becomes of that decides.
                let gives_it_back = matches!(facts.expr(at), Expr::Object(..))
                    && ev.evaluate(file, parent).value == Value::Object(file, at);
                if !gives_it_back {
                    return true;
                }
            }
            // `socket.onmessage = () => ...`, as the browser's handlers are named.
            Expr::Assign(target, _) => {
                return facts.last_name(target).is_some_and(|it| facts.text(it).starts_with("on"));
            }
            Expr::Named(..) | Expr::Object(..) | Expr::Array(_) | Expr::Choice(_) => {}
            Expr::Spread(_) | Expr::Binary(..) | Expr::Cast(..) => {}
            _ => return false,
        }
        at = parent;
    }
    false
}

/// Whether a function returns `expr` itself, as `() => import("./Page")` does.
fn is_result(facts: &FileFacts, positions: &Positions, expr: ExprId) -> bool {
    positions.parent_expr(expr).is_some_and(|results| match positions.parent(results) {
        Parent::Value(function) => facts.decl(function).inner != Default::default(),
        _ => false,
    })
}

/// Whether an object is the value of something with a written type, or is returned by it. An
/// argument is not: each call has callbacks of its own, and none of them runs for another call.
fn states_a_type(facts: &FileFacts, positions: &Positions, object: ExprId) -> bool {
    let place =
        if is_result(facts, positions, object) { positions.parent_expr(object) } else { None };
    let Parent::Value(holder) = positions.parent(place.unwrap_or(object)) else { return false };
    let declared = facts.decl(holder);
    let around = positions.written(holder).map(|written| positions.parent(written));
    declared.kind != DeclKind::Parameter && declared.ty != ExprId::NONE
        || matches!(around, Some(Parent::Value(outer)) if facts.decl(outer).ty != ExprId::NONE)
}

/// The object of `<Context.Provider value={...}>`, and the type that the context's users see.
fn provided(
    ev: &mut Evaluator<'_>,
    file: FileId,
    head: ExprId,
    arguments: &[ExprId],
) -> Option<(ExprId, Value)> {
    let (facts, &[properties]) = (ev.shape(file), arguments) else { return None };
    let Expr::Object(_, entries) = facts.expr(properties) else { return None };
    let context = match facts.expr(head) {
        Expr::Member(context, name) if facts.text(name) == "Provider" => context,
        Expr::Name(name, _) if facts.text(name).ends_with("Context") => head,
        _ => return None,
    };
    let context = ev.evaluate(file, context).value;
    let contract = ev.operated(file, context, &["provides"])?;
    match ev.evaluate(file, facts.named(entries, "value")?).value {
        Value::Object(written_in, object) if written_in == file => Some((object, contract)),
        _ => None,
    }
}

/// Each function of the object implements the member of its name, so calls of that reach it.
fn add_overrides(
    ev: &mut Evaluator<'_>,
    file: FileId,
    object: ExprId,
    contract: Value,
    edges: &mut Vec<Implied>,
) {
    let facts = ev.shape(file);
    if !matches!(contract, Value::Instance(..) | Value::Both(_) | Value::Union(_)) {
        return;
    }
    for &entry in facts.list(facts.expr(object).operands().1) {
        let Expr::Named(key, value) = facts.expr(entry) else { continue };
        if !matches!(facts.expr(value), Expr::Decl(_) | Expr::Name(..)) {
            continue;
        }
        let own = ev.evaluate(file, value);
        let function =
            own.origin.filter(|it| it.file == file && matches!(own.value, Value::Function(..)));
        let Some(function) =
            function.filter(|it| facts.decl(it.decl).flags.contains(Flags::SYMBOL))
        else {
            continue;
        };
        let name = ev.name(file, key);
        let member = ev.find_member(file, contract, name, Space::Value).and_then(|it| it.origin);
        let line = facts.symbol(function.decl).map_or(facts.line(entry), |info| info.line);
        edges.extend(member.map(|to| Implied {
            from: function.decl,
            edge_type: EdgeType::Overrides,
            to,
            line,
            confidence: Confidence::Inferred,
        }));
    }
}
