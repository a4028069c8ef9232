//! The PHP front end.

pub(crate) mod blade;
mod declarations;
mod doc_marks;
mod doc_types;
mod expressions;
mod statements;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Expr, ExprId, Literal, Operator, Published, Unary};

use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::{self, Field, Grammar, Repair, kinds};

pub(crate) static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_php::LANGUAGE_PHP));

type Node<'t> = syntax::Node<'t, Kind>;

kinds! {
    dropped {
        "php_tag", "php_end_tag", "text", "text_interpolation", "string_content", "escape_sequence",
        "reference_modifier", "declare_statement", "cast_type", "bottom_type", "use_list",
        "named_label_statement", "goto_statement", "global_declaration",
    }
    leaves {
        Name = "name" | "relative_scope",
        Path = "qualified_name" | "relative_name" | "namespace_name",
        Variable = "variable_name",
        Primitive = "primitive_type",
        Modifier = "visibility_modifier" | "static_modifier" | "readonly_modifier"
            | "abstract_modifier" | "final_modifier" | "var_modifier",
        Placeholder = "variadic_placeholder",
        String = "string",
        Nowdoc = "nowdoc_body",
        Integer = "integer",
        Float = "float",
        Bool = "boolean",
        Null = "null",
        Jump = "break_statement" | "continue_statement",
    }
    inner {
        Namespace = "namespace_definition",
        Use = "namespace_use_declaration",
        UseClause = "namespace_use_clause",
        Class = "class_declaration",
        Interface = "interface_declaration",
        Trait = "trait_declaration",
        Enum = "enum_declaration",
        AnonymousClass = "anonymous_class",
        Extends = "base_clause",
        Implements = "class_interface_clause",
        Traits = "use_declaration",
        Constants = "const_declaration",
        Properties = "property_declaration",
        Element = "const_element" | "property_element",
        Hooks = "property_hook_list",
        Case = "enum_case",
        Function = "function_definition" | "method_declaration",
        Closure = "anonymous_function" | "arrow_function",
        Parameter = "simple_parameter",
        Promoted = "property_promotion_parameter",
        Variadic = "variadic_parameter",
        Attributes = "attribute_list",
        Attribute = "attribute",
        Arguments = "arguments",
        Argument = "argument",
        NamedType = "named_type" | "optional_type",
        Union = "union_type" | "type_list" | "disjunctive_normal_form_type",
        Intersection = "intersection_type",
        Block = "compound_statement" | "colon_block",
        Statement = "expression_statement",
        If = "if_statement" | "else_if_clause" | "while_statement",
        Branch = "else_clause" | "for_statement" | "do_statement" | "case_statement" | "default_statement",
        ForEach = "foreach_statement",
        Pair = "pair",
        Catch = "catch_clause",
        Static = "static_variable_declaration",
        Return = "return_statement",
        Throw = "throw_expression" | "exit_statement",
        Yield = "yield_expression",
        Conditional = "conditional_expression",
        Match = "match_expression",
        Access = "member_access_expression" | "nullsafe_member_access_expression",
        StaticAccess = "class_constant_access_expression" | "scoped_property_access_expression",
        Index = "subscript_expression",
        Call = "function_call_expression",
        MethodCall = "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression",
        New = "object_creation_expression",
        Array = "array_creation_expression",
        Item = "array_element_initializer",
        List = "list_literal",
        Spread = "variadic_unpacking",
        Interpolated = "encapsed_string" | "heredoc_body",
        Heredoc = "heredoc" | "nowdoc",
        Assignment = "assignment_expression" | "reference_assignment_expression",
        Compound = "augmented_assignment_expression",
        Binary = "binary_expression",
        Prefix = "unary_op_expression",
        Require = "require_expression" | "require_once_expression" | "include_expression"
            | "include_once_expression",
        Wrapper = "parenthesized_expression" | "cast_expression" | "clone_expression" | "by_ref"
            | "error_suppression_expression" | "update_expression",
    }
}

