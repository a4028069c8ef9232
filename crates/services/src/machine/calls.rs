//! What a call returns.

use std::rc::Rc;

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Unary};
use roadsign_link::{Space, Value as Resolved};

use super::{Closure, Entries, Env, Hole, Machine, Site, Value};

impl<'a> Machine<'a> {
    /// The value of the call or `new` at `site`.
    pub(super) fn call_at(&mut self, site: Site, env: &Env<'a>) -> Value<'a> {
        if let Some(applied) = self.applied_to_anything(site, env).into_iter().next() {
            return self.result_of(&[applied]);
        }
        let (callee, arguments) = (self.callee(site, env), self.arguments(site, env));
        let facts = self.code.facts(site.file);
        // `new("http://...")` in a place that a library types is a URL.
        if matches!(callee, Value::Unknown(_))
            && matches!(
                facts.expr(facts.expr(site.expr).operands().0[0]),
                Expr::Unary(Unary::Expected, _)
            )
        {
            return self.position(&arguments, 0);
        }
        self.call(&callee, arguments, site, env)
    }

    /// What the call, `new` or struct literal at `site` calls.
    pub fn callee(&mut self, site: Site, env: &Env<'a>) -> Value<'a> {
        let facts = self.code.facts(site.file);
        let (Expr::Call(mut head, _) | Expr::New(mut head, _)) = facts.expr(site.expr) else {
            return self.struct_type(site);
        };
        let space = self.code.ev.callee_space(site.file, site.expr);
        while let Expr::Generic(base, _) = facts.expr(head) {
            head = base;
        }
        if facts.semantics().has_extensions
            && let Some(settled) = self.settled_callee(site, head, env)
        {
            return settled;
        }
        let callee = self.step(|this| this.in_space(site.at(head), env, space));
        if facts.semantics().overloads_by_parameters { self.overload(callee, site) } else { callee }
    }

    /// What only types can tell to be the callee: an extension with its receiver, or what `new()` makes.
    fn settled_callee(&mut self, site: Site, head: ExprId, env: &Env<'a>) -> Option<Value<'a>> {
        let (callee, written) =
            (self.code.ev.callee(site.file, site.expr), self.code.expr(site.at(head)));
        if let Expr::Unary(Unary::Expected, _) = written {
            return Some(self.value_of_meaning(site.at(head), callee.meaning?, env));
        }
        let Resolved::Function(function, _) = callee.function else { return None };
        self.code.decl(function).flags.contains(Flags::EXTENSION).then_some(())?;
        let this = match written {
            Expr::Member(object, _) => self.receiver(site.at(object), env),
            Expr::Name(_, scope) => self.this_in(site.file, scope, env),
            _ => return None,
        };
        Some(Value::Function(Rc::new(Closure { function, env: None, this: Some(this) })))
    }

    /// The value of an expression that is wanted for calling, or as a type.
    pub(super) fn in_space(&mut self, site: Site, env: &Env<'a>, space: Space) -> Value<'a> {
        let facts = self.code.facts(site.file);
        match facts.expr(site.expr) {
            Expr::Name(..) => self.name(site, env, space),
            Expr::Member(object, name) => {
                self.access(site.at(object), facts.text(name), env, space)
            }
            _ => self.evaluate(site, env),
        }
    }

    /// The one of `callee`'s overloads that the call at `site` means.
    fn overload(&mut self, callee: Value<'a>, site: Site) -> Value<'a> {
        let (Value::Function(closure), Resolved::Function(chosen, _)) =
            (&callee, self.code.ev.callee(site.file, site.expr).function)
        else {
            return callee;
        };
        let function = match self.code.container(chosen) == self.code.container(closure.function) {
            true => chosen,
            false if self.code.arity(chosen) == self.code.arity(closure.function) => return callee,
            false => chosen,
        };
        Value::Function(Rc::new(Closure { function, env: None, this: closure.this.clone() }))
    }

    pub fn call(
        &mut self,
        callee: &Value<'a>,
        arguments: Entries<'a>,
        site: Site,
        env: &Env<'a>,
    ) -> Value<'a> {
        self.each(callee, |this, callee| match callee {
            Value::Function(closure) => this.run(closure, arguments.clone(), site),
            // A conversion such as Go's `Topic("orders")`.
            Value::Class(_) if this.code.semantics(site.file).calling_a_type_converts => {
                this.position(&arguments, 0)
            }
            Value::Class(class) => this.built(*class, site, arguments.clone()),
            Value::External(library) => this.call_external(library, arguments.clone(), site, env),
            Value::Builtin(receiver, name) => this.builtin(receiver, name, &arguments, site),
            Value::Unknown(_) | Value::Nothing => callee.clone(),
            _ => Value::UNKNOWN,
        })
    }

    /// What one of the repository's functions returns.
    pub(super) fn run(
        &mut self,
        closure: &Closure<'a>,
        arguments: Entries<'a>,
        site: Site,
    ) -> Value<'a> {
        let (function, decl) = (closure.function, self.code.decl(closure.function));
        if decl.kind == DeclKind::Constructor {
            return Value::UNKNOWN;
        }
        self.code.enter(function);
        if decl.flags.contains(Flags::BODILESS) || decl.value.some().is_none() {
            if let Some(object) = self.decorated_object(function) {
                return object;
            }
            // Only a subclass can say.
            let need = match &closure.this {
                Some(Value::Instance(instance)) => instance.arguments.as_ref().err().copied(),
                _ => None,
            };
            return Value::Unknown(Hole { need, ..Hole::named(self.code.name_of(function)) });
        }
        let env = self.new_frame(
            function,
            Some(site),
            arguments,
            closure.this.clone(),
            closure.env.clone(),
        );
        self.within(function, |this| {
            this.evaluate(Site { file: function.file, expr: decl.value }, &env)
        })
    }
}
