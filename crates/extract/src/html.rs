//! Splits HTML with code in it into tags and pieces of code. Each is a slice of the source.
//!
//! No HTML parser reads this: `<` and `>` stand bare in the code, and so do quotes in Svelte's
//! attributes. Each step moves on or ends the scan, so broken markup costs no more than sound.

/// How code is set off from text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Braces {
    /// `{code}`, in attributes too.
    Single,
    /// `{{ code }}`.
    Double,
    /// `{{ code }}`, and blocks such as `@if (code) { ... }`.
    DoubleAndBlocks,
}

pub(crate) enum Token<'s> {
    Open(Tag<'s>),
    Close(&'s str),
    /// A `script` or `style` element and its content.
    Raw(Tag<'s>, &'s str),
    Code(&'s str),
    /// A block's keyword, and what its brackets hold. `@let` has no end.
    Block(&'s str, &'s str),
    BlockEnd,
}

pub(crate) struct Tag<'s> {
    pub name: &'s str,
    /// Each name and its value without quotes. `{code}` alone has no name.
    pub attributes: Vec<(&'s str, &'s str)>,
    /// Whether no closing tag follows.
    pub is_closed: bool,
}

impl<'s> Tag<'s> {
    pub fn attribute(&self, name: &str) -> Option<&'s str> {
        self.attributes.iter().find(|(each, _)| *each == name).map(|&(_, value)| value)
    }
}

const VOID_ELEMENTS: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
const BLOCKS: &[&str] = &[
    "if",
    "else",
    "for",
    "empty",
    "switch",
    "case",
    "default",
    "defer",
    "placeholder",
    "loading",
    "error",
    "let",
];

/// The `script` elements outside comments, and their code. No other markup is read, so none that
/// is broken or in another syntax can hide one.
pub(crate) fn scripts(markup: &str) -> impl Iterator<Item = (Tag<'_>, &str)> {
    let mut tokens = Tokens::new(markup, Braces::Double);
    std::iter::from_fn(move || {
        loop {
            tokens.until("<")?;
            if tokens.eat("!--") {
                tokens.until("-->")?;
            } else if tokens.rest.starts_with("script")
                && let Token::Raw(tag, code) = tokens.element()?
            {
                return Some((tag, code));
            }
        }
    })
}

pub(crate) struct Tokens<'s> {
    rest: &'s str,
    braces: Braces,
}

impl<'s> Iterator for Tokens<'s> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        let token = self.scan();
        if token.is_none() {
            self.rest = "";
        }
        token
    }
}

impl<'s> Tokens<'s> {
    pub fn new(markup: &'s str, braces: Braces) -> Self {
        Self { rest: markup, braces }
    }

