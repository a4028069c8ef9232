//! The TypeScript and JavaScript front end. Three grammars share it.

mod classes;
pub(crate) mod component;
mod expressions;
mod functions;
mod jsx;
mod markup;
mod modules;
mod offers;
pub(crate) mod operations;
mod repairs;
mod types;
mod variables;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Literal, ScopeId, Unary};

pub(crate) use markup::{is_angular_template, template_facts};

use crate::Dialect;
use crate::builder::{Builder, Quoting};
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::{self, Children, Field, Grammar, Repair, Span, Tokens, kinds};

static TYPESCRIPT: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
static TSX: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));
static JAVASCRIPT: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_javascript::LANGUAGE));

pub(crate) fn grammar_of(dialect: Dialect) -> &'static Grammar<Kind> {
    match dialect {
        Dialect::TypeScript => &TYPESCRIPT,
        Dialect::Tsx => &TSX,
        _ => &JAVASCRIPT,
    }
}

type Node<'t> = syntax::Node<'t, Kind>;

kinds! {
    dropped {
        "jsx_text", "jsx_closing_element", "html_character_reference", "string_fragment",
        "escape_sequence", "optional_chain", "statement_identifier", "hash_bang_line",
        "empty_statement", "import_attribute",
    }
    leaves {
        Identifier = "identifier" | "type_identifier" | "predefined_type"
            | "shorthand_property_identifier" | "shorthand_property_identifier_pattern",
        Property = "property_identifier" | "private_property_identifier" | "jsx_namespace_name",
        This = "this" | "this_type",
        Super = "super",
        ImportKeyword = "import",
        Meta = "meta_property",
        String = "string",
        Number = "number",
        Regex = "regex",
        Bool = "true" | "false",
        Null = "null" | "undefined",
        Jump = "break_statement" | "continue_statement",
        Modifier = "accessibility_modifier" | "override_modifier",
    }
    inner {
        Import = "import_statement",
        ImportClause = "import_clause",
        ImportRequire = "import_require_clause",
        ImportAlias = "import_alias",
        Specifiers = "named_imports" | "export_clause",
        Star = "namespace_import" | "namespace_export",
        Export = "export_statement",
        Ambient = "ambient_declaration",
        Namespace = "internal_module" | "module",
        Variables = "lexical_declaration" | "variable_declaration" | "using_declaration",
        Function = "function_declaration" | "generator_function_declaration" | "function_signature",
        FunctionValue = "function_expression" | "generator_function",
        Arrow = "arrow_function",
        Parameter = "required_parameter" | "optional_parameter",
        Class = "class_declaration" | "abstract_class_declaration",
        ClassValue = "class",
        Heritage = "class_heritage",
        Extends = "extends_clause",
        Implements = "implements_clause" | "extends_type_clause",
        Method = "method_definition" | "method_signature" | "abstract_method_signature",
        CallSignature = "call_signature",
        ConstructSignature = "construct_signature",
        IndexSignature = "index_signature",
        Mapped = "mapped_type_clause",
        Field = "public_field_definition" | "field_definition" | "property_signature",
        Decorator = "decorator",
        Interface = "interface_declaration",
        TypeAlias = "type_alias_declaration",
        Enum = "enum_declaration",
        Block = "statement_block" | "switch_body",
        If = "if_statement" | "while_statement" | "ternary_expression",
        Branch = "switch_case" | "switch_default" | "do_statement",
        For = "for_statement",
        ForIn = "for_in_statement",
        Try = "try_statement",
        Catch = "catch_clause",
        Return = "return_statement",
        Throw = "throw_statement",
        Yield = "yield_expression",
        Member = "member_expression" | "nested_identifier" | "nested_type_identifier",
        Subscript = "subscript_expression" | "lookup_type",
        Call = "call_expression",
        New = "new_expression",
        Instantiation = "instantiation_expression" | "generic_type",
        Assignment = "assignment_expression" | "augmented_assignment_expression",
        Binary = "binary_expression",
        Unary = "unary_expression",
        Await = "await_expression",
        As = "as_expression",
        Assertion = "type_assertion",
        Satisfies = "satisfies_expression",
        Sequence = "sequence_expression",
        Parenthesized = "parenthesized_expression",
        Wrapper = "non_null_expression" | "update_expression" | "jsx_expression"
            | "type_annotation" | "opting_type_annotation" | "omitting_type_annotation"
            | "adding_type_annotation" | "parenthesized_type" | "literal_type" | "readonly_type"
            | "optional_type" | "constraint" | "default_type" | "flow_maybe_type",
        Computed = "computed_property_name",
        Template = "template_string" | "template_literal_type",
        Array = "array" | "array_pattern",
        Object = "object" | "object_pattern",
        Pair = "pair" | "pair_pattern",
        Spread = "spread_element" | "rest_pattern" | "rest_type",
        Defaulted = "assignment_pattern" | "object_assignment_pattern",
        Element = "jsx_element",
        Tag = "jsx_opening_element" | "jsx_self_closing_element",
        Attribute = "jsx_attribute",
        ObjectType = "object_type",
        FunctionType = "function_type" | "constructor_type",
        ArrayType = "array_type",
        TupleType = "tuple_type",
        Union = "union_type" | "intersection_type",
        ConditionalType = "conditional_type",
        TypeQuery = "type_query",
        Infer = "infer_type",
        Predicate = "type_predicate",
        Asserts = "asserts",
    }
}

