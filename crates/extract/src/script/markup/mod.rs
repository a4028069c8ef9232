//! The code in a component's markup, lowered as the body of a function with no name.
//!
//! Each piece is parsed by itself, so one that cannot be read costs neither the others nor the
//! script. A component's tag is a call, as in JSX.

mod angular;
mod svelte;
mod vue;

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, ScopeId, ScopeKind, Unary};

pub(crate) use angular::{is_angular_template, template_facts};

use super::variables::Binder;
use super::{Node, Script};
use crate::builder::Label;
use crate::html::Tag;
use crate::lines::LineIndex;
use crate::lowering::Lowering;
use crate::lowering::repair::is_word_byte;
use crate::syntax::{Field, Span};

/// Elements and blocks nested deeper than this share the scope around them.
const DEEPEST_ELEMENT: usize = 256;
/// A longer path is left to the parser, which bounds its depth.
const LONGEST_PLAIN_PATH: usize = 128;

/// What the walk of markup remembers.
#[derive(Default)]
pub(super) struct Markup {
    /// The scope of its function, while it is being walked.
    scope: Option<ScopeId>,
    /// The instance whose members its free names are.
    receiver: ExprId,
    /// Whether `a | b` calls the pipe `b`.
    pub has_pipes: bool,
    /// What Svelte's latest `{#await}` gives.
    awaited: ExprId,
    lines: Option<LineIndex>,
    /// The open elements and blocks, each with the scope around it.
    open: Vec<(Span, ScopeId)>,
}

fn is_name(text: &str) -> bool {
    text.bytes().all(is_word_byte) && text.starts_with(|first: char| !first.is_ascii_digit())
}

fn is_plain_path(code: &str) -> bool {
    let first = code.split('.').next().unwrap_or(code);
    code.len() <= LONGEST_PLAIN_PATH
        && code.split('.').all(is_name)
        && !matches!(first, "true" | "false" | "null" | "undefined" | "this")
}

impl<'s> Lowering<'s, Script> {
    fn span_of(&mut self, piece: &str) -> Span {
        let source = self.source;
        self.state.markup.lines.get_or_insert_with(|| LineIndex::new(source)).span(source, piece)
    }

    fn in_markup(&mut self, whole: &str, walk: impl FnOnce(&mut Self)) {
        let span = self.span_of(whole);
        self.open(DeclKind::Function, Flags::ARROW, Label::none(&span), &span);
        self.state.markup.scope = Some(self.enter(ScopeKind::Function));
        // A component's markup stands around its script, which must stay outside all bodies.
        self.enter_body(&Span { end: span.start, ..span });
        walk(self);
        self.state.markup = Markup { lines: self.state.markup.lines.take(), ..Markup::default() };
        self.close();
    }

    /// A name in markup that stands for a member of the component's instance.
    pub(super) fn instance_member(&mut self, name: &Span) -> Option<ExprId> {
        let receiver = self.state.markup.receiver.some()?;
        let (top, written) = (self.state.markup.scope?, self.text(name));
        let text = self.intern(written);
        let is_local = (self.facts.scopes_from(self.scope))
            .any(|scope| scope >= top && self.first_bound(scope, text).is_some());
        // Vue's markup also sees a few globals, and both frameworks have `$` names of their own.
        let is_global = written.starts_with(|first: char| {
            first == '$' || first.is_uppercase() && !self.state.markup.has_pipes
        });
        (!is_local && !is_global).then(|| self.member(receiver, name))
    }

