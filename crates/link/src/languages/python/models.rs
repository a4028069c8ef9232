//! The rows behind the fields of Django's and SQLAlchemy's models: relations, their reverse sides,
//! and managers.

use roadsign_facts::{DeclKind, Expr, ExprId, Offer};
use roadsign_model::Role;

use super::LIBRARY;
use crate::evaluator::HELD;
use crate::layout::paths;
use crate::value::{Name, Values};
use crate::{DeclRef, Evaluator, FileId, Space, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    ToOne,
    OneToOne,
    ToMany,
    /// SQLAlchemy's, where the columns say which of those it is.
    Either,
}

/// The first of `pick`'s answers for the last names of a library's value, or of a type's bases.
fn by_library_name<T>(
    ev: &mut Evaluator<'_>,
    value: Value,
    pick: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    match value {
        Value::Type(class) | Value::Instance(class, _) => {
            ev.ancestors(class).into_iter().find_map(|base| pick(ev.simple_name(base)?))
        }
        _ => pick(ev.simple_name(value)?),
    }
}

fn relation_of(ev: &mut Evaluator<'_>, file: FileId, call: ExprId) -> Option<Relation> {
    let (head, _) = ev.call_parts(file, call);
    let callee = ev.evaluate(file, head).value;
    by_library_name(ev, callee, |name| match name {
        "ForeignKey" | "ParentalKey" | "TreeForeignKey" => Some(Relation::ToOne),
        "OneToOneField" => Some(Relation::OneToOne),
        "ManyToManyField" => Some(Relation::ToMany),
        "relationship" => Some(Relation::Either),
        _ => None,
    })
}

/// What a field with no annotation holds, if a library makes it a relation or a manager.
pub(super) fn field_value(ev: &mut Evaluator<'_>, field: DeclRef, made: Value) -> Option<Value> {
    let (file, decl) = (field.file, ev.decl(field));
    let call = decl.value;
    if decl.kind != DeclKind::Field
        || !matches!(ev.shape(file).expr(call), Expr::Call(..))
        || decl.unit != 0
    {
        return None;
    }
    let model = ev.container(field);
    if let Some(relation) = relation_of(ev, file, call) {
        let target = target_of(ev, model, call)?;
        return Some(rows(ev, file, relation, target));
    }
    let row = Value::Parameter(model);
    by_library_name(ev, made, |name| {
        matches!(name, "Manager" | "BaseUserManager" | "UserManager" | "QuerySet").then_some(())
    })?;
    Some(match made {
        Value::Instance(manager, _) => Value::Instance(manager, ev.arena.list(&[HELD, row])),
        _ => ev.builtin(file, "Manager", &[row]),
    })
}

/// An instance of the model that a relation of `model` leads to.
fn target_of(ev: &mut Evaluator<'_>, model: DeclRef, call: ExprId) -> Option<Value> {
    let (file, facts) = (model.file, ev.shape(model.file));
    let arguments = facts.expr(call).operands().1;
    let target = facts.named(arguments, "to").or(facts.list(arguments).first().copied())?;
    let class = match facts.string(target) {
        Some("self") => Value::Type(model),
        Some(name) => model_named(ev, file, name)?,
        None if facts.last_name(target).is_some_and(|it| facts.text(it) == USER_SETTING) => {
            user_model(ev, file)
        }
        None => match ev.evaluate(file, target).value {
            lambda @ Value::Function(..) => ev.result_of(lambda),
            class => class,
        },
    };
    Some(ev.instance_of(class))
}

fn rows(ev: &mut Evaluator<'_>, file: FileId, relation: Relation, row: Value) -> Value {
    let plain = ev.builtin(file, "QuerySet", &[row]);
    match (relation, row) {
        (Relation::ToOne | Relation::OneToOne, _) => row,
        (Relation::Either, _) => Value::Both(ev.arena.list(&[plain, row])),
        // A related manager has the methods of the model's own.
        (Relation::ToMany, Value::Instance(model, _)) => {
            let own = ev.member(file, Value::Type(model), "objects", Space::Value);
            own.map(|it| it.value).filter(|it| matches!(it, Value::Instance(..))).unwrap_or(plain)
        }
        (Relation::ToMany, _) => plain,
    }
}

