//! Reads the changed files in parallel: each becomes a record, chunks, and facts or settings.

use rayon::prelude::*;
use roadsign_data::Notes;
use roadsign_extract::{
    Dialect, Extractor, FileClass, classify, config, is_minified, may_shape_the_graph,
    unread_language,
};
use roadsign_facts::FileFacts;
use roadsign_link::{changed_keys, is_generated_path, is_test_path};
use roadsign_model::mentions::Omission;
use roadsign_model::{FileKey, Language, Problem};
use roadsign_services::changed_with_file;
use roadsign_store::{CallCounts, Content, FileRecord, Shelf};

use super::changes::Changes;
use super::plan::Task;
use super::project::Parsed;
use super::{Update, chunking};
use crate::observer::Progress;
use crate::panics::guarded;
use crate::tree::Contents;
use crate::{Phase, Result, reading};

const MINIFIED: &str = "minified";

/// What became of one file. There is one for every file of a first build, so it is kept small.
pub struct Outcome {
    pub path: String,
    pub key: FileKey,
    /// The hash of what it holds; none if it is gone.
    pub hash: Option<u64>,
    /// Whether that differs from what was stored.
    pub changed: bool,
    /// Whether it could not be read for a cause that may pass by itself.
    pub try_again: bool,
    /// The key of the facts that it had.
    pub old_facts: Option<u64>,
    /// What others may have read of it that has changed, if anything has.
    pub changes: Option<Box<Changes>>,
    /// Whether what it says to the whole project has changed.
    pub new_to_project: bool,
    /// The language and package that it had, if it was source.
    old_package: Option<(Language, Box<str>)>,
    /// Its new facts, until linking takes them.
    pub facts: Option<Box<FileFacts>>,
    /// The record of a source file, which linking completes and stores.
    pub record: Option<Box<FileRecord>>,
    /// The record of any other file, until it is stored with the rest.
    finished: Option<Box<FileRecord>>,
}

impl Outcome {
    fn new(task: &Task, hash: Option<u64>) -> Self {
        Self {
            path: task.path.clone(),
            key: task.key,
            hash,
            changed: hash != task.old_hash,
            try_again: false,
            old_facts: None,
            changes: None,
            new_to_project: false,
            old_package: None,
            facts: None,
            record: None,
            finished: None,
        }
    }

    pub fn old_package(&self) -> Option<(Language, &str)> {
        self.old_package.as_ref().map(|(language, package)| (*language, &**package))
    }

    pub fn touches_graph(&self) -> bool {
        let has_new_notes = self.changes.as_ref().is_some_and(|it| !it.noted.is_empty());
        self.new_to_project || self.record.is_some() || has_new_notes
    }
}

/// What a file's text gave, beside its record and chunks.
#[derive(Default)]
struct Findings {
    facts: Option<Box<FileFacts>>,
    parsed: Option<Parsed>,
    /// What a file that is no source says of tables and settings.
    notes: Notes,
}

