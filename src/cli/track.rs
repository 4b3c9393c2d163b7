//! `benchmatrix track`.

use std::path::{Path, PathBuf};

use super::catalog_arg::CatalogArg;
use super::connection::connect;
use super::data_branch::DataBranch;
use super::environment::{env, event, output_of};
use super::exit::Exit;
use super::repository::RepoArg;
use super::stamp_args::stamp_of_job;
use super::verdict_args::VerdictArgs;
use super::{collect, files, output, result_files, store_folder, under_test};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::{Event, EventPull, KeptComment, Repo};
use crate::record::{Stamp, StepName};
use crate::render::{self, COMMENT_LIMIT, Document};
use crate::store::{Collected, Stamps, Update};
use crate::verdict::{self, Comparison, Tracked, Verdict};

const INSTEAD: &str = "Use `benchmatrix collect` and `benchmatrix compare`.";

#[derive(clap::Args)]
#[command(
    after_help = "\
Example:
  benchmatrix track output.json --row \"$MATRIX\" --fail-on regressed,failed",
    mut_arg("format", |arg| arg.default_value("github"))
)]
pub struct Args {
    /// Result files, folders or zips
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Keeps these series and their comment apart from those of other steps
    #[arg(long, env = "GITHUB_JOB", hide_env_values = true)]
    name: String,
    /// The job's matrix row, whatever its keys. It becomes part of the name
    #[arg(long, value_name = "JSON")]
    row: Option<String>,
    /// When to comment on a pull request
    #[arg(
        long,
        default_value = "always",
        ignore_case = true,
        value_name = "WHEN"
    )]
    comment: Commenting,
    /// The branch of the remote `origin` that holds the store [default: benchmark-data]
    #[arg(long, value_name = "NAME")]
    data_branch: Option<String>,
    #[command(flatten)]
    verdicts: VerdictArgs,
    #[command(flatten)]
    repo: RepoArg,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Commenting {
    #[value(alias = "true")]
    Always,
    /// Once a series has regressed, failed, gone missing or improved
    News,
    #[value(alias = "false")]
    Never,
}

pub async fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let catalog = catalog_arg.load_own()?;
    let event = event(INSTEAD)?;
    under_test::check_is_own(&catalog, INSTEAD)?;

    let pull = event.pull_request().map(as_checked_out);
    let step = StepName::new(&args.name, args.row.as_deref().unwrap_or_default())?;

    let collected = read(args, &catalog, &step)?;
    let stamps = stamps(pull.as_ref());
    let add_to = |store: &Path| {
        let update = Update::new(
            collected.clone(),
            &stamps,
            &catalog.benchmark,
            step.as_str(),
        )?;
        store_folder::apply(store, update)
    };

    // The head is judged as it will be stored, so a later comparison gives the same verdict.
    let scratch = tempfile::tempdir().map_err(|it| files::error_at(&std::env::temp_dir(), it))?;
    let head = result_files::dataset(&catalog, &add_to(&scratch.path().join("head"))?)?;

    let store = scratch.path().join("store");
    let data_branch = DataBranch::open(&store, args.data_branch.as_deref())?;
    data_branch.pull()?;
    let stored = result_files::dataset(&catalog, std::slice::from_ref(&store))?;

    let repo = args.repo.own_repo(&catalog, catalog_arg);
    let fork_point = match pull {
        Some(_) => None,
        None => fork_point(&event, repo.as_ref().ok()).await,
    };
    let tracked = Tracked {
        fork_point: fork_point.as_deref(),
        step: &step,
        branches: branches(&event, pull.as_ref()),
        base_commit: pull.as_ref().map(|pull| pull.base.as_str()),
    };
    let compared = tracked.against(stored, head).prepare(&catalog, None);
    let comparison = verdict::compare(&compared, args.verdicts.rules(&catalog));
    if comparison.series.is_empty() {
        return Err(result_files::no_results(&args.paths, &comparison.notes));
    }

    // The verdict comes first, so that a refused push or comment doesn't cost it.
    let document = render::comment(&comparison, &compared);
    args.verdicts.print(&comparison, || document.clone())?;

    match why_not_stored(&event) {
        Some(why) => output::say(&format!("note: The results are not stored, since {why}")),
        None => {
            data_branch.push(|| add_to(&store))?;
            output::say(&format!("Stored the results on '{}'", data_branch.name));
        }
    }
    if let Some(pull) = pull.filter(|_| args.comment != Commenting::Never) {
        let kept = kept_comment(args.comment, &step, &comparison);
        comment(repo?, pull.number, &kept, &document).await?;
    }
    Ok(args.verdicts.exit_on(comparison.verdicts()))
}

