//! Small indexes of a file, for the questions that each of its many readers would scan it for.

use serde::{Deserialize, Serialize};

use crate::{DeclId, DeclKind, Expr, FileFacts, Header, NameKey};

/// They follow from the rest of the facts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lookups {
    /// Sorted.
    about_types: Box<[(NameKey, DeclId)]>,
    /// Sorted.
    assigned_members: Box<[NameKey]>,
}

impl Lookups {
    /// Those of a file whose bindings are sorted.
    pub fn of(facts: &FileFacts) -> Self {
        let (mut about_types, mut assigned_members) = (Vec::new(), Vec::new());
        if facts.semantics().methods_stand_apart {
            let all = facts.all_decls();
            for (id, decl) in
                all.filter(|(_, it)| matches!(it.kind, DeclKind::Impl | DeclKind::Alias))
            {
                let Some(name) = facts.last_name(decl.ty).map(|it| facts.key(it)) else { continue };
                about_types.push((name, id));
                if decl.kind == DeclKind::Impl && !facts.bound(decl.inner, name).is_empty() {
                    about_types.push((NameKey::of(Header::ANY_TYPE), id));
                }
            }
        }
        if facts.semantics().attaches_members {
            for &expr in &facts.exprs {
                if let Expr::Assign(target, _) = expr
                    && let Expr::Member(_, name) = facts.expr(target)
                {
                    assigned_members.push(facts.key(name));
                }
            }
        }
        about_types.sort_unstable();
        assigned_members.sort_unstable();
        assigned_members.dedup();
        Self { about_types: about_types.into(), assigned_members: assigned_members.into() }
    }
}

impl FileFacts {
    /// Where methods stand apart, the `impl` blocks or the aliases of any type that is written
    /// `name`, in order. A block for a type parameter is also under [`Header::ANY_TYPE`].
    pub fn about_type(&self, kind: DeclKind, name: NameKey) -> impl Iterator<Item = DeclId> {
        let all = &self.lookups.about_types;
        let from = all[all.partition_point(|it| it.0 < name)..].iter();
        let named = from.take_while(move |it| it.0 == name).map(|it| it.1);
        named.filter(move |&id| self.decl(id).kind == kind)
    }

    /// Whether a statement may attach a member of this name to something.
    pub fn attaches(&self, member: NameKey) -> bool {
        self.lookups.assigned_members.binary_search(&member).is_ok()
    }
}
