//! Python: modules by dotted name, under whichever folder is on the path.

mod fixtures;
mod implied;
mod models;
mod redirects;
mod rendering;
mod stubs;
mod templates;
mod typing;

use std::sync::LazyLock;

use roadsign_facts::{ExprId, Header, Import, Imported, NameKey, ScopeId};

use super::{Imports, Resolver, module_of, wildcards, wildcards_offering};
use crate::evaluator::CALL_SIGNATURE;
use crate::graph::Implied;
use crate::layout::{keys, paths};
use crate::library::LibraryTable;
use crate::value::Name;
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::PYTHON));

pub(super) struct Python;

/// A module's path without its extension or `/__init__`.
fn module_path(path: &str) -> &str {
    let stem = paths::stem(path);
    stem.strip_suffix("/__init__").unwrap_or(if stem == "__init__" { "" } else { stem })
}

/// Whether a file is a module, and no template or notebook.
fn is_module(path: &str) -> bool {
    [".py", ".pyi", ".pyw"].iter().any(|ending| path.ends_with(ending))
}

fn is_template(path: &str) -> bool {
    !is_module(path) && !path.ends_with(".ipynb")
}

fn file_at(ev: &mut Evaluator<'_>, key: NameKey) -> Option<FileId> {
    ev.listed(key).iter().copied().find(|&file| is_module(ev.path(file)))
}

fn package_at(ev: &mut Evaluator<'_>, folder: &str) -> Option<FileId> {
    file_at(ev, keys::at(folder).then(if folder.is_empty() { "__init__" } else { "/__init__" }))
}

fn module_at(ev: &mut Evaluator<'_>, path: &str) -> Option<Value> {
    let file = package_at(ev, path).or_else(|| file_at(ev, keys::at(path)))?;
    Some(Value::Module(DeclRef::module(file)))
}

/// The file of an absolute import. The path that Python would search is not written down
/// anywhere, so any folder that is not itself a package may be on it.
fn absolute(ev: &mut Evaluator<'_>, importer: FileId, dotted: &str) -> Option<FileId> {
    let first = dotted.split('.').next()?;
    let (here, tail) = (ev.path(importer), dotted.replace('.', "/"));
    let is_standard = LIBRARY.modules.has(NameKey::of(first));
    let mut candidates = Vec::new();
    for &file in ev.listed(keys::python_module(&tail)) {
        let module = module_path(ev.path(file));
        let root = module.strip_suffix(&tail).filter(|root| root.is_empty() || root.ends_with('/'));
        let Some(root) = root.map(|root| root.trim_end_matches('/')) else { continue };
        let is_above = paths::is_within(here, root);
        let manifests = &ev.layout.manifests;
        let is_project = root.is_empty()
            || manifests.python_projects.contains(root)
            || manifests.python_paths.contains(root);
        let is_on_path = if is_standard {
            is_above && package_at(ev, root).is_none()
        } else if !is_project && package_at(ev, root).is_some() {
            // A script beside a stray `__init__.py`, unless it imports the library of its own name.
            root == paths::folder(here) && file != importer && is_run_as_script(ev, root)
        } else {
            is_above
                || is_project
                || paths::name(root) == "src"
                || package_at(ev, &paths::join(root, first)).is_some()
        };
        if is_on_path && (file != importer || dotted.contains('.')) {
            candidates.push(file);
        }
    }
    // A package wins over a module of the same name.
    candidates.sort_by_key(|&file| paths::name(paths::stem(ev.path(file))) != "__init__");
    paths::nearest(here, candidates, |&file| ev.path(file))
}

/// Whether a package's folder is one that code is started in: it has no package above it.
fn is_run_as_script(ev: &mut Evaluator<'_>, folder: &str) -> bool {
    let has =
        |ev: &mut Evaluator<'_>, name| file_at(ev, keys::at(&paths::join(folder, name))).is_some();
    package_at(ev, paths::folder(folder)).is_none()
        && ["main", "app", "manage"].iter().any(|name| has(ev, name))
}

/// The path from the root that a relative import names.
fn relative_path(importer: &str, text: &str) -> String {
    let dotted = text.trim_start_matches('.');
    let up = "../".repeat(text.len() - dotted.len() - 1);
    paths::join(paths::folder(importer), &(up + &dotted.replace('.', "/")))
}

fn find_module<'a>(ev: &mut Evaluator<'a>, file: FileId, text: &'a str) -> Value {
    if is_template(ev.path(file)) {
        let found = templates::imported(ev, file, text).map(DeclRef::module);
        return found.map_or_else(|| ev.external([text]), Value::Module);
    }
    if text.starts_with('.') {
        return module_at(ev, &relative_path(ev.path(file), text)).unwrap_or_default();
    }
    match absolute(ev, file, text) {
        Some(found) => Value::Module(DeclRef::module(found)),
        None => ev.external(text.split('.')),
    }
}

