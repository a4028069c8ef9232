//! TypeScript and JavaScript.

use roadsign_model::Language;

use crate::semantics::*;

pub(super) const TYPESCRIPT: Semantics = Semantics {
    namespaces: Namespaces::TypesApart,
    bound_in_order: InOrder::Variables,
    redeclares_variables: false,
    assignments_declare_globals: false,
    assignments_declare_fields: false,
    class_body_is_a_scope: false,
    implicit_this: false,
    functions_bind_this: true,
    implicit_receivers: false,
    self_names_the_type: false,

    prelude: &["global"],
    modules_are_closed: false,
    files_share_a_package: false,
    default_exports: true,
    versioned_import_paths: false,

    is_dynamic: true,
    infers_past_vague_annotations: false,
    list_type: "Array",
    async_result: Some("Promise"),
    index: Index::Member,
    bases_declare_type_parameters: false,
    types_overload: false,
    interfaces: Interfaces::ListedOrByShape,

    member_order: MemberOrder::ClassesFirst,
    methods_stand_apart: false,
    statics_stand_apart: true,
    attaches_members: true,
    implicit_fields: Some(ImplicitFields::ParameterProperties),
    generated_constructors: GeneratedConstructors::Never,

    functions_are_expressions: true,
    overloads_by_parameters: false,
    infers_results: true,
    calls_values: false,
    methods_are_values: false,
    has_extensions: false,
    trailing_lambdas: false,
    reopens_classes: false,
    counts_arguments: false,
    keyword_arguments: false,
    variadic_type_is_the_list: true,
    several_results: false,
    capitalised_calls_construct: false,
    calling_a_type_converts: false,
    decorators: Some(Decorators::Factories),

    literals: Literals::Objects,
    elides_literal_types: false,
    has_object_initialisers: false,
    loops_over_map_values: false,
    send_calls_by_name: false,
    wraps_results: false,

    rules_of: Language::TypeScript,
    settings: Settings::Objects,
    injection: Injection::ByCall,
    rpc_code: RpcCode::StubsOrClients,
    trailing_slash_matters: false,
    handler_comes_first: false,
    get_is_mostly_a_request: true,
    divides_paths: false,
    string_builders: false,
    fills_through_pointers: false,
    runs_in_browsers: true,
    tests_stand_beside_code: false,
};

pub(super) const JAVASCRIPT: Semantics =
    Semantics { assignments_declare_fields: true, ..TYPESCRIPT };
