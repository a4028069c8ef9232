//! What a type expression says about a value.

use roadsign_facts::semantics::Index;
use roadsign_facts::{DeclKind, Expr, ExprId, Literal, NameKey, Operator, Unary};

use super::{Evaluator, Meaning, Space};
use crate::value::{Few, Name, Path, Step, Values};
use crate::{DeclRef, FileId, Value};

impl<'a> Evaluator<'a> {
    /// An instance of the type that `expr` spells.
    pub fn annotation(&mut self, file: FileId, expr: ExprId) -> Value {
        if expr == ExprId::NONE {
            return Value::Unknown;
        }
        self.memoised(|memo| &mut memo.annotations, (file, expr), |this| this.spelled(file, expr))
    }

    fn annotations(&mut self, file: FileId, exprs: &[ExprId]) -> Few {
        exprs.iter().map(|&expr| self.annotation(file, expr)).collect()
    }

    fn spelled(&mut self, file: FileId, expr: ExprId) -> Value {
        let facts = self.shape(file);
        match facts.expr(expr) {
            Expr::Name(..) | Expr::Member(..) => self.applied(file, expr, &[]),
            Expr::Generic(base, arguments) => self.applied(file, base, facts.list(arguments)),
            Expr::Index(object, index) if facts.semantics().index == Index::Member => {
                self.indexed_type(file, object, index)
            }
            Expr::Index(base, index) => match facts.expr(index) {
                Expr::Tuple(arguments) => self.applied(file, base, facts.list(arguments)),
                _ => self.applied(file, base, &[index]),
            },
            Expr::ArrayOf(element) => {
                let element = self.annotation(file, element);
                self.array_of(file, element)
            }
            Expr::Choice(types) => {
                let types = self.annotations(file, facts.list(types));
                self.arena.union(&types)
            }
            Expr::Binary(Operator::Pipe, left, right) => {
                let types = self.annotations(file, &[left, right]);
                self.arena.union(&types)
            }
            Expr::Both(types) => {
                let types = self.annotations(file, facts.list(types));
                Value::Both(self.arena.list(&types))
            }
            Expr::Tuple(types) | Expr::Array(types) => {
                let types = self.annotations(file, facts.list(types));
                Value::Tuple(self.arena.list(&types))
            }
            Expr::Named(_, ty) | Expr::Spread(ty) => self.annotation(file, ty),
            Expr::Decl(decl) => {
                let meaning = self.meaning_of(DeclRef { file, decl }, Space::Type);
                self.instantiated(file, meaning, &[])
            }
            Expr::Unary(Unary::TypeOf, value) => self.evaluate(file, value).value,
            Expr::Literal(Literal::Null, _) => Value::Null,
            Expr::This(_) | Expr::Str(_) | Expr::Template(_) | Expr::Literal(..) => {
                self.evaluate(file, expr).value
            }
            // A base that a call gives: a mixin, or `declarative_base()`.
            Expr::Call(..) => {
                let base = self.evaluate(file, expr).value;
                self.instance_of(base)
            }
            _ => Value::Unknown,
        }
    }

    /// TypeScript's `Type["member"]` and `Type[number]`.
    fn indexed_type(&mut self, file: FileId, object: ExprId, index: ExprId) -> Value {
        let object = self.annotation(file, object);
        let key = self.key_of(file, index).unwrap_or_else(|| self.annotation(file, index));
        self.indexed_by(file, object, key)
    }

    /// The member of `object` under `key`, or the question itself while either is a parameter.
    pub(crate) fn indexed_by(&mut self, file: FileId, object: Value, key: Value) -> Value {
        match key {
            Value::Parameter(_) => {
                let module = Value::Module(DeclRef::module(file));
                Value::Indexed(self.arena.list(&[object, key, module]))
            }
            Value::Key(key) => {
                let member = self.find_member(file, object, Name { text: "", key }, Space::Value);
                let declared = member.filter(|member| member.origin.is_some());
                declared.map_or_else(|| self.item_of(file, object), |member| member.value)
            }
            _ => self.item_of(file, object),
        }
    }

