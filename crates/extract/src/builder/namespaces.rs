//! Publishes declarations under their qualified names.

use roadsign_facts::{DeclId, Expr, ExprId, Imported, NameKey, Published, ScopeId};

use super::Builder;

/// No real namespace is deeper, and each level is a key to provide.
const MOST_LEVELS: usize = 32;

/// `name` within `namespace`, which may be the outermost.
pub(crate) fn qualified(namespace: &str, name: &str) -> String {
    let dot = if namespace.is_empty() || name.is_empty() { "" } else { "." };
    [namespace, dot, name].concat()
}

impl Builder<'_> {
    /// Notes that the file has code in `namespace`, and so sees its names.
    pub fn enter_namespace(&mut self, namespace: &str, line: u32) {
        if self.facts.header.package.is_empty() {
            namespace.clone_into(&mut self.facts.header.package);
        }
        let module = self.intern(namespace);
        self.import(module, Imported::Namespace, line);
    }

    /// Publishes the declaration that is open, in the namespace around it.
    pub fn publish_open(&mut self, what: Published) {
        let (decl, namespace) = (self.owner(), self.namespace.clone());
        self.publish(decl, &namespace, what);
    }

    /// Lets any file find `decl`, which is a symbol, as a member of `namespace`.
    pub fn publish(&mut self, decl: DeclId, namespace: &str, what: Published) {
        let name = self.facts.name(decl).to_owned();
        if name.is_empty() || namespace.matches('.').count() >= MOST_LEVELS {
            return;
        }
        let whole = self.intern(&(qualified(namespace, &name) + what.ending()));
        self.bind_as(ScopeId::MODULE, whole, decl);
        self.provide(whole);
        self.published.push((whole, decl));
        let mut provided = vec![Published::anywhere(NameKey::of(&name))];
        let mut end = 0;
        for part in namespace.split_terminator('.') {
            end += part.len() + usize::from(end > 0);
            provided.push(Published::anywhere(NameKey::of(part)));
            provided.push(NameKey::of(&namespace[..end]).then(Published::Namespace.ending()));
        }
        self.facts.header.provides.extend(provided);
        if what == Published::Item {
            let (namespace, detail) = (self.intern(namespace), self.facts.decl(decl).detail);
            self.facts.symbols[detail as usize].namespace = namespace;
        }
    }

    /// The outermost namespace.
    pub fn root_namespace(&mut self, line: u32) -> ExprId {
        let root = self.intern(Published::ROOT);
        self.add(Expr::Name(root, ScopeId::MODULE), line)
    }
}
