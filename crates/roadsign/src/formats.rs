//! The whole graph in the formats that other tools read: JSON lines, DOT and GraphML.

use std::io::{self, Write};

use roadsign_hints::sanitise::is_invisible;
use roadsign_index::Observer;
use roadsign_model::{EdgeRef, NodeKind, NodeRef, Record, words};

use crate::{Error, Workspace};

words! {
    /// How [`Workspace::export`] writes the graph.
    GraphFormat {
        /// A JSON object on each line.
        JsonLines = "jsonl",
        /// Graphviz's language.
        Dot = "dot",
        /// The XML that Gephi, yEd and NetworkX read.
        GraphMl = "graphml",
    }
}

type WriteRecord = fn(&mut dyn Write, &Record) -> io::Result<()>;

const NODE_KEYS: [&str; 7] = ["name", "kind", "symbol_kind", "fqn", "service", "file", "line"];
const EDGE_KEYS: [&str; 4] = ["type", "strategy", "confidence", "site_line"];

fn node_values(node: &NodeRef) -> [Option<String>; 7] {
    [
        Some(node.name.clone()),
        Some(node.kind.to_string()),
        node.symbol_kind.map(|kind| kind.to_string()),
        node.fqn.clone(),
        node.service.clone(),
        Some(node.file.clone()),
        Some(node.line.to_string()),
    ]
}

fn edge_values(edge: &EdgeRef) -> [Option<String>; 4] {
    let values = [
        edge.edge_type.as_str(),
        edge.strategy.as_str(),
        edge.confidence.as_str(),
        &edge.line.to_string(),
    ];
    values.map(|value| Some(value.to_owned()))
}

/// The keys that have values, with no character that DOT or XML cannot hold.
fn attributes(record: &Record) -> Vec<(&'static str, String)> {
    let pairs: Vec<_> = match record {
        Record::Node(node) => NODE_KEYS.into_iter().zip(node_values(node)).collect(),
        Record::Edge(edge) => EDGE_KEYS.into_iter().zip(edge_values(edge)).collect(),
    };
    let visible = |value: String| {
        value.replace(|it| is_invisible(it) || matches!(it, '\u{fffe}' | '\u{ffff}'), " ")
    };
    pairs.into_iter().filter_map(|(key, value)| Some((key, visible(value?)))).collect()
}

impl Workspace {
    /// Writes the whole graph, sorted.
    pub fn export(
        &self,
        format: GraphFormat,
        output: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let (start, write, end): (String, WriteRecord, &str) = match format {
            GraphFormat::JsonLines => (String::new(), json_line, ""),
            GraphFormat::Dot => ("digraph roadsign {\n  rankdir=LR;\n".to_owned(), dot, "}\n"),
            GraphFormat::GraphMl => (graphml_start(), graphml, "  </graph>\n</graphml>\n"),
        };
        output.write_all(start.as_bytes())?;
        self.records(observer, |record| write(output, &record))?;
        Ok(output.write_all(end.as_bytes())?)
    }
}

fn json_line(output: &mut dyn Write, record: &Record) -> io::Result<()> {
    serde_json::to_writer(&mut *output, record)?;
    output.write_all(b"\n")
}

fn dot(output: &mut dyn Write, record: &Record) -> io::Result<()> {
    match record {
        Record::Node(node) => {
            let shape = match node.kind {
                NodeKind::Symbol => "box",
                NodeKind::Route => "hexagon",
                NodeKind::Client | NodeKind::Producer => "cds",
                NodeKind::Table => "cylinder",
                _ => "note",
            };
            write!(output, "  \"{}\" [shape={shape}", node.id)?;
        }
        Record::Edge(edge) => {
            write!(output, "  \"{}\" -> \"{}\" [fontsize=10", edge.from, edge.to)?
        }
    }
    for (position, (key, value)) in attributes(record).into_iter().enumerate() {
        let key = if position == 0 { "label" } else { key };
        write!(output, ", {key}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))?;
    }
    writeln!(output, "];")
}

fn graphml_start() -> String {
    let keys =
        NODE_KEYS.map(|key| ("node", key)).into_iter().chain(EDGE_KEYS.map(|key| ("edge", key)));
    let declare = |(owner, key): (&str, &str)| {
        let kind = if key.ends_with("line") { "int" } else { "string" };
        format!("  <key id=\"{key}\" for=\"{owner}\" attr.name=\"{key}\" attr.type=\"{kind}\"/>\n")
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n{}  <graph edgedefault=\"directed\">\n",
        keys.map(declare).collect::<String>()
    )
}

fn graphml(output: &mut dyn Write, record: &Record) -> io::Result<()> {
    let (tag, ends) = match record {
        Record::Node(node) => ("node", format!("id=\"{}\"", node.id)),
        Record::Edge(edge) => ("edge", format!("source=\"{}\" target=\"{}\"", edge.from, edge.to)),
    };
    write!(output, "    <{tag} {ends}>")?;
    for (key, value) in attributes(record) {
        let escaped = value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        write!(output, "<data key=\"{key}\">{escaped}</data>")?;
    }
    writeln!(output, "</{tag}>")
}
