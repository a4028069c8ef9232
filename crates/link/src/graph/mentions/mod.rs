//! What a query needs to tell whether a line with a symbol's name can be a use of it.
//!
//! Invariant: a name that gets no edge is a site, unless it surely means something else: a local,
//! a standard module, or another symbol.

mod declared;
mod outside;
mod receivers;
mod sites;

use roadsign_facts::Imported;

use self::outside::Outside;
pub(super) use self::receivers::MethodCall;
use super::Linker;

impl Linker<'_, '_> {
    /// Completes the mentions, once the uses have added their sites.
    pub(super) fn add_mentions(&mut self) {
        self.add_import_sites();
        self.add_declared();
        self.add_receivers();
        let mentions = &mut self.linked.mentions;
        mentions.written = self.facts.written.clone();
        // A doc that lies inside its declaration is a string, and no comment.
        let docs = self.facts.symbols.iter().filter_map(|it| Some((it, it.doc?)));
        let inside = docs.filter(|(info, doc)| doc.first >= info.line);
        mentions.docstrings = inside.map(|(_, doc)| (doc.first, doc.last)).collect();
    }

    /// Notes a web, RPC or messaging library that an import from outside the repository names.
    pub(super) fn note_library(&mut self, import: &roadsign_facts::Import) {
        let (outside, module) = (self.outside(), self.facts.text(import.module));
        let whole = match import.what {
            Imported::Name(name) if module.is_empty() => self.facts.text(name).to_owned(),
            Imported::Name(name) => [module, ".", self.facts.text(name)].concat(),
            _ => module.to_owned(),
        };
        if let Some(library) = outside.library_of(&whole)
            && !self.linked.libraries.iter().any(|known| known == library)
        {
            self.linked.libraries.push(library.to_owned());
        }
    }

    fn outside(&self) -> &'static Outside {
        Outside::of(self.facts.language)
    }
}
