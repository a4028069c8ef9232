//! Django's and Jinja's templates: which file a name is, and what a template's free names mean.

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, NameKey, Offer};

use crate::evaluator::Site;
use crate::layout::{keys, paths};
use crate::value::{Few, Name};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

/// The folders that loaders look in unless they are told otherwise.
const ROOTS: &[&str] = &["templates", "jinja2"];
/// A base template takes a name's type from the first so many places that render or extend it.
const MOST_RENDERERS: usize = 48;

fn named(file_name: &str) -> NameKey {
    NameKey::of("template:").then(file_name)
}

fn in_folder(folder_name: &str) -> NameKey {
    NameKey::of("templates:").then(folder_name)
}

pub(super) fn listed_under(path: &str) -> Vec<NameKey> {
    vec![named(paths::name(path)), in_folder(paths::name(paths::folder(path)))]
}

/// Whether a loader would find the template or folder at `path` by `name`.
fn goes_by(path: &str, name: &str) -> bool {
    let Some(root) = path.strip_suffix(name) else { return false };
    let Some(root) = root.strip_suffix('/').or(root.is_empty().then_some("")) else { return false };
    ROOTS.contains(&paths::name(root)) || !path.split('/').any(|part| ROOTS.contains(&part))
}

/// The template that code in `file` names.
pub(super) fn find(ev: &mut Evaluator<'_>, file: FileId, name: &str) -> Option<FileId> {
    let (here, all) = (ev.path(file), ev.listed(named(paths::name(name))).iter().copied());
    if name.starts_with('.') {
        let path = paths::join(paths::folder(here), name);
        return all.into_iter().find(|&it| ev.path(it) == path);
    }
    paths::nearest(here, all.filter(|&it| it != file && goes_by(ev.path(it), name)), |&it| {
        ev.path(it)
    })
}

/// The library of tags that `{% load %}` names, or the template whose macros are imported.
pub(super) fn imported(ev: &mut Evaluator<'_>, file: FileId, name: &str) -> Option<FileId> {
    let libraries = ev.listed(keys::python_module(&format!("templatetags/{name}"))).iter().copied();
    paths::nearest(ev.path(file), libraries, |&it| ev.path(it)).or_else(|| find(ev, file, name))
}

/// A dot in a template also reads a dictionary's entry, and calls a function that stands before it.
pub(super) fn member<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    receiver: Value,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    let function = match receiver {
        Value::Object(..) => return entry(ev, receiver, name.text).map(Meaning::from),
        Value::External(_, known) => ev.arena.item(known, 0),
        _ => receiver,
    };
    let result = matches!(function, Value::Function(..) | Value::Signature(_))
        .then(|| ev.result_of(function))?;
    ev.find_member(file, result, name, space)
}

/// The templates that a name with a `*` in its last part may be.
pub(super) fn matching(ev: &mut Evaluator<'_>, pattern: &str) -> Vec<FileId> {
    let (folder, name) = (paths::folder(pattern), paths::name(pattern));
    let (start, end) =
        (name.split('*').next().unwrap_or(name), name.rsplit('*').next().unwrap_or(name));
    let last = if folder.is_empty() { ROOTS[0] } else { paths::name(folder) };
    let fits = |path: &str| {
        let own = paths::name(path);
        own.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
            && goes_by(path, &paths::join(folder, own))
    };
    ev.listed(in_folder(last)).iter().copied().filter(|&it| fits(ev.path(it))).collect()
}

/// What a name means that a template does not bind.
pub(super) fn free_name<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    name: Name<'a>,
) -> Option<Meaning> {
    if let Some(filter) = name.text.strip_prefix(Offer::FILTER_MARK) {
        return registered(ev, file, filter).or_else(|| Some(ev.global(file, name).into()));
    }
    let mut values = Few::new();
    for site in ev.offers(Offer::Template, ev.path(file)).into_iter().take(MOST_RENDERERS) {
        if find(ev, site.file, site.name) == Some(file) {
            values.extend(given(ev, site, name));
        }
    }
    (!values.is_empty()).then(|| ev.arena.union(&values).into())
}

/// The function behind a filter or a tag. One of Django's libraries counts only where it is loaded.
fn registered(ev: &mut Evaluator<'_>, file: FileId, name: &str) -> Option<Meaning> {
    let (facts, mut sites) = (ev.shape(file), ev.offers(Offer::Filter, name));
    sites.retain(|site| {
        let path = ev.path(site.file);
        let is_loaded =
            |it: &roadsign_facts::Import| facts.text(it.module) == paths::name(paths::stem(path));
        paths::name(paths::folder(path)) != "templatetags" || facts.imports.iter().any(is_loaded)
    });
    ev.nearest_offer(file, sites)
}