    fn scan(&mut self) -> Option<Token<'s>> {
        let has_blocks = self.braces == Braces::DoubleAndBlocks;
        loop {
            let at =
                self.rest.bytes().position(|byte| matches!(byte, b'<' | b'{' | b'}' | b'@'))?;
            let mark = self.rest.as_bytes()[at];
            self.rest = &self.rest[at + 1..];
            match mark {
                b'<' if self.eat("!--") => _ = self.until("-->")?,
                b'<' if self.eat("/") => return Some(Token::Close(self.until(">")?.trim())),
                b'<' if self.rest.starts_with(char::is_alphabetic) => return self.element(),
                b'{' if self.braces == Braces::Single => return self.code(b'}').map(Token::Code),
                b'{' if self.eat("{") => return self.until("}}").map(Token::Code),
                b'}' if has_blocks => return Some(Token::BlockEnd),
                b'@' if has_blocks => {
                    let keyword = self.take(|next| next.is_ascii_lowercase());
                    if BLOCKS.contains(&keyword) {
                        return self.block(keyword);
                    }
                }
                _ => {}
            }
        }
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, goes_on: impl Fn(char) -> bool) -> &'s str {
        let end = self.rest.find(|next| !goes_on(next)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }

    fn until(&mut self, end: &str) -> Option<&'s str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end)?;
        Some(taken)
    }

    fn code(&mut self, end: u8) -> Option<&'s str> {
        let taken;
        (taken, self.rest) = split_code(self.rest, &[end])?;
        Some(taken)
    }

    fn block(&mut self, keyword: &'s str) -> Option<Token<'s>> {
        if keyword == "let" {
            return Some(Token::Block(keyword, self.code(b';')?));
        }
        // The `if` of `@else if`.
        self.take(|next| next.is_whitespace() || next.is_ascii_lowercase());
        let head = if self.eat("(") { self.code(b')')? } else { &self.rest[..0] };
        Some(Token::Block(keyword, head))
    }

    fn element(&mut self) -> Option<Token<'s>> {
        let name = self.take(|next| !next.is_whitespace() && next != '>' && next != '/');
        let mut tag = Tag { name, attributes: Vec::new(), is_closed: false };
        loop {
            tag.is_closed = self.take(|next| next.is_whitespace() || next == '/').ends_with('/');
            if self.eat(">") {
                break;
            }
            tag.attributes.push(self.attribute()?);
        }
        let end = match name {
            "script" if !tag.is_closed => "</script",
            "style" if !tag.is_closed => "</style",
            _ => {
                tag.is_closed |= VOID_ELEMENTS.contains(&name);
                return Some(Token::Open(tag));
            }
        };
        Some(Token::Raw(tag, self.until(end)?))
    }

    fn attribute(&mut self) -> Option<(&'s str, &'s str)> {
        let first = self.rest.chars().next()?;
        if first == '{' && self.braces == Braces::Single {
            return Some(("", self.value(|next| next == b'>' || next.is_ascii_whitespace())?));
        }
        let name = self.take(|next| !next.is_whitespace() && !matches!(next, '=' | '>' | '/'));
        self.take(char::is_whitespace);
        if !self.eat("=") {
            return Some((name, &self.rest[..0]));
        }
        self.take(char::is_whitespace);
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return Some((name, self.value(|next| next == b'>' || next.is_ascii_whitespace())?));
        };
        let value = self.value(|next| next == quote.as_bytes()[0])?;
        self.eat(quote);
        Some((name, value))
    }

    /// The text up to the first byte that `ends` it outside braces.
    fn value(&mut self, ends: impl Fn(u8) -> bool) -> Option<&'s str> {
        let (start, has_code) = (self.rest, self.braces == Braces::Single);
        loop {
            let at = self.rest.bytes().position(|next| ends(next) || has_code && next == b'{')?;
            self.rest = &self.rest[at..];
            if self.eat("{") {
                self.code(b'}')?;
                if !self.rest.starts_with("/>") {
                    continue;
                }
            }
            return Some(&start[..start.len() - self.rest.len()]);
        }
    }
}

/// Each byte of code outside strings and comments, with its place and the brackets open around it.
pub(crate) fn bare_bytes(code: &str) -> impl Iterator<Item = (usize, u8, usize)> {
    let (bytes, mut next, mut depth) = (code.as_bytes(), 0, 0_usize);
    std::iter::from_fn(move || {
        loop {
            let (at, byte) = (next, *bytes.get(next)?);
            next += 1;
            let skipped = match (byte, bytes.get(next)) {
                (b'"' | b'\'' | b'`', _) => string_length(&bytes[next..], byte),
                (b'/', Some(b'/')) => memchr::memchr(b'\n', &bytes[next..])?,
                (b'/', Some(b'*')) => memchr::memmem::find(&bytes[next..], b"*/")? + 2,
                (b'\\', _) => 1,
                _ => {
                    let around = depth;
                    match byte {
                        b'(' | b'[' | b'{' => depth += 1,
                        b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                        _ => {}
                    }
                    return Some((at, byte, around));
                }
            };
            next += skipped;
        }
    })
}

/// The length of a string after its first quote. Only a backtick's goes past its line.
fn string_length(rest: &[u8], quote: u8) -> usize {
    let mut is_escaped = false;
    let end = rest.iter().position(|&byte| {
        let ends = !is_escaped && (byte == quote || byte == b'\n' && quote != b'`');
        is_escaped = !is_escaped && byte == b'\\';
        ends
    });
    end.map_or(rest.len(), |end| end + 1)
}

/// Splits code at the first `mark` that stands outside its brackets and strings. A space in the
/// mark stands for any white space.
pub(crate) fn split_code<'s>(code: &'s str, mark: &[u8]) -> Option<(&'s str, &'s str)> {
    let is_mark = |text: &[u8]| {
        let is_alike = |(&a, &b): (&u8, &u8)| a == b || b == b' ' && a.is_ascii_whitespace();
        text.len() >= mark.len() && text.iter().zip(mark).all(is_alike)
    };
    let (at, ..) =
        bare_bytes(code).find(|&(at, _, depth)| depth == 0 && is_mark(&code.as_bytes()[at..]))?;
    Some((&code[..at], &code[at + mark.len()..]))
}
