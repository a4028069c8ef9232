//! What is each language's own: how it finds a module, and where else a name or member can be.

mod csharp;
mod go;
mod impls;
mod java;
mod kotlin;
mod lombok;
mod packages;
mod php;
pub(crate) mod published;
mod python;
mod ruby;
mod rust;
mod script;
mod wildcards;

use roadsign_facts::{ExprId, Header, Import, NameKey, ScopeId};
use roadsign_model::Language;

pub(crate) use impls::impl_blocks;
pub use packages::{Importers, importers_after};
pub use wildcards::WildcardTables;
use wildcards::{wildcards, wildcards_offering};

use crate::evaluator::{CALL_SIGNATURE, Decls};
use crate::graph::Implied;
use crate::layout::{keys, paths};
use crate::library::LibraryTable;
use crate::value::{Few, Name};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

pub(crate) fn resolver(language: Language) -> &'static dyn Resolver {
    // In the order of `Language::ALL`.
    const ALL: [&dyn Resolver; Language::ALL.len()] = [
        &python::Python,
        &script::Script,
        &script::Script,
        &java::Java,
        &go::Go,
        &rust::Rust,
        &csharp::CSharp,
        &kotlin::Kotlin,
        &php::Php,
        &ruby::Ruby,
    ];
    ALL[language as usize]
}

/// Where an import leads, for its `IMPORTS` edges.
pub(crate) enum Imports {
    Files(Vec<FileId>),
    Library,
    /// It names a file of the repository that is not there.
    Missing,
}

/// The look-ups that a language does in its own way. Those with a body add to the shared ones, and
/// add nothing unless it says so. What shared code must know of a language is in its `Semantics`.
pub(crate) trait Resolver: Sync {
    fn library(&self) -> &'static LibraryTable;

    /// The keys under which a file is listed, beside its path. An import finds it by one of them.
    fn listed_under(&self, path: &str, header: &Header) -> Vec<NameKey>;

    /// See [`importers_after`]. It matters only where an import reaches all files of a package.
    fn importers_after(
        &self,
        _: &crate::Layout,
        _path: &str,
        _packages: [Option<&str>; 2],
        _has_stayed: &dyn Fn(roadsign_model::FileKey) -> bool,
    ) -> Importers {
        Importers::Unaffected
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value;

    /// What qualifies the names of the file's symbols.
    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String;

    /// What an import binds.
    fn import<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        space: Space,
    ) -> Option<Meaning>;

