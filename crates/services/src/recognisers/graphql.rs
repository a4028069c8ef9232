//! GraphQL: the documents that clients send, and the types whose methods are a server's fields.
//!
//! A document is known by its text, whatever library sends it. One that a constant holds is sent
//! by each function that uses the constant.

use apollo_parser::Parser;
use apollo_parser::cst::{Definition, Selection, SelectionSet};
use heck::ToLowerCamelCase;
use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, Flags};
use roadsign_link::{DeclRef, FileId};
use roadsign_model::{EdgeType, Protocol};
use roadsign_topology::{HOLE, Target};

use super::Recogniser;
use crate::explore::operations::field;
use crate::finding::{Basis, Finding, Sender};
use crate::machine::{Machine, Site, Value};
use crate::rules::conventions::ResolverType;
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "graphql";
const OPERATIONS: [(&str, &str); 3] =
    [("query", "Query"), ("mutation", "Mutation"), ("subscription", "Subscription")];
/// The tags and functions whose argument is a document even if it starts with a brace.
const TAGS: &[&str] = &["gql", "graphql"];
/// How deeply a document may nest, and how many of its fields and uses count.
const MOST_NESTED: usize = 64;
const MOST_FIELDS: usize = 256;
const MOST_USES: usize = 64;

pub(super) struct Graphql;

/// The strings that a literal is made of.
fn strings(facts: &FileFacts, literal: ExprId) -> impl Iterator<Item = &str> {
    let parts = match facts.expr(literal) {
        Expr::Template(parts) => facts.list(parts),
        _ => &[],
    };
    facts.string(literal).into_iter().chain(parts.iter().filter_map(|&it| facts.string(it)))
}

fn starts_an_operation(text: &str) -> bool {
    let text = text.trim_start().trim_start_matches("#graphql").trim_start();
    OPERATIONS.iter().filter_map(|(word, _)| text.strip_prefix(word)).any(|rest| {
        let after_name =
            rest.trim_start().trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        !rest.starts_with(char::is_alphanumeric)
            && after_name.trim_start().starts_with(['{', '('])
            && rest.contains('{')
    })
}

