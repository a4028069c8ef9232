//! The relations of a model whose ORM keeps them itself, as Django's does: the tables that join
//! two models, and the rows that go when another is deleted.

use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_link::{DeclRef, Value};

use super::models::Model;
use crate::notes::{Declared, Parent, Subject};
use crate::source::{Source, first_argument, option};

/// What an access through the member `name` of a model is called.
pub(super) fn accessor(model: &str, name: &str) -> String {
    format!("{model} through {name}")
}

/// Notes `declared` with its parents, and a table for each of its many-to-many fields.
pub(super) fn note(
    source: &mut Source<'_, '_>,
    class: DeclRef,
    model: &Model,
    mut declared: Declared,
) {
    let mut classes = vec![class];
    if !model.orm.foreign_keys.is_empty() {
        // An abstract base's fields are columns of this table.
        let bases = source.ev.ancestors(class).into_iter().filter_map(|base| match base {
            Value::Instance(base, _) if source.model(base).is_none() => Some(base),
            _ => None,
        });
        classes.extend(bases.collect::<Vec<_>>());
    }
    for owner in classes {
        let facts = source.ev.shape(owner.file);
        for field in facts.inner_decls(owner.decl, DeclKind::Field) {
            let (call, name) = (facts.decl(field).value, facts.name(field));
            let is_call = matches!(facts.expr(call), Expr::Call(..)) && facts.decl(field).unit == 0;
            let Some(maker) = facts.callee_name(call).filter(|_| is_call) else { continue };
            let maker = facts.text(maker);
            if model.orm.foreign_keys.has(maker) {
                let second = facts.list(facts.expr(call).operands().1).get(1).copied();
                let action = option(facts, call, "on_delete").or(second);
                let action =
                    action.and_then(|it| facts.callee_name(it)).map_or("", |it| facts.text(it));
                let parent = target(source, owner, call, model).map(|(_, table)| table);
                let parent = parent.filter(|_| action == "CASCADE" || action.starts_with("SET"));
                declared
                    .parents
                    .extend(parent.map(|table| Parent { table, cascades: action == "CASCADE" }));
            } else if model.orm.join_fields.has(maker) && option(facts, call, "through").is_none() {
                let Some((other, table)) = target(source, owner, call, model) else { continue };
                let text = |key| facts.string(option(facts, call, key)?).map(str::to_owned);
                let back =
                    text("related_name").unwrap_or(format!("{}_set", model.name.to_lowercase()));
                let sides = [table, Subject::Table(model.table.clone())];
                let line = if owner == class { facts.line(call) } else { declared.line };
                source.notes.tables.push(Declared {
                    name: text("db_table").unwrap_or(format!("{}_{name}", model.table)),
                    line,
                    aliases: vec![accessor(&model.name, name), accessor(&other, &back)],
                    parents: sides.map(|table| Parent { table, cascades: true }).into(),
                    ..Declared::default()
                });
            }
        }
    }
    source.notes.tables.push(declared);
}

/// The name and the table of the model that a relation leads to.
fn target(
    source: &mut Source<'_, '_>,
    owner: DeclRef,
    call: ExprId,
    own: &Model,
) -> Option<(String, Subject)> {
    let facts = source.ev.shape(owner.file);
    let written = option(facts, call, "to").or(first_argument(facts, call))?;
    if let Some(label) = facts.string(written) {
        let name = if label == "self" { &own.name } else { label.rsplit('.').next()? };
        return Some((name.to_owned(), Subject::Declared(name.to_owned())));
    }
    let class = source.ev.evaluate(owner.file, written).value;
    source.model_of(class).map(|model| (model.name.clone(), Subject::Table(model.table.clone())))
}
