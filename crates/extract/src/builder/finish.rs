//! What can only be settled once a file has been walked: bindings, keys and hashes.

use roadsign_facts::{FileFacts, Flags, Lookups, ScopeId};
use roadsign_model::{LocalKey, Problem};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Builder;

/// One error tends to bring others with it.
const MOST_ERRORS: usize = 3;

pub(super) fn mix(hash: u64, more: u64) -> u64 {
    xxh3_64_with_seed(&more.to_le_bytes(), hash)
}

impl Builder<'_> {
    pub fn finish(mut self, error_lines: &[u32]) -> FileFacts {
        self.facts.generated = self.is_generated();
        self.bind_assignments();
        self.sort_bindings();
        self.assign_keys();
        self.facts.outline = self.outline();
        self.facts.lookups = Lookups::of(&self.facts);
        self.facts.written = self.written();
        let mut facts = self.facts;
        for names in [&mut facts.header.provides, &mut facts.header.offers] {
            names.sort_unstable();
            names.dedup();
        }
        let errors = error_lines.chunk_by(u32::eq).take(MOST_ERRORS);
        let problem =
            |lines: &[u32]| Problem { line: Some(lines[0]), message: "syntax error".into() };
        facts.problems = errors.map(problem).collect();
        // All files' facts stay in memory while they are linked. A copy has no spare room, where
        // an allocator may shrink a block only once it is half empty.
        facts.clone()
    }

    fn sort_bindings(&mut self) {
        let facts = &mut self.facts;
        self.bindings.sort_unstable_by_key(|&(scope, binding)| {
            (scope, facts.key(binding.name), binding.decl)
        });
        facts.bindings = self.bindings.iter().map(|&(_, binding)| binding).collect();
        let mut end = 0;
        for (id, scope) in (0..).map(ScopeId).zip(&mut facts.scopes) {
            end += self.bindings[end..].iter().take_while(|&&(scope, _)| scope == id).count();
            scope.bindings_end = end as u32;
        }
    }

    /// Hashes each key from the names of the owners around it and its place among namesakes.
    /// Symbols choose first, so that no lambda can move one's key.
    fn assign_keys(&mut self) {
        let count = self.facts.symbols.len();
        let mut paths = vec![0; count];
        let mut namesakes =
            FxHashMap::<u64, u64>::with_capacity_and_hasher(count, Default::default());
        let mut wanted = Vec::with_capacity(count);
        for (id, decl) in self.facts.all_decls().skip(1) {
            let Some(symbol) = self.facts.symbol(id) else { continue };
            let (at, owner) = (decl.detail as usize, self.facts.decl(symbol.owner).detail as usize);
            paths[at] = mix(paths[owner], self.identities[at].0);
            let place = namesakes.entry(paths[at]).or_default();
            wanted.push((!decl.flags.contains(Flags::SYMBOL), at, mix(paths[at], *place)));
            *place += 1;
        }
        wanted.sort_by_key(|&(is_lambda, ..)| is_lambda);
        let mut taken = FxHashSet::with_capacity_and_hasher(count, Default::default());
        for (_, at, hash) in wanted {
            self.facts.symbols[at].key = LocalKey::first_free(hash, |key| taken.insert(key));
        }
    }
}
