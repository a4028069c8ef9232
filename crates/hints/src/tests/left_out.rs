//! Answers that leave something out, and the signs that fetch it.

use roadsign_model::*;
use serde_json::json;

use super::cases::{Case, answer};
use super::payloads::*;

/// `shown` possible lines, of `total`.
fn unsettled(shown: u32, total: u32) -> Unsettled {
    let line = |line| Possible {
        file: "app.py".to_owned(),
        line,
        source: String::new(),
        reason: PossibleReason::UnknownReceiver,
        symbol: None,
        test: false,
    };
    Unsettled {
        possible: (20..20 + shown).map(line).collect(),
        possible_total: total,
        ..Default::default()
    }
}

fn callers(results: &[&str], unsettled: Unsettled) -> Payload {
    let mut payload = changed(neighbors("sym:0", "in CALLS", results), |body| {
        let Body::Neighbors(answer) = body else { unreachable!() };
        answer.unsettled = Some(unsettled);
    });
    payload.call = call("callers", json!({"ids": "total"}));
    payload
}

fn uses(subject: &str, files: u32, unsettled: Unsettled) -> Payload {
    let (file, short_file, source) = Default::default();
    let line = Use { file, short_file, line: 1, kind: UseKind::Call, source, test: false };
    let uses = Uses {
        subjects: vec![node(subject)],
        results: vec![line; 2],
        files,
        groups: vec![],
        unsettled,
    };
    payload("uses", json!({"name": "total"}), Body::Uses(uses))
}

fn description(text: &str, change: impl FnOnce(&mut Description)) -> Payload {
    changed(described(text, &[]), |body| {
        let Body::Description(answer) = body else { unreachable!() };
        change(answer);
    })
}

fn several(first: Payload) -> Payload {
    let Body::Description(first) = first.body else { unreachable!() };
    let descriptions = Descriptions { results: vec![*first] };
    payload("describe", json!({"ids": ["a", "b"]}), Body::Descriptions(descriptions))
}

fn flow(change: impl FnOnce(&mut Trace)) -> Payload {
    changed(traced(&[0]), |body| {
        let Body::Trace(answer) = body else { unreachable!() };
        change(answer);
    })
}

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    let stack = changed(resolved("trace", &["sym:1", "sym:2"], None), |body| {
        let Body::Resolution(answer) = body else { unreachable!() };
        answer.frames = ["sym:1", "sym:2"].map(|it| Frame { symbol_id: id(it), line: 1, source: String::new() }).to_vec();
    });
    let mut exact = hits(&[]);
    exact.call = call("search", json!({"query": "total", "exact": true}));
    let lines = Body::Possible(PossibleLines { results: unsettled(1, 1).possible });
    let mut unread = description("table:1", |_| {});
    unread.coverage = Some(Gaps { unread_queries: 1, ..Gaps::default() });
    let lost = Quote { line: 3, source: String::new() };
    vec![
        answer(callers(&["sym:1 <CALLS"], unsettled(2, 9)), &["more-possible | callers([total],possible=true,offset=2)", "callers-to-impact | impact([sym:0])"]),
        answer(callers(&[], unsettled(0, 0)), &["none-to-uses | uses(name=sym:0)"]),
        answer(payload("callers", json!({"ids": "total", "possible": true}), lines), &["first-possible | read_resource(uri=app.py:12-28)"]),
        answer(uses("sym:0 <CALLS", 2, Unsettled { remarks: 1, ..unsettled(0, 0) }), &["uses-remarks | search(query=total,exact=true)", "uses-to-impact | impact([sym:0])"]),
        answer(uses("sym:0 <CALLS", 1, unsettled(0, 0)), &["uses-subject | describe(id=sym:0)"]),
        answer(description("sym:1", |it| it.node.symbol_kind = Some(SymbolKind::Function)), &["uncalled-to-uses | uses(name=sym:1)"]),
        answer(description("sym:1", |it| it.unresolved_calls = 1), &["unresolved-sites | find(kind=unresolved,filter={name:total})"]),
        answer(description("route:1", |it| _ = it.edge_summary.incoming.insert(EdgeType::HttpCalls, 9)), &["route-callers | callers([route:1])"]),
        answer(several(description("sym:1 <CALLS", |it| it.node.end_line = 9)), &["cut-source | describe(id=sym:1,offset=2)", "several-callers | callers([sym:1])"]),
        answer(flow(|it| it.effects_left_out = 1), &["trace-effects | trace(from=sym:0,budget=2000)"]),
        answer(flow(|it| (it.helpers, it.results[1].lost) = (1, vec![lost])), &["trace-lost | describe(id=sym:1)", "trace-helpers | trace(from=sym:0,budget=6000)"]),
        answer(description("table:1 <WRITES", |_| {}), &["data-dependents | impact([table:1])"]),
        answer(description("sym:1 >WRITES", |_| {}), &["symbol-writes | neighbors([sym:1],out,[WRITES])"]),
        answer(unread, &["unread-queries | find(kind=unresolved,filter={reason:unread-query})"]),
        answer(stack, &["frames-source | describe([sym:1,sym:2])"]),
        answer(exact, &["exact-to-ranked | search(query=total)"]),
    ]
}
