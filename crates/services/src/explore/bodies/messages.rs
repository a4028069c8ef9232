//! The body of a message, as its producer and its listener have it.
//!
//! Neither is ever whole: no rule says which argument or parameter is the body.

use roadsign_facts::{Expr, ExprId, FileFacts};
use roadsign_model::{Bodies, Fields};

use super::fields::{of_expression, of_type};
use super::is_named;
use crate::code::{Code, Site};
use crate::finding::Handler;

/// What is serialised inside the call at `site`, or else its first argument that has fields.
pub(in crate::explore) fn of_producer(code: &mut Code<'_>, site: Site, is_library: bool) -> Bodies {
    let (facts, rules) = (code.facts(site.file), &code.rules(site.file).conventions.bodies);
    let Expr::Call(_, arguments) = facts.expr(site.expr) else { return Bodies::default() };
    // A library's only argument is an envelope, which names the topic too.
    let arguments = facts.list(arguments);
    let plain = arguments.iter().copied().filter(|_| !is_library || arguments.len() > 1);
    let mut candidates = serialised(facts, site.expr, &rules.serialisers).into_iter().chain(plain);
    carrying(candidates.find_map(|it| of_expression(code, site.at(it))))
}

/// What the handler decodes, or else its first parameter that has fields.
pub(crate) fn of_listener(code: &mut Code<'_>, handler: Handler) -> Bodies {
    let function = code.declaration_of(handler);
    let (facts, rules) = (code.facts(function.file), &code.rules(function.file).conventions.bodies);
    let decoded = code.calls_in(function).into_iter().find_map(|call| {
        rules.message_decoders.iter().find(|name| is_named(facts, call.expr, name))?;
        of_expression(code, call.at(*facts.list(facts.expr(call.expr).operands().1).last()?))
    });
    carrying(decoded.or_else(|| {
        code.ev.parameters(function).into_iter().find_map(|parameter| {
            let ty = code.decl(parameter).ty.some()?;
            let ty = code.ev.annotation(function.file, ty);
            of_type(code, ty)
        })
    }))
}

fn carrying(fields: Option<Fields>) -> Bodies {
    Bodies { request: fields.map(|it| Fields { is_whole: false, ..it }), response: None }
}

/// The first argument of a serialiser that is called somewhere in `call`'s arguments.
fn serialised(facts: &FileFacts, call: ExprId, serialisers: &[String]) -> Option<ExprId> {
    let mut pending = facts.list(facts.expr(call).operands().1).to_vec();
    while let Some(expr) = pending.pop() {
        let (operands, list) = facts.expr(expr).operands();
        if matches!(facts.expr(expr), Expr::Call(..))
            && serialisers.iter().any(|name| is_named(facts, expr, name))
        {
            return facts.list(list).first().copied();
        }
        pending.extend(operands.into_iter().filter_map(ExprId::some));
        pending.extend(facts.list(list));
    }
    None
}
