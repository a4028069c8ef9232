//! Finds tables and settings, and the code that reads and writes them.
//!
//! Each file gives [`Notes`], a source file as it is linked. [`assemble`] joins all notes by name.
//! No value depends on a caller here, so none of this needs the service analysis.
//!
//! Invariant: no I/O, and other files are read only through the evaluator, which records it.

mod assemble;
mod notes;
mod rules;
mod settings;
mod source;
mod tables;

pub use assemble::{Layer, assemble};
pub use notes::Notes;
use roadsign_facts::config::ConfigFile;
use roadsign_link::{Evaluator, FileId, Linked, is_test_path};

use crate::source::Source;

/// The notes of a file that `ev` has just linked. The queries that cannot be read join the
/// unresolved sites of its graph.
pub fn of_source(ev: &mut Evaluator<'_>, file: FileId, linked: &mut Linked) -> Notes {
    let mut source = Source::new(ev, file);
    tables::note(&mut source);
    settings::note(&mut source);
    source.note_uses_of_constants(&linked.references);
    linked.fragment.unresolved.append(&mut source.unread);
    source.notes
}

/// The notes of any other file: a schema, a mapper or configuration.
pub fn of_text(path: &str, text: &str, config: Option<&ConfigFile>) -> Notes {
    let mut notes = Notes::new(path, is_test_path(path));
    tables::schemas::note(path, text, &mut notes);
    for document in config.iter().flat_map(|it| &it.documents) {
        settings::assigned::note(path, document, &mut notes.assignments);
    }
    notes
}
