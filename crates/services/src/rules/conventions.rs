//! What a language's frameworks do by convention, from `grammars/<language>/conventions.toml`.

use std::collections::BTreeMap;

use roadsign_facts::{FileFacts, NameKey};
use serde::{Deserialize, Serialize};

use crate::finding::Delivery;

/// One language's tables.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Conventions {
    pub file_routing: Vec<FileRouting>,
    pub proxy_clients: Vec<ProxyClient>,
    pub resolver_types: Vec<ResolverType>,
    pub row_writes: Vec<RowWrite>,
    /// The libraries' interfaces for jobs, each with the method that is run.
    pub job_interfaces: Vec<(String, String)>,
    pub listening_methods: Vec<ListeningMethod>,
    /// The namespaces that a project may use in all its files, so that none shows where a name is from.
    pub implied_imports: Vec<String>,
    /// Where a controller is that a route names by a string.
    pub controller_namespaces: Vec<String>,
    /// The types whose extension functions hold routes, for the block that calls them.
    pub router_receivers: Vec<String>,
    pub default_routes: Option<DefaultRoutes>,
    /// The method that handles the route of its class, where no method has one.
    pub invoked_method: Option<String>,
    /// The framework whose configuration files name this language's controllers.
    pub configured_routes: Option<String>,
    pub subscribers: Option<Subscribers>,
    /// Whether it has Rails's routing language.
    pub draws_routes: bool,
    /// Whether the language has channels.
    pub channels: bool,
    pub resources: Resources,
    pub views: Views,
    pub guards: Guards,
    pub bodies: Bodies,
    /// The modules that hold a service's settings, as the ends of their paths without the
    /// extension, in which a final `*` is any name. Each list holds more general ones than the next.
    pub settings_modules: Vec<Vec<String>>,
    /// The library classes whose subclasses' fields the environment fills.
    pub settings_classes: Vec<String>,
    /// The last names of library functions and types that hand back what the project put in.
    pub holders: Vec<String>,
}

/// Methods that hear an event or a message by their name alone.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListeningMethod {
    pub framework: String,
    /// With none, every public method of the class but those in `except`.
    #[serde(default)]
    pub methods: Vec<String>,
    #[serde(default)]
    pub except: Vec<String>,
    /// Its class has a library base or a decorator with one of these names, if there are any.
    #[serde(default)]
    pub marks: Vec<String>,
    pub topic: Heard,
    pub source: Option<String>,
    /// With none, it takes messages from a broker, under its topic's name.
    pub delivery: Option<Delivery>,
}

/// Classes with a method that returns, for each event, the names of the methods that hear it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Subscribers {
    pub framework: String,
    pub method: String,
}

/// What a listening method hears.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Heard {
    /// The class of its first parameter, or the one that a library's type holds there.
    Parameter,
    Class,
    Name,
}

/// Controllers whose methods are routes by their names, where no attribute gives them a path.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DefaultRoutes {
    pub framework: String,
    /// A service has such routes if it makes one of these calls.
    pub enabled_by: Vec<String>,
    /// What a controller's name ends with.
    pub ending: String,
    /// The marks of a public class or method that has no route, and the methods that never have one.
    pub skipped: Vec<String>,
    pub except: Vec<String>,
    /// The path of such a call that is given none.
    pub pattern: String,
}

/// A framework whose routes are files.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileRouting {
    pub framework: String,
    /// A project uses it if it asks for one of these packages, or one of its files imports one...
    pub packages: Vec<String>,
    /// ...or has one of these names before its extension.
    pub config_files: Vec<String>,
    /// The key under which such a file gives a path that comes before all routes.
    pub base_key: Option<String>,
    /// A folder that may stand between the project's and those of its routes.
    pub source_folder: String,
    /// A folder whose name starts with one of these adds nothing to the path.
    pub silent_folders: Vec<String>,
    /// The components and calls that send to their own file's route where they have no `action`.
    #[serde(default)]
    pub own_forms: Vec<String>,
    /// The first that fits a file counts.
    pub routes: Vec<FileRoute>,
}

/// One kind of file that is a route.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileRoute {
    /// The folder that stands for the root path.
    pub folder: String,
    /// Whether the names below it are Remix's, where a dot parts two segments.
    #[serde(default)]
    pub flat: bool,
    /// Whether a file's name may end with its verb, as `cart.post` does.
    #[serde(default)]
    pub verb_in_name: bool,
    /// What the path below that folder starts with.
    #[serde(default)]
    pub below: String,
    /// The name of a file that stands for its own folder.
    #[serde(default)]
    pub index: String,
    /// Whether any other file is a route too, and adds its name to the path.
    #[serde(default)]
    pub any_name: bool,
    /// A file whose name starts with this is no route.
    pub hidden: Option<String>,
    /// Each exported name that handles requests, with its verb. Of two for one verb, the first
    /// that a file has counts. An exported object holds several handlers.
    pub exports: Vec<(String, String)>,
}

