use std::fs;

use serde_json::{Value, json};

use super::{committed, edit, git, rows, shop};
use crate::support::Project;

fn impact_of(project: &Project, diff: &str) -> Value {
    project.call("impact", json!({"diff": diff}))
}

fn related(answer: &Value, relation: &str) -> Vec<String> {
    let prefix = format!("{relation} ");
    let rows = rows(answer, "relation name");
    rows.iter().filter_map(|row| row.strip_prefix(&prefix)).map(str::to_owned).collect()
}

#[test]
fn a_change_reaches_callers_routes_other_services_and_tests() {
    let answer = shop().call("impact", json!({"ids": ["Pricing.total"]}));
    assert_eq!(
        rows(&answer, "relation distance name dispatch"),
        [
            "caller 1 place",
            "caller 2 create true",
            "caller 3 placeOrder",
            "caller 4 buy",
            "caller 5 BuyButton",
            "caller 6 Storefront",
            "route 2 POST /orders",
            "client 3 POST /api/orders",
            "test 1 bulkOrdersCostLess",
        ]
    );
    assert_eq!(answer["services"], json!(["orders", "web"]));
}

#[test]
fn a_route_knows_the_tests_that_send_to_it() {
    let answer = shop().call("impact", json!({"ids": ["CardNetwork.capture"]}));
    assert!(related(&answer, "test").contains(&"test_a_charge_needs_a_body".into()), "{answer}");
}

#[test]
fn an_interface_affects_its_implementations() {
    let answer = shop().call("impact", json!({"ids": ["Ledger"], "depth": 1}));
    assert_eq!(related(&answer, "subtype"), ["Warehouse", "Available", "Reserve"]);
    assert_eq!(answer["doubts"], json!([{"doubt": "unfinished", "depth": 1}]));
}

#[test]
fn a_type_that_mentions_the_change_does_not_pass_it_on() {
    let code =
        "def f(): ...\nclass Table:\n    f()\n    def m(self): ...\ndef use():\n    Table()\n";
    let answer = Project::new([("a.py", code)]).call("impact", json!({"ids": ["f"]}));
    assert_eq!(rows(&answer, "name"), ["Table"]);
}

#[test]
fn a_diff_starts_from_the_innermost_changed_symbols() {
    let shop = committed(shop());
    assert_eq!(impact_of(&shop, "worktree")["total"], 0);
    edit(&shop, "shipping/src/rates.rs", "50 * self", "60 * self");
    edit(&shop, "gateway/nginx.conf", "listen 80", "listen 81");
    let answer = impact_of(&shop, "worktree");
    assert_eq!(related(&answer, "changed"), ["postage"]);
    assert_eq!(related(&answer, "route"), ["GET /quotes/{order_id}"]);
    assert_eq!(answer["doubts"][0]["files"], json!(["gateway/nginx.conf"]));

    assert_eq!(impact_of(&shop, "staged")["total"], 0);
    git(&shop, &["add", "-A"]);
    assert_eq!(impact_of(&shop, "staged")["results"], answer["results"]);
    git(&shop, &["commit", "-qm", "Second"]);
    assert_eq!(impact_of(&shop, "HEAD~1..HEAD")["results"], answer["results"]);
}

#[test]
fn a_deleted_line_changes_the_symbol_that_held_it() {
    let shop = committed(shop());
    edit(
        &shop,
        "payments/payments/charges.py",
        "    network.capture(charge.id, charge.total_cents)\n",
        "",
    );
    assert_eq!(related(&impact_of(&shop, "worktree"), "changed"), ["create_charge"]);
}

#[test]
fn a_renamed_symbol_breaks_the_sites_that_still_name_it() {
    let shop = committed(shop());
    edit(&shop, "payments/payments/cards.py", "def reverse", "def undo");
    edit(&shop, "web/src/api/shop.ts", "function cancelOrder", "function dropOrder");
    let answer = impact_of(&shop, "worktree");
    assert_eq!(
        rows(&json!({"results": answer["removed"]}), "name"),
        ["CardNetwork.reverse", "cancelOrder"]
    );
    let broken = related(&answer, "broken");
    assert!(broken.contains(&"refund_charge".into()) && broken.contains(&"buy".into()), "{answer}");
    assert!(related(&answer, "caller").contains(&"refund".into()));
}

#[test]
fn a_deleted_or_moved_file_breaks_its_importers() {
    let project = committed(Project::new([
        ("shop/__init__.py", ""),
        ("shop/prices.py", "def total(): ...\n"),
        ("app.py", "from shop.prices import total\ndef pay():\n    total()\n"),
        ("money.ts", "export function round() {}\n"),
        ("page.ts", "import { round } from './money';\nexport function show() {\n  round();\n}\n"),
    ]));
    fs::remove_file(project.root().join("shop/prices.py")).unwrap();
    git(&project, &["mv", "money.ts", "cents.ts"]);
    let answer = impact_of(&project, "worktree");
    let broken = related(&answer, "broken");
    assert!(broken.contains(&"pay".into()) && broken.contains(&"show".into()), "{answer}");
}

#[test]
fn a_removed_constant_breaks_its_users_but_not_those_of_a_namesake() {
    let project = committed(Project::new([
        ("limits.py", "LIMIT = 1\nOTHER = 2\n"),
        ("uses.py", "import limits\ndef check():\n    return limits.LIMIT\n"),
        ("own.py", "import limits\nLIMIT = 3\ndef check_own():\n    return LIMIT\n"),
    ]));
    edit(&project, "limits.py", "LIMIT = 1\n", "");
    assert_eq!(rows(&impact_of(&project, "worktree"), "relation name at"), ["broken check 3"]);
}

#[test]
fn a_renamed_or_deleted_route_breaks_its_senders_in_other_services() {
    let shop = committed(shop());
    edit(&shop, "payments/payments/charges.py", "{order_id}/refund", "{order_id}/reversal");
    let controller = "orders/src/main/java/shop/orders/OrderController.java";
    edit(&shop, controller, "    @DeleteMapping(\"/{id}\")\n", "");
    let answer = impact_of(&shop, "worktree");
    assert_eq!(related(&answer, "broken"), ["POST /v1/charges/{}/refund", "DELETE /api/orders/{}"]);
    assert!(related(&answer, "caller").contains(&"cancelOrder".into()), "{answer}");
}

#[test]
fn a_diff_that_git_cannot_give_is_an_error() {
    assert_eq!(impact_of(&committed(shop()), "no-such-branch..HEAD")["error"]["code"], "git");
}
