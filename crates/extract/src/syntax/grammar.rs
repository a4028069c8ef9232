//! Tables from a grammar's numeric node kinds and fields to ours, built once from their names.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tree_sitter::Language;

use super::{Slot, Tokens, table};

/// The bytes of source after which a grammar is unpacked. An edit seldom has so many.
const UNPACK_AFTER: usize = 200_000;

/// The kinds of node that one front end tells apart. [`kinds!`] implements it.
pub(crate) trait NodeKind: Copy + Eq + Send + Sync + 'static {
    const ABSENT: Self;
    const ERROR: Self;
    /// The subtree of an absent node.
    const NOWHERE: &'static [Slot<Self>];

    /// What becomes of the grammar's named node `name`.
    fn role(name: &str) -> Role<Self>;

    /// The kind of leaf that a keyword is kept as, where the grammar gives an operand no name.
    fn keyword(name: &str) -> Option<Self>;
}

/// What becomes of a node when the tree is copied.
#[derive(Clone, Copy)]
pub(crate) enum Role<K> {
    /// It leaves only these bits on its parent, if any.
    Token(Tokens),
    Comment,
    /// It is kept without its children.
    Leaf(K),
    Inner(K),
}

/// Defines a front end's `Kind`. A named node that is not listed is kept as `Kind::Other`.
macro_rules! kinds {
    (
        dropped { $($dropped:literal),* $(,)? }
        leaves { $($leaf:ident = $($leaf_name:literal)|+,)* }
        inner { $($inner:ident = $($inner_name:literal)|+,)* }
        $(keywords { $($keyword:ident = $keyword_name:literal,)* })?
    ) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Kind { Absent, Error, Other, $($leaf,)* $($inner,)* $($($keyword,)*)? }

        impl $crate::syntax::NodeKind for Kind {
            const ABSENT: Self = Self::Absent;
            const ERROR: Self = Self::Error;
            const NOWHERE: &'static [$crate::syntax::Slot<Self>] =
                &[$crate::syntax::Slot::absent(Self::Absent)];

            fn role(name: &str) -> $crate::syntax::Role<Self> {
                use $crate::syntax::{Role, Tokens};
                match name {
                    $($dropped)|* => Role::Token(Tokens::empty()),
                    $($($leaf_name)|+ => Role::Leaf(Self::$leaf),)*
                    $($($inner_name)|+ => Role::Inner(Self::$inner),)*
                    _ => Role::Inner(Self::Other),
                }
            }

            fn keyword(name: &str) -> Option<Self> {
                let all: &[(&str, Self)] = &[$($(($keyword_name, Self::$keyword),)*)?];
                all.iter().find(|(word, _)| *word == name).map(|&(_, kind)| kind)
            }
        }
    };
}
pub(crate) use kinds;

macro_rules! fields {
    ($($field:ident = $($name:literal)|+,)*) => {
        /// The place of a node in its parent. Names that grammars use for one thing are merged.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Field { None, Other, $($field,)* }

        impl Field {
            fn named(name: &str) -> Self {
                match name {
                    $($($name)|+ => Self::$field,)*
                    _ => Self::Other,
                }
            }
        }
    };
}

fields! {
    Alias = "alias",
    Alternative = "alternative",
    Arguments = "arguments" | "superclasses",
    Block = "block",
    Body = "body" | "consequence" | "definition" | "declaration",
    Bounds = "bounds" | "constraint",
    Condition = "condition" | "guard",
    Default = "default_value",
    Dimensions = "dimensions",
    Function = "function" | "constructor" | "macro" | "method",
    Index = "index" | "subscript",
    Initializer = "initializer" | "init",
    Key = "key",
    Left = "left",
    Name = "name" | "property" | "attribute" | "field",
    Object = "object" | "operand" | "scope" | "module" | "package" | "array",
    Parameters = "parameters" | "parameter",
    Path = "path" | "source" | "module_name",
    Pattern = "pattern",
    Receiver = "receiver",
    Result = "return_type" | "result" | "returns",
    Right = "right",
    Trait = "trait",
    Type = "type" | "element",
    TypeArguments = "type_arguments",
    TypeParameters = "type_parameters",
    Value = "value" | "argument" | "subject" | "default_type",
}

/// A tree-sitter grammar with its tables.
pub(crate) struct Grammar<K> {
    pub(super) published: Language,
    unpacked: OnceLock<Language>,
    bytes_parsed: AtomicUsize,
    roles: Vec<Role<K>>,
    fields: Vec<Field>,
}

impl<K: NodeKind> Grammar<K> {
    pub fn new(language: impl Into<Language>) -> Self {
        let language: Language = language.into();
        let role = |id| match language.node_kind_for_id(id).unwrap_or_default() {
            name if !language.node_kind_is_named(id) => {
                K::keyword(name).map_or(Role::Token(Tokens::named(name)), Role::Leaf)
            }
            name if name.ends_with("comment") => Role::Comment,
            name => K::role(name),
        };
        let field = |id| language.field_name_for_id(id).map_or(Field::None, Field::named);
        let roles = (0..language.node_kind_count() as u16).map(role).collect();
        let fields = (0..=language.field_count() as u16).map(field).collect();
        let (unpacked, bytes_parsed) = Default::default();
        Self { published: language, unpacked, bytes_parsed, roles, fields }
    }

    /// The form of it that is the quickest for so many more bytes. All make the same trees.
    pub(super) fn for_parsing(&self, bytes: usize) -> &Language {
        match self.bytes_parsed.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes) {
            ..UNPACK_AFTER => &self.published,
            _ => self.unpacked.get_or_init(|| table::unpacked(&self.published)),
        }
    }

    #[inline]
    pub(super) fn role(&self, kind_id: u16) -> Role<K> {
        self.roles.get(usize::from(kind_id)).copied().unwrap_or(Role::Inner(K::ERROR))
    }

    #[inline]
    pub(super) fn field(&self, field_id: u16) -> Field {
        self.fields[usize::from(field_id)]
    }
}
