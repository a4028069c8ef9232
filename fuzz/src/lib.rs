//! What the front ends' fuzz targets share: any text must give sound facts that can be linked.

use std::cell::RefCell;

use roadsign_extract::{Extractor, FileClass, classify};
use roadsign_facts::{DeclId, DeclKind, Expr, FileFacts, Flags, ScopeId};
use roadsign_link::{Evaluator, FactSource, FileId, Layout, SourceFile, link_file};
use roadsign_model::FileKey;

thread_local! {
    static EXTRACTOR: RefCell<Extractor> = RefCell::default();
}

struct OneFile(FileFacts);

impl FactSource for OneFile {
    fn facts(&self, _: FileId) -> Option<&FileFacts> {
        Some(&self.0)
    }
}

/// Extracts `bytes` as the file `path`, checks the facts and links them.
pub fn source(path: &str, bytes: &[u8]) {
    let FileClass::Source(dialect) = classify(path) else { panic!("{path} is no source file") };
    let text = String::from_utf8_lossy(bytes);
    let Ok(facts) = EXTRACTOR.with_borrow_mut(|extractor| extractor.source(dialect, &text)) else {
        return;
    };
    check_exprs(&facts);
    check_decls(&facts, text.matches('\n').count() as u32 + 1);
    let (language, header) = (facts.language, facts.header.clone());
    let file = SourceFile { path: path.into(), key: FileKey(1), language, header };
    let (layout, facts) = (Layout::new(vec![file], &[]), OneFile(facts));
    link_file(&mut Evaluator::new(&layout, &facts), FileId(0), &[]);
}

fn check_exprs(facts: &FileFacts) {
    assert_eq!(facts.exprs.len(), facts.lines.len());
    assert!(facts.end_lines.is_sorted() && facts.owners.is_sorted());
    for (id, expr) in facts.all_exprs().skip(1) {
        let (operands, list) = expr.operands();
        assert!(operands.iter().chain(facts.list(list)).all(|&operand| operand < id), "{expr:?}");
        assert!(facts.symbol(facts.owner(id)).is_some());
        if let Expr::Name(_, scope) = expr {
            assert_eq!(facts.scopes_from(scope).last(), Some(ScopeId::MODULE));
        }
    }
}

fn check_decls(facts: &FileFacts, lines: u32) {
    for (id, decl) in facts.all_decls().filter(|&(id, _)| id != DeclId::MODULE) {
        assert!(decl.unit as usize <= facts.outline.bodies.len());
        assert!(decl.kind != DeclKind::Import || (decl.detail as usize) < facts.imports.len());
        let Some(symbol) = facts.symbol(id) else {
            assert!(!decl.flags.contains(Flags::SYMBOL), "{decl:?}");
            continue;
        };
        assert!(symbol.owner < id && facts.symbol(symbol.owner).is_some(), "{decl:?}");
        let order =
            [1, symbol.first_line, symbol.line, symbol.signature_end, symbol.end_line, lines];
        assert!(order.is_sorted(), "{symbol:?}");
    }
    let mut keys: Vec<_> = facts.symbols.iter().map(|symbol| symbol.key).collect();
    keys.sort_unstable();
    assert!(keys.windows(2).all(|pair| pair[0] != pair[1]));
}
