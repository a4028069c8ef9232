//! Imports of every name of a module: `export *`, `from a import *`, `use a::*`.
//!
//! A module that passes on the names of hundreds of others has as many importers, and each would
//! try them all for each name. So such a module gets one table, which all evaluators share: the
//! wildcards that each name can come through. An evaluator of its own makes the table, and what
//! that read is kept apart, so a table's users need record only that they used it.

use std::rc::Rc;
use std::sync::OnceLock;

use roadsign_facts::{FileFacts, Import, Imported, NameKey, ScopeId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::reads::Part;
use crate::{DeclRef, Evaluator, FactSource, FileId, Layout, ReadKey, Value};

/// With fewer wildcards than this, trying each costs less than a table.
const LEAST_FOR_A_TABLE: usize = 6;

/// Places among a file's imports, in order.
type Places = SmallVec<[u32; 4]>;

type Imports<'a> = smallvec::IntoIter<[&'a Import; 4]>;

/// The tables of one state of the files. Each is made when it is first needed.
pub struct WildcardTables(Vec<OnceLock<Box<Table>>>);

#[derive(Default)]
struct Table {
    by_name: FxHashMap<NameKey, Places>,
    /// The wildcards whose names cannot be listed.
    open: Places,
    reads: Vec<ReadKey>,
}

impl WildcardTables {
    /// No tables yet.
    pub fn new(layout: &Layout) -> Self {
        Self(layout.files().iter().map(|_| OnceLock::new()).collect())
    }

    /// What was read to make each table. If any of it changes, so does [`ReadKey::wildcards`].
    pub fn reads(&self) -> impl Iterator<Item = (FileId, &[ReadKey])> {
        let tables = (0..).map(FileId).zip(&self.0);
        tables.filter_map(|(file, table)| Some((file, &table.get()?.reads[..])))
    }
}

/// A source with no tables, so that no table waits for another.
struct Unshared<'s>(&'s dyn FactSource);

impl FactSource for Unshared<'_> {
    fn facts(&self, file: FileId) -> Option<&FileFacts> {
        self.0.facts(file)
    }
}

impl Table {
    fn of(layout: &Layout, source: &dyn FactSource, file: FileId) -> Self {
        let source = Unshared(source);
        let mut evaluator = Evaluator::new(layout, &source);
        let (ev, mut table) = (&mut evaluator, Self::default());
        let imports = &ev.shape(file).imports;
        for &place in places(ev, file).iter() {
            let import = &imports[place as usize];
            if import.scope == ScopeId::MODULE && !table.add(ev, file, import, place) {
                table.open.push(place);
            }
        }
        Self { reads: evaluator.into_reads(), ..table }
    }

    /// Lists the names that `import` leads to, and says whether those are all.
    fn add<'a>(
        &mut self,
        ev: &mut Evaluator<'a>,
        file: FileId,
        import: &'a Import,
        place: u32,
    ) -> bool {
        let (mut pending, mut seen) = (vec![(file, import)], FxHashSet::<DeclRef>::default());
        while let Some((importer, import)) = pending.pop() {
            let resolver = ev.resolver(importer);
            let Value::Module(module) = resolver.wildcard_source(ev, importer, import) else {
                return false;
            };
            if resolver.has_unbound_members(ev, module) {
                return false;
            }
            if seen.insert(module) {
                let (facts, scope) = (ev.shape(module.file), ev.decl(module).inner);
                for binding in facts.bindings_in(scope) {
                    let places = self.by_name.entry(facts.key(binding.name)).or_default();
                    places.extend((places.last() != Some(&place)).then_some(place));
                }
                pending.extend(wildcards(ev, module.file, scope).map(|it| (module.file, it)));
            }
        }
        true
    }
}

fn places(ev: &mut Evaluator<'_>, file: FileId) -> Rc<[u32]> {
    let imports = (0..).zip(&ev.shape(file).imports);
    let all = || imports.filter(|(_, it)| it.what == Imported::All).map(|(at, _)| at).collect();
    Rc::clone(ev.memo.wildcards.entry(file).or_insert_with(all))
}

/// The imports of every name of a module that stand in `scope`.
pub(super) fn wildcards<'a>(ev: &mut Evaluator<'a>, file: FileId, scope: ScopeId) -> Imports<'a> {
    let (imports, places) = (&ev.shape(file).imports, places(ev, file));
    let all = places.iter().map(|&place| &imports[place as usize]);
    all.filter(|import| import.scope == scope).collect::<SmallVec<_>>().into_iter()
}

/// Those of them that may lead to a binding of one of `names`.
pub(super) fn wildcards_offering<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    scope: ScopeId,
    names: &[NameKey],
) -> Imports<'a> {
    let (layout, source, imports) = (ev.layout, ev.source, &ev.shape(file).imports);
    let Some(tables) = source.wildcard_tables().filter(|_| scope == ScopeId::MODULE) else {
        return wildcards(ev, file, scope);
    };
    let slot = &tables.0[file.0 as usize];
    if slot.get().is_none() && places(ev, file).len() < LEAST_FOR_A_TABLE {
        return wildcards(ev, file, scope);
    }
    let table = slot.get_or_init(|| Box::new(Table::of(layout, source, file)));
    ev.record(ReadKey::part(layout.file(file).key, Part::Wildcards));
    let mut places = table.open.clone();
    for &name in names {
        ev.record(ReadKey::item_anywhere(name));
        places.extend(table.by_name.get(&name).into_iter().flatten().copied());
    }
    places.sort_unstable();
    places.dedup();
    places.iter().map(|&place| &imports[place as usize]).collect::<SmallVec<_>>().into_iter()
}
