//! The members of classes and of their instances, and what their constructors were given.

use std::rc::Rc;

use roadsign_facts::semantics::{GeneratedConstructors, ImplicitFields};
use roadsign_facts::{DeclKind, Expr, ExprId, Flags, NameKey};
use roadsign_link::{DeclRef, Space, Value as Resolved};

use super::{
    Assumption, Closure, Concrete, Entries, Env, Hole, Instance, Machine, Need, Site, Value,
    outside,
};

/// What tells objects apart within one question.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    /// By its address, which its frame keeps in use.
    Built(usize),
    Some(DeclRef, Option<Need>),
    Class(DeclRef),
}

impl<'a> Machine<'a> {
    pub(super) fn built(
        &mut self,
        class: DeclRef,
        site: Site,
        arguments: Entries<'a>,
    ) -> Value<'a> {
        Value::Instance(Rc::new(Instance { class, site: Some(site), arguments: Ok(arguments) }))
    }

    /// An instance of `class` of which only what is assumed is known.
    pub fn some_instance(&mut self, class: DeclRef, via: Option<DeclRef>) -> Value<'a> {
        let assumed = self.question.assumptions.iter().find_map(|assumption| match *assumption {
            Assumption::Is(each, concrete) if each == class => Some(concrete),
            _ => None,
        });
        let arguments = match assumed {
            None => Err(Need::Instance { class, via }),
            Some(Concrete::Unseen) => Ok(Entries::default()),
            Some(Concrete::Subclass(subclass)) => {
                return self.within(class, |this| this.some_instance(subclass, via));
            }
            Some(Concrete::Built(site)) => {
                let arguments = match self.code.expr(site) {
                    Expr::Object(_, fields) => self.entries(site, fields, &None),
                    _ => self.arguments(site, &None),
                };
                return self.built(class, site, arguments);
            }
        };
        Value::Instance(Rc::new(Instance { class, site: None, arguments }))
    }

    /// The member `name` of an instance or a class, looked for in `lineage`.
    pub(super) fn inherited(
        &mut self,
        this: &Value<'a>,
        lineage: &[DeclRef],
        name: &str,
        space: Space,
        site: Site,
    ) -> Value<'a> {
        let mut found = Value::Nothing;
        for &class in lineage {
            let mut members = self.code.own_members(class, name, space);
            if members.len() > 1 && self.code.semantics(class.file).statics_stand_apart {
                let is_class = matches!(this, Value::Class(_));
                members.sort_by_key(|&it| {
                    self.code.decl(it).flags.contains(Flags::STATIC) == is_class
                });
            }
            found = match members.last().map(|&last| (last, self.code.decl(last).kind)) {
                None => continue,
                Some((method, DeclKind::Method | DeclKind::Function | DeclKind::Constructor)) => {
                    return self.bound(method, this, site);
                }
                Some(_) => self.field(this, class, &members),
            };
            if !found.is_nothing() {
                break;
            }
        }
        let is_unset = found.is_nothing() || found.literal() == Some("");
        match this {
            Value::Instance(instance) if is_unset && found.is_nothing() => {
                self.undeclared(this, instance.class, name, space, site)
            }
            Value::Class(class) if found.is_nothing() => {
                self.undeclared(this, *class, name, space, site)
            }
            // A subclass may well give it a value.
            Value::Instance(instance) if is_unset => open(instance, name).unwrap_or(found),
            _ => found,
        }
    }

    /// A method with its receiver, or what a getter returns.
    fn bound(&mut self, method: DeclRef, this: &Value<'a>, site: Site) -> Value<'a> {
        let closure = Closure { function: method, env: None, this: Some(this.clone()) };
        if self.code.decl(method).flags.contains(Flags::GETTER) {
            return self.run(&closure, Entries::default(), site);
        }
        Value::Function(Rc::new(closure))
    }

    /// What the assignments to a field of `class` give it.
    fn field(&mut self, this: &Value<'a>, class: DeclRef, assignments: &[DeclRef]) -> Value<'a> {
        if let Value::Instance(instance) = this {
            let name = self.code.name_of(assignments[0]);
            if instance.class != class && self.code.semantics(class.file).embeds() {
                let embedded = self.code.name_of(class);
                let embedded = self.member(this, embedded);
                return self.member(&embedded, name);
            }
            let given = self.given_field(instance, class, assignments[0]);
            let is_plain = matches!(given, Value::Text(_) | Value::Nothing);
            if is_plain
                && self.code.semantics(class.file).fills_through_pointers
                && let Some(set) = outside::set_by_option(self, class, name)
            {
                return set;
            }
            if !given.is_nothing() {
                return given;
            }
            if let Some(configured) = outside::configured(self, instance, assignments[0]) {
                return configured;
            }
        }
        let env = self.body_frame(class, this);
        match self.any_declared(assignments.iter().copied(), &env) {
            defaults @ Value::Record(..) => self.with_merged(defaults, assignments[0], &env),
            value => value,
        }
    }

    /// A field's object, with what its constructor's `Object.assign(this.field, ...)` puts over it.
    fn with_merged(&mut self, defaults: Value<'a>, field: DeclRef, env: &Env<'a>) -> Value<'a> {
        let name = NameKey::of(self.code.name_of(field));
        let mut layers = vec![defaults];
        for &expr in self.code.mutations(field.file, name).merges.get(&name).into_iter().flatten() {
            let site = Site { file: field.file, expr };
            self.code.visit(site);
            let function = self.code.owner(site);
            if self.code.decl(function).kind == DeclKind::Constructor
                && self.code.class_of(function) == env.as_ref().map(|frame| frame.of)
            {
                let arguments = self.arguments(site, env);
                let given = self.positionals(&arguments);
                layers.extend(given.iter().skip(1).map(|lazy| self.force(lazy)));
            }
        }
        match layers.iter().position(|layer| layer.need().is_some()) {
            Some(open) => layers.swap_remove(open),
            None if layers.len() == 1 => layers.remove(0),
            None => Value::Record(super::expressions::spreading(layers), None),
        }
    }

    /// The frame in which the body of `class` is read for `this`. One object keeps one frame, so
    /// that each of its fields is worked out once however often they refer to each other.
    fn body_frame(&mut self, class: DeclRef, this: &Value<'a>) -> Env<'a> {
        let object = match this {
            Value::Instance(it)
                if it.arguments.as_ref().is_ok_and(|given| !given.is_empty())
                    || it.site.is_some() =>
            {
                Object::Built(Rc::as_ptr(it) as usize)
            }
            Value::Instance(it) => Object::Some(it.class, it.arguments.as_ref().err().copied()),
            Value::Class(it) => Object::Class(*it),
            _ => return self.new_frame(class, None, Entries::default(), Some(this.clone()), None),
        };
        if let Some(known) = self.question.body_frames.get(&(class, object)) {
            return known.clone();
        }
        let frame = self.new_frame(class, None, Entries::default(), Some(this.clone()), None);
        self.question.body_frames.insert((class, object), frame.clone());
        frame
    }

    /// What a struct literal, or a constructor that nobody wrote, puts into `field`.
    fn given_field(
        &mut self,
        instance: &Instance<'a>,
        class: DeclRef,
        field: DeclRef,
    ) -> Value<'a> {
        let Ok(arguments) = &instance.arguments else { return Value::Nothing };
        let (facts, name) = (self.code.facts(class.file), self.code.name_of(field));
        let constructors = self.code.constructors(class);
        let is_property = self.code.decl(field).flags.contains(Flags::IMPLICIT);
        if arguments.is_empty()
            || !(constructors.is_empty()
                || is_property
                    && facts.semantics().implicit_fields == Some(ImplicitFields::Components))
        {
            return Value::Nothing;
        }
        let filled = facts.semantics().generated_constructors;
        let mut fields = facts.inner_decls(class.decl, DeclKind::Field);
        fields.retain(|&each| {
            filled == GeneratedConstructors::AllFields
                || !facts.decl(each).flags.contains(Flags::STATIC)
        });
        match (self.named(arguments, name), fields.iter().position(|&each| each == field.decl)) {
            (Value::Nothing, Some(place))
                if filled != GeneratedConstructors::Never && instance.class == class =>
            {
                self.position(arguments, place)
            }
            (value, _) => value,
        }
    }

    /// A member that no type's body gives a value: one of an `impl` block, a generated accessor,
    /// or a library base's.
    fn undeclared(
        &mut self,
        this: &Value<'a>,
        class: DeclRef,
        name: &str,
        space: Space,
        site: Site,
    ) -> Value<'a> {
        let receiver = match this {
            Value::Class(_) => Resolved::Type(class),
            _ => Resolved::Instance(class, Default::default()),
        };
        let meaning = self.resolved_member(site, receiver, name, space);
        let origin = meaning.and_then(|meaning| meaning.origin);
        match origin.map(|origin| (origin, self.code.decl(origin).kind)) {
            Some((method, DeclKind::Method | DeclKind::Function)) => self.bound(method, this, site),
            Some((field, DeclKind::Field))
                if space == Space::Call && self.code.semantics(class.file).keeps_calls_apart() =>
            {
                let field = self.code.name_of(field);
                Value::Builtin(Rc::new(self.member(this, field)), "get".into())
            }
            Some((constant, DeclKind::Variable | DeclKind::Class | DeclKind::Interface)) => {
                self.declared(constant, &None)
            }
            _ => {
                let inherited = match origin {
                    None => self.library_member(this, class, name, site),
                    Some(_) => None,
                };
                let unset = || match this {
                    Value::Instance(instance) => open(instance, name),
                    _ => None,
                };
                inherited.or_else(unset).unwrap_or(Value::Nothing)
            }
        }
    }

    /// A member that comes from a library base which some rule knows.
    fn library_member(
        &mut self,
        this: &Value<'a>,
        class: DeclRef,
        name: &str,
        site: Site,
    ) -> Option<Value<'a>> {
        let base = self.as_library(this, class, site)?;
        Some(self.member_near(&base, name, site, &None, Space::Value))
    }

    /// An instance or a class, seen as the library base that some rule knows.
    pub fn as_library(
        &mut self,
        this: &Value<'a>,
        class: DeclRef,
        site: Site,
    ) -> Option<Value<'a>> {
        let place = Site { file: class.file, expr: ExprId::NONE };
        let base = self.code.library_bases(class).into_iter().find_map(|path| {
            let base = self.along(place, &path, None);
            let Value::External(library) = &base else { return None };
            self.code.rules(class.file).leads_somewhere(&library.path).then_some((base, path))
        })?;
        let Value::Instance(instance) = this else { return Some(base.0) };
        let arguments = self.constructor_arguments(instance, class, DeclRef::module(class.file));
        Some(match (arguments, instance.site) {
            (Ok(arguments), Some(made)) => self.call(&base.0, arguments, made, &None),
            (arguments, _) => {
                let site = if site.file == class.file { site } else { place };
                self.along(site, &base.1.called(), arguments.err())
            }
        })
    }

    /// The arguments that reach `wanted`, a constructor of `class`, when `instance` is made: its
    /// own, or those that its subclasses pass up. With no such class, those that reach a library.
    pub(super) fn constructor_arguments(
        &mut self,
        instance: &Rc<Instance<'a>>,
        wanted: DeclRef,
        class: DeclRef,
    ) -> Result<Entries<'a>, Need> {
        let this = Value::Instance(Rc::clone(instance));
        let mut arguments = instance.arguments.clone();
        for each in self.code.lineage(instance.class) {
            let count = arguments.as_ref().map_or(0, |arguments| arguments.len());
            let all = self.code.constructors(each);
            let fitting = all.iter().find(|&&it| self.code.ev.parameters(it).len() == count);
            let Some(&constructor) = fitting.or(all.last()) else { continue };
            if each == class && (constructor == wanted || count == 0) {
                break;
            }
            let class_frame =
                self.new_frame(each, None, Entries::default(), Some(this.clone()), None);
            let env = match arguments {
                Ok(given) => {
                    self.new_frame(constructor, None, given, Some(this.clone()), class_frame)
                }
                Err(_) => class_frame,
            };
            arguments = Ok(self.passed_on(constructor, &env));
            if each == class {
                break;
            }
        }
        arguments
    }

    /// What a constructor passes to `super(...)`, `this(...)` or a base's `__init__`.
    fn passed_on(&mut self, constructor: DeclRef, env: &Env<'a>) -> Entries<'a> {
        let facts = self.code.facts(constructor.file);
        for site in self.code.calls_in(constructor) {
            let Expr::Call(callee, _) = facts.expr(site.expr) else { continue };
            match facts.expr(callee) {
                Expr::Super(_) | Expr::This(_) => return self.arguments(site, env),
                Expr::Member(base, name) if facts.text(name) == "__init__" => {
                    let passes_self = !matches!(facts.expr(base), Expr::Super(_));
                    let all = self.arguments(site, env);
                    return all.iter().skip(passes_self.into()).cloned().collect();
                }
                _ => {}
            }
        }
        Entries::default()
    }
}

/// The member `name` of an instance that is not yet known.
fn open<'a>(instance: &Instance<'a>, name: &str) -> Option<Value<'a>> {
    let need = *instance.arguments.as_ref().err()?;
    Some(Value::Unknown(Hole { need: Some(need), ..Hole::named(name) }))
}
