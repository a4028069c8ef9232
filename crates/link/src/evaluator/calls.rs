//! Which function a call runs, and what it gives.

use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, Flags, ScopeId, Unary};

use super::{Evaluator, Meaning, Space, WRONG};
use crate::value::{Few, Step, Values};
use crate::{DeclRef, FileId, Value};

/// Arguments past these rarely tell anything new of a type parameter.
const MOST_INFERRED_FROM: usize = 24;

/// What a call calls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Callee {
    /// What the callee's expression is, or `None` for a name or member that does not exist.
    pub meaning: Option<Meaning>,
    /// The function that runs, with overloads settled; a constructor, where a type is called.
    pub function: Value,
    /// The declaration that the call's edge points at.
    pub target: Option<DeclRef>,
}

/// Whether `expr` is like `(state) => state.save`.
fn is_selector(facts: &FileFacts, expr: ExprId) -> bool {
    let Expr::Decl(lambda) = facts.expr(expr) else { return false };
    let results = facts.list(facts.expr(facts.decl(lambda).value).operands().1);
    matches!(results, &[only] if matches!(facts.expr(only), Expr::Member(..)))
        && facts.unordered_inner_decls(lambda, DeclKind::Parameter).count() == 1
}

impl<'a> Evaluator<'a> {
    /// What the call or `new` expression `call` calls.
    pub fn callee(&mut self, file: FileId, call: ExprId) -> Callee {
        self.memoised(|memo| &mut memo.callees, (file, call), |this| this.find_callee(file, call))
    }

    /// A call's callee and arguments.
    pub(crate) fn call_parts(&mut self, file: FileId, call: ExprId) -> (ExprId, &'a [ExprId]) {
        let facts = self.shape(file);
        match facts.expr(call) {
            Expr::Call(callee, arguments) | Expr::New(callee, arguments) => {
                (callee, facts.list(arguments))
            }
            _ => (ExprId::NONE, &[]),
        }
    }

    /// The space that the callee of a call or a `new` is looked up in.
    pub fn callee_space(&mut self, file: FileId, call: ExprId) -> Space {
        let facts = self.shape(file);
        let is_new = matches!(facts.expr(call), Expr::New(..));
        if is_new && facts.semantics().keeps_calls_apart() { Space::Type } else { Space::Call }
    }

    fn find_callee(&mut self, file: FileId, call: ExprId) -> Callee {
        let (facts, (head, arguments)) = (self.shape(file), self.call_parts(file, call));
        let meaning = self.called(file, call);
        let stated = if let Expr::Generic(_, types) = facts.expr(head) {
            facts.list(types).len()
        } else {
            0
        };
        let outer = std::mem::replace(&mut self.stated_types, stated);
        let mut callee =
            meaning.map_or_else(Callee::default, |it| self.settle(file, it, arguments));
        if facts.semantics().has_extensions && matches!(facts.expr(call), Expr::Call(..)) {
            let other = self.extension_call(file, call, callee);
            callee = other.or_else(|| self.past_a_member(file, call, callee)).unwrap_or(callee);
        }
        self.stated_types = outer;
        callee
    }

