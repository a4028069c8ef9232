//! nginx: `location`, `proxy_pass`, `rewrite`, `return`, `upstream`, `set` and `include`.

use std::cmp::Reverse;

use roadsign_facts::config::Setting;
use roadsign_model::ConfigSyntax;

use super::steps::{Condition, Rewrite, Step};
use super::{Gateway, Rule, Template, directive};
use crate::configs::descendants;
use crate::paths;

/// How many files one block may include, through any others.
const MOST_INCLUDED: usize = 64;

type Entry<'a> = &'a (String, Setting);
/// The directives of a block, with those of the files that it includes in their places.
type Block<'a> = Vec<Entry<'a>>;

/// The order in which nginx tries locations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    /// What ends the search if its prefix is the longest: the expressions nested in a prefix
    /// location, and then (`true`) the location itself if it has `^~`.
    Longest(Reverse<usize>, bool),
    Expression,
    Prefix(Reverse<usize>),
}

pub(super) fn read(template: &Template<'_>, document: &Setting) -> Vec<Gateway> {
    let servers = descendants(document, "server").into_iter().map(|server| directive(server).1);
    // An included fragment has locations and no server.
    let servers = servers.chain([document.entries()]);
    servers.map(|own| Server { template, block: included(template, own) }.gateway()).collect()
}

fn all<'a>(
    block: &[Entry<'a>],
    name: &str,
) -> impl Iterator<Item = (Vec<&'a str>, &'a [(String, Setting)])> {
    block.iter().filter(move |(each, _)| each == name).map(|(_, value)| directive(value))
}

/// The nginx files, those nearest to the one that is read first.
fn nearest<'a>(template: &Template<'a>) -> Vec<(&'a str, &'a Setting)> {
    let mut files: Vec<_> = template.configs.of(ConfigSyntax::Nginx).collect();
    files.sort_by_key(|(path, _)| {
        Reverse((*path == template.file, paths::closeness(path, template.file)))
    });
    files
}

/// An included path is the container's, so the file is found by its name, or its folder's.
fn included<'a>(template: &Template<'a>, own: &'a [(String, Setting)]) -> Block<'a> {
    let (mut block, mut seen) = (Vec::new(), vec![template.file]);
    let mut pending: Vec<Entry<'a>> = own.iter().rev().collect();
    while let Some(entry) = pending.pop() {
        let arguments = directive(&entry.1).0;
        let ("include", &[wanted]) = (entry.0.as_str(), arguments.as_slice()) else {
            block.push(entry);
            continue;
        };
        let mut files = nearest(template);
        if wanted.contains('*') {
            let folder = |path| paths::name(paths::folder(path));
            files.retain(|(path, _)| {
                folder(path) == folder(wanted) && path.starts_with(paths::folder(template.file))
            });
        } else {
            files.retain(|(path, _)| {
                paths::name(path).trim_end_matches(".template") == paths::name(wanted)
            });
            files.truncate(1);
        }
        for (path, document) in files.into_iter().rev() {
            if !seen.contains(&path) && seen.len() <= MOST_INCLUDED {
                seen.push(path);
                pending.extend(document.entries().iter().rev());
            }
        }
    }
    block
}

struct Server<'a> {
    template: &'a Template<'a>,
    block: Block<'a>,
}

impl<'a> Server<'a> {
    fn gateway(&self) -> Gateway {
        let domains = all(&self.block, "server_name").flat_map(|(names, _)| names);
        let domains =
            domains.map(|name| self.template.fill(name)).filter(|name| name.contains('.'));
        let mut ranked = Vec::new();
        self.locations(&self.block, None, &mut ranked);
        let prefixes: Vec<_> = ranked.iter().filter_map(|(_, own, _)| *own).collect();
        ranked.sort_by_key(|(rank, ..)| *rank);
        let rules = ranked.into_iter().map(|(rank, own, mut rule)| {
            if let (Rank::Longest(..), Some(own)) = (rank, own) {
                let longer = prefixes.iter().filter(|it| it.starts_with(own) && **it != own);
                let below = |prefix: &str| Condition::path(&format!("^{}", regex::escape(prefix)));
                let others = longer.map(|it| below(it).negated());
                let is_longest = Condition::All(others.chain([below(own)]).collect());
                rule.steps.insert(0, Step::Require(is_longest));
            }
            rule
        });
        let mut gateway = Gateway::new(self.template.file, domains.collect(), rules.collect());
        // A server's own rewrites come before any location is chosen, whatever their flags.
        let own = rewrites(&self.block).into_iter().flatten().map(|step| match step {
            Step::RewriteAndStartOver(rewrite) => Step::RewriteAndStop(rewrite),
            other => other,
        });
        gateway.before = own.collect();
        gateway
    }

