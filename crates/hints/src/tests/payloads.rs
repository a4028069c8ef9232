//! Short ways to write payloads. `sym:1` stands for the id `sym:0000000001`.

use roadsign_model::*;
use serde_json::{Value, json};

pub fn id(short: &str) -> NodeId {
    let (prefix, number) = short.split_once(':').unwrap();
    NodeId::parse(&format!("{prefix}:{number:0>10}")).unwrap()
}

/// `sym:1 <CALLS >EXPOSES` is a node with `CALLS` coming in and `EXPOSES` going out.
pub fn node(text: &str) -> NodeRef {
    let mut words = text.split(' ');
    let mut node = NodeRef::bare(id(words.next().unwrap()), "total", "app.py", 1);
    for word in words {
        let edges =
            if word.starts_with('<') { &mut node.edges.incoming } else { &mut node.edges.outgoing };
        edges.push(EdgeType::parse(&word[1..]).unwrap());
    }
    node
}

pub fn place(text: &str) -> Place {
    Place { node: node(text), source: String::new() }
}

pub fn call(tool: &str, args: Value) -> Call {
    let Ok(Request::Call(call)) = Request::parse(tool, &args) else { panic!("{tool} {args}") };
    call
}

pub fn payload(tool: &str, args: Value, body: Body) -> Payload {
    let total = body.item_count();
    Payload::new(call(tool, args), body, total)
}

/// The answer of `neighbors` from `origin`, where `road` is such as `out DECLARES`.
pub fn neighbors(origin: &str, road: &str, results: &[&str]) -> Payload {
    let (origin, (direction, path)) = (node(origin), road.split_once(' ').unwrap());
    let last = *EdgePath::parse(path).unwrap().steps().last().unwrap();
    let result = |text: &&str| {
        let node = node(text);
        let (from, to) = match last.heading(Direction::parse(direction).unwrap()) {
            Direction::Out => (origin.id, node.id),
            Direction::In => (node.id, origin.id),
        };
        let (strategy, confidence) = (Strategy::Scope, Confidence::Exact);
        let edge = EdgeRef {
            edge_type: last.edge_type(),
            from,
            to,
            file: String::new(),
            line: 1,
            strategy,
            confidence,
        };
        Neighbor {
            node,
            origin: origin.id,
            edge,
            source: String::new(),
            also_at: vec![],
            dispatch: None,
        }
    };
    let args = json!({"ids": [origin.id], "direction": direction, "edge_types": [path]});
    let results = results.iter().map(result).collect();
    let answer = Neighbors {
        origins: vec![origin],
        results,
        groups: vec![],
        unresolved_calls: 0,
        miss: None,
        unsettled: None,
        called_from_outside: false,
    };
    payload("neighbors", args, Body::Neighbors(answer))
}

pub fn changed(mut payload: Payload, change: impl FnOnce(&mut Body)) -> Payload {
    change(&mut payload.body);
    payload
}

/// An empty answer of `neighbors` from `sym:0`, with a road that was tried instead.
pub fn missed(reason: MissReason, detour: &str) -> Payload {
    let detour = detour.split_once(' ').map(|(direction, path)| Detour {
        direction: Direction::parse(direction).unwrap(),
        edge_types: vec![EdgePath::parse(path).unwrap()],
    });
    changed(neighbors("sym:0", "out IMPORTS", &[]), |body| {
        let Body::Neighbors(answer) = body else { unreachable!() };
        answer.miss = Some(Miss { reason, detour });
        answer.origins[0].language = Some(Language::Python);
    })
}

pub fn described(text: &str, rollups: &[&str]) -> Payload {
    let rollup = |path: &&str| Rollup {
        direction: Direction::Out,
        edge_type: EdgePath::parse(path).unwrap(),
        count: 1,
    };
    let description = Description {
        node: node(text),
        signature: None,
        doc: None,
        doc_in_source: false,
        annotations: vec![],
        source_line: 1,
        source: "first\nsecond\n".to_owned(),
        members: vec![],
        edge_summary: EdgeSummary {
            rollups: rollups.iter().map(rollup).collect(),
            ..Default::default()
        },
        related: vec![],
        unresolved_calls: 0,
        request: None,
        response: None,
    };
    payload("describe", json!({"id": "total"}), Body::Description(Box::new(description)))
}

pub fn found(args: Value, results: &[&str], too_narrow: Option<FilterKey>) -> Payload {
    let results = results.iter().map(|text| place(text)).collect();
    payload("find", args, Body::Found(Found { results, groups: vec![], too_narrow }))
}

pub fn sites() -> Payload {
    let site = UnresolvedSite {
        name: "total".to_owned(),
        file: "app.py".to_owned(),
        line: 1,
        reason: UnresolvedReason::UnknownName,
        symbol_id: id("sym:1"),
        symbol: String::new(),
        source: String::new(),
    };
    payload("find", json!({"kind": "unresolved"}), Body::Sites(Sites { results: vec![site] }))
}

