//! `benchmatrix pack`.

use std::path::PathBuf;

use super::exit::Exit;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::Result;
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
    let dataset = files::dataset(catalog, &args.paths)?;
    if dataset.runs.is_empty() {
        return Err(files::no_results(&args.paths, &dataset.notes));
    }
    dataset.notes.iter().for_each(|note| output::warn(note));
    output::say(&format!(
        "Packed {} over {}",
        count(dataset.series.len(), "series"),
        count(dataset.runs.len(), "run")
    ));
    match &args.output {
        Some(path) => files::write(path, &dataset.bundle()).map(|()| Exit::Done),
        None => output::print(&dataset.bundle()),
    }
}
