//! YAML as its natural trees, with aliases and merge keys expanded within a budget.
//!
//! Documents are parsed one by one, so a broken one does not cost the others.

use std::sync::LazyLock;

use regex::Regex;
use roadsign_facts::config::{ConfigFile, Setting, Value};
use roadsign_model::Problem;
use rustc_hash::FxHashMap;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::{MAX_DEPTH, helm, list, map, problem, scalar, too_deep};

/// How many bytes of settings the anchors and aliases of one file may copy.
const ALIAS_BUDGET: usize = 16 << 20;
/// What a setting weighs besides its text.
const SETTING_WEIGHT: usize = size_of::<Setting>();

/// Shows that a document is about deployment, whatever its file is called.
static DEPLOYMENT: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = "Deployment|DeploymentConfig|StatefulSet|DaemonSet|ReplicaSet|ReplicationController\
                 |Rollout|Job|CronJob|Pod|Service|ConfigMap|Ingress|IngressRoute|Middleware\
                 |VirtualService|HTTPRoute|Kustomization|Component|Config|List";
    let keys =
        "services|spring|zuul|server|eureka|quarkus|micronaut|static_resources|virtual_hosts|http";
    crate::text::pattern(&format!(
        r#"(?m)^(?:kind: *["']?(?:{kinds})["']? *(?:#|$)|(?:{keys})[:.])"#
    ))
});

/// Shows that a file has Symfony's routes, which a kernel may load from any folder.
static PHP_CONTROLLER: LazyLock<Regex> =
    LazyLock::new(|| crate::text::pattern(r#"controller: *["']?\\?[A-Z][A-Za-z0-9_]*\\"#));

pub(super) fn parse(path: &str, text: &str) -> ConfigFile {
    let has_routes = path.contains("config/") && PHP_CONTROLLER.is_match(text);
    read(path, text, has_routes || matters_by_name(path))
}

/// Every document that can be read, whatever it is about.
pub(crate) fn whole(text: &str) -> Vec<Setting> {
    read("", text, true).documents
}

fn read(path: &str, text: &str, whole_file_matters: bool) -> ConfigFile {
    let mut file = ConfigFile::default();
    if !whole_file_matters && !DEPLOYMENT.is_match(text) {
        return file;
    }
    let plain = helm::without_templates(text);
    let (mut first_line, mut budget) = (1, ALIAS_BUDGET);
    for document in documents(&plain) {
        if whole_file_matters || DEPLOYMENT.is_match(document) {
            let mut builder = Builder::new(first_line, &mut budget);
            match builder.read(document) {
                Ok(()) => file.documents.append(&mut builder.finished),
                // What is left of a template need not be YAML, and that is not its author's fault.
                Err(Failure::Syntax(_)) if helm::is_template(path, text) => {}
                Err(Failure::Syntax(problem) | Failure::Limit(problem)) => {
                    file.problems.push(problem)
                }
            }
        }
        first_line += memchr::memchr_iter(b'\n', document.as_bytes()).count() as u32;
    }
    file
}

fn matters_by_name(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let starts =
        ["application", "bootstrap", "kustomization.", "Chart.", "values.", "config.", "settings."];
    starts.iter().any(|start| name.starts_with(start))
        || roadsign_model::is_symfony_routes(path)
        || roadsign_model::is_symfony_security(path)
        || folder.contains("src/main/resources")
        || folder.rsplit('/').next().is_some_and(|parent| parent.starts_with("config-repo"))
}

/// Splits before each `---` that does not merely end the directives.
fn documents(text: &str) -> Vec<&str> {
    let (mut documents, mut start) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), "\n---") {
        let is_marker = text[at + 4..].chars().next().is_none_or(char::is_whitespace);
        if is_marker && !text[start..].starts_with('%') {
            documents.push(&text[start..=at]);
            start = at + 1;
        }
    }
    documents.push(&text[start..]);
    documents
}

enum Failure {
    Syntax(Problem),
    Limit(Problem),
}

/// A finished value, with what a copy of it costs.
#[derive(Clone)]
struct Measured {
    setting: Setting,
    weight: usize,
    height: usize,
}

/// A list or map whose end has not come yet.
struct Open {
    line: u32,
    anchor: usize,
    is_map: bool,
    children: Vec<Measured>,
}

