//! The types that doc comments give, in the notation that PHPStan and Psalm share.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, ScopeKind};

use super::{Node, Php};
use crate::lowering::Lowering;
use crate::syntax::Span;

/// Every parameter looks through its function's comment, so that must be bounded.
const LONGEST_DOC: usize = 16 << 10;
const DEEPEST_TYPE: u32 = 6;
/// The types whose last argument is what they hold, and whose first may be a key's.
const KEYED: &[&str] = &[
    "ArrayCollection",
    "ArrayIterator",
    "Collection",
    "Iterator",
    "IteratorAggregate",
    "LazyCollection",
    "LengthAwarePaginator",
    "Traversable",
];

/// A doc comment, or the rest of one of its lines.
#[derive(Clone, Copy)]
pub(super) struct Doc<'s> {
    pub text: &'s str,
    pub line: u32,
}

impl<'s> Doc<'s> {
    pub const NONE: Self = Self { text: "", line: 1 };

    /// Each tag without a tool's prefix, and the rest of its line.
    pub fn tags(self) -> impl Iterator<Item = (&'s str, Self)> {
        self.text.lines().zip(self.line..).filter_map(|(text, line)| {
            let text = text.trim_start_matches([' ', '\t', '/', '*']).strip_prefix('@')?;
            let (tag, rest) = text.split_at(text.find([' ', '\t', '(']).unwrap_or(text.len()));
            let tag = tag.trim_start_matches("phpstan-").trim_start_matches("psalm-");
            Some((tag, Self { text: rest.trim_end_matches(['/', '*']).trim(), line }))
        })
    }

    /// The last tag of this name that is about `variable`, or about no variable in particular.
    pub fn tag(self, name: &str, variable: Option<&str>) -> Option<Self> {
        let all = self.tags().filter(|(tag, _)| *tag == name).map(|(_, rest)| rest);
        all.filter(|rest| variable.is_none_or(|it| rest.variable() == Some(it))).last()
    }

    /// The variable after the type that it starts with.
    pub fn variable(self) -> Option<&'s str> {
        let word =
            split(self.text, ' ').find(|it| it.trim_start_matches(['.', '&']).starts_with('$'))?;
        Some(word.trim_start_matches(['.', '&']))
    }
}

/// The parts of `text` between the separators that stand outside all brackets.
pub(super) fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = text.split(move |letter| {
        is_quoted ^= letter == '"';
        if !is_quoted {
            depth += i32::from("<({[".contains(letter)) - i32::from(">)}]".contains(letter));
        }
        depth == 0 && !is_quoted && letter == separator
    });
    parts.map(str::trim).filter(|it| !it.is_empty())
}

