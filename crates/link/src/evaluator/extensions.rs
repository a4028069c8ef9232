//! Extension functions, and the receivers that functions and lambdas have without naming them.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, ScopeId, ScopeKind};

use super::overloads::cost;
use super::{Callee, Decls, Evaluator, Meaning};
use crate::value::{Few, Name, Values};
use crate::{DeclRef, FileId, Value};

/// A table's function type has a receiver if its first parameter is `Receiver<T>`.
const RECEIVER: &str = "Receiver";

/// An extension as one receiver has it.
struct Fit {
    function: Value,
    declared: DeclRef,
    /// The type that it extends.
    pattern: Value,
    /// Whether that is only a base of the receiver's type.
    is_of_a_base: bool,
    receiver_cost: u32,
    cost: u32,
}

impl<'a> Evaluator<'a> {
    /// The type of the parameter that holds a function's receiver.
    pub(crate) fn extended_type(&mut self, function: DeclRef) -> Option<Value> {
        let parameters = self.members_of_kind(function, DeclKind::Parameter);
        let receiver = self.decl(*parameters.first()?);
        receiver
            .flags
            .contains(Flags::RECEIVER)
            .then(|| self.annotation(function.file, receiver.ty))
    }

    /// What `this` is in an extension, or in a lambda whose place gives it a receiver.
    pub(crate) fn implicit_receiver(&mut self, function: DeclRef) -> Option<Value> {
        self.semantics(function.file).implicit_receivers.then_some(())?;
        if let Some(declared) = self.extended_type(function) {
            return Some(declared);
        }
        let given = |this: &mut Self| match this.expected_function(function) {
            Value::Function(ty, bindings) => {
                let receiver = this.extended_type(ty).unwrap_or_default();
                this.substitute(receiver, bindings)
            }
            Value::Signature(parts) => match this.arena.item(parts, 0) {
                first @ Value::External(_, held) if this.simple_name(first) == Some(RECEIVER) => {
                    this.arena.item(held, 0)
                }
                _ => Value::Unknown,
            },
            _ => Value::Unknown,
        };
        Some(self.memoised(|memo| &mut memo.receivers, function, given))
            .filter(|&it| it != Value::Unknown)
    }

    /// The parameter that a lambda has without listing one, unless its place passes none.
    pub(crate) fn implicit_parameter(&mut self, lambda: DeclRef) -> Option<DeclRef> {
        let parameter = *self.passed_parameters(lambda).first()?;
        self.decl(parameter).flags.contains(Flags::IMPLICIT).then_some(())?;
        let is_passed = match self.expected_function(lambda) {
            Value::Function(ty, _) => !self.passed_parameters(ty).is_empty(),
            Value::Signature(parts) => {
                self.arena.slice(parts).len() > 1
                    && self.simple_name(self.arena.item(parts, 0)) != Some(RECEIVER)
            }
            _ => true,
        };
        is_passed.then_some(parameter)
    }

    /// All whose members have bare names in `scope`, the innermost first.
    pub(crate) fn receivers_around(&mut self, file: FileId, scope: ScopeId) -> Few {
        let facts = self.shape(file);
        let of_scope =
            |id| match (facts.scope(id).kind, DeclRef { file, decl: facts.scope(id).owner }) {
                (ScopeKind::Type, owner) => Some(self.self_value(owner)),
                (ScopeKind::Function, owner) => self.implicit_receiver(owner),
                _ => None,
            };
        facts.scopes_from(scope).filter_map(of_scope).collect()
    }

    /// The extension that `call` runs, unless the member that `own` is comes before it.
    pub(super) fn extension_call(
        &mut self,
        file: FileId,
        call: ExprId,
        own: Callee,
    ) -> Option<Callee> {
        let (facts, (written, arguments)) = (self.shape(file), self.call_parts(file, call));
        let head = if let Expr::Generic(base, _) = facts.expr(written) { base } else { written };
        let (text, scope) = match facts.expr(head) {
            Expr::Name(text, scope) if facts.semantics().implicit_receivers => (text, scope),
            Expr::Member(_, text) => (text, facts.scope_around(call)),
            _ => return None,
        };
        let name = self.name(file, text);
        let candidates = self.resolver(file).extensions(self, file, scope, name);
        if candidates.is_empty() {
            // `services.Get<Clock>()` says what it gives, whatever it is called on.
            let universal = (own.meaning.is_none() && head != written)
                .then(|| self.universal_member(file, Value::Unknown, name))??;
            return Some(self.settle(file, universal.into(), arguments));
        }
        let receivers = match facts.expr(head) {
            Expr::Member(object, _) => Few::from_elem(self.evaluate(file, object).value, 1),
            _ => self.receivers_around(file, scope),
        };
        let mut fits = receivers.into_iter();
        let fit =
            fits.find_map(|it| self.best_extension(file, it, name, &candidates, arguments))?;
        let member = own.meaning.filter(|it| !self.is_guess(it.value, name.text));
        let comes_first = match (own.function, member) {
            (Value::Function(function, _), _) => {
                !self.decl(function).flags.contains(Flags::EXTENSION)
                    && self.call_cost(file, own.function, arguments) < cost::WRONG
                    && (self.stated_types == 0 || self.takes_the_stated_types(own.function))
            }
            // Nobody writes an extension that a member of the very type would hide.
            (_, Some(member)) if member.origin.is_none() => {
                let takes_them = matches!(own.function, Value::Signature(parts)
                    if self.arena.slice(parts).len() == arguments.len() + 1);
                fit.receiver_cost >= cost::UNSURE
                    || fit.cost >= cost::DOUBTFUL
                    || takes_them && fit.is_of_a_base
            }
            _ => false,
        };
        let meaning = Meaning { value: fit.function, origin: Some(fit.declared) };
        (!comes_first).then_some(Callee {
            meaning: Some(meaning),
            function: fit.function,
            target: meaning.origin,
        })
    }

