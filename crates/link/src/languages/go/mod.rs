//! Go: a package is a folder, and a struct has the members of what it embeds.

mod builds;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Flags, Header, Import, Imported, NameKey, ScopeId};
use roadsign_model::FileKey;

use self::builds::Constraint;
use super::impls::{block_member, impl_blocks};
use super::{Importers, Imports, Resolver, module_of, wildcards};
use crate::evaluator::CALL_SIGNATURE;
use crate::layout::{keys, paths};
use crate::library::LibraryTable;
use crate::value::{Few, Name};
use crate::{DeclRef, Evaluator, FileId, Layout, Meaning, ReadKey, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::GO));

pub(super) struct Go;

fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

/// The files that importers of a folder see.
fn files_in<'l>(layout: &'l Layout, folder: &str) -> impl Iterator<Item = FileId> + use<'l> {
    let files = layout.listed(keys::go_folder(folder)).iter().copied();
    files.filter(|&file| !is_test_file(&layout.file(file).path))
}

/// Whether a folder is a package, and what that is called. One file more or less rarely changes it.
fn package_key(folder: &str) -> ReadKey {
    ReadKey::of(keys::go_folder(folder).then("?"))
}

fn package_files(ev: &mut Evaluator<'_>, folder: &str) -> Vec<FileId> {
    ev.record(package_key(folder));
    files_in(ev.layout, folder).collect()
}

/// The package of a file that has been read, or that stands for its folder.
fn package_of<'a>(ev: &Evaluator<'a>, file: FileId) -> &'a str {
    &ev.layout.file(file).header.package
}

fn find_module<'a>(ev: &mut Evaluator<'a>, importer: FileId, path: &'a str) -> Value {
    if path == "unsafe" {
        // The compiler provides it: the file of that name in its tree is only documentation.
        return ev.external([path]);
    }
    let modules = ev.layout.manifests.go_modules.iter();
    let mut holding: Vec<_> =
        modules.filter(|(module, _)| module == "std" || paths::is_within(path, module)).collect();
    holding.sort_by_key(|(module, _)| std::cmp::Reverse(module.len()));
    let longest = holding.first().map(|(module, _)| module.as_str());
    let copies = holding.iter().filter(|(module, _)| Some(module.as_str()) == longest);
    let folders = copies.map(|(module, root)| {
        (root.as_str(), paths::join(root, path.strip_prefix(module.as_str()).unwrap_or(path)))
    });
    let filled: Vec<_> =
        folders.filter(|(_, folder)| !package_files(ev, folder).is_empty()).collect();
    let found =
        paths::nearest(ev.path(importer), filled, |(root, _)| root).and_then(|(_, folder)| {
            let mut files = package_files(ev, &folder);
            // A generator script in the folder is `package main`.
            files.sort_by_key(|&file| package_of(ev, file) == "main");
            Some(Value::Package(*files.first()?, folder.len() as u32))
        });
    found.unwrap_or_else(|| ev.external([path]))
}

/// The name that a library's package most likely gives itself.
fn assumed_name(path: &str) -> &str {
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let last = last.strip_prefix("go-").unwrap_or(last);
    last.split(['.', '-']).next().unwrap_or(last)
}

/// Of files that declare one name under different build tags, the one built with the file that is
/// being linked, or else with `user`.
fn built_with(
    ev: &mut Evaluator<'_>,
    user: FileId,
    candidates: &[(FileId, Meaning)],
) -> Option<Meaning> {
    let mut found = candidates.first();
    if candidates.len() > 1 {
        let build = Constraint::of(ev, ev.home.unwrap_or(user)).usual_build();
        found = candidates.iter().find(|&&(file, _)| build.has(Constraint::of(ev, file))).or(found);
    }
    found.map(|&(_, meaning)| meaning)
}

/// What `range` takes from a function: a parameter of the function that that takes.
fn yielded(ev: &mut Evaluator<'_>, file: FileId, function: Value, name: &str) -> Option<Meaning> {
    let place = ["key", "for"].iter().position(|&each| each == name)?;
    let callback = ev.parameter_type(function, 0);
    let callback = ev.as_function(file, callback);
    Some(ev.parameter_type(callback, place).into())
}

