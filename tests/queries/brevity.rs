//! A trace and an impact are short, spend their room on what matters, and keep the rest reachable.

use serde_json::json;

use super::rows;
use crate::support::Project;

/// A handler with many helpers, whose one request lies deep.
fn busy() -> Project {
    let helpers: String =
        (0..60).map(|n| format!("def tidy_number_{n}(value):\n    return value\n")).collect();
    let calls: String = (0..60).map(|n| format!("    tidy_number_{n}(order)\n")).collect();
    let source = format!(
        "import requests, orm\nclass Refused(Exception): ...\nclass Mailer:\n    def deliver(self): ...\n{helpers}\
         def charge():\n    requests.post('https://bank.example/charges')\ndef settle():\n    charge()\n\
         def store(order):\n    orm.session().save(order)\ndef finish(order, mailer):\n    settle()\n    store(order)\n    \
         mailer.deliver()\ndef place(order):\n{calls}    finish(order, order.mailer)\n    raise Refused()\n"
    );
    Project::new([("orders.py", source)])
}

#[test]
fn a_trace_keeps_its_effects_folds_the_rest_and_says_where_it_is_lost() {
    let project = busy();
    let text = project.stdout(&["trace", "place"]);
    for wanted in [
        "POST /charges",
        "[effect]: orm.session().save(order)",
        "[trail lost]: mailer.deliver()",
        "folded: 1 helper",
    ] {
        assert!(text.contains(wanted), "{wanted}: {text}");
    }
    assert!(text.len() < 2700 && !text.contains("Refused"), "{text}");
    let whole = rows(&project.call("trace", json!({"from": "place", "budget": 100_000})), "name");
    assert!(["Refused", "tidy_number_59"].iter().all(|name| whole.contains(&name.to_string())));
}

#[test]
fn an_impact_sums_tests_up_by_file_and_a_large_budget_holds_everything() {
    let tests: String = (0..700).map(|n| format!("def test_case_{n}():\n    run()\n")).collect();
    let project = Project::new([
        ("mill.py", "def spin(): ...\ndef run():\n    spin()\n".to_owned()),
        ("test_mill.py", format!("from mill import run\n{tests}")),
        (
            "test_more.py",
            "from test_mill import test_case_699\ndef test_again():\n    test_case_699()\n"
                .to_owned(),
        ),
    ]);
    let text = project.stdout(&["impact", "spin"]);
    assert!(
        text.contains("mill.py:3 run") && text.contains("test_mill.py [700]") && text.len() < 2500,
        "{text}"
    );
    let whole = project.call("impact", json!({"ids": ["spin"], "budget": 1_000_000}));
    assert_eq!(whole["results"].as_array().unwrap().len(), 702);
}

#[test]
fn a_shortened_path_names_one_file() {
    let folder = "packages/storefront/src/components";
    let project = Project::new([
        (
            format!("{folder}/cart/index.ts"),
            "export function add() { total(); }\nfunction total() {}\n",
        ),
        (format!("{folder}/menu/index.ts"), "export function open() {}\n"),
    ]);
    let text = project.stdout(&["trace", "add"]);
    assert!(text.contains("\n cart/index.ts:2 total"), "{text}");
    assert_eq!(
        rows(&project.call("resolve", json!({"identifier": "cart/index.ts:2"})), "name"),
        ["total"]
    );
}

#[test]
fn the_central_symbols_are_the_domains() {
    let users = (0..8).map(|n| {
        let order = if n < 4 { "new Order().total();" } else { "" };
        let imports = "import { cn } from '../utils/cn';\nimport { Button } from '../ui/button';\nimport { Order } from '../order';";
        (format!("pages/p{n}.ts"), format!("{imports}\nexport function page{n}() {{ cn(); Button(); {order} }}\n"))
    });
    let shared = [
        ("utils/cn.ts", "export function cn() {}"),
        ("ui/button.ts", "export function Button() {}"),
        ("order.ts", "export class Order { total() {} }"),
    ];
    let project =
        Project::new(users.chain(shared.map(|(path, text)| (path.to_owned(), text.to_owned()))));
    let sections = rows(&project.call("overview", json!({})), "section name");
    assert_eq!(sections.iter().find(|row| row.starts_with("central")).unwrap(), "central Order");
}
