//! Inverts chunks in memory, and hands the result to tantivy's serializer.
//!
//! tantivy's own indexer hashes and compares the text of every token, which costs a third as much
//! as parsing the file. Here a token is a number that is appended to one flat vector.

use roadsign_model::FileKey;
use tantivy::directory::RamDirectory;
use tantivy::index::SegmentComponent;
use tantivy::postings::InvertedIndexSerializer;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Directory, Index, IndexSettings, TantivyDocument};

use super::segment::{Segment, Span, for_each_posting, only_segment};

use super::vocabulary::{Vocabulary, split_key, term_key};
use super::{ChunkText, FIELDS, Row, TERMS};
use crate::database::Database;
use crate::{Error, Result};

/// The postings at which a segment is written out and the next begun. Each takes 8 bytes.
const MOST_POSTINGS: usize = 2 << 20;
const FEW_POSTINGS: usize = 1 << 16;

/// A posting keeps how often its chunk has the term in these bits, and its chunk in the rest.
const FREQUENCY_BITS: u32 = 8;
const MOST_FREQUENT: u32 = (1 << FREQUENCY_BITS) - 1;

/// A segment in the making. A slot is a term in a field.
#[derive(Default)]
pub struct Builder {
    vocabulary: Vocabulary,
    postings: Postings,
    spans: Vec<Span>,
    table: Vec<u8>,
}

#[derive(Default)]
struct Postings {
    /// Each slot's postings are in the order of their chunks.
    all: Vec<(u32, u32)>,
    /// For each slot, how many postings it has and where the last one ends in `all`.
    slots: Vec<(u32, u32)>,
}

impl Postings {
    /// Adds to a slot's frequency in a chunk, whose postings start at `start`.
    #[inline]
    fn add(&mut self, term: u32, field: usize, chunk: u32, frequency: u32, start: usize) {
        let slot = term as usize * FIELDS + field;
        if slot >= self.slots.len() {
            self.slots.resize(slot + FIELDS, (0, 0));
        }
        let (count, end) = &mut self.slots[slot];
        if *end as usize > start {
            let posting = &mut self.all[*end as usize - 1].1;
            *posting += frequency.min(MOST_FREQUENT - (*posting & MOST_FREQUENT));
        } else {
            self.all.push((slot as u32, chunk << FREQUENCY_BITS | frequency));
            (*count, *end) = (*count + 1, self.all.len() as u32);
        }
    }

    /// Returns the postings grouped by slot, and leaves each slot's end pointing into them.
    fn group(&mut self) -> Vec<u32> {
        let mut total = 0;
        for (count, end) in &mut self.slots {
            (*end, total) = (total, total + *count);
        }
        let mut grouped = vec![0; total as usize];
        for (slot, posting) in std::mem::take(&mut self.all) {
            let end = &mut self.slots[slot as usize].1;
            grouped[*end as usize] = posting;
            *end += 1;
        }
        grouped
    }
}

impl Builder {
    pub fn is_full(&self) -> bool {
        self.postings.all.len() + self.next_chunk() as usize >= MOST_POSTINGS
    }

    fn next_chunk(&self) -> u32 {
        (self.table.len() / Row::SIZE) as u32
    }

    pub fn add(&mut self, file: FileKey, chunks: &[ChunkText<'_>]) {
        // What has come this far is a build. Untouched room costs nothing, and moving does.
        if (FEW_POSTINGS..MOST_POSTINGS).contains(&self.postings.all.capacity()) {
            self.postings.all.reserve_exact(MOST_POSTINGS);
        }
        for ChunkText { chunk, pieces } in chunks {
            let (number, start) = (self.next_chunk(), self.postings.all.len());
            let mut lengths = [0; FIELDS];
            for &(field, text) in pieces {
                let terms = self.vocabulary.terms_in(text);
                lengths[field as usize] += terms.len() as u32;
                for &term in terms {
                    self.postings.add(term, field as usize, number, 1, start);
                }
            }
            self.table.extend(Row::new(*chunk, lengths).0);
        }
        self.spans.push(Span { file, chunks: chunks.len() as u32, live: true });
    }

    /// Adds the live chunks of a stored segment.
    pub fn add_live(&mut self, database: &Database, segment: &Segment) -> Result<()> {
        let table = segment.table(database)?;
        let renumber = |(row, live): (&[u8], bool)| {
            let number = live.then(|| self.next_chunk())?;
            self.table.extend(row);
            Some(number)
        };
        let numbers: Vec<_> =
            table.chunks(Row::SIZE).zip(segment.liveness()).map(renumber).collect();
        self.spans.extend(segment.spans.iter().filter(|span| span.live));

        let stored = segment.open_whole(database)?;
        let mut terms = stored.terms().stream().map_err(Error::damaged)?;
        while let Some((key, place)) = terms.next() {
            let (hash, field) = split_key(key);
            let term = self.vocabulary.number(hash);
            let blocks =
                stored.read_block_postings_from_terminfo(place, IndexRecordOption::WithFreqs);
            for_each_posting(blocks.map_err(Error::damaged)?, |chunk, frequency| {
                if let Some(number) = numbers[chunk as usize] {
                    self.postings.add(term, field, number, frequency, self.postings.all.len());
                }
            });
        }
        Ok(())
    }

    /// Stores the segment under `id`.
    pub fn write(mut self, database: &Database, id: u32) -> Result<Segment> {
        let index = empty_index()?;
        let segment = only_segment(&index)?;
        for part in
            [SegmentComponent::Terms, SegmentComponent::Postings, SegmentComponent::Positions]
        {
            index.directory().delete(&segment.relative_path(part)).map_err(Error::damaged)?;
        }
        let serializer = InvertedIndexSerializer::open(&segment)?;
        serialize(serializer, self.vocabulary.into_terms(), &mut self.postings)
            .map_err(Error::damaged)?;
        Segment::write(database, id, self.spans, self.table, &index)
    }
}

/// An index in memory with one segment of no documents, whose inverted index is then replaced.
fn empty_index() -> Result<Index> {
    const LEAST_MEMORY: usize = 1 << 16;
    let indexing = TextFieldIndexing::default()
        .set_index_option(IndexRecordOption::WithFreqs)
        .set_fieldnorms(false);
    let mut schema = Schema::builder();
    schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
    let settings =
        IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() };
    let builder = Index::builder().schema(schema.build()).settings(settings);
    Ok(builder
        .single_segment_index_writer::<TantivyDocument>(RamDirectory::create(), LEAST_MEMORY)?
        .finalize()?)
}

fn serialize(
    mut serializer: InvertedIndexSerializer,
    terms: Vec<(u64, u32)>,
    postings: &mut Postings,
) -> std::io::Result<()> {
    let grouped = postings.group();
    let mut writer = serializer.new_field(TERMS, grouped.len() as u64, None)?;
    for (hash, term) in terms {
        let slots = postings.slots.iter().skip(term as usize * FIELDS).take(FIELDS);
        for (field, &(count, end)) in slots.enumerate().filter(|(_, slot)| slot.0 > 0) {
            writer.new_term(&term_key(hash, field), count, true)?;
            for posting in &grouped[(end - count) as usize..end as usize] {
                writer.write_doc(posting >> FREQUENCY_BITS, posting & MOST_FREQUENT, &[]);
            }
            writer.close_term()?;
        }
    }
    writer.close()?;
    serializer.close()
}