    /// Parses `text`, which stands for `code` with `before` bytes ahead of it.
    fn parsed(
        &mut self,
        code: &str,
        text: &str,
        before: u32,
        lower: impl FnOnce(&mut Self, Node<'_>) -> ExprId,
    ) -> Option<ExprId> {
        let span = self.span_of(code);
        let syntax =
            self.snippet(text, &Span { start: span.start.checked_sub(before)?, ..span })?;
        Some(lower(self, syntax.root()))
    }

    /// Lowers an expression, or else the statements of an event's handler.
    fn code(&mut self, code: &'s str) -> ExprId {
        let code = code.trim();
        if code.is_empty() {
            return ExprId::NONE;
        }
        if is_plain_path(code) {
            return code.split('.').fold(ExprId::NONE, |object, part| {
                let span = self.span_of(part);
                match object.some() {
                    Some(object) => self.member(object, &span),
                    None => self.instance_member(&span).unwrap_or_else(|| self.name(&span)),
                }
            });
        }
        let text = if self.state.markup.has_pipes { angular::as_script(code) } else { code.into() };
        self.parsed(code, &format!("({text}\n)"), 1, |this, root| this.lower(root.first().first()))
            .or_else(|| self.parsed(code, &text, 0, Self::walk))
            .unwrap_or_default()
    }

    /// Binds the names of `patterns`, which commas separate. The first takes `value` apart.
    fn bind_patterns(&mut self, patterns: &'s str, value: ExprId) {
        let patterns = patterns.trim();
        if is_name(patterns) {
            let name = self.intern(patterns);
            self.local(name, ExprId::NONE, value);
            return;
        }
        self.parsed(patterns, &format!("({patterns})=>0"), 1, |this, root| {
            let parameters = root.first().first().get(Field::Parameters).children();
            for (parameter, value) in parameters.zip([value].into_iter().chain([ExprId::NONE; 8])) {
                let pattern = parameter.get(Field::Pattern).or(parameter);
                this.pattern(pattern, value, &Binder::LOCAL);
            }
            ExprId::NONE
        });
    }

    /// Binds `patterns`, if there are any, for the rest of the element or block.
    fn bind_in_block(&mut self, patterns: &'s str, value: ExprId) {
        if !patterns.trim().is_empty() {
            self.start_scope();
            self.bind_patterns(patterns, value);
        }
    }

    /// Binds `patterns` to an element of `list`, in a scope of their own.
    fn bind_elements(&mut self, patterns: &'s str, list: &'s str) {
        let list = self.code(list);
        let element = self.apply(Unary::Element, list);
        self.bind_in_block(patterns, element);
    }

    /// Gives the innermost open element or block a scope, unless it has one.
    fn start_scope(&mut self) {
        if self.state.markup.open.last().is_some_and(|&(_, outer)| outer == self.scope) {
            self.enter_block();
        }
    }

    fn start_element(&mut self, name: &'s str) {
        if self.state.markup.open.len() < DEEPEST_ELEMENT {
            let opened = (self.span_of(name), self.scope);
            self.state.markup.open.push(opened);
        }
    }

    /// Ends the innermost element or block whose name fits, and any left open inside it.
    fn end_element(&mut self, fits: impl Fn(&str) -> bool) {
        let found = self.state.markup.open.iter().rposition(|(name, _)| fits(self.text(name)));
        if let Some(at) = found {
            self.scope = self.state.markup.open[at].1;
            self.state.markup.open.truncate(at);
        }
    }

    fn in_element(&mut self, tag: &Tag<'s>, lower: impl FnOnce(&mut Self)) {
        self.start_element(tag.name);
        lower(self);
        if tag.is_closed {
            self.end_element(|name| name == tag.name);
        }
    }

    /// A name that no script binds, which linking looks for among what other files offer.
    fn offered_name(&mut self, mark: char, name: &'s str) -> ExprId {
        let span = self.span_of(name);
        let label = self.label_as(&format!("{mark}{name}"), &span);
        self.mention(label)
    }

    fn property(&mut self, name: &str, value: ExprId) -> Option<ExprId> {
        let name = Label { text: self.intern(name), line: self.facts.line(value) };
        value.some().map(|value| self.entry(name, value))
    }

    /// Calls `component`, if the tag is one, with its properties.
    fn render(&mut self, component: ExprId, properties: &[ExprId], tag: &Tag<'s>) {
        if component != ExprId::NONE {
            let (span, entries) = (self.span_of(tag.name), self.list(properties));
            let properties = self.add(Expr::Object(ExprId::NONE, entries), span.line);
            let arguments = self.list(&[properties]);
            self.call(component, arguments, &span);
        }
    }
}
