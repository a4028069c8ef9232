//! Envoy: the routes of virtual hosts, and the addresses of static clusters.

use roadsign_facts::config::Setting;

use super::{Gateway, Rule, Template};
use crate::configs::{descendants, items, texts};

pub(super) fn read(template: &Template<'_>, document: &Setting) -> Vec<Gateway> {
    let clusters = items(document, &["static_resources", "clusters"]);
    let hosts =
        document.get("static_resources").map_or(Vec::new(), |it| descendants(it, "virtual_hosts"));
    let gateway = |host: &Setting| {
        let domains = texts(host, &["domains"]).into_iter().filter(|it| !it.contains('*'));
        let rules =
            items(host, &["routes"]).iter().filter_map(|route| rule(template, route, clusters));
        Gateway::new(template.file, domains.map(|it| template.fill(it)).collect(), rules.collect())
    };
    hosts.into_iter().flat_map(Setting::items).map(gateway).collect()
}

fn rule(template: &Template<'_>, route: &Setting, clusters: &[Setting]) -> Option<Rule> {
    let text = |keys: &[&str]| route.get("match")?.str_at(keys);
    let (mut rule, prefix) =
        match (text(&["prefix"]), text(&["path_separated_prefix"]), text(&["path"])) {
            (Some(prefix), ..) => (Rule::prefix(prefix)?, prefix),
            (_, Some(prefix), _) => (Rule::segments(prefix)?, prefix),
            (.., Some(path)) => (Rule::exact(path)?, path),
            _ => (Rule::regex(&format!("^(?:{})$", text(&["safe_regex", "regex"])?))?, ""),
        };
    let is_verb = |it: &&Setting| it.str_at(&["name"]) == Some(":method");
    let verbs = items(route, &["match", "headers"]).iter().filter(is_verb);
    let verbs = verbs
        .filter_map(|it| it.str_at(&["exact_match"]).or(it.str_at(&["string_match", "exact"])));
    rule.methods = verbs.map(str::to_owned).collect();
    // A redirect or a direct response takes its paths from the routes below it.
    let Some(action) = route.get("route") else { return Some(rule) };
    if let Some(with) = action.str_at(&["prefix_rewrite"]) {
        rule.replace_prefix(prefix, with);
    }
    if let Some(pattern) = action.str_at(&["regex_rewrite", "pattern", "regex"]) {
        rule.rewrite(
            pattern,
            action.str_at(&["regex_rewrite", "substitution"]).unwrap_or_default(),
        );
    }
    let weighted = || items(action, &["weighted_clusters", "clusters"]).first()?.str_at(&["name"]);
    let name = action.str_at(&["cluster"]).or_else(weighted)?;
    let cluster = clusters.iter().find(|cluster| cluster.str_at(&["name"]) == Some(name));
    let address = cluster.and_then(address).unwrap_or_else(|| name.to_owned());
    let mut names = crate::placeholders::names_in(&address);
    names.push(name.to_owned());
    Some(rule.aimed_by_name(&template.fill(&address), names))
}

fn address(cluster: &Setting) -> Option<String> {
    let socket = *descendants(cluster, "socket_address").first()?;
    Some(format!(
        "{}:{}",
        socket.str_at(&["address"])?,
        socket.str_at(&["port_value"]).unwrap_or("80")
    ))
}
