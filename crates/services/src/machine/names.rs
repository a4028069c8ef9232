//! What a name or a declaration is worth, once the evaluator has said what it refers to.

use std::rc::Rc;

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, ScopeId, ScopeKind};
use roadsign_link::{DeclRef, Meaning, Space, Value as Resolved};

use super::{Closure, Env, Hole, Machine, Site, Value, outside};

impl<'a> Machine<'a> {
    /// The value of the name at `site`.
    pub(super) fn name(&mut self, site: Site, env: &Env<'a>, space: Space) -> Value<'a> {
        let name = self.code.last_name(site).unwrap_or_default();
        let is_method = space != Space::Value && self.code.semantics(site.file).keeps_calls_apart();
        let assignments =
            if is_method { Vec::new() } else { self.code.ev.reaching(site.file, site.expr) };
        if let Some(value) =
            self.by_a_scope_function(site, assignments.first().copied(), env, space)
        {
            return value;
        }
        let value = match assignments.first().map(|&first| self.code.decl(first).kind) {
            None | Some(DeclKind::Import) => match self.code.ev.denote(site.file, site.expr, space)
            {
                Some(meaning) => self.value_of_meaning(site, meaning, env),
                None => Value::UNKNOWN,
            },
            Some(DeclKind::Narrowing) => self.assigned_to(assignments[0], env),
            Some(_) => {
                let live = self.live_assignments(assignments, env);
                self.any_declared(live.into_iter().rev(), env)
            }
        };
        match value {
            Value::Unknown(Hole { name: None, need }) => {
                Value::Unknown(Hole { name: Some(name.into()), need })
            }
            Value::List(_) | Value::Text(_) => self.with_appended(value, site, name, env),
            Value::Any(ref all) if matches!(all[0], Value::Text(_)) => {
                self.with_appended(value, site, name, env)
            }
            _ => value,
        }
    }

    /// The value of what the evaluator found for the expression at `site`.
    pub(super) fn value_of_meaning(
        &mut self,
        site: Site,
        meaning: Meaning,
        env: &Env<'a>,
    ) -> Value<'a> {
        let origin =
            meaning.origin.filter(|&origin| self.code.decl(origin).kind != DeclKind::Module);
        let Some(origin) = origin else { return self.value_of_resolved(site, meaning.value) };
        let (facts, decl) = (self.code.facts(origin.file), self.code.decl(origin));
        let is_member = facts.scope(decl.scope).kind == ScopeKind::Type
            && matches!(decl.kind, DeclKind::Field | DeclKind::Method)
            && !decl.flags.contains(Flags::STATIC);
        match self.code.expr(site) {
            Expr::Name(name, scope) if is_member && facts.semantics().implicit_this => {
                let class = self.code.container(origin);
                let this = self.this_with(site.file, scope, class, env);
                let space = if decl.kind == DeclKind::Method { Space::Call } else { Space::Value };
                let name = self.code.facts(site.file).text(name);
                self.member_near(&this, name, site, env, space)
            }
            _ => self.assigned_to(origin, &None),
        }
    }

