//! Small systems, written as text, and what the topology makes of them.

mod gateways;
mod hostile;
mod messages;
mod project;
mod requests;
mod services;

use roadsign_extract::{config, text};
use roadsign_model::{Confidence, FileKey, LocalKey, NodeId, NodeKind};

use crate::*;

/// Files are separated by `--- path`. Source files need no content.
fn try_topology(files: &str) -> Result<Topology, ProjectError> {
    let files = format!("\n{files}\n");
    let mut files: Vec<(&str, &str)> =
        files.split("\n--- ").skip(1).map(|it| it.split_once('\n').unwrap_or((it, ""))).collect();
    files.sort_unstable();
    let project = files.iter().find(|(path, _)| *path == PROJECT_FILE);
    let project = ProjectConfig::parse(project.map_or("", |(_, text)| text))?;
    let parse =
        |&(path, content): &(&str, &str)| config::parse(path, &text::mask_secrets(path, content));
    let parsed: Vec<_> = files.iter().map(parse).collect();
    let paths = files.iter().map(|(path, _)| *path);
    let is_source = |path: &&str| {
        matches!(roadsign_extract::classify(path), roadsign_extract::FileClass::Source(_))
    };
    let configs: Vec<_> = paths.clone().zip(&parsed).collect();
    Topology::new("repo", &configs, &paths.filter(is_source).collect::<Vec<_>>(), &project)
}

fn topology(files: &str) -> Topology {
    try_topology(files).unwrap()
}

fn holes(text: &str) -> String {
    text.replace("{}", &HOLE.to_string())
}

fn id(kind: NodeKind, position: usize) -> NodeId {
    NodeId::new(kind, FileKey(0), LocalKey(position as u32))
}

/// `FILE VERB PATH`, or `FILE BROKER TOPIC` with `~` before a pattern.
fn route(position: usize, line: &str) -> RouteDraft {
    let [file, verb, address] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
    let endpoint = match Broker::parse(verb).filter(|_| verb != "ANY") {
        _ if verb == "grpc" => Endpoint::Grpc(address.to_owned()),
        Some(broker) => {
            let (topic, pattern) =
                (holes(address.trim_start_matches('~')), address.starts_with('~'));
            Endpoint::Listener { broker, topic, pattern, job: None }
        }
        None => Endpoint::Http { method: verb.to_owned(), path: route_template(&holes(address)) },
    };
    RouteDraft {
        ignores_case: false,
        takes_format: false,
        id: id(NodeKind::Route, position),
        file: file.to_owned(),
        test: file.contains("test"),
        endpoint,
    }
}

/// `FILE VERB URL [BASE_NAME]`, or `FILE BROKER TOPIC [EXCHANGE]`.
fn sender(position: usize, line: &str) -> SenderDraft {
    let words: Vec<&str> = line.split(' ').collect();
    let (file, verb, address, more) =
        (words[0], words[1], holes(words[2]), words.get(3).map(|it| it.to_string()));
    let target = match Broker::parse(verb).filter(|_| verb != "ANY") {
        _ if verb == "grpc" => Target::Grpc(address),
        Some(broker) => Target::Message { broker, topic: address, exchange: more, job: None },
        None => Target::Http {
            method: verb.to_owned(),
            url: address,
            base_names: more.into_iter().collect(),
            in_process: false,
        },
    };
    let (file, test) = (file.to_owned(), file.contains("test"));
    let roadsign_extract::FileClass::Source(dialect) = roadsign_extract::classify(&file) else {
        panic!("{file} is no source file")
    };
    SenderDraft {
        id: id(NodeKind::Client, position),
        file,
        language: dialect.language(),
        test,
        stated: false,
        target,
    }
}

#[track_caller]
fn check(files: &str, routes: &str, senders: &str) {
    check_with(Drafts::default(), files, routes, senders);
}

/// Each line of `senders` is a sender, `=>`, and its routes (`?` after a fuzzy one), or else the
/// reason for none and its drift.
#[track_caller]
fn check_with(mut drafts: Drafts, files: &str, routes: &str, senders: &str) {
    let lines = |text: &str| {
        text.lines()
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (routes, expected) = (lines(routes), lines(senders));
    let senders: Vec<&str> =
        expected.iter().map(|line| line.split(" => ").next().unwrap()).collect();
    drafts.routes = routes.iter().enumerate().map(|(at, line)| route(at, line)).collect();
    drafts.senders = senders.iter().enumerate().map(|(at, line)| sender(at, line)).collect();
    let sources: String = routes
        .iter()
        .chain(&expected)
        .map(|line| format!("\n--- {}", line.split(' ').next().unwrap()))
        .collect();
    let matches = topology(&format!("{files}{sources}")).link(&drafts);

    let found =
        matches.senders.iter().zip(&drafts.senders).zip(senders).map(|((reach, draft), line)| {
            let link = |link: &Link| {
                let doubt = if link.confidence == Confidence::Fuzzy { "?" } else { "" };
                format!("{}{doubt}", routes[link.route.local().0 as usize])
            };
            let drift = matches.drifts.iter().filter(|drift| drift.subject == draft.id);
            let reasons = reach.unlinked.iter().map(ToString::to_string);
            let reasons =
                reasons.chain(drift.map(|drift| format!("{} {}", drift.kind, drift.severity)));
            format!(
                "{line} => {}",
                reach.links.iter().map(link).chain(reasons).collect::<Vec<_>>().join(", ")
            )
        });
    let wrong: Vec<_> =
        found.zip(&expected).filter(|(found, expected)| found != *expected).collect();
    assert!(wrong.is_empty(), "found, then expected: {wrong:#?}");
}

/// Three services and a database.
const COMPOSE: &str = "--- compose.yaml
services:
  web: {build: web}
  cart: {build: cart, ports: ['8001:80']}
  users: {build: users}
  db: {image: postgres, ports: ['5432:5432']}
";
