//! Kotlin's types, annotations and modifiers.

use roadsign_facts::{Expr, ExprId, Flags, List, ScopeId};

use super::{Kind, Kotlin, Node};
use crate::lowering::Lowering;

/// Java's names for a type and for its nullable form, by which overloads of either language fit.
fn in_java(name: &str) -> Option<[&'static str; 2]> {
    Some(match name {
        "Any" => ["Object"; 2],
        "Int" => ["int", "Integer"],
        "Long" => ["long", "Long"],
        "Short" => ["short", "Short"],
        "Byte" => ["byte", "Byte"],
        "Float" => ["float", "Float"],
        "Double" => ["double", "Double"],
        "Boolean" => ["boolean", "Boolean"],
        "Char" => ["char", "Character"],
        _ => return None,
    })
}

pub(super) fn is_type(node: &Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::NamedType | Kind::NullableType | Kind::FunctionType | Kind::WrappedType
    )
}

/// The type among the children of `node`.
pub(super) fn type_in(node: Node<'_>) -> Node<'_> {
    node.children().find(is_type).unwrap_or(Node::absent())
}

impl Lowering<'_, Kotlin> {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        let inner = node.without(Kind::NullableType);
        if let Some(names) = in_java(self.text(&inner)) {
            let name = self.intern(names[usize::from(node.is(Kind::NullableType))]);
            return self.add(Expr::Name(name, ScopeId::MODULE), node.line);
        }
        match inner.kind() {
            Kind::NamedType => self.named_type(inner, self.scope),
            Kind::FunctionType => self.function_type(inner),
            _ => self.lower(inner),
        }
    }

    /// A type whose first name is looked up in `scope`.
    pub(super) fn named_type(&mut self, node: Node<'_>, scope: ScopeId) -> ExprId {
        node.children().fold(ExprId::NONE, |before, part| match part.kind() {
            Kind::TypeArguments => self.generic(before, part),
            _ if before == ExprId::NONE => self.in_scope(scope, |this| this.name(&part)),
            _ => self.member(before, &part),
        })
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        self.open_lambda(Flags::BODILESS, &node);
        self.receiver(node);
        for parameter in node.find(Kind::Parameters).children() {
            let ty = self.lower(if parameter.is(Kind::Parameter) {
                parameter.last()
            } else {
                parameter
            });
            let name = self.intern("");
            self.parameter(Flags::empty(), name, ty, ExprId::NONE);
        }
        self.current().ty = self.lower(node.last());
        self.close_in_place(&node)
    }

    /// Declares the receiver of the open function, if `node` has one.
    pub(super) fn receiver(&mut self, node: Node<'_>) {
        let receiver = node.find(Kind::Receiver);
        if receiver.exists() {
            let (ty, name) = (self.lower(receiver), self.intern("this"));
            self.parameter(Flags::RECEIVER, name, ty, ExprId::NONE);
        }
    }

    pub(super) fn type_parameters(&mut self, node: Node<'_>) {
        for parameter in node.find(Kind::TypeParameters).children() {
            let name = parameter.find(Kind::Identifier);
            let written = self.text(&name);
            let clauses = node.find(Kind::Constraints).children();
            let clauses: Vec<_> = clauses.filter(|it| self.text(&it.first()) == written).collect();
            let bounds =
                [parameter].into_iter().chain(clauses).map(type_in).filter(|it| it.exists());
            let bound = self.group(bounds, Expr::Both);
            self.type_parameter(&name, bound, ExprId::NONE);
        }
    }

    /// An annotation, from what follows its `@`.
    pub(super) fn annotation(&mut self, node: Node<'_>) -> ExprId {
        let name = self.lower(node.without(Kind::Construction));
        if !node.is(Kind::Construction) {
            return name;
        }
        let arguments = self.list_of(node.last().children());
        self.call(name, arguments, &node)
    }

    pub(super) fn annotations(&mut self, modifiers: Node<'_>) -> List {
        let all = modifiers.each(Kind::Annotation).flat_map(Node::children);
        self.list_with(all, Self::annotation)
    }

    /// What is not private is exported.
    pub(super) fn modifiers(&self, node: Node<'_>) -> Flags {
        let has = |word| self.has_word(node.find(Kind::Modifiers), Kind::Modifier, word);
        let mut flags = if has("private") { Flags::PRIVATE } else { Flags::EXPORTED };
        flags.set(Flags::STATIC, self.state.is_in_companion || has("const"));
        flags.set(Flags::FINAL, self.has_word(node, Kind::Mutability, "val"));
        flags
    }
}
