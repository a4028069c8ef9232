//! Declarations, the scopes that hold them, and imports.

use roadsign_model::{Lines, LocalKey};
use serde::{Deserialize, Serialize};

use crate::{ExprId, List, Text};

/// An index into [`FileFacts::decls`](crate::FileFacts::decls). Owners come before their contents.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct DeclId(pub u32);

impl DeclId {
    /// The file's own module.
    pub const MODULE: Self = Self(0);
}

/// An index into [`FileFacts::scopes`](crate::FileFacts::scopes).
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ScopeId(pub u32);

impl ScopeId {
    /// The file's top level.
    pub const MODULE: Self = Self(0);
}

/// Anything that binds a name, and every function or type even without one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decl {
    /// Its name; empty for a lambda, an anonymous class or an `impl` block.
    pub name: Text,
    /// What it is.
    pub kind: DeclKind,
    /// Its modifiers.
    pub flags: Flags,
    /// The scope that it is declared in.
    pub scope: ScopeId,
    /// The scope that it opens, or [`ScopeId::MODULE`] if it opens none. A function's holds its
    /// type parameters and parameters; a type's holds its type parameters and members.
    pub inner: ScopeId,
    /// Its annotated type; a function's return type; what an alias stands for; a type parameter's
    /// bound; the type that an `impl` block is for.
    pub ty: ExprId,
    /// Its initial or default value. A function's is an [`Expr::Choice`](crate::Expr::Choice) of
    /// all that it returns. A destructured name's is the member or part that it takes.
    pub value: ExprId,
    /// Its decorators, annotations or attributes: each a name, a member or a call.
    pub decorators: List,
    /// The first expression that sees it: the next one after its value.
    pub from: ExprId,
    /// The first expression after the branch or loop that it stands in, or [`ExprId::END`]. Past
    /// this a reassignment may or may not have happened, and a narrowing has ended.
    pub until: ExprId,
    /// The outermost function body that it is written in, counted from 1, or 0 outside all bodies.
    pub unit: u32,
    /// For an import, its index in the file's imports. For a type, function, `impl` block or other
    /// symbol, its index in the file's symbols. Otherwise [`Self::NO_DETAIL`].
    pub detail: u32,
}

impl Decl {
    /// The `detail` of locals, parameters and reassignments.
    pub const NO_DETAIL: u32 = u32::MAX;
}

/// What a declaration is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclKind {
    /// The file itself, a TypeScript namespace or a Rust `mod`.
    Module,
    /// A class, struct or record, or a Go type defined from another, which is its `ty`.
    Class,
    /// An interface, trait or annotation type, or a TypeScript type literal.
    Interface,
    /// An enum.
    Enum,
    /// A type alias, or a Rust associated type.
    Alias,
    /// A Rust `impl` block, with its trait under `implements`. Each Go method has one of its own
    /// around it, for its receiver's type.
    Impl,
    /// A function, lambda or function type. `const f = () => ...` is a function named `f`.
    Function,
    /// A method of a type or of an object literal.
    Method,
    /// A constructor, Python's `__init__` included.
    Constructor,
    /// A field. Tuple fields are named `0`, `1` and so on.
    Field,
    /// An enum's member. A Rust variant's fields are in its inner scope, and a Java constant's
    /// value is a `new` of its enum or of its anonymous body.
    Variant,
    /// A variable or constant; a symbol only at the top level of a module.
    Variable,
    /// A parameter.
    Parameter,
    /// A type parameter.
    TypeParameter,
    /// A later assignment to a variable, or through `self` or `this` into a field. It is bound in
    /// the scope of what it assigns to.
    Reassignment,
    /// A test such as `isinstance` gives the name the type `ty` between `from` and `until`.
    Narrowing,
    /// A name that an import binds.
    Import,
    /// A JavaScript export with no declaration of its own, bound as `export NAME` so that it hides
    /// no local name: `export { a as b }`, `export default x`, `export { a } from`, `exports.a = x`.
    /// `module.exports = x` and `export = x` are bound as `export =`.
    Export,
}

