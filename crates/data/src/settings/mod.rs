//! Settings: the code that reads a variable or a key, and the constants and fields that hold one.

pub(crate) mod assigned;
mod fields;

use roadsign_facts::{DeclKind, Expr, ExprId, Operator, ScopeId};
use roadsign_link::{DeclRef, FileId, Value};

use crate::notes::{Assignment, Read, Site};
use crate::source::{Source, first_argument};

/// How many calls and defaults may stand between a constant and the setting that it holds.
const MOST_WRAPPERS: usize = 5;

pub(crate) fn note(source: &mut Source<'_, '_>) {
    let facts = source.facts;
    for (id, _) in facts.all_exprs() {
        let Some(read) = read_at(source, source.file, id) else { continue };
        let (site, parent) = (source.site(id), source.ev.positions(source.file).parent_expr(id));
        match parent.map(|it| facts.expr(it)) {
            Some(Expr::Assign(target, _)) if target == id => source
                .notes
                .assignments
                .push(Assignment { name: read.name, line: site.line, from: None }),
            Some(Expr::Member(_, method))
                if source.rules.settings.insisting.has(facts.text(method)) =>
            {
                source.notes.reads.push((site, Read { is_required: true, ..read }))
            }
            _ => source.notes.reads.push((site, read)),
        }
    }
    let path = source.path(source.file);
    let is_settings_module =
        path.rsplit(['/', '.']).skip(1).take(2).any(|it| source.rules.settings.modules.has(it));
    for (id, decl) in facts.all_decls() {
        let at = source.here(id);
        let Some(line) = facts.symbol(id).map(|info| info.line).or(line_of_annotation(source, at))
        else {
            continue;
        };
        for read in fields::filled_from(source, at) {
            let owner = if facts.symbol(id).is_some() { id } else { facts.scope(decl.scope).owner };
            let owner = source.symbol_around(owner);
            source.notes.reads.push((Site { owner, line }, read));
        }
        let is_top_level = decl.kind == DeclKind::Variable && decl.scope == ScopeId::MODULE;
        if is_settings_module && is_top_level && is_variable_name(facts.name(id)) {
            let from = held_by(source, at).map(|read| read.name);
            source.notes.assignments.push(Assignment {
                name: facts.name(id).to_owned(),
                line,
                from,
            });
        }
    }
}

fn line_of_annotation(source: &Source<'_, '_>, at: DeclRef) -> Option<u32> {
    let facts = source.facts;
    facts.list(facts.decl(at.decl).decorators).first().map(|&it| facts.line(it))
}

/// Whether a name is written as variables are: `MAIL_HOST`.
pub(crate) fn is_variable_name(name: &str) -> bool {
    name.len() > 1
        && name.starts_with(|it: char| it.is_ascii_uppercase())
        && name.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
}

/// The setting that a constant or a field holds, whatever default or conversion is around it.
pub(crate) fn held_by(source: &mut Source<'_, '_>, at: DeclRef) -> Option<Read> {
    if let Some(read) = fields::filled_from(source, at).pop() {
        return Some(read);
    }
    let (facts, mut expr) = (source.ev.shape(at.file), source.ev.decl(at).value);
    for _ in 0..MOST_WRAPPERS {
        if let Some(read) = read_at(source, at.file, expr) {
            return Some(read);
        }
        expr = match facts.expr(expr) {
            Expr::Binary(Operator::Or | Operator::Equal | Operator::Compare, inner, _)
            | Expr::Cast(inner, _)
            | Expr::Unary(_, inner) => inner,
            Expr::Call(callee, arguments) => match (facts.expr(callee), facts.list(arguments)) {
                (Expr::Name(name, _), &[only, ..]) if is_conversion(facts.text(name)) => only,
                (Expr::Member(inner, _), _) => inner,
                _ => return None,
            },
            _ => return None,
        };
    }
    None
}

fn is_conversion(name: &str) -> bool {
    ["int", "float", "bool", "str", "Number", "String", "Boolean", "parseInt", "parseFloat"]
        .contains(&name)
}

/// The setting that an expression reads.
fn read_at(source: &mut Source<'_, '_>, file: FileId, id: ExprId) -> Option<Read> {
    let facts = source.ev.shape(file);
    match facts.expr(id) {
        Expr::Member(object, name) if is_variable_name(facts.text(name)) => {
            is_settings_object(source, file, object).map(|_| Read::new(facts.text(name), false))
        }
        Expr::Index(..) | Expr::Call(..) => match key_of(source, file, id) {
            Some((key, is_required)) => Some(Read::new(source.string(file, key)?, is_required)),
            None => through_a_wrapper(source, file, id),
        },
        _ => None,
    }
}

/// If an expression is an object of settings, whether it fails for one that it lacks.
fn is_settings_object(source: &mut Source<'_, '_>, file: FileId, object: ExprId) -> Option<bool> {
    let (facts, rules) = (source.ev.shape(file), source.rules);
    let is_named =
        |it| rules.may_read_a_setting(facts.key(it)) || rules.settings.holders.has(facts.text(it));
    facts.last_name(object).filter(|&it| is_named(it))?;
    let value = source.ev.evaluate(file, object).value;
    let path = source.ev.external_name(value)?;
    let is_required = rules.settings.required_objects.has(&path);
    (is_required || rules.settings.objects.has(&path)).then_some(is_required)
}

/// What names the setting that a library's call or index reads, and whether it is required.
fn key_of(source: &mut Source<'_, '_>, file: FileId, id: ExprId) -> Option<(ExprId, bool)> {
    let (facts, rules) = (source.ev.shape(file), source.rules);
    let (callee, arguments) = match facts.expr(id) {
        Expr::Index(object, key) => return Some((key, is_settings_object(source, file, object)?)),
        Expr::Call(callee, arguments) => (callee, facts.list(arguments)),
        _ => return None,
    };
    facts.last_name(callee).filter(|&it| rules.may_read_a_setting(facts.key(it)))?;
    let called = source.ev.callee(file, id).meaning?.value;
    let path = source.ev.external_name(called)?;
    let can_fail = rules.settings.required_calls.has(&path);
    let key = first_argument(facts, id).filter(|_| can_fail || rules.settings.calls.has(&path))?;
    Some((key, can_fail && arguments.len() == 1))
}

/// A call such as `flag("DEBUG")`, of a function that reads the setting which it is given.
fn through_a_wrapper(source: &mut Source<'_, '_>, file: FileId, call: ExprId) -> Option<Read> {
    let facts = source.ev.shape(file);
    matches!(facts.expr(call), Expr::Call(..)).then_some(())?;
    let name = facts.string(first_argument(facts, call)?).filter(|it| is_variable_name(it))?;
    let Value::Function(function, _) = source.ev.callee(file, call).function else { return None };
    source.ev.enter(function);
    let (inside, parameter) =
        (source.ev.shape(function.file), *source.ev.parameters(function).first()?);
    let is_parameter = |key| {
        inside.last_name(key).is_some_and(|it| inside.text(it) == inside.name(parameter.decl))
    };
    let mut keys =
        inside.exprs_in(function.decl).filter_map(|it| key_of(source, function.file, it));
    keys.any(|(key, _)| is_parameter(key)).then(|| Read::new(name, false))
}
