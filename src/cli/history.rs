//! `benchmatrix history`.

use std::path::PathBuf;

use super::exit::Exit;
use super::output::Format;
use super::result_files;
use super::tolerance::tolerance;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::render::{self, Folds};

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
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The smallest change that matters; steps under a quarter of it are passed over [default: the
    /// catalog's, else 10%]
    #[arg(long, value_parser = tolerance, value_name = "SHARE")]
    tolerance: Option<f64>,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Show the folded tables too
    #[arg(long)]
    all: bool,
    /// Exit with 3 if a series has gone silent
    #[arg(long, value_parser = ["silent"], ignore_case = true, value_name = "CONDITION")]
    fail_on: Option<String>,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let dataset = result_files::dataset(catalog, &args.paths)?;
    if dataset.runs.is_empty() {
        return Err(result_files::no_results(&args.paths, &dataset.notes));
    }

    if let Some(branch) = &args.branch {
        verdict::check_branch(&dataset, branch)?;
    }
    let dataset = verdict::prepare_history(dataset, catalog, args.branch.as_deref());

    let rules = MetricRules {
        catalog,
        tolerance: args.tolerance,
    };
    let history = verdict::history(&dataset, rules, args.runs.into());
    args.format.print(
        &history,
        || render::history(&history),
        || render::history_csv(&history),
        if args.all { Folds::Open } else { Folds::Closed },
    )?;

    let has_silent = history.series.iter().any(|trend| trend.silent.is_some());
    Ok(Exit::failing_on(args.fail_on.is_some() && has_silent))
}
