//! Ruby's calls.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Imported, List, Operator, ScopeKind, Unary};

use super::{Kind, Node, Ruby};
use crate::builder::Label;
use crate::lowering::Lowering;
use crate::syntax::{Field, Span};

/// The methods that call the one whose name they are given first.
const SENDING: &[&str] = &["send", "__send__", "public_send", "try", "try!"];

impl Lowering<'_, Ruby> {
    /// `self`, which in a class's own body is the class.
    pub(super) fn receiver(&mut self, place: &Span) -> ExprId {
        let scope = *self.facts.scope(self.scope);
        match scope.kind {
            ScopeKind::Type => self.in_place(scope.owner, place),
            _ => self.add_in_scope(Expr::This, place),
        }
    }

    /// A call of the method `name` of `object`, with no arguments.
    pub(super) fn send(&mut self, object: ExprId, name: Label, whole: &Span) -> ExprId {
        let callee = self.select(object, name);
        self.call(callee, List::EMPTY, whole)
    }

    pub(super) fn identifier(&mut self, node: Node<'_>) -> ExprId {
        let name = self.label(&node);
        match self.text(&node) {
            _ if self.is_variable(name.text) => self.mention(name),
            "described_class" => {
                let described = self.facts.expr(self.state.described);
                self.add(described, node.line)
            }
            "it" if self.current().flags.contains(Flags::ARROW) => {
                let first = self.implied("_1", node.line);
                self.mention(first)
            }
            _ => self.invocation(node),
        }
    }

    /// A call, a bare name that is one, or `super`.
    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let (object, arguments) = (node.get(Field::Receiver), node.get(Field::Arguments));
        let mut method = if node.is(Kind::Call) { node.get(Field::Function) } else { node };
        let (name, is_in_class) = (self.text(&method), self.scope_kind() == ScopeKind::Type);
        if !object.exists()
            && (is_in_class && self.class_macro(name, node) || self.example_helper(name, node))
        {
            return ExprId::NONE;
        }
        if matches!(name, "require" | "require_relative") && arguments.first().is(Kind::String) {
            let start = if name == "require" { "" } else { "./" };
            let module = [start, self.word(arguments.first())].concat();
            let module = self.intern(&module);
            return self.statement(|this| _ = this.import(module, Imported::Module, node.line));
        }
        let sends = SENDING.contains(&name) && arguments.first().is(Kind::Symbol);
        if sends || name == "method" && arguments.first().is(Kind::Symbol) {
            method = arguments.first();
        }
        let callee = self.callee(object, method);
        if let (Expr::Member(object, method), "method") = (self.facts.expr(callee), name)
            && arguments.first().is(Kind::Symbol)
        {
            self.facts.exprs[callee.0 as usize] = Expr::MethodRef(object, method);
            return callee;
        }
        let list =
            self.arguments(name, arguments.children().skip(sends.into()), node.get(Field::Block));
        if is_in_class && !object.exists() {
            self.name_callbacks(name, arguments);
        }
        if name == "new"
            && !matches!(self.facts.expr(callee), Expr::Member(_, it) if self.facts.text(it) == name)
        {
            return self.construct(callee, list, &node);
        }
        let call = self.call(callee, list, &node);
        if let (Expr::Member(subject, _), &[ty]) = (self.facts.expr(callee), self.facts.list(list))
            && matches!(name, "is_a?" | "kind_of?" | "instance_of?")
        {
            self.type_test(call, subject, ty);
        }
        call
    }

    /// What is called. For `new` on a class, that is the class.
    fn callee(&mut self, object: Node<'_>, method: Node<'_>) -> ExprId {
        if method.is(Kind::Super) {
            return self.overridden(&method);
        }
        let (word, is_in_a_class) = (self.word(method), self.type_scope().is_some());
        let is_class = match object.kind() {
            Kind::Constant | Kind::Scoped => true,
            Kind::Absent | Kind::This => self.enclosing_method().flags.contains(Flags::STATIC),
            _ => self.text(&object) == "described_class",
        };
        if word == "new" && is_class {
            return if object.exists() {
                self.lower(object)
            } else {
                self.add_in_scope(Expr::This, &method)
            };
        }
        let name = if method.exists() {
            self.label_as(word, &method)
        } else {
            self.implied("call", object.end_line)
        };
        let object = match object.exists() {
            true => self.lower(object),
            false if is_in_a_class && !method.is(Kind::Constant) => self.receiver(&method),
            false => return self.mention(name),
        };
        self.select(object, name)
    }

    fn enclosing_method(&self) -> roadsign_facts::Decl {
        let mut owners = self
            .facts
            .scopes_from(self.scope)
            .map(|it| self.facts.decl(self.facts.scope(it).owner));
        *owners.find(|it| !it.flags.contains(Flags::ARROW)).unwrap_or(&self.facts.decls[0])
    }

    /// What `super` calls: the method of the same name, further up.
    fn overridden(&mut self, place: &Span) -> ExprId {
        let (method, base) = (self.enclosing_method(), self.add_in_scope(Expr::Super, place));
        match method.kind {
            DeclKind::Constructor => base,
            DeclKind::Method if !method.flags.contains(Flags::STATIC) => {
                self.add(Expr::Member(base, method.name), place.line)
            }
            _ => ExprId::NONE,
        }
    }

    /// A block is the last argument.
    fn arguments<'t>(
        &mut self,
        called: &str,
        all: impl Iterator<Item = Node<'t>>,
        block: Node<'t>,
    ) -> List {
        let (start, outer) = (self.start_list(), self.state.described);
        for (at, argument) in all.chain(block.exists().then_some(block)).enumerate() {
            let value = self.lower(argument);
            if at == 0
                && called == "describe"
                && matches!(argument.kind(), Kind::Constant | Kind::Scoped)
            {
                self.state.described = value;
            }
            if !argument.is(Kind::HeredocBody) {
                self.push(value);
            }
        }
        self.state.described = outer;
        self.end_list(start)
    }

    /// `&:name` is a block that calls that method of its argument.
    pub(super) fn block_argument(&mut self, node: Node<'_>) -> ExprId {
        let symbol = node.first();
        if !symbol.is(Kind::Symbol) {
            return self.lower(symbol);
        }
        self.open_lambda(Flags::empty(), &node);
        let (unnamed, name) = (self.intern(""), self.word_label(symbol));
        let parameter = self.parameter(Flags::empty(), unnamed, ExprId::NONE, ExprId::NONE);
        let object = self.in_place(parameter, &node);
        let value = self.send(object, name, &node);
        self.result(value);
        self.close_in_place(&node)
    }

    pub(super) fn case(&mut self, node: Node<'_>) -> ExprId {
        let (subject, start) = (self.child(node, Field::Value), self.start_list());
        for branch in node.children().filter(|it| it.field() != Field::Value) {
            let value = self.in_branch(|this| {
                if !branch.is(Kind::When) {
                    return this.lower(branch);
                }
                let patterns = branch.children().filter(|it| it.field() != Field::Body);
                let ty = this.group(patterns.map(|it| it.first().or(it)), Expr::Choice);
                if matches!(branch.first().first().kind(), Kind::Constant | Kind::Scoped) {
                    let instance = this.apply(Unary::InstanceOf, ty);
                    let test =
                        this.add(Expr::Binary(Operator::Compare, subject, instance), branch.line);
                    this.type_test(test, subject, ty);
                    this.assume(test, true);
                }
                this.child(branch, Field::Body)
            });
            self.push_known(value);
        }
        self.end_group(start, Expr::Choice)
    }
}
