use serde_json::json;

use super::{edit, follow, rows, shop};
use crate::support::Project;

const API: &str = "web/src/api/shop.ts";

fn broken_shop() -> Project {
    let shop = shop();
    edit(&shop, API, "\"DELETE\"", "\"PUT\"");
    edit(&shop, API, "/catalog/products", "/catalog/product");
    shop
}

#[test]
fn a_sound_project_has_no_finding() {
    let answer = shop().call("check", json!({}));
    assert_eq!((&answer["results"], &answer["errors"]), (&json!([]), &json!(0)));
    assert_ne!(answer["senders"], 0);
}

#[test]
fn a_finding_names_both_sides() {
    let answer = broken_shop().call("check", json!({}));
    assert_eq!(
        rows(&answer, "severity kind subject/line other_service candidates/0/path"),
        ["error near-miss 15 catalog /products", "error wrong-verb 23 orders /orders/{id}"]
    );
}

#[test]
fn places_with_the_same_disagreement_are_one_finding() {
    let shop = broken_shop();
    let again = "import { request } from './http';\nexport const drop = (id: number) => request('PUT', `/orders/${id}`);\n";
    shop.write("web/src/api/undo.ts", again);
    let answer = shop.call("check", json!({"filter": {"reason": "wrong-verb"}}));
    assert_eq!(
        rows(&answer, "subject/file duplicates/0/file"),
        [format!("{API} web/src/api/undo.ts")]
    );
}

#[test]
fn the_verify_call_passes_once_its_own_finding_is_fixed() {
    let shop = broken_shop();
    let verify = shop.call("check", json!({}))["results"][1]["verify"].clone();
    assert_eq!(rows(&follow(&shop, &verify), "kind"), ["wrong-verb"]);
    edit(&shop, API, "\"PUT\"", "\"DELETE\"");
    assert_eq!(follow(&shop, &verify)["total"], 0);
}

#[test]
fn the_baseline_accepts_findings_wherever_their_lines_move() {
    let shop = broken_shop();
    let key = shop.call("check", json!({}))["results"][0]["key"].clone();
    let baseline =
        format!("\u{feff}# Known\r\n{}\r\nno-route web GET /gone\r\n", key.as_str().unwrap());
    shop.write("roadsign.baseline", baseline);
    edit(&shop, API, "export interface Product", "\n\nexport interface Product");
    let answer = shop.call("check", json!({}));
    assert_eq!(rows(&answer, "kind"), ["wrong-verb"]);
    assert_eq!((&answer["accepted"], &answer["outdated"]), (&json!(1), &json!(1)));
}

#[test]
fn a_note_about_test_code_comes_last_and_the_overview_counts_as_check_does() {
    let shop = shop();
    let test =
        "import requests\ndef test_missing(): requests.get('http://orders:8080/a-mistake')\n";
    shop.write("payments/tests/test_missing.py", test);
    shop.write(
        "shipping/src/queue.py",
        "from kafka import KafkaProducer\nKafkaProducer().send('unheard')\n",
    );
    let answer = shop.call("check", json!({}));
    assert_eq!(rows(&answer, "severity kind"), ["note no-listener", "note no-route"]);
    assert_eq!(shop.call("overview", json!({}))["drift"], 2);
}

#[test]
fn a_filtered_check_counts_the_senders_that_it_kept() {
    let shop = broken_shop();
    let counts = |filter| {
        let answer = shop.call("check", json!({"filter": filter}));
        ["errors", "senders", "verified"].map(|key| answer[key].as_u64().unwrap())
    };
    let in_file =
        shop.call("find", json!({"kind": "client", "filter": {"file": API}}))["total"].clone();
    let in_file = in_file.as_u64().unwrap();
    assert_eq!(counts(json!({"file": API})), [2, in_file, in_file - 2]);
    assert!(counts(json!({}))[1] > in_file);
    assert_eq!(shop.call("overview", json!({}))["drift_errors"], 2);
}

#[test]
fn a_test_that_expects_a_refusal_is_no_drift() {
    let shop = shop();
    let test = "import requests
def test_refusals():
    answer = requests.put('http://orders:8080/orders/1')
    assert answer.status_code == 405
    requests.get('http://orders:8080/a-mistake')
    answer = requests.get('http://orders:8080/not-there')
    assert answer.status_code == HTTPStatus.NOT_FOUND
";
    shop.write("payments/tests/test_refusals.py", test);
    assert_eq!(rows(&shop.call("check", json!({})), "subject/name"), ["GET /a-mistake"]);
}

#[test]
fn a_service_with_something_unread_cannot_prove_that_a_route_is_missing() {
    let errors = |path: &str, text: &str| {
        let shop = broken_shop();
        shop.write(path, text);
        let answer = shop.call("check", json!({}));
        assert_eq!(answer["errors"], shop.call("overview", json!({}))["drift_errors"]);
        rows(&answer, "severity other_service")
    };
    let (proven, unproven) = (["error catalog", "error orders"], ["error orders", "note catalog"]);
    assert_eq!(errors("catalog/more.nim", "discard"), unproven);
    assert_eq!(
        errors("catalog/more.go", "package main\nimport \"goji.io\"\nvar _ = goji.NewMux()"),
        unproven
    );
    assert_eq!(
        errors("catalog/more.go", "package main\nimport \"github.com/nsqio/go-nsq\""),
        proven
    );
    assert_eq!(errors("shipping/more.nim", "discard"), proven);
}
