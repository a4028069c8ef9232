//! Names the index format after the code that writes it.
//!
//! A hand-kept version number would be forgotten, and an index made by other rules would then
//! give other answers. In a checkout the name is a hash of that code. A packaged crate does not
//! have its siblings beside it, and its version number stands for them.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

const WRITERS: [&str; 10] = [
    "../model/src",
    "../facts/src",
    "../data/src",
    "../extract/src",
    "../link/src",
    "../topology/src",
    "../services/src",
    "../store/src",
    "../index/src",
    "../../grammars",
];

fn main() -> io::Result<()> {
    let mut hash = Xxh3::new();
    println!("cargo::rerun-if-changed=build.rs");
    if WRITERS.iter().all(|folder| Path::new(folder).is_dir()) {
        for folder in WRITERS {
            println!("cargo::rerun-if-changed={folder}");
            add(&mut hash, Path::new(folder))?;
        }
    }
    println!("cargo::rustc-env=INDEX_FORMAT={}+{:016x}", env!("CARGO_PKG_VERSION"), hash.digest());
    Ok(())
}

fn add(hash: &mut Xxh3, path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        hash.update(&fs::read(path)?);
        return Ok(());
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| add(hash, path))
}
