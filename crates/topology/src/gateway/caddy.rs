//! Caddy: `reverse_proxy`, `handle`, `handle_path`, `route`, `rewrite`, `uri`, snippets and matchers.

use std::cmp::Reverse;

use roadsign_facts::config::Setting;

use super::steps::{Condition, Rewrite, Step};
use super::{Gateway, Rule, Template, directive};

/// The directives that bear on where a request goes, in the order in which Caddy runs them.
const ORDER: [&[&str]; 6] = [
    &["rewrite"],
    &["uri"],
    &["handle", "handle_path"],
    &["route"],
    &["reverse_proxy"],
    &["file_server"],
];
/// How many snippets one block may import, and how many rules one site may have.
const MOST_IMPORTS: usize = 32;
const MOST_RULES: usize = 1024;
const MOST_NESTED_BLOCKS: usize = 6;

type Block<'a> = &'a [(String, Setting)];

pub(super) fn read(template: &Template<'_>, document: &Setting) -> Vec<Gateway> {
    let sites = document.entries().iter().filter(|(name, _)| !name.starts_with('('));
    let sites = sites.map(|(name, site)| {
        let (more, block) = directive(site);
        ([vec![name.as_str()], more].concat(), block)
    });
    // A file with one site needs no block.
    let sites = sites.chain([(Vec::new(), document.entries())]).map(|(addresses, block)| {
        let domain = |address: &&str| {
            let address = template.fill(address);
            let host = address.rsplit("://").next()?.split([':', ',']).next()?;
            host.contains('.').then(|| host.to_owned())
        };
        let mut site = Site { template, top: document.entries(), rules: Vec::new() };
        site.collect(block, Scope::default(), true);
        Gateway::new(template.file, addresses.iter().filter_map(domain).collect(), site.rules)
    });
    sites.collect()
}

/// What the enclosing blocks ask of a request and do to it.
#[derive(Clone, Default)]
struct Scope<'a> {
    steps: Vec<Option<Step>>,
    weight: usize,
    matchers: Vec<&'a (String, Setting)>,
    /// The expression of an enclosing block's matcher, whose groups a rewrite may name.
    groups: Option<String>,
    depth: usize,
}

impl Scope<'_> {
    fn limited_to(&self, matcher: &Matcher) -> Self {
        let mut scope = self.clone();
        scope.steps.push(Some(Step::Require(matcher.condition.clone())));
        scope.groups = matcher.groups.clone().or(scope.groups);
        (scope.weight, scope.depth) = (self.weight + matcher.weight, self.depth + 1);
        scope
    }

    fn rule(&self) -> Option<Rule> {
        let mut rule = Rule { weight: self.weight, ..Rule::prefix("")? };
        self.steps.iter().for_each(|step| rule.add(step.clone()));
        Some(rule)
    }
}

#[derive(Clone)]
struct Matcher {
    condition: Condition,
    /// How many literal characters it asks of a path.
    weight: usize,
    /// The expression whose groups a rewrite may name.
    groups: Option<String>,
}

impl Matcher {
    fn of(condition: Condition) -> Self {
        Self { condition, weight: 0, groups: None }
    }
}

struct Site<'a> {
    template: &'a Template<'a>,
    top: Block<'a>,
    rules: Vec<Rule>,
}

