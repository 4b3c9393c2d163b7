//! The executor: prepares each side once, holds on to its checkout, and runs its commands.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::builder::{Builder, Export, Options, Setback, name_of};
use super::cache::{Cache, Entry, Shelf};
use super::checkout::Checkout;
use super::clone::CloneError;
use super::environment::{Environment, Place};
use super::git::GitError;
use super::job::{Job, Role, log_name};
use super::logs::Logs;
use super::repository::Repository;
use super::runner::Runner;
use super::turn::Turns;
use super::{interrupt, stderr};
use crate::error::Result;
use crate::measure::executor::{Code, Executor, Failure, Output, Stop};
use crate::measure::task::Task;

/// A bisection compares a commit with both ends of its range. Older checkouts are let go.
const HELD_CHECKOUTS: usize = 3;

pub struct LocalExecutor {
    builder: Builder,
    cache: Cache,
    turns: Turns,
    /// Holds the working tree's exports. It is only ever None while the executor is dropped.
    scratch: Option<Entry>,
    /// The one that was used last comes last.
    held: Vec<Checkout>,
    places: HashMap<Export, Place>,
    failed_exports: HashMap<Export, Failure>,
    failed_checkouts: HashMap<Code, Failure>,
    start: Instant,
}

impl LocalExecutor {
    /// From here on, Ctrl-C ends the running command instead of the process.
    pub fn new(repository: Repository, options: Options) -> Result<Self> {
        Self::with_cache(repository, options, Cache::from_environment()?)
    }

    pub(super) fn with_cache(
        repository: Repository,
        options: Options,
        cache: Cache,
    ) -> Result<Self> {
        interrupt::install()?;

        let turns = Turns::new(&cache)?;
        let scratch = cache.new_entry(Shelf::Scratch)?;
        let logs = Logs::new(cache.new_entry(Shelf::Logs)?);
        let environment = Environment::new(&repository.home, turns.depth);
        let runner = Runner::new(environment, logs, &scratch.folder, options.echo);

        Ok(Self {
            builder: Builder::new(repository, options, runner, &scratch.folder),
            cache,
            turns,
            scratch: Some(scratch),
            held: Vec::new(),
            places: HashMap::new(),
            failed_exports: HashMap::new(),
            failed_checkouts: HashMap::new(),
            start: Instant::now(),
        })
    }

    fn place(&mut self, task: &Task, code: &Code) -> Result<Place, Stop> {
        interrupt::check()?;
        let export = (task.export_id.clone(), code.clone());

        let failure = self.failed_exports.get(&export);
        if let Some(failure) = failure.or_else(|| self.failed_checkouts.get(code)) {
            return Err(Stop::Failed(failure.clone()));
        }

        self.mark_as_used(code);
        if let Some(place) = self.places.get(&export) {
            return Ok(place.clone());
        }

        // Checking out and building would disturb another run's measurement too.
        let _turn = self.turns.take()?;
        match self.make_place(task, &export) {
            Ok(place) => {
                self.places.insert(export, place.clone());
                Ok(place)
            }
            Err(setback) => Err(self.remember(setback, export)),
        }
    }

    fn remember(&mut self, setback: Setback, export: Export) -> Stop {
        match setback {
            Setback::Stop(Stop::Failed(failure)) => {
                self.failed_exports.insert(export, failure.clone());
                Stop::Failed(failure)
            }
            Setback::Stop(stop) => stop,
            Setback::Checkout(CloneError::Disk(error)) => Stop::Broken(error),
            Setback::Checkout(CloneError::Git(GitError::Interrupted)) => Stop::Interrupted,
            Setback::Checkout(CloneError::Git(GitError::Refused(said))) => {
                let (_, code) = export;
                let cause = format!("{} can't be checked out", name_of(&code));

                let stop =
                    self.builder
                        .runner
                        .fail(&log_name("git", "checkout", &code), cause, &said);
                if let Stop::Failed(failure) = &stop {
                    self.failed_checkouts.insert(code, failure.clone());
                }
                stop
            }
            Setback::Checkout(CloneError::Git(error)) => Stop::Broken(error.into()),
        }
    }

    fn mark_as_used(&mut self, code: &Code) {
        if let Code::Commit(commit) = code
            && let Some(index) = self.held.iter().position(|held| held.commit == *commit)
        {
            self.held[index..].rotate_left(1);
        }
    }

    fn make_place(&mut self, task: &Task, export: &Export) -> Result<Place, Setback> {
        let (_, Code::Commit(commit)) = export else {
            return self.builder.furnish(task, export, None);
        };

        let mut checkout = match self.held.pop_if(|held| held.commit == *commit) {
            Some(checkout) => checkout,
            None => self.claim(commit)?,
        };
        let place = self.builder.furnish(task, export, Some(&mut checkout));
        checkout.is_relied_on |= place.is_ok();
        self.held.push(checkout);

        self.trim();
        place
    }

    fn claim(&mut self, commit: &str) -> Result<Checkout, Setback> {
        if self.held.len() >= HELD_CHECKOUTS {
            let released = Code::Commit(self.held.remove(0).commit);
            self.places.retain(|(_, code), _| *code != released);
        }

        let user = self.builder.repository.git();
        Ok(Checkout::claim(&self.cache, &user, commit)?)
    }

    /// A cache that can't be trimmed is no reason to stop measuring.
    fn trim(&self) {
        if let Err(error) = self.cache.trim() {
            stderr::say(&format!("warning: {}", error.one_line()));
        }
    }
}

impl Executor for LocalExecutor {
    fn prepare(&mut self, task: &Task, code: &Code) -> Result<(), Stop> {
        self.place(task, code).map(drop)
    }

    fn measure(&mut self, task: &Task, code: &Code) -> Result<Output, Stop> {
        let place = self.place(task, code)?;

        let _turn = self.turns.take()?;
        self.builder.runner.run(&Job {
            role: Role::Measure,
            id: &task.id,
            step: &task.measure,
            code,
            place: &place,
            timeout: task.timeout,
        })
    }

    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }
}

impl Drop for LocalExecutor {
    fn drop(&mut self) {
        self.held.clear();

        // If this fails, trimming tries again and says why.
        if let Some(scratch) = self.scratch.take() {
            let _ = self.cache.remove(scratch);
        }

        // A run that has the turn would be disturbed, and will trim the cache when it ends.
        if let Some(_turn) = self.turns.take_if_free() {
            self.trim();
        }
    }
}
