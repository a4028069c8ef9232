//! Finds routes, clients and producers in code, and links them across services.
//!
//! [`summarise`] has each recogniser note the spots of one file that may concern it. Two queries
//! then read those spots with an interpreter that follows values through callers, subclasses and
//! mounts: [`World::survey`] and [`World::report`]. [`assemble`] makes the nodes of all reports,
//! and has the topology match senders to routes.
//!
//! Invariants: no I/O, and nothing from a repository is run. A query's [`Trail`] holds all that it
//! read, and its result holds nothing that depends on which other files there are.

mod assemble;
mod code;
mod explore;
mod finding;
mod machine;
mod mutations;
mod path;
mod query;
mod reads;
mod recognisers;
mod rules;
mod spelling;
mod summary;
mod world;

pub use assemble::{Assembled, assemble};
pub use code::AskedSettings;
pub use query::Report;
pub use reads::{SERVICES, TOPOLOGY, Trail, changed_with_edges, changed_with_file};
pub use rules::Rules;
pub use summary::{Offers, Summary, summarise};
pub use world::{EdgeSource, Inputs, World};
