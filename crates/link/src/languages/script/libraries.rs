//! What a few libraries give that no signature in the table can say.

use roadsign_facts::{Expr, ExprId};

use super::components::default_export;
use crate::value::Name;
use crate::{Evaluator, FileId, Meaning, Space, Value};

/// The component that `lazy(() => import("./Page"))` stands for.
pub(super) fn loaded(ev: &mut Evaluator<'_>, file: FileId, loader: ExprId) -> Value {
    let facts = ev.shape(file);
    let loader = facts.named(facts.expr(loader).operands().1, "loader").unwrap_or(loader);
    let function = ev.evaluate(file, loader).value;
    let promise = ev.result_of(function);
    let found = match ev.awaited(file, promise) {
        Value::Module(module) => default_export(ev, module, Space::Value),
        object @ Value::Object(..) => ev.member(file, object, "default", Space::Value),
        component => return component,
    };
    found.unwrap_or_default().value
}

/// RTK Query's `useGetPostsQuery`, which runs the function of the endpoint `getPosts`.
pub(super) fn endpoint_hook<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    api: Value,
    hook: Name<'a>,
) -> Option<Meaning> {
    let name = hook.text.strip_prefix("useLazy").or(hook.text.strip_prefix("use"))?;
    let name =
        ["InfiniteQuery", "Query", "Mutation"].iter().find_map(|it| name.strip_suffix(it))?;
    let Value::Object(file, endpoints) = ev.operated(file, api, &["endpoints"])? else {
        return None;
    };
    let facts = ev.shape(file);
    let options = facts.list(facts.expr(endpoints).operands().1).iter().find_map(|&entry| {
        let Expr::Named(key, definition) = facts.expr(entry) else { return None };
        let arguments = facts.list(facts.expr(definition).operands().1);
        arguments.first().filter(|_| facts.text(key).eq_ignore_ascii_case(name))
    })?;
    let options = facts.expr(*options).operands().1;
    let function = facts.named(options, "query").or(facts.named(options, "queryFn"))?;
    // What the hook returns is the library's, and not the function's.
    Some(Meaning { value: Value::Unknown, origin: ev.evaluate(file, function).origin })
}