/// Hits by the number of their symbol, if they have one, and their score.
pub fn hits(scores: &[(Option<u8>, f64)]) -> Payload {
    let hit = |&(symbol, score): &(Option<u8>, f64)| Hit {
        file: "notes.md".to_owned(),
        line: 8,
        end_line: 9,
        score,
        symbol_id: symbol.map(|number| id(&format!("sym:{number}"))),
        name: None,
        symbol_kind: None,
        service: None,
        test: false,
        generated: false,
        lines: vec![],
    };
    let hits = Hits { results: scores.iter().map(hit).collect(), unknown_words: vec![] };
    payload("search", json!({"query": "total", "filter": {"test": false}}), Body::Hits(hits))
}

pub fn resolved(identifier: &str, results: &[&str], tighter: Option<&str>) -> Payload {
    let resolution = Resolution {
        status: [ResolveStatus::None, ResolveStatus::One, ResolveStatus::Many]
            [results.len().min(2)],
        identifier: identifier.to_owned(),
        results: results.iter().map(|text| place(text)).collect(),
        tighter: tighter.map(str::to_owned),
        similar: if results.is_empty() { vec![node("sym:7")] } else { vec![] },
        frames: vec![],
        other_frames: 0,
    };
    payload("resolve", json!({"identifier": identifier}), Body::Resolution(resolution))
}

/// A trace from `sym:0` whose steps below the start hide this many more each.
pub fn traced(hidden: &[u32]) -> Payload {
    let step = |(position, &more): (usize, &u32)| TraceStep {
        node: node(&format!("sym:{position}")),
        depth: position.min(1) as u32,
        edge: None,
        source: String::new(),
        fold: (more > 0).then_some(Fold::More),
        more,
        effect: None,
        lost: vec![],
    };
    trace([0].iter().chain(hidden).enumerate().map(step).collect(), None, false)
}

pub fn trace(results: Vec<TraceStep>, to: Option<NodeRef>, reverse_path: bool) -> Payload {
    let args = json!({"from": "total", "to": to.as_ref().map(|to| to.id)});
    let trace = Trace {
        from: node("sym:0"),
        to,
        results,
        services: vec![],
        folded: 0,
        helpers: 0,
        effects_left_out: 0,
        unresolved_calls: 0,
        reverse_path,
    };
    payload("trace", args, Body::Trace(Box::new(trace)))
}

pub fn impact(relation: Relation, doubts: Vec<Doubt>) -> Payload {
    let affected = Affected {
        node: node("sym:1"),
        relation,
        distance: 1,
        via: None,
        edge: None,
        at: 1,
        source: String::new(),
        dispatch: false,
    };
    let impact = Impact {
        subjects: vec![],
        removed: vec![],
        results: vec![affected],
        counts: Default::default(),
        services: vec![],
        groups: vec![],
        doubts,
        test_files: vec![],
        test_commands: vec![],
        unsettled: None,
    };
    payload("impact", json!({"diff": "staged"}), Body::Impact(impact))
}

pub fn overview(drift: u32, results: Vec<Entry>) -> Payload {
    let (scope_kind, root) = (ScopeKind::Folder, "src".to_owned());
    let overview = Overview {
        scope_kind,
        root,
        files: 1,
        lines: 1,
        languages: vec![],
        routes: 0,
        drift,
        drift_errors: 0,
        results,
    };
    payload("overview", json!({"scope": "src"}), Body::Overview(overview))
}

pub fn folder(file: &str, lines: u32) -> Entry {
    Entry::Folder(FolderSummary { file: file.to_owned(), files: 1, lines, symbols: vec![] })
}

/// `web` sends `PUT /orders`, and `api` has `POST /orders`.
pub fn finding(kind: DriftKind) -> Finding {
    let side = |id: &str, name: &str, service: &str| {
        let mut side = place(id);
        side.node.name = name.to_owned();
        side.node.edges.incoming.push(EdgeType::Declares);
        side.node.file = format!("{service}/orders.ts");
        side.node.service = Some(service.to_owned());
        side
    };
    Finding {
        key: String::new(),
        kind,
        severity: Severity::Error,
        subject: side("client:1", "PUT /orders", "web"),
        other_service: Some("api".to_owned()),
        duplicates: vec![],
        had: vec![],
        anchor: Default::default(),
        candidates: vec![side("route:2", "POST /orders", "api")],
        field: None,
        verify: call("check", json!({"filter": {"service": "web"}})),
    }
}

pub fn report(results: Vec<Finding>) -> Payload {
    let report = Report { results, senders: 1, ..Report::default() };
    payload("check", json!({}), Body::Report(report))
}
