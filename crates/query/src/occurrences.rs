//! Finds where the repository's text has a word: the search index names the files, and they are read.

use std::sync::Arc;

use roadsign_store::{Content, Field, FileRecord, terms};
use rustc_hash::FxHashSet;

use crate::graph::Graph;
use crate::text::Text;

/// One place that has the text.
#[derive(Debug, Clone, Copy)]
pub struct Occurrence<'t> {
    pub line: u32,
    /// The byte of its line at which it starts.
    pub column: u32,
    /// What stands before it on its line.
    pub before: &'t str,
    /// What stands after it on its line.
    pub after: &'t str,
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The words of a text, as the search index cuts them.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter| !is_word_letter(letter)).filter(|word| !word.is_empty())
}

/// The numbers of the chunks that may have all these whole words, or `None` if the index cannot say.
pub fn chunks_with<'w>(
    graph: &Graph,
    words: impl Iterator<Item = &'w str>,
) -> Option<FxHashSet<u32>> {
    let having = |term: String| {
        let mut numbers = FxHashSet::default();
        for field in [Field::Body, Field::Doc] {
            graph.chunks().postings(field, &term, |number, _, _| _ = numbers.insert(number));
        }
        numbers
    };
    words.filter_map(|word| terms(word).pop()).map(having).reduce(|all, next| &all & &next)
}

/// The files that may have all these whole words on one line, by path.
pub fn files_with<'w>(graph: &Graph, words: impl Iterator<Item = &'w str>) -> Vec<Arc<FileRecord>> {
    let mut files: Vec<_> = match chunks_with(graph, words) {
        Some(numbers) => {
            let keys = numbers.into_iter().map(|number| graph.chunks().chunk(number).file);
            keys.collect::<FxHashSet<_>>().into_iter().filter_map(|key| graph.file(key)).collect()
        }
        None => graph.files().to_vec(),
    };
    files.retain(|file| file.content != Content::PathOnly && file.skipped.is_none());
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

/// Each place where `text` has `word`, and no letter goes on from either end of it.
pub fn of_word<'t>(text: &'t Text, word: &'t str) -> impl Iterator<Item = Occurrence<'t>> {
    text.find(word).filter(move |found| is_whole(found.before, word, found.after))
}

/// Whether a line has `word` as a whole word.
pub fn has_word(line: &str, word: &str) -> bool {
    line.match_indices(word).any(|(at, _)| is_whole(&line[..at], word, &line[at + word.len()..]))
}

fn is_whole(before: &str, word: &str, after: &str) -> bool {
    !(word.starts_with(is_word_letter) && before.ends_with(is_word_letter)
        || word.ends_with(is_word_letter) && after.starts_with(is_word_letter))
}
