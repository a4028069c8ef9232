//! How languages differ, in all that code outside a language's own folder must know.
//!
//! Shared code never asks which language a file is in: it asks for the property that it depends
//! on. Nothing here has a default, so a new language has to answer every question.

use roadsign_model::Language;

/// One language's answers. They are in `languages/`.
#[derive(Debug)]
pub struct Semantics {
    // Names.
    /// Which kinds of declaration may share a name.
    pub namespaces: Namespaces,
    /// Which names mean something only below the place that binds them.
    pub bound_in_order: InOrder,
    /// A scope may declare a variable again, which hides the first.
    pub redeclares_variables: bool,
    /// An assignment can make a top-level variable that nothing declares.
    pub assignments_declare_globals: bool,
    /// An assignment through the receiver makes a field that nothing declares.
    pub assignments_declare_fields: bool,
    /// A class's own body sees its members by their bare names, and its methods do not.
    pub class_body_is_a_scope: bool,
    /// A method reaches the members of its instance by their bare names.
    pub implicit_this: bool,
    /// Every function but an arrow has a `this` of its own.
    pub functions_bind_this: bool,
    /// A function or a lambda may have a receiver, whose members it reaches by their bare names.
    pub implicit_receivers: bool,
    /// `Self` stands for a type inside its methods, so they can make one without its name.
    pub self_names_the_type: bool,

    // Modules.
    /// The path that names with no import are under.
    pub prelude: &'static [&'static str],
    /// A nested module sees no name of the one around it.
    pub modules_are_closed: bool,
    /// A file is a part of its package, and no module of its own.
    pub files_share_a_package: bool,
    /// A module has a `default` export, which needs no name.
    pub default_exports: bool,
    /// A library's path holds its major version, as `/v2`.
    pub versioned_import_paths: bool,

    // Types.
    /// A variable's type can change.
    pub is_dynamic: bool,
    /// Where an annotation says nothing, the variable's value says what it is.
    pub infers_past_vague_annotations: bool,
    /// The library table's name for the type of a list literal.
    pub list_type: &'static str,
    /// The table's name for what an `async` function wraps its result in.
    pub async_result: Option<&'static str>,
    /// What `a[b]` can be beside an item.
    pub index: Index,
    /// A class declares its type parameters by mentioning them in its bases.
    pub bases_declare_type_parameters: bool,
    /// Types of one name are separate, and the number of their type parameters tells them apart.
    pub types_overload: bool,
    /// How a type comes to implement an interface.
    pub interfaces: Interfaces,

    // Members.
    /// The order in which several bases are searched.
    pub member_order: MemberOrder,
    /// Methods are written outside their type's body, perhaps in another file.
    pub methods_stand_apart: bool,
    /// An instance does not have its type's static members, nor the type an instance's.
    pub statics_stand_apart: bool,
    /// Top-level statements give functions and objects members: `Menu.Item = Item`.
    pub attaches_members: bool,
    /// What a field with [`Flags::IMPLICIT`](crate::Flags::IMPLICIT) is.
    pub implicit_fields: Option<ImplicitFields>,
    /// What fills the fields of a type that has no constructor written.
    pub generated_constructors: GeneratedConstructors,

    // Functions and calls.
    /// A named function may be written as a value, and a variable or field that holds one is a function.
    pub functions_are_expressions: bool,
    /// Functions of one name are separate, and their parameters tell them apart.
    pub overloads_by_parameters: bool,
    /// A function's result may be left undeclared, and then its body says what it is.
    pub infers_results: bool,
    /// Though methods have names of their own, a call may name a variable, a field or a type.
    pub calls_values: bool,
    /// Though methods have names of their own, a method's bare name is a value.
    pub methods_are_values: bool,
    /// A function may be called as a member of a type that does not declare it.
    pub has_extensions: bool,
    /// A lambda after the arguments goes to the last parameter.
    pub trailing_lambdas: bool,
    /// Whether any file may add methods to any class, the language's own included.
    pub reopens_classes: bool,
    /// A call with too few or too many arguments fails.
    pub counts_arguments: bool,
    /// An argument may name its parameter.
    pub keyword_arguments: bool,
    /// A rest parameter is annotated with the list's type, and not with one item's.
    pub variadic_type_is_the_list: bool,
    /// A function returns its value first and an error or a flag after it.
    pub several_results: bool,
    /// A call of a library's capitalised name makes an instance, with no `new`.
    pub capitalised_calls_construct: bool,
    /// A call of a type converts its argument.
    pub calling_a_type_converts: bool,
    /// What the marks before a declaration are.
    pub decorators: Option<Decorators>,

    // Values.
    /// What a literal with keys makes.
    pub literals: Literals,
    /// A literal with no type has the one that its place expects.
    pub elides_literal_types: bool,
    /// A `new` may be followed by assignments to the members of what it makes.
    pub has_object_initialisers: bool,
    /// A loop over a map yields its values, and not its keys.
    pub loops_over_map_values: bool,
    /// Every object has a `send`, which calls the method that it is given the name of.
    pub send_calls_by_name: bool,
    /// Values come inside a `Some` or an `Ok`, which patterns open.
    pub wraps_results: bool,

    // What its programs and libraries habitually do.
    /// The language whose framework rules it uses.
    pub rules_of: Language,
    /// Where a program keeps its settings, beside the environment.
    pub settings: Settings,
    /// How a framework is told what to hand to a declaration.
    pub injection: Injection,
    /// What marks the clients that are generated from a `.proto` file.
    pub rpc_code: RpcCode,
    /// Its routers tell `/items` from `/items/`.
    pub trailing_slash_matters: bool,
    /// An adapter takes the handler as its first argument, and not as its last.
    pub handler_comes_first: bool,
    /// Its maps are rarely read with `get`, so that is mostly a client's or a router's.
    pub get_is_mostly_a_request: bool,
    /// Its URL types join a segment with `/`.
    pub divides_paths: bool,
    /// Strings are built by calls of `append`.
    pub string_builders: bool,
    /// Functions fill what they are pointed at: `fromEnv(&addr, "ADDR")`, and functional options.
    pub fills_through_pointers: bool,
    /// Its programs may be pages, which call the server that they came from.
    pub runs_in_browsers: bool,
    /// Tests are written in the files that they test.
    pub tests_stand_beside_code: bool,
}