    /// The outer method or function that a bare name calls, where the nearest member does not fit.
    fn past_a_member(&mut self, file: FileId, call: ExprId, member: Callee) -> Option<Callee> {
        let (facts, (head, arguments)) = (self.shape(file), self.call_parts(file, call));
        let Expr::Name(text, _) = facts.expr(head) else { return None };
        let is_own = matches!(member.function, Value::Function(..));
        let is_unfit = match member.meaning.filter(|_| facts.semantics().implicit_receivers)? {
            _ if is_own => self.call_cost(file, member.function, arguments) >= WRONG,
            // No overload fitted, so a library's base was taken to have one.
            meaning => meaning.value == self.builtin(file, "Object", &[]),
        };
        is_unfit.then_some(())?;
        let name = self.name(file, text);
        for receiver in self.receivers_around(file, facts.scope_around(call)) {
            let Some(other) = self.find_member(file, receiver, name, Space::Call) else { continue };
            let callee = self.settle(file, other, arguments);
            if callee.target.is_some() && self.call_cost(file, callee.function, arguments) < WRONG {
                return Some(callee);
            }
        }
        is_own.then_some(())?;
        let outer = self.lookup(file, ScopeId::MODULE, name, head, Space::Call)?;
        let outer = self.resolver(file).choose(self, file, outer, call)?;
        let callee = self.settle(file, outer, arguments);
        // A member with the wrong number of parameters is not meant, whatever else may be.
        let is_impossible = self.call_cost(file, member.function, arguments) >= WRONG * 100;
        let fits = match callee.function {
            Value::Function(..) => self.call_cost(file, callee.function, arguments) < WRONG,
            _ => is_impossible,
        };
        fits.then_some(callee)
    }

    /// What the callee's expression is.
    fn called(&mut self, file: FileId, call: ExprId) -> Option<Meaning> {
        let (facts, (callee, _)) = (self.shape(file), self.call_parts(file, call));
        match (facts.expr(call), facts.expr(callee)) {
            (_, Expr::This(_) | Expr::Super(_)) => self.chained_constructor(file, callee),
            (_, Expr::Unary(Unary::Expected, _)) => {
                let expected = self.expected(file, call);
                Some(match self.awaited(file, expected) {
                    Value::Instance(class, _) => self.meaning_of(class, Space::Type),
                    Value::External(path, _) => {
                        Value::External(self.arena.node(path).parent?, Values::EMPTY).into()
                    }
                    _ => return None,
                })
            }
            _ if self.callee_space(file, call) == Space::Type => {
                self.denote(file, callee, Space::Type)
            }
            (Expr::New(..), _) => {
                let meaning = self.denote(file, callee, Space::Call);
                meaning.map(|meaning| self.construct_signature(file, meaning).unwrap_or(meaning))
            }
            _ => self
                .denote(file, callee, Space::Call)
                .and_then(|meaning| self.resolver(file).choose(self, file, meaning, call)),
        }
    }

    /// What `new` runs of a value that is no class, but whose type says how it is constructed.
    fn construct_signature(&mut self, file: FileId, callee: Meaning) -> Option<Meaning> {
        let is_typed = matches!(callee.value, Value::Instance(..) | Value::Both(_));
        let signature = is_typed.then(|| self.member(file, callee.value, "new", Space::Call))??;
        Some(Meaning { value: signature.value, ..callee })
    }

    /// The type whose constructor `this(...)` or `super(...)` runs.
    fn chained_constructor(&mut self, file: FileId, callee: ExprId) -> Option<Meaning> {
        let class = match self.evaluate(file, callee).value {
            Value::Parameter(class) | Value::Type(class) => class,
            Value::Super(class) => match self.bases(class).first() {
                Some(&Value::Instance(base, _)) if self.decl(base).kind != DeclKind::Interface => {
                    base
                }
                Some(&library @ Value::External(..)) => return Some(library.into()),
                _ => return Some(self.builtin(file, "Object", &[]).into()),
            },
            _ => return None,
        };
        Some(self.meaning_of(class, Space::Value))
    }

