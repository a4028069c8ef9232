//! Answers, and all the signs that each must get.

use roadsign_model::*;
use serde_json::json;

use super::payloads::*;
use crate::GUIDE_URI;

pub struct Case {
    pub outcome: Result<Payload, Failure>,
    pub signs: Vec<&'static str>,
}

pub fn answer(payload: Payload, signs: &[&'static str]) -> Case {
    Case { outcome: Ok(payload), signs: signs.to_vec() }
}

fn failure(failure: Failure, sign: Option<&'static str>) -> Case {
    Case { outcome: Err(failure), signs: sign.into_iter().collect() }
}

pub fn cases() -> Vec<Case> {
    [failures(), empty_answers(), doubts(), roads(), descriptions(), look_ups(), whole_questions()]
        .into_iter()
        .flatten()
        .chain(super::left_out::cases())
        .collect()
}

#[rustfmt::skip]
fn failures() -> Vec<Case> {
    let of = |code| Failure::new(code, "");
    let check = || Some(call("check", json!({})));
    vec![
        failure(of(ErrorCode::UnknownTool).with_nearest(check()), Some("nearest-call | check()")),
        failure(of(ErrorCode::Indexing).with_nearest(check()), Some("still-indexing | check()")),
        failure(Failure { identifier: Some("totl".into()), ..of(ErrorCode::NotFound) }, Some("unknown-to-search | search(query=totl)")),
        failure(of(ErrorCode::StaleId), Some("stale-to-overview | overview()")),
        failure(of(ErrorCode::MissingParameter), Some("read-guide | read_resource(uri=skill://roadsign/SKILL.md)")),
        failure(of(ErrorCode::Index), None),
    ]
}

#[rustfmt::skip]
fn empty_answers() -> Vec<Case> {
    let mut past_the_end = found(json!({"kind": "route", "offset": 9}), &[], None);
    past_the_end.total = 2;
    vec![
        answer(missed(MissReason::WrongKind, "out EXPOSES"), &["wrong-kind | neighbors([sym:0],out,[EXPOSES])"]),
        answer(missed(MissReason::WrongDirection, "in IMPORTS"), &["wrong-direction | neighbors([sym:0],in,[IMPORTS])"]),
        answer(missed(MissReason::MemberLevel, "out DECLARES.CALLS"), &["member-level | neighbors([sym:0],out,[DECLARES.CALLS])"]),
        answer(missed(MissReason::Filtered, "out CALLS"), &["filtered-out | neighbors([sym:0],out,[CALLS])"]),
        answer(missed(MissReason::NoEdges, "in REFERENCES"), &["no-such-edge | neighbors([sym:0],in,[REFERENCES])"]),
        answer(missed(MissReason::NoEdges, ""), &["empty-to-origin | overview(scope=app.py)"]),
        answer(found(json!({"kind": "route", "filter": {"path": "/a*", "test": true}}), &[], Some(FilterKey::Test)), &[
            "find-to-resolve | resolve(identifier=/a)",
            "find-looser | find(kind=route,filter={path:/a*})",
        ]),
        answer(found(json!({"kind": "producer"}), &[], None), &["empty-to-overview | overview()"]),
        answer(past_the_end, &["first-page | find(kind=route)"]),
        answer(hits(&[]), &["search-looser | search(query=total)"]),
        answer(resolved("totl", &[], None), &["resolve-to-search | search(query=totl)", "resolve-similar | describe(id=sym:7)"]),
        // A name that sanitising would alter is never part of a sign.
        answer(resolved("a`b", &[], None), &["resolve-similar | describe(id=sym:7)"]),
    ]
}

#[rustfmt::skip]
fn doubts() -> Vec<Case> {
    let unsure = changed(neighbors("sym:0", "in CALLS", &["sym:1", "sym:2"]), |body| {
        let Body::Neighbors(answer) = body else { unreachable!() };
        answer.results[1].edge.confidence = Confidence::Fuzzy;
    });
    vec![
        answer(unsure, &[
            "fuzzy-edge | describe(id=sym:2)",
            "first-neighbor | describe(id=sym:1)",
        ]),
        answer(hits(&[(Some(1), 10.0), (Some(1), 9.5), (Some(2), 9.0)]), &["top-hit | describe(id=sym:1)", "close-scores | describe(id=sym:2)"]),
        answer(hits(&[(Some(1), 10.0), (Some(2), 8.9)]), &["top-hit | describe(id=sym:1)"]),
    ]
}

#[rustfmt::skip]
fn roads() -> Vec<Case> {
    let handlers = ["sym:1 >EXPOSES", "sym:2 >EXPOSES", "sym:3 >EXPOSES", "sym:4 >EXPOSES"];
    let mut filtered = neighbors("sym:0", "out DECLARES", &handlers);
    filtered.call = call("neighbors", json!({"ids": "a", "direction": "out", "edge_types": "DECLARES", "filter": {"test": false}}));
    vec![
        // Mixed results: each sign starts from the members that have its edge.
        answer(neighbors("sym:0", "out DECLARES", &["sym:1 >DECLARES_CLIENT", "sym:2 >DECLARES_PRODUCER", "sym:3 >EXPOSES", "sym:4"]), &[
            "members-to-clients | neighbors([sym:1],out,[DECLARES_CLIENT])",
            "members-to-producers | neighbors([sym:2],out,[DECLARES_PRODUCER])",
            "members-to-routes | neighbors([sym:3],out,[EXPOSES])",
        ]),
        // Ids that do not fit give way to a composed edge; or, under a filter, to the first that do.
        answer(neighbors("sym:0", "out DECLARES", &handlers), &["members-to-routes | neighbors([sym:0],out,[DECLARES.EXPOSES])"]),
        answer(filtered, &["members-to-routes | neighbors([sym:1,sym:2,sym:3],out,[EXPOSES])"]),
        answer(neighbors("sym:0", "in CALLS", &handlers), &["code-to-routes | neighbors([sym:0],in,[CALLS.EXPOSED_BY])"]),
        answer(neighbors("sym:0", "out DECLARES.DECLARES_CLIENT", &["client:1", "client:2 >HTTP_CALLS"]), &["clients-to-routes | neighbors([client:2],out,[HTTP_CALLS])"]),
        answer(neighbors("sym:0", "out DECLARES_CLIENT", &["client:1"]), &["first-neighbor | describe(id=client:1)"]),
        answer(neighbors("sym:0", "out DECLARES_PRODUCER", &["producer:1 >ASYNC_CALLS"]), &["producers-to-listeners | neighbors([producer:1],out,[ASYNC_CALLS])"]),
        answer(neighbors("route:0", "in EXPOSES", &["sym:1 <CALLS >CALLS"]), &["handlers-to-callers | neighbors([sym:1],in,[CALLS])"]),
        answer(neighbors("route:0", "out EXPOSED_BY", &["sym:1 >CALLS"]), &["handlers-to-callees | neighbors([sym:1],out,[CALLS])"]),
        answer(neighbors("route:0", "in HTTP_CALLS", &["client:1 <DECLARES_CLIENT"]), &["clients-to-owners | neighbors([client:1],in,[DECLARES_CLIENT])"]),
        answer(neighbors("route:0", "in ASYNC_CALLS", &["producer:1 <DECLARES_PRODUCER"]), &["producers-to-owners | neighbors([producer:1],in,[DECLARES_PRODUCER])"]),
        answer(neighbors("client:0", "out HTTP_CALLS", &["route:1 <EXPOSES <HTTP_CALLS"]), &["routes-to-handlers | neighbors([route:1],in,[EXPOSES])"]),
        answer(neighbors("sym:0", "out EXPOSES", &["route:1 <EXPOSES <HTTP_CALLS", "route:2 <ASYNC_CALLS"]), &[
            "routes-to-clients | neighbors([route:1],in,[HTTP_CALLS])",
            "listeners-to-producers | neighbors([route:2],in,[ASYNC_CALLS])",
        ]),
        answer(neighbors("client:0", "in DECLARES_CLIENT", &["sym:1 <CALLS"]), &["owners-to-callers | neighbors([sym:1],in,[CALLS])"]),
        // Three follow-ups at most, so the whole flow is not offered here.
        answer(neighbors("sym:0", "out CALLS", &["sym:1 <OVERRIDES >CALLS", "sym:2 >DECLARES_CLIENT >DECLARES_PRODUCER"]), &[
            "code-to-implementations | neighbors([sym:1],in,[OVERRIDES])",
            "code-to-clients | neighbors([sym:2],out,[DECLARES_CLIENT])",
            "code-to-producers | neighbors([sym:2],out,[DECLARES_PRODUCER])",
        ]),
        answer(neighbors("sym:0", "in IMPLEMENTS", &["sym:1 <EXTENDS >DECLARES"]), &[
            "types-to-subtypes | neighbors([sym:1],in,[EXTENDS])",
            "types-to-members | neighbors([sym:1],out,[DECLARES])",
        ]),
    ]
}

#[rustfmt::skip]
fn descriptions() -> Vec<Case> {
    let mut long_type = described("sym:1 <CALLS <IMPLEMENTS <EXTENDS", &["DECLARES.DECLARES_CLIENT", "DECLARES.DECLARES_PRODUCER", "DECLARES.EXPOSES"]);
    long_type.truncate(1);
    let overridden = ["OVERRIDDEN_BY.DECLARES_CLIENT", "OVERRIDDEN_BY.DECLARES_PRODUCER", "OVERRIDDEN_BY.EXPOSES"];
    let dispatched = changed(described("sym:1", &[]), |body| {
        let Body::Description(answer) = body else { unreachable!() };
        answer.edge_summary.callers_by_dispatch = 1;
    });
    vec![
        // At the cap it is the callers that go, never a rollup or an override.
        answer(long_type, &[
            "next-page | describe(id=total,offset=1)",
            "type-clients | neighbors([sym:1],out,[DECLARES.DECLARES_CLIENT])",
            "type-producers | neighbors([sym:1],out,[DECLARES.DECLARES_PRODUCER])",
            "type-routes | neighbors([sym:1],out,[DECLARES.EXPOSES])",
            "type-subtypes | neighbors([sym:1],in,[IMPLEMENTS,EXTENDS])",
        ]),
        answer(described("sym:1 <CALLS <OVERRIDES >OVERRIDES", &overridden), &[
            "method-overriders | neighbors([sym:1],in,[OVERRIDES])",
            "overrider-clients | neighbors([sym:1],out,[OVERRIDDEN_BY.DECLARES_CLIENT])",
            "overrider-producers | neighbors([sym:1],out,[OVERRIDDEN_BY.DECLARES_PRODUCER])",
            "overrider-routes | neighbors([sym:1],out,[OVERRIDDEN_BY.EXPOSES])",
            "method-overridden | neighbors([sym:1],out,[OVERRIDES])",
        ]),
        answer(dispatched, &["symbol-callers | neighbors([sym:1],in,[CALLS])"]),
        answer(described("sym:1 >EXPOSES >DECLARES_CLIENT >DECLARES_PRODUCER >CALLS", &[]), &[
            "symbol-routes | neighbors([sym:1],out,[EXPOSES])",
            "symbol-clients | neighbors([sym:1],out,[DECLARES_CLIENT])",
            "symbol-producers | neighbors([sym:1],out,[DECLARES_PRODUCER])",
        ]),
        answer(described("route:1 <EXPOSES <ASYNC_CALLS", &[]), &[
            "route-handler | neighbors([route:1],in,[EXPOSES])",
            "route-senders | neighbors([route:1],in,[ASYNC_CALLS])",
            "route-to-trace | trace(from=route:1)",
        ]),
        answer(described("client:1 <DECLARES_CLIENT >HTTP_CALLS", &[]), &["sender-target | neighbors([client:1],out,[HTTP_CALLS])"]),
        answer(described("client:1 <DECLARES_CLIENT", &[]), &["node-owner | neighbors([client:1],in,[DECLARES_CLIENT])"]),
        answer(described("sym:1 <REFERENCES >CALLS", &[]), &["symbol-users | neighbors([sym:1],in,[REFERENCES])"]),
        answer(described("sym:1 >CALLS >DECLARES", &[]), &["symbol-callees | neighbors([sym:1],out,[CALLS])"]),
        answer(described("sym:1 >DECLARES <DECLARES", &[]), &["symbol-members | neighbors([sym:1],out,[DECLARES])"]),
        answer(described("sym:1 >IMPORTS", &[]), &["module-imports | neighbors([sym:1],out,[IMPORTS])"]),
    ]
}

#[rustfmt::skip]
fn look_ups() -> Vec<Case> {
    let find = |kind, results| found(json!({"kind": kind}), results, None);
    let guide = Body::Resource(Resource { uri: GUIDE_URI.to_owned(), text: "text\n".to_owned(), lines: None });
    vec![
        answer(resolved("total", &["sym:1 <CALLS"], None), &[]),
        answer(resolved("total", &["sym:1", "sym:2"], Some("Cart.total")), &["resolve-tighter | resolve(identifier=Cart.total)"]),
        answer(resolved("total", &["sym:1", "sym:2"], Some(&"long".repeat(30))), &["resolve-tighter | resolve(identifier=sym:1)"]),
        answer(find("route", &["route:1 <EXPOSES"]), &["found-routes | neighbors([route:1],in,[EXPOSES])"]),
        answer(find("client", &["client:1", "client:2 >HTTP_CALLS"]), &["found-clients | neighbors([client:2],out,[HTTP_CALLS])"]),
        answer(find("producer", &["producer:1 >ASYNC_CALLS"]), &["found-producers | neighbors([producer:1],out,[ASYNC_CALLS])"]),
        answer(find("symbol", &["sym:1"]), &["first-found | describe(id=sym:1)"]),
        answer(sites(), &["first-site | describe(id=sym:1)"]),
        answer(hits(&[(None, 1.0)]), &["top-text | read_resource(uri=notes.md,offset=7)"]),
        answer(payload("read_resource", json!({"uri": GUIDE_URI}), guide), &["guide-to-overview | overview()"]),
    ]
}

#[rustfmt::skip]
fn whole_questions() -> Vec<Case> {
    let central = || Entry::Central { node: Box::new(node("sym:2")), uses: 2 };
    vec![
        answer(neighbors("sym:0", "in CALLS", &["sym:1 <CALLS"]), &["callers-to-impact | impact([sym:0])"]),
        answer(neighbors("sym:0", "out CALLS", &["sym:1 >CALLS"]), &["callees-to-trace | trace(from=sym:0)"]),
        answer(traced(&[2, 9, 9]), &["trace-unfold | trace(from=sym:2)"]),
        answer(traced(&[0]), &["trace-step | describe(id=sym:1)"]),
        answer(trace(vec![], Some(node("sym:1")), true), &["trace-reversed | trace(from=sym:1,to=sym:0)"]),
        answer(trace(vec![], Some(node("sym:1")), false), &["trace-no-path | trace(from=sym:0)"]),
        answer(impact(Relation::Broken, vec![]), &["impact-broken | describe(id=sym:1)"]),
        answer(impact(Relation::Caller, vec![Doubt::Unfinished { depth: 3 }]), &[
            "impact-deeper | impact(diff=staged,depth=6)",
            "first-affected | describe(id=sym:1)",
        ]),
        answer(overview(1, vec![folder("src/a/", 1), folder("src/b/", 9), Entry::EntryPoint(Box::new(node("route:1"))), central()]), &[
            "overview-drift | check(filter={file:src})",
            "overview-zoom | overview(scope=src/b/)",
            "overview-entry | trace(from=route:1)",
        ]),
        answer(overview(0, vec![central()]), &["overview-symbol | describe(id=sym:2)"]),
        answer(report(vec![finding(DriftKind::WrongVerb)]), &["finding-subject | describe(id=client:1)", "finding-candidate | describe(id=route:2)"]),
        answer(report(vec![]), &[]),
    ]
}
