//! What a function takes and gives.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags};

use super::{Decls, Evaluator, Space};
use crate::value::{Few, Name, Values};
use crate::{DeclRef, FileId, Value};

impl Evaluator<'_> {
    /// A function's parameters in order, without the receiver.
    pub fn parameters(&mut self, function: DeclRef) -> Vec<DeclRef> {
        self.passed_parameters(function).into_vec()
    }

    pub(crate) fn passed_parameters(&mut self, function: DeclRef) -> Decls {
        let facts = self.shape(function.file);
        let mut all = self.members_of_kind(function, DeclKind::Parameter);
        all.retain(|each| !facts.decl(each.decl).flags.contains(Flags::RECEIVER));
        all
    }

    /// The function that calling `value` runs, or unknown.
    pub(crate) fn as_function(&mut self, file: FileId, value: Value) -> Value {
        self.as_function_of(file, value, None)
    }

    /// The same for a call with so many arguments, which tells a table's overloads apart.
    pub(crate) fn as_function_of(
        &mut self,
        file: FileId,
        value: Value,
        count: Option<usize>,
    ) -> Value {
        match value {
            Value::Function(..) | Value::Signature(_) | Value::Type(_) => value,
            Value::Parameter(_) => {
                let bound = self.bound_of(value);
                self.as_function(file, bound)
            }
            Value::Union(parts) | Value::Both(parts) => {
                let parts = self.arena.items(parts).into_iter();
                let mut functions =
                    parts.map(|part| self.deeper(|this| this.as_function(file, part)));
                functions.find(|&function| function != Value::Unknown).unwrap_or_default()
            }
            Value::External(_, known)
                if matches!(self.arena.item(known, 0), Value::Signature(_)) =>
            {
                let fits = |signature: &&Value| matches!(signature, Value::Signature(parts) if Some(self.arena.slice(*parts).len() - 1) == count);
                let signatures = self.arena.slice(known);
                let last = signatures.last().filter(|_| count.is_some());
                let last = last.filter(|it| matches!(it, Value::Signature(_)));
                *signatures.iter().find(fits).or(last).unwrap_or(&signatures[0])
            }
            // Python's `Callable[[A], R]`.
            Value::External(_, known)
                if self.simple_name(value) == Some("Callable")
                    && self.arena.slice(known).len() == 2 =>
            {
                let mut parts = match self.arena.item(known, 0) {
                    Value::Tuple(parameters) => self.arena.items(parameters),
                    _ => Few::new(),
                };
                parts.push(self.arena.item(known, 1));
                Value::Signature(self.arena.list(&parts))
            }
            Value::Instance(..) | Value::External(..) => {
                let name = self.resolver(file).call_method(self, value);
                let method = self.find_member(file, value, name, Space::Call).unwrap_or_default();
                match method.value {
                    Value::Function(..) | Value::Signature(_) => method.value,
                    Value::External(_, overloads)
                        if matches!(self.arena.item(overloads, 0), Value::Signature(_)) =>
                    {
                        self.as_function_of(file, method.value, count)
                    }
                    _ => Value::Unknown,
                }
            }
            _ => Value::Unknown,
        }
    }

    /// The declared type of the parameter that takes the argument in place `at`.
    pub(crate) fn parameter_type(&mut self, function: Value, at: usize) -> Value {
        match function {
            Value::Signature(parts) => {
                let parameters =
                    self.arena.slice(parts).split_last().map_or(&[][..], |(_, rest)| rest);
                parameters.get(at).copied().unwrap_or_default()
            }
            Value::Function(decl, bindings) => {
                let parameters = self.passed_parameters(decl);
                let rest = parameters
                    .last()
                    .filter(|&&last| self.decl(last).flags.contains(Flags::VARIADIC));
                let Some(&parameter) = parameters.get(at).or(rest) else { return Value::Unknown };
                let declared = self.argument_type(parameter);
                self.substitute(declared, bindings)
            }
            _ => Value::Unknown,
        }
    }

    /// The declared type of the parameter that takes one of a call's arguments, which may name it.
    pub(crate) fn wanted_for(
        &mut self,
        file: FileId,
        function: Value,
        arguments: &[ExprId],
        at: usize,
    ) -> Value {
        let facts = self.shape(file);
        let place = match (arguments.get(at).map(|&it| facts.expr(it)), function) {
            (Some(Expr::Named(name, _)), Value::Function(declared, _)) => {
                let mut parameters = self.passed_parameters(declared).into_iter();
                parameters.position(|it| self.name_of(it).key == facts.key(name))
            }
            (Some(Expr::Named(..)), _) => None,
            (Some(Expr::Decl(_)), _)
                if facts.semantics().trailing_lambdas && at + 1 == arguments.len() =>
            {
                match function {
                    Value::Function(declared, _) => {
                        self.passed_parameters(declared).len().checked_sub(1)
                    }
                    Value::Signature(parts) => self.arena.slice(parts).len().checked_sub(2),
                    _ => None,
                }
            }
            _ => Some(at),
        };
        place.map_or(Value::Unknown, |place| self.parameter_type(function, place))
    }

    /// The declared type of one argument for `parameter`.
    pub(crate) fn argument_type(&mut self, parameter: DeclRef) -> Value {
        let decl = self.decl(parameter);
        let declared = self.annotation(parameter.file, decl.ty);
        if decl.flags.contains(Flags::VARIADIC)
            && self.semantics(parameter.file).variadic_type_is_the_list
        {
            return self.element(parameter.file, declared);
        }
        declared
    }

    /// What a function returns, before its arguments are looked at.
    pub(crate) fn result_of(&mut self, function: Value) -> Value {
        match function {
            Value::Signature(parts) => self.arena.slice(parts).last().copied().unwrap_or_default(),
            Value::Type(_) => self.instance_of(function),
            Value::Function(decl, bindings) => {
                let result =
                    self.memoised(|memo| &mut memo.returns, decl, |this| this.returned(decl));
                self.substitute(result, bindings)
            }
            _ => Value::Unknown,
        }
    }

    fn returned(&mut self, function: DeclRef) -> Value {
        let (file, decl) = (function.file, self.decl(function));
        let declared = self.annotation(file, decl.ty);
        let is_lambda = self.name_of(function).text.is_empty();
        if let Value::External(path, Values::EMPTY) = declared
            && self.resolver(file).library().vague.has(self.arena.node(path).name.key)
        {
            let body = self.body(function);
            let made = self.evaluate(file, body).value;
            return if matches!(made, Value::External(_, held) if !held.is_empty()) {
                made
            } else {
                declared
            };
        }
        if decl.ty != ExprId::NONE || !(is_lambda || self.semantics(file).infers_results) {
            return declared;
        }
        if let Some(stated) = self.resolver(file).stated_apart(self, function) {
            return stated;
        }
        let body = self.body(function);
        let value = self.evaluate(file, body).value;
        if decl.flags.contains(Flags::ASYNC)
            && let Some(wrapper) = self.semantics(file).async_result
        {
            let settled = self.awaited(file, value);
            return self.builtin(file, wrapper, &[settled]);
        }
        value
    }

    /// The declarations of one kind in a type's own body.
    pub(crate) fn members_of_kind(&mut self, owner: DeclRef, kind: DeclKind) -> Decls {
        let found = self.shape(owner.file).unordered_inner_decls(owner.decl, kind);
        let mut members: Decls = found.map(|decl| owner.sibling(decl)).collect();
        members.sort_unstable();
        members
    }
}

/// The name under which a type keeps what calling its instance does.
pub(crate) const CALL_SIGNATURE: Name<'static> = Name::new("()");
