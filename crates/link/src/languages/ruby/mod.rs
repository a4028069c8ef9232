//! Ruby: constants by their nesting and their ancestors, and what a class extends. A constant is
//! found by its qualified name within the nearest bundle, which is where autoloading finds it too.

mod views;

use std::sync::LazyLock;

use heck::ToUpperCamelCase;
use roadsign_facts::{
    DeclKind, Expr, ExprId, Flags, Header, Import, Imported, NameKey, Published, ScopeId,
};
use roadsign_model::Language;

use super::{Imports, Resolver, published};
use crate::graph::Implied;
use crate::layout::paths;
use crate::library::LibraryTable;
use crate::value::{Few, Name, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

static LIBRARY: LazyLock<LibraryTable> =
    LazyLock::new(|| LibraryTable::read(roadsign_grammars::libraries::RUBY));

pub(super) struct Ruby;

fn is_constant(name: Name<'_>, space: Space) -> bool {
    space != Space::Call && name.text.starts_with(char::is_uppercase)
}

/// The constant `name` in `class` or one of its ancestors.
fn inherited_constant<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    class: DeclRef,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    published::is_anywhere(ev, file, name).then_some(())?;
    published::nested(ev, file, class, name, space).or_else(|| {
        ev.ancestors(class).into_iter().find_map(|ancestor| {
            let Value::Instance(ancestor, _) = ancestor else { return None };
            published::nested(ev, file, ancestor, name, space)
        })
    })
}

/// The class method that `class` has from a module that it or an ancestor extends.
fn extended_method<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    class: DeclRef,
    name: Name<'a>,
) -> Option<Meaning> {
    let mut all = Vec::new();
    for each in ev.line_from(Value::Instance(class, Values::EMPTY)) {
        let Value::Instance(ancestor, _) = each else { continue };
        all.extend([ancestor].into_iter().chain(ev.other_parts(ancestor)));
    }
    all.into_iter().find_map(|part| {
        let facts = ev.shape(part.file);
        facts.list(ev.info(part)?.implements).iter().find_map(|&listed| {
            let Expr::Named(_, module) = facts.expr(listed) else { return None };
            let module = ev.annotation(part.file, module);
            ev.find_member(file, module, name, Space::Call).filter(|it| it.origin.is_some())
        })
    })
}

/// In `class Order < Order` inside a module, the base is the one outside: the new one is not there yet.
fn outer_namesake(ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
    let facts = ev.shape(class.file);
    let base = ev.info(class).and_then(|info| facts.list(info.extends).first().copied());
    let is_own_name = |it: &ExprId| matches!(facts.expr(*it), Expr::Name(name, _) if name == facts.decl(class.decl).name);
    if ev.decl(class).kind != DeclKind::Class || base.filter(is_own_name).is_none() {
        return Few::new();
    }
    let name = ev.name_of(class);
    let outer =
        published::find(ev, class.file, &[published::root(class.file)], (name, ""), Space::Type);
    outer.map(|it| ev.instance_of(it.value)).into_iter().collect()
}

/// What a class has from a library that the repository adds to. If it reopens a library's class,
/// that is the library's own; and it is each reopened ancestor of that, or of its base.
fn library_ancestors(ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
    let (file, own) = (class.file, published::inside(ev, class));
    let base = ev.info(class).and_then(|info| ev.shape(file).list(info.extends).first().copied());
    let library = base.map_or(own, |base| ev.evaluate(file, base).value);
    let Some(ancestors) = ev.external_name(library).and_then(|name| LIBRARY.supertypes.get(&name))
    else {
        return Few::new();
    };
    let reopened = ancestors.split_whitespace().filter_map(|name| ev.published_as(file, name));
    let mut all: Few = reopened.map(|it| Value::Instance(it, Values::EMPTY)).collect();
    all.extend(base.is_none().then(|| ev.instance_of(own)));
    all
}

