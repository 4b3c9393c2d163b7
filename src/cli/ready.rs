//! `benchmatrix ready`.

use std::path::PathBuf;

use super::collect::{StampArgs, records_json};
use super::environment::in_actions;
use super::exit::Exit;
use super::{files, output};
use crate::error::Result;
use crate::plan::include;
use crate::{render, report};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  benchmatrix ready --plan plan.json --built built --failures results/exports.json"
)]
pub struct Args {
    /// The output of `plan --format json`
    #[arg(long, value_name = "FILE")]
    plan: PathBuf,
    /// A folder with a file for each export that was built, named by its id and, in an A/B run, its side
    #[arg(long, value_name = "DIR")]
    built: PathBuf,
    /// Where to write failure records for the other cells, if there are any
    #[arg(long, value_name = "FILE")]
    failures: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit> {
    // Where every export failed, nothing made the folder.
    let built = if args.built.exists() {
        files::under(&args.built)?
    } else {
        Vec::new()
    };
    let built: Vec<String> = built
        .iter()
        .filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        .collect();
    let (rows, mut failures) = report::ready(&files::plan(&args.plan)?, &built);
    let stamp = StampArgs::default().stamp(None, None)?;
    for failure in &mut failures {
        stamp.apply(failure);
        output::warn(&format!(
            "{} with {} doesn't run on {}. {}",
            failure.model(),
            failure.config(),
            failure.device(),
            failure.info("cause")
        ));
    }
    if let Some(path) = args.failures.as_ref().filter(|_| !failures.is_empty()) {
        files::write(path, &records_json(&failures))?;
    }
    let (jobs, matrix) = (rows.len().to_string(), render::json(&include(rows), false));
    if in_actions() {
        output::set_outputs(&[("benchmark_configs", matrix), ("jobs", jobs)])
    } else {
        output::print(&(matrix + "\n"))
    }
}
