//! Finds a member of a module, a type, an instance or an object literal.

use roadsign_facts::semantics::Literals;
use roadsign_facts::{DeclKind, Expr, ExprId, Flags, ScopeId};

use super::{Decls, Evaluator, Meaning, Space};
use crate::value::{Few, Name, Step, Values};
use crate::{DeclRef, FileId, Value};

/// Among an instance's bindings, what the library container that its type extends holds.
pub(crate) const HELD: Value = Value::Variable(b'*');

impl<'a> Evaluator<'a> {
    /// The member `name` of `receiver`, as code in `file` sees it.
    pub fn member(
        &mut self,
        file: FileId,
        receiver: Value,
        name: &'a str,
        space: Space,
    ) -> Option<Meaning> {
        self.find_member(file, receiver, Name::new(name), space)
    }

    pub(crate) fn find_member(
        &mut self,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        if receiver == Value::Unknown {
            return None;
        }
        self.memoised(
            |memo| &mut memo.members,
            (receiver, name.key, space),
            |this| this.search(file, receiver, name, space),
        )
    }

    fn search(
        &mut self,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let resolver = self.resolver(file);
        if let Some(special) = resolver.special_member(self, file, receiver, name, space) {
            return Some(special);
        }
        let found = match receiver {
            Value::Module(module) => {
                return self.resolver(module.file).export(self, module, name, space);
            }
            Value::External(path, arguments) => {
                let own = self.external_member(file, path, arguments, name, receiver);
                let is_unknown = !arguments.is_empty() && self.is_guess(own, name.text);
                let held = is_unknown.then(|| self.forwarded(file, receiver, name, space));
                held.flatten().or(Some(own.into()))
            }
            Value::Instance(maker, _) if self.decl(maker).kind == DeclKind::Function => {
                self.of_made(maker, name, space)
            }
            Value::Type(_) | Value::Instance(..) | Value::Parameter(_) | Value::Super(_) => {
                self.inherited(file, receiver, name, space)
            }
            Value::Object(file, object) => self.entry(file, object, name),
            Value::Tuple(items) => {
                name.text.parse().ok().map(|at| self.arena.item(items, at).into())
            }
            Value::Indexed(parts) => {
                let item = self.item_of(file, self.arena.item(parts, 0));
                self.find_member(file, item, name, space)
            }
            Value::Key(_) => {
                let string = self.string(file);
                self.find_member(file, string, name, space)
            }
            Value::Both(parts) => self.of_first(file, parts, name, space),
            Value::Union(parts) => self.of_each(file, parts, name, space),
            _ => None,
        };
        let is_open =
            found.is_none_or(|it| it.origin.is_none() && self.is_guess(it.value, name.text));
        if is_open && let Some(unlisted) = self.unlisted_member(file, receiver, name, space) {
            return Some(unlisted);
        }
        found
            .or_else(|| self.universal_member(file, receiver, name).map(Meaning::from))
            .or_else(|| resolver.last_member(self, file, receiver, name))
    }

    /// A member that neither a type nor a library table has in `space`.
    fn unlisted_member(
        &mut self,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let other =
            self.other_space(file, space).filter(|_| !matches!(receiver, Value::External(..)));
        let found = other.and_then(|other| self.find_member(file, receiver, name, other));
        let found = found.filter(|&it| self.stands_in(file, it));
        found.or_else(|| self.resolver(file).unlisted_member(self, file, receiver, name, space))
    }

    fn members_of(
        &mut self,
        file: FileId,
        parts: Values,
        name: Name<'a>,
        space: Space,
    ) -> Vec<Meaning> {
        let parts = self.arena.items(parts).into_iter();
        parts.filter_map(|part| self.find_member(file, part, name, space)).collect()
    }

    fn of_first(
        &mut self,
        file: FileId,
        parts: Values,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let found = self.members_of(file, parts, name, space);
        found.iter().find(|meaning| meaning.origin.is_some()).or(found.first()).copied()
    }

