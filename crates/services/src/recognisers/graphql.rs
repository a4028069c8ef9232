//! The GraphQL documents that clients send.
//!
//! A document is known by its text, whatever library sends it. One that a constant holds is sent
//! by each function that uses the constant, or a name that a code generator would make of it.

use apollo_parser::Parser;
use apollo_parser::cst::{Definition, Selection, SelectionSet};
use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, NameKey, Offer};
use roadsign_link::{DeclRef, FileId, Parent};
use roadsign_model::{EdgeType, Protocol};
use roadsign_topology::Target;

use super::Recogniser;
use crate::finding::{Basis, Finding, Sender};
use crate::machine::{Machine, Site};
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "graphql";
const OPERATIONS: [(&str, &str); 3] =
    [("query", "Query"), ("mutation", "Mutation"), ("subscription", "Subscription")];
/// The tags and functions whose argument is a document even if it starts with a brace.
const TAGS: &[&str] = &["gql", "graphql"];
/// What a generator puts after an operation's name in those of its hooks, the longest first.
const HOOK_ENDINGS: &[&str] = &["LazyQuery", "SuspenseQuery", "Query", "Mutation", "Subscription"];
/// The fields of a list's wrapper, whose own fields are those of its items.
const PAGING_FIELDS: &[&str] = &["data", "edges", "items", "node", "nodes", "results"];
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
        !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_')
            && after_name.trim_start().starts_with(['{', '('])
            && rest.contains('{')
    })
}

fn is_undeclared(scan: &mut Scan<'_, '_>, name: ExprId) -> bool {
    let origin = scan.ev.evaluate(scan.file, name).origin;
    origin.is_none_or(|it| scan.ev.decl(it).kind == DeclKind::Import)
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
                // Generated code is often not checked in, so nothing declares the name.
                Expr::Name(name, _) | Expr::Member(_, name) => {
                    if let Some(operation) = operation_behind(facts.text(name))
                        && is_undeclared(scan, id)
                    {
                        scan.offer(generated_from(operation), Spot::Expression(id));
                    }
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
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        spot.site(file).map_or_else(Vec::new, |site| read_document(machine, site))
    }
}

/// The operation that `useHivesQuery` or `HivesDocument` would be generated from.
fn operation_behind(name: &str) -> Option<&str> {
    let operation = match name.strip_prefix("use") {
        Some(hook) => HOOK_ENDINGS.iter().find_map(|ending| hook.strip_suffix(ending)),
        None => name.strip_suffix("Document"),
    };
    operation.filter(|it| it.starts_with(char::is_uppercase))
}

/// The key under which the uses of an operation's generated names are offered. A generator may
/// leave out an ending that the name has already.
fn generated_from(operation: &str) -> NameKey {
    let stem = HOOK_ENDINGS.iter().find_map(|ending| operation.strip_suffix(ending));
    NameKey::of("generated from ").then(&Offer::tag(stem.unwrap_or(operation)))
}

fn is_root_type(name: &str) -> bool {
    OPERATIONS.iter().any(|(_, root)| *root == name)
}

fn read_document(machine: &mut Machine<'_>, site: Site) -> Vec<Finding> {
    machine.code.visit(site);
    let text: Vec<_> = strings(machine.code.facts(site.file), site.expr).collect();
    let text = text.join(" ");
    // A sentence may start as an operation does, but closes no brace.
    let (names, fields) =
        if text.contains('}') { operations_in(&text) } else { Default::default() };
    let mut all = Vec::new();
    for sending in if fields.is_empty() { Vec::new() } else { uses_of(machine, site, &names) } {
        let place = machine.code.place(sending);
        all.extend(fields.iter().map(|name| {
            // No schema says which type a nested field is of, so it counts only if one resolves it.
            let is_root = name.split('.').next().is_some_and(is_root_type);
            let basis = if is_root { Basis::Rule } else { Basis::Inherited };
            let target = Target::Operation { protocol: Protocol::Graphql, name: name.clone() };
            Finding::Sender(Sender {
                place,
                framework: FRAMEWORK.to_owned(),
                target,
                basis,
                bodies: Default::default(),
            })
        }));
    }
    all
}

