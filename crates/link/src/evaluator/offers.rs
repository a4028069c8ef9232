//! Finds what other files offer by name to code that does not import them.

use roadsign_facts::{ExprId, Offer};

use super::{Evaluator, Meaning, Space};
use crate::layout::paths;
use crate::{DeclRef, FileId};

/// An expression that offers something, and the name as it is written there.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub file: FileId,
    pub expr: ExprId,
    pub name: &'a str,
}

impl<'a> Evaluator<'a> {
    /// The sites that offer `name`. Where that is a file's, they may mean any file of its name.
    pub(crate) fn offers(&mut self, what: Offer, name: &str) -> Vec<Site<'a>> {
        let (key, mut sites) = (what.key(name), Vec::new());
        for &file in self.listed(key) {
            let facts = self.facts(file);
            let own = facts.offers.iter().filter(|it| it.what == what);
            let own = own.map(|it| Site { file, expr: it.expr, name: facts.text(it.name) });
            sites.extend(own.filter(|site| what.key(site.name) == key));
        }
        sites
    }

    /// The expression nearest to `user` that offers `name`.
    pub fn offered_near(
        &mut self,
        user: FileId,
        what: Offer,
        name: &str,
    ) -> Option<(FileId, ExprId)> {
        let sites = self.offers(what, name);
        paths::nearest(self.path(user), sites, |site| self.path(site.file))
            .map(|it| (it.file, it.expr))
    }

    /// What the site nearest to `user` offers: the declaration that it decorates, or its own value.
    pub(crate) fn nearest_offer(&mut self, user: FileId, sites: Vec<Site<'a>>) -> Option<Meaning> {
        let site = paths::nearest(self.path(user), sites, |site| self.path(site.file))?;
        let (facts, owner) = (self.shape(site.file), self.owner_of(site));
        let decorators = facts.list(facts.decl(owner.decl).decorators);
        Some(match decorators.last().is_some_and(|&last| site.expr <= last) {
            true => self.meaning_of(owner, Space::Value),
            false => self.evaluate(site.file, site.expr),
        })
    }

    /// The declaration that a site is written in.
    pub(crate) fn owner_of(&mut self, site: Site<'a>) -> DeclRef {
        DeclRef { file: site.file, decl: self.shape(site.file).owner(site.expr) }
    }
}
