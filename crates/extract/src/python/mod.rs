//! The Python front end.

mod definitions;
mod expressions;
pub(crate) mod notebook;
mod offers;
mod repairs;
mod statements;
pub(crate) mod template;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Expr, ExprId, Literal, ScopeId, Text, Unary};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::{self, Field, Grammar, Repair, kinds};

pub(crate) static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

type Node<'t> = syntax::Node<'t, Kind>;

kinds! {
    dropped {
        "line_continuation", "keyword_separator", "positional_separator", "string_content",
        "future_import_statement", "type_conversion",
    }
    leaves {
        Identifier = "identifier",
        Dotted = "dotted_name" | "relative_import",
        Wildcard = "wildcard_import",
        Quote = "string_start" | "string_end",
        Integer = "integer",
        Float = "float",
        Bool = "true" | "false",
        Null = "none",
        Empty = "pass_statement" | "ellipsis",
        Jump = "break_statement" | "continue_statement",
    }
    inner {
        Module = "module",
        Block = "block",
        ExpressionStatement = "expression_statement",
        Import = "import_statement",
        ImportFrom = "import_from_statement",
        Aliased = "aliased_import",
        Decorated = "decorated_definition",
        Decorator = "decorator",
        Function = "function_definition",
        Class = "class_definition",
        TypeAlias = "type_alias_statement",
        Lambda = "lambda",
        Parameter = "default_parameter" | "typed_parameter" | "typed_default_parameter",
        Assignment = "assignment",
        Augmented = "augmented_assignment",
        Walrus = "named_expression",
        Global = "global_statement",
        Nonlocal = "nonlocal_statement",
        Return = "return_statement",
        Raise = "raise_statement",
        Assert = "assert_statement",
        If = "if_statement" | "elif_clause" | "while_statement",
        Filter = "if_clause",
        For = "for_statement" | "for_in_clause",
        Try = "try_statement",
        Except = "except_clause",
        WithItem = "with_item",
        As = "as_pattern",
        Match = "match_statement",
        ClassPattern = "class_pattern",
        KeywordPattern = "keyword_pattern",
        Alternatives = "case_pattern" | "union_pattern",
        Attribute = "attribute",
        Subscript = "subscript",
        Slice = "slice",
        Call = "call",
        Keyword = "keyword_argument",
        Star = "list_splat" | "list_splat_pattern" | "parenthesized_list_splat" | "splat_type",
        DoubleStar = "dictionary_splat" | "dictionary_splat_pattern",
        String = "string",
        Interpolation = "interpolation",
        Concatenated = "concatenated_string",
        List = "list" | "set" | "list_pattern",
        Tuple = "tuple" | "expression_list" | "pattern_list" | "tuple_pattern",
        Dictionary = "dictionary",
        Pair = "pair",
        Comprehension = "list_comprehension" | "set_comprehension" | "generator_expression"
            | "dictionary_comprehension",
        Wrapper = "parenthesized_expression" | "type" | "as_pattern_target",
        Binary = "binary_operator" | "boolean_operator",
        Comparison = "comparison_operator",
        Not = "not_operator",
        Sign = "unary_operator",
        Conditional = "conditional_expression",
        Await = "await",
        Yield = "yield",
        GenericType = "generic_type",
        MemberType = "member_type",
        UnionType = "union_type",
        BoundedType = "constrained_type",
    }
}

/// What the walk of a Python file remembers.
#[derive(Default)]
pub(crate) struct Python {
    /// In a method, the name of its `self` and the scope of its class.
    receiver: Option<(Text, ScopeId)>,
    /// For each name that a scope declares `global` or `nonlocal`, the scope to look for it from.
    outer_names: FxHashMap<(ScopeId, Text), ScopeId>,
    /// Whether a string here spells a type.
    in_annotation: bool,
}

impl FrontEnd for Python {
    type Kind = Kind;

    const REPAIR: Repair = repairs::repair;

    fn lower(this: &mut Lowering<'_, Self>, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Absent | Kind::Empty | Kind::Jump => ExprId::NONE,
            Kind::Identifier => this.name(&node),
            Kind::Attribute | Kind::MemberType => this.attribute(node),
            Kind::Call => this.invocation(node),
            Kind::Keyword => this.keyword(node),
            Kind::Subscript => this.subscript(node),
            Kind::GenericType => this.subscripted(node.first(), node.last().children()),
            Kind::String => this.string_literal(node),
            Kind::Concatenated => this.collection(node, Expr::Template),
            Kind::Integer => this.literal(Literal::Int, &node),
            Kind::Float => this.literal(Literal::Double, &node),
            Kind::Bool => this.literal(Literal::Bool, &node),
            Kind::Null => this.literal(Literal::Null, &node),
            Kind::List => this.display(node, Expr::Array),
            Kind::Tuple => this.display(node, Expr::Tuple),
            Kind::Dictionary => {
                this.collection(node, |entries| Expr::Object(ExprId::NONE, entries))
            }
            Kind::Pair => this.dictionary_entry(node),
            Kind::Star | Kind::DoubleStar => this.wrap(node.first(), Expr::Spread),
            Kind::Comprehension => this.comprehension(node),
            Kind::Wrapper | Kind::Decorator | Kind::Sign => this.lower(node.first()),
            Kind::Binary => this.binary(node),
            Kind::Comparison => this.comparison(node),
            Kind::UnionType => this.collection(node, Expr::Choice),
            Kind::Not => this.unary(Unary::Not, node.first()),
            Kind::Await => this.unary(Unary::Await, node.first()),
            Kind::Conditional => this.choose([node.nth(1), node.first(), node.nth(2)]),
            Kind::Lambda => this.lambda(node),
            Kind::Assignment => this.assignment(node),
            Kind::Walrus => this.walrus(node),
            Kind::Return => this.return_value(node),
            Kind::Yield => this.yield_value(node),
            Kind::Error => this.recover(node),
            _ => this.statement(|this| this.any_statement(node)),
        }
    }

    fn declared_by(keyword: &str) -> Option<DeclKind> {
        match keyword {
            "def" => Some(DeclKind::Function),
            "class" => Some(DeclKind::Class),
            _ => None,
        }
    }

    fn add_offers(builder: &mut Builder<'_>) {
        offers::add_offers(builder);
    }

    fn exits(node: Node<'_>) -> bool {
        node.is(Kind::Block)
            && matches!(node.last().kind(), Kind::Return | Kind::Raise | Kind::Jump)
    }
}

/// The body of a definition or a clause.
fn body(node: Node<'_>) -> Node<'_> {
    node.get(Field::Body)
}
