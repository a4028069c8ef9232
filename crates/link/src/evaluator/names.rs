//! Finds what a name is bound to: scopes, shadowing, and which assignments reach a use.

use roadsign_facts::semantics::{InOrder, Namespaces};
use roadsign_facts::{Binding, Decl, DeclKind, Expr, ExprId, FileFacts, Flags, ScopeId, ScopeKind};
use smallvec::SmallVec;

use super::{Evaluator, Meaning, Space};
use crate::value::Name;
use crate::{DeclRef, FileId, Value};

/// A few declarations, off the heap.
pub(crate) type Decls = SmallVec<[DeclRef; 4]>;

/// Of a name's bindings before a use, only the first and so many of the latest are looked at.
const MOST_ASSIGNMENTS: usize = 32;

/// Where a look-up ended.
pub(crate) enum Found {
    /// At these declarations of one scope, the latest first.
    Bound(Decls),
    /// At something that no scope of the file binds.
    Meaning(Meaning),
    Nothing,
}

/// Where a name is used, seen from the scope that is being searched.
#[derive(Clone, Copy)]
struct Use {
    at: ExprId,
    /// The use is in a function inside that scope, so it may run after any of the scope's assignments.
    deferred: bool,
}

impl Use {
    const FROM_OUTSIDE: Self = Self { at: ExprId::END, deferred: true };
}

/// Whether a declaration can be what a name in `space` means.
pub(crate) fn fits(decl: &Decl, space: Space, namespaces: Namespaces) -> bool {
    use DeclKind::*;
    let kind = if decl.flags.contains(Flags::PROPERTY) { Field } else { decl.kind };
    match (namespaces, kind, space) {
        (Namespaces::One, ..) | (_, Import | Export, _) => true,
        (Namespaces::CallsApart, Constructor, _) => false,
        (Namespaces::CallsApart, Method | Function, _) => space == Space::Call,
        (Namespaces::CallsApart, _, Space::Call) => false,
        (Namespaces::FieldsApart, Module | Field, Space::Call) => false,
        (Namespaces::TypesApart, Interface | Alias | TypeParameter, _) => space == Space::Type,
        (_, Module | Class | Enum | Interface | Alias | TypeParameter | Variant, _) => true,
        _ => space != Space::Type,
    }
}

fn is_assigned(kind: DeclKind) -> bool {
    matches!(kind, DeclKind::Variable | DeclKind::Reassignment | DeclKind::Field)
}

/// The bindings of one name in one scope that can reach a use, the latest first.
#[inline]
fn reaching(
    facts: &FileFacts,
    bindings: &[Binding],
    used: Use,
    space: Space,
) -> SmallVec<[Binding; 2]> {
    let semantics = facts.semantics();
    let mut found = SmallVec::new();
    if bindings.is_empty() {
        return found;
    }
    let is_seen = |binding: &Binding| used.deferred || facts.decl(binding.decl).from <= used.at;
    let end = if bindings.len() > MOST_ASSIGNMENTS {
        bindings.partition_point(is_seen)
    } else {
        bindings.len()
    };
    let (earlier, latest) = bindings[..end].split_at(end.saturating_sub(MOST_ASSIGNMENTS));
    for binding in latest.iter().rev().chain(earlier.first()) {
        let decl = facts.decl(binding.decl);
        let covers = decl.from <= used.at && (used.at < decl.until || decl.until == ExprId::END);
        let in_order = match semantics.bound_in_order {
            InOrder::Everything => true,
            InOrder::Variables => is_assigned(decl.kind),
            InOrder::Locals => is_assigned(decl.kind) && decl.scope != ScopeId::MODULE,
        };
        if !fits(decl, space, semantics.namespaces) || decl.flags.contains(Flags::SETTER) {
            continue;
        }
        if decl.kind == DeclKind::Narrowing {
            if covers && found.is_empty() && used.at != ExprId::END {
                return SmallVec::from_elem(*binding, 1);
            }
        } else if !in_order || used.deferred || decl.from <= used.at {
            found.push(*binding);
            let may_be_overwritten = used.deferred && decl.kind == DeclKind::Reassignment;
            if in_order && covers && !(may_be_overwritten && decl.until == ExprId::END) {
                break;
            }
        }
    }
    found
}

impl<'a> Evaluator<'a> {
    /// The declarations of its own file that can give the name `expr` its value, the latest first.
    /// Empty if `expr` is not a name, or no scope of the file binds it.
    pub fn reaching(&mut self, file: FileId, expr: ExprId) -> Vec<DeclRef> {
        let Expr::Name(text, scope) = self.shape(file).expr(expr) else { return Vec::new() };
        let name = self.name(file, text);
        match self.find(file, scope, name, expr, Space::Value) {
            Found::Bound(decls) => decls.into_vec(),
            _ => Vec::new(),
        }
    }

    /// `decl` and every other binding of its name in its scope, in source order: a variable or
    /// field and the later assignments to it, or a function's overloads.
    pub fn namesakes(&mut self, decl: DeclRef) -> Vec<DeclRef> {
        let (facts, found) = (self.shape(decl.file), self.decl(decl));
        let bound = self.bound(decl.file, found.scope, facts.key(found.name));
        if bound.iter().all(|binding| binding.decl != decl.decl) {
            return vec![decl];
        }
        bound.iter().map(|binding| decl.sibling(binding.decl)).collect()
    }

    /// What `name` means at the expression `at`, which is in `scope`.
    pub(crate) fn lookup(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
        at: ExprId,
        space: Space,
    ) -> Option<Meaning> {
        match self.find(file, scope, name, at, space) {
            Found::Bound(decls) => Some(self.meaning_of_all(&decls, space)),
            Found::Meaning(meaning) => Some(meaning),
            Found::Nothing => self.resolver(file).last_resort(self, file, scope, name, space),
        }
    }

