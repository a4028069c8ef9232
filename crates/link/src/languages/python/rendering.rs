//! Which templates a Python file renders, where their names are written out or computed.

use roadsign_facts::{DeclKind, Expr, ExprId, Offer, Operator};
use roadsign_model::Confidence;

use super::templates;
use crate::value::Name;
use crate::{DeclRef, Evaluator, FileId, Space, Value};

/// The expression that names a template, the template, and how sure that is.
pub(super) type Rendered = (ExprId, FileId, Confidence);

pub(super) fn rendered(ev: &mut Evaluator<'_>, file: FileId) -> Vec<Rendered> {
    let (facts, mut found) = (ev.shape(file), Vec::new());
    for site in facts.offers.iter().filter(|it| it.what == Offer::Template) {
        // Each caller is the one to render what its own argument names.
        if filled_by(ev, file, site.expr).is_none() {
            add(ev, file, site.expr, facts.text(site.name), &mut found);
        }
    }
    for (call, expr) in facts.all_exprs() {
        if matches!(expr, Expr::Call(..))
            && let Value::Function(function, _) = ev.callee(file, call).function
        {
            add_named_by_argument(ev, file, call, function, &mut found);
        }
    }
    found
}

fn add(ev: &mut Evaluator<'_>, file: FileId, at: ExprId, name: &str, found: &mut Vec<Rendered>) {
    if name.contains('*') {
        found.extend(
            templates::matching(ev, name).into_iter().map(|it| (at, it, Confidence::Fuzzy)),
        );
    } else {
        found.extend(templates::find(ev, file, name).map(|it| (at, it, Confidence::Inferred)));
    }
}

/// The parameter that is the one computed part of a name: `f"mail/{kind}.html"`, or the same by
/// `%` or `format`.
fn filled_by(ev: &mut Evaluator<'_>, file: FileId, name: ExprId) -> Option<DeclRef> {
    let (facts, positions) = (ev.shape(file), ev.positions(file));
    let around = positions.parent_expr(name).unwrap_or_default();
    let parts = match (facts.expr(name), facts.expr(around)) {
        (Expr::Template(parts), _) => facts.list(parts).to_vec(),
        (_, Expr::Binary(Operator::Modulo, _, value)) => vec![value],
        (_, Expr::Member(..)) => ev.call_parts(file, positions.parent_expr(around)?).1.to_vec(),
        _ => return None,
    };
    let mut holes = parts.into_iter().filter(|&part| facts.string(part).is_none());
    let hole = holes.next().filter(|_| holes.next().is_none())?;
    let &[parameter] = &ev.reaching(file, hole)[..] else { return None };
    let function = ev.container(parameter);
    // Only the framework calls a view, with what a request says.
    let is_view = !facts.list(ev.decl(function).decorators).is_empty()
        || ev.declared_in(function, Name::new("request"), Space::Value).is_some();
    (ev.decl(parameter).kind == DeclKind::Parameter
        && function.decl == facts.owner(name)
        && !is_view)
        .then_some(parameter)
}

fn add_named_by_argument(
    ev: &mut Evaluator<'_>,
    file: FileId,
    call: ExprId,
    function: DeclRef,
    found: &mut Vec<Rendered>,
) -> Option<()> {
    let (facts, name) = (ev.shape(file), ev.name_of(function).text);
    for site in ev.offers(Offer::Renderer, name) {
        let parameter = filled_by(ev, site.file, site.expr);
        let Some(parameter) = parameter.filter(|&it| ev.container(it) == function) else {
            continue;
        };
        let mut offers = ev.shape(site.file).offers.iter();
        let pattern = offers.find(|it| it.what == Offer::Template && it.expr == site.expr)?.name;
        let (pattern, arguments) =
            (ev.shape(site.file).text(pattern), facts.expr(call).operands().1);
        let place = ev.parameters(function).iter().position(|&it| it == parameter)?;
        let given = facts.named(arguments, ev.name_of(parameter).text);
        let given = given.or(facts.list(arguments).get(place).copied());
        let part = given.and_then(|it| facts.string(it)).unwrap_or("*");
        add(ev, file, given.unwrap_or(call), &pattern.replace('*', part), found);
    }
    Some(())
}

/// The filters and tags of the tree that a template in a string uses.
pub(super) fn used_inline(ev: &mut Evaluator<'_>, file: FileId, text: &str) -> Vec<DeclRef> {
    let mut found = Vec::new();
    for rest in text.split("{%").skip(1).chain(text.split('|').skip(1)) {
        let mut words = rest.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_');
        let sites = ev.offers(Offer::Filter, words.next().unwrap_or_default());
        found.extend(ev.nearest_offer(file, sites).and_then(|it| it.origin));
    }
    found
}
