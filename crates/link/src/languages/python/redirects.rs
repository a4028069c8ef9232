//! A view that redirects to a route by its name refers to that route's view.

use roadsign_facts::{Expr, ExprId, FileFacts, Offer};

use crate::layout::paths;
use crate::{DeclRef, Evaluator, FileId, Value};

const REDIRECTS: &[&str] = &["redirect", "HttpResponseRedirect", "RedirectResponse"];
/// The functions that take a route's name first.
const BY_NAME: &[&str] = &["redirect", "reverse", "reverse_lazy", "url_for"];

fn calls<'f>(facts: &'f FileFacts, names: &'f [&str]) -> impl Iterator<Item = ExprId> {
    let is_named =
        |head| facts.last_name(head).is_some_and(|name| names.contains(&facts.text(name)));
    facts
        .all_exprs()
        .filter(move |&(_, expr)| matches!(expr, Expr::Call(head, _) if is_named(head)))
        .map(|(id, _)| id)
}

/// Each route's name in a function that redirects, and the view that it stands for.
pub(super) fn targets(ev: &mut Evaluator<'_>, file: FileId) -> Vec<(ExprId, DeclRef)> {
    let facts = ev.shape(file);
    let mut redirecting: Vec<_> = calls(facts, REDIRECTS).map(|call| facts.owner(call)).collect();
    if redirecting.is_empty() {
        return Vec::new();
    }
    redirecting.sort_unstable();
    let named =
        calls(facts, BY_NAME).filter(|&call| redirecting.binary_search(&facts.owner(call)).is_ok());
    named
        .filter_map(|call| {
            let &name = ev.call_parts(file, call).1.first()?;
            Some((name, view_named(ev, file, facts.string(name)?)?))
        })
        .collect()
}

/// The view of `"detail"`, of Django's `"shop:detail"`, or of Flask's `"shop.detail"`.
fn view_named(ev: &mut Evaluator<'_>, file: FileId, name: &str) -> Option<DeclRef> {
    let (group, name) = name.rsplit_once([':', '.']).unwrap_or(("", name));
    let mut sites = ev.offers(Offer::Route, name);
    if !group.is_empty() {
        sites.retain(|site| paths::stem(ev.path(site.file)).split('/').any(|part| part == group));
    }
    let view = ev.nearest_offer(file, sites)?;
    view.origin.filter(|_| matches!(view.value, Value::Function(..) | Value::Type(_)))
}
