//! Text under construction: the boundary that a repository's strings cross to reach a reader.
//!
//! Invariant: a line is sanitised as it is added, and source is only ever written inside a fence.

use std::fmt::{Display, Write};

use roadsign_hints::sanitise::{self, name};
use roadsign_model::{Confidence, EdgeRef, NodeRef, SymbolKind};

const LONGEST_LINE: usize = 1500;
/// How much of a line of source a row quotes.
const LONGEST_QUOTE: usize = 160;
/// How much of a line a whole passage keeps.
pub(crate) const LONGEST_SOURCE_LINE: usize = 4000;
const PLACE_COLOUR: &str = "\x1b[35m";
const TITLE_COLOUR: &str = "\x1b[1m";
const RESET: &str = "\x1b[0m";

#[derive(Default)]
pub(crate) struct Page {
    blocks: Vec<Block>,
    colour: bool,
}

struct Block {
    /// Whole lines.
    text: String,
    is_source: bool,
}

/// One result, as grep would show it: `file:line title [tags]: source`.
#[derive(Default)]
pub(crate) struct Row<'a> {
    pub indent: usize,
    pub place: String,
    pub title: String,
    pub tags: Vec<String>,
    pub source: &'a str,
    /// Whether `source` is the line that reaches the place, and not the line at it.
    pub is_remote: bool,
    /// Whether `source` is shown even where the row above has the same.
    pub is_own_line: bool,
}

impl Page {
    pub fn new(colour: bool) -> Self {
        Self { blocks: Vec::new(), colour }
    }

    pub fn line(&mut self, text: impl Display) {
        let text = format!("{}\n", sanitise::prose(&text.to_string(), LONGEST_LINE));
        self.blocks.push(Block { text, is_source: false });
    }

    /// Adds lines directly below the first, where they are read before what they qualify.
    pub fn under_heading(&mut self, write: impl FnOnce(&mut Self)) {
        let rest = self.blocks.split_off(self.blocks.len().min(1));
        write(self);
        self.blocks.extend(rest);
    }

    /// `heading: a, b, c`, unless there are no items.
    pub fn list(&mut self, heading: &str, items: impl IntoIterator<Item = impl Display>) {
        let items = joined(items);
        if !items.is_empty() {
            self.line(format_args!("{heading}: {items}"));
        }
    }

    pub fn rows<'a>(&mut self, rows: impl IntoIterator<Item = Row<'a>>) {
        let (mut text, mut is_source) = (String::new(), false);
        let mut above = (0, "");
        for mut row in rows {
            is_source |= !row.source.is_empty();
            // Several calls on one line would each quote it, and so would a route and its handler.
            let (indent, source) = std::mem::replace(&mut above, (row.indent, row.source));
            if source == row.source && !row.is_own_line && (row.is_remote || row.indent > indent) {
                row.source = "";
            }
            row.write(&mut text, self.colour);
        }
        self.blocks.push(Block { text, is_source });
    }

    /// Whole lines of a file, as they are indented there.
    pub fn passage(&mut self, source: &str) {
        let lines = source.lines().map(|line| sanitise::source_line(line, LONGEST_SOURCE_LINE));
        let text = lines.fold(String::new(), |text, line| text + &line + "\n");
        self.blocks.push(Block { text, is_source: true });
    }

    /// The text, cut short where it would pass `room` bytes. A fence is always closed.
    pub fn finish(self, room: usize) -> String {
        const CUT: &str = "…\n";
        let mut page = String::new();
        for Block { text, is_source } in self.blocks.iter().filter(|block| !block.text.is_empty()) {
            let fence = if *is_source { sanitise::fence(text) + "\n" } else { String::new() };
            let left = room.saturating_sub(page.len() + 2 * fence.len());
            if text.len() <= left {
                page.extend([&fence, text, &fence].map(String::as_str));
                continue;
            }
            if left > CUT.len() {
                page.extend([
                    &fence,
                    &text[..text.floor_char_boundary(left - CUT.len())],
                    CUT,
                    &fence,
                ]);
            }
            break;
        }
        page
    }
}

