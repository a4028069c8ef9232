//! A symbol that is looked for, and the evidence that a site does or does not mean it.

use std::cell::OnceCell;
use std::sync::Arc;

use roadsign_facts::Semantics;
use roadsign_facts::semantics::Interfaces;
use roadsign_model::mentions::{Declared, Site, Through, Usage, WordKey};
use roadsign_model::{Direction, EdgeType, Node, NodeId, PossibleReason, SymbolKind};
use roadsign_store::FileRecord;
use rustc_hash::FxHashSet;

use super::{Purpose, Verdict};
use crate::dispatch::relatives_of;
use crate::graph::{Graph, NodeExt, is_module};
use crate::occurrences::words;

/// How code elsewhere can name a symbol.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// By its name, once it is imported, or as a member of its module.
    TopLevel,
    /// As a member of a type or an object.
    Member,
    /// Only as a member of what its function hands it on in.
    HandedOn,
    /// Not at all: it never leaves its function.
    Local,
}

pub struct Target {
    pub id: NodeId,
    pub word: String,
    pub key: WordKey,
    pub reach: Reach,
    /// Whether reading it is its usual use, as of a field, a property or a type.
    pub is_read: bool,
    pub file: Arc<FileRecord>,
    semantics: &'static Semantics,
    owner: Option<Arc<Node>>,
    arguments: Option<(u8, u8)>,
    library_bases: Vec<WordKey>,
    /// What code may call its module or its type.
    homes: Vec<String>,
    relatives: OnceCell<FxHashSet<NodeId>>,
}

impl Target {
    /// A symbol under each name that uses it: a constructor is called by its type's name too.
    pub fn spellings(graph: &Graph, node: &Arc<Node>) -> Vec<Self> {
        let is_constructor = node.is(|kind| kind == SymbolKind::Constructor);
        let class = is_constructor.then(|| graph.node(graph.parent(node.id)?)).flatten();
        let nodes = [Some(Arc::clone(node)), class].into_iter().flatten();
        nodes.filter_map(|node| Self::of(graph, &node)).collect()
    }

    pub fn of(graph: &Graph, node: &Node) -> Option<Self> {
        let (symbol, file) = (node.symbol()?, graph.file(node.id.file())?);
        let owner =
            graph.parent(node.id).filter(|&it| !is_module(it)).and_then(|it| graph.node(it));
        let is_inner = owner.as_ref().is_some_and(|it| it.is(SymbolKind::is_callable));
        let declared = |id: NodeId| graph.mentions(id.file()).declared(id).cloned();
        let own = declared(node.id);
        let reach = match symbol.kind {
            SymbolKind::Method | SymbolKind::Field => Reach::Member,
            _ if owner.is_none() => Reach::TopLevel,
            _ if !is_inner => Reach::Member,
            _ if graph.types_in(node.id).contains(EdgeType::References) => Reach::HandedOn,
            // Such as one that is stored: `proto.run = function () {}`.
            _ if own.as_ref().is_some_and(|it| it.is_hook) => Reach::HandedOn,
            _ => Reach::Local,
        };
        let inherited = owner.as_ref().and_then(|owner| declared(owner.id));
        let mut homes: Vec<_> =
            file.path.rsplit('/').take(3).map(stem).map(str::to_owned).collect();
        homes.extend(graph.service_at(&file.path).map(str::to_owned));
        homes.extend(owner.iter().map(|owner| owner.name.clone()));
        let word = if is_module(node.id) { stem(&node.name) } else { as_written(&node.name) };
        Some(Self {
            id: node.id,
            word: word.to_owned(),
            key: WordKey::of(word),
            reach,
            is_read: !symbol.kind.is_callable() || is_property(node),
            semantics: Semantics::of(file.language?),
            arguments: own.as_ref().and_then(|own| own.arguments),
            library_bases: bases(own).chain(bases(inherited)).collect(),
            file,
            owner,
            homes,
            relatives: OnceCell::new(),
        })
    }

    /// Whether code in `file` can name it at all.
    pub fn shares_language(&self, file: &FileRecord) -> bool {
        file.language.is_some_and(|it| Semantics::of(it).rules_of == self.semantics.rules_of)
    }

    /// How much likelier a use is in `file` than anywhere.
    pub fn nearness(&self, graph: &Graph, file: &FileRecord) -> i32 {
        let imports = graph.edges(NodeId::module(file.key), Direction::Out, &[EdgeType::Imports]);
        let mut known = imports.map(|(module, _)| module.file()).chain([file.key]);
        10 * i32::from(known.any(|it| it == self.file.key))
            + 10 * i32::from(graph.service_at(&file.path) == graph.service_at(&self.file.path))
    }

    /// Whether the text before a name ends in a dot, after a word like its type's or its module's.
    pub fn is_qualifier(&self, before: &str) -> bool {
        let plain = |word: &str| word.to_lowercase().replace('_', "");
        let Some(word) = words(before).next_back().filter(|_| before.ends_with(['.', ':'])) else {
            return false;
        };
        let (word, home) =
            (plain(word), plain(self.owner.as_ref().map_or(&self.homes[0], |it| &it.name)));
        word.ends_with(&home) || word.len() > 2 && home.ends_with(&word)
    }

