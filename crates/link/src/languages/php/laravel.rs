//! What Laravel's magic methods lead to: a model's scopes, relations and accessors, the class behind
//! a facade, and the template that a name stands for.

use heck::ToUpperCamelCase;
use roadsign_facts::{Expr, Flags, NameKey};
use roadsign_model::{Confidence, EdgeType};

use crate::graph::Implied;
use crate::languages::published;
use crate::layout::paths;
use crate::value::Name;
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

/// What stands for a query of the model that is its argument.
const QUERIES: &[&str] = &[
    "Builder",
    "BelongsTo",
    "HasOne",
    "MorphOne",
    "HasOneThrough",
    "HasMany",
    "BelongsToMany",
    "MorphMany",
    "MorphToMany",
    "HasManyThrough",
];
/// The calls and directives whose first argument names a template. `_nclude` is Blade's `@include`.
const RENDERING: &[&str] = &["view", "markdown", "extends", "component", "_nclude", "_ncludeIf"];

/// The repository's own method of `receiver` whose name is put together from `parts`.
fn method(
    ev: &mut Evaluator<'_>,
    file: FileId,
    receiver: Value,
    parts: [&str; 3],
) -> Option<Meaning> {
    let key = NameKey::of(parts[0]).then(parts[1]).then(parts[2]);
    ev.find_member(file, receiver, Name { text: "", key }, Space::Call)
        .filter(|it| it.origin.is_some())
}

pub(super) fn magic_member<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    receiver: Value,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    let row = match receiver {
        Value::External(_, held)
            if ev.simple_name(receiver).is_some_and(|it| QUERIES.contains(&it)) =>
        {
            ev.arena.item(held, 0)
        }
        Value::External(..) => return None,
        _ => ev.instance_of(receiver),
    };
    let (Value::Instance(class, _), words) = (ev.bound_of(row), name.text.to_upper_camel_case())
    else {
        return None;
    };
    let declares_a_relation = space == Space::Call
        && (QUERIES[1..].contains(&words.as_str()) || words == "MorphedByMany");
    // A trait that declares a relation is for models.
    if declares_a_relation && ev.decl(class).flags.contains(Flags::MIXIN) {
        let model = ev.external(["Illuminate", "Database", "Eloquent", "Model"]);
        let model = ev.instance_of(model);
        return ev.find_member(file, model, name, space);
    }
    let bases = ev.ancestors(class);
    bases.iter().find(|&&it| ev.external_root(it) == Some("Illuminate"))?;
    if space == Space::Value {
        return attribute(ev, file, row, name, &words);
    }
    if let Some(scope) = method(ev, file, row, ["scope", &words, ""]) {
        let query = ev.builtin(file, "Builder", &[row]);
        return Some(Meaning { value: Value::Signature(ev.arena.list(&[query])), ..scope });
    }
    let Value::Function(accessor, _) = method(ev, file, row, ["getFacadeAccessor", "", ""])?.value
    else {
        return None;
    };
    let returned = ev.body(accessor);
    let behind = ev.evaluate(accessor.file, returned).value;
    let behind = ev.instance_of(behind);
    ev.find_member(file, behind, name, space).filter(|it| it.origin.is_some())
}

/// What reading a property gives that an accessor or a relation stands behind.
fn attribute<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    row: Value,
    name: Name<'a>,
    words: &str,
) -> Option<Meaning> {
    if let Some(accessor) = method(ev, file, row, ["get", words, "Attribute"]) {
        return Some(Meaning { value: ev.result_of(accessor.value), ..accessor });
    }
    let (first, rest) = words.split_at_checked(1)?;
    let found = method(ev, file, row, [name.text, "", ""])
        .or_else(|| method(ev, file, row, [&first.to_ascii_lowercase(), rest, ""]))?;
    let result = ev.result_of(found.value);
    let (Value::External(_, held), Some(kind)) = (result, ev.simple_name(result)) else {
        return None;
    };
    let related = ev.arena.item(held, 0);
    let value = match kind {
        "Attribute" | "make" | "MorphTo" => Value::Unknown,
        _ if !QUERIES[1..].contains(&kind) => return None,
        _ if kind.contains("Many") => ev.builtin(file, "Collection", &[related]),
        _ => related,
    };
    Some(Meaning { value, ..found })
}

/// An edge to each Blade template that a file names, as `view('orders.show')` does.
pub(super) fn rendered_views(ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
    let (facts, project) = (ev.shape(file), published::project_of(ev, file));
    let rendered = facts.all_exprs().filter_map(|(call, expr)| {
        let Expr::Call(callee, arguments) = expr else { return None };
        facts.last_name(callee).filter(|&it| RENDERING.contains(&facts.text(it)))?;
        let name = facts.list(arguments).iter().take(2).rev().find_map(|&it| facts.string(it))?;
        let path =
            paths::join(project, &format!("resources/views/{}.blade.php", name.replace('.', "/")));
        let (to, from) = (DeclRef::module(ev.file_at(&path)?), facts.owner(call));
        Some(Implied {
            from,
            edge_type: EdgeType::Calls,
            to,
            line: facts.line(callee),
            confidence: Confidence::Inferred,
        })
    });
    rendered.collect()
}