impl<'a> Row<'a> {
    /// A node at its own line. That place, or its name, serves as its id.
    pub fn of(node: &NodeRef, source: &'a str) -> Self {
        // A module's name would only repeat its path.
        let is_module =
            node.symbol_kind == Some(SymbolKind::Module) && node.file.ends_with(&node.label);
        let title =
            if is_module { "(top level)".to_owned() } else { name(&node.label).into_owned() };
        let unlinked = node.unlinked.map(|reason| format!("unlinked: {reason}"));
        let mut tags = marks(node.test, node.generated);
        tags.extend(unlinked);
        Self { place: place(&node.file, node.line), title, tags, source, ..Self::default() }
    }

    /// A node at its own line, with its kind and id.
    pub fn in_full(node: &NodeRef, source: &'a str) -> Self {
        let mut row = Self::of(node, source);
        let kind = node.symbol_kind.map(|kind| format!("{kind} ")).unwrap_or_default();
        row.title = format!("{kind}{} {}", name(&node.label), node.id);
        row.with_sender_of(node)
    }

    /// Names the function that a sender is in.
    #[must_use]
    pub fn with_sender_of(self, node: &NodeRef) -> Self {
        self.tagged(node.sent_by.as_ref().map(|function| format!("by {function}")))
    }

    #[must_use]
    pub fn tagged(mut self, tag: Option<impl Display>) -> Self {
        self.tags.extend(tag.map(|tag| name(&tag.to_string()).into_owned()));
        self
    }

    /// Says where the quoted line is.
    #[must_use]
    pub fn reached_from(self, site: Option<String>) -> Self {
        Self { is_remote: site.is_some(), ..self }.tagged(site.map(|site| format!("from {site}")))
    }

    /// Says so if the edge merely fits.
    #[must_use]
    pub fn doubting(self, edge: Option<&EdgeRef>) -> Self {
        self.tagged(edge.map(|edge| edge.confidence).filter(|it| *it == Confidence::Fuzzy))
    }

    fn write(&self, text: &mut String, colour: bool) {
        let tags = if self.tags.is_empty() {
            String::new()
        } else {
            format!("[{}]", self.tags.join(", "))
        };
        let parts = [(&self.place, PLACE_COLOUR), (&self.title, TITLE_COLOUR), (&tags, "")];
        let painted =
            parts.into_iter().filter(|(part, _)| !part.is_empty()).map(|(part, paint)| {
                let part = sanitise::prose(part, LONGEST_LINE);
                if colour { format!("{paint}{part}{RESET}") } else { part.into_owned() }
            });
        let _ = write!(text, "{:1$}{2}", "", self.indent, painted.collect::<Vec<_>>().join(" "));
        if !self.source.is_empty() {
            let _ = write!(text, ": {}", sanitise::source_line(self.source.trim(), LONGEST_QUOTE));
        }
        text.push('\n');
    }
}

pub(crate) fn place(file: &str, line: u32) -> String {
    format!("{}:{line}", name(file))
}

pub(crate) fn span(file: &str, line: u32, end_line: u32) -> String {
    let start = place(file, line);
    if end_line > line { format!("{start}-{end_line}") } else { start }
}

/// `name (file:line)`, for a heading.
pub(crate) fn mention(node: &NodeRef) -> String {
    format!("{} ({})", name(&node.label), place(&node.file, node.line))
}

/// The first few nodes, for a heading.
pub(crate) fn mentions(nodes: &[NodeRef]) -> String {
    const MOST: usize = 3;
    let more = (nodes.len() > MOST).then(|| format!("{} more", nodes.len() - MOST));
    joined(nodes.iter().take(MOST).map(mention).chain(more))
}

pub(crate) fn marks(test: bool, generated: bool) -> Vec<String> {
    let marks = [(test, "test"), (generated, "generated")];
    marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.to_owned()).collect()
}

/// `1 file`, `2 files`.
pub(crate) fn count(number: impl Display, noun: impl Display) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
