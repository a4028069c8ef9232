//! Rust's rules: names through the tree of modules, members through `impl` blocks and traits.

mod calls;
mod cfg;
mod members;
mod modules;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, ExprId, Flags, Header, Import, Imported, NameKey, ScopeId};

use self::modules::{
    crate_of, file_of, from_globs, imported_from, keyword, macro_named, outside, path_in,
};
use super::Resolver;
use crate::layout::{keys, paths};
use crate::library::LibraryTable;
use crate::value::{Few, Name, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::RUST));

pub(super) struct Rust;

impl Resolver for Rust {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, _: &str, header: &Header) -> Vec<NameKey> {
        keys::provided(keys::RUST, header).collect()
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        ev.builtin(file, "str", &[])
    }

    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String {
        let (here, own) = (ev.path(file), crate_of(ev, file));
        let inside =
            paths::stem(&here[own.map_or(0, |own| own.folder.len())..]).trim_start_matches('/');
        let parts = inside.strip_prefix("src/").unwrap_or(inside).split('/');
        let names = own
            .map(|own| own.name.as_str())
            .into_iter()
            .chain(parts.filter(|part| !matches!(*part, "mod" | "lib")));
        names.collect::<Vec<_>>().join(".")
    }

    fn import<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        space: Space,
    ) -> Option<Meaning> {
        let text = ev.shape(file).text(import.module);
        let Imported::Name(name) = import.what else {
            return path_in(ev, file, import.scope, text);
        };
        let name = ev.name(file, name);
        if text.is_empty() {
            return path_in(ev, file, import.scope, name.text);
        }
        let module = imported_from(ev, file, import)?;
        if name.text == "self" {
            Some(module)
        } else {
            ev.find_member(file, module.value, name, space)
        }
    }

    fn wildcard_source<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
    ) -> Value {
        imported_from(ev, file, import).unwrap_or_default().value
    }

    fn export<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let scope = ev.decl(module).inner;
        let mut decls = ev.bound_in(module, name, space);
        if space != Space::Type && decls.iter().any(|&each| ev.decl(each).kind != DeclKind::Module)
        {
            // As in `mod parse; pub use parse::parse;`.
            decls.retain(|&mut each| ev.decl(each).kind != DeclKind::Module);
        }
        keyword(ev, module, name.text)
            .or_else(|| (!decls.is_empty()).then(|| ev.meaning_of_all(&decls, space)))
            .or_else(|| macro_named(ev, module.file, name))
            .or_else(|| from_globs(ev, module.file, scope, name, space))
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let scope = ev.decl(module).inner;
        keyword(ev, module, name.text).or_else(|| from_globs(ev, module.file, scope, name, space))
    }

    fn in_type<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        owner: DeclRef,
        name: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        (name.key == NameKey::of("Self")).then(|| ev.self_value(owner).into())
    }

    fn in_block<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        from_globs(ev, file, scope, name, space)
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        _: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        if LIBRARY.globals.has(name.key) {
            return Some(ev.global(file, name).into());
        }
        if let Some(rules) = macro_named(ev, file, name) {
            return Some(rules);
        }
        let may_be_crate = space != Space::Call && !name.text.starts_with(char::is_uppercase);
        Some(if may_be_crate {
            outside(ev, file, name)
        } else {
            ev.external(["*", name.text]).into()
        })
    }

    fn module(&self, ev: &mut Evaluator<'_>, declared: DeclRef) -> Value {
        if !ev.decl(declared).flags.contains(Flags::BODILESS) {
            return Value::Module(declared);
        }
        file_of(ev, declared).map_or(Value::Unknown, Value::Module)
    }

    fn special_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        match receiver {
            Value::External(..) => members::of_foreign_type(ev, file, receiver, name, space),
            _ if space == Space::Call => members::method_behind_field(ev, receiver, name),
            _ => None,
        }
    }

    fn outside_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        instance: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        members::in_blocks(ev, instance, name, space)
    }

    fn last_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
    ) -> Option<Meaning> {
        members::of_pointee(ev, file, receiver, name)
            .or_else(|| members::of_blanket_impl(ev, file, receiver, name))
    }

    fn implied_bases(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
        members::implied_bases(ev, class)
    }

    fn choose(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        callee: Meaning,
        call: ExprId,
    ) -> Option<Meaning> {
        calls::through_trait(ev, file, call).or_else(|| calls::by_argument(ev, file, callee, call))
    }

    fn is_built(&self, ev: &mut Evaluator<'_>, item: DeclRef) -> bool {
        cfg::is_built(ev, item)
    }

    fn special_result(
        &self,
        ev: &mut Evaluator<'_>,
        _: FileId,
        callee: Meaning,
        _: &[ExprId],
    ) -> Option<Value> {
        // A tuple variant, or `Self(...)`.
        let is_variant =
            callee.origin.is_none_or(|origin| ev.decl(origin).kind == DeclKind::Variant);
        (is_variant && matches!(callee.value, Value::Instance(..))).then_some(callee.value)
    }

    /// A pattern is a cast to its variant, whose fields are then members.
    fn cast(&self, ev: &mut Evaluator<'_>, file: FileId, value: ExprId, ty: ExprId) -> Value {
        let pattern = ev.denote(file, ty, Space::Type).unwrap_or_default();
        let matched = ev.evaluate(file, value).value;
        let bindings =
            if let Value::Instance(_, bindings) = matched { bindings } else { Values::EMPTY };
        match (ev.simple_name(pattern.value), pattern.origin) {
            (Some(variant @ ("Some" | "Ok" | "Err")), _) => {
                let Value::External(_, arguments) = matched else {
                    return Value::Tuple(Values::EMPTY);
                };
                let held = ev.arena.item(arguments, usize::from(variant == "Err"));
                Value::Tuple(ev.arena.list(&[held]))
            }
            (_, Some(named))
                if matches!(ev.decl(named).kind, DeclKind::Variant | DeclKind::Class) =>
            {
                Value::Instance(named, bindings)
            }
            _ => ev.annotation(file, ty),
        }
    }
}
