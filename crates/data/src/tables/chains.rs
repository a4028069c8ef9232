//! Follows a chain of calls back to where it starts, for ORMs whose results have no known type.

use std::rc::Rc;

use roadsign_facts::{Expr, ExprId, FileFacts, Unary};
use roadsign_link::{DeclRef, FileId, Value, is_generated_path};

use super::models::Model;
use crate::source::Source;

/// How many calls, members and variables lead from a call to the start of its chain.
pub(super) const LONGEST_CHAIN: usize = 24;
/// How many of the project's functions a row may be returned through, and how many results of each
/// are looked at.
const MOST_RETURNS: usize = 3;

/// `expr`, then what it is called on, and so on, through local variables too; and how many of
/// those are in its own statement.
pub(super) fn links(
    source: &mut Source<'_, '_>,
    file: FileId,
    expr: ExprId,
) -> (Vec<ExprId>, usize) {
    let (facts, mut links, mut in_statement) = (source.ev.shape(file), vec![expr], None);
    while links.len() < LONGEST_CHAIN {
        let last = links[links.len() - 1];
        let next = match facts.expr(last) {
            Expr::Call(callee, _) | Expr::New(callee, _) => receiver_of(facts, callee),
            Expr::Member(inner, _) | Expr::Object(inner, _) | Expr::Cast(inner, _) => inner,
            Expr::Unary(Unary::Await | Unary::Try, inner) => inner,
            Expr::Name(..) => {
                in_statement.get_or_insert(links.len());
                let local = source.ev.reaching(file, last).first().map(|it| facts.decl(it.decl));
                local.filter(|it| it.unit != 0).map_or(ExprId::NONE, |it| it.value)
            }
            _ => ExprId::NONE,
        };
        let Some(next) = next.some() else { break };
        links.push(next);
    }
    let in_statement = in_statement.unwrap_or(links.len());
    (links, in_statement)
}

/// What a callee is a member of, or else the callee itself.
fn receiver_of(facts: &FileFacts, callee: ExprId) -> ExprId {
    match facts.expr(callee) {
        Expr::Member(object, _) => object,
        Expr::Generic(base, _) => receiver_of(facts, base),
        _ => callee,
    }
}

/// The function that a call runs, if the project's people wrote it.
pub(super) fn own_function(
    source: &mut Source<'_, '_>,
    file: FileId,
    call: ExprId,
) -> Option<DeclRef> {
    let Value::Function(function, _) = source.ev.callee(file, call).function else { return None };
    let facts = source.ev.shape(function.file);
    let has_body = facts.symbol(function.decl).is_some_and(|info| info.body_unit != 0);
    let is_generated = facts.generated || is_generated_path(source.path(function.file));
    (has_body && !is_generated).then_some(function)
}

/// The model that some links start from.
pub(super) fn model_at_start(
    source: &mut Source<'_, '_>,
    file: FileId,
    links: &[ExprId],
) -> Option<Rc<Model>> {
    model_within(source, file, links, MOST_RETURNS)
}

fn model_within(
    source: &mut Source<'_, '_>,
    file: FileId,
    chain: &[ExprId],
    depth: usize,
) -> Option<Rc<Model>> {
    let facts = source.ev.shape(file);
    for &link in chain {
        match facts.expr(link) {
            expr @ (Expr::Name(name, _) | Expr::Member(_, name)) => {
                let meaning = source.ev.evaluate(file, link);
                let made = meaning.origin.and_then(|it| source.model(it));
                let is_class = !matches!(meaning.value, Value::Instance(..));
                if let Some(model) =
                    made.or_else(|| source.model_of(meaning.value).filter(|_| is_class))
                {
                    return Some(model);
                }
                // Any other member is a row's data, and no way to its table.
                let is_manager =
                    source.rules.orm.iter().any(|orm| orm.managers.has(facts.text(name)));
                if matches!(expr, Expr::Member(..)) && !is_manager {
                    return None;
                }
            }
            Expr::Call(..) if let Some(function) = own_function(source, file, link) => {
                let depth = depth.checked_sub(1)?;
                // A type that is known has said all there is.
                (source.ev.decl(function).ty == ExprId::NONE).then_some(())?;
                source.ev.enter(function);
                let inside = source.ev.shape(function.file);
                let results =
                    inside.list(inside.expr(inside.decl(function.decl).value).operands().1);
                return results.iter().take(MOST_RETURNS).find_map(|&result| {
                    let (chain, _) = links(source, function.file, result);
                    model_within(source, function.file, &chain, depth)
                });
            }
            _ => {}
        }
    }
    None
}
