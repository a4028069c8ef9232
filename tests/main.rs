//! End-to-end tests, in one binary so that they link once.

mod cli;
mod fresh;
mod languages;
mod map;
mod mcp;
mod queries;
mod suites;
mod support;
