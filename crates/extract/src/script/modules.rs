//! Imports and exports, as ES modules and CommonJS write them, and TypeScript's namespaces.

use roadsign_facts::{DeclKind, ExprId, Flags, Imported, ScopeId, ScopeKind, Text};

use super::functions::is_definition;
use super::{Kind, Node, Prefix, Script};
use crate::builder::Label;
use crate::lowering::Lowering;
use crate::syntax::{Field, Span, Tokens};

impl Lowering<'_, Script> {
    pub(super) fn import_statement(&mut self, node: Node<'_>) {
        let required = node.find(Kind::ImportRequire);
        let module = self.key(required.or(node).get(Field::Path)).text;
        let imports = self.facts.imports.len();
        for part in node.find(Kind::ImportClause).children().chain([required]) {
            match part.kind() {
                Kind::Identifier => {
                    let (default, name) = (self.intern("default"), self.label(&part));
                    self.import_as(module, Imported::Name(default), name);
                }
                Kind::Star | Kind::ImportRequire => {
                    let name = self.label(&part.first());
                    self.import_as(module, Imported::Module, name);
                }
                _ => part.children().for_each(|specifier| {
                    let (name, alias) = self.specifier(specifier);
                    self.import_as(module, Imported::Name(name.text), alias);
                }),
            }
        }
        if self.facts.imports.len() == imports {
            self.import(module, Imported::Module, node.line);
        }
    }

    /// The two names of `a as b`. The grammar may have `default` as a keyword, with no node.
    fn specifier(&mut self, node: Node<'_>) -> (Label, Label) {
        let (name, alias) = (node.get(Field::Name), node.get(Field::Alias));
        let default = self.label_as("default", &node);
        let first = if name.exists() { self.key(name) } else { default };
        match alias.exists() {
            true => (first, self.key(alias)),
            false => (first, if node.has(Tokens::DEFAULT) { default } else { first }),
        }
    }

    /// Lowers `import a = b.c`, which names a value and a type as an export does.
    pub(super) fn import_alias(&mut self, node: Node<'_>, flags: Flags) {
        let (name, value) = (self.label(&node.first()), self.lower(node.last()));
        self.declare(DeclKind::Export, flags, name.text, ExprId::NONE, value);
    }

    fn export(&mut self, name: &str, value: ExprId) {
        let name = self.intern(&format!("export {name}"));
        self.declare(DeclKind::Export, Flags::EXPORTED, name, ExprId::NONE, value);
    }

    pub(super) fn export_statement(&mut self, node: Node<'_>) {
        let (declaration, source) = (node.get(Field::Body), node.get(Field::Path));
        let prefix = Prefix { flags: Flags::EXPORTED, whole: *node, decorators: node.children() };
        if node.has(Tokens::DEFAULT) {
            let prefix = Prefix { flags: Flags::empty(), ..prefix };
            let value = self.default_export(declaration.or(node.get(Field::Value)), prefix);
            self.export("default", value);
        } else if declaration.exists() {
            self.declaration(declaration, prefix);
        } else if node.has(Tokens::ASSIGN) {
            let value = self.default_export(node.first(), Prefix::none(&node));
            self.export("=", value);
        } else if node.has(Tokens::STAR) {
            let module = self.key(source).text;
            self.import(module, Imported::All, node.line);
        } else {
            self.export_list(node, source);
        }
    }

    fn export_list(&mut self, node: Node<'_>, source: Node<'_>) {
        let module =
            source.exists().then(|| self.module_value(self.unquoted(&source, 1), node.line));
        let namespace = node.find(Kind::Star);
        if let Some(module) = module.filter(|_| namespace.exists()) {
            let name = self.text(&namespace.first()).trim_matches(['"', '\'']);
            self.export(if name.is_empty() { "default" } else { name }, module);
        }
        for specifier in node.find(Kind::Specifiers).children() {
            let (name, alias) = self.specifier(specifier);
            let value = match module {
                Some(module) => self.select(module, name),
                None => self.mention(name),
            };
            let alias = self.facts.text(alias.text).to_owned();
            self.export(&alias, value);
        }
    }

    /// Lowers what `export default` or `module.exports =` exports.
    fn default_export(&mut self, node: Node<'_>, prefix: Prefix<'_>) -> ExprId {
        let own = node.get(Field::Name);
        if matches!(node.kind(), Kind::Function | Kind::Class | Kind::Interface) {
            self.declaration(node, prefix);
            return self.name(&own);
        }
        let is_named = is_definition(node) && own.exists();
        let name = if is_named { self.label(&own) } else { self.label_as("default", &node) };
        self.exported_value(node, name, prefix)
    }

    /// Lowers an exported value. Unless it only passes on something else, it is the symbol `name`.
    fn exported_value(&mut self, node: Node<'_>, name: Label, prefix: Prefix<'_>) -> ExprId {
        let node = node.without(Kind::Parenthesized);
        let is_alias =
            matches!(node.kind(), Kind::Identifier | Kind::Member | Kind::Assignment | Kind::Unary)
                || self.required_module(node).is_some();
        let decl = if is_definition(node) {
            self.function_or_class(node, name, prefix)
        } else if is_alias || name.text == Text::EMPTY {
            return self.lower(node);
        } else {
            self.open(DeclKind::Variable, Flags::SYMBOL | Flags::FINAL, name, &prefix.whole);
            let value = self.lower(node);
            self.close_with(ExprId::NONE, value)
        };
        self.in_place(decl, &node)
    }

    /// Lowers an assignment to `module.exports` or one of its members, if `target` is that.
    pub(super) fn common_export(
        &mut self,
        target: Node<'_>,
        value: Node<'_>,
        whole: &Span,
    ) -> Option<ExprId> {
        let (name, value) = match self.text(&target.first()) {
            _ if !target.is(Kind::Member) => return None,
            "module" if self.text(&target.last()) == "exports" => match value.kind() {
                // Its entries are the module's exports, so it is no symbol between them.
                Kind::Object => ("=", self.lower(value)),
                _ => ("=", self.default_export(value, Prefix::none(whole))),
            },
            "exports" | "module.exports" => {
                let name = self.label(&target.last());
                (self.text(&target.last()), self.exported_value(value, name, Prefix::none(whole)))
            }
            _ => return None,
        };
        self.in_scope(ScopeId::MODULE, |this| this.export(name, value));
        Some(value)
    }

    pub(super) fn namespace(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        let name = node.get(Field::Name);
        let path = self.text(&name);
        let parts: Vec<_> = match name.kind() {
            Kind::String => vec![self.unquoted(&name, 1)],
            _ => path.split('.').map(str::trim).collect(),
        };
        for (depth, part) in parts.iter().enumerate() {
            let label = self.label_as(part, &name);
            let flags = if depth == 0 { prefix.flags } else { Flags::EXPORTED };
            self.define(DeclKind::Module, flags, label, &prefix.whole);
            self.enter(ScopeKind::Module);
        }
        self.walk(node.get(Field::Body));
        parts.iter().for_each(|_| _ = self.close());
    }

    /// Lowers `declare ...`. What `declare global` holds counts as declared where it stands.
    pub(super) fn ambient(&mut self, node: Node<'_>, prefix: Prefix<'_>) {
        let outer = std::mem::replace(&mut self.state.in_ambient, true);
        match node.first() {
            global if global.is(Kind::Block) => _ = self.walk(global),
            declaration => self.declaration(declaration, prefix),
        }
        self.state.in_ambient = outer;
    }
}
