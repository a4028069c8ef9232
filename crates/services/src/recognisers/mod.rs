//! What finds routes and senders. Most frameworks are rules, which [`Ruled`] and [`Decorated`]
//! apply. What a rule cannot say is a recogniser of its own, and a line in [`RECOGNISERS`].

mod candidates;
mod channels;
pub(crate) mod configured_routes;
mod decorated;
mod default_routes;
mod file_routes;
mod flat_names;
mod folders;
mod graphql;
pub(crate) mod grpc;
mod held;
mod invoked;
mod jobs;
mod listening_methods;
mod openapi;
mod own_forms;
mod procedures;
mod queues;
mod rails;
mod receivers;
mod registries;
mod resolvers;
mod rows;
mod ruled;
pub(crate) mod stated;
mod streams;
mod subscribers;

use decorated::Decorated;
use file_routes::FileRoutes;
use grpc::Grpc;
use roadsign_facts::{Flags, NameKey};
use roadsign_link::FileId;
use ruled::Ruled;

use crate::finding::Finding;
use crate::machine::Machine;
use crate::summary::{Scan, Spot};

pub(crate) const RECOGNISERS: &[&dyn Recogniser] = &[
    &Ruled,
    &Decorated,
    &Grpc,
    &FileRoutes,
    &folders::Folders,
    &procedures::Procedures,
    &graphql::Graphql,
    &resolvers::Resolvers,
    &rows::Rows,
    &channels::Channels,
    &held::Held,
    &registries::Registries,
    &queues::Queues,
    &jobs::Jobs,
    &listening_methods::ListeningMethods,
    &default_routes::DefaultRoutes,
    &invoked::Invoked,
    &receivers::Receivers,
    &rails::Rails,
    &subscribers::Subscribers,
];

/// A recogniser has no state. It reads the repository through `machine.code` and asks the machine
/// for values, and both record what they read, so its results stay fresh with no work of its own.
pub(crate) trait Recogniser: Sync {
    /// Notes the spots of a file that may concern it, and offers those that others must find.
    fn notice(&self, scan: &mut Scan<'_, '_>);

    /// The keys to offer a spot under, where it takes evaluation to know them.
    fn survey(&self, _: &mut Machine<'_>, _: FileId, _: Spot) -> Vec<NameKey> {
        Vec::new()
    }

    /// What a noted spot says.
    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding>;
}

/// Whether a framework can call a method with these flags on an object that it has made.
fn is_public_on_instances(flags: Flags) -> bool {
    flags & (Flags::EXPORTED | Flags::PROTECTED | Flags::STATIC | Flags::GETTER) == Flags::EXPORTED
}
