//! A run's jobs laid over its cells.

use crate::catalog::{Catalog, Workflow};
use crate::github::{Job, RunState};
use crate::order::{Order, grouped};
use crate::plan::{JobName, Plan, Stage};
use crate::report::{Evidence, Outcome};

/// What stands in for a name that a job doesn't show.
const UNSHOWN: &str = "…";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Board {
    pub tiles: Vec<Tile>,
    /// Jobs of a matrix that fit no cell, or more than one.
    pub unplaced: Vec<Job>,
    /// Jobs outside the matrices, such as the one that plans.
    pub others: Vec<Job>,
}

/// One cell and its jobs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tile {
    pub model: String,
    pub config: String,
    pub device: String,
    pub jobs: Vec<(Stage, Job)>,
}

impl Board {
    /// One tile for each of the plan's cells, in their order.
    pub fn of_plan(plan: &Plan, jobs: &[Job]) -> Self {
        let tile = |c: &crate::plan::Cell| Tile {
            model: c.model.clone(),
            config: c.config.clone(),
            device: c.device_label(),
            jobs: Vec::new(),
        };
        let mut board = Self {
            tiles: plan.cells.iter().map(tile).collect(),
            ..Self::default()
        };
        let mut placed = Vec::new();
        for job in jobs {
            match JobName::parse(&job.name, &plan.workflows) {
                Some(name) => placed.push(((name.stage, name.candidates(plan)), job)),
                None => board.others.push(job.clone()),
            }
        }
        for alike in grouped(placed, |a, b| a.0.cmp(&b.0)) {
            let ((stage, ref cells), _) = alike[0];
            let jobs: Vec<&Job> = alike.iter().map(|own| own.1).collect();
            let one_export = || {
                cells
                    .iter()
                    .all(|&index| plan.cells[index].export == plan.cells[cells[0]].export)
            };
            let agree = jobs.iter().all(|job| job.state() == jobs[0].state());
            if cells.len() == 1
                || (stage == Stage::Export
                    && !cells.is_empty()
                    && one_export()
                    && (agree || plan.repeats() > 0))
            {
                cells.iter().for_each(|&index| {
                    board.tiles[index]
                        .jobs
                        .extend(jobs.iter().map(|&job| (stage, job.clone())))
                });
                continue;
            }
            // Which job is whose can't be told. But where there is one for each and all agree, so much is known.
            if agree && jobs.len() == cells.len() {
                let shared = Job {
                    html_url: None,
                    ..jobs[0].clone()
                };
                cells
                    .iter()
                    .for_each(|&index| board.tiles[index].jobs.push((stage, shared.clone())));
            }
            board.unplaced.extend(jobs.into_iter().cloned());
        }
        board
    }

    /// Tiles from job names alone, for a run whose request isn't known.
    pub fn of_names(catalog: &Catalog, jobs: &[Job]) -> Self {
        let usual = Workflow {
            export_job: "export".into(),
            benchmark_job: "benchmark".into(),
            ..Workflow::default()
        };
        let mut board = Self::default();
        let mut named = Vec::new();
        for job in jobs {
            match JobName::parse(&job.name, catalog.workflows.values().chain([&usual])) {
                Some(name) => named.push((name, job)),
                None => board.others.push(job.clone()),
            }
        }
        // Benchmark jobs make the tiles, and export jobs then join those that they build for.
        named.order_by_key(|(name, _)| std::cmp::Reverse(name.stage));
        for (name, job) in named {
            let Some(tile) = Tile::shown(catalog, &name) else {
                board.unplaced.push(job.clone());
                continue;
            };
            let is_whole = !tile.device.ends_with(UNSHOWN);
            let mut joined = false;
            for other in board
                .tiles
                .iter_mut()
                .filter(|other| other.model == tile.model && other.config == tile.config)
            {
                let is_own = match name.stage {
                    Stage::Benchmark => {
                        other.device == tile.device && (is_whole || name.id.is_some())
                    }
                    Stage::Export => other
                        .device
                        .starts_with(tile.device.trim_end_matches(UNSHOWN)),
                };
                if is_own {
                    other.jobs.push((name.stage, job.clone()));
                    joined = true;
                }
            }
            if !joined {
                board.tiles.push(Tile {
                    jobs: vec![(name.stage, job.clone())],
                    ..tile
                });
            }
        }
        board
    }
}

impl Tile {
    fn shown(catalog: &Catalog, name: &JobName) -> Option<Self> {
        let shown = name.shown(&catalog.matrix);
        let only = catalog
            .variants
            .first()
            .filter(|_| catalog.variants.len() == 1)
            .map(|variant| variant.label());
        Some(Self {
            model: shown.model?,
            config: complete(
                shown.config,
                catalog.configs.iter().map(|config| config.name.clone()),
            ),
            device: complete(
                shown.device.or(only),
                catalog.variants.iter().map(|variant| variant.label()),
            ),
            jobs: Vec::new(),
        })
    }

    /// The job that tells most: a broken export, else the least finished or worst job of the latest stage.
    pub fn current(&self) -> Option<&(Stage, Job)> {
        let of = |stage| {
            self.jobs
                .iter()
                .filter(|own| own.0 == stage)
                .max_by_key(|own| own.1.state())
        };
        let export = of(Stage::Export);
        export
            .filter(|own| matches!(own.1.state(), RunState::Failed | RunState::Cancelled))
            .or(of(Stage::Benchmark))
            .or(export)
    }

    /// A cell whose export has passed is still waiting for its benchmark job.
    pub fn state(&self) -> Option<RunState> {
        self.current().and_then(|(stage, job)| {
            Some(job.state()).filter(|&s| (*stage, s) != (Stage::Export, RunState::Passed))
        })
    }

    /// `export running`, `benchmark failed (timed_out)`.
    pub fn describe(&self, run_is_done: bool) -> String {
        match self.current() {
            None if run_is_done => "no job".into(),
            None => "waiting".into(),
            Some((Stage::Export, _)) if run_is_done && self.state().is_none() => {
                "exported, but no benchmark job".into()
            }
            Some((Stage::Export, job)) => format!("export {}", job.describe()),
            Some((Stage::Benchmark, job)) => format!("benchmark {}", job.describe()),
        }
    }

    pub fn link(&self) -> Option<&str> {
        self.current()?.1.link()
    }

    /// What the jobs say about a cell, for when its results don't.
    pub fn evidence(&self, run: RunState) -> Evidence {
        let outcome = match self.current().map(|(stage, job)| (*stage, job.state())) {
            Some((Stage::Export, RunState::Failed)) => Outcome::ExportFailed,
            Some((Stage::Benchmark, RunState::Failed)) => Outcome::DeviceFailed,
            Some((_, RunState::Cancelled)) => Outcome::Cancelled,
            Some((Stage::Benchmark, RunState::Passed)) => Outcome::Missing,
            _ if run == RunState::Cancelled => Outcome::Cancelled,
            _ => Outcome::Missing,
        };
        Evidence {
            outcome,
            job: self.describe(run.is_done()),
            link: self.link().map(Into::into),
        }
    }
}

/// A cut name in full, where only one known name starts so.
fn complete(shown: Option<String>, known: impl Iterator<Item = String>) -> String {
    let Some(shown) = shown else {
        return UNSHOWN.into();
    };
    let Some(start) = shown.strip_suffix(UNSHOWN) else {
        return shown;
    };
    let fitting: Vec<_> = known.filter(|name| name.starts_with(start)).collect();
    <[String; 1]>::try_from(fitting).map_or(shown, |[name]| name)
}
