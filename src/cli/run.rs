//! `benchmatrix run`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use super::exit::Exit;
use super::machine::{MachineArgs, length};
use super::request_args::RequestArgs;
use super::under_test;
use super::verdict_args::VerdictArgs;
use super::{files, output};
use crate::catalog::{Catalog, Commands, MOST_ROUNDS};
use crate::error::{Error, Result};
use crate::measure::{self, Assignment, Code, Ending, Job, Order};
use crate::plan::Side;
use crate::record::Record;
use crate::render;
use crate::verdict::Verdict;

const REPEAT_HELP: &str = "Exactly this many rounds [default: until sure; 1 without --against]";
const HEAD_HELP: &str = "Measure this branch, tag or commit [default: the working tree]";

#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  benchmatrix run --against main -- python bench.py
  benchmatrix run --models mv3,dl3 --against main --fail-on regressed,failed
  benchmatrix run --suite nightly --store results",
    mut_arg("head", |arg| arg.help(HEAD_HELP)),
    mut_arg("bisect", |arg| arg.hide(true)),
    mut_arg("repeat", |arg| arg.help(REPEAT_HELP))
)]
pub struct Args {
    /// Measure this command in place of a request: the results that it prints, or else its wall
    /// time and peak memory
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
    /// The most rounds for a cell that is in doubt [default: the catalog's, else 40; 1000 with
    /// --budget]
    #[arg(long, value_name = "N", requires = "against", conflicts_with = "repeat",
        value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_ROUNDS)))]
    max_repeat: Option<u32>,
    /// Start no round that would end after this time, such as 20m
    #[arg(long, value_parser = length, value_name = "TIME")]
    budget: Option<Duration>,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    verdicts: VerdictArgs,
    /// In a workflow: the run's plan, in place of a request
    #[arg(long, value_name = "FILE", requires = "cell", conflicts_with_all = ["command", "head"])]
    plan: Option<PathBuf>,
    /// In a workflow: the job's matrix row
    #[arg(long, value_name = "JSON_OR_FILE", requires = "plan")]
    cell: Option<String>,
    /// In a workflow: the exports that `export` built, each in a folder named by its id and side
    #[arg(long, value_name = "DIR", requires = "plan")]
    exports: Option<PathBuf>,
    #[command(flatten)]
    request: RequestArgs,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let assignment = assignment(args, catalog)?;
    output::notes(&assignment.notes);

    let repository = under_test::repository(catalog)?;
    let head = Some(args.request.request()?.head).filter(|head| !head.is_empty());
    let order = Order {
        budget: args.budget,
        occasion: args.machine.occasion(head.or_else(|| repository.branch())),
        ..args
            .machine
            .order(&repository, assignment, args.verdicts.rules(catalog))?
    };
    let exports = ready_exports(args, &order);
    let measured = args
        .machine
        .measure(repository, &order, exports, |measured| {
            let document = || render::measured(&order, measured);
            args.verdicts.print(&measured.comparison, document)
        })?;

    match measured.ending {
        Ending::Interrupted => Ok(Exit::Interrupted),
        // A base that failed leaves a verdict of `new`, but its job must be red to be run again.
        _ if args.plan.is_some() && measured.records.iter().any(Record::is_failure) => Ok(args
            .verdicts
            .exit_on(measured.comparison.verdicts().chain([Verdict::Failed]))),
        _ => Ok(args.verdicts.exit_on(measured.comparison.verdicts())),
    }
}

fn assignment(args: &Args, catalog: &Catalog) -> Result<Assignment> {
    let request = args.request.request()?;
    if request.bisect {
        let next = "Use `benchmatrix bisect --good REF --bad REF`.";
        return Err(Error::new("`run` does not bisect", next));
    }

    let overrides = Commands {
        max_repeat: args.max_repeat,
        ..args.machine.overrides()
    };
    let settings = measure::Settings {
        overrides,
        // A workflow's budget only keeps its job from being killed.
        is_limited_by_time: args.budget.is_some() && args.plan.is_none(),
    };

    match (&args.plan, &args.cell) {
        (Some(plan), Some(cell)) => {
            let cell = files::cell(catalog, cell)?;
            Assignment::of_row(catalog, &files::plan(plan)?, &cell, &request, &settings)
        }
        _ if args.command.is_empty() => Assignment::of_request(catalog, &request, &settings),
        _ => Assignment::of_command(catalog, &args.command, &request, &settings),
    }
}

fn ready_exports(args: &Args, order: &Order) -> HashMap<(String, Code), PathBuf> {
    let Some(folder) = &args.exports else {
        return HashMap::new();
    };
    let has_export = |job: &&Job| job.task.export.is_some();

    let mut exports = HashMap::new();
    for Job { task, .. } in order.jobs.iter().filter(has_export) {
        for version in &order.versions {
            let name = format!("{}{}", task.export_id, version.side.map_or("", Side::name));
            exports.insert(
                (task.export_id.clone(), version.code.clone()),
                folder.join(name),
            );
        }
    }
    exports
}