    /// What reading the best of some extension properties of `receiver` gives.
    pub(crate) fn extension_property(
        &mut self,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        mut all: Decls,
    ) -> Option<Meaning> {
        all.retain(|&mut it| self.decl(it).flags.contains(Flags::GETTER));
        let fit = self.best_extension(file, receiver, name, &all, &[])?;
        Some(Meaning { value: self.result_of(fit.function), origin: Some(fit.declared) })
    }

    /// The first that fits best. Where the receiver's type cannot tell, no other may fit as well,
    /// and no library may be known to have the name.
    fn best_extension(
        &mut self,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        candidates: &[DeclRef],
        arguments: &[ExprId],
    ) -> Option<Fit> {
        let receiver = match receiver {
            Value::Type(_) if !self.semantics(file).implicit_receivers => return None,
            Value::Type(_) => self.instance_of(receiver),
            _ => receiver,
        };
        self.fuel = self.fuel.saturating_sub(candidates.len());
        let mut fits: Vec<_> =
            candidates.iter().filter_map(|&it| self.fit(file, receiver, it, arguments)).collect();
        fits.sort_by_key(|fit| fit.cost);
        let mut fits = fits.into_iter();
        let best = fits.next().filter(|best| best.cost < cost::WRONG)?;
        let is_sure =
            best.receiver_cost < cost::UNSURE || matches!(best.pattern, Value::Parameter(_));
        let is_rivalled = fits
            .any(|other| other.cost == best.cost && other.pattern != best.pattern)
            || self.resolver(file).library().has_member(name.key);
        (is_sure || !is_rivalled).then_some(best)
    }

    fn fit(
        &mut self,
        file: FileId,
        receiver: Value,
        declared: DeclRef,
        arguments: &[ExprId],
    ) -> Option<Fit> {
        let pattern = self.extended_type(declared)?;
        let is_asked = self.stated_types == 0
            || self.takes_the_stated_types(Value::Function(declared, Values::EMPTY));
        is_asked.then_some(())?;
        // Its first binding marks it as called on a receiver.
        let mut bindings = Few::from_slice(&[Value::Parameter(declared), receiver]);
        self.unify(file, pattern, receiver, &mut bindings);
        let function = Value::Function(declared, self.arena.list(&bindings));
        // A string converts to a span or a list of its letters, but its own methods come first.
        let is_string = self.simple_name(receiver) == Some("String");
        let name = self.name_of(declared).key;
        if is_string
            && matches!(pattern, Value::External(..))
            && self.simple_name(pattern) != self.simple_name(receiver)
            && !self.semantics(file).implicit_receivers
            && self.resolver(file).library().has_member(name)
        {
            return None;
        }
        let receiver_cost = self.conversion_cost(file, receiver, pattern)
            + self.cost_of_arguments(file, receiver, pattern);
        // Of two that fit alike, the one that is not generic wins.
        let is_generic = !self.type_parameters(declared).is_empty();
        let cost = (receiver_cost + u32::from(is_generic))
            .saturating_add(self.call_cost(file, function, arguments));
        // Where receivers are implicit, most of a library table's members are extensions themselves.
        let is_of_a_base = !self.semantics(file).implicit_receivers
            && self.simple_name(pattern) != self.simple_name(receiver);
        Some(Fit { function, declared, pattern, is_of_a_base, receiver_cost, cost })
    }

    /// How badly the type arguments of `actual` fit those of `pattern`, where both have one.
    fn cost_of_arguments(&mut self, file: FileId, actual: Value, pattern: Value) -> u32 {
        match (&self.type_arguments(actual)[..], &self.type_arguments(pattern)[..]) {
            (&[_], &[Value::Parameter(_)]) => 1,
            (&[ours], &[theirs]) => match self.conversion_cost(file, ours, theirs) {
                wrong @ cost::WRONG.. => wrong,
                other => other.min(2),
            },
            _ => 0,
        }
    }

    /// The arguments that go to a function's parameters. An extension that is called by its class's
    /// name is passed its receiver before them.
    pub(super) fn without_receiver<'l>(
        &mut self,
        function: Value,
        arguments: &'l [ExprId],
    ) -> &'l [ExprId] {
        let Value::Function(declared, bindings) = function else { return arguments };
        let is_passed = self.decl(declared).flags.contains(Flags::EXTENSION)
            && !self.semantics(declared.file).implicit_receivers
            && self.arena.item(bindings, 0) != Value::Parameter(declared);
        arguments.get(usize::from(is_passed)..).unwrap_or_default()
    }
}