/// The names of a document's operations, and the fields that they select: `Query.books`, and
/// `books.author` for one that is nested in it.
fn operations_in(document: &str) -> (Vec<String>, Vec<String>) {
    let mut names = Vec::new();
    let tree = Parser::new(document).recursion_limit(MOST_NESTED).parse();
    let mut pending: Vec<(String, Option<SelectionSet>)> = Vec::new();
    for definition in tree.document().definitions() {
        let Definition::OperationDefinition(operation) = definition else { continue };
        let root = operation.operation_type().map_or(0, |it| {
            usize::from(it.mutation_token().is_some())
                + 2 * usize::from(it.subscription_token().is_some())
        });
        names.extend(operation.name().map(|it| it.text().to_string()));
        pending.push((OPERATIONS[root].1.to_owned(), operation.selection_set()));
    }
    let mut all = Vec::new();
    while let Some((owner, set)) = pending.pop().filter(|_| all.len() < MOST_FIELDS) {
        let is_root = is_root_type(&owner);
        for selection in set.iter().flat_map(SelectionSet::selections) {
            match selection {
                Selection::Field(field) => {
                    let name = field.name().map(|it| it.text().to_string());
                    let Some(name) = name.filter(|it| !it.starts_with("__")) else { continue };
                    all.push(format!("{owner}.{name}"));
                    let is_a_page = !is_root && PAGING_FIELDS.contains(&name.as_str());
                    pending.push((
                        if is_a_page { owner.clone() } else { name },
                        field.selection_set(),
                    ));
                }
                Selection::InlineFragment(it) => {
                    let stated = it.type_condition().and_then(|on| on.named_type()?.name());
                    let stated = stated.filter(|_| !is_root).map(|name| name.text().to_string());
                    pending.push((stated.unwrap_or_else(|| owner.clone()), it.selection_set()));
                }
                Selection::FragmentSpread(_) => {}
            }
        }
    }
    all.sort_unstable();
    all.dedup();
    (names, all)
}

/// Where the document at `site` is sent from: each use of its constant or of a name that is
/// generated from its `operations`, or else its own place.
fn uses_of(machine: &mut Machine<'_>, site: Site, operations: &[String]) -> Vec<Site> {
    let (holder, mut all) = (machine.code.owner(site), Vec::new());
    if matches!(machine.code.decl(holder).kind, DeclKind::Variable | DeclKind::Field) {
        let edges = machine.code.edges_into(&[holder], &[EdgeType::References]);
        for edge in edges.iter().take(MOST_USES) {
            let Some(file) = machine.code.ev.layout().id_of(edge.from.file()) else { continue };
            all.extend(use_on(machine, file, edge.line, holder));
        }
    }
    for operation in operations {
        all.extend(machine.code.offered_sites(generated_from(operation)).take(MOST_USES));
    }
    if all.is_empty() { vec![site] } else { all }
}

/// The name on a line that stands for `constant`, unless the line merely exports it.
fn use_on(machine: &mut Machine<'_>, file: FileId, line: u32, constant: DeclRef) -> Option<Site> {
    let (facts, ev) = (machine.code.ev.facts(file), &mut machine.code.ev);
    let mut names = facts.all_exprs().map(|(id, _)| id);
    let expr = names.find(|&id| {
        facts.line(id) == line
            && facts.last_name(id).is_some()
            && ev.evaluate(file, id).origin == Some(constant)
    })?;
    let is_exported = matches!(ev.positions(file).parent(expr), Parent::Value(holder)
        if facts.decl(holder).kind == DeclKind::Export);
    (!is_exported).then_some(Site { file, expr })
}