impl<'a> Site<'a> {
    /// `is_sorted` is false inside `route`, whose directives run as they are written.
    fn collect(&mut self, block: Block<'a>, mut scope: Scope<'a>, is_sorted: bool) {
        let block = self.with_snippets(block);
        scope.matchers.extend(block.iter().filter(|(name, _)| name.starts_with('@')));
        let mut all = Vec::new();
        for (name, value) in block {
            let Some(turn) = ORDER.iter().position(|it| it.contains(&name.as_str())) else {
                continue;
            };
            let (mut arguments, body) = directive(value);
            // The only argument of `rewrite` is its target.
            let first = arguments.first().filter(|_| name != "rewrite" || arguments.len() > 1);
            let token = first.copied().filter(|it| it.starts_with(['/', '@', '*']));
            arguments.drain(..usize::from(token.is_some()));
            // The longest path comes first, then named matchers, then what takes everything.
            let place = match token {
                Some(path) if path.starts_with('/') => {
                    (0, Reverse(path.trim_end_matches('*').len()), path.ends_with('*'))
                }
                _ => (1 + u8::from(token.is_none_or(|it| it == "*")), Reverse(0), false),
            };
            all.push(((turn, place), name.as_str(), token, arguments, body));
        }
        if is_sorted {
            all.sort_by_key(|it| it.0);
        }
        for (_, name, token, arguments, body) in all {
            if self.rules.len() >= MOST_RULES || scope.depth > MOST_NESTED_BLOCKS {
                return;
            }
            let matcher = self.matcher(token, &scope);
            let mut inner = scope.limited_to(&matcher);
            match name {
                "rewrite" | "uri" => {
                    let matcher = Matcher { groups: inner.groups, ..matcher };
                    let Some(change) = change(name, &arguments, &matcher) else { continue };
                    // Of the `rewrite`s in a block, only the first that matches is run.
                    match (scope.steps.last_mut(), change) {
                        (Some(Some(Step::Rewrite(before))), Some(change))
                            if is_sorted && name == "rewrite" =>
                        {
                            before.push(change);
                        }
                        (_, change) => scope.steps.push(change.map(|it| Step::Rewrite(vec![it]))),
                    }
                }
                "reverse_proxy" => self.proxy(&arguments, body, inner),
                "file_server" => self.rules.extend(inner.rule()),
                _ => {
                    if name == "handle_path" {
                        let prefix = self.template.fill(token.unwrap_or_default());
                        let strip = Rewrite::prefix(prefix.trim_end_matches(['*', '/']), "");
                        inner.steps.extend([
                            strip.map(|it| Step::Rewrite(vec![it])),
                            Some(Step::Require(Condition::ALWAYS)),
                        ]);
                    }
                    self.collect(body, inner, name != "route");
                }
            }
        }
    }

