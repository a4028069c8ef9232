//! Tables: what declares one, and what reads and writes it.

mod calls;
mod chains;
pub(crate) mod models;
mod relations;
pub(crate) mod schemas;
pub(crate) mod sql;

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Operator};
use roadsign_link::DeclRef;
use roadsign_model::{UNREAD_QUERY, Unresolved, UnresolvedReason};

use crate::notes::{Access, Declared, Site};
use crate::source::Source;

pub(crate) const SCRIPT_ENDING: &str = ".sql";

pub(crate) fn note(source: &mut Source<'_, '_>) {
    for (id, decl) in source.facts.all_decls() {
        match decl.kind {
            DeclKind::Class if decl.unit == 0 => models::note_class(source, id),
            DeclKind::Interface => note_mapper(source, id),
            _ => {}
        }
    }
    calls::note(source);
    note_queries(source);
}

/// The name of the statement that a library fills a field with.
pub(crate) fn statement_in<'a>(source: &mut Source<'_, 'a>, field: DeclRef) -> Option<&'a str> {
    source.ev.shape(field.file).tag(field.decl, source.rules.statement_tag.as_deref()?)
}

/// What the query in a constant does.
pub(crate) fn held_by(source: &mut Source<'_, '_>, constant: DeclRef) -> Vec<Access> {
    let (facts, value) = (source.ev.shape(constant.file), source.ev.decl(constant).value);
    let first_part = |&part: &ExprId| match facts.expr(part) {
        Expr::Binary(Operator::Add, left, _) => Some(left),
        Expr::Template(parts) => facts.list(parts).first().copied(),
        _ => None,
    };
    let start = std::iter::successors(Some(value), first_part).last();
    if !start.and_then(|it| facts.string(it)).is_some_and(sql::may_be_a_query) {
        return Vec::new();
    }
    sql::read(&source.text_with_holes(constant.file, value)).accesses
}

/// Any string that is SQL counts, whatever it is passed to: wrappers and builders are endless.
fn note_queries(source: &mut Source<'_, '_>) {
    let (facts, mut done) = (source.facts, ExprId::NONE);
    for (id, expr) in facts.all_exprs() {
        let Expr::Str(text) = expr else { continue };
        let text = facts.text(text);
        // To name a `.sql` file is to run it.
        if text.ends_with(SCRIPT_ENDING) {
            let site = source.site(id);
            source.notes.mapped.push((text.to_owned(), site));
        }
        if id <= done || !sql::may_be_a_query(text) {
            continue;
        }
        let positions = source.ev.positions(source.file);
        let joins = |&whole: &ExprId| {
            matches!(facts.expr(whole), Expr::Template(_) | Expr::Binary(Operator::Add, ..))
        };
        let wholes = std::iter::successors(Some(id), |&it| positions.parent_expr(it).filter(joins));
        done = wholes.last().unwrap_or(id);
        let (query, site) =
            (sql::read(&source.text_with_holes(source.file, done)), source.site(id));
        let declared = |name| Declared { name, line: site.line, ..Declared::default() };
        source.notes.tables.extend(query.created.into_iter().map(|(name, _)| declared(name)));
        source.notes.dropped.extend(query.dropped);
        source.notes.accesses.extend(query.accesses.into_iter().map(|access| (site, access)));
        source.unread.extend(query.has_unknown_table.then(|| unread(site)));
    }
}

/// A query whose table is known only at run time.
fn unread(Site { owner, line, .. }: Site) -> Unresolved {
    Unresolved { owner, name: UNREAD_QUERY.to_owned(), line, reason: UnresolvedReason::UnreadQuery }
}

/// Notes the methods of an interface whose statements may be in a file of their own.
fn note_mapper(source: &mut Source<'_, '_>, interface: DeclId) {
    let (facts, name) = (source.facts, source.facts.name(interface));
    if !source.rules.mappers.iter().any(|ending| name.ends_with(ending)) {
        return;
    }
    for method in facts.inner_decls(interface, DeclKind::Method) {
        let is_bodiless = facts.decl(method).flags.contains(Flags::BODILESS);
        let Some(info) = facts.symbol(method).filter(|_| is_bodiless) else { continue };
        let site = Site { owner: source.symbol_around(method), line: info.line };
        let qualified = format!("{}.{name}.{}", facts.header.package, facts.name(method));
        source.notes.mapped.push((qualified, site));
    }
}