/// What the walk of a script remembers.
#[derive(Default)]
pub(crate) struct Script {
    /// The scope of the class that `this` is an instance of.
    class: Option<ScopeId>,
    /// Whether the members of a type literal here are symbols: it is part of a named type.
    in_named_type: bool,
    /// Whether this is inside `declare`, where a namespace exports all that it holds.
    in_ambient: bool,
    markup: markup::Markup,
}

/// What stands before a declaration without being part of its node.
#[derive(Clone)]
struct Prefix<'t> {
    flags: Flags,
    /// The declaration with all that belongs to it.
    whole: Span,
    /// Nodes among which are its decorators.
    decorators: Children<'t, Kind>,
}

impl Prefix<'_> {
    fn none(whole: &Span) -> Self {
        Self { flags: Flags::empty(), whole: *whole, decorators: Children::none() }
    }
}

impl FrontEnd for Script {
    type Kind = Kind;

    const PREPARE: Option<Repair> = Some(repairs::prepare);
    const REPAIR: Repair = repairs::repair;

    fn lower(this: &mut Lowering<'_, Self>, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Absent | Kind::Jump | Kind::Property | Kind::Modifier => ExprId::NONE,
            Kind::Identifier => this.identifier(node),
            Kind::This => this.add_in_scope(Expr::This, &node),
            Kind::Super => this.add_in_scope(Expr::Super, &node),
            Kind::Meta => this.dotted(&node),
            Kind::Member => this.property_access(node),
            Kind::Subscript => this.combine([node.first(), node.nth(1)], Expr::Index),
            Kind::Call => this.invocation(node),
            Kind::New => this.instantiation(node),
            Kind::Instantiation => this.with_type_arguments(node.first(), node),
            Kind::String => {
                let content = this.unquoted(&node, 1);
                this.string(content, Quoting::Escaped, node.line)
            }
            Kind::Template => this.template(node),
            Kind::Number => this.number(node),
            Kind::Regex => this.literal(Literal::Regex, &node),
            Kind::Bool => this.literal(Literal::Bool, &node),
            Kind::Null => this.literal(Literal::Null, &node),
            Kind::Array => this.collection(node, Expr::Array),
            Kind::Object => this.object(node),
            Kind::Spread => this.wrap(node.first(), Expr::Spread),
            Kind::Parenthesized | Kind::Wrapper | Kind::Computed | Kind::Decorator => {
                this.lower(node.first())
            }
            Kind::Sequence => this.sequence(node.children()),
            Kind::Binary => this.operation(node),
            Kind::Unary if node.has(Tokens::TYPEOF) => this.walk(node),
            Kind::Unary => this.prefix(node),
            Kind::Await => this.unary(Unary::Await, node.first()),
            Kind::As if node.nth(1).exists() => {
                this.combine([node.first(), node.last()], Expr::Cast)
            }
            Kind::Assertion => this.combine([node.last(), node.first().first()], Expr::Cast),
            Kind::As | Kind::Satisfies => [node.first(), node.nth(1)].map(|it| this.lower(it))[0],
            Kind::Assignment => this.assignment(node),
            Kind::Arrow | Kind::FunctionValue | Kind::ClassValue => this.anonymous(node),
            Kind::Element | Kind::Tag => this.element(node),
            Kind::If => this.conditional(node),
            Kind::Return => this.return_value(node),
            Kind::Yield => this.yield_value(node),
            Kind::Block => this.block(node),
            Kind::Branch => this.in_branch(|this| this.walk(node)),
            Kind::For => this.in_optional_block(|this| this.walk(node)),
            Kind::ForIn => this.in_optional_block(|this| this.loop_over(node)),
            Kind::Try => this.statement(|this| {
                node.children().for_each(|clause| _ = this.in_branch(|this| this.lower(clause)));
            }),
            Kind::Catch => this.in_block(|this| this.catch(node)),
            Kind::Import => this.statement(|this| this.import_statement(node)),
            Kind::Export => this.statement(|this| this.export_statement(node)),
            Kind::Variables
            | Kind::Function
            | Kind::Class
            | Kind::Interface
            | Kind::TypeAlias
            | Kind::Enum
            | Kind::Namespace
            | Kind::Ambient
            | Kind::ImportAlias
            | Kind::Method
            | Kind::Field => this.statement(|this| this.declaration(node, Prefix::none(&node))),
            Kind::Error => this.recover(node),
            Kind::Other | Kind::Throw => this.walk(node),
            _ => this.any_type(node),
        }
    }

    fn declared_by(keyword: &str) -> Option<DeclKind> {
        match keyword {
            "function" | "function*" => Some(DeclKind::Function),
            "class" => Some(DeclKind::Class),
            "interface" => Some(DeclKind::Interface),
            "enum" => Some(DeclKind::Enum),
            _ => None,
        }
    }

    fn add_offers(builder: &mut Builder<'_>) {
        offers::add_offers(builder);
    }

    fn exits(node: Node<'_>) -> bool {
        let last = if node.is(Kind::Block) { node.last() } else { node };
        matches!(last.kind(), Kind::Return | Kind::Throw | Kind::Jump)
    }
}