fn yielded_by(ev: &mut Evaluator<'_>, method: DeclRef) -> Value {
    ev.enter(method);
    let facts = ev.shape(method.file);
    let first = facts.exprs_in(method.decl).find_map(|it| match facts.expr(it) {
        Expr::Named(key, values) if facts.text(key) == "yield" => Some(values),
        _ => None,
    });
    let values = facts.list(facts.expr(first.unwrap_or_default()).operands().1).iter();
    let all: Few = values.map(|&it| ev.evaluate(method.file, it).value).collect();
    Value::Tuple(ev.arena.list(&all))
}

/// Devise gives controllers and views a `current_admin` for each model `Admin` that uses it.
fn signed_in(ev: &mut Evaluator<'_>, file: FileId, name: Name<'_>) -> Option<Meaning> {
    let model =
        ev.published_as(file, &name.text.strip_prefix("current_")?.to_upper_camel_case())?;
    ev.items(model.file).texts.contains(NameKey::of("devise")).then_some(())?;
    Some(Value::Signature(ev.arena.list(&[Value::Instance(model, Values::EMPTY)])).into())
}

impl Resolver for Ruby {
    fn library(&self) -> &'static LibraryTable {
        &LIBRARY
    }

    fn listed_under(&self, _: &str, header: &Header) -> Vec<NameKey> {
        published::listed_under(Language::Ruby, header)
    }

    fn string(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        ev.builtin(file, "String", &[])
    }

    fn module_name(&self, _: &mut Evaluator<'_>, _: FileId) -> String {
        String::new()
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
        if import.what == Imported::Namespace {
            return Imports::Files(Vec::new());
        }
        let module = ev.shape(file).text(import.module).trim_end_matches(".rb");
        let path = match module.starts_with("./") {
            true => paths::join(paths::folder(ev.path(file)), &format!("{module}.rb")),
            false => paths::join(published::project_of(ev, file), &format!("lib/{module}.rb")),
        };
        ev.file_at(&path).map_or(Imports::Library, |it| Imports::Files(vec![it]))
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
        let nesting = published::seen_from(ev, file, |ev| {
            let own = published::own_namespaces(ev, file).into_iter().chain([""]);
            own.map(|it| published::namespace(ev, file, it)).collect()
        });
        published::find(ev, file, &nesting, (name, ""), space).or_else(|| {
            (space == Space::Call).then_some(())?;
            views::helper(ev, file, name).or_else(|| signed_in(ev, file, name))
        })
    }

    /// Ruby searches the classes around a name before the innermost one's ancestors.
    fn in_type<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        owner: DeclRef,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        (is_constant(name, space) && published::is_anywhere(ev, owner.file, name)).then_some(())?;
        let (file, facts) = (owner.file, ev.shape(owner.file));
        let around = facts.scopes_from(ev.decl(owner).inner).filter(|&it| it != ScopeId::MODULE);
        let mut around = around.map(|it| owner.sibling(facts.scope(it).owner));
        around
            .find_map(|class| published::nested(ev, file, class, name, space))
            .or_else(|| {
                let own = published::own_namespaces(ev, file).into_iter();
                let nesting: Few = own.map(|it| published::namespace(ev, file, it)).collect();
                published::find(ev, file, &nesting, (name, ""), space)
            })
            .or_else(|| inherited_constant(ev, file, owner, name, space))
    }

    fn last_resort<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        _: ScopeId,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let is_known =
            LIBRARY.globals.has(name.key) || LIBRARY.member(NameKey::of("*"), name.key).is_some();
        match is_known {
            true => Some(ev.global(file, name).into()),
            false => is_constant(name, space).then(|| ev.external([name.text]).into()),
        }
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
            (Value::Type(class), _) if is_constant(name, space) => {
                inherited_constant(ev, file, class, name, space)
            }
            (Value::Package(..), _) => published::find(ev, file, &[receiver], (name, ""), space)
                .or_else(|| Some(published::path_in(ev, receiver, name).into())),
            (Value::External(_, Values::EMPTY), _) if is_constant(name, space) => {
                published::find(ev, file, &[receiver], (name, ""), space)
            }
            (Value::Type(class), "new") => Some(ev.meaning_of(class, space)),
            (Value::Instance(class, _) | Value::Parameter(class), "class") => {
                Some(Value::Signature(ev.arena.list(&[Value::Type(class)])).into())
            }
            (Value::Function(..), "call") => Some(receiver.into()),
            // A class's own variables are declared as its instances' are.
            (Value::Type(class), _) if name.text.starts_with('@') => {
                ev.find_member(file, Value::Parameter(class), name, space)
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
        (space == Space::Call).then_some(())?;
        match receiver {
            // Active Support passes a call of such a class on to the request's own instance.
            Value::Type(class) if ev.has_ancestor_named(class, |it| it == "CurrentAttributes") => {
                let own = ev.find_member(file, Value::Instance(class, Values::EMPTY), name, space);
                own.filter(|it| it.origin.is_some())
            }
            Value::Type(class) => extended_method(ev, file, class, name),
            // A query has the scopes and class methods of its model.
            Value::External(_, held) if ev.simple_name(receiver) == Some("Relation") => {
                let Value::Instance(model, _) = ev.bound_of(ev.arena.item(held, 0)) else {
                    return None;
                };
                ev.find_member(file, Value::Type(model), name, space)
                    .filter(|it| it.origin.is_some())
            }
            // The repository may have reopened one of the language's own classes.
            Value::External(..) if ev.external_root(receiver) == Some("ruby") => {
                let class = match ev.simple_name(receiver)? {
                    "list" => "Array",
                    "dict" => "Hash",
                    "int" => "Integer",
                    other => other,
                };
                let class = Value::Instance(ev.published_as(file, class)?, Values::EMPTY);
                ev.find_member(file, class, name, space).filter(|it| it.origin.is_some())
            }
            Value::Parameter(class) => {
                let is_helper = ev.decl(class).flags.contains(Flags::MIXIN)
                    && ev.name_of(class).text.ends_with("Helper");
                let function =
                    published::find(ev, file, &[published::root(file)], (name, ""), space);
                function
                    .or_else(|| is_helper.then(|| views::helper(ev, file, name))?)
                    .or_else(|| signed_in(ev, file, name))
            }
            _ => None,
        }
    }

    fn implied_bases(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Few {
        let mut all = outer_namesake(ev, class);
        all.extend(library_ancestors(ev, class));
        all
    }

    /// FactoryBot's `create(:order)` makes the class of that name.
    fn special_result(
        &self,
        ev: &mut Evaluator<'_>,
        file: FileId,
        callee: Meaning,
        arguments: &[ExprId],
    ) -> Option<Value> {
        ev.simple_name(callee.value)
            .filter(|it| matches!(*it, "create" | "build" | "build_stubbed"))?;
        let factory = ev
            .shape(file)
            .string(*arguments.first()?)
            .filter(|_| crate::is_test_path(ev.path(file)))?;
        let class = ev.published_as(file, &factory.to_upper_camel_case())?;
        Some(Value::Instance(class, Values::EMPTY))
    }

    /// What the method that a block is given to yields first.
    fn given_to(&self, ev: &mut Evaluator<'_>, block: DeclRef, place: usize) -> Option<Value> {
        let positions = ev.positions(block.file);
        let call = positions.parent_expr(positions.written(block.decl)?)?;
        matches!(ev.shape(block.file).expr(call), Expr::Call(..) | Expr::New(..)).then_some(())?;
        let method = ev.callee(block.file, call).target?;
        match ev.memoised(|memo| &mut memo.yields, method, |ev| yielded_by(ev, method)) {
            Value::Tuple(all) => Some(ev.arena.item(all, place)),
            _ => None,
        }
    }

    fn outer_this(&self, ev: &mut Evaluator<'_>, file: FileId) -> Value {
        views::controller(ev, file).unwrap_or_default()
    }

    fn implied_edges(&self, ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
        views::rendered(ev, file)
    }
}
