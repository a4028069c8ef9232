//! The Kotlin front end.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| roadsign_fuzz::source("A.kt", bytes));