/// What the walk of a PHP file remembers.
#[derive(Default)]
pub(crate) struct Php {}

impl FrontEnd for Php {
    type Kind = Kind;

    const REPAIR: Repair = |_, _| {};

    fn lower(this: &mut Lowering<'_, Self>, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Absent | Kind::Jump | Kind::Modifier | Kind::Placeholder => ExprId::NONE,
            Kind::Name | Kind::Path => this.class_or_constant(this.text(&node), node.line),
            Kind::Variable => this.variable(node),
            Kind::Primitive => this.named_type(this.text(&node), node.line),
            Kind::NamedType if node.first().first().exists() => this.lower(node.first()),
            Kind::NamedType => this.named_type(this.text(&node.first()), node.line),
            Kind::Union => this.group(node.children(), Expr::Choice),
            Kind::Intersection => this.group(node.children(), Expr::Both),
            Kind::Access | Kind::StaticAccess => this.selection(node),
            Kind::Index => this.combine([node.first(), node.nth(1)], Expr::Index),
            Kind::Call => this.function_call(node),
            Kind::MethodCall => this.method_call(node),
            Kind::New => this.creation(node),
            Kind::Argument if node.get(Field::Name).exists() => {
                let (name, value) = (this.label(&node.first()), this.lower(node.last()));
                this.entry(name, value)
            }
            Kind::Array => this.array(node),
            Kind::Item if node.nth(1).exists() => {
                let (key, value) = (this.lower(node.first()), this.lower(node.last()));
                this.keyed(key, value)
            }
            Kind::Spread => this.wrap(node.first(), Expr::Spread),
            Kind::String | Kind::Nowdoc | Kind::Interpolated => this.string_literal(node),
            Kind::Heredoc => this.child(node, Field::Value),
            Kind::Integer => this.literal(Literal::Int, &node),
            Kind::Float => this.literal(Literal::Double, &node),
            Kind::Bool => this.literal(Literal::Bool, &node),
            Kind::Null => this.literal(Literal::Null, &node),
            Kind::Closure => this.closure(node),
            Kind::Assignment | Kind::Compound => this.assignment(node, ExprId::NONE),
            Kind::Binary => this.operation(node),
            Kind::Prefix => this.prefix(node),
            Kind::Conditional if !node.get(Field::Body).exists() => this
                .combine([node.first(), node.last()], |it, or| Expr::Binary(Operator::Or, it, or)),
            Kind::Conditional => this.conditional(node),
            Kind::Match => this.choice(node),
            Kind::Require => {
                let name = this.implied("require", node.line);
                let (callee, arguments) = (this.mention(name), this.list_of(node.children()));
                this.call(callee, arguments, &node)
            }
            Kind::Wrapper | Kind::Argument | Kind::Item => this.sequence(node.children()),
            Kind::Attribute => {
                let (name, has_arguments) = (this.lower(node.first()), node.nth(1).exists());
                let arguments = this.list_of(node.nth(1).children());
                if has_arguments { this.call(name, arguments, &node) } else { name }
            }
            Kind::Return => this.return_value(node),
            Kind::Yield => {
                let value = this.lower(node.first());
                let yielded = this.add(Expr::Unary(Unary::Yield, value), node.line);
                this.statement(|this| this.result(yielded))
            }
            Kind::Error => this.recover(node),
            _ => this.statement(|this| this.any_statement(node)),
        }
    }

    fn declared_by(keyword: &str) -> Option<DeclKind> {
        match keyword {
            "class" => Some(DeclKind::Class),
            "interface" | "trait" => Some(DeclKind::Interface),
            "function" => Some(DeclKind::Function),
            _ => None,
        }
    }

    fn provide_recovered(this: &mut Lowering<'_, Self>) {
        this.publish_open(Published::Item);
    }

    fn exits(node: Node<'_>) -> bool {
        match node.kind() {
            Kind::Return | Kind::Throw | Kind::Jump => true,
            Kind::Block | Kind::Statement => Self::exits(node.last()),
            _ => false,
        }
    }
}
