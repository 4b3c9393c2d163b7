//! `benchmatrix collect`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::catalog_arg::CatalogArg;
use super::data_branch::DataBranch;
use super::exit::Exit;
use super::listing::{self, ListingJob};
use super::repository::RepoArg;
use super::stamp_args::StampArgs;
use super::{files, output, result_files, store_folder, under_test};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plan::{CellRef, Side};
use crate::readers::farm::App;
use crate::readers::{self, FileErrors};
use crate::record::{FailureKind, Info, Record, StepName};
use crate::render::{log_safe, records_json};
use crate::store::{Collected, Update};
use crate::text::some_of;

/// How many metrics a warning names.
const MOST_NAMED: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix collect llama-bench.json --cell \"$CELL\" --store results
  benchmatrix collect out.json --side base --repeat 2 --commit \"$BASE\" --store results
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
    /// The side of an A/B run that they are of [default: the cell's]
    #[arg(long, value_parser = Side::BOTH.map(Side::name), ignore_case = true)]
    side: Option<String>,
    /// Which repeat they are, from 1. Each repeat is a run of its own [default: the cell's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    repeat: Option<u64>,
    /// The github-action-benchmark suite that they continue. Of a data.js, only it is taken
    #[arg(long, value_name = "NAME", conflicts_with = "artifacts")]
    suite: Option<String>,
    /// File them under this name, as the action's step and `track` do
    #[arg(long, conflicts_with_all = ["cell", "artifacts"])]
    name: Option<String>,
    /// The matrix row of that step
    #[arg(long, value_name = "JSON", requires = "name")]
    row: Option<String>,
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
    /// The store is a copy of the data branch, or a new folder: pull it first, and push it after
    #[arg(long, requires = "store")]
    push: bool,
    /// The branch that a new folder becomes a copy of [default: benchmark-data]
    #[arg(long, value_name = "NAME", requires = "push")]
    data_branch: Option<String>,
    #[command(flatten)]
    repo: RepoArg,
    #[command(flatten)]
    stamp: StampArgs,
}

struct Found {
    records: Vec<Record>,
    /// The file of each record that was read from one. Those records come first.
    files: Vec<String>,
}

impl Found {
    fn collected(self) -> Vec<Collected> {
        let mut files = self.files.into_iter();
        let with_file = |record| Collected {
            record,
            file: files.next().unwrap_or_default(),
        };
        self.records.into_iter().map(with_file).collect()
    }
}

pub fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    // Only a cell or a listing can be of the bundled catalog that applies by default.
    let catalog = &match (&args.cell, &args.artifacts) {
        (None, None) => catalog_arg.load_own()?,
        _ => catalog_arg.load()?,
    };
    let cell = args
        .cell
        .as_deref()
        .map(|cell| files::cell(catalog, cell))
        .transpose()?;
    let mut stamps = args.stamp.stamps(args.repo.named(), cell.as_ref())?;
    let collected = read(args, catalog, cell.as_ref())?;
    let records = || collected.iter().map(|found| &found.record);
    warn_of_failures(records());
    if args.store.is_none() && args.output_dir.is_none() {
        return output::print(&records_json(&records().cloned().collect_vec()));
    }
    warn_of_broken_samples(records());

    // The job's own commit is then that of the scripts, and not of what they measured.
    if let Some(other) = &catalog.under_test
        && stamps.stated.commit.is_none()
    {
        stamps.of_job.commit = under_test::commit_for(other, records());
    }

    let source = args.artifacts.as_ref().or(args.paths.first());
    let source = Path::new(source.and_then(|path| path.file_name()).unwrap_or_default());
    if let Some(folder) = &args.output_dir {
        let path = folder.join("v3").join(source);
        write_for_uploader(&path, records().cloned().collect(), catalog)?;
    }

    let Some(store) = &args.store else {
        return Ok(Exit::Done);
    };
    let source = source.file_stem().unwrap_or_default().to_string_lossy();
    let add = |collected| {
        let update = Update::new(collected, &stamps, &catalog.benchmark, &source)?;
        store_folder::apply(store, update)
    };
    let holders = if args.push {
        DataBranch::open(store, args.data_branch.as_deref())?.push(|| add(collected.clone()))?
    } else {
        add(collected)?
    };

    for path in holders {
        output::print(&log_safe(&format!("{}\n", path.display())))?;
    }
    Ok(Exit::Done)
}

/// The results in these files, under the name of a workflow's step.
pub fn of_step(paths: &[PathBuf], catalog: &Catalog, step: &StepName) -> Result<Vec<Collected>> {
    let mut found = from_files(paths, None, catalog, None)?;

    step.claim(&mut found.records);
    Ok(found.collected())
}

fn read(args: &Args, catalog: &Catalog, cell: Option<&CellRef>) -> Result<Vec<Collected>> {
    let mut found = match &args.artifacts {
        Some(path) => Found {
            records: listing::records(&listing_job(args, path, cell), catalog)?,
            files: Vec::new(),
        },
        None => from_files(&args.paths, args.suite.as_deref(), catalog, cell)?,
    };
    if let Some(name) = &args.name {
        StepName::new(name, args.row.as_deref().unwrap_or_default())?.claim(&mut found.records);
    }

    let side = args.side.as_deref().unwrap_or_default().to_lowercase();
    let repeat = args.repeat.map(|it| it.to_string()).unwrap_or_default();

    let in_its_turn = |Collected { record, file }| Collected {
        record: record
            .with_info(Info::Side, &side)
            .with_info(Info::Repeat, &repeat),
        file,
    };
    Ok(found.collected().into_iter().map(in_its_turn).collect())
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
fn from_files(
    paths: &[PathBuf],
    suite: Option<&str>,
    catalog: &Catalog,
    cell: Option<&CellRef>,
) -> Result<Found> {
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

    let patterns = catalog.patterns();
    let mut records = Vec::new();
    let mut files = Vec::new();
    result_files::visit(&present, &mut errors, &mut |path, file| {
        let results = readers::read_with(file, &patterns)?;
        let found = match suite {
            Some(suite) => readers::in_suite(results.records, suite)?,
            None => results.records,
        };
        match cell.cloned().or_else(|| CellRef::from_path(catalog, path)) {
            Some(cell) => records.extend(found.into_iter().map(|record| record.of_cell(&cell))),
            None => records.extend(found),
        }
        files.resize(records.len(), path.to_owned());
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
    Ok(Found { records, files })
}

fn warn_of_failures<'a>(records: impl Iterator<Item = &'a Record>) {
    for failure in records.filter(|record| record.is_failure()) {
        match (failure.device(), failure.info(Info::Cause)) {
            (_, "") => {}
            ("", cause) => output::warn(cause),
            (device, cause) => output::warn(&format!("{device}: {cause}")),
        }
    }
}

fn warn_of_broken_samples<'a>(records: impl Iterator<Item = &'a Record>) {
    let broken = records.filter(|record| record.has_broken_sample());
    let names = broken
        .map(|record| &record.metric.name)
        .unique()
        .collect_vec();

    if !names.is_empty() {
        let names = some_of(names, MOST_NAMED);
        output::warn(&format!(
            "Written without values, since one of each is null or not finite: {names}"
        ));
    }
}

fn write_for_uploader(path: &Path, mut records: Vec<Record>, catalog: &Catalog) -> Result<()> {
    for record in &mut records {
        record.suit_uploader(&catalog.benchmark);
    }
    files::write(path, &records_json(&records))
}