impl<'s> Lowering<'s, Php> {
    pub(super) fn doc_of(&self, node: &Span) -> Doc<'s> {
        let comment = self.comment_before(node).filter(|it| self.text(it).starts_with("/**"));
        let doc = comment.map(|it| Doc { text: self.text(it), line: it.line });
        doc.filter(|it| it.text.len() <= LONGEST_DOC).unwrap_or(Doc::NONE)
    }

    /// The type in the code, unless it says less than the one in the comment.
    pub(super) fn stated_type(&mut self, written: Node<'_>, tag: Option<Doc<'_>>) -> ExprId {
        let declared = self.lower(written);
        let is_vague = matches!(self.facts.expr(declared), Expr::Unknown | Expr::ArrayOf(_));
        let says_more = |tag: &Doc<'_>| {
            is_vague || split(tag.text, ' ').next().is_some_and(|it| it.contains(['<', '[', '$']))
        };
        tag.filter(says_more).and_then(|tag| self.doc_type(tag).some()).unwrap_or(declared)
    }

    /// The type that `doc` starts with.
    pub(super) fn doc_type(&mut self, doc: Doc<'_>) -> ExprId {
        self.spelled(split(doc.text, ' ').next().unwrap_or_default(), doc.line, DEEPEST_TYPE)
    }

    fn spelled(&mut self, text: &str, line: u32, depth: u32) -> ExprId {
        let Some(depth) = depth.checked_sub(1) else { return ExprId::NONE };
        let text = text.trim_start_matches('?');
        let mut all = |separator, text| -> Vec<_> {
            split(text, separator).map(|it| self.spelled(it, line, depth)).collect()
        };
        for (separator, group) in [('|', Expr::Choice as fn(_) -> _), ('&', Expr::Both)] {
            if split(text, separator).nth(1).is_some() {
                let parts = all(separator, text);
                return self.group_of(&parts, group);
            }
        }
        if let Some(item) = text.strip_suffix("[]") {
            let item =
                self.spelled(item.trim_start_matches('(').trim_end_matches(')'), line, depth);
            return self.add(Expr::ArrayOf(item), line);
        }
        let generic = text.strip_suffix('>').and_then(|it| it.split_once('<'));
        let (name, arguments) =
            generic.map_or((text, Vec::new()), |(name, rest)| (name, all(',', rest)));
        let held = arguments.last().copied().unwrap_or_default();
        let is_name = name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '\\');
        let (base, arguments) = match name {
            "array" | "list" | "iterable" | "non-empty-array" | "non-empty-list" => {
                return self.add(Expr::ArrayOf(held), line);
            }
            "class-string" => {
                let class = self.implied("Class", line);
                (self.mention(class), &arguments[..])
            }
            _ if name.is_empty() || !is_name && name != "$this" => return ExprId::NONE,
            _ if KEYED.contains(&name.rsplit('\\').next().unwrap_or(name)) => {
                (self.named_type(name, line), &arguments[arguments.len().saturating_sub(1)..])
            }
            _ => (self.named_type(name, line), &arguments[..]),
        };
        if arguments.is_empty() || base == ExprId::NONE {
            return base;
        }
        let arguments = self.list(arguments);
        self.add(Expr::Generic(base, arguments), line)
    }

    /// Declares the type parameters of `@template T of Bound`.
    pub(super) fn templates(&mut self, doc: Doc<'_>) {
        for (_, rest) in
            doc.tags().filter(|(tag, _)| matches!(*tag, "template" | "template-covariant"))
        {
            let mut words = split(rest.text, ' ');
            let name = self.intern(words.next().unwrap_or_default());
            let bound = words.next().filter(|it| matches!(*it, "of" | "as")).and(words.next());
            let bound = self.doc_type(Doc { text: bound.unwrap_or_default(), ..rest });
            if self.first_bound(self.scope, name).is_none() {
                self.declare(DeclKind::TypeParameter, Flags::empty(), name, bound, ExprId::NONE);
            }
        }
    }

    /// A base, with the type arguments that `@extends` or `@implements` gives it.
    pub(super) fn supertype(&mut self, base: Node<'_>, doc: Doc<'_>) -> ExprId {
        let (written, plain) = (self.text(&base), self.lower(base));
        let mut tags =
            doc.tags().filter(|(tag, _)| tag.ends_with("extends") || tag.ends_with("implements"));
        let tag = tags
            .find(|(_, rest)| rest.text.split('<').next().is_some_and(|it| it.ends_with(written)));
        let stated = tag.map(|(_, rest)| self.doc_type(rest)).unwrap_or_default();
        match self.facts.expr(stated) {
            Expr::Generic(_, arguments) => self.add(Expr::Generic(plain, arguments), base.line),
            _ => plain,
        }
    }

    /// Declares the members of `@property`, `@method` and `@mixin`, which are no symbols.
    pub(super) fn documented_members(&mut self, doc: Doc<'_>) {
        for (tag, rest) in doc.tags() {
            let name = match tag {
                "property" | "property-read" => rest.variable().map(|it| &it[1..]),
                "mixin" => Some("@mixin"),
                "method" => {
                    self.documented_method(Doc {
                        text: rest.text.trim_start_matches("static "),
                        ..rest
                    });
                    None
                }
                _ => None,
            };
            if let Some(name) = name {
                let (name, ty) = (self.intern(name), self.doc_type(rest));
                self.declare(DeclKind::Field, Flags::empty(), name, ty, ExprId::NONE);
            }
        }
    }

    fn documented_method(&mut self, doc: Doc<'_>) {
        let Some((name, _)) = split(doc.text, ' ').nth(1).and_then(|it| it.split_once('(')) else {
            return;
        };
        let (name, span) = (
            self.implied(name, doc.line),
            Span { line: doc.line, end_line: doc.line, ..Span::TOP },
        );
        let method = self.open(DeclKind::Method, Flags::BODILESS, name, &span);
        self.bind(method);
        self.enter(ScopeKind::Function);
        self.current().ty = self.doc_type(doc);
        self.close();
    }
}