/// What the place that renders, includes or extends a template gives it under `name`.
fn given<'a>(ev: &mut Evaluator<'a>, site: Site<'a>, name: Name<'a>) -> Option<Value> {
    let (file, facts, owner) = (site.file, ev.shape(site.file), ev.owner_of(site));
    let call = ev.positions(file).parent_expr(site.expr).unwrap_or_default();
    let (head, arguments) = ev.call_parts(file, call);
    if let Some(stated) = facts.named(facts.expr(call).operands().1, name.text) {
        return Some(ev.evaluate(file, stated).value);
    }
    if super::is_template(ev.path(file)) {
        let Expr::Name(_, scope) = facts.expr(head) else { return None };
        return ev.lookup(file, scope, name, call, Space::Value).map(|it| it.value);
    }
    let view = (ev.decl(owner).kind == DeclKind::Field).then(|| ev.container(owner));
    put_in(ev, view.unwrap_or(owner), name).or_else(|| match view {
        Some(view) => of_view(ev, view, name),
        None => arguments.iter().find_map(|&argument| {
            let context = ev.evaluate(file, argument).value;
            entry(ev, context, name.text)
        }),
    })
}

/// The entry of a dictionary that is written out, which a template reads with a dot.
fn entry(ev: &mut Evaluator<'_>, dictionary: Value, key: &str) -> Option<Value> {
    let Value::Object(file, object) = dictionary else { return None };
    let facts = ev.shape(file);
    Some(ev.evaluate(file, facts.named(facts.expr(object).operands().1, key)?).value)
}

fn lies_in(facts: &FileFacts, expr: ExprId, region: DeclId) -> bool {
    let outer = |&id: &DeclId| facts.symbol(id).map(|info| info.owner).filter(|&owner| owner < id);
    std::iter::successors(Some(facts.owner(expr)), outer).any(|id| id == region)
}

/// What a function or class puts into a dictionary under `name`, in any of the usual ways.
fn put_in<'a>(ev: &mut Evaluator<'a>, region: DeclRef, name: Name<'a>) -> Option<Value> {
    let (file, facts, positions) = (region.file, ev.shape(region.file), ev.positions(region.file));
    let is_dictionary = |expr: ExprId| match facts.expr(expr) {
        Expr::Object(..) => true,
        _ => facts.callee_name(expr).is_some_and(|callee| {
            matches!(
                facts.text(callee),
                "dict" | "update" | "Context" | "render" | "get_context_data"
            )
        }),
    };
    let before_its_end = (1..facts.decl(region.decl).from.0).rev().map(ExprId);
    let values: Vec<_> = before_its_end
        .take_while(|&id| facts.owner(id) >= region.decl)
        .filter_map(|id| match facts.expr(id) {
            Expr::Named(key, value) if facts.key(key) == name.key => {
                positions.parent_expr(id).is_some_and(is_dictionary).then_some(value)
            }
            Expr::Assign(target, value) => match facts.expr(target) {
                Expr::Index(_, key) if facts.string(key) == Some(name.text) => Some(value),
                _ => None,
            },
            _ => None,
        })
        .filter(|&value| lies_in(facts, value, region.decl))
        .collect();
    let values: Few = values.into_iter().map(|value| ev.evaluate(file, value).value).collect();
    (!values.is_empty()).then(|| ev.arena.union(&values))
}

/// What one of Django's generic views gives its template.
fn of_view<'a>(ev: &mut Evaluator<'a>, view: DeclRef, name: Name<'a>) -> Option<Value> {
    let (file, facts, this) = (view.file, ev.shape(view.file), Value::Parameter(view));
    let mut result_of = |method| {
        let method = ev.member(file, this, method, Space::Call)?.value;
        let function = ev.as_function(file, method);
        Some(ev.result_of(function))
    };
    let (form, rows, row) =
        (result_of("get_form"), result_of("get_queryset"), result_of("get_object"));
    let row = match (row, rows) {
        (Some(row @ Value::Instance(..)), _) => row,
        (_, rows) => ev.element(file, rows.unwrap_or_default()),
    };
    let stated = ev.declared_members(view, Name::new("context_object_name"), Space::Value);
    let is_stated =
        stated.iter().any(|it| facts.string(facts.decl(it.decl).value) == Some(name.text));
    let model = if let Value::Instance(model, _) = row { ev.name_of(model).text } else { "object" };
    let is_model = |text: &str| text == "object" || text.eq_ignore_ascii_case(model);
    let list = ev.array_of(file, row);
    match name.text {
        "view" => Some(this),
        "form" => form,
        _ if is_stated => Some(Value::Both(ev.arena.list(&[list, row]))),
        text if is_model(text) => Some(row),
        text if text == "page_obj" || text.strip_suffix("_list").is_some_and(is_model) => {
            Some(list)
        }
        _ => None,
    }
}
