//! The one form that roadsign lowers every language to.
//!
//! A source file becomes [`FileFacts`]: scopes, declarations and a reduced expression tree, all
//! flat vectors with an index type each. A configuration file becomes a [`config::ConfigFile`].
//!
//! Invariant: facts depend on a file's bytes and its kind alone, never on its path or on another
//! file, so they are cached by content hash.

pub mod config;
mod decl;
mod expr;
mod file;
mod languages;
mod lookups;
mod offer;
mod outline;
mod published;
pub mod semantics;
mod text;

pub use decl::{
    Binding, Decl, DeclId, DeclKind, Flags, Import, Imported, Scope, ScopeId, ScopeKind, SymbolInfo,
};
pub use expr::{Expr, ExprId, List, Literal, Operator, Unary};
pub use file::{FileFacts, Header};
pub use lookups::Lookups;
pub use offer::{Offer, Offered};
pub use outline::Outline;
pub use published::Published;
pub use semantics::Semantics;
pub use text::{NameKey, Text, Texts};