fn in_package(
    ev: &mut Evaluator<'_>,
    user: FileId,
    of: FileId,
    name: Name<'_>,
    space: Space,
) -> Option<Meaning> {
    let (package, folder) = (package_of(ev, of), paths::folder(ev.path(of)));
    let mut candidates = Vec::new();
    for &file in ev.listed(keys::provider(keys::go_folder(folder), name.key)) {
        let decls = ev.bound_in(DeclRef::module(file), name, space);
        let own = decls.into_iter().find(|&each| ev.decl(each).kind != DeclKind::Import);
        if let Some(decl) = own.filter(|_| package_of(ev, file) == package) {
            candidates.push((file, ev.meaning_of(decl, space)));
        }
    }
    built_with(ev, user, &candidates)
}

impl Resolver for Go {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, path: &str, header: &Header) -> Vec<NameKey> {
        let folder = keys::go_folder(paths::folder(path));
        [folder].into_iter().chain(keys::provided(folder, header)).collect()
    }

    fn importers_after(
        &self,
        layout: &Layout,
        path: &str,
        packages: [Option<&str>; 2],
        has_stayed: &dyn Fn(FileKey) -> bool,
    ) -> Importers {
        if is_test_file(path) {
            return Importers::Unaffected;
        }
        let files = || files_in(layout, paths::folder(path)).map(|file| layout.file(file));
        // It will be linked again, so the smallest serves best.
        let neighbour =
            files().filter(|it| has_stayed(it.key)).min_by_key(|it| it.header.provides.len());
        let mut names =
            files().map(|it| it.header.package.as_str()).chain(packages.into_iter().flatten());
        match neighbour.filter(|it| names.all(|name| name == it.header.package)) {
            Some(neighbour) => Importers::Of(neighbour.key),
            None => Importers::Readers(package_key(paths::folder(path))),
        }
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        ev.builtin(file, "string", &[])
    }

    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String {
        match paths::folder(ev.path(file)) {
            "" => ev.shape(file).header.package.clone(),
            folder => folder.replace('/', "."),
        }
    }

    fn import<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        _: Space,
    ) -> Option<Meaning> {
        Some(module_of(ev, file, import, find_module).into())
    }

    fn imports<'a>(&self, ev: &mut Evaluator<'a>, file: FileId, import: &'a Import) -> Imports {
        match module_of(ev, file, import, find_module) {
            Value::Package(first, _) => {
                Imports::Files(package_files(ev, paths::folder(ev.path(first))))
            }
            _ => Imports::Library,
        }
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let (file, facts) = (module.file, ev.shape(module.file));
        for import in
            facts.imports.iter().filter(|import| !import.bound && import.what == Imported::Module)
        {
            let package = module_of(ev, file, import, find_module);
            let own_name = match package {
                Value::Package(first, _) => package_of(ev, first),
                _ => assumed_name(facts.text(import.module)),
            };
            if own_name == name.text {
                return Some(package.into());
            }
        }
        in_package(ev, file, file, name, space)
            .or_else(|| LIBRARY.globals.has(name.key).then(|| ev.global(file, name).into()))
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        _: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        wildcards(ev, file, ScopeId::MODULE).find_map(|import| {
            let package = module_of(ev, file, import, find_module);
            ev.find_member(file, package, name, space)
        })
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
            Value::Package(first, _) => in_package(ev, file, first, name, space),
            Value::Function(..) => yielded(ev, file, receiver, name.text),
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
        let Value::Instance(ty, _) = instance else { return None };
        let blocks = impl_blocks(ev, ty).into_iter();
        let candidates: Vec<_> = blocks
            .filter_map(|block| Some((block.file, block_member(ev, block, instance, name, space)?)))
            .collect();
        built_with(ev, ty.file, &candidates).or_else(|| {
            // A type that is defined from a function type is called and ranged over as that is.
            let defined_from = ev.decl(ty).ty;
            let function = ev.annotation(ty.file, defined_from);
            match function {
                Value::Function(..) if name.key == CALL_SIGNATURE.key => Some(function.into()),
                Value::Function(..) => yielded(ev, ty.file, function, name.text),
                _ => None,
            }
        })
    }

    fn implied_bases(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
        let mut types = vec![class];
        types.extend(ev.members_of_kind(class, DeclKind::Field));
        types.retain(|&each| each == class || ev.decl(each).flags.contains(Flags::IMPLICIT));
        types
            .into_iter()
            .map(|each| {
                let ty = ev.decl(each).ty;
                ev.annotation(class.file, ty)
            })
            .collect()
    }
}