bitflags::bitflags! {
    /// A declaration's modifiers.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Flags: u32 {
        /// It is a node of the graph.
        const SYMBOL = 1;
        /// It has JavaScript's `export`, Rust's `pub`, or Java's `public` or `protected`.
        const EXPORTED = 1 << 1;
        /// It belongs to the type and not to an instance. Also Python's `@staticmethod`.
        const STATIC = 1 << 2;
        /// It has no body: abstract, an overload's signature, a function type, or `mod name;`.
        const BODILESS = 1 << 3;
        /// It is `async`.
        const ASYNC = 1 << 4;
        /// Reading it calls it: a getter or a Python property.
        const GETTER = 1 << 5;
        /// Assigning to it calls it.
        const SETTER = 1 << 6;
        /// It is the parameter that holds the receiver: `self`, `cls` or Go's receiver.
        const RECEIVER = 1 << 7;
        /// It is a parameter that takes all remaining arguments; its `ty` is the list's in
        /// TypeScript and one element's elsewhere.
        const VARIADIC = 1 << 8;
        /// It is Python's `**kwargs`.
        const KEYWORDS = 1 << 9;
        /// It is a parameter or field marked `?`.
        const OPTIONAL = 1 << 10;
        /// It is private.
        const PRIVATE = 1 << 11;
        /// It is `const`, `final` or `readonly`.
        const FINAL = 1 << 12;
        /// It is a lambda that sees the `this` around it.
        const ARROW = 1 << 13;
        /// It is a method of both the type and its instances, or the `cls` of a Python class method.
        const CLASS_METHOD = 1 << 14;
        /// It is a field that stands for more: a record's component, a constructor's parameter
        /// property, or a field that Go embeds.
        const IMPLICIT = 1 << 15;
        /// It is a trait or a module, whose methods are mixed into the types that list it.
        const MIXIN = 1 << 16;
        /// It is a type that may have more declarations, in any file: partial, or open to reopening.
        const PARTIAL = 1 << 17;
        /// It is a function that is called as a member of its [`Self::RECEIVER`]'s type.
        const EXTENSION = 1 << 18;
        /// It is a field or a getter that a subtype can override.
        const PROPERTY = 1 << 19;
        /// It is exported to subtypes alone.
        const PROTECTED = 1 << 20;
    }
}

/// What only symbols, types and functions have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SymbolInfo {
    /// Its share of its id, hashed from its qualified name and its place among namesakes.
    /// Lambdas have one too, since a route's inline handler becomes a symbol.
    pub key: LocalKey,
    /// The first line, decorators included and doc comment not.
    pub first_line: u32,
    /// The line of the name, or where an unnamed function starts.
    pub line: u32,
    /// The last line of the signature.
    pub signature_end: u32,
    /// The last line.
    pub end_line: u32,
    /// Its doc comment or docstring.
    pub doc: Option<Lines>,
    /// The declaration that it is written in: the nearest one with a [`SymbolInfo`].
    pub owner: DeclId,
    /// For a function, the unit that its body is or lies in; 0 where it has no body.
    pub body_unit: u32,
    /// Its bases, supertraits or embedded interfaces. Python's `metaclass=` is a named entry.
    pub extends: List,
    /// The interfaces or the trait that it implements.
    pub implements: List,
    /// The dotted namespace that it is [published](crate::Published) in, if it is.
    pub namespace: Text,
}

/// A region in which names are bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    /// What opened it.
    pub kind: ScopeKind,
    /// The scope around it; the top level is its own parent.
    pub parent: ScopeId,
    /// The module, type or function that opened it, or that it is a block of.
    pub owner: DeclId,
    /// Where its bindings end in the file's bindings. They start where the last scope's end.
    pub bindings_end: u32,
}

/// What opened a scope.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    /// A file, namespace or `mod`.
    Module,
    /// A type, an `impl` block or a Rust variant.
    Type,
    /// A function: its parameters, and the locals of its outermost block.
    Function,
    /// An inner block or a comprehension.
    Block,
    /// The name of an attribute, which may leave out the ending of its class's.
    Mark,
}

/// A name in a scope.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    /// The name.
    pub name: Text,
    /// What it is bound to.
    pub decl: DeclId,
    /// The [`NameKey::rank`](crate::NameKey::rank) of the name, so that a search need not look it up.
    pub rank: u16,
}

/// One thing that a file imports.
///
/// | source | `module` | `what` | bound as |
/// |---|---|---|---|
/// | `import a.b` | `a.b` | `Root` | `a` |
/// | `from ..a import b as c` | `..a` | `Name(b)` | `c` |
/// | `import d from "./a"` | `./a` | `Name(default)` | `d` |
/// | `export * from "./a"` | `./a` | `All` | nothing |
/// | `import a.b.C;`, `import static a.B.c;` | `a.b`, `a.B` | `Name(C)`, `Name(c)` | `C`, `c` |
/// | Go's `import "a/b"` | `a/b` | `Module` | nothing: the package names itself |
/// | `use a::b::C;`, `use a;` | `a::b`, empty | `Name(C)`, `Name(a)` | `C`, `a` |
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// The module as it is written.
    pub module: Text,
    /// What is taken from it.
    pub what: Imported,
    /// The scope that the import stands in.
    pub scope: ScopeId,
    /// Whether a declaration binds it to a name.
    pub bound: bool,
    /// The line of the imported name, or of the statement.
    pub line: u32,
}

/// What an import takes from a module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Imported {
    /// The module itself.
    Module,
    /// The first package on the module's path.
    Root,
    /// One name.
    Name(Text),
    /// Every name.
    All,
    /// Every name, because the file's code stands in that namespace.
    Namespace,
}
