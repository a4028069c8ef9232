use super::*;

#[test]
fn the_host_chooses_the_service() {
    check(
        COMPOSE,
        "cart/a.py GET /items/:id\nusers/a.py GET /items/:id",
        "web/a.py GET http://cart/items/1 => cart/a.py GET /items/:id
         web/b.py GET http://users.shop.svc.cluster.local:80/items/{} => users/a.py GET /items/:id
         web/c.py GET http://localhost:8001/items/1 => cart/a.py GET /items/:id
         web/d.py GET {}/items/1 USER_SERVICE_URL => users/a.py GET /items/:id
         web/e.py GET {}/items/1 => cart/a.py GET /items/:id?, users/a.py GET /items/:id?
         web/f.py GET https://cart.example.org/items/1 => external
         web/g.py GET http://db/items/1 => unindexed-service
         web/h.py GET http://localhost:5432/items/1 => unindexed-service
         web/i.py GET {} => unknown-target",
    );
}

#[test]
fn a_tie_goes_where_the_requests_beside_it_go() {
    check(
        COMPOSE,
        "cart/a.py GET /items\ncart/a.py GET /total\nusers/a.py GET /items",
        "web/a.ts GET {}/total => cart/a.py GET /total\nweb/a.ts GET {}/items => cart/a.py GET /items",
    );
}