/// A client whose members spell out the procedure that is called.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProxyClient {
    pub framework: String,
    /// What the names of its packages start with.
    pub packages: Vec<String>,
    /// The functions and methods that return a client, and its types.
    pub makers: Vec<String>,
    /// Those of them whose procedures are called with no verb after them.
    pub direct: Vec<String>,
    /// The methods of a procedure that call it.
    pub verbs: Vec<String>,
    /// The members of a client that are clients too.
    pub skipped: Vec<String>,
    /// Whether it is made from a contract, which gives each procedure a verb and a path.
    pub has_contract: bool,
}

/// Classes whose methods resolve the fields of a GraphQL type.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ResolverType {
    pub framework: String,
    /// The file names this package, or imports a module whose name starts with it...
    pub package: String,
    /// ...or the class embeds a type of this name, whatever the file imports.
    pub embeds: Option<String>,
    /// Such a class has a base or a decorator with one of these names, if there are any.
    #[serde(default)]
    pub marks: Vec<String>,
    /// What follows the type's name in that of the class.
    #[serde(default)]
    pub ending: String,
    /// The type, where the class's name does not tell.
    pub root: Option<String>,
    /// What comes before a field's name in that of its method. None where a rule finds methods.
    pub method_prefix: Option<String>,
    /// Whether only the methods that start with a capital are fields.
    #[serde(default)]
    pub capitalised: bool,
    /// The methods by which a class that is made a field does its work.
    #[serde(default)]
    pub mutating_methods: Vec<String>,
}

impl ResolverType {
    pub fn is_named_in(&self, facts: &FileFacts) -> bool {
        facts.imports.iter().any(|it| facts.text(it.module).starts_with(&self.package))
            || facts.texts.contains(NameKey::of(&self.package))
    }
}

/// Methods of an ORM that write a row, and the hooks that they run.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RowWrite {
    pub framework: String,
    pub methods: Vec<String>,
    pub row: Row,
    /// A row's class has a library base or a decorator with one of these names. With none, the
    /// hooks are the methods of the row that have their names.
    #[serde(default)]
    pub marks: Vec<String>,
    pub hooks: Vec<String>,
}

/// Where a call has the row that it writes.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Row {
    Receiver,
    /// Each item of the receiver.
    Item,
    Argument,
    Result,
}

/// The routes that a router makes for a class of standard actions.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Resources {
    pub actions: Vec<ResourceAction>,
    /// What follows the resource's name in that of a route for all items, and for one.
    pub route_names: [String; 2],
    /// The members that may name the parameter for one item, and its name otherwise.
    pub parameter_members: Vec<String>,
    pub parameter: String,
    /// The keywords of a further action's decorator that say whether it is for one item, and
    /// what its route is called.
    pub item_keyword: String,
    pub name_keyword: String,
    /// The library bases that supply actions, each with their words.
    pub bases: BTreeMap<String, Vec<String>>,
    /// A library base whose name ends so supplies the actions whose words are in its name.
    pub base_endings: Vec<String>,
}

/// One standard action.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ResourceAction {
    /// The name of its method.
    pub method: String,
    pub verb: String,
    /// Whether it is about one item.
    pub item: bool,
    /// What follows the path of the items or of the one.
    #[serde(default)]
    pub suffix: String,
    /// What library bases call it.
    #[serde(default)]
    pub word: String,
}

/// Classes that have a method for each verb.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Views {
    /// The methods that take every verb.
    pub dispatchers: Vec<String>,
    /// What the names of the library's view classes end with.
    pub base_ending: String,
    /// The verbs that some of those answer by themselves.
    pub bases: BTreeMap<String, Vec<String>>,
}

impl Resources {
    /// Whether a library base of this name supplies `action`.
    pub fn is_supplied_by(&self, base: &str, action: &ResourceAction) -> bool {
        self.bases.get(base).is_some_and(|words| words.contains(&action.word))
            || self.base_endings.iter().any(|ending| base.ends_with(ending))
                && base.to_ascii_lowercase().contains(&action.word)
    }
}

