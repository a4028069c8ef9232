//! The work that no indexer can avoid, timed in process, for `speed.py`.
//!
//!     floor parse ROOT THREADS    read and parse the indexed source files, keeping nothing
//!     floor check ROOT THREADS    a bare walk that stats every file, beside a freshness check
//!     floor facts ROOT THREADS    the size of the corpus, and the calls to time
//!
//! Each needs the index of ROOT, and prints one JSON object. The allocator and the compiler's flags
//! are those of the product, and its grammars are used as they are published.

mod sample;

use std::cmp::Reverse;
use std::error::Error;
use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;
use roadsign_extract::{Extractor, FileClass, classify};
use roadsign_index::{Content, FileRecord, INDEX_FOLDER, Index, Options, Snapshot};
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const CHECKS: usize = 9;
const CALLS: usize = 500;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    // SAFETY: no other thread exists yet, and tree-sitter has not been called.
    unsafe { roadsign_index::use_mimalloc() };
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, root, threads] = &arguments[..] else {
        println!("`python3 benches/speed.py` runs the floor beside roadsign");
        return Ok(());
    };
    let threads = threads.parse()?;
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    let open = || Index::open(root, Options { threads: Some(threads), ..Options::default() });
    let index = open()?;
    let figures = match mode.as_str() {
        "parse" => parse(index.root(), index.read(&(), sources)?),
        "check" => check(index.root(), || Ok(open()?.refresh(&()).map(drop)?))?,
        "facts" => index.read(&(), |snapshot| facts(&index, snapshot))??,
        _ => return Err(format!("`{mode}` is not parse, check or facts").into()),
    };
    println!("{figures}");
    Ok(())
}

fn sources(snapshot: &Snapshot) -> Vec<FileRecord> {
    let files = snapshot.files();
    let indexed =
        files.iter().filter(|file| file.content == Content::Source && file.skipped.is_none());
    indexed.map(|file| FileRecord::clone(file)).collect()
}

fn parse(root: &Path, mut files: Vec<FileRecord>) -> Value {
    files.sort_by_key(|file| Reverse(file.bytes));
    let start = Instant::now();
    files.iter().par_bridge().for_each_init(Extractor::new, |extractor, file| {
        let bytes = std::fs::read(root.join(&file.path)).expect("an indexed file can be read");
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
        if let FileClass::Source(dialect) = classify(&file.path) {
            extractor.parse_only(dialect, &text);
        }
    });
    json!({"seconds": start.elapsed().as_secs_f64()})
}

/// Each check opens the index anew, as a command does.
fn check(root: &Path, refresh: impl Fn() -> Result<()>) -> Result<Value> {
    let (mut walks, mut checks) = (Vec::new(), Vec::new());
    for _ in 0..CHECKS {
        let start = Instant::now();
        walk(root)?;
        walks.push(start.elapsed().as_secs_f64());
        let start = Instant::now();
        refresh()?;
        checks.push(start.elapsed().as_secs_f64());
    }
    Ok(json!({"walk": walks, "check": checks}))
}

fn walk(folder: &Path) -> std::io::Result<()> {
    let mut folders = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if entry.metadata()?.is_dir()
            && entry.file_name() != ".git"
            && entry.file_name() != INDEX_FOLDER
        {
            folders.push(entry.path());
        }
    }
    folders.par_iter().try_for_each(|folder| walk(folder))
}

fn facts(index: &Index, snapshot: &Snapshot) -> Result<Value> {
    let sources = sources(snapshot);
    let sum = |part: fn(&FileRecord) -> u32| {
        sources.iter().map(|file| u64::from(part(file))).sum::<u64>()
    };
    let calls: serde_json::Map<_, _> = sample::calls(snapshot, CALLS)
        .into_iter()
        .map(|(tool, calls)| (tool.into(), calls.into()))
        .collect();
    Ok(json!({
        "files": sources.len(),
        "lines": sum(|file| file.lines),
        "bytes": sum(|file| file.bytes),
        "nodes": snapshot.totals().nodes,
        "edges": snapshot.totals().edges,
        "facts_bytes": index.facts_size(snapshot)?,
        "calls": calls,
    }))
}
