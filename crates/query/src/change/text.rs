//! What a line of code says of a name, where the graph has no edge to tell.

use std::ops::RangeInclusive;

use roadsign_model::Lines;

use crate::text::Text;

/// The most lines that one import statement is taken to have.
const LONGEST_IMPORT: u32 = 200;

/// The verb and the segments of a route's or a sender's name.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split([' ', '/']).filter(|word| !word.is_empty())
}

pub fn lines_of<'t>(text: &'t Text, ranges: &'t [Lines]) -> impl Iterator<Item = &'t str> {
    ranges.iter().flat_map(|lines| lines.first..=lines.last).map(|number| text.line(number))
}

/// The lines of the import statement that starts at `line`.
pub fn statement_around(text: &Text, line: u32) -> RangeInclusive<u32> {
    let mut depth = 0;
    let last = (line..line + LONGEST_IMPORT).find(|&number| {
        let code = text.line(number);
        depth += code.matches(['(', '{']).count() as i64 - code.matches([')', '}']).count() as i64;
        depth <= 0
    });
    line..=last.unwrap_or(line)
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The text before and after each place where `word` stands whole.
fn around<'a>(line: &'a str, word: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let places = line.match_indices(word).map(|(at, _)| (&line[..at], &line[at + word.len()..]));
    places.filter(|(before, after)| {
        !before.ends_with(is_word_letter) && !after.starts_with(is_word_letter)
    })
}

pub fn has_word(line: &str, word: &str) -> bool {
    around(line, word).next().is_some()
}

/// The same, outside comments and plain strings.
fn in_code<'a>(line: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    around(line, name).filter(|(before, _)| {
        let is_comment = ["# ", "//", "/*"].iter().any(|mark| before.contains(mark))
            || before.trim_start().starts_with("* ");
        !is_comment && before.matches(['"', '\'']).count() % 2 == 0
    })
}

pub fn names(line: &str, name: &str) -> bool {
    in_code(line, name).next().is_some()
}

/// Whether a line may declare or import a name: it does more than call it or read a member.
pub fn supplies(line: &str, name: &str) -> bool {
    in_code(line, name).any(|(before, after)| {
        let is_import = line.trim_start().starts_with("import ");
        is_import || !before.ends_with('.') && !after.starts_with(['(', '.'])
    })
}

/// Whether a line of an import takes a name from the module, and does not just give one.
pub fn takes(line: &str, name: &str) -> bool {
    in_code(line, name).any(|(before, after)| {
        let is_path = after.starts_with(['.', ':']) || after.trim_start().starts_with("import ");
        let is_default =
            after.starts_with(" from") || before.trim() == "import" && after.starts_with(',');
        !before.ends_with(" as ") && !is_path && !is_default && !after.trim_start().starts_with('=')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_names_a_symbol() {
        for line in ["x = total(1)", "prices.total()", "f(...total)", "import a.b.total;"] {
            assert!(names(line, "total"), "{line}");
        }
        for line in ["subtotal()", "  # total", "print('total')", "f() // total", " * total"] {
            assert!(!names(line, "total"), "{line}");
        }
    }

    #[test]
    fn an_import_takes_only_the_names_that_the_module_must_have() {
        for line in ["from a import total", "import { total as sum } from './a'", "  total,"] {
            assert!(takes(line, "total"), "{line}");
        }
        for line in [
            "from total import x",
            "from a import sum as total",
            "import total from './a'",
            "import total, { x } from './a'",
            "const total = require('./a')",
        ] {
            assert!(!takes(line, "total"), "{line}");
        }
    }
}
