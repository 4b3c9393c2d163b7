//! `benchmatrix ready`.

use std::path::{Path, PathBuf};

use super::environment::in_actions;
use super::exit::Exit;
use super::stamp_args::stamp_of_job;
use super::{files, output};
use crate::error::Result;
use crate::plan::include;
use crate::record::Record;
use crate::render::{compact_json, records_json};
use crate::report::{self, Readiness};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  benchmatrix ready --plan plan.json --built built --failures results/exports.json")]
pub struct Args {
    /// The output of `plan --format json`
    #[arg(long, value_name = "FILE")]
    plan: PathBuf,
    /// A folder with a file for each export that was built, named by its id and, in an A/B run,
    /// its side
    #[arg(long, value_name = "DIR")]
    built: PathBuf,
    /// Where to write failure records for the other cells, if there are any
    #[arg(long, value_name = "FILE")]
    failures: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let plan = files::plan(&args.plan)?;
    let Readiness { rows, failures } = report::ready(&plan, &built_names(args)?);

    for failure in &failures {
        output::warn(&format!(
            "{} with {} doesn't run on {}. {}",
            failure.model.name,
            failure.model.config,
            failure.device(),
            failure.failure_cause(),
        ));
    }
    if let Some(path) = &args.failures {
        write_failures(path, failures)?;
    }

    let jobs = rows.len().to_string();
    let matrix = compact_json(&include(rows));
    if in_actions() {
        output::set_outputs(&[
            ("benchmark_configs", matrix),
            ("jobs", jobs),
            ("parallel", plan.most_parallel_jobs().to_string()),
        ])
    } else {
        output::print(&(matrix + "\n"))
    }
}

/// As records of this job. Without any, no file is written.
pub fn write_failures(path: &Path, mut failures: Vec<Record>) -> Result<()> {
    if failures.is_empty() {
        return Ok(());
    }

    let stamp = stamp_of_job();
    for failure in &mut failures {
        failure.stamp.fill_from(&stamp);
    }
    files::write(path, &records_json(&failures))
}

fn built_names(args: &Args) -> Result<Vec<String>> {
    // Where every export failed, nothing made the folder.
    if !args.built.exists() {
        return Ok(Vec::new());
    }

    let paths = files::under(&args.built)?;
    let names = paths.iter().filter_map(|path| path.file_name());
    Ok(names.map(|name| name.to_string_lossy().into()).collect())
}