    fn of_each(
        &mut self,
        file: FileId,
        parts: Values,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let mut found = self.members_of(file, parts, name, space);
        let origin = found.iter().find_map(|meaning| meaning.origin);
        if origin.is_some() {
            found.retain(|meaning| !self.is_guess(meaning.value, name.text));
        }
        let values: Few = found.iter().map(|meaning| meaning.value).collect();
        (!found.is_empty()).then(|| Meaning { value: self.arena.union(&values), origin })
    }

    /// A member that a type declares or inherits.
    fn inherited(
        &mut self,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let (this, instance) = match receiver {
            Value::Super(class) => (Value::Parameter(class), Value::Instance(class, Values::EMPTY)),
            Value::Type(_) => (self.instance_of(receiver), self.instance_of(receiver)),
            _ => (receiver, self.bound_of(receiver)),
        };
        let Value::Instance(class, bindings) = instance else {
            return self.find_member(file, instance, name, space);
        };
        let side = if matches!(receiver, Value::Type(_)) { Side::Static } else { Side::Instance };
        let own = (!matches!(receiver, Value::Super(_)))
            .then(|| self.own_member(instance, this, name, space, side));
        let mut found = own.flatten();
        let is_settled =
            |found: Option<Meaning>| found.is_some_and(|it| it.value != Value::Unknown);
        if is_settled(found) {
            return found;
        }
        let ancestors = self.ancestor_list(class);
        for ancestor in self.arena.items(ancestors) {
            if let Value::Instance(..) = ancestor {
                let ancestor = self.substitute(ancestor, bindings);
                let Some(member) = self.own_member(ancestor, this, name, space, side) else {
                    continue;
                };
                // A field that is only assigned to here may have its type on a base.
                found =
                    Some(Meaning { origin: found.map_or(member.origin, |it| it.origin), ..member });
                if is_settled(found) {
                    break;
                }
            }
        }
        found.or_else(|| self.of_library_base(file, instance, receiver, name, space))
    }

    /// A member that no type of the repository declares comes from the library that one extends.
    fn of_library_base(
        &mut self,
        file: FileId,
        instance: Value,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let (library, mut guess) = (self.resolver(file).library(), None);
        for base in self.line_from(instance) {
            let Value::External(path, arguments) = base else { continue };
            let node = self.arena.node(path);
            if space == Space::Type || library.empty_bases.has(node.name.key) {
                continue;
            }
            let on_type = matches!(receiver, Value::Type(_)) && node.step == Step::Instance;
            let path = node.parent.filter(|_| on_type).unwrap_or(path);
            let arguments = match instance {
                Value::Instance(_, own) if self.arena.item(own, 0) == HELD => {
                    self.arena.list(&[self.arena.item(own, 1)])
                }
                _ => arguments,
            };
            let this =
                if let Value::Super(class) = receiver { Value::Parameter(class) } else { receiver };
            let member = self.external_member(file, path, arguments, name, this);
            if !self.is_guess(member, name.text) {
                return Some(member.into());
            }
            guess = guess.or(Some(member.into()));
        }
        guess
    }

    /// A member that the type of `instance` itself declares, reached through `this`.
    fn own_member(
        &mut self,
        instance: Value,
        this: Value,
        name: Name<'a>,
        space: Space,
        side: Side,
    ) -> Option<Meaning> {
        let Value::Instance(class, _) = instance else { return None };
        let resolver = self.resolver(class.file);
        let mut decls = self.declared_members(class, name, space);
        if self.semantics(class.file).statics_stand_apart {
            let is_static = side == Side::Static;
            decls.retain(|&mut each| {
                let decl = self.decl(each);
                decl.flags.contains(Flags::STATIC) == is_static
                    || decl.flags.contains(Flags::CLASS_METHOD)
                    || matches!(decl.kind, DeclKind::Variant | DeclKind::Reassignment)
            });
        }
        if decls.is_empty() {
            let found = resolver.outside_member(self, instance, name, space)?;
            return Some(self.seen_through(found, instance, this));
        }
        let meaning = self.meaning_of_all(&decls, space);
        Some(self.seen_through(meaning, instance, this))
    }

