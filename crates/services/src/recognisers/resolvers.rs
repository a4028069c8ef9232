//! GraphQL's servers whose fields are the methods of a type. Each is a table in its language's
//! conventions.

use heck::ToLowerCamelCase;
use roadsign_facts::{Decl, DeclKind, Expr, FileFacts, Flags};
use roadsign_link::{DeclRef, Evaluator, FileId, Space, Value as Resolved};

use super::Recogniser;
use crate::explore::operations::field;
use crate::finding::Finding;
use crate::machine::{Machine, Site, Value};
use crate::rules::conventions::ResolverType;
use crate::summary::{Scan, Spot};

pub(super) struct Resolvers;

impl Recogniser for Resolvers {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, kinds) = (scan.facts, &scan.rules.conventions.resolver_types);
        let is_used = |kind: &&ResolverType| kind.embeds.is_some() || kind.is_named_in(facts);
        let kinds: Vec<_> = kinds.iter().filter(is_used).collect();
        for (id, _) in facts.all_decls().filter(|_| !kinds.is_empty()) {
            let at = DeclRef { file: scan.file, decl: id };
            if kinds.iter().any(|kind| resolved_type(scan.ev, facts, at, kind).is_some()) {
                scan.note(Spot::Declaration(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        spot.declaration(file).map_or_else(Vec::new, |at| read_resolvers(machine, at))
    }
}

/// The name of the GraphQL type whose fields the class or `impl` block `at` resolves.
fn resolved_type<'f>(
    ev: &mut Evaluator<'_>,
    facts: &'f FileFacts,
    at: DeclRef,
    kind: &'f ResolverType,
) -> Option<&'f str> {
    let (decl, info) = (facts.decl(at.decl), facts.symbol(at.decl)?);
    let own = match decl.kind {
        DeclKind::Class => facts.name(at.decl),
        DeclKind::Impl => facts.text(facts.last_name(decl.ty)?),
        _ => return None,
    };
    let lists = [decl.decorators, info.extends, info.implements];
    let mut marks =
        lists.into_iter().flat_map(|it| facts.list(it)).filter_map(|&it| facts.callee_name(it));
    let is_marked = kind.marks.is_empty()
        || marks.any(|name| kind.marks.iter().any(|it| it == facts.text(name)));
    let own = own.strip_suffix(&kind.ending).filter(|it| is_marked && !it.is_empty())?;
    let is_its = match &kind.embeds {
        Some(embedded) => matches!(ev.annotation(at.file, decl.ty), Resolved::Instance(class, _)
            if !ev.own_members(class, embedded, Space::Value).is_empty()),
        None => false,
    };
    (is_its || kind.is_named_in(facts)).then(|| kind.root.as_deref().unwrap_or(own))
}

fn read_resolvers(machine: &mut Machine<'_>, at: DeclRef) -> Vec<Finding> {
    let (facts, mut all) = (machine.code.ev.facts(at.file), Vec::new());
    let mut kinds = machine.code.rules(at.file).conventions.resolver_types.iter();
    let Some((kind, owner)) =
        kinds.find_map(|kind| Some((kind, resolved_type(&mut machine.code.ev, facts, at, kind)?)))
    else {
        return all;
    };
    let owner = heck::AsUpperCamelCase(owner).to_string();
    let members = [DeclKind::Method, DeclKind::Function, DeclKind::Field];
    for member in members.into_iter().flat_map(|it| facts.inner_decls(at.decl, it)) {
        let (decl, name) = (facts.decl(member), facts.name(member));
        let found = match decl.kind {
            DeclKind::Field => {
                field_resolver(machine, at.sibling(member), kind).map(|it| (name, it))
            }
            _ if decl.flags.contains(Flags::PRIVATE) => None,
            _ if kind.capitalised && !name.starts_with(char::is_uppercase) => None,
            _ => kind
                .method_prefix
                .as_ref()
                .and_then(|it| name.strip_prefix(it))
                .map(|it| (it, at.sibling(member))),
        };
        let Some((name, function)) = found else { continue };
        let Some(handler) = machine.code.handler(function) else { continue };
        let place = machine.code.place_of(at.sibling(member));
        let name =
            stated_name(facts, decl).map_or_else(|| name.to_lower_camel_case(), str::to_owned);
        all.push(field(place, &kind.framework, &owner, &name, handler));
    }
    all
}

/// The name that `#[graphql(name = "books")]` gives a member.
fn stated_name<'f>(facts: &'f FileFacts, member: &Decl) -> Option<&'f str> {
    let mut attributes = facts.list(member.decorators).iter().map(|&it| facts.expr(it));
    attributes.find_map(|attribute| facts.string(facts.named(attribute.operands().1, "name")?))
}

/// The function of `books = field(resolver=load)`, or of `add = AddBook.Field()`.
fn field_resolver(
    machine: &mut Machine<'_>,
    member: DeclRef,
    kind: &ResolverType,
) -> Option<DeclRef> {
    let site = Site { file: member.file, expr: machine.code.decl(member).value };
    let Expr::Call(callee, _) = machine.code.expr(site) else { return None };
    let arguments = machine.arguments(site, &None);
    let given = machine.named(&arguments, "resolver").functions().next();
    given.or_else(|| {
        let Expr::Member(class, _) = machine.code.expr(site.at(callee)) else { return None };
        let class @ Value::Class(_) = machine.evaluate(site.at(class), &None) else { return None };
        kind.mutating_methods
            .iter()
            .find_map(|name| machine.member(&class, name).functions().next())
    })
}
