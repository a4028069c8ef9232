//! Pins a finding in its file, as code-scanning services want it.

use roadsign_model::{Anchor, Node};

use crate::text::Text;

/// GitHub hashes this many characters from a line's start, blanks aside, as digits of this base.
const WINDOW: usize = 100;
const BASE: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

pub fn of(text: &Text, node: &Node) -> Anchor {
    let width = |text: &str| text.encode_utf16().count() as u32;
    let first = text.line(node.line);
    let hash = window(text, node.line)
        .fold(0, |hash: u64, unit| hash.wrapping_mul(BASE).wrapping_add(unit.into()));
    let alike = (1..=node.line).filter(|&line| window(text, line).eq(window(text, node.line)));
    Anchor {
        start_column: width(first) - width(first.trim_start()) + 1,
        end_column: width(text.line(node.end_line)) + 1,
        line_hash: format!("{hash:x}:{}", alike.count()),
    }
}

fn window(text: &Text, line: u32) -> impl Iterator<Item = u16> {
    let units = text.starting_at(line).encode_utf16().filter(|unit| ![0x20, 0x09].contains(unit));
    units.chain([END_OF_FILE]).chain(std::iter::repeat(0)).take(WINDOW)
}
