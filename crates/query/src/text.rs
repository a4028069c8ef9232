//! A file's text by line, and the short forms of it that answers quote.

use roadsign_model::Lines;

use crate::occurrences::Occurrence;

/// The most characters of a quoted line.
const LONGEST_QUOTE: usize = 160;
/// The most characters of a statement that is joined from several lines.
const LONGEST_JOINED: usize = 100;
/// The most characters of a line in a listing of source.
const LONGEST_LINE: usize = 400;
const LONGEST_SIGNATURE: usize = 300;
const LONGEST_DOC: usize = 600;

/// A file's text.
pub struct Text {
    text: String,
    /// Where each line starts.
    starts: Vec<usize>,
}

impl Text {
    pub fn new(text: String) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self { starts: std::iter::once(0).chain(breaks).collect(), text }
    }

    /// The bytes that it takes in memory.
    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(self.starts.as_slice())
    }

    /// A line without its break. One that the file does not have is empty.
    pub fn line(&self, number: u32) -> &str {
        let Some(&start) = self.starts.get((number as usize).wrapping_sub(1)) else { return "" };
        let end = self.starts.get(number as usize).copied().unwrap_or(self.text.len());
        self.text[start..end].trim_end()
    }

    /// All from the start of a line on.
    pub fn starting_at(&self, number: u32) -> &str {
        self.starts.get((number as usize).wrapping_sub(1)).map_or("", |&start| &self.text[start..])
    }

    /// A line without its indent, and cut if it is long.
    pub fn quote(&self, number: u32) -> String {
        shortened(self.line(number).trim_start(), LONGEST_QUOTE)
    }

    /// Like [`Self::quote`], but a long line is cut so that it still shows `wanted`.
    pub fn quote_around(&self, number: u32, wanted: &str) -> String {
        const LEAD: usize = 60;
        let line = self.line(number).trim_start();
        match line.find(wanted).filter(|at| at + wanted.len() > LONGEST_QUOTE && *at > LEAD) {
            Some(at) => format!(
                "…{}",
                shortened(&line[line.floor_char_boundary(at - LEAD)..], LONGEST_QUOTE - 2)
            ),
            None => self.quote(number),
        }
    }

    /// Each place that has `wanted`, in order. No more of a long line is handed on than is telling.
    pub fn find<'t>(&'t self, wanted: &'t str) -> impl Iterator<Item = Occurrence<'t>> {
        const CONTEXT: usize = 400;
        let text = &self.text;
        memchr::memmem::find_iter(text.as_bytes(), wanted).map(move |at| {
            let (line, end) =
                (self.starts.partition_point(|&start| start <= at), at + wanted.len());
            let start = self.starts[line - 1];
            let after = &text[end..text.floor_char_boundary(end + CONTEXT)];
            Occurrence {
                line: line as u32,
                column: (at - start) as u32,
                before: &text[text.floor_char_boundary(at.saturating_sub(CONTEXT)).max(start)..at],
                after: after.split('\n').next().unwrap_or(after).trim_end(),
            }
        })
    }

    /// Like [`Self::quote`], but a line that only opens a call runs on into its arguments.
    pub fn quote_statement(&self, number: u32) -> String {
        const MOST_LINES: u32 = 6;
        let mut quote = self.quote(number);
        if !quote.ends_with('(') || quote.len() >= LONGEST_JOINED {
            return quote;
        }
        for next in (number + 1..number + MOST_LINES).map(|line| self.line(line).trim()) {
            if quote.matches('(').count() <= quote.matches(')').count() {
                break;
            }
            join(&mut quote, next);
        }
        shortened(&quote, LONGEST_JOINED)
    }

    /// Lines as they are written, each with its break.
    pub fn listing(&self, numbers: impl Iterator<Item = u32>) -> String {
        numbers.map(|number| shortened(self.line(number), LONGEST_LINE) + "\n").collect()
    }

    /// A declaration on one line, without the mark that opens its body.
    pub fn signature(&self, lines: Lines) -> String {
        let mut signature = String::new();
        for number in (lines.first..=lines.last).take(LONGEST_SIGNATURE) {
            join(&mut signature, self.line(number).trim());
        }
        shortened(signature.trim_end_matches(['{', ':', ' ']), LONGEST_SIGNATURE)
    }

    /// The start of a doc comment, without its comment marks.
    pub fn doc(&self, lines: Lines) -> String {
        let prose = |number| {
            let line = self.line(number).trim().trim_end_matches("*/");
            let line = line.trim_start_matches("r\"\"\"").trim_start_matches(['/', '*', '!', '#']);
            let quotes = ["\"\"\"", "'''"].into_iter();
            quotes
                .fold(line, |line, mark| line.trim_start_matches(mark).trim_end_matches(mark))
                .trim()
        };
        let lines: Vec<_> = (lines.first..=lines.last).take(LONGEST_DOC).map(prose).collect();
        shortened(lines.join("\n").trim(), LONGEST_DOC)
    }
}

/// Appends a line as if the statement had been written on one.
fn join(statement: &mut String, line: &str) {
    if line.starts_with(')') {
        statement.truncate(statement.trim_end_matches(',').len());
    } else if !statement.is_empty() && !statement.ends_with('(') {
        statement.push(' ');
    }
    statement.push_str(line);
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Text {
        Text::new(text.to_owned())
    }

    #[test]
    fn lines_outside_the_file_are_empty() {
        let text = text("one\r\n  two");
        assert_eq!([0, 1, 2, 3].map(|number| text.line(number)), ["", "one", "  two", ""]);
    }

    #[test]
    fn a_wrapped_declaration_is_joined() {
        let text = text("def f(\n    a,\n    b,\n) -> int:\n    pass\n");
        assert_eq!(text.signature(Lines { first: 1, last: 4 }), "def f(a, b) -> int");
        assert_eq!(text.quote_statement(1), "def f(a, b) -> int:");
    }

    #[test]
    fn a_doc_loses_its_marks() {
        let lines = Lines { first: 1, last: 3 };
        assert_eq!(text("/**\n * Adds up.\n */").doc(lines), "Adds up.");
        assert_eq!(text("    \"\"\"Adds\n    up.\n    \"\"\"").doc(lines), "Adds\nup.");
    }

    #[test]
    fn a_long_line_is_cut_between_characters() {
        assert_eq!(text(&"é".repeat(500)).quote(1).chars().count(), LONGEST_QUOTE + 1);
    }
}