impl Semantics {
    /// Whether a field with [`Flags::IMPLICIT`](crate::Flags::IMPLICIT) is embedded.
    pub fn embeds(&self) -> bool {
        self.implicit_fields == Some(ImplicitFields::Embedded)
    }

    /// Whether decorators are types, and so are looked up as such.
    pub fn has_annotations(&self) -> bool {
        self.decorators == Some(Decorators::Annotations)
    }

    /// Whether a call names only a method, and `new` only a type.
    pub fn keeps_calls_apart(&self) -> bool {
        self.namespaces == Namespaces::CallsApart
    }
}

/// Which kinds of declaration may share a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Namespaces {
    /// None: a name means one thing, however it is used.
    One,
    /// None, and a variable or function is never meant where a type is.
    TypesAreValues,
    /// A type with no value, such as an interface, and a value.
    TypesApart,
    /// A function or method, and a module or field.
    FieldsApart,
    /// A method, a field and a type: a call names a method, and `new` a type.
    CallsApart,
}

/// Which names mean something only below the place that binds them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InOrder {
    /// Functions, types and imports too.
    Everything,
    /// Variables, those of the top level included.
    Variables,
    /// Variables inside functions and types.
    Locals,
}

/// What `a[b]` can be beside an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Index {
    /// Nothing else.
    Item,
    /// The member that the string `b` names, of a value or a type.
    Member,
    /// A type with its arguments.
    TypeArguments,
    /// A type or a called function with its type arguments.
    TypeOrCallArguments,
}

/// How a type comes to implement an interface.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interfaces {
    /// An interface is a base like any other.
    Inherited,
    /// It lists the interface, which an anonymous class does as its base.
    Listed,
    /// It lists the interface, or any object of the right shape stands for it.
    ListedOrByShape,
    /// A block apart from the type says so.
    ByBlock,
    /// It has the interface's methods, and never says so.
    ByMethods,
}

/// The order in which several bases are searched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemberOrder {
    /// The C3 linearisation.
    C3,
    /// Any class's member before any interface's.
    ClassesFirst,
    /// The least deeply embedded member first.
    ShallowestFirst,
    /// What a type mixes in, then what it extends, then its interfaces.
    MixinsFirst,
}

/// What a field that stands for more is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImplicitFields {
    /// A record's component, which its constructor fills and an accessor reads.
    Components,
    /// A constructor's parameter that is kept.
    ParameterProperties,
    /// A value whose members its holder takes on.
    Embedded,
}

/// Which fields the arguments fill, by position, of a type with no constructor written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GeneratedConstructors {
    /// None.
    Never,
    /// Those that are not static.
    InstanceFields,
    /// Every name of the class's body.
    AllFields,
}

/// What the marks before a declaration are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decorators {
    /// Types, which are not run. A method's reach its overrides, and a class's its methods.
    Annotations,
    /// Words for the compiler and for macros.
    Attributes,
    /// Functions that are handed the declaration, and may depend on the objects around it.
    Wrappers,
    /// Calls that leave metadata, a class's for its methods. A project's own may return a library's.
    Factories,
}

/// What a literal with keys makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Literals {
    /// There is none: braces hold a list.
    Absent,
    /// An object whose members are the keys.
    Objects,
    /// A dictionary, which has the methods of one.
    Dictionaries,
    /// An instance of the type that it names.
    Structs,
}

/// Where a program keeps its settings, beside the environment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Settings {
    /// In modules of constants, and in classes whose fields the environment fills.
    Modules,
    /// In objects that its code makes.
    Objects,
    /// In property files, which annotations name as `${key}` and which give a context path.
    Properties,
    /// In structs that a file or the environment fills by the names of their fields.
    Structs,
}

/// How a framework is told what to hand to a declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Injection {
    /// By a call that is its initial value.
    ByCall,
    /// The same, or by a call in a parameter's annotation or in a decorator.
    ByParameter,
    /// By its type, among what the marked factories make.
    ByType,
}

/// What marks the clients that are generated from a `.proto` file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RpcCode {
    /// Their names end in `Stub`.
    Stubs,
    /// Their names end in `Stub` or `Client`, or come from a gRPC package.
    StubsOrClients,
    /// The same, or they come from a `_client` module that only the build writes.
    Modules,
}
