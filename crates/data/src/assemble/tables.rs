//! One node for each table of each database, with the edges of the code that touches it.

use std::collections::BTreeMap;

use roadsign_model::{Database, Detail, EdgeType, FileKey, NodeKind, Strategy, Table, closeness};
use rustc_hash::{FxHashMap, FxHashSet};

use super::statements::Statements;
use super::{Builder, Place};
use crate::notes::{Declared, Notes, Site, Subject, Verb, plain};

/// The folders that hold migrations.
const MIGRATIONS: [&str; 4] = ["migration", "migrations", "migrate", "alembic"];

/// A declaration or a use of a table.
struct Mention<'n> {
    place: Place,
    database: Option<&'n Database>,
    is_migration: bool,
    what: What<'n>,
}

enum What<'n> {
    Declared(&'n Declared),
    Touched { name: &'n str, site: Site, edge_type: EdgeType, strategy: Strategy },
}

/// The declared tables, under each name that code may use.
#[derive(Default)]
struct Catalog<'n> {
    by_table: FxHashMap<String, &'n str>,
    /// Each model's table, with the path of the file that declares it.
    by_model: FxHashMap<String, Vec<(&'n str, &'n str)>>,
    /// The tables that change when rows of one are deleted, and whether they lose rows too.
    children: FxHashMap<&'n str, Vec<(&'n str, bool)>>,
}

impl<'n> Catalog<'n> {
    fn new(files: &'n [(FileKey, Notes)]) -> Self {
        let mut catalog = Self::default();
        let all =
            || files.iter().flat_map(|(_, notes)| notes.tables.iter().map(move |it| (notes, it)));
        for (notes, declared) in all() {
            catalog.by_table.entry(declared.name.to_lowercase()).or_insert(&declared.name);
            for name in declared.model.iter().chain(&declared.aliases) {
                catalog
                    .by_model
                    .entry(plain(name))
                    .or_default()
                    .push((&declared.name, &notes.path));
            }
        }
        for (notes, declared) in all() {
            for parent in &declared.parents {
                let Some(table) = catalog.table(&parent.table, &notes.path) else { continue };
                catalog.children.entry(table).or_default().push((&declared.name, parent.cascades));
            }
        }
        catalog
    }

