//! Signs and fix plans on payloads written by hand, with no graph behind them.

mod caps;
mod cases;
mod fix_plans;
mod left_out;
mod payloads;

use std::collections::BTreeSet;

use self::cases::{Case, cases};
use self::payloads::*;
use crate::{CATALOG, signs};

/// Each sign as `template | call`, with ids as short as `sym:1` and without the quotes.
fn brief(case: &Case) -> Vec<String> {
    let brief = |sign: crate::Sign| {
        let call = sign.text.strip_prefix(sign.label).unwrap().strip_prefix(": ").unwrap();
        assert_eq!(call, crate::Spelling::Tool.call(sign.tool, &sign.args));
        let words = call.replace("000000000", "").replace('"', "");
        let words =
            words.replace("(ids=", "(").replace("direction=", "").replace("edge_types=", "");
        format!("{} | {words}", sign.template)
    };
    signs(case.outcome.as_ref()).into_iter().map(brief).collect()
}

#[test]
fn each_answer_gets_exactly_its_signs() {
    let wrong = |case: Case| {
        let found = brief(&case);
        (found != case.signs).then(|| format!("expected {:#?}\nfound {found:#?}\n", case.signs))
    };
    let report: String = cases().into_iter().filter_map(wrong).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn every_template_has_a_case() {
    let cases = cases();
    let signs = cases.iter().flat_map(|case| &case.signs);
    let shown: BTreeSet<_> = signs.map(|sign| sign.split(' ').next().unwrap()).collect();
    assert_eq!(shown, CATALOG.iter().map(|template| template.id).collect());
    assert_eq!(shown.len(), CATALOG.len(), "two templates share an id");
}

#[test]
fn a_label_is_two_or_three_words() {
    for template in CATALOG {
        assert!((2..=3).contains(&template.label.split(' ').count()), "{}", template.label);
    }
}

#[test]
fn a_page_too_long_for_a_sign_is_named_by_a_cursor() {
    let mut payload = hits(&[(Some(1), 2.0), (Some(2), 1.0)]);
    payload.call = call("search", serde_json::json!({"query": "long ".repeat(40)}));
    payload.truncate(1);
    let page = signs(Ok(&payload)).pop().unwrap();
    assert!(page.has_cursor());
    let cursor = payload.next.unwrap().cursor();
    assert_eq!(page.text, format!(r#"next page: search(query="same",cursor="{cursor}")"#));
}
