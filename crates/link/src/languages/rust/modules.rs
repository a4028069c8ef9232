//! Rust's tree of modules: which file a `mod` is, and where a `use` path leads.

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, Import, NameKey, Offer, ScopeId, ScopeKind};
use roadsign_model::Language;

use crate::languages::{wildcards, wildcards_offering};
use crate::layout::{Crate, keys, paths};
use crate::value::Name;
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

/// Folders in which each file is the root of a crate of its own.
const TARGET_FOLDERS: &[&str] = &["bin", "tests", "examples", "benches"];

fn file_at(ev: &mut Evaluator<'_>, stem: &str) -> Option<DeclRef> {
    let layout = ev.layout;
    let mut files = ev.listed(keys::at(stem)).iter();
    files
        .find(|&&file| layout.file(file).language == Language::Rust)
        .map(|&file| DeclRef::module(file))
}

/// The module that declares a file's module, or `None` for a crate's root.
fn parent_of_file(ev: &mut Evaluator<'_>, file: FileId) -> Option<DeclRef> {
    let find = |ev: &mut Evaluator<'_>| match is_stated_root(ev, file) {
        true => None,
        false => declarer_by_name(ev, file).or_else(|| declarer_by_path(ev, file)),
    };
    ev.memoised(|memo| &mut memo.parents, file, find)
}

fn is_stated_root(ev: &Evaluator<'_>, file: FileId) -> bool {
    let stem = paths::stem(ev.path(file));
    crate_of(ev, file).is_some_and(|own| own.roots.iter().any(|root| root == stem))
}

/// The module whose `#[path = "..."] mod name;` names the file.
fn declarer_by_path(ev: &mut Evaluator<'_>, file: FileId) -> Option<DeclRef> {
    let here = ev.path(file);
    let mut declarers = Vec::new();
    for site in ev.offers(Offer::ModuleFile, here) {
        let declared = ev.owner_of(site);
        if stated_path(ev, declared).is_some_and(|path| path == here) {
            declarers.extend(parent_of(ev, declared));
        }
    }
    paths::nearest(here, declarers, |declarer| ev.path(declarer.file))
}

fn declarer_by_name(ev: &mut Evaluator<'_>, file: FileId) -> Option<DeclRef> {
    let stem = paths::stem(ev.path(file));
    let own = stem.strip_suffix("/mod").unwrap_or(stem);
    let (folder, name) = (paths::folder(own), Name::new(paths::name(own)));
    let mut places = ["mod", "lib", "main"].map(|root| paths::join(folder, root)).to_vec();
    places.push(folder.to_owned());
    let roots = crate_of(ev, file).into_iter().flat_map(|own| &own.roots);
    places.extend(roots.filter(|root| paths::folder(root) == folder).cloned());
    places.iter().find_map(|place| {
        let parent = file_at(ev, place).filter(|parent| parent.file != file)?;
        let declared = ev.bound_in(parent, name, Space::Type);
        declared.iter().any(|&each| ev.decl(each).kind == DeclKind::Module).then_some(parent)
    })
}

fn parent_of(ev: &mut Evaluator<'_>, module: DeclRef) -> Option<DeclRef> {
    if module.decl == DeclId::MODULE {
        return parent_of_file(ev, module.file);
    }
    let scope = ev.decl(module).scope;
    Some(module_around(ev, module.file, scope))
}

fn module_around(ev: &mut Evaluator<'_>, file: FileId, scope: ScopeId) -> DeclRef {
    let facts = ev.shape(file);
    let module =
        facts.scopes_from(scope).map(|id| facts.scope(id)).find(|it| it.kind == ScopeKind::Module);
    DeclRef { file, decl: module.map_or(DeclId::MODULE, |scope| scope.owner) }
}

/// `module` and each module above it, the crate's root last.
fn lineage(ev: &mut Evaluator<'_>, module: DeclRef) -> Vec<DeclRef> {
    let mut line = vec![module];
    while let Some(parent) =
        parent_of(ev, line[line.len() - 1]).filter(|parent| !line.contains(parent))
    {
        line.push(parent);
    }
    line
}

/// The folder that the files of a module's children are in.
fn folder_of(ev: &mut Evaluator<'_>, module: DeclRef) -> String {
    if module.decl != DeclId::MODULE {
        if let Some(stated) = stated_path(ev, module) {
            return stated;
        }
        let parent = parent_of(ev, module).unwrap_or(DeclRef::module(module.file));
        return paths::join(&folder_of(ev, parent), ev.name_of(module).text);
    }
    let stem = paths::stem(ev.path(module.file));
    let may_be_root = matches!(paths::name(stem), "lib" | "main" | "build")
        || TARGET_FOLDERS.contains(&paths::name(paths::folder(stem)));
    let owns_folder = paths::name(stem) == "mod"
        || is_stated_root(ev, module.file)
        || (may_be_root || declarer_by_path(ev, module.file).is_some())
            && declarer_by_name(ev, module.file).is_none();
    if owns_folder { paths::folder(stem) } else { stem }.to_owned()
}

/// The package that a file lies in.
pub(super) fn crate_of<'a>(ev: &Evaluator<'a>, file: FileId) -> Option<&'a Crate> {
    let around = ev
        .layout
        .manifests
        .crates
        .iter()
        .filter(|each| paths::is_within(ev.path(file), &each.folder));
    around.max_by_key(|each| each.folder.len())
}