impl Recogniser for Graphql {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, mut literals) = (scan.facts, Vec::new());
        for (id, expr) in facts.all_exprs() {
            match expr {
                Expr::Str(text) if starts_an_operation(facts.text(text)) => literals.push(id),
                // The whole stands for its parts.
                Expr::Template(parts)
                    if literals
                        .iter()
                        .rev()
                        .take(facts.list(parts).len())
                        .any(|it| facts.list(parts).contains(it)) =>
                {
                    literals.retain(|it| !facts.list(parts).contains(it));
                    literals.push(id);
                }
                Expr::Call(tag, list)
                    if facts.last_name(tag).is_some_and(|it| TAGS.contains(&facts.text(it))) =>
                {
                    let first = facts.list(list).first().copied();
                    literals.extend(first.filter(|it| {
                        literals.last() != Some(it) && strings(facts, *it).next().is_some()
                    }));
                }
                _ => {}
            }
        }
        literals.into_iter().for_each(|id| scan.note(Spot::Expression(id)));
        let kinds = &scan.rules.conventions.resolver_types;
        let is_used = |kind: &&ResolverType| kind.is_used_in(facts, scan.path());
        let kinds: Vec<_> = kinds.iter().filter(is_used).collect();
        for (id, _) in facts.all_decls().filter(|_| !kinds.is_empty()) {
            if kinds.iter().any(|kind| resolved_type(facts, id, kind).is_some()) {
                scan.note(Spot::Declaration(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        match spot {
            Spot::Expression(expr) => read_document(machine, Site { file, expr }),
            Spot::Declaration(decl) => read_resolvers(machine, DeclRef { file, decl }),
            Spot::File => Vec::new(),
        }
    }
}

fn read_document(machine: &mut Machine<'_>, site: Site) -> Vec<Finding> {
    machine.code.visit(site);
    let text: Vec<_> = strings(machine.code.facts(site.file), site.expr).collect();
    let fields = fields_in(&text.join(" "));
    let mut all = Vec::new();
    for sending in if fields.is_empty() { Vec::new() } else { uses_of(machine, site) } {
        let place = machine.code.place(sending);
        all.extend(fields.iter().map(|name| {
            // No schema says which type a nested field is of, so it counts only if one resolves it.
            let basis = if name.starts_with(HOLE) { Basis::Inherited } else { Basis::Rule };
            let target = Target::Operation { protocol: Protocol::Graphql, name: name.clone() };
            Finding::Sender(Sender { place, framework: FRAMEWORK.to_owned(), target, basis })
        }));
    }
    all
}

/// The fields that a document's operations select, as `Query.books`, and those nested in them.
fn fields_in(document: &str) -> Vec<String> {
    let tree = Parser::new(document).recursion_limit(MOST_NESTED).parse();
    let mut pending: Vec<(String, Option<SelectionSet>)> = Vec::new();
    for definition in tree.document().definitions() {
        let Definition::OperationDefinition(operation) = definition else { continue };
        let root = operation.operation_type().map_or(0, |it| {
            usize::from(it.mutation_token().is_some())
                + 2 * usize::from(it.subscription_token().is_some())
        });
        pending.push((OPERATIONS[root].1.to_owned(), operation.selection_set()));
    }
    let mut all = Vec::new();
    while let Some((owner, set)) = pending.pop().filter(|_| all.len() < MOST_FIELDS) {
        for selection in set.iter().flat_map(SelectionSet::selections) {
            match selection {
                Selection::Field(field) => {
                    let name = field.name().map(|it| it.text().to_string());
                    all.extend(
                        name.filter(|it| !it.starts_with("__")).map(|it| format!("{owner}.{it}")),
                    );
                    pending.push((HOLE.to_string(), field.selection_set()));
                }
                Selection::InlineFragment(it) => pending.push((owner.clone(), it.selection_set())),
                Selection::FragmentSpread(_) => {}
            }
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Where the document at `site` is sent from: each use of its constant, or else its own place.
fn uses_of(machine: &mut Machine<'_>, site: Site) -> Vec<Site> {
    let (holder, mut all) = (machine.code.owner(site), Vec::new());
    if matches!(machine.code.decl(holder).kind, DeclKind::Variable | DeclKind::Field) {
        let name = machine.code.name_of(holder);
        for edge in
            machine.code.edges_into(&[holder], &[EdgeType::References]).iter().take(MOST_USES)
        {
            let Some(file) = machine.code.ev.layout().id_of(edge.from.file()) else { continue };
            let facts = machine.code.ev.facts(file);
            let is_use = |&(id, _): &(ExprId, Expr)| {
                facts.line(id) == edge.line
                    && facts.last_name(id).is_some_and(|it| facts.text(it) == name)
            };
            all.extend(facts.all_exprs().find(is_use).map(|(expr, _)| Site { file, expr }));
        }
    }
    if all.is_empty() { vec![site] } else { all }
}

/// The name of the GraphQL type whose fields the class or `impl` block `id` resolves.
fn resolved_type<'f>(facts: &'f FileFacts, id: DeclId, kind: &'f ResolverType) -> Option<&'f str> {
    let (decl, info) = (facts.decl(id), facts.symbol(id)?);
    let own = match decl.kind {
        DeclKind::Class => facts.name(id),
        DeclKind::Impl => facts.text(facts.last_name(decl.ty)?),
        _ => return None,
    };
    let lists = [decl.decorators, info.extends, info.implements];
    let mut marks =
        lists.into_iter().flat_map(|it| facts.list(it)).filter_map(|&it| facts.callee_name(it));
    let is_marked = kind.marks.is_empty()
        || marks.any(|name| kind.marks.iter().any(|it| it == facts.text(name)));
    let own = own.strip_suffix(&kind.ending).filter(|it| is_marked && !it.is_empty())?;
    Some(kind.root.as_deref().unwrap_or(own))
}

fn read_resolvers(machine: &mut Machine<'_>, at: DeclRef) -> Vec<Finding> {
    let (facts, path, mut all) =
        (machine.code.ev.facts(at.file), machine.code.path(at.file), Vec::new());
    let kinds = machine.code.rules(at.file).conventions.resolver_types.iter();
    let mut kinds = kinds.filter(|kind| kind.is_used_in(facts, path));
    let Some((kind, owner)) =
        kinds.find_map(|kind| Some((kind, resolved_type(facts, at.decl, kind)?)))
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
            _ => kind
                .method_prefix
                .as_ref()
                .and_then(|it| name.strip_prefix(it))
                .map(|it| (it, at.sibling(member))),
        };
        let Some((name, function)) = found else { continue };
        let Some(handler) = machine.code.handler(function) else { continue };
        let place = machine.code.place_of(at.sibling(member));
        all.push(field(place, &kind.framework, &owner, &name.to_lower_camel_case(), handler));
    }
    all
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
