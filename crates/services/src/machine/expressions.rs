//! What each form of expression is worth.

use roadsign_facts::semantics::Literals;
use roadsign_facts::{Expr, ExprId, List, Literal, Operator, Text, Unary};
use roadsign_link::{DeclRef, Space};

use super::{Assumption, Entry, Env, Hole, Lazy, Machine, Need, Site, Value};

impl<'a> Machine<'a> {
    pub fn evaluate(&mut self, site: Site, env: &Env<'a>) -> Value<'a> {
        if site.expr == ExprId::NONE {
            return Value::UNKNOWN;
        }
        self.code.visit(site);
        self.step(|this| this.work_out(site, env))
    }

    fn work_out(&mut self, site: Site, env: &Env<'a>) -> Value<'a> {
        let facts = self.code.facts(site.file);
        match facts.expr(site.expr) {
            Expr::Str(text) => Value::text(facts.text(text)),
            Expr::Literal(Literal::Null, _) => Value::Nothing,
            Expr::Literal(Literal::Regex, text) => super::patterns::regex(facts.text(text)),
            Expr::Literal(_, text) => Value::text(facts.text(text).trim_matches('\'')),
            Expr::Template(parts) => {
                let parts = self.evaluate_all(site, parts, env);
                self.concatenate(&parts)
            }
            Expr::Name(..) => self.name(site, env, Space::Value),
            Expr::This(scope) | Expr::Super(scope) => self.this_in(site.file, scope, env),
            Expr::MethodRef(function, Text::EMPTY) => {
                self.in_space(site.at(function), env, Space::Call)
            }
            Expr::Member(object, name) | Expr::MethodRef(object, name) => {
                let is_reference = matches!(facts.expr(site.expr), Expr::MethodRef(..));
                let space = if is_reference { Space::Call } else { Space::Value };
                self.access(site.at(object), facts.text(name), env, space)
            }
            Expr::Index(object, index) => self.index(site.at(object), site.at(index), env),
            Expr::Call(..) | Expr::New(..) => self.call_at(site, env),
            Expr::Object(ty, entries) => self.object(site, ty, entries, env),
            Expr::Array(items) | Expr::Tuple(items) => Value::List(self.entries(site, items, env)),
            Expr::Decl(decl) => self.declared(DeclRef { file: site.file, decl }, env),
            Expr::Binary(operator, left, right) => {
                self.binary(operator, site.at(left), site.at(right), env)
            }
            Expr::Choice(branches) => {
                let live = self.live_branches(site, facts.list(branches), env);
                Value::any(live.into_iter().map(|each| self.evaluate(site.at(each), env)))
            }
            Expr::Unary(operator, operand) => self.unary(operator, site.at(operand), env),
            Expr::Cast(inner, _)
            | Expr::Generic(inner, _)
            | Expr::Named(_, inner)
            | Expr::Spread(inner)
            | Expr::Assign(_, inner) => self.evaluate(site.at(inner), env),
            Expr::Module(_) => {
                let meaning = self.code.ev.evaluate(site.file, site.expr);
                self.value_of_meaning(site, meaning, env)
            }
            Expr::Unknown | Expr::Pair(..) | Expr::ArrayOf(_) | Expr::Both(_) => Value::UNKNOWN,
        }
    }

    fn evaluate_all(&mut self, site: Site, list: List, env: &Env<'a>) -> Vec<Value<'a>> {
        let items = self.code.facts(site.file).list(list);
        items.iter().map(|&item| self.evaluate(site.at(item), env)).collect()
    }

    /// An object, dictionary or struct literal.
    fn object(&mut self, site: Site, ty: ExprId, list: List, env: &Env<'a>) -> Value<'a> {
        let entries = self.entries(site, list, env);
        let is_list = entries.iter().any(|entry| matches!(entry, Entry::Positional(_)));
        let is_collection = matches!(
            self.code.expr(site.at(ty)),
            Expr::ArrayOf(_) | Expr::Generic(..) | Expr::Unknown
        );
        match self.struct_type(site) {
            Value::Class(class) if !is_collection || !is_list => self.built(class, site, entries),
            library @ Value::External(_) if !is_collection => {
                let made = self.call(&library, entries.clone(), site, env);
                if made.object().is_some() { made } else { Value::Record(entries, Some(site)) }
            }
            _ if is_list && self.code.semantics(site.file).literals != Literals::Objects => {
                Value::List(entries)
            }
            _ => Value::Record(entries, Some(site)),
        }
    }

    /// The type that a struct literal has.
    pub(super) fn struct_type(&mut self, site: Site) -> Value<'a> {
        if self.code.semantics(site.file).literals != Literals::Structs {
            return Value::UNKNOWN;
        }
        if let Some(class) = self.code.struct_class(site) {
            return Value::Class(class);
        }
        let instance = self.code.ev.evaluate(site.file, site.expr).value;
        let instance = self.code.ev.bound_of(instance);
        self.external_type(site, instance)
    }

    fn index(&mut self, object: Site, index: Site, env: &Env<'a>) -> Value<'a> {
        let (owner, key) = (self.receiver(object, env), self.evaluate(index, env));
        self.each(&owner, |this, owner| {
            this.each(&key, |this, key| match (owner, key.literal()) {
                // These are type arguments.
                (Value::Class(_) | Value::Function(_), None) => owner.clone(),
                (Value::List(items), Some(at)) => {
                    at.parse().map_or(Value::UNKNOWN, |at| this.position(items, at))
                }
                (_, Some(name)) => this.member_near(owner, name, object, env, Space::Value),
                _ => this.under_unknown_key(owner, key, object),
            })
        })
    }

    /// What `owner` holds under a key that is not known: any of a table's values.
    pub(super) fn under_unknown_key(
        &mut self,
        owner: &Value<'a>,
        key: &Value<'a>,
        site: Site,
    ) -> Value<'a> {
        match owner {
            Value::Unknown(_) => owner.clone(),
            _ if key.need().is_some() => key.clone(),
            Value::Record(..) => {
                let values = self.pairs(owner).into_iter().map(|(_, lazy)| Entry::Positional(lazy));
                self.item(&Value::List(values.collect()), site)
            }
            _ => self.item(owner, site),
        }
    }

    fn binary(&mut self, operator: Operator, left: Site, right: Site, env: &Env<'a>) -> Value<'a> {
        match operator {
            Operator::And => self.evaluate(right, env),
            Operator::Or | Operator::Default => {
                let first = self.evaluate(left, env);
                self.or_else(first, |this| this.evaluate(right, env))
            }
            Operator::Add => {
                let sides = [self.evaluate(left, env), self.evaluate(right, env)];
                let is_list = |side: &Value| matches!(side.alternatives()[0], Value::List(_));
                if sides.iter().any(is_list) {
                    Value::List(spreading(sides))
                } else {
                    self.concatenate(&sides)
                }
            }
            Operator::Pipe => {
                let sides = [self.evaluate(left, env), self.evaluate(right, env)];
                Value::Record(spreading(sides), None)
            }
            Operator::Modulo => {
                let template = self.evaluate(left, env);
                let arguments = match self.evaluate(right, env) {
                    Value::List(entries) | Value::Record(entries, _) => entries,
                    single => super::positional([single]),
                };
                self.printf(&template, &arguments)
            }
            // Python's `url / "segment"`, as yarl and pathlib write it.
            Operator::Arithmetic if self.code.semantics(left.file).divides_paths => {
                let sides = [self.evaluate(left, env), self.evaluate(right, env)];
                if sides[0].object().is_some() { self.join_path(&sides) } else { Value::UNKNOWN }
            }
            Operator::Equal | Operator::Compare | Operator::Arithmetic => Value::UNKNOWN,
        }
    }

    /// `first`, with `second` in the place of each alternative that is missing. An unknown value
    /// is not given up for an empty string: an unset base URL stays a hole that has its name.
    pub(super) fn or_else(
        &mut self,
        first: Value<'a>,
        second: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Value<'a> {
        // What a library returns may be missing too.
        let may_be_missing = |each: &Value| {
            each.is_missing() || matches!(each, Value::External(it) if it.object.is_none())
        };
        if !first.alternatives().iter().any(may_be_missing) {
            return first;
        }
        let second = second(self);
        let is_named = matches!(first, Value::Unknown(Hole { name: Some(_), .. }));
        if is_named && matches!(second, Value::Nothing | Value::Unknown(Hole { need: None, .. })) {
            return first;
        }
        let present = first.alternatives().iter().filter(|each| !each.is_missing());
        Value::any(present.cloned().chain([second]))
    }

    fn unary(&mut self, operator: Unary, operand: Site, env: &Env<'a>) -> Value<'a> {
        let value = match operator {
            Unary::Not | Unary::TypeOf | Unary::InstanceOf => return Value::UNKNOWN,
            _ => self.evaluate(operand, env),
        };
        match operator {
            Unary::Element => self.item(&value, operand),
            Unary::Key => {
                let keys = self.keys(&value);
                self.item(&keys, operand)
            }
            Unary::Part(at) => self.each(&value, |this, each| match each {
                Value::List(items) => this.position(items, at.into()),
                Value::Unknown(_) => each.clone(),
                // A library's second result is an error.
                _ if at == 0 => each.clone(),
                _ => Value::UNKNOWN,
            }),
            _ => value,
        }
    }

    /// The item of `list` that the loop over `site` is assumed to be at. One item at a time keeps
    /// `route.path` together with `route.handler`.
    pub(super) fn item(&mut self, list: &Value<'a>, site: Site) -> Value<'a> {
        let mut items = Vec::new();
        for each in list.alternatives() {
            match each {
                Value::List(entries) => items.extend(self.positionals(entries)),
                Value::Record(..) if self.code.semantics(site.file).loops_over_map_values => {
                    items.extend(self.pairs(each).into_iter().map(|(_, lazy)| lazy));
                }
                Value::Record(..) => {
                    let keys = self.pairs(each).into_iter();
                    items.extend(keys.map(|(key, _)| Lazy::Ready(Value::text(&key))));
                }
                Value::Unknown(_) => items.push(Lazy::Ready(each.clone())),
                _ => {}
            }
        }
        let assumed = self.question.assumptions.iter().find_map(|assumption| match *assumption {
            Assumption::Item(each, index) if each == site => Some(index),
            _ => None,
        });
        match assumed.or((items.len() < 2).then_some(0)) {
            Some(index) => items.get(index).map_or(Value::UNKNOWN, |item| self.force(item)),
            None => Value::Unknown(Hole {
                name: None,
                need: Some(Need::Item { site, count: items.len() }),
            }),
        }
    }
}

/// Entries that spread each of `values`.
pub(super) fn spreading<'a>(values: impl IntoIterator<Item = Value<'a>>) -> super::Entries<'a> {
    values.into_iter().map(|value| Entry::Spread(Lazy::Ready(value))).collect()
}