    /// The function and the target of a call of `meaning` with these arguments.
    pub(crate) fn settle(
        &mut self,
        file: FileId,
        meaning: Meaning,
        arguments: &[ExprId],
    ) -> Callee {
        let named =
            meaning.origin.filter(|&origin| self.decl(origin).flags.contains(Flags::SYMBOL));
        let is_library = matches!(meaning.value, Value::External(path, _) if self.arena.node(path).step == Step::Name);
        let named =
            named.filter(|&named| !is_library || self.holds_a_function(named, meaning.value));
        let (function, target) =
            match self.as_function_of(file, meaning.value, Some(arguments.len())) {
                Value::Type(class) => {
                    let constructor = self.constructor(file, class, arguments);
                    let target = match constructor {
                        Value::Function(constructor, _) => constructor,
                        _ => self.named_class(class),
                    };
                    (constructor, Some(target))
                }
                function @ Value::Function(..) => {
                    let Some((chosen, target)) = self.choose_overload(file, function, arguments)
                    else {
                        let inherited = self.builtin(file, "Object", &[]);
                        return Callee { meaning: Some(inherited.into()), ..Callee::default() };
                    };
                    let is_held =
                        named.is_some_and(|named| self.holds_a_function(named, meaning.value));
                    let is_symbol = self.decl(target).flags.contains(Flags::SYMBOL);
                    (
                        chosen,
                        if is_held || !is_symbol { named.or(Some(target)) } else { Some(target) },
                    )
                }
                other => (other, named),
            };
        Callee { meaning: Some(meaning), function, target }
    }

    /// Whether a call of the symbol `named`, whose value is `value`, should point at it and not at
    /// the function that it holds. A plain alias is seen through.
    fn holds_a_function(&mut self, named: DeclRef, value: Value) -> bool {
        let (facts, decl) = (self.shape(named.file), self.decl(named));
        let loaders = &self.resolver(named.file).library().loaders;
        let is_alias = decl.ty == ExprId::NONE
            && match (facts.expr(decl.value), value) {
                (Expr::Name(..) | Expr::Member(..), Value::Function(..) | Value::External(..)) => {
                    true
                }
                (Expr::Call(head, arguments), Value::Function(..)) => {
                    facts.last_name(head).is_some_and(|name| loaders.has(facts.key(name)))
                        || facts.list(arguments).last().is_some_and(|&it| is_selector(facts, it))
                }
                _ => false,
            };
        matches!(decl.kind, DeclKind::Variable | DeclKind::Field) && !is_alias
    }

    /// `class`, or what it extends or implements if it is anonymous.
    fn named_class(&mut self, class: DeclRef) -> DeclRef {
        if !self.name_of(class).text.is_empty() {
            return class;
        }
        match self.bases(class).first() {
            Some(&Value::Instance(base, _)) => base,
            _ => class,
        }
    }

    fn constructor(&mut self, file: FileId, class: DeclRef, arguments: &[ExprId]) -> Value {
        let inherits = self.semantics(class.file).is_dynamic || self.name_of(class).text.is_empty();
        for each in self.line_from(Value::Instance(class, Values::EMPTY)) {
            let Value::Instance(owner, bindings) = each else { continue };
            let candidates = self.constructors(owner);
            if let Some(&first) = candidates.first() {
                let chosen =
                    self.choose_overload(file, Value::Function(first, bindings), arguments);
                return chosen.map_or(Value::Unknown, |(constructor, _)| constructor);
            }
            if !inherits {
                break;
            }
        }
        Value::Unknown
    }

    /// The constructors in a type's own body.
    pub fn constructors(&mut self, class: DeclRef) -> super::Decls {
        let parts = [class].into_iter().chain(self.other_parts(class));
        parts.flat_map(|part| self.members_of_kind(part, DeclKind::Constructor)).collect()
    }

