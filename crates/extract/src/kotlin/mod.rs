//! The Kotlin front end.

mod classes;
mod expressions;
mod members;
mod statements;
mod types;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Expr, ExprId, Literal, Operator, Unary};

use crate::lowering::repair::blank;
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::{self, Grammar, Repair, Tokens, kinds};

pub(crate) static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_kotlin_sg::LANGUAGE));

type Node<'t> = syntax::Node<'t, Kind>;

kinds! {
    dropped {
        "shebang_line", "label", "quest", "use_site_target", "type_modifiers", "string_content",
        "type_projection_modifiers", "type_parameter_modifiers", "interpolation_expression_start",
        "interpolation_expression_end", "interpolation_identifier_start", "file_annotation",
    }
    leaves {
        Identifier = "simple_identifier" | "type_identifier",
        Path = "identifier",
        Wildcard = "wildcard_import",
        Modifier = "class_modifier" | "member_modifier" | "visibility_modifier" | "function_modifier"
            | "property_modifier" | "inheritance_modifier" | "parameter_modifier" | "platform_modifier",
        Mutability = "binding_pattern_kind",
        NameHole = "interpolated_identifier",
        Super = "super_expression",
        Char = "character_literal",
        Integer = "integer_literal" | "hex_literal" | "bin_literal" | "unsigned_literal",
        Long = "long_literal",
        Real = "real_literal",
        Bool = "boolean_literal",
        Null = "null_literal",
    }
    inner {
        Package = "package_header",
        Import = "import_header",
        ImportAlias = "import_alias",
        Alias = "type_alias",
        Class = "class_declaration",
        Object = "object_declaration",
        Companion = "companion_object",
        ObjectLiteral = "object_literal",
        Primary = "primary_constructor",
        Secondary = "secondary_constructor",
        Chained = "constructor_delegation_call",
        Init = "anonymous_initializer",
        Supertype = "delegation_specifier",
        Construction = "constructor_invocation",
        ClassBody = "class_body",
        EnumBody = "enum_class_body",
        Entry = "enum_entry",
        Function = "function_declaration",
        AnonymousFunction = "anonymous_function",
        Body = "function_body",
        Property = "property_declaration",
        Delegate = "property_delegate",
        Getter = "getter",
        Setter = "setter",
        Variable = "variable_declaration",
        Variables = "multi_variable_declaration",
        Modifiers = "modifiers" | "parameter_modifiers",
        Annotation = "annotation",
        Parameters = "function_value_parameters" | "lambda_parameters" | "function_type_parameters",
        Parameter = "parameter" | "class_parameter" | "parameter_with_optional_type",
        TypeParameters = "type_parameters",
        Constraints = "type_constraints",
        Receiver = "receiver_type",
        NamedType = "user_type",
        NullableType = "nullable_type",
        FunctionType = "function_type",
        WrappedType = "parenthesized_type" | "not_nullable_type" | "type_projection"
            | "parenthesized_user_type",
        TypeArguments = "type_arguments",
        Statements = "statements",
        Block = "control_structure_body",
        If = "if_expression",
        When = "when_expression",
        Subject = "when_subject",
        Branch = "when_entry",
        TypeTest = "type_test",
        Try = "try_expression",
        Catch = "catch_block",
        For = "for_statement",
        Loop = "while_statement" | "do_while_statement",
        Jump = "jump_expression",
        Assignment = "assignment",
        Navigation = "navigation_expression" | "indexing_expression" | "directly_assignable_expression",
        MemberSuffix = "navigation_suffix",
        IndexSuffix = "indexing_suffix",
        Call = "call_expression",
        Arguments = "value_arguments",
        Argument = "value_argument",
        Trailing = "annotated_lambda",
        Lambda = "lambda_literal",
        Infix = "infix_expression",
        Reference = "callable_reference",
        This = "this_expression",
        String = "string_literal",
        Hole = "interpolated_expression",
        Collection = "collection_literal",
        Spread = "spread_expression",
        Elvis = "elvis_expression",
        Check = "check_expression",
        As = "as_expression",
        Binary = "additive_expression" | "multiplicative_expression" | "comparison_expression"
            | "equality_expression" | "conjunction_expression" | "disjunction_expression",
        Prefix = "prefix_expression",
        Wrapper = "parenthesized_expression" | "postfix_expression" | "when_condition",
    }
}

/// What the walk of a Kotlin file remembers.
#[derive(Default)]
pub(crate) struct Kotlin {
    /// Whether the members that are being declared are a companion's.
    is_in_companion: bool,
}