impl Lowering<'_, Script> {
    fn declaration<'t>(&mut self, node: Node<'t>, mut prefix: Prefix<'t>) {
        if self.state.in_ambient && self.scope != ScopeId::MODULE {
            prefix.flags |= Flags::EXPORTED;
        }
        match node.kind() {
            Kind::Variables => self.variables(node, &prefix),
            Kind::Function | Kind::Class => {
                let name = self.label(&node.get(Field::Name));
                let decl = self.function_or_class(node, name, prefix);
                self.bind(decl);
            }
            Kind::Interface => self.interface(node, &prefix),
            Kind::TypeAlias => self.type_alias(node, &prefix),
            Kind::Enum => self.enumeration(node, &prefix),
            Kind::Namespace => self.namespace(node, &prefix),
            Kind::Ambient => self.ambient(node, prefix),
            Kind::ImportAlias => self.import_alias(node, prefix.flags),
            // Only where error recovery has torn a member from its class.
            Kind::Method | Kind::Field => self.class_member(node, prefix, Flags::SYMBOL),
            _ => _ = self.lower(node),
        }
    }

    /// Lowers a block, in a scope of its own only if it can bind anything.
    fn block(&mut self, node: Node<'_>) -> ExprId {
        let binds = |child: Node<'_>| {
            matches!(child.kind(), Kind::Variables | Kind::Function | Kind::Class | Kind::Branch)
        };
        if node.children().any(binds) {
            self.in_block(|this| this.walk(node))
        } else {
            self.walk(node)
        }
    }
}