/// The class that `"Kiln"` or `"studio.Kiln"` names.
pub(super) fn model_named(ev: &mut Evaluator<'_>, file: FileId, name: &str) -> Option<Value> {
    let (app, name) = name.rsplit_once('.').unwrap_or(("", name));
    let own = ev.declared_in(DeclRef::module(file), Name::new(name), Space::Value);
    let own = own.map(|it| it.value).filter(|it| matches!(it, Value::Type(_)));
    if app.is_empty() && own.is_some() {
        return own;
    }
    let mut sites = ev.offers(Offer::Model, name);
    let app = app.rsplit('.').next().unwrap_or(app);
    let is_in_app = |path: &str| paths::stem(path).split('/').any(|part| part == app);
    // An application's label need not be its folder's name, but Django's own are never the tree's.
    if sites.iter().any(|it| is_in_app(ev.path(it.file))) || matches!(app, "auth" | "sites") {
        sites.retain(|it| is_in_app(ev.path(it.file)));
    }
    let site = paths::nearest(ev.path(file), sites, |site| ev.path(site.file))?;
    Some(Value::Type(ev.owner_of(site)))
}

const USER_SETTING: &str = "AUTH_USER_MODEL";

/// The class that the settings name for users, or Django's own.
pub(super) fn user_model(ev: &mut Evaluator<'_>, file: FileId) -> Value {
    let sites = ev.offers(Offer::Model, USER_SETTING);
    let stated = paths::nearest(ev.path(file), sites, |site| ev.path(site.file));
    let stated = stated.and_then(|site| ev.shape(site.file).string(site.expr));
    let own = stated.and_then(|name| model_named(ev, file, name));
    own.unwrap_or_else(|| ev.external(["django", "contrib", "auth", "models", "User"]))
}

/// What the project adds to Django's own objects: a request's user, and relations to that.
pub(super) fn of_library(
    ev: &mut Evaluator<'_>,
    file: FileId,
    value: Value,
    name: Name<'_>,
) -> Option<Value> {
    let owner = ev.simple_name(value)?;
    let is_djangos = || matches!(ev.external_root(value), Some("django" | "rest_framework"));
    match (owner, name.text) {
        ("request" | "Request" | "HttpRequest", "user") if is_djangos() => {
            let class = user_model(ev, file);
            Some(ev.instance_of(class))
        }
        ("User", _) if is_djangos() => reverse_side(ev, value, name.text),
        _ => None,
    }
}

pub(super) fn is_model(ev: &mut Evaluator<'_>, class: DeclRef) -> bool {
    let Some(marks) = LIBRARY.roles.get(&Role::Entity) else { return false };
    let is_base = |name: &str| marks.bases.has(Name::new(name).key).then_some(());
    by_library_name(ev, Value::Type(class), is_base).is_some()
}

/// The rows that another model's relation gives `instance` under `name`.
pub(super) fn reverse_side(ev: &mut Evaluator<'_>, instance: Value, name: &str) -> Option<Value> {
    ev.offers(Offer::Accessor, name).into_iter().find_map(|site| {
        let field = ev.owner_of(site);
        let model = Some(ev.container(field)).filter(|&it| ev.decl(it).kind == DeclKind::Class)?;
        let is_ours = match (target_of(ev, model, site.expr)?, instance) {
            (Value::Instance(target, _), Value::Instance(own, _)) => target == own,
            (target, _) => {
                ev.simple_name(target) == Some("User") && ev.simple_name(instance) == Some("User")
            }
        };
        let relation = match relation_of(ev, site.file, site.expr).filter(|_| is_ours)? {
            Relation::ToOne => Relation::ToMany,
            same => same,
        };
        Some(rows(ev, site.file, relation, Value::Instance(model, Values::EMPTY)))
    })
}
