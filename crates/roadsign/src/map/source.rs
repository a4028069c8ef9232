//! The text that the page holds, in blocks that it unpacks only when they are looked at.
//!
//! A source file is held whole. Of any other file, only the lines that the page quotes are held, so
//! that configuration stays out. Secrets are masked in both.

use std::collections::{BTreeMap, BTreeSet};

use roadsign_hints::sanitise::source_line;
use roadsign_model::NodeKind;
use roadsign_query::Repository;
use serde::Serialize;

use super::catalog::{Catalog, File};
use super::html::pack;
use super::secrets::masked_source;

const BLOCK_BYTES: usize = 256 << 10;
const LONGEST_LINE: usize = 1000;
const MEGABYTE: usize = 1_000_000;

/// How much of a file's text the page has.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Held {
    Whole,
    /// Those that are quoted. The others are empty.
    Lines,
    /// It is past the limit.
    LeftOut,
    Nothing,
}

pub(super) struct Source {
    /// For each file, with the position of its block.
    pub held: Vec<(Held, usize)>,
    /// Each is packed, and maps the positions of files to their text.
    pub blocks: Vec<String>,
}

impl Source {
    /// `quoted` has files and lines that the page shows, beside those of the nodes.
    pub fn new(
        catalog: &Catalog,
        repository: &dyn Repository,
        quoted: impl Iterator<Item = (usize, u32)>,
        most_megabytes: u32,
    ) -> Self {
        let lines = quoted_lines(catalog, quoted);
        let mut source = Self { held: vec![(Held::Nothing, 0); lines.len()], blocks: Vec::new() };
        let mut wanted: Vec<_> = catalog.files.iter().enumerate().collect();
        wanted.retain(|(at, file)| file.has_symbols() || !lines[*at].is_empty());
        wanted.sort_by_cached_key(|(_, file)| {
            (file.record.generated, file.record.test, !has_route_or_sender(catalog, file))
        });

        let mut room = (most_megabytes as usize).saturating_mul(MEGABYTE);
        let (mut block, mut block_bytes) = (BTreeMap::new(), 0);
        for (at, file) in wanted {
            let held = if file.has_symbols() { Held::Whole } else { Held::Lines };
            source.held[at].0 = Held::LeftOut;
            if room == 0 || held == Held::Whole && file.record.bytes as usize > room {
                continue;
            }
            let Some(text) = repository.text(&file.record.path) else {
                source.held[at].0 = Held::Nothing;
                continue;
            };
            let text = if held == Held::Whole { masked_source(&text) } else { text };
            let text = keep_lines(&text, |line| held == Held::Whole || lines[at].contains(&line));
            let Some(rest) = room.checked_sub(text.len()) else { continue };
            (room, block_bytes) = (rest, block_bytes + text.len());
            source.held[at] = (held, source.blocks.len());
            block.insert(at, text);
            if block_bytes >= BLOCK_BYTES {
                source.blocks.push(pack(&std::mem::take(&mut block)));
                block_bytes = 0;
            }
        }
        source.blocks.extend((!block.is_empty()).then(|| pack(&block)));
        source
    }

    pub fn files_left_out(&self) -> usize {
        self.held.iter().filter(|(held, _)| *held == Held::LeftOut).count()
    }
}

/// For each file that is no source, the lines to hold. A setting's own would give its value away.
fn quoted_lines(
    catalog: &Catalog,
    quoted: impl Iterator<Item = (usize, u32)>,
) -> Vec<BTreeSet<u32>> {
    let of_nodes = |file: &File| {
        let nodes = catalog.nodes[file.nodes.clone()].iter();
        let nodes = nodes.filter(|node| !file.has_symbols() && node.id.kind() != NodeKind::Setting);
        nodes.flat_map(|node| node.line..=node.end_line).collect()
    };
    let mut lines: Vec<BTreeSet<_>> = catalog.files.iter().map(of_nodes).collect();
    quoted.for_each(|(file, line)| _ = lines[file].insert(line));
    lines
}

fn has_route_or_sender(catalog: &Catalog, file: &File) -> bool {
    let mut kinds = catalog.nodes[file.nodes.clone()].iter().map(|node| node.id.kind());
    kinds.any(|kind| matches!(kind, NodeKind::Route | NodeKind::Client | NodeKind::Producer))
}

/// The text with each line made safe to show, and empty unless it is kept.
fn keep_lines(text: &str, keeps: impl Fn(u32) -> bool) -> String {
    let kept = |(line, number)| source_line(if keeps(number) { line } else { "" }, LONGEST_LINE);
    text.lines().zip(1..).map(kept).collect::<Vec<_>>().join("\n")
}
