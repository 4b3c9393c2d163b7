//! `benchmatrix retry`.

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::repository::{FetchedRun, RepoArg};
use super::{output, watch};
use crate::error::Result;
use crate::github::{self, BoardSource, Watcher};
use crate::render::log_safe;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix retry 123 --repo me/models --watch")]
pub struct Args {
    /// The run's id or link
    run: String,
    #[command(flatten)]
    repo: RepoArg,
    /// Follow the new attempt
    #[arg(long)]
    watch: bool,
}

pub async fn run(args: &Args, catalog: &CatalogArg) -> Result<Exit> {
    let FetchedRun {
        client,
        run,
        catalog,
    } = args.repo.fetch_run(&args.run, catalog).await?;
    let attempt = github::retry(&client, run.id).await?;

    let link = client.run_link(&run);
    output::say(&format!(
        "Rerunning the failed jobs of run {} as attempt {attempt}",
        run.id
    ));
    output::print(&log_safe(&format!("{link}\n")))?;
    if !args.watch {
        return Ok(Exit::Done);
    }

    watch::on_interrupt(vec![watch::command(&link, None)]);
    let watcher = Watcher::new(run.id, attempt, catalog.into(), BoardSource::JobNames);
    watch::follow(&client, watcher).await
}
