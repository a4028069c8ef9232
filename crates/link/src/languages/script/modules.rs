//! Finds the file that a JavaScript or TypeScript import names, with nothing installed or built.

use roadsign_facts::{Expr, ExprId, FileFacts};

use super::packages;
use crate::layout::{Aliases, keys, paths};
use crate::{DeclRef, Evaluator, FileId, Value};

/// For each extension that an import may write, the files that it can mean, best first. Code comes
/// before its declaration file, so that calls lead to what runs.
const MEANT_BY: &[(&str, &[&str])] = &[
    ("js", &["ts", "tsx", "js", "jsx", "d.ts"]),
    ("jsx", &["tsx", "ts", "jsx", "js", "d.ts"]),
    ("mjs", &["mts", "mjs", "d.mts", "ts"]),
    ("cjs", &["cts", "cjs", "d.cts", "ts"]),
    ("ts", &["ts", "tsx", "js", "jsx", "d.ts"]),
    ("tsx", &["tsx", "ts", "jsx"]),
    ("mts", &["mts", "mjs", "d.mts", "ts"]),
    ("cts", &["cts", "cjs", "d.cts", "ts"]),
    ("vue", &["vue"]),
    ("svelte", &["svelte"]),
    ("html", &["html"]),
    ("graphql", &["graphql"]),
    ("gql", &["gql"]),
];
/// The same for an import that writes none.
const ANY_EXTENSION: &[&str] = &[
    "ts", "tsx", "js", "jsx", "mts", "cts", "mjs", "cjs", "vue", "svelte", "d.ts", "d.mts", "d.cts",
];
/// Aliases that frameworks define in files which they generate, and where they lead.
const USUAL_ALIASES: &[(&str, &[&str])] = &[
    ("@", &["src", "app", ""]),
    ("~", &["src", "app", ""]),
    ("@@", &[""]),
    ("~~", &[""]),
    ("#shared", &["shared"]),
    ("$lib", &["src/lib"]),
    ("src", &["src"]),
];
/// The programs whose `NAME.config` file may have an `alias` table.
const BUNDLERS: &[&str] = &["vite", "vitest", "webpack", "svelte", "nuxt", "vue", "babel", "craco"];

pub(super) fn find_module<'a>(
    ev: &mut Evaluator<'a>,
    importer: FileId,
    specifier: &'a str,
) -> Value {
    let here = ev.path(importer);
    let specifier = specifier.split('?').next().unwrap_or(specifier);
    let found = if specifier.starts_with('.') {
        match relative(ev, here, specifier) {
            // Prisma generates its client into the project, where it is seldom checked in.
            None if specifier.contains("generated/prisma")
                || specifier.contains("prisma/generated") =>
            {
                return ev.external(["@prisma/client"]);
            }
            None => return Value::Unknown,
            found => found,
        }
    } else if specifier.starts_with("node:") {
        None
    } else {
        by_compiler_alias(ev, here, specifier)
            .or_else(|| packages::find(ev, here, specifier))
            .or_else(|| by_other_alias(ev, here, specifier))
    };
    match found {
        Some(file) => Value::Module(DeclRef::module(file)),
        None => ev.external([specifier.strip_prefix("node:").unwrap_or(specifier)]),
    }
}

/// Whether a specifier names a stylesheet, an image or other data.
pub(super) fn is_asset(specifier: &str) -> bool {
    const ASSETS: &[&str] = &[
        "css", "scss", "sass", "less", "json", "svg", "png", "jpg", "jpeg", "gif", "webp", "ico",
        "html", "md", "mdx", "yaml", "yml", "graphql", "gql", "woff", "woff2", "ttf", "wasm",
        "txt",
    ];
    specifier.contains('?')
        || specifier.rsplit_once('.').is_some_and(|(_, end)| ASSETS.contains(&end))
}

fn script_at(ev: &mut Evaluator<'_>, stem: &str, extensions: &[&str]) -> Option<FileId> {
    let layout = ev.layout;
    let ranked = ev.listed(keys::at(stem)).iter().filter_map(|&file| {
        let extension = layout.file(file).path.get(stem.len() + 1..)?;
        Some((extensions.iter().position(|&each| each == extension)?, file))
    });
    ranked.min().map(|(_, file)| file)
}

pub(super) fn file_or_folder(ev: &mut Evaluator<'_>, path: &str) -> Option<FileId> {
    let written = path.rsplit_once('.').map(|(_, extension)| extension);
    let meant = MEANT_BY.iter().find(|&&(extension, _)| Some(extension) == written);
    meant
        .and_then(|(_, extensions)| script_at(ev, paths::stem(path), extensions))
        .or_else(|| script_at(ev, path, ANY_EXTENSION))
        .or_else(|| folder(ev, path))
}

fn folder(ev: &mut Evaluator<'_>, path: &str) -> Option<FileId> {
    let package = ev.layout.manifests.script_packages.get(path);
    package
        .and_then(|package| ev.deeper(|ev| packages::main_file(ev, package)))
        .or_else(|| script_at(ev, &paths::join(path, "index"), ANY_EXTENSION))
}

