//! The tables that SQL names.
//!
//! SQL in code comes in every dialect, with holes and often in pieces, which a grammar refuses. So
//! this goes by `sqlparser`'s tokens: a table stands after one of a few keywords.

use sqlparser::dialect::GenericDialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer, Word};

use crate::notes::{Access, Subject, Verb};

/// Stands for a part of a string that is known only at run time.
pub(crate) const HOLE: &str = "__hole__";

const STATEMENTS: [&str; 11] = [
    "drop", "alter", "select", "insert", "update", "delete", "with", "create", "replace", "merge",
    "truncate",
];
/// How a later piece of a query starts.
const CLAUSES: [&str; 5] = ["FROM ", "JOIN ", "LEFT JOIN ", "INNER JOIN ", "RIGHT JOIN "];

const CATALOGUES: [&str; 3] = ["information_schema", "pg_", "sqlite_"];

#[derive(Debug, Default)]
pub(crate) struct Query {
    pub accesses: Vec<Access>,
    /// The tables that it creates, each with its line.
    pub created: Vec<(String, u32)>,
    /// Those that it drops or renames.
    pub dropped: Vec<String>,
    pub has_unknown_table: bool,
}

/// Whether a string starts as SQL does. A sentence starts with one capital, and SQL with all or none.
pub(crate) fn may_be_a_query(text: &str) -> bool {
    let mut text = text.trim_ascii_start();
    while text.starts_with("-- ") {
        text = text.split_once('\n').map_or("", |(_, rest)| rest).trim_ascii_start();
    }
    let length = text.bytes().take(9).take_while(u8::is_ascii_alphabetic).count();
    let (word, rest) = text.split_at(length);
    let is_one_case = word.bytes().all(|it| it.is_ascii_lowercase()) || is_upper(word);
    rest.starts_with(|it: char| it.is_ascii_whitespace())
        && (is_one_case && STATEMENTS.iter().any(|it| it.eq_ignore_ascii_case(word))
            || CLAUSES.iter().any(|it| text.starts_with(it)))
}

fn is_upper(word: &str) -> bool {
    word.bytes().all(|it| it.is_ascii_uppercase())
}

pub(crate) fn read(text: &str) -> Query {
    let mut tokens = Vec::new();
    // A piece may end inside a quoted string, and the tokens before that still count.
    let _ = Tokenizer::new(&GenericDialect, text).tokenize_with_location_into_buf(&mut tokens);
    tokens.retain(|it| !matches!(it.token, Token::Whitespace(_)));
    let mut query = Query::default();
    for statement in tokens.split(|it| it.token == Token::SemiColon) {
        Statement(statement).read(&mut query);
    }
    query
}

struct Statement<'t>(&'t [TokenWithSpan]);

