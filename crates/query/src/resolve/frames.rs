//! Looks up the frames of a stack trace, whatever folder the program ran in.
//!
//! A frame gives some of a path, a line and a function. The function's name is trusted over the
//! line, which moves with every edit and every build.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use roadsign_model::{Frame, Node, NodeKind, SymbolKind};
use roadsign_store::FileRecord;

use super::names::{self, prefer};
use super::places::symbol_at;
use crate::graph::{Graph, NodeExt, is_module};

/// The ways in which runtimes write a frame. The first that fits a line reads it.
static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let place = r"(?<path>(?:[A-Za-z]:[\\/]|[a-z-]+:/+(?:[^/\s]*:\d+)?)?[^:]+?\.\w+)(?:\?[^:\s]*)?:(?<line>\d+)(?::\d+)?";
    [
        // File "app/clay.py", line 2, in knead
        r#"File "(?<path>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?"#.to_owned(),
        // at Shop.Till.Total(Int32 count) in /src/Till.cs:line 3
        r"^at\s+(?<name>[^\s(]+)\(.*\) in (?<path>.+):line (?<line>\d+)$".to_owned(),
        // #0 /srv/app/Till.php(3): App\Cart->total(), where the function is the one that is called
        r"^#\d+\s+(?<path>.+\.\w+)\((?<line>\d+)\):".to_owned(),
        // from /srv/app/till.rb:3:in 'block in Shop::Till#total'
        r"^(?:from\s+|#\s+)?(?<path>[^:\s]+\.\w+):(?<line>\d+):in [`'](?:.* in )?(?:.*[#.])?(?<name>[\w?!=]*)".to_owned(),
        // at app//shop.Till.total(Till.java:3)
        r"^(?:at\s+)?(?:[^\s(]*/)?(?<name>[\w$.<>]+)\((?:(?<path>[\w$]+\.\w+)(?::(?<line>\d+))?|Native Method|Unknown Source)\)".to_owned(),
        // at async Bell.ring [as run] (/srv/bell.js:2:9)
        format!(r"^at\s+(?:async\s+|new\s+)*(?<name>\S+)(?:\s+\[as [^\]]+\])?\s+\({place}\)"),
        // ring@http://localhost:3000/bell.js:2:9
        format!(r"^(?:async\*)?(?<name>[\w$.<>/]*)@{place}$"),
        // tests/test_clay.py:12: in test_knead
        format!(r"^{place}: in (?<name>\S+)"),
        // at ./src/main.rs:10:5, a panic's place, and the second line of a goroutine's frame
        format!(r"^(?:.*panicked at |at\s+(?:async\s+)?){place}"),
        format!(r"^{place}(?:\s+\+0x[0-9a-f]+.*)?$"),
        // 3: yard::store::Shelf::take::h0123456789abcdef
        r"^\d+:\s+(?:0x[0-9a-f]+ - )?(?<name>[<\w].*::.+?)(?:::h[0-9a-f]{16})?$".to_owned(),
        // example.com/yard/store.(*Shelf).Take(0xc000012345)
        r"^(?:created by )?(?<name>[\w./%-]+\.(?:\(\*?[\w\[\].]+\)\.)?[\w.\[\]]+)(?:\(.*\))?(?: in goroutine \d+)?$".to_owned(),
    ]
    .iter()
    .map(|form| Regex::new(form).expect("a test reads a frame of each form"))
    .collect()
});

/// The form of the line that follows a goroutine's function.
const PLACE_ALONE: usize = 9;

/// Folders that hold other people's code, whose files may end as the repository's do.
const INSTALLED: [&str; 7] = [
    "site-packages/",
    "dist-packages/",
    "node_modules/",
    "/pkg/mod/",
    "/.cargo/",
    "/gems/",
    "/vendor/",
];

#[derive(Debug, Default, PartialEq)]
struct Written<'t> {
    path: Option<&'t str>,
    line: Option<u32>,
    name: Option<&'t str>,
}

fn parse(text: &str) -> Vec<Written<'_>> {
    let mut frames: Vec<Written> = Vec::new();
    let mut lines = text.lines().map(str::trim).peekable();
    while let Some(written) = lines.next() {
        let Some(parts) = FORMS.iter().find_map(|form| form.captures(written)) else { continue };
        let part = |name| parts.name(name).map(|it| it.as_str()).filter(|it| !it.is_empty());
        let line = part("line").and_then(|line| line.parse().ok());
        // A line of source may look like a function that a goroutine's frame gives alone.
        let is_bare_call =
            part("path").is_none() && part("name").is_some_and(|it| written.starts_with(it));
        if is_bare_call
            && text.contains('\n')
            && !lines.peek().is_some_and(|next| FORMS[PLACE_ALONE].is_match(next))
        {
            continue;
        }
        let frame = Written { path: part("path"), line, name: part("name") };
        match frames.last_mut() {
            // Some runtimes give the function on one line and its place on the next.
            Some(last) if last.path.is_none() && frame.name.is_none() => {
                (last.path, last.line) = (frame.path, frame.line);
            }
            _ => frames.push(frame),
        }
    }
    frames
}

