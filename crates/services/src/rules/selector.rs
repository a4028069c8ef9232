//! The small language in which a rule says where a value comes from: `$1.method | GET`.

use std::iter::Peekable;
use std::str::CharIndices;

use roadsign_model::words;

use super::Slot;

/// Nesting deeper than this is a mistake, and would otherwise overflow the parser's stack.
const DEEPEST: usize = 16;

words! {
    /// What a selector can work out from other values.
    Function {
        /// The environment variable of that name.
        Env = "env",
        /// The Spring property of that name.
        Property = "property",
        /// Its argument with each `${key:default}` worked out.
        Expand = "expand",
        /// The Django setting of that name.
        Setting = "setting",
        /// The destinations of the Cloud Stream binding of that name.
        Destination = "destination",
        /// The Python module of that name.
        Module = "module",
        /// Its arguments, one after another.
        Concat = "concat",
        /// Its arguments, with one slash between each two.
        Path = "path",
        /// The second as a URL relative to the first.
        Resolve = "resolve",
        /// The first with each `%s`, `%d` or `{0}` replaced by the next of the others.
        Format = "format",
        /// The items of the first, with the second between them.
        Join = "join",
        /// Its arguments as one object, the later ones winning.
        Merge = "merge",
        /// The call's keyword arguments, as an object.
        Keywords = "keywords",
        /// An object's keys.
        Keys = "keys",
        /// Any one of a list's items.
        Each = "each",
        /// Its argument if that is an object, or else nothing.
        Object = "object",
        /// Its argument if that is a string with something known in it, or else nothing.
        Filled = "filled",
        /// Its argument if that is a string other than a number, or else nothing.
        Word = "word",
        /// The first if it is the same string as the second, or else nothing.
        Equal = "equal",
        /// The first if the second is a part of it in any letter case, or else nothing.
        Contains = "contains",
        /// The second if the first is absent, or else nothing.
        Unless = "unless",
        /// The path of a URL.
        PathOf = "path_of",
        /// A path that, where it ends with a slash, takes all that is below it.
        Subtree = "subtree",
        /// The URL patterns that Django's `include` is given, in any of its forms.
        Patterns = "patterns",
        /// An object's values.
        Values = "values",
        /// An object's keys, each with its value.
        Entries = "entries",
        /// The member of the first that the second names.
        Attribute = "attribute",
        /// Its argument if that is a path that starts with a slash, or else nothing.
        Rooted = "rooted",
        /// Its arguments as one list.
        List = "list",
        /// Its argument if that is a string, or else nothing.
        Text = "text",
        /// Its argument if that is a function, or else nothing.
        Callable = "function",
        /// Its argument if that is an HTTP verb, or else nothing.
        Verb = "verb",
        /// What the first, a function, returns for the others.
        Result = "result",
        /// An instance of its argument: a class, or a library type's full name.
        Instance = "instance",
        /// The second if the first is present, or else nothing.
        When = "when",
        /// Its argument, only if that is a function with no parameters.
        Thunk = "thunk",
        /// What is under this dotted key in the `properties` of the framework's `default` rules.
        Registered = "registered",
        /// The path of the route that has this name.
        Route = "route",
        /// The class that its argument is, or is an instance of.
        Type = "type",
        /// Its argument if that is a class itself, or else nothing.
        Class = "class",
        /// The regular expressions among its argument.
        Regex = "regex",
        /// One item of a list at a time, the same for all of a rule's selectors.
        Item = "item",
        /// The first unless it is the same string as one of the others.
        Except = "except",
        /// Its argument in lower camel case.
        Camel = "camel",
        /// The module at this path, from the folder of the calling file.
        File = "file",
        /// What a dotted name such as `shop.api.router` stands for in Python.
        Imported = "imported",
        /// The first if the library that the second names made it, or else nothing.
        MadeBy = "made_by",
        /// The first with the second before the `path` of each object in it.
        Prefixed = "prefixed",
        /// The major version of this npm package that the calling file's project asks for.
        Major = "major",
        /// The method that a class and a name stand for, however the two are written.
        Action = "action",
        /// The path of a nested resource such as `posts.comments`.
        Nested = "nested",
        /// What the first, a function, assigns to a member of the second's name.
        Assigned = "assigned",
        /// Its argument if the call is in a test, or else nothing.
        InTest = "in_test",
        /// A part that is known only at run time.
        Hole = "hole",
    }
}

/// Where a value comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Selector {
    /// `GET` or `'http://'`.
    Literal(String),
    /// `$0`.
    Position(usize),
    /// `$1..`: the list of the arguments from this one on.
    From(usize),
    /// `$last`.
    Last,
    /// `$url`: a keyword argument, an annotation's element or a struct literal's field.
    Keyword(String),
    /// `@self`: what the method is called on.
    Receiver,
    /// `@receiver`: the same as the repository's own object, where that extends a library's.
    Written,
    /// `@class`: the decorated class, or that of the decorated method.
    Class,
    /// `@parameter`: the class of the decorated function's first parameter.
    Parameter,
    /// `@name`: the name that is called.
    Name,
    /// `@declared`: the name of the decorated declaration.
    Declared,
    /// `@qualified`: its qualified name.
    Qualified,
    /// `@type`: the class that is the call's last type argument.
    TypeArgument,
    /// `@outer`: the mount whose block the call stands in.
    Outer,
    /// `@base`: what the receiver holds under that key.
    Held(Slot),
    /// `$1.method`.
    Member(Box<Selector>, String),
    /// `env($0)`.
    Call(Function, Vec<Selector>),
    /// `a | b`: the first that is present.
    First(Vec<Selector>),
}

