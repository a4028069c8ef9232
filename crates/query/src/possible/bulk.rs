//! The possible callers of many symbols, from one pass over the text.
//!
//! What leaves a line open does not depend on the symbol, so it is worked out once for each name.
//! Each symbol then judges its name's lines by the same evidence as a single search does.

use std::cmp::Reverse;
use std::sync::Arc;

use roadsign_model::mentions::{Mentions, Site, Through, Usage, WordKey};
use roadsign_model::{Direction, EdgeType, FileKey, Node, NodeId, PossibleReason, SymbolKind};
use roadsign_store::FileRecord;
use rustc_hash::{FxHashMap, FxHashSet};

use super::target::as_written;
use super::{Purpose, Target, Verdict, shape};
use crate::Bulk;
use crate::graph::{Graph, NodeExt};
use crate::occurrences::{self, Occurrence};
use crate::text::Text;

/// Namesakes times their lines would be quadratic. So a name's symbols share this many judgements,
/// and each has at least [`LEAST_JUDGED`], which go to the lines nearest to it.
const JUDGED_PER_NAME: usize = 20_000;
const LEAST_JUDGED: usize = 300;

/// The lines that may use one symbol.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PossibleCallers {
    /// The likeliest first.
    pub lines: Vec<(FileKey, u32, PossibleReason)>,
    /// How many more lines have the name, and were not judged.
    pub unjudged: usize,
}

/// A line with a name that no edge, declaration or comment explains.
struct OpenLine<'t> {
    file: &'t FileRecord,
    line: u32,
    sites: Vec<Site>,
    /// Where the name stands in code, and those of the places that no front end took as a name.
    code: Vec<Occurrence<'t>>,
    loose: Vec<Occurrence<'t>>,
}

/// A name's open lines by path, and how many symbols have it.
#[derive(Default)]
struct Name<'t> {
    lines: Vec<OpenLine<'t>>,
    symbols: usize,
}

impl Bulk<'_> {
    /// Hands `take` each of these symbols that a line may use with no edge to show it.
    pub fn possible_callers(
        &self,
        symbols: &[Arc<Node>],
        mut take: impl FnMut(NodeId, PossibleCallers),
    ) {
        let graph = &self.graph;
        let files = occurrences::files_with(graph, std::iter::empty());
        let texts: Vec<_> = files.iter().map(|file| graph.text(file.key)).collect();
        let names = open_lines(graph, symbols, files.iter().zip(&texts));
        for symbol in symbols {
            // A constructor goes by its class's name too.
            if !names[as_written(&symbol.name)].lines.is_empty()
                || symbol.is(|kind| kind == SymbolKind::Constructor)
            {
                let found = judge(graph, symbol, &names);
                if found != PossibleCallers::default() {
                    take(symbol.id, found);
                }
            }
        }
    }
}

fn open_lines<'t>(
    graph: &Graph,
    symbols: &'t [Arc<Node>],
    files: impl Iterator<Item = (&'t Arc<FileRecord>, &'t Arc<Text>)>,
) -> FxHashMap<&'t str, Name<'t>> {
    let mut names: FxHashMap<&str, Name> = FxHashMap::default();
    for symbol in symbols {
        names.entry(as_written(&symbol.name)).or_default().symbols += 1;
    }
    // A name such as `$emit` is more than a word.
    let mut by_word: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for &name in names.keys() {
        by_word.entry(occurrences::words(name).next().unwrap_or(name)).or_default().push(name);
    }
    for (file, text) in files {
        let words = occurrences::words(text.starting_at(1));
        let present: FxHashSet<_> = words.filter(|word| by_word.contains_key(word)).collect();
        let mentions = graph.mentions(file.key);
        let mut sites: FxHashMap<WordKey, Vec<Site>> = FxHashMap::default();
        // An import runs nothing.
        for site in mentions.sites.iter().filter(|site| site.usage != Usage::Import) {
            sites.entry(site.name).or_default().push(*site);
        }
        for &name in present.iter().flat_map(|word| &by_word[word]) {
            let sites = sites.remove(&WordKey::of(name)).unwrap_or_default();
            let lines = open_in_file(file, text, &mentions, name, sites);
            names.entry(name).or_default().lines.extend(lines);
        }
    }
    names
}

