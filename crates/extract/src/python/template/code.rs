//! The expressions in a template's tags. Operators are passed over: only their operands can name
//! anything.

use roadsign_facts::{Expr, ExprId, Offer};

use super::Template;
use crate::builder::Quoting;
use crate::lowering::repair::is_word_byte;

/// What brackets deeper than this hold, or a longer chain, is read as values of its own.
const DEEPEST: usize = 32;
const KEYWORDS: &[&str] = &[
    "and",
    "or",
    "not",
    "in",
    "is",
    "if",
    "else",
    "with",
    "only",
    "by",
    "reversed",
    "recursive",
    "true",
    "false",
    "none",
    "True",
    "False",
    "None",
    "defined",
    "ignore",
    "missing",
    "without",
];

/// The words, strings and marks of a tag. Past the last, each is empty.
pub(super) struct Words<'s> {
    rest: &'s str,
}

impl<'s> Words<'s> {
    pub fn new(code: &'s str) -> Self {
        Self { rest: code }
    }

    pub fn peek(&self) -> &'s str {
        let rest = self.rest.trim_start();
        let length = match rest.as_bytes() {
            [] => 0,
            &[quote @ (b'"' | b'\''), ..] => {
                rest[1..].find(char::from(quote)).map_or(rest.len(), |end| end + 2)
            }
            [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
            bytes => bytes.iter().take_while(|&&byte| is_word_byte(byte)).count().max(1),
        };
        &rest[..length]
    }

    pub fn next(&mut self) -> &'s str {
        let word = self.peek();
        self.rest = &self.rest.trim_start()[word.len()..];
        word
    }

    pub fn eat(&mut self, word: &str) -> bool {
        (self.peek() == word).then(|| self.next()).is_some()
    }

    /// Takes `mark` if no space comes before it. Django separates a tag's arguments by spaces.
    fn eat_attached(&mut self, mark: &str) -> bool {
        self.rest.starts_with(mark) && self.eat(mark)
    }

    /// The names up to `end`, which is taken too.
    pub fn names_before(&mut self, end: &str) -> Vec<&'s str> {
        let words = std::iter::repeat_with(|| self.next());
        words.take_while(|&word| word != end && !word.is_empty()).filter(|it| is_name(it)).collect()
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

impl<'s> Template<'s> {
    /// Each value up to a closing bracket, an `as` or the end.
    pub(super) fn values(&mut self, words: &mut Words<'s>, depth: usize) -> Vec<ExprId> {
        let mut values = Vec::new();
        loop {
            match words.peek() {
                "" | "as" => return values,
                ")" | "]" | "}" if depth > 0 => {
                    words.next();
                    return values;
                }
                _ => values.extend(self.value(words, depth).some()),
            }
        }
    }

    pub(super) fn value(&mut self, words: &mut Words<'s>, depth: usize) -> ExprId {
        let word = words.peek();
        if is_name(word) && depth < DEEPEST {
            let mut ahead = Words::new(words.rest);
            ahead.next();
            if ahead.eat("=") {
                *words = ahead;
                let (name, value) =
                    (self.builder.label(&self.span(word)), self.value(words, depth + 1));
                return self.builder.entry(name, value);
            }
        }
        let mut value = self.path(words, depth);
        for _ in 0..DEEPEST {
            if !words.eat("|") {
                break;
            }
            let (name, mut arguments) = (words.next(), vec![value]);
            if words.eat_attached(":") {
                arguments.push(self.path(words, depth));
            } else if depth < DEEPEST && words.eat_attached("(") {
                arguments.extend(self.values(words, depth + 1));
            }
            value = self.call_filter(name, &arguments);
        }
        value
    }

    /// A name, a string or a bracket, with the members, items and calls that follow it.
    fn path(&mut self, words: &mut Words<'s>, depth: usize) -> ExprId {
        let word = words.next();
        let span = self.span(word);
        let mut value = match word {
            "(" | "[" | "{" if depth < DEEPEST => {
                let inner = self.values(words, depth + 1);
                let items = self.builder.list(&inner);
                let group = if word == "(" { Expr::Choice } else { Expr::Array };
                self.builder.add(group(items), span.line)
            }
            _ if word.starts_with(['"', '\'']) => {
                self.builder.string(self.builder.unquoted(&span, 1), Quoting::Raw, span.line)
            }
            _ if is_name(word) && !KEYWORDS.contains(&word) => self.builder.name(&span),
            _ => return ExprId::NONE,
        };
        for _ in depth..DEEPEST {
            value = if words.eat_attached(".") {
                match words.next() {
                    name if is_name(name) => self.builder.member(value, &self.span(name)),
                    _ => self.builder.add_over(Expr::Index(value, ExprId::NONE), value),
                }
            } else if words.eat_attached("(") {
                let arguments = self.values(words, depth + 1);
                let arguments = self.builder.list(&arguments);
                self.builder.call(value, arguments, &span)
            } else if words.eat_attached("[") {
                let index = self.values(words, depth + 1).first().copied().unwrap_or_default();
                self.builder.add_over(Expr::Index(value, index), value)
            } else {
                break;
            };
        }
        value
    }

    pub(super) fn call_filter(&mut self, name: &'s str, arguments: &[ExprId]) -> ExprId {
        let span = self.span(name);
        let label = self.builder.label_as(&format!("{}{name}", Offer::FILTER_MARK), &span);
        let (filter, arguments) = (self.builder.mention(label), self.builder.list(arguments));
        self.builder.call(filter, arguments, &span)
    }
}
