//! What an expression is worth.

use roadsign_facts::semantics::ImplicitFields;
use roadsign_facts::semantics::{Index, Namespaces};
use roadsign_facts::{
    DeclKind, Expr, ExprId, Flags, List, Literal, NameKey, Operator, Text, Unary,
};

use super::{Evaluator, Meaning, Space};
use crate::value::{Few, Name, Step};
use crate::{DeclRef, FileId, Value};

/// A long literal says no more about its elements' type than its start does.
const MOST_SAMPLED: usize = 8;

impl<'a> Evaluator<'a> {
    /// What an expression is, and the declaration that it names.
    pub fn evaluate(&mut self, file: FileId, expr: ExprId) -> Meaning {
        if expr == ExprId::NONE {
            return Meaning::default();
        }
        self.memoised(|memo| &mut memo.exprs, (file, expr), |this| this.work_out(file, expr))
    }

    /// What an expression means in `space`, or `None` for a name or member that does not exist.
    pub fn denote(&mut self, file: FileId, expr: ExprId, space: Space) -> Option<Meaning> {
        let (facts, meaning) = (self.shape(file), self.named_by(file, expr, space)?);
        Some(match facts.expr(expr) {
            _ if !facts.semantics().types_overload => meaning,
            Expr::Generic(_, arguments) => self.with_arity(meaning, facts.list(arguments).len()),
            _ => self.with_arity(meaning, 0),
        })
    }

    fn named_by(&mut self, file: FileId, expr: ExprId, space: Space) -> Option<Meaning> {
        match self.shape(file).expr(expr) {
            Expr::Name(text, scope) => {
                let name = self.name(file, text);
                self.lookup(file, scope, name, expr, space)
            }
            Expr::Member(object, text) => {
                let (receiver, name) = (self.receiver(file, object, space), self.name(file, text));
                let found = self.find_member(file, receiver.value, name, space);
                let known = found.filter(|it| !self.is_guess(it.value, name.text));
                known.or_else(|| self.attached(receiver, name)).or(found)
            }
            Expr::Generic(base, _) => self.deeper(|this| this.denote(file, base, space)),
            _ => Some(self.evaluate(file, expr)),
        }
    }

    /// What stands before the dot of a member that is wanted in `space`.
    pub(crate) fn receiver(&mut self, file: FileId, object: ExprId, space: Space) -> Meaning {
        if space == Space::Type {
            return self.deeper(|this| this.denote(file, object, space)).unwrap_or_default();
        }
        match self.evaluate(file, object) {
            // A Rust function has no members, but a module may share its name.
            Meaning { value: Value::Function(..), .. }
                if self.semantics(file).namespaces == Namespaces::FieldsApart =>
            {
                self.receiver(file, object, Space::Type)
            }
            // The static members of `Result<Shelf>` know its type arguments.
            Meaning { value: Value::Type(_), origin }
                if self.semantics(file).types_overload
                    && matches!(self.shape(file).expr(object), Expr::Generic(..)) =>
            {
                Meaning { value: self.annotation(file, object), origin }
            }
            meaning => meaning,
        }
    }

    fn work_out(&mut self, file: FileId, expr: ExprId) -> Meaning {
        let facts = self.shape(file);
        let value = match facts.expr(expr) {
            Expr::Name(..) | Expr::Member(..) | Expr::Generic(..) => {
                return self.denote(file, expr, Space::Value).unwrap_or_default();
            }
            Expr::MethodRef(function, Text::EMPTY) => {
                return self.denote(file, function, Space::Call).unwrap_or_default();
            }
            Expr::MethodRef(object, text) => {
                let (receiver, name) = (self.evaluate(file, object).value, self.name(file, text));
                if name.text == "new" {
                    return self.evaluate(file, object);
                }
                return self.find_member(file, receiver, name, Space::Call).unwrap_or_default();
            }
            Expr::Decl(decl) => return self.meaning_of(DeclRef { file, decl }, Space::Value),
            Expr::Module(import) => {
                let import = &facts.imports[import as usize];
                return self
                    .resolver(file)
                    .import(self, file, import, Space::Value)
                    .unwrap_or_default();
            }
            Expr::Named(_, value) | Expr::Assign(_, value) => return self.evaluate(file, value),
            Expr::Call(..) | Expr::New(..) => return self.call_result(file, expr),
            Expr::Cast(value, ty) => match self.resolver(file).cast(self, file, value, ty) {
                Value::Unknown => return self.evaluate(file, value),
                cast => cast,
            },
            Expr::Index(object, index) => return self.indexed(file, object, index),
            Expr::Unknown | Expr::Pair(..) | Expr::Both(_) => Value::Unknown,
            Expr::Literal(literal, _) => self.literal(file, literal),
            Expr::Str(_) | Expr::Template(_) => self.string(file),
            Expr::This(scope) => self.this(file, scope),
            Expr::Super(scope) => match self.this(file, scope) {
                Value::Parameter(class) | Value::Type(class) => Value::Super(class),
                _ => Value::Unknown,
            },
            Expr::Spread(values) => {
                let values = self.evaluate(file, values).value;
                self.element(file, values)
            }
            Expr::Object(ty, _) if ty != ExprId::NONE => self.annotation(file, ty),
            Expr::Object(..) if facts.semantics().elides_literal_types => self.expected(file, expr),
            Expr::Object(..) => Value::Object(file, expr),
            Expr::ArrayOf(_) => self.annotation(file, expr),
            Expr::Array(items) => {
                let element = self.any_of(file, items);
                self.array_of(file, element)
            }
            Expr::Tuple(items) => {
                let items = facts.list(items).iter().take(MOST_SAMPLED);
                let items: Few = items.map(|&item| self.evaluate(file, item).value).collect();
                Value::Tuple(self.arena.list(&items))
            }
            Expr::Choice(branches) => self.any_of(file, branches),
            Expr::Binary(operator, left, right) => return self.binary(file, operator, left, right),
            Expr::Unary(Unary::Expected, _) => self.expected(file, expr),
            Expr::Unary(operator, operand) => self.unary(file, operator, operand),
        };
        value.into()
    }

