//! `benchmatrix collect`.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::listing::{self, ListingJob};
use super::repository::RepoArg;
use super::stamp_args::StampArgs;
use super::{files, output, result_files};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plan::CellRef;
use crate::readers::farm::App;
use crate::readers::{self, FileErrors};
use crate::record::{FailureKind, Info, Record, Stamp};
use crate::render::{log_safe, records_json};
use crate::store;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix collect llama-bench.json --cell \"$CELL\" --store results
  benchmatrix collect --artifacts android-artifacts-42.json --app android \
    --benchmark-configs configs --output-dir out")]
pub struct Args {
    /// Result files, folders or zips. Their records go to stdout
    #[arg(
        value_name = "FILE",
        required_unless_present = "artifacts",
        conflicts_with = "artifacts"
    )]
    paths: Vec<PathBuf>,
    /// The cell that they are of. A file that gives nothing is then a failure record, not an error
    #[arg(long, value_name = "JSON_OR_FILE")]
    cell: Option<String>,
    /// A Device Farm listing
    #[arg(long, value_name = "FILE", requires = "app")]
    artifacts: Option<PathBuf>,
    /// The listing's app
    #[arg(long, value_parser = ["android", "ios"], ignore_case = true, requires = "artifacts")]
    app: Option<String>,
    /// The folder of config files that `prepare` wrote
    #[arg(long, value_name = "DIR", requires = "artifacts")]
    benchmark_configs: Option<PathBuf>,
    /// Write a listing's records to DIR/v3/ under its name, in place of stdout
    #[arg(long, value_name = "DIR", requires = "artifacts")]
    output_dir: Option<PathBuf>,
    /// Stamp the records and add them to this store, in place of stdout
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
    #[command(flatten)]
    repo: RepoArg,
    #[command(flatten)]
    stamp: StampArgs,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let cell = args
        .cell
        .as_deref()
        .map(|cell| files::cell(catalog, cell))
        .transpose()?;
    let stamp = args.stamp.stamp(args.repo.named(), cell.as_ref())?;

    let records = match &args.artifacts {
        Some(path) => listing::records(&listing_job(args, path, cell.as_ref()), catalog)?,
        None => from_files(&args.paths, catalog, cell.as_ref())?,
    };
    warn_of_failures(&records);

    let source = args.artifacts.as_ref().or(args.paths.first());
    let source = Path::new(source.and_then(|path| path.file_name()).unwrap_or_default());
    if let Some(folder) = &args.output_dir {
        files::write(&folder.join("v3").join(source), &records_json(&records))?;
    }
    match &args.store {
        Some(folder) => add_to_store(folder, records, &stamp, source),
        None if args.output_dir.is_some() => Ok(Exit::Done),
        None => output::print(&records_json(&records)),
    }
}

fn listing_job<'a>(args: &'a Args, path: &'a Path, cell: Option<&'a CellRef>) -> ListingJob<'a> {
    let is_ios = args
        .app
        .as_ref()
        .is_some_and(|app| app.eq_ignore_ascii_case("ios"));

    ListingJob {
        path,
        app: if is_ios { App::Ios } else { App::Android },
        configs: args.benchmark_configs.as_deref(),
        cell,
    }
}

/// With a cell, what would be an error becomes a failure record, so that the cell is accounted for.
fn from_files(paths: &[PathBuf], catalog: &Catalog, cell: Option<&CellRef>) -> Result<Vec<Record>> {
    let mut errors = FileErrors::default();
    let mut present = Vec::new();
    for path in paths {
        if cell.is_some() && !path.exists() {
            errors
                .broken
                .push(files::error_at(path, "the benchmark left no such file"));
        } else {
            present.push(path.clone());
        }
    }

    let mut records = Vec::new();
    result_files::visit(&present, &mut errors, &mut |path, file| {
        let results = readers::read(file)?;
        let found = results.records;
        match cell.cloned().or_else(|| CellRef::from_path(catalog, path)) {
            Some(cell) => records.extend(found.into_iter().map(|record| record.of_cell(&cell))),
            None => records.extend(found),
        }
        Ok(results.caveats)
    })?;
    readers::tell_apart(&mut records);

    if records.is_empty() && errors.broken.is_empty() {
        errors.broken.push(result_files::no_results(paths, &[]));
    }
    if let Some(cell) = cell {
        for Error { cause, .. } in errors.broken.drain(..).chain(errors.cut.drain(..)) {
            let failure = Record::failure(&catalog.benchmark, FailureKind::Device, &cause);
            records.push(failure.of_cell(cell));
        }
    }

    result_files::settle(errors)?;
    Ok(records)
}

fn warn_of_failures(records: &[Record]) {
    for failure in records.iter().filter(|record| record.is_failure()) {
        match (failure.device(), failure.info(Info::Cause)) {
            (_, "") => {}
            ("", cause) => output::warn(cause),
            (device, cause) => output::warn(&format!("{device}: {cause}")),
        }
    }
}

/// Prints the path of each file that holds them.
fn add_to_store(
    folder: &Path,
    mut records: Vec<Record>,
    stamp: &Stamp,
    source: &Path,
) -> Result<Exit> {
    for record in &mut records {
        record.stamp.fill_from(stamp);
    }

    let source = source.file_stem().unwrap_or_default().to_string_lossy();
    for (name, records) in store::files(records, &source)? {
        let path = folder.join(name);
        if !path.exists() {
            files::write(&path, &records_json(&records))?;
        }
        output::print(&log_safe(&format!("{}\n", path.display())))?;
    }
    Ok(Exit::Done)
}
