//! The one parser from loose JSON arguments to a typed [`Call`].
//!
//! A slip that has one sure reading is accepted. Any other is a failure, but parsing goes on with
//! the likeliest repair, so that the failure can carry the call that was probably meant.

use serde_json::{Map, Value};

use super::coerce::{self, nearest_word};
use super::{
    Call, Change, Diff, Direction, EdgePath, ErrorCode, Failure, Filter, FilterKey, FilterValue,
    FindKind, Query, Shape, Step, Tool,
};
use crate::SymbolKind;

/// An argument that a host adds to every call.
const IGNORED: &str = "wait_for_previous";
const LONGEST_TEXT: usize = 4096;
/// A pasted stack trace is one identifier.
const LONGEST_TRACE: usize = 65_536;
const LONGEST_LIST: usize = 1000;

/// What a caller sent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    /// A call in full.
    Call(Call),
    /// The call that was saved under its [`Call::cursor`].
    Resume {
        /// The saved call's short name.
        cursor: String,
        /// A budget to use in place of the saved one.
        budget: Option<u32>,
    },
}

impl Request {
    /// Reads a tool's name and its arguments.
    pub fn parse(tool: &str, args: &Value) -> Result<Self, Failure> {
        let mut parser = Parser::default();
        let request = parser.request(tool, args);
        match (parser.fault, request) {
            (None, Some(request)) => Ok(request),
            (Some(fault), Some(Self::Call(call))) => Err(fault.with_nearest(Some(call))),
            (Some(fault), _) => Err(fault),
            (None, None) => Err(Failure::new(ErrorCode::Internal, "the call could not be read")),
        }
    }
}

#[derive(Default)]
struct Parser {
    /// The arguments under their proper names.
    args: Map<String, Value>,
    /// The first thing that was wrong.
    fault: Option<Failure>,
}

impl Parser {
    fn request(&mut self, tool: &str, args: &Value) -> Option<Request> {
        let name = coerce::snake_case(tool);
        let tool = Tool::parse(self.word(ErrorCode::UnknownTool, "tool", &name, Tool::WORDS)?)?;
        let given = coerce::object(args).or_else(|| self.invalid("arguments", "a JSON object"))?;
        self.name_arguments(tool, given);
        let budget = self.number("budget", 1);
        if let Some(cursor) = self.text("cursor") {
            return Some(Request::Resume { cursor, budget });
        }
        let (limit, offset) = (self.number("limit", 1), self.number("offset", 0).unwrap_or(0));
        self.require_arguments(tool);
        Some(Request::Call(Call { query: self.query(tool)?, limit, offset, budget }))
    }

    fn query(&mut self, tool: Tool) -> Option<Query> {
        let (filter, depth) = (self.filter(), self.number("depth", 1));
        let query = match tool {
            Tool::Resolve => {
                Query::Resolve { identifier: self.text_up_to("identifier", LONGEST_TRACE)? }
            }
            Tool::Find => self.find(filter)?,
            Tool::Search if self.flag("exact") => {
                Query::SearchExact { query: self.text("query")?, filter }
            }
            Tool::Search => Query::Search { query: self.text("query")?, filter },
            Tool::Describe => self.describe()?,
            Tool::Neighbors => Query::Neighbors {
                ids: self.texts("ids")?,
                direction: self.direction(),
                edge_types: self.edge_types(),
                filter,
            },
            Tool::Trace => Query::Trace { from: self.text("from")?, to: self.text("to"), depth },
            Tool::Impact => Query::Impact { change: self.change()?, depth },
            Tool::Overview => Query::Overview { scope: self.text("scope") },
            Tool::Check => match self.text("diff") {
                Some(diff) => Query::CheckDiff { diff: self.diff(diff)?, filter },
                None => Query::Check { filter },
            },
            Tool::ReadResource => Query::ReadResource { uri: self.text("uri")? },
            Tool::Callers => {
                Query::Calls { ids: self.texts("ids")?, direction: Direction::In, filter }
            }
            Tool::Callees => {
                Query::Calls { ids: self.texts("ids")?, direction: Direction::Out, filter }
            }
            Tool::Uses => Query::Uses { name: self.text("name")?, filter },
        };
        Some(if self.flag("possible") { Query::Possible(Box::new(query)) } else { query })
    }

    fn describe(&mut self) -> Option<Query> {
        let given = ["id", "ids"].map(|name| self.texts(name).unwrap_or_default());
        match &given.concat()[..] {
            [] => {
                let example = Tool::Describe.spec().example;
                let message = format!("describe needs a non-empty 'id' or 'ids', as in {example}");
                self.fail(ErrorCode::MissingParameter, message);
                None
            }
            [id] => Some(Query::Describe { id: id.clone() }),
            ids => Some(Query::DescribeAll { ids: ids.to_vec() }),
        }
    }

