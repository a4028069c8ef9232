//! Gathers all that the page is given.

use std::collections::BTreeMap;

use roadsign_index::Snapshot;
use roadsign_model::Failure;
use roadsign_model::mentions::Omission;
use roadsign_query::{Bulk, Repository};
use serde::Serialize;

use super::catalog::{Catalog, File};
use super::code::{self, Edges, IndirectCall, NodeRow, PossibleLine, Sample};
use super::details::Details;
use super::packages::Packages;
use super::source::{Held, Source};
use super::system::System;
use super::{MapOptions, MapPage, html, shown, shown_path};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    title: String,
    max_source: u32,
    files: Vec<FileRow<'a>>,
    nodes: Vec<NodeRow>,
    edges: Edges,
    system: System,
    packages: Packages,
    #[serde(flatten)]
    details: Details,
}

/// A quarter of the data that only a symbol's view needs, so it is unpacked with the first of those.
#[derive(Serialize)]
struct OtherCallers {
    possible: BTreeMap<usize, Sample<PossibleLine>>,
    indirect: BTreeMap<usize, Sample<IndirectCall>>,
}

#[derive(Serialize)]
struct FileRow<'a> {
    path: String,
    service: Option<usize>,
    /// How many of the nodes are its own. They follow those of the file before.
    nodes: usize,
    lines: u32,
    test: bool,
    generated: bool,
    /// For source that was not read: its language, or that it was skipped.
    unread: Option<&'a str>,
    /// The web, RPC and messaging libraries that it uses and that have no rule.
    libraries: Vec<&'a str>,
    held: Held,
    block: usize,
}

pub(super) fn page(
    title: &str,
    snapshot: &Snapshot,
    repository: &dyn Repository,
    options: &MapOptions,
) -> Result<MapPage, Failure> {
    let bulk = &Bulk::new(snapshot, repository);
    let findings = bulk.findings()?;
    let catalog = &Catalog::new(snapshot, repository);
    let details = Details::new(catalog, bulk, &findings);
    let possible = code::possible(catalog, bulk);
    let quoted = possible.values().flat_map(|it| &it.first).map(|&(file, line, _)| (file, line));
    let source = Source::new(catalog, repository, quoted, options.max_source);
    let (nodes, edges) = code::graph(catalog);
    let data = Data {
        title: shown(title),
        max_source: options.max_source,
        files: catalog.files.iter().zip(&source.held).map(file_row).collect(),
        nodes,
        edges,
        system: System::new(catalog, &details),
        packages: Packages::new(catalog),
        details,
    };
    let callers = OtherCallers { possible, indirect: code::indirect(catalog, bulk) };
    let html = html::page(&html::pack(&data), &html::pack(&callers), &source.blocks);
    Ok(MapPage { html, files_without_source: source.files_left_out() })
}

fn file_row<'a>((file, &(held, block)): (&'a File, &(Held, usize))) -> FileRow<'a> {
    let record = &file.record;
    let library = |omission: &'a Omission| match omission {
        Omission::Library(name) => Some(name.as_str()),
        _ => None,
    };
    FileRow {
        path: shown_path(&record.path),
        service: file.service,
        nodes: file.nodes.len(),
        lines: record.lines,
        test: record.test,
        generated: record.generated,
        unread: file.unread_language().or(file.is_unread().then_some("skipped")),
        libraries: record.omissions.iter().filter_map(library).collect(),
        held,
        block,
    }
}
