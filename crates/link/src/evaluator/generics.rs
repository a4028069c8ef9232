//! Type parameters: binding them, inferring them, and putting their values in.

use roadsign_facts::semantics::Index;
use roadsign_facts::{DeclKind, Expr, ExprId};

use super::{Decls, Evaluator};
use crate::value::{Few, Step, Values};
use crate::{DeclRef, FileId, Value};

/// Type arguments nested deeper than this are dropped, so a type cannot grow without end.
const MOST_NESTING: u32 = 5;
/// Bindings that an unnamed type carries along from the generic types around it.
const MOST_CARRIED: usize = 16;

fn bound_to(bindings: &[Value], parameter: Value) -> Option<Value> {
    bindings.chunks_exact(2).find(|pair| pair[0] == parameter).map(|pair| pair[1])
}

impl Evaluator<'_> {
    /// The type parameters of a type or function, in order.
    pub(crate) fn type_parameters(&mut self, owner: DeclRef) -> Decls {
        let facts = self.shape(owner.file);
        let mut parameters = self.members_of_kind(owner, DeclKind::TypeParameter);
        if parameters.is_empty() && facts.semantics().bases_declare_type_parameters {
            // `class Box(Generic[T])` declares its parameters by mentioning them.
            let bases = self.info(owner).map_or(&[][..], |info| facts.list(info.extends));
            for &base in bases.iter().rev() {
                let Expr::Index(_, index) = facts.expr(base) else { continue };
                let arguments = match self.annotation(owner.file, index) {
                    Value::Tuple(arguments) => self.arena.items(arguments),
                    only => Few::from_elem(only, 1),
                };
                for argument in arguments {
                    match argument {
                        Value::Parameter(each) if !parameters.contains(&each) => {
                            parameters.push(each)
                        }
                        _ => {}
                    }
                }
            }
        }
        parameters
    }

    pub(crate) fn bind_positionally(&mut self, owner: DeclRef, arguments: &[Value]) -> Values {
        if arguments.is_empty() {
            return Values::EMPTY;
        }
        let pairs = self.type_parameters(owner).into_iter().map(Value::Parameter).zip(arguments);
        let bindings: Few =
            pairs.flat_map(|(parameter, &argument)| [parameter, argument]).collect();
        self.arena.list(&bindings)
    }

    /// `value` with each bound parameter replaced.
    pub(crate) fn substitute(&mut self, value: Value, bindings: Values) -> Value {
        if bindings.is_empty() {
            return value;
        }
        let bindings = self.arena.items(bindings);
        self.replace(value, &bindings, 0)
    }

    /// Like [`Self::substitute`], and a library's variable that stayed unbound becomes unknown.
    pub(crate) fn replace(&mut self, value: Value, bindings: &[Value], nesting: u32) -> Value {
        let all = |this: &mut Self, list: Values| -> Few {
            let items = this.arena.items(list).into_iter();
            items.map(|item| this.replace(item, bindings, nesting + 1)).collect()
        };
        let list = |this: &mut Self, list: Values| {
            let items = all(this, list);
            this.arena.list(&items)
        };
        match value {
            Value::Parameter(_) => bound_to(bindings, value).unwrap_or(value),
            Value::Variable(_) => bound_to(bindings, value).unwrap_or_default(),
            _ if nesting > MOST_NESTING => Value::Unknown,
            Value::Instance(class, own) => {
                let is_unnamed = self.name_of(class).text.is_empty();
                let carried = if is_unnamed { bindings } else { &[] };
                Value::Instance(class, self.rebind(own, bindings, carried, nesting))
            }
            Value::Function(function, own) => {
                Value::Function(function, self.rebind(own, bindings, bindings, nesting))
            }
            Value::External(path, arguments) => Value::External(path, list(self, arguments)),
            Value::Indexed(parts) => match all(self, parts)[..] {
                [object, key, Value::Module(written_in)] => {
                    self.indexed_by(written_in.file, object, key)
                }
                _ => Value::Unknown,
            },
            Value::Signature(parts) => Value::Signature(list(self, parts)),
            Value::Tuple(items) => Value::Tuple(list(self, items)),
            Value::Both(parts) => Value::Both(list(self, parts)),
            Value::Union(parts) => {
                let parts = all(self, parts);
                self.arena.union(&parts)
            }
            _ => value,
        }
    }

    fn rebind(
        &mut self,
        own: Values,
        bindings: &[Value],
        carried: &[Value],
        nesting: u32,
    ) -> Values {
        let mut pairs = self.arena.items(own);
        for at in (1..pairs.len()).step_by(2) {
            pairs[at] = self.replace(pairs[at], bindings, nesting + 1);
        }
        for pair in carried.chunks_exact(2) {
            if pairs.len() < MOST_CARRIED && bound_to(&pairs, pair[0]).is_none() {
                pairs.extend_from_slice(pair);
            }
        }
        self.arena.list(&pairs)
    }

    /// Whether a call's arguments could tell more about `value`.
    pub(crate) fn is_open(&mut self, value: Value) -> bool {
        self.is_open_within(value, 0)
    }

    fn is_open_within(&mut self, value: Value, nesting: u32) -> bool {
        let (list, step) = match value {
            _ if nesting > MOST_NESTING => return false,
            Value::Variable(_) => return true,
            Value::Parameter(parameter) => {
                return matches!(
                    self.decl(parameter).kind,
                    DeclKind::TypeParameter | DeclKind::Variable
                );
            }
            Value::Function(function, _) => return self.name_of(function).text.is_empty(),
            Value::Instance(class, _) if self.name_of(class).text.is_empty() => return true,
            Value::Instance(_, bindings) => (bindings, 2),
            Value::External(_, list)
            | Value::Signature(list)
            | Value::Indexed(list)
            | Value::Tuple(list)
            | Value::Union(list)
            | Value::Both(list) => (list, 1),
            _ => return false,
        };
        let mut parts = self.arena.items(list).into_iter().skip(step - 1).step_by(step);
        parts.any(|part| self.is_open_within(part, nesting + 1))
    }

    /// Binds the parameters in `pattern` to the parts of `actual` that stand in their places.
    pub(crate) fn unify(
        &mut self,
        file: FileId,
        pattern: Value,
        actual: Value,
        bindings: &mut Few,
    ) {
        if matches!(actual, Value::Unknown | Value::Null) || !self.is_open(pattern) {
            return;
        }
        if matches!(pattern, Value::Parameter(_) | Value::Variable(_)) {
            if bound_to(bindings, pattern).is_none() {
                bindings.extend([pattern, actual]);
                // Rust types a callback by a bound: `F: Fn() -> T`.
                if let function @ Value::Function(..) = self.bound_of(pattern) {
                    self.deeper(|this| this.unify(file, function, actual, bindings));
                }
            }
            return;
        }
        for (pattern, actual) in self.matching_parts(file, pattern, actual) {
            if bindings.len() < MOST_CARRIED * 2 {
                self.deeper(|this| this.unify(file, pattern, actual, bindings));
            }
        }
    }

    fn matching_parts(
        &mut self,
        file: FileId,
        pattern: Value,
        actual: Value,
    ) -> Vec<(Value, Value)> {
        let zip = |this: &Self, patterns, actuals| {
            this.arena.items(patterns).into_iter().zip(this.arena.items(actuals)).collect()
        };
        let is_function = matches!(actual, Value::Function(..) | Value::Type(_));
        match (pattern, actual) {
            (Value::Union(parts) | Value::Both(parts), _) => {
                // In `T | Promise<T>` the bare parameter takes only what the others leave.
                let mut parts = self.arena.items(parts);
                parts.sort_by_key(|part| matches!(part, Value::Parameter(_)));
                parts.into_iter().map(|part| (part, actual)).collect()
            }
            (Value::Tuple(patterns), Value::Tuple(actuals)) => zip(self, patterns, actuals),
            (Value::External(_, inner), _) if self.simple_name(pattern) == Some("Class") => {
                // A string may name the class, and is not what is meant.
                let is_a_value = matches!(actual, Value::External(path, _)
                    if self.arena.node(path).step == Step::Instance && self.simple_name(actual) != Some("Class"));
                let meant = if is_a_value { Value::Unknown } else { self.instance_of(actual) };
                vec![(self.arena.item(inner, 0), meant)]
            }
            (Value::External(_, inner), _) if self.simple_name(pattern) == Some("Iterable") => {
                vec![(self.arena.item(inner, 0), self.element(file, actual))]
            }
            (Value::Function(..) | Value::Signature(_), _) => {
                self.matching_results(file, pattern, actual)
            }
            _ if is_function => self.matching_results(file, pattern, actual),
            (Value::Instance(_, patterns), _) => {
                let Some(Value::Instance(_, actuals)) = self.upcast(actual, pattern) else {
                    return Vec::new();
                };
                let pairs = self.arena.slice(patterns).chunks_exact(2);
                let actuals = self.arena.slice(actuals);
                pairs.filter_map(|pair| Some((pair[1], bound_to(actuals, pair[0])?))).collect()
            }
            (Value::External(_, patterns), _) => {
                match self.upcast(actual, pattern).unwrap_or(actual) {
                    Value::External(_, actuals) => zip(self, patterns, actuals),
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    fn matching_results(
        &mut self,
        file: FileId,
        pattern: Value,
        actual: Value,
    ) -> Vec<(Value, Value)> {
        let [pattern, actual] = [pattern, actual].map(|side| self.as_function(file, side));
        let wanted = self.result_of(pattern);
        // A function type that returns itself would be matched for ever.
        let is_simple = !matches!(wanted, Value::Function(..)) && self.is_open(wanted);
        if is_simple { vec![(wanted, self.result_of(actual))] } else { Vec::new() }
    }

    /// The bindings that `callee<A, B>(...)` states for `function`.
    pub(crate) fn stated_bindings(&mut self, file: FileId, callee: ExprId, function: Value) -> Few {
        let facts = self.shape(file);
        let stated = match &facts.exprs[callee.0 as usize] {
            Expr::Generic(_, stated) => facts.list(*stated),
            Expr::Index(_, index) if facts.semantics().index == Index::TypeOrCallArguments => {
                match facts.expr(*index) {
                    Expr::Tuple(stated) => facts.list(stated),
                    _ => std::slice::from_ref(index),
                }
            }
            _ => return Few::new(),
        };
        let parameters: Few = match function {
            Value::Function(owner, _) | Value::Type(owner) => {
                self.type_parameters(owner).into_iter().map(Value::Parameter).collect()
            }
            // The tables call a function's own variables T and U.
            _ => [b'T', b'U'].into_iter().map(Value::Variable).collect(),
        };
        let pairs = parameters.into_iter().zip(stated);
        pairs.flat_map(|(parameter, &ty)| [parameter, self.annotation(file, ty)]).collect()
    }
}