fn read(args: &Args, catalog: &Catalog, step: &StepName) -> Result<Vec<Collected>> {
    let collected = collect::of_step(&args.paths, catalog, step)?;

    if collected.iter().any(|found| found.record.is_imported()) {
        return Err(Error::new(
            "These results are a whole history, and not one run's",
            "Import it with `benchmatrix collect`, as docs/moving.md shows.",
        ));
    }
    Ok(collected)
}

/// A pull request is known by its own commit, although its job measures a merge of that.
fn stamps(pull: Option<&EventPull>) -> Stamps {
    let commit = pull.map(|pull| pull.head.clone()).or_else(checked_out);

    Stamps {
        stated: Stamp {
            commit,
            ..Stamp::default()
        },
        of_job: stamp_of_job(),
    }
}

/// The event's base can be older than the commit that GitHub merged the pull request into. And the
/// job may have other code altogether, as it does by default under `pull_request_target`.
fn as_checked_out(mut pull: EventPull) -> EventPull {
    // A shallow checkout hides a commit's parents from every other command.
    let commit = output_of("git", &["cat-file", "commit", "HEAD"]).unwrap_or_default();
    let header = commit.lines().take_while(|line| !line.is_empty());
    let parents: Vec<_> = header.filter_map(|it| it.strip_prefix("parent ")).collect();

    match parents[..] {
        [base, head] if head == pull.head => pull.base = base.into(),
        _ => pull.head = checked_out().unwrap_or(pull.head),
    }
    pull
}

/// A shallow checkout can't tell it, so then GitHub is asked. The verdict's note says if neither
/// could.
async fn fork_point(event: &Event, repo: Option<&Repo>) -> Option<String> {
    let default = event.text("/repository/default_branch");
    if default.is_empty() || env("GITHUB_REF_NAME")? == default {
        return None;
    }

    let by_git = output_of("git", &["merge-base", "HEAD", &format!("origin/{default}")]);
    if by_git.is_some() {
        return by_git;
    }
    let client = connect(repo?.clone()).ok()?;
    client.merge_base(&default, &checked_out()?).await.ok()
}

fn branches(event: &Event, pull: Option<&EventPull>) -> Vec<String> {
    let own = match pull {
        Some(pull) => Some(pull.base_branch.clone()),
        None => env("GITHUB_REF_NAME"),
    };
    let default = event.text("/repository/default_branch");

    own.into_iter().chain([default]).collect()
}

fn why_not_stored(event: &Event) -> Option<String> {
    if !event.is_of_a_branch() {
        return Some(format!("the event {} is no branch's own", event.name));
    }

    let is_other_code = checked_out() != env("GITHUB_SHA");
    is_other_code.then(|| "the job has another commit checked out than that of its run".into())
}

fn checked_out() -> Option<String> {
    output_of("git", &["rev-parse", "--verify", "HEAD"])
}

fn kept_comment(when: Commenting, step: &StepName, comparison: &Comparison) -> KeptComment {
    let workflow = env("GITHUB_WORKFLOW").unwrap_or_default();
    let has_news = comparison.verdicts().any(|it| it <= Verdict::Improved);

    let mut kept = KeptComment::new("track", &format!("{workflow}/{}", step.as_str()));
    kept.may_be_added = when == Commenting::Always || has_news;
    kept
}

async fn comment(repo: Repo, number: u64, kept: &KeptComment, document: &Document) -> Result<()> {
    let markdown = document.markdown(COMMENT_LIMIT);

    match connect(repo)?.keep_comment(number, kept, &markdown).await {
        Err(failure) if failure.status == Some(403) => output::warn(
            "The token may not comment, so the verdict is only in the summary. A fork's never \
             may, and any other needs `pull-requests: write`",
        ),
        outcome => outcome?,
    }
    Ok(())
}
