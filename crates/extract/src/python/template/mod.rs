//! Django's and Jinja's templates, which read Python's values. Their tags are lowered as a module.
//!
//! A filter or a tag is a call of its name after a `|`. A free name is one of the context, which
//! linking finds where the template is rendered.

mod code;

use roadsign_facts::{
    DeclKind, Expr, ExprId, FileFacts, Flags, Imported, Offer, ScopeId, ScopeKind, Unary,
};
use roadsign_model::Language;

use self::code::Words;
use crate::builder::Builder;
use crate::lines::LineIndex;
use crate::syntax::Span;

/// Blocks nested deeper than this share the scope around them.
const DEEPEST_BLOCK: usize = 64;

/// Whether a text has a tag or a variable, and not only those of Go's templates or of Handlebars.
pub(crate) fn is_template(text: &str) -> bool {
    let mut variables = text.split("{{").skip(1).map(|rest| rest.trim_start_matches([' ', '-']));
    let is_foreign = |code: &str| code.starts_with(['.', '#', '/', '>', '$']);
    text.contains("{%") || text.contains("{{") && !variables.any(is_foreign)
}

pub(crate) fn facts(source: &str) -> FileFacts {
    let builder = Builder::new(Language::Python, source, &[]);
    let mut template = Template { builder, lines: LineIndex::new(source), open: Vec::new() };
    template.read();
    while !template.open.is_empty() {
        template.end_block(source);
    }
    template.builder.finish(&[])
}

struct Template<'s> {
    builder: Builder<'s>,
    lines: LineIndex,
    /// The open blocks that bind names, each with the scope around it.
    open: Vec<(&'s str, ScopeId)>,
}

impl<'s> Template<'s> {
    fn span(&self, piece: &str) -> Span {
        self.lines.span(self.builder.source, piece)
    }

    fn read(&mut self) -> Option<()> {
        let mut rest = self.builder.source;
        loop {
            rest = &rest[rest.find('{')? + 1..];
            let (kind, end) = match rest.as_bytes().first()? {
                b'{' => (b'{', "}}"),
                b'%' => (b'%', "%}"),
                b'#' => (b'#', "#}"),
                _ => continue,
            };
            let code;
            (code, rest) = rest[1..].split_once(end)?;
            let mut words = Words::new(code.trim_matches(['-', '+']));
            match (kind, words.peek()) {
                (b'%', "comment") => rest = rest.split_once("endcomment")?.1,
                (b'%', "verbatim") => rest = rest.split_once("endverbatim")?.1,
                (b'%', "raw") => rest = rest.split_once("endraw")?.1,
                (b'%', _) => self.tag(&mut words),
                (b'{', _) => _ = self.values(&mut words, 0),
                _ => {}
            }
        }
    }

    fn tag(&mut self, words: &mut Words<'s>) {
        let keyword = words.next();
        match keyword {
            "for" => {
                let names = words.names_before("in");
                let list = self.value(words, 0);
                let element = self.builder.apply(Unary::Element, list);
                self.start_block(keyword);
                self.bind(&names, element);
                self.values(words, 0);
            }
            "set" => {
                let names = words.names_before("=");
                let values = self.values(words, 0);
                self.bind(&names, values.first().copied().unwrap_or_default());
            }
            "with" | "blocktrans" | "blocktranslate" => {
                let values = self.values(words, 0);
                self.start_block(keyword);
                self.bind_results(words, &values, values.last().copied().unwrap_or_default());
            }
            "macro" => self.start_macro(keyword, words),
            "import" | "from" => self.import(words),
            "load" => {
                let names = words.names_before("");
                let from = names.iter().position(|&name| name == "from").map_or(0, |at| at + 1);
                for &library in &names[from..] {
                    let (module, line) = (self.builder.intern(library), self.span(library).line);
                    self.builder.import(module, Imported::Module, line);
                }
            }
            "if" | "elif" | "do" | "call" => _ = self.values(words, 0),
            "block" | "else" | "empty" | "autoescape" | "templatetag" => {}
            _ => match keyword.strip_prefix("end") {
                Some(ended) if self.open.last().is_some_and(|&(last, _)| last == ended) => {
                    self.end_block(keyword);
                }
                Some(_) => {}
                None => self.other_tag(keyword, words),
            },
        }
    }

    fn other_tag(&mut self, keyword: &'s str, words: &mut Words<'s>) {
        let arguments = self.values(words, 0);
        let call = self.call_filter(keyword, &arguments);
        if matches!(keyword, "include" | "extends") {
            let first = arguments.first().copied().unwrap_or_default();
            let name = self.builder.facts.string(first).map(str::to_owned);
            name.inspect(|name| self.builder.offer(Offer::Template, name, first));
        }
        self.bind_results(words, &[], call);
    }

    /// Binds each `name=value` among `values`, and the name after a last `as` to `result`.
    fn bind_results(&mut self, words: &mut Words<'s>, values: &[ExprId], result: ExprId) {
        for &value in values {
            if let Expr::Named(name, value) = self.builder.facts.expr(value) {
                self.builder.local(name, ExprId::NONE, value);
            }
        }
        if words.eat("as") {
            self.bind(&[words.next()], result);
        }
    }

    fn bind(&mut self, names: &[&str], whole: ExprId) {
        for (at, name) in names.iter().enumerate() {
            let value = if names.len() == 1 { whole } else { self.builder.part(whole, at) };
            let name = self.builder.intern(name);
            self.builder.local(name, ExprId::NONE, value);
        }
    }

    fn start_block(&mut self, keyword: &'s str) {
        if self.open.len() < DEEPEST_BLOCK {
            self.open.push((keyword, self.builder.enter_block()));
        }
    }

    fn end_block(&mut self, end: &str) {
        match self.open.pop() {
            Some(("macro", _)) => {
                self.builder.details().end_line = self.span(end.trim_end()).end_line;
                self.builder.close();
            }
            Some((_, outer)) => self.builder.scope = outer,
            None => {}
        }
    }

    fn start_macro(&mut self, keyword: &'s str, words: &mut Words<'s>) {
        if self.open.len() >= DEEPEST_BLOCK {
            return;
        }
        self.open.push((keyword, self.builder.scope));
        let span = self.span(words.next());
        let name = self.builder.label(&span);
        self.builder.define(DeclKind::Function, Flags::empty(), name, &span);
        self.builder.enter(ScopeKind::Function);
        for parameter in words.names_before(")") {
            let name = self.builder.intern(parameter);
            self.builder.parameter(Flags::empty(), name, ExprId::NONE, ExprId::NONE);
        }
    }

    /// `import "forms.html" as forms`, or `from "forms.html" import field as row, label`.
    fn import(&mut self, words: &mut Words<'s>) {
        let module = self.builder.intern(words.next().trim_matches(['"', '\'']));
        let is_whole = !words.eat("import");
        loop {
            let imported = if is_whole { words.peek() } else { words.next() };
            let bound = if words.eat("as") { words.next() } else { imported };
            let name = self.builder.label(&self.span(bound));
            let what = match is_whole {
                true => Imported::Module,
                false => Imported::Name(self.builder.intern(imported)),
            };
            self.builder.import_as(module, what, name);
            if !words.eat(",") {
                break;
            }
        }
    }
}
