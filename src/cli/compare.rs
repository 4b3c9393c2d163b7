//! `benchmatrix compare`.

use std::path::PathBuf;

use super::exit::Exit;
use super::output::Format;
use super::repository::{RepoArg, connect};
use super::tolerance::tolerance;
use super::{files, result_files};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::{Rerun, RunRef, read_run};
use crate::plan::Request;
use crate::readers::FileErrors;
use crate::render::{self, COMMENT_LIMIT, Document, Folds, NextCommand};
use crate::store::{Dataset, DatasetBuilder};
use crate::verdict::{self, Compared, Comparison, MetricRules};

/// The comment starts with this, so that a later run can find it and rewrite it.
const MARKER: &str = "<!-- benchmatrix compare -->";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix compare --base results/main --head results/change
  benchmatrix compare --head tonight --history store --fail-on regressed,failed,missing
  benchmatrix compare --base 123 --head 124 --repo me/models --comment 12")]
pub struct Args {
    /// Files, folders or runs of the base. For an A/B run, the same as --head [default: the
    /// history's last level]
    #[arg(long, value_name = "PATH", num_args = 1.., required_unless_present = "history")]
    base: Vec<PathBuf>,
    /// Files, folders or runs of the head
    #[arg(long, value_name = "PATH", num_args = 1.., required = true)]
    head: Vec<PathBuf>,
    /// Earlier results, from which the noise is known
    #[arg(long, value_name = "PATH", num_args = 1..)]
    history: Vec<PathBuf>,
    /// The branch of the history to use, or a glob [default: the base's, else the head's, else
    /// the one with most runs]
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
    let head = read_side(args, &args.head, &mut catalog).await?;
    let base = match &args.base {
        none if none.is_empty() => None,
        same if *same == args.head => Some(head.clone()),
        paths => Some(read_side(args, paths, &mut catalog).await?),
    };
    let history = read_side(args, &args.history, &mut catalog).await?;

    if let Some(branch) = &args.branch {
        verdict::check_branch(&history, branch)?;
    }

    let rules = MetricRules {
        catalog: &catalog,
        tolerance: args.tolerance,
    };
    let compared = Compared {
        base,
        head,
        history,
    }
    .prepare(&catalog, args.branch.as_deref());
    let comparison = verdict::compare(&compared, rules);
    if comparison.series.is_empty() {
        let paths = [&args.base[..], &args.head].concat();
        return Err(result_files::no_results(&paths, &comparison.notes));
    }

    let settings = match &args.plan {
        Some(path) => files::plan(path)?.request,
        None => Request::default(),
    };
    let rerun = |base| {
        let Rerun { purpose, command } =
            Rerun::of(&catalog, &comparison, base, &compared.head, &settings)?;
        Some(NextCommand {
            purpose,
            line: command,
        })
    };
    let document = || Document {
        command: compared.base.as_ref().and_then(rerun),
        ..render::comparison(&comparison)
    };

    let csv = || render::comparison_csv(&comparison);
    let folds = if args.all { Folds::Open } else { Folds::Closed };
    args.format.print(&comparison, document, csv, folds)?;
    if let Some(number) = args.comment {
        comment(args, &catalog, number, &document()).await?;
    }
    Ok(Exit::failing_on(has_any(&comparison, &args.fail_on)))
}

/// A name that is no file but reads as a run is one. A run can bring a catalog of its own.
async fn read_side(args: &Args, paths: &[PathBuf], catalog: &mut Catalog) -> Result<Dataset> {
    let is_run = |path: &PathBuf| !path.exists() && RunRef::parse(&path.to_string_lossy()).is_ok();
    let (runs, local): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_run);

    let mut builder = DatasetBuilder::default();
    let mut errors = FileErrors::default();
    for run in runs {
        let (client, id) = args.repo.open(&run.to_string_lossy(), catalog)?;
        if let Some(of_run) = read_run(&client, catalog, id, &mut builder, &mut errors).await? {
            *catalog = of_run;
        }
    }
    result_files::read_into(&mut builder, catalog, &local, &mut errors)?;

    result_files::settle(errors)?;
    Ok(builder.finish())
}

/// Where the head is a run's link, the comment goes to that run's repository.
async fn comment(args: &Args, catalog: &Catalog, number: u64, document: &Document) -> Result<()> {
    let repo_of_link = |path: &PathBuf| RunRef::parse(path.to_str()?).ok()?.repo;
    let repo = match args.head.iter().find_map(repo_of_link) {
        Some(repo) => repo,
        None => args.repo.repo(catalog)?,
    };

    let markdown = document.markdown(COMMENT_LIMIT);
    Ok(connect(repo)?
        .keep_comment(number, MARKER, &markdown)
        .await?)
}

fn has_any(comparison: &Comparison, verdicts: &[String]) -> bool {
    let is_listed = |label: &str| verdicts.iter().any(|name| name.eq_ignore_ascii_case(label));
    comparison
        .counts
        .iter()
        .any(|(verdict, _)| is_listed(verdict.label()))
}
