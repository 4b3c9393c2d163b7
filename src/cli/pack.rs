//! `benchmatrix pack`.

use std::path::PathBuf;

use super::exit::Exit;
use super::{files, output, result_files};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::render::log_safe_json;
use crate::text::count;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix pack store --output site/results.json")]
pub struct Args {
    /// Result files, folders or zips
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// [default: stdout]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let dataset = result_files::dataset_without_notes(catalog, &args.paths)?;
    if dataset.runs.is_empty() {
        return Err(result_files::no_results(&args.paths, &[]));
    }

    let series = count(dataset.series.len(), "series");
    let runs = count(dataset.runs.len(), "run");
    output::say(&format!("Packed {series} over {runs}"));

    let bundle = log_safe_json(dataset.bundle());
    match &args.output {
        Some(path) => files::write(path, &bundle).map(|()| Exit::Done),
        None => output::print(&bundle),
    }
}
