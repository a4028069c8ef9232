//! The lines that have a symbol's name, and that no edge accounts for.
//!
//! It starts from every place where the text has the name, as grep would, and takes away what
//! evidence explains: an edge, another declaration, a comment, a receiver of another type.
//!
//! Invariant: a line is dropped only for a reason, so where none is left, no other can be a use.

pub mod bulk;
mod shape;
mod target;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use roadsign_model::mentions::{Omission, Site, Through, Usage};
use roadsign_model::{
    Body, Call, FileKey, Node, NodeId, Payload, Possible, PossibleLines, PossibleReason, Query,
    Unsettled, UseKind,
};
use roadsign_store::{Content, FileRecord};
use rustc_hash::FxHashSet;

pub use target::{Target, is_property};

use crate::filter::Matcher;
use crate::graph::{Graph, is_module};
use crate::occurrences::{self, Occurrence};
use crate::page;
use crate::resolve::symbol_at;
use crate::text::Text;

/// How many bytes of a budget each possible line stands for, beside the results.
const BUDGET_PER_LINE: usize = 600;
/// What a possible line usually prints in.
const LINE_BYTES: usize = 150;
const MOST_UNSEARCHED: usize = 5;

/// What the lines are wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To know what can run or read the symbol.
    Dependents,
    /// To know whether anything still wants it, so imports count too.
    Liveness,
    /// To change its name, so imports, keys and any string count too.
    Rename,
}

/// Why a line may be a use, and how likely that is, from 0 to about 100.
type Verdict = (PossibleReason, i32);

#[derive(Debug, Clone)]
struct Candidate {
    file: Arc<FileRecord>,
    line: u32,
    verdict: Verdict,
}

/// What a search found.
#[derive(Default)]
pub struct Findings {
    candidates: Vec<Candidate>,
    /// The lines that surely name a target and have no edge to it.
    pub certain: Vec<(FileKey, u32, UseKind)>,
    /// How many lines of comments and documents have the name.
    remarks: usize,
    /// Whether it was of a word that is no symbol, so that these lines are the whole answer.
    is_whole_answer: bool,
}

/// A search for the lines that may mean some symbols.
pub struct Search<'a> {
    pub graph: &'a Graph<'a>,
    pub purpose: Purpose,
    pub matcher: Option<&'a Matcher<'a>>,
    /// The lines that the answer has already.
    pub settled: FxHashSet<(FileKey, u32)>,
}

