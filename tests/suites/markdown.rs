//! Reads a suite's cases, their files and their markers.

use std::fmt;

const KINDS: &[&str] = &[
    "calls",
    "references",
    "imports",
    "extends",
    "implements",
    "overrides",
    "injects",
    "symbol",
    "unresolved",
    "route",
    "client",
    "producer",
    "links",
    "table",
    "reads",
    "writes",
    "guards",
];

pub struct Case {
    pub title: String,
    pub files: Vec<(String, String)>,
}

pub struct Marker {
    /// `file:line`.
    pub place: String,
    pub kind: String,
    pub value: String,
}

impl fmt::Display for Marker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}: {}", self.place, self.kind, self.value)
    }
}

pub fn cases(suite: &str) -> Vec<Case> {
    let (mut cases, mut lines) = (Vec::<Case>::new(), suite.lines());
    while let Some(line) = lines.next() {
        if let Some(title) = line.strip_prefix("## ") {
            cases.push(Case { title: title.to_owned(), files: Vec::new() });
        } else if let Some(path) = line.strip_prefix('`').and_then(|it| it.strip_suffix("`:")) {
            let fenced = lines.by_ref().skip_while(|line| !line.starts_with("```")).skip(1);
            let text =
                fenced.take_while(|line| *line != "```").flat_map(|line| [line, "\n"]).collect();
            cases.last_mut().expect("a file before any case").files.push((path.to_owned(), text));
        }
    }
    cases
}

/// The markers at the end of a line, as text.
fn marker_text(line: &str) -> Option<&str> {
    let comments = line.match_indices("# ").chain(line.match_indices("// "));
    let mut texts = comments.map(|(at, opener)| &line[at + opener.len()..]);
    texts.find(|text| text.split_once(": ").is_some_and(|(kind, _)| KINDS.contains(&kind)))
}

impl Case {
    pub fn markers(&self) -> Vec<Marker> {
        let mut markers = Vec::new();
        for (path, text) in &self.files {
            for (number, line) in (1..).zip(text.lines()) {
                for part in marker_text(line).into_iter().flat_map(|text| text.split("; ")) {
                    let (kind, values) = part.trim().split_once(": ").expect(line);
                    assert!(KINDS.contains(&kind), "unknown marker in: {line}");
                    markers.extend(values.split(", ").map(|value| Marker {
                        place: format!("{path}:{number}"),
                        kind: kind.to_owned(),
                        value: value.trim().to_owned(),
                    }));
                }
            }
        }
        markers
    }
}
