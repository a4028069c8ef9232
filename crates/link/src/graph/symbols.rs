//! A file's symbols, and what declares each.

use roadsign_facts::{Decl, DeclId, DeclKind, Expr, ExprId, FileFacts, Flags, SymbolInfo, Text};
use roadsign_model::{
    Confidence, Detail, EdgeType, Node, NodeId, NodeKind, Role, Strategy, Symbol, SymbolKind,
};

use super::{InlineHandler, Linker};
use crate::layout::paths;
use crate::{DeclRef, Evaluator, Value, is_test_path};

/// What a declaration passes on to those inside it.
#[derive(Clone, Default)]
struct Enclosing {
    fqn: String,
    test: bool,
    role: Option<Role>,
}

/// A decorator's name as it is written, without its arguments.
pub(super) fn written_name(facts: &FileFacts, expr: ExprId) -> String {
    let (mut names, mut at) = (Vec::new(), expr);
    loop {
        match facts.expr(at) {
            Expr::Call(inner, _) | Expr::Generic(inner, _) => at = inner,
            Expr::Member(object, name) => {
                names.push(facts.text(name));
                at = object;
            }
            Expr::Name(name, _) => break names.push(facts.text(name)),
            _ => break,
        }
    }
    names.reverse();
    names.join(".")
}

/// Whether a variable holds a function that is written there, as in `memo(() => ...)`.
fn holds_own_function(facts: &FileFacts, mut value: ExprId) -> bool {
    loop {
        match facts.expr(value) {
            Expr::Decl(decl) => return facts.decl(decl).kind == DeclKind::Function,
            Expr::Call(callee, arguments) if facts.semantics().functions_are_expressions => {
                let wrappers = &crate::languages::resolver(facts.language).library().wrappers;
                let wraps =
                    facts.last_name(callee).is_some_and(|name| wrappers.has(facts.key(name)));
                match facts.list(arguments).first().filter(|_| wraps) {
                    Some(&wrapped) => value = wrapped,
                    None => return false,
                }
            }
            _ => return false,
        }
    }
}

fn symbol_kind(facts: &FileFacts, decl: &Decl) -> SymbolKind {
    match decl.kind {
        DeclKind::Module => SymbolKind::Module,
        DeclKind::Class => SymbolKind::Class,
        DeclKind::Interface => SymbolKind::Interface,
        DeclKind::Enum => SymbolKind::Enum,
        DeclKind::Alias => SymbolKind::Type,
        DeclKind::Function => SymbolKind::Function,
        DeclKind::Method => SymbolKind::Method,
        DeclKind::Constructor => SymbolKind::Constructor,
        DeclKind::Field
            if facts.semantics().functions_are_expressions
                && holds_own_function(facts, decl.value) =>
        {
            SymbolKind::Method
        }
        DeclKind::Field if decl.flags.contains(Flags::STATIC | Flags::FINAL) => {
            SymbolKind::Constant
        }
        DeclKind::Field => SymbolKind::Field,
        _ if holds_own_function(facts, decl.value) => SymbolKind::Function,
        _ => SymbolKind::Constant,
    }
}

/// Whether an annotation marks `decl` as a test, such as `@Test` or `#[cfg(test)]`.
fn is_marked_as_test(facts: &FileFacts, decl: &Decl) -> bool {
    let tests = &crate::languages::resolver(facts.language).library().tests;
    let is_test = |expr| match facts.expr(expr) {
        Expr::Name(name, _) | Expr::Member(_, name) | Expr::Str(name) => tests.has(facts.key(name)),
        _ => false,
    };
    facts.list(decl.decorators).iter().any(|&decorator| match facts.expr(decorator) {
        Expr::Call(callee, arguments) if written_name(facts, callee) == "cfg" => {
            facts.list(arguments).iter().copied().any(is_test)
        }
        Expr::Call(callee, _) => is_test(callee),
        _ => is_test(decorator),
    })
}

impl Evaluator<'_> {
    /// Whether a declaration is test code: by its file, or by a mark on it or around it.
    pub fn is_test(&mut self, at: DeclRef) -> bool {
        let facts = self.shape(at.file);
        let outer = |&id: &DeclId| {
            let owner =
                facts.symbol(id).map_or(facts.scope(facts.decl(id).scope).owner, |info| info.owner);
            (owner < id).then_some(owner)
        };
        is_test_path(self.path(at.file))
            || std::iter::successors(Some(at.decl), outer)
                .any(|id| is_marked_as_test(facts, facts.decl(id)))
    }
}