impl Selector {
    /// Reads a selector, or says what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { text, rest: text.char_indices().peekable() };
        let selector = parser.alternatives(0)?;
        match parser.peek() {
            None => Ok(selector),
            Some(extra) => Err(format!("unexpected `{extra}` in `{text}`")),
        }
    }
}

struct Parser<'t> {
    text: &'t str,
    rest: Peekable<CharIndices<'t>>,
}

impl<'t> Parser<'t> {
    fn peek(&mut self) -> Option<char> {
        while self.rest.next_if(|(_, each)| each.is_whitespace()).is_some() {}
        self.rest.peek().map(|&(_, each)| each)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.rest.next().is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        let text = self.text;
        let offset = |parser: &mut Self| parser.rest.peek().map_or(text.len(), |&(at, _)| at);
        let start = offset(self);
        while self.rest.next_if(|&(_, each)| wanted(each)).is_some() {}
        &text[start..offset(self)]
    }

    fn word(&mut self) -> Result<&'t str, String> {
        match self.take_while(|each| each.is_alphanumeric() || each == '_') {
            "" => Err(format!("a name is missing in `{}`", self.text)),
            word => Ok(word),
        }
    }

    fn alternatives(&mut self, depth: usize) -> Result<Selector, String> {
        if depth > DEEPEST {
            return Err(format!("a selector is nested more than {DEEPEST} deep"));
        }
        let mut all = vec![self.members(depth)?];
        while self.eat('|') {
            all.push(self.members(depth)?);
        }
        Ok(if all.len() == 1 { all.remove(0) } else { Selector::First(all) })
    }

    fn members(&mut self, depth: usize) -> Result<Selector, String> {
        let mut selector = self.atom(depth)?;
        for _ in 0..DEEPEST {
            if !self.eat('.') {
                break;
            }
            selector = match selector {
                Selector::Position(first) if self.eat('.') => Selector::From(first),
                other => Selector::Member(Box::new(other), self.word()?.to_owned()),
            };
        }
        Ok(selector)
    }

    fn atom(&mut self, depth: usize) -> Result<Selector, String> {
        if self.eat('$') {
            return Ok(match self.word()? {
                "last" => Selector::Last,
                word => word.parse().map_or(Selector::Keyword(word.to_owned()), Selector::Position),
            });
        }
        if self.eat('@') {
            return about_the_call(self.word()?);
        }
        if self.eat('\'') {
            let quoted = self.take_while(|each| each != '\'');
            let closed = self.eat('\'').then(|| Selector::Literal(quoted.to_owned()));
            return closed.ok_or_else(|| format!("a quote is not closed in `{}`", self.text));
        }
        let bare = self.take_while(|each| !each.is_whitespace() && !"|(),'$@".contains(each));
        if bare.is_empty() {
            return Err(format!("a value is missing in `{}`; write '' for none", self.text));
        }
        if self.eat('(') { self.call(bare, depth) } else { Ok(Selector::Literal(bare.to_owned())) }
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Selector, String> {
        let function = Function::parse(name).ok_or_else(|| {
            format!("there is no function `{name}`; there are {}", Function::WORDS.join(", "))
        })?;
        let mut arguments = Vec::new();
        while !self.eat(')') {
            if !arguments.is_empty() && !self.eat(',') {
                return Err(format!("a `)` is missing in `{}`", self.text));
            }
            arguments.push(self.alternatives(depth + 1)?);
        }
        Ok(Selector::Call(function, arguments))
    }
}

fn about_the_call(word: &str) -> Result<Selector, String> {
    Ok(match word {
        "self" => Selector::Receiver,
        "receiver" => Selector::Written,
        "class" => Selector::Class,
        "parameter" => Selector::Parameter,
        "name" => Selector::Name,
        "declared" => Selector::Declared,
        "qualified" => Selector::Qualified,
        "type" => Selector::TypeArgument,
        "outer" => Selector::Outer,
        _ => Selector::Held(Slot::parse(word).ok_or_else(|| {
            let keys = Slot::WORDS.join(", ");
            format!("`@{word}` is none of self, receiver, class, parameter, name, declared, qualified, type, outer, {keys}")
        })?),
    })
}

#[cfg(test)]
mod tests {
    use super::Selector::*;
    use super::*;

    #[test]
    fn alternatives_members_and_calls_nest() {
        let member = Member(Box::new(Position(1)), "method".into());
        assert_eq!(
            Selector::parse("$1.method | GET"),
            Ok(First(vec![member, Literal("GET".into())]))
        );
        assert_eq!(
            Selector::parse("path(@prefix, 'a b', $2..)"),
            Ok(Call(Function::Path, vec![Held(Slot::Prefix), Literal("a b".into()), From(2)]))
        );
    }

    #[test]
    fn a_mistake_is_named() {
        let message = |text: &str| Selector::parse(text).unwrap_err();
        assert_eq!(message("$"), "a name is missing in `$`");
        assert_eq!(message("env($0"), "a `)` is missing in `env($0`");
        assert_eq!(message("$0 $1"), "unexpected `$` in `$0 $1`");
        assert!(message("getenv($0)").starts_with("there is no function `getenv`"));
        assert!(message(&"env(".repeat(10_000)).contains("nested"));
    }
}
