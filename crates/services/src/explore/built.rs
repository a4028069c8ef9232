//! What a route's handler is built with, and which verbs it picks for itself.

use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_link::{DeclRef, Value as Resolved};
use roadsign_model::{EdgeType, NodeId};

use super::handlers::unwrapped;
use crate::machine::{Entries, Entry, Machine, Site, Value};
use crate::spelling::{VERBS, verb_named};

/// An interface with more implementations than this is one for all resources.
const FEW_IMPLEMENTATIONS: usize = 4;
/// The fields of an object with more than this are all that a server has.
const MOST_FIELDS: usize = 8;

/// The concrete types that `handler` is given when it is made, or hands on as an interface.
pub(super) fn built_with<'a>(machine: &mut Machine<'a>, handler: &Value<'a>) -> Vec<NodeId> {
    let Value::Function(closure) = handler else { return Vec::new() };
    let given = match (&closure.this, &closure.env) {
        (Some(Value::Instance(this)), _) => this.site.zip(this.arguments.clone().ok()),
        (_, Some(factory)) => factory.site.map(|site| (site, factory.arguments.clone())),
        _ => None,
    };
    let mut all = given.map_or_else(Vec::new, |(site, given)| classes_among(machine, &given, site));
    // Only there is a value's type always the one that is written.
    if machine.code.semantics(closure.function.file).embeds() {
        let mut functions: Vec<_> = Value::any(unwrapped(machine, handler)).functions().collect();
        functions.push(closure.function);
        functions.dedup();
        functions.into_iter().for_each(|function| all.extend(handed_on(machine, function)));
    }
    let mut ids: Vec<_> = all.into_iter().filter_map(|it| machine.code.ev.node_id(it)).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn classes_among<'a>(machine: &mut Machine<'a>, given: &Entries<'a>, site: Site) -> Vec<DeclRef> {
    let mut all = Vec::new();
    for entry in given.iter().filter(|_| given.len() <= MOST_FIELDS) {
        let (Entry::Positional(lazy) | Entry::Named(_, lazy)) = entry else { continue };
        let mut value = machine.force(lazy);
        if matches!(&value, Value::Function(it) if machine.code.arity(it.function) == 0) {
            value = machine.call(&value, Entries::default(), site, &None);
        }
        let made = |each: &Value| match each {
            Value::Instance(instance) => instance.site.map(|_| instance.class),
            _ => None,
        };
        all.extend(
            value.alternatives().iter().map(made).collect::<Option<Vec<_>>>().unwrap_or_default(),
        );
    }
    all
}

/// The structs that `function` passes where an interface of many implementations is wanted.
fn handed_on(machine: &mut Machine<'_>, function: DeclRef) -> Vec<DeclRef> {
    let (facts, mut all, mut open) = (machine.code.facts(function.file), Vec::new(), Vec::new());
    for site in machine.code.calls_in(function) {
        let (Expr::Call(_, arguments), Resolved::Function(callee, _)) =
            (facts.expr(site.expr), machine.code.ev.callee(site.file, site.expr).function)
        else {
            continue;
        };
        for (&argument, parameter) in
            facts.list(arguments).iter().zip(machine.code.ev.parameters(callee))
        {
            let ty = machine.code.decl(parameter).ty;
            let Resolved::Instance(wanted, _) = machine.code.ev.annotation(callee.file, ty) else {
                continue;
            };
            if machine.code.decl(wanted).kind != DeclKind::Interface {
                continue;
            }
            match machine.code.ev.evaluate(site.file, argument).value {
                Resolved::Instance(class, _)
                    if machine.code.decl(class).kind == DeclKind::Class =>
                {
                    all.push((wanted, class));
                }
                _ => open.push(wanted),
            }
        }
    }
    all.retain(|(wanted, _)| {
        !open.contains(wanted)
            && machine.code.edges_into(&[*wanted], &[EdgeType::Implements]).len()
                > FEW_IMPLEMENTATIONS
    });
    all.into_iter().map(|(_, class)| class).collect()
}

/// The verbs that `function` compares its request's with, if it refuses the rest with a 405.
pub(crate) fn verbs_picked_by(machine: &mut Machine<'_>, function: DeclRef) -> Vec<&'static str> {
    let facts = machine.code.facts(function.file);
    let (mut refuses, mut asks, mut all) = (false, false, Vec::new());
    for site in machine.code.expressions_in(function) {
        match facts.expr(site.expr) {
            Expr::Literal(_, text) => refuses |= facts.text(text) == "405",
            Expr::Name(name, _) | Expr::Member(_, name) => match facts.text(name) {
                "method" | "Method" => asks = true,
                name if name.ends_with("NotAllowed") || name.ends_with("NOT_ALLOWED") => {
                    refuses = true
                }
                name if name.starts_with("Method") => {
                    all.extend(verb_named(name).map(|it| (site.expr, it)))
                }
                _ => {}
            },
            Expr::Str(text) => {
                all.extend(
                    VERBS
                        .iter()
                        .find(|it| it.eq_ignore_ascii_case(facts.text(text)))
                        .map(|&it| (site.expr, it)),
                );
            }
            _ => {}
        }
    }
    if !refuses || !asks {
        return Vec::new();
    }
    // `{ method: "POST" }` is a request of its own.
    let mut is_sent = |expr: ExprId| {
        let parent = machine.code.parent(Site { file: function.file, expr });
        parent.is_some_and(|it| matches!(facts.expr(it.expr), Expr::Named(..)))
    };
    all.retain(|&(expr, _)| !is_sent(expr));
    VERBS.iter().copied().filter(|verb| all.iter().any(|(_, it)| it == verb)).collect()
}
