//! Kotlin: Java's packages and imports, with top-level functions, extensions, implicit receivers,
//! and each language's view of the other's properties.

use std::sync::LazyLock;

use heck::ToUpperCamelCase;
use roadsign_facts::{
    DeclKind, ExprId, Flags, Header, Import, Imported, NameKey, Published, ScopeId, ScopeKind,
};
use roadsign_model::Language;

use super::java::{JAVA_LANG, Java, find_module, in_package};
use super::{Resolver, member_in_scope, module_of, wildcards};
use crate::evaluator::{CALL_SIGNATURE, Decls};
use crate::layout::{keys, paths};
use crate::library::LibraryTable;
use crate::value::{Few, Name, Step, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> = LazyLock::new(|| {
    LibraryTable::read_over(
        roadsign_grammars::libraries::JAVA,
        roadsign_grammars::libraries::KOTLIN,
    )
});

/// How many files of one package are searched for the overloads of a function.
const MOST_FILES: usize = 64;

pub(super) struct Kotlin;

/// The name under which extensions called `name` are bound.
fn apart(name: Name<'_>) -> Name<'_> {
    Name { key: name.key.then(Published::Extension.ending()), ..name }
}

/// The functions and properties of a package that are bound as `name`, those nearest to `file` first.
fn top_level(
    ev: &mut Evaluator<'_>,
    file: FileId,
    package: NameKey,
    name: Name<'_>,
    space: Space,
) -> Decls {
    let mut files = ev.listed(keys::provider(package, name.key)).to_vec();
    let nearest = paths::nearest(ev.path(file), files.iter().copied(), |&it| ev.path(it));
    files.sort_by_key(|&it| Some(it) != nearest);
    let mut all = Decls::new();
    for provider in files.into_iter().take(MOST_FILES) {
        // An extension's item has its plain name.
        ev.record_part(provider, crate::reads::Part::Item(NameKey::of(name.text)));
        all.extend(ev.bound_in(DeclRef::module(provider), name, space).into_iter().rev());
    }
    all.retain(|&mut it| ev.decl(it).kind != DeclKind::Import);
    all
}

fn in_kotlin_package(
    ev: &mut Evaluator<'_>,
    file: FileId,
    package: NameKey,
    name: Name<'_>,
    space: Space,
) -> Option<Meaning> {
    let first = *top_level(ev, file, package, name, space).first()?;
    Some(ev.meaning_of(first, space))
}

fn package_key(ev: &Evaluator<'_>, module: Value) -> Option<NameKey> {
    let Value::External(path, _) = module else { return None };
    Some(ev.arena.node(path)).filter(|it| it.step == Step::Name).map(|it| it.key)
}

/// The extensions called `name` in a package, or in an object.
fn extensions_in(ev: &mut Evaluator<'_>, file: FileId, module: Value, name: Name<'_>) -> Decls {
    let (name, mut all) = (apart(name), Decls::new());
    for space in [Space::Call, Space::Value] {
        if let Some(package) = package_key(ev, module) {
            all.extend(top_level(ev, file, package, name, space));
            continue;
        }
        let instance = ev.instance_of(module);
        let instance = ev.bound_of(instance);
        for each in ev.line_from(instance) {
            let Value::Instance(class, _) = each else { continue };
            all.extend(ev.declared_members(class, name, space).into_iter().rev());
        }
    }
    all
}

/// The extensions called `name` that a file imports, or has in its package.
fn imported_extensions<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>) -> Decls {
    let (facts, mut all) = (ev.shape(file), Decls::new());
    for binding in facts.bound(ScopeId::MODULE, name.key) {
        let decl = facts.decl(binding.decl);
        if decl.kind == DeclKind::Import
            && let import = &facts.imports[decl.detail as usize]
            && let Imported::Name(imported) = import.what
        {
            let (module, imported) =
                (module_of(ev, file, import, find_module), ev.name(file, imported));
            all.extend(extensions_in(ev, file, module, imported));
        }
    }
    let package = ev.external(facts.header.package.split('.'));
    all.extend(extensions_in(ev, file, package, name));
    for import in wildcards(ev, file, ScopeId::MODULE) {
        let module = module_of(ev, file, import, find_module);
        all.extend(extensions_in(ev, file, module, name));
    }
    all
}

/// The getter that Java declares for what Kotlin reads as the property `name`.
fn java_getter<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    receiver: Value,
    name: Name<'a>,
) -> Option<Meaning> {
    let Value::Instance(class, _) = ev.bound_of(receiver) else { return None };
    let is_java =
        |ev: &Evaluator<'_>, at: DeclRef| ev.layout.file(at.file).language == Language::Java;
    let ancestors = ev.ancestors(class);
    (is_java(ev, class)
        || ancestors.iter().any(|&it| matches!(it, Value::Instance(it, _) if is_java(ev, it))))
    .then_some(())?;
    let (first, rest) = name.text.split_at_checked(1)?;
    let key = match name.text.strip_prefix("is") {
        Some(rest) if rest.starts_with(char::is_uppercase) => name.key,
        _ => NameKey::of("get").then(&first.to_ascii_uppercase()).then(rest),
    };
    let getter = ev.find_member(file, receiver, Name { text: "", key }, Space::Call)?;
    getter.origin.filter(|&it| is_java(ev, it))?;
    Some(Meaning { value: ev.result_of(getter.value), ..getter })
}

