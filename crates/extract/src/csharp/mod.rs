//! The C# front end.

mod expressions;
mod members;
mod offers;
mod statements;
mod types;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Expr, ExprId, Literal, Published, Unary};

use crate::builder::Builder;
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::{self, Field, Grammar, Repair, kinds};

pub(crate) static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE));

type Node<'t> = syntax::Node<'t, Kind>;

kinds! {
    dropped {
        "preproc_if", "preproc_else", "preproc_endif", "preproc_region", "preproc_endregion",
        "preproc_define", "preproc_undef", "preproc_error", "preproc_warning", "preproc_line",
        "preproc_nullable", "preproc_pragma", "preproc_invalid", "ignored_directive",
        "shebang_directive", "extern_alias_directive", "attribute_target_specifier",
        "interpolation_brace", "interpolation_format_clause", "interpolation_alignment_clause",
        "constructor_constraint",
    }
    leaves {
        Identifier = "identifier" | "implicit_parameter",
        Predefined = "predefined_type",
        Var = "implicit_type",
        Discard = "discard",
        Modifier = "modifier",
        String = "string_literal" | "verbatim_string_literal" | "raw_string_literal",
        Char = "character_literal",
        Integer = "integer_literal",
        Real = "real_literal",
        Bool = "boolean_literal",
        Null = "null_literal",
        Jump = "break_statement" | "continue_statement",
    }
    inner {
        Using = "using_directive",
        Namespace = "namespace_declaration" | "file_scoped_namespace_declaration",
        Class = "class_declaration" | "struct_declaration" | "union_declaration",
        Record = "record_declaration",
        Interface = "interface_declaration",
        Enum = "enum_declaration",
        Delegate = "delegate_declaration",
        Bases = "base_list",
        BaseCall = "primary_constructor_base_type",
        TypeParameters = "type_parameter_list",
        Constraints = "type_parameter_constraints_clause",
        Constraint = "type_parameter_constraint",
        Variant = "enum_member_declaration",
        Method = "method_declaration" | "destructor_declaration",
        Operator = "operator_declaration" | "conversion_operator_declaration",
        LocalFunction = "local_function_statement",
        Constructor = "constructor_declaration",
        Chained = "constructor_initializer",
        Fields = "field_declaration" | "event_field_declaration",
        Property = "property_declaration" | "event_declaration",
        Indexer = "indexer_declaration",
        Accessors = "accessor_list",
        Arrow = "arrow_expression_clause",
        Explicit = "explicit_interface_specifier",
        Extension = "extension_declaration",
        Receiver = "receiver_parameter",
        Parameters = "parameter_list" | "bracketed_parameter_list",
        Parameter = "parameter",
        Attributes = "attribute_list",
        Attribute = "attribute",
        Arguments = "argument_list" | "attribute_argument_list" | "bracketed_argument_list",
        Argument = "argument" | "attribute_argument",
        Variables = "variable_declaration",
        Declarator = "variable_declarator",
        Declaration = "declaration_expression",
        Designations = "parenthesized_variable_designation",
        Block = "block",
        If = "if_statement" | "while_statement" | "conditional_expression",
        Loop = "for_statement" | "do_statement" | "catch_clause" | "switch_section",
        Scoped = "using_statement" | "fixed_statement",
        ForEach = "foreach_statement",
        Caught = "catch_declaration",
        Labeled = "labeled_statement",
        Return = "return_statement",
        Throw = "throw_statement" | "throw_expression",
        Switch = "switch_expression",
        Arm = "switch_expression_arm",
        Test = "is_pattern_expression" | "is_expression",
        TypePattern = "declaration_pattern" | "recursive_pattern" | "type_pattern" | "var_pattern",
        Subpattern = "subpattern",
        Access = "member_access_expression" | "qualified_name",
        Rooted = "alias_qualified_name",
        Generic = "generic_name",
        Conditional = "conditional_access_expression",
        Binding = "member_binding_expression",
        ItemBinding = "element_binding_expression",
        Index = "element_access_expression",
        Call = "invocation_expression",
        New = "object_creation_expression" | "implicit_object_creation_expression",
        NewArray = "array_creation_expression",
        Anonymous = "anonymous_object_creation_expression",
        Initializer = "initializer_expression",
        Collection = "collection_expression",
        Spread = "spread_element",
        With = "with_expression",
        Tuple = "tuple_expression",
        Lambda = "lambda_expression" | "anonymous_method_expression",
        Assignment = "assignment_expression",
        Binary = "binary_expression",
        Prefix = "prefix_unary_expression" | "unary_expression",
        Await = "await_expression",
        Cast = "cast_expression",
        As = "as_expression",
        Default = "default_expression",
        Interpolated = "interpolated_string_expression",
        Hole = "interpolation",
        Query = "query_expression",
        Range = "from_clause" | "join_clause",
        Let = "let_clause",
        Wrapper = "parenthesized_expression" | "postfix_unary_expression" | "expression_statement"
            | "checked_expression" | "ref_expression" | "typeof_expression" | "select_clause"
            | "implicit_array_creation_expression" | "collection_element" | "expression_element"
            | "nullable_type" | "pointer_type" | "ref_type" | "scoped_type",
        ArrayType = "array_type",
        TupleType = "tuple_type",
    }
    keywords {
        This = "this",
        Base = "base",
    }
}