    /// A module, a type, a function or something external. Of anything else only a type is known.
    fn value_of_resolved(&mut self, site: Site, resolved: Resolved) -> Value<'a> {
        match resolved {
            Resolved::Module(module) => match self.code.ev.whole_export(module) {
                Some(whole) => self.declared(whole, &None),
                None => Value::Module(resolved),
            },
            Resolved::Package(..) => Value::Module(resolved),
            Resolved::Type(at) | Resolved::Function(at, _) => self.declared(at, &None),
            Resolved::Object(file, expr) => self.evaluate(Site { file, expr }, &None),
            Resolved::Null => Value::Nothing,
            _ => match self.code.external_path(site.file, resolved) {
                Some(path) => self.along(site, &path, None),
                None => Value::UNKNOWN,
            },
        }
    }

    /// The value of a variable as code elsewhere sees it: that of any assignment that may be the last.
    pub(super) fn assigned_to(&mut self, at: DeclRef, env: &Env<'a>) -> Value<'a> {
        let is_assignment = |kind| {
            matches!(kind, DeclKind::Variable | DeclKind::Reassignment | DeclKind::Parameter)
        };
        let kind = self.code.decl(at).kind;
        if !is_assignment(kind) && kind != DeclKind::Narrowing {
            return self.declared(at, env);
        }
        let mut assignments = self.code.ev.namesakes(at);
        assignments.retain(|&each| is_assignment(self.code.decl(each).kind));
        let last_certain = assignments.iter().rposition(|&each| {
            let decl = self.code.decl(each);
            decl.unit == 0 && decl.until == ExprId::END && decl.value != ExprId::NONE
        });
        self.any_declared(assignments.into_iter().skip(last_certain.unwrap_or(0)), env)
    }

    pub(super) fn any_declared(
        &mut self,
        decls: impl Iterator<Item = DeclRef>,
        env: &Env<'a>,
    ) -> Value<'a> {
        Value::any(decls.map(|each| self.declared(each, env)))
    }

    /// The value that one declaration gives its name.
    pub fn declared(&mut self, at: DeclRef, env: &Env<'a>) -> Value<'a> {
        let decl = self.code.decl(at);
        match decl.kind {
            DeclKind::Function | DeclKind::Method | DeclKind::Constructor => {
                Value::Function(Rc::new(Closure { function: at, env: env.clone(), this: None }))
            }
            DeclKind::Class | DeclKind::Interface | DeclKind::Enum => Value::Class(at),
            DeclKind::Module | DeclKind::Import | DeclKind::Alias | DeclKind::Impl => {
                let site = Site { file: at.file, expr: ExprId::NONE };
                let meaning = self.code.ev.meaning_of(at, Space::Value);
                match (decl.kind, meaning.value) {
                    (DeclKind::Import, _) => {
                        self.within(at, |this| this.value_of_meaning(site, meaning, env))
                    }
                    (DeclKind::Module, module) => Value::Module(module),
                    (_, aliased) => match self.code.ev.instance_of(aliased) {
                        Resolved::Instance(class, _) => Value::Class(class),
                        instance => self.external_type(site, instance),
                    },
                }
            }
            DeclKind::TypeParameter | DeclKind::Narrowing => Value::UNKNOWN,
            _ => self.variable(
                at,
                if decl.scope == ScopeId::MODULE && decl.unit == 0 { &None } else { env },
            ),
        }
    }

    fn variable(&mut self, at: DeclRef, env: &Env<'a>) -> Value<'a> {
        let key = (at, env.as_ref().map_or(0, |frame| frame.id));
        if let Some(known) = self.question.variables.get(&key) {
            return known.clone();
        }
        // A variable that is met while it is being worked out adds nothing to itself.
        self.question.variables.insert(key, Value::Nothing);
        let value = self.within(at, |this| this.initial_value(at, env));
        self.question.variables.insert(key, value.clone());
        value
    }

    fn initial_value(&mut self, at: DeclRef, env: &Env<'a>) -> Value<'a> {
        let decl = self.code.decl(at);
        if let Some(injected) = self.injected(at).or_else(|| outside::injected_bean(self, at)) {
            return injected;
        }
        match (decl.kind, decl.value) {
            (DeclKind::Parameter, _) => self.parameter(at, env),
            (DeclKind::Variant, ExprId::NONE) => Value::text(self.code.name_of(at)),
            (DeclKind::Variable, ExprId::NONE)
                if self.code.semantics(at.file).fills_through_pointers =>
            {
                let name = self.code.name_of(at);
                outside::filled(self, at.file, name, |this, place| {
                    this.code.ev.reaching(place.file, place.expr).contains(&at)
                })
            }
            (_, ExprId::NONE) => Value::Nothing,
            (_, expr) => self.evaluate(Site { file: at.file, expr }, env),
        }
    }

    /// What stands before a dot. Where its value is not known, its type may be.
    pub fn receiver(&mut self, site: Site, env: &Env<'a>) -> Value<'a> {
        let value = self.evaluate(site, env);
        let is_vague = |each: &Value| match each {
            Value::External(library) => {
                library.object.is_none() && library.path.first_callee().is_some()
            }
            Value::Record(entries, _) => entries.is_empty(),
            _ => matches!(each, Value::Unknown(_) | Value::Nothing),
        };
        if !value.alternatives().iter().all(is_vague) {
            return value;
        }
        let resolved = self.code.ev.evaluate(site.file, site.expr).value;
        let (need, parts) = (value.need(), self.code.ev.parts(resolved));
        for part in parts {
            let typed =
                match (self.code.ev.bound_of(part), self.code.external_path(site.file, part)) {
                    (Resolved::Instance(class, _), _) if need.is_none() => {
                        self.some_instance(class, None)
                    }
                    (_, Some(path)) => self.along(site, &path, need),
                    _ => continue,
                };
            let leads_to_a_rule = match &typed {
                Value::External(library) => {
                    library.object.is_some()
                        || self.code.rules(site.file).leads_somewhere(&library.path)
                }
                _ => matches!(typed, Value::Instance(_)) && !matches!(value, Value::Record(..)),
            };
            if leads_to_a_rule {
                return typed;
            }
        }
        value
    }
}
