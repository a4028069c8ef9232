//! C#: namespaces, usings of the file and of its project, attributes and extension methods.

use std::sync::LazyLock;

use roadsign_facts::{
    Expr, Header, Import, Imported, NameKey, Offer, Published, ScopeId, ScopeKind,
};
use roadsign_model::Language;

use super::{Imports, Resolver, member_in_scope, published};
use crate::evaluator::Decls;
use crate::library::LibraryTable;
use crate::value::{Few, Name, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::CSHARP));

const ATTRIBUTE: &str = "Attribute";

/// What .NET's SDKs have every file use. Projects put their extensions there to be found.
const IMPLICIT_USINGS: [&str; 16] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Net.Http.Json",
    "System.Threading",
    "System.Threading.Tasks",
    "Microsoft.AspNetCore.Builder",
    "Microsoft.AspNetCore.Hosting",
    "Microsoft.AspNetCore.Http",
    "Microsoft.AspNetCore.Routing",
    "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.DependencyInjection",
    "Microsoft.Extensions.Hosting",
    "Microsoft.Extensions.Logging",
];

pub(super) struct CSharp;

/// The namespace or the type that a `using` names.
fn find_module<'a>(ev: &mut Evaluator<'a>, file: FileId, text: &'a str) -> Value {
    let text = text.split('<').next().unwrap_or(text);
    text.split('.').map(Name::new).fold(published::root(file), |outer, name| {
        let found = match outer {
            Value::Type(_) => ev.find_member(file, outer, name, Space::Type),
            _ => published::find(ev, file, &[outer], (name, ""), Space::Type),
        };
        found.map_or_else(|| published::path_in(ev, outer, name), |it| it.value)
    })
}

/// What the `global using` lines and the project file of a file's project name.
fn global_usings<'a>(ev: &mut Evaluator<'a>, file: FileId) -> Vec<&'a str> {
    let project = published::project_of(ev, file);
    let listed = ev.layout.manifests.projects.get(project).into_iter().flat_map(|it| &it.usings);
    let mut all: Vec<_> = listed.map(String::as_str).collect();
    for &other in ev.listed(Offer::Import.key("")) {
        if published::project_of(ev, other) == project {
            let facts = ev.items(other);
            all.extend(facts.offers.iter().filter_map(|offer| match facts.expr(offer.expr) {
                Expr::Module(import) => Some(facts.text(facts.imports[import as usize].module)),
                _ => None,
            }));
        }
    }
    all
}

/// The namespaces around a file's code, the innermost first, then those and the types that it uses.
fn in_view(ev: &mut Evaluator<'_>, file: FileId) -> Few {
    published::seen_from(ev, file, |ev| {
        let (facts, mut all) = (ev.shape(file), Few::new());
        for own in published::own_namespaces(ev, file) {
            let ends = [own.len()].into_iter().chain(own.rmatch_indices('.').map(|(at, _)| at));
            all.extend(ends.map(|end| published::namespace(ev, file, &own[..end])));
        }
        all.push(published::root(file));
        let usings = facts.imports.iter().filter(|it| it.what == Imported::All);
        let written = usings.map(|it| facts.text(it.module)).chain(global_usings(ev, file));
        for using in written.chain(IMPLICIT_USINGS) {
            // Most name a library's namespace, which one look tells.
            let is_library = using.split('.').next().is_some_and(|root| !is_ours(ev, file, root));
            let module = if is_library { Value::Unknown } else { find_module(ev, file, using) };
            if module != Value::Unknown && !all.contains(&module) {
                all.push(module);
            }
        }
        all
    })
}

fn is_ours<'a>(ev: &mut Evaluator<'a>, file: FileId, root: &'a str) -> bool {
    published::find(ev, file, &[published::root(file)], (Name::new(root), ""), Space::Type)
        .is_some()
}

/// A library's name. Which of the usings it comes from is left to whoever has a rule for it.
fn of_a_library<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>) -> Meaning {
    if LIBRARY.modules.has(name.key) {
        return ev.external([name.text]).into();
    }
    if LIBRARY.globals.has(name.key) {
        return ev.global(file, name).into();
    }
    let star = ev.arena.path_of(["*"]);
    ev.external_member(file, star, Values::EMPTY, name, Value::Unknown).into()
}

