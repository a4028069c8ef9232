//! Names the programming language of a file that has no front end.

/// Each language, with its extensions. One that several languages share goes to the commonest.
/// Shell, SQL and build scripts are left out: nearly every project has some, and they hold no routes.
const LANGUAGES: &[(&str, &str)] = &[
    ("Ada", "adb ads"),
    ("Apex", "trigger"),
    ("Astro", "astro"),
    ("C", "c h"),
    ("C++", "cc cpp cxx hh hpp hxx cu"),
    ("Clojure", "clj cljs cljc"),
    ("COBOL", "cbl cob cobol cpy"),
    ("CoffeeScript", "coffee"),
    ("Crystal", "cr"),
    ("Cython", "pyx pxd"),
    ("Dart", "dart"),
    ("Elixir", "ex exs"),
    ("Elm", "elm"),
    ("Erlang", "erl hrl"),
    ("F#", "fs fsi fsx"),
    ("Fortran", "f f77 f90 f95 f03 for"),
    ("GDScript", "gd"),
    ("Gleam", "gleam"),
    ("Groovy", "groovy"),
    ("Haskell", "hs lhs"),
    ("Haxe", "hx"),
    ("Julia", "jl"),
    ("Lisp", "lisp el scm rkt"),
    ("Lua", "lua"),
    ("Nim", "nim"),
    ("Objective-C", "m mm"),
    ("OCaml", "ml mli"),
    ("Pascal", "pas dpr"),
    ("Perl", "pl pm"),
    ("PureScript", "purs"),
    ("R", "r"),
    ("Razor", "cshtml razor"),
    ("ReScript", "res"),
    ("Scala", "scala"),
    ("Solidity", "sol"),
    ("Swift", "swift"),
    ("Tcl", "tcl"),
    ("Visual Basic", "vb bas"),
    ("Zig", "zig"),
];

/// The language of the file at `path`, if it is source that no front end reads.
pub fn unread_language(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    let has = |extensions: &str| extensions.split(' ').any(|it| it.eq_ignore_ascii_case(extension));
    LANGUAGES.iter().find(|(_, extensions)| has(extensions)).map(|&(language, _)| language)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FileClass, classify};

    #[test]
    fn a_language_is_known_by_its_extension_until_it_has_a_front_end() {
        assert_eq!(unread_language("ledger/POST.CBL"), Some("COBOL"));
        assert_eq!(unread_language("notes.md"), None);
        for extension in LANGUAGES.iter().flat_map(|(_, extensions)| extensions.split(' ')) {
            assert_eq!(classify(&format!("a.{extension}")), FileClass::Text, "{extension}");
        }
    }
}
