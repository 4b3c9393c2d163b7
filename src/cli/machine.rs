//! This machine and its checkout, as measuring needs them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use itertools::Itertools;

use super::environment::env;
use super::exit::Exit;
use super::files;
use super::progress::RoundsProgress;
use super::stamp_args::stamp_of_job;
use super::{output, store_folder};
use crate::catalog::{Catalog, Commands, Length};
use crate::error::Result;
use crate::measure::local::{LocalExecutor, Options, Repository, host_name};
use crate::measure::{self, Assignment, Code, Ending, Measured, Occasion, Order, Version};
use crate::plan::Side;
use crate::record::{Bisection, Id, Record, Stamp};
use crate::store::{Collected, Stamps, Update};
use crate::text::{count, uncommitted};
use crate::time;
use crate::verdict::MetricRules;

#[derive(clap::Args)]
pub struct MachineArgs {
    /// Runs of each side that are thrown away first [default: the catalog's, else 0; 1 for a
    /// command]
    #[arg(long, value_name = "N")]
    warmup: Option<u32>,
    /// How long one command may take, such as 10m [default: the catalog's, else 1h]
    #[arg(long, value_parser = length, value_name = "TIME")]
    timeout: Option<Duration>,
    /// Build each export anew, as after a change of compiler
    #[arg(long)]
    pub fresh: bool,
    /// Add the records to this store
    #[arg(long, value_name = "DIR")]
    pub store: Option<PathBuf>,
    /// This machine is one of its cells' pool, so its results continue their series [default: in
    /// GitHub Actions]
    #[arg(long)]
    in_pool: bool,
}

impl MachineArgs {
    /// What the flags say in place of the catalog.
    pub fn overrides(&self) -> Commands {
        Commands {
            timeout: self.timeout.map(Length),
            warmup: self.warmup,
            ..Commands::default()
        }
    }

    /// With no limit on its time.
    pub fn order<'a>(
        &self,
        repository: &Repository,
        assignment: Assignment,
        rules: MetricRules<'a>,
    ) -> Result<Order<'a>> {
        let version = |(side, name): &(Option<Side>, String)| self.version(repository, *side, name);
        let versions = assignment.sides.iter().map(version).try_collect()?;
        self.check_store()?;

        Ok(Order {
            jobs: assignment.jobs,
            versions,
            repeat: assignment.repeat,
            budget: None,
            cells: assignment.cells,
            rules,
            occasion: self.occasion(repository.branch()),
            seed: seed(),
        })
    }

    /// Measures an order, and then both stores and prints its results, even if one of those fails.
    /// `exports` are those that were built elsewhere.
    pub fn measure(
        &self,
        repository: Repository,
        order: &Order,
        exports: HashMap<(String, Code), PathBuf>,
        print: impl FnOnce(&Measured) -> Result<Exit>,
    ) -> Result<Measured> {
        let options = Options {
            exports,
            fresh: self.fresh,
            ..Options::default()
        };
        let mut executor = LocalExecutor::new(repository, options)?;
        let measured = measure::measure(order, &mut executor, &mut RoundsProgress::new(order));

        let kept = self.keep(&measured.records);
        print(&measured).and(kept)?;
        match measured.ending {
            Ending::Broken(error) => Err(error),
            _ => Ok(measured),
        }
    }

    pub fn keep_bisection(
        &self,
        bisection: &Bisection,
        catalog: &Catalog,
        stamp: Stamp,
    ) -> Result<()> {
        let mut record = bisection.record(&catalog.benchmark);
        record.stamp = Stamp {
            commit: Some(bisection.bad.clone()),
            ..stamp
        };
        self.keep(&[record])
    }

    /// A branch, tag or commit. Without a name, the working tree.
    fn version(&self, repository: &Repository, side: Option<Side>, name: &str) -> Result<Version> {
        if !name.is_empty() {
            let commit = repository.resolve(name)?;
            return Ok(Version {
                side,
                code: Code::Commit(commit.clone()),
                commit,
            });
        }

        let tree = repository.tree_state(self.store.as_deref().as_slice())?;
        let commit = match &tree.changes {
            Some(changes) => uncommitted(&tree.commit, changes),
            None => tree.commit,
        };
        Ok(Version {
            side,
            code: Code::WorkingTree,
            commit,
        })
    }

    /// Outside a workflow, the moment serves as the run's id.
    pub fn occasion(&self, branch: Option<String>) -> Occasion {
        let started = since_epoch().as_millis() as u64;
        let mut stamp = stamp_of_job();
        stamp.fill_from(&Stamp {
            run: Some(Id::from(started)),
            branch,
            ..Stamp::default()
        });

        Occasion {
            stamp,
            started,
            host: host_name(),
            is_in_pool: self.is_in_pool(),
        }
    }

    fn is_in_pool(&self) -> bool {
        self.in_pool || env("GITHUB_ACTIONS").is_some_and(|it| it == "true")
    }

    /// Whether the records are kept, as those of this one machine.
    pub fn stores_apart_from_pool(&self) -> bool {
        self.store.is_some() && !self.is_in_pool()
    }

    /// Before measuring, so that a wrong path doesn't cost the results.
    pub fn check_store(&self) -> Result<()> {
        let Some(store) = &self.store else {
            return Ok(());
        };

        let made = std::fs::create_dir_all(store).and_then(|()| tempfile::tempfile_in(store));
        made.map(drop)
            .map_err(|error| files::error_at(store, error))
    }

    fn keep(&self, records: &[Record]) -> Result<()> {
        let Some(store) = &self.store else {
            return Ok(());
        };

        let collected = records.iter().map(|record| Collected {
            record: record.clone(),
            file: String::new(),
        });
        let stamps = Stamps {
            stated: Stamp::default(),
            of_job: stamp_of_job(),
        };
        store_folder::apply(store, Update::new(collected.collect(), &stamps, "", "")?)?;

        output::say(&format!(
            "Stored {} in {}",
            count(records.len(), "record"),
            store.display()
        ));
        Ok(())
    }
}

/// Differs from run to run, which is all that the order of the sides needs.
pub fn seed() -> u64 {
    since_epoch().as_nanos() as u64
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub fn length(typed: &str) -> Result<Duration, &'static str> {
    time::parse_length(typed).ok_or("write a length of time with its unit, like 90s or 1h30m")
}