    /// What is bound to `name` in a type's own body, in source order.
    pub fn own_members(&mut self, owner: DeclRef, name: &str, space: Space) -> Vec<DeclRef> {
        self.declared_members(owner, Name::new(name), space).into_iter().rev().collect()
    }

    /// The members called `name` in a type's own body or bodies, the latest first.
    pub(crate) fn declared_members(
        &mut self,
        owner: DeclRef,
        name: Name<'_>,
        space: Space,
    ) -> Decls {
        let mut all = self.members_of_part(owner, name, space);
        for part in self.other_parts(owner) {
            all.extend(self.members_of_part(part, name, space));
        }
        all
    }

    fn members_of_part(&mut self, owner: DeclRef, name: Name<'_>, space: Space) -> Decls {
        let (facts, inner) = (self.shape(owner.file), self.decl(owner).inner);
        if inner == ScopeId::MODULE {
            return Decls::new();
        }
        let bound = facts.bound(inner, name.key).iter().rev().filter(|binding| {
            let decl = facts.decl(binding.decl);
            !matches!(decl.kind, DeclKind::TypeParameter | DeclKind::Narrowing)
                && !decl.flags.contains(Flags::SETTER)
                && super::names::fits(decl, space, facts.semantics().namespaces)
        });
        bound.map(|binding| owner.sibling(binding.decl)).collect()
    }

    /// A member of the type of `instance`, with that type's arguments and `this` put in.
    pub(crate) fn seen_through(
        &mut self,
        member: Meaning,
        instance: Value,
        this: Value,
    ) -> Meaning {
        let Value::Instance(class, own) = instance else { return member };
        let mut bindings = Few::from_slice(&[Value::Parameter(class), this]);
        bindings.extend_from_slice(self.arena.slice(own));
        let is_library_function = matches!(member.value, Value::External(path, _) if self.arena.node(path).step == Step::Name);
        if is_library_function {
            return member;
        }
        Meaning { value: self.replace(member.value, &bindings, 0), ..member }
    }

    /// The entry `name` of an object literal.
    fn entry(&mut self, file: FileId, object: ExprId, name: Name<'a>) -> Option<Meaning> {
        let facts = self.shape(file);
        let Expr::Object(_, entries) = facts.expr(object) else { return None };
        if facts.semantics().literals == Literals::Dictionaries {
            let types = [self.string(file), self.any_entry(file, object)];
            let dictionary = self.builtin(file, "dict", &types);
            return self.find_member(file, dictionary, name, Space::Value);
        }
        let own = facts.list(entries).iter().rev().find_map(|&entry| match facts.expr(entry) {
            Expr::Named(key, value) if facts.key(key) == name.key => {
                Some(self.evaluate(file, value))
            }
            Expr::Spread(other) => {
                let other = self.evaluate(file, other).value;
                self.find_member(file, other, name, Space::Value).filter(|it| it.origin.is_some())
            }
            _ => None,
        });
        own.filter(|it| it.origin.is_some())
            .or_else(|| self.gathered(file, entries, name))
            .or(own)
            .or_else(|| self.attached_to_literal(file, object, name))
    }

    /// What an object literal holds under a key that is known only at run time. Functions and
    /// types are left out: which of them is meant would be a guess.
    pub(crate) fn any_entry(&mut self, file: FileId, object: ExprId) -> Value {
        let facts = self.shape(file);
        let Expr::Object(_, entries) = facts.expr(object) else { return Value::Unknown };
        let first = facts.list(entries).iter().find_map(|&entry| match facts.expr(entry) {
            Expr::Named(_, value) | Expr::Pair(_, value) => Some(value),
            _ => None,
        });
        match self.evaluate(file, first.unwrap_or_default()).value {
            Value::Function(..) | Value::Type(_) | Value::Object(..) => Value::Unknown,
            value => value,
        }
    }
}

/// Whether a member is wanted of a type or of its instance.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Static,
    Instance,
}
