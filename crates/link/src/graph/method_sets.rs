//! The edges that no one file can make: Go's implicit interfaces, and those that leave a type
//! for methods or traits that another file gives it.

use roadsign_facts::semantics::Interfaces;
use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, NameKey};
use roadsign_model::{Confidence, Edge, EdgeType, NodeId, Strategy};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Linker;
use crate::languages::impl_blocks;
use crate::layout::paths;
use crate::value::Values;
use crate::{DeclRef, Value};

/// One file's share of what [`implicit_edges`] joins. Empty outside Go and Rust.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodSets {
    /// Edges that leave a type of another file, still without their line.
    foreign: Vec<Edge>,
    /// The line of each symbol of this file that such an edge may leave.
    lines: Vec<(NodeId, u32)>,
    interfaces: Vec<MethodSet>,
    types: Vec<MethodSet>,
}

/// A type, and each of its methods under a hash of its name and signature.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct MethodSet {
    id: NodeId,
    methods: Vec<(NameKey, NodeId)>,
}

impl MethodSets {
    /// Whether there is nothing to join.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn add_foreign(&mut self, edge: Edge) {
        self.foreign.push(Edge { line: 0, ..edge });
    }
}

/// Adds to `key` the last names in a type, which is what two packages spell alike.
fn with_type(facts: &FileFacts, key: NameKey, ty: ExprId) -> NameKey {
    match facts.expr(ty) {
        Expr::Tuple(types) => {
            facts.list(types).iter().fold(key, |key, &ty| with_type(facts, key, ty))
        }
        Expr::ArrayOf(element) => with_type(facts, key.then("[]"), element),
        _ => match facts.last_name(ty).map_or("", |name| facts.text(name)) {
            "any" => key.then(","),
            name => key.then(name).then(","),
        },
    }
}

impl Linker<'_, '_> {
    pub(super) fn add_method_sets(&mut self) {
        let semantics = self.facts.semantics();
        if !semantics.methods_stand_apart {
            return;
        }
        let is_implicit = semantics.interfaces == Interfaces::ByMethods;
        for (id, decl) in self.facts.all_decls() {
            let is_type =
                matches!(decl.kind, DeclKind::Class | DeclKind::Interface | DeclKind::Enum);
            let is_wanted = is_type || is_implicit && decl.kind == DeclKind::Method;
            let Some(node) = is_wanted.then(|| self.ev.node_id(self.here(id))).flatten() else {
                continue;
            };
            let line = self.line_of(id);
            self.linked.method_sets.lines.push((node, line));
            if is_type && is_implicit {
                let set = MethodSet { id: node, methods: self.methods_of(id) };
                let sets = &mut self.linked.method_sets;
                let list = if decl.kind == DeclKind::Interface {
                    &mut sets.interfaces
                } else {
                    &mut sets.types
                };
                list.extend(Some(set).filter(|set| !set.methods.is_empty()));
            }
        }
    }

    /// A type's own methods and those that it embeds, sorted by signature.
    fn methods_of(&mut self, id: DeclId) -> Vec<(NameKey, NodeId)> {
        let mut line = self.ev.line_from(Value::Instance(self.here(id), Values::EMPTY));
        if self.facts.decl(id).ty != ExprId::NONE {
            // `type A B` has none of the methods of B.
            line.truncate(1);
        }
        let mut methods = Vec::new();
        for each in line {
            let Value::Instance(ty, _) = each else { continue };
            for holder in impl_blocks(self.ev, ty).into_iter().chain([ty]) {
                for method in self.ev.members_of_kind(holder, DeclKind::Method) {
                    let signature = self.signature(method);
                    methods.extend(self.ev.node_id(method).map(|node| (signature, node)));
                }
            }
        }
        methods.sort_by_key(|&(signature, _)| signature);
        methods.dedup_by_key(|&mut (signature, _)| signature);
        methods
    }

    fn signature(&mut self, method: DeclRef) -> NameKey {
        let (facts, name) = (self.ev.shape(method.file), self.ev.name_of(method));
        let is_exported = name.text.starts_with(char::is_uppercase);
        let named =
            name.key.then(if is_exported { "" } else { paths::folder(self.ev.path(method.file)) });
        let parameters =
            self.ev.parameters(method).into_iter().map(|each| facts.decl(each.decl).ty);
        let taking = parameters.fold(named.then("("), |key, ty| with_type(facts, key, ty));
        with_type(facts, taking.then(")"), facts.decl(method.decl).ty)
    }
}

/// The edges that come of joining every file's method sets, sorted.
pub fn implicit_edges(files: &[&MethodSets]) -> Vec<Edge> {
    let lines: FxHashMap<_, _> = files.iter().flat_map(|file| file.lines.iter().copied()).collect();
    let mut edges: Vec<_> = files.iter().flat_map(|file| file.foreign.iter().copied()).collect();
    let mut having = FxHashMap::<NameKey, Vec<&MethodSet>>::default();
    for ty in files.iter().flat_map(|file| &file.types) {
        ty.methods.iter().for_each(|&(signature, _)| having.entry(signature).or_default().push(ty));
    }
    let edge = |from, edge_type, to| Edge {
        from,
        edge_type,
        line: 0,
        to,
        strategy: Strategy::MethodSet,
        confidence: Confidence::Inferred,
    };
    for interface in files.iter().flat_map(|file| &file.interfaces) {
        let candidates = interface
            .methods
            .iter()
            .map(|(signature, _)| having.get(signature).map_or(&[][..], Vec::as_slice));
        for ty in candidates.min_by_key(|types| types.len()).unwrap_or_default() {
            let overrides = interface.methods.iter().map(|&(signature, declared)| {
                let at = ty.methods.binary_search_by_key(&signature, |&(each, _)| each).ok()?;
                Some(edge(ty.methods[at].1, EdgeType::Overrides, declared))
            });
            if let Some(overrides) = overrides.collect::<Option<Vec<_>>>() {
                edges.push(edge(ty.id, EdgeType::Implements, interface.id));
                edges.extend(overrides.into_iter().filter(|edge| edge.from != edge.to));
            }
        }
    }
    edges.retain_mut(|edge| lines.get(&edge.from).map(|&line| edge.line = line).is_some());
    edges.sort_unstable();
    edges.dedup();
    edges
}
