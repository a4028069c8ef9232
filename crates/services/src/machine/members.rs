//! Finds a member of any value, with what later statements assign to it or add to it.

use std::rc::Rc;

use roadsign_facts::{Expr, ExprId, NameKey};
use roadsign_link::{Meaning, Space, Value as Resolved};

use super::builtins::is_builtin;
use super::{Entries, Entry, Env, External, Hole, Lazy, Machine, Site, Value, outside};

use crate::path::ExternalPath;
use crate::rules::Trigger;

/// How many assignments under one key in one file are looked at.
pub(super) const MOST_ASSIGNMENTS: usize = 16;

impl<'a> Machine<'a> {
    /// `object.name`, as it is written.
    pub(super) fn access(
        &mut self,
        object: Site,
        name: &str,
        env: &Env<'a>,
        space: Space,
    ) -> Value<'a> {
        if let Some(published) = self.published_at(object, name, env, space) {
            return published;
        }
        let owner = self.receiver(object, env);
        if let Expr::Super(_) = self.code.expr(object) {
            return self.each(&owner, |this, owner| this.super_member(owner, object, name, space));
        }
        match self.member_near(&owner, name, object, env, space) {
            unset @ (Value::Nothing | Value::Unknown(_)) if space == Space::Value => {
                outside::loaded_setting(self, object, name).unwrap_or(unset)
            }
            value => value,
        }
    }

    /// What the repository has published as `name` in the namespace that `object` spells.
    fn published_at(
        &mut self,
        object: Site,
        name: &str,
        env: &Env<'a>,
        space: Space,
    ) -> Option<Value<'a>> {
        let is_path = matches!(self.code.expr(object), Expr::Name(..) | Expr::Member(..))
            && self.code.semantics(object.file).keeps_calls_apart()
            && name.starts_with(char::is_uppercase);
        let outer = is_path.then(|| self.code.ev.evaluate(object.file, object.expr).value)?;
        matches!(outer, Resolved::External(..)).then_some(())?;
        let meaning =
            self.resolved_member(object, outer, name, space).filter(|it| it.origin.is_some())?;
        Some(self.value_of_meaning(object.at(ExprId::NONE), meaning, env))
    }

    fn super_member(
        &mut self,
        this: &Value<'a>,
        site: Site,
        name: &str,
        space: Space,
    ) -> Value<'a> {
        let Resolved::Super(class) = self.code.ev.evaluate(site.file, site.expr).value else {
            return Value::UNKNOWN;
        };
        let lineage = self.code.lineage(class);
        let is_declared =
            lineage[1..].iter().any(|&it| !self.code.own_members(it, name, space).is_empty());
        match self.as_library(this, class, site).filter(|_| !is_declared) {
            Some(base) => self.member_near(&base, name, site, &None, space),
            None if is_declared => self.inherited(this, &lineage[1..], name, space, site),
            None => Value::UNKNOWN,
        }
    }

    pub fn member(&mut self, owner: &Value<'a>, name: &str) -> Value<'a> {
        let site = Site { file: self.question.home, expr: ExprId::NONE };
        self.member_near(owner, name, site, &None, Space::Value)
    }

    /// The member `name` of `owner`, as the code at `site` sees it.
    pub fn member_near(
        &mut self,
        owner: &Value<'a>,
        name: &str,
        site: Site,
        env: &Env<'a>,
        space: Space,
    ) -> Value<'a> {
        self.step(|this| {
            this.each(owner, |this, owner| {
                let assigned = this.assigned(owner, name, site, env);
                if matches!(owner, Value::External(_)) && !assigned.is_nothing() {
                    return assigned;
                }
                match (this.own_member(owner, name, site, space), assigned) {
                    (own @ Value::Text(_), Value::Nothing) if this.is_overwritten(owner) => {
                        Value::any([own, Value::Unknown(Hole::named(name))])
                    }
                    (own, Value::Nothing) => own,
                    (Value::Unknown(_), assigned) => assigned,
                    (own, assigned) if own.is_missing() => assigned,
                    (own, assigned) => Value::any([own, assigned]),
                }
            })
        })
    }

    fn own_member(&mut self, owner: &Value<'a>, name: &str, site: Site, space: Space) -> Value<'a> {
        let found = match owner {
            Value::Record(entries, _) => self.named(entries, name),
            Value::Instance(instance) => {
                let lineage = self.code.lineage(instance.class);
                self.inherited(owner, &lineage, name, space, site)
            }
            Value::Class(class) => {
                let lineage = self.code.lineage(*class);
                self.inherited(owner, &lineage, name, space, site)
            }
            // `import("./cart").then(...)`.
            Value::Module(_) if name == "then" => Value::Nothing,
            Value::Module(module) => match self.resolved_member(site, *module, name, space) {
                Some(meaning) => self.value_of_meaning(site.at(ExprId::NONE), meaning, &None),
                None => Value::Nothing,
            },
            Value::External(library) => return self.external_member(library, name, site, space),
            Value::Function(closure) => match self.decorated_object(closure.function) {
                Some(object) => self.member_near(&object, name, site, &None, space),
                None => Value::Nothing,
            },
            Value::List(items) if name.parse::<usize>().is_ok() => {
                self.position(items, name.parse().unwrap_or_default())
            }
            _ => Value::Nothing,
        };
        let is_wrapped = name == "0" && self.code.semantics(site.file).wraps_results;
        if found.is_nothing() && name.starts_with('$') {
            let any = External {
                path: ExternalPath::named("*").member(name),
                object: None,
                arguments: None,
            };
            let all = self.applied(Trigger::Read, &any, Entries::default(), site, &None);
            if !all.is_empty() {
                return self.result_of(&all);
            }
        }
        match (found, owner) {
            (Value::Nothing, _) if space == Space::Call && is_builtin(owner, name) => {
                Value::Builtin(Rc::new(owner.clone()), name.into())
            }
            // An enum member's value, and what Rust's `Some` or `Ok` holds.
            (Value::Nothing, _) if is_wrapped => owner.clone(),
            (Value::Nothing, Value::Text(_)) if name == "value" => owner.clone(),
            (Value::Nothing, Value::Class(class)) if matches!(name, "name" | "__name__") => {
                Value::text(self.code.name_of(*class))
            }
            (Value::Nothing, Value::Nothing) => Value::Unknown(Hole::named(name)),
            (Value::Nothing, Value::Unknown(hole)) => {
                Value::Unknown(Hole { need: hole.need, ..Hole::named(name) })
            }
            (found, _) => found,
        }
    }

    /// What the evaluator knows of a member whose name may have been computed.
    pub(super) fn resolved_member(
        &mut self,
        site: Site,
        owner: Resolved,
        name: &str,
        space: Space,
    ) -> Option<Meaning> {
        let name = self.names.alloc_str(name);
        self.code.ev.member(site.file, owner, name, space)
    }

    /// Whether `object` is a top-level variable's literal that its file assigns to under keys
    /// which are computed.
    fn is_overwritten(&mut self, object: &Value<'a>) -> bool {
        let &Value::Record(_, Some(site)) = object else { return false };
        let (facts, variable) = (self.code.facts(site.file), self.code.owner(site));
        let decl = facts.decl(variable.decl);
        let name = facts.key(decl.name);
        decl.value == site.expr && self.code.mutations(site.file, name).computed.contains_key(&name)
    }

    /// What is assigned under `name` to `owner`, in the file of `site` or in the one that made it.
    fn assigned(&mut self, owner: &Value<'a>, name: &str, site: Site, env: &Env<'a>) -> Value<'a> {
        let made_in = match owner {
            Value::Instance(instance) => {
                Some(instance.site.map_or(instance.class.file, |it| it.file))
            }
            Value::Record(_, made) => made.map(|made| made.file),
            Value::External(library) => {
                let object = library.object.as_ref().filter(|_| {
                    let full = library.path.member(name);
                    self.code.rules(site.file).matching(Trigger::Read, &full).next().is_none()
                });
                object.map(|object| object.site.file)
            }
            Value::Function(closure) => Some(closure.function.file),
            _ => None,
        };
        let Some(made_in) = made_in else { return Value::Nothing };
        let mut values = Vec::new();
        for file in
            [Some(made_in), (site.file != made_in).then_some(site.file)].into_iter().flatten()
        {
            let mutations = self.code.mutations(file, NameKey::of(name));
            let assignments =
                mutations.assignments.get(&NameKey::of(name)).map_or(&[][..], Vec::as_slice);
            for &(object, value) in assignments.iter().take(MOST_ASSIGNMENTS) {
                let object = Site { file, expr: object };
                let marker = self.code.owner(object);
                values.push(self.within(marker, |this| {
                    let target = this.once(object, env, Self::receiver);
                    if target.alternatives().iter().any(|each| is_one_object(each, owner)) {
                        this.once(object.at(value), env, Self::evaluate)
                    } else {
                        Value::Nothing
                    }
                }));
            }
            values.push(outside::filled(self, file, name, |this, place| {
                let Expr::Member(object, _) = this.code.expr(place) else { return false };
                let target = this.receiver(place.at(object), &None);
                target.alternatives().iter().any(|each| is_one_object(each, owner))
            }));
        }
        Value::any(values.into_iter().filter(|value| !value.is_missing()))
    }

    /// Works out one side of an assignment once. Or in `this.all = this.all.with(one)`, each such
    /// line would lead to all the others, and each of those to all again.
    fn once(
        &mut self,
        side: Site,
        env: &Env<'a>,
        work: fn(&mut Self, Site, &Env<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let key = (side, env.as_ref().map_or(0, |frame| frame.id));
        if let Some(known) = self.question.assigned.get(&key) {
            return known.clone();
        }
        self.question.assigned.insert(key, Value::Nothing);
        let value = work(self, side, env);
        self.question.assigned.insert(key, value.clone());
        value
    }

    /// The `.append(more)` that follows the call at `site`, and its argument.
    fn next_append(&mut self, site: Site) -> Option<(Site, Site)> {
        let member =
            self.code.parent(site).filter(|&it| self.code.last_name(it) == Some("append"))?;
        let call = self.code.parent(member)?;
        let Expr::Call(_, arguments) = self.code.expr(call) else { return None };
        Some((call, site.at(*self.code.facts(site.file).list(arguments).first()?)))
    }

    /// A list, or a string builder, with what is added to the variable `name` at `site`.
    pub(super) fn with_appended(
        &mut self,
        value: Value<'a>,
        site: Site,
        name: &str,
        env: &Env<'a>,
    ) -> Value<'a> {
        if !matches!(value, Value::List(_)) && !self.code.semantics(site.file).string_builders {
            return value;
        }
        let mutations = self.code.mutations(site.file, NameKey::of(name));
        let Some(calls) = mutations.appends.get(&NameKey::of(name)) else { return value };
        let (facts, variable) =
            (self.code.facts(site.file), self.code.ev.reaching(site.file, site.expr));
        let mut added = Vec::new();
        for &call in calls {
            self.code.visit(site.at(call));
            let Expr::Call(callee, arguments) = facts.expr(call) else { continue };
            let (Expr::Member(object, _), Some(&last)) =
                (facts.expr(callee), facts.list(arguments).last())
            else {
                continue;
            };
            if object != site.expr && self.code.ev.reaching(site.file, object) == variable {
                added.push((call, Lazy::Written(site.at(last), env.clone())));
                let mut chained = site.at(call);
                while let Some((next, more)) = self.next_append(chained) {
                    added.push((call, Lazy::Written(more, env.clone())));
                    chained = next;
                }
            }
        }
        match &value {
            Value::List(items) => {
                let added = added.into_iter().map(|(_, lazy)| Entry::Spread(lazy));
                Value::List(items.iter().cloned().chain(added).collect())
            }
            _ => {
                added.retain(|(call, _)| *call < site.expr);
                let parts = added.iter().map(|(_, lazy)| self.force(lazy));
                let parts: Vec<_> = [value.clone()].into_iter().chain(parts).collect();
                self.concatenate(&parts)
            }
        }
    }
}

fn is_one_object(one: &Value<'_>, other: &Value<'_>) -> bool {
    match (one, other) {
        (Value::External(a), Value::External(b)) => {
            a.path == b.path && one.origin() == other.origin()
        }
        (Value::Instance(a), Value::Instance(b)) if a.site.is_none() || b.site.is_none() => {
            a.class == b.class
        }
        _ => one.origin().is_some() && one.origin() == other.origin(),
    }
}
