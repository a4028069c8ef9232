//! Java.

use roadsign_model::Language;

use crate::semantics::*;

pub(super) const JAVA: Semantics = Semantics {
    namespaces: Namespaces::CallsApart,
    bound_in_order: InOrder::Locals,
    redeclares_variables: false,
    assignments_declare_globals: false,
    assignments_declare_fields: false,
    class_body_is_a_scope: false,
    implicit_this: true,
    functions_bind_this: false,
    implicit_receivers: false,
    self_names_the_type: false,

    prelude: &["java", "lang"],
    modules_are_closed: false,
    files_share_a_package: true,
    default_exports: false,
    versioned_import_paths: false,

    is_dynamic: false,
    infers_past_vague_annotations: true,
    list_type: "Array",
    async_result: None,
    index: Index::Item,
    bases_declare_type_parameters: false,
    types_overload: false,
    interfaces: Interfaces::Listed,

    member_order: MemberOrder::ClassesFirst,
    methods_stand_apart: false,
    statics_stand_apart: false,
    attaches_members: false,
    implicit_fields: Some(ImplicitFields::Components),
    generated_constructors: GeneratedConstructors::InstanceFields,

    functions_are_expressions: false,
    overloads_by_parameters: true,
    infers_results: false,
    calls_values: false,
    methods_are_values: false,
    has_extensions: false,
    trailing_lambdas: false,
    counts_arguments: true,
    keyword_arguments: false,
    variadic_type_is_the_list: false,
    several_results: false,
    capitalised_calls_construct: false,
    calling_a_type_converts: false,
    decorators: Some(Decorators::Annotations),

    literals: Literals::Absent,
    elides_literal_types: false,
    has_object_initialisers: false,
    loops_over_map_values: false,
    wraps_results: false,

    rules_of: Language::Java,
    settings: Settings::Properties,
    injection: Injection::ByType,
    rpc_code: RpcCode::StubsOrClients,
    trailing_slash_matters: true,
    handler_comes_first: false,
    get_is_mostly_a_request: false,
    divides_paths: false,
    string_builders: true,
    fills_through_pointers: false,
    runs_in_browsers: false,
    tests_stand_beside_code: false,
};
