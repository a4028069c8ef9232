//! Kotlin's statements, local variables and branches.

use roadsign_facts::{Expr, ExprId, Flags, Imported, Operator, Unary};

use super::types::type_in;
use super::{Kind, Kotlin, Node};
use crate::lowering::Lowering;

impl Lowering<'_, Kotlin> {
    /// Lowers the statements or members in `node`, and gives the value of the last.
    pub(super) fn statements(&mut self, node: Node<'_>) -> ExprId {
        let (mut all, mut value) = (node.children().peekable(), ExprId::NONE);
        while let Some(statement) = all.next() {
            if statement.is(Kind::Property) {
                let is_accessor = |it: &Node<'_>| matches!(it.kind(), Kind::Getter | Kind::Setter);
                let accessors: Vec<_> = std::iter::from_fn(|| all.next_if(is_accessor)).collect();
                value = self.statement(|this| this.property(statement, &accessors));
            } else {
                value = self.lower(statement);
            }
        }
        value
    }

    pub(super) fn any_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Package => self.facts.header.package = self.path(node.first()),
            Kind::Import => self.import_header(node),
            Kind::Alias => self.alias(node),
            Kind::Class | Kind::Object => self.class(node),
            Kind::Companion => self.companion(node),
            Kind::Secondary => self.secondary_constructor(node),
            Kind::Entry => self.entry_of_enum(node),
            Kind::Function => self.function(node),
            Kind::Property => self.property(node, &[]),
            Kind::Init => {
                self.open_lambda(Flags::empty(), &node);
                self.enter_body(&node);
                self.walk(node);
                self.close();
            }
            Kind::Assignment => self.assignment(node),
            Kind::For => self.in_optional_block(|this| {
                let mut parts = node.children().filter(|it| !it.is(Kind::Annotation));
                let [variables, looped] = [(); 2].map(|()| parts.next().unwrap_or(Node::absent()));
                let element = this.unary(Unary::Element, looped);
                this.variables(variables, element);
                this.sequence(parts);
            }),
            Kind::Loop => _ = self.in_optional_block(|this| this.walk(node)),
            Kind::Jump => {
                let value = self.lower(node.first());
                // A plain `return` in a lambda leaves the function around it.
                let is_in_lambda = self.current().flags.contains(Flags::ARROW);
                if self.text(&node).starts_with(if is_in_lambda { "return@" } else { "return" }) {
                    self.result(value);
                }
            }
            _ => _ = self.statements(node),
        }
    }

    fn path(&self, node: Node<'_>) -> String {
        self.text(&node).replace(|it: char| it.is_whitespace() || it == '`', "")
    }

    fn import_header(&mut self, node: Node<'_>) {
        let (written, path) = (node.first(), self.path(node.first()));
        if node.find(Kind::Wildcard).exists() {
            let module = self.intern(&path);
            self.import(module, Imported::All, node.line);
            return;
        }
        let (module, name) = path.rsplit_once('.').unwrap_or(("", &path));
        let (module, name) = (self.intern(module), self.label_as(name, &written));
        let alias = node.find(Kind::ImportAlias).first();
        let bound = if alias.exists() { self.label(&alias) } else { name };
        self.import_as(module, Imported::Name(name.text), bound);
    }

    /// Declares a variable, or those that take `value` apart.
    pub(super) fn variables(&mut self, node: Node<'_>, value: ExprId) {
        if node.is(Kind::Variables) {
            for (at, variable) in node.each(Kind::Variable).enumerate() {
                let part = self.part(value, at);
                self.variables(variable, part);
            }
        } else if node.exists() {
            let (ty, name) = (self.lower(type_in(node)), self.label(&node.find(Kind::Identifier)));
            self.local(name.text, ty, value);
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let (left, right) = (node.first(), node.last());
        let (target, right) = (self.lower(left), self.lower(right));
        let value = self.stored(node, target, right);
        self.assign_to(target, value);
        if let Some(class) = self.type_scope().filter(|_| left.first().is(Kind::This)) {
            let name = self.label(&left.last().first());
            self.assign_field(class, name, ExprId::NONE, value, &node);
        }
    }

    pub(super) fn when(&mut self, node: Node<'_>) -> ExprId {
        self.in_block(|this| {
            let head = node.find(Kind::Subject);
            let (variable, mut subject) = (head.find(Kind::Variable), this.lower(head.last()));
            if variable.exists() {
                this.variables(variable, subject);
                subject = this.name(&variable.find(Kind::Identifier));
            }
            let start = this.start_list();
            for branch in node.each(Kind::Branch) {
                let value = this.in_branch(|this| this.branch(branch, subject));
                this.push_known(value);
            }
            this.end_group(start, Expr::Choice)
        })
    }

    fn branch(&mut self, branch: Node<'_>, subject: ExprId) -> ExprId {
        let conditions = branch.children().filter(|it| !it.is(Kind::Block));
        let is_alone = branch.each(Kind::Wrapper).count() == 1;
        for condition in conditions {
            let test = condition.first();
            let outcome = match test.kind() {
                Kind::TypeTest => self.is_test(subject, test.last(), self.text(&test)),
                _ => self.lower(condition),
            };
            if is_alone {
                self.assume(outcome, true);
            }
        }
        self.lower(branch.find(Kind::Block))
    }

    /// The test whether `subject` is a `ty`, which `operator` starts with `is` or `!is`.
    pub(super) fn is_test(&mut self, subject: ExprId, ty: Node<'_>, operator: &str) -> ExprId {
        let (line, ty) = (ty.line, self.lower(ty));
        let instance = self.apply(Unary::InstanceOf, ty);
        let test = self.add(Expr::Binary(Operator::Compare, subject, instance), line);
        self.type_test(test, subject, ty);
        if operator.starts_with('!') { self.apply(Unary::Not, test) } else { test }
    }

    pub(super) fn attempt(&mut self, node: Node<'_>) -> ExprId {
        let start = self.start_list();
        for part in node.children() {
            let value = self.in_optional_block(|this| {
                if !part.is(Kind::Catch) {
                    return this.lower(part);
                }
                this.variables(part, ExprId::NONE);
                this.lower(part.find(Kind::Statements))
            });
            self.push_known(value);
        }
        self.end_group(start, Expr::Choice)
    }
}
