//! The fields and parameters that a library fills from settings.

use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, Flags};
use roadsign_link::{DeclRef, Space, Value};

use crate::notes::Read;
use crate::source::{Source, first_argument, option};

/// The settings that a declaration's annotations, tag or class give it.
pub(super) fn filled_from(source: &mut Source<'_, '_>, at: DeclRef) -> Vec<Read> {
    let (facts, rules) = (source.ev.shape(at.file), &source.rules.settings);
    let decl = facts.decl(at.decl);
    let mut reads = Vec::new();
    if rules.placeholders {
        let arguments = facts
            .list(decl.decorators)
            .iter()
            .flat_map(|&it| facts.list(facts.expr(it).operands().1));
        let values = arguments
            .map(|&it| if let Expr::Named(_, value) = facts.expr(it) { value } else { it });
        reads.extend(values.filter_map(|it| facts.string(it)).flat_map(placeholders));
    }
    if decl.kind == DeclKind::Field
        && decl.unit == 0
        && !decl.flags.contains(Flags::PRIVATE | Flags::STATIC)
    {
        reads.extend(rules.tags.iter().find_map(|key| {
            let (name, options) =
                facts.tag(at.decl, key).map(|it| it.split_once(',').unwrap_or((it, "")))?;
            let is_required =
                options.contains("required") || facts.tag(at.decl, "required") == Some("true");
            (!name.is_empty() && name != "-").then(|| Read::new(name, is_required))
        }));
        reads.extend(below_a_prefix(source, at).or_else(|| of_settings_class(source, at)));
    }
    reads
}

/// Each `${key}` or `${key:default}` of a string. MyBatis writes its parameters so, in SQL.
pub(super) fn placeholders(text: &str) -> impl Iterator<Item = Read> {
    let is_query = crate::tables::sql::may_be_a_query(text);
    text.split("${").skip(1).filter(move |_| !is_query).filter_map(|rest| {
        let end = rest.find(['}', ':'])?;
        Some(Read::new(&rest[..end], rest[end..].starts_with('}'))).filter(|_| end > 0)
    })
}

fn below_a_prefix(source: &mut Source<'_, '_>, field: DeclRef) -> Option<Read> {
    let mark = source.rules.settings.prefixed_class.as_ref()?;
    let (facts, class) = (source.ev.shape(field.file), source.ev.container(field));
    let is_mark = |&&it: &&ExprId| facts.callee_name(it).is_some_and(|it| facts.text(it) == mark);
    let call = *facts.list(source.ev.decl(class).decorators).iter().find(is_mark)?;
    let prefix = first_argument(facts, call)
        .or(option(facts, call, "prefix"))
        .or(option(facts, call, "value"))?;
    let key = heck::AsKebabCase(facts.name(field.decl));
    Some(Read::new(format!("{}.{key}", source.string(field.file, prefix)?), false))
}

/// A field of one of Pydantic's settings classes.
fn of_settings_class(source: &mut Source<'_, '_>, field: DeclRef) -> Option<Read> {
    let (facts, bases) = (source.ev.shape(field.file), &source.rules.settings.classes);
    let (decl, name) = (facts.decl(field.decl), facts.name(field.decl));
    if bases.is_empty() || decl.ty == ExprId::NONE || name.starts_with('_') || name == CONFIG {
        return None;
    }
    let class = source.ev.container(field);
    let ancestors = source.ev.ancestors(class);
    ancestors.iter().find(|&&it| source.ev.simple_name(it).is_some_and(|it| bases.has(it)))?;
    let is_described = facts.callee_name(decl.value).is_some_and(|it| facts.text(it) == "Field");
    let is_required = decl.value == ExprId::NONE || is_described && !has_default(facts, decl.value);
    let mut aliases = ["validation_alias", "alias", "env"].into_iter().filter(|_| is_described);
    let alias = aliases.find_map(|key| facts.string(option(facts, decl.value, key)?));
    let name = alias
        .map(str::to_owned)
        .unwrap_or_else(|| prefix_of(source, class).unwrap_or_default() + name);
    Some(Read::new(name.to_uppercase(), is_required))
}

const CONFIG: &str = "model_config";

fn has_default(facts: &FileFacts, field: ExprId) -> bool {
    first_argument(facts, field).is_some_and(|it| facts.expr(it) != Expr::Unknown)
        || ["default", "default_factory"].iter().any(|key| option(facts, field, key).is_some())
}

/// The `env_prefix` in a class's `model_config`, or in its inner `Config`.
fn prefix_of(source: &mut Source<'_, '_>, class: DeclRef) -> Option<String> {
    let mut member =
        |owner, name| source.ev.member(class.file, Value::Type(owner), name, Space::Value)?.origin;
    let (holder, is_call) = match member(class, CONFIG) {
        Some(config) => (config, true),
        None => (member(class, "Config").and_then(|inner| member(inner, "env_prefix"))?, false),
    };
    let (facts, value) = (source.ev.shape(holder.file), source.ev.decl(holder).value);
    source.string(holder.file, if is_call { option(facts, value, "env_prefix")? } else { value })
}
