//! The board of a run whose plan is known.

use indexmap::IndexMap;
use itertools::Itertools;

use super::board::Board;
use super::tile::Tile;
use crate::catalog::Workflow;
use crate::github::api::Job;
use crate::github::investigation;
use crate::plan::{JobName, Plan, Stage};

/// All that a job's name tells. GitHub cuts long names, so several jobs can have the same fit.
#[derive(PartialEq, Eq, Hash)]
struct JobFit {
    stage: Stage,
    /// The cells that the job could be for, by their positions in the plan.
    cells: Vec<usize>,
}

impl Board {
    /// One tile for each of the plan's cells, in their order.
    pub fn of_plan(plan: &Plan, jobs: &[Job]) -> Self {
        let mut board = Self {
            tiles: plan.cells.iter().map(Tile::of_cell).collect(),
            ..Self::default()
        };

        let workflows = workflows_of(plan);
        let mut by_fit: IndexMap<JobFit, Vec<&Job>> = IndexMap::new();
        for job in jobs {
            let Some(name) = JobName::parse(&job.name, &workflows) else {
                board.others.push(job.clone());
                continue;
            };
            let fit = JobFit {
                stage: name.stage,
                cells: name.candidates(plan),
            };
            by_fit.entry(fit).or_default().push(job);
        }

        for (fit, jobs) in &by_fit {
            board.add_jobs(plan, fit, jobs);
        }
        board
    }

    fn add_jobs(&mut self, plan: &Plan, fit: &JobFit, jobs: &[&Job]) {
        let jobs_agree = jobs.iter().map(|job| job.state()).all_equal();

        // An export is built once for all its cells, or once a side in an A/B run.
        let serves_every_cell = is_one_export(plan, fit) && (jobs_agree || plan.is_ab());
        if fit.cells.len() == 1 || serves_every_cell {
            for job in jobs {
                self.add_to_each_cell(fit, job);
            }
            return;
        }

        // Which job is whose can't be told. But if each cell has one and all agree, then each
        // cell's state is known, though not its log.
        if jobs_agree
            && jobs.len() == fit.cells.len()
            && let Some(&job) = jobs.first()
        {
            let without_log = Job {
                html_url: None,
                ..job.clone()
            };
            self.add_to_each_cell(fit, &without_log);
        }
        self.unplaced.extend(jobs.iter().copied().cloned());

        for &position in fit.cells.iter().filter(|_| fit.stage == Stage::Benchmark) {
            self.tiles[position].is_in_doubt = true;
        }
    }

    fn add_to_each_cell(&mut self, fit: &JobFit, job: &Job) {
        for &position in &fit.cells {
            self.tiles[position].add(fit.stage, None, job);
        }
    }
}

/// The job that measures a bisection's cell is the one that investigates.
fn workflows_of(plan: &Plan) -> Vec<Workflow> {
    let mut workflows = plan.workflows.clone();
    for workflow in workflows.iter_mut().filter(|_| plan.request.bisect) {
        workflow.benchmark_job = investigation::JOB.into();
    }
    workflows
}

fn is_one_export(plan: &Plan, fit: &JobFit) -> bool {
    let mut exports = fit
        .cells
        .iter()
        .map(|&position| &plan.cells[position].export);
    fit.stage == Stage::Export && !fit.cells.is_empty() && exports.all_equal()
}