    /// Files each argument under the parameter that it is, or was probably meant to be.
    fn name_arguments(&mut self, tool: Tool, given: Map<String, Value>) {
        let names: Vec<_> = tool.spec().all_params().map(|param| param.name).collect();
        let given = given.into_iter().map(|(key, value)| (coerce::snake_case(&key), value));
        let (known, unknown): (Vec<_>, Vec<_>) =
            given.filter(|(key, _)| key != IGNORED).partition(|(key, _)| names.contains(&&**key));
        self.args.extend(known.into_iter().filter(|(_, value)| !coerce::is_absent(value)));
        for (key, value) in unknown {
            let what = format!("parameter of {tool}");
            let near = self.word(ErrorCode::UnknownParameter, &what, &key, &names);
            let free = |name: &&str| !self.args.contains_key(*name);
            let main = Some(names[0]).filter(|_| tool != Tool::Check).filter(free);
            if names.contains(&"filter") && main.is_none() && FilterKey::spelled(&key).is_some() {
                let filter = self.args.entry("filter").or_insert_with(|| Map::new().into());
                filter.as_object_mut().map(|filter| filter.insert(key, value));
            } else if let Some(name) = near.filter(free).or(main) {
                self.args.insert(name.to_owned(), value);
            }
        }
    }

    fn require_arguments(&mut self, tool: Tool) {
        for param in tool.spec().params {
            if param.required && !self.args.contains_key(param.name) {
                let values = match param.shape {
                    Shape::Word(words) => format!("one of {}", words.join(", ")),
                    _ => format!("as in {}", tool.spec().example),
                };
                let message = format!("{tool} needs a non-empty '{}', {values}", param.name);
                self.fail(ErrorCode::MissingParameter, message);
            }
        }
    }

    fn find(&mut self, mut filter: Filter) -> Option<Query> {
        let typed = self.text("kind")?;
        let near = self.word(ErrorCode::InvalidArgument, "kind", &typed, FindKind::WORDS);
        let symbol_kind = nearest_word(&typed, SymbolKind::WORDS.iter().copied());
        let kind = match (near, symbol_kind) {
            (Some(word), _) => FindKind::parse(word)?,
            (None, word) => {
                filter = filter.with(FilterKey::SymbolKind, word?);
                FindKind::Symbol
            }
        };
        Some(Query::Find { kind, filter })
    }

    fn direction(&mut self) -> Direction {
        let word = self.text("direction").and_then(|typed| {
            let near = self.word(ErrorCode::InvalidArgument, "direction", &typed, Direction::WORDS);
            near.or(typed.to_ascii_lowercase().starts_with("in").then_some("in"))
        });
        word.and_then(Direction::parse).unwrap_or(Direction::Out)
    }

    fn edge_types(&mut self) -> Vec<EdgePath> {
        let lists = self.texts("edge_types").unwrap_or_default();
        let mut paths = Vec::new();
        for typed in lists.iter().flat_map(|list| list.split(',')) {
            paths.extend(self.edge_path(typed).filter(|path| !paths.contains(path)));
        }
        paths
    }

    fn edge_path(&mut self, typed: &str) -> Option<EdgePath> {
        if typed.split('.').count() > EdgePath::MOST_STEPS {
            return self.invalid("edge_types", &format!("{} steps at most", EdgePath::MOST_STEPS));
        }
        let names: Vec<_> = Step::all().map(Step::as_str).collect();
        let repair = |step: &str| {
            let step = coerce::snake_case(step).to_ascii_uppercase();
            self.word(ErrorCode::UnknownEdgeType, "edge type", &step, &names)
        };
        let steps: Option<Vec<_>> = typed.split('.').map(repair).collect();
        EdgePath::parse(&steps?.join(".")).ok()
    }

    fn change(&mut self) -> Option<Change> {
        let (ids, diff) = (self.texts("ids"), self.text("diff"));
        let choice = "impact takes either 'ids' or 'diff' (worktree, staged or a git range)";
        match (&ids, &diff) {
            (Some(_), Some(_)) => self.fail(ErrorCode::InvalidArgument, choice.to_owned()),
            (None, None) => self.fail(ErrorCode::MissingParameter, choice.to_owned()),
            _ => {}
        }
        ids.map(Change::Ids).or_else(|| self.diff(diff?).map(Change::Diff))
    }

