//! ERB templates: all but their Ruby is made blank, so every line keeps its number.

use roadsign_facts::FileFacts;
use roadsign_model::Language;

use super::{GRAMMAR, Ruby};
use crate::Refusal;
use crate::lowering::extract_parts;
use crate::lowering::repair::blank;
use crate::syntax::Reader;

pub(crate) fn facts(reader: &mut Reader, text: &str) -> Result<FileFacts, Refusal> {
    extract_parts::<Ruby>(reader, &GRAMMAR, Language::Ruby, text, &code(text), |_| {})
}

/// The Ruby of a template, with a semicolon after each piece.
pub(crate) fn code(text: &str) -> Vec<u8> {
    let (mut code, mut at) = (text.as_bytes().to_vec(), 0);
    blank(&mut code);
    while let Some((start, end)) = next_tag(text, at) {
        let piece = &text[start..end];
        let kept = piece.trim_start_matches(['=', '-']);
        let (from, kept) = (end - kept.len(), kept.trim_end_matches('-'));
        // A comment would hide the tags after it on its line.
        let is_comment = kept.trim_start().starts_with('#') && !kept.contains('\n');
        if !piece.starts_with(['#', '%']) && !is_comment {
            code[from..from + kept.len()].copy_from_slice(kept.as_bytes());
            code[end] = b';';
        }
        at = end;
    }
    code
}

/// Where the inside of the next tag starts and ends.
fn next_tag(text: &str, from: usize) -> Option<(usize, usize)> {
    let start = from + text[from..].find("<%")? + 2;
    Some((start, start + text[start..].find("%>")?))
}
