//! Each language's data, built into the binary: framework rules and library tables.
//!
//! This folder is a crate so that its files travel with the published packages.

pub mod frameworks;
pub mod libraries;
pub mod outside;
pub mod testing;
