//! The Ruby front end. Whatever is no variable or constant is a call, with or without brackets.

mod calls;
mod definitions;
pub(crate) mod erb;
mod literals;
mod macros;
mod variables;

use std::sync::LazyLock;

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Literal, Published, Unary};

use crate::builder::Quoting;
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::{self, Field, Grammar, Repair, Tokens, kinds};

pub(crate) static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_ruby::LANGUAGE));

type Node<'t> = syntax::Node<'t, Kind>;

kinds! {
    dropped {
        "string_content", "escape_sequence", "heredoc_content", "heredoc_end", "uninterpreted",
        "empty_statement", "undef", "forward_argument", "global_variable",
    }
    leaves {
        Identifier = "identifier" | "setter" | "operator",
        Constant = "constant",
        Field = "instance_variable" | "class_variable",
        This = "self",
        Super = "super",
        Symbol = "simple_symbol" | "hash_key_symbol",
        HeredocStart = "heredoc_beginning",
        Integer = "integer",
        Float = "float",
        Bool = "true" | "false",
        Nil = "nil",
    }
    inner {
        Module = "module",
        Class = "class",
        Singleton = "singleton_class",
        Method = "method" | "singleton_method",
        Alias = "alias",
        Superclass = "superclass",
        Splat = "splat_parameter" | "forward_parameter" | "rest_assignment",
        Keywords = "hash_splat_parameter",
        Keyword = "keyword_parameter" | "block_parameter",
        Targets = "destructured_parameter" | "left_assignment_list" | "destructured_left_assignment",
        Body = "body_statement" | "block_body" | "then" | "else" | "do" | "begin"
            | "parenthesized_statements" | "interpolation",
        Rescue = "rescue",
        Exceptions = "exceptions",
        Caught = "exception_variable",
        Ensure = "ensure",
        If = "if" | "elsif" | "if_modifier" | "conditional" | "while" | "while_modifier",
        Unless = "unless" | "unless_modifier" | "until" | "until_modifier",
        Case = "case" | "case_match",
        When = "when" | "in_clause",
        For = "for",
        Return = "return",
        Next = "next" | "break",
        Call = "call",
        Arguments = "argument_list",
        BlockArgument = "block_argument",
        Spread = "splat_argument" | "hash_splat_argument",
        Block = "block" | "do_block",
        Lambda = "lambda",
        Scoped = "scope_resolution",
        Index = "element_reference",
        Assignment = "assignment",
        Compound = "operator_assignment",
        Binary = "binary",
        Unary = "unary",
        Fallback = "rescue_modifier",
        Array = "array" | "string_array" | "symbol_array",
        Values = "right_assignment_list",
        Hash = "hash",
        Yield = "yield",
        Pair = "pair",
        String = "string" | "delimited_symbol" | "bare_string" | "bare_symbol",
        Strings = "chained_string",
        HeredocBody = "heredoc_body",
    }
}

/// What the walk of a Ruby file remembers.
#[derive(Default)]
pub(crate) struct Ruby {
    /// What the methods that are defined from here on are.
    method_flags: Flags,
    /// The constant that the innermost example group describes.
    described: ExprId,
}

impl FrontEnd for Ruby {
    type Kind = Kind;

    const REPAIR: Repair = |_, _| {};

    fn lower(this: &mut Lowering<'_, Self>, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Absent => ExprId::NONE,
            Kind::Identifier => this.identifier(node),
            Kind::Constant => this.name(&node),
            Kind::Field => {
                let object = this.add_in_scope(Expr::This, &node);
                this.member(object, &node)
            }
            Kind::This => this.receiver(&node),
            Kind::Scoped => {
                let outer = match node.get(Field::Object) {
                    scope if scope.exists() => this.lower(scope),
                    _ => this.root_namespace(node.line),
                };
                this.member(outer, &node.last())
            }
            Kind::Call | Kind::Super => this.invocation(node),
            Kind::BlockArgument => this.block_argument(node),
            Kind::Block => this.block(node, node),
            Kind::Lambda => this.block(node, node.get(Field::Body)),
            Kind::Index => {
                let object = this.lower(node.first());
                let index = this.group(node.children().skip(1), Expr::Tuple);
                this.add(Expr::Index(object, index), node.line)
            }
            Kind::Spread => this.wrap(node.first(), Expr::Spread),
            Kind::Symbol => {
                let word = this.word(node);
                this.string(word, Quoting::Raw, node.line)
            }
            Kind::String => this.string_literal(node),
            Kind::Strings => this.collection(node, Expr::Template),
            Kind::HeredocStart => this.heredoc(node),
            Kind::Integer => this.literal(Literal::Int, &node),
            Kind::Float => this.literal(Literal::Double, &node),
            Kind::Bool => this.literal(Literal::Bool, &node),
            Kind::Nil => this.literal(Literal::Null, &node),
            Kind::Array => this.collection(node, Expr::Array),
            Kind::Values => this.collection(node, Expr::Tuple),
            Kind::Hash => this.collection(node, |entries| Expr::Object(ExprId::NONE, entries)),
            Kind::Pair => this.pair(node),
            Kind::Assignment | Kind::Compound => this.assignment(node),
            Kind::Binary => this.binary(node),
            Kind::Unary if node.has(Tokens::NOT) || this.text(&node).starts_with("not") => {
                this.unary(Unary::Not, node.last())
            }
            Kind::Unary => this.lower(node.last()),
            Kind::Fallback => this.group(node.children(), Expr::Choice),
            Kind::Body => this.statements(node),
            Kind::If => this.conditional(node),
            Kind::Unless => this.unless(node),
            Kind::Case => this.case(node),
            Kind::Return | Kind::Next => {
                let value = this.group(node.first().children(), Expr::Tuple);
                // A `return` in a block leaves the method around it.
                let is_in_block = this.current().flags.contains(Flags::ARROW);
                this.statement(|this| {
                    _ = (is_in_block == node.is(Kind::Next)).then(|| this.result(value))
                })
            }
            // What a method yields is what its callers' blocks are given.
            Kind::Yield => this.statement(|this| {
                let values = this.list_of(node.first().children());
                let values = this.add(Expr::Tuple(values), node.line);
                let key = this.implied("yield", node.line);
                this.entry(key, values);
            }),
            Kind::Module | Kind::Class => this.statement(|this| this.type_definition(node)),
            Kind::Singleton => {
                this.with_methods(Flags::STATIC, |this| this.walk(node.get(Field::Body)))
            }
            Kind::Method => this.statement(|this| this.method(node)),
            Kind::Alias => this.statement(|this| this.alias(node.first(), node.last(), &node)),
            Kind::For => this.statement(|this| this.for_loop(node)),
            Kind::Rescue => this.in_branch(|this| this.rescue(node)),
            Kind::Error => this.recover(node),
            _ => this.walk(node),
        }
    }

    fn declared_by(keyword: &str) -> Option<DeclKind> {
        match keyword {
            "class" => Some(DeclKind::Class),
            "module" => Some(DeclKind::Interface),
            "def" => Some(DeclKind::Function),
            _ => None,
        }
    }

    fn provide_recovered(this: &mut Lowering<'_, Self>) {
        this.publish_open(Published::Item);
    }

    fn exits(node: Node<'_>) -> bool {
        node.is(Kind::Return)
            || node.is(Kind::Next)
            || node.is(Kind::Body) && Self::exits(node.last())
    }
}
