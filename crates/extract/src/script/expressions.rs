//! Script expressions, and the trees that the TypeScript grammar gets wrong without an error.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Imported, Literal, Operator, Unary};

use super::{Kind, Node, Prefix, Script};
use crate::builder::{Label, Quoting};
use crate::lowering::Lowering;
use crate::syntax::{Field, Tokens};

impl<'s> Lowering<'s, Script> {
    pub(super) fn identifier(&mut self, node: Node<'_>) -> ExprId {
        // A repair hands `import("a")` to the grammar as a name.
        let imported = self.text(&node).strip_prefix("import(");
        let Some(module) = imported else {
            return self.instance_member(&node).unwrap_or_else(|| self.name(&node));
        };
        self.module_value(module.trim_matches(['"', '\'', ')']), node.line)
    }

    pub(super) fn module_value(&mut self, module: &str, line: u32) -> ExprId {
        let module = self.intern(module);
        let import = self.import(module, Imported::Module, line);
        self.add(Expr::Module(import), line)
    }

    pub(super) fn number(&mut self, node: Node<'_>) -> ExprId {
        let has_fraction = self.text(&node).contains('.');
        self.literal(if has_fraction { Literal::Double } else { Literal::Int }, &node)
    }

    /// Continues a chain from `node`. The grammar reads `await f<T>(x).g()` with the `await`
    /// innermost; [`Self::rightmost`] lifts it over the first call, and this over each later link.
    fn chained(
        &mut self,
        node: Node<'_>,
        link: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let start = self.lower(node);
        match self.facts.expr(start) {
            Expr::Unary(operator @ (Unary::Await | Unary::Not), operand)
                if matches!(node.kind(), Kind::Call | Kind::Member) =>
            {
                let linked = link(self, operand);
                self.apply(operator, linked)
            }
            _ => link(self, start),
        }
    }

    /// Applies `link` to the last operand of `node`. The grammar takes all of `await f`, `!f` or
    /// `a + f` for the callee when type arguments follow.
    fn rightmost(
        &mut self,
        node: Node<'_>,
        link: &mut dyn FnMut(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        match node.kind() {
            Kind::Await | Kind::Unary => {
                let linked = self.rightmost(node.last(), link);
                match node.kind() {
                    Kind::Await => self.apply(Unary::Await, linked),
                    _ if node.has(Tokens::NOT) => self.apply(Unary::Not, linked),
                    _ => linked,
                }
            }
            Kind::Binary => {
                let left = self.child(node, Field::Left);
                let right = self.rightmost(node.get(Field::Right), link);
                self.add(Expr::Binary(node.tokens().operator(), left, right), node.line)
            }
            _ => self.chained(node, link),
        }
    }

    pub(super) fn property_access(&mut self, node: Node<'_>) -> ExprId {
        self.chained(node.get(Field::Object), |this, object| {
            this.member(object, &node.get(Field::Name))
        })
    }

    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        if let Some(module) = self.required_module(node) {
            return self.module_value(module, node.line);
        }
        let arguments = node.get(Field::Arguments);
        if self.text(&node.get(Field::Function)) == "await" && arguments.first().exists() {
            // The grammar may take `await (a).b` for a member of the call `await(a)`.
            return self.unary(Unary::Await, arguments.first());
        }
        self.rightmost(node.get(Field::Function), &mut |this, callee| {
            if arguments.is(Kind::Template) {
                let callee = this.generic(callee, node.get(Field::TypeArguments));
                return this.tagged(callee, arguments, node);
            }
            this.call_of(callee, node)
        })
    }

    fn tagged(&mut self, tag: ExprId, template: Node<'_>, whole: Node<'_>) -> ExprId {
        let arguments = self.list_of([template].into_iter());
        self.call(tag, arguments, &whole)
    }

    pub(super) fn instantiation(&mut self, node: Node<'_>) -> ExprId {
        let class = self.with_type_arguments(node.get(Field::Function), node);
        let arguments = self.list_of(node.get(Field::Arguments).children());
        self.construct(class, arguments, &node)
    }