#[test]
fn the_most_specific_route_wins() {
    check(
        COMPOSE,
        "cart/a.py GET /a/<name>\ncart/a.py GET /a/<int:id>\ncart/a.py GET /a/me\ncart/a.py ANY /a/me
         cart/a.py GET /a/**\ncart/a.py GET /f/{name}.json\ncart/a.py GET /o/:id?\ncart/a.py GET /s/",
        "web/a.py GET http://cart/a/me => cart/a.py GET /a/me
         web/a.py PUT http://cart/a/me => cart/a.py ANY /a/me
         web/a.py GET http://cart/a/7 => cart/a.py GET /a/<int:id>
         web/a.py HEAD http://cart/a/you => cart/a.py GET /a/<name>
         web/a.py GET http://cart/a/b/c => cart/a.py GET /a/**
         web/a.py GET http://cart/f/{}.json => cart/a.py GET /f/{name}.json
         web/a.py GET http://cart/o => cart/a.py GET /o/:id?
         web/a.py GET http://cart/s{} => cart/a.py GET /s/
         web/a.py GET http://cart/s?a={} => cart/a.py GET /s/",
    );
}

#[test]
fn guesses_are_fuzzy_and_an_id_is_no_word() {
    check(
        COMPOSE,
        "cart/a.py POST /a/:id/pay\ncart/a.py GET /a/me\ncart/a.py GET /api/v1/items\ncart/a.py ANY /*",
        "web/a.py POST http://cart/a/{}/{} => cart/a.py POST /a/:id/pay?
         web/a.py GET http://cart/a/{} => no-route, no-route note
         web/b.ts GET {}/items => cart/a.py GET /api/v1/items?",
    );
}

#[test]
fn a_page_with_no_word_of_its_own_takes_no_stray_request() {
    check(
        COMPOSE,
        "web/page.tsx GET /:team\nweb/page.tsx GET /:team/projects\ncart/a.py GET /api/projects\nusers/a.py GET /:id",
        "web/a.ts GET /api/projects => cart/a.py GET /api/projects
         web/a.ts GET /favicon.ico => unknown-target
         web/a.ts GET http://localhost:8001/{} => unknown-target
         web/a.ts GET http://users/{} => users/a.py GET /:id",
    );
}

#[test]
fn an_image_that_names_no_folder_may_be_any_that_is_not_deployed() {
    let files =
        "--- compose.yml\nservices: {till: {image: shop/t1}}\n--- checkout/go.mod\n--- web/go.mod";
    check(
        files,
        "checkout/a.go GET /pay",
        "web/a.go GET http://till/pay => checkout/a.go GET /pay?",
    );
}

#[test]
fn only_a_test_reaches_a_route_in_a_test() {
    check(
        COMPOSE,
        "cart/test_a.py GET /fake",
        "cart/test_a.py GET /fake => cart/test_a.py GET /fake\nweb/a.ts GET /fake => unknown-target",
    );
}

#[test]
fn drift_is_an_error_only_where_it_is_certain() {
    let open = OpenMount { file: "cart/a.py".to_owned(), prefix: "/items/admin".to_owned() };
    check_with(
        Drafts { open_mounts: vec![open], ..Drafts::default() },
        COMPOSE,
        "cart/a.py GET /items/:id\ncart/a.py POST /items/:id/pay",
        "web/a.py PUT http://cart/items/{} => wrong-verb, wrong-verb error
         web/a.py GET http://cart/item/{} => no-route, near-miss error
         web/a.py GET http://cart/api/items/{} => no-route, near-miss error
         web/a.py GET http://cart/items/{}/history => no-route, no-route error
         web/a.py GET http://cart/elsewhere => no-route, no-route note
         web/a.py GET http://cart/items/{}/a.png => no-route, no-route note
         web/a.py GET http://cart/items/admin/a => no-route, no-route note
         web/a.py GET http://cart/actuator/info => no-route, no-route note
         web/a.py GET http://cart/{} => unknown-target
         web/test_a.py PUT http://cart/items/1 => wrong-verb, wrong-verb note",
    );
}

#[test]
fn a_prefix_and_a_parameter_are_not_near_every_path() {
    check(
        COMPOSE,
        "cart/a.py GET /api/:id",
        "web/a.py GET http://cart/feed => no-route, no-route note",
    );
}

#[test]
fn a_request_with_no_host_drifts_where_its_neighbours_go() {
    check(
        COMPOSE,
        "cart/a.py GET /api/items\ncart/a.py GET /api/total",
        "web/a.ts GET /api/items => cart/a.py GET /api/items
         web/a.ts GET /api/totals => no-route, near-miss error
         users/b.py GET http://{}/status => unknown-target",
    );
}

#[test]
fn grpc_links_by_method() {
    check(
        COMPOSE,
        "cart/a.go grpc /shop.Cart/Get",
        "web/a.ts grpc /shop.Cart/Get => cart/a.go grpc /shop.Cart/Get
         web/a.ts grpc /shop.Cart/Put => no-route, no-route note
         web/a.ts grpc /shop.Ads/Get => unindexed-service",
    );
}

#[test]
fn a_call_of_an_undeclared_rpc_beside_an_uncalled_one_is_an_error() {
    check(
        &format!(
            "{COMPOSE}--- a.proto\nservice Cart {{ rpc Empty(A) returns (A); rpc Add(A) returns (A); }}"
        ),
        "cart/a.go grpc /Cart/Empty",
        "web/a.ts grpc /Cart/Clear => no-route, no-route error
         web/a.ts grpc /Cart/Add => no-route, no-route note",
    );
}

#[test]
fn a_base_that_is_given_at_run_time_is_not_the_senders_own_service() {
    // It may be a service whose routes were not found, if there is one.
    for (other, reason) in [("--- cart/a.go", "unknown-target"), ("", "external")] {
        check(
            &format!("{COMPOSE}{other}"),
            "web/routes.ts GET /api/movies/:id\nweb/routes.ts GET /api/tags",
            &format!(
                "web/page.ts GET /api/tags => web/routes.ts GET /api/tags
                 web/page.ts GET /api/movies => no-route, no-route error
                 web/library.ts GET https://{{}}:{{}}/api/movies => {reason}
                 web/library.ts GET {{}}/api/movies/{{}}/files => {reason}"
            ),
        );
    }
}

#[test]
fn a_proxy_that_passes_paths_as_they_are_is_not_guessed_to_strip_one() {
    let source = ProxySource::Prefix("/me".to_owned());
    let (file, target) = ("web/vite.config.ts".to_owned(), "http://users".to_owned());
    let drafts = Drafts {
        proxies: vec![ProxyDraft { file, source, target, rewrites: Vec::new() }],
        ..Drafts::default()
    };
    let routes = "users/a.py GET /me/user\nusers/a.py POST /user/:id";
    let stray = "web/a.ts POST /me/user/password";
    check_with(drafts.clone(), COMPOSE, routes, &format!("{stray} => users/a.py POST /user/:id?"));
    let both = format!(
        "web/a.ts GET /me/user => users/a.py GET /me/user\n{stray} => no-route, no-route error"
    );
    check_with(drafts, COMPOSE, routes, &both);
}

#[test]
fn a_miss_behind_a_gateway_whose_rules_are_not_here_is_a_note() {
    let name = |it| {
        format!(
            "--- {it}/src/main/resources/application.properties\nspring.application.name={it}\n"
        )
    };
    check(
        &(name("app-gateway") + &name("app-users")),
        "app-users/A.java GET /user/list",
        "ui/a.js GET http://app-gateway/users/user/list => app-users/A.java GET /user/list?
         ui/a.js PUT http://app-gateway/users/user/unlock => no-route, no-route note",
    );
}
