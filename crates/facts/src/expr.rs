//! The reduced expression tree. Types are expressions too.
//!
//! An expression comes after its operands, and statements come in source order, so comparing two
//! [`ExprId`]s tells which comes first. Statements themselves are not kept: every expression of a
//! file is in one vector, and whoever wants all its calls reads that vector.

use serde::{Deserialize, Serialize};

use crate::{DeclId, ScopeId, Text};

/// An index into [`FileFacts::exprs`](crate::FileFacts::exprs).
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ExprId(pub u32);

impl ExprId {
    /// Absent, or not understood. Every file has [`Expr::Unknown`] in this place.
    pub const NONE: Self = Self(0);
    /// Later than every expression.
    pub const END: Self = Self(u32::MAX);

    /// This id, unless it is [`Self::NONE`].
    #[inline]
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// A list of expressions: the place of its length in [`FileFacts::lists`](crate::FileFacts::lists).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct List(pub u32);

impl List {
    /// The empty list, which every file has first.
    pub const EMPTY: Self = Self(0);
}

/// An expression or a type. Parentheses, `&`, `*`, `!` (non-null) and `satisfies` leave no trace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expr {
    /// Not understood.
    Unknown,
    /// A literal other than a string, with its source text.
    Literal(Literal, Text),
    /// A string, with its escapes worked out.
    Str(Text),
    /// A string made of parts: an f-string, a template literal, Rust's `format!` and `concat!`.
    Template(List),
    /// A name and the scope that it is written in. Python's and Rust's `self`, Go's receivers,
    /// primitive types and Rust's `Self`, `crate` and `super` are all plain names.
    Name(Text, ScopeId),
    /// `this`. Java's `Outer.this` is the member `this` of `Outer`.
    This(ScopeId),
    /// `super`, or Python's `super(...)`.
    Super(ScopeId),
    /// `object.name`, `object?.name` or `path::name`. Its line is the name's.
    Member(ExprId, Text),
    /// `object::name`, a method as a value. With no name, the first is a function's bare name.
    MethodRef(ExprId, Text),
    /// `object[index]`, where Python's and Go's `Base[A, B]` has a tuple as its index.
    Index(ExprId, ExprId),
    /// A call of the first with the arguments. A JSX element is a call with one object argument,
    /// and Java's `this(...)` and `super(...)` call [`Self::This`] and [`Self::Super`].
    Call(ExprId, List),
    /// `new Type(arguments)`. An anonymous class is a [`Self::Decl`] in the place of the type.
    New(ExprId, List),
    /// A keyword argument, an annotation's element, or an object's entry with a plain key.
    Named(Text, ExprId),
    /// An object's entry with a computed key.
    Pair(ExprId, ExprId),
    /// `...value`, `*value`, `**value` or Rust's `..value`.
    Spread(ExprId),
    /// An object, dictionary or struct literal, with its type if it names one.
    Object(ExprId, List),
    /// A list, set, array or comprehension: values of one type.
    Array(List),
    /// A tuple, a tuple type, or Go's several results.
    Tuple(List),
    /// A function, lambda, class or type literal written in place.
    Decl(DeclId),
    /// A binary operation.
    Binary(Operator, ExprId, ExprId),
    /// Any one of these: the branches of a conditional or `match`, or a union type.
    Choice(List),
    /// An operation on one value.
    Unary(Unary, ExprId),
    /// A value and the type that it is cast or asserted to.
    Cast(ExprId, ExprId),
    /// An assignment of the second to the first, which is a member, an index or a Go channel.
    /// An assignment to a name is a declaration instead.
    Assign(ExprId, ExprId),
    /// `Base<Arguments>`, as a type or as a callee. Go's `map[K]V` and `chan T` have the names
    /// `map` and `chan` as their base, and Rust's `Item = T` is a [`Self::Named`] argument.
    Generic(ExprId, List),
    /// `T[]`, `[]T` or `[T]`.
    ArrayOf(ExprId),
    /// All of these types: an intersection, or a sum of bounds.
    Both(List),
    /// `require("path")` or `import("path")`: an index into the file's imports.
    Module(u32),
}

impl Expr {
    /// The expressions directly inside this one: up to two by themselves, and a list.
    #[inline]
    pub fn operands(self) -> ([ExprId; 2], List) {
        const NONE: ExprId = ExprId::NONE;
        match self {
            Self::Template(list)
            | Self::Array(list)
            | Self::Tuple(list)
            | Self::Choice(list)
            | Self::Both(list) => ([NONE; 2], list),
            Self::Call(head, list)
            | Self::New(head, list)
            | Self::Object(head, list)
            | Self::Generic(head, list) => ([head, NONE], list),
            Self::Member(only, _)
            | Self::MethodRef(only, _)
            | Self::Named(_, only)
            | Self::Spread(only)
            | Self::Unary(_, only)
            | Self::ArrayOf(only) => ([only, NONE], List::EMPTY),
            Self::Index(left, right)
            | Self::Pair(left, right)
            | Self::Binary(_, left, right)
            | Self::Cast(left, right)
            | Self::Assign(left, right) => ([left, right], List::EMPTY),
            _ => ([NONE; 2], List::EMPTY),
        }
    }
}

/// The kinds of literal that overloads tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Literal {
    /// An integer.
    Int,
    /// Java's `1L`.
    Long,
    /// Java's `1f`.
    Float,
    /// Any other number with a fraction.
    Double,
    /// True or false.
    Bool,
    /// A character.
    Char,
    /// `null`, `undefined`, `None` or `nil`.
    Null,
    /// A regular expression.
    Regex,
}

/// The binary operators that say something about a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    /// `+`.
    Add,
    /// `%`, which formats strings in Python.
    Modulo,
    /// `||`, `??` or `or`: the first, or else the second.
    Or,
    /// `&&` or `and`.
    And,
    /// `|`, which is a union type in Python.
    Pipe,
    /// `==` or `===`.
    Equal,
    /// Any other comparison.
    Compare,
    /// Any other arithmetic.
    Arithmetic,
    /// The first unless it is null, or else the second, in a language whose `||` gives a truth value.
    Default,
}

/// Operations on one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unary {
    /// `await`.
    Await,
    /// Rust's `?`.
    Try,
    /// What a loop over the value yields, or what Go's `<-` receives.
    Element,
    /// The first variable of Go's `range`, or the key in PHP's `foreach`.
    Key,
    /// What Python's `with` binds.
    Enter,
    /// An instance of the type: what `except` binds.
    InstanceOf,
    /// The `n`th part of a destructured tuple or list, or of Go's several results.
    Part(u8),
    /// TypeScript's `typeof value`, as a type.
    TypeOf,
    /// Logical negation.
    Not,
    /// A value that a generator yields.
    Yield,
    /// With no operand, the type that its place expects: of `out var x`, and what `new()` makes.
    Expected,
}
