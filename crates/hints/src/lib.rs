//! Turns a roadsign answer into its road signs, and a finding into its fix plan.
//!
//! [`signs`] reads a payload against the [`CATALOG`] and returns the next calls that lead somewhere.
//! [`FixPlan`] words a finding of `check`. [`sanitise`] makes a repository's text safe to show.
//!
//! Invariant: everything here is a pure function of its arguments. This crate cannot ask the graph.
//!
//! ```
//! use roadsign_model::Request;
//!
//! let mistake = Request::parse("descibe", &serde_json::json!({"id": "checkout"})).unwrap_err();
//! let signs = roadsign_hints::signs(Err(&mistake));
//! assert_eq!(signs[0].text, r#"did you mean: describe(id="checkout")"#);
//! ```

mod catalog;
mod fix_plan;
mod roads;
mod rules;
pub mod sanitise;
mod sign;
mod spelling;
mod template;
#[cfg(test)]
mod tests;

pub use catalog::CATALOG;
pub use fix_plan::FixPlan;
pub use sign::{LONGEST_SIGN, MOST_SIGNS, Outcome, Sign, signs};
pub use spelling::{Spelling, quoted};
pub use template::{Priority, Proposal, Template, catalog_table};

/// The URI of the usage guide.
pub const GUIDE_URI: &str = "skill://roadsign/SKILL.md";