    /// Why a site in `file` may mean it, unless evidence rules that out.
    pub fn judge(
        &self,
        graph: &Graph,
        file: &FileRecord,
        site: &Site,
        purpose: Purpose,
    ) -> Option<Verdict> {
        if !self.shares_language(file) || !self.fits(site, purpose) {
            return None;
        }
        let (reason, likelihood) = self.through(graph, site)?;
        let oddness = match site.usage {
            Usage::Call { is_ordinary, .. } => 20 * i32::from(is_ordinary),
            Usage::Read if !self.is_read => 25,
            Usage::Read | Usage::Import => 0,
            Usage::Key => return Some((PossibleReason::Key, likelihood - 35)),
        };
        Some((reason, likelihood - oddness))
    }

    fn fits(&self, site: &Site, purpose: Purpose) -> bool {
        match site.usage {
            _ if is_module(self.id) => false,
            Usage::Import => purpose != Purpose::Dependents,
            Usage::Key if purpose != Purpose::Rename => self.is_read && self.reach == Reach::Member,
            Usage::Read if site.through == Through::Symbol(self.id) => purpose == Purpose::Rename,
            Usage::Call { arguments: Some(count), .. }
                if site.through != Through::Symbol(self.id) =>
            {
                self.arguments.is_none_or(|(least, most)| (least..=most).contains(&count))
            }
            _ => true,
        }
    }

    /// Whether what has this member may be known at `site` by some library's type.
    fn may_pass_for_a_library_type(&self, site: &Site, is_builtin: bool) -> bool {
        let extends_one = !self.library_bases.is_empty();
        if is_builtin {
            // Where no compiler objects, a method that the type is not known to have is a subtype's.
            let is_foreign = matches!(site.usage, Usage::Call { is_ordinary: false, .. });
            return extends_one && is_foreign && self.semantics.is_dynamic;
        }
        let is_in_a_literal = self.owner.as_ref().is_none_or(|it| !it.is(SymbolKind::is_type));
        let fits_by_shape = match self.semantics.interfaces {
            Interfaces::ByMethods => true,
            Interfaces::ListedOrByShape => is_in_a_literal,
            _ => false,
        };
        extends_one || fits_by_shape && !self.is_read
    }

    fn through(&self, graph: &Graph, site: &Site) -> Option<Verdict> {
        use PossibleReason as Reason;
        let is_member = self.reach == Reach::Member;
        // Where modules are values, anything unknown may be one.
        // And a function outside all types may be an extension of it.
        let is_held = is_member
            || (self.semantics.is_dynamic || self.semantics.has_extensions && !self.is_read)
                && self.reach != Reach::Local;
        let doubt = if is_member { 0 } else { 25 };
        match site.through {
            Through::Symbol(symbol) => (symbol == self.id).then_some((Reason::Indirect, 100)),
            Through::Unbound => {
                // Where classes are open, a block outside all of them may be run on any object.
                let has_this = self.semantics.implicit_this || self.semantics.reopens_classes;
                let is_bare = self.reach == Reach::TopLevel || is_member && has_this;
                is_bare.then_some((Reason::UnknownName, 75))
            }
            Through::Unknown => is_held.then_some((Reason::UnknownReceiver, 60 - doubt)),
            Through::LibraryValue => is_held.then_some((Reason::LibraryValue, 55 - doubt)),
            Through::Library(home) => {
                let is_home = self.homes.iter().any(|it| WordKey::of(it) == home);
                (is_home && self.reach != Reach::Local).then_some((Reason::UnknownModule, 70))
            }
            Through::LibraryType { .. } | Through::Inherited(_) | Through::Shape if !is_member => {
                None
            }
            Through::LibraryType { name, .. } if self.library_bases.contains(&name) => {
                Some((Reason::Dispatch, 45))
            }
            Through::LibraryType { name, is_builtin } => {
                let is_misread =
                    self.owner.as_ref().is_some_and(|it| WordKey::of(&it.name) == name);
                match is_misread {
                    true => Some((Reason::UnknownModule, 70)),
                    false => self
                        .may_pass_for_a_library_type(site, is_builtin)
                        .then_some((Reason::Dispatch, 15)),
                }
            }
            Through::Inherited(class) => {
                let family =
                    || relatives_of(graph, self.owner.as_ref().map_or(self.id, |it| it.id));
                self.relatives
                    .get_or_init(family)
                    .contains(&class)
                    .then_some((Reason::Dispatch, 55))
            }
            Through::Shape => {
                let is_interface = |it: &Arc<Node>| it.is(|kind| kind == SymbolKind::Interface);
                (!self.owner.as_ref().is_some_and(is_interface)).then_some((Reason::Dispatch, 35))
            }
        }
    }
}

fn bases(declared: Option<Declared>) -> impl Iterator<Item = WordKey> {
    declared.into_iter().flat_map(|declared| declared.library_bases)
}

/// A symbol's name as its uses have it: Ruby's setter `size=` is written `size = 1`.
pub fn as_written(name: &str) -> &str {
    name.strip_suffix('=').filter(|it| it.ends_with(char::is_alphanumeric)).unwrap_or(name)
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

pub fn is_property(node: &Node) -> bool {
    node.symbol().is_some_and(|it| it.annotations.iter().any(|name| name.ends_with("property")))
}