/// Whether an identifier can be a frame. Most are not, and need no pattern compiled.
fn may_be_frame(text: &str) -> bool {
    text.contains([' ', '\n', '(', '@']) || text.contains('/') && text.contains('.')
}

/// Whether a text has a frame with both a function and a place, which no other identifier has.
pub fn is_surely_a_frame(text: &str) -> bool {
    let is_whole = |it: &Written| it.path.is_some() && (it.name.is_some() || text.contains(' '));
    may_be_frame(text) && parse(text).iter().any(is_whole)
}

/// The last name of the first function that a text's frames name.
pub fn innermost_name(text: &str) -> Option<String> {
    let frames = in_order(text);
    frames.iter().find_map(|frame| name_parts(frame.name?).last().map(|&name| name.to_owned()))
}

fn in_order(text: &str) -> Vec<Written<'_>> {
    let mut written = if may_be_frame(text) { parse(text) } else { Vec::new() };
    // Tracebacks that name their files in quotes put the innermost call last.
    if text.contains("File \"") || text.contains(": in ") {
        written.reverse();
    }
    written
}

/// The frames that are in the repository, the innermost first, and how many others there are.
pub fn read(graph: &Graph, text: &str) -> (Vec<(Arc<Node>, Frame)>, usize) {
    let written = in_order(text);
    let show = |frame: &Written| {
        let (node, line) = locate(graph, frame)?;
        let source = graph.quote(node.id.file(), line);
        Some((Arc::clone(&node), Frame { symbol_id: node.id, line, source }))
    };
    let found: Vec<_> = written.iter().filter_map(show).collect();
    let others = written.len() - found.len();
    (found, others)
}

/// The symbol of a frame, and its line if that is still inside it.
fn locate(graph: &Graph, frame: &Written) -> Option<(Arc<Node>, u32)> {
    let parts = frame.name.map(name_parts).unwrap_or_default();
    let mut files = frame.path.map(|path| files_like(graph, path)).unwrap_or_default();
    let is_bare = frame.path.is_some_and(|path| !path.contains(['/', '\\']));
    let mut named = if frame.path.is_none() || is_bare && parts.len() > 1 {
        qualified(graph, &parts)
    } else {
        let nodes = files.iter().flat_map(|(file, _)| graph.nodes_in(file.key));
        nodes
            .filter(|node| {
                node.id.kind() == NodeKind::Symbol && parts.last() == Some(&node.name.as_str())
            })
            .collect()
    };
    let holds_line =
        |node: &Arc<Node>| frame.line.is_some_and(|it| (node.line..=node.end_line).contains(&it));
    prefer(&mut named, holds_line);
    prefer(&mut named, |node| !node.test);
    // A name alone does not tell two files apart, and a line inside one of them does.
    if let Some(node) = named
        .first()
        .filter(|it| named.iter().all(|each| each.id.file() == it.id.file()) || holds_line(it))
    {
        return Some((
            Arc::clone(node),
            frame.line.filter(|_| holds_line(node)).unwrap_or(node.line),
        ));
    }
    // With no function to confirm it, the path must do so by itself.
    files.retain(|(_, is_sure)| *is_sure && !(is_bare && parts.len() > 1));
    let ([(file, _)], line) = (&files[..], frame.line?) else { return None };
    Some((symbol_at(graph, file.key, line)?, line))
}

/// The names in a frame's function, without those that a compiler makes up for closures.
fn name_parts(name: &str) -> Vec<&str> {
    // `<Shelf as Store>::take` is a method of the first type.
    let (owner, rest) = name
        .split_once(" as ")
        .map_or((name, ""), |(owner, rest)| (owner, rest.rsplit_once('>').map_or("", |it| it.1)));
    let parts = [owner, rest].into_iter().flat_map(|it| it.split(['.', ':', '/', '$']));
    let parts =
        parts.map(|part| part.trim_matches(['(', ')', '*']).split('[').next().unwrap_or(""));
    let is_made_up = |part: &str| {
        part.is_empty()
            || part.starts_with('{')
            || part.starts_with('<') && part.ends_with('>')
            || part == "lambda"
            || part.trim_start_matches("func").bytes().all(|byte| byte.is_ascii_digit())
    };
    parts
        .filter(|part| !is_made_up(part))
        .map(|it| it.trim_start_matches('<').split('<').next().unwrap_or(it).trim_end_matches('>'))
        .collect()
}

