//! What holds for every language: limits, recovery, keys, units and docs.

use roadsign_extract::{Dialect, Extractor, Refusal};
use roadsign_facts::{Expr, FileFacts, SymbolInfo};
use roadsign_model::Lines;

use crate::render::{facts, outline};

fn symbol(facts: &FileFacts, name: &str) -> SymbolInfo {
    let found =
        facts.all_decls().find(|&(id, _)| facts.name(id) == name && facts.symbol(id).is_some());
    *found
        .and_then(|(id, _)| facts.symbol(id))
        .unwrap_or_else(|| panic!("no {name} in {:#?}", outline(facts)))
}

/// Each language's way to put an expression in a file.
const FRAMES: [(Dialect, &str, &str); 9] = [
    (Dialect::Python, "x = ", ""),
    (Dialect::TypeScript, "let x = ", ""),
    (Dialect::Java, "class A { int x = ", "; }"),
    (Dialect::Go, "package a\nvar x = ", "\n"),
    (Dialect::Rust, "const X: u8 = ", ";"),
    (Dialect::CSharp, "class A { int x = ", "; }"),
    (Dialect::Kotlin, "val x = ", "\n"),
    (Dialect::Php, "<?php $x = ", ";"),
    (Dialect::Ruby, "x = ", "\n"),
];

#[test]
fn deep_nesting_is_refused_and_the_next_file_is_read() {
    let mut extractor = Extractor::new();
    for (dialect, before, after) in FRAMES {
        let deep = format!("{before}{}1{}{after}", "(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(extractor.source(dialect, &deep).err(), Some(Refusal::TooDeep), "{dialect:?}");
        assert!(extractor.source(dialect, &format!("{before}1{after}")).is_ok());
    }
}

#[test]
fn long_chains_keep_every_call() {
    for (dialect, before, after) in FRAMES {
        for link in [" + f()", if dialect == Dialect::Php { "->f()" } else { ".f()" }] {
            let source = format!("{before}A{}{after}", link.repeat(4000));
            let facts =
                Extractor::new().source(dialect, &source).expect("a chain is within the limit");
            let calls = facts.exprs.iter().filter(|expr| matches!(expr, Expr::Call(..)));
            assert_eq!(calls.count(), 4000, "{dialect:?} {link}");
        }
    }
}

#[test]
fn broken_code_keeps_its_declarations() {
    for (path, source) in [
        ("a.py", "class Cart:\n    def total(self, (:\n        return 1\n\ndef after(): pass\n"),
        ("a.ts", "export class Cart {\n  total() {\n    if (a {\n}\nexport function after() {}\n"),
        ("A.java", "class Cart {\n  int total() { return 1 + ; }\n  void after() {}\n"),
        ("a.go", "package a\ntype Cart struct {}\nfunc total( {\n}\nfunc after() {}\n"),
        ("a.rs", "struct Cart;\nfn total() { let = ( }\nfn after() {}\n"),
        ("A.cs", "class Cart {\n  int Total() { return 1 + ; }\n  void after() {}\n"),
        ("A.kt", "class Cart {\n  fun total() = f(1 + ))\n}\nfun after() {}\n"),
        ("a.php", "<?php\nclass Cart {\n  function total() { if ($a { }\n}\nfunction after() {}\n"),
        ("a.rb", "class Cart\n  def total\n    f(1 +)\n  end\n  def after; end\n"),
    ] {
        let facts = facts(path, source);
        assert!(facts.problems.first().is_some_and(|problem| problem.line.is_some()), "{path}");
        assert!(symbol(&facts, "Cart").line < symbol(&facts, "after").line);
    }
}

#[test]
fn keys_survive_edits_elsewhere() {
    let before = facts("a.ts", "class A { f() {} }\napp.get('/a', () => {})");
    let after = facts(
        "a.ts",
        "function f() {}\nclass A { g() {}\n h() {} f() {} }\napp.get('/b', () => {})\napp.get('/a', () => {})",
    );
    let keys: Vec<_> = after.symbols.iter().map(|symbol| symbol.key).collect();
    assert!(before.symbols.iter().all(|symbol| keys.contains(&symbol.key)));
    assert_eq!(before.symbols.last().map(|it| it.key), keys.last().copied());
}

#[test]
fn an_edit_in_a_body_changes_only_its_hash_unless_it_adds_a_field() {
    let outline = |body: &str| {
        facts("a.py", &format!("class A:\n  def f(self):\n    {body}\n  def g(self): pass")).outline
    };
    let changed = |body: &str| {
        let (old, new) = (outline("a()"), outline(body));
        [old.items != new.items, old.bodies[0] != new.bodies[0], old.bodies[1] != new.bodies[1]]
    };
    assert_eq!(changed("b = 1\n    c()"), [false, true, false]);
    assert_eq!(changed("self.b = 1"), [true, true, false]);
}

#[test]
fn a_new_function_changes_no_other_part_of_the_outline() {
    for (path, before, added, after) in [
        ("a.py", "import os\n", "def new():\n    return 1\n", "X = os.sep\n"),
        (
            "a.ts",
            "import a from 'a';\n",
            "/** New. */\nexport function added() {}\n",
            "export const b = () => a;\n",
        ),
        ("a.ts", "export class A {}\n", "export const added = (a: A) => {\n  return a;\n};\n", ""),
        (
            "a.go",
            "package a\n\ntype A struct{}\n",
            "// New is new.\nfunc New() {\n}\n",
            "func (a A) Run() {}\n",
        ),
        ("a.rs", "use std::fs;\n", "#[inline]\npub fn new() {}\n", "struct A;\n"),
    ] {
        let old = facts(path, &format!("{before}\n{after}")).outline;
        let mut new = facts(path, &format!("{before}\n{added}\n{after}")).outline;
        assert_eq!(new.items.len(), old.items.len() + 1, "{added}");
        new.items.retain(|item| old.items.contains(item));
        new.bodies.retain(|body| old.bodies.contains(body));
        assert_eq!(new, old, "{added}");
    }
}

#[test]
fn a_symbol_has_its_lines_and_its_doc() {
    let source = "class A {\n  int x; // Not a doc.\n  /** Runs.\n   */\n  @Override\n  void run(\n  ) {\n  }\n}";
    let run = symbol(&facts("A.java", source), "run");
    assert_eq!((run.first_line, run.line, run.signature_end, run.end_line), (5, 6, 7, 8));
    assert_eq!(run.doc, Some(Lines { first: 3, last: 4 }));
    let source = "//! The crate.\n/// Runs\n/// fast.\n#[inline]\nfn run() {}";
    assert_eq!(symbol(&facts("a.rs", source), "run").doc, Some(Lines { first: 2, last: 3 }));
    let source = "def run(\n    a,\n):\n    '''Runs.'''\n    pass\n    # Below.\n";
    let run = symbol(&facts("a.py", source), "run");
    assert_eq!(
        (run.signature_end, run.end_line, run.doc),
        (3, 5, Some(Lines { first: 4, last: 4 }))
    );
}

#[test]
fn only_a_notice_at_the_top_marks_a_file_generated() {
    assert!(facts("a.go", "// Code generated by a tool. DO NOT EDIT.\npackage a").generated);
    assert!(facts("a.ts", "// This file is auto-generated\nexport const a = 1").generated);
    assert!(!facts("a.py", "'''Checks generated forms.'''").generated);
    assert!(!facts("a.py", "a = 1\n\n# Generated by the server: do not edit.\nb = 2").generated);
}
