//! What is known of the names in a source file beside its edges.
//!
//! A query that finds a symbol's name in the text decides from this whether the line can be a use.
//! It passes between roadsign's own crates, and is no part of the released interface.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{LocalKey, NodeId};

/// The hash of a name, in its own letter case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WordKey([u8; 4]);

impl WordKey {
    /// The key of `word`.
    #[inline]
    pub fn of(word: &str) -> Self {
        // A search for a word finds it with a sigil too.
        let word = word.trim_start_matches('@').trim_end_matches(['?', '!', '=']);
        Self((xxh3_64(word.as_bytes()) as u32).to_le_bytes())
    }

    /// Enough of it to tell the few names of one line apart. Never [`Written::NEXT_LINE`].
    const fn short(self) -> [u8; 2] {
        [self.0[0] | 1, self.0[1]]
    }
}

/// A place in a file: a line from 1, and a byte of it from 0.
pub type Point = (u32, u32);

/// Which words of a file a front end took as names, and which stand in comments.
///
/// Any other word is in a string or in something that was not understood.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    /// The names of each line in turn.
    names: Vec<[u8; 2]>,
    /// Where each comment starts and ends, in order.
    comments: Vec<(Point, Point)>,
}

impl Written {
    const NEXT_LINE: [u8; 2] = [0, 0];

    /// From the names with their lines, in any order, and the comments, in order.
    pub fn new(mut taken: Vec<(u32, WordKey)>, comments: Vec<(Point, Point)>) -> Self {
        taken.sort_by_key(|&(line, _)| line);
        let lines = taken.last().map_or(0, |&(line, _)| line as usize);
        let (mut names, mut at) = (Vec::with_capacity(taken.len() + lines), 1);
        for (line, name) in taken {
            names.extend((at..line).map(|_| Self::NEXT_LINE));
            names.push(name.short());
            at = at.max(line);
        }
        Self { names, comments }
    }

    /// The line of each place where `word` was taken as a name, in order.
    pub fn lines_naming(&self, word: WordKey) -> Vec<u32> {
        let (mut lines, mut line) = (Vec::new(), 1);
        for &name in &self.names {
            line += u32::from(name == Self::NEXT_LINE);
            if name == word.short() {
                lines.push(line);
            }
        }
        lines
    }

    /// Whether a place is inside a comment.
    pub fn is_comment(&self, at: Point) -> bool {
        let after = self.comments.partition_point(|&(start, _)| start <= at);
        after.checked_sub(1).is_some_and(|last| at < self.comments[last].1)
    }
}

/// One source file's names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mentions {
    /// What its words are.
    pub written: Written,
    /// The first and last line of each doc that is written as a string.
    pub docstrings: Vec<(u32, u32)>,
    /// The names that no edge accounts for, and that may still mean a symbol.
    pub sites: Vec<Site>,
    /// What a use of each symbol must look like, where that says anything. Sorted by key.
    pub declared: Vec<Declared>,
    /// The calls of an inherited method whose receiver's class is known. Sorted by line.
    pub receivers: Vec<Receiver>,
}

impl Mentions {
    /// What is known of a symbol of this file.
    pub fn declared(&self, symbol: NodeId) -> Option<&Declared> {
        let at = self.declared.binary_search_by_key(&symbol.local(), |it| it.key).ok()?;
        Some(&self.declared[at])
    }

    /// The class of the receiver on which a line calls `method`, if that inherits it.
    pub fn receiver(&self, line: u32, method: NodeId) -> Option<NodeId> {
        let from = &self.receivers[self.receivers.partition_point(|it| it.line < line)..];
        let mut on_line = from.iter().take_while(|it| it.line == line);
        on_line.find(|it| it.method == method.local()).map(|it| it.class)
    }

    /// About how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        size_of_val(self.written.names.as_slice())
            + size_of_val(self.written.comments.as_slice())
            + size_of_val(self.sites.as_slice())
            + size_of_val(self.declared.as_slice())
            + size_of_val(self.receivers.as_slice())
    }
}

/// What a line calls an inherited method on. The edge says only where the method is declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receiver {
    /// The line.
    pub line: u32,
    /// The method.
    pub method: LocalKey,
    /// The receiver's class.
    pub class: NodeId,
}

/// A name with no edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    /// The name.
    pub name: WordKey,
    /// Its line.
    pub line: u32,
    /// What is done with it.
    pub usage: Usage,
    /// What is known of where it leads.
    pub through: Through,
}

/// What is done with a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    /// It is called.
    Call {
        /// With how many arguments, if they can be counted.
        arguments: Option<u8>,
        /// Whether the language's own types have a method of this name, such as `get`.
        is_ordinary: bool,
    },
    /// It is read, assigned or passed.
    Read,
    /// It is imported or exported.
    Import,
    /// It is the key of an entry, or names an argument.
    Key,
}

/// What is known of where a name leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Through {
    /// To this symbol for certain: by an import, an alias, or from inside the symbol itself.
    Symbol(NodeId),
    /// Nothing binds it.
    Unbound,
    /// It is a member of something unknown.
    Unknown,
    /// It is a member of what a library returned or holds, which may be anything.
    LibraryValue,
    /// It is a member of a library's type of this name, which a type of the repository may extend.
    LibraryType {
        /// The type's own name.
        name: WordKey,
        /// Whether it is the language's own, so that only a type that names it extends it.
        is_builtin: bool,
    },
    /// It comes from a module or type of this name that was taken for a library's.
    Library(WordKey),
    /// It is a member that this type has from a library, and that a subtype may declare.
    Inherited(NodeId),
    /// It is a method of an interface that any object of the right shape implements.
    Shape,
}

/// What a use of one symbol must look like.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declared {
    /// The symbol.
    pub key: LocalKey,
    /// The least and the most arguments that it takes, where a call with others would fail.
    pub arguments: Option<(u8, u8)>,
    /// The names of the library types that it extends or implements.
    pub library_bases: Vec<WordKey>,
    /// Whether the language, a framework or a tool may use it with no line that names it.
    pub is_hook: bool,
}

/// Why the graph may lack something that a file holds.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Omission {
    /// It is source in this language, which has no front end.
    Language(String),
    /// It uses this web, RPC or messaging library, which has no rule.
    Library(String),
    /// It is source that was past a limit or could not be read.
    Skipped,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_comments_are_found_by_place() {
        let [cart, total] = ["cart", "total"].map(WordKey::of);
        let taken = vec![(4, cart), (1, total), (4, cart), (2, cart)];
        let written = Written::new(taken, vec![((1, 8), (2, 3)), ((5, 0), (5, 9))]);
        assert_eq!(written.lines_naming(cart), [2, 4, 4]);
        assert_eq!(written.lines_naming(total), [1]);
        let comments = [(1, 7), (1, 8), (2, 2), (2, 3), (5, 4)].map(|at| written.is_comment(at));
        assert_eq!(comments, [false, true, true, false, true]);
    }
}
