//! The findings of `check` as a SARIF 2.1.0 log, for code-scanning services.

use roadsign_hints::{FixPlan, Spelling};
use roadsign_model::{DriftKind, Finding, NodeRef, Report};
use serde_json::{Value, json};

/// Each kind's title, what it means, and what to do about it.
#[rustfmt::skip]
const RULES: [[&str; 3]; DriftKind::ALL.len()] = [
    [
        "A request goes to a service that has no such route.",
        "The request's host or gateway leads to a service of this repository, and none of that service's routes takes its verb and path. It will get 404.",
        "Serve the path in that service, send a path that it serves, or remove the request.",
    ],
    [
        "A request uses a verb that its route does not serve.",
        "The service has a route for the request's path, but only for other verbs. It will get 405 or 404.",
        "Serve the verb at that path, or send one of the verbs that the route takes.",
    ],
    [
        "A request's path is close to a route's, and does not match it.",
        "The service has no route for the request, and has one that differs in one word. Most often one side was renamed without the other.",
        "Spell the path alike on both sides.",
    ],
    [
        "A message or task is sent, and nothing listens for it.",
        "No listener in this repository takes the topic, queue or task that is sent to, so the message is lost or waits for ever.",
        "Listen for it, send to a name that has a listener, or stop sending.",
    ],
    [
        "A listener waits for a message that nothing sends.",
        "No producer in this repository sends to the listener's topic, queue or task, so it runs only if something outside does.",
        "Send it, listen for a name that is sent, or remove the listener.",
    ],
    [
        "A change makes a request reach another route.",
        "The request reached one route before the change, and reaches another now. It will not fail as missing: the wrong handler will answer it.",
        "Restore the route, or send what the route that was meant now takes.",
    ],
    [
        "A change takes away a symbol that is still used.",
        "A function, type, constant or module was removed, renamed or moved, and code that used it still has the old name.",
        "Restore the symbol, or change each use to what took its place.",
    ],
    [
        "A required setting is set nowhere in the repository.",
        "Code fails without this variable or key, and no configuration file gives it a value. A deployment may still set it from outside.",
        "Set it in the deployment or in an example file, or give it a default.",
    ],
    [
        "A request lacks a field that its route requires.",
        "All fields of the body that is sent are known, and the route's type requires one more. The request will be refused.",
        "Send the field, or make it optional.",
    ],
    [
        "A sender uses a field that its route does not return.",
        "The sender's type has a field that the route's response lacks, most often because one side renamed it. It will be undefined.",
        "Return the field, or use one that the route returns.",
    ],
    [
        "A line uses a field that an rpc or a message no longer has.",
        "The change takes a field from the body of an rpc or of a message, and a function at one of its ends still uses it.",
        "Keep the field, or change the line to use one that the body has.",
    ],
];

pub(crate) fn log(report: &Report) -> Value {
    let rule = |(kind, [title, meaning, cure]): (&DriftKind, [&str; 3])| {
        let accept = "To accept a finding, add its key to roadsign.baseline.";
        json!({
            "id": kind,
            "name": kind,
            "shortDescription": {"text": title},
            "fullDescription": {"text": meaning},
            "help": {"text": format!("{cure} {accept}"), "markdown": format!("{cure}\n\n{accept}")},
        })
    };
    let rules: Vec<_> = DriftKind::ALL.iter().zip(RULES).map(rule).collect();
    let results = report.results.iter().map(|it| result(it, &report.root_in_repository));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "roadsign", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "utf16CodeUnits",
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

fn result(finding: &Finding, root: &str) -> Value {
    let folder = Some(root.trim_end_matches('/')).filter(|folder| !folder.is_empty());
    let plan = FixPlan::new(finding, Spelling::Shell { root: folder });
    // Brackets would make links of a repository's text, and braces placeholders.
    let text = format!("{plan}\n{}", FixPlan::CLOSING).replace('\\', r"\\");
    let text = text.replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}");
    let others = finding.duplicates.iter().chain(&finding.candidates).enumerate();
    let related = others
        .map(|(id, other)| json!({"id": id, "physicalLocation": location(&other.node, root)}));
    let mut place = location(&finding.subject.node, root);
    place["region"]["startColumn"] = finding.anchor.start_column.into();
    place["region"]["endColumn"] = finding.anchor.end_column.into();
    json!({
        "ruleId": finding.kind,
        "ruleIndex": finding.kind as usize,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": {
            "primaryLocationLineHash": finding.anchor.line_hash,
            "finding/v1": finding.key,
        },
    })
}

fn location(node: &NodeRef, root: &str) -> Value {
    json!({
        "artifactLocation": {"uri": uri(&[root, &node.file].concat()), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": node.line, "endLine": node.end_line},
    })
}

fn uri(path: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    percent_encoding::utf8_percent_encode(path, KEPT).to_string()
}