    fn any_of(&mut self, file: FileId, list: List) -> Value {
        let items = self.shape(file).list(list).iter().take(MOST_SAMPLED);
        let values: Few = items.map(|&item| self.evaluate(file, item).value).collect();
        if !self.semantics(file).is_dynamic {
            // All branches have one type, so the first that is known will do.
            let known = values.iter().find(|value| !matches!(value, Value::Unknown | Value::Null));
            return known.copied().unwrap_or_default();
        }
        self.arena.union(&values)
    }

    fn literal(&mut self, file: FileId, literal: Literal) -> Value {
        let name = match literal {
            Literal::Null => return Value::Null,
            Literal::Int => "int",
            Literal::Long => "long",
            Literal::Float => "float",
            Literal::Double => "double",
            Literal::Bool => "boolean",
            Literal::Char => "char",
            Literal::Regex => "RegExp",
        };
        self.builtin(file, name, &[])
    }

    fn binary(&mut self, file: FileId, operator: Operator, left: ExprId, right: ExprId) -> Meaning {
        let is_dynamic = self.semantics(file).is_dynamic;
        let value = match operator {
            Operator::Or if is_dynamic => {
                let (left, right) = (self.evaluate(file, left), self.evaluate(file, right));
                let value = self.arena.union(&[left.value, right.value]);
                return Meaning { value, origin: left.origin };
            }
            Operator::Default => match self.evaluate(file, left).value {
                Value::Unknown | Value::Null => self.evaluate(file, right).value,
                known => known,
            },
            Operator::And if is_dynamic => self.evaluate(file, right).value,
            Operator::Or | Operator::And | Operator::Equal | Operator::Compare => {
                self.literal(file, Literal::Bool)
            }
            Operator::Add | Operator::Modulo | Operator::Pipe | Operator::Arithmetic => {
                let sides = [left, right].map(|side| self.evaluate(file, side).value);
                self.arithmetic(file, operator, sides)
            }
        };
        value.into()
    }

    fn arithmetic(&mut self, file: FileId, operator: Operator, [left, right]: [Value; 2]) -> Value {
        let string = self.string(file);
        let is_string = |value| self.simple_name(value) == self.simple_name(string);
        if is_string(left) || operator == Operator::Add && is_string(right) {
            return string;
        }
        let width = |value| {
            let name = self.simple_name(value).unwrap_or_default();
            ["long", "float", "double"].iter().position(|&wide| wide == name)
        };
        match left {
            _ if width(right) > width(left) => right,
            // Python lets a type define what its operators give.
            Value::Instance(..) | Value::Parameter(_) if self.semantics(file).is_dynamic => {
                Value::Unknown
            }
            _ if matches!(self.simple_name(left), Some("byte" | "short" | "char")) => {
                self.literal(file, Literal::Int)
            }
            _ => left,
        }
    }

    fn unary(&mut self, file: FileId, operator: Unary, operand: ExprId) -> Value {
        if operator == Unary::InstanceOf {
            return match self.annotation(file, operand) {
                Value::Tuple(types) => self.arena.union(&self.arena.items(types)),
                instance => instance,
            };
        }
        let value = self.evaluate(file, operand).value;
        match operator {
            Unary::Await => self.awaited(file, value),
            Unary::Try => self.operated(file, value, &["?"]).unwrap_or_default(),
            Unary::Element => self.element(file, value),
            Unary::Key => self.operated(file, value, &["key"]).unwrap_or_default(),
            Unary::Enter => {
                self.operated(file, value, &["__enter__", "__aenter__"]).unwrap_or(value)
            }
            Unary::Part(at) => self.part(file, value, at.into()),
            Unary::Not => self.literal(file, Literal::Bool),
            Unary::TypeOf => value,
            Unary::Yield => self.builtin(file, "Generator", &[value]),
            Unary::InstanceOf | Unary::Expected => Value::Unknown,
        }
    }

