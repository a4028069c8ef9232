//! The ways in which an evaluator reads facts, each of which records what it read.

use roadsign_facts::{Binding, Decl, DeclId, ExprId, FileFacts, NameKey, ScopeId};

use super::Evaluator;
use crate::layout::{keys, paths};
use crate::reads::Part;
use crate::{DeclRef, FileId, ReadKey};

impl<'a> Evaluator<'a> {
    /// All that it has read, failed look-ups included, sorted.
    pub fn into_reads(self) -> Vec<ReadKey> {
        self.reads.into_sorted()
    }

    /// A file's facts, to read as one likes: any edit to the file counts as a change.
    pub fn facts(&mut self, file: FileId) -> &'a FileFacts {
        self.record_part(file, Part::Whole);
        self.shape(file)
    }

    /// A file's facts, to go through its declarations: any edit outside bodies counts as a change.
    pub fn items(&mut self, file: FileId) -> &'a FileFacts {
        self.record_part(file, Part::Items);
        self.shape(file)
    }

    /// A file's facts, of which only the imports and top-level statements count as read. Ask
    /// [`Self::bound`] for a top-level name, and [`Self::enter`] before reading a body.
    #[inline]
    pub fn shape(&mut self, file: FileId) -> &'a FileFacts {
        match self.last_opened {
            Some((last, facts)) if last == file => facts,
            _ => self.open(file),
        }
    }

    fn open(&mut self, file: FileId) -> &'a FileFacts {
        let facts = self.opened.get(&file).copied().unwrap_or_else(|| {
            self.record_part(file, Part::Frame);
            let facts = self.source.facts(file).unwrap_or_else(|| FileFacts::nothing());
            self.opened.insert(file, facts);
            facts
        });
        self.last_opened = Some((file, facts));
        facts
    }

    /// The bindings of one name in one scope, in source order.
    #[inline]
    pub fn bound(&mut self, file: FileId, scope: ScopeId, name: NameKey) -> &'a [Binding] {
        if scope == ScopeId::MODULE {
            self.record_part(file, Part::Item(name));
        }
        self.shape(file).bound(scope, name)
    }

    /// The declaration.
    #[inline]
    pub fn decl(&mut self, at: DeclRef) -> &'a Decl {
        let facts = self.shape(at.file);
        let decl = facts.decl(at.decl);
        if decl.unit != 0 {
            self.record_body(at.file, facts, decl.unit);
        } else if decl.scope == ScopeId::MODULE
            && self.home != Some(at.file)
            && let Some(name) = facts.item_name(decl)
        {
            self.record_part(at.file, Part::Item(name));
        }
        decl
    }

    /// Notes that a declaration is read with its body, however it was come by.
    pub fn enter(&mut self, at: DeclRef) {
        self.body(at);
        self.record_item_around(at);
    }

    pub(crate) fn record_item_around(&mut self, at: DeclRef) {
        if at.decl != DeclId::MODULE
            && let Some(name) = self.shape(at.file).item_around(at.decl)
        {
            self.record_part(at.file, Part::Item(name));
        }
    }

    /// All that a function returns.
    pub(crate) fn body(&mut self, function: DeclRef) -> ExprId {
        let facts = self.shape(function.file);
        if let Some(info) = facts.symbol(function.decl).filter(|info| info.body_unit != 0) {
            self.record_body(function.file, facts, info.body_unit);
        }
        self.decl(function).value
    }

    /// The files under a key of the layout's index.
    pub(crate) fn listed(&mut self, key: NameKey) -> &'a [FileId] {
        self.record(ReadKey::of(key));
        self.layout.listed(key)
    }

    /// The source file at `path`.
    pub fn file_at(&mut self, path: &str) -> Option<FileId> {
        let alike = self.listed(keys::at(paths::stem(path)));
        alike.iter().copied().find(|&file| self.path(file) == path)
    }

    /// Notes that something was read.
    #[inline]
    pub fn record(&mut self, key: ReadKey) {
        self.reads.add(key);
    }

    #[inline]
    fn record_body(&mut self, file: FileId, facts: &FileFacts, unit: u32) {
        if self.home != Some(file) {
            self.record_part(file, Part::Body(facts.outline.bodies[unit as usize - 1].0));
        }
    }

    #[inline]
    pub(crate) fn record_part(&mut self, file: FileId, part: Part) {
        if self.home != Some(file) {
            self.record(ReadKey::part(self.layout.file(file).key, part));
        }
    }
}
