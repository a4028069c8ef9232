//! The PHP front end.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| roadsign_fuzz::source("a.php", bytes));
