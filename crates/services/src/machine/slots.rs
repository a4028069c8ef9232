//! What an object holds: its base URL, prefix, verb or topic, from the calls that made it and the
//! statements that set it up afterwards.

use roadsign_facts::Expr;
use roadsign_link::FileId;

use super::{Applied, Hole, Machine, Origin, Site, Value};
use crate::rules::{Action, Slot};

impl<'a> Machine<'a> {
    /// What the rule itself picks out.
    pub fn own_slot(&mut self, applied: &Applied<'a>, slot: Slot) -> Value<'a> {
        let Some(selector) = applied.rule.selector(slot) else { return Value::Nothing };
        let outer = self.setting;
        if applied.rule.is_setting() {
            self.setting = Some(applied.site);
        }
        let value = self.step(|this| this.select(selector, applied));
        self.setting = outer;
        value
    }

    /// What the rule picks out, or else what the objects before it hold.
    pub fn slot(&mut self, applied: &Applied<'a>, slot: Slot) -> Value<'a> {
        for each in applied.lineage() {
            let is_made = each.rule.returns.is_some();
            let mut value =
                if is_made { self.set_later(each, slot, applied.site) } else { Value::Nothing };
            if value.is_nothing() && !(is_made && matches!(each.origin, Origin::Typed(..))) {
                value = self.own_slot(each, slot);
            } else if matches!(value, Value::Unknown(Hole { need: None, .. }))
                && !matches!(each.origin, Origin::Typed(..))
            {
                // What only a deployment may put in its place says less than the default.
                let default = self.own_slot(each, slot);
                value = if default.literal().is_some_and(|it| it.starts_with('/')) {
                    default
                } else {
                    value
                };
            }
            if !value.is_nothing() {
                return value;
            }
            if each.need.is_some() {
                return Value::Unknown(Hole { name: None, need: each.need });
            }
        }
        self.service_default(applied, slot)
    }

    /// What statements such as `client.defaults.baseURL = url` give the object that `made` made.
    fn set_later(&mut self, made: &Applied<'a>, slot: Slot, asked_at: Site) -> Value<'a> {
        let mut values = Vec::new();
        let near = [made.site.file.min(asked_at.file), made.site.file.max(asked_at.file)];
        let keys = near.map(|file| slot.settings_key(&made.rule.framework, self.code.key_of(file)));
        let keys = &keys[..if keys[0] == keys[1] { 1 } else { 2 }];
        let sites: Vec<_> = keys.iter().flat_map(|&key| self.code.offered_sites(key)).collect();
        for site in sites {
            let is_near = near.contains(&site.file);
            // A setting that builds on the old value sees only the settings before it.
            let is_too_late = self.setting.is_some_and(|it| it.file == site.file && it <= site);
            if is_too_late
                || !(is_near || self.is_at_home(site.file))
                || !self.may_follow(site, made)
            {
                continue;
            }
            let env = if is_near { made.env.clone() } else { None };
            values.push(self.step(|this| {
                let (all, _) = this.applied_at(site, &env);
                let settings =
                    all.iter().filter(|it| it.rule.is_setting() && it.origin == made.origin);
                Value::any(settings.map(|setting| this.own_slot(setting, slot)))
            }));
        }
        Value::any(values)
    }

    /// Whether the setting at `site` can be about what `made` made. One in the middle of a chain
    /// of calls is about that chain's object, unless the chain starts from a variable.
    fn may_follow(&mut self, site: Site, made: &Applied<'a>) -> bool {
        if made.rule.action.is_none() {
            return true;
        }
        self.code.visit(site);
        let (facts, mut expr, mut calls) = (self.code.facts(site.file), site.expr, 0);
        loop {
            expr = match facts.expr(expr) {
                _ if site.at(expr) == made.site => return true,
                Expr::Call(inner, _) => {
                    calls += 1;
                    inner
                }
                Expr::Member(inner, _) | Expr::Assign(inner, _) | Expr::Unary(_, inner) => inner,
                _ => return calls < 2,
            };
        }
    }

    pub(super) fn is_at_home(&mut self, file: FileId) -> bool {
        self.code.share_a_service(file, self.question.home)
    }

    /// What the service's configuration objects have under the dotted `key`. An object that is
    /// registered with a key of its own lies below that.
    pub(super) fn registered(&mut self, key: &Value<'a>, asking: &Applied<'a>) -> Value<'a> {
        let Some(key) = key.literal() else { return Value::Nothing };
        let mut values = Vec::new();
        for site in self.code.offered_sites(Slot::Properties.defaults_key(&asking.rule.framework)) {
            if !self.is_at_home(site.file) {
                continue;
            }
            for applied in self.applied_at(site, &None).0 {
                let mut names = key.split('.');
                let space = self.own_slot(&applied, Slot::Key);
                if space.is_nothing() || space.literal() == names.next() {
                    let object = self.own_slot(&applied, Slot::Properties);
                    values.push(names.fold(object, |object, name| self.member(&object, name)));
                }
            }
        }
        Value::any(values.into_iter().filter(|value| !value.is_missing()))
    }

    /// Whether a default is for all objects, or has `applied`'s name or the class around it as its source.
    fn is_meant_for(&mut self, default: &Applied<'a>, applied: &Applied<'a>) -> bool {
        match self.own_slot(default, Slot::Source) {
            Value::Class(class) => {
                let (owner, lineage) = (self.code.owner(applied.site), self.code.lineage(class));
                self.code.enclosing(owner).any(|it| lineage.contains(&it))
            }
            name @ Value::Text(_) => {
                self.own_slot(applied.root(), Slot::Name).literal() == name.literal()
            }
            _ => default.rule.selector(Slot::Source).is_none(),
        }
    }

    /// What a service gives every object of a framework, as an interceptor gives a base URL.
    fn service_default(&mut self, applied: &Applied<'a>, slot: Slot) -> Value<'a> {
        let (mut values, mut need) = (Vec::new(), None);
        // A service-wide prefix goes above every mount, which is not known here.
        if slot == Slot::Prefix {
            return Value::Nothing;
        }
        for site in self.code.offered_sites(slot.defaults_key(&applied.rule.framework)) {
            if self.is_at_home(site.file) {
                let marker = self.code.owner(site);
                values.push(self.within(marker, |this| {
                    let (all, _) = this.applied_at(site, &None);
                    let defaults = all.iter().filter(|it| it.rule.action == Some(Action::Default));
                    Value::any(defaults.map(|each| {
                        if !this.is_meant_for(each, applied) {
                            return Value::Nothing;
                        }
                        let value = this.own_slot(each, slot);
                        // What a framework hands an interceptor no caller can tell.
                        need = need.or(value.need().filter(|_| each.rule.returns.is_some()));
                        value
                    }))
                }));
            }
        }
        if need.is_some() {
            return Value::Unknown(Hole { name: None, need });
        }
        // An interceptor's URL ends with the request's own.
        let all =
            values.iter().filter(|value| !value.is_nothing()).flat_map(|value| self.texts(value));
        let bases = all.map(|text| {
            text.narrowed(|all| all.strip_suffix(roadsign_topology::HOLE).unwrap_or(all))
        });
        Value::any(bases.filter(|text| !text.as_str().is_empty()).map(Value::from))
    }
}
