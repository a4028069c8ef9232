//! Gives parameters and `this` their values: from a call under way, or from an assumption.

use std::rc::Rc;

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, ScopeId, ScopeKind};
use roadsign_link::{DeclRef, FileId, Value as Resolved};

use super::{Caller, Entries, Entry, Env, Frame, Hole, Machine, Need, Site, Value, outside};

/// An answer to a [`Need`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Assumption {
    /// This function is called by that caller.
    Called(DeclRef, Caller),
    /// An instance of this class, of which nothing more is known, is that one.
    Is(DeclRef, Concrete),
    /// The loop over this expression is at that item.
    Item(Site, usize),
}

/// Which instance of a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Concrete {
    /// The one that is made at this site.
    Built(Site),
    /// Some instance of this subclass.
    Subclass(DeclRef),
    /// One that a framework makes.
    Unseen,
}

impl<'a> Machine<'a> {
    pub(super) fn new_frame(
        &mut self,
        of: DeclRef,
        site: Option<Site>,
        arguments: Entries<'a>,
        this: Option<Value<'a>>,
        outer: Env<'a>,
    ) -> Env<'a> {
        self.question.frames += 1;
        Some(Rc::new(Frame { id: self.question.frames, of, site, arguments, this, outer }))
    }

    /// The frame of `function`: in `env`, by assumption, or around a function that is assumed.
    pub fn frame(&mut self, function: DeclRef, env: &Env<'a>) -> Env<'a> {
        if let Some(found) = find_frame(function, env) {
            return Some(found);
        }
        for index in 0..self.question.assumptions.len() {
            if let Assumption::Called(called, caller) = self.question.assumptions[index]
                && self.code.enclosing(called).any(|each| each == function)
                && let Some(found) = find_frame(function, &self.assumed_frame(called, caller))
            {
                return Some(found);
            }
        }
        None
    }

    fn assumed_frame(&mut self, function: DeclRef, caller: Caller) -> Env<'a> {
        if let Some(known) = self.question.assumed_frames.get(&function) {
            return known.clone();
        }
        self.question.assumed_frames.insert(function, None);
        let frame = match caller {
            Caller::Unseen => self.new_frame(function, None, Entries::default(), None, None),
            Caller::Direct(site) => {
                let callee = self.callee(site, &None);
                let (this, outer) = self.context_of(function, &callee);
                // The call reaches this function for some callers, but not for those assumed.
                self.question.is_impossible |= callee
                    .alternatives()
                    .iter()
                    .all(|each| matches!(each, Value::Function(it) if it.function != function))
                    && self.code.indirect_callers(function).contains(&caller);
                let this = this.or_else(|| self.typed_receiver(site, function));
                let arguments = self.arguments(site, &None);
                self.new_frame(function, Some(site), arguments, this, outer)
            }
            Caller::Framework(site) => {
                let (arguments, callback) = self.callback_arguments(site, &None);
                let (this, outer) = self.context_of(function, &callback);
                self.new_frame(function, Some(site), arguments, this, outer)
            }
        };
        self.question.assumed_frames.insert(function, frame.clone());
        frame
    }

    /// The receiver of the call at `site`, where its type is a subclass of the one that has `method`.
    fn typed_receiver(&mut self, site: Site, method: DeclRef) -> Option<Value<'a>> {
        let Expr::Call(callee, _) = self.code.expr(site) else { return None };
        let Expr::Member(object, _) = self.code.expr(site.at(callee)) else { return None };
        let Resolved::Instance(class, _) = self.code.ev.evaluate(site.file, object).value else {
            return None;
        };
        let base = self.code.class_of(method)?;
        self.code.lineage(class)[1..].contains(&base).then(|| self.some_instance(class, None))
    }

    /// The `this` and the outer frames that `function` has where it is reached as `callee`.
    fn context_of(
        &mut self,
        function: DeclRef,
        callee: &Value<'a>,
    ) -> (Option<Value<'a>>, Env<'a>) {
        let closure = callee.alternatives().iter().find_map(|each| match each {
            Value::Function(closure) if closure.function == function => Some(closure),
            _ => None,
        });
        closure.map_or((None, None), |closure| (closure.this.clone(), closure.env.clone()))
    }

    pub(super) fn parameter(&mut self, at: DeclRef, env: &Env<'a>) -> Value<'a> {
        let (decl, function) = (self.code.decl(at), self.code.container(at));
        if decl.flags.contains(Flags::RECEIVER) {
            return self.this_of(function, env);
        }
        let arguments = match find_frame(function, env) {
            Some(frame) => Ok(frame.arguments.clone()),
            None => self.outside_arguments(function, env),
        };
        match arguments.map(|arguments| self.argument_for(at, function, &arguments)) {
            Ok(Value::Nothing) if decl.value != ExprId::NONE => {
                self.evaluate(Site { file: at.file, expr: decl.value }, env)
            }
            Ok(Value::Nothing) => outside::injected_parameter(self, at).unwrap_or(Value::Nothing),
            Ok(value) => value,
            Err(need) => {
                let name = Some(self.code.name_of(at)).filter(|name| !name.is_empty());
                Value::Unknown(Hole { name: name.map(Rc::from), need: Some(need) })
            }
        }
    }

    /// The arguments of a function that is not being called from the question's own place.
    fn outside_arguments(&mut self, function: DeclRef, env: &Env<'a>) -> Result<Entries<'a>, Need> {
        if self.code.decl(function).kind == DeclKind::Constructor {
            let (this, class) = (self.this_of(function, env), self.code.container(function));
            return match this.alternatives().first() {
                Some(Value::Instance(instance)) => {
                    self.constructor_arguments(instance, function, class)
                }
                _ => Ok(Entries::default()),
            };
        }
        if let Some(handed) = self.handed_in_place(function, env) {
            return Ok(handed);
        }
        let frame = self.frame(function, env).ok_or(Need::Caller(function))?;
        Ok(frame.arguments.clone())
    }

    fn argument_for(&mut self, at: DeclRef, function: DeclRef, given: &Entries<'a>) -> Value<'a> {
        let (flags, parameters) = (self.code.decl(at).flags, self.code.ev.parameters(function));
        let place = parameters.iter().position(|&each| each == at).unwrap_or_default();
        if flags.contains(Flags::KEYWORDS) {
            let names: Vec<_> = parameters.iter().map(|&each| self.code.name_of(each)).collect();
            let rest = given.iter().filter(|entry| match entry {
                Entry::Named(name, _) => !names.contains(&&**name),
                other => matches!(other, Entry::Spread(_)),
            });
            return Value::Record(rest.cloned().collect(), None);
        }
        if flags.contains(Flags::VARIADIC) {
            let rest = self.positionals(given).into_iter().skip(place);
            return Value::List(rest.map(Entry::Positional).collect());
        }
        if !self.code.semantics(at.file).keyword_arguments {
            return self.position(given, place);
        }
        let (name, written) = (self.code.name_of(at), given.get(..=place).unwrap_or_default());
        if !written.is_empty() && written.iter().all(|entry| matches!(entry, Entry::Positional(_)))
        {
            return self.position(given, place);
        }
        match self.named(given, name) {
            Value::Nothing => self.position(given, place),
            value => value,
        }
    }

    /// `this` as it is written in `scope`.
    pub(super) fn this_in(&mut self, file: FileId, scope: ScopeId, env: &Env<'a>) -> Value<'a> {
        let facts = self.code.facts(file);
        for each in facts.scopes_from(scope).map(|id| facts.scope(id)) {
            let (owner, decl) = (DeclRef { file, decl: each.owner }, facts.decl(each.owner));
            let is_member = facts.scope(decl.scope).kind == ScopeKind::Type;
            let binds_this = if facts.semantics().functions_bind_this {
                !decl.flags.contains(Flags::ARROW)
            } else {
                is_member && decl.kind != DeclKind::Function
                    || decl.flags.contains(Flags::EXTENSION)
            };
            if each.kind == ScopeKind::Type || each.kind == ScopeKind::Function && binds_this {
                return self.this_of(owner, env);
            }
        }
        Value::UNKNOWN
    }

    /// The innermost `this` around `scope` that is an instance of `class`.
    pub(super) fn this_with(
        &mut self,
        file: FileId,
        scope: ScopeId,
        class: DeclRef,
        env: &Env<'a>,
    ) -> Value<'a> {
        let facts = self.code.facts(file);
        let mut start = scope;
        for each in facts.scopes_from(scope).map(|id| facts.scope(id)) {
            if each.kind == ScopeKind::Type {
                if self.code.lineage(DeclRef { file, decl: each.owner }).contains(&class) {
                    break;
                }
                start = each.parent;
            }
        }
        self.this_in(file, start, env)
    }

    /// `this` inside a method, or inside a class's own body.
    fn this_of(&mut self, inside: DeclRef, env: &Env<'a>) -> Value<'a> {
        let class = self.code.class_of(inside);
        let this_of = |frame: Env<'a>| frame.and_then(|frame| frame.this.clone());
        if self.code.decl(inside).flags.contains(Flags::EXTENSION) {
            let Some(frame) = self.frame(inside, env) else {
                return Value::Unknown(Hole { name: None, need: Some(Need::Caller(inside)) });
            };
            return frame.this.clone().unwrap_or(Value::UNKNOWN);
        }
        let known = this_of(find_frame(inside, env))
            .or_else(|| this_of(find_frame(class?, env)))
            .or_else(|| this_of(self.frame(inside, env)));
        let on_the_type =
            self.code.decl(inside).flags.intersects(Flags::STATIC | Flags::CLASS_METHOD);
        match (known, class) {
            (Some(Value::Instance(instance)), _) if on_the_type => Value::Class(instance.class),
            (Some(this), _) => this,
            (None, Some(class)) if on_the_type && class != inside => Value::Class(class),
            (None, Some(class)) => self.some_instance(class, (class != inside).then_some(inside)),
            (None, None) => self.object_around(inside, env),
        }
    }

    /// The object literal that `function` is an entry of.
    fn object_around(&mut self, function: DeclRef, env: &Env<'a>) -> Value<'a> {
        let written = self.code.ev.positions(function.file).written(function.decl);
        let entry = written.and_then(|expr| self.code.parent(Site { file: function.file, expr }));
        match entry.and_then(|entry| self.code.parent(entry)) {
            Some(object) if matches!(self.code.expr(object), Expr::Object(..)) => {
                self.evaluate(object, env)
            }
            _ => Value::UNKNOWN,
        }
    }
}

fn find_frame<'a>(of: DeclRef, env: &Env<'a>) -> Env<'a> {
    std::iter::successors(env.as_ref(), |frame| frame.outer.as_ref())
        .find(|frame| frame.of == of)
        .cloned()
}
