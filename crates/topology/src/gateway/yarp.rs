//! YARP, as the `ReverseProxy` section of `appsettings.json` configures it.

use roadsign_facts::config::Setting;

use super::{Gateway, Rule, Template};
use crate::configs::{entries, items, texts};
use crate::url::Url;

pub(super) const SECTION: &str = "ReverseProxy";

pub(super) fn read(template: &Template<'_>, document: &Setting) -> Vec<Gateway> {
    let order = |route: &Setting| route.str_at(&["Order"]).and_then(|it| it.parse::<i32>().ok());
    let routes = entries(document, &[SECTION, "Routes"]).iter();
    let mut rules: Vec<_> = routes
        .filter_map(|(_, it)| Some((order(it).unwrap_or(0), rule(template, document, it)?)))
        .collect();
    rules.sort_by_key(|(order, rule)| (*order, std::cmp::Reverse(rule.weight)));
    vec![Gateway::new(template.file, Vec::new(), rules.into_iter().map(|it| it.1).collect())]
}

fn rule(template: &Template<'_>, document: &Setting, route: &Setting) -> Option<Rule> {
    let destinations = [SECTION, "Clusters", route.str_at(&["ClusterId"])?, "Destinations"];
    let address = entries(document, &destinations).first()?.1.str_at(&["Address"])?;
    // A group of a regular expression can have no hyphen in its name, and `catch-all` does.
    let named = |text: &str| {
        let pieces = text.split_inclusive(['{', '}']);
        let piece = |it: &str| if it.ends_with('}') { it.replace('-', "_") } else { it.to_owned() };
        pieces.map(piece).collect::<String>()
    };
    let mut rule = Rule::template(&named(route.str_at(&["Match", "Path"]).unwrap_or("/{**all}")))?;
    rule.methods = texts(route, &["Match", "Methods"]).iter().map(|it| it.to_uppercase()).collect();
    for (name, value) in items(route, &["Transforms"]).iter().flat_map(Setting::entries) {
        let value = value.as_str().unwrap_or_default();
        match name.as_str() {
            "PathPrefix" => rule.replace_prefix("", value),
            "PathRemovePrefix" => rule.replace_prefix(value, ""),
            "PathSet" => rule.rewrite("^.*$", &value.replace('$', "$$")),
            "PathPattern" => rule.replace_path(&named(value).replace('*', "").replace('{', "${")),
            _ => {}
        }
    }
    rule.replace_prefix("", Url::parse_address(address).path.trim_end_matches('/'));
    Some(template.send(rule, address))
}
