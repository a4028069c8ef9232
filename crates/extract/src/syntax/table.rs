//! A grammar whose parse table is unpacked.
//!
//! A published grammar packs most states into lists, which the parser searches at every step. With
//! a row for each state it makes the same trees a tenth faster, for a few megabytes.

use tree_sitter::Language;
use tree_sitter::ffi::TSLanguage;

unsafe extern "C" {
    fn roadsign_table_length(language: *const TSLanguage) -> usize;
    fn roadsign_with_table(language: *const TSLanguage, table: *mut u16) -> *const TSLanguage;
}

/// An unpacked copy of `language`, which is never freed.
pub(super) fn unpacked(language: &Language) -> Language {
    let packed = language.clone().into_raw();
    // SAFETY: a compiled grammar is static, and the table has the length asked for and is leaked.
    unsafe {
        let table = vec![0_u16; roadsign_table_length(packed)].leak();
        let copy = roadsign_with_table(packed, table.as_mut_ptr());
        Language::from_raw(if copy.is_null() { packed } else { copy })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_of_every_grammar_stays_the_same() {
        let languages = [
            tree_sitter_c_sharp::LANGUAGE,
            tree_sitter_go::LANGUAGE,
            tree_sitter_java::LANGUAGE,
            tree_sitter_javascript::LANGUAGE,
            tree_sitter_kotlin_sg::LANGUAGE,
            tree_sitter_php::LANGUAGE_PHP,
            tree_sitter_python::LANGUAGE,
            tree_sitter_ruby::LANGUAGE,
            tree_sitter_rust::LANGUAGE,
            tree_sitter_typescript::LANGUAGE_TSX,
            tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        ];
        for packed in languages.map(Language::from) {
            let copy = unpacked(&packed);
            assert_ne!(copy, packed);
            for state in 0..packed.parse_state_count() as u16 {
                let steps = |language: &Language| {
                    let symbols = language.lookahead_iterator(state).unwrap();
                    let mut steps: Vec<_> =
                        symbols.map(|it| (it, language.next_state(state, it))).collect();
                    steps.sort_unstable();
                    steps
                };
                assert_eq!(steps(&copy), steps(&packed), "state {state}");
            }
        }
    }
}
