//! End-to-end tests, in one binary so that they link once.

mod cli;
mod fresh;
mod languages;
mod map;
mod mcp;
mod queries;
mod released;
mod suites;
mod support;