/// How a language's frameworks put guards in front of a handler.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Guards {
    /// The frameworks whose guards can be worked out, and which routes a router's middleware covers.
    pub frameworks: BTreeMap<String, Order>,
    /// For a framework, the setting that lists the middleware of all its routes.
    pub settings: BTreeMap<String, String>,
    /// The calls and decorators whose arguments are the guards.
    pub lists: Vec<String>,
    /// The libraries' decorators and base classes that are guards themselves.
    pub annotations: Vec<String>,
    pub mixins: Vec<String>,
    /// The libraries' types that make a filter of a project's own attribute.
    pub filter_bases: Vec<String>,
    /// The decorators that are known by their first argument too, as `IsGranted:EDIT`.
    pub with_argument: Vec<String>,
    /// The marks that let anyone past some guards, and those guards.
    pub exempting: Vec<String>,
    pub exempted: Vec<String>,
    /// Whether a string names a middleware.
    pub named_by_strings: bool,
    /// Whether the project's own decorators are, and whether any library's are that has no rule.
    pub any_decorator: bool,
    pub library_decorators: bool,
    /// The decorators and wrappers that only adapt a handler.
    pub ignored: Vec<String>,
    /// The methods of a view that every request passes.
    pub dispatchers: Vec<String>,
    /// The members of a view that list guards, each with the setting that has its default...
    pub members: BTreeMap<String, String>,
    /// ...in the views of this package.
    pub defaults_for: Option<String>,
    /// The methods by which a view chooses its guards as it runs: its own, or those that its
    /// constructor calls.
    pub computed_by: Vec<String>,
    /// The method that a controller's constructor calls to add middleware, or that returns its list.
    pub declared_by: Option<String>,
    /// Whether a handler's parameters name what it depends on, and whether their own types check
    /// the request.
    pub dependencies: bool,
    pub extractors: bool,
    /// The calls that say which requests the rule after them is for.
    pub matchers: Vec<String>,
    /// The calls that say which requests all the rules of their method are for.
    pub chain_matchers: Vec<String>,
}

/// Which of a router's routes its middleware covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Order {
    All,
    /// Those that are added after it.
    Later,
    Earlier,
}

/// How a language's frameworks read and write bodies.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bodies {
    /// The calls in a handler whose last argument is filled from the request, or is the response.
    pub decoders: Vec<String>,
    pub encoders: Vec<String>,
    /// The calls in a listener whose last argument is filled from the message.
    pub message_decoders: Vec<String>,
    /// The calls that turn their first argument into the text of a body.
    pub serialisers: Vec<String>,
    /// The methods by which a schema checks the request's body.
    pub parsers: Vec<String>,
    /// The decorators and types that make a parameter the body, and whether it needs none.
    pub parameter_marks: Vec<String>,
    pub plain_parameters: bool,
    /// Those without which nothing in it is required.
    pub validation_marks: Vec<String>,
    /// The keyword of a route that names the response's type.
    pub response_keyword: Option<String>,
    /// The member of a view that names its serializer.
    pub serializer_member: Option<String>,
    /// The clients whose second argument is the body.
    pub body_second: Vec<String>,
    /// Whether the type argument of such a call is its body's, and not its response's.
    pub types_what_it_sends: bool,
    /// The keyword under which an encoder takes the response.
    pub encoder_keyword: Option<String>,
    /// Whether a handler can also respond in ways that no encoder shows.
    pub responds_freely: bool,
    /// The calls whose first argument gives each field of the request its rules.
    pub validators: Vec<String>,
    /// The method of a parameter's class that returns the same, and one that adds fields before it.
    pub rules_method: Option<String>,
    pub preparing_method: Option<String>,
    /// The calls whose arguments name the fields that the request may have.
    pub permitters: Vec<String>,
    pub wire: Wire,
}

/// How a type's fields go on the wire. A mark is written `Name`, `Name.keyword` or `Name.0`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wire {
    /// The key of the tag that names a field.
    pub tag: Option<String>,
    /// The marks that name a field, leave it out, spread its own fields and give it a default.
    pub renamed: Vec<String>,
    pub skipped: Vec<String>,
    pub flattened: Vec<String>,
    pub defaulted: Vec<String>,
    /// The marks of a type that give its names a style.
    pub styled: Vec<String>,
    /// The style of a type that has none of those.
    pub style: Option<String>,
    /// Whether only public properties are sent, computed ones included.
    pub public_properties: bool,
    pub required: Required,
    pub required_marks: Vec<String>,
    /// The types that have a value even if none is sent, and so pass such a mark. `enum` is any enum.
    pub never_null: Vec<String>,
    /// Whether getters are fields too.
    pub getters: bool,
    /// The library bases that add no field, and whether a type needs one.
    pub plain_bases: Vec<String>,
    pub needs_base: bool,
    /// The members and marks with which a type has other fields than it declares.
    pub custom: Vec<String>,
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Required {
    #[default]
    Never,
    IfMarked,
    WithoutDefault,
}
