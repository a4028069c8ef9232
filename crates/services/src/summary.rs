//! Has each recogniser note the spots of one file that may concern it, so that no others are read.
//!
//! This runs for every file, so a recogniser asks only what linking has already worked out.

use std::rc::Rc;

use roadsign_facts::{DeclId, Expr, ExprId, FileFacts, NameKey};
use roadsign_link::{DeclRef, Evaluator, FileId, ReadKey, differing, is_generated_path};
use roadsign_model::{FileKey, LocalKey};
use serde::{Deserialize, Serialize};

use crate::code::Site;
use crate::recognisers::RECOGNISERS;
use crate::rules::{RuleSet, Rules};

/// A place within a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Spot {
    File,
    Declaration(DeclId),
    Expression(ExprId),
}

impl Spot {
    /// The expression that it is in `file`.
    pub fn site(self, file: FileId) -> Option<Site> {
        let Self::Expression(expr) = self else { return None };
        Some(Site { file, expr })
    }

    /// The declaration that it is in `file`.
    pub fn declaration(self, file: FileId) -> Option<DeclRef> {
        let Self::Declaration(decl) = self else { return None };
        Some(DeclRef { file, decl })
    }
}

/// The spots of one file that the queries of others can find by a key, each with the declaration
/// that it stands in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offers(Vec<(NameKey, Spot, Option<LocalKey>)>);

impl Offers {
    pub(crate) fn add(&mut self, facts: &FileFacts, key: NameKey, spot: Spot) {
        let owner = match spot {
            Spot::File => DeclId::MODULE,
            Spot::Declaration(decl) => decl,
            Spot::Expression(expr) => facts.owner(expr),
        };
        self.0.push((key, spot, facts.symbol(owner).map(|info| info.key)));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (NameKey, Spot)> {
        self.0.iter().map(|&(key, spot, _)| (key, spot))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys that change when these give way to `new`. A spot that only moves changes none:
    /// whoever went to it has read the declaration that it stands in.
    pub fn changed_to(&self, new: &Self) -> Vec<ReadKey> {
        let [old, new] = [self, new]
            .map(|it| it.0.iter().map(|&(key, _, owner)| (key, owner)).collect::<Vec<_>>());
        differing(&old, &new).into_iter().map(ReadKey::of).collect()
    }
}

/// What the recognisers noted in one file. Each spot has its recogniser's place in their list.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub(crate) to_survey: Vec<(u8, Spot)>,
    pub(crate) to_read: Vec<(u8, Spot)>,
    /// What it offers at sight.
    pub offers: Offers,
}

impl Summary {
    /// Whether the file meets no framework.
    pub fn is_empty(&self) -> bool {
        !self.needs_survey() && !self.needs_report() && self.offers.is_empty()
    }

    /// Whether the file's survey may give anything.
    pub fn needs_survey(&self) -> bool {
        !self.to_survey.is_empty()
    }

    /// How many spots its report reads.
    pub fn spots(&self) -> usize {
        self.to_read.len()
    }

    /// Whether its report may give anything.
    pub fn needs_report(&self) -> bool {
        !self.to_read.is_empty()
    }
}

/// One file, as a recogniser looks through it.
pub(crate) struct Scan<'s, 'a> {
    /// The evaluator that has just linked it.
    pub ev: &'s mut Evaluator<'a>,
    pub file: FileId,
    pub facts: &'a FileFacts,
    pub rules: &'s RuleSet,
    pub is_generated: bool,
    calls: Option<Rc<[ExprId]>>,
    recogniser: u8,
    summary: Summary,
}

impl<'s, 'a> Scan<'s, 'a> {
    pub fn new(ev: &'s mut Evaluator<'a>, file: FileId, rules: &'s RuleSet) -> Self {
        let facts = ev.facts(file);
        let is_generated = facts.generated || is_generated_path(&ev.layout().file(file).path);
        Self {
            ev,
            file,
            facts,
            rules,
            is_generated,
            calls: None,
            recogniser: 0,
            summary: Summary::default(),
        }
    }

    /// The file's calls and `new` expressions, which most recognisers look at alone.
    pub fn calls(&mut self) -> Rc<[ExprId]> {
        let is_call = |(id, expr)| matches!(expr, Expr::Call(..) | Expr::New(..)).then_some(id);
        let find = || self.facts.all_exprs().filter_map(is_call).collect();
        Rc::clone(self.calls.get_or_insert_with(find))
    }

    pub fn path(&self) -> &'a str {
        &self.ev.layout().file(self.file).path
    }

    pub fn key(&self) -> FileKey {
        self.ev.layout().file(self.file).key
    }

    /// Has the recogniser read `spot` for the file's report.
    pub fn note(&mut self, spot: Spot) {
        self.summary.to_read.push((self.recogniser, spot));
    }

    /// Has the recogniser survey `spot`, before any report is made.
    pub fn note_for_survey(&mut self, spot: Spot) {
        self.summary.to_survey.push((self.recogniser, spot));
    }

    /// Lets any file's queries find `spot` under `key`.
    pub fn offer(&mut self, key: NameKey, spot: Spot) {
        self.summary.offers.add(self.facts, key, spot);
    }
}

/// Summarises `file`, which `ev` has just linked.
pub fn summarise(ev: &mut Evaluator<'_>, file: FileId, rules: &Rules) -> Summary {
    let rules = rules.of(ev.layout().file(file).language);
    let mut scan = Scan::new(ev, file, rules);
    for (place, recogniser) in (0..).zip(RECOGNISERS) {
        scan.recogniser = place;
        recogniser.notice(&mut scan);
    }
    scan.summary
}