    /// The table that code at `path` means. Of several models with one name, it is the nearest's.
    fn table(&self, subject: &'n Subject, path: &str) -> Option<&'n str> {
        let (Subject::Table(name) | Subject::Declared(name)) = subject;
        let named = || self.by_table.get(&name.to_lowercase()).copied();
        let modelled = || {
            let models = self.by_model.get(&plain(name))?.iter().rev();
            Some(models.max_by_key(|it| closeness(it.1, path))?.0)
        };
        match subject {
            Subject::Table(name) => named().or_else(modelled).or(Some(name)),
            Subject::Declared(_) => modelled().or_else(named),
        }
    }

    /// The other tables that a delete in `table` writes.
    fn cascade(&self, table: &'n str) -> Vec<&'n str> {
        let (mut written, mut emptied, mut pending) =
            (Vec::new(), FxHashSet::from_iter([table]), vec![table]);
        while let Some(parent) = pending.pop() {
            for &(child, cascades) in self.children.get(parent).into_iter().flatten() {
                written.push(child);
                pending.extend((cascades && emptied.insert(child)).then_some(child));
            }
        }
        written.retain(|it| *it != table);
        written.sort_unstable();
        written.dedup();
        written
    }
}

pub(super) fn add(
    files: &[(FileKey, Notes)],
    databases: &[(String, Option<Database>)],
    builder: &mut Builder,
) {
    let catalog = Catalog::new(files);
    let statements = Statements::new(files);
    let mut tables: BTreeMap<String, Vec<Mention<'_>>> = BTreeMap::new();
    for (file, notes) in files {
        let database = database_at(databases, &notes.path);
        let is_migration = notes.path.to_lowercase().split('/').any(|it| MIGRATIONS.contains(&it));
        let mut mention = |name: &str, line, what| {
            let place = Place { file: *file, line, test: notes.test };
            tables.entry(name.to_lowercase()).or_default().push(Mention {
                place,
                database,
                is_migration,
                what,
            });
        };
        for declared in &notes.tables {
            mention(&declared.name, declared.line, What::Declared(declared));
        }
        let mapped = notes.mapped.iter().flat_map(|(name, site)| {
            statements.named(name, &notes.path).into_iter().map(|access| (*site, access))
        });
        for (site, access) in notes.accesses.iter().map(|(site, it)| (*site, it)).chain(mapped) {
            let Some(table) = catalog.table(&access.subject, &notes.path) else { continue };
            let further =
                if access.verb == Verb::Delete { catalog.cascade(table) } else { Vec::new() };
            let further = further.into_iter().map(|name| (name, Strategy::Cascade));
            for (name, strategy) in [(table, Strategy::Framework)].into_iter().chain(further) {
                mention(
                    name,
                    site.line,
                    What::Touched { name, site, edge_type: access.verb.edge_type(), strategy },
                );
            }
        }
    }
    let dropped: FxHashSet<_> =
        files.iter().flat_map(|it| &it.1.dropped).map(|it| it.to_lowercase()).collect();
    // Migrations also tell of tables that are long gone.
    tables.retain(|name, mentions| {
        let is_created =
            |it: &Mention<'_>| matches!(it.what, What::Declared(it) if it.model.is_none());
        mentions.iter().any(|it| !it.is_migration || is_created(it) && !dropped.contains(name))
    });
    for mentions in tables.values() {
        for group in by_database(mentions) {
            add_table(&group, builder);
        }
    }
}

fn database_at<'d>(
    databases: &'d [(String, Option<Database>)],
    path: &str,
) -> Option<&'d Database> {
    let holds = |root: &str| {
        root.is_empty() || path.strip_prefix(root).is_some_and(|it| it.starts_with('/'))
    };
    databases.iter().filter(|(root, _)| holds(root)).max_by_key(|(root, _)| root.len())?.1.as_ref()
}

/// Mentions stay together unless the deployment gives their services different databases.
fn by_database<'m, 'n>(mentions: &'m [Mention<'n>]) -> Vec<Vec<&'m Mention<'n>>> {
    let mut known: Vec<&Database> = Vec::new();
    for database in mentions.iter().filter_map(|it| it.database) {
        if !known.iter().any(|it| it.may_be(database)) {
            known.push(database);
        }
    }
    let mut groups: BTreeMap<Option<usize>, Vec<_>> = BTreeMap::new();
    for mention in mentions {
        let place = mention.database.and_then(|own| known.iter().position(|it| it.may_be(own)));
        groups.entry(place.filter(|_| known.len() > 1)).or_default().push(mention);
    }
    groups.into_values().collect()
}

/// The node stands at the table's model, or else where it is created, or else at its first use.
fn add_table(mentions: &[&Mention<'_>], builder: &mut Builder) {
    let rank = |mention: &&&Mention<'_>| match mention.what {
        What::Declared(declared) => {
            (mention.place.test, 0, mention.is_migration, declared.model.is_none())
        }
        What::Touched { .. } => (mention.place.test, 1, false, false),
    };
    let Some(home) = mentions.iter().min_by_key(rank) else { return };
    let database = mentions.iter().find_map(|it| it.database).map(Database::to_string);
    let mut table = Table { database, ..Table::default() };
    for mention in mentions {
        if let What::Declared(declared) = mention.what {
            table.declared_at.push((mention.place.file, mention.place.line));
            let is_current = !mention.is_migration || std::ptr::eq(*mention, *home);
            table.models.extend(
                declared.model.clone().filter(|it| is_current && !table.models.contains(it)),
            );
            table.symbols.extend(declared.symbol);
        }
    }
    let name = match home.what {
        What::Declared(declared) => &declared.name,
        What::Touched { name, .. } => name,
    };
    let id = builder.node(NodeKind::Table, name, home.place, Detail::Table(Box::new(table)));
    for mention in mentions {
        if let What::Touched { site, edge_type, strategy, .. } = mention.what {
            builder.edge(site, edge_type, id, strategy);
        }
    }
}
