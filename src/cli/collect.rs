//! `benchmatrix collect`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::environment::env;
use super::exit::Exit;
use super::http::{Http, now};
use super::repository::RepoArg;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plan::CellRef;
use crate::readers::farm::{App, Harvest, Listing};
use crate::readers::{self, FileErrors, archive};
use crate::record::Stamp;
use crate::record::{FailureKind, Record};
use crate::store;
use crate::{github, render, time};

const PARALLEL_DOWNLOADS: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix collect llama-bench.json --cell \"$CELL\" --store results
  benchmatrix collect --artifacts android-artifacts-42.json --app android --benchmark-configs configs --output-dir out")]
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

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Stamps for --store (a record's own win)")]
pub struct StampArgs {
    /// [default: GITHUB_HEAD_REF, else GITHUB_REF_NAME]
    #[arg(long, requires = "store")]
    branch: Option<String>,
    /// [default: an A/B cell's, else GITHUB_SHA]
    #[arg(long, requires = "store")]
    commit: Option<String>,
    /// [default: GITHUB_RUN_ID]
    #[arg(long, requires = "store", value_name = "N")]
    run_id: Option<u64>,
    /// [default: GITHUB_RUN_ATTEMPT, else 1]
    #[arg(long, requires = "store", value_name = "N")]
    attempt: Option<u64>,
    /// Epoch seconds or an ISO 8601 time [default: now]
    #[arg(long, requires = "store")]
    time: Option<String>,
}

impl StampArgs {
    pub fn stamp(&self, repo: Option<String>, cell: Option<&CellRef>) -> Result<Stamp> {
        let number = |name| env(name)?.parse().ok();
        let parse = |typed: &String| {
            time::parse(typed).ok_or_else(|| {
                Error::new(
                    format!("'{typed}' is not a time"),
                    "Write it like 2026-01-31T12:00:00Z.",
                )
            })
        };
        Ok(Stamp {
            repo: repo.or_else(|| env("GITHUB_REPOSITORY")),
            branch: self.branch.clone().or_else(|| {
                ["GITHUB_HEAD_REF", "GITHUB_REF_NAME", "GITHUB_REF"]
                    .into_iter()
                    .find_map(env)
            }),
            commit: self
                .commit
                .clone()
                .or_else(|| cell?.axis("commit"))
                .or_else(|| env("GITHUB_SHA")),
            run: self.run_id.or_else(|| number("GITHUB_RUN_ID")),
            attempt: self
                .attempt
                .or_else(|| number("GITHUB_RUN_ATTEMPT"))
                .or(Some(1)),
            time: Some(self.time.as_ref().map_or(Ok(now() as i64), parse)?),
        })
    }
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let cell = args
        .cell
        .as_deref()
        .map(|cell| files::cell(catalog, cell))
        .transpose()?;
    let stamp = args.stamp.stamp(args.repo.named(), cell.as_ref())?;
    let mut records = match &args.artifacts {
        Some(listing) => from_listing(args, catalog, listing, cell.as_ref())?,
        None => from_files(&args.paths, catalog, cell.as_ref())?,
    };
    for failure in records
        .iter()
        .filter(|record| record.is_failure() && !record.info("cause").is_empty())
    {
        output::warn(
            format!("{}: {}", failure.device(), failure.info("cause")).trim_start_matches(": "),
        );
    }
    let source = args
        .artifacts
        .as_ref()
        .or(args.paths.first())
        .and_then(|path| path.file_name())
        .unwrap_or_default();
    if let Some(folder) = &args.output_dir {
        files::write(&folder.join("v3").join(source), &records_json(&records))?;
    } else if args.store.is_none() {
        return output::print(&records_json(&records));
    }
    if let Some(folder) = &args.store {
        records.iter_mut().for_each(|record| stamp.apply(record));
        for (name, records) in store::files(
            records,
            &Path::new(source)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy(),
        )? {
            let path = folder.join(name);
            if !path.exists() {
                files::write(&path, &records_json(&records))?;
            }
            output::print(&render::log_safe(&format!("{}\n", path.display())))?;
        }
    }
    Ok(Exit::Done)
}

/// An array with a record a line.
pub fn records_json(records: &[Record]) -> String {
    format!(
        "[\n{}\n]\n",
        records
            .iter()
            .map(|record| render::json(record, false))
            .collect::<Vec<_>>()
            .join(",\n")
    )
}

fn from_files(paths: &[PathBuf], catalog: &Catalog, cell: Option<&CellRef>) -> Result<Vec<Record>> {
    let (mut records, mut faults) = (Vec::new(), FileErrors::default());
    let (present, absent): (Vec<_>, Vec<_>) = paths
        .iter()
        .cloned()
        .partition(|path| path.exists() || cell.is_none());
    faults.broken.extend(
        absent
            .iter()
            .map(|path| files::fault(path, "the benchmark left no such file")),
    );
    files::visit(&present, &mut faults, &mut |path, file| {
        let own = cell.cloned().or_else(|| CellRef::from_path(catalog, path));
        records.extend(
            readers::read(file)?
                .into_iter()
                .map(|record| own.iter().fold(record, Record::of_cell)),
        );
        Ok(())
    })?;
    readers::tell_apart(&mut records);
    if records.is_empty() && faults.broken.is_empty() {
        faults.broken.push(files::no_results(paths, &[]));
    }
    if let Some(cell) = cell {
        let failure = |error: Error| {
            Record::failure(&catalog.benchmark, FailureKind::Device, &error.cause).of_cell(cell)
        };
        records.extend(faults.broken.drain(..).map(failure));
    }
    files::settle(faults).map(|()| records)
}

fn from_listing(
    args: &Args,
    catalog: &Catalog,
    path: &Path,
    cell: Option<&CellRef>,
) -> Result<Vec<Record>> {
    let app = if args
        .app
        .as_ref()
        .is_some_and(|app| app.eq_ignore_ascii_case("ios"))
    {
        App::Ios
    } else {
        App::Android
    };
    let listing =
        Listing::read(files::open(path)?, app).map_err(|error| error.about(path.display()))?;
    let mut configs = Vec::new();
    let found = args
        .benchmark_configs
        .as_deref()
        .map(files::under)
        .transpose()?
        .unwrap_or_default();
    for path in found.iter().filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "json")
    }) {
        match files::text(path).and_then(|text| CellRef::parse(catalog, &text)) {
            Ok(config) => configs.push((
                path.file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                config,
            )),
            Err(error) => output::warn(&format!("Skipped {}: {}", path.display(), error.cause)),
        }
    }
    let (records, warnings) = listing.records(catalog, harvest(&listing), &configs);
    let Some(cell) = cell else {
        warnings.iter().for_each(|warning| output::warn(warning));
        return Ok(records);
    };
    Ok(records
        .into_iter()
        .map(|record| {
            record
                .named_by(cell)
                .with_info("cell_id", &cell.id().unwrap_or_default())
        })
        .collect())
}

/// A few devices at a time, in the listing's order.
fn harvest(listing: &Listing) -> Vec<Harvest> {
    let (http, next, total) = (Http::new(), AtomicUsize::new(0), listing.devices.len());
    let bar = indicatif::ProgressBar::new(total as u64);
    let fetch = |url: &str| pollster::block_on(github::download(&http, url, archive::MAX_BYTES));
    let work = || {
        let turns = std::iter::from_fn(|| {
            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < total)
        });
        let harvest = |index: usize| {
            let harvest = listing.devices[index].harvest(listing.app, &fetch);
            bar.inc(1);
            if !std::io::stderr().is_terminal() {
                output::say(&format!(
                    "Read {} ({} of {total})",
                    listing.devices[index].name,
                    index + 1
                ));
            }
            (index, harvest)
        };
        turns.map(harvest).collect::<Vec<_>>()
    };
    let mut all: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..PARALLEL_DOWNLOADS).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    });
    bar.finish_and_clear();
    all.sort_by_key(|found| found.0);
    all.into_iter().map(|found| found.1).collect()
}
