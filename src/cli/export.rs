//! `benchmatrix export`.

use std::path::PathBuf;

use super::exit::Exit;
use super::files;
use super::under_test;
use crate::catalog::{Catalog, Commands};
use crate::error::{Error, Result};
use crate::measure::local::{LocalExecutor, Options};
use crate::measure::{Code, Executor, Job, Stop, planned_cells};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  benchmatrix export --plan plan.json --cell \"$CELL\" --output exported")]
pub struct Args {
    /// The output of `plan --format json`
    #[arg(long, value_name = "FILE")]
    plan: PathBuf,
    /// A row of the plan's exports. One with a `commit` is built from that commit
    #[arg(long, value_name = "JSON_OR_FILE")]
    cell: String,
    /// The folder to build it into
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let plan = files::plan(&args.plan)?;
    let row = files::cell(catalog, &args.cell)?;
    let cell = planned_cells(&plan, &row)?[0];
    let Job { task, .. } = Job::of_cell(catalog, &plan, cell, &Commands::default())?;

    let repository = under_test::repository(catalog)?;
    let of_plan = catalog
        .under_test
        .as_ref()
        .map(|_| plan.request.head.clone());
    let code = match row.axis("commit").or(of_plan).filter(|it| !it.is_empty()) {
        Some(commit) => Code::Commit(repository.resolve(&commit)?),
        None => Code::WorkingTree,
    };
    let options = Options {
        exports: [((task.export_id.clone(), code.clone()), args.output.clone())].into(),
        builds_given_exports: true,
        echo: true,
        ..Options::default()
    };

    match LocalExecutor::new(repository, options)?.prepare(&task, &code) {
        Ok(()) => Ok(Exit::Done),
        Err(Stop::Interrupted) => Ok(Exit::Interrupted),
        Err(Stop::Broken(error)) => Err(error),
        Err(Stop::Failed(failure)) => Err(Error::new(failure.cause, "Its output is above.")),
    }
}