    /// Each location with its rank, and its own prefix or the one that it is nested in.
    fn locations(
        &self,
        block: &[Entry<'a>],
        outer: Option<&'a str>,
        ranked: &mut Vec<(Rank, Option<&'a str>, Rule)>,
    ) {
        for (arguments, own) in all(block, "location") {
            let expression =
                outer.map_or(Rank::Expression, |it| Rank::Longest(Reverse(it.len()), false));
            let (rank, rule, path) = match *arguments.as_slice() {
                ["=", path] => (Rank::Exact, Rule::exact(path), Some(path)),
                ["^~", path] => {
                    (Rank::Longest(Reverse(path.len()), true), Rule::prefix(path), Some(path))
                }
                ["~", pattern] => (expression, Rule::regex(pattern), None),
                ["~*", pattern] => (expression, Rule::regex(&format!("(?i){pattern}")), None),
                [path] if path.starts_with('/') => {
                    (Rank::Prefix(Reverse(path.len())), Rule::prefix(path), Some(path))
                }
                _ => continue,
            };
            let (body, prefix) =
                (included(self.template, own), path.filter(|_| rank != Rank::Exact).or(outer));
            ranked.extend(rule.map(|rule| (rank, prefix, self.pass(rule, path, &body))));
            // Locations that are included below a location could nest without end.
            self.locations(&own.iter().collect::<Vec<_>>(), prefix, ranked);
        }
    }

    fn pass(&self, mut rule: Rule, path: Option<&str>, own: &[Entry<'a>]) -> Rule {
        let fallback = self.fallback(own);
        let body = fallback.as_deref().unwrap_or(own);
        rewrites(body).into_iter().for_each(|step| rule.add(step));
        if all(body, "break").next().is_none() {
            rule.steps.push(Step::StartOverIfChanged);
        }
        let Some(written) = target(body) else { return rule };
        let target = self.with_variables(written, body);
        let address = target.split_once("://").map_or(target.as_str(), |(_, address)| address);
        let address = address.replace("$is_args", "").replace("$args", "");
        let starts = ["/", "$request_uri", "$uri"].map(|it| address.find(it));
        let (host, uri) =
            address.split_at(starts.into_iter().flatten().min().unwrap_or(address.len()));
        // Capitals are the environment's, and are filled in before nginx reads the file.
        let has_variables = written.split('$').skip(1).any(|name| {
            name.trim_start_matches('{').starts_with(|it: char| !it.is_ascii_uppercase())
        });
        match path {
            _ if uri.is_empty() => {}
            _ if uri.contains("$request_uri") || uri.contains("$uri") => {
                rule.steps.extend(uri.contains("$request_uri").then_some(Step::Restore));
                let start = uri.split("$request_uri").flat_map(|it| it.split("$uri")).next();
                let start = self.template.fill(start.unwrap_or_default());
                rule.add(Rewrite::prefix("", start.trim_end_matches('/')).map(Step::Finally));
            }
            // A `rewrite ... break` that applies stops before this, and its path is passed whole.
            Some(path) if !has_variables => rule.replace_prefix(path, &self.template.fill(uri)),
            // With a variable, the address is passed as it is, in place of the request's path.
            Some(_) if !uri.contains('$') => rule.add(Rewrite::whole("", uri).map(Step::Finally)),
            Some(_) => rule.unsure = true,
            None => rule.replace_path(uri),
        }
        self.template.send(rule, self.upstream(host).unwrap_or(host))
    }

    /// The named location that `try_files` falls back on, where a location passes nothing itself.
    fn fallback(&self, body: &[Entry<'a>]) -> Option<Block<'a>> {
        let name = all(body, "try_files").find_map(|(files, _)| files.last().copied())?;
        let is_wanted = name.starts_with('@') && target(body).is_none();
        let (_, named) = all(&self.block, "location").find(|(it, _)| is_wanted && *it == [name])?;
        Some(included(self.template, named))
    }

    fn with_variables(&self, written: &str, body: &[Entry<'a>]) -> String {
        let mut target = written.to_owned();
        for (arguments, _) in all(body, "set").chain(all(&self.block, "set")) {
            if let [name, value] = arguments.as_slice()
                && target.len() < super::MAX_PATH
            {
                target = target.replacen(name, value, 1);
            }
        }
        target
    }

    /// The first server of an `upstream`, which any file of the same deployment may declare.
    fn upstream(&self, name: &str) -> Option<&'a str> {
        let parts = &self.template.topology.parts;
        let mut files = nearest(self.template);
        files.retain(|(path, _)| parts.of(path) == parts.of(self.template.file));
        let groups = files.into_iter().flat_map(|(_, it)| descendants(it, "upstream"));
        let (_, servers) = groups.map(directive).find(|(arguments, _)| *arguments == [name])?;
        all(&servers.iter().collect::<Vec<_>>(), "server").find_map(|(it, _)| it.first().copied())
    }
}

fn target<'a>(body: &[Entry<'a>]) -> Option<&'a str> {
    let mut passes = all(body, "proxy_pass").chain(all(body, "uwsgi_pass"));
    passes.find_map(|(arguments, _)| arguments.first().copied())
}

/// A block's `rewrite`s and redirects in order, with None for one that is not understood. A client
/// follows a redirect, so one within the server starts over as `last` does.
fn rewrites(body: &[Entry<'_>]) -> Vec<Option<Step>> {
    let step = |(name, value): &Entry<'_>| {
        let whole = |pattern: &str, with: &str| {
            let own = if with.contains("_uri") || with.contains("$uri") { "^.*" } else { pattern };
            let with = with.replace("$request_uri", "$0").replace("$uri", "$0");
            let only_if = Condition::path(pattern);
            Rewrite::whole(own, &with).map(|it| Rewrite { only_if, ..it })
        };
        Some(match (name.as_str(), directive(value).0.as_slice()) {
            ("rewrite" | "return", [_, with, ..]) if with.contains("://") => return None,
            ("rewrite", [pattern, with]) => whole(pattern, with).map(|it| Step::Rewrite(vec![it])),
            ("rewrite", [pattern, with, "break"]) => whole(pattern, with).map(Step::RewriteAndStop),
            ("rewrite", [pattern, with, _]) => whole(pattern, with).map(Step::RewriteAndStartOver),
            ("return", [code, with]) if code.starts_with("30") && with.starts_with('/') => {
                whole("", with).map(Step::RewriteAndStartOver)
            }
            _ => return None,
        })
    };
    body.iter().filter_map(step).collect()
}
