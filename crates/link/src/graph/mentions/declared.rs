//! What a use of each symbol must look like, and which symbols are used with no line that names them.

use roadsign_facts::semantics::Settings;
use roadsign_facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags};
use roadsign_model::mentions::{Declared, WordKey};

use crate::graph::Linker;
use crate::{Space, Value};

impl<'a> Linker<'_, 'a> {
    pub(super) fn add_declared(&mut self) {
        let facts = self.facts;
        let default_export = self.default_export();
        for (id, decl) in facts.all_decls().filter(|(_, it)| it.flags.contains(Flags::SYMBOL)) {
            let Some(info) = facts.symbol(id).filter(|_| id != DeclId::MODULE) else { continue };
            let is_decorated = self.is_decorated(decl);
            let bases = self.library_bases(id, decl, info.owner);
            let declared = Declared {
                key: info.key,
                // A decorator may change what a function takes.
                arguments: self.arguments_taken(id, decl).filter(|_| !is_decorated),
                library_bases: bases.iter().copied().map(WordKey::of).collect(),
                is_hook: is_decorated
                    || default_export == Some(id)
                    || decl.kind == DeclKind::Module
                    || decl.flags.contains(Flags::IMPLICIT) && facts.semantics().embeds()
                    || bases.iter().chain([&facts.name(id)]).any(|it| self.outside().is_hook(it))
                    || self.is_a_setting(id, decl)
                    || self.is_an_option(id),
            };
            if declared.arguments.is_some()
                || declared.is_hook
                || !declared.library_bases.is_empty()
            {
                self.linked.mentions.declared.push(declared);
            }
        }
        self.linked.mentions.declared.sort_unstable_by_key(|declared| declared.key);
    }

    /// File routers, bundlers and test runners take a module's default export by its path.
    fn default_export(&mut self) -> Option<DeclId> {
        let module = Value::Module(self.here(DeclId::MODULE));
        let has_one = self.facts.semantics().default_exports;
        let origin =
            has_one.then(|| self.ev.member(self.file, module, "default", Space::Value))??;
        origin.origin.filter(|origin| origin.file == self.file).map(|origin| origin.decl)
    }

    /// Whether it is a constant of a module of settings, which a framework reads by name.
    fn is_a_setting(&self, id: DeclId, decl: &Decl) -> bool {
        self.facts.semantics().settings == Settings::Modules
            && decl.kind == DeclKind::Variable
            && !self.facts.name(id).contains(char::is_lowercase)
            && self.ev.path(self.file).split(['/', '.']).any(|it| matches!(it, "settings" | "conf"))
    }

    /// Whether it is a function that is stored into something, or a method of an object that is
    /// written as an argument of a library's function.
    fn is_an_option(&mut self, id: DeclId) -> bool {
        let (facts, positions) = (self.facts, self.ev.positions(self.file));
        let around = std::iter::successors(positions.written(id), |&it| positions.parent_expr(it));
        let is_literal = |it: &ExprId| {
            matches!(facts.expr(*it), Expr::Named(..) | Expr::Object(..) | Expr::Array(_))
        };
        let call = around.skip(1).find(|it| !is_literal(it));
        call.is_some_and(|it| matches!(facts.expr(it), Expr::Assign(..)))
            || facts.decl(id).kind == DeclKind::Method
                && call.is_some_and(|call| {
                    matches!(facts.expr(call), Expr::Call(..) | Expr::New(..))
                        && self.ev.callee(self.file, call).target.is_none()
                })
    }

    fn is_decorated(&self, decl: &Decl) -> bool {
        self.facts.list(decl.decorators).iter().any(|&decorator| {
            let head = match self.facts.expr(decorator) {
                Expr::Call(callee, _) => callee,
                _ => decorator,
            };
            let name = self.facts.last_name(head);
            !name.is_some_and(|name| self.outside().inert.has(self.facts.key(name)))
        })
    }

    fn arguments_taken(&self, id: DeclId, decl: &Decl) -> Option<(u8, u8)> {
        let is_plain = matches!(decl.kind, DeclKind::Function | DeclKind::Method)
            && !decl.flags.intersects(Flags::GETTER | Flags::SETTER);
        if !is_plain || !self.facts.semantics().counts_arguments {
            return None;
        }
        let (mut least, mut most) = (0_u8, 0_u8);
        for parameter in self.facts.unordered_inner_decls(id, DeclKind::Parameter) {
            let Decl { flags, value, .. } = *self.facts.decl(parameter);
            if flags.intersects(Flags::VARIADIC | Flags::KEYWORDS) {
                most = u8::MAX;
            } else if !flags.contains(Flags::RECEIVER) {
                let is_required = value == ExprId::NONE && !flags.contains(Flags::OPTIONAL);
                least = least.saturating_add(u8::from(is_required));
                most = most.saturating_add(1);
            }
        }
        Some((least, most))
    }

    /// Those of a type, or for a method in an `impl` block, the trait of that block.
    fn library_bases(&mut self, id: DeclId, decl: &Decl, owner: DeclId) -> Vec<&'a str> {
        let facts = self.facts;
        let bases = match (decl.kind, facts.decl(owner).kind) {
            (DeclKind::Class | DeclKind::Interface | DeclKind::Enum, _) => {
                self.ev.ancestors(self.here(id))
            }
            (_, DeclKind::Impl) => self.ev.bases(self.here(owner)).to_vec(),
            // An anonymous class is no symbol, so its members answer for it.
            (_, DeclKind::Class) if !facts.decl(owner).flags.contains(Flags::SYMBOL) => {
                self.ev.ancestors(self.here(owner))
            }
            _ => Vec::new(),
        };
        let empty = &self.ev.resolver(self.file).library().empty_bases;
        let names = bases.into_iter().filter_map(|base| self.ev.simple_name(base));
        names.filter(|name| !empty.has(roadsign_facts::NameKey::of(name))).collect()
    }
}
