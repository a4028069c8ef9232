//! What a finding says of a place or a handler, in terms that outlast the layout.

use roadsign_facts::{DeclKind, Expr, Flags};
use roadsign_link::{DeclRef, FileId};
use roadsign_model::{FileKey, LocalKey, NodeId, NodeKind};

use super::{Code, Site};
use crate::finding::{Handler, Place};

impl Code<'_> {
    /// The place of the expression at `site`. A call in a chain starts at its own name.
    pub fn place(&mut self, site: Site) -> Place {
        let (facts, owner) = (self.facts(site.file), self.owner(site));
        let line = match facts.expr(site.expr) {
            Expr::Call(callee, _) if callee.some().is_some() => facts.line(callee),
            _ => facts.line(site.expr),
        };
        let end_line = facts.end_line(site.expr).max(line);
        Place {
            file: self.key_of(site.file),
            line,
            end_line,
            order: site.expr.0,
            owner: owner.decl,
            test: self.ev.is_test(owner),
            generated: self.is_generated(site.file),
        }
    }

    /// The place of a declaration, from its first decorator to its end.
    pub fn place_of(&mut self, at: DeclRef) -> Place {
        let lines =
            self.facts(at.file).symbol(at.decl).map(|info| (info.first_line, info.end_line));
        let (line, end_line) = lines.unwrap_or((1, 1));
        Place {
            file: self.key_of(at.file),
            line,
            end_line,
            order: 0,
            owner: at.decl,
            test: self.ev.is_test(at),
            generated: self.is_generated(at.file),
        }
    }

    /// The node of a function or a class. A lambda that a constant holds is that constant.
    pub fn handler(&mut self, at: DeclRef) -> Option<Handler> {
        let facts = self.facts(at.file);
        let holder = self.enclosing(at).nth(1).filter(|&holder| {
            let decl = facts.decl(holder.decl);
            let mut value = decl.value;
            while let Expr::Call(wrapper, arguments) = facts.expr(value)
                && matches!(facts.expr(wrapper), Expr::Name(..))
            {
                value = facts.list(arguments).last().copied().unwrap_or_default();
            }
            matches!(decl.kind, DeclKind::Variable | DeclKind::Field)
                && facts.expr(value) == Expr::Decl(at.decl)
        });
        let decl = holder
            .filter(|&it| self.ev.node_id(at).is_none() && self.ev.node_id(it).is_some())
            .unwrap_or(at);
        let (info, known) = (facts.symbol(decl.decl)?, self.ev.node_id(decl));

        Some(Handler {
            decl: decl.decl,
            id: self.id_of(decl),
            line: info.line,
            is_inline: known.is_none(),
        })
    }

    pub fn key_of(&self, file: FileId) -> FileKey {
        self.world.layout.file(file).key
    }

    /// The file with a key that [`Self::key_of`] gave.
    pub fn file_of(&self, key: FileKey) -> FileId {
        self.world.layout.id_of(key).expect("the key is of this layout")
    }

    /// The innermost declaration around a place.
    pub fn owner_of(&self, place: Place) -> DeclRef {
        DeclRef { file: self.file_of(place.file), decl: place.owner }
    }

    /// The declaration of a handler.
    pub fn declaration_of(&self, handler: Handler) -> DeclRef {
        DeclRef { file: self.file_of(handler.id.file()), decl: handler.decl }
    }

    /// The id that a function or a type has, or would have as a symbol.
    pub fn id_of(&mut self, at: DeclRef) -> NodeId {
        let key = self.facts(at.file).symbol(at.decl).map_or(LocalKey::MODULE, |info| info.key);
        NodeId::new(NodeKind::Symbol, self.key_of(at.file), key)
    }

    /// The ids of the declarations around a place, from the innermost up to the first symbol.
    pub fn ids_around(&mut self, place: Place) -> Vec<NodeId> {
        let mut all = Vec::new();
        for each in self.enclosing(self.owner_of(place)) {
            if self.facts(each.file).symbol(each.decl).is_some() {
                all.push(self.id_of(each));
                if self.decl(each).flags.contains(Flags::SYMBOL) {
                    return all;
                }
            }
        }
        all.push(NodeId::module(place.file));
        all
    }
}
