//! Tells a test that asks for a missing route on purpose from one that has drifted.

use roadsign_model::{Direction, EdgeType, Node, NodeKind};

use crate::graph::Graph;
use crate::walk::OWNS;

/// How many lines after a request its assertion is looked for.
const REACH: u32 = 8;
/// How "not found" and "method not allowed" are written, in lower case and with no underscores.
const REFUSALS: [&str; 2] = ["notfound", "notallowed"];

/// Whether this is a test's request that expects 404 or 405, before it sends another.
pub fn is_expected(graph: &Graph, sender: &Node) -> bool {
    if !sender.test || sender.id.kind() != NodeKind::Client {
        return false;
    }
    let owner = graph.edges(sender.id, Direction::In, &OWNS).next();
    let Some(owner) = owner.and_then(|(owner, _)| graph.node(owner)) else { return false };
    let others = graph.edges(owner.id, Direction::Out, &[EdgeType::DeclaresClient]);
    let lines: Vec<u32> = others.map(|(_, edge)| edge.line).collect();
    let next = lines.iter().filter(|&&line| line > sender.end_line).min();
    let last =
        (sender.end_line + REACH).min(owner.end_line).min(next.map_or(u32::MAX, |it| it - 1));
    let text = graph.text(sender.id.file());
    // `with raises(NotFound):` and `assertStatus(404,` open on the line before.
    let before = text.line(sender.line.saturating_sub(1));
    let opens = before.ends_with([':', '(', ',', '{']) && is_refusal(before);
    opens || (sender.line..=last.max(sender.end_line)).any(|line| is_refusal(text.line(line)))
}

fn is_refusal(line: &str) -> bool {
    let plain = line.to_ascii_lowercase().replace('_', "");
    // A number in a path, as in `/orders/404`, is no status.
    let is_status = |(at, status): (usize, &str)| {
        let (before, after) = (&plain[..at], &plain[at + status.len()..]);
        !before.ends_with(|it: char| it.is_ascii_digit() || it == '/')
            && !after.starts_with(|it: char| it.is_ascii_digit())
    };
    let is_denied =
        ["notequal", "not.to", "assertne", "assert not"].iter().any(|it| plain.contains(it));
    let has_status = ["404", "405"].iter().any(|status| plain.match_indices(status).any(is_status));
    !is_denied && (has_status || REFUSALS.iter().any(|word| plain.contains(word)))
}

#[cfg(test)]
mod tests {
    use super::is_refusal;

    #[test]
    fn a_status_is_known_by_number_or_name() {
        for line in [
            "self.assertEqual(r.status_code, 405)",
            ".expect(404)",
            "assert.Equal(t, http.StatusNotFound, rec.Code)",
            ".andExpect(status().isMethodNotAllowed());",
            "assert r.status_code == status.HTTP_404_NOT_FOUND",
        ] {
            assert!(is_refusal(line), "{line}");
        }
        for line in ["get('/orders/404')", "total = 14045", "assertNotEqual(r.status_code, 404)"] {
            assert!(!is_refusal(line), "{line}");
        }
    }
}