struct Builder<'a> {
    first_line: u32,
    budget: &'a mut usize,
    open: Vec<Open>,
    anchors: FxHashMap<usize, Measured>,
    finished: Vec<Setting>,
}

impl<'a> Builder<'a> {
    fn new(first_line: u32, budget: &'a mut usize) -> Self {
        Self {
            first_line,
            budget,
            open: Vec::new(),
            anchors: Default::default(),
            finished: Vec::new(),
        }
    }

    fn read(&mut self, text: &str) -> Result<(), Failure> {
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                Failure::Syntax(problem(self.line(error.marker().line()), error.info()))
            })?;
            let line = self.line(span.start.line());
            match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    let is_null = matches!(style, ScalarStyle::Plain { .. })
                        && matches!(&*value, "~" | "null");
                    let weight = SETTING_WEIGHT + value.len();
                    let setting = scalar(line, if is_null { "" } else { &value });
                    self.add(Measured { setting, weight, height: 0 }, anchor_id)?;
                }
                Event::SequenceStart { anchor_id: anchor, .. } => {
                    self.start(Open { line, anchor, is_map: false, children: Vec::new() })?;
                }
                Event::MappingStart { anchor_id: anchor, .. } => {
                    self.start(Open { line, anchor, is_map: true, children: Vec::new() })?;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end()?,
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, line)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn line(&self, within: usize) -> u32 {
        self.first_line + within.saturating_sub(1) as u32
    }

    fn start(&mut self, open: Open) -> Result<(), Failure> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Failure::Limit(too_deep(open.line)));
        }
        self.open.push(open);
        Ok(())
    }

    fn end(&mut self) -> Result<(), Failure> {
        let Some(Open { line, anchor, is_map, children }) = self.open.pop() else { return Ok(()) };
        let weight = SETTING_WEIGHT + children.iter().map(|child| child.weight).sum::<usize>();
        let height = 1 + children.iter().map(|child| child.height).max().unwrap_or(0);
        let children = children.into_iter().map(|child| child.setting);
        let setting =
            if is_map { map(line, entries(children)) } else { list(line, children.collect()) };
        self.add(Measured { setting, weight, height }, anchor)
    }

    fn alias(&mut self, anchor: usize, line: u32) -> Result<(), Failure> {
        // An alias inside its own anchor has no value yet.
        let empty = Measured { setting: scalar(line, ""), weight: SETTING_WEIGHT, height: 0 };
        let value = self.anchors.get(&anchor).unwrap_or(&empty);
        if self.open.len() + value.height > MAX_DEPTH {
            return Err(Failure::Limit(too_deep(line)));
        }
        spend(self.budget, value.weight, line)?;
        self.add(value.clone(), 0)
    }

    fn add(&mut self, value: Measured, anchor: usize) -> Result<(), Failure> {
        if anchor != 0 {
            spend(self.budget, value.weight, value.setting.line)?;
            self.anchors.insert(anchor, value.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(value),
            None if value.setting.as_str().is_some() => {}
            None => self.finished.push(value.setting),
        }
        Ok(())
    }
}

fn spend(budget: &mut usize, weight: usize, line: u32) -> Result<(), Failure> {
    let refusal = || {
        let limit = ALIAS_BUDGET >> 20;
        Failure::Limit(problem(line, format!("YAML aliases expand to more than {limit} MB")))
    };
    *budget = budget.checked_sub(weight).ok_or_else(refusal)?;
    Ok(())
}

/// Pairs keys with values. Merged entries come last, so that a map's own are found first.
fn entries(mut children: impl Iterator<Item = Setting>) -> Vec<(String, Setting)> {
    let (mut own, mut merged) = (Vec::new(), Vec::new());
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match (key.value, value.value) {
            (Value::Scalar(key), Value::Map(entries)) if key == "<<" => merged.extend(entries),
            (Value::Scalar(key), Value::List(maps)) if key == "<<" => {
                merged.extend(maps.iter().flat_map(Setting::entries).cloned());
            }
            (Value::Scalar(key), inner) => {
                own.push((key, Setting { line: value.line, value: inner }))
            }
            _ => {}
        }
    }
    if !merged.is_empty() {
        let mut taken: rustc_hash::FxHashSet<String> =
            own.iter().map(|(key, _)| key.clone()).collect();
        own.extend(merged.into_iter().filter(|(key, _)| taken.insert(key.clone())));
    }
    own
}
