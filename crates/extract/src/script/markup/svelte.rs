//! Svelte's markup: `{code}`, its blocks and tags, and directives.

use roadsign_facts::{ExprId, Unary};

use crate::html::{Braces, Tag, Token, Tokens, split_code};
use crate::lowering::Lowering;
use crate::script::Script;

impl<'s> Lowering<'s, Script> {
    pub(in crate::script) fn svelte_markup(&mut self) {
        self.in_markup(&self.source[..0], |this| {
            for token in Tokens::new(this.source, Braces::Single) {
                match token {
                    Token::Open(tag) => this.in_element(&tag, |this| this.svelte_element(&tag)),
                    Token::Close(closed) => this.end_element(|name| name == closed),
                    Token::Code(code) => _ = this.svelte_code(code.trim()),
                    _ => {}
                }
            }
        });
    }

    fn svelte_code(&mut self, code: &'s str) -> ExprId {
        if !code.starts_with(['#', ':', '/', '@']) || code.starts_with("/*") {
            return self.code(code.trim_start_matches("..."));
        }
        let (keyword, head) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        if keyword.starts_with('#') {
            self.start_element(keyword);
        }
        match keyword {
            "#each" => match split_code(head, b" as ") {
                Some((list, names)) => {
                    let (names, key) = split_code(names, b"(").unwrap_or((names, ""));
                    self.bind_elements(names, list);
                    self.code(key.strip_suffix(')').unwrap_or(key));
                }
                None => _ = self.code(head),
            },
            "#await" => {
                let (promise, names) = split_code(head, b" then ").unwrap_or((head, ""));
                let promise = self.code(promise);
                let settled = self.apply(Unary::Await, promise);
                self.state.markup.awaited = settled;
                self.bind_in_block(names, settled);
            }
            ":then" => self.bind_in_block(head, self.state.markup.awaited),
            ":catch" => self.bind_in_block(head, ExprId::NONE),
            "#snippet" => {
                let parameters = head.split_once('(').and_then(|it| it.1.strip_suffix(')'));
                self.bind_in_block(parameters.unwrap_or_default(), ExprId::NONE);
            }
            "@const" => {
                let (names, value) = split_code(head, b"=").unwrap_or_default();
                let value = self.code(value);
                self.bind_in_block(names, value);
            }
            ":else" => _ = self.code(head.trim_start().strip_prefix("if").unwrap_or_default()),
            _ => match keyword.strip_prefix('/') {
                Some(ended) => self.end_element(|name| name.strip_prefix('#') == Some(ended)),
                None => _ = self.code(head),
            },
        }
        ExprId::NONE
    }

    fn svelte_element(&mut self, tag: &Tag<'s>) {
        let mut component = ExprId::NONE;
        if tag.name.starts_with(char::is_uppercase) || tag.name.contains('.') {
            component = self.code(tag.name);
        }
        let mut properties = Vec::new();
        for &(name, text) in &tag.attributes {
            let (directive, subject) = name.split_once(':').unwrap_or(("", name));
            let subject = subject.split('|').next().unwrap_or(subject);
            let mut value = ExprId::NONE;
            for token in Tokens::new(text, Braces::Single) {
                match token {
                    Token::Code(names) if directive == "let" => self.bind_in_block(names, value),
                    Token::Code(code) => value = self.svelte_code(code.trim()),
                    _ => {}
                }
            }
            match directive {
                "use" | "transition" | "in" | "out" | "animate" => {
                    let (function, span) = (self.code(subject), self.span_of(subject));
                    let arguments = self.list(&[ExprId::NONE, value]);
                    self.call(function, arguments, &span);
                }
                "let" if text.is_empty() => self.bind_in_block(subject, value),
                "bind" | "class" if text.is_empty() => _ = self.code(subject),
                "" if name == "this" && tag.name == "svelte:component" => component = value,
                _ => properties.extend(self.property(subject, value)),
            }
        }
        self.render(component, &properties, tag);
    }
}