/// `from package import module`, where the package has no `__init__.py`.
fn in_namespace_package(
    ev: &mut Evaluator<'_>,
    file: FileId,
    package: &str,
    name: &str,
) -> Option<Value> {
    if package.starts_with('.') {
        return module_at(ev, &paths::join(&relative_path(ev.path(file), package), name));
    }
    absolute(ev, file, &format!("{package}.{name}"))
        .map(|found| Value::Module(DeclRef::module(found)))
}

/// What `import a.b.c` binds to `a`.
fn root_of<'a>(ev: &mut Evaluator<'a>, module: Value, text: &'a str) -> Value {
    let first = text.split('.').next().unwrap_or(text);
    let Value::Module(module) = module else { return ev.external([first]) };
    let path = module_path(ev.path(module.file));
    let root = &path[..path.len() - (text.len() - first.len())];
    module_at(ev, root).unwrap_or(Value::Package(module.file, root.len() as u32))
}

fn from_wildcards<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    wildcards_offering(ev, file, ScopeId::MODULE, &[name.key]).rev().find_map(|import| {
        match module_of(ev, file, import, find_module) {
            module @ Value::Module(_) if !name.text.starts_with('_') => {
                ev.find_member(file, module, name, space)
            }
            _ => None,
        }
    })
}

fn submodule(ev: &mut Evaluator<'_>, package: DeclRef, name: &str) -> Option<Value> {
    let path = ev.path(package.file);
    (paths::name(paths::stem(path)) == "__init__")
        .then(|| module_at(ev, &paths::join(paths::folder(path), name)))?
}