impl Linker<'_, '_> {
    pub(super) fn add_symbols(&mut self, handlers: &[InlineHandler]) {
        let (facts, path) = (self.facts, self.ev.path(self.file));
        let Some(module) = facts.symbol(DeclId::MODULE) else { return };
        let fqn = self.ev.module_name(self.file);
        let mut contexts = vec![Enclosing { fqn, test: is_test_path(path), role: None }];
        let mut context_of = vec![0; facts.decls.len()];
        self.owners = vec![NodeId::module(self.ev.layout.file(self.file).key); facts.decls.len()];
        let mut own = contexts[0].clone();
        if facts.semantics().files_share_a_package {
            own.fqn = joined(&own.fqn, paths::name(path));
        }
        self.add_node(DeclId::MODULE, module, paths::name(path), &own);

        for (id, decl) in facts.all_decls().skip(1) {
            let Some(info) = facts.symbol(id) else { continue };
            let (at, around) = (id.0 as usize, info.owner.0 as usize);
            (self.owners[at], context_of[at]) = (self.owners[around], context_of[around]);
            let handler = handlers.iter().find(|handler| handler.key == info.key);
            let is_symbol = decl.flags.contains(Flags::SYMBOL);
            let name = match handler {
                _ if is_symbol => facts.text(decl.name),
                Some(handler) => &handler.name,
                None if decl.kind == DeclKind::Impl => {
                    facts.last_name(decl.ty).map_or("", |name| facts.text(name))
                }
                None => continue,
            };
            let outer = &contexts[context_of[at]];
            let context = Enclosing {
                fqn: joined(
                    if info.namespace == Text::EMPTY {
                        &outer.fqn
                    } else {
                        facts.text(info.namespace)
                    },
                    name,
                ),
                test: outer.test || is_marked_as_test(facts, decl),
                role: self.role_of(id).or(outer.role),
            };
            if decl.kind != DeclKind::Impl {
                let declarer = self.declarer(info.owner);
                self.owners[at] = self.add_node(id, info, name, &context);
                let provenance = (Strategy::Syntax, Confidence::Exact);
                self.add_edge(declarer, EdgeType::Declares, self.owners[at], info.line, provenance);
            }
            context_of[at] = contexts.len();
            contexts.push(context);
        }
    }

    /// The node that declares what is written in `owner`: for an `impl` block, its type.
    fn declarer(&mut self, owner: DeclId) -> NodeId {
        self.implementer(owner).and_then(|ty| self.ev.node_id(ty)).unwrap_or(self.owner(owner))
    }

    /// The type of the repository that `block` is for, if it is an `impl` block.
    pub(super) fn implementer(&mut self, block: DeclId) -> Option<DeclRef> {
        let is_impl = self.facts.decl(block).kind == DeclKind::Impl;
        match is_impl.then(|| self.ev.self_value(self.here(block)))? {
            Value::Instance(ty, _) => Some(ty),
            _ => None,
        }
    }

    fn add_node(
        &mut self,
        id: DeclId,
        info: &SymbolInfo,
        name: &str,
        context: &Enclosing,
    ) -> NodeId {
        let (facts, file) = (self.facts, self.ev.layout.file(self.file));
        let decl = facts.decl(id);
        let node = Node {
            id: NodeId::new(NodeKind::Symbol, file.key, info.key),
            name: name.to_owned(),
            line: info.line,
            end_line: info.end_line,
            test: context.test,
            generated: self.generated,
            detail: Detail::Symbol(Symbol {
                kind: symbol_kind(facts, decl),
                fqn: context.fqn.clone(),
                first_line: info.first_line,
                signature_end: info.signature_end,
                doc: info.doc,
                role: if context.test { Some(Role::Test) } else { context.role },
                annotations: facts
                    .list(decl.decorators)
                    .iter()
                    .filter(|&&it| facts.string(it).is_none())
                    .map(|&it| written_name(facts, it))
                    .collect(),
            }),
        };
        let id = node.id;
        self.linked.fragment.nodes.push(node);
        id
    }
}

fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() || name.is_empty() {
        [outer, name].concat()
    } else {
        [outer, ".", name].concat()
    }
}
