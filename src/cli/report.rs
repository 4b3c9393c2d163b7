//! `benchmatrix report`.

use std::io::BufRead;
use std::path::PathBuf;

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::files;
use super::output::Format;
use super::repository::RepoArg;
use crate::error::Result;
use crate::github::{Board, visit_results};
use crate::readers::{self, FileErrors};
use crate::render;
use crate::report::{Outcome, Report, Source};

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
    let (mut sources, mut faults, mut evidence) = (Vec::new(), FileErrors::default(), Vec::new());
    let mut read = |path: &str, file: &mut dyn BufRead| {
        readers::read(file).map(|records| {
            sources.push(Source {
                path: path.into(),
                records,
            })
        })
    };
    files::visit(&args.paths, &mut faults, &mut read)?;
    if let Some(run) = &args.run {
        let (client, run, mut catalog) = args.repo.read(run, catalog).await?;
        evidence = Board::of_plan(&plan, &client.jobs(run.id).await?)
            .tiles
            .iter()
            .map(|tile| tile.evidence(run.state()))
            .collect();
        catalog.workflows = plan
            .workflows
            .iter()
            .map(|workflow| (workflow.file.clone(), workflow.clone()))
            .collect();
        if args.paths.is_empty() {
            let fetched = visit_results(&client, &catalog, &run, &mut faults, &mut read).await;
            faults.broken.extend(fetched.err());
        }
    }
    // A broken file costs only its own cell, which the report then shows as missing.
    let notes: Vec<_> = faults
        .broken
        .drain(..)
        .map(|error| format!("{}. {}", error.cause, error.next))
        .collect();
    files::settle(faults)?;
    if matches!(args.format, Format::Json | Format::Csv) {
        notes.iter().for_each(|note| super::output::warn(note));
    }
    let report = Report::new(&plan, &sources, &evidence, notes);
    args.format.show(
        &report,
        || render::report(&report),
        || render::report_csv(&report),
        true,
    )?;
    Ok(
        if args
            .fail_on
            .iter()
            .any(|condition| condition.is_met(&report))
        {
            Exit::ConditionMet
        } else {
            Exit::Done
        },
    )
}