    pub(crate) fn find(
        &mut self,
        file: FileId,
        start: ScopeId,
        name: Name<'a>,
        at: ExprId,
        space: Space,
    ) -> Found {
        let found = self.find_in_space(file, start, name, at, space);
        let (Found::Nothing, Some(other)) = (&found, self.other_space(file, space)) else {
            return found;
        };
        let found = self.find_in_space(file, start, name, at, other);
        let meaning = match &found {
            Found::Bound(decls) => self.meaning_of_all(decls, other),
            Found::Meaning(meaning) => *meaning,
            Found::Nothing => return found,
        };
        if self.stands_in(file, meaning) { found } else { Found::Nothing }
    }

    /// Where a name is looked for that means nothing in `space`.
    pub(super) fn other_space(&self, file: FileId, space: Space) -> Option<Space> {
        match space {
            Space::Call if self.semantics(file).calls_values => Some(Space::Value),
            Space::Value if self.semantics(file).methods_are_values => Some(Space::Call),
            _ => None,
        }
    }

    /// Whether what was found in the other space is the repository's, and can be called.
    pub(super) fn stands_in(&mut self, file: FileId, meaning: Meaning) -> bool {
        meaning.origin.is_some_and(|origin| {
            !self.decl(origin).flags.contains(Flags::SYMBOL)
                || self.as_function(file, meaning.value) != Value::Unknown
        })
    }

    fn find_in_space(
        &mut self,
        file: FileId,
        start: ScopeId,
        name: Name<'a>,
        at: ExprId,
        space: Space,
    ) -> Found {
        let (facts, resolver) = (self.shape(file), self.resolver(file));
        let mut used = Use { at, deferred: false };
        for id in facts.scopes_from(start) {
            let scope = facts.scope(id);
            let owner = DeclRef { file, decl: scope.owner };
            let mut found = reaching(facts, self.bound(file, id, name.key), used, space);
            if scope.kind == ScopeKind::Type
                && (!facts.semantics().class_body_is_a_scope || used.deferred)
            {
                found.retain(|binding| facts.decl(binding.decl).kind == DeclKind::TypeParameter);
            }
            if !found.is_empty() {
                return Found::Bound(found.iter().map(|each| owner.sibling(each.decl)).collect());
            }
            let implied = match scope.kind {
                ScopeKind::Type => resolver.in_type(self, owner, name, space),
                ScopeKind::Module => self.unbound(owner, name, space),
                ScopeKind::Function | ScopeKind::Block | ScopeKind::Mark => {
                    resolver.in_block(self, file, id, name, space)
                }
            };
            if let Some(meaning) = implied {
                return Found::Meaning(meaning);
            }
            if scope.kind == ScopeKind::Module && facts.semantics().modules_are_closed {
                break;
            }
            used.deferred |= scope.kind == ScopeKind::Function;
        }
        // Types may be named before they are declared.
        let late = self.bound_in(DeclRef::module(file), name, space);
        if late.is_empty() || facts.semantics().modules_are_closed {
            Found::Nothing
        } else {
            Found::Bound(late)
        }
    }

    /// What a name means in a module that does not bind it: a wildcard's, a package's or a global.
    fn unbound(&mut self, module: DeclRef, name: Name<'a>, space: Space) -> Option<Meaning> {
        self.memoised(
            |memo| &mut memo.unbound,
            (module, name.key, space),
            |this| this.resolver(module.file).unbound(this, module, name, space),
        )
    }

    /// The declarations of `name` in the scope that `owner` opens, as code outside it sees them.
    pub(crate) fn bound_in(&mut self, owner: DeclRef, name: Name<'_>, space: Space) -> Decls {
        let facts = self.shape(owner.file);
        let inner = self.decl(owner).inner;
        if inner == ScopeId::MODULE && owner != DeclRef::module(owner.file) {
            return Decls::new();
        }
        let found =
            reaching(facts, self.bound(owner.file, inner, name.key), Use::FROM_OUTSIDE, space);
        found.iter().map(|binding| owner.sibling(binding.decl)).collect()
    }

    /// What `name` means in the scope that `owner` opens, to code outside it.
    pub(crate) fn declared_in(
        &mut self,
        owner: DeclRef,
        name: Name<'_>,
        space: Space,
    ) -> Option<Meaning> {
        let decls = self.bound_in(owner, name, space);
        (!decls.is_empty()).then(|| self.meaning_of_all(&decls, space))
    }

    /// The type whose instance `this` is in `scope`, or the object literal that it is a method of.
    pub(crate) fn this(&mut self, file: FileId, scope: ScopeId) -> Value {
        let facts = self.shape(file);
        let mut in_static = false;
        for scope in facts.scopes_from(scope).map(|id| facts.scope(id)) {
            let owner = DeclRef { file, decl: scope.owner };
            let decl = self.decl(owner);
            match scope.kind {
                ScopeKind::Type if in_static => return Value::Type(owner),
                ScopeKind::Type => return self.self_value(owner),
                ScopeKind::Function if let Some(receiver) = self.implicit_receiver(owner) => {
                    return receiver;
                }
                ScopeKind::Function if facts.semantics().functions_bind_this => {
                    in_static |= decl.flags.contains(Flags::STATIC);
                    let in_type = facts.scope(decl.scope).kind == ScopeKind::Type;
                    if !decl.flags.contains(Flags::ARROW) && !in_type {
                        return self.receiver_of(owner);
                    }
                }
                _ => {}
            }
        }
        self.resolver(file).outer_this(self, file)
    }
}
