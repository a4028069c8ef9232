//! Python.

use roadsign_model::Language;

use crate::semantics::*;

pub(super) const PYTHON: Semantics = Semantics {
    namespaces: Namespaces::One,
    bound_in_order: InOrder::Everything,
    redeclares_variables: false,
    assignments_declare_globals: true,
    assignments_declare_fields: true,
    class_body_is_a_scope: true,
    implicit_this: false,
    functions_bind_this: false,
    implicit_receivers: false,
    self_names_the_type: false,

    prelude: &["builtins"],
    modules_are_closed: false,
    files_share_a_package: false,
    default_exports: false,
    versioned_import_paths: false,

    is_dynamic: true,
    infers_past_vague_annotations: true,
    list_type: "list",
    async_result: None,
    index: Index::TypeArguments,
    bases_declare_type_parameters: true,
    types_overload: false,
    interfaces: Interfaces::Inherited,

    member_order: MemberOrder::C3,
    methods_stand_apart: false,
    statics_stand_apart: false,
    attaches_members: false,
    implicit_fields: None,
    generated_constructors: GeneratedConstructors::AllFields,

    functions_are_expressions: false,
    overloads_by_parameters: false,
    infers_results: true,
    calls_values: false,
    methods_are_values: false,
    has_extensions: false,
    trailing_lambdas: false,
    counts_arguments: true,
    keyword_arguments: true,
    variadic_type_is_the_list: false,
    several_results: false,
    capitalised_calls_construct: true,
    calling_a_type_converts: false,
    decorators: Some(Decorators::Wrappers),

    literals: Literals::Dictionaries,
    elides_literal_types: false,
    has_object_initialisers: false,
    loops_over_map_values: false,
    wraps_results: false,

    rules_of: Language::Python,
    settings: Settings::Modules,
    injection: Injection::ByParameter,
    rpc_code: RpcCode::Stubs,
    trailing_slash_matters: true,
    handler_comes_first: false,
    get_is_mostly_a_request: false,
    divides_paths: true,
    string_builders: false,
    fills_through_pointers: false,
    runs_in_browsers: false,
    tests_stand_beside_code: false,
};
