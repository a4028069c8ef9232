//! Where a Rust value's methods come from: its type's `impl` blocks, its traits, what it
//! dereferences to, and the project's traits for types that are not its own.

use roadsign_facts::{DeclKind, ExprId, FileFacts, Header, Imported, NameKey, ScopeId};

use super::cfg::is_built;
use crate::evaluator::Decls;
use crate::languages::impls::{block_member, blocks_naming, impl_blocks, impl_blocks_with};
use crate::layout::keys;
use crate::value::{Few, Name, Step, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

/// The table's name for what `lock()` gives: a guard, a `Result` of one or a future of one,
/// depending on the library.
const LOCKED: &str = "Locked";

/// The trait that a block implements, or unknown.
pub(super) fn trait_of(ev: &mut Evaluator<'_>, block: DeclRef) -> Value {
    let implemented = written_trait(ev, block);
    ev.annotation(block.file, implemented)
}

pub(super) fn written_trait(ev: &mut Evaluator<'_>, block: DeclRef) -> ExprId {
    let facts = ev.shape(block.file);
    ev.info(block).and_then(|info| facts.list(info.implements).first().copied()).unwrap_or_default()
}

/// A member from the type's `impl` blocks. An inherent method wins over a trait's.
pub(super) fn in_blocks<'a>(
    ev: &mut Evaluator<'a>,
    instance: Value,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    let Value::Instance(ty, _) = instance else { return None };
    if name.text == "[]" {
        return associated_of(ev, ty, instance, ("Index", "Output")).map(Meaning::from);
    }
    let mut blocks = impl_blocks_with(ev, ty, name);
    blocks.sort_by_cached_key(|&block| {
        (written_trait(ev, block) != ExprId::NONE, !is_built(ev, block))
    });
    blocks.into_iter().find_map(|block| block_member(ev, block, instance, name, space))
}

/// An associated type from the first block that implements the library's trait for `ty`.
fn associated_of(
    ev: &mut Evaluator<'_>,
    ty: DeclRef,
    instance: Value,
    (library_trait, name): (&str, &str),
) -> Option<Value> {
    impl_blocks(ev, ty).into_iter().find_map(|block| {
        let implemented = trait_of(ev, block);
        (ev.simple_name(implemented) == Some(library_trait))
            .then(|| associated(ev, block, instance, name))
    })
}

/// An instance of a block's associated type.
fn associated(ev: &mut Evaluator<'_>, block: DeclRef, instance: Value, name: &str) -> Value {
    let Some(&alias) = ev.declared_members(block, Name::new(name), Space::Type).first() else {
        return Value::Unknown;
    };
    let (written, pattern, mut bindings) = (ev.decl(alias).ty, ev.self_value(block), Few::new());
    let value = ev.annotation(block.file, written);
    ev.unify(block.file, pattern, instance, &mut bindings);
    ev.replace(value, &bindings, 0)
}

/// A type's traits, and what it dereferences to.
pub(super) fn implied_bases(ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
    let parameters: Few = ev.type_parameters(class).into_iter().map(Value::Parameter).collect();
    let this = Value::Instance(class, ev.bind_positionally(class, &parameters));
    let (mut bases, mut targets) = (Few::new(), Few::new());
    for block in impl_blocks(ev, class) {
        let implemented = trait_of(ev, block);
        match ev.simple_name(implemented) {
            Some("Deref") => targets.push(associated(ev, block, this, "Target")),
            Some(name @ ("Iterator" | "IntoIterator" | "Stream" | "Future")) => {
                let item =
                    associated(ev, block, this, if name == "Future" { "Output" } else { "Item" });
                bases.push(ev.builtin(class.file, name, &[item]));
            }
            _ => bases.push(implemented),
        }
    }
    bases.extend(targets);
    bases
}

/// A member of what a smart pointer holds. That is a type argument, so it is no base of the type.
pub(super) fn of_pointee<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    receiver: Value,
    name: Name<'a>,
) -> Option<Meaning> {
    let instance @ Value::Instance(ty, _) = ev.bound_of(receiver) else { return None };
    let target = associated_of(ev, ty, instance, ("Deref", "Target"))?;
    ev.find_member(file, target, name, Space::Call)
        .or_else(|| ev.find_member(file, target, name, Space::Value))
}

/// Fields and methods have separate names: `a.b()` is the method even where there is a field `b`.
pub(super) fn method_behind_field<'a>(
    ev: &mut Evaluator<'a>,
    receiver: Value,
    name: Name<'a>,
) -> Option<Meaning> {
    let this = if let Value::Type(_) = receiver { ev.instance_of(receiver) } else { receiver };
    let instance = ev.bound_of(this);
    let look_in = |ev: &mut Evaluator<'a>, each| {
        let Value::Instance(class, _) = each else { return None };
        let declared = ev.declared_members(class, name, Space::Call);
        if declared.first().is_some_and(|&it| ev.decl(it).kind != DeclKind::Field) {
            return Some(None);
        }
        in_blocks(ev, each, name, Space::Call).map(|it| Some(ev.seen_through(it, each, this)))
    };
    // Most methods are the type's own, and its traits take long to work out.
    look_in(ev, instance)
        .or_else(|| ev.line_from(instance).into_iter().skip(1).find_map(|it| look_in(ev, it)))?
}