impl FrontEnd for Kotlin {
    type Kind = Kind;

    const REPAIR: Repair = repair;

    fn lower(this: &mut Lowering<'_, Self>, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Absent | Kind::Modifier | Kind::Mutability | Kind::Path => ExprId::NONE,
            Kind::NameHole if this.text(&node) == "this" => this.add_in_scope(Expr::This, &node),
            Kind::Identifier | Kind::NameHole => this.name(&node),
            Kind::This => this.this(node),
            Kind::Super => this.add_in_scope(Expr::Super, &node),
            Kind::Navigation => this.navigation(node),
            Kind::Call => this.invocation(node),
            Kind::Argument if node.has(Tokens::ASSIGN) => {
                let (name, value) = (this.label(&node.first()), this.lower(node.last()));
                this.entry(name, value)
            }
            Kind::Infix => {
                let left = this.lower(node.first());
                let (callee, right) = (this.member(left, &node.nth(1)), this.lower(node.nth(2)));
                let arguments = this.list(&[right]);
                this.call(callee, arguments, &node)
            }
            Kind::Reference => this.reference(node),
            Kind::String => this.string_literal(node),
            Kind::Integer => this.literal(Literal::Int, &node),
            Kind::Long => this.literal(Literal::Long, &node),
            Kind::Real if this.text(&node).ends_with(['f', 'F']) => {
                this.literal(Literal::Float, &node)
            }
            Kind::Real => this.literal(Literal::Double, &node),
            Kind::Char => this.literal(Literal::Char, &node),
            Kind::Bool => this.literal(Literal::Bool, &node),
            Kind::Null => this.literal(Literal::Null, &node),
            Kind::Collection => this.collection(node, Expr::Array),
            Kind::Spread => this.wrap(node.first(), Expr::Spread),
            Kind::Lambda => this.lambda(node),
            Kind::AnonymousFunction => this.anonymous_function(node),
            Kind::ObjectLiteral => this.object_literal(node),
            Kind::Binary => this.operation(node),
            Kind::Elvis => {
                let first = this.lower(node.first());
                let second = this.in_branch(|this| this.lower(node.last()));
                this.add(Expr::Binary(Operator::Default, first, second), node.line)
            }
            Kind::Check => this.check(node),
            Kind::As => this.combine([node.first(), node.last()], Expr::Cast),
            Kind::Prefix if this.text(&node).starts_with('!') => {
                this.unary(Unary::Not, node.last())
            }
            Kind::Prefix | Kind::Wrapper | Kind::Argument | Kind::Trailing | Kind::Hole => {
                this.sequence(node.children())
            }
            Kind::Statements => this.statements(node),
            Kind::Block => this.in_block(|this| this.sequence(node.children())),
            Kind::NamedType | Kind::NullableType | Kind::FunctionType => this.ty(node),
            Kind::WrappedType | Kind::Receiver => this.lower(node.last()),
            Kind::Annotation => this.annotation(node.first()),
            Kind::If => this.conditional(node),
            Kind::When => this.when(node),
            Kind::Try => this.attempt(node),
            Kind::Error => this.recover(node),
            _ => this.statement(|this| this.any_statement(node)),
        }
    }

    fn declared_by(keyword: &str) -> Option<DeclKind> {
        match keyword {
            "class" | "object" => Some(DeclKind::Class),
            "interface" => Some(DeclKind::Interface),
            "fun" => Some(DeclKind::Function),
            _ => None,
        }
    }

    fn exits(node: Node<'_>) -> bool {
        node.exists()
            && (node.is(Kind::Jump)
                || matches!(node.kind(), Kind::Block | Kind::Statements)
                    && Self::exits(node.last()))
    }
}

/// The grammar wants an item in an annotation's `[]`, knows no `$$"..."`, and wants a line break or
/// a semicolon after the last member of a class.
fn repair(source: &[u8], repaired: &mut [u8]) {
    for at in memchr::memmem::find_iter(source, b"[]") {
        repaired[at..at + 2].copy_from_slice(b"0 ");
    }
    for at in memchr::memmem::find_iter(source, b"$$\"").filter(|&at| source[..at].ends_with(b" "))
    {
        blank(&mut repaired[at..at + 2]);
    }
    for at in memchr::memmem::find_iter(source, b" }") {
        let before = source[..at].last().copied().unwrap_or(b' ');
        if before.is_ascii_alphanumeric() || b")}".contains(&before) {
            repaired[at] = b';';
        }
    }
}
