//! Traefik: routers in Compose labels, dynamic configuration files and IngressRoutes, with the
//! middlewares that change a path.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use roadsign_facts::config::{Setting, Value};

use super::steps::{Condition, Rewrite, Step};
use super::{Gateway, Rule, Template};
use crate::configs::{Variables, entries, items, texts, variable};
use crate::deployment::Workload;
use crate::deployment::kubernetes::Manifest;
use crate::parts::PartId;

/// How many middlewares one router may pass, chains included, and how long its rule may be.
const MOST_MIDDLEWARES: usize = 32;
const MOST_TERMS: usize = 256;

/// The options of every middleware, as labels spell them: `name.stripprefix.prefixes`.
#[derive(Default)]
struct Middlewares(Variables);

impl Middlewares {
    fn add(&mut self, key: &str, setting: &Setting) {
        match &setting.value {
            Value::Map(all) => {
                all.iter().for_each(|(it, inner)| self.add(&format!("{key}.{it}"), inner))
            }
            _ => {
                let each = setting.items().iter();
                let each: Vec<_> =
                    each.filter_map(|it| it.as_str().or(it.str_at(&["name"]))).collect();
                self.0.push((key.to_lowercase(), each.join(",")));
            }
        }
    }

    fn apply(&self, names: &[&str], rule: &mut Rule) {
        let mut pending: Vec<String> = names.iter().rev().map(|it| (*it).to_owned()).collect();
        for _ in 0..MOST_MIDDLEWARES {
            let Some(name) = pending.pop() else { break };
            let name = name.trim().split('@').next().unwrap_or_default().to_lowercase();
            let option = |key: &str| variable(&self.0, &format!("{name}.{key}"));
            if let Some(chained) = option("chain.middlewares") {
                pending.extend(chained.rsplit(',').map(str::to_owned));
            } else if let Some(prefixes) = option("stripprefix.prefixes") {
                let each = prefixes.split(',').map(|it| Rewrite::prefix(it.trim(), ""));
                rule.add(each.collect::<Option<_>>().map(Step::Rewrite));
            } else if let Some(patterns) = option("stripprefixregex.regex") {
                let each = patterns.split(',').map(|it| Rewrite::new(&format!("^(?:{it})"), ""));
                rule.add(each.collect::<Option<_>>().map(Step::Rewrite));
            } else if let Some(prefix) = option("addprefix.prefix") {
                rule.replace_prefix("", &prefix);
            } else if let Some(path) = option("replacepath.path") {
                rule.rewrite("^.*$", &path);
            } else if let Some(pattern) = option("replacepathregex.regex") {
                let with = option("replacepathregex.replacement").unwrap_or_default();
                rule.rewrite(&pattern.replace("$$", "$"), &with.replace("$$", "$"));
            }
        }
    }
}

/// A router's priority and its rule.
type Router = (i64, Rule);

/// The routers of each file and set of domains.
#[derive(Default)]
struct Routers<'a>(BTreeMap<(&'a str, Vec<String>), Vec<Router>>);

impl<'a> Routers<'a> {
    /// `written` is such as ``Host(`shop.example`) && !PathPrefix(`/admin`)``.
    fn add(
        &mut self,
        file: &'a str,
        written: &str,
        priority: Option<&str>,
        finish: impl FnOnce(Rule) -> Rule,
    ) {
        let mut parser = Parser { rest: written, terms: 0, domains: Vec::new(), weight: 0 };
        let (Some(condition), Some(mut rule)) = (parser.any(false), Rule::prefix("")) else {
            return;
        };
        (rule.weight, rule.steps) = (parser.weight, vec![Step::Require(condition)]);
        // The longer rule wins unless a priority is given.
        let priority = priority.and_then(|it| it.parse().ok()).filter(|&it| it != 0);
        let routers = self.0.entry((file, parser.domains)).or_default();
        routers.push((priority.unwrap_or(written.len() as i64), finish(rule)));
    }

    fn gateways(self) -> Vec<Gateway> {
        let gateway = |((file, domains), mut rules): ((&str, _), Vec<Router>)| {
            rules.sort_by_key(|(priority, _)| Reverse(*priority));
            Gateway::new(file, domains, rules.into_iter().map(|(_, rule)| rule).collect())
        };
        self.0.into_iter().map(gateway).collect()
    }
}

