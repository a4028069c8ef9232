//! The calls of an ORM: which table a chain of calls is about, and what it does to it.

use std::rc::Rc;

use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_link::{Parent, Value};
use rustc_hash::FxHashSet;

use super::chains::{self, LONGEST_CHAIN};
use super::models::Model;
use super::relations::accessor;
use crate::notes::{Access, Declared, Subject, Verb};
use crate::rules::Orm;
use crate::settings::is_variable_name;
use crate::source::{Source, first_argument};

pub(super) fn note(source: &mut Source<'_, '_>) {
    let (facts, mut done) = (source.facts, FxHashSet::<ExprId>::default());
    let mut found = Vec::new();
    // The last call of a chain says what the whole of it does.
    for id in (0..facts.exprs.len() as u32).rev().map(ExprId) {
        let Expr::Call(callee, _) = facts.expr(id) else { continue };
        let Some(name) = facts.last_name(callee) else { continue };
        let method = facts.text(name);
        if !source.rules.may_touch_a_table(method, facts.key(name)) || done.contains(&id) {
            continue;
        }
        note_declaration(source, id, method);
        let mut chain = Chain::new(source, id, method);
        let accesses = chain.accesses();
        if !accesses.is_empty() {
            done.extend(&chain.links[..chain.in_statement]);
            let site = source.site(id);
            found.extend(accesses.into_iter().map(|access| (site, access)));
        } else if chain.writes_unknown_rows && !source.ev.is_test(source.here(facts.owner(id))) {
            let site = source.site(id);
            source.unread.push(super::unread(site));
        }
    }
    source.notes.accesses.extend(found.into_iter().rev());
}

/// A call that makes a model, or that creates a table in a migration.
fn note_declaration(source: &mut Source<'_, '_>, call: ExprId, method: &str) {
    let (facts, line) = (source.facts, source.facts.line(call));
    if let Some(model) = source.made_model(source.file, call) {
        let holder = match source.ev.positions(source.file).parent(call) {
            Parent::Value(decl) if facts.decl(decl).kind == DeclKind::Variable => Some(decl),
            _ => None,
        };
        let symbol = holder.and_then(|it| source.ev.node_id(source.here(it)));
        let name = holder.map_or(model.name.as_str(), |it| facts.name(it)).to_owned();
        let table = model.table.clone();
        source.notes.tables.push(Declared {
            name: table,
            line,
            model: Some(name),
            symbol,
            ..Declared::default()
        });
    } else if source.rules.orm.iter().any(|orm| orm.migrations.has(method))
        && let Some(name) = first_argument(facts, call).and_then(|it| facts.string(it))
    {
        source.notes.tables.push(Declared { name: name.to_owned(), line, ..Declared::default() });
    }
}

struct Chain<'c, 's, 'a> {
    source: &'c mut Source<'s, 'a>,
    method: &'a str,
    /// The call, then what it is called on, and so on, through local variables too.
    links: Vec<ExprId>,
    /// How many of those are in the call's own statement.
    in_statement: usize,
    /// Whether it surely hands an ORM rows to write, which may be of no known model.
    writes_unknown_rows: bool,
}

impl<'c, 's, 'a> Chain<'c, 's, 'a> {
    fn new(source: &'c mut Source<'s, 'a>, call: ExprId, method: &'a str) -> Self {
        let (links, in_statement) = chains::links(source, source.file, call);
        Self { source, method, links, in_statement, writes_unknown_rows: false }
    }

    fn accesses(&mut self) -> Vec<Access> {
        let rules = self.source.rules;
        let main = self.on_a_model().or_else(|| rules.orm.iter().find_map(|orm| self.of_orm(orm)));
        let Some((orm, main)) = main else { return Vec::new() };
        let mut joined = self.calls_named(|name| orm.joins.has(name));
        joined.extend(self.later_calls().into_iter().filter(|&it| orm.joins.has(self.name_of(it))));
        let joined = joined.into_iter();
        let joined = joined.filter_map(|call| self.named_by(call, orm, false));
        [main]
            .into_iter()
            .chain(joined.map(|subject| Access { subject, verb: Verb::Read }))
            .collect()
    }

    /// The calls that go on from this one.
    fn later_calls(&mut self) -> Vec<ExprId> {
        let (facts, positions) = (self.source.facts, self.source.ev.positions(self.source.file));
        let next = |&call: &ExprId| {
            let member = positions
                .parent_expr(call)
                .filter(|&it| matches!(facts.expr(it), Expr::Member(..)))?;
            positions
                .parent_expr(member)
                .filter(|&it| matches!(facts.expr(it), Expr::Call(callee, _) if callee == member))
        };
        std::iter::successors(Some(self.links[0]), next).skip(1).take(LONGEST_CHAIN).collect()
    }

    fn value(&mut self, expr: ExprId) -> Value {
        self.source.ev.evaluate(self.source.file, expr).value
    }

