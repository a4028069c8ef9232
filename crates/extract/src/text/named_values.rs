//! Finds the values of secret-named keys, in the several ways that files write keys and values.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use roadsign_model::ConfigSyntax;

use super::pattern;
use super::secret_name::{CANDIDATES, is_secret_name};

/// Names that are longer are data, such as an embedded image.
const LONGEST_NAME: usize = 120;
const FURTHEST_LOOK: usize = 300;

static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?i-u){CANDIDATES}")));
/// What lies between a name and its value in `name: X` / `value: y` and `name="X" value="y"`.
static NAMED_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\A["']?,?[ \t\n]+["']?value["']?[ \t]*[:=][ \t]*"#));
/// Values that only point at a secret, or are no secret whatever their name.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    let reference = r"\$\w+|\$\{[\w.-]+(?::?\?[^}]*)?\}|\$?\{\{.*\}\}";
    let place = r"\.\.?/[\w./-]*|/[\w/-]*\*\*|https?://[\w.-]+(?::\d+)?(?:/[a-z-]{0,12}\d?)*";
    let version = r"[\^~]?\d+\.\d+\.\d+";
    pattern(
        &format!(r"\A(?:|true|false|on|off|null|~|{reference}|{place}|{version})\z")
            .replace(r"\w", "[[:word:]]"),
    )
});

/// How a file writes keys and values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Yaml,
    /// JSON and TOML, where a string needs quotes.
    Quoted,
    Xml,
    /// Properties, `.env` and INI, where a value runs to the end of its line.
    Line,
    /// Dockerfiles and server configuration, where a space can follow a key.
    Words,
}

impl Style {
    pub(super) fn of(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next().unwrap_or(path);
        match ConfigSyntax::of(path) {
            // Its keys are module names, and its values are needed to resolve them.
            Some(ConfigSyntax::Json) if name.contains("sconfig") => return None,
            Some(ConfigSyntax::Env) => return Some(Self::Line),
            Some(ConfigSyntax::Dockerfile | ConfigSyntax::Nginx | ConfigSyntax::Caddy) => {
                return Some(Self::Words);
            }
            _ => {}
        }
        let is_of_variables =
            path.split('/').any(|part| matches!(part, ".envs" | ".env" | "envs" | ".aws"));
        if name.starts_with("env.") && !name.ends_with(".json")
            || name.starts_with(".dev.vars")
            || is_of_variables && !name.get(1..).is_some_and(|it| it.contains('.'))
        {
            return Some(Self::Line);
        }
        name.split('.').skip(1).collect::<Vec<_>>().iter().rev().find_map(|extension| {
            Some(match *extension {
                "yaml" | "yml" => Self::Yaml,
                "json" | "jsonc" | "json5" | "toml" | "tf" | "tfvars" | "hcl" => Self::Quoted,
                "xml" | "config" => Self::Xml,
                "properties" | "ini" | "cfg" | "cnf" | "npmrc" | "pypirc" | "envrc" => Self::Line,
                "netrc" | "gradle" | "sh" => Self::Words,
                _ => return None,
            })
        })
    }
}

/// Finds values in one file's text.
pub(super) struct Scanner<'a> {
    pub(super) text: &'a str,
    pub(super) style: Style,
}

