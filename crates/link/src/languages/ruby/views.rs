//! Rails's templates: the controller whose variables one reads, the helpers that it calls, and what
//! renders it.

use heck::ToUpperCamelCase;
use roadsign_facts::{DeclId, DeclKind, Expr, Flags};
use roadsign_model::{Confidence, EdgeType};

use crate::graph::Implied;
use crate::languages::published;
use crate::layout::paths;
use crate::value::{Name, Values};
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

const VIEWS: &str = "app/views/";
const FORMATS: &[&str] = &["html.erb", "turbo_stream.erb", "text.erb", "json.jbuilder", "erb"];

/// The controller or mailer whose folder of views a template is in.
pub(super) fn controller(ev: &mut Evaluator<'_>, file: FileId) -> Option<Value> {
    let (_, below) = ev.path(file).split_once(VIEWS)?;
    let names: Vec<_> = paths::folder(below).split('/').map(str::to_upper_camel_case).collect();
    let name = names.join(".");
    let class = ev
        .published_as(file, &format!("{name}Controller"))
        .or_else(|| ev.published_as(file, &name))?;
    Some(Value::Instance(class, Values::EMPTY))
}

/// What a bare call in a template or a helper runs: any helper's method, or the controller's.
pub(super) fn helper<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>) -> Option<Meaning> {
    (ev.path(file).contains(VIEWS) || ev.path(file).contains("app/helpers/")).then_some(())?;
    let helpers = published::extensions(ev, file, &[published::root(file)], name);
    if let Some(method) = helpers.into_iter().rfind(|it| ev.path(it.file).contains("app/helpers/"))
    {
        return Some(ev.meaning_of(method, Space::Call));
    }
    let fallback = |ev: &mut Evaluator<'a>| {
        Some(Value::Instance(ev.published_as(file, "ApplicationController")?, Values::EMPTY))
    };
    let controller = controller(ev, file).or_else(|| fallback(ev))?;
    // Only what `helper_method` names is there, which no action is.
    let is_hidden = |ev: &mut Evaluator<'a>, it: DeclRef| {
        ev.decl(it).flags.contains(Flags::PRIVATE) || !ev.path(it.file).ends_with("s_controller.rb")
    };
    ev.find_member(file, controller, name, Space::Call)
        .filter(|it| it.origin.is_some_and(|it| is_hidden(ev, it)))
}

/// An edge from each action to its template, and from each `render` to what it names.
pub(super) fn rendered(ev: &mut Evaluator<'_>, file: FileId) -> Vec<Implied> {
    let (facts, path) = (ev.shape(file), ev.path(file));
    let own = ["app/controllers/", "app/mailers/", VIEWS]
        .into_iter()
        .find_map(|it| Some((it, path.split_once(it)?)));
    let Some((kind, (project, below))) = own else { return Vec::new() };
    let folder = if kind == VIEWS {
        paths::folder(below)
    } else {
        paths::stem(below).trim_end_matches("_controller")
    };
    let mut named: Vec<(DeclId, u32, &str, bool)> = Vec::new();
    for (id, decl) in facts.all_decls().filter(|(_, it)| it.kind == DeclKind::Method) {
        let is_action = decl.flags.contains(Flags::EXPORTED) && kind != VIEWS;
        named.extend(
            facts
                .symbol(id)
                .filter(|_| is_action)
                .map(|info| (id, info.line, facts.name(id), false)),
        );
    }
    for (call, expr) in facts.all_exprs() {
        let Expr::Call(callee, arguments) = expr else { continue };
        let string = |it| facts.string(it?);
        let is_render = facts.last_name(callee).is_some_and(|it| facts.text(it) == "render");
        let partial = string(facts.named(arguments, "partial")).map(|it| (it, true));
        let first = string(facts.list(arguments).first().copied()).filter(|_| is_render);
        let found = partial.or(first.map(|it| (it, kind == VIEWS)));
        named.extend(
            found.map(|(name, is_partial)| {
                (facts.owner(call), facts.line(callee), name, is_partial)
            }),
        );
    }
    let mut all = Vec::new();
    for (from, line, name, is_partial) in named {
        let (folder, name) = name.rsplit_once('/').unwrap_or((folder, name));
        let start = format!("{project}{VIEWS}{folder}/{}{name}", if is_partial { "_" } else { "" });
        for template in FORMATS.iter().filter_map(|format| ev.file_at(&format!("{start}.{format}")))
        {
            let (to, confidence) = (DeclRef::module(template), Confidence::Inferred);
            all.push(Implied { from, edge_type: EdgeType::Calls, to, line, confidence });
        }
    }
    all
}
