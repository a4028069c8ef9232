//! Notes the class that an inherited method is called on, so that no other subclass's override
//! is taken to run.

use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_model::mentions::Receiver;
use roadsign_model::{LocalKey, NodeId};

use crate::graph::Linker;
use crate::{DeclRef, Value};

/// A call's line and method, and its receiver's class where that inherits the method.
pub(in crate::graph) type MethodCall = (u32, LocalKey, Option<NodeId>);

impl Linker<'_, '_> {
    pub(in crate::graph) fn note_receiver(&mut self, head: ExprId, method: DeclRef) {
        if self.ev.decl(method).kind != DeclKind::Method || self.facts.semantics().embeds() {
            return;
        }
        let Some(id) = self.ev.node_id(method) else { return };
        let receiver = match self.facts.expr(head) {
            Expr::Member(object, _) => self.ev.evaluate(self.file, object).value,
            _ => Value::Unknown,
        };
        let owner = self.ev.container(method);
        let class = match self.ev.bound_of(receiver) {
            Value::Instance(class, _)
                if self.ev.decl(class).kind == DeclKind::Class
                    && owner != class
                    && self.ev.decl(owner).kind != DeclKind::Impl =>
            {
                self.ev.node_id(class)
            }
            _ => None,
        };
        self.method_calls.push((self.facts.line(head), id.local(), class));
    }

    /// A line has one edge to a method, so it counts only if all its calls of that agree.
    pub(super) fn add_receivers(&mut self) {
        self.method_calls.sort_unstable();
        self.method_calls.dedup();
        let by_edge = self.method_calls.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1));
        let agreed = by_edge.filter_map(|calls| match *calls {
            [(line, method, Some(class))] => Some(Receiver { line, method, class }),
            _ => None,
        });
        self.linked.mentions.receivers = agreed.collect();
    }
}
