//! Rails's routing language. Each call in `routes.draw` is read in the scope that the blocks around
//! it have built up.

mod actions;
mod resources;
mod statement;

use std::rc::Rc;

use roadsign_facts::{DeclId, Expr, ExprId, FileFacts};
use roadsign_link::{DeclRef, FileId};
use roadsign_topology::route_template;
use rustc_hash::FxHashMap;

use self::resources::Resource;
use self::statement::Statement;
use super::Recogniser;
use crate::assemble::below;
use crate::finding::{Finding, Mount, Router};
use crate::machine::{Machine, Site};
use crate::spelling::{ANY, verb_named};
use crate::summary::{Scan, Spot};

const RAILS: &str = "rails";

/// Concerns and drawn files may lead back to themselves.
const DEEPEST: usize = 16;
const MOST_STATEMENTS: usize = 50_000;
const MOST_ROUTES: usize = 20_000;

const STANDARD_ACTIONS: [&str; 6] = ["index", "create", "new", "show", "update", "destroy"];

pub(super) struct Rails;

/// What the blocks around a statement have said.
#[derive(Clone, Default)]
struct Scope {
    path: String,
    /// The path without that of any resource, where shallow routes stand.
    shallow_path: String,
    is_shallow: bool,
    /// The folder of its controllers.
    module: String,
    controller: Option<String>,
    /// The resource whose block it is directly in.
    resource: Option<Resource>,
    guards: Vec<String>,
    depth: usize,
}

struct Drawing<'m, 'a> {
    machine: &'m mut Machine<'a>,
    /// The calls with no receiver in each block of each file.
    blocks: FxHashMap<FileId, Rc<FxHashMap<DeclId, Vec<ExprId>>>>,
    concerns: FxHashMap<String, DeclRef>,
    statements: usize,
    findings: Vec<Finding>,
}

/// Whether `call` is `....routes.draw do`.
fn draws(facts: &FileFacts, call: Expr) -> bool {
    let Expr::Call(callee, _) = call else { return false };
    let Expr::Member(routes, name) = facts.expr(callee) else { return false };
    facts.text(name) == "draw"
        && facts.callee_name(routes).is_some_and(|it| facts.text(it) == "routes")
}

impl Recogniser for Rails {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let facts = scan.facts;
        if scan.rules.conventions.draws_routes {
            let all = facts.all_exprs().filter(|&(_, expr)| draws(facts, expr));
            all.for_each(|(call, _)| scan.note(Spot::Expression(call)));
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(site) = spot.site(file) else { return Vec::new() };
        let statement = Statement::read(machine, site);
        let (blocks, concerns) = Default::default();
        let mut drawing =
            Drawing { machine, blocks, concerns, statements: 0, findings: Vec::new() };
        drawing.block(statement.block, &Scope::default());
        if drawing.is_spent() {
            drawing.leave_open(&statement, &Scope::default(), None);
        }
        drawing.findings
    }
}

impl Drawing<'_, '_> {
    fn is_spent(&self) -> bool {
        self.statements > MOST_STATEMENTS || self.findings.len() > MOST_ROUTES
    }