/// What the walk of a C# file remembers.
#[derive(Default)]
pub(crate) struct CSharp {
    /// What stands before the innermost `?.`, or what the innermost pattern tests.
    subject: ExprId,
}

impl FrontEnd for CSharp {
    type Kind = Kind;

    const REPAIR: Repair = |_, _| {};

    fn lower(this: &mut Lowering<'_, Self>, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Absent | Kind::Jump | Kind::Var | Kind::Discard | Kind::Modifier => ExprId::NONE,
            Kind::Identifier => this.name(&node),
            Kind::Predefined => this.predefined(node),
            Kind::This => this.add_in_scope(Expr::This, &node),
            Kind::Base => this.add_in_scope(Expr::Super, &node),
            Kind::Generic => {
                let base = this.name(&node.first());
                this.generic(base, node.nth(1))
            }
            Kind::Access => {
                let object = this.lower(node.first());
                this.generic_member(object, node.get(Field::Name))
            }
            Kind::Rooted => {
                let root = this.root_namespace(node.line);
                this.generic_member(root, node.get(Field::Name))
            }
            Kind::Conditional => {
                let subject = this.lower(node.first());
                this.about(subject, |this| this.lower(node.last()))
            }
            Kind::Binding => this.generic_member(this.state.subject, node.first()),
            Kind::ItemBinding => this.item(this.state.subject, node),
            Kind::Index => {
                let object = this.lower(node.first());
                this.item(object, node.last())
            }
            Kind::Call => this.invocation(node),
            Kind::Argument => this.argument(node),
            Kind::New => this.creation(node),
            Kind::NewArray => {
                let (ty, items) = (this.lower(node.first()), this.lower(node.nth(1)));
                this.add(Expr::Cast(items, ty), node.line)
            }
            Kind::Anonymous => this.anonymous_object(node),
            Kind::Initializer | Kind::Collection => this.collection(node, Expr::Array),
            Kind::Tuple => this.tuple(node),
            Kind::Spread => this.wrap(node.first(), Expr::Spread),
            Kind::With => this.changed_copy(node),
            Kind::String | Kind::Interpolated => this.string_literal(node),
            Kind::Integer | Kind::Real => this.number(node),
            Kind::Char => this.literal(Literal::Char, &node),
            Kind::Bool => this.literal(Literal::Bool, &node),
            Kind::Null => this.literal(Literal::Null, &node),
            Kind::Lambda => this.lambda(node),
            Kind::Assignment => this.assignment(node),
            Kind::Declaration => this.out_variable(node),
            Kind::Binary => this.binary_or_default(node),
            Kind::Prefix => this.prefix(node),
            Kind::Await => this.unary(Unary::Await, node.last()),
            Kind::Cast => this.combine([node.first(), node.last()], |ty, it| Expr::Cast(it, ty)),
            Kind::As => this.combine([node.first(), node.last()], Expr::Cast),
            Kind::Default => this.unary(Unary::InstanceOf, node.first()),
            Kind::Test => this.test(node),
            Kind::Switch => this.switch(node),
            Kind::Query => this.query(node),
            Kind::Wrapper | Kind::Arrow => this.sequence(node.children()),
            Kind::ArrayType => {
                let element = this.lower(node.first());
                this.walk(node.last());
                this.add(Expr::ArrayOf(element), node.line)
            }
            Kind::TupleType => this.tuple_type(node),
            Kind::Attribute => this.attribute(node),
            Kind::If => this.conditional(node),
            Kind::Return => this.return_value(node),
            Kind::Error => this.recover(node),
            _ => this.statement(|this| this.any_statement(node)),
        }
    }

    fn declared_by(keyword: &str) -> Option<DeclKind> {
        match keyword {
            "class" | "record" | "struct" => Some(DeclKind::Class),
            "interface" => Some(DeclKind::Interface),
            "enum" => Some(DeclKind::Enum),
            _ => None,
        }
    }

    fn provide_recovered(this: &mut Lowering<'_, Self>) {
        this.publish_open(Published::Item);
    }

    fn add_offers(builder: &mut Builder<'_>) {
        offers::add_tables(builder);
    }
}
