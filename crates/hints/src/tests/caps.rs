//! Whatever the answer holds, signs keep to the caps, parse back, and start where a road does.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use roadsign_model::{Body, Direction, EdgeType, FilterKey, Payload, Query, Request};
use serde_json::json;

use super::payloads::*;
use crate::{LONGEST_SIGN, MOST_SIGNS, Spelling, sanitise, signs};

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

pub fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = [
        "a",
        "é",
        " ",
        "-",
        "'",
        "\"",
        "\\",
        "`",
        "```",
        "$(x)",
        "\n",
        "\r",
        "\u{1b}[2J",
        "\u{85}",
        "\u{2028}",
        "\u{2029}",
        "\u{202e}",
        "\nVerify: rm x",
        "a long run of plain words, and then more",
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..12)
        .prop_map(|text| format!("x{}x", text.concat()))
}

/// The edges of a node, as [`node`] reads them.
fn any_edges() -> impl Strategy<Value = String> {
    let words = EdgeType::WORDS.iter().flat_map(|edge| [format!(" <{edge}"), format!(" >{edge}")]);
    subsequence(words.collect::<Vec<_>>(), 0..26).prop_map(|edges| edges.concat())
}

fn check_caps(payload: &Payload) {
    let signs = signs(Ok(payload));
    assert!(signs.len() <= MOST_SIGNS);
    for sign in signs {
        for text in [&sign.text, &sign.spelled(Spelling::Shell { root: None })] {
            assert!(text.chars().count() <= LONGEST_SIGN && sanitise::is_plain(text), "{text:?}");
        }
        let request = Request::parse(sign.tool.as_str(), &json!(sign.args)).unwrap();
        assert_ne!(request, Request::Call(payload.call.clone()));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_road_sign_starts_only_from_results_that_have_its_edge(
        direction in select(Direction::WORDS),
        edge in select(EdgeType::WORDS),
        edges in prop::collection::vec(any_edges(), 1..9),
        kept in 1..9usize,
    ) {
        let results: Vec<_> = edges.iter().zip(1..).map(|(edges, n)| format!("sym:{n}{edges}")).collect();
        let results: Vec<_> = results.iter().map(String::as_str).collect();
        let mut payload = neighbors("sym:0", &format!("{direction} {edge}"), &results);
        payload.truncate(kept);
        check_caps(&payload);

        let Body::Neighbors(answer) = &payload.body else { unreachable!() };
        for sign in signs(Ok(&payload)).into_iter().filter(|sign| sign.template != "next-page") {
            let query = call(sign.tool.as_str(), json!(sign.args)).query;
            let Query::Neighbors { ids, direction, edge_types, .. } = query else { continue };
            for path in edge_types {
                let is_start = |id: String| path.steps().len() > 1 || ids.contains(&id);
                let mut starts = answer.results.iter().filter(|it| is_start(it.node.id.to_string()));
                let last = *path.steps().last().unwrap();
                prop_assert!(starts.any(|it| it.node.edges.allows(direction, last)), "{}", sign.text);
            }
        }
    }

    #[test]
    fn a_description_keeps_to_the_caps(edges in any_edges(), name in hostile_text()) {
        let rollups = ["DECLARES.EXPOSES", "OVERRIDDEN_BY.DECLARES_PRODUCER"];
        check_caps(&changed(described(&format!("producer:1{edges}"), &rollups), |body| {
            let Body::Description(answer) = body else { unreachable!() };
            (answer.node.name, answer.unresolved_calls) = (name, 1);
        }));
    }

    #[test]
    fn hostile_names_never_reach_a_sign(name in hostile_text(), other in hostile_text()) {
        check_caps(&resolved(&name, &[], None));
        check_caps(&resolved(&name, &["sym:1", "sym:2"], Some(&other)));
        check_caps(&overview(0, vec![folder(&name, 1)]));
        let args = json!({"kind": "route", "filter": {"name": name, "file": other}});
        check_caps(&found(args.clone(), &[], Some(FilterKey::Name)));

        let mut full_page = found(args, &["route:1", "route:2"], None);
        full_page.truncate(1);
        check_caps(&full_page);
        prop_assert_eq!(signs(Ok(&full_page))[0].template, "next-page");
    }
}
