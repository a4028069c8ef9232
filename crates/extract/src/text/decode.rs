//! Turns bytes into text with `\n` line ends.

use std::borrow::Cow;

/// How much of a file decides whether it is text. Git looks as far.
const SAMPLE: usize = 8000;

/// The text of a file, or None where it is binary. It is UTF-8 unless a byte-order mark says
/// otherwise, and each malformed byte becomes U+FFFD. Clean UTF-8 is borrowed.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    decode_checked(bytes).map(|(text, _)| text)
}

/// The same, and whether any byte was malformed.
pub fn decode_checked(bytes: &[u8]) -> Option<(Cow<'_, str>, bool)> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    // A zero or two in a string literal does not make source code binary.
    let allowed = if is_malformed { 0 } else { sample.len() / 200 };
    let is_binary = memchr::memchr_iter(0, sample).count() > allowed;
    (!is_binary).then(|| (with_line_feeds(text), is_malformed))
}

fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes()).peekable();
    if returns.peek().is_none() {
        return text;
    }
    let (mut clean, mut start) = (String::with_capacity(text.len()), 0);
    for at in returns {
        clean.push_str(&text[start..at]);
        start = at + 1;
        if !text[start..].starts_with('\n') {
            clean.push('\n');
        }
    }
    clean.push_str(&text[start..]);
    clean.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "def café():\n    return 1\n";

    #[test]
    fn every_ordinary_saving_gives_the_same_text() {
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let marked = format!("\u{feff}{CLEAN}");
        let savings: [Vec<u8>; 5] = [
            marked.clone().into_bytes(),
            little(&marked.replace('\n', "\r\n")),
            big(&marked),
            CLEAN.replace('\n', "\r\n").into_bytes(),
            CLEAN.replace('\n', "\r").into_bytes(),
        ];
        for bytes in savings {
            assert_eq!(decode(&bytes).as_deref(), Some(CLEAN), "{bytes:?}");
        }
    }

    #[test]
    fn clean_text_is_not_copied() {
        assert!(matches!(decode(CLEAN.as_bytes()), Some(Cow::Borrowed(CLEAN))));
    }

    #[test]
    fn binary_files_have_no_text() {
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10"), None);
        assert_eq!(decode(&[0; 64]), None);
    }

    #[test]
    fn one_zero_in_source_is_still_text() {
        let source = format!("{}SEPARATOR = '\0'\n", CLEAN.repeat(20));
        assert_eq!(decode(source.as_bytes()).as_deref(), Some(source.as_str()));
    }
}
