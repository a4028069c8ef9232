//! The front door: a repository, its index, and the way of a call from arguments to answer.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use roadsign_hints::Sign;
use roadsign_index::{Index, Observer, Snapshot};
use roadsign_model::{Call, Failure, Payload, Query, Record, Request};
use serde_json::Value;

use crate::repository::{Files, baseline_path};
use crate::{Answer, Contents, Error, Freshness, Status, Update, cursors, resources};

/// How a [`Workspace`] keeps its index.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The index's folder. The default is `$ROADSIGN_INDEX_DIR`, or else `.roadsign` in the root.
    pub index_dir: Option<PathBuf>,
    /// How many threads build the index. The default is one for each core.
    pub threads: Option<usize>,
    /// Whether to watch the files, which makes each call cheaper in a process that stays up.
    pub watch: bool,
    /// Whether to answer from the index as it is, without looking for changes first.
    pub no_refresh: bool,
}

/// A repository that can be asked questions, from any number of threads.
pub struct Workspace {
    pub(crate) index: Index,
    no_refresh: bool,
}

impl Workspace {
    /// The repository in `root`. Nothing is indexed until it is needed.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(root, Options::default())
    }

    /// The same, with options.
    pub fn open_with(root: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let Options { index_dir, threads, watch, no_refresh } = options;
        let options = roadsign_index::Options { index_dir, threads, watch, ..Default::default() };
        Ok(Self { index: Index::open(root, options)?, no_refresh })
    }

    /// The repository's folder.
    pub fn root(&self) -> &Path {
        self.index.root()
    }

    /// Calls a tool. A mistake or a failure is an [`Answer`] too, with signs of its own.
    pub fn call(&self, tool: &str, args: &Value) -> Answer {
        self.parse(tool, args).map_or_else(Answer::from, |call| self.answer(&call, &()))
    }

    /// Checks a tool's name and arguments, and finds the call that a cursor stands for.
    pub fn parse(&self, tool: &str, args: &Value) -> Result<Call, Failure> {
        match Request::parse(tool, args)? {
            Request::Call(call) => Ok(call),
            Request::Resume { cursor, budget } => {
                let saved = cursors::load(self.index.directory(), &cursor)?;
                Ok(Call { budget: budget.or(saved.budget), ..saved })
            }
        }
    }

    /// Answers a typed call. `observer` hears of any indexing, and can cancel it.
    pub fn answer(&self, call: &Call, observer: &dyn Observer) -> Answer {
        let answer = || self.payload(call, observer).map_or_else(Answer::from, Answer::from);
        let answer = catch_unwind(AssertUnwindSafe(answer))
            .unwrap_or_else(|panic| Failure::from(Error::from_panic(panic)).into());
        if answer.signs().iter().any(Sign::has_cursor)
            && let Some(next) = answer.payload().and_then(|payload| payload.next.as_ref())
        {
            // The page in hand is still good, and a lost cursor says how to go on without it.
            let _ = cursors::save(self.index.directory(), next);
        }
        answer
    }

    fn payload(&self, call: &Call, observer: &dyn Observer) -> Result<Payload, Failure> {
        match &call.query {
            Query::ReadResource { uri } => resources::read(call, uri, self.root(), |path| {
                self.read(observer, |snapshot| self.index.text(snapshot, path))?
                    .map_err(Error::from)
            }),
            _ => self.read(observer, |snapshot| {
                roadsign_query::answer(
                    snapshot,
                    &Files { index: &self.index, snapshot, observer },
                    call,
                )
            })?,
        }
    }

    /// Builds the index, or brings it up to date, and says what it holds.
    pub fn index(&self, observer: &dyn Observer) -> Result<Update, Error> {
        let refresh = self.index.refresh(observer)?;
        Ok(Update::new(&refresh, self.index.read(observer, Contents::of)?))
    }

    /// Does what the next call would do first: brings the index up to date, unless told not to.
    pub fn prepare(&self, observer: &dyn Observer) -> Result<(), Error> {
        if self.no_refresh {
            return Ok(());
        }
        if holds_home(self.root()) && !self.index.exists() {
            return Err(Error::Home(self.root().to_owned()));
        }
        self.index.refresh(observer)?;
        Ok(())
    }

    /// Runs `read` on one generation of the up-to-date index.
    pub(crate) fn read<T>(
        &self,
        observer: &dyn Observer,
        read: impl FnMut(&Snapshot) -> T,
    ) -> Result<T, Error> {
        self.prepare(observer)?;
        Ok(self.index.read(observer, read)?)
    }

    /// Explains the index as it is, without updating it.
    pub fn status(&self, observer: &dyn Observer) -> Result<Status, Error> {
        let mut status = Status::missing(self.root(), self.index.directory());
        if self.index.exists() {
            let read =
                |snapshot: &Snapshot| (Contents::of(snapshot), roadsign_query::coverage(snapshot));
            (status.contents, status.coverage) = self.index.read(observer, read)?;
            status.freshness =
                if self.index.is_fresh()? { Freshness::Fresh } else { Freshness::Stale };
        }
        Ok(status)
    }

    /// Hands each node and edge to `visit` once, in the order of an export.
    pub fn records(
        &self,
        observer: &dyn Observer,
        mut visit: impl FnMut(Record) -> io::Result<()>,
    ) -> Result<(), Error> {
        // A damaged index is rebuilt and read again from the start, but what was handed over
        // cannot be taken back: stop at the damage, and go on from the same record.
        let mut visited = 0usize;
        let export = |snapshot: &Snapshot| {
            let mut position = 0;
            roadsign_query::export(snapshot, |record| {
                position += 1;
                if position <= visited || snapshot.damage().is_some() {
                    return Ok(());
                }
                visited = position;
                visit(record)
            })
        };
        Ok(self.read(observer, export)??)
    }

    /// Writes every present finding of `check` to the baseline file, so that only new ones fail.
    pub fn accept_findings(&self, observer: &dyn Observer) -> Result<(), Error> {
        let baseline = self.read(observer, |snapshot| {
            roadsign_query::baseline(snapshot, &Files { index: &self.index, snapshot, observer })
        })?;
        Ok(std::fs::write(baseline_path(self.root())?, baseline)?)
    }

    /// What `roadsign.toml` wants agents to know. Reading it builds no index.
    pub fn guidance(&self) -> Option<String> {
        self.index.config().ok()?.guidance
    }
}

fn holds_home(root: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    root.parent().is_none() || home.is_some_and(|home| home.starts_with(root))
}