    /// Lowers `base` with the type arguments of `node`.
    pub(super) fn with_type_arguments(&mut self, base: Node<'_>, node: Node<'_>) -> ExprId {
        let base = self.lower(base);
        self.generic(base, node.get(Field::TypeArguments))
    }

    /// A binary operation, unless it is ``sql<Row>`...` ``, which the grammar reads as comparisons.
    pub(super) fn operation(&mut self, node: Node<'_>) -> ExprId {
        if self.state.markup.has_pipes && node.tokens().operator() == Operator::Pipe {
            return self.pipe(node);
        }
        let (left, template) = (node.get(Field::Left), node.get(Field::Right));
        let (tag, ty) = (left.get(Field::Left), left.get(Field::Right));
        let is_tagged = template.is(Kind::Template)
            && left.is(Kind::Binary)
            && self.between(&tag, &ty).trim() == "<"
            && self.between(&ty, &template).trim() == ">";
        if !is_tagged {
            return self.binary(node);
        }
        self.rightmost(tag, &mut |this, tag| {
            let types = this.list_of([ty].into_iter());
            let tag = this.add_over(Expr::Generic(tag, types), tag);
            this.tagged(tag, template, node)
        })
    }

    pub(super) fn template(&mut self, node: Node<'_>) -> ExprId {
        if !node.first().exists() {
            let content = self.unquoted(&node, 1);
            return self.string(content, Quoting::Escaped, node.line);
        }
        let (start, mut from) = (self.start_list(), node.start + 1);
        for hole in node.children() {
            let text = self.slice(from, hole.start);
            self.push_text(text, Quoting::Escaped, hole.line);
            let value = self.lower(hole.first());
            self.push(value);
            from = hole.end;
        }
        let text = self.slice(from, node.end.saturating_sub(1));
        self.push_text(text, Quoting::Escaped, node.end_line);
        let parts = self.end_list(start);
        self.add(Expr::Template(parts), node.line)
    }

    pub(super) fn object(&mut self, node: Node<'_>) -> ExprId {
        let entries = self.list_with(node.children(), Self::object_entry);
        self.add(Expr::Object(ExprId::NONE, entries), node.line)
    }

    fn object_entry(&mut self, node: Node<'_>) -> ExprId {
        let (key, value) = match node.kind() {
            Kind::Identifier => (node, node),
            Kind::Pair => (node.get(Field::Key), node.get(Field::Value)),
            Kind::Method => (node.get(Field::Name), node),
            _ => return self.lower(node),
        };
        let computed = if key.is(Kind::Computed) { self.lower(key) } else { ExprId::NONE };
        let (name, function) = (self.key(key), value.without(Kind::Parenthesized));
        let value = if matches!(function.kind(), Kind::Method | Kind::Arrow | Kind::FunctionValue) {
            let prefix = Prefix { flags: Flags::SYMBOL, ..Prefix::none(&node) };
            let method = self.function(function, DeclKind::Method, name, prefix, None);
            self.in_place(method, &function)
        } else {
            self.lower(value)
        };
        if key.is(Kind::Computed) { self.keyed(computed, value) } else { self.entry(name, value) }
    }

    /// The name of a member or an entry. A computed one keeps its brackets: `[Symbol.iterator]`.
    pub(super) fn key(&mut self, node: Node<'_>) -> Label {
        let text = match node.kind() {
            Kind::String => self.unquoted(&node, 1),
            Kind::Computed if node.end - node.start > 80 || node.end_line > node.line => "[...]",
            _ => self.text(&node),
        };
        self.label_as(text, &node)
    }

    /// The module of `require("a")` or `import("a")`.
    pub(super) fn required_module(&self, call: Node<'_>) -> Option<&'s str> {
        let (function, module) = (call.get(Field::Function), call.get(Field::Arguments).first());
        let is_literal =
            module.is(Kind::String) || module.is(Kind::Template) && !module.first().exists();
        let imports = function.is(Kind::ImportKeyword) || self.text(&function) == "require";
        (is_literal && imports).then(|| self.unquoted(&module, 1))
    }
}
