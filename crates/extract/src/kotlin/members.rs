//! Kotlin's functions, lambdas and properties.

use roadsign_facts::{DeclId, DeclKind, ExprId, Flags, Published, ScopeId, ScopeKind};

use super::types::{is_type, type_in};
use super::{Kind, Kotlin, Node};
use crate::lowering::Lowering;

impl Lowering<'_, Kotlin> {
    /// Opens a function or a getter. An extension is bound apart, since it is no member of its scope.
    fn open_function(&mut self, node: Node<'_>, name: Node<'_>, flags: Flags) {
        let is_member = self.scope_kind() == ScopeKind::Type;
        let kind = if is_member { DeclKind::Method } else { DeclKind::Function };
        let label = self.label(&name);
        if node.find(Kind::Receiver).exists() && name.exists() {
            let apart = [self.text(&name), Published::Extension.ending()].concat();
            let (scope, apart) = (self.scope, self.intern(&apart));
            let flags = flags | self.modifiers(node) | Flags::EXTENSION | Flags::SYMBOL;
            let function = self.open(kind, flags, label, &node);
            self.bind_as(scope, apart, function);
            if scope == ScopeId::MODULE {
                self.provide(apart);
            }
            self.current().decorators = self.annotations(node.find(Kind::Modifiers));
        } else {
            self.open_member(node, kind, flags, label);
        }
        self.enter(ScopeKind::Function);
        self.type_parameters(node);
        self.receiver(node);
    }

    pub(super) fn function(&mut self, node: Node<'_>) {
        let flags = if node.find(Kind::Body).exists() { Flags::empty() } else { Flags::BODILESS };
        self.open_function(node, node.find(Kind::Identifier), flags);
        self.signature_and_body(node);
        self.close();
    }

    pub(super) fn anonymous_function(&mut self, node: Node<'_>) -> ExprId {
        self.open_lambda(Flags::empty(), &node);
        self.receiver(node);
        self.signature_and_body(node);
        self.close_in_place(&node)
    }

    fn signature_and_body(&mut self, node: Node<'_>) {
        self.parameters(node.find(Kind::Parameters));
        self.current().ty = self.lower(type_in(node));
        let body = node.find(Kind::Body);
        if body.exists() {
            self.enter_body(&body);
            self.body(body);
        }
    }

    fn body(&mut self, body: Node<'_>) {
        let outer = std::mem::take(&mut self.state.is_in_companion);
        let value = self.sequence(body.children());
        self.state.is_in_companion = outer;
        if !body.first().is(Kind::Statements) {
            self.result(value);
        }
    }

    /// The grammar writes a parameter's modifiers and its default beside it.
    pub(super) fn parameters(&mut self, list: Node<'_>) {
        let mut parts = list.prefixed(Kind::Modifiers).peekable();
        while let Some((mut modifiers, parameter)) = parts.next() {
            let default = parts.next_if(|(_, next)| !next.is(Kind::Parameter)).map(|(_, it)| it);
            if parameter.is(Kind::Parameter) {
                let [modifiers, default] =
                    [modifiers.next(), default].map(|it| it.unwrap_or(Node::absent()));
                self.formal(parameter, modifiers, default);
            }
        }
    }

    pub(super) fn formal(
        &mut self,
        node: Node<'_>,
        modifiers: Node<'_>,
        default: Node<'_>,
    ) -> DeclId {
        let mut flags = if default.exists() { Flags::OPTIONAL } else { Flags::empty() };
        flags.set(Flags::VARIADIC, self.has_word(modifiers, Kind::Modifier, "vararg"));
        let (annotations, ty) = (self.annotations(modifiers), self.lower(type_in(node)));
        let (default, name) = (self.lower(default), self.label(&node.find(Kind::Identifier)).text);
        let parameter = self.parameter(flags, name, ty, default);
        self.decl_mut(parameter).decorators = annotations;
        parameter
    }

    /// A lambda that lists no parameters may be given one, which it calls `it`.
    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        self.open_lambda(Flags::empty(), &node);
        self.enter_body(&node);
        let (listed, unnamed) = (node.find(Kind::Parameters), self.intern(""));
        if !listed.exists() {
            self.parameter(Flags::OPTIONAL | Flags::IMPLICIT, unnamed, ExprId::NONE, ExprId::NONE);
        }
        for parameter in listed.children() {
            if parameter.is(Kind::Variables) {
                let whole = self.parameter(Flags::empty(), unnamed, ExprId::NONE, ExprId::NONE);
                let whole = self.in_place(whole, &parameter);
                self.variables(parameter, whole);
            } else {
                self.formal(parameter, Node::absent(), Node::absent());
            }
        }
        let value = self.lower(node.find(Kind::Statements));
        self.result(value);
        self.close_in_place(&node)
    }

    /// A property, with the accessors that the grammar leaves on the lines after it.
    pub(super) fn property(&mut self, node: Node<'_>, later: &[Node<'_>]) {
        let variable = node.find(Kind::Variable).or(node.find(Kind::Variables));
        let is_accessor = |it: &Node<'_>| matches!(it.kind(), Kind::Getter | Kind::Setter);
        let accessors: Vec<_> =
            node.children().filter(is_accessor).chain(later.iter().copied()).collect();
        let initial = node.children().find(|it| {
            it.start > variable.start
                && !is_accessor(it)
                && !it.is(Kind::Constraints)
                && !is_type(it)
        });
        let initial = initial.unwrap_or(Node::absent());
        if !matches!(self.scope_kind(), ScopeKind::Module | ScopeKind::Type) {
            let value = self.initial_value(initial);
            return self.variables(variable, value);
        }
        let (name, ty) = (variable.find(Kind::Identifier), type_in(variable));
        let has_getter = accessors.iter().any(|it| it.is(Kind::Getter) && it.last().is(Kind::Body));
        if has_getter || node.find(Kind::Receiver).exists() {
            self.open_function(node, name, Flags::GETTER | Flags::PROPERTY);
        } else {
            let is_member = self.scope_kind() == ScopeKind::Type;
            let kind = if is_member { DeclKind::Field } else { DeclKind::Variable };
            let name = self.label(&name);
            self.open_member(node, kind, Flags::PROPERTY, name);
        }
        let last = accessors.last().copied().unwrap_or(node);
        self.details().end_line = last.end_line.max(node.end_line);
        let (ty, value) = (self.lower(ty), self.initial_value(initial));
        if self.current().kind == DeclKind::Field || self.current().kind == DeclKind::Variable {
            accessors.iter().for_each(|&setter| self.setter(setter, ty));
            self.close_with(ty, value);
            return;
        }
        self.current().ty = ty;
        self.result(value);
        if let Some(first) = accessors.first() {
            self.enter_body(&first.to(&last));
        }
        for accessor in accessors {
            match accessor.kind() {
                Kind::Getter => self.body(accessor.find(Kind::Body)),
                _ => self.setter(accessor, ty),
            }
        }
        self.close();
    }

    fn setter(&mut self, node: Node<'_>, ty: ExprId) {
        let body = node.find(Kind::Body);
        if body.exists() {
            self.open_lambda(Flags::empty(), &node);
            let name = self.label(&node.find(Kind::Parameter).find(Kind::Identifier)).text;
            self.parameter(Flags::empty(), name, ty, ExprId::NONE);
            self.enter_body(&body);
            self.body(body);
            self.close();
        }
    }

    /// A delegate stands for the value that it holds.
    fn initial_value(&mut self, node: Node<'_>) -> ExprId {
        if !node.is(Kind::Delegate) {
            return self.lower(node);
        }
        let delegate = self.lower(node.first());
        self.implied_member(delegate, "value", node.line)
    }
}
