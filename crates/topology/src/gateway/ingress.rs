//! Kubernetes: Ingress, Gateway API's HTTPRoute, and Istio's VirtualService.

use roadsign_facts::config::Setting;

use super::{Gateway, Rule};
use crate::configs::{items, texts, variables};
use crate::deployment::kubernetes::Manifest;

pub(super) fn read(manifests: &[Manifest<'_>]) -> Vec<Gateway> {
    let mut gateways = Vec::new();
    for Manifest { path, object } in manifests {
        let domains = |key| {
            texts(object, &["spec", key])
                .into_iter()
                .filter(|it| it.contains('.'))
                .map(str::to_owned)
                .collect()
        };
        match object.str_at(&["kind"]) {
            Some("Ingress") => gateways.extend(ingress(path, object)),
            Some("HTTPRoute") => {
                let rules = items(object, &["spec", "rules"]).iter().flat_map(http_route).collect();
                gateways.push(Gateway::new(path, domains("hostnames"), rules).longest_first());
            }
            // Without a gateway it only steers traffic between versions of one service.
            Some("VirtualService") if object.at(&["spec", "gateways"]).is_some() => {
                let rules =
                    items(object, &["spec", "http"]).iter().flat_map(virtual_service).collect();
                gateways.push(Gateway::new(path, domains("hosts"), rules));
            }
            _ => {}
        }
    }
    gateways
}

fn ingress(path: &str, object: &Setting) -> Vec<Gateway> {
    let annotations = variables(object, &["metadata", "annotations"]);
    let target = annotations.iter().find(|(name, _)| name.ends_with("/rewrite-target"));
    let target = target.map(|(_, target)| target.as_str());
    let gateway = |host: &Setting| {
        let rules =
            items(host, &["http", "paths"]).iter().filter_map(|entry| ingress_rule(entry, target));
        let domains = host.str_at(&["host"]).map(str::to_owned).into_iter().collect();
        Gateway::new(path, domains, rules.collect()).longest_first()
    };
    let default = object.at(&["spec", "defaultBackend"]).or(object.at(&["spec", "backend"]));
    let default = default.and_then(|backend| Some(Rule::prefix("/")?.to(service_name(backend)?)));
    let default = Gateway::new(path, Vec::new(), default.into_iter().collect());
    items(object, &["spec", "rules"]).iter().map(gateway).chain([default]).collect()
}

fn service_name(backend: &Setting) -> Option<&str> {
    backend.str_at(&["service", "name"]).or(backend.str_at(&["serviceName"]))
}

fn ingress_rule(entry: &Setting, target: Option<&str>) -> Option<Rule> {
    let path = entry.str_at(&["path"]).unwrap_or("/");
    let is_regex = path.contains(['(', '[', '?', '+', '$']) || path.contains(".*");
    let mut rule = match entry.str_at(&["pathType"]) {
        _ if is_regex => Rule::regex(&format!("^{path}"))?,
        Some("Exact") => Rule::exact(path)?,
        _ => Rule::segments(path.trim_end_matches('*'))?,
    };
    match target {
        Some(target) if is_regex => rule.replace_path(target),
        // Controllers disagree on what a target without groups does to the rest of the path.
        Some(target) => {
            rule.replace_prefix(path, target);
            rule.unsure = true;
        }
        None => {}
    }
    Some(rule.to(service_name(entry.get("backend")?)?))
}

fn http_route(route: &Setting) -> Vec<Rule> {
    let rewrite = items(route, &["filters"]).iter().find_map(|it| it.at(&["urlRewrite", "path"]));
    let rule = |matcher: &Setting| {
        let path = matcher.str_at(&["path", "value"]).unwrap_or("/");
        let mut rule = match matcher.str_at(&["path", "type"]) {
            Some("Exact") => Rule::exact(path)?,
            Some("RegularExpression") => Rule::regex(&format!("^(?:{path})$"))?,
            _ => Rule::segments(path)?,
        };
        rule.methods.extend(matcher.str_at(&["method"]).map(str::to_owned));
        if let Some(with) = rewrite.and_then(|it| it.str_at(&["replacePrefixMatch"])) {
            rule.replace_prefix(path.trim_end_matches('/'), with);
        }
        if let Some(with) = rewrite.and_then(|it| it.str_at(&["replaceFullPath"])) {
            rule.replace_path(with);
        }
        Some(rule.to(items(route, &["backendRefs"]).first()?.str_at(&["name"])?))
    };
    // With no matches it takes everything, which the route itself stands for here.
    route.get("matches").unwrap_or(route).items().iter().filter_map(rule).collect()
}

fn virtual_service(route: &Setting) -> Vec<Rule> {
    let rule = |matcher: &Setting| {
        let uri = |kind| matcher.str_at(&["uri", kind]);
        let (mut rule, prefix) = match (uri("exact"), uri("regex")) {
            (Some(path), _) => (Rule::exact(path)?, path),
            (_, Some(pattern)) => (Rule::regex(&format!("^(?:{pattern})$"))?, ""),
            _ => uri("prefix").or(Some("/")).and_then(|it| Some((Rule::prefix(it)?, it)))?,
        };
        rule.methods.extend(matcher.str_at(&["method", "exact"]).map(str::to_owned));
        let by_pattern = |key| route.str_at(&["rewrite", "uriRegexRewrite", key]);
        if let Some((pattern, with)) = by_pattern("match").zip(by_pattern("rewrite")) {
            rule.rewrite(pattern, with);
        }
        if let Some(with) = route.str_at(&["rewrite", "uri"]) {
            rule.replace_prefix(prefix, with);
        }
        Some(rule.to(items(route, &["route"]).first()?.str_at(&["destination", "host"])?))
    };
    route.get("match").unwrap_or(route).items().iter().filter_map(rule).collect()
}
