//! TypeScript and JavaScript: ES modules, CommonJS, and declarations that merge.

mod components;
mod implied;
mod libraries;
mod modules;
mod nuxt;
mod packages;

use std::sync::LazyLock;

use roadsign_facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Header, Import, Imported, NameKey, ScopeId,
};

use self::modules::{find_module, is_asset};
use super::{Imports, Resolver, module_of, wildcards_offering};
use crate::graph::Implied;
use crate::layout::paths;
use crate::library::LibraryTable;
use crate::value::{Few, Name, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::TYPESCRIPT));

const EXPORT_PREFIX: NameKey = NameKey::of("export ");
const WHOLE_EXPORT: Name<'static> = Name::new("export =");
const DEFAULT: Name<'static> = Name::new("default");

pub(super) struct Script;

/// What a module exports under `name` by a statement of its own.
fn own_export(
    ev: &mut Evaluator<'_>,
    module: DeclRef,
    name: Name<'_>,
    space: Space,
) -> Option<Meaning> {
    let renamed = Name { key: EXPORT_PREFIX.then(name.text), ..name };
    if let Some(meaning) = ev.declared_in(module, renamed, space) {
        return Some(meaning);
    }
    let decls = ev.bound_in(module, name, space);
    let is_ambient = module.decl != DeclId::MODULE || ev.path(module.file).ends_with(".d.ts");
    let is_exported = |decl: &roadsign_facts::Decl| {
        decl.flags.contains(Flags::EXPORTED) || is_ambient && decl.kind != DeclKind::Import
    };
    let any_exported = decls.iter().any(|&each| is_exported(ev.decl(each)));
    any_exported.then(|| ev.meaning_of_all(&decls, space))
}

/// The namesakes that a type or function merges with.
fn merged_with(ev: &mut Evaluator<'_>, declared: DeclRef, kind: DeclKind) -> Vec<DeclRef> {
    let mut others = ev.namesakes(declared);
    others.retain(|&other| other != declared && ev.decl(other).kind == kind);
    others
}

