//! What to call after a mistake, an empty answer or a full page.

use roadsign_model::{
    Body, Call, ErrorCode, Failure, Filter, FilterKey, MissReason, Payload, Query, Resolution,
    ResolveStatus,
};

use super::{overview, read, search, trace};
use crate::GUIDE_URI;
use crate::roads::{describe, neighbors};

pub(crate) fn nearest(failure: &Failure) -> Option<Call> {
    failure.nearest.as_deref().filter(|_| failure.code != ErrorCode::Indexing).cloned()
}

pub(crate) fn retry(failure: &Failure) -> Option<Call> {
    failure.nearest.as_deref().filter(|_| failure.code == ErrorCode::Indexing).cloned()
}

pub(crate) fn search_for_name(failure: &Failure) -> Option<Call> {
    failure.identifier.as_deref().filter(|_| failure.code == ErrorCode::NotFound).map(search)
}

pub(crate) fn start_again(failure: &Failure) -> Option<Call> {
    matches!(failure.code, ErrorCode::StaleId | ErrorCode::StaleCursor).then(|| overview(None))
}

pub(crate) fn guide(failure: &Failure) -> Option<Call> {
    let is_callers =
        !matches!(failure.code, ErrorCode::Index | ErrorCode::Indexing | ErrorCode::Internal);
    is_callers.then(|| read(GUIDE_URI))
}

/// The road that was tried in place of an empty one, where it was empty for this reason.
pub(crate) fn detour(payload: &Payload, reason: MissReason) -> Option<Vec<Call>> {
    let Body::Neighbors(answer) = &payload.body else { return None };
    let detour = answer.miss.as_ref().filter(|miss| miss.reason == reason)?.detour.as_ref()?;
    let origins = answer.origins.iter().map(|origin| origin.id);
    Some(vec![neighbors(origins, detour.direction, detour.edge_types.clone())])
}

/// The type or module around a dead end. To describe the origin would only lead back to the start.
pub(crate) fn surroundings(payload: &Payload) -> Option<Vec<Call>> {
    let origin = match &payload.body {
        Body::Neighbors(answer) => answer.origins.first(),
        Body::Impact(impact) => impact.subjects.first(),
        Body::Uses(uses) => uses.subjects.first(),
        Body::Trace(trace) => Some(&trace.from),
        _ => None,
    }?;
    // A template, or a file that only declares tables, may have no outline.
    origin.language?;
    let module = roadsign_model::NodeId::module(origin.id.file()).to_string();
    Some([&origin.file, &module].map(|scope| overview(Some(scope))).to_vec())
}

/// What an empty `find` was looking for, as an identifier.
pub(crate) fn resolve_wanted(payload: &Payload) -> Option<Vec<Call>> {
    use FilterKey::*;
    let filter = empty_find(payload)?;
    let keys = [Fqn, Name, Path, Topic, File, Annotation, TargetService, Service, Framework];
    let wanted = keys.iter().find_map(|&key| filter.values(key).first())?.replace('*', "");
    let identifier = Some(wanted.trim().to_owned()).filter(|it| !it.is_empty())?;
    Some(vec![Query::Resolve { identifier }.into()])
}

pub(crate) fn loosen(payload: &Payload) -> Option<Vec<Call>> {
    let (Body::Found(found), Query::Find { kind, filter }) = (&payload.body, &payload.call.query)
    else {
        return None;
    };
    let filter = filter.clone().without(found.too_narrow?);
    Some(vec![Query::Find { kind: *kind, filter }.into()])
}

pub(crate) fn search_unfiltered(payload: &Payload) -> Option<Vec<Call>> {
    let Query::Search { query, filter } = &payload.call.query else { return None };
    (payload.total == 0 && !filter.is_empty()).then(|| vec![search(query)])
}

pub(crate) fn see_what_there_is(payload: &Payload) -> Option<Vec<Call>> {
    let is_look_up = matches!(payload.body, Body::Found(_) | Body::Hits(_) | Body::Resolution(_));
    (is_look_up && payload.total == 0).then(|| vec![overview(None)])
}

fn empty_find(payload: &Payload) -> Option<&Filter> {
    match (&payload.body, &payload.call.query) {
        (Body::Found(_), Query::Find { filter, .. }) if payload.total == 0 => Some(filter),
        _ => None,
    }
}

pub(crate) fn search_unknown_name(payload: &Payload) -> Option<Vec<Call>> {
    Some(vec![search(&resolution(payload, ResolveStatus::None)?.identifier)])
}

pub(crate) fn similar_name(payload: &Payload) -> Option<Vec<Call>> {
    let answer = resolution(payload, ResolveStatus::None)?;
    Some(vec![describe(answer.similar.first()?.id)])
}

/// The same call with a name, or else the id, that means the first candidate alone.
pub(crate) fn tighten(payload: &Payload) -> Option<Vec<Call>> {
    let answer = resolution(payload, ResolveStatus::Many).filter(|it| it.frames.is_empty())?;
    let id = answer.results.first()?.node.id.to_string();
    let names = answer.tighter.iter().chain([&id]);
    Some(names.map(|name| payload.call.replacing(&answer.identifier, name)).collect())
}

fn resolution(payload: &Payload, status: ResolveStatus) -> Option<&Resolution> {
    match &payload.body {
        Body::Resolution(answer) if answer.status == status => Some(answer),
        _ => None,
    }
}

/// The next page as it was asked for, then with ids in place of names, which may be shorter.
pub(crate) fn next_page(payload: &Payload) -> Option<Vec<Call>> {
    let next = payload.next.as_ref()?;
    let by_id = Call { query: super::rest::by_ids(payload), ..next.clone() };
    Some(vec![next.clone(), by_id])
}

pub(crate) fn first_page(payload: &Payload) -> Option<Vec<Call>> {
    let is_past_the_end = payload.total > 0 && payload.call.offset >= payload.total;
    is_past_the_end.then(|| vec![Call { offset: 0, ..payload.call.clone() }])
}

pub(crate) fn reverse_trace(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Trace(answer) = &payload.body else { return None };
    let to = answer.to.as_ref().filter(|_| answer.reverse_path)?;
    Some(vec![trace(to.id, Some(answer.from.id))])
}

pub(crate) fn open_trace(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Trace(answer) = &payload.body else { return None };
    let has_no_path = answer.to.is_some() && payload.total == 0 && !answer.reverse_path;
    has_no_path.then(|| vec![trace(answer.from.id, None)])
}
