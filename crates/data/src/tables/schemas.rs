//! Files that are no source code: SQL, Prisma's schemas and MyBatis's mappers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sql;
use crate::notes::{Access, Declared, Notes, Subject};

pub(crate) fn note(path: &str, text: &str, notes: &mut Notes) {
    match path.rsplit_once('.').map_or("", |(_, extension)| extension) {
        "sql" => {
            let declared = |(name, line)| Declared { name, line, ..Declared::default() };
            let query = sql::read(text);
            notes.tables.extend(query.created.into_iter().map(declared));
            notes.dropped = query.dropped;
            notes.statements = named_statements(text);
            if notes.statements.is_empty() {
                notes.statements = under(path.rsplit('/').next().unwrap_or(path), query.accesses);
            }
        }
        "prisma" => notes.tables.extend(prisma_models(text)),
        "xml" if text.contains("<mapper") => {
            notes.statements = statements(text).unwrap_or_default()
        }
        _ => {}
    }
}

/// What each statement does that follows a line such as `-- name: add-pot`.
fn named_statements(text: &str) -> Vec<(String, Access)> {
    fn name_in(line: &str) -> Option<&str> {
        line.strip_prefix("--")?.trim_start().strip_prefix("name:")?.split_whitespace().next()
    }
    let lines: Vec<_> = text.lines().collect();
    let read = |lines: &[&str]| {
        Some(under(name_in(lines[0])?, sql::read(&lines[1..].join("\n")).accesses))
    };
    lines.chunk_by(|_, next| name_in(next).is_none()).filter_map(read).flatten().collect()
}

/// Each access once, under `name`. In a file of SQL even lower case is no prose.
fn under(name: &str, accesses: Vec<Access>) -> Vec<(String, Access)> {
    let sure = accesses.into_iter().map(|Access { subject, verb }| {
        let (Subject::Table(table) | Subject::Declared(table)) = subject;
        Access { subject: Subject::Table(table), verb }
    });
    let mut seen = FxHashSet::default();
    sure.filter(|it| seen.insert(it.clone())).map(|it| (name.to_owned(), it)).collect()
}

fn prisma_models(text: &str) -> Vec<Declared> {
    let (mut models, mut is_in_model) = (Vec::<Declared>::new(), false);
    for (line, code) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(name) = code.strip_prefix("model ").and_then(|it| it.split_once('{')) {
            let name = name.0.trim().to_owned();
            models.push(Declared { model: Some(name.clone()), name, line, ..Declared::default() });
            is_in_model = true;
        } else if code.starts_with('}') {
            is_in_model = false;
        } else if code.starts_with("@@map(")
            && is_in_model
            && let (Some(model), Some(name)) = (models.last_mut(), code.split('"').nth(1))
        {
            model.name = name.to_owned();
        }
    }
    models
}

/// What each statement of a mapper does, with the fragments that it includes.
fn statements(text: &str) -> Option<Vec<(String, Access)>> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).ok()?;
    let mapper = document.root_element();
    let namespace = mapper.attribute("namespace")?;
    let words = |node: roxmltree::Node<'_, '_>| -> String {
        let texts = node.descendants().filter(|it| it.is_text()).filter_map(|it| it.text());
        texts.collect::<Vec<_>>().join(" ")
    };
    let (fragments, statements): (Vec<_>, Vec<_>) = mapper
        .children()
        .filter(|it| it.has_attribute("id"))
        .partition(|it| it.has_tag_name("sql"));
    let fragments: FxHashMap<_, _> =
        fragments.into_iter().map(|it| (it.attribute("id"), words(it))).collect();
    let mut all = Vec::new();
    for statement in statements {
        let pieces = statement.descendants().filter_map(|node| match node.tag_name().name() {
            "include" => fragments.get(&node.attribute("refid")).map(String::as_str),
            "set" => Some("SET"),
            _ => node.text().filter(|_| node.is_text()),
        });
        let method = format!("{namespace}.{}", statement.attribute("id")?);
        all.extend(under(&method, sql::read(&pieces.collect::<Vec<_>>().join(" ")).accesses));
    }
    Some(all)
}
