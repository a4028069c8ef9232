//! The calls in a class's body that define methods or name them: Ruby's own, Active Support's,
//! Active Record's and RSpec's.

use heck::ToUpperCamelCase;
use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Literal, ScopeKind};

use super::{Kind, Node, Ruby};
use crate::builder::Label;
use crate::lowering::Lowering;
use crate::syntax::{Field, Span};

/// The options whose symbol is a method's name.
const METHOD_OPTIONS: &[&str] = &["if", "unless", "with"];

fn is_word(node: &Node<'_>) -> bool {
    matches!(node.kind(), Kind::Symbol | Kind::String) && !node.first().exists()
}

impl<'s> Lowering<'s, Ruby> {
    /// The text of a symbol or a plain string.
    pub(super) fn word(&self, node: Node<'_>) -> &'s str {
        self.text(&node).trim_matches([':', '"', '\''])
    }

    pub(super) fn word_label(&mut self, node: Node<'_>) -> Label {
        let word = self.word(node);
        self.label_as(word, &node)
    }

    fn option<'t>(&self, arguments: Node<'t>, key: &str) -> Node<'t> {
        let pair = arguments.each(Kind::Pair).find(|pair| self.word(pair.first()) == key);
        pair.map_or(Node::absent(), |pair| pair.get(Field::Value))
    }

    /// Lowers a call with no receiver in a class's body, if it is one that defines something.
    pub(super) fn class_macro(&mut self, name: &str, call: Node<'_>) -> bool {
        let (arguments, block) = (call.get(Field::Arguments), call.get(Field::Block));
        let (first, words) = (arguments.first(), arguments.children().filter(is_word));
        match name {
            "private" | "protected" | "public" if !first.exists() => {
                self.state.method_flags.set(Flags::PRIVATE, name != "public");
            }
            "module_function" if !first.exists() => self.state.method_flags |= Flags::CLASS_METHOD,
            "extend" if first.is(Kind::This) => self.state.method_flags |= Flags::CLASS_METHOD,
            "private" | "protected" => {
                let flags = self.state.method_flags | Flags::PRIVATE;
                self.with_methods(flags, |this| this.walk(arguments));
            }
            "module_function" => words.for_each(|it| self.share_with_the_module(it)),
            "primary_abstract_class" => {
                let (mark, value) =
                    (self.intern("abstract_class"), self.literal(Literal::Bool, &call));
                self.declare(DeclKind::Field, Flags::STATIC, mark, ExprId::NONE, value);
            }
            "include" | "prepend" | "extend" if !first.is(Kind::Call) => {}
            "attr" | "attr_reader" | "attr_accessor" => {
                words.for_each(|it| self.attribute(it, name == "attr_accessor"));
            }
            "attribute" if self.holds_current_attributes() => {
                words.for_each(|it| self.current_attribute(it));
            }
            "attr_writer" => words.for_each(|it| {
                let writer = format!("{}=", self.word(it));
                let writer = self.label_as(&writer, &it);
                self.returning(writer, &it, |_| ExprId::NONE);
            }),
            "alias_method" if is_word(&first) => self.alias(first, arguments.nth(1), &call),
            "define_method" if is_word(&first) && block.exists() => {
                let name = self.word_label(first);
                self.open_method(name, Flags::empty(), &call);
                self.block_body(block, block);
                self.close();
            }
            "delegate" => {
                words.for_each(|it| self.delegated(it, self.option(arguments, "to"), arguments))
            }
            "def_delegators" => {
                words.skip(1).for_each(|it| self.delegated(it, first, Node::absent()))
            }
            "class_methods" => {
                _ = self.with_methods(Flags::STATIC, |this| this.walk(block.get(Field::Body)))
            }
            "included" if block.exists() => _ = self.walk(block.get(Field::Body)),
            "scope" if is_word(&first) && arguments.nth(1).is(Kind::Lambda) => {
                self.scope_of_rows(call)
            }
            "belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many"
                if is_word(&first) =>
            {
                self.association(call, !matches!(name, "belongs_to" | "has_one"));
            }
            _ => return false,
        }
        true
    }

    /// Refers to the methods that a callback such as `before_action :load, if: :ready?` names.
    pub(super) fn name_callbacks(&mut self, name: &str, arguments: Node<'_>) {
        let names_methods = ["before_", "after_", "around_"].iter().any(|it| name.contains(it))
            || matches!(name, "validate" | "helper_method");
        let listed = arguments.each(Kind::Symbol).filter(|_| names_methods);
        let options: Vec<_> =
            METHOD_OPTIONS.iter().map(|key| self.option(arguments, key)).collect();
        for method in listed.chain(options.into_iter().filter(|it| it.is(Kind::Symbol))) {
            let (this, name) = (self.add_in_scope(Expr::This, &method), self.word_label(method));
            self.add(Expr::MethodRef(this, name.text), name.line);
        }
    }

    fn share_with_the_module(&mut self, name: Node<'_>) {
        let name = self.word_label(name).text;
        if let Some(method) = self.first_bound(self.scope, name) {
            self.decl_mut(method).flags |= Flags::CLASS_METHOD;
        }
    }

    /// Defines a method that returns what `value` makes.
    fn returning(&mut self, name: Label, whole: &Span, value: impl FnOnce(&mut Self) -> ExprId) {
        self.open_method(name, Flags::empty(), whole);
        let value = value(self);
        self.result(value);
        self.close();
    }

    /// One symbol stands for both the reader and the writer.
    pub(super) fn attribute(&mut self, name: Node<'_>, is_written: bool) {
        let (word, label, class) = (self.word(name), self.word_label(name), self.scope);
        self.returning(label, &name, |this| {
            if is_written {
                let (writer, method) = (this.intern(&format!("{word}=")), this.owner());
                this.bind_as(class, writer, method);
            }
            let object = this.add_in_scope(Expr::This, &name);
            this.implied_member(object, &format!("@{word}"), name.line)
        });
    }

    fn holds_current_attributes(&mut self) -> bool {
        let bases = self.details().extends;
        let base = self.facts.list(bases).first().and_then(|&it| self.facts.last_name(it));
        base.is_some_and(|it| self.facts.text(it) == "CurrentAttributes")
    }

    /// `Current.account` is set in a filter, far from where it is read, and holds an `Account`.
    fn current_attribute(&mut self, name: Node<'_>) {
        let (word, label, class) = (self.word(name), self.word_label(name), self.scope);
        self.open_method(label, Flags::empty(), &name);
        let (writer, method) = (self.intern(&format!("{word}=")), self.owner());
        self.bind_as(class, writer, method);
        let model = self.implied(&word.to_upper_camel_case(), name.line);
        self.current().ty = self.mention(model);
        self.close();
    }

    pub(super) fn alias(&mut self, new: Node<'_>, old: Node<'_>, whole: &Span) {
        let name = self.word_label(new);
        self.returning(name, whole, |this| {
            let (object, old) = (this.add_in_scope(Expr::This, whole), this.word_label(old));
            this.send(object, old, whole)
        });
    }

    fn delegated(&mut self, name: Node<'_>, to: Node<'_>, arguments: Node<'_>) {
        let (called, prefix) = (self.word_label(name), self.option(arguments, "prefix"));
        let own = match prefix.kind() {
            Kind::Absent => called,
            kind => {
                let prefix = self.word(if kind == Kind::Bool { to } else { prefix });
                let whole = format!("{prefix}_{}", self.word(name));
                self.implied(&whole, name.line)
            }
        };
        self.returning(own, &name, |this| {
            let holder = match is_word(&to) {
                true => {
                    let (object, holder) =
                        (this.add_in_scope(Expr::This, &to), this.word_label(to));
                    let is_field = this.word(to).starts_with('@');
                    if is_field {
                        this.select(object, holder)
                    } else {
                        this.send(object, holder, &to)
                    }
                }
                false => this.lower(to),
            };
            this.send(holder, called, &name)
        });
    }

    /// The type of a query for rows of `model`.
    fn relation(&mut self, model: ExprId, line: u32) -> ExprId {
        let root = self.root_namespace(line);
        let library = self.implied_member(root, "ActiveRecord", line);
        let (relation, arguments) =
            (self.implied_member(library, "Relation", line), self.list(&[model]));
        self.add(Expr::Generic(relation, arguments), line)
    }

    fn scope_of_rows(&mut self, call: Node<'_>) {
        let (arguments, class) = (call.get(Field::Arguments), self.scope);
        let (name, lambda) = (self.word_label(arguments.first()), arguments.nth(1));
        self.open_method(name, Flags::STATIC, &call);
        let model = self.add(Expr::This(class), call.line);
        self.current().ty = self.relation(model, call.line);
        self.block_body(lambda, lambda.get(Field::Body));
        self.close();
    }

    fn association(&mut self, call: Node<'_>, is_many: bool) {
        let (arguments, class) = (call.get(Field::Arguments), self.scope);
        let (name, word) = (self.word_label(arguments.first()), self.word(arguments.first()));
        let (stated, source) =
            (self.option(arguments, "class_name"), self.option(arguments, "source"));
        let word = if is_word(&source) { self.word(source) } else { word };
        let model = match is_word(&stated) {
            true => self.word(stated).to_owned(),
            false if is_many => cruet::to_singular(word).to_upper_camel_case(),
            false => word.to_upper_camel_case(),
        };
        self.open_method(name, Flags::empty(), &call);
        let writer = format!("{}=", self.facts.text(name.text));
        let (writer, method) = (self.intern(&writer), self.owner());
        self.bind_as(class, writer, method);
        if !self.option(arguments, "polymorphic").exists() {
            let model = model.split("::").take(16).fold(ExprId::NONE, |outer, part| {
                let part = self.implied(part, call.line);
                if outer == ExprId::NONE { self.mention(part) } else { self.select(outer, part) }
            });
            self.current().ty = if is_many { self.relation(model, call.line) } else { model };
        }
        self.sequence(arguments.children().skip(1));
        self.close();
    }

    /// Lowers RSpec's `let(:name) { ... }` as a function that its group's examples see.
    pub(super) fn example_helper(&mut self, name: &str, call: Node<'_>) -> bool {
        let (first, block) = (call.get(Field::Arguments).first(), call.get(Field::Block));
        let label = match name {
            _ if !block.exists() || self.scope_kind() != ScopeKind::Function => return false,
            "let" | "let!" | "subject" | "subject!" if is_word(&first) => self.word_label(first),
            "subject" if !first.exists() => self.implied(name, call.line),
            _ => return false,
        };
        let helper = self.open(DeclKind::Function, Flags::ARROW, label, &call);
        self.bind(helper);
        self.enter(ScopeKind::Function);
        self.block_body(block, block);
        self.close();
        true
    }
}
