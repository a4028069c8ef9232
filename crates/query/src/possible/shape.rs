//! Judges a name that no front end took as one, by the kind of file and by what stands around it.

use roadsign_model::PossibleReason as Reason;
use roadsign_model::mentions::{Mentions, Omission};
use roadsign_store::{Content, FileRecord};

use super::target::{Reach, Target};
use super::{Purpose, Verdict};
use crate::occurrences::{Occurrence, is_word_letter, words};

const TEMPLATES: &str = "html htm xhtml jinja jinja2 j2 tmpl tpl gohtml gotmpl templ hbs handlebars \
    mustache ejs erb haml slim pug jade njk liquid twig jsp jspx ftl ftlh vm cshtml mdx mako tera";
const DOCUMENTS: &str =
    "md markdown rst adoc asciidoc txt tex org css scss sass less styl patch diff";
/// Markup that HTML itself gives a meaning, so that a word in it is no code.
const PLAIN_ATTRIBUTES: &str =
    "class id name type for href src style title alt placeholder value role rel";
const QUOTES: [char; 3] = ['"', '\'', '`'];

#[derive(PartialEq, Eq)]
enum Kind {
    Source,
    UnreadSource,
    Template,
    Document,
    Configuration,
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|each| each.eq_ignore_ascii_case(word))
}

fn kind_of(file: &FileRecord) -> Kind {
    let name = file.path.rsplit('/').next().unwrap_or(&file.path);
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    let is_template = file.path.split('/').any(|folder| folder == "templates");
    match extension {
        _ if file.omissions.iter().any(|it| matches!(it, Omission::Language(_))) => {
            Kind::UnreadSource
        }
        Some(extension) if is_listed(TEMPLATES, extension) => Kind::Template,
        _ if name.contains(".blade.") => Kind::Template,
        _ if file.content == Content::Source => Kind::Source,
        _ if is_template && file.content == Content::Text => Kind::Template,
        Some(extension) if is_listed(DOCUMENTS, extension) => Kind::Document,
        None if is_listed("LICENSE COPYING NOTICE AUTHORS README CHANGELOG", name) => {
            Kind::Document
        }
        _ => Kind::Configuration,
    }
}

/// Whether a word is in a comment or a document, which no rename must change.
pub fn is_remark(file: &FileRecord, mentions: &Mentions, found: &Occurrence) -> bool {
    let opens = |marks: &[&str]| marks.iter().any(|it| found.before.trim_start().starts_with(it));
    match kind_of(file) {
        Kind::Source => {
            mentions.written.is_comment((found.line, found.column))
                || mentions.docstrings.iter().any(|doc| (doc.0..=doc.1).contains(&found.line))
        }
        Kind::UnreadSource => opens(&["//", "/*", "* ", "# ", "-- "]),
        Kind::Configuration => opens(&["#", "//", "<!--", "-- "]),
        Kind::Template => opens(&["<!--", "{#"]),
        Kind::Document => true,
    }
}

/// Where a word that names no symbol stands.
pub fn of_bare_word(file: &FileRecord, mentions: &Mentions, found: &Occurrence) -> Verdict {
    match kind_of(file) {
        _ if is_remark(file, mentions, found) => (Reason::Comment, 0),
        Kind::Source if is_quoted(found) => (Reason::String, 60),
        Kind::Source => (Reason::NoSymbol, 70),
        Kind::UnreadSource => (Reason::UnreadLanguage, 70),
        Kind::Template => (Reason::Template, 50),
        Kind::Configuration | Kind::Document => (Reason::Configuration, 50),
    }
}

/// Why a word that is no remark may mean the target, unless its place rules that out.
pub fn of(
    file: &FileRecord,
    target: &Target,
    found: &Occurrence,
    purpose: Purpose,
) -> Option<Verdict> {
    let is_called = found.after.starts_with('(');
    let is_member = found.before.ends_with('.') || found.before.ends_with("->");
    let (reason, likelihood) = match kind_of(file) {
        _ if target.reach == Reach::Local && file.key != target.file.key => return None,
        Kind::UnreadSource => (Reason::UnreadLanguage, if is_called { Some(30) } else { Some(20) }),
        Kind::Template => (Reason::Template, is_in_markup_code(found).then_some(50)),
        Kind::Source if is_in_module_path(target, found) => return None,
        Kind::Source if is_quoted(found) && !is_in_interpolation(found) => {
            (Reason::String, is_whole_value(found).then_some(25))
        }
        Kind::Source => {
            let is_code = is_called || is_member || is_in_markup_code(found) || is_alone(found);
            (Reason::UnreadCode, (is_code && target.shares_language(file)).then_some(50))
        }
        Kind::Configuration | Kind::Document => {
            (Reason::Configuration, is_whole_value(found).then_some(20))
        }
    };
    // A rename must also look at prose and keys, which cannot run anything.
    let likelihood = likelihood.or((purpose == Purpose::Rename).then_some(0))?;
    Some((reason, likelihood))
}

/// Those of a line's occurrences that may be no name, where the front end took so many as names.
/// It is known how many it took and not which, but it takes none from a string.
pub fn not_taken<'a, 't>(all: &[&'a Occurrence<'t>], taken: usize) -> Vec<&'a Occurrence<'t>> {
    let quoted: Vec<_> = all.iter().copied().filter(|found| is_quoted(found)).collect();
    match all.len().saturating_sub(taken) {
        0 => Vec::new(),
        left if quoted.len() >= left => quoted,
        _ => all.to_vec(),
    }
}

