//! The `_method` in a POST's body, by which Rails, Laravel and Symfony take it for another verb.

use roadsign_facts::{Expr, ExprId, FileFacts};
use roadsign_topology::Target;

use crate::code::{Code, Site};
use crate::spelling::verb_named;

/// How many objects deep it may stand: `{ data: { _method: "PUT" } }`.
const MOST_NESTED: u32 = 2;

/// Gives a POST the verb that is written among the arguments of `call`, if one is.
pub(super) fn apply(code: &mut Code<'_>, call: Site, target: &mut Target) {
    let facts = code.facts(call.file);
    if let Target::Http { method, .. } = target
        && method == "POST"
        && let Some(verb) = written_in(facts, call.expr, MOST_NESTED + 1)
    {
        verb.clone_into(method);
    }
}

fn written_in(facts: &FileFacts, expr: ExprId, depth: u32) -> Option<&'static str> {
    match facts.expr(expr) {
        Expr::Named(key, value) if facts.text(key) == "_method" => verb_named(facts.string(value)?),
        Expr::Named(_, value) => written_in(facts, value, depth),
        Expr::Call(_, items) | Expr::Object(_, items) => {
            let depth = depth.checked_sub(1)?;
            facts.list(items).iter().find_map(|&it| written_in(facts, it, depth))
        }
        _ => None,
    }
}