impl Resolver for Script {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, path: &str, _: &Header) -> Vec<NameKey> {
        nuxt::listed_under(path)
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        ev.builtin(file, "string", &[])
    }

    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String {
        let stem = paths::stem(ev.path(file));
        stem.strip_suffix("/index").unwrap_or(stem).replace('/', ".")
    }

    fn import<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        space: Space,
    ) -> Option<Meaning> {
        let module = module_of(ev, file, import, find_module);
        let name = match import.what {
            Imported::Name(name) => Some(ev.name(file, name)),
            _ => None,
        };
        if let Some(name) = name.filter(|name| name.key != DEFAULT.key) {
            return ev.find_member(file, module, name, space);
        }
        // A library's default export is taken to be the library, as bundlers take it.
        let Value::Module(own) = module else { return Some(module.into()) };
        let default = name.and_then(|_| components::default_export(ev, own, space));
        default
            .or_else(|| {
                ev.declared_in(own, WHOLE_EXPORT, space).filter(|whole| {
                    !matches!(whole.value, Value::Object(..) | Value::Unknown)
                        || whole.origin.is_some_and(|it| ev.decl(it).kind != DeclKind::Export)
                })
            })
            .or(Some(module.into()))
    }

    fn imports<'a>(&self, ev: &mut Evaluator<'a>, file: FileId, import: &'a Import) -> Imports {
        match module_of(ev, file, import, find_module) {
            Value::Module(module) => Imports::Files(vec![module.file]),
            Value::Unknown if !is_asset(ev.shape(file).text(import.module)) => Imports::Missing,
            _ => Imports::Library,
        }
    }

    fn wildcard_source<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
    ) -> Value {
        module_of(ev, file, import, find_module)
    }

    fn has_unbound_members(&self, ev: &mut Evaluator<'_>, module: DeclRef) -> bool {
        self.whole_export(ev, module).is_some()
    }

    fn whole_export(&self, ev: &mut Evaluator<'_>, module: DeclRef) -> Option<DeclRef> {
        let whole = ev.shape(module.file).bound(ScopeId::MODULE, WHOLE_EXPORT.key).last();
        whole.filter(|_| module.decl == DeclId::MODULE).map(|binding| module.sibling(binding.decl))
    }

    fn export<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let own = match name.key == DEFAULT.key {
            true => components::default_export(ev, module, space),
            false => own_export(ev, module, name, space),
        };
        if own.is_some() {
            return own;
        }
        if let Some(whole) = ev.declared_in(module, WHOLE_EXPORT, Space::Value) {
            return ev.find_member(module.file, whole.value, name, space);
        }
        if let Some(exposed) = components::exposed(ev, module, name, space) {
            return Some(exposed);
        }
        if name.text == "exports" {
            return Some(Value::Module(module).into());
        }
        if name.key == DEFAULT.key {
            return None;
        }
        let (scope, mut library) = (ev.decl(module).inner, None);
        for import in
            wildcards_offering(ev, module.file, scope, &[name.key, EXPORT_PREFIX.then(name.text)])
        {
            match module_of(ev, module.file, import, find_module) {
                inner @ Value::Module(_) => match ev.find_member(module.file, inner, name, space) {
                    Some(found)
                        if found.origin.is_none() && ev.is_guess(found.value, name.text) =>
                    {
                        library = library.or(Some(found))
                    }
                    Some(found) => return Some(found),
                    None => {}
                },
                outside => {
                    library = library.or_else(|| ev.find_member(module.file, outside, name, space))
                }
            }
        }
        library
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        if module.decl != DeclId::MODULE || !ev.bound_in(module, name, Space::Value).is_empty() {
            return None;
        }
        if matches!(name.text, "exports" | "module") {
            return Some(Value::Module(module).into());
        }
        components::markup_name(ev, module, name)
            .or_else(|| nuxt::imported(ev, module.file, name, space))
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        _: ScopeId,
        name: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        let is_global_object = matches!(name.text, "window" | "globalThis");
        Some(if is_global_object { ev.external(["global"]) } else { ev.global(file, name) }.into())
    }

    fn special_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        match (receiver, name.text) {
            (Value::Type(class), "prototype") => Some(Value::Instance(class, Values::EMPTY).into()),
            // `import("./chart").then(...)`.
            (Value::Module(_), "then") => {
                let promise = ev.builtin(file, "Promise", &[receiver]);
                ev.find_member(file, promise, name, space)
            }
            (Value::Object(component, _), "$root") => components::root(ev, component, name),
            (Value::Function(..), "call" | "apply") => Some(receiver.into()),
            (Value::Function(..), "bind") => {
                Some(Value::Signature(ev.arena.list(&[receiver])).into())
            }
            (Value::Type(declared) | Value::Function(declared, _), _) => {
                let namespaces = merged_with(ev, declared, DeclKind::Module);
                namespaces.into_iter().find_map(|namespace| own_export(ev, namespace, name, space))
            }
            (Value::External(..), hook)
                if hook.starts_with("use") && ev.simple_name(receiver) == Some("ReduxApi") =>
            {
                libraries::endpoint_hook(ev, file, receiver, name)
            }
            (Value::Tuple(_), _) => {
                let element = ev.element(file, receiver);
                let array = ev.array_of(file, element);
                ev.find_member(file, array, name, space)
            }
            _ => None,
        }
    }

    /// A member of another declaration of the same interface, or the value of an index signature.
    fn outside_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        instance: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let Value::Instance(class, _) = instance else { return None };
        merged_with(ev, class, DeclKind::Interface).into_iter().find_map(|other| {
            let decls = ev.declared_members(other, name, space);
            (!decls.is_empty()).then(|| ev.meaning_of_all(&decls, space))
        })
    }

    fn given_to(&self, ev: &mut Evaluator<'_>, function: DeclRef, place: usize) -> Option<Value> {
        components::properties(ev, function, place)
    }

    fn outer_this(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        components::owner_of_template(ev, file)
    }

    fn implied_edges(&self, ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
        implied::edges(ev, file)
    }

    fn special_type(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        name: &str,
        arguments: &[Value],
    ) -> Option<Value> {
        let first = arguments.first().copied().unwrap_or_default();
        Some(match name {
            "ReturnType" => ev.result_of(first),
            "PropType" => first,
            "InstanceType" => ev.instance_of(first),
            "Awaited" => ev.awaited(file, first),
            "undefined" | "null" | "void" | "never" => Value::Null,
            _ => return None,
        })
    }

    fn special_result(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        callee: Meaning,
        arguments: &[ExprId],
    ) -> Option<Value> {
        let facts = ev.shape(file);
        match ev.simple_name(callee.value)? {
            "assign" if ev.external_name(callee.value)? == "global.Object.assign" => {
                let parts: Few =
                    arguments.iter().map(|&part| ev.evaluate(file, part).value).collect();
                Some(Value::Both(ev.arena.list(&parts)))
            }
            loader if LIBRARY.loaders.has(NameKey::of(loader)) => {
                Some(libraries::loaded(ev, file, *arguments.first()?))
                    .filter(|&it| it != Value::Unknown)
            }
            "all" if ev.external_name(callee.value)? == "global.Promise.all" => {
                let Expr::Array(items) = facts.expr(*arguments.first()?) else { return None };
                let settle = |&item: &ExprId| {
                    let promise = ev.evaluate(file, item).value;
                    ev.awaited(file, promise)
                };
                let results: Few = facts.list(items).iter().map(settle).collect();
                let results = Value::Tuple(ev.arena.list(&results));
                Some(ev.builtin(file, "Promise", &[results]))
            }
            _ => None,
        }
    }
}
