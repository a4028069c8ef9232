//! Puts the page together: its markup, its style, its script's modules, and the packed data.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use regex::Regex;
use roadsign_query::Repository;
use serde::Serialize;

const MARKUP: &str = include_str!("page/page.html");
const SIGNATURE: &str = r#"<meta name="generator" content="roadsign map" />"#;
const COMPRESSION_LEVEL: u8 = 5;

macro_rules! page_files {
    ($($path:literal),+ $(,)?) => { concat!($(include_str!(concat!("page/", $path))),+) };
}

const STYLE: &str = page_files!["style/frame.css", "style/graph.css", "style/panel.css"];

/// Each after those that it needs as it loads. They share one scope, so no two may declare one name.
const MODULES: &str = page_files![
    "words.js",
    "address.js",
    "model/data.js",
    "model/code.js",
    "model/source.js",
    "model/system.js",
    "model/verdicts.js",
    "model/packages.js",
    "model/tables.js",
    "search/requests.js",
    "search/names.js",
    "panel/elements.js",
    "panel/rows.js",
    "panel/listing.js",
    "graph/camera.js",
    "graph/arrange.js",
    "graph/shapes.js",
    "graph/graph.js",
    "graph/scenes.js",
    "views/overview.js",
    "views/service.js",
    "views/unlinked.js",
    "views/package.js",
    "views/file.js",
    "views/symbol.js",
    "views/route.js",
    "views/sender.js",
    "views/table.js",
    "views/guards.js",
    "views/search.js",
    "views/index.js",
    "frame.js",
    "navigation.js",
    "main.js",
];

/// JSON, compressed as the browser's `DecompressionStream` reads it, in letters that end no element.
pub(super) fn pack(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("every key is a string or a number");
    BASE64_STANDARD.encode(compress_to_vec_zlib(&json, COMPRESSION_LEVEL))
}

pub(super) fn page(data: &str, other_callers: &str, blocks: &[String]) -> String {
    let element =
        |id: &str, text| format!("<script id=\"{id}\" type=\"text/plain\">{text}</script>\n");
    let mut packed = element("data", data) + &element("other-callers", other_callers);
    packed.extend(blocks.iter().enumerate().map(|(at, it)| element(&format!("source-{at}"), it)));
    // One file can hold only one module, and that needs no imports. The `{{` of a type in a doc
    // comment would make the index take a map in the repository for a template.
    let unneeded = Regex::new(r"(?ms)^import [^;]*;\r?\n|/\*\*.*?\*/");
    let script = unneeded.expect("the pattern is fixed, and tested").replace_all(MODULES, "");
    MARKUP.replacen("/* style */", STYLE, 1).replacen("/* script */", &script, 1).replacen(
        "<!-- data -->",
        &packed,
        1,
    )
}

/// Whether a file is a map that was written earlier, and so no part of what it shows.
pub(super) fn is_a_map(path: &str, repository: &dyn Repository) -> bool {
    path.ends_with(".html") && repository.text(path).is_some_and(|text| text.contains(SIGNATURE))
}
