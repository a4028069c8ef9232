//! Works out what a rule's selector picks out of a call.

use heck::ToLowerCamelCase;
use roadsign_link::{DeclRef, Value as Resolved};

use super::expressions::spreading;
use super::{Applied, Entries, Entry, Lazy, Machine, Value, outside, positional};
use crate::path::ExternalPath;
use crate::rules::{Function, Selector};
use crate::spelling::{is_address_name, verb_named};

impl<'a> Machine<'a> {
    pub(super) fn select(&mut self, selector: &Selector, applied: &Applied<'a>) -> Value<'a> {
        let arguments = &applied.arguments;
        match selector {
            Selector::Literal(text) => Value::text(text),
            Selector::Position(place) => self.position(arguments, *place),
            Selector::From(first) => {
                let rest = self.positionals(arguments).into_iter().skip(*first);
                let rest: Entries = rest.map(Entry::Positional).collect();
                if rest.is_empty() { Value::Nothing } else { Value::List(rest) }
            }
            Selector::Last => {
                self.positionals(arguments).last().map_or(Value::Nothing, |it| self.force(it))
            }
            Selector::Keyword(name) => self.named(arguments, name),
            Selector::Receiver => applied.receiver.clone(),
            Selector::Written => self.written_receiver(applied),
            Selector::Class => {
                let class = applied.decorated.and_then(|it| self.code.class_of(it));
                class.map_or(Value::Nothing, Value::Class)
            }
            Selector::Parameter => self.parameter_class(applied),
            Selector::Call(Function::Type, of) if of.len() == 1 => self.class_at(&of[0], applied),
            Selector::Name => Value::text(applied.path.name().unwrap_or_default()),
            Selector::Declared => {
                applied.decorated.map_or(Value::Nothing, |it| Value::text(self.code.name_of(it)))
            }
            Selector::Qualified => applied.decorated.map_or(Value::Nothing, |it| {
                Value::text(&format!(
                    "{}.{}",
                    self.code.ev.module_name(it.file),
                    self.code.name_of(it)
                ))
            }),
            Selector::TypeArgument => self.type_argument(applied.site),
            Selector::Outer => self.block_around(applied.site).1.unwrap_or(Value::Nothing),
            Selector::Held(slot) => {
                applied.parent.as_ref().map_or(Value::Nothing, |it| self.slot(it, *slot))
            }
            Selector::Member(owner, name) => {
                let owner = self.select(owner, applied);
                self.each(&owner, |this, owner| this.selected_member(owner, name))
            }
            Selector::Call(function, arguments) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|it| self.select(it, applied)).collect();
                self.step(|this| this.compute(*function, &arguments, applied))
            }
            Selector::First(all) => self.first_present(all, applied),
        }
    }

    /// A library's own members are not options, but what its objects hold is.
    fn selected_member(&mut self, owner: &Value<'a>, name: &str) -> Value<'a> {
        match (owner, owner.object(), crate::rules::Slot::parse(name)) {
            (_, Some(object), Some(slot)) => self.slot(object, slot),
            (Value::External(library), ..) => match &library.arguments {
                Some(arguments) => self.named(arguments, name),
                None => Value::Nothing,
            },
            (Value::Text(_) | Value::Function(_) | Value::Nothing, ..) => Value::Nothing,
            _ => self.member(owner, name),
        }
    }

    /// The first that is known, or else the first that is there at all.
    fn first_present(&mut self, all: &[Selector], applied: &Applied<'a>) -> Value<'a> {
        let mut unknown = Value::Nothing;
        for selector in all {
            match self.select(selector, applied) {
                Value::Nothing => {}
                value @ Value::Unknown(_) if value.need().is_some() => return value,
                Value::Unknown(_) if !unknown.is_nothing() => {}
                value @ Value::Unknown(_) => unknown = value,
                // A verb that is not known is not the default one.
                _ if matches!(selector, Selector::Literal(_)) && !unknown.is_nothing() => break,
                value => return value,
            }
        }
        unknown
    }

    fn compute(
        &mut self,
        function: Function,
        arguments: &[Value<'a>],
        applied: &Applied<'a>,
    ) -> Value<'a> {
        let argument = |at: usize| arguments.get(at).cloned().unwrap_or(Value::Nothing);
        let (first, site) = (argument(0), applied.site);
        let keep = |wanted: fn(&Value) -> bool| {
            Value::any(first.alternatives().iter().filter(|it| wanted(it)).cloned())
        };
        match function {
            Function::Env
            | Function::Property
            | Function::Setting
            | Function::Destination
            | Function::Module
            | Function::Expand => {
                self.each(&first, |this, name| outside::looked_up(this, function, name, site))
            }
            Function::Concat => {
                let parts: Vec<_> =
                    arguments.iter().flat_map(|it| self.items_or_self(it)).collect();
                self.concatenate(&parts)
            }
            Function::Path => self.join_path(arguments),
            Function::Resolve => self.resolve(&first, &argument(1)),
            Function::Format => {
                let rest = self.items_or_self(&argument(1));
                self.printf(&first, &positional(rest))
            }
            Function::Join => self.join(&first, &argument(1)),
            Function::Merge => Value::Record(
                spreading(arguments.iter().flat_map(|it| self.items_or_self(it))),
                Some(site),
            ),
            Function::Keywords => Value::Record(applied.arguments.clone(), Some(site)),
            Function::List => Value::List(spreading(arguments.iter().cloned())),
            Function::Keys => match self.keys(&first) {
                Value::List(keys) if keys.is_empty() => Value::Nothing,
                keys => keys,
            },
            Function::Registered => self.each(&first, |this, key| this.registered(key, applied)),
            Function::Each => Value::any(self.flatten(&first)),
            Function::Object => keep(|it| matches!(it, Value::Record(..))),
            Function::Filled => keep(|it| match it {
                Value::Text(text) => text.as_str().contains(char::is_alphanumeric),
                other => other.need().is_some(),
            }),
            Function::Word => keep(|it| {
                it.need().is_some() || it.literal().is_some_and(|it| it.parse::<f64>().is_err())
            }),
            Function::Equal
                if first.literal().is_some() && first.literal() == argument(1).literal() =>
            {
                first
            }
            Function::Contains => match (first.literal(), argument(1).literal()) {
                (Some(whole), Some(part))
                    if whole.to_lowercase().contains(&part.to_lowercase()) =>
                {
                    first
                }
                _ => Value::Nothing,
            },
            Function::Unless if first.is_nothing() => argument(1),
            Function::Equal | Function::Unless => Value::Nothing,
            Function::PathOf => {
                let urls = self.texts(&first);
                Value::any(
                    urls.iter().map(|url| url.slice(url.path_start(), url.as_str().len()).into()),
                )
            }
            Function::Subtree => {
                self.each(&first, |_, path| path.literal().map_or(path.clone(), subtree))
            }
            Function::Patterns => outside::url_patterns(self, &first, site),
            Function::Values => self.listed(&first, false),
            Function::Entries => self.listed(&first, true),
            Function::Text => {
                let all = self.flatten(&first).into_iter();
                Value::any(all.filter(|it| match it {
                    Value::Unknown(hole) => {
                        hole.need.is_some() || hole.name.as_deref().is_some_and(is_address_name)
                    }
                    Value::External(library) => {
                        library.path.is_a("url") || library.path.name().is_some_and(is_address_name)
                    }
                    _ => matches!(it, Value::Text(_)),
                }))
            }
            Function::Class => keep(|it| matches!(it, Value::Class(_))),
            Function::Callable => keep(|it| matches!(it, Value::Function(_))),
            Function::Verb => keep(|it| match it {
                Value::Text(text) => verb_named(text.as_str()).is_some(),
                Value::External(library) => library.path.name().and_then(verb_named).is_some(),
                other => other.need().is_some(),
            }),
            Function::Rooted => keep(
                |it| matches!(it, Value::Text(text) if text.path().starts_with('/') && text.path().len() > 1),
            ),
            Function::Result => {
                self.call(&first, positional(arguments.iter().skip(1).cloned()), site, &None)
            }
            Function::Instance => self.each(&first, |this, class| match class {
                Value::Class(class) => this.some_instance(*class, None),
                Value::External(it) => this.along(site, &it.path.called(), None),
                Value::Text(name) => {
                    this.along(site, &ExternalPath::dotted(name.as_str()).called(), None)
                }
                _ => Value::UNKNOWN,
            }),
            Function::Attribute => {
                let name = argument(1);
                self.each(&name, |this, name| match name.literal() {
                    Some(name) => this.member(&first, name),
                    None => name.clone(),
                })
            }
            Function::When if first.is_nothing() => Value::Nothing,
            Function::When => argument(1),
            Function::Thunk => {
                let is_thunk = first.functions().any(|function| self.code.arity(function) == 0);
                if is_thunk { first } else { Value::Nothing }
            }
            Function::Route => match first.need() {
                Some(_) => first,
                None => self.concatenate(&[Value::text(crate::assemble::BY_NAME), first]),
            },
            Function::Major => {
                let major = first.literal().and_then(|it| self.code.major_version(site.file, it));
                major.map_or(Value::Nothing, |it| Value::text(&it))
            }
            Function::Regex => self.whole_patterns(&first),
            Function::Item if matches!(first, Value::List(_)) => self.item(&first, site),
            Function::Item => first,
            Function::Except => {
                let is_other = |it: &&Value| {
                    it.literal().is_none()
                        || arguments[1..].iter().all(|other| other.literal() != it.literal())
                };
                Value::any(first.alternatives().iter().filter(is_other).cloned())
            }
            Function::Camel => {
                first.literal().map_or(Value::Nothing, |it| Value::text(&it.to_lower_camel_case()))
            }
            Function::File => {
                let file = first.literal().and_then(|it| self.file_near(site.file, it));
                file.map_or(Value::Nothing, |it| {
                    Value::Module(Resolved::Module(DeclRef::module(it)))
                })
            }
            Function::Imported => match first.literal().and_then(|it| it.rsplit_once('.')) {
                Some((module, name)) => {
                    let module =
                        outside::looked_up(self, Function::Module, &Value::text(module), site);
                    self.member(&module, name)
                }
                None => first,
            },
            Function::MadeBy => {
                let made = if matches!(first, Value::Module(_)) {
                    self.member(&first, "default")
                } else {
                    first
                };
                let is_its = matches!(&made, Value::External(it) if it.path.names().last() == argument(1).literal());
                if is_its { made } else { Value::Nothing }
            }
            Function::Prefixed if argument(1).is_nothing() => first,
            Function::Prefixed => self.prefixed(&first, &argument(1)),
            Function::Action => {
                self.action(&first, &argument(1), argument(2).literal().unwrap_or_default(), site)
            }
            Function::Nested => {
                first.literal().map_or(first.clone(), |it| Value::text(&nested(it)))
            }
            Function::Assigned => {
                self.assigned_by(&first, argument(1).literal().unwrap_or_default())
            }
            Function::InTest => {
                let owner = self.code.owner(site);
                if self.code.is_test(owner) { first } else { Value::Nothing }
            }
            Function::Type | Function::Hole => Value::UNKNOWN,
        }
    }

    fn prefixed(&mut self, object: &Value<'a>, prefix: &Value<'a>) -> Value<'a> {
        let &Value::Record(_, site) = object else { return object.clone() };
        let is_route = !matches!(self.member(object, "method"), Value::Nothing | Value::Record(..));
        let entries = self.pairs(object).into_iter().map(|(key, lazy)| {
            let changed = match is_route {
                true if key != "path" => return Entry::Named(key.into(), lazy),
                true => {
                    let parts = [prefix.clone(), self.force(&lazy)];
                    self.concatenate(&parts)
                }
                false => self.step(|this| {
                    let inner = this.force(&lazy);
                    this.prefixed(&inner, prefix)
                }),
            };
            Entry::Named(key.into(), Lazy::Ready(changed))
        });
        Value::Record(entries.collect(), site)
    }
}

/// One of Go's patterns, `[VERB ][host]/path`, without its host.
fn subtree<'a>(pattern: &str) -> Value<'a> {
    let (verb, rest) = pattern.split_at(pattern.rfind(' ').map_or(0, |at| at + 1));
    let path = &rest[rest.find('/').unwrap_or(0)..];
    let below = if path.ends_with('/') && path != "/" { "{*rest}" } else { "" };
    Value::text(&format!("{verb}{}{below}", path.trim_end_matches("{$}")))
}

/// `posts/{id}/comments` for `posts.comments`.
fn nested(resource: &str) -> String {
    resource.replace('.', "/{id}/")
}
