//! Gateways and proxies, each as an ordered list of rules that pass a path on.
//!
//! Every dialect is lowered to regular expressions, so one engine applies them all.

mod caddy;
mod code;
mod envoy;
mod ingress;
mod nginx;
mod spring;
mod steps;
mod traefik;
mod yarp;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub(crate) use code::from_code;
use regex::{Regex, RegexBuilder};
use roadsign_facts::config::Setting;
use roadsign_model::ConfigSyntax;
use steps::{End, Rewrite, Step};

use crate::configs::{Configs, variable};
use crate::deployment::Workload;
use crate::deployment::kubernetes::Manifest;
use crate::parts::PartId;
use crate::placeholders::{self, Notation};
use crate::url::{Base, Url};
use crate::{HOLE, Topology, paths};

/// Stands for a hole while expressions run, because `\d+`, `\w+` and `[^/]+` all take it.
const STAND_IN: &str = "4815162342108";
const MAX_PATTERN_SIZE: usize = 1 << 20;
const MAX_PATH: usize = 4096;
/// How often a rule may be chosen anew for one request, as in nginx.
const MAX_ROUNDS: usize = 10;

#[derive(Debug, Clone)]
pub(crate) struct Gateway {
    /// The file that configures it.
    pub(crate) file: String,
    /// The part that it is, or runs in. An ingress has none.
    pub(crate) owner: Option<PartId>,
    /// The host names that it answers to; any, where there are none.
    pub(crate) domains: Vec<String>,
    /// What it does to a path before it chooses a rule.
    before: Vec<Step>,
    /// The first that takes a path wins.
    pub(crate) rules: Vec<Rule>,
    /// The positions of its rules by their [`Rule::start`], made for the first request.
    by_start: OnceLock<BTreeMap<String, Vec<usize>>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    takes: Regex,
    /// What every path that it takes starts with, as far as that is known.
    start: String,
    /// How many literal characters it asks for. A rule with none takes whatever is left.
    pub(crate) weight: usize,
    methods: Vec<String>,
    steps: Vec<Step>,
    /// None where the gateway answers by itself.
    pub(crate) upstream: Option<Upstream>,
    /// Whether it may change the path in a way that could not be read.
    pub(crate) unsure: bool,
}

/// Where a rule sends requests.
#[derive(Debug, Clone)]
pub(crate) struct Upstream {
    pub(crate) base: Base,
    /// The variables behind a host that could not be worked out.
    pub(crate) names: Vec<String>,
}

/// A regular expression from a repository, or None where it is too large or not understood.
fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).size_limit(MAX_PATTERN_SIZE).build().ok()
}

/// Writes `$1` as `${1}`, so that letters after it are not read as part of a group's name.
fn replacement(written: &str) -> String {
    let mut text = written.replace("$\\{", "${");
    for group in 0..10 {
        let braced = format!("${{{group}}}");
        text = text.replace(&format!("${group}"), &braced).replace(&format!("\\{group}"), &braced);
    }
    text
}

/// The expression for a template such as `/a/{id}/**`, with a group for each parameter.
fn template_pattern(written: &str) -> String {
    let (template, mut pattern) = (crate::route_template(written), "^".to_owned());
    for (position, piece) in template.split(['{', '}']).enumerate() {
        let name = piece.trim_matches(['*', '?']).split(':').next().unwrap_or_default();
        let group = if name.is_empty() { String::new() } else { format!("?P<{name}>") };
        if position % 2 == 0 {
            pattern += &regex::escape(piece);
        } else if piece.starts_with('*') && pattern.ends_with('/') {
            pattern.pop();
            pattern += &format!("(?:/|$)({group}.*)");
        } else {
            pattern += &format!("({group}{})", if piece.starts_with('*') { ".*" } else { "[^/]+" });
        }
    }
    pattern + "/?$"
}