    fn block(&mut self, block: Option<DeclRef>, scope: &Scope) {
        let Some(block) = block.filter(|_| scope.depth < DEEPEST) else { return };
        let facts = self.machine.code.ev.facts(block.file);
        let all = Rc::clone(self.blocks.entry(block.file).or_insert_with(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for (id, _) in facts.all_exprs().filter(|(_, it)| matches!(it, Expr::Call(..))) {
                all.entry(facts.owner(id)).or_default().push(id);
            }
            Rc::new(all)
        }));
        let scope = Scope { depth: scope.depth + 1, ..scope.clone() };
        for &expr in all.get(&block.decl).into_iter().flatten() {
            self.statements += 1;
            if !self.is_spent() {
                let statement = Statement::read(self.machine, Site { file: block.file, expr });
                self.statement(&statement, &scope);
            }
        }
    }

    fn statement(&mut self, call: &Statement<'_>, scope: &Scope) {
        let first = call.words.first().map(String::as_str);
        let mut inner = scope.clone();
        match call.name {
            "namespace" | "scope" => {
                let listed = if call.has("path") { call.list("path") } else { &call.words };
                let path = &listed.join("/");
                let module = call.option("module").or(first.filter(|_| call.name == "namespace"));
                inner.path = below(&scope.path, path);
                inner.shallow_path =
                    below(&scope.shallow_path, call.option("shallow_path").unwrap_or(path));
                inner.module = below(&scope.module, module.unwrap_or_default());
                inner.controller =
                    call.option("controller").map(str::to_owned).or(inner.controller);
                inner.is_shallow |= call.option("shallow") == Some("true");
            }
            "controller" => inner.controller = first.map(str::to_owned),
            "shallow" => inner.is_shallow = true,
            "member" | "collection" | "new" => inner.path = scope.path_on(call.name),
            "authenticate" | "authenticated" => inner.guards.push(call.name.to_owned()),
            "resources" | "resource" => return self.resources(call, scope),
            "concern" => return self.concerns.extend(first.map(str::to_owned).zip(call.block)),
            "concerns" => return self.use_concerns(&call.words, scope),
            "draw" => {
                let file = first.and_then(|it| self.machine.drawn_file(call.site.file, it));
                return self.block(file.map(DeclRef::module), scope);
            }
            "root" => {
                let target = call.option("to").or(first);
                return self.route(call, scope, &["GET"], &scope.path, target);
            }
            // These only build URLs.
            "direct" | "resolve" => return,
            "mount" => {
                return self.leave_open(
                    call,
                    scope,
                    call.option("at").or(call.mounted_at.as_deref()),
                );
            }
            name if name.ends_with("_for") => {
                return self.leave_open(call, scope, call.option("path").or(first));
            }
            name if name == "match" || name.len() <= 7 && verb_named(name).is_some() => {
                return self.verb(call, scope);
            }
            _ => {}
        }
        self.block(call.block, &inner);
    }

    fn use_concerns(&mut self, names: &[String], scope: &Scope) {
        for name in names {
            self.block(self.concerns.get(name).copied(), scope);
        }
    }

    /// A library serves what is below `path`.
    fn leave_open(&mut self, call: &Statement<'_>, scope: &Scope, path: Option<&str>) {
        let (place, path) =
            (self.machine.code.place(call.site), below(&scope.path, path.unwrap_or_default()));
        self.findings.push(Finding::Mount(Mount::plain(
            place,
            Router::OUTERMOST,
            route_template(&path),
            None,
        )));
    }

    /// `get "pots/:id", to: "pots#show"`, in any of its spellings.
    fn verb(&mut self, call: &Statement<'_>, scope: &Scope) {
        let listed = if call.name == "match" {
            call.list("via").iter().map(String::as_str).collect()
        } else {
            vec![call.name]
        };
        let verbs: Vec<_> = listed.into_iter().map(|it| verb_named(it).unwrap_or(ANY)).collect();
        let start = call.option("on").map_or(scope.path.clone(), |on| scope.path_on(on));
        let paired = call.paired().filter(|_| call.words.is_empty());
        let listed = call.words.iter().map(|it| (it.as_str(), call.option("to")));
        for (written, to) in listed.chain(paired) {
            let plain = written.trim_matches('/').replace("(.:format)", "").replace('-', "_");
            let implied = match call.option("action") {
                Some(action) => action.to_owned(),
                // `get "pots/search"` means `pots#search`.
                None => match plain.rsplit_once('/') {
                    Some((controller, action)) if !plain.contains([':', '*']) => {
                        format!("{controller}#{action}")
                    }
                    _ => plain,
                },
            };
            let target =
                if call.has("to") || paired.is_some() { to } else { Some(implied.as_str()) };
            let path = below(&start, call.option("path").unwrap_or(written));
            self.route(call, scope, &verbs, &path, target);
            // As a symbol, a standard action adds no segment. The facts do not tell it from a string.
            let is_on_resource = scope
                .resource
                .as_ref()
                .is_some_and(|it| [&it.member, &it.collection].contains(&&start));
            if is_on_resource && !call.has("path") && STANDARD_ACTIONS.contains(&written) {
                self.route(call, scope, &verbs, &start, target);
            }
        }
    }
}

impl Scope {
    /// The path of its resource's `member`, `collection` or `new` routes.
    fn path_on(&self, place: &str) -> String {
        match (&self.resource, place) {
            (Some(resource), "member") => resource.member.clone(),
            (Some(resource), "new") => below(&resource.collection, "new"),
            (Some(resource), _) => resource.collection.clone(),
            (None, _) => self.path.clone(),
        }
    }
}
