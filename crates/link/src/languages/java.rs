//! Java: packages, imports, and members that are in scope by inheritance.

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Flags, Header, Import, Imported, NameKey, ScopeId, ScopeKind};

use super::{Resolver, lombok, module_of, wildcards};
use crate::evaluator::CALL_SIGNATURE;
use crate::layout::{keys, paths};
use crate::library::LibraryTable;
use crate::value::{Few, Name, Step, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::JAVA));

pub(super) const JAVA_LANG: NameKey = NameKey::of("java.lang");

pub(super) struct Java;

/// A top-level type. Where several services have their own copy, it is the one nearest to `file`.
pub(super) fn in_package(
    ev: &mut Evaluator<'_>,
    file: FileId,
    package: NameKey,
    name: Name<'_>,
) -> Option<Meaning> {
    let providers = ev.listed(keys::provider(package, name.key));
    let &provider = paths::nearest(ev.path(file), providers, |&&each| ev.path(each))?;
    let decls = ev.bound_in(DeclRef::module(provider), name, Space::Type);
    match decls.into_iter().find(|&each| ev.decl(each).kind != DeclKind::Import) {
        Some(ty) => Some(ev.meaning_of(ty, Space::Type)),
        // The class that holds the top-level functions of a Kotlin file.
        None => name.text.ends_with("Kt").then(|| Value::Module(DeclRef::module(provider)).into()),
    }
}

/// The package or type that an import takes names from.
pub(super) fn find_module<'a>(ev: &mut Evaluator<'a>, file: FileId, text: &'a str) -> Value {
    let is_package = |name: &&str| !name.starts_with(char::is_uppercase);
    let package = ev.external(text.split('.').take_while(is_package));
    text.split('.').skip_while(is_package).fold(package, |outer, name| {
        ev.find_member(file, outer, Name::new(name), Space::Type).unwrap_or_default().value
    })
}

/// A type of `java.lang`, which is the repository's own where that is the JDK.
fn in_java_lang(ev: &mut Evaluator<'_>, file: FileId, name: &'static str) -> Value {
    let name = Name::new(name);
    let find = |ev: &mut Evaluator<'_>| match in_package(ev, file, JAVA_LANG, name) {
        Some(own) => ev.instance_of(own.value),
        None => ev.builtin(file, name.text, &[]),
    };
    ev.memoised(|memo| &mut memo.builtins, (file, name.key), find)
}

impl Resolver for Java {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, _: &str, header: &Header) -> Vec<NameKey> {
        keys::provided(NameKey::of(&header.package), header).collect()
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        in_java_lang(ev, file, "String")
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
        let module = module_of(ev, file, import, find_module);
        match (import.what, module) {
            (Imported::Name(name), _) => {
                let name = ev.name(file, name);
                ev.find_member(file, module, name, space)
            }
            (_, Value::Type(class)) => Some(ev.meaning_of(class, space)),
            _ => Some(module.into()),
        }
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let (file, may_be_type) = (module.file, space != Space::Call);
        let package = NameKey::of(&ev.shape(file).header.package);
        if let Some(neighbour) = may_be_type.then(|| in_package(ev, file, package, name)).flatten()
        {
            return Some(neighbour);
        }
        let imported = wildcards(ev, file, ScopeId::MODULE).find_map(|import| {
            let module = module_of(ev, file, import, find_module);
            ev.find_member(file, module, name, space).filter(|found| found.origin.is_some())
        });
        if imported.is_some() || !may_be_type {
            return imported;
        }
        in_package(ev, file, JAVA_LANG, name)
            .or_else(|| LIBRARY.globals.has(name.key).then(|| ev.global(file, name).into()))
    }

    fn in_type<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        owner: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        super::member_in_scope(ev, owner, name, space)
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let facts = ev.shape(file);
        let is_type_name = name.text.starts_with(char::is_uppercase);
        if space != Space::Call
            && !is_type_name
            && (space == Space::Type || LIBRARY.modules.has(name.key))
        {
            return Some(ev.external([name.text]).into());
        }
        let from_base = |ev: &mut Evaluator<'a>| {
            let types = facts
                .scopes_from(scope)
                .map(|id| facts.scope(id))
                .filter(|it| it.kind == ScopeKind::Type);
            let mut selves =
                types.map(|scope| Value::Parameter(DeclRef { file, decl: scope.owner }));
            selves.find_map(|this| ev.find_member(file, this, name, space))
        };
        let inherited = if is_type_name { None } else { from_base(ev) };
        inherited.or_else(|| {
            if space != Space::Call && !is_type_name {
                return Some(ev.external([name.text]).into());
            }
            let star = ev.arena.path_of(["*"]);
            Some(ev.external_member(file, star, Values::EMPTY, name, Value::Unknown).into())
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
        match (receiver, name.text) {
            (Value::Type(class), "this") => Some(Value::Parameter(class).into()),
            (Value::Type(class), "super") if ev.decl(class).kind == DeclKind::Interface => {
                Some(Value::Parameter(class).into())
            }
            (Value::Type(class), "super") => Some(Value::Super(class).into()),
            (_, "class") => {
                let instance = ev.instance_of(receiver);
                Some(
                    match in_java_lang(ev, file, "Class") {
                        Value::Instance(class, _) => {
                            Value::Instance(class, ev.bind_positionally(class, &[instance]))
                        }
                        _ => ev.builtin(file, "Class", &[instance]),
                    }
                    .into(),
                )
            }
            (Value::External(path, _), _)
                if ev.arena.node(path).step == Step::Name && space != Space::Call =>
            {
                in_package(ev, file, ev.arena.node(path).key, name)
            }
            _ => lombok::builder_member(ev, file, receiver, name),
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
        (space == Space::Call).then(|| lombok::generated_method(ev, class, name))?
    }

    fn implied_bases(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
        let base = if ev.decl(class).kind == DeclKind::Enum { "Enum" } else { "Object" };
        let has_base = ev.decl(class).kind == DeclKind::Class
            && ev.info(class).is_some_and(|info| info.extends != roadsign_facts::List::EMPTY);
        let base = (!has_base).then(|| in_java_lang(ev, class.file, base));
        base.into_iter().filter(|&base| ev.simple_name(base) != Some("Object")).collect()
    }

    /// A functional interface's one abstract method.
    fn call_method<'a>(&self, ev: &mut Evaluator<'a>, instance: Value) -> Name<'a> {
        for each in ev.line_from(instance) {
            let Value::Instance(ty, _) = each else { continue };
            if ev.decl(ty).kind != DeclKind::Interface {
                break;
            }
            for method in ev.members_of_kind(ty, DeclKind::Method) {
                let name = ev.name_of(method);
                if ev.decl(method).flags.contains(Flags::BODILESS) && name.text != "equals" {
                    return name;
                }
            }
        }
        CALL_SIGNATURE
    }
}