impl Rule {
    fn regex(pattern: &str) -> Option<Self> {
        let start =
            pattern.trim_start_matches("(?i)").trim_start_matches(['^', '/', '(', '?', ':']);
        let weight = start.find(['(', '[', '*', '?', '$', '|']).unwrap_or(start.len());
        let weight = start[..weight].trim_end_matches('.').len();
        let takes = compile(pattern)?;
        Some(Self {
            takes,
            start: String::new(),
            weight,
            methods: Vec::new(),
            steps: Vec::new(),
            upstream: None,
            unsure: false,
        })
    }

    /// Literal text, and an expression for what follows it.
    fn starting(start: &str, rest: &str) -> Option<Self> {
        let rule = Self::regex(&format!("^{}{rest}", regex::escape(start)))?;
        Some(Self { start: start.to_owned(), ..rule })
    }

    fn prefix(prefix: &str) -> Option<Self> {
        Self::starting(prefix, "")
    }

    /// A prefix of whole segments.
    fn segments(prefix: &str) -> Option<Self> {
        Self::starting(prefix.trim_end_matches('/'), "(?:/|$)")
    }

    fn exact(path: &str) -> Option<Self> {
        Self::starting(path, "$")
    }

    fn template(written: &str) -> Option<Self> {
        let weight = written.find(['*', '{', ':']).unwrap_or(written.len());
        let weight = written[..weight].trim_matches('/').len();
        let template = crate::route_template(written);
        let start = template.split('{').next().unwrap_or_default().trim_end_matches('/').to_owned();
        Some(Self { weight, start, ..Self::regex(&template_pattern(written))? })
    }

    fn to(self, address: &str) -> Self {
        self.aimed_by_name(address, Vec::new())
    }

    fn aimed_by_name(mut self, address: &str, names: Vec<String>) -> Self {
        self.upstream = Some(Upstream { base: Url::parse_address(address).base, names });
        self
    }

    /// None is a step that was not understood.
    fn add(&mut self, step: Option<Step>) {
        self.unsure |= step.is_none();
        self.steps.extend(step);
    }

    fn change(&mut self, rewrite: Option<Rewrite>) {
        self.add(rewrite.map(|it| Step::Rewrite(vec![it])));
    }

    fn rewrite(&mut self, pattern: &str, with: &str) {
        self.change(Rewrite::new(pattern, with));
    }

    fn replace_prefix(&mut self, prefix: &str, with: &str) {
        self.change(Rewrite::prefix(prefix, with));
    }

    /// Replaces the whole path, with the groups of the rule's own expression at hand.
    fn replace_path(&mut self, with: &str) {
        self.change(Rewrite::whole(self.takes.as_str(), with));
    }

    /// What it makes of `path`, unless it does not take it. `sent` is what the client asked for.
    fn take(&self, method: &str, sent: &str, path: &str) -> Option<End> {
        let allowed = self.methods.is_empty()
            || method == "ANY"
            || self.methods.iter().any(|it| it == method);
        // Servers redirect `/api` to `/api/`.
        let with_slash = (!path.ends_with('/')).then(|| format!("{path}/"));
        let taken = [Some(path), with_slash.as_deref()].into_iter().flatten();
        let taken = taken.filter(|it| allowed && self.takes.is_match(it));
        let mut ends = taken.map(|it| steps::run(&self.steps, method, sent, it));
        ends.find(|end| !matches!(end, End::PassedOver))
    }
}

impl Gateway {
    fn new(file: &str, domains: Vec<String>, rules: Vec<Rule>) -> Self {
        Self {
            file: file.to_owned(),
            owner: None,
            domains,
            before: Vec::new(),
            rules,
            by_start: OnceLock::new(),
        }
    }

    /// For dialects where the longest match wins, whatever the order of the file.
    fn longest_first(mut self) -> Self {
        self.rules.sort_by_key(|rule| std::cmp::Reverse(rule.weight));
        self
    }

