//! What an expression's place says of it: the type that is expected there types a lambda's
//! parameters.

use std::rc::Rc;

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, NameKey, Operator};
use rustc_hash::FxHashMap;

use super::attached::Holder;
use super::{Evaluator, Space};
use crate::value::{Name, Values};
use crate::{DeclRef, FileId, Value};

/// What an expression is a part of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parent {
    /// It is a statement.
    Nothing,
    /// It is an operand of this.
    Expr(ExprId),
    /// It is this declaration's value.
    Value(DeclId),
    /// It is a declaration's type.
    Type,
    /// It is one of a type's bases.
    Base,
    /// It is a decorator or an annotation.
    Decorator,
}

/// The way up from each expression of a file, which facts do not store.
pub struct Positions {
    parents: Vec<Parent>,
    /// Where each function is written, if that is in an expression.
    written: FxHashMap<DeclId, ExprId>,
    /// The values of `holder.member = value` statements.
    attached: FxHashMap<(Holder, NameKey), ExprId>,
}

/// For each expression, whether it is a member or an item that is assigned to as its object is made.
fn initialised_members(facts: &FileFacts) -> Vec<bool> {
    let mut all = Vec::new();
    for &expr in facts.exprs.iter().filter(|_| facts.semantics().has_object_initialisers) {
        if let Expr::Assign(target, _) = expr
            && matches!(facts.expr(facts.expr(target).operands().0[0]), Expr::New(..))
        {
            all.resize(facts.exprs.len(), false);
            all[target.0 as usize] = true;
        }
    }
    all
}

impl Positions {
    fn of(facts: &FileFacts) -> Self {
        let mut parents = vec![Parent::Nothing; facts.exprs.len()];
        let (mut written, mut attached) = (FxHashMap::default(), FxHashMap::default());
        let initialised = initialised_members(facts);
        let mut adopt = |children: &[ExprId], parent| {
            for child in children {
                let place = &mut parents[child.0 as usize];
                if *place == Parent::Nothing {
                    *place = parent;
                }
            }
        };
        for (id, expr) in facts.all_exprs() {
            let (operands, list) = expr.operands();
            // An initialiser's entries are no parents of the object that they fill.
            if initialised.get(id.0 as usize).is_some_and(|&it| it) {
                continue;
            }
            adopt(&operands, Parent::Expr(id));
            adopt(facts.list(list), Parent::Expr(id));
            match expr {
                Expr::Decl(decl) => _ = written.entry(decl).or_insert(id),

                Expr::Assign(target, value) if facts.semantics().attaches_members => {
                    if let Expr::Member(object, member) = facts.expr(target)
                        && let Some(holder) = Holder::of(facts, object)
                    {
                        attached.insert((holder, facts.key(member)), value);
                    }
                }
                _ => {}
            }
        }
        for (id, decl) in facts.all_decls() {
            adopt(&[decl.value], Parent::Value(id));
            adopt(&[decl.ty], Parent::Type);
            adopt(facts.list(decl.decorators), Parent::Decorator);
        }
        for list in facts.symbols.iter().flat_map(|info| [info.extends, info.implements]) {
            adopt(facts.list(list), Parent::Base);
        }
        if let Some(unknown) = parents.first_mut() {
            *unknown = Parent::Nothing;
        }
        Self { parents, written, attached }
    }

    /// What `expr` is a part of.
    pub fn parent(&self, expr: ExprId) -> Parent {
        self.parents[expr.0 as usize]
    }

    /// The expression that `expr` is an operand of.
    pub fn parent_expr(&self, expr: ExprId) -> Option<ExprId> {
        let Parent::Expr(parent) = self.parent(expr) else { return None };
        Some(parent)
    }

    /// The expression that a function or class is written as.
    pub fn written(&self, decl: DeclId) -> Option<ExprId> {
        self.written.get(&decl).copied()
    }

    pub(super) fn attached(&self, holder: Holder, member: NameKey) -> Option<ExprId> {
        self.attached.get(&(holder, member)).copied()
    }
}

