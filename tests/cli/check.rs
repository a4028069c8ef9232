//! `check`: its plans, exit status, baseline and SARIF.

use serde_json::{Value, json};

use super::{drifted_shop, transcript};

#[test]
fn drift_gives_plans_and_exit_status_one() {
    let shop = drifted_shop();
    insta::assert_snapshot!(transcript(&shop, "check"));
    for args in [
        &["check"][..],
        &["check", "--json"],
        &["call", "check", "{}"],
        &["check", "--format", "sarif"],
    ] {
        assert_eq!(shop.run(args).status.code(), Some(1), "{args:?}");
    }
    let plan = &shop.call("check", json!({}))["results"][0]["fix_plan"];
    assert!(plan.as_str().unwrap().ends_with("but the Verify call."), "{plan}");
}

#[test]
fn accepted_findings_pass_and_new_ones_do_not() {
    let shop = drifted_shop();
    assert!(shop.stdout(&["check", "--accept"]).contains("2 accepted"));
    assert!(!shop.stdout(&["check"]).contains("Diagnose"));

    shop.write(
        "payments/more.py",
        "import requests\nrequests.patch('http://orders:8080/orders')\n",
    );
    assert_eq!(shop.run(&["check"]).status.code(), Some(1));
}

#[test]
fn sarif_has_a_rule_a_level_and_a_place_for_each_finding() {
    let shop = drifted_shop();
    std::fs::rename(shop.root().join("payments/audit.py"), shop.root().join("payments/é a.py"))
        .unwrap();
    let log: Value =
        serde_json::from_slice(&shop.run(&["check", "--format", "sarif"]).stdout).unwrap();
    assert_eq!(log["version"], "2.1.0");
    let (rules, results) = (&log["runs"][0]["tool"]["driver"]["rules"], &log["runs"][0]["results"]);
    let brief = |result: &Value| {
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        let place = &result["locations"][0]["physicalLocation"];
        json!([
            result["ruleId"],
            result["level"],
            place["artifactLocation"]["uri"],
            place["region"]["startLine"]
        ])
    };
    assert_eq!(
        results.as_array().unwrap().iter().map(brief).collect::<Vec<_>>(),
        [
            json!(["no-route", "error", "payments/%C3%A9%20a.py", 4]),
            json!(["wrong-verb", "error", "payments/%C3%A9%20a.py", 7])
        ]
    );
}

#[test]
fn sarif_is_as_github_reads_it() {
    let shop = drifted_shop();
    std::fs::create_dir(shop.root().join("../.git")).unwrap();
    let log = |shop: &crate::support::Project| -> Value {
        serde_json::from_slice(&shop.run(&["check", "--format", "sarif"]).stdout).unwrap()
    };
    let first = log(&shop);
    for rule in first["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string());
    }
    let result = &first["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "project/payments/audit.py");
    let text = std::fs::read_to_string(shop.root().join("payments/audit.py")).unwrap();
    let end = text.lines().nth(3).unwrap().len() + 1;
    assert_eq!(
        place["region"],
        json!({"startLine": 4, "endLine": 4, "startColumn": 5, "endColumn": end})
    );

    shop.write("payments/audit.py", format!("# Moved down.\r\n{}", text.replace('\n', "\r\n")));
    let hash = |result: &Value| result["partialFingerprints"]["primaryLocationLineHash"].clone();
    assert!(hash(result).as_str().unwrap().ends_with(":1"));
    assert_eq!(hash(&log(&shop)["runs"][0]["results"][0]), hash(result));
    assert_ne!(hash(&first["runs"][0]["results"][1]), hash(result));
}