    fn with_snippets(&self, block: Block<'a>) -> Vec<&'a (String, Setting)> {
        let (mut all, mut imports) = (Vec::new(), 0);
        let mut pending: Vec<_> = block.iter().rev().collect();
        while let Some(entry) = pending.pop() {
            let wanted = directive(&entry.1).0.first().map(|name| format!("({name})"));
            match self.top.iter().find(|(name, _)| Some(name) == wanted.as_ref()) {
                Some((_, snippet)) if entry.0 == "import" && imports < MOST_IMPORTS => {
                    imports += 1;
                    pending.extend(directive(snippet).1.iter().rev());
                }
                _ => all.push(entry),
            }
        }
        all
    }

    fn proxy(&mut self, addresses: &[&'a str], body: Block<'a>, mut scope: Scope<'a>) {
        let option = |wanted: &str| {
            let (_, value) = body.iter().find(|(name, _)| name == wanted)?;
            directive(value).0.first().copied()
        };
        if let Some(target) = option("rewrite") {
            scope.steps.push(rewrite_to(target, "").map(|it| Step::Rewrite(vec![it])));
        }
        if let Some((rule, address)) = scope.rule().zip(addresses.first().copied().or(option("to")))
        {
            self.rules.push(self.template.send(rule, address));
        }
    }

    fn matcher(&self, token: Option<&str>, scope: &Scope<'a>) -> Matcher {
        match token {
            None | Some("*") => Matcher::of(Condition::ALWAYS),
            Some(path) if path.starts_with('/') => self.one("path", &[path], &[]),
            Some(named) => match scope.matchers.iter().rfind(|(name, _)| name == named) {
                Some((_, value)) => {
                    let (arguments, body) = directive(value);
                    self.set(&arguments, body)
                }
                None => Matcher::of(Condition::Any(Vec::new())),
            },
        }
    }

    /// One matcher on the same line, or a block of them. Those of one kind are alternatives.
    fn set(&self, arguments: &[&str], body: Block<'_>) -> Matcher {
        if let [kind, rest @ ..] = arguments {
            return self.one(kind, rest, body);
        }
        let (mut set, mut paths, mut others) = (Matcher::of(Condition::ALWAYS), vec![], vec![]);
        for (kind, value) in body {
            let (arguments, body) = directive(value);
            let one = self.one(kind, &arguments, body);
            (set.weight, set.groups) = (set.weight.max(one.weight), set.groups.or(one.groups));
            if kind == "path" { &mut paths } else { &mut others }.push(one.condition);
        }
        others.extend((!paths.is_empty()).then_some(Condition::Any(paths)));
        Matcher { condition: Condition::All(others), ..set }
    }

    fn one(&self, kind: &str, arguments: &[&str], body: Block<'_>) -> Matcher {
        match (kind, arguments) {
            ("path", paths) => {
                let paths: Vec<_> = paths.iter().map(|it| self.template.fill(it)).collect();
                let glob = |path: &String| {
                    Condition::path(&format!("(?i)^{}$", regex::escape(path).replace("\\*", ".*")))
                };
                let weight = paths.iter().map(|it| it.trim_matches(['/', '*']).len()).min();
                let condition = Condition::Any(paths.iter().map(glob).collect());
                Matcher { weight: weight.unwrap_or(0), ..Matcher::of(condition) }
            }
            ("path_regexp", [.., pattern]) => Matcher {
                condition: Condition::path(pattern),
                weight: Rule::regex(pattern).map_or(0, |it| it.weight),
                groups: Some((*pattern).to_owned()),
            },
            ("method", verbs) => Matcher::of(Condition::method(verbs.iter().copied())),
            ("not", rest) if rest.first() != Some(&"not") => {
                Matcher::of(self.set(rest, body).condition.negated())
            }
            _ => Matcher::of(Condition::Unknown),
        }
    }
}

/// What a `rewrite` or a `uri` does to a path, if anything. The inner None is one not understood.
fn change(name: &str, arguments: &[&str], matcher: &Matcher) -> Option<Option<Rewrite>> {
    let rewrite = match (name, arguments) {
        ("rewrite", [target]) if !target.starts_with('?') => {
            rewrite_to(target, matcher.groups.as_deref().unwrap_or_default())
        }
        ("uri", ["strip_prefix", prefix]) => {
            Rewrite::prefix(&format!("/{}", prefix.trim_start_matches('/')), "")
        }
        ("uri", ["strip_suffix", end]) => Rewrite::new(&format!("{}$", regex::escape(end)), ""),
        ("uri", ["replace", text, with, ..]) => Rewrite::new(&regex::escape(text), with),
        ("uri", ["path_regexp", pattern, with]) => Rewrite::new(pattern, with),
        _ => return None,
    };
    Some(rewrite.map(|it| Rewrite { only_if: matcher.condition.clone(), ..it }))
}

/// `target` may hold the path, as in `/v1{uri}`, and the groups of `pattern`, as in `{re.name.1}`.
fn rewrite_to(target: &str, pattern: &str) -> Option<Rewrite> {
    let mut with = String::new();
    for (at, piece) in target.split('?').next()?.split(['{', '}']).enumerate() {
        with += &match piece.trim_start_matches("http.request.") {
            _ if at % 2 == 0 => piece.to_owned(),
            "uri" | "path" | "uri.path" => "${0}".to_owned(),
            group if group.starts_with("re.") || group.starts_with("http.regexp.") => {
                format!("${{{}}}", group.rsplit('.').next()?)
            }
            _ => return None,
        };
    }
    Rewrite::whole(pattern, &with)
}
