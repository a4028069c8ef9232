//! Reads arguments, lists and objects, whose spreads are opened only when something is looked for.

use roadsign_facts::{DeclKind, Expr, List};

use super::{Entries, Entry, Env, Lazy, Machine, Site, Value};

/// A longer list is cut here.
const MOST_ITEMS: usize = 4096;

impl<'a> Machine<'a> {
    /// The entries written in `list`, which is in the file of `site`.
    pub fn entries(&mut self, site: Site, list: List, env: &Env<'a>) -> Entries<'a> {
        let facts = self.code.facts(site.file);
        let lazy = |expr| Lazy::Written(site.at(expr), env.clone());
        let entry = |&expr| match facts.expr(expr) {
            Expr::Named(key, value) => Entry::Named(facts.text(key).into(), lazy(value)),
            Expr::Pair(key, value) => Entry::Pair(lazy(key), lazy(value)),
            Expr::Spread(value) => Entry::Spread(lazy(value)),
            _ => Entry::Positional(lazy(expr)),
        };
        facts.list(list).iter().map(entry).collect()
    }

    /// The arguments of the call at `site`.
    pub fn arguments(&mut self, site: Site, env: &Env<'a>) -> Entries<'a> {
        match self.code.expr(site) {
            Expr::Call(_, list) | Expr::New(_, list) => self.entries(site, list, env),
            _ => Entries::default(),
        }
    }

    pub fn force(&mut self, lazy: &Lazy<'a>) -> Value<'a> {
        match lazy {
            Lazy::Written(site, env) => self.evaluate(*site, env),
            Lazy::Ready(value) => value.clone(),
        }
    }

    /// The entries that have no key. A spread that is not known is one unknown item.
    pub fn positionals(&mut self, entries: &Entries<'a>) -> Vec<Lazy<'a>> {
        let mut all = Vec::new();
        for entry in entries.iter() {
            match entry {
                Entry::Positional(lazy) => all.push(lazy.clone()),
                Entry::Spread(lazy) if all.len() < MOST_ITEMS => {
                    for spread in self.force(lazy).alternatives() {
                        match spread {
                            Value::List(items) => all.extend(self.positionals(items)),
                            Value::Record(..) | Value::Nothing => {}
                            other => all.push(Lazy::Ready(other.clone())),
                        }
                    }
                }
                _ => {}
            }
        }
        all.truncate(MOST_ITEMS);
        all
    }

    pub fn position(&mut self, entries: &Entries<'a>, at: usize) -> Value<'a> {
        let written = entries.get(..=at).unwrap_or_default();
        if let [before @ .., Entry::Positional(lazy)] = written
            && before.iter().all(|entry| matches!(entry, Entry::Positional(_)))
        {
            return self.force(lazy);
        }
        let all = self.positionals(entries);
        match (all.get(at), all.last()) {
            (Some(lazy), _) => self.force(lazy),
            (None, Some(Lazy::Ready(rest))) if rest.need().is_some() => rest.clone(),
            _ => Value::Nothing,
        }
    }

    /// The value under `key`. An entry that is written out wins over a spread that is not known.
    pub fn named(&mut self, entries: &Entries<'a>, key: &str) -> Value<'a> {
        let mut open = Value::Nothing;
        for entry in entries.iter().rev() {
            match entry {
                Entry::Named(name, lazy) if **name == *key => return self.force(lazy),
                Entry::Pair(name, lazy) if self.force(name).literal() == Some(key) => {
                    return self.force(lazy);
                }
                Entry::Spread(lazy) => {
                    let spread = self.force(lazy);
                    match self.each(&spread, |this, each| this.spread_member(each, key)) {
                        Value::Nothing => {}
                        unknown @ Value::Unknown(_) if unknown.need().is_some() => open = unknown,
                        Value::Unknown(_) => {}
                        found => return found,
                    }
                }
                _ => {}
            }
        }
        open
    }

    fn spread_member(&mut self, spread: &Value<'a>, key: &str) -> Value<'a> {
        match spread {
            Value::Record(..) | Value::Unknown(_) | Value::Module(_) => self.member(spread, key),
            _ => Value::Nothing,
        }
    }

    /// The entries of an object whose keys are known, or the members of an enum, in order.
    pub fn pairs(&mut self, value: &Value<'a>) -> Vec<(String, Lazy<'a>)> {
        let mut all = Vec::new();
        for each in value.alternatives() {
            if let &Value::Class(class) = each {
                let facts = self.code.facts(class.file);
                for variant in facts.inner_decls(class.decl, DeclKind::Variant) {
                    let value = self.declared(class.sibling(variant), &None);
                    all.push((facts.name(variant).to_owned(), Lazy::Ready(value)));
                }
            }
            let Value::Record(entries, _) = each else { continue };
            for entry in entries.iter().take(MOST_ITEMS) {
                match entry {
                    Entry::Named(key, lazy) => all.push((key.to_string(), lazy.clone())),
                    Entry::Pair(key, lazy) => {
                        let key = self.force(key);
                        all.extend(key.literal().map(|key| (key.to_owned(), lazy.clone())));
                    }
                    Entry::Spread(lazy) if all.len() < MOST_ITEMS => {
                        let spread = self.force(lazy);
                        all.extend(self.pairs(&spread));
                    }
                    _ => {}
                }
            }
        }
        all
    }

    /// Every alternative, with lists opened at any depth.
    pub fn flatten(&mut self, value: &Value<'a>) -> Vec<Value<'a>> {
        let (mut all, mut pending) = (Vec::new(), vec![Lazy::Ready(value.clone())]);
        for _ in 0..MOST_ITEMS {
            let Some(next) = pending.pop() else { break };
            match self.force(&next) {
                Value::List(items) => pending.extend(self.positionals(&items).into_iter().rev()),
                Value::Any(each) => pending.extend(each.iter().rev().cloned().map(Lazy::Ready)),
                Value::Nothing => {}
                other => all.push(other),
            }
        }
        all
    }
}
