//! Angular's templates, in a file of their own or in the component's decorator.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use roadsign_facts::{Expr, ExprId, FileFacts, Offer};
use roadsign_model::Language;

use super::is_name;
use crate::Refusal;
use crate::html::{Braces, Tag, Token, Tokens, bare_bytes, split_code};
use crate::lowering::repair::{is_word_byte, split_word};
use crate::lowering::{Lowering, extract_parts};
use crate::script::{Kind, Node, Script, TYPESCRIPT};
use crate::syntax::{Children, Field, Reader};

/// Whether HTML has a binding, an event, a structural directive or a block, as only Angular's has.
pub(crate) fn is_angular_template(text: &str) -> bool {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#"(?-u)\s(\([\w.]+\)|\[[\w.()-]+\]|\*[a-z]\w+)="|@(if|for|switch) \(|<router-outlet"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    MARKS.is_match(text)
}

pub(crate) fn template_facts(reader: &mut Reader, source: &str) -> Result<FileFacts, Refusal> {
    extract_parts::<Script>(reader, &TYPESCRIPT, Language::TypeScript, source, b"", |this| {
        this.angular_markup(this.source);
    })
}

/// Words that a script reserves, and that Angular takes for a member's name.
const RESERVED: &[&str] = &[
    "break", "case", "class", "continue", "default", "delete", "do", "export", "for", "import",
    "new", "return", "switch", "try",
];

/// Respells `a | pipe:b:c` as `a | pipe^b^c` and `delete()` as `Delete()`, which a script's grammar
/// reads. Names are still taken from the source.
pub(super) fn as_script(code: &str) -> Cow<'_, str> {
    let (mut text, mut piped) = (Cow::Borrowed(code), Vec::new());
    for (at, byte, depth) in bare_bytes(code) {
        match byte {
            b'|' if !code[..at].ends_with('|') && !code[at + 1..].starts_with('|') => {
                piped.pop_if(|last| *last == depth);
                piped.push(depth);
            }
            b':' if piped.last() == Some(&depth) => text.to_mut().replace_range(at..=at, "^"),
            b')' | b']' | b'}' | b',' | b';' => _ = piped.pop_if(|last| *last == depth),
            b'a'..=b'z' if !code.as_bytes()[..at].last().is_some_and(|&it| is_word_byte(it)) => {
                let (word, _) = split_word(&code.as_bytes()[at..]);
                if RESERVED.iter().any(|reserved| reserved.as_bytes() == word) {
                    text.to_mut()[at..=at].make_ascii_uppercase();
                }
            }
            _ => {}
        }
    }
    text
}

impl<'s> Lowering<'s, Script> {
    /// Lowers the `template` of `@Component({...})`, in the scope of its class.
    pub(in crate::script) fn inline_template<'t>(
        &mut self,
        class: Node<'t>,
        before: Children<'t, Kind>,
    ) {
        if self.state.markup.scope.is_some() {
            return;
        }
        for decorator in before.chain(class.children()).filter(|it| it.is(Kind::Decorator)) {
            let call = decorator.first();
            if self.text(&call.get(Field::Function)) != "Component" {
                continue;
            }
            let mut entries = call.get(Field::Arguments).first().each(Kind::Pair);
            let template = entries.find(|entry| self.text(&entry.get(Field::Key)) == "template");
            if let Some(text) = template.map(|entry| entry.get(Field::Value))
                && matches!(text.kind(), Kind::String | Kind::Template)
            {
                self.angular_markup(self.unquoted(&text, 1));
            }
        }
    }

    fn angular_markup(&mut self, markup: &'s str) {
        self.in_markup(markup, |this| {
            let span = this.span_of(markup);
            this.state.markup.receiver = this.add_in_scope(Expr::This, &span);
            this.state.markup.has_pipes = true;
            for token in Tokens::new(markup, Braces::DoubleAndBlocks) {
                match token {
                    Token::Open(tag) => this.in_element(&tag, |this| this.angular_element(&tag)),
                    Token::Close(closed) => this.end_element(|name| name == closed),
                    Token::Code(code) => _ = this.code(code),
                    Token::Block("let", head) => {
                        let (name, value) = head.split_once('=').unwrap_or_default();
                        let value = this.code(value);
                        this.bind_in_block(name, value);
                    }
                    Token::Block(_, head) => {
                        // A block is opened under no name, which no tag has.
                        this.start_element(&head[..0]);
                        this.clauses(head);
                    }
                    Token::BlockEnd => this.end_element(str::is_empty),
                    Token::Raw(..) => {}
                }
            }
        });
    }

    fn angular_element(&mut self, tag: &Tag<'s>) {
        for &(_, value) in tag.attributes.iter().filter(|(name, _)| name.starts_with('*')) {
            self.clauses(value);
        }
        if tag.name.contains('-') && !tag.name.starts_with("ng-") {
            self.offered_name(Offer::TAG_MARK, tag.name);
        }
        for &(name, value) in &tag.attributes {
            if let Some(reference) = name.strip_prefix('#').filter(|it| is_name(it)) {
                // The whole template sees it, and not only the element.
                let (top, name) =
                    (self.state.markup.scope.unwrap_or_default(), self.intern(reference));
                self.in_scope(top, |this| this.local(name, ExprId::NONE, ExprId::NONE));
            } else if let Some(variable) = name.strip_prefix("let-") {
                self.bind_in_block(variable, ExprId::NONE);
            } else if name.starts_with(['(', '[']) {
                self.code(value);
            } else {
                for piece in value.split("{{").skip(1).filter_map(|rest| rest.split_once("}}")) {
                    self.code(piece.0);
                }
            }
        }
    }

    /// Lowers the head of a block or of a structural directive: `let a of b; trackBy: c`.
    fn clauses(&mut self, mut head: &'s str) {
        let mut value = ExprId::NONE;
        while !head.is_empty() {
            let clause;
            (clause, head) = split_code(head, b";").unwrap_or((head, ""));
            let clause = clause.trim();
            let (word, rest) = clause.split_once([' ', ':']).unwrap_or((clause, ""));
            if let Some((name, list)) = split_code(clause, b" of ") {
                self.bind_elements(name.strip_prefix("let ").unwrap_or(name), list);
            } else if word == "as" {
                self.bind_in_block(rest, value);
            } else if word == "let" {
                for name in rest.split(',').filter_map(|it| it.split('=').next()) {
                    self.bind_in_block(name, ExprId::NONE);
                }
            } else if matches!(word, "track" | "when")
                || is_name(word) && clause[word.len()..].starts_with(':')
            {
                self.code(rest);
            } else if !matches!(word, "else" | "then" | "on") {
                let (code, name) = split_code(clause, b" as ").unwrap_or((clause, ""));
                value = self.code(code);
                self.bind_in_block(name, value);
            }
        }
    }

    /// Lowers `value | pipe^a^b` as a call of the pipe.
    pub(in crate::script) fn pipe(&mut self, node: Node<'_>) -> ExprId {
        let mut arguments = vec![self.child(node, Field::Left)];
        let mut name = node.get(Field::Right);
        while name.is(Kind::Binary) {
            arguments.insert(1, self.child(name, Field::Right));
            name = name.get(Field::Left);
        }
        let (pipe, arguments) =
            (self.offered_name(Offer::FILTER_MARK, self.text(&name)), self.list(&arguments));
        self.call(pipe, arguments, &name)
    }
}
