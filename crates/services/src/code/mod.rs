//! The repository as one query sees it: syntax, types, who uses what, and settings.
//!
//! Invariant: a query reads nothing but through [`Code`], which records it, so that the query is
//! run again exactly when something that it read has changed.

mod places;
mod settings;
mod types;
mod usages;

use std::rc::Rc;

use roadsign_facts::{Decl, Expr, ExprId, FileFacts, NameKey, ScopeId, Semantics};
use roadsign_link::{DeclRef, Evaluator, FileId, ReadKey};
use rustc_hash::{FxHashMap, FxHashSet};
pub use settings::AskedSettings;
pub(crate) use usages::Caller;

use crate::mutations::Mutations;
use crate::reads::{self, Trail};
use crate::rules::RuleSet;
use crate::summary::Spot;
use crate::world::World;

/// An expression in some file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub file: FileId,
    pub expr: ExprId,
}

impl Site {
    /// A file, and no expression in it.
    pub fn within(file: FileId) -> Self {
        Self { file, expr: ExprId::NONE }
    }

    /// Another expression of the same file.
    pub fn at(self, expr: ExprId) -> Self {
        Self { expr, ..self }
    }
}

pub(crate) struct Code<'a> {
    /// Says what a name refers to and what type a value has.
    pub ev: Evaluator<'a>,
    world: &'a World<'a>,
    settings: AskedSettings,
    last_visited: Option<DeclRef>,
    callers: FxHashMap<DeclRef, Rc<[Caller]>>,
    constructions: FxHashMap<(DeclRef, bool), Vec<Site>>,
    calls: FxHashMap<FileId, usages::Calls>,
    calls_by_function: FxHashMap<FileId, usages::CallsByFunction>,
    /// Each receiver's last name with each method that is called on it, for some files.
    methods_called: FxHashMap<FileId, FxHashSet<(NameKey, NameKey)>>,
    /// What its searches have cost, in the steps that the machine counts.
    search_steps: u64,
}

