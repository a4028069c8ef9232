//! Finds what files have published under qualified names, for C#, PHP and Ruby.
//!
//! A namespace is held as the external path of its name, and the outermost as a package.

use roadsign_facts::{DeclKind, Flags, Header, Imported, List, NameKey, Published, ScopeId, Text};
use roadsign_model::Language;

use crate::evaluator::MOST_NAMESAKES;
use crate::evaluator::{Decls, fits};
use crate::layout::{keys, paths};
use crate::value::{Few, Name, Step, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

/// A type that is reopened in more files than this is seen in the first of them.
const MOST_PARTS: usize = 64;
/// How many projects one is taken to refer to, through others too.
const MOST_REFERENCES: usize = 256;

pub(super) fn listed_under(language: Language, header: &Header) -> Vec<NameKey> {
    keys::provided(NameKey::of(language.as_str()), header).collect()
}

fn providers<'a>(ev: &mut Evaluator<'a>, file: FileId, key: NameKey) -> &'a [FileId] {
    ev.listed(keys::provider(NameKey::of(ev.layout.file(file).language.as_str()), key))
}

pub(super) const fn root(file: FileId) -> Value {
    Value::Package(file, 0)
}

/// The namespace with this dotted name.
pub(super) fn namespace<'a>(ev: &mut Evaluator<'a>, file: FileId, dotted: &'a str) -> Value {
    if dotted.is_empty() { root(file) } else { ev.external(dotted.split('.')) }
}

/// The namespaces that a file says its code is in, the innermost first.
pub(super) fn own_namespaces<'a>(ev: &mut Evaluator<'a>, file: FileId) -> Vec<&'a str> {
    let facts = ev.shape(file);
    let own = facts.imports.iter().filter(|import| import.what == Imported::Namespace);
    let mut all: Vec<_> = own.map(|import| facts.text(import.module)).take(MOST_PARTS).collect();
    all.sort_by_key(|name| std::cmp::Reverse(name.len()));
    all.dedup();
    all
}

/// The key of `name` in a namespace, unless the value is none.
fn key_in(ev: &Evaluator<'_>, namespace: Value, name: Name<'_>) -> Option<NameKey> {
    match namespace {
        Value::Package(..) => Some(name.key),
        Value::External(path, _) if ev.arena.node(path).step == Step::Name => {
            Some(ev.arena.node(path).key.then(".").then(name.text))
        }
        _ => None,
    }
}

/// The path of `name` in a namespace, whether or not the repository has it.
pub(super) fn path_in<'a>(ev: &mut Evaluator<'a>, namespace: Value, name: Name<'a>) -> Value {
    let parent = if let Value::External(path, _) = namespace { Some(path) } else { None };
    Value::External(ev.arena.path(parent, name), Values::EMPTY)
}

/// The namespace that holds the nested types and constants of a published type.
pub(super) fn inside(ev: &mut Evaluator<'_>, ty: DeclRef) -> Value {
    let outer = ev.info(ty).map_or(Text::EMPTY, |info| info.namespace);
    let (outer, name) = (ev.shape(ty.file).text(outer), ev.name_of(ty));
    let outer = namespace(ev, ty.file, outer);
    path_in(ev, outer, name)
}

/// What any file has published as `name` inside `ty`.
pub(super) fn nested<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    ty: DeclRef,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    let inside = inside(ev, ty);
    find(ev, file, &[inside], (name, ""), space)
}

/// What `name` means in the first of `namespaces` that has it, with `ending` after it.
pub(super) fn find<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    namespaces: &[Value],
    (name, ending): (Name<'a>, &str),
    space: Space,
) -> Option<Meaning> {
    providers(ev, file, Published::anywhere(name.key.then(ending))).first()?;
    namespaces.iter().find_map(|&outer| {
        let key = key_in(ev, outer, name)?.then(ending);
        let mut all = declarations(ev, file, key.then(Published::Item.ending()));
        all.retain(|&mut it| fits(ev.decl(it), space, ev.semantics(it.file).namespaces));
        if let Some(&first) = all.first() {
            return Some(ev.meaning_of(first, space));
        }
        let is_namespace = space != Space::Call
            && !providers(ev, file, key.then(Published::Namespace.ending())).is_empty();
        is_namespace.then(|| path_in(ev, outer, name).into())
    })
}

/// The extensions called `name` in any of `namespaces`.
pub(super) fn extensions(
    ev: &mut Evaluator<'_>,
    file: FileId,
    namespaces: &[Value],
    name: Name<'_>,
) -> Decls {
    let mut all = Decls::new();
    if is_anywhere(ev, file, name) {
        for key in namespaces.iter().filter_map(|&it| key_in(ev, it, name)).collect::<Vec<_>>() {
            let key = key.then(Published::Extension.ending());
            let mut files = providers(ev, file, key).to_vec();
            let visible = projects_seen_from(ev, file);
            if files.iter().any(|&it| visible.contains(&project_of(ev, it))) {
                files.retain(|&it| visible.contains(&project_of(ev, it)));
            }
            all.extend(bound_in(ev, &files, key));
        }
    }
    all
}