    pub(super) fn call_result(&mut self, file: FileId, call: ExprId) -> Meaning {
        let callee = self.callee(file, call);
        let Some(meaning) = callee.meaning else { return Meaning::default() };
        let (head, arguments) = self.call_parts(file, call);
        if self.is_typed_by_its_place(file, call) {
            let expected = self.expected(file, call);
            return self.awaited(file, expected).into();
        }
        if let Some(result) = self.resolver(file).special_result(self, file, meaning, arguments) {
            return result.into();
        }
        let result = match (self.as_function(file, meaning.value), meaning.value) {
            (Value::Type(class), _) => self.unbound_instance(class),
            (Value::Unknown, Value::External(..)) => {
                return self.library_result(file, call, meaning.value);
            }
            _ if matches!(self.shape(file).expr(call), Expr::New(..))
                && let Some(instance) = self.made_by(callee.function) =>
            {
                return instance.into();
            }
            _ => self.result_of(callee.function),
        };
        if !self.is_open(result) {
            return result.into();
        }
        let stated_for =
            if let Value::Type(_) = meaning.value { meaning.value } else { callee.function };
        let mut bindings = self.stated_bindings(file, head, stated_for);
        self.infer(file, callee.function, arguments, usize::MAX, &mut bindings);
        self.replace(result, &bindings, 0).into()
    }

    /// Whether `expr` is `out var x` or `new()`, which cannot be asked for its type before its call is settled.
    pub(super) fn is_typed_by_its_place(&mut self, file: FileId, expr: ExprId) -> bool {
        let facts = self.shape(file);
        let inner = if let Expr::New(ty, _) = facts.expr(expr) { ty } else { expr };
        matches!(facts.expr(inner), Expr::Unary(Unary::Expected, _))
    }

    /// An instance whose type arguments are still to be inferred.
    fn unbound_instance(&mut self, class: DeclRef) -> Value {
        let parameters: Few =
            self.type_parameters(class).into_iter().map(Value::Parameter).collect();
        match self.instance_of(Value::Type(class)) {
            Value::Instance(named, _) if named == class => {
                Value::Instance(class, self.bind_positionally(class, &parameters))
            }
            aliased => aliased,
        }
    }

    /// What a call gives of something external that has no signature in the tables.
    fn library_result(&mut self, file: FileId, call: ExprId, callee: Value) -> Meaning {
        let Value::External(path, _) = callee else { return Meaning::default() };
        let (facts, node) = (self.shape(file), self.arena.node(path));
        let (head, arguments) = self.call_parts(file, call);
        if self.resolver(file).library().wrappers.has(node.name.key)
            && let Some(&wrapped) = arguments.first()
        {
            return self.evaluate(file, wrapped);
        }
        let is_new = matches!(facts.expr(call), Expr::New(..));
        let is_type = facts.semantics().capitalised_calls_construct
            && node.name.text.starts_with(char::is_uppercase);
        if (is_new || is_type)
            && let Expr::Generic(..) = facts.expr(head)
        {
            return self.annotation(file, head).into();
        }
        let step = if node.step == Step::Name && (is_new || is_type) {
            Step::Instance
        } else {
            Step::Result
        };
        Value::External(self.arena.called(path, step), Values::EMPTY).into()
    }

    /// Adds what the arguments say of the function's type parameters. A lambda's result counts
    /// only before the place `lambdas_before`, since its parameters may depend on the answer.
    pub(crate) fn infer(
        &mut self,
        file: FileId,
        function: Value,
        arguments: &[ExprId],
        lambdas_before: usize,
        bindings: &mut Few,
    ) {
        let (facts, arguments) = (self.shape(file), self.without_receiver(function, arguments));
        let is_lambda = |argument| matches!(facts.expr(argument), Expr::Decl(_));
        let places = arguments.iter().copied().enumerate().take(MOST_INFERRED_FROM);
        let plain = places.clone().filter(|&(at, each)| !is_lambda(each) && at != lambdas_before);
        let lambdas = places.filter(|&(at, each)| is_lambda(each) && at < lambdas_before);
        for (at, argument) in plain.chain(lambdas) {
            let pattern = self.wanted_for(file, function, arguments, at);
            if !self.is_typed_by_its_place(file, argument) && self.is_open(pattern) {
                let key =
                    matches!(pattern, Value::Parameter(_)).then(|| self.key_of(file, argument));
                let actual = key.flatten().unwrap_or_else(|| self.evaluate(file, argument).value);
                self.unify(file, pattern, actual, bindings);
            }
        }
    }
}