fn open_in_file<'t>(
    file: &'t FileRecord,
    text: &'t Text,
    mentions: &Mentions,
    name: &'t str,
    mut sites: Vec<Site>,
) -> Vec<OpenLine<'t>> {
    let mut code: Vec<_> = occurrences::of_word(text, name).collect();
    code.retain(|found| !shape::is_remark(file, mentions, found));
    sites.sort_by_key(|site| site.line);
    let named = mentions.written.lines_naming(WordKey::of(name));
    let open = |code: &[Occurrence<'t>]| {
        let line = code[0].line;
        let mut sites = on_line(&sites, line, |site| site.line).to_vec();
        // A template's sites belong to no language, so their text is what is judged.
        let is_template = file.language.is_none() && !sites.is_empty();
        let taken = if is_template { 0 } else { on_line(&named, line, |&it| it).len() };
        let loose = shape::not_taken(&code.iter().collect::<Vec<_>>(), taken).into_iter();
        let loose: Vec<_> = loose.filter(|it| !shape::is_closing_tag(file, it)).copied().collect();
        // A read of a known symbol is no doubt of any.
        sites.retain(|it| !(it.usage == Usage::Read && matches!(it.through, Through::Symbol(_))));
        let is_open = !sites.is_empty() || !loose.is_empty();
        is_open.then(|| OpenLine { file, line, sites, code: code.to_vec(), loose })
    };
    code.chunk_by(|a, b| a.line == b.line).filter_map(open).collect()
}

/// The items of one line, of those sorted by line.
fn on_line<T>(items: &[T], line: u32, line_of: impl Fn(&T) -> u32) -> &[T] {
    let rest = &items[items.partition_point(|it| line_of(it) < line)..];
    &rest[..rest.partition_point(|it| line_of(it) == line)]
}

fn judge(graph: &Graph, symbol: &Arc<Node>, names: &FxHashMap<&str, Name>) -> PossibleCallers {
    let (mut judged, mut unjudged) = (Vec::new(), 0);
    for target in Target::spellings(graph, symbol) {
        let Some(name) = names.get(target.word.as_str()) else { continue };
        let nearest = name.nearest(&target.file.path);
        unjudged += name.lines.len() - nearest.len();
        judged.extend(nearest.iter().filter_map(|it| Some((it.verdict(graph, &target)?, it))));
    }
    judged.sort_by_key(|&((_, likelihood), open)| (open.file.test, Reverse(likelihood)));
    let users = graph.edges(symbol.id, Direction::In, &[EdgeType::Calls, EdgeType::References]);
    let mut seen: FxHashSet<_> = users.map(|(user, edge)| (user.file(), edge.line)).collect();
    judged.retain(|(_, open)| seen.insert((open.file.key, open.line)));
    let lines = judged.iter().map(|((reason, _), open)| (open.file.key, open.line, *reason));
    PossibleCallers { lines: lines.collect(), unjudged }
}

impl Name<'_> {
    /// One symbol's share of the lines, around its own file.
    fn nearest(&self, path: &str) -> &[OpenLine<'_>] {
        let share = (JUDGED_PER_NAME / self.symbols).max(LEAST_JUDGED).min(self.lines.len());
        let own = self.lines.partition_point(|open| open.file.path.as_str() < path);
        let first = own.saturating_sub(share / 2).min(self.lines.len() - share);
        &self.lines[first..first + share]
    }
}

impl OpenLine<'_> {
    fn verdict(&self, graph: &Graph, target: &Target) -> Option<Verdict> {
        let purpose = Purpose::Dependents;
        let sites = self.sites.iter().filter_map(|it| target.judge(graph, self.file, it, purpose));
        let shapes = self.loose.iter().filter_map(|it| shape::of(self.file, target, it, purpose));
        let (reason, likelihood) = sites.chain(shapes).max_by_key(|verdict| verdict.1)?;
        let is_alike = self.code.iter().any(|found| target.is_qualifier(found.before));
        let folders = self.file.path.split('/').zip(target.file.path.split('/'));
        let nearness = folders.take(4).take_while(|(own, targets)| own == targets).count() as i32;
        let aside = 25 * i32::from(self.file.generated);
        Some((reason, likelihood + 30 * i32::from(is_alike) + 5 * nearness - aside))
    }
}