impl Evaluator<'_> {
    /// The way up from each expression of a file.
    pub fn positions(&mut self, file: FileId) -> Rc<Positions> {
        let facts = self.shape(file);
        self.memo.positions.entry(file).or_insert_with(|| Rc::new(Positions::of(facts))).clone()
    }

    /// What `this` is in a JavaScript function that is no class's method: what it or its place
    /// declares, or else the object literal that it is an entry of.
    pub(crate) fn receiver_of(&mut self, function: DeclRef) -> Value {
        let own = Value::Function(function, Values::EMPTY);
        let declared = [own, self.expected_function(function)].into_iter().find_map(|each| {
            let Value::Function(declarer, bindings) = each else { return None };
            let &this = self.bound_in(declarer, Name::new("this"), Space::Value).first()?;
            let ty = self.argument_type(this);
            Some(self.substitute(ty, bindings))
        });
        declared
            .or_else(|| self.attached_receiver(function))
            .unwrap_or_else(|| self.object_around(function))
    }

    /// The function type that is expected where `function` is written.
    pub(super) fn expected_function(&mut self, function: DeclRef) -> Value {
        let (facts, decl) = (self.shape(function.file), self.decl(function));
        if !facts.semantics().functions_are_expressions && !facts.text(decl.name).is_empty() {
            return Value::Unknown;
        }
        let Some(&written) = self.positions(function.file).written.get(&function.decl) else {
            return Value::Unknown;
        };
        let expected = self.expected(function.file, written);
        self.as_function(function.file, expected)
    }

    /// The type of a lambda's parameter that has no annotation.
    pub(crate) fn contextual_parameter(&mut self, function: DeclRef, parameter: DeclRef) -> Value {
        let (expected, facts) = (self.expected_function(function), self.shape(function.file));
        if expected == Value::Unknown && !facts.semantics().is_dynamic {
            return expected;
        }
        let Some(at) = self.passed_parameters(function).iter().position(|&it| it == parameter)
        else {
            return Value::Unknown;
        };
        match expected {
            Value::Unknown => {
                self.resolver(function.file).given_to(self, function, at).unwrap_or_default()
            }
            _ => self.parameter_type(expected, at),
        }
    }

    /// The type that the place of `expr` asks for.
    pub(crate) fn expected(&mut self, file: FileId, expr: ExprId) -> Value {
        self.memoised(
            |memo| &mut memo.expected,
            (file, expr),
            |this| match this.positions(file).parent(expr) {
                Parent::Value(decl) => this.expected_of(DeclRef { file, decl }),
                Parent::Expr(parent) => this.expected_within(file, parent, expr),
                _ => Value::Unknown,
            },
        )
    }

    fn expected_of(&mut self, holder: DeclRef) -> Value {
        let decl = self.decl(holder);
        match decl.kind {
            _ if decl.ty != ExprId::NONE => self.annotation(holder.file, decl.ty),
            DeclKind::Function | DeclKind::Method => {
                let function = self.expected_function(holder);
                self.result_of(function)
            }
            DeclKind::Reassignment => {
                let variable = self.variable_of(holder).unwrap_or(holder);
                let ty = self.decl(variable).ty;
                self.annotation(holder.file, ty)
            }
            _ => Value::Unknown,
        }
    }

    fn expected_within(&mut self, file: FileId, parent: ExprId, expr: ExprId) -> Value {
        let facts = self.shape(file);
        match facts.expr(parent) {
            Expr::Call(..) | Expr::New(..) => self.expected_argument(file, parent, expr),
            Expr::Choice(_) | Expr::Binary(Operator::Or | Operator::Default, ..) => {
                self.expected(file, parent)
            }
            Expr::Cast(_, ty) => self.annotation(file, ty),
            Expr::Assign(target, value) if value == expr => self.evaluate(file, target).value,
            Expr::Array(_) | Expr::Object(..) => {
                let container = self.container_type(file, parent);
                self.item_of(file, container)
            }
            Expr::Named(key, _) => {
                let object = self.positions(file).parent_expr(parent).unwrap_or_default();
                match facts.expr(object) {
                    Expr::Call(..) | Expr::New(..) => {
                        return self.expected_argument(file, object, parent);
                    }
                    Expr::Object(..) => {}
                    _ => return Value::Unknown,
                }
                let (container, name) = (self.container_type(file, object), self.name(file, key));
                match self.find_member(file, container, name, Space::Value) {
                    Some(member) if !self.is_guess(member.value, name.text) => member.value,
                    _ => self.item_of(file, container),
                }
            }
            Expr::Pair(_, value) if value == expr => self.expected(file, parent),
            _ => Value::Unknown,
        }
    }

    fn container_type(&mut self, file: FileId, literal: ExprId) -> Value {
        match self.shape(file).expr(literal) {
            Expr::Object(ty, _) if ty != ExprId::NONE => self.annotation(file, ty),
            _ => self.expected(file, literal),
        }
    }

    fn expected_argument(&mut self, file: FileId, call: ExprId, argument: ExprId) -> Value {
        let (head, arguments) = self.call_parts(file, call);
        if !arguments.contains(&argument) {
            return Value::Unknown;
        }
        let callee = self.callee(file, call);
        let passed = self.without_receiver(callee.function, arguments);
        let Some(at) = passed.iter().position(|&each| each == argument) else {
            return Value::Unknown;
        };
        let value = callee.meaning.unwrap_or_default().value;
        if let Value::External(path, _) = value
            && self.resolver(file).library().wrappers.has(self.arena.node(path).name.key)
        {
            return self.expected(file, call);
        }
        let wanted = self.wanted_for(file, callee.function, passed, at);
        if !self.is_open(wanted) {
            return wanted;
        }
        let stated_for = if let Value::Type(_) = value { value } else { callee.function };
        let mut bindings = self.stated_bindings(file, head, stated_for);
        self.infer(file, callee.function, arguments, at, &mut bindings);
        if matches!(wanted, Value::Signature(_)) && self.makes_a_literal(file, argument) {
            // A store's `get` returns the very object that its function makes.
            let own = self.evaluate(file, argument).value;
            self.unify(file, wanted, own, &mut bindings);
        }
        self.replace(wanted, &bindings, 0)
    }
}
