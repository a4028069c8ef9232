//! The text of `overview`: a heading for each section, and a line for each entry.

use std::mem::discriminant;

use roadsign_hints::sanitise::name;
use roadsign_model::{Entry, FolderSummary, Link, NodeKind, Overview, ServiceRole, ServiceSummary};

use super::page::{Page, Row, count, joined};

pub(super) fn write(page: &mut Page, answer: &Overview) {
    let sizes = [
        (answer.files, "source file"),
        (answer.lines, "line"),
        (answer.routes, "route"),
        (answer.drift_errors, "drift error"),
        (answer.drift - answer.drift_errors, "drift note"),
    ];
    let scope = format!("{} {}", answer.scope_kind, name(&answer.root));
    let languages = answer.languages.iter().map(ToString::to_string);
    let facts = joined(counts(&sizes).chain(languages));
    let facts = if facts.is_empty() { "no source files" } else { &facts };
    page.line(format_args!("{}: {facts}", scope.trim_end()));
    for section in answer.results.chunk_by(|one, next| discriminant(one) == discriminant(next)) {
        if let Entry::Service(_) = section[0] {
            write_services(page, section);
            continue;
        }
        page.line(heading(&section[0]));
        page.rows(section.iter().map(row));
    }
}

/// What is deployed gets a row, and the rest is only named.
fn write_services(page: &mut Page, entries: &[Entry]) {
    let services = entries.iter().filter_map(|entry| match entry {
        Entry::Service(service) => Some(service),
        _ => None,
    });
    let with_role = |role| services.clone().filter(move |service| service.role == role);
    if with_role(ServiceRole::Deployed).next().is_some() {
        page.line(heading(&entries[0]));
        page.rows(with_role(ServiceRole::Deployed).map(|it| Row { indent: 1, ..service_row(it) }));
    }
    let others = [
        (ServiceRole::Library, "libraries"),
        (ServiceRole::Tooling, "tooling"),
        (ServiceRole::Test, "test projects"),
    ];
    for (role, heading) in others {
        let named = |service: &ServiceSummary| {
            let sizes = joined(counts(&links_of(service)));
            let name = name(&service.name);
            if sizes.is_empty() { name.into_owned() } else { format!("{name} [{sizes}]") }
        };
        page.list(heading, with_role(role).map(named));
    }
}

fn links_of(service: &ServiceSummary) -> [(u32, &'static str); 3] {
    [(service.routes, "route"), (service.clients, "client"), (service.producers, "producer")]
}

fn heading(entry: &Entry) -> &'static str {
    match entry {
        Entry::Service(_) => "services:",
        Entry::Link(_) => "links:",
        Entry::Folder(_) => "contents:",
        Entry::EntryPoint(_) => "entry points:",
        Entry::Central { .. } => "central symbols:",
        Entry::SharedTable { .. } => "shared tables:",
        _ => "outline:",
    }
}

fn row(entry: &Entry) -> Row<'_> {
    let row = match entry {
        Entry::Service(service) => service_row(service),
        Entry::Link(link) => link_row(link),
        Entry::Folder(folder) => folder_row(folder),
        Entry::EntryPoint(node) => Row::of(node, ""),
        Entry::Central { node, uses } => Row::of(node, "").tagged(Some(count(uses, "use"))),
        Entry::Outline { node, depth, source } => {
            // Every line of an outline is in the file that its heading names.
            let (indent, place) = (*depth as usize, node.line.to_string());
            let title = if node.kind == NodeKind::Symbol {
                "".into()
            } else {
                format!("{} {}", node.kind, name(&node.label))
            };
            return Row { indent, place, title, source, ..Row::default() };
        }
        Entry::SharedTable { node, writers, readers } => {
            let by = |verb, all: &[String]| {
                (!all.is_empty()).then(|| format!("{verb} by {}", all.join(" ")))
            };
            Row::of(node, "").tagged(by("written", writers)).tagged(by("read", readers))
        }
        _ => Row::default(),
    };
    Row { indent: 1, ..row }
}

fn service_row(service: &ServiceSummary) -> Row<'static> {
    let sizes = [&[(service.files, "file")][..], &links_of(service)].concat();
    let languages = service.languages.iter().map(ToString::to_string);
    let root = if service.root.is_empty() { "." } else { &service.root };
    let title = format!("{} {}/", name(&service.name), name(root));
    Row { title, tags: languages.chain(counts(&sizes)).collect(), ..Row::default() }
}

fn link_row(link: &Link) -> Row<'static> {
    let title = format!("{} -> {}", name(&link.from), name(&link.to));
    let sizes = [(link.senders, "sender"), (link.routes, "route")];
    let tags = [link.protocol.to_string()].into_iter().chain(counts(&sizes)).collect();
    Row { title, tags, ..Row::default() }
}

fn folder_row(folder: &FolderSummary) -> Row<'static> {
    let files = if folder.file.ends_with('/') { folder.files } else { 0 };
    let tags = counts(&[(files, "file"), (folder.lines, "line")]).collect();
    let title = joined(folder.symbols.iter().map(|symbol| name(symbol)));
    Row { place: name(&folder.file).into_owned(), title, tags, ..Row::default() }
}

fn counts(sizes: &[(u32, &str)]) -> impl Iterator<Item = String> {
    sizes.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun))
}