    /// Where an import leads.
    fn imports<'a>(&self, ev: &mut Evaluator<'a>, file: FileId, import: &'a Import) -> Imports {
        let spaces = [Space::Type, Space::Value, Space::Call];
        let mut meanings =
            spaces.into_iter().filter_map(|space| self.import(ev, file, import, space));
        let target = meanings.find_map(|meaning| match meaning.value {
            Value::Module(module) => Some(module),
            _ => meaning.origin,
        });
        target.map_or(Imports::Library, |target| Imports::Files(vec![target.file]))
    }

    /// The module that a wildcard import takes its names from, where modules pass those on.
    fn wildcard_source<'a>(&self, _: &mut Evaluator<'a>, _: FileId, _: &'a Import) -> Value {
        Value::Unknown
    }

    /// Whether a module may have members that it neither binds nor takes by a wildcard.
    fn has_unbound_members(&self, _: &mut Evaluator<'_>, _module: DeclRef) -> bool {
        false
    }

    /// The declaration that takes the place of a whole module: `module.exports = x`.
    fn whole_export(&self, _: &mut Evaluator<'_>, _module: DeclRef) -> Option<DeclRef> {
        None
    }

    /// The module that a string names, where code loads one at run time.
    fn module_named(&self, _: &mut Evaluator<'_>, _: FileId, _name: &str) -> Option<DeclRef> {
        None
    }

    /// The member `name` of a module, to code outside it.
    fn export<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        ev.declared_in(module, name, space)
    }

    /// What a name means in a module that does not bind it.
    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning>;

    /// What a bare name means because it is written inside a type.
    fn in_type<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _owner: DeclRef,
        _: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        None
    }

    /// What a name means in a block that does not bind it.
    fn in_block<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _: FileId,
        _: ScopeId,
        _: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        None
    }

    /// What a name must be, given that nothing in the repository declares it.
    fn last_resort<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _: FileId,
        _: ScopeId,
        _: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        None
    }

    /// What a declared module is.
    fn module(&self, _: &mut Evaluator<'_>, declared: DeclRef) -> Value {
        Value::Module(declared)
    }

    /// A member that the shared rules would not find, tried before them.
    fn special_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning>;

    /// A type's own member that is not written in its body.
    fn outside_member<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _instance: Value,
        _: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        None
    }

    /// A member of the repository's that a type has without declaring or inheriting it. It comes
    /// before the guess that a library's base has the name.
    fn unlisted_member<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _: FileId,
        _receiver: Value,
        _: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        None
    }

    /// The extensions of this name that code in a scope can call, the nearest first.
    fn extensions<'a>(&self, _: &mut Evaluator<'a>, _: FileId, _: ScopeId, _: Name<'a>) -> Decls {
        Decls::new()
    }

    /// A member of a value whose own type has none of that name.
    fn last_member<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _: FileId,
        _receiver: Value,
        _: Name<'a>,
    ) -> Option<Meaning> {
        None
    }

    /// Whether a declaration is part of the usual build, where its namesakes may be of others.
    fn is_built(&self, _: &mut Evaluator<'_>, _: DeclRef) -> bool {
        true
    }

    /// Which of the functions that `callee` may name `call` runs, if that can be known.
    fn choose(
        &self,
        _: &mut Evaluator<'_>,
        _: FileId,
        callee: Meaning,
        _call: ExprId,
    ) -> Option<Meaning> {
        Some(callee)
    }

    /// Whether no source may call a function, however well it fits.
    fn is_hidden(&self, _: &mut Evaluator<'_>, _function: DeclRef) -> bool {
        false
    }

    /// Whether a function is only declared, and each platform has its own of that name.
    fn differs_by_platform(&self, _: &mut Evaluator<'_>, _function: DeclRef) -> bool {
        false
    }

    /// How badly an argument that is a member fits a parameter, where its type does not tell.
    fn argument_cost(
        &self,
        _: &mut Evaluator<'_>,
        _: FileId,
        _: ExprId,
        _wanted: Value,
    ) -> Option<u32> {
        None
    }

    /// The bases that a type has without listing them.
    fn implied_bases(&self, _: &mut Evaluator<'_>, _class: DeclRef) -> Few {
        Few::new()
    }

    /// The member that runs when `instance` is called.
    fn call_method<'a>(&self, _: &mut Evaluator<'a>, _instance: Value) -> Name<'a> {
        CALL_SIGNATURE
    }

    /// What a variable stands for where it is used as a type.
    fn aliased_type(&self, _: &mut Evaluator<'_>, _variable: DeclRef) -> Option<Value> {
        None
    }

    /// An instance of a library type that no table can describe, by its last name.
    fn special_type(
        &self,
        _: &mut Evaluator<'_>,
        _: FileId,
        _name: &str,
        _arguments: &[Value],
    ) -> Option<Value> {
        None
    }

    /// The function whose result a framework passes as `parameter`, going by its name alone.
    fn provider_of(&self, _: &mut Evaluator<'_>, _parameter: DeclRef) -> Option<DeclRef> {
        None
    }

    /// The result of a call that no signature can describe.
    fn special_result(
        &self,
        _: &mut Evaluator<'_>,
        _: FileId,
        _callee: Meaning,
        _arguments: &[ExprId],
    ) -> Option<Value> {
        None
    }

    /// What a variable or field holds, where a library makes that other than the value `made`.
    fn held_by(&self, _: &mut Evaluator<'_>, _: DeclRef, _made: Value) -> Option<Value> {
        None
    }

    /// The type that another file states for a variable or a function's result.
    fn stated_apart(&self, _: &mut Evaluator<'_>, _: DeclRef) -> Option<Value> {
        None
    }

    /// The type that a declaration in such a file only describes.
    fn described_by(&self, _: &mut Evaluator<'_>, _: DeclRef) -> Option<DeclRef> {
        None
    }

    /// What a framework passes in this place to a function that it knows by its name.
    fn given_to(&self, _: &mut Evaluator<'_>, _function: DeclRef, _place: usize) -> Option<Value> {
        None
    }

    /// What `this` is outside every type and function of a file.
    fn outer_this(&self, _: &mut Evaluator<'_>, _: FileId) -> Value {
        Value::Unknown
    }

    /// The edges that leave a file with no name or call to spell them out.
    fn implied_edges(&self, _: &mut Evaluator<'_>, _: FileId) -> Vec<Implied> {
        Vec::new()
    }

    /// What a cast of `value` to `ty` gives.
    fn cast(&self, ev: &mut Evaluator<'_>, file: FileId, _value: ExprId, ty: ExprId) -> Value {
        ev.annotation(file, ty)
    }
}

/// The member of the repository's that a bare name is inside `owner`.
fn member_in_scope<'a>(
    ev: &mut Evaluator<'a>,
    owner: DeclRef,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    ev.find_member(owner.file, Value::Parameter(owner), name, space)
        .filter(|found| found.origin.is_some())
}

/// The module that an import's text names, worked out once for each file.
fn module_of<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    import: &Import,
    find: impl FnOnce(&mut Evaluator<'a>, FileId, &'a str) -> Value,
) -> Value {
    let text = ev.shape(file).text(import.module);
    ev.memoised(|memo| &mut memo.modules, (file, import.module), |ev| find(ev, file, text))
}

impl<'a> Evaluator<'a> {
    /// The declaration that takes the place of a whole module: `module.exports = x`.
    pub fn whole_export(&mut self, module: DeclRef) -> Option<DeclRef> {
        self.resolver(module.file).whole_export(self, module)
    }

    /// The files that share a package with `file` and lie in its folder, itself included.
    pub fn files_beside(&mut self, file: FileId) -> &'a [FileId] {
        self.listed(keys::go_folder(paths::folder(self.path(file))))
    }

    /// The module of the repository that code in `file` loads by this name at run time.
    pub fn module_named(&mut self, file: FileId, name: &str) -> Option<DeclRef> {
        self.resolver(file).module_named(self, file, name)
    }

    /// What qualifies the names of a file's symbols: its module's or package's dotted name.
    pub fn module_name(&mut self, file: FileId) -> String {
        self.resolver(file).module_name(self, file)
    }
}

#[cfg(test)]
mod tests {
    use roadsign_facts::Semantics;

    use super::*;

    #[test]
    fn every_library_table_can_be_read_and_says_what_a_list_holds() {
        for &language in Language::ALL {
            let list = NameKey::of(Semantics::of(language).list_type);
            let element = resolver(language).library().member(list, NameKey::of("for"));
            assert!(element.is_some(), "{language}");
        }
    }
}