impl Resolver for CSharp {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, _: &str, header: &Header) -> Vec<NameKey> {
        published::listed_under(Language::CSharp, header)
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        ev.builtin(file, "String", &[])
    }

    fn module_name(&self, ev: &mut Evaluator<'_>, file: FileId) -> String {
        ev.shape(file).header.package.clone()
    }

    fn import<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _: FileId,
        _: &'a Import,
        _: Space,
    ) -> Option<Meaning> {
        None
    }

    fn imports<'a>(&self, ev: &mut Evaluator<'a>, file: FileId, import: &'a Import) -> Imports {
        let text = ev.shape(file).text(import.module);
        match import.what == Imported::All
            && !is_ours(ev, file, text.split('.').next().unwrap_or(text))
        {
            true => Imports::Library,
            false => Imports::Files(Vec::new()),
        }
    }

    fn unbound<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let file = module.file;
        if name.text == Published::ROOT {
            return Some(published::root(file).into());
        }
        let all = in_view(ev, file);
        // A using brings a namespace's types, and not the namespaces inside it.
        let around = all.iter().position(|&it| it == published::root(file)).map_or(0, |at| at + 1);
        let (around, used) = all.split_at(around);
        let of_type = |ev: &mut Evaluator<'a>, ty| {
            ev.find_member(file, ty, name, space).filter(|it| it.origin.is_some())
        };
        published::find(ev, file, around, (name, ""), space).or_else(|| {
            used.iter().find_map(|&it| match it {
                Value::Type(_) => of_type(ev, it),
                _ => published::find(ev, file, &[it], (name, ""), space)
                    .filter(|it| it.origin.is_some()),
            })
        })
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

    /// `[Route]` names the class `RouteAttribute`, and no `Route` that is not an attribute.
    fn in_block<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
        _: Space,
    ) -> Option<Meaning> {
        (ev.shape(file).scope(scope).kind == ScopeKind::Mark).then_some(())?;
        let all = in_view(ev, file);
        published::find(ev, file, &all, (name, ATTRIBUTE), Space::Type).or_else(|| {
            let Value::Type(plain) =
                published::find(ev, file, &all, (name, ""), Space::Type)?.value
            else {
                return None;
            };
            let is_attribute = ev.has_ancestor_named(plain, |it| it.ends_with(ATTRIBUTE));
            (!is_attribute).then(|| of_a_library(ev, file, name))
        })
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        scope: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let selves =
            if space == Space::Type { Few::new() } else { ev.receivers_around(file, scope) };
        let inherited = selves.into_iter().find_map(|this| {
            let member = ev.find_member(file, this, name, space)?;
            (space == Space::Call || !ev.is_guess(member.value, name.text)).then_some(member)
        });
        inherited.or_else(|| Some(of_a_library(ev, file, name)))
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
            Value::Function(..) | Value::Signature(_) if name.text == "Invoke" => {
                Some(receiver.into())
            }
            Value::Package(..) => published::find(ev, file, &[receiver], (name, ""), space)
                .or_else(|| Some(published::path_in(ev, receiver, name).into())),
            Value::External(_, Values::EMPTY) if ev.external_root(receiver) != Some("*") => {
                published::find(ev, file, &[receiver], (name, ""), space)
            }
            _ => None,
        }
    }

    /// `Nullable<T>` is lowered to `T`.
    fn unlisted_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        _: FileId,
        receiver: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let is_nullable = match receiver {
            Value::Instance(..) => true,
            _ => ev.simple_name(receiver).is_some_and(|it| LIBRARY.conversions.contains_key(it)),
        };
        (is_nullable && space == Space::Value && name.text == "Value").then(|| receiver.into())
    }

    fn extensions<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        _: ScopeId,
        name: Name<'a>,
    ) -> Decls {
        let mut all = in_view(ev, file);
        for each in &mut all {
            if let Value::Type(class) = *each {
                let outer = ev.info(class).map(|info| ev.shape(class.file).text(info.namespace));
                *each = published::namespace(ev, file, outer.unwrap_or_default());
            }
        }
        published::extensions(ev, file, &all, name)
    }

    fn implied_bases(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
        let is_enum = ev.decl(class).kind == roadsign_facts::DeclKind::Enum;
        is_enum.then(|| ev.builtin(class.file, "Enum", &[])).into_iter().collect()
    }

    /// The delegates of the standard library.
    fn special_type(
        &self,
        ev: &mut Evaluator<'_>,
        _: FileId,
        name: &str,
        arguments: &[Value],
    ) -> Option<Value> {
        let (before, after): (&[Value], &[Value]) = match name {
            "Func" if !arguments.is_empty() => (&[], &[]),
            "Action" | "Predicate" => (&[], &[Value::Unknown]),
            "EventHandler" => (&[Value::Unknown], &[Value::Unknown]),
            "ValueTuple" => return Some(Value::Tuple(ev.arena.list(arguments))),
            _ => return None,
        };
        Some(Value::Signature(ev.arena.list(&[before, arguments, after].concat())))
    }
}
