//! Which classes and variables stand for a table, and what that table is called.

use std::rc::Rc;

use heck::ToSnakeCase;
use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Offer};
use roadsign_link::{DeclRef, FileId, Space, Value};

use super::relations;
use crate::notes::Declared;
use crate::rules::Orm;
use crate::source::{Source, first_argument, option};

#[derive(Debug)]
pub(crate) struct Model {
    pub orm: &'static Orm,
    pub name: String,
    pub table: String,
}

pub(super) fn note_class(source: &mut Source<'_, '_>, class: DeclId) {
    let at = source.here(class);
    let Some(model) = source.model(at) else { return };
    let stem = source.notes.path.rsplit(['/', '.']).nth(1).unwrap_or_default();
    let declared = Declared {
        name: model.table.clone(),
        line: source.facts.symbol(class).map_or(1, |info| info.line),
        model: Some(model.name.clone()),
        aliases: Vec::from_iter((!model.orm.generated_names.is_empty()).then(|| stem.to_owned())),
        symbol: source.ev.node_id(at),
        parents: Vec::new(),
    };
    relations::note(source, at, &model, declared);
}

impl<'a> Source<'_, 'a> {
    /// The model that a class is, or that a variable holds.
    pub fn model(&mut self, at: DeclRef) -> Option<Rc<Model>> {
        if let Some(known) = self.models.get(&at) {
            return known.clone();
        }
        // A class may be its own base.
        self.models.insert(at, None);
        let decl = self.ev.decl(at);
        let model = match decl.kind {
            DeclKind::Class => self.class_model(at),
            _ => self.made_model(at.file, decl.value),
        };
        self.models.insert(at, model.clone());
        model
    }

    /// The model that a value is, or is a row of.
    pub fn model_of(&mut self, value: Value) -> Option<Rc<Model>> {
        match self.ev.bound_of(value) {
            Value::Type(class) | Value::Instance(class, _) | Value::Super(class) => {
                self.model(class)
            }
            external => {
                let (name, library) = (self.ev.simple_name(external)?, self.library(external)?);
                let mut orms = self.rules.orm.iter().filter(|orm| orm.packages.has(library));
                let (orm, table) =
                    orms.find_map(|orm| Some((orm, orm.models.get(name)?.clone())))?;
                Some(Rc::new(Model { orm, name: name.to_owned(), table }))
            }
        }
    }

    fn class_model(&mut self, class: DeclRef) -> Option<Rc<Model>> {
        let rules = self.rules;
        let orm = rules.orm.iter().find(|orm| self.is_marked(class, orm))?;
        self.named_model(class, orm)
    }

    /// `class` as a model of `orm`, unless it has no table.
    pub fn named_model(&mut self, class: DeclRef, orm: &'static Orm) -> Option<Rc<Model>> {
        let name = self.ev.shape(class.file).name(class.decl);
        let mut has = |mark: &'static Option<String>| {
            mark.as_ref().is_some_and(|mark| self.member_value(class, mark).is_some())
        };
        let (is_abstract, is_proxy) = (has(&orm.abstract_mark), has(&orm.proxy_mark));
        // An abstract class is only a base, and so is one that is named like the library's.
        let is_a_base = self.ev.decl(class).flags.contains(Flags::BODILESS)
            || orm.inherits_name && orm.bases.iter().next() == Some(name);
        let table = match self.stated_name(class, orm) {
            None if is_a_base => return None,
            _ if is_abstract => return None,
            Some(stated) => stated,
            None if orm.subclasses_share
                && let Some(base) = self.model_among_bases(class) =>
            {
                base.table.clone()
            }
            None if is_proxy => self.model_among_bases(class)?.table.clone(),
            None => match orm.inherits_name.then(|| self.name_of_a_base(class, orm)).flatten() {
                Some(inherited) => inherited,
                None => self.default_name(class, orm).or_else(|| self.computed_name(class, orm))?,
            },
        };
        Some(Rc::new(Model { orm, name: name.to_owned(), table }))
    }

    fn name_of_a_base(&mut self, class: DeclRef, orm: &'static Orm) -> Option<String> {
        self.ev.ancestors(class).into_iter().find_map(|base| match base {
            Value::Instance(base, _) => self.stated_name(base, orm),
            _ => None,
        })
    }

    /// The name that a base's method makes of the class's: in lower case if that is all it does,
    /// and else in snake case.
    fn computed_name(&mut self, class: DeclRef, orm: &'static Orm) -> Option<String> {
        let method = self.ev.ancestors(class).into_iter().find_map(|base| {
            let Value::Instance(base, _) = base else { return None };
            let own = self.ev.own_members(base, orm.named_by.iter().next()?, Space::Value);
            own.into_iter().find(|&it| self.ev.decl(it).kind == DeclKind::Method)
        })?;
        self.ev.enter(method);
        let (facts, name) =
            (self.ev.shape(method.file), self.ev.shape(class.file).name(class.decl));
        let names = facts.exprs_in(method.decl).filter_map(|it| facts.last_name(it));
        let names: Vec<_> = names.map(|it| facts.text(it)).collect();
        let only_lowers = names.contains(&"lower") && !names.contains(&"sub");
        Some(if only_lowers { name.to_lowercase() } else { name.to_snake_case() })
    }

    fn default_name(&mut self, class: DeclRef, orm: &Orm) -> Option<String> {
        let name = self.ev.shape(class.file).name(class.decl);
        let name =
            name.strip_suffix(&orm.dropped_ending).filter(|it| !it.is_empty()).unwrap_or(name);
        let singular = name.to_snake_case();
        let is_singular = singular.rsplit('_').next().is_some_and(|it| orm.uncountable.has(it))
            || !orm.singular_bases.is_empty()
                && self.ev.has_ancestor_named(class, |name| orm.singular_bases.has(name));
        if is_singular {
            Some(singular)
        } else {
            orm.default_name.apply(name, self.path(class.file))
        }
    }

    fn model_among_bases(&mut self, class: DeclRef) -> Option<Rc<Model>> {
        self.ev.bases(class).into_iter().find_map(|it| self.model_of(it))
    }

    /// The name that a context gives to the table of `class`: its own for it, or else its property's.
    fn offered_name(&mut self, class: DeclRef) -> Option<String> {
        let name = self.ev.shape(class.file).name(class.decl);
        let is_it = |this: &mut Self, (file, ty): (FileId, ExprId)| {
            let held = this.ev.annotation(file, ty);
            matches!(this.ev.type_arguments(held)[..], [Value::Instance(it, _)] if it == class)
        };
        let set = self.ev.offered_near(class.file, Offer::Model, name);
        if set.is_some_and(|it| !is_it(self, it)) {
            return None;
        }
        let stated = self.ev.offered_near(class.file, Offer::Table, name);
        stated.and_then(|(file, expr)| self.string(file, expr)).or_else(|| {
            let (facts, ty) = (self.ev.shape(set?.0), set?.1);
            Some(facts.name(facts.owner(ty)).to_owned())
        })
    }

    fn is_marked(&mut self, class: DeclRef, orm: &'static Orm) -> bool {
        let facts = self.ev.shape(class.file);
        if let Some(keyword) = &orm.needs_keyword {
            let bases = facts.symbol(class.decl).map(|info| info.extends).unwrap_or_default();
            if facts.named(bases, keyword).is_none() {
                return false;
            }
        }
        let decorators = facts.list(self.ev.decl(class).decorators);
        let is_decorated = decorators.iter().filter_map(|&it| facts.callee_name(it)).any(|name| {
            let mut imports =
                facts.imports.iter().filter_map(|it| facts.text(it.module).split(':').next());
            orm.decorators.has(facts.text(name)) && imports.any(|it| orm.packages.has(it))
        });
        let is_tagged = orm.tag.as_ref().is_some_and(|key| {
            let mut fields = facts.unordered_inner_decls(class.decl, DeclKind::Field);
            fields.any(|field| facts.tag(field, key).is_some_and(|it| it != "-"))
        });
        is_decorated
            || is_tagged
            || orm.offered && self.offered_name(class).is_some()
            || !orm.bases.is_empty()
                && self.ev.ancestors(class).into_iter().any(|base| {
                    self.ev.simple_name(base).is_some_and(|name| orm.bases.has(name))
                        && self.library(base).is_some_and(|it| orm.packages.has(it))
                })
    }

    fn stated_name(&mut self, class: DeclRef, orm: &'static Orm) -> Option<String> {
        let facts = self.ev.shape(class.file);
        let decorators = facts.list(self.ev.decl(class).decorators);
        let arguments = orm.named_in.iter().filter_map(|place| {
            let (name, key) = place.split_once('.')?;
            let is_it =
                |&&it: &&ExprId| facts.callee_name(it).is_some_and(|it| facts.text(it) == name);
            let mut calls = decorators.iter().filter(is_it);
            calls.find_map(|&it| {
                if key == "0" { first_argument(facts, it) } else { option(facts, it, key) }
            })
        });
        let mut places: Vec<_> = arguments.map(|expr| (class.file, expr)).collect();
        places.extend(orm.named_by.iter().filter_map(|path| self.member_value(class, path)));
        if orm.named_by_its_base {
            let is_chained =
                |&it: &ExprId| matches!(facts.expr(facts.expr(it).operands().0[0]), Expr::Super(_));
            let call = facts
                .exprs_in(class.decl)
                .find(|it| matches!(facts.expr(*it), Expr::Call(..)) && is_chained(it));
            places.extend(call.and_then(|it| first_argument(facts, it)).map(|it| (class.file, it)));
        }
        let name = places.into_iter().find_map(|(file, expr)| self.string(file, expr));
        let name = name.or_else(|| orm.offered.then(|| self.offered_name(class))?)?;
        Some(name.trim_matches(['"', '`']).to_owned())
    }

    /// The value of a class's own member, or what that returns. `A.b` is a member of an inner class.
    fn member_value(&mut self, class: DeclRef, path: &'static str) -> Option<(FileId, ExprId)> {
        let member = path.split('.').try_fold(class, |owner, name| {
            let own = self.ev.own_members(owner, name, Space::Value).first().copied();
            // Go's methods stand outside their type.
            own.or_else(|| {
                let row = Value::Instance(owner, Default::default());
                let method = self.ev.member(owner.file, row, name, Space::Call)?.origin?;
                let holder = self.ev.container(method);
                (self.ev.decl(holder).kind == DeclKind::Impl).then_some(method)
            })
        })?;
        self.ev.enter(member);
        let (facts, value) = (self.ev.shape(member.file), self.ev.decl(member).value);
        let is_false = matches!(facts.expr(value), Expr::Literal(_, it) if facts.text(it).eq_ignore_ascii_case("false"));
        (!is_false).then_some((member.file, value))
    }

    /// The model that a call such as `pgTable("pots", ...)` makes.
    pub fn made_model(&mut self, file: FileId, call: ExprId) -> Option<Rc<Model>> {
        let facts = self.ev.shape(file);
        let last_choice = |&it: &ExprId| match facts.expr(it) {
            Expr::Binary(_, _, inner) | Expr::Cast(inner, _) => Some(inner),
            _ => None,
        };
        let call = std::iter::successors(Some(call), last_choice).last()?;
        let Expr::Call(callee, _) = facts.expr(call) else { return None };
        let maker = facts.text(facts.last_name(callee)?);
        let mut orms = self.rules.orm.iter().filter(|orm| orm.makers.has(maker)).peekable();
        orms.peek()?;
        let called = self.ev.callee(file, call).meaning.unwrap_or_default().value;
        let library = self.library(called);
        let receiver = facts.last_name(facts.expr(callee).operands().0[0]).map(|it| facts.text(it));
        let orm = orms.find(|orm| match library {
            Some(library) => orm.packages.has(library),
            None => receiver.is_some_and(|name| orm.packages.has(name)),
        })?;
        let name = self.string(file, first_argument(facts, call)?)?;
        let mut options = orm.maker_options.iter().filter_map(|key| option(facts, call, key));
        let table = match options.find_map(|it| self.string(file, it)) {
            Some(stated) => stated,
            None => orm.default_name.apply(&name, self.path(file)).unwrap_or_else(|| name.clone()),
        };
        Some(Rc::new(Model { orm, name, table }))
    }
}