impl Resolver for Kotlin {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    /// Java finds a file's top-level functions in a class that is named after it.
    fn listed_under(&self, path: &str, header: &Header) -> Vec<NameKey> {
        let facade = NameKey::of(&paths::name(paths::stem(path)).to_upper_camel_case()).then("Kt");
        let mut all = Java.listed_under(path, header);
        all.push(keys::provider(NameKey::of(&header.package), facade));
        all
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        Java.string(ev, file)
    }

    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String {
        Java.module_name(ev, file)
    }

    fn import<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        space: Space,
    ) -> Option<Meaning> {
        let (found, module) =
            (Java.import(ev, file, import, space), module_of(ev, file, import, find_module));
        let Imported::Name(name) = import.what else { return found };
        if found.is_some_and(|it| it.origin.is_some()) || space == Space::Type {
            return found;
        }
        let name = ev.name(file, name);
        // A call may name a class, or a property that holds a function.
        let other =
            ev.find_member(file, module, name, Space::Value).filter(|it| it.origin.is_some());
        let extension =
            |ev: &mut Evaluator<'a>| extensions_in(ev, file, module, name).first().copied();
        other.or_else(|| extension(ev).map(|it| ev.meaning_of(it, space))).or(found)
    }

    /// Java calls an extension as a static method.
    fn export<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        ev.record_part(module.file, crate::reads::Part::Item(name.key));
        ev.declared_in(module, name, space).or_else(|| ev.declared_in(module, apart(name), space))
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let file = module.file;
        let package = NameKey::of(&ev.shape(file).header.package);
        in_kotlin_package(ev, file, package, name, space)
            .or_else(|| {
                wildcards(ev, file, ScopeId::MODULE).find_map(|import| {
                    let module = module_of(ev, file, import, find_module);
                    ev.find_member(file, module, name, space).filter(|found| found.origin.is_some())
                })
            })
            .or_else(|| in_package(ev, file, JAVA_LANG, name).filter(|_| space != Space::Call))
    }

    fn in_type<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        owner: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        member_in_scope(ev, owner, name, space)
    }

    /// A lambda's `it`, or a member of a function's receiver.
    fn in_block<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let scope = Some(ev.shape(file).scope(scope))
            .filter(|it| it.kind == ScopeKind::Function && space != Space::Type)?;
        let function = DeclRef { file, decl: scope.owner };
        if name.text == "it" {
            return ev.implicit_parameter(function).map(|it| ev.meaning_of(it, Space::Value));
        }
        let receiver = ev.implicit_receiver(function)?;
        let member = ev.find_member(file, receiver, name, space)?;
        let is_universal = LIBRARY.member(NameKey::of("*"), name.key).is_some();
        (member.origin.is_some() || !ev.is_guess(member.value, name.text) && !is_universal)
            .then_some(member)
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let receivers =
            if space == Space::Type { Few::new() } else { ev.receivers_around(file, scope) };
        let is_universal = LIBRARY.member(NameKey::of("*"), name.key).is_some();
        if let Some(&innermost) = receivers.first().filter(|_| is_universal) {
            return ev.find_member(file, innermost, name, space);
        }
        if LIBRARY.globals.has(name.key) || LIBRARY.member(NameKey::of("lang"), name.key).is_some()
        {
            return Some(ev.global(file, name).into());
        }
        if space == Space::Call
            && name.text.starts_with(char::is_lowercase)
            && wildcards(ev, file, ScopeId::MODULE).next().is_some()
        {
            let star = ev.arena.path_of(["*"]);
            return Some(
                ev.external_member(file, star, Values::EMPTY, name, Value::Unknown).into(),
            );
        }
        Java.last_resort(ev, file, scope, name, space)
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
            (Value::Type(_), "Companion")
            | (Value::Function(..) | Value::Signature(_), "invoke") => Some(receiver.into()),
            (_, "class") => Java.special_member(ev, file, receiver, name, space),
            (Value::External(..), _) => {
                in_kotlin_package(ev, file, package_key(ev, receiver)?, name, space)
            }
            _ => (space == Space::Value).then(|| java_getter(ev, file, receiver, name))?,
        }
    }

    /// What Java calls a property's accessors and an object's instance, and a data class's `copy`.
    fn outside_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        instance: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let Value::Instance(class, _) = instance else { return None };
        let method = |ev: &mut Evaluator<'a>, origin, result| Meaning {
            value: Value::Signature(ev.arena.list(&[result])),
            origin,
        };
        match (name.text, space) {
            ("INSTANCE" | "Companion", Space::Value) => Some(instance.into()),
            ("copy", Space::Call) => Some(method(ev, None, Value::Parameter(class))),
            (_, Space::Call) => {
                let (first, rest) = name
                    .text
                    .strip_prefix("get")
                    .or(name.text.strip_prefix("set"))?
                    .split_at_checked(1)?;
                first.starts_with(char::is_uppercase).then_some(())?;
                let key = NameKey::of(&first.to_ascii_lowercase()).then(rest);
                let all = ev.declared_members(class, Name { text: "", key }, Space::Value);
                let property =
                    all.into_iter().find(|&it| ev.decl(it).flags.contains(Flags::PROPERTY))?;
                // Kotlin's own code never calls an accessor.
                ev.home
                    .is_none_or(|home| ev.layout.file(home).language == Language::Java)
                    .then_some(())?;
                let result = ev.meaning_of(property, Space::Value).value;
                Some(method(ev, Some(property), result))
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
        (space == Space::Value && !name.text.is_empty()).then_some(())?;
        let all = self.extensions(ev, file, ScopeId::MODULE, name);
        ev.extension_property(file, receiver, name, all)
    }

    fn extensions<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
    ) -> Decls {
        let (facts, mut all) = (ev.shape(file), Decls::new());
        for id in facts.scopes_from(scope).filter(|&id| id != ScopeId::MODULE) {
            let owner = DeclRef { file, decl: facts.scope(id).owner };
            match facts.scope(id).kind {
                ScopeKind::Type => {
                    let find =
                        |ev: &mut Evaluator<'a>| extensions_in(ev, file, Value::Type(owner), name);
                    all.extend(ev.memoised(|memo| &mut memo.extensions, (owner, name.key), find));
                }
                _ => all.extend(
                    facts.bound(id, apart(name).key).iter().map(|it| owner.sibling(it.decl)),
                ),
            }
        }
        let find = |ev: &mut Evaluator<'a>| imported_extensions(ev, file, name);
        all.extend(ev.memoised(
            |memo| &mut memo.extensions,
            (DeclRef::module(file), name.key),
            find,
        ));
        all
    }

    /// A top-level function's overloads may be in any file of its package.
    fn choose(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        callee: Meaning,
        call: ExprId,
    ) -> Option<Meaning> {
        let Value::Function(found, _) = callee.value else { return Some(callee) };
        if ev.decl(found).scope != ScopeId::MODULE || callee.origin != Some(found) {
            return Some(callee);
        }
        let (package, name) =
            (NameKey::of(&ev.shape(found.file).header.package), ev.name_of(found));
        let all: Few = top_level(ev, file, package, name, Space::Call)
            .into_iter()
            .map(|it| Value::Function(it, Values::EMPTY))
            .collect();
        let (_, arguments) = ev.call_parts(file, call);
        match ev.best_of(file, &all, arguments) {
            Some((cost, _))
                if cost >= crate::evaluator::WRONG
                    && let Some(class) = in_package(ev, file, package, name) =>
            {
                Some(class)
            }
            Some((_, Value::Function(best, _))) => Some(ev.meaning_of(best, Space::Call)),
            _ => Some(callee),
        }
    }

    /// `@Deprecated(level = HIDDEN)` keeps an overload for compiled callers alone.
    fn is_hidden(&self, ev: &mut Evaluator<'_>, function: DeclRef) -> bool {
        let facts = ev.shape(function.file);
        let marks = facts.list(ev.decl(function).decorators).iter();
        marks
            .filter_map(|&mark| facts.named(facts.expr(mark).operands().1, "level"))
            .any(|level| facts.last_name(level).is_some_and(|it| facts.text(it) == "HIDDEN"))
    }

    /// It is an `expect` function.
    fn differs_by_platform(&self, ev: &mut Evaluator<'_>, function: DeclRef) -> bool {
        let decl = ev.decl(function);
        decl.kind == DeclKind::Function && decl.flags.contains(Flags::BODILESS)
    }

    /// `Order::class` is lowered as Java's `Order.class`, but is more often Kotlin's own kind.
    fn argument_cost(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        argument: ExprId,
        wanted: Value,
    ) -> Option<u32> {
        let facts = ev.shape(file);
        match (facts.text(facts.last_name(argument)?), ev.simple_name(wanted)?) {
            ("class", "KClass") => Some(0),
            ("class", "Class") => Some(1),
            _ => None,
        }
    }

    fn implied_bases(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
        Java.implied_bases(ev, class)
    }

    fn call_method<'a>(&self, ev: &mut Evaluator<'a>, instance: Value) -> Name<'a> {
        let invoke = Name::new("invoke");
        match instance {
            Value::Instance(class, _)
                if ev
                    .find_member(class.file, instance, invoke, Space::Call)
                    .is_some_and(|it| it.origin.is_some()) =>
            {
                invoke
            }
            Value::Instance(class, _) if ev.members_of_kind(class, DeclKind::Method).len() == 1 => {
                Java.call_method(ev, instance)
            }
            _ => CALL_SIGNATURE,
        }
    }
}