    /// The result of the first of these operations that `value` has: a library table's entry, or
    /// a method that the language calls for it.
    pub(crate) fn operated(
        &mut self,
        file: FileId,
        value: Value,
        names: &[&'static str],
    ) -> Option<Value> {
        if let Value::Union(parts) = value {
            let parts = self.arena.items(parts).into_iter();
            let results: Few = parts.filter_map(|part| self.operated(file, part, names)).collect();
            return (!results.is_empty()).then(|| self.arena.union(&results));
        }
        names.iter().find_map(|&name| {
            let member = self.find_member(file, value, Name::new(name), Space::Call)?;
            match member.value {
                Value::Function(..) if name.starts_with("__") || name == "[]" => {
                    Some(self.result_of(member.value))
                }
                found if self.is_guess(found, name) => None,
                found => Some(found),
            }
        })
    }

    pub(crate) fn awaited(&mut self, file: FileId, value: Value) -> Value {
        match value {
            Value::Union(parts) => {
                let parts = self.arena.items(parts).into_iter();
                let results: Few = parts.map(|part| self.awaited(file, part)).collect();
                self.arena.union(&results)
            }
            _ => self.operated(file, value, &["await"]).unwrap_or(value),
        }
    }

    /// What a loop over `value` yields.
    pub fn element(&mut self, file: FileId, value: Value) -> Value {
        if let Value::Tuple(items) = value {
            return self.arena.union(&self.arena.items(items));
        }
        let iterator = self.operated(file, value, &["__iter__", "__aiter__"]).unwrap_or(value);
        self.operated(file, iterator, &["for", "__next__", "__anext__"]).unwrap_or_default()
    }

    fn part(&mut self, file: FileId, value: Value, at: usize) -> Value {
        match value {
            Value::Tuple(items) => self.arena.item(items, at),
            Value::Union(parts) => {
                let parts = self.arena.items(parts).into_iter();
                let results: Few = parts.map(|part| self.part(file, part, at)).collect();
                self.arena.union(&results)
            }
            Value::Instance(record, bindings)
                if self.semantics(file).implicit_fields == Some(ImplicitFields::Components) =>
            {
                let mut fields = self.members_of_kind(record, DeclKind::Field);
                fields.retain(|&mut it| self.decl(it).flags.contains(Flags::IMPLICIT));
                let component = fields.get(at).map(|&it| self.meaning_of(it, Space::Value));
                self.substitute(component.unwrap_or_default().value, bindings)
            }
            Value::External(_, held)
                if self.simple_name(value).is_some_and(|it| {
                    self.resolver(file).library().tuples.has(NameKey::of(it))
                }) =>
            {
                self.arena.item(held, at)
            }
            // Go's `value, ok := ...` and `value, err := ...` of a library.
            _ if self.semantics(file).several_results => {
                if at == 0 {
                    value
                } else {
                    Value::Unknown
                }
            }
            _ => self.element(file, value),
        }
    }

    fn indexed(&mut self, file: FileId, object: ExprId, index: ExprId) -> Meaning {
        let (facts, receiver) = (self.shape(file), self.evaluate(file, object));
        match (receiver.value, facts.expr(index)) {
            // Type arguments, in Python and Go.
            (Value::Type(_) | Value::Function(..), _)
                if facts.semantics().index != Index::Member =>
            {
                return receiver;
            }
            (Value::External(path, known), _)
                if !known.is_empty() && self.arena.node(path).step == Step::Name =>
            {
                return receiver;
            }
            (Value::Tuple(items), Expr::Literal(Literal::Int, text)) => {
                return self.arena.item(items, facts.text(text).parse().unwrap_or(0)).into();
            }
            (_, Expr::Str(text)) if facts.semantics().index == Index::Member => {
                let name = self.name(file, text);
                let member = self.find_member(file, receiver.value, name, Space::Value);
                if let Some(member) = member.filter(|member| member.origin.is_some()) {
                    return member;
                }
            }
            _ => {}
        }
        self.item_of(file, receiver.value).into()
    }

    /// What indexing `value` gives.
    pub(crate) fn item_of(&mut self, file: FileId, value: Value) -> Value {
        match value {
            Value::Object(file, expr) => self.any_entry(file, expr),
            Value::Tuple(_) => self.element(file, value),
            _ => self.operated(file, value, &["__getitem__", "[]"]).unwrap_or_default(),
        }
    }
}
