//! Go.

use roadsign_model::Language;

use crate::semantics::*;

pub(super) const GO: Semantics = Semantics {
    namespaces: Namespaces::TypesAreValues,
    bound_in_order: InOrder::Locals,
    redeclares_variables: false,
    assignments_declare_globals: false,
    assignments_declare_fields: false,
    class_body_is_a_scope: false,
    implicit_this: false,
    functions_bind_this: false,
    implicit_receivers: false,
    self_names_the_type: false,

    prelude: &["builtin"],
    modules_are_closed: false,
    files_share_a_package: true,
    default_exports: false,
    versioned_import_paths: true,

    is_dynamic: false,
    infers_past_vague_annotations: false,
    list_type: "slice",
    async_result: None,
    index: Index::TypeOrCallArguments,
    bases_declare_type_parameters: false,
    types_overload: false,
    interfaces: Interfaces::ByMethods,

    member_order: MemberOrder::ShallowestFirst,
    methods_stand_apart: true,
    statics_stand_apart: false,
    attaches_members: false,
    implicit_fields: Some(ImplicitFields::Embedded),
    generated_constructors: GeneratedConstructors::InstanceFields,

    functions_are_expressions: false,
    overloads_by_parameters: false,
    infers_results: false,
    calls_values: false,
    methods_are_values: false,
    has_extensions: false,
    trailing_lambdas: false,
    counts_arguments: true,
    keyword_arguments: false,
    variadic_type_is_the_list: false,
    several_results: true,
    capitalised_calls_construct: false,
    calling_a_type_converts: true,
    decorators: None,

    literals: Literals::Structs,
    elides_literal_types: true,
    has_object_initialisers: false,
    loops_over_map_values: true,
    wraps_results: false,

    rules_of: Language::Go,
    settings: Settings::Structs,
    injection: Injection::ByCall,
    rpc_code: RpcCode::StubsOrClients,
    trailing_slash_matters: false,
    handler_comes_first: true,
    get_is_mostly_a_request: false,
    divides_paths: false,
    string_builders: false,
    fills_through_pointers: true,
    runs_in_browsers: false,
    tests_stand_beside_code: false,
};