/// The symbols with a frame's whole name, or with its end where a program renames the start.
fn qualified(graph: &Graph, parts: &[&str]) -> Vec<Arc<Node>> {
    let Some(name) = parts.last().filter(|_| parts.len() > 1) else { return Vec::new() };
    let named = graph.symbols_named(name).into_iter().filter_map(|it| graph.node(it.id));
    let mut named: Vec<_> = named.filter(|node| node.name == *name).collect();
    prefer(&mut named, |node| node.is(|kind| kind == SymbolKind::Constructor));
    let whole = names::qualified(named.clone(), parts);
    match parts {
        [program, rest @ ..] if whole.is_empty() && *program == "main" => {
            names::qualified(named, rest)
        }
        _ => whole,
    }
}

/// The files whose paths share the longest ending with `path`, and whether that is evidence enough.
/// A built file stands for the source of the same name.
fn files_like(graph: &Graph, path: &str) -> Vec<(Arc<FileRecord>, bool)> {
    let path = path.replace('\\', "/");
    let installed = INSTALLED.iter().find_map(|folder| path.rsplit_once(folder));
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let modules = graph.symbols_named(name).into_iter().filter(|it| is_module(it.id));
    let mut files: Vec<_> = modules.filter_map(|module| graph.file(module.id.file())).collect();
    let is_built = files.is_empty();
    if is_built && installed.is_none() {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let has_stem = |file: &Arc<FileRecord>| {
            file.path
                .rsplit('/')
                .next()
                .and_then(|it| it.rsplit_once('.'))
                .is_some_and(|it| it.0 == stem)
        };
        files = graph.sources().into_iter().filter(has_stem).collect();
    }
    let shared = |file: &FileRecord| {
        let own = file.path.rsplit('/').skip(1);
        own.zip(folder.rsplit('/')).take_while(|(a, b)| a == b).count()
    };
    // The repository may itself be installed, and then the whole path below that folder is its own.
    files.retain(|file| installed.is_none_or(|(_, inside)| file.path.ends_with(inside)));
    let longest = files.iter().map(|file| shared(file)).max().unwrap_or(0);
    files.retain(|file| shared(file) == longest);
    let is_sure = |file: &FileRecord| {
        !is_built && (longest > 0 || !file.path.contains('/') || folder.is_empty())
    };
    files.into_iter().map(|file| (Arc::clone(&file), is_sure(&file))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtime_writes_a_path_a_line_and_a_function() {
        for (text, expected) in [
            (r#"  File "C:\app\clay.py", line 2, in knead"#, r"C:\app\clay.py 2 knead"),
            (
                "\tat app//shop.Till.lambda$total$0(Till.java:3) ~[a.jar:1]",
                "Till.java 3 shop.Till.total",
            ),
            ("at shop.Till.<init>(Unknown Source)", "  shop.Till"),
            (
                "    at async Bell.ring [as run] (file:///srv/my app/bell.js:2:9)",
                "file:///srv/my app/bell.js 2 Bell.ring",
            ),
            (
                "ring@http://localhost:3000/src/bell.js?t=17:2:9",
                "http://localhost:3000/src/bell.js 2 ring",
            ),
            (
                "   at Shop.Till.Total(Int32 count) in /src/Till.cs:line 3",
                "/src/Till.cs 3 Shop.Till.Total",
            ),
            ("\tat shop.TillKt.total(Till.kt:3)", "Till.kt 3 shop.TillKt.total"),
            (r"#0 /srv/app/Till.php(3): App\Cart->total()", "/srv/app/Till.php 3 "),
            ("from /srv/till.rb:3:in 'block in Shop::Till#total'", "/srv/till.rb 3 total"),
            ("app/till.rb:3:in `empty?'", "app/till.rb 3 empty?"),
            ("tests/test_clay.py:12: in test_knead", "tests/test_clay.py 12 test_knead"),
            ("thread 'main' panicked at src/main.rs:4:5:", "src/main.rs 4 "),
            (
                "  3: <yard::Shelf<T> as yard::Store>::take::{{closure}}\n   at ./src/lib.rs:9:1",
                "./src/lib.rs 9 yard.Shelf.take",
            ),
            (
                "x.io/store.(*Shelf).Take.func1({0x1, 0x2})\n\t/src/store/shelf.go:7 +0x1d",
                "/src/store/shelf.go 7 x.io.store.Shelf.Take",
            ),
        ] {
            let [Written { path, line, name }] = parse(text)[..] else { panic!("{text}") };
            let line = line.map(|line| line.to_string()).unwrap_or_default();
            let name = name_parts(name.unwrap_or("")).join(".");
            assert_eq!(format!("{} {line} {name}", path.unwrap_or("")), expected);
        }
        assert_eq!(parse("Traceback (most recent call last):\nValueError: no clay"), []);
    }
}