impl Update<'_> {
    pub(super) fn remove(&self, tasks: &[Task]) -> Result<Vec<Outcome>> {
        let remove = |task: &Task| {
            let mut outcome = Outcome::new(task, None);
            self.compare(task, &mut outcome, Findings::default())?;
            self.transaction.remove_file(task.key)?;
            self.transaction.shelves().remove(Shelf::Overlays, task.key.0.into())?;
            Ok(outcome)
        };
        tasks.par_iter().map(remove).collect()
    }

    pub(super) fn read(&self, tasks: &[&Task], phase: Phase) -> Result<Vec<Outcome>> {
        let progress = Progress::start(self.observer, phase, tasks.len());
        // The bridge hands out files in order, where splitting the list would not.
        let outcomes = tasks.iter().par_bridge().map_init(Extractor::new, |extractor, task| {
            let outcome = self.read_one(extractor, task)?;
            progress.step().map(|()| outcome)
        });
        let mut outcomes: Vec<_> = outcomes.collect::<Result<_>>()?;
        let finished: Vec<_> = outcomes.iter_mut().filter_map(|it| it.finished.take()).collect();
        self.transaction.put_files(&finished.iter().map(Box::as_ref).collect::<Vec<_>>())?;
        Ok(outcomes)
    }

    fn read_one(&self, extractor: &mut Extractor, task: &Task) -> Result<Outcome> {
        let class = classify(&task.path);
        let Contents { bytes, hash, try_again } =
            Contents::read(self.root, self.replaced, &task.path, task.kind);
        let mut outcome = Outcome { try_again, ..Outcome::new(task, Some(hash)) };
        if !outcome.changed {
            return Ok(outcome);
        }

        let mut record = blank_record(task, class);
        let indexed = match bytes {
            Ok(bytes) => guarded(|| self.index(extractor, &mut record, class, hash, &bytes))
                .unwrap_or_else(|panic| {
                    *extractor = Extractor::new();
                    Ok(Err(panic))
                })?,
            Err(reason) => Err(reason),
        };
        let findings = match indexed {
            Ok(findings) => findings,
            Err(reason) => {
                // Nobody renames a symbol inside a minified copy of it.
                if record.content == Content::Source && reason != MINIFIED {
                    record.omissions.push(Omission::Skipped);
                }
                record.skipped = Some(reason);
                self.transaction.put_chunks(task.key, &chunking::path_only(&record))?;
                Findings::default()
            }
        };
        match findings.facts {
            Some(_) => outcome.record = Some(Box::new(record)),
            None => outcome.finished = Some(Box::new(record)),
        }
        self.compare(task, &mut outcome, findings)?;
        Ok(outcome)
    }

    /// Fills in the record and stores the chunks, or says why the file is skipped.
    fn index(
        &self,
        extractor: &mut Extractor,
        record: &mut FileRecord,
        class: FileClass,
        hash: u64,
        bytes: &[u8],
    ) -> Result<std::result::Result<Findings, String>> {
        let (text, is_malformed) = match reading::checked_text(&record.path, bytes) {
            Ok((text, _)) if is_minified(&record.path, &text) => return Ok(Err(MINIFIED.into())),
            Ok(text) => text,
            Err(unread) => return Ok(Err(unread.to_string())),
        };
        let malformed = is_malformed.then(|| malformed_bytes(&text));
        let mut findings = Findings::default();
        match class {
            FileClass::Mixed(dialect) if !dialect.is_written_in(&text) => {}
            FileClass::Source(dialect) | FileClass::Mixed(dialect) => {
                let facts = match self.facts_of(extractor, dialect, hash, &text, &malformed)? {
                    Ok(facts) => facts,
                    Err(refusal) => return Ok(Err(refusal)),
                };
                record.language = (!dialect.is_template()).then_some(facts.language);
                record.generated |= facts.generated;
                findings.parsed = Some(Parsed::Source(facts.language, facts.header.clone()));
                findings.facts = Some(Box::new(facts));
            }
            FileClass::Config => {
                let mut settings = config::parse(&record.path, &text);
                record.problems = std::mem::take(&mut settings.problems);
                findings.parsed =
                    (!settings.documents.is_empty()).then_some(Parsed::Config(settings));
            }
            FileClass::Text => {
                // Data formats have taken some languages' extensions.
                let language = unread_language(&record.path).filter(|_| !text.starts_with("<?xml"));
                record.omissions.extend(language.map(|it| Omission::Language(it.to_owned())));
                findings.parsed = config::parse_base(&record.path, &text).map(Parsed::Config);
            }
            FileClass::PathOnly => {}
        }
        if findings.facts.is_none() && may_shape_the_graph(&record.path) {
            let config = match &findings.parsed {
                Some(Parsed::Config(config)) => Some(config),
                _ => None,
            };
            findings.notes = roadsign_data::of_text(&record.path, &text, config);
        }
        record.problems.extend(malformed);
        let lines = chunking::Lines::of(&text);
        (record.lines, record.bytes) = (lines.count(), text.len() as u32);
        let chunks = match &findings.facts {
            Some(facts) => chunking::source(record, &lines, facts),
            None => chunking::text(record, &lines),
        };
        self.transaction.put_chunks(record.key, &chunks)?;
        Ok(Ok(findings))
    }

    /// A source file's facts: those of any file with the same content, or else new ones.
    fn facts_of(
        &self,
        extractor: &mut Extractor,
        dialect: Dialect,
        hash: u64,
        text: &str,
        malformed: &Option<Problem>,
    ) -> Result<std::result::Result<FileFacts, String>> {
        let shelves = self.transaction.shelves();
        if !self.is_first()
            && let Some(facts) = shelves.load(Shelf::Facts, hash)?
        {
            return Ok(Ok(facts));
        }
        let mut extracted = extractor.source(dialect, text);
        if let Ok(facts) = &mut extracted {
            facts.problems.splice(..0, malformed.clone());
            shelves.save(Shelf::Facts, hash, facts)?;
        }
        Ok(extracted.map_err(|refusal| refusal.to_string()))
    }

    /// Notes in `outcome` how the findings differ from the stored ones, and replaces those.
    fn compare(&self, task: &Task, outcome: &mut Outcome, new: Findings) -> Result<()> {
        let (shelves, row) = (self.transaction.shelves(), u64::from(task.key.0));
        let mut old = None;
        for shelf in Parsed::shelves(&task.path) {
            if old.is_none() && task.old_hash.is_some() {
                old = shelves.load::<(String, Parsed)>(shelf, row)?.map(|(_, parsed)| parsed);
            }
        }
        outcome.old_facts = task.old_hash.filter(|_| matches!(old, Some(Parsed::Source(..))));
        let old_facts = outcome
            .old_facts
            .map(|hash| shelves.require::<FileFacts>(Shelf::Facts, hash))
            .transpose()?;
        outcome.old_package =
            old_facts.as_ref().map(|it| (it.language, it.header.package.as_str().into()));
        let mut changes = Changes::default();
        if old_facts.is_some() && new.facts.is_none() {
            changes = self.unlink(task.key)?;
        }
        if new.facts.is_none() && self.replace_notes(task.key, &new.notes)? {
            changes.noted.push(task.key);
        }
        let (before, after) = (old_facts.as_ref(), new.facts.as_deref());
        if !self.is_first() && before.or(after).is_some() {
            changes.keys.extend(changed_keys(&task.path, task.key, before, after));
            changes.keys.extend(changed_with_file(&task.path, task.key, before, after));
        }
        if old != new.parsed {
            let [from, to] =
                [&old, &new.parsed].map(|it| it.as_ref().map(|it| it.shelf(&task.path)));
            from.map(|shelf| shelves.remove(shelf, row)).transpose()?;
            if let (Some(shelf), Some(parsed)) = (to, &new.parsed) {
                shelves.save(shelf, row, &(&task.path, parsed))?;
            }
            changes.everything = [from, to].contains(&Some(Shelf::Manifests));
            changes.topology = [from, to].contains(&Some(Shelf::Configs));
            outcome.new_to_project = true;
        }
        outcome.changes = (changes != Changes::default()).then(|| Box::new(changes));
        outcome.facts = new.facts;
        Ok(())
    }
}

fn malformed_bytes(text: &str) -> Problem {
    let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
    let message = "has bytes that are not UTF-8, which were replaced; save it as UTF-8".to_owned();
    Problem { line: line.map(|at| at as u32 + 1), message }
}

fn blank_record(task: &Task, class: FileClass) -> FileRecord {
    let (content, language) = match class {
        FileClass::Source(dialect) => (Content::Source, Some(dialect.language())),
        FileClass::Config => (Content::Config, None),
        FileClass::Text | FileClass::Mixed(_) => (Content::Text, None),
        FileClass::PathOnly => (Content::PathOnly, None),
    };
    FileRecord {
        key: task.key,
        path: task.path.clone(),
        content,
        language,
        lines: 0,
        bytes: 0,
        test: is_test_path(&task.path),
        generated: is_generated_path(&task.path),
        skipped: None,
        problems: Vec::new(),
        omissions: Vec::new(),
        calls: CallCounts::default(),
        symbols: 0,
    }
}