    /// The member's name that a string or an enum member stands for in TypeScript.
    pub(crate) fn key_of(&mut self, file: FileId, expr: ExprId) -> Option<Value> {
        let facts = self.shape(file);
        match facts.expr(expr) {
            _ if facts.semantics().index != Index::Member => None,
            Expr::Str(text) => Some(Value::Key(facts.key(text))),
            Expr::Member(..) => {
                let member = self.evaluate(file, expr).origin?;
                let owner = self.container(member);
                let parts = [self.name_of(owner).text, ".", self.name_of(member).text, "]"];
                let key = parts.into_iter().fold(NameKey::of("["), NameKey::then);
                (self.decl(member).kind == DeclKind::Variant).then_some(Value::Key(key))
            }
            _ => None,
        }
    }

    fn applied(&mut self, file: FileId, base: ExprId, arguments: &[ExprId]) -> Value {
        let Some(meaning) = self.denote(file, base, Space::Type) else { return Value::Unknown };
        if let (Value::External(path, _), Expr::Name(_, scope)) =
            (meaning.value, self.shape(file).expr(base))
            && self.arena.node(path).name.text == "Self"
        {
            return self.this(file, scope);
        }
        let (meaning, arguments) =
            (self.with_arity(meaning, arguments.len()), self.annotations(file, arguments));
        self.instantiated(file, meaning, &arguments)
    }

    fn instantiated(&mut self, file: FileId, ty: Meaning, arguments: &[Value]) -> Value {
        if let Some(alias) =
            ty.origin.and_then(|origin| self.resolver(origin.file).aliased_type(self, origin))
        {
            return alias;
        }
        match ty.value {
            Value::Type(named) => {
                let named = self.resolver(named.file).described_by(self, named).unwrap_or(named);
                let bindings = self.bind_positionally(named, arguments);
                let decl = self.decl(named);
                if decl.kind != DeclKind::Alias {
                    return Value::Instance(named, bindings);
                }
                let aliased = self.annotation(named.file, decl.ty);
                self.substitute(aliased, bindings)
            }
            Value::External(path, _) if self.arena.node(path).step == Step::Name => {
                self.external_type(file, path, arguments)
            }
            Value::Union(types) => {
                let types = self.arena.items(types).into_iter();
                let instances: Few =
                    types.map(|ty| self.instantiated(file, ty.into(), arguments)).collect();
                self.arena.union(&instances)
            }
            already_an_instance => already_an_instance,
        }
    }

    fn external_type(&mut self, file: FileId, path: Path, arguments: &[Value]) -> Value {
        let (name, library) = (self.arena.node(path).name, self.resolver(file).library());
        let first = arguments.first().copied().unwrap_or_default();
        if library.opaque.has(name.key) {
            return Value::Unknown;
        }
        if library.transparent.has(name.key) {
            return first;
        }
        self.resolver(file).special_type(self, file, name.text, arguments).unwrap_or_else(|| {
            Value::External(self.arena.called(path, Step::Instance), self.arena.list(arguments))
        })
    }

    /// An instance of a value that is a type. Anything else stays as it is.
    pub fn instance_of(&mut self, ty: Value) -> Value {
        match ty {
            Value::Type(class) if self.decl(class).kind == DeclKind::Alias => {
                self.instantiated(class.file, ty.into(), &[])
            }
            Value::Type(class) => Value::Instance(class, Values::EMPTY),
            Value::External(path, _) if self.arena.node(path).step == Step::Name => {
                Value::External(self.arena.called(path, Step::Instance), Values::EMPTY)
            }
            Value::External(_, arguments) if self.simple_name(ty) == Some("Class") => {
                self.arena.item(arguments, 0)
            }
            other => other,
        }
    }
}
