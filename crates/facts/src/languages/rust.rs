//! Rust.

use roadsign_model::Language;

use crate::semantics::*;

pub(super) const RUST: Semantics = Semantics {
    namespaces: Namespaces::FieldsApart,
    bound_in_order: InOrder::Locals,
    redeclares_variables: true,
    assignments_declare_globals: false,
    assignments_declare_fields: false,
    class_body_is_a_scope: false,
    implicit_this: false,
    functions_bind_this: false,
    implicit_receivers: false,
    self_names_the_type: true,

    prelude: &["std"],
    modules_are_closed: true,
    files_share_a_package: false,
    default_exports: false,
    versioned_import_paths: false,

    is_dynamic: false,
    infers_past_vague_annotations: false,
    list_type: "slice",
    async_result: Some("Promise"),
    index: Index::Item,
    bases_declare_type_parameters: false,
    types_overload: false,
    interfaces: Interfaces::ByBlock,

    member_order: MemberOrder::ClassesFirst,
    methods_stand_apart: true,
    statics_stand_apart: false,
    attaches_members: false,
    implicit_fields: None,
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
    several_results: false,
    capitalised_calls_construct: false,
    calling_a_type_converts: false,
    decorators: Some(Decorators::Attributes),

    literals: Literals::Structs,
    elides_literal_types: false,
    has_object_initialisers: false,
    loops_over_map_values: false,
    wraps_results: true,

    rules_of: Language::Rust,
    settings: Settings::Structs,
    injection: Injection::ByCall,
    rpc_code: RpcCode::Modules,
    trailing_slash_matters: false,
    handler_comes_first: false,
    get_is_mostly_a_request: false,
    divides_paths: false,
    string_builders: false,
    fills_through_pointers: false,
    runs_in_browsers: false,
    tests_stand_beside_code: true,
};
