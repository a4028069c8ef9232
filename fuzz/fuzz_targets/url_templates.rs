//! Route templates, URLs and topics, and the matching of one against the other.
//!
//! The input's lines are a route, a sender's target, a proxy's source and its destination.
#![no_main]

use roadsign_model::{FileKey, Language, LocalKey, NodeId, NodeKind};
use roadsign_topology::{
    Broker, Drafts, Endpoint, ProjectConfig, ProxyDraft, ProxySource, RouteDraft, SenderDraft,
    Target, Topology, regex_template, route_template, shown, with_holes,
};

const SERVER: &str = "api/main.py";
const CLIENT: &str = "web/index.ts";

fn route((key, endpoint): (u32, Endpoint)) -> RouteDraft {
    let id = NodeId::new(NodeKind::Route, FileKey(1), LocalKey(key));
    RouteDraft {
        id,
        file: SERVER.into(),
        test: false,
        ignores_case: key % 2 == 0,
        takes_format: true,
        endpoint,
    }
}

fn sender((key, target): (u32, Target)) -> SenderDraft {
    let id = NodeId::new(NodeKind::Client, FileKey(2), LocalKey(key));
    SenderDraft {
        id,
        file: CLIENT.into(),
        test: false,
        stated: false,
        language: Language::TypeScript,
        target,
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines().map(str::to_owned);
    let [written, sent, source, destination] = [(); 4].map(|()| lines.next().unwrap_or_default());
    let (url, mut endpoints, mut targets) = (with_holes(&sent), Vec::new(), Vec::new());
    for path in [route_template(&written), regex_template(&written)] {
        shown(&path);
        endpoints.push(Endpoint::Http { method: "GET".into(), path });
    }
    for broker in [Broker::Kafka, Broker::Rabbit, Broker::Nats, Broker::Redis] {
        endpoints.push(Endpoint::Listener {
            broker,
            topic: written.clone(),
            pattern: true,
            job: None,
        });
        targets.push(Target::Message { broker, topic: url.clone(), exchange: None, job: None });
    }
    targets.push(Target::Http {
        method: "GET".into(),
        url,
        base_names: Vec::new(),
        in_process: false,
    });
    let kinds = [ProxySource::Prefix, ProxySource::Template, ProxySource::Regex];
    let source = kinds[text.len() % kinds.len()](source);
    let proxy =
        ProxyDraft { file: CLIENT.into(), source, target: destination, rewrites: Vec::new() };
    let drafts = Drafts {
        routes: (1..).zip(endpoints).map(route).collect(),
        senders: (1..).zip(targets).map(sender).collect(),
        proxies: vec![proxy],
        ..Drafts::default()
    };
    let topology = Topology::new("root", &[], &[SERVER, CLIENT], &ProjectConfig::default());
    let matches = topology.expect("nothing is stated").link(&drafts);
    assert_eq!(matches.senders.len(), drafts.senders.len());
});