impl Resolver for Python {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, path: &str, _: &Header) -> Vec<NameKey> {
        if !is_module(path) {
            return templates::listed_under(path);
        }
        let stem = paths::stem(path);
        let module = stem.strip_suffix("/__init__").unwrap_or(stem);
        let mut listed = [module, paths::name(module)].map(keys::python_module).to_vec();
        listed.dedup();
        listed
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        ev.builtin(file, "str", &[])
    }

    /// The name that it is imported by: from the topmost package above it, or else from the
    /// nearest project's root.
    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String {
        let (path, projects) = (ev.path(file), &ev.layout.manifests.python_projects);
        let is_root = |folder: &str| folder.is_empty() || projects.contains(folder);
        let inside: Vec<_> =
            paths::folders_above(path).take_while(|folder| !is_root(folder)).collect();
        let topmost = inside.iter().rev().find(|folder| package_at(ev, folder).is_some());
        let below_root = inside.iter().rev().find(|folder| paths::name(folder) != "src");
        let root = paths::folder(topmost.or(below_root).copied().unwrap_or(path));
        let name = module_path(path).get(root.len()..).unwrap_or_default().trim_start_matches('/');
        if name.is_empty() { "__init__".to_owned() } else { name.replace('/', ".") }
    }

    fn import<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        space: Space,
    ) -> Option<Meaning> {
        let (module, text) =
            (module_of(ev, file, import, find_module), ev.shape(file).text(import.module));
        match (import.what, module) {
            (Imported::Module | Imported::All | Imported::Namespace, _) => Some(module.into()),
            (Imported::Root, _) => Some(root_of(ev, module, text).into()),
            (Imported::Name(name), Value::Module(package)) => {
                let name = ev.name(file, name);
                // `from . import x` in a package's own `__init__.py` is the submodule.
                let own =
                    (package.file == file).then(|| submodule(ev, package, name.text)).flatten();
                own.map(Meaning::from).or_else(|| ev.find_member(file, module, name, space))
            }
            (Imported::Name(name), _) => {
                let name = ev.name(file, name);
                let found = in_namespace_package(ev, file, text, name.text).map(Meaning::from);
                found.or_else(|| ev.find_member(file, module, name, space))
            }
        }
    }

    fn imports<'a>(&self, ev: &mut Evaluator<'a>, file: FileId, import: &'a Import) -> Imports {
        let named = matches!(import.what, Imported::Name(_))
            .then(|| self.import(ev, file, import, Space::Value));
        match (named.flatten().unwrap_or_default().value, module_of(ev, file, import, find_module))
        {
            (Value::Module(module), _) | (_, Value::Module(module)) => {
                Imports::Files(vec![module.file])
            }
            (_, Value::Unknown) => Imports::Missing,
            _ => Imports::Library,
        }
    }

    fn module_named(&self, ev: &mut Evaluator<'_>, file: FileId, dotted: &str) -> Option<DeclRef> {
        absolute(ev, file, dotted).map(DeclRef::module)
    }

    fn wildcard_source<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
    ) -> Value {
        module_of(ev, file, import, find_module)
    }

    /// A package has its submodules.
    fn has_unbound_members(&self, ev: &mut Evaluator<'_>, module: DeclRef) -> bool {
        paths::name(paths::stem(ev.path(module.file))) == "__init__"
    }

    fn export<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let declared = ev.declared_in(module, name, space).filter(|it| *it != Meaning::default());
        declared
            .or_else(|| {
                let submodule = submodule(ev, module, name.text)?;
                // After `from .run import *`, the function `run` hides its own module.
                let passed_on = from_wildcards(ev, module.file, name, space).filter(|it| {
                    it.origin.is_some_and(|it| Value::Module(DeclRef::module(it.file)) == submodule)
                });
                Some(passed_on.unwrap_or(submodule.into()))
            })
            .or_else(|| from_wildcards(ev, module.file, name, space))
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        if is_template(ev.path(module.file)) {
            return templates::free_name(ev, module.file, name);
        }
        let imported = from_wildcards(ev, module.file, name, space);
        imported
            .or_else(|| LIBRARY.globals.has(name.key).then(|| ev.global(module.file, name).into()))
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        _: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let mut modules = wildcards(ev, file, ScopeId::MODULE)
            .rev()
            .map(|it| module_of(ev, file, it, find_module));
        let library = modules.find(|module| matches!(module, Value::External(..)))?;
        ev.find_member(file, library, name, space)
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
            Value::Function(..) | Value::Object(..) | Value::External(..)
                if is_template(ev.path(file))
                    && let Some(found) = templates::member(ev, file, receiver, name, space) =>
            {
                Some(found)
            }
            Value::External(..) => models::of_library(ev, file, receiver, name).map(Meaning::from),
            Value::Package(within, length) => {
                let path = ev.path(within);
                let inner = paths::join(&path[..length as usize], name.text);
                let deeper = paths::is_within(path, &inner)
                    .then_some(Value::Package(within, inner.len() as u32));
                module_at(ev, &inner).or(deeper).map(Meaning::from)
            }
            Value::Instance(class, _) | Value::Parameter(class) if name.text == "__class__" => {
                Some(Value::Type(class).into())
            }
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
        let Value::Instance(class, _) = instance else { return None };
        let may_be_related = space != Space::Type && models::is_model(ev, class);
        may_be_related.then(|| models::reverse_side(ev, instance, name.text))?.map(Meaning::from)
    }

    fn held_by(&self, ev: &mut Evaluator<'_>, field: DeclRef, made: Value) -> Option<Value> {
        models::field_value(ev, field, made)
    }

    fn stated_apart(&self, ev: &mut Evaluator<'_>, declared: DeclRef) -> Option<Value> {
        stubs::stated_type(ev, declared)
    }

    fn described_by(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Option<DeclRef> {
        stubs::described(ev, class)
    }

    fn implied_edges(&self, ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
        implied::edges(ev, file)
    }

    fn call_method<'a>(&self, _: &mut Evaluator<'a>, instance: Value) -> Name<'a> {
        if let Value::Instance(..) = instance { Name::new("__call__") } else { CALL_SIGNATURE }
    }

    fn aliased_type(&self, ev: &mut Evaluator<'_>, variable: DeclRef) -> Option<Value> {
        typing::aliased_type(ev, variable)
    }

    fn special_type(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        name: &str,
        arguments: &[Value],
    ) -> Option<Value> {
        typing::special_type(ev, file, name, arguments)
    }

    fn provider_of(&self, ev: &mut Evaluator<'_>, parameter: DeclRef) -> Option<DeclRef> {
        fixtures::fixture_for(ev, parameter)
    }

    fn special_result(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        callee: Meaning,
        arguments: &[ExprId],
    ) -> Option<Value> {
        match (ev.simple_name(callee.value)?, arguments) {
            ("cast", &[ty, _]) => Some(ev.annotation(file, ty)),
            ("get_user_model", []) => Some(models::user_model(ev, file)),
            ("get_model", [.., name]) => {
                let facts = ev.shape(file);
                let app =
                    arguments.first().filter(|&it| it != name).and_then(|&it| facts.string(it));
                let name = [app, Some(facts.string(*name)?)]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(".");
                // A migration's model is the one of its day, and has no methods.
                let is_current = !ev.path(file).contains("migrations/");
                is_current.then(|| models::model_named(ev, file, &name))?
            }
            ("type", &[instance]) => {
                let instance = ev.evaluate(file, instance).value;
                let Value::Instance(class, _) = ev.bound_of(instance) else {
                    return Some(Value::Unknown);
                };
                Some(Value::Type(class))
            }
            _ => None,
        }
    }
}