impl Scanner<'_> {
    pub(super) fn named_secrets(&self) -> Vec<Range<usize>> {
        let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let (bytes, mut secrets, mut at) = (self.text.as_bytes(), Vec::new(), 0);
        while let Some(found) = CANDIDATE.find_at(self.text, at) {
            let before = bytes[at..found.start()].iter().rev().take_while(|it| in_name(it)).count();
            let after = bytes[found.end()..].iter().take_while(|it| in_name(it)).count();
            let name = found.start() - before..found.end() + after;
            at = name.end;
            // After these it is a path, a package or a closing tag.
            let is_key = !self.text[..name.start].ends_with(['/', '@']);
            if is_key && name.len() <= LONGEST_NAME && is_secret_name(&self.text[name.clone()]) {
                secrets.extend(self.value_of(name));
                at = secrets.last().map_or(at, |last: &Range<usize>| last.end.max(at));
            }
        }
        secrets
    }

    /// The secret that follows the key at `name`.
    fn value_of(&self, name: Range<usize>) -> Vec<Range<usize>> {
        let (before, after) = (&self.text[..name.start], &self.text[name.end..]);
        let position = |rest: &str| self.text.len() - rest.len();
        let until = |rest: &str, ends: &[char]| {
            self.unless_harmless(
                position(rest)..position(rest) + rest.find(ends).unwrap_or(rest.len()),
            )
        };
        if before.ends_with("${") {
            let default = after.strip_prefix(":-").or(after.strip_prefix(':'));
            let default = default.filter(|rest| !rest.starts_with(['?', '$']));
            return default.map_or(Vec::new(), |rest| until(rest, &['}', '\n']));
        }
        if let Some(found) = NAMED_VALUE.find(after) {
            return self.value(name.end + found.end());
        }
        if let Some(content) = after.strip_prefix('>').filter(|_| self.style == Style::Xml) {
            let data = content.strip_prefix("<![CDATA[");
            return data.map_or_else(|| until(content, &['<']), |data| until(data, &[']']));
        }
        let quote = before.chars().next_back().filter(|last| matches!(last, '"' | '\''));
        let closed = quote.and_then(|quote| after.strip_prefix(quote));
        let rest = closed.unwrap_or(after).trim_start_matches([' ', '\t']);
        let inline = rest.strip_prefix('=').filter(|rest| !rest.starts_with(['"', '\'', '\\']));
        match (inline, rest.strip_prefix([':', '='])) {
            (Some(rest), _) if before.ends_with(['?', '&', ';']) => {
                until(rest, &['&', ';', '"', '\'', ' ', '<', '\n'])
            }
            (Some(rest), _) if quote.is_some() && closed.is_none() => {
                until(rest, &[quote.unwrap_or('"'), '\n'])
            }
            (Some(rest), _) if self.style == Style::Quoted && !rest.starts_with(' ') => {
                until(rest, &[' ', '"', '\'', '\\', ',', '\n'])
            }
            (_, Some(value)) => {
                let separates = rest.starts_with('=')
                    || closed.is_some()
                    || self.style == Style::Line
                    || value.starts_with([' ', '\t', '\n']);
                if separates { self.value(position(value)) } else { Vec::new() }
            }
            _ if matches!(self.style, Style::Words | Style::Line)
                && after.starts_with(' ')
                && self.is_directive(&name) =>
            {
                self.value(name.end)
            }
            _ => Vec::new(),
        }
    }

    /// Whether a space after this name starts its value, as it does not in a sentence.
    fn is_directive(&self, name: &Range<usize>) -> bool {
        let (before, name) =
            (self.text[..name.start].trim_end_matches([' ', '\t']), &self.text[name.clone()]);
        let leads = ["\n", "ENV", "proxy_set_header", "header_up", "$"];
        before.is_empty()
            || name == "password"
            || name.starts_with("--")
            || leads.iter().any(|it| before.ends_with(it))
    }

    /// The secret in the value that starts at `at`, after any blanks.
    pub(super) fn value(&self, at: usize) -> Vec<Range<usize>> {
        let mut rest = self.text[at..].trim_start_matches([' ', '\t']);
        if self.style == Style::Quoted && rest.starts_with('\n') && self.text[..at].ends_with(':') {
            rest = rest.trim_start();
        }
        while self.style == Style::Yaml && rest.starts_with(['&', '!']) {
            rest = rest.trim_start_matches(|it: char| !it.is_whitespace()).trim_start_matches(' ');
        }
        let start = self.text.len() - rest.len();
        let structured = matches!(self.style, Style::Yaml | Style::Quoted);
        match rest.chars().next() {
            Some('"' | '\'') => self.unless_harmless(self.quoted(start).0),
            Some('[') if structured => self.listed(start),
            Some('{') if self.style != Style::Line && !rest.starts_with("{cipher}") => Vec::new(),
            Some('*') if structured => Vec::new(),
            Some('|' | '>') if self.style == Style::Yaml && self.near(start).contains('\n') => {
                self.block(start)
            }
            Some('\n') if self.style == Style::Yaml => self.below(start),
            _ => self.unless_harmless(start..start + self.bare(rest).trim_end().len()),
        }
    }

    /// The inside of the string that opens at `start`, and the position after it.
    fn quoted(&self, start: usize) -> (Range<usize>, usize) {
        let bytes = self.text.as_bytes();
        let quote = bytes[start];
        let tripled = self.style == Style::Quoted && bytes[start..].starts_with(&[quote; 3]);
        let delimiter = &bytes[start..start + if tripled { 3 } else { 1 }];
        let mut at = start + delimiter.len();
        while at < bytes.len() {
            let doubled = self.style == Style::Yaml && bytes[at..].starts_with(b"''");
            if (quote == b'"' && bytes[at] == b'\\') || (quote == b'\'' && doubled) {
                at += 2;
            } else if bytes[at] == b'\n' && self.line_before(start).any(|byte| byte == b'#') {
                break;
            } else if bytes[at..].starts_with(delimiter) {
                return (start + delimiter.len()..at, at + delimiter.len());
            } else {
                at += 1;
            }
        }
        let end = self.line_end(start);
        (start + delimiter.len()..end, end)
    }

    /// A value without quotes, up to whatever ends it.
    fn bare<'t>(&self, rest: &'t str) -> &'t str {
        let opened = |byte| i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte));
        let in_brackets =
            self.line_before(self.text.len() - rest.len()).map(opened).sum::<i32>() > 0;
        let ends_at = |(at, letter): &(usize, char)| match (self.style, letter) {
            (Style::Line, '\n') => !rest[..*at].ends_with('\\'),
            (_, '\n') => true,
            (Style::Yaml, '#') => *at == 0 || rest[..*at].ends_with(' '),
            (Style::Yaml, ',' | '}' | ']') => {
                in_brackets && (!rest.starts_with("${") || rest[..*at].ends_with('}'))
            }
            (Style::Quoted, ',' | '}' | ']' | ' ' | '"') => true,
            (Style::Xml, '<' | '"') => true,
            (Style::Words, ';' | '\\') => true,
            _ => false,
        };
        &rest[..rest.char_indices().find(ends_at).map_or(rest.len(), |(at, _)| at)]
    }

    /// The scalars of the list that opens at `start`, up to any map or list in it.
    fn listed(&self, start: usize) -> Vec<Range<usize>> {
        let (mut secrets, mut at) = (Vec::new(), start + 1);
        loop {
            let rest = self.text[at..].trim_start_matches([' ', '\t', '\n', ',']);
            let start = self.text.len() - rest.len();
            let (item, end) = match rest.chars().next() {
                Some('"' | '\'') => self.quoted(start),
                None | Some(']' | '[' | '{' | '}') => return secrets,
                Some(_) if self.style != Style::Yaml => return secrets,
                Some(_) => {
                    let end =
                        start + rest.find([',', ']', '[', '{', '}', '\n']).unwrap_or(rest.len());
                    (start..end, end)
                }
            };
            secrets.extend(self.unless_harmless(item));
            at = end;
        }
    }

    /// The lines of the block scalar whose header is at `start`.
    fn block(&self, start: usize) -> Vec<Range<usize>> {
        self.nested_lines(start).map(|(at, line)| at..at + line.trim_end().len()).collect()
    }

    /// A scalar or a list of scalars on the lines below a key. A map has keys of its own.
    fn below(&self, start: usize) -> Vec<Range<usize>> {
        let scalars = self
            .nested_lines(start)
            .take_while(|(_, line)| !line.contains(": ") && !line.trim_end().ends_with(':'));
        let item = |line: &str| line.len() - line.trim_start().trim_start_matches("- ").len();
        let filled = scalars.filter(|(_, line)| !line.trim().is_empty());
        filled.flat_map(|(at, line)| self.value_on_line(at + item(line))).collect()
    }

    fn value_on_line(&self, at: usize) -> Vec<Range<usize>> {
        let line = &self.text[at..self.line_end(at)];
        if line.starts_with(['#', '{', '[', '*', '&', '!']) {
            Vec::new()
        } else {
            self.unless_harmless(at..at + line.len())
        }
    }

    /// The lines after the one at `position` that belong to its key, each with its start.
    fn nested_lines(&self, position: usize) -> impl Iterator<Item = (usize, &str)> {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
        let line_start = self.text[..position].rfind('\n').map_or(0, |at| at + 1);
        let depth = indent(&self.text[line_start..]);
        let mut at = (self.line_end(position) + 1).min(self.text.len());
        let placed = self.text[at..].split_inclusive('\n').map(move |line| {
            at += line.len();
            (at - line.len(), line)
        });
        placed.take_while(move |(_, line)| {
            line.trim().is_empty() || (indent(line) > depth && !line.starts_with("---"))
        })
    }

    /// The text from `at` on, as far as anything looks ahead or back: a long line stays linear.
    fn near(&self, at: usize) -> &str {
        &self.text[at..self.text.floor_char_boundary(at + FURTHEST_LOOK)]
    }

    /// The bytes of the line before `at`, backwards.
    fn line_before(&self, at: usize) -> impl Iterator<Item = u8> {
        self.text[..at].bytes().rev().take(FURTHEST_LOOK).take_while(|&byte| byte != b'\n')
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }

    fn unless_harmless(&self, range: Range<usize>) -> Vec<Range<usize>> {
        if range.len() < FURTHEST_LOOK && HARMLESS.is_match(self.text[range.clone()].trim()) {
            Vec::new()
        } else {
            vec![range]
        }
    }
}