impl Statement<'_> {
    fn token(&self, at: usize) -> &Token {
        self.0.get(at).map_or(&Token::EOF, |it| &it.token)
    }

    fn word(&self, at: usize) -> Option<&Word> {
        if let Token::Word(word) = self.token(at) { Some(word) } else { None }
    }

    fn keyword(&self, at: usize) -> Keyword {
        self.word(at).map_or(Keyword::NoKeyword, |word| word.keyword)
    }

    fn read(&self, query: &mut Query) {
        use Keyword::*;
        let common_tables = self.common_tables();
        // For each open bracket, whether a query stands in it: `EXTRACT(day FROM due)` has none.
        let mut is_query = vec![matches!(self.keyword(0), FROM | JOIN | LEFT | INNER | RIGHT)];
        for at in 0..self.0.len() {
            match self.token(at) {
                Token::LParen => is_query.push(false),
                Token::RParen if is_query.len() > 1 => _ = is_query.pop(),
                _ => {}
            }
            let (before, depth) = (self.keyword(at.wrapping_sub(1)), is_query.len() - 1);
            let verb = match self.keyword(at) {
                SELECT => {
                    is_query[depth] = true;
                    continue;
                }
                FROM if before == DELETE => Some(Verb::Write),
                FROM if is_query[depth] && before != DISTINCT => Some(Verb::Read),
                JOIN => Some(Verb::Read),
                INTO if matches!(before, INSERT | REPLACE | MERGE | IGNORE) => Some(Verb::Write),
                UPDATE if self.is_update(at) => Some(Verb::Write),
                TRUNCATE if at == 0 => Some(Verb::Write),
                TABLE if before == DROP || before == ALTER && self.is_renamed(at) => {
                    let names = self.names_after(at, Some(Verb::Write)).into_iter().flatten();
                    query.dropped.extend(names.map(str::to_owned));
                    continue;
                }
                TABLE if matches!(before, CREATE | UNLOGGED) => None,
                _ => continue,
            };
            is_query[depth] |= verb == Some(Verb::Write);
            // Lower case may be prose, and a first `FROM` a Dockerfile's. Then the table must be
            // declared somewhere.
            let is_sure = self.word(at).is_some_and(|it| is_upper(&it.value))
                && (at > 0 || self.keyword(at) != FROM);
            for name in self.names_after(at, verb) {
                match (name, verb) {
                    (None, _) => query.has_unknown_table |= is_sure && verb.is_some(),
                    (Some(name), _) if common_tables.contains(&name) => {}
                    (Some(name), None) => {
                        query.created.push((name.to_owned(), self.0[at].span.start.line as u32))
                    }
                    (Some(name), Some(verb)) => {
                        let subject = if is_sure { Subject::Table } else { Subject::Declared };
                        query.accesses.push(Access { subject: subject(name.to_owned()), verb });
                    }
                }
            }
        }
    }

    /// `FOR UPDATE` and `DO UPDATE SET` name no table.
    fn is_update(&self, at: usize) -> bool {
        const FURTHEST_SET: usize = 12;
        let starts = at == 0 || matches!(self.token(at - 1), Token::LParen | Token::RParen);
        starts && (at + 2..at + FURTHEST_SET).any(|it| self.keyword(it) == Keyword::SET)
    }

    fn is_renamed(&self, at: usize) -> bool {
        (at..self.0.len())
            .take(8)
            .any(|it| [self.keyword(it), self.keyword(it + 1)] == [Keyword::RENAME, Keyword::TO])
    }

    /// The names that `WITH name AS (...)` gives.
    fn common_tables(&self) -> Vec<&str> {
        let is_defined = |&at: &usize| {
            let follows = matches!(self.keyword(at - 1), Keyword::WITH | Keyword::RECURSIVE)
                || *self.token(at - 1) == Token::Comma;
            let has_columns = *self.token(at + 1) == Token::LParen;
            follows && (self.keyword(at + 1) == Keyword::AS || has_columns)
        };
        let first = (0..self.0.len()).find(|&at| self.keyword(at) == Keyword::WITH);
        let all = (first.map_or(self.0.len(), |at| at + 1)..self.0.len()).filter(is_defined);
        all.filter_map(|at| Some(self.word(at)?.value.as_str())).collect()
    }

    /// The tables after the keyword at `at`, without their schemas. A hole gives `None`.
    fn names_after(&self, mut at: usize, verb: Option<Verb>) -> Vec<Option<&str>> {
        use Keyword::*;
        let mut names = Vec::new();
        loop {
            at += 1;
            while matches!(self.keyword(at), IF | NOT | EXISTS | ONLY | TABLE | FETCH | LATERAL) {
                at += 1;
            }
            // The database's own catalogue is no table of the application.
            if self.word(at).is_some_and(|it| {
                CATALOGUES.iter().any(|name| it.value.to_lowercase().starts_with(name))
            }) {
                return names;
            }
            while *self.token(at + 1) == Token::Period {
                at += 2;
            }
            let is_call = *self.token(at + 1) == Token::LParen;
            match self.token(at) {
                Token::LParen => return names,
                Token::Word(_) if is_call && verb == Some(Verb::Read) => return names,
                // `create table of contents` has no columns.
                Token::Word(_) if verb.is_none() && !is_call && self.keyword(at + 1) != AS => {
                    return names;
                }
                Token::Word(word) => {
                    let is_known = !word.value.is_empty()
                        && !word.value.contains(HOLE)
                        && !word.value.contains(['%', '{', '$'])
                        && !matches!(self.token(at + 1), Token::Mod | Token::LBrace);
                    names.push(is_known.then_some(word.value.as_str()));
                }
                _ => names.push(None),
            }
            // A comma follows the name, or the name and its alias.
            let comma = (at + 1..=at + 3).take_while(|&it| {
                self.word(it - 1)
                    .is_some_and(|word| it - 1 == at || matches!(word.keyword, AS | NoKeyword))
            });
            match comma.into_iter().find(|&it| *self.token(it) == Token::Comma) {
                Some(comma) if verb == Some(Verb::Read) => at = comma,
                _ => return names,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn touched(text: &str) -> String {
        let query = read(text);
        let shown = query.accesses.iter().map(|Access { subject, verb }| {
            let (Subject::Table(name) | Subject::Declared(name)) = subject;
            format!("{verb:?} {name}")
        });
        let unknown = query.has_unknown_table.then(|| "?".to_owned());
        shown.chain(unknown).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn tables_follow_their_keywords() {
        for (text, expected) in [
            (
                "SELECT a FROM pots p, shop.kilns AS k JOIN `glaze` ON 1",
                "Read pots, Read kilns, Read glaze",
            ),
            (
                "INSERT INTO log (a) SELECT a FROM pots ON CONFLICT DO UPDATE SET a = 1",
                "Write log, Read pots",
            ),
            (
                "WITH hot AS (SELECT 1 FROM kilns) DELETE FROM pots WHERE k IN (SELECT * FROM hot)",
                "Read kilns, Write pots",
            ),
            ("SELECT EXTRACT(day FROM due) FROM pots ORDER BY a, b FOR UPDATE", "Read pots"),
            ("UPDATE \"Pots\" SET a = ? WHERE name LIKE '", "Write Pots"),
            ("SELECT (WITH hot AS (SELECT 1 FROM kilns) SELECT * FROM hot)", "Read kilns"),
            ("SELECT * FROM json_each(x)", ""),
            ("SELECT * FROM %s", "?"),
            ("DELETE FROM old___hole__", "?"),
        ] {
            assert_eq!(touched(text), expected, "{text}");
        }
    }

    #[test]
    fn a_sentence_is_no_query() {
        assert!(may_be_a_query("-- name: Pots :many\nselect * from pots"));
        assert!(!may_be_a_query("Select a pot from the shelf") && !may_be_a_query("selected pots"));
        assert_eq!(touched("update the shelf"), "");
    }
}
