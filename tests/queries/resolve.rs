use serde_json::json;

use super::{follow, rows, shop};
use crate::support::Project;

#[track_caller]
fn check(project: &Project, cases: &[(&str, &str)]) {
    for (identifier, expected) in cases {
        let answer = project.call("resolve", json!({"identifier": identifier}));
        assert_eq!(rows(&answer, "kind name line"), [*expected], "{identifier}");
        assert_eq!(answer["status"], "one");
    }
}

#[test]
fn a_symbol_is_found_by_any_spelling_of_its_name_or_place() {
    let capture = "symbol capture 12";
    let spellings = [
        "capture",
        "CAPTURE",
        "`capture()`",
        "CardNetwork.capture",
        "CardNetwork#capture(int, int)",
        "payments.cards.CardNetwork.capture",
        "payments.CardNetwork.capture",
        "payments/payments/cards.py:13",
        "cards.py:13:9",
        "/srv/app/payments/payments/cards.py:12",
        "payments\\payments\\cards.py::CardNetwork::capture",
    ];
    let shop = shop();
    check(&shop, &spellings.map(|spelling| (spelling, capture)));
    check(
        &shop,
        &[
            ("payments/payments/cards.py", "symbol cards.py 1"),
            ("payments.cards", "symbol cards.py 1"),
            ("crate::rates::Parcel::postage", "symbol postage 13"),
            ("(*Warehouse).Reserve", "symbol Reserve 23"),
            ("OrderController", "symbol OrderController 13"),
        ],
    );
}

#[test]
fn a_route_is_found_by_what_is_sent_to_it() {
    let shop = shop();
    for (identifier, expected) in [
        ("GET /orders/{id}", "GET /orders/{id}"),
        ("get /orders/:orderId", "GET /orders/{id}"),
        ("DELETE http://orders:8080/orders/42?force=1 HTTP/1.1", "DELETE /orders/{id}"),
        ("https://shop.example/api/shipping/quotes/7", "GET /quotes/{order_id}"),
        ("/api/catalog/products/kettle", "GET /products/{sku}"),
        ("order-placed", "order-placed"),
    ] {
        let answer = shop.call("resolve", json!({"identifier": identifier}));
        assert_eq!(rows(&answer, "kind name"), [format!("route {expected}")], "{identifier}");
    }
}

#[test]
fn an_inherited_member_is_found_through_the_subclass() {
    let code = "class Base:\n    def save(self): ...\nclass Order(Base): ...\n";
    check(&Project::new([("a.py", code)]), &[("Order.save", "symbol save 2")]);
}

#[test]
fn any_tool_answers_an_ambiguous_name_with_its_candidates() {
    let shop = shop();
    let answer = shop.call("describe", json!({"id": "listProducts"}));
    assert_eq!(answer["status"], "many");
    assert_eq!(rows(&answer, "service"), ["catalog", "web"]);
    let tighter = shop.call("describe", json!({"id": answer["tighter"]}));
    assert_eq!(tighter["node"]["id"], answer["results"][0]["id"]);
}

#[test]
fn a_mistyped_name_leads_to_the_one_that_was_meant() {
    let shop = shop();
    let answer = shop.call("resolve", json!({"identifier": "captrue"}));
    assert_eq!(
        (&answer["status"], &answer["similar"][0]["name"]),
        (&json!("none"), &json!("capture"))
    );
    let failure = shop.call("describe", json!({"id": "refund_chrage"}));
    assert_eq!(failure["error"]["code"], "not-found");
    assert_eq!(follow(&shop, &failure["hints"][0])["node"]["name"], "refund_charge");
}

#[test]
fn a_stale_id_leads_to_the_file_that_it_was_in() {
    let project = Project::new([("a.py", "def old(): ...\n")]);
    let id = project.call("resolve", json!({"identifier": "old"}))["results"][0]["id"].clone();
    project.write("a.py", "def renamed(): ...\n");
    let failure = project.call("describe", json!({"id": id}));
    assert_eq!(failure["error"]["code"], "stale-id");
    assert_eq!(rows(&follow(&project, &failure["hints"][0]), "name"), ["renamed"]);
}

#[test]
fn odd_identifiers_name_nothing() {
    let shop = shop();
    for identifier in
        ["...", "é:/é", "(", "a.py:99999999999", "sym:", "'; DROP TABLE nodes", "://", "``"]
    {
        let answer = shop.call("resolve", json!({"identifier": identifier}));
        assert_eq!(answer["status"], "none", "{identifier}: {answer}");
    }
}

#[test]
fn an_event_that_is_named_after_the_function_which_it_calls_is_no_second_candidate() {
    let source = "const io = require('socket.io')(80);\nfunction knead() {}\n\
        io.on('connection', (socket) => socket.on('knead', () => knead()));\n";
    check(&Project::new([("a.js", source)]), &[("knead", "symbol knead 2")]);
}

#[test]
fn a_request_may_leave_out_an_optional_segment_or_add_a_format() {
    let routes =
        "<?php\nRoute::get('pots/{page?}', fn () => 1);\nRoute::get('kilns', fn () => 1);\n";
    let cases = [("GET /pots", "route GET /pots/{page?} 2"), ("/kilns.json", "route GET /kilns 3")];
    check(&Project::new([("routes/web.php", routes)]), &cases);
}