/// Whether a word of source is the name in `</Name>` or `</Group.Name>`.
pub fn is_closing_tag(file: &FileRecord, found: &Occurrence) -> bool {
    let start = found.before.trim_end_matches(|letter| is_word_letter(letter) || letter == '.');
    file.content == Content::Source && start.ends_with("</") && found.after.starts_with(['>', '.'])
}

fn is_quoted(found: &Occurrence) -> bool {
    QUOTES.iter().any(|&quote| found.before.matches(quote).count() % 2 == 1)
}

/// Whether a string holds code at this place, as an inline template does.
fn is_in_interpolation(found: &Occurrence) -> bool {
    let inside = found.before.rsplit(QUOTES).next().unwrap_or(found.before);
    inside.rfind("{{") > inside.rfind("}}") || found.after.starts_with('(')
}

/// Whether the line holds nothing but this word, as in a list of a macro's arguments.
fn is_alone(found: &Occurrence) -> bool {
    words(found.before).chain(words(found.after)).next().is_none()
}

/// Whether the word is a whole string or value, or the end of a dotted path that is one.
fn is_whole_value(found: &Occurrence) -> bool {
    let before = found.before.trim_end_matches(|it| is_word_letter(it) || ".:#@/".contains(it));
    let (is_quoted, rest) = match found.after.strip_prefix(QUOTES) {
        Some(rest) => (true, rest.trim_start()),
        None => (false, found.after.trim_start()),
    };
    let is_key = rest.starts_with([':', '=']) && !rest.starts_with("==");
    let is_index = before.trim_end_matches(QUOTES).ends_with('[')
        && rest.starts_with(']')
        && !rest.starts_with("](");
    let is_indexed =
        is_index && before.trim_end_matches(QUOTES).trim_end_matches('[').ends_with(is_word_letter);
    let is_file = found.before.ends_with('/');
    let starts = match is_quoted {
        true => before.ends_with(QUOTES),
        false => {
            before.len() < found.before.len()
                || before.trim_end().ends_with([':', '=', '-', '>', '[', ','])
        }
    };
    let ends = is_quoted || rest.is_empty() || rest.starts_with(['(', '<', ',', ']', '#']);
    starts && ends && !is_key && !is_indexed && !is_file
}

/// Whether the word is a folder or a module on the path of an import, and so not the symbol.
fn is_in_module_path(target: &Target, found: &Occurrence) -> bool {
    let first = words(found.before).next();
    let is_import = matches!(first, Some("import" | "from" | "use" | "package" | "export" | "pub"));
    let is_on_path = found.before.ends_with('/')
        || found.after.starts_with(['/', '.'])
        || found.after.starts_with("::")
        || found.after.starts_with(" import ");
    let may_be_a_type = target.word.starts_with(char::is_uppercase) && !is_quoted(found);
    is_import && is_on_path && !may_be_a_type && !crate::graph::is_module(target.id)
}

fn is_between(found: &Occurrence, open: &str, close: &str) -> bool {
    found.before.rfind(open) > found.before.rfind(close)
}

/// Whether a word of a template is in an expression, a tag's name or a directive.
fn is_in_markup_code(found: &Occurrence) -> bool {
    let is_in_attribute = || {
        let (start, _) =
            found.before.rsplit_once("=\"").filter(|(_, value)| !value.contains('"'))?;
        start.split_whitespace().next_back().filter(|name| !is_listed(PLAIN_ATTRIBUTES, name))
    };
    let is_directive = |name: &str| !name.starts_with("data-") && !name.starts_with("aria-");
    is_between(found, "{", "}")
        || is_between(found, "<%", "%>")
        || found.after.starts_with('(')
        || found.before.ends_with('<') && found.after.starts_with([' ', '>', '/'])
        || found.before.strip_suffix('.').is_some_and(|it| it.ends_with(is_word_letter))
        || is_in_attribute().is_some_and(is_directive)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(line: &str) -> Occurrence<'_> {
        let (before, after) = line.rsplit_once("glaze").unwrap();
        Occurrence { line: 1, column: before.len() as u32, before, after }
    }

    #[test]
    fn a_whole_value_can_name_a_symbol_and_prose_or_a_key_cannot() {
        for line in [
            r#"getattr(pot, "glaze")"#,
            r#"patch("kiln.pots.glaze")"#,
            r#"pot["glaze"]()"#,
            r#"__all__ = ["glaze"]"#,
            "  run: glaze",
            "entry = kiln.pots:glaze",
            "  - glaze",
        ] {
            assert!(is_whole_value(&around(line)), "{line}");
        }
        for line in [
            r#"say("we glaze pots")"#,
            r#"{"glaze": 1}"#,
            r#"row["glaze"]"#,
            "glaze: true",
            "'/a/glaze'",
        ] {
            assert!(!is_whole_value(&around(line)), "{line}");
        }
    }

    #[test]
    fn only_a_templates_code_can_name_a_symbol() {
        for line in ["{{ pot.glaze }}", "{% if glaze %}", r#"<b @click="glaze">"#, "<%= glaze %>"] {
            assert!(is_in_markup_code(&around(line)), "{line}");
        }
        for line in ["<p>We glaze pots</p>", r#"<b class="big glaze">"#, "{{ a }} glaze"] {
            assert!(!is_in_markup_code(&around(line)), "{line}");
        }
    }
}
