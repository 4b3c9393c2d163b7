//! `benchmatrix history`.

use std::path::PathBuf;

use super::exit::Exit;
use super::files;
use super::output::Format;
use super::tolerance::tolerance;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::render;
use crate::verdict::{self, DEFAULT_RUNS, MetricRules};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix history store --runs 10")]
pub struct Args {
    /// Result files, folders, zips or bundles
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The branch to use, or a glob [default: the one with most runs]
    #[arg(long)]
    branch: Option<String>,
    /// Give the smallest change that this many runs a side could show
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS as u16, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The smallest change that matters; steps under a quarter of it are passed over [default: the catalog's, else 10%]
    #[arg(long, value_parser = tolerance, value_name = "SHARE")]
    tolerance: Option<f64>,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Show the folded table too
    #[arg(long)]
    all: bool,
    /// Exit with 3 if a series has gone silent
    #[arg(long, value_parser = ["silent"], ignore_case = true, value_name = "CONDITION")]
    fail_on: Option<String>,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let mut dataset = files::dataset(catalog, &args.paths)?;
    if dataset.runs.is_empty() {
        return Err(files::no_results(&args.paths, &dataset.notes));
    }
    let branches = crate::text::some_of(dataset.branches(), 12);
    dataset.keep_branch(args.branch.as_deref());
    if dataset.runs.is_empty() {
        return Err(crate::Error::new(
            "No run is of that branch",
            format!("Choose from: {branches}."),
        ));
    }
    let history = verdict::history(
        &dataset,
        MetricRules {
            catalog,
            tolerance: args.tolerance,
        },
        args.runs.into(),
    );
    args.format.show(
        &history,
        || render::history(&history),
        || render::history_csv(&history),
        args.all,
    )?;
    let is_met =
        args.fail_on.is_some() && history.series.iter().any(|trend| trend.silent.is_some());
    Ok(if is_met {
        Exit::ConditionMet
    } else {
        Exit::Done
    })
}
