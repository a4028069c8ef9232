//! Methods that are declared apart from their type: Rust's `impl` blocks and Go's receivers.

use roadsign_facts::{DeclKind, NameKey};

use smallvec::SmallVec;

use crate::evaluator::Decls;
use crate::layout::{keys, paths};
use crate::reads::Part;
use crate::value::{Few, Name, Values};
use crate::{DeclRef, Evaluator, Meaning, Space, Value};

/// The `impl` blocks for a type, those in its own file first.
pub(crate) fn impl_blocks(ev: &mut Evaluator<'_>, ty: DeclRef) -> Decls {
    let mut blocks = blocks_written_for(ev, ty);
    blocks.retain(|&mut block| is_for(ev, block, ty));
    blocks
}

/// Those of them that have a member called `name`. Few do, so few blocks' types are resolved.
pub(super) fn impl_blocks_with(ev: &mut Evaluator<'_>, ty: DeclRef, name: Name<'_>) -> Decls {
    let mut blocks = blocks_written_for(ev, ty);
    blocks.retain(|&mut block| {
        let facts = ev.shape(block.file);
        !facts.bound(facts.decl(block.decl).inner, name.key).is_empty() && is_for(ev, block, ty)
    });
    blocks
}

/// Whether a block that has a type's name is for that type, and not for a namesake.
fn is_for(ev: &mut Evaluator<'_>, block: DeclRef, ty: DeclRef) -> bool {
    let facts = ev.shape(block.file);
    let written = facts.decl(block.decl).ty;
    facts.semantics().files_share_a_package
        || matches!(ev.annotation(block.file, written), Value::Instance(it, _) if it == ty)
}

fn blocks_written_for(ev: &mut Evaluator<'_>, ty: DeclRef) -> Decls {
    ev.memoised(|memo| &mut memo.impls, Value::Type(ty), |ev| find_blocks(ev, ty))
}

fn find_blocks(ev: &mut Evaluator<'_>, ty: DeclRef) -> Decls {
    let (facts, name) = (ev.shape(ty.file), ev.name_of(ty).key);
    let namespace = if facts.semantics().files_share_a_package {
        keys::go_folder(paths::folder(ev.path(ty.file)))
    } else {
        keys::RUST
    };
    // A block may name the type by an alias that stands beside it.
    let aliases = facts.about_type(DeclKind::Alias, name).map(|id| facts.decl(id));
    let aliases = aliases.filter(|alias| alias.scope == facts.decl(ty.decl).scope);
    let mut names: SmallVec<[_; 2]> =
        aliases.map(|alias| facts.key(alias.name)).filter(|&it| it != name).collect();
    names.insert(0, name);
    let mut blocks: Decls =
        names.iter().flat_map(|&name| blocks_naming(ev, namespace, name)).collect();
    blocks.retain(|&mut block| {
        // A block inside a function body counts only for a type of that body.
        let unit = ev.shape(block.file).decl(block.decl).unit;
        unit == 0 || block.file == ty.file && unit == ev.decl(ty).unit
    });
    blocks.sort_by_key(|block| block.file != ty.file);
    blocks
}

/// The blocks in a namespace for any type that is written `name`. Their bodies are not yet read.
pub(super) fn blocks_naming(ev: &mut Evaluator<'_>, namespace: NameKey, name: NameKey) -> Decls {
    let mut blocks = Decls::new();
    for &file in ev.listed(keys::provider(namespace, name)) {
        ev.record_part(file, Part::Item(name));
        let found = ev.shape(file).about_type(DeclKind::Impl, name);
        blocks.extend(found.map(|decl| DeclRef { file, decl }));
    }
    blocks
}

/// The member `name` of a block, for this instance of its type.
pub(super) fn block_member(
    ev: &mut Evaluator<'_>,
    block: DeclRef,
    instance: Value,
    name: Name<'_>,
    space: Space,
) -> Option<Meaning> {
    let decls = ev.declared_members(block, name, space);
    let built = decls.iter().find(|&&each| ev.resolver(block.file).is_built(ev, each));
    let meaning = ev.meaning_of(*built.or(decls.first())?, space);
    let (pattern, mut bindings) = (ev.self_value(block), Few::new());
    ev.unify(block.file, pattern, instance, &mut bindings);
    let bindings: Values = ev.arena.list(&bindings);
    Some(Meaning { value: ev.substitute(meaning.value, bindings), ..meaning })
}
