//! Turns the evaluator's answers into one file's symbols and edges.

mod implied;
mod inheritance;
mod injection;
mod mentions;
mod method_sets;
mod roles;
mod symbols;
mod uses;

use roadsign_facts::{DeclId, ExprId, FileFacts};
use roadsign_model::mentions::Mentions;
use roadsign_model::{Confidence, Edge, EdgeType, Fragment, LocalKey, NodeId, Strategy};
use serde::{Deserialize, Serialize};

pub(crate) use implied::Implied;
pub use method_sets::{MethodSets, implicit_edges};

use crate::{DeclRef, Evaluator, FileId, is_generated_path};

/// The questions that linking a file may ask. Real code needs a few for each expression.
const FUEL_PER_EXPRESSION: usize = 16;
const LEAST_FUEL: usize = 1_000_000;

/// A function with no name that handles a route, and so becomes a symbol.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InlineHandler {
    /// The key in the function's [`SymbolInfo`](roadsign_facts::SymbolInfo).
    pub key: LocalKey,
    /// The name that its symbol gets.
    pub name: String,
}

/// What linking one file gives.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Linked {
    /// Its symbols, and the edges that leave them.
    pub fragment: Fragment,
    /// Its share of what [`implicit_edges`] joins.
    pub method_sets: MethodSets,
    /// Its names that no edge accounts for.
    pub mentions: Mentions,
    /// The web, RPC and messaging libraries that it imports, of those that `outside.toml` lists.
    pub libraries: Vec<String>,
    /// Each name or member that has a `REFERENCES` edge, with what it refers to, in source order.
    pub references: Vec<(ExprId, DeclRef)>,
}

/// Links `file`. Give it an evaluator that has linked no other file.
pub fn link_file(ev: &mut Evaluator<'_>, file: FileId, handlers: &[InlineHandler]) -> Linked {
    ev.home = Some(file);
    let facts = ev.shape(file);
    ev.fuel = LEAST_FUEL + FUEL_PER_EXPRESSION * facts.exprs.len();
    ev.memo.reserve(facts.exprs.len());
    ev.arena.reserve(facts.exprs.len());
    let generated = facts.generated || is_generated_path(ev.path(file));
    let mut linker = Linker {
        ev,
        file,
        facts,
        generated,
        owners: Vec::new(),
        method_calls: Vec::new(),
        linked: Linked::default(),
    };
    linker.add_symbols(handlers);
    if !linker.owners.is_empty() {
        linker.add_imports();
        linker.add_uses();
        linker.add_implied();
        linker.add_inheritance();
        linker.add_injections();
        linker.add_method_sets();
        linker.add_mentions();
    }
    let mut linked = linker.linked;

    linked.fragment.edges.sort_unstable();
    linked.fragment.edges.dedup_by_key(|edge| (edge.from, edge.edge_type, edge.line, edge.to));
    linked
}

struct Linker<'e, 'a> {
    ev: &'e mut Evaluator<'a>,
    file: FileId,
    facts: &'a FileFacts,
    generated: bool,
    /// For each declaration, its own node or else that of the nearest symbol around it.
    owners: Vec<NodeId>,
    method_calls: Vec<mentions::MethodCall>,
    linked: Linked,
}

/// How an edge was found, and how far it can be trusted.
type Provenance = (Strategy, Confidence);

impl Linker<'_, '_> {
    fn here(&self, decl: DeclId) -> DeclRef {
        DeclRef { file: self.file, decl }
    }

    fn owner(&self, decl: DeclId) -> NodeId {
        self.owners[decl.0 as usize]
    }

    fn line_of(&self, decl: DeclId) -> u32 {
        self.facts.symbol(decl).map_or(1, |info| info.line)
    }

    /// Adds an edge to `to`, if that is a symbol. Says whether it is.
    fn connect(
        &mut self,
        from: NodeId,
        edge_type: EdgeType,
        to: DeclRef,
        line: u32,
        provenance: Provenance,
    ) -> bool {
        self.ev.node_id(to).map(|to| self.add_edge(from, edge_type, to, line, provenance)).is_some()
    }

    /// An edge that leaves another file's type is left to the global phase.
    fn add_edge(
        &mut self,
        from: NodeId,
        edge_type: EdgeType,
        to: NodeId,
        line: u32,
        (strategy, confidence): Provenance,
    ) {
        let edge = Edge { from, edge_type, line, to, strategy, confidence };
        if from.file() == self.ev.layout.file(self.file).key {
            self.linked.fragment.edges.push(edge);
        } else {
            self.linked.method_sets.add_foreign(edge);
        }
    }
}