impl Search<'_> {
    pub fn for_symbols(&self, symbols: &[Arc<Node>]) -> Findings {
        let mut by_word: BTreeMap<String, Vec<Target>> = BTreeMap::new();
        for target in symbols.iter().flat_map(|symbol| Target::spellings(self.graph, symbol)) {
            by_word.entry(target.word.clone()).or_default().push(target);
        }
        let mut findings = Findings::default();
        for (word, targets) in &by_word {
            for (file, text) in self.files_with(word) {
                self.judge_file(&file, &text, word, targets, &mut findings);
            }
        }
        findings.in_order()
    }

    /// Every line with a word that names no symbol: code first, and comments last.
    pub fn for_word(&self, word: &str) -> Findings {
        let mut findings =
            Findings { is_whole_answer: self.settled.is_empty(), ..Findings::default() };
        for (file, text) in self.files_with(word) {
            let mentions = self.graph.mentions(file.key);
            let is_open = |found: &Occurrence| !self.settled.contains(&(file.key, found.line));
            for found in occurrences::of_word(&text, word).filter(is_open) {
                let verdict = shape::of_bare_word(&file, &mentions, &found);
                findings.add(&file, found.line, verdict);
            }
        }
        findings.in_order()
    }

    fn files_with(&self, word: &str) -> impl Iterator<Item = (Arc<FileRecord>, Arc<Text>)> {
        let mut files = occurrences::files_with(self.graph, occurrences::words(word));
        files.retain(|file| self.matcher.is_none_or(|matcher| matcher.may_hold(file)));
        files.into_iter().map(|file| (Arc::clone(&file), self.graph.text(file.key)))
    }

    fn judge_file(
        &self,
        file: &Arc<FileRecord>,
        text: &Text,
        word: &str,
        targets: &[Target],
        findings: &mut Findings,
    ) {
        let is_open = |found: &Occurrence| !self.settled.contains(&(file.key, found.line));
        let (open, settled): (Vec<_>, Vec<_>) = occurrences::of_word(text, word).partition(is_open);
        if open.is_empty() {
            return;
        }
        let (mentions, key) = (self.graph.mentions(file.key), targets[0].key);
        let named = mentions.written.lines_naming(key);
        let mut sites: Vec<_> = mentions.sites.iter().filter(|site| site.name == key).collect();
        sites.sort_by_key(|site| site.line);
        let nearness: Vec<_> = targets.iter().map(|it| it.nearness(self.graph, file)).collect();

        let is_doubtful = |site: &Site| !matches!(site.through, Through::Symbol(_));
        let means_it = !settled.is_empty()
            && !sites.iter().any(|it| is_doubtful(it) && it.usage != Usage::Key);
        for on_line in open.chunk_by(|a, b| a.line == b.line) {
            let line = on_line[0].line;
            let sites = &sites[sites.partition_point(|site| site.line < line)..];
            let sites = &sites[..sites.partition_point(|site| site.line == line)];
            let names =
                named.partition_point(|&it| it <= line) - named.partition_point(|&it| it < line);
            let is_remark = |found: &&Occurrence| shape::is_remark(file, &mentions, found);
            let (remarks, code): (Vec<&Occurrence>, Vec<_>) = on_line.iter().partition(is_remark);
            findings.remarks += usize::from(code.is_empty() && !remarks.is_empty());
            // A template's sites belong to no language, so their text is what is judged.
            let names = if file.language.is_none() && !sites.is_empty() { 0 } else { names };
            let loose = shape::not_taken(&code, names);

            // A closing tag repeats its opening one, and is as certain as that.
            let (closing, loose): (Vec<&Occurrence>, Vec<_>) =
                loose.into_iter().partition(|it| shape::is_closing_tag(file, it));
            let mut verdicts = Vec::new();
            if !closing.is_empty() && self.purpose == Purpose::Rename {
                match means_it {
                    true => findings.certain.push((file.key, line, UseKind::Reference)),
                    false => verdicts.push((PossibleReason::UnreadCode, 40)),
                }
            }
            for (target, nearness) in targets.iter().zip(&nearness) {
                let near = |(reason, likelihood): Verdict| {
                    let is_alike = code.iter().any(|found| target.is_qualifier(found.before));
                    (reason, likelihood + nearness + if is_alike { 30 } else { 0 })
                };
                for site in sites {
                    if site.through == Through::Symbol(target.id) && self.purpose == Purpose::Rename
                    {
                        findings.certain.push((file.key, line, kind_of(site.usage)));
                    } else {
                        verdicts
                            .extend(target.judge(self.graph, file, site, self.purpose).map(near));
                    }
                }
                let shapes =
                    loose.iter().filter_map(|it| shape::of(file, target, it, self.purpose));
                verdicts.extend(shapes.map(near));
            }
            let is_certain =
                findings.certain.last().is_some_and(|it| (it.0, it.1) == (file.key, line));
            if let Some(verdict) =
                verdicts.into_iter().max_by_key(|it| it.1).filter(|_| !is_certain)
            {
                findings.add(file, line, verdict);
            }
        }
    }
}

fn kind_of(usage: Usage) -> UseKind {
    match usage {
        Usage::Call { .. } => UseKind::Call,
        Usage::Import => UseKind::Import,
        Usage::Read | Usage::Key => UseKind::Reference,
    }
}

