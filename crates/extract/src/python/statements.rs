//! Python's statements: imports, assignments, and the control flow that binds names.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Imported, ScopeId, ScopeKind, Text, Unary};

use super::{Kind, Node, Python, body};
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::{Field, Span};

impl Lowering<'_, Python> {
    pub(super) fn any_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            // A string on its own is documentation.
            Kind::ExpressionStatement
                if node.first().is(Kind::String) && !node.first().nth(2).exists() => {}
            Kind::Module => {
                self.docstring(node);
                self.walk(node);
            }
            Kind::Function | Kind::Class | Kind::Decorated => self.definition(node),
            Kind::TypeAlias => self.type_alias(node),
            Kind::Import | Kind::ImportFrom => self.imports(node),
            Kind::Augmented => self.augmented(node),
            Kind::Global | Kind::Nonlocal => self.outer_names(node),
            Kind::Assert => self.assert(node),
            Kind::If => self.branches(node),
            Kind::For => self.in_branch(|this| {
                this.loop_head(node);
                this.sequence(node.all(Field::Body).chain(node.all(Field::Alternative)));
            }),
            Kind::Try => self.attempt(node),
            Kind::WithItem => self.bind_as_target(node.first(), Unary::Enter),
            Kind::Match => self.cases(node),
            _ => _ = self.walk(node),
        }
    }

    fn imports(&mut self, node: Node<'_>) {
        let from = node.get(Field::Path);
        let module = self.module_name(&from);
        if node.find(Kind::Wildcard).exists() {
            self.import(module, Imported::All, node.line);
        }
        for item in node.all(Field::Name) {
            let (name, alias) = (item.get(Field::Name).or(item), item.get(Field::Alias));
            let text = self.module_name(&name);
            let root = self.text(&name).split('.').next().unwrap_or_default().trim();
            let bound = if alias.exists() { self.text(&alias) } else { root };
            let bound = self.label_as(bound, &name);
            match (from.exists(), alias.exists()) {
                (true, _) => self.import_as(module, Imported::Name(text), bound),
                (false, true) => self.import_as(text, Imported::Module, bound),
                (false, false) => self.import_as(text, Imported::Root, bound),
            };
        }
    }

    fn module_name(&mut self, span: &Span) -> Text {
        let (text, is_gap) = (self.text(span), |it: char| it.is_whitespace() || it == '\\');
        if text.contains(is_gap) {
            self.intern(&text.replace(is_gap, ""))
        } else {
            self.intern(text)
        }
    }

    fn outer_names(&mut self, node: Node<'_>) {
        let scope = self.scope;
        let outer =
            if node.is(Kind::Global) { ScopeId::MODULE } else { self.facts.scope(scope).parent };
        for name in node.children().filter(|_| scope != ScopeId::MODULE) {
            let label = self.label(&name);
            self.in_scope(outer, |this| this.mention(label));
            self.state.outer_names.insert((scope, label.text), outer);
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (target, right) = (node.get(Field::Left), node.get(Field::Right));
        // The first of `a = b = value` must not own the second.
        let is_defined = !right.is(Kind::Assignment) && self.open_variable(target, &node);
        let ty = self.annotation(node.get(Field::Type));
        let is_alias = self.facts.text(self.last_name(ty)) == "TypeAlias";
        let value = if is_alias { self.annotation(right) } else { self.lower(right) };
        if is_defined {
            self.close_with(ty, value);
        } else {
            self.assign(target, ty, value, Some(&node));
        }
        value
    }

    /// Opens a symbol for the first assignment to a name of a module or a class.
    fn open_variable(&mut self, target: Node<'_>, whole: &Span) -> bool {
        let kind = match self.scope_kind() {
            _ if !target.is(Kind::Identifier) || self.text(&target) == "_" => return false,
            ScopeKind::Module => DeclKind::Variable,
            ScopeKind::Type => DeclKind::Field,
            ScopeKind::Function | ScopeKind::Block | ScopeKind::Mark => return false,
        };
        let name = self.label(&target);
        let first = self.first_bound(self.scope, name.text).map(|first| self.facts.decl(first));
        // A fallback for an import that may fail is a variable of its own.
        if first.is_some_and(|first| first.kind != DeclKind::Import || first.until != ExprId::END) {
            return false;
        }
        self.define(kind, Flags::empty(), name, whole);
        true
    }

    /// Assigns to a name, a member or a pattern. Only an assignment `statement` makes symbols.
    fn assign(&mut self, target: Node<'_>, ty: ExprId, value: ExprId, statement: Option<&Span>) {
        match target.kind() {
            Kind::Identifier
                if statement.is_some_and(|whole| self.open_variable(target, whole)) =>
            {
                self.close_with(ty, value);
            }
            Kind::Identifier => self.assign_name(&target, ty, value),
            Kind::Wrapper => self.assign(target.first(), ty, value, statement),
            Kind::Star => self.assign(target.first(), ExprId::NONE, ExprId::NONE, statement),
            Kind::Tuple | Kind::List => {
                for (index, part) in target.children().enumerate() {
                    let value = self.part(value, index);
                    self.assign(part, ExprId::NONE, value, statement);
                }
            }
            _ => {
                let place = self.lower(target);
                self.assign_place(target, place, ty, value, statement.unwrap_or(&target));
            }
        }
    }

    fn assign_name(&mut self, name: &Span, ty: ExprId, value: ExprId) {
        let (label, scope) = (self.label(name), self.scope);
        let name = label.text;
        if let Some(&outer) = self.state.outer_names.get(&(scope, name)) {
            // To set a variable of the module is to use it.
            self.in_scope(outer, |this| this.mention(label));
            return self.reassign_from(outer, name, value);
        }
        let kind = match self.first_bound(scope, name) {
            Some(_) => DeclKind::Reassignment,
            None if self.scope_kind() == ScopeKind::Type => DeclKind::Field,
            None => DeclKind::Variable,
        };
        self.declare(kind, Flags::empty(), name, ty, value);
    }

    fn assign_place(
        &mut self,
        target: Node<'_>,
        place: ExprId,
        ty: ExprId,
        value: ExprId,
        whole: &Span,
    ) {
        self.assign_to(place, value);
        if let Some((receiver, class)) = self.state.receiver
            && target.is(Kind::Attribute)
            && self.text(&target.first()) == self.facts.text(receiver)
        {
            let name = self.label(&target.last());
            self.assign_field(class, name, ty, value, whole);
        }
    }

    fn augmented(&mut self, node: Node<'_>) {
        let target = node.get(Field::Left);
        let (place, right) = (self.lower(target), self.child(node, Field::Right));
        let value = self.stored(node, place, right);
        if target.is(Kind::Identifier) {
            self.assign_name(&target, ExprId::NONE, value);
        } else {
            // It reads the field first, so it is never what declares one.
            self.assign_to(place, value);
        }
    }

    pub(super) fn walrus(&mut self, node: Node<'_>) -> ExprId {
        let value = self.child(node, Field::Value);
        // It binds outside any comprehension, and must outlast the `and` that it stands in.
        let scope = self.function_scope();
        self.in_scope(scope, |this| this.assign_name(&node.get(Field::Name), ExprId::NONE, value));
        value
    }

    /// Lowers an `assert`, or the `if` of a comprehension or a case.
    pub(super) fn assert(&mut self, node: Node<'_>) {
        let condition = self.lower(node.first());
        self.sequence(node.children().skip(1));
        self.assume(condition, true);
    }

    fn branches(&mut self, node: Node<'_>) {
        let condition = self.child(node, Field::Condition);
        self.guarded(condition, true, body(node));
        for alternative in node.all(Field::Alternative) {
            self.guarded(condition, false, alternative);
        }
        if Python::exits(body(node)) {
            self.assume(condition, false);
        }
    }

    pub(super) fn loop_head(&mut self, node: Node<'_>) {
        let values = self.sequence(node.all(Field::Right));
        let element = self.apply(Unary::Element, values);
        self.assign(node.get(Field::Left), ExprId::NONE, element, None);
    }

    fn attempt(&mut self, node: Node<'_>) {
        for clause in node.children() {
            self.in_branch(|this| {
                if !clause.is(Kind::Except) {
                    this.lower(clause);
                    return;
                }
                for part in clause.children() {
                    this.bind_as_target(part, Unary::InstanceOf);
                }
            });
        }
    }

    /// Lowers `node`, and if it is `value as target`, binds what `operator` makes of the value.
    fn bind_as_target(&mut self, node: Node<'_>, operator: Unary) {
        let node = if node.without(Kind::Wrapper).is(Kind::As) {
            node.without(Kind::Wrapper)
        } else {
            node
        };
        if !node.is(Kind::As) {
            self.lower(node);
            return;
        }
        let value = self.unary(operator, node.first());
        self.assign(node.get(Field::Alias), ExprId::NONE, value, None);
    }

    fn cases(&mut self, node: Node<'_>) {
        let subject = self.group(node.all(Field::Value), Expr::Tuple);
        for case in body(node).children() {
            self.in_branch(|this| {
                for part in case.children() {
                    match part.kind() {
                        Kind::Alternatives => _ = this.case_pattern(part, subject),
                        Kind::Filter => this.assert(part),
                        _ => _ = this.lower(part),
                    }
                }
            });
        }
    }

    /// Binds a pattern's captures, and returns `subject` as the pattern shows it to be.
    fn case_pattern(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        match node.kind() {
            Kind::Dotted if self.text(&node).contains('.') => _ = self.dotted(&node),
            Kind::Dotted | Kind::Identifier => self.assign_name(&node, ExprId::NONE, subject),
            Kind::Alternatives if !node.nth(1).exists() => {
                return self.case_pattern(node.first(), subject);
            }
            Kind::As => {
                let matched = self.case_pattern(node.first(), subject);
                self.assign_name(&node.last(), ExprId::NONE, matched);
            }
            Kind::ClassPattern => return self.class_pattern(node, subject),
            Kind::KeywordPattern => {
                let member = self.member(subject, &node.first());
                self.case_pattern(node.nth(1), member);
            }
            Kind::String | Kind::Concatenated => _ = self.lower(node),
            _ => node.children().for_each(|part| _ = self.case_pattern(part, ExprId::NONE)),
        }
        subject
    }

    fn class_pattern(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        let class = self.dotted(&node.first());
        let matched = self.add(Expr::Cast(subject, class), node.line);
        self.type_test(matched, subject, class);
        self.assume(matched, true);
        for part in node.children().skip(1) {
            let is_keyword = part.first().is(Kind::KeywordPattern);
            self.case_pattern(part, if is_keyword { matched } else { ExprId::NONE });
        }
        matched
    }
}
