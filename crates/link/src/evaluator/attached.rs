//! Members that statements attach: `Menu.Item = Item`, `desk.stamp = ...`, and those that a
//! constructor function gives its instances through `this` and its `prototype`.

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, Flags, NameKey, ScopeId};

use super::{Evaluator, Meaning, Parent, Space};
use crate::value::{Name, Values};
use crate::{DeclRef, FileId, Value};

const PROTOTYPE: NameKey = NameKey::of("prototype");

/// A variable, function or class that is given members, or the instances of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Itself(DeclId),
    InstanceOf(DeclId),
}

impl Holder {
    /// What a member of `object` is attached to, as far as the file's scopes tell.
    pub fn of(facts: &FileFacts, object: ExprId) -> Option<Self> {
        match facts.expr(object) {
            Expr::Name(name, written_in) => {
                let bound =
                    |scope| Some((scope, facts.bound(scope, facts.key(name)).first()?.decl));
                let (scope, decl) = facts.scopes_from(written_in).find_map(bound)?;
                // What a function does to a top-level object is no part of what other files read.
                (scope != ScopeId::MODULE || written_in == scope).then_some(Self::Itself(decl))
            }
            Expr::Member(inner, name) if facts.key(name) == PROTOTYPE => match facts.expr(inner) {
                Expr::Name(..) if let Self::Itself(function) = Self::of(facts, inner)? => {
                    Some(Self::InstanceOf(function))
                }
                _ => None,
            },
            Expr::This(scope) => {
                let mut owners = facts.scopes_from(scope).map(|id| facts.scope(id).owner);
                let function = owners.find(|&it| !facts.decl(it).flags.contains(Flags::ARROW))?;
                is_constructor(facts, function).then_some(Self::InstanceOf(function))
            }
            _ => None,
        }
    }
}

/// Whether a function is written to be called with `new`, which only its capital letter says.
fn is_constructor(facts: &FileFacts, function: DeclId) -> bool {
    let decl = facts.decl(function);
    decl.kind == DeclKind::Function
        && !decl.flags.contains(Flags::ARROW)
        && facts.name(function).starts_with(char::is_uppercase)
}

impl<'a> Evaluator<'a> {
    fn attached_to(&mut self, file: FileId, holder: Holder, name: NameKey) -> Option<Meaning> {
        if !self.shape(file).attaches(name) {
            return None;
        }
        let assigned = self.positions(file).attached(holder, name)?;
        Some(self.evaluate(file, assigned))
    }

    /// A member that a statement attaches to the function, class or object that `receiver` names.
    pub(super) fn attached(&mut self, receiver: Meaning, name: Name<'a>) -> Option<Meaning> {
        let owner = receiver.origin?;
        let is_parameter = self.decl(owner).kind == DeclKind::Parameter;
        let found = self.attached_to(owner.file, Holder::Itself(owner.decl), name.key);
        found.filter(|_| !is_parameter)
    }

    /// A member that is attached to the variable which an object literal is the value of.
    pub(super) fn attached_to_literal(
        &mut self,
        file: FileId,
        object: ExprId,
        name: Name<'a>,
    ) -> Option<Meaning> {
        let Parent::Value(variable) = self.positions(file).parent(object) else { return None };
        self.attached_to(file, Holder::Itself(variable), name.key)
    }

    /// What `new` makes of a plain function that returns nothing.
    pub(super) fn made_by(&mut self, function: Value) -> Option<Value> {
        let Value::Function(function, _) = function else { return None };
        let facts = self.shape(function.file);
        let makes = facts.semantics().attaches_members && is_constructor(facts, function.decl);
        (makes && self.body(function) == ExprId::NONE)
            .then_some(Value::Instance(function, Values::EMPTY))
    }

    /// A member of such an instance.
    pub(super) fn of_made(
        &mut self,
        function: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        self.enter(function);
        self.attached_to(function.file, Holder::InstanceOf(function.decl), name.key).or_else(|| {
            let prototype =
                self.attached_to(function.file, Holder::Itself(function.decl), PROTOTYPE)?;
            self.find_member(function.file, prototype.value, name, space)
        })
    }

    /// What `this` is in a constructor function, or in one that is attached to something.
    pub(super) fn attached_receiver(&mut self, function: DeclRef) -> Option<Value> {
        let (file, facts, positions) =
            (function.file, self.shape(function.file), self.positions(function.file));
        if is_constructor(facts, function.decl) {
            return Some(Value::Instance(function, Values::EMPTY));
        }
        let assignment = positions.parent_expr(positions.written(function.decl)?)?;
        let Expr::Assign(target, _) = facts.expr(assignment) else { return None };
        let Expr::Member(object, _) = facts.expr(target) else { return None };
        match (Holder::of(facts, object)?, self.evaluate(file, object).value) {
            (Holder::InstanceOf(maker), _) => {
                Some(Value::Instance(function.sibling(maker), Values::EMPTY))
            }
            (_, literal @ Value::Object(..)) => Some(literal),
            _ => None,
        }
    }
}
