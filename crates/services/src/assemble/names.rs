//! Gives a path to the requests that name their route, as Django's `reverse("detail")` does.

use roadsign_topology::{Endpoint, HOLE, Target, shown, with_holes};
use rustc_hash::FxHashMap;

use super::System;
use crate::finding::{EntryPoint, Sender};

/// How the selector `route(name)` spells a URL until the routes are known.
pub(crate) const BY_NAME: &str = "route://route/";

/// The paths of the routes that have a name, each with its file.
#[derive(Default)]
pub(super) struct Names<'w>(FxHashMap<String, Vec<(&'w str, String)>>);

impl<'w> Names<'w> {
    pub fn add(&mut self, system: System<'w>, name: &str, entry: &EntryPoint) {
        if let Endpoint::Http { path, .. } = &entry.endpoint {
            let named = (system.path(entry.place.file), with_holes(&shown(path)));
            self.0.entry(name.to_owned()).or_default().push(named);
        }
    }

    /// A name that no route has, or that several paths share, is a hole.
    pub fn fill_in(&self, sender: &mut Sender) {
        let Target::Http { url, .. } = &mut sender.target else { return };
        let Some((base, rest)) = url.split_once(BY_NAME) else { return };
        let (name, tail) = rest.split_at(rest.find(['/', '?', '#', HOLE]).unwrap_or(rest.len()));
        *url = match self.path(name) {
            Some(path) => format!("{base}{path}{tail}"),
            None => HOLE.to_string(),
        };
    }

    /// A namespace is mostly the folder of its application.
    fn path(&self, name: &str) -> Option<&str> {
        let (space, name) = name.rsplit_once(':').unwrap_or(("", name));
        let all = self.0.get(name)?;
        let is_in_space = |file: &str| file.split('/').any(|folder| folder == space);
        let any_in_space = all.iter().any(|(file, _)| is_in_space(file));
        let mut fitting = all.iter().filter(|(file, _)| !any_in_space || is_in_space(file));
        let (_, first) = fitting.next()?;
        fitting.all(|(_, path)| path == first).then_some(first)
    }
}