    fn name_of(&self, expr: ExprId) -> &'a str {
        let facts = self.source.facts;
        facts.callee_name(expr).map_or("", |name| facts.text(name))
    }

    fn calls_named(&self, test: impl Fn(&str) -> bool) -> Vec<ExprId> {
        let is_call = |&it: &ExprId| matches!(self.source.facts.expr(it), Expr::Call(..));
        self.links.iter().copied().filter(is_call).filter(|&it| test(self.name_of(it))).collect()
    }

    /// A method of a row, of a model, or of what holds its rows.
    fn on_a_model(&mut self) -> Option<(&'static Orm, Access)> {
        let receiver = *self.links.get(1)?;
        let Expr::Call(callee, _) = self.source.facts.expr(self.links[0]) else { return None };
        (receiver != callee).then_some(())?;
        let value = self.value(receiver);
        let (model, verb) = match self.source.model_of(value) {
            Some(model) => {
                let is_class = matches!(value, Value::Type(_));
                let verbs = if is_class { &model.orm.rows } else { &model.orm.row };
                (Rc::clone(&model), verbs.of(self.method)?)
            }
            None => {
                if let Some(through) = self.through_a_relation(receiver) {
                    return Some(through);
                }
                let held = self.held_by(value).map(|model| (model.orm.rows.of(self.method), model));
                let (verb, model) = held.or_else(|| {
                    let model =
                        chains::model_at_start(self.source, self.source.file, &self.links[1..])?;
                    Some((model.orm.rows.of(self.method).or(model.orm.row.of(self.method)), model))
                })?;
                (model, verb?)
            }
        };
        Some((model.orm, Access { subject: Subject::Table(model.table.clone()), verb }))
    }

    /// `pot.glazes.add(...)` writes the table that joins the two.
    fn through_a_relation(&mut self, receiver: ExprId) -> Option<(&'static Orm, Access)> {
        let Expr::Member(row, name) = self.source.facts.expr(receiver) else { return None };
        self.source.rules.orm.iter().find(|orm| orm.relation.of(self.method).is_some())?;
        let row = self.value(row);
        let model = self.source.model_of(row)?;
        let subject = Subject::Declared(accessor(&model.name, self.source.facts.text(name)));
        Some((model.orm, Access { subject, verb: model.orm.relation.of(self.method)? }))
    }

    /// The model whose rows a query set or a repository holds.
    fn held_by(&mut self, value: Value) -> Option<Rc<Model>> {
        let mut holders = self.source.ev.parts(value);
        if let Value::Instance(class, _) = self.source.ev.bound_of(value) {
            holders.extend(self.source.ev.ancestors(class));
        }
        let orms = &self.source.rules.orm;
        let ev = &mut self.source.ev;
        let orm = holders.iter().find_map(|&holder| match holder {
            Value::Instance(own, _) => {
                let name = ev.shape(own.file).name(own.decl);
                orms.iter().find(|orm| orm.own_holders.has(name))
            }
            _ => ev
                .simple_name(holder)
                .and_then(|name| orms.iter().find(|orm| orm.holders.has(name))),
        })?;
        self.writes_unknown_rows |= orm.rows.of(self.method).is_some_and(|it| it != Verb::Read);
        let arguments: Vec<_> =
            holders.iter().flat_map(|&it| self.source.ev.type_arguments(it)).collect();
        arguments.into_iter().find_map(|it| self.source.model_of(it))
    }

    /// A call on a connection, which is told its table.
    fn of_orm(&mut self, orm: &'static Orm) -> Option<(&'static Orm, Access)> {
        let (given, on_rows) = (orm.given.of(self.method), orm.rows.of(self.method));
        let (verb, call) = (given.or(on_rows)?, self.links[0]);
        if chains::own_function(self.source, self.source.file, call).is_some()
            || !self.calls_named(|name| orm.raw.has(name)).is_empty()
        {
            return None;
        }
        if !orm.generated_names.is_empty() {
            // `insert_into(pots::table).get_result()` writes, though it ends as a read does.
            let mut giving = self.calls_named(|name| orm.given.of(name).is_some());
            giving.retain(|&it| chains::own_function(self.source, self.source.file, it).is_none());
            let giving = giving.into_iter().find(|it| self.links[..self.in_statement].contains(it));
            let verb = giving.and_then(|it| orm.given.of(self.name_of(it))).unwrap_or(verb);
            return Some((orm, Access { subject: self.spelled(orm, giving)?, verb }));
        }
        let called =
            self.source.ev.callee(self.source.file, call).meaning.unwrap_or_default().value;
        let is_sure = self.source.library(called).is_some_and(|it| orm.packages.has(it));
        let is_connection = |&it: &ExprId| orm.connections.has(&self.name_of(it).to_lowercase());
        let is_on_a_connection = self.links[1..].iter().any(is_connection);
        if !is_sure && !is_on_a_connection && !self.is_on_a_subclass(orm) {
            return None;
        }
        // A column's value is the library's too, and has an `update` of its own.
        self.writes_unknown_rows |= given.is_some_and(|it| it != Verb::Read)
            && (is_sure && is_on_a_connection || self.is_on_a_subclass(orm));
        let mut naming = self.calls_named(|name| orm.naming.has(name));
        if orm.naming.has("()") {
            naming.extend(self.calls_named(|name| orm.connections.has(name)));
        }
        let subject = (naming.into_iter().rev().find_map(|call| self.named_by(call, orm, is_sure)))
            .or_else(|| self.given_to(call, orm, is_sure).filter(|_| given.is_some()))
            .or_else(|| {
                let delegate =
                    self.links.get(1).filter(|_| orm.has_delegates && on_rows.is_some())?;
                let is_member = matches!(self.source.facts.expr(*delegate), Expr::Member(..));
                is_member.then(|| Subject::Declared(self.name_of(*delegate).to_owned()))
            })?;
        Some((orm, Access { subject, verb }))
    }

    fn is_on_a_subclass(&mut self, orm: &Orm) -> bool {
        let receiver = self.links.get(1).filter(|_| !orm.connection_bases.is_empty()).copied();
        let Some(Value::Instance(class, _)) = receiver.map(|it| self.value(it)) else {
            return false;
        };
        self.source.ev.has_ancestor_named(class, |name| orm.connection_bases.has(name))
    }

    /// The table that a call is given as a model or by name.
    fn named_by(&mut self, call: ExprId, orm: &'static Orm, is_sure: bool) -> Option<Subject> {
        let facts = self.source.facts;
        self.given_to(call, orm, is_sure).or_else(|| {
            let mut arguments = facts.list(facts.expr(call).operands().1).iter().take(2);
            let written = arguments.find_map(|&it| {
                let text = self.source.string(self.source.file, it)?;
                // xorm's joins are told their kind first.
                (!["INNER", "LEFT", "RIGHT"].iter().any(|kind| text.starts_with(kind)))
                    .then_some(text)
            })?;
            let name =
                written.split_whitespace().next()?.rsplit('.').next()?.trim_matches(['`', '"']);
            let subject = if is_sure { Subject::Table } else { Subject::Declared };
            (!name.is_empty() && !name.contains(['(', '?'])).then(|| subject(name.to_owned()))
        })
    }

    /// The table of the model, the row or the rows that a call is given first.
    fn given_to(&mut self, call: ExprId, orm: &'static Orm, is_sure: bool) -> Option<Subject> {
        let facts = self.source.facts;
        let argument = first_argument(facts, call)?;
        // `Pot.id`, `Pot.class` and `POTS.GLAZE` stand for what they are members of.
        let owner = Some(facts.expr(argument)).filter(|it| matches!(it, Expr::Member(..)));
        let owner = owner.map(|it| it.operands().0[0]);
        if orm.named_constants {
            let name = owner.into_iter().chain([argument]).find_map(|expr| {
                let value = self.value(expr);
                self.source.ev.simple_name(value).filter(|it| is_variable_name(it))
            });
            if let Some(name) = name {
                return Some(Subject::Table(name.to_lowercase()));
            }
        }
        let model = [Some(argument), owner].into_iter().flatten().find_map(|expr| {
            let meaning = self.source.ev.evaluate(self.source.file, expr);
            let made = meaning.origin.and_then(|it| self.source.model(it));
            if made.is_some() || expr != argument {
                return made;
            }
            let inner = self.source.ev.type_arguments(meaning.value);
            let values = self.source.ev.parts(meaning.value).into_iter().chain(inner);
            values.into_iter().find_map(|value| match self.source.ev.bound_of(value) {
                Value::Instance(class, _) if is_sure && orm.tag.is_some() => {
                    self.source.model(class).or_else(|| self.source.named_model(class, orm))
                }
                other => self.source.model_of(other),
            })
        })?;
        Some(Subject::Table(model.table.clone()))
    }

    /// The table of `pots::table` or `pot::Entity`, which a macro declares. The chain starts
    /// with it, unless a call is `giving` it.
    fn spelled(&mut self, orm: &'static Orm, giving: Option<ExprId>) -> Option<Subject> {
        let facts = self.source.facts;
        facts.imports.iter().find(|import| {
            facts.text(import.module).split(':').next().is_some_and(|it| orm.packages.has(it))
        })?;
        let mut links = self.links[1..].to_vec();
        if let Some(call) = giving {
            links = chains::links(self.source, self.source.file, first_argument(facts, call)?).0;
        }
        let marked = links.iter().position(|&it| orm.generated_names.has(self.name_of(it)));
        let module = marked.and_then(|at| links.get(at + 1)).or(links.last())?;
        Some(Subject::Declared(self.name_of(*module).to_owned()))
    }
}
