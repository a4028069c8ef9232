//! The edges of a Python file that a string stands for: templates, routes, paths and commands.

use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_model::{Confidence, EdgeType};

use super::{absolute, redirects, rendering};
use crate::graph::Implied;
use crate::layout::{keys, paths};
use crate::{DeclRef, Evaluator, FileId, Space, Value, is_test_path};

pub(super) fn edges(ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
    let (facts, positions, mut edges) = (ev.shape(file), ev.positions(file), Vec::new());
    let mut add = |at: ExprId, edge_type, to, confidence| {
        edges.push(Implied {
            from: facts.owner(at),
            edge_type,
            to,
            line: facts.line(at),
            confidence,
        });
    };
    for (name, template, confidence) in rendering::rendered(ev, file) {
        let mut around = std::iter::successors(Some(name), |&it| positions.parent_expr(it));
        let is_argument = around.any(|it| matches!(facts.expr(it), Expr::Call(..)));
        let edge_type = if is_argument { EdgeType::Calls } else { EdgeType::References };
        add(name, edge_type, DeclRef::module(template), confidence);
    }
    for (name, view) in redirects::targets(ev, file) {
        add(name, EdgeType::References, view, Confidence::Inferred);
    }
    // In a test such a string is mostly what a mock replaces, and so what does not run.
    let reads_paths = !is_test_path(ev.path(file));
    for (id, expr) in facts.all_exprs() {
        let (edge_type, found) = match expr {
            Expr::Str(text) if facts.text(text).contains("{% load") => {
                let used = rendering::used_inline(ev, file, facts.text(text)).into_iter();
                used.for_each(|to| add(id, EdgeType::References, to, Confidence::Inferred));
                continue;
            }
            Expr::Str(text) if reads_paths => {
                (EdgeType::References, by_path(ev, file, facts.text(text)))
            }
            Expr::Call(head, arguments)
                if facts.last_name(head).is_some_and(|it| facts.text(it) == "call_command") =>
            {
                let name = facts.list(arguments).first().and_then(|&it| facts.string(it));
                (EdgeType::Calls, name.and_then(|name| command(ev, file, name)))
            }
            _ => continue,
        };
        found.into_iter().for_each(|to| add(id, edge_type, to, Confidence::Inferred));
    }
    edges
}

/// The class or function that `"shop.middleware.Audit"` or `"shop.main:run"` names.
fn by_path<'a>(ev: &mut Evaluator<'a>, file: FileId, text: &'a str) -> Option<DeclRef> {
    let is_path = text.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.:".contains(&it));
    let (module, name) = text.rsplit_once(['.', ':']).filter(|_| is_path)?;
    // Two plain words are more often a file or a key.
    if name.is_empty() || !module.contains('.') || module.starts_with('.') {
        return None;
    }
    let module = Value::Module(DeclRef::module(absolute(ev, file, module)?));
    let found = ev.member(file, module, name, Space::Value)?.origin?;
    matches!(ev.decl(found).kind, DeclKind::Class | DeclKind::Function).then_some(found)
}

/// The `handle` of one of Django's management commands.
fn command(ev: &mut Evaluator<'_>, file: FileId, name: &str) -> Option<DeclRef> {
    let files = ev.listed(keys::python_module(&format!("commands/{name}"))).iter().copied();
    let module = DeclRef::module(paths::nearest(ev.path(file), files, |&it| ev.path(it))?);
    let class = ev.member(file, Value::Module(module), "Command", Space::Value)?;
    let instance = ev.instance_of(class.value);
    ev.member(file, instance, "handle", Space::Call)?.origin.or(class.origin)
}
