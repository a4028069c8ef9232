//! Ruby.

use roadsign_model::Language;

use crate::semantics::*;

pub(super) const RUBY: Semantics = Semantics {
    namespaces: Namespaces::CallsApart,
    bound_in_order: InOrder::Variables,
    redeclares_variables: false,
    assignments_declare_globals: false,
    assignments_declare_fields: true,
    class_body_is_a_scope: false,
    implicit_this: false,
    functions_bind_this: true,
    implicit_receivers: false,
    self_names_the_type: true,

    prelude: &["ruby"],
    modules_are_closed: false,
    files_share_a_package: true,
    default_exports: false,
    versioned_import_paths: false,

    is_dynamic: true,
    infers_past_vague_annotations: true,
    list_type: "list",
    async_result: None,
    index: Index::Item,
    bases_declare_type_parameters: false,
    types_overload: false,
    interfaces: Interfaces::Listed,

    member_order: MemberOrder::MixinsFirst,
    methods_stand_apart: false,
    statics_stand_apart: true,
    attaches_members: false,
    implicit_fields: None,
    generated_constructors: GeneratedConstructors::Never,

    functions_are_expressions: false,
    overloads_by_parameters: false,
    infers_results: true,
    calls_values: false,
    methods_are_values: false,
    has_extensions: false,
    trailing_lambdas: true,
    counts_arguments: false,
    keyword_arguments: true,
    variadic_type_is_the_list: false,
    several_results: false,
    capitalised_calls_construct: false,
    calling_a_type_converts: false,
    decorators: None,

    literals: Literals::Dictionaries,
    elides_literal_types: false,
    has_object_initialisers: false,
    loops_over_map_values: false,
    wraps_results: false,

    rules_of: Language::Ruby,
    settings: Settings::Objects,
    injection: Injection::ByCall,
    rpc_code: RpcCode::Stubs,
    trailing_slash_matters: false,
    handler_comes_first: false,
    get_is_mostly_a_request: false,
    divides_paths: false,
    string_builders: false,
    fills_through_pointers: false,
    runs_in_browsers: false,
    tests_stand_beside_code: false,
};
