//! Follows a chain of library names and calls, applying each rule that it meets.

use std::rc::Rc;

use roadsign_facts::{Expr, ExprId, NameKey};
use roadsign_link::{FileId, Space, Value as Resolved, is_generated_path};

use super::builtins::is_builtin;
use super::{Applied, Entries, Env, External, Machine, Need, Origin, Site, Value, positional};
use crate::path::{ExternalPath, Step};
use crate::rules::{Action, Kind, LOOP, Rule, Slot, Trigger};

fn external<'a>(path: ExternalPath, object: Option<Rc<Applied<'a>>>) -> Value<'a> {
    Value::External(Rc::new(External { path, object, arguments: None }))
}

/// The object of this kind that `applied` makes.
pub(super) fn object<'a>(kind: Kind, applied: Option<Rc<Applied<'a>>>) -> Value<'a> {
    external(ExternalPath::of_object(kind), applied)
}

impl<'a> Machine<'a> {
    /// The value at the end of `path`. Each call on it is one whose arguments are not known: an
    /// object of which `site` knows only the type, and `need` would tell more.
    pub(super) fn along(
        &mut self,
        site: Site,
        path: &ExternalPath,
        need: Option<Need>,
    ) -> Value<'a> {
        let written = self.code.last_name(site).map_or(NameKey(site.expr.0.into()), NameKey::of);
        let origin = Origin::Typed(site.file, written);
        let mut steps: Vec<_> = path.beginnings().collect();
        let first = steps.pop().unwrap_or(path).clone();
        let mut value =
            self.read_external(External { path: first, object: None, arguments: None }, site);
        for step in steps.into_iter().rev().map(ExternalPath::last_step) {
            let Value::External(before) = &value else { break };
            value = match step {
                Step::Name(name) => {
                    self.external_member(&Rc::clone(before), name, site, Space::Value)
                }
                _ => {
                    let mut all =
                        self.applied(Trigger::Call, before, Entries::default(), site, &None);
                    all.retain(|each| each.rule.selector(Slot::Value).is_none());
                    all.iter_mut().for_each(|each| (each.origin, each.need) = (origin, need));
                    if all.is_empty() { unruled(before, None) } else { self.result_of(&all) }
                }
            };
        }
        value
    }

    /// The library's type that `instance` is of, if it is of one.
    pub(super) fn external_type(&mut self, site: Site, instance: Resolved) -> Value<'a> {
        let path = self.code.external_path(site.file, instance);
        path.map_or(Value::UNKNOWN, |path| self.along(site, path.without_calls(), None))
    }

    /// The member `name` of something external.
    pub(super) fn external_member(
        &mut self,
        owner: &Rc<External<'a>>,
        name: &str,
        site: Site,
        space: Space,
    ) -> Value<'a> {
        if let Some(client) = self.wrapped_client(owner) {
            return self.member_near(&client, name, site, &None, space);
        }
        let receiver = Value::External(Rc::clone(owner));
        if owner.path.is_itself_under(name)
            || name == "default" && self.code.semantics(site.file).default_exports
        {
            return receiver;
        }
        let path = owner.path.member(name);
        if space == Space::Call
            && !self.code.rules(site.file).leads_somewhere(&path)
            && is_builtin(&receiver, name)
        {
            return Value::Builtin(Rc::new(receiver), name.into());
        }
        self.read_external(External { path, object: owner.object.clone(), arguments: None }, site)
    }

    /// What reading a name gives, by the rule that it meets if there is one.
    fn read_external(&mut self, named: External<'a>, site: Site) -> Value<'a> {
        let mut all = self.applied(Trigger::Read, &named, Entries::default(), site, &None);
        let Some(first) = all.first_mut() else { return Value::External(Rc::new(named)) };
        first.origin = named.object.map_or(Origin::Shared(named.path.key()), |it| it.origin);
        self.result_of(&all[..1])
    }

    /// The client that a library which no rule knows has wrapped: `withRetries(axios.create())`.
    fn wrapped_client(&mut self, result: &External<'a>) -> Option<Value<'a>> {
        let first = self.position(result.arguments.as_ref()?, 0);
        matches!(&first, Value::External(it) if it.path.is_a("client")).then_some(first)
    }

    pub(super) fn call_external(
        &mut self,
        callee: &External<'a>,
        arguments: Entries<'a>,
        site: Site,
        env: &Env<'a>,
    ) -> Value<'a> {
        let all = self.applied(Trigger::Call, callee, arguments.clone(), site, env);
        if all.is_empty() { unruled(callee, Some(arguments)) } else { self.result_of(&all) }
    }

    /// The rules that `callee` meets.
    pub(super) fn applied(
        &mut self,
        trigger: Trigger,
        callee: &External<'a>,
        arguments: Entries<'a>,
        site: Site,
        env: &Env<'a>,
    ) -> Vec<Applied<'a>> {
        let mut all = Vec::new();
        for rule in self.code.rules(site.file).matching(trigger, &callee.path) {
            let receiver = callee
                .path
                .first_kind()
                .map_or(Value::Nothing, |kind| object(kind, callee.object.clone()));
            all.extend(self.apply(
                rule,
                callee.path.clone(),
                receiver,
                arguments.clone(),
                site,
                env,
            ));
        }
        all
    }

    /// `rule` at `site`, if its conditions hold there.
    pub(super) fn apply(
        &mut self,
        rule: &'a Rule,
        path: ExternalPath,
        receiver: Value<'a>,
        arguments: Entries<'a>,
        site: Site,
        env: &Env<'a>,
    ) -> Option<Applied<'a>> {
        if !self.admits(rule, site.file) {
            return None;
        }
        let parent = receiver.object().cloned();
        let origin = match &parent {
            Some(parent) if rule.returns.is_none() => parent.origin,
            _ => Origin::Made(site),
        };
        let env = env.clone();
        let applied = Applied {
            rule,
            site,
            env,
            path,
            arguments,
            receiver,
            parent,
            origin,
            decorated: None,
            need: None,
        };
        let holds = rule.when.as_ref().is_none_or(|when| !self.select(when, &applied).is_nothing());
        holds.then_some(applied)
    }

    fn admits(&mut self, rule: &Rule, file: FileId) -> bool {
        let facts = self.code.facts(file);
        rule.admits(facts, || is_generated_path(self.code.path(file)))
    }

    /// The rules for `*.name` that the call at `site` meets.
    pub(super) fn applied_to_anything(&mut self, site: Site, env: &Env<'a>) -> Vec<Applied<'a>> {
        let facts = self.code.facts(site.file);
        let (trigger, mut callee) = match facts.expr(site.expr) {
            Expr::Call(callee, _) => (Trigger::Call, callee),
            Expr::Assign(target, _) => (Trigger::Assignment, target),
            _ => return Vec::new(),
        };
        if let Expr::Generic(base, _) = facts.expr(callee) {
            callee = base;
        }
        let (object, name) = match facts.expr(callee) {
            Expr::Member(object, name) => (object, facts.text(name)),
            Expr::Name(name, _) => (ExprId::NONE, facts.text(name)),
            _ => return Vec::new(),
        };
        let mut all = Vec::new();
        for rule in self.code.rules(site.file).on_anything(trigger, name) {
            if self.admits(rule, site.file) {
                let (receiver, arguments) =
                    (self.evaluate(site.at(object), env), self.arguments(site, env));
                all.extend(self.apply(
                    rule,
                    ExternalPath::named(name),
                    receiver,
                    arguments,
                    site,
                    env,
                ));
            }
        }
        all
    }

    /// Every rule that the call, literal or assignment at `site` meets, and what it calls.
    pub fn applied_at(&mut self, site: Site, env: &Env<'a>) -> (Vec<Applied<'a>>, Value<'a>) {
        self.code.visit(site);
        let facts = self.code.facts(site.file);
        let (trigger, callee, arguments) = match facts.expr(site.expr) {
            Expr::Assign(target, value) => {
                let Expr::Member(object, name) = facts.expr(target) else {
                    return (Vec::new(), Value::Nothing);
                };
                let owner = self.receiver(site.at(object), env);
                let target = self.each(&owner, |_, owner| match owner {
                    Value::External(it) => {
                        external(it.path.member(facts.text(name)), it.object.clone())
                    }
                    other => other.clone(),
                });
                let assigned =
                    super::Entry::Positional(super::Lazy::Written(site.at(value), env.clone()));
                (Trigger::Assignment, target, Entries::from([assigned]))
            }
            Expr::Unary(_, looped) => {
                let looped = self.receiver(site.at(looped), env);
                (Trigger::Call, self.member(&looped, LOOP), Entries::default())
            }
            Expr::Object(ExprId::NONE, _) if !facts.semantics().elides_literal_types => {
                return (self.applied_to_object(site, env), Value::Nothing);
            }
            Expr::Object(_, fields) => {
                (Trigger::Call, self.callee(site, env), self.entries(site, fields, env))
            }
            _ => (Trigger::Call, self.callee(site, env), self.arguments(site, env)),
        };
        let mut all = Vec::new();
        for each in callee.alternatives() {
            if let Value::External(callee) = each {
                all.extend(self.applied(trigger, callee, arguments.clone(), site, env));
            }
        }
        if all.is_empty() {
            all = self.applied_to_anything(site, env);
        }
        (all, callee)
    }

    fn applied_to_object(&mut self, site: Site, env: &Env<'a>) -> Vec<Applied<'a>> {
        let rules = self.code.rules(site.file).for_object(self.code.facts(site.file), site.expr);
        let arguments = positional([self.evaluate(site, env)]);
        let apply = |rule| {
            self.apply(rule, ExternalPath::named(""), Value::Nothing, arguments.clone(), site, env)
        };
        rules.into_iter().filter_map(apply).collect()
    }

    /// What a place evaluates to, given the rules that it meets.
    pub(super) fn result_of(&mut self, all: &[Applied<'a>]) -> Value<'a> {
        for applied in all {
            if let Some(kind) = applied.rule.returns {
                return object(kind, Some(Rc::new(applied.clone())));
            }
            if let Some(selector) = applied.rule.selector(Slot::Value) {
                return self.select(selector, applied);
            }
        }
        let Some(applied) = all.first() else { return Value::UNKNOWN };
        match (applied.rule.action, applied.path.first_kind()) {
            (None, Some(kind)) if applied.rule.is_setting() => {
                object(kind, Some(Rc::new(applied.clone())))
            }
            (Some(Action::Client | Action::Producer), _) => {
                external(ExternalPath::named("response"), None)
            }
            (_, None) => {
                let callee = External { path: applied.path.clone(), object: None, arguments: None };
                unruled(&callee, Some(applied.arguments.clone()))
            }
            _ => applied.receiver.clone(),
        }
    }
}

/// What a library call that no rule knows returns. A method of an object is taken to return that
/// object, as a builder's does.
fn unruled<'a>(callee: &External<'a>, arguments: Option<Entries<'a>>) -> Value<'a> {
    if let Some(kind) = callee.path.without_calls().owner().and_then(ExternalPath::kind) {
        return object(kind, callee.object.clone());
    }
    let path = callee.path.called();
    Value::External(Rc::new(External { path, object: callee.object.clone(), arguments }))
}
