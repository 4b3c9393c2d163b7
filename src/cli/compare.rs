//! `benchmatrix compare`.

use std::path::PathBuf;

use super::exit::Exit;
use super::files;
use super::output::Format;
use super::repository::{RepoArg, connect};
use super::tolerance::tolerance;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::RunRef;
use crate::github::{read_run, rerun_command};
use crate::readers::FileErrors;
use crate::render::{self, COMMENT_LIMIT};
use crate::store::{Dataset, DatasetBuilder};
use crate::verdict::{self, MetricRules};

/// By which the comment is found again.
const MARKER: &str = "<!-- benchmatrix compare -->";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix compare --base results/main --head results/change
  benchmatrix compare --head tonight --history store --fail-on regressed,failed,missing
  benchmatrix compare --base 123 --head 124 --repo me/models --comment 12")]
pub struct Args {
    /// Files, folders or runs of the base. For an A/B run, the same as --head [default: the history's last level]
    #[arg(long, value_name = "PATH", num_args = 1.., required_unless_present = "history")]
    base: Vec<PathBuf>,
    /// Files, folders or runs of the head
    #[arg(long, value_name = "PATH", num_args = 1.., required = true)]
    head: Vec<PathBuf>,
    /// Earlier results, from which the noise is known
    #[arg(long, value_name = "PATH", num_args = 1..)]
    history: Vec<PathBuf>,
    /// The branch of the history to use, or a glob [default: the base's, else the one with most runs]
    #[arg(long)]
    branch: Option<String>,
    /// The smallest change that matters [default: the catalog's, else 10%]
    #[arg(long, value_parser = tolerance, value_name = "SHARE")]
    tolerance: Option<f64>,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Show the folded tables too
    #[arg(long)]
    all: bool,
    /// Exit with 3 if a series has one of these verdicts
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "LIST",
        value_parser = ["regressed", "failed", "missing", "improved", "inconclusive", "new"])]
    fail_on: Vec<String>,
    /// Keep one comment with the result up to date on this pull request or issue
    #[arg(long, value_name = "N")]
    comment: Option<u64>,
    /// The run's plan, so that the command to rerun inconclusive cells has its settings
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    repo: RepoArg,
}

pub async fn run(args: &Args, mut catalog: Catalog) -> Result<Exit> {
    let mut head = side(args, &args.head, &mut catalog).await?;
    let mut base = match &args.base {
        none if none.is_empty() => None,
        same if *same == args.head => Some(head.clone()),
        paths => Some(side(args, paths, &mut catalog).await?),
    };
    let mut history = side(args, &args.history, &mut catalog).await?;
    verdict::choose_runs(
        base.as_mut(),
        &mut head,
        &mut history,
        args.branch.as_deref(),
    );
    let comparison = verdict::compare(
        base.as_ref(),
        &head,
        &history,
        MetricRules {
            catalog: &catalog,
            tolerance: args.tolerance,
        },
    );
    if comparison.series.is_empty() {
        return Err(files::no_results(
            &[&args.base[..], &args.head].concat(),
            &comparison.notes,
        ));
    }
    let settings = args
        .plan
        .as_deref()
        .map(files::plan)
        .transpose()?
        .unwrap_or_default()
        .request;
    let document = || {
        let command = base
            .as_ref()
            .and_then(|base| rerun_command(&catalog, &comparison, [base, &head], &settings));
        render::Document {
            command,
            ..render::comparison(&comparison)
        }
    };
    args.format.show(
        &comparison,
        document,
        || render::comparison_csv(&comparison),
        args.all,
    )?;
    if let Some(number) = args.comment {
        let of_link = args
            .head
            .iter()
            .find_map(|path| RunRef::parse(path.to_str()?).ok()?.repo);
        let client = connect(of_link.map_or_else(|| args.repo.repo(&catalog), Ok)?)?;
        client
            .keep_comment(number, MARKER, &document().markdown(COMMENT_LIMIT))
            .await?;
    }
    let is_met = comparison.counts.iter().any(|(verdict, _)| {
        args.fail_on
            .iter()
            .any(|name| name.eq_ignore_ascii_case(verdict.label()))
    });
    Ok(if is_met {
        Exit::ConditionMet
    } else {
        Exit::Done
    })
}

/// A name that is no file but reads as a run is one.
async fn side(args: &Args, paths: &[PathBuf], catalog: &mut Catalog) -> Result<Dataset> {
    let is_run = |path: &PathBuf| !path.exists() && RunRef::parse(&path.to_string_lossy()).is_ok();
    let (runs, local): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_run);
    let (mut reader, mut faults) = (DatasetBuilder::default(), FileErrors::default());
    for run in runs {
        let (client, id) = args.repo.open(&run.to_string_lossy(), catalog)?;
        if let Some(other) = read_run(&client, catalog, id, &mut reader, &mut faults).await? {
            *catalog = other;
        }
    }
    files::read_into(&mut reader, catalog, &local, &mut faults)?;
    files::settle(faults).map(|()| reader.finish())
}
