//! Compiles the tree walk and the unpacking of tables against the headers of the tree-sitter that is linked.

use std::env;
use std::path::PathBuf;

const SOURCES: [&str; 2] = ["src/syntax/table.c", "src/syntax/walk.c"];

fn main() {
    let public = env::var_os("DEP_TREE_SITTER_INCLUDE").expect("tree-sitter names its headers");
    let public = PathBuf::from(public);
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    cc::Build::new()
        .std("c11")
        .opt_level(2)
        .define("NDEBUG", None)
        .include(public.with_file_name("src"))
        .include(public)
        .warnings(false)
        .files(SOURCES)
        .compile("roadsign-syntax");
}
