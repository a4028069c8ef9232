//! The roles that Symfony's `access_control` asks for before a request reaches its controller.

use regex::{Regex, RegexBuilder};
use roadsign_facts::config::Setting;
use roadsign_model::{ConfigSyntax, is_symfony_security};

use super::{FRAMEWORK, application_of};
use crate::configs::{Configs, entries, items, texts};
use crate::{HOLE, Topology, with_holes};

/// With more firewalls and rules than this in one file, its routes' guards are not known.
const MOST_RULES: usize = 256;
/// How many of a pattern's words are tried as the values of a route's parameters.
const MOST_WORDS: usize = 16;
const MOST_REGEX_BYTES: usize = 1 << 18;
/// The keys that choose requests by something other than their path and verb.
const OTHER_CONDITIONS: [&str; 7] =
    ["ip", "ips", "host", "port", "route", "attributes", "request_matcher"];

/// Whether everyone has this role.
pub fn is_public_role(role: &str) -> bool {
    matches!(role, "PUBLIC_ACCESS" | "IS_AUTHENTICATED_ANONYMOUSLY")
}

/// The applications that have a security file.
#[derive(Debug, Default)]
pub(crate) struct AccessRules(Vec<Application>);

#[derive(Debug)]
struct Application {
    folder: String,
    /// Each with whether access is controlled behind it.
    firewalls: Vec<(Requests, bool)>,
    rules: Vec<(Requests, Vec<String>)>,
}

/// The requests that a firewall or a rule is for.
#[derive(Debug)]
struct Requests {
    /// None if it cannot be read.
    path: Option<Regex>,
    verbs: Vec<String>,
    has_other_conditions: bool,
}

impl Requests {
    fn read(setting: &Setting, path_key: &str) -> Self {
        // Percent signs are around a parameter of the container.
        let pattern =
            Some(setting.str_at(&[path_key]).unwrap_or("")).filter(|it| !it.contains('%'));
        let compiled = |it| RegexBuilder::new(it).size_limit(MOST_REGEX_BYTES).build().ok();
        let verbs = texts(setting, &["methods"]).into_iter().flat_map(|it| it.split(','));
        Self {
            path: pattern.and_then(compiled),
            verbs: verbs.map(|it| it.trim().to_ascii_uppercase()).collect(),
            has_other_conditions: OTHER_CONDITIONS.iter().any(|key| setting.get(key).is_some()),
        }
    }

    /// Whether these are all of a route's requests or none of them; no answer if they may be some.
    fn include(&self, verb: &str, path: &str) -> Option<bool> {
        let takes_verb = self.verbs.is_empty() || self.verbs.iter().any(|it| it == verb);
        if !takes_verb && verb != "ANY" {
            return Some(false);
        }
        let pattern = self.path.as_ref()?;
        let words = pattern.as_str().split(|it: char| !it.is_alphanumeric());
        let words = words.filter(|it| !it.is_empty() && path.contains(HOLE));
        let values = words.take(MOST_WORDS).chain(["1", "a"]);
        let fits: Vec<_> = values.map(|it| pattern.is_match(&path.replace(HOLE, it))).collect();
        if !fits.contains(&true) {
            return Some(false);
        }
        (takes_verb && !self.has_other_conditions && !fits.contains(&false)).then_some(true)
    }
}

impl AccessRules {
    pub(crate) fn read(configs: &Configs<'_>) -> Self {
        let files = configs.of(ConfigSyntax::Yaml).filter(|(path, _)| is_symfony_security(path));
        Self(files.filter_map(|(path, it)| Application::read(path, it.get("security")?)).collect())
    }
}

impl Application {
    fn read(path: &str, security: &Setting) -> Option<Self> {
        let (firewalls, rules) =
            (entries(security, &["firewalls"]), items(security, &["access_control"]));
        let firewall = |(_, it): &(String, Setting)| {
            (Requests::read(it, "pattern"), it.str_at(&["security"]) != Some("false"))
        };
        let rule = |it| (Requests::read(it, "path"), demands_of(it));
        (firewalls.len() + rules.len() <= MOST_RULES).then(|| Self {
            folder: application_of(path).to_owned(),
            firewalls: firewalls.iter().map(firewall).collect(),
            rules: rules.iter().filter(|it| !it.entries().is_empty()).map(rule).collect(),
        })
    }

    /// What the first rule asks that a route's requests fit. There is no answer if they may fit
    /// rules that differ.
    fn roles(&self, verb: &str, path: &str) -> Option<Vec<String>> {
        // A firewall for `/css` is not meant for `/{_locale}`, so only one that surely fits counts.
        let firewall = self.firewalls.iter().find(|it| it.0.include(verb, path) == Some(true));
        let is_controlled = firewall.is_none_or(|&(_, is_controlled)| is_controlled);
        let (mut possible, mut sure) = (Vec::new(), &[][..]);
        for (requests, roles) in self.rules.iter().filter(|_| is_controlled) {
            match requests.include(verb, path) {
                Some(false) => {}
                None => possible.push(roles),
                Some(true) => {
                    sure = roles;
                    break;
                }
            }
        }
        possible.iter().all(|it| *it == sure).then(|| sure.to_vec())
    }
}

/// Any one of a rule's roles lets a request in.
fn demands_of(rule: &Setting) -> Vec<String> {
    let roles = [texts(rule, &["roles"]), texts(rule, &["role"])].concat();
    let roles = roles.iter().flat_map(|it| it.split(',')).map(str::trim);
    if roles.clone().any(is_public_role) {
        return Vec::new();
    }
    roles.chain(rule.get("allow_if").map(|_| "allow_if")).map(str::to_owned).collect()
}

impl Topology {
    /// The guards that configuration puts before a route of `file`, if they are known.
    pub fn configured_guards(
        &self,
        framework: &str,
        file: &str,
        verb: &str,
        template: &str,
    ) -> Option<Vec<String>> {
        if framework != FRAMEWORK {
            return Some(Vec::new());
        }
        let around = self.access.0.iter().filter(|it| file.starts_with(&it.folder));
        around.max_by_key(|it| it.folder.len())?.roles(verb, &with_holes(template))
    }
}
