//! One call of the routing language, or of a controller's filters, with its arguments as text.

use roadsign_facts::Expr;
use roadsign_link::DeclRef;

use crate::machine::{Machine, Site};

/// The options that a verb's call may have. Any other key is a path, as in `"pots" => "pots#index"`.
const OPTIONS: &[&str] = &[
    "action",
    "anchor",
    "as",
    "constraints",
    "controller",
    "defaults",
    "format",
    "on",
    "path",
    "to",
    "via",
];

pub(super) struct Statement<'a> {
    pub site: Site,
    /// Empty where it is called on something.
    pub name: &'a str,
    /// Its strings and symbols.
    pub words: Vec<String>,
    options: Vec<(&'a str, Vec<String>)>,
    /// The path in `Engine => "/path"`.
    pub mounted_at: Option<String>,
    pub block: Option<DeclRef>,
}

impl<'a> Statement<'a> {
    pub fn read(machine: &mut Machine<'a>, site: Site) -> Self {
        let facts = machine.code.facts(site.file);
        let ([callee, _], arguments) = facts.expr(site.expr).operands();
        let name = match facts.expr(callee) {
            Expr::Name(name, _) => facts.text(name),
            Expr::Member(class, name) if matches!(facts.expr(class), Expr::Decl(_)) => {
                facts.text(name)
            }
            _ => "",
        };
        let mut read = Self {
            site,
            name,
            words: Vec::new(),
            options: Vec::new(),
            mounted_at: None,
            block: None,
        };
        machine.assume(site.file, &[]);
        for &argument in facts.list(arguments) {
            match facts.expr(argument) {
                Expr::Decl(block) => read.block = Some(DeclRef { file: site.file, decl: block }),
                _ if name.is_empty() => {}
                Expr::Named(key, value) => {
                    read.options.push((facts.text(key), words(machine, site.at(value))))
                }
                Expr::Pair(_, path) => read.mounted_at = words(machine, site.at(path)).pop(),
                _ => read.words.extend(words(machine, site.at(argument))),
            }
        }
        read
    }

    pub fn has(&self, key: &str) -> bool {
        self.options.iter().any(|(each, _)| *each == key)
    }

    pub fn list(&self, key: &str) -> &[String] {
        self.options.iter().find(|(each, _)| *each == key).map_or(&[], |(_, words)| words)
    }

    pub fn option(&self, key: &str) -> Option<&str> {
        self.list(key).first().map(String::as_str)
    }

    /// Whether its `only` and `except` leave `action` in.
    pub fn covers(&self, action: &str) -> bool {
        let lists = |key| self.list(key).iter().any(|it| it == action);
        (!self.has("only") || lists("only")) && !lists("except")
    }

    /// The path that is written as a key, and what it leads to.
    pub fn paired(&self) -> Option<(&str, Option<&str>)> {
        let (path, target) = self.options.first().filter(|(key, _)| !OPTIONS.contains(key))?;
        Some((path, target.first().map(String::as_str)))
    }
}

fn words(machine: &mut Machine<'_>, site: Site) -> Vec<String> {
    let value = machine.evaluate(site, &None);
    let all = machine.flatten(&value).into_iter();
    let text = |each| {
        if let crate::machine::Value::Text(text) = each {
            Some(text.as_str().to_owned())
        } else {
            None
        }
    };
    all.filter_map(text).collect()
}
