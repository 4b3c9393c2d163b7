//! `benchmatrix compare`.

use std::path::PathBuf;

use super::catalog_arg::CatalogArg;
use super::connection::connect;
use super::environment::{env, event};
use super::exit::Exit;
use super::repository::RepoArg;
use super::verdict_args::VerdictArgs;
use super::{files, result_files};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::{KeptComment, Repo, Rerun, RunRef, read_run};
use crate::plan::Request;
use crate::readers::FileErrors;
use crate::render::{self, COMMENT_LIMIT, Document, NextCommand};
use crate::store::{Dataset, DatasetBuilder};
use crate::verdict::{self, Compared};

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
    #[command(flatten)]
    verdicts: VerdictArgs,
    /// Keep one comment with the result up to date on this pull request or issue
    #[arg(long, value_name = "N")]
    comment: Option<u64>,
    /// Keeps this comment apart from those with another key [default: the workflow's name]
    #[arg(long, value_name = "KEY", requires = "comment")]
    comment_key: Option<String>,
    /// The run's plan, so that the command to rerun inconclusive cells has its settings
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    repo: RepoArg,
}

pub async fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let mut catalog = catalog_arg.load()?;
    let head = read_side(args, &args.head, &mut catalog, catalog_arg).await?;
    let base = match &args.base {
        none if none.is_empty() => None,
        same if *same == args.head => Some(head.clone()),
        paths => Some(read_side(args, paths, &mut catalog, catalog_arg).await?),
    };
    let history = read_side(args, &args.history, &mut catalog, catalog_arg).await?;

    if let Some(branch) = &args.branch {
        verdict::check_branch(&history, branch)?;
    }

    let rules = args.verdicts.rules(&catalog);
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

    let settings = settings_of_run(args)?;
    let rerun = |base| {
        let Rerun { purpose, command } =
            Rerun::of(&catalog, &comparison, base, &compared.head, &settings)?;
        Some(NextCommand {
            purpose,
            line: command,
        })
    };
    // A fork's branch can't be dispatched, and one of its name here would be other code.
    let is_own = !event("").is_ok_and(|event| event.is_of_a_fork());
    let with_rerun = |document| Document {
        command: compared.base.as_ref().filter(|_| is_own).and_then(rerun),
        ..document
    };

    let document = || with_rerun(render::comparison(&comparison));
    args.verdicts.print(&comparison, document)?;

    if let Some(number) = args.comment {
        let client = connect(repo_to_comment_in(args, &catalog, catalog_arg)?)?;
        let key = args.comment_key.clone().or_else(|| env("GITHUB_WORKFLOW"));
        let kept = KeptComment::of_comparison(&key.unwrap_or_default());

        let markdown = with_rerun(render::comment(&comparison, &compared)).markdown(COMMENT_LIMIT);
        client.keep_comment(number, &kept, &markdown).await?;
    }
    Ok(args.verdicts.exit_on(comparison.verdicts()))
}

/// Every A/B plan of a workflow has a head. Only one that isn't the branch's own was asked for.
fn settings_of_run(args: &Args) -> Result<Request> {
    let mut settings = match &args.plan {
        Some(path) => files::plan(path)?.request,
        None => Request::default(),
    };

    if env("GITHUB_SHA").is_some_and(|tip| tip == settings.head) {
        settings.head.clear();
    }
    Ok(settings)
}

/// A name that is no file but reads as a run is one. A run can bring a catalog of its own.
async fn read_side(
    args: &Args,
    paths: &[PathBuf],
    catalog: &mut Catalog,
    catalog_arg: &CatalogArg,
) -> Result<Dataset> {
    let is_run = |path: &PathBuf| !path.exists() && RunRef::parse(&path.to_string_lossy()).is_ok();
    let (runs, local): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_run);

    let mut builder = DatasetBuilder::default();
    let mut errors = FileErrors::default();
    for run in runs {
        let (client, id) = args
            .repo
            .open(&run.to_string_lossy(), catalog, catalog_arg)?;
        let run = client.run(id).await?;

        *catalog = args
            .repo
            .catalog_for(&client, &run, catalog.clone(), catalog_arg)
            .await;
        builder.append(read_run(&client, catalog, &run, &mut errors).await?);
    }
    result_files::read_into(&mut builder, catalog, &local, &mut errors)?;

    result_files::settle(errors)?;
    Ok(builder.finish())
}

/// Where the head is a run's link, the comment goes to that run's repository.
fn repo_to_comment_in(args: &Args, catalog: &Catalog, catalog_arg: &CatalogArg) -> Result<Repo> {
    let repo_of_link = |path: &PathBuf| RunRef::parse(path.to_str()?).ok()?.repo;

    match args.head.iter().find_map(repo_of_link) {
        Some(repo) => Ok(repo),
        None => args.repo.own_repo(catalog, catalog_arg),
    }
}
