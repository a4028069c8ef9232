//! The catalog: every kind of sign. Within a priority, an earlier row wins.
//!
//! It is locked to the tables in `propose/`: a new row needs a proposal.

use roadsign_model::Direction::{In, Out};
use roadsign_model::EdgeType::*;
use roadsign_model::{MissReason, NodeKind};

use crate::rules::{correct, doubt, onward, rest};
use crate::template::Rule::{Answered, Describe, Failed, Follow};
use crate::template::{After, Rule};
use crate::{Priority, Proposal, Template};

const fn row(
    proposal: Proposal,
    id: &'static str,
    priority: Priority,
    label: &'static str,
    rule: Rule,
) -> Template {
    Template { id, proposal, priority, label, rule }
}

const MEMBERS: After = After::Neighbors(&[(Out, Declares)]);
const CODE_AHEAD: After = After::Neighbors(&[(Out, Calls), (In, Overrides), (Out, Overrides)]);
const CODE_BEHIND: After = After::Neighbors(&[(In, Calls), (In, Overrides), (Out, Overrides)]);
const TYPES: After =
    After::Neighbors(&[(In, Implements), (In, Extends), (Out, Implements), (Out, Extends)]);

/// Every template.
#[rustfmt::skip]
pub static CATALOG: &[Template] = {
    use Priority::*;
    use Proposal::{ErrorPath as E, LeftOut as L, SuccessPath as S, WholeQuestions as W};
    &[
        row(L, "more-possible", Rest, "more possible", Answered("more possible lines than are shown", "the same with `possible`, from the first that is not", rest::more_possible)),
        row(L, "none-to-uses", Rest, "every mention", Answered("no caller or dependent of a symbol", "`uses` of it", rest::uses_after_none)),
        row(L, "route-callers", Rest, "sending code", Answered("`describe` a route with more senders than it shows", "`callers` of it", rest::senders)),
        row(L, "trace-effects", Rest, "further effects", Answered("`trace` with effects that did not fit", "the same, with a larger budget", rest::further_effects)),
        row(L, "cut-source", Rest, "the rest", Answered("`describe` of several, with one cut short", "`describe` that, from where it was cut", rest::cut_source)),
        row(L, "frames-source", Rest, "their source", Answered("`resolve` of a stack trace", "`describe` the innermost frames", rest::frames)),
        row(L, "exact-to-ranked", Correction, "by its words", Answered("`search` with `exact`, empty", "the same, without `exact`", rest::inexact)),
        row(L, "uncalled-to-uses", FollowUp, "every mention", Answered("`describe` a function that no edge reaches", "`uses` of it", rest::callers_of_uncalled)),
        row(L, "uses-remarks", FollowUp, "comments too", Answered("`uses`, where comments or documents have the name", "`search` with `exact`", rest::remarks)),
        row(L, "uses-to-impact", FollowUp, "all dependents", Answered("`uses` in several files", "`impact` of the subject", rest::impact_of_used)),
        row(L, "several-callers", FollowUp, "first one's callers", Answered("`describe` of several, with callers", "`callers` of the first that has any", rest::callers_of_first)),
        row(L, "data-dependents", Rest, "all dependents", Answered("`describe` a table or a setting that code touches", "`impact` of it", rest::dependents_of_data)),
        row(L, "symbol-writes", FollowUp, "its tables", Follow(After::Describe, Out, &[Writes])),
        row(L, "unread-queries", Doubt, "unread queries", Answered("an answer about tables, where some queries could not be read", "`find` them", rest::unread_queries)),
        row(L, "trace-lost", Doubt, "lost trail", Answered("`trace` that lost the trail", "`describe` the function in which it did", rest::lost_trail)),
        row(L, "trace-helpers", Fallback, "with helpers", Answered("`trace` with helpers folded", "the same, with a budget that holds them", rest::helpers)),

        row(E, "nearest-call", Correction, "did you mean", Failed("a mistyped tool, parameter, edge type, filter or name, or a stale id", "the nearest valid call", correct::nearest)),
        row(E, "unknown-to-search", Correction, "search for it", Failed("a name that means nothing", "`search` for it", correct::search_for_name)),
        row(E, "still-indexing", Correction, "ask again", Failed("the index is still being built", "the same call", correct::retry)),
        row(E, "wrong-kind", Correction, "from this kind", Answered("`neighbors` empty: this kind of node has no such edge", "the road that joins the two", |it| correct::detour(it, MissReason::WrongKind))),
        row(E, "wrong-direction", Correction, "other direction", Answered("`neighbors` empty: the edge runs the other way", "the same, turned round", |it| correct::detour(it, MissReason::WrongDirection))),
        row(E, "member-level", Correction, "via members", Answered("`neighbors` empty: the edge belongs to the type's members", "the same, through `DECLARES`", |it| correct::detour(it, MissReason::MemberLevel))),
        row(E, "filtered-out", Correction, "without filter", Answered("`neighbors` empty: the filter removed every result", "the same, unfiltered", |it| correct::detour(it, MissReason::Filtered))),
        row(E, "no-such-edge", Correction, "nearest road", Answered("`neighbors` empty, and a related edge is not", "that edge", |it| correct::detour(it, MissReason::NoEdges))),
        row(E, "find-to-resolve", Correction, "by name", Answered("`find` empty", "`resolve` the text in its filter", correct::resolve_wanted)),
        row(E, "find-looser", Correction, "looser filter", Answered("`find` empty because of one filter key", "the same, without that key", correct::loosen)),
        row(E, "search-looser", Correction, "without filter", Answered("`search` empty, with a filter", "the same, unfiltered", correct::search_unfiltered)),
        row(E, "resolve-to-search", Correction, "search for it", Answered("`resolve` none", "`search` for the identifier", correct::search_unknown_name)),
        row(E, "resolve-similar", Correction, "similar name", Answered("`resolve` none, with a similar name", "`describe` that", correct::similar_name)),
        row(E, "resolve-tighter", Correction, "first candidate", Answered("an ambiguous name", "the same, with a tighter identifier", correct::tighten)),
        row(E, "first-page", Correction, "first page", Answered("an offset past the end", "the same, from the start", correct::first_page)),
        row(E, "next-page", Page, "next page", Answered("a full page", "the next, by `offset` or `cursor`", correct::next_page)),
        row(E, "fuzzy-edge", Doubt, "check fuzzy edge", Answered("a result that rests on a fuzzy edge", "`describe` where that edge starts", doubt::fuzzy_edge)),
        row(E, "close-scores", Doubt, "close second", Answered("`search` scores within 10% of the best", "open the runner-up", doubt::close_second)),
        row(E, "unresolved-sites", Doubt, "possible callers", Answered("`describe`, with unresolved call sites of the symbol's name", "`find` them", doubt::unresolved_sites)),
        row(E, "stale-to-overview", Fallback, "start again", Failed("a stale id or cursor", "`overview`", correct::start_again)),
        row(E, "read-guide", Fallback, "the guide", Failed("any other mistake", "`read_resource` the guide", correct::guide)),
        row(E, "empty-to-overview", Fallback, "what there is", Answered("`resolve`, `find` or `search` empty", "`overview`", correct::see_what_there_is)),

        row(S, "type-clients", Rollup, "members' clients", Rule::Rollup("DECLARES.DECLARES_CLIENT")),
        row(S, "type-producers", Rollup, "members' producers", Rule::Rollup("DECLARES.DECLARES_PRODUCER")),
        row(S, "type-routes", Rollup, "members' routes", Rule::Rollup("DECLARES.EXPOSES")),
        row(S, "type-subtypes", Rollup, "its subtypes", Follow(After::Describe, In, &[Implements, Extends])),
        row(S, "method-overriders", Rollup, "its overriders", Follow(After::Describe, In, &[Overrides])),
        row(S, "overrider-clients", Rollup, "overriders' clients", Rule::Rollup("OVERRIDDEN_BY.DECLARES_CLIENT")),
        row(S, "overrider-producers", Rollup, "overriders' producers", Rule::Rollup("OVERRIDDEN_BY.DECLARES_PRODUCER")),
        row(S, "overrider-routes", Rollup, "overriders' routes", Rule::Rollup("OVERRIDDEN_BY.EXPOSES")),
        row(S, "method-overridden", Rollup, "what it overrides", Follow(After::Describe, Out, &[Overrides])),
        row(S, "symbol-callers", FollowUp, "its callers", Answered("`describe`, with callers, by dispatch too", "`neighbors` in `CALLS`", onward::callers)),
        row(S, "symbol-routes", FollowUp, "its routes", Follow(After::Describe, Out, &[Exposes])),
        row(S, "symbol-clients", FollowUp, "its clients", Follow(After::Describe, Out, &[DeclaresClient])),
        row(S, "symbol-producers", FollowUp, "its producers", Follow(After::Describe, Out, &[DeclaresProducer])),
        row(S, "route-handler", FollowUp, "its handler", Follow(After::Describe, In, &[Exposes])),
        row(S, "route-senders", FollowUp, "its senders", Follow(After::Describe, In, &[HttpCalls, AsyncCalls])),
        row(S, "sender-target", FollowUp, "its target", Follow(After::Describe, Out, &[HttpCalls, AsyncCalls])),
        row(S, "members-to-clients", FollowUp, "their clients", Follow(MEMBERS, Out, &[DeclaresClient])),
        row(S, "members-to-producers", FollowUp, "their producers", Follow(MEMBERS, Out, &[DeclaresProducer])),
        row(S, "members-to-routes", FollowUp, "their routes", Follow(MEMBERS, Out, &[Exposes])),
        row(S, "clients-to-routes", FollowUp, "their targets", Follow(After::Neighbors(&[(Out, DeclaresClient)]), Out, &[HttpCalls])),
        row(S, "producers-to-listeners", FollowUp, "their listeners", Follow(After::Neighbors(&[(Out, DeclaresProducer)]), Out, &[AsyncCalls])),
        row(S, "handlers-to-callers", FollowUp, "their callers", Follow(After::Neighbors(&[(In, Exposes)]), In, &[Calls])),
        row(S, "handlers-to-callees", FollowUp, "their callees", Follow(After::UncalledHandlers, Out, &[Calls])),
        row(S, "clients-to-owners", FollowUp, "sending code", Follow(After::Neighbors(&[(In, HttpCalls)]), In, &[DeclaresClient])),
        row(S, "producers-to-owners", FollowUp, "sending code", Follow(After::Neighbors(&[(In, AsyncCalls)]), In, &[DeclaresProducer])),
        row(S, "routes-to-handlers", FollowUp, "their handlers", Follow(After::Neighbors(&[(Out, HttpCalls), (Out, AsyncCalls)]), In, &[Exposes])),
        row(S, "routes-to-clients", FollowUp, "their clients", Follow(After::Neighbors(&[(Out, Exposes)]), In, &[HttpCalls])),
        row(S, "listeners-to-producers", FollowUp, "their producers", Follow(After::Neighbors(&[(Out, Exposes)]), In, &[AsyncCalls])),
        row(S, "owners-to-callers", FollowUp, "their callers", Follow(After::Neighbors(&[(In, DeclaresClient), (In, DeclaresProducer), (Out, Overrides)]), In, &[Calls])),
        row(S, "code-to-implementations", FollowUp, "their overriders", Follow(After::Neighbors(&[(Out, Calls), (In, Overrides)]), In, &[Overrides])),
        row(S, "code-to-clients", FollowUp, "their clients", Follow(CODE_AHEAD, Out, &[DeclaresClient])),
        row(S, "code-to-producers", FollowUp, "their producers", Follow(CODE_AHEAD, Out, &[DeclaresProducer])),
        row(S, "code-to-routes", FollowUp, "their routes", Follow(CODE_BEHIND, Out, &[Exposes])),
        row(S, "types-to-subtypes", FollowUp, "their subtypes", Follow(After::Neighbors(&[(In, Implements), (In, Extends)]), In, &[Implements, Extends])),
        row(S, "types-to-members", FollowUp, "their members", Follow(TYPES, Out, &[Declares])),
        row(S, "found-routes", FollowUp, "their handlers", Follow(After::Find(NodeKind::Route), In, &[Exposes])),
        row(S, "found-clients", FollowUp, "their targets", Follow(After::Find(NodeKind::Client), Out, &[HttpCalls])),
        row(S, "found-producers", FollowUp, "their listeners", Follow(After::Find(NodeKind::Producer), Out, &[AsyncCalls])),
        row(S, "top-hit", FollowUp, "top hit", Answered("`search`, top hit with a `symbol_id`", "`describe` it", onward::describe_top_hit)),
        row(S, "top-text", Fallback, "top hit", Answered("`search`, top hit in a text file", "`read_resource` from its line", onward::read_top_hit)),
        row(S, "symbol-users", Fallback, "its users", Follow(After::Describe, In, &[References, Injects, Imports])),
        row(S, "symbol-callees", Fallback, "its callees", Follow(After::Describe, Out, &[Calls])),
        row(S, "symbol-members", Fallback, "its members", Follow(After::Describe, Out, &[Declares])),
        row(S, "node-owner", Fallback, "declared in", Follow(After::Describe, In, &[Declares, DeclaresClient, DeclaresProducer])),
        row(S, "module-imports", Fallback, "its imports", Follow(After::Describe, Out, &[Imports])),
        row(S, "first-neighbor", Fallback, "first result", Describe(After::AnyNeighbors)),
        row(S, "first-found", Fallback, "first result", Describe(After::AnyFind)),
        row(S, "first-site", Fallback, "first site", Answered("`find` unresolved", "`describe` the symbol around the first", onward::describe_site)),
        row(S, "guide-to-overview", Fallback, "start here", Answered("`read_resource` of the guide", "`overview`", onward::after_guide)),

        row(W, "trace-reversed", Correction, "other way", Answered("`trace` with no path, and one the other way", "`trace` with its ends swapped", correct::reverse_trace)),
        row(W, "trace-no-path", Correction, "whole flow", Answered("`trace` with no path either way", "`trace` without `to`", correct::open_trace)),
        row(W, "callers-to-impact", FollowUp, "all dependents", Answered("`neighbors` in `CALLS`, where callers have callers", "`impact` of the origins", onward::all_dependents)),
        row(W, "callees-to-trace", FollowUp, "whole flow", Answered("`neighbors` out `CALLS`, where callees have callees", "`trace` from the origin", onward::whole_flow)),
        row(W, "route-to-trace", FollowUp, "whole flow", Answered("`describe` a route with a handler", "`trace` from it", onward::trace_route)),
        row(W, "trace-unfold", Rest, "largest fold", Answered("`trace` with steps left out", "`trace` from the step that hides most", onward::unfold)),
        row(W, "impact-broken", FollowUp, "first broken", Answered("`impact` with a use of something removed", "`describe` it", onward::describe_broken)),
        row(W, "overview-drift", FollowUp, "contract drift", Answered("`overview` with findings", "`check` the same scope", onward::check_scope)),
        row(W, "overview-zoom", FollowUp, "largest part", Answered("`overview` with services or folders", "`overview` of the largest", onward::zoom_in)),
        row(W, "overview-entry", FollowUp, "first entry point", Answered("`overview` with entry points", "`trace` from the first", onward::trace_entry_point)),
        row(W, "finding-subject", FollowUp, "this side", Answered("`check` with findings", "`describe` the first one's subject", onward::describe_subject)),
        row(W, "finding-candidate", FollowUp, "other side", Answered("`check` with findings", "`describe` the first one's nearest match", onward::describe_candidate)),
        row(W, "impact-deeper", Doubt, "further callers", Answered("the last page of an `impact` that stopped at its depth", "the same, twice as deep", doubt::deeper_impact)),
        row(W, "trace-step", Fallback, "first step", Answered("`trace`", "`describe` the first symbol below the start", onward::describe_step)),
        row(W, "first-affected", Fallback, "first result", Describe(After::Impact)),
        row(W, "overview-symbol", Fallback, "first symbol", Answered("`overview` with symbols", "`describe` the first", onward::describe_entry)),
        row(L, "first-possible", Fallback, "first possible", Answered("possible lines, and nothing else to offer", "`read_resource` around the first", rest::first_possible)),
        row(L, "uses-subject", Fallback, "its source", Answered("`uses` with nothing else to offer", "`describe` the subject", rest::subject)),
        row(E, "empty-to-origin", Fallback, "its file", Answered("`neighbors`, `uses`, `trace` or `impact` with nothing else to offer", "`overview` of the origin's file", correct::surroundings)),
    ]
};
