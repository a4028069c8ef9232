//! A code graph for coding agents, with the next call at the end of every answer.
//!
//! [`Workspace::open`] names a repository, and [`Workspace::call`] asks it one of the
//! [`model::TOOLS`], with the same JSON arguments as MCP takes. The first call builds the index,
//! and each later one brings it up to date. An [`Answer`] has a typed payload, text, JSON and signs.
//!
//! ```
//! use roadsign::Workspace;
//! use serde_json::json;
//!
//! let folder = tempfile::tempdir()?;
//! let source = "def total(items):\n    return sum(items)\n\ndef pay(cart):\n    return total(cart)\n";
//! std::fs::write(folder.path().join("shop.py"), source)?;
//!
//! let workspace = Workspace::open(folder.path())?;
//! let total = workspace.call("describe", &json!({"id": "total"}));
//!
//! // A sign is a complete call.
//! let sign = &total.signs()[0];
//! assert_eq!(sign.label, "its callers");
//! let callers = workspace.call(sign.tool.as_str(), &sign.args.clone().into());
//! assert!(callers.text().contains("shop.py:5 pay: return total(cart)"));
//! assert_eq!(callers.to_json()["results"][0]["name"], "pay");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Invariant: nothing here prints, and no panic leaves a call.

mod answer;
mod cursors;
mod error;
mod formats;
mod map;
mod render;
mod repository;
mod resources;
mod status;
mod workspace;

pub use answer::{Answer, json_line};
pub use error::Error;
pub use formats::GraphFormat;
pub use map::{MapOptions, MapPage};
pub use render::Style;
pub use resources::{BuiltIn, GUIDE, RESOURCES};
pub use roadsign_hints::{self as hints, Sign, Spelling};
pub use roadsign_index::{INDEX_FOLDER, Observer, PROJECT_FILE, Phase, use_mimalloc};
pub use roadsign_model as model;
pub use status::{Contents, FileNote, Freshness, Status, Update};
pub use workspace::{Options, Workspace};