/// The compiler's settings that may apply to a file, nearest first.
pub(super) fn settings_for<'a>(
    ev: &Evaluator<'a>,
    here: &str,
) -> impl Iterator<Item = &'a Aliases> {
    let (all, mut is_past) = (&ev.layout.manifests.aliases, false);
    let found = paths::folders_above(here).filter_map(|folder| all.get(folder));
    found.take_while(move |it| !std::mem::replace(&mut is_past, it.is_project))
}

fn relative(ev: &mut Evaluator<'_>, here: &str, specifier: &str) -> Option<FileId> {
    let names_folder = matches!(paths::name(specifier), "" | "." | "..");
    let find = if names_folder { folder } else { file_or_folder };
    let path = paths::join(paths::folder(here), specifier);
    find(ev, &path).or_else(|| {
        let roots = &settings_for(ev, here).find(|it| !it.root_dirs.is_empty())?.root_dirs;
        let inside = roots.iter().filter_map(|root| paths::below(&path, root));
        let inside = inside.min_by_key(|inside| inside.len())?;
        roots.iter().find_map(|root| find(ev, &paths::join(root, inside)))
    })
}

/// What the `*` of `pattern` stands for in `text`; empty where they are equal.
pub(super) fn matched<'t>(pattern: &str, text: &'t str) -> Option<&'t str> {
    match pattern.split_once('*') {
        Some((before, after)) => text.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == text).then_some(""),
    }
}

fn by_compiler_alias(ev: &mut Evaluator<'_>, here: &str, specifier: &str) -> Option<FileId> {
    let settings: Vec<_> = settings_for(ev, here).collect();
    settings.into_iter().find_map(|aliases| {
        let targets = aliases.patterns.iter().filter_map(|(pattern, targets)| {
            let star = matched(pattern, specifier)?;
            Some(targets.iter().map(move |target| paths::join("", &target.replace('*', star))))
        });
        let from_base = aliases.base_url.iter().map(|base| paths::join(base, specifier));
        targets.flatten().chain(from_base).find_map(|path| file_or_folder(ev, &path))
    })
}

/// Follows an alias of a bundler's configuration, or one that a framework defines.
fn by_other_alias(ev: &mut Evaluator<'_>, here: &str, specifier: &str) -> Option<FileId> {
    if packages::is_dependency(ev, here, specifier) {
        return None;
    }
    let root = packages::around(ev, here).next().map_or("", |package| &package.folder);
    let mut aliases = bundler_aliases(ev, root);
    let usual = USUAL_ALIASES.iter();
    aliases.extend(usual.flat_map(|&(name, to)| to.iter().map(move |&to| (name, to.to_owned()))));
    aliases.into_iter().find_map(|(name, target)| {
        let rest = paths::below(specifier, name)?;
        file_or_folder(ev, &paths::join(&paths::join(root, &target), rest))
    })
}

/// The entries of `alias` tables in the configuration of a package's bundler.
fn bundler_aliases<'a>(ev: &mut Evaluator<'a>, root: &str) -> Vec<(&'a str, String)> {
    let mut aliases = Vec::new();
    let folder = keys::at(root).then(if root.is_empty() { "" } else { "/" });
    for bundler in BUNDLERS {
        let Some(&file) = ev.listed(folder.then(bundler).then(".config")).first() else { continue };
        let facts = ev.facts(file);
        for (_, expr) in facts.all_exprs() {
            let Expr::Named(key, table) = expr else { continue };
            if facts.text(key) == "alias" {
                let entries = facts.list(facts.expr(table).operands().1).iter();
                aliases.extend(entries.filter_map(|&entry| alias_entry(facts, entry)));
            }
        }
    }
    aliases
}

/// Reads `name: target` or `{ find: name, replacement: target }`.
fn alias_entry(facts: &FileFacts, entry: ExprId) -> Option<(&str, String)> {
    let (name, target) = match facts.expr(entry) {
        Expr::Named(name, target) => (name, target),
        Expr::Object(_, parts) => {
            let Expr::Str(name) = facts.expr(facts.named(parts, "find")?) else { return None };
            (name, facts.named(parts, "replacement")?)
        }
        _ => return None,
    };
    // However the path is made absolute, its literal parts lead there from the package.
    let (mut pending, mut parts) = (vec![target], Vec::new());
    while let Some(next) = pending.pop() {
        let (operands, list) = facts.expr(next).operands();
        match facts.expr(next) {
            Expr::Str(part) => parts.push(facts.text(part).trim_end_matches('*')),
            _ => pending
                .extend(operands.iter().chain(facts.list(list)).rev().filter_map(|it| it.some())),
        }
    }
    let name = facts.text(name).trim_end_matches(['*', '/', '$']);
    (!name.is_empty() && !parts.is_empty()).then(|| (name, parts.join("/")))
}