/// All that is published under the same name as `decl`, as its own file sees them.
pub(crate) fn namesakes(ev: &mut Evaluator<'_>, decl: DeclRef) -> Decls {
    let Value::External(path, _) = inside(ev, decl) else { return Decls::new() };
    let all = declarations(ev, decl.file, ev.arena.node(path).key.then(Published::Item.ending()));
    // A nested type that is not published only shares the name.
    if all.contains(&decl) { all } else { Decls::new() }
}

pub(super) fn project_of<'a>(ev: &Evaluator<'a>, file: FileId) -> &'a str {
    ev.layout.manifests.project_of(ev.path(file))
}

/// The project of `file`, then those that it refers to, the nearest first.
fn projects_seen_from<'a>(ev: &Evaluator<'a>, file: FileId) -> Vec<&'a str> {
    let (mut all, mut done) = (vec![project_of(ev, file)], 0);
    while done < all.len().min(MOST_REFERENCES) {
        for reference in
            ev.layout.manifests.projects.get(all[done]).into_iter().flat_map(|it| &it.references)
        {
            if !all.contains(&reference.as_str()) {
                all.push(reference);
            }
        }
        done += 1;
    }
    all
}

/// The declarations under `key` in the one project that `file` takes it from, the main one first.
fn declarations(ev: &mut Evaluator<'_>, file: FileId, key: NameKey) -> Decls {
    let files = providers(ev, file, key);
    if let [_, _, ..] = files {
        let is_in = |project: &&str| files.iter().any(|&it| project_of(ev, it) == *project);
        let nearest = paths::nearest(ev.path(file), files.iter().copied(), |&it| ev.path(it));
        let project = projects_seen_from(ev, file)
            .into_iter()
            .find(is_in)
            .or(nearest.map(|it| project_of(ev, it)));
        let own: Vec<_> =
            files.iter().copied().filter(|&it| Some(project_of(ev, it)) == project).collect();
        let mut all = bound_in(ev, &own, key);
        all.sort_by_cached_key(|&it| match ev.decl(it).flags.contains(Flags::PARTIAL) {
            true => main_part_first(ev, it),
            false => (it.file != file, Some(it.file) != nearest, false),
        });
        return all;
    }
    bound_in(ev, files, key)
}

/// The main part of a type is no test's, is in the file of its name, and names its base.
fn main_part_first(ev: &mut Evaluator<'_>, part: DeclRef) -> (bool, bool, bool) {
    let (path, name) = (ev.path(part.file), ev.name_of(part).text);
    let is_named_so = paths::name(paths::stem(path)).replace('_', "").eq_ignore_ascii_case(name);
    let has_base = ev.decl(part).kind == DeclKind::Class
        && ev.info(part).is_some_and(|it| it.extends != List::EMPTY);
    (crate::is_test_path(path), !is_named_so, !has_base)
}

fn bound_in(ev: &mut Evaluator<'_>, files: &[FileId], key: NameKey) -> Decls {
    let mut all = Decls::new();
    for &file in files.iter().take(MOST_PARTS) {
        for binding in ev.bound(file, ScopeId::MODULE, key).iter().take(MOST_NAMESAKES) {
            let declared = DeclRef { file, decl: binding.decl };
            ev.record_item_around(declared);
            all.push(declared);
        }
    }
    all
}

/// A list of namespaces that is worked out once for each file.
pub(super) fn seen_from<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    list: impl FnOnce(&mut Evaluator<'a>) -> Few,
) -> Few {
    let work = |ev: &mut Evaluator<'a>| {
        let all = list(ev);
        Value::Tuple(ev.arena.list(&all))
    };
    match ev.memoised(|memo| &mut memo.builtins, (file, NameKey::of(Published::ROOT)), work) {
        Value::Tuple(all) => ev.arena.items(all),
        _ => Few::new(),
    }
}

/// Whether any file publishes `name`, in whatever namespace.
pub(super) fn is_anywhere(ev: &mut Evaluator<'_>, file: FileId, name: Name<'_>) -> bool {
    !providers(ev, file, Published::anywhere(name.key)).is_empty()
}

impl Evaluator<'_> {
    /// What code in `file` finds under a qualified name, which has dots between its parts.
    pub fn published_as(&mut self, file: FileId, dotted: &str) -> Option<DeclRef> {
        declarations(self, file, NameKey::of(dotted).then(Published::Item.ending()))
            .first()
            .copied()
    }
}