impl Findings {
    fn add(&mut self, file: &Arc<FileRecord>, line: u32, (reason, likelihood): Verdict) {
        let aside = 15 * i32::from(file.test) + 25 * i32::from(file.generated);
        let verdict = (reason, likelihood - aside);
        self.candidates.push(Candidate { file: Arc::clone(file), line, verdict });
    }

    fn in_order(mut self) -> Self {
        self.candidates.sort_by(|a, b| {
            (Reverse(a.verdict.1), &a.file.path, a.line).cmp(&(
                Reverse(b.verdict.1),
                &b.file.path,
                b.line,
            ))
        });
        let mut seen = FxHashSet::default();
        self.candidates.retain(|candidate| seen.insert((candidate.file.key, candidate.line)));
        self
    }

    /// The symbol around each line of code or of a template that may use `name`, and the line.
    pub fn users_of(&self, graph: &Graph, name: &str) -> impl Iterator<Item = (NodeId, u32)> {
        let in_code = self
            .candidates
            .iter()
            .filter(|it| it.file.symbols > 0 && it.verdict.0 != PossibleReason::String);
        let named = in_code.filter(move |it| graph.text(it.file.key).line(it.line).contains(name));
        named.map(|Candidate { file, line, .. }| {
            (around(graph, file.key, *line).unwrap_or(NodeId::module(file.key)), *line)
        })
    }

    /// Whether no line may be a use.
    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty() && self.certain.is_empty()
    }

    /// How many lines go beside the results of an answer of so many bytes.
    fn room(&self, bytes: usize) -> usize {
        let shares = if self.is_whole_answer { 3 } else { 1 };
        self.candidates.len().min(bytes.saturating_mul(shares) / BUDGET_PER_LINE)
    }

    /// About how many of an answer's bytes they take.
    pub fn bytes_within(&self, bytes: usize) -> usize {
        self.room(bytes) * LINE_BYTES
    }

    /// The likeliest lines, for the first page of an answer of so many bytes.
    pub fn beside_results(&self, graph: &Graph, call: &Call, bytes: usize) -> Unsettled {
        let shown =
            self.candidates.iter().take(if call.offset == 0 { self.room(bytes) } else { 0 });
        let skipped = graph.incomplete().values();
        let mut unsearched: Vec<_> = skipped
            .filter(|file| file.omissions.contains(&Omission::Skipped))
            .map(|file| file.path.clone())
            .collect();
        unsearched.sort();
        unsearched.truncate(MOST_UNSEARCHED);
        Unsettled {
            possible: shown.map(|candidate| show(graph, candidate)).collect(),
            possible_total: self.candidates.len() as u32,
            remarks: self.remarks as u32,
            unsearched,
        }
    }

    /// The call's page of the lines, if it asks for them alone.
    pub fn alone(&self, graph: &Graph, call: &Call) -> Option<Payload> {
        let Query::Possible(_) = call.query else { return None };
        let build = |candidate: &Candidate| Some(show(graph, candidate));
        let results = page::fill(call, &self.candidates, build, |it| [&it.file, &it.source, ""]);
        let body = Body::Possible(PossibleLines { results });
        Some(Payload::new(call.clone(), body, self.candidates.len()))
    }
}

fn show(graph: &Graph, Candidate { file, line, verdict }: &Candidate) -> Possible {
    let symbol =
        (file.content == Content::Source).then(|| around(graph, file.key, *line)).flatten();
    Possible {
        file: file.path.clone(),
        line: *line,
        source: graph.quote(file.key, *line),
        reason: verdict.0,
        symbol: symbol.and_then(|id| graph.named(id)),
        test: file.test,
    }
}

/// The symbol around a line, unless that is the module.
pub fn around(graph: &Graph, file: FileKey, line: u32) -> Option<NodeId> {
    let node = symbol_at(graph, file, line)?;
    Some(node.id).filter(|&id| !is_module(id) && id.kind() == roadsign_model::NodeKind::Symbol)
}
