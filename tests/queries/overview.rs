use serde_json::{Value, json};

use super::{follow, rows, shop};

fn section(answer: &Value, name: &str, keys: &str) -> Vec<String> {
    let entries = answer["results"].as_array().unwrap().iter().filter(|it| it["section"] == name);
    rows(&json!({"results": entries.collect::<Vec<_>>()}), keys)
}

#[test]
fn the_map_has_services_links_entry_points_and_central_symbols() {
    let answer = shop().call("overview", json!({}));
    assert_eq!(section(&answer, "service", "name routes clients producers")[0], "orders 3 3 1");
    let links = section(&answer, "link", "from to protocol senders");
    for link in ["web orders http 2", "catalog inventory grpc 1", "orders inventory message 1"] {
        assert!(links.contains(&link.to_owned()), "{link} is not in {links:?}");
    }
    assert!(section(&answer, "entry_point", "name").contains(&"POST /orders".to_owned()));
    assert_eq!(section(&answer, "central", "name")[0], "Order");
}

#[test]
fn a_service_has_only_its_own_links_and_entry_points() {
    let answer = shop().call("overview", json!({"scope": "shipping"}));
    assert_eq!(section(&answer, "link", "from to"), ["shipping orders", "web shipping"]);
    assert_eq!(section(&answer, "entry_point", "name"), ["GET /quotes/{order_id}", "main"]);
}

#[test]
fn what_a_service_tells_itself_is_its_last_entry_point_and_is_listed_once() {
    let source = "import express from 'express';\nimport { EventEmitter } from 'events';\n\
        const bus = new EventEmitter();\nbus.on('fired', () => {});\nbus.on('fired', () => {});\n\
        express().get('/pots', () => bus.emit('fired'));\n";
    let answer = crate::support::Project::new([("a.js", source)]).call("overview", json!({}));
    let names = section(&answer, "entry_point", "name");
    assert!(names.len() == 2 && names[0] == "GET /pots", "{names:?}");
}

#[test]
fn a_folder_lists_what_it_holds_directly() {
    let answer = shop().call("overview", json!({"scope": "./web/src/"}));
    assert_eq!(
        section(&answer, "folder", "file symbols/0"),
        ["web/src/api/", "web/src/pages/", "web/src/money.test.ts", "web/src/money.ts formatPrice"]
    );
}

#[test]
fn a_file_is_outlined_with_its_signatures() {
    let answer = shop().call("overview", json!({"scope": "shipping/src/rates.rs"}));
    assert_eq!(
        rows(&answer, "line depth name"),
        ["3 0 BASE_CENTS", "7 0 Parcel", "8 1 quantity", "13 0 postage"]
    );
    assert_eq!(answer["results"][3]["source"], "pub fn postage(&self) -> u64");
}

#[test]
fn an_unknown_scope_leads_to_the_nearest() {
    let shop = shop();
    let failure = shop.call("overview", json!({"scope": "pages"}));
    assert_eq!(failure["error"]["code"], "not-found");
    assert_eq!(follow(&shop, &failure["hints"][0])["root"], "web/src/pages");
}
