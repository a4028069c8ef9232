//! Says where something that was not read may hold the route or listener that seems to be missing.

use roadsign_grammars::outside::WEB_FRAMEWORKS;
use roadsign_model::mentions::Omission;
use roadsign_model::{DriftKind, Protocol};
use roadsign_store::Incomplete;

use super::findings::target_service;
use crate::change::{Breakage, has_word, words};
use crate::filter::is_parameter;
use crate::graph::{Graph, NodeExt};

pub fn may_answer(graph: &Graph, broken: &Breakage) -> bool {
    let Breakage { kind, subject, had, by_absence, .. } = broken;
    let Some(address) = subject.address().filter(|_| *by_absence) else { return false };
    let mut unread = graph.incomplete().iter().filter(|(_, file)| !file.test);
    if let Some(topic) = address.topic {
        return unread.any(|(&key, _)| has_word(graph.text(key).starting_at(1), topic));
    }
    let service = target_service(subject).or_else(|| graph.service(*broken.candidates.first()?));
    // Finding a file's service goes through them all, so most files are ruled out by their path.
    let stated = graph.services().iter().find(|it| Some(it.name.as_str()) == service);
    let mut unread = unread.filter(|(_, file)| {
        stated.is_some_and(|it| file.path.starts_with(&it.root))
            && graph.service_at(&file.path) == service
            && may_serve(file, address.protocol)
    });
    // A request that an edit turned away from its route is lost, unless its new word is written there.
    let Some(route) = had.first() else { return unread.next().is_some() };
    let is_new = |word: &&str| !is_parameter(word) && !words(&route.name).any(|old| old == *word);
    let Some(word) = words(&subject.name).filter(is_new).last().map(str::to_lowercase) else {
        return false;
    };
    *kind != DriftKind::WrongVerb
        && unread.any(|(&key, _)| graph.text(key).starting_at(1).to_lowercase().contains(&word))
}

fn may_serve(file: &Incomplete, protocol: Protocol) -> bool {
    file.omissions.iter().any(|omission| match omission {
        Omission::Library(name) => {
            protocol == Protocol::Http && WEB_FRAMEWORKS.split_whitespace().any(|it| it == name)
        }
        _ => true,
    })
}
