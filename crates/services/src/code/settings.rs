//! What a query asks of the topology. Each question is kept with its answer, so that after a
//! change to a configuration file only the queries that now get another answer run again.

use std::collections::BTreeMap;

use roadsign_link::FileId;
use roadsign_topology::Topology;
use serde::{Deserialize, Serialize};

use super::Code;
use crate::reads;

/// What can be asked about a text, for the service of some file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Question {
    Variable,
    Property,
    Expanded,
    Destinations,
    IsOutside,
    HasGrpc,
    MajorVersion,
    AsksFor,
}

impl Question {
    /// A yes is one empty string.
    fn answer(self, topology: &Topology, file: &str, text: &str) -> Vec<String> {
        match self {
            Self::Variable => topology.env(file, text).into_iter().collect(),
            Self::Property => topology.property(file, text).into_iter().collect(),
            Self::Expanded => vec![topology.expand(file, text)],
            Self::Destinations => topology.stream_destinations(file, text),
            Self::MajorVersion => topology.major_version(file, text).into_iter().collect(),
            Self::AsksFor => vec![String::new(); topology.asks_for(file, text).into()],
            Self::IsOutside => vec![String::new(); topology.is_outside(text).into()],
            Self::HasGrpc => vec![String::new(); topology.has_grpc().into()],
        }
    }
}

/// The questions that one query put to the topology, each with its file, its text and its answer.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AskedSettings(BTreeMap<(Question, String, String), Vec<String>>);

impl AskedSettings {
    /// Whether there were none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `topology` gives the same answers.
    pub fn hold_in(&self, topology: &Topology) -> bool {
        self.0.iter().all(|((question, file, text), answer)| {
            question.answer(topology, file, text) == *answer
        })
    }
}

impl<'a> Code<'a> {
    fn ask(&mut self, question: Question, file: &str, text: &str) -> &[String] {
        let known = self.settings.0.entry((question, file.to_owned(), text.to_owned()));
        known.or_insert_with(|| question.answer(self.world.topology, file, text))
    }

    /// An environment variable as the service of `file` is given it.
    pub fn variable(&mut self, file: FileId, name: &str) -> Option<String> {
        self.ask(Question::Variable, self.path(file), name).first().cloned()
    }

    /// A property of the service of `file`.
    pub fn property(&mut self, file: FileId, key: &str) -> Option<String> {
        self.ask(Question::Property, self.path(file), key).first().cloned()
    }

    /// `text` with each `${key:default}` worked out.
    pub fn with_properties(&mut self, file: FileId, text: &str) -> String {
        self.ask(Question::Expanded, self.path(file), text).concat()
    }

    /// The destinations of a Cloud Stream binding.
    pub fn stream_destinations(&mut self, file: FileId, binding: &str) -> Vec<String> {
        self.ask(Question::Destinations, self.path(file), binding).to_vec()
    }

    /// The major version of an npm package that the project of `file` asks for.
    pub fn major_version(&mut self, file: FileId, package: &str) -> Option<String> {
        self.ask(Question::MajorVersion, self.path(file), package).first().cloned()
    }

    /// Whether the npm project in `folder` asks for a package.
    pub fn asks_for(&mut self, folder: &str, package: &str) -> bool {
        !self.ask(Question::AsksFor, folder, package).is_empty()
    }

    /// Whether `url` names a host on the internet.
    pub fn is_outside(&mut self, url: &str) -> bool {
        !self.ask(Question::IsOutside, "", url).is_empty()
    }

    /// Whether the repository has any `.proto` service.
    pub fn has_grpc(&mut self) -> bool {
        !self.ask(Question::HasGrpc, "", "").is_empty()
    }

    /// Whether two files are in one service.
    pub fn share_a_service(&mut self, one: FileId, other: FileId) -> bool {
        self.ev.record(reads::SERVICES);
        self.world.service(one) == self.world.service(other)
    }

    /// The topology, to read as one likes: any change to a configuration file counts.
    pub fn topology(&mut self) -> &'a Topology {
        self.ev.record(reads::TOPOLOGY);
        self.world.topology
    }
}
