//! `benchmatrix report`.

use std::io::BufRead;
use std::path::PathBuf;

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::output::{self, Format};
use super::ready::write_failures;
use super::repository::{FetchedRun, RepoArg};
use super::{files, result_files};
use crate::error::{Error, Result};
use crate::github::{Board, visit_results};
use crate::plan::Plan;
use crate::readers::{self, FileErrors};
use crate::render::{self, Folds};
use crate::report::{Evidence, FileRecords, Outcome, Report, failures_of_missing};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix report --plan plan.json results --fail-on any
  benchmatrix report --plan plan.json --run 123 --repo me/models --format markdown")]
pub struct Args {
    /// The output of `plan --format json`
    #[arg(long, value_name = "FILE")]
    plan: PathBuf,
    /// Result files, folders or zips [default: the run's artifacts]
    #[arg(value_name = "PATH", required_unless_present = "run")]
    paths: Vec<PathBuf>,
    /// Add what this run's jobs tell, with links to their logs
    #[arg(long)]
    run: Option<String>,
    #[command(flatten)]
    repo: RepoArg,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Exit with 3 if a cell has one of these outcomes
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "LIST")]
    fail_on: Vec<Condition>,
    /// Where to write failure records for the cells that are missing, if any are
    #[arg(long, value_name = "FILE")]
    failures: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Condition {
    /// Anything but measured
    Any,
    /// An export or a device
    Failed,
    #[value(alias = "export_failed")]
    ExportFailed,
    #[value(alias = "device_failed")]
    DeviceFailed,
    Missing,
    Cancelled,
    #[value(alias = "partly_measured", alias = "partial")]
    PartlyMeasured,
    /// A result that fits no cell, or several
    Unplaced,
}

impl Condition {
    fn is_met(self, report: &Report) -> bool {
        let has = |outcome| report.counts.contains_key(&outcome);
        match self {
            Self::Any => report
                .counts
                .keys()
                .any(|&outcome| outcome != Outcome::Measured),
            Self::Failed => has(Outcome::ExportFailed) || has(Outcome::DeviceFailed),
            Self::ExportFailed => has(Outcome::ExportFailed),
            Self::DeviceFailed => has(Outcome::DeviceFailed),
            Self::Missing => has(Outcome::Missing),
            Self::Cancelled => has(Outcome::Cancelled),
            Self::PartlyMeasured => has(Outcome::PartlyMeasured),
            Self::Unplaced => !report.unplaced.is_empty(),
        }
    }
}

pub async fn run(args: &Args, catalog: &CatalogArg) -> Result<Exit> {
    let plan = files::plan(&args.plan)?;
    // The plan has all else, so a catalog that doesn't load is no reason to stop.
    let patterns = catalog.load().map(|it| it.patterns()).unwrap_or_default();

    let mut errors = FileErrors::default();
    let mut found = Vec::new();
    let mut read = |path: &str, file: &mut dyn BufRead| {
        let results = readers::read_with(file, &patterns)?;
        let caveats = results.caveats.clone();
        found.push(FileRecords {
            path: path.into(),
            records: results.with_cut_as_failure(),
        });
        Ok(caveats)
    };
    result_files::visit(&args.paths, &mut errors, &mut read)?;

    let mut evidence = Vec::new();
    if let Some(run) = &args.run {
        let mut fetched = args.repo.fetch_run(run, catalog).await?;
        evidence = evidence_of_jobs(&fetched, &plan).await?;

        if args.paths.is_empty() {
            // The plan knows best how its run names its artifacts.
            let workflows = plan
                .workflows
                .iter()
                .map(|it| (it.file.clone(), it.clone()));
            fetched.catalog.workflows = workflows.collect();

            let FetchedRun {
                client,
                run,
                catalog,
            } = &fetched;
            let outcome = visit_results(client, catalog, run, &mut errors, &mut read).await;
            errors.broken.extend(outcome.err());
        }
    }

    let notes = notes_on(errors, args.format)?;
    let report = Report::new(&plan, &found, &evidence, notes);
    args.format.print(
        &report,
        || render::report(&report),
        || render::report_csv(&report),
        Folds::Open,
    )?;

    if let Some(path) = &args.failures {
        write_failures(path, failures_of_missing(&plan, &report))?;
    }

    let is_met = args
        .fail_on
        .iter()
        .any(|condition| condition.is_met(&report));
    Ok(Exit::failing_on(is_met))
}

async fn evidence_of_jobs(fetched: &FetchedRun, plan: &Plan) -> Result<Vec<Evidence>> {
    let jobs = fetched.client.jobs(fetched.run.id).await?;
    let tiles = Board::of_plan(plan, &jobs).tiles;

    Ok(tiles
        .iter()
        .map(|tile| tile.evidence(fetched.run.state()))
        .collect())
}

/// A broken file is a note here, and no error: it costs only its own cell, which shows as missing.
fn notes_on(mut errors: FileErrors, format: Format) -> Result<Vec<String>> {
    let broken = std::mem::take(&mut errors.broken);
    let mut notes: Vec<_> = broken.iter().map(Error::one_line).collect();
    let cuts: Vec<_> = errors.cut.iter().map(Error::one_line).collect();
    result_files::settle(errors)?;

    // In the other formats, people read the notes in the report itself.
    if matches!(format, Format::Json | Format::Csv) {
        for note in &notes {
            output::warn(note);
        }
    }

    notes.extend(cuts);
    Ok(notes)
}
