//! The search index: tantivy segments, kept as pages in the same file as the graph.
//!
//! Each worker thread builds a segment of its own, with no queue between them. A segment never
//! changes: a file's chunks die by a mark in the catalog, and merges drop them later. Scoring is
//! left to the caller, because tantivy's counts dead chunks, so that an updated index would rank
//! unlike a fresh one.

mod builder;
mod reader;
mod segment;
mod tokenizer;
mod vocabulary;
mod writer;

use roadsign_model::{FileKey, NodeId};
use tantivy::fieldnorm::FieldNormReader;

pub use reader::{Chunks, OpenSegments};
pub use tokenizer::terms;
pub use writer::ChunkWriter;

roadsign_model::words! {
    /// A searchable part of a chunk.
    Field {
        /// The symbol's own name, or the name of a file.
        Name = "name",
        /// The names of the symbols around it, and the path.
        Context = "context",
        /// Its doc comment.
        Doc = "doc",
        /// The rest of its text.
        Body = "body",
    }
}

const FIELDS: usize = Field::ALL.len();

/// The one field of tantivy's schema. Ours are told apart in the key of each term.
const TERMS: tantivy::schema::Field = tantivy::schema::Field::from_field_id(0);

/// A range of lines that search can return.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chunk {
    /// Its file.
    pub file: FileKey,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// The symbol that it is, or is part of. A file that is not source has none.
    pub symbol: Option<NodeId>,
    /// Whether it is test code.
    pub test: bool,
    /// Whether a tool wrote it.
    pub generated: bool,
}

/// A chunk and the text to index for it. The text is not stored.
pub struct ChunkText<'a> {
    /// The chunk.
    pub chunk: Chunk,
    /// Its text, in any number of pieces for each field.
    pub pieces: Vec<(Field, &'a str)>,
}

/// A chunk as a segment's table holds it, followed by the length of each field in one byte.
#[derive(Clone, Copy)]
struct Row([u8; Self::SIZE]);

impl Row {
    const CHUNK_SIZE: usize = 16;
    const SIZE: usize = Self::CHUNK_SIZE + FIELDS;

    fn new(chunk: Chunk, lengths: [u32; FIELDS]) -> Self {
        let id = chunk.symbol.unwrap_or(NodeId::module(chunk.file)).sort_key();
        let marks = [chunk.symbol.is_some(), chunk.test, chunk.generated];
        let marked = marks.into_iter().fold(id, |bits, mark| bits << 1 | u64::from(mark));
        let lines = u64::from(chunk.line) << 32 | u64::from(chunk.end_line);
        let mut row = [0; Self::SIZE];
        let (packed, rest) = row.split_at_mut(Self::CHUNK_SIZE);
        packed.copy_from_slice([marked, lines].map(u64::to_le_bytes).as_flattened());
        rest.copy_from_slice(&lengths.map(FieldNormReader::fieldnorm_to_id));
        Self(row)
    }

    fn of(table: &[u8], number: u32) -> Self {
        Self(table.as_chunks().0[number as usize])
    }

    fn chunk(&self) -> Chunk {
        let [marked, lines] = [0, 1].map(|at| u64::from_le_bytes(self.0.as_chunks().0[at]));
        let id = NodeId::from_sort_key(marked >> 3);
        Chunk {
            file: id.file(),
            line: (lines >> 32) as u32,
            end_line: lines as u32,
            symbol: (marked & 4 != 0).then_some(id),
            test: marked & 2 != 0,
            generated: marked & 1 != 0,
        }
    }

    fn length(&self, field: Field) -> u32 {
        FieldNormReader::id_to_fieldnorm(self.0[Self::CHUNK_SIZE + field as usize])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::{Journal, Store};

    /// The postings must be those of the latest texts through every merge and rewrite.
    #[test]
    fn postings_follow_edits_through_merges() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(&folder.path().join("index.db"));
        store.create(Journal::WriteAhead).unwrap().commit().unwrap();
        let mut expected = BTreeMap::new();
        for turn in 1..60_u32 {
            let (file, repeats) = (FileKey(turn * turn % 11), turn % 4);
            let text = format!("{} and turn{turn}", "retryOrders ".repeat(repeats as usize));
            let chunk = |line| ChunkText {
                chunk: Chunk {
                    file,
                    line,
                    end_line: turn,
                    symbol: None,
                    test: true,
                    generated: false,
                },
                pieces: vec![(Field::Body, text.as_str()), (Field::Name, "other")],
            };
            let chunks: Vec<_> = (0..turn * 7 % 200).map(chunk).collect();
            let transaction = store.begin().unwrap();
            transaction.put_chunks(file, &chunks).unwrap();
            transaction.commit().unwrap();
            expected.retain(|&(each, _), _| each != file);
            let matching = chunks.iter().filter(|_| repeats > 0).map(|it| it.chunk);
            expected.extend(matching.map(|it| ((file, it.line), (it, repeats, 3 * repeats + 2))));

            let (snapshot, mut found) = (store.snapshot().unwrap(), BTreeMap::new());
            snapshot.chunks().postings(Field::Name, "retri", |_, _, _| panic!("another field"));
            snapshot.chunks().postings(Field::Body, "retri", |number, frequency, length| {
                let chunk = snapshot.chunks().chunk(number);
                assert!(
                    found.insert((chunk.file, chunk.line), (chunk, frequency, length)).is_none()
                );
            });
            assert_eq!(found, expected, "turn {turn}");
        }
    }
}