    /// The rules that may take a path, in order.
    fn rules_for(&self, path: &str) -> impl Iterator<Item = &Rule> + use<'_> {
        let by_start = self.by_start.get_or_init(|| {
            let mut by_start: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (position, rule) in self.rules.iter().enumerate() {
                by_start.entry(rule.start.clone()).or_default().push(position);
            }
            by_start
        });
        let path = format!("{path}/");
        let starts = (0..=path.len()).filter_map(|end| by_start.get(path.get(..end)?));
        let mut positions: Vec<usize> = starts.flatten().copied().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| &self.rules[position])
    }

    /// The rule that takes a request, and the path that it sends on.
    pub(crate) fn pass(&self, method: &str, path: &str) -> Option<(&Rule, String)> {
        let sent = path.replace(HOLE, STAND_IN);
        let End::Path(mut path) = steps::run(&self.before, method, &sent, &sent) else {
            return None;
        };
        for _ in 0..MAX_ROUNDS {
            let mut rules = self.rules_for(&path);
            match rules.find_map(|rule| Some((rule, rule.take(method, &sent, &path)?)))? {
                (_, End::StartOver(changed)) => path = changed,
                (rule, End::Path(path)) => {
                    return Some((
                        rule,
                        Url::parse(&path.replace(STAND_IN, &HOLE.to_string())).path,
                    ));
                }
                (_, End::PassedOver) => break,
            }
        }
        None
    }
}

/// Fills in the environment variables of a gateway's file.
struct Template<'a> {
    topology: &'a Topology,
    configs: &'a Configs<'a>,
    file: &'a str,
    /// The workloads that mount the file.
    mounted_in: Vec<&'a Workload>,
}

impl Template<'_> {
    fn fill(&self, text: &str) -> String {
        let lookup = |name: &str| {
            let given = self.mounted_in.iter().find_map(|workload| variable(&workload.env, name));
            given.or_else(|| self.topology.env(self.file, name))
        };
        placeholders::expand(text, Notation::Shell, &lookup)
    }

    fn send(&self, rule: Rule, address: &str) -> Rule {
        rule.aimed_by_name(&self.fill(address), placeholders::names_in(address))
    }
}

/// The gateways that configuration files describe.
pub(crate) fn from_configs(
    topology: &Topology,
    configs: &Configs<'_>,
    manifests: &[Manifest<'_>],
    workloads: &[(Workload, Option<PartId>)],
) -> Vec<Gateway> {
    let mut gateways = Vec::new();
    for (file, syntax, document) in configs.all() {
        let read = match syntax {
            ConfigSyntax::Nginx => nginx::read,
            ConfigSyntax::Caddy => caddy::read,
            _ if document.at(&["http", "routers"]).is_some() => traefik::read_file,
            ConfigSyntax::Yaml => envoy::read,
            ConfigSyntax::Json if document.get(yarp::SECTION).is_some() => yarp::read,
            ConfigSyntax::Json if paths::name(file).starts_with("proxy.conf") => code::read_angular,
            ConfigSyntax::Json if paths::name(file) == "vercel.json" => code::read_vercel,
            ConfigSyntax::Json if paths::name(file) == "package.json" => code::read_package,
            _ => continue,
        };
        let mounts = |workload: &Workload| {
            workload.mounts.iter().any(|it| it == file || it == paths::folder(file))
        };
        let mounted_in =
            workloads.iter().map(|(workload, _)| workload).filter(|it| mounts(it)).collect();
        let found = read(&Template { topology, configs, file, mounted_in }, document);
        gateways
            .extend(found.into_iter().map(|it| Gateway { owner: topology.parts.of(file), ..it }));
    }
    gateways.extend(spring::read(topology));
    gateways.extend(ingress::read(manifests));
    gateways.extend(traefik::read(manifests, workloads));
    gateways.retain(|gateway| gateway.rules.iter().any(|rule| rule.upstream.is_some()));
    gateways
}

/// The arguments of an nginx or Caddy directive, and its block.
fn directive(value: &Setting) -> (Vec<&str>, &[(String, Setting)]) {
    (crate::configs::texts(value, &[]), value.items().last().map_or(&[], |last| last.entries()))
}
