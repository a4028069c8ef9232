//! A file in parts, so that an edit concerns only those who read the part that it changed.

use roadsign_model::LocalKey;
use serde::{Deserialize, Serialize};

use crate::{Decl, DeclId, DeclKind, FileFacts, Flags, NameKey, ScopeId};

/// Hashes of a file's source, none of which depends on where its part stands.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// All that lies outside function bodies, in order: each item under its
    /// [name](FileFacts::item_name), and what stands between items under [`Self::BETWEEN`].
    pub items: Vec<(NameKey, u64)>,
    /// Each outermost function body under its function's key, in the order of [`Decl::unit`].
    pub bodies: Vec<(LocalKey, u64)>,
}

impl Outline {
    /// The name of imports, statements and all else that a reader meets without asking for it.
    pub const BETWEEN: NameKey = NameKey::of("");
}

impl FileFacts {
    /// The name by which other files find a top-level type, function, variable or `impl` block.
    #[inline]
    pub fn item_name(&self, decl: &Decl) -> Option<NameKey> {
        use DeclKind::*;
        match decl.kind {
            _ if decl.scope != ScopeId::MODULE || decl.unit != 0 => None,
            Class | Interface | Enum | Function | Variable => {
                decl.flags.contains(Flags::SYMBOL).then(|| self.key(decl.name))
            }
            // A block for a type parameter is for every type.
            Impl => self
                .last_name(decl.ty)
                .map(|name| self.key(name))
                .filter(|&name| self.bound(decl.inner, name).is_empty()),
            _ => None,
        }
    }

    /// The name of the item that a declaration is, or is written in.
    pub fn item_around(&self, mut id: DeclId) -> Option<NameKey> {
        loop {
            let decl = self.decl(id);
            match self.symbol(id).map_or(self.scope(decl.scope).owner, |info| info.owner) {
                owner if owner == DeclId::MODULE || owner >= id => return self.item_name(decl),
                owner => id = owner,
            }
        }
    }
}