    fn diff(&mut self, typed: String) -> Option<Diff> {
        let is_odd = |letter: char| letter.is_whitespace() || letter.is_control();
        match typed.to_ascii_lowercase().as_str() {
            "worktree" => Some(Diff::Worktree),
            "staged" => Some(Diff::Staged),
            _ if typed.split("..").any(|end| end.trim_start_matches('.').starts_with('-'))
                || typed.contains(is_odd) =>
            {
                self.invalid("diff", "worktree, staged or a git range such as main..HEAD")
            }
            _ => Some(Diff::Range(typed)),
        }
    }

    fn filter(&mut self) -> Filter {
        let entries = self.read("filter", "an object such as {\"test\": false}", coerce::object);
        self.conditions(entries.unwrap_or_default())
    }

    fn conditions(&mut self, entries: Map<String, Value>) -> Filter {
        let mut filter = Filter::default();
        for (typed, value) in entries {
            let typed = coerce::snake_case(&typed);
            let key = FilterKey::spelled(&typed).or_else(|| {
                let code = ErrorCode::UnknownFilter;
                FilterKey::parse(self.word(code, "filter key", &typed, FilterKey::WORDS)?)
            });
            if let Some(key) = key.filter(|_| !coerce::is_absent(&value))
                && let Some(value) = self.filter_value(key, &value)
            {
                filter = filter.with(key, value);
            }
        }
        filter
    }

    fn filter_value(&mut self, key: FilterKey, value: &Value) -> Option<FilterValue> {
        if key.shape() == Shape::Flag {
            let flag = coerce::flag(value).or_else(|| self.invalid(key.as_str(), "true or false"));
            return flag.map(FilterValue::Flag);
        }
        if key.shape() == Shape::Filter {
            let entries = coerce::object(value).filter(|it| !it.contains_key(key.as_str()));
            let shape = "a filter such as {\"test\": true}, with no 'not' of its own";
            let entries = entries.or_else(|| self.invalid(key.as_str(), shape))?;
            let negated = Some(self.conditions(entries)).filter(|it| !it.is_empty());
            return negated.map(FilterValue::Not);
        }
        let values = bounded_texts(value).or_else(|| self.invalid(key.as_str(), &list_shape()))?;
        let Shape::Word(words) = key.shape() else { return Some(FilterValue::AnyOf(values)) };
        let spell = |typed: &String| {
            self.word(ErrorCode::InvalidArgument, key.as_str(), typed, words).map(str::to_owned)
        };
        values.iter().map(spell).collect::<Option<_>>().map(FilterValue::AnyOf)
    }

    fn text(&mut self, name: &str) -> Option<String> {
        self.text_up_to(name, LONGEST_TEXT)
    }

    fn text_up_to(&mut self, name: &str, longest: usize) -> Option<String> {
        let shape = format!("one string of at most {longest} bytes");
        self.read(name, &shape, |value| coerce::text(value).filter(|text| text.len() <= longest))
    }

    fn flag(&mut self, name: &str) -> bool {
        self.read(name, "true or false", coerce::flag).unwrap_or(false)
    }

    fn texts(&mut self, name: &str) -> Option<Vec<String>> {
        self.read(name, &list_shape(), bounded_texts)
    }

    fn number(&mut self, name: &str, least: u32) -> Option<u32> {
        let shape = format!("a whole number, {least} or more");
        self.read(name, &shape, |value| coerce::number(value).filter(|&number| number >= least))
    }

    fn read<T>(
        &mut self,
        name: &str,
        shape: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        read(self.args.get(name)?).or_else(|| self.invalid(name, shape))
    }

    /// The word that was typed. If there is no such word, a fault, and the nearest one.
    fn word(
        &mut self,
        code: ErrorCode,
        what: &str,
        typed: &str,
        words: &[&'static str],
    ) -> Option<&'static str> {
        words.iter().copied().find(|word| word.eq_ignore_ascii_case(typed)).or_else(|| {
            let shown: String = typed.chars().take(60).collect();
            self.fail(code, format!("'{shown}' is not a valid {what}; use {}", words.join(", ")));
            nearest_word(typed, words.iter().copied())
        })
    }

    fn invalid<T>(&mut self, name: &str, shape: &str) -> Option<T> {
        self.fail(ErrorCode::InvalidArgument, format!("'{name}' must be {shape}"));
        None
    }

    fn fail(&mut self, code: ErrorCode, message: String) {
        self.fault.get_or_insert_with(|| Failure::new(code, message));
    }
}

fn bounded_texts(value: &Value) -> Option<Vec<String>> {
    let fits = |texts: &Vec<String>| {
        texts.len() <= LONGEST_LIST && texts.iter().all(|text| text.len() <= LONGEST_TEXT)
    };
    coerce::texts(value).filter(fits)
}

fn list_shape() -> String {
    format!("a string or a list of up to {LONGEST_LIST}, each of 1 to {LONGEST_TEXT} bytes")
}

#[cfg(test)]
mod tests;