/// The path from the root that a module's `path` attribute gives.
fn stated_path(ev: &mut Evaluator<'_>, declared: DeclRef) -> Option<String> {
    let (facts, decl) = (ev.shape(declared.file), ev.decl(declared));
    let stated = facts.list(decl.decorators).iter().find_map(|&attribute| {
        let Expr::Call(name, arguments) = facts.expr(attribute) else { return None };
        let Expr::Str(path) = facts.expr(*facts.list(arguments).first()?) else { return None };
        (facts.text(facts.last_name(name)?) == "path").then(|| facts.text(path))
    })?;
    let around = module_around(ev, declared.file, decl.scope);
    Some(match around.decl {
        DeclId::MODULE => paths::join(paths::folder(ev.path(declared.file)), stated),
        _ => paths::join(&ev.deeper(|ev| folder_of(ev, around)), stated),
    })
}

/// The file of `mod name;`.
pub(super) fn file_of(ev: &mut Evaluator<'_>, declared: DeclRef) -> Option<DeclRef> {
    let find = |ev: &mut Evaluator<'_>| {
        if let Some(path) = stated_path(ev, declared) {
            return file_at(ev, paths::stem(&path));
        }
        let path = folder_of(ev, declared);
        file_at(ev, &path).or_else(|| file_at(ev, &format!("{path}/mod")))
    };
    ev.memoised(|memo| &mut memo.module_files, declared, find)
}

/// The `macro_rules!` called `name`, which ends in `!`. Macros ignore the tree of modules: one is
/// seen throughout its crate, and in others that import it.
pub(super) fn macro_named<'a>(
    ev: &mut Evaluator<'a>,
    user: FileId,
    name: Name<'a>,
) -> Option<Meaning> {
    let plain = NameKey::of(name.text.strip_suffix('!')?);
    let is_imported = !ev.bound(user, ScopeId::MODULE, plain).is_empty();
    let folder_of = |ev: &Evaluator<'a>, file| crate_of(ev, file).map(|it| &it.folder);
    let files = ev.listed(keys::provider(keys::RUST, name.key)).iter().copied();
    let seen = files.filter(|&file| is_imported || folder_of(ev, file) == folder_of(ev, user));
    let file = paths::nearest(ev.path(user), seen, |&file| ev.path(file))?;
    let facts = ev.shape(file);
    let mut modules =
        (0..).map(ScopeId).zip(&facts.scopes).filter(|(_, it)| it.kind == ScopeKind::Module);
    let rules = modules.find_map(|(scope, _)| ev.bound(file, scope, name.key).first())?;
    Some(ev.meaning_of(DeclRef { file, decl: rules.decl }, Space::Call))
}

fn workspace_crate(ev: &mut Evaluator<'_>, file: FileId, name: &str) -> Option<DeclRef> {
    let (here, crates, own) = (ev.path(file), &ev.layout.manifests.crates, crate_of(ev, file));
    let found = match own.and_then(|own| own.dependencies.get(name)) {
        Some(folder) => crates.iter().find(|each| Some(&each.folder) == folder.as_ref()),
        None => paths::nearest(here, crates.iter().filter(|each| each.name == name), |each| {
            each.folder.as_str()
        }),
    }?;
    file_at(ev, &found.library)
}

/// What the path `text` means in `scope`.
pub(super) fn path_in<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    scope: ScopeId,
    text: &'a str,
) -> Option<Meaning> {
    let mut names = text.split("::").filter(|name| !name.is_empty()).map(Name::new);
    let first = names.next()?;
    // In `use log::log`, the first name is the crate and not what is being imported.
    let start = ev
        .lookup(file, scope, first, ExprId::END, Space::Type)
        .filter(|it| it.value != Value::Unknown);
    let start = start.unwrap_or_else(|| outside(ev, file, first));
    names.try_fold(start, |outer, name| ev.find_member(file, outer.value, name, Space::Type))
}

/// What stands before the last `::` of an import.
pub(super) fn imported_from(
    ev: &mut Evaluator<'_>,
    file: FileId,
    import: &Import,
) -> Option<Meaning> {
    let key = (file, import.scope, import.module);
    if let Some(&known) = ev.memo.paths.get(&key) {
        return known;
    }
    // A path may be met again while it is followed, as in `use a::{self, *}`, and still lead somewhere.
    let text = ev.shape(file).text(import.module);
    let found = ev.deeper(|ev| path_in(ev, file, import.scope, text));
    if found.is_some_and(|it| matches!(it.value, Value::Module(_) | Value::Type(_))) {
        ev.memo.paths.insert(key, found);
    }
    found
}

pub(super) fn outside<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>) -> Meaning {
    workspace_crate(ev, file, name.text)
        .map_or_else(|| ev.external([name.text]), Value::Module)
        .into()
}

pub(super) fn from_globs<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    scope: ScopeId,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    let facts = ev.shape(file);
    // A macro is found through any module of its crate.
    let mut globs = if name.text.ends_with('!') {
        wildcards(ev, file, scope)
    } else {
        wildcards_offering(ev, file, scope, &[name.key])
    };
    globs.find_map(|import| {
        let text = facts.text(import.module);
        if text
            .strip_prefix(name.text)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
        {
            return None;
        }
        let source = imported_from(ev, file, import)?.value;
        let found = matches!(source, Value::Module(_) | Value::Type(_))
            .then(|| ev.find_member(file, source, name, space))?;
        found.filter(|found| {
            matches!(source, Value::Module(_))
                || found.origin.is_some_and(|it| ev.decl(it).kind == DeclKind::Variant)
        })
    })
}

pub(super) fn keyword(ev: &mut Evaluator<'_>, module: DeclRef, name: &str) -> Option<Meaning> {
    let found = match name {
        "self" => module,
        "super" => parent_of(ev, module)?,
        "crate" => *lineage(ev, module).last()?,
        _ => return None,
    };
    Some(Value::Module(found).into())
}
