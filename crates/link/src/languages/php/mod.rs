//! PHP: namespaces and `use`. A class is found by its qualified name within the nearest Composer
//! project, which is where autoloading finds it too.

mod laravel;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Header, Import, Imported, NameKey, Published, ScopeId};
use roadsign_model::Language;

use super::{Imports, Resolver, published};
use crate::evaluator::CALL_SIGNATURE;
use crate::graph::Implied;
use crate::library::LibraryTable;
use crate::value::{Few, Name, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::PHP));

pub(super) struct Php;

fn own_namespaces(ev: &mut Evaluator<'_>, file: FileId) -> Few {
    published::seen_from(ev, file, |ev| {
        let own = published::own_namespaces(ev, file).into_iter();
        own.map(|it| published::namespace(ev, file, it)).collect()
    })
}

fn is_class_name(name: Name<'_>, space: Space) -> bool {
    space != Space::Call
        && name.text.starts_with(char::is_uppercase)
        && name.text.contains(char::is_lowercase)
}

impl Resolver for Php {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, _: &str, header: &Header) -> Vec<NameKey> {
        published::listed_under(Language::Php, header)
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        ev.builtin(file, "string", &[])
    }

    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String {
        ev.shape(file).header.package.clone()
    }

    fn import<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        space: Space,
    ) -> Option<Meaning> {
        let Imported::Name(name) = import.what else { return None };
        let (module, name) = (ev.shape(file).text(import.module), ev.name(file, name));
        let namespace = published::namespace(ev, file, module);
        let found = published::find(ev, file, &[namespace], (name, ""), space);
        found.or_else(|| Some(published::path_in(ev, namespace, name).into()))
    }

    fn imports<'a>(&self, ev: &mut Evaluator<'a>, file: FileId, import: &'a Import) -> Imports {
        let mut all = [Space::Value, Space::Call].into_iter();
        match all.find_map(|space| self.import(ev, file, import, space)?.origin) {
            None if import.what != Imported::Namespace => Imports::Library,
            found => Imports::Files(Vec::from_iter(found.map(|it| it.file))),
        }
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let (file, mut all) = (module.file, own_namespaces(ev, module.file));
        if name.text == Published::ROOT {
            return Some(published::root(file).into());
        }
        // Functions and constants fall back to the outermost namespace, and classes do not.
        if all.is_empty() || space == Space::Call || !name.text.contains(char::is_lowercase) {
            all.push(published::root(file));
        }
        published::find(ev, file, &all, (name, ""), space)
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        _: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        (!name.text.starts_with('$')).then_some(())?;
        if space == Space::Call || LIBRARY.globals.has(name.key) {
            return Some(ev.global(file, name).into());
        }
        let namespace = own_namespaces(ev, file).first().copied().unwrap_or(published::root(file));
        Some(published::path_in(ev, namespace, name).into())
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
            Value::Package(..) => published::find(ev, file, &[receiver], (name, ""), space)
                .or_else(|| {
                    Some(
                        if space == Space::Call {
                            ev.global(file, name)
                        } else {
                            published::path_in(ev, receiver, name)
                        }
                        .into(),
                    )
                }),
            Value::External(_, Values::EMPTY) => {
                published::find(ev, file, &[receiver], (name, ""), space)
            }
            // A namespace may have the name of a class: `Node\Name` beside `Node`.
            Value::Type(class) if is_class_name(name, space) => {
                published::nested(ev, file, class, name, space)
            }
            // `parent::` passes over the class's own traits.
            Value::Super(class) => {
                let base = *ev.bases(class).first()?;
                let found = ev.find_member(file, base, name, space)?;
                let is_class =
                    matches!(base, Value::Instance(it, _) if ev.decl(it).kind == DeclKind::Class);
                (is_class || found.origin.is_none()).then_some(found)
            }
            _ => None,
        }
    }

    fn unlisted_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        if let (Value::Type(class), true) = (receiver, is_class_name(name, space)) {
            let inside = published::inside(ev, class);
            return Some(published::path_in(ev, inside, name).into());
        }
        (!name.text.is_empty() && space != Space::Type).then_some(())?;
        laravel::magic_member(ev, file, receiver, name, space).or_else(|| {
            let mixin = Name { text: "", key: NameKey::of("@mixin") };
            let mixin = ev
                .find_member(file, receiver, mixin, Space::Value)
                .filter(|it| it.origin.is_some())?;
            ev.find_member(file, mixin.value, name, space).filter(|it| it.origin.is_some())
        })
    }

    fn implied_bases(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
        let is_enum = ev.decl(class).kind == DeclKind::Enum;
        is_enum.then(|| ev.builtin(class.file, "UnitEnum", &[])).into_iter().collect()
    }

    fn call_method<'a>(&self, _: &mut Evaluator<'a>, instance: Value) -> Name<'a> {
        if matches!(instance, Value::Instance(..)) { Name::new("__invoke") } else { CALL_SIGNATURE }
    }

    fn implied_edges(&self, ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
        laravel::rendered_views(ev, file)
    }
}