impl<'a> Code<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self {
            ev: Evaluator::new(world.layout, world.facts),
            world,
            settings: AskedSettings::default(),
            last_visited: None,
            callers: FxHashMap::default(),
            constructions: FxHashMap::default(),
            calls: FxHashMap::default(),
            calls_by_function: FxHashMap::default(),
            methods_called: FxHashMap::default(),
            search_steps: 0,
        }
    }

    /// All that it has read.
    pub fn into_trail(self) -> Trail {
        Trail { reads: self.ev.into_reads(), settings: self.settings }
    }

    /// A file's facts. Whoever goes to an expression that the evaluator did not lead to says so,
    /// with [`Self::visit`], so that an edit to any other function leaves the result standing.
    pub fn facts(&mut self, file: FileId) -> &'a FileFacts {
        self.ev.shape(file)
    }

    /// Notes that `at` is read with its body.
    pub fn enter(&mut self, at: DeclRef) {
        self.ev.enter(at);
    }

    pub fn decl(&mut self, at: DeclRef) -> &'a Decl {
        self.ev.decl(at)
    }

    pub fn top_level(&mut self, file: FileId, name: &str) -> Option<DeclRef> {
        let bound = self.ev.bound(file, ScopeId::MODULE, NameKey::of(name));
        bound.first().map(|binding| DeclRef { file, decl: binding.decl })
    }

    /// Notes that the expression at `site` is read.
    pub fn visit(&mut self, site: Site) {
        let owner = self.owner(site);
        if self.last_visited.replace(owner) != Some(owner) {
            self.enter(owner);
        }
    }

    pub fn expr(&mut self, site: Site) -> Expr {
        self.facts(site.file).expr(site.expr)
    }

    pub fn name_of(&mut self, at: DeclRef) -> &'a str {
        self.facts(at.file).name(at.decl)
    }

    /// The last name of the name or member at `site`.
    pub fn last_name(&mut self, site: Site) -> Option<&'a str> {
        let facts = self.facts(site.file);
        facts.last_name(site.expr).map(|name| facts.text(name))
    }

    /// Whether `name` is the last name of what `call` calls.
    pub fn is_call_of(&mut self, call: Site, name: &str) -> bool {
        let facts = self.facts(call.file);
        facts.callee_name(call.expr).is_some_and(|it| facts.text(it) == name)
    }

    /// The module, type or function that a declaration is declared in.
    pub fn container(&mut self, at: DeclRef) -> DeclRef {
        self.ev.container(at)
    }

    /// The innermost symbol, type or function around an expression.
    pub fn owner(&mut self, site: Site) -> DeclRef {
        DeclRef { file: site.file, decl: self.facts(site.file).owner(site.expr) }
    }

    /// `at`, then each declaration that it is written in.
    pub fn enclosing(&mut self, at: DeclRef) -> impl Iterator<Item = DeclRef> + use<'a> {
        let facts = self.facts(at.file);
        std::iter::successors(Some(at), move |each| {
            let owner = each.sibling(facts.symbol(each.decl)?.owner);
            (owner.decl < each.decl).then_some(owner)
        })
    }

    /// The expression that `site` is an operand of.
    pub fn parent(&mut self, site: Site) -> Option<Site> {
        self.ev.positions(site.file).parent_expr(site.expr).map(|parent| site.at(parent))
    }

    pub fn is_generated(&mut self, file: FileId) -> bool {
        self.facts(file).generated || roadsign_link::is_generated_path(self.path(file))
    }

    pub fn is_test(&mut self, at: DeclRef) -> bool {
        self.ev.is_test(at)
    }

    pub fn path(&self, file: FileId) -> &'a str {
        &self.world.layout.file(file).path
    }

    /// The path that `relative` is, from the folder of `file`.
    pub fn beside(&self, file: FileId, relative: &str) -> Option<String> {
        roadsign_topology::path_beside(self.path(file), relative)
    }

    pub fn semantics(&self, file: FileId) -> &'static Semantics {
        self.ev.semantics(file)
    }

    pub fn rules(&self, file: FileId) -> &'a RuleSet {
        self.world.rules.of(self.world.layout.file(file).language)
    }

    /// The source files whose name, without its folder and its extension, is `stem`.
    pub fn files_named(&mut self, stem: &str) -> Vec<FileId> {
        self.ev.record(reads::file_named(stem));
        let all = (0..).map(FileId).zip(self.world.layout.files());
        all.filter(|(_, file)| reads::stem(&file.path) == stem).map(|(id, _)| id).collect()
    }

    /// The spots of all files that were offered under `key`, in the order of their paths.
    pub fn offered(&mut self, key: NameKey) -> &'a [(FileId, Spot)] {
        self.ev.record(ReadKey::of(key));
        self.world.offered(key)
    }

    /// Those of them that are expressions.
    pub fn offered_sites(&mut self, key: NameKey) -> impl Iterator<Item = Site> + use<'a> {
        self.offered(key).iter().filter_map(|&(file, spot)| spot.site(file))
    }

    /// The statements of a file that change what is called `name`. Ask for no other name.
    pub fn mutations(&mut self, file: FileId, name: NameKey) -> &'a Mutations {
        self.ev.record(reads::mutations(self.world.layout.file(file).key, name));
        self.world.mutations(file)
    }

    /// Whether `file` calls one of `methods` on anything whose last name is `receiver`.
    pub fn calls_any_on(&mut self, file: FileId, receiver: &str, methods: &[&str]) -> bool {
        let facts = self.ev.facts(file);
        let called = |(_, expr)| {
            let Expr::Call(callee, _) = expr else { return None };
            let Expr::Member(object, method) = facts.expr(callee) else { return None };
            Some((facts.key(facts.last_name(object)?), facts.key(method)))
        };
        let all = self
            .methods_called
            .entry(file)
            .or_insert_with(|| facts.all_exprs().filter_map(called).collect());
        methods.iter().any(|method| all.contains(&(NameKey::of(receiver), NameKey::of(method))))
    }

    pub fn search_steps(&self) -> u64 {
        self.search_steps
    }
}
