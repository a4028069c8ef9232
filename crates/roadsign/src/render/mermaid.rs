//! `trace` and `overview` as Mermaid flowcharts.
//!
//! Invariant: a repository's text stands only inside a quoted label, with its markup escaped.

use std::collections::{BTreeMap, HashMap};

use roadsign_hints::sanitise::name;
use roadsign_model::{
    Body, Confidence, EdgeType, Entry, NodeKind, Overview, Payload, Protocol, Trace,
};

use super::page::count;
use super::trace::parent;

/// The flowchart of a payload, if it is of a kind that has one.
pub(crate) fn flowchart(payload: &Payload) -> Option<String> {
    let chart = match &payload.body {
        Body::Trace(trace) => of_trace(trace),
        Body::Overview(overview) => of_overview(overview),
        _ => return None,
    };
    let left_out = (payload.remaining() > 0).then(|| {
        format!("  %% {} left out: raise --budget\n", count(payload.remaining(), "result"))
    });
    Some(chart.finish() + &left_out.unwrap_or_default())
}

fn of_trace(trace: &Trace) -> Chart {
    let mut chart = Chart::default();
    for (position, step) in trace.results.iter().enumerate() {
        let node = &step.node;
        let group = node.service.as_deref().filter(|_| trace.services.len() > 1);
        let id =
            chart.node(&node.id.to_string(), &node.label, node.kind != NodeKind::Symbol, group);
        if let (Some(parent), Some(edge)) = (parent(&trace.results, position), &step.edge) {
            let label = match edge.edge_type {
                _ if edge.confidence == Confidence::Fuzzy => "fuzzy",
                EdgeType::HttpCalls | EdgeType::AsyncCalls => {
                    node.protocol.map_or("", Protocol::as_str)
                }
                EdgeType::Overrides => "dispatch",
                _ => "",
            };
            let from = chart.ids[&parent.node.id.to_string()];
            chart.arrow(from, id, label, edge.edge_type == EdgeType::AsyncCalls);
        }
    }
    chart
}

/// Services and their links; where the scope has none, what it contains.
fn of_overview(overview: &Overview) -> Chart {
    let mut chart = Chart::default();
    for entry in &overview.results {
        match entry {
            Entry::Service(service) if service.role == roadsign_model::ServiceRole::Deployed => {
                chart.node(&service.name, &service.name, false, None);
            }
            Entry::Link(link) => {
                let [from, to] =
                    [&link.from, &link.to].map(|end| chart.node(end, end, false, None));
                let is_async = matches!(link.protocol, Protocol::Message | Protocol::Task);
                chart.arrow(from, to, &format!("{} {}", link.senders, link.protocol), is_async);
            }
            _ => {}
        }
    }
    if !chart.ids.is_empty() {
        return chart;
    }
    let root = if overview.root.is_empty() { "." } else { &overview.root };
    let root = chart.node(root, root, false, None);
    for entry in &overview.results {
        let part = match entry {
            Entry::Folder(folder) => chart.node(&folder.file, &folder.file, false, None),
            Entry::Outline { node, depth: 0, .. } => {
                chart.node(&node.id.to_string(), &node.label, false, None)
            }
            _ => continue,
        };
        chart.arrow(root, part, "", false);
    }
    chart
}

#[derive(Default)]
struct Chart {
    ids: HashMap<String, usize>,
    /// The nodes of each subgraph.
    nodes: BTreeMap<Option<String>, Vec<String>>,
    arrows: Vec<String>,
}

impl Chart {
    fn node(&mut self, key: &str, label: &str, is_round: bool, group: Option<&str>) -> usize {
        let next = self.ids.len();
        *self.ids.entry(key.to_owned()).or_insert_with(|| {
            let (open, close) = if is_round { ("([", "])") } else { ("[", "]") };
            let node = format!("n{next}{open}{}{close}", quoted(label));
            self.nodes.entry(group.map(str::to_owned)).or_default().push(node);
            next
        })
    }

    fn arrow(&mut self, from: usize, to: usize, label: &str, is_dotted: bool) {
        let line = if is_dotted { "-.->" } else { "-->" };
        let label = if label.is_empty() { String::new() } else { format!("|{}|", quoted(label)) };
        let arrow = format!("n{from} {line}{label} n{to}");
        if !self.arrows.contains(&arrow) {
            self.arrows.push(arrow);
        }
    }

    fn finish(self) -> String {
        let mut lines = Vec::new();
        for (position, (group, nodes)) in self.nodes.into_iter().enumerate() {
            let Some(group) = group else {
                lines.extend(nodes);
                continue;
            };
            lines.push(format!("subgraph g{position}[{}]", quoted(&group)));
            lines.extend(nodes.iter().map(|node| format!("  {node}")));
            lines.push("end".to_owned());
        }
        lines.extend(self.arrows);
        lines.iter().fold("flowchart LR\n".to_owned(), |text, line| text + "  " + line + "\n")
    }
}

fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '#' | '&' | '<' | '>' | '%' | '$' | '\\' | ';' => format!("#{};", letter as u32),
        other => other.to_string(),
    };
    format!("\"{}\"", name(text).chars().map(escape).collect::<String>())
}