pub(super) fn read(
    manifests: &[Manifest<'_>],
    workloads: &[(Workload, Option<PartId>)],
) -> Vec<Gateway> {
    let (mut middlewares, mut routers) = (Middlewares::default(), Routers::default());
    for (key, value) in workloads.iter().flat_map(|(it, _)| &it.labels) {
        let own = key.to_lowercase().strip_prefix("traefik.http.middlewares.").map(str::to_owned);
        middlewares.0.extend(own.map(|key| (key, value.clone())));
    }
    for manifest in manifests.iter().filter(|it| it.kind() == "Middleware") {
        manifest.object.get("spec").inspect(|spec| middlewares.add(manifest.name(), spec));
    }
    for (workload, _) in workloads {
        for (key, written) in &workload.labels {
            let router = key.strip_suffix(".rule").filter(|it| it.starts_with("traefik.http."));
            let Some((router, host)) = router.zip(workload.names.first()) else { continue };
            let option = |name: &str| variable(&workload.labels, &format!("{router}.{name}"));
            let names = option("middlewares").unwrap_or_default();
            routers.add(&workload.file, written, option("priority").as_deref(), |mut rule| {
                middlewares.apply(&names.split(',').collect::<Vec<_>>(), &mut rule);
                rule.to(host)
            });
        }
    }
    for manifest in manifests.iter().filter(|manifest| manifest.kind() == "IngressRoute") {
        for route in items(&manifest.object, &["spec", "routes"]) {
            let named = |key| -> Vec<_> {
                items(route, &[key]).iter().filter_map(|it| it.str_at(&["name"])).collect()
            };
            let host = named("services").first().copied();
            let Some((written, host)) = route.str_at(&["match"]).zip(host) else { continue };
            routers.add(manifest.path, written, route.str_at(&["priority"]), |mut rule| {
                middlewares.apply(&named("middlewares"), &mut rule);
                rule.to(host)
            });
        }
    }
    routers.gateways()
}

/// The file provider's dynamic configuration.
pub(super) fn read_file(template: &Template<'_>, document: &Setting) -> Vec<Gateway> {
    let (mut middlewares, mut routers) = (Middlewares::default(), Routers::default());
    for (name, options) in entries(document, &["http", "middlewares"]) {
        middlewares.add(name, options);
    }
    for (_, router) in entries(document, &["http", "routers"]) {
        let service = router.str_at(&["service"]).and_then(|it| it.split('@').next());
        let Some((written, service)) = router.str_at(&["rule"]).zip(service) else { continue };
        let servers = items(document, &["http", "services", service, "loadBalancer", "servers"]);
        let address = servers.first().and_then(|it| it.str_at(&["url"])).unwrap_or(service);
        routers.add(template.file, written, router.str_at(&["priority"]), |mut rule| {
            middlewares.apply(&texts(router, &["middlewares"]), &mut rule);
            template.send(rule, address)
        });
    }
    routers.gateways()
}

/// Reads a router's rule, and notes the hosts and the literal paths that it asks for.
struct Parser<'a> {
    rest: &'a str,
    terms: usize,
    domains: Vec<String>,
    weight: usize,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn any(&mut self, is_negated: bool) -> Option<Condition> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.eat("||") {
            let mut all = vec![self.term(is_negated)?];
            while self.eat("&&") {
                all.push(self.term(is_negated)?);
            }
            alternatives.push(Condition::All(all));
        }
        Some(Condition::Any(alternatives))
    }

    fn term(&mut self, is_negated: bool) -> Option<Condition> {
        self.terms = Some(self.terms + 1).filter(|&it| it <= MOST_TERMS)?;
        if self.eat("!") {
            return Some(self.term(!is_negated)?.negated());
        }
        if self.eat("(") {
            return self.any(is_negated).filter(|_| self.eat(")"));
        }
        let (function, rest) = self.rest.trim_start().split_once('(')?;
        let mut arguments = Vec::new();
        self.rest = rest;
        while let Some(quote) = ["`", "\""].into_iter().find(|it| self.eat(it)) {
            let (argument, rest) = self.rest.split_once(quote)?;
            self.rest = rest;
            arguments.push(argument);
            self.eat(",");
        }
        self.eat(")").then(|| self.matcher(function, &arguments, is_negated))
    }

    fn matcher(&mut self, function: &str, arguments: &[&str], is_negated: bool) -> Condition {
        let rule: fn(&str) -> Option<Rule> = match function {
            "Path" => Rule::template,
            "PathPrefix" => Rule::prefix,
            "PathRegexp" => Rule::regex,
            "Method" => return Condition::method(arguments.iter().copied()),
            "Host" if !is_negated => {
                self.domains.extend(arguments.iter().map(|it| (*it).to_owned()));
                return Condition::Unknown;
            }
            _ => return Condition::Unknown,
        };
        let rules: Vec<_> = arguments.iter().filter_map(|it| rule(it)).collect();
        let weights = rules.iter().filter(|_| !is_negated).map(|it| it.weight);
        self.weight = weights.fold(self.weight, usize::max);
        Condition::Any(rules.into_iter().map(|it| Condition::Path(it.takes)).collect())
    }
}