/// A member that the project gives a library's type, or that a lock's guard passes on.
pub(super) fn of_foreign_type<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    receiver: Value,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    let Value::External(path, arguments) = receiver else { return None };
    let (node, library) = (ev.arena.node(path), ev.resolver(file).library());
    if library.member(node.name.key, name.key).is_some() {
        return None;
    }
    if node.name.text == LOCKED {
        return ev.find_member(file, ev.arena.item(arguments, 0), name, space);
    }
    if space != Space::Call {
        return None;
    }
    let blocks = match node.step {
        Step::Result => Decls::new(),
        _ => ev.memoised(
            |memo| &mut memo.impls,
            Value::External(path, Values::EMPTY),
            |ev| blocks_naming(ev, keys::RUST, node.name.key),
        ),
    };
    let instance = ev.instance_of(receiver);
    let own = blocks.into_iter().find_map(|block| {
        let written = ev.shape(block.file).decl(block.decl);
        let is_foreign = written.unit == 0
            && may_see_trait_of(ev, file, block)
            && matches!(ev.self_value(block), Value::External(..));
        is_foreign.then(|| of_own_trait(ev, file, block, instance, name))?
    });
    own.or_else(|| (node.step != Step::Name).then(|| of_blanket_impl(ev, file, receiver, name))?)
}

/// A method from an `impl<T> Trait for T`. Whether the bounds hold is not checked: the trait is in
/// scope, and no other method of this name is known.
pub(super) fn of_blanket_impl<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    receiver: Value,
    name: Name<'a>,
) -> Option<Meaning> {
    let user = Value::Module(DeclRef::module(file));
    let blocks = ev.memoised(|memo| &mut memo.impls, user, |ev| blanket_blocks(ev, file));
    blocks.into_iter().find_map(|block| of_own_trait(ev, file, block, receiver, name))
}

/// The blocks for any type whose trait is in scope in `user`.
fn blanket_blocks(ev: &mut Evaluator<'_>, user: FileId) -> Decls {
    let (mut blocks, any_type) = (Decls::new(), NameKey::of(Header::ANY_TYPE));
    for &file in ev.listed(keys::provider(keys::RUST, any_type)) {
        let facts = ev.shape(file);
        let found =
            facts.about_type(DeclKind::Impl, any_type).filter(|&it| facts.decl(it).unit == 0);
        blocks.extend(found.map(|decl| DeclRef { file, decl }));
    }
    blocks.retain(|&mut block| {
        may_see_trait_of(ev, user, block) && matches!(trait_of(ev, block), Value::Instance(declared, _) if is_in_scope(ev, user, declared))
    });
    blocks
}

/// Whether the trait of a block may be in scope in `user`, going by how it is written.
fn may_see_trait_of(ev: &mut Evaluator<'_>, user: FileId, block: DeclRef) -> bool {
    let (facts, written) = (ev.shape(block.file), written_trait(ev, block));
    let Some(name) = facts.last_name(written).map(|it| facts.key(it)) else { return false };
    let is_renamed = ev.bound(block.file, ScopeId::MODULE, name).iter().any(|binding| {
        let decl = facts.decl(binding.decl);
        decl.kind == DeclKind::Import
            && facts.imports[decl.detail as usize].what != Imported::Name(decl.name)
    });
    is_renamed
        || block.file == user
        || may_import(ev.shape(user), name)
        || !ev.bound(user, ScopeId::MODULE, name).is_empty()
}

/// Whether a file declares a trait or may import it, anywhere in it.
fn is_in_scope(ev: &mut Evaluator<'_>, file: FileId, declared: DeclRef) -> bool {
    declared.file == file || may_import(ev.shape(file), ev.name_of(declared).key)
}

fn may_import(facts: &FileFacts, name: NameKey) -> bool {
    facts.imports.iter().any(|import| match import.what {
        Imported::Name(imported) => facts.key(imported) == name,
        // `super::*` and `prelude::*` are how traits come unnamed.
        _ => ["super", "prelude"].iter().any(|last| {
            let before = facts.text(import.module).strip_suffix(last);
            before.is_some_and(|it| it.is_empty() || it.ends_with("::"))
        }),
    })
}

/// The method `name` of a block whose trait is the project's, or else that trait's default.
fn of_own_trait<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    block: DeclRef,
    instance: Value,
    name: Name<'a>,
) -> Option<Meaning> {
    let implemented @ Value::Instance(declared, _) = trait_of(ev, block) else { return None };
    if ev.declared_members(declared, name, Space::Call).is_empty()
        || !is_in_scope(ev, file, declared)
    {
        return None;
    }
    block_member(ev, block, instance, name, Space::Call)
        .or_else(|| ev.find_member(file, implemented, name, Space::Call))
}
