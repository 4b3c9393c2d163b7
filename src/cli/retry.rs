//! `benchmatrix retry`.

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::repository::RepoArg;
use super::{output, watch};
use crate::error::Result;
use crate::github::Follower;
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
    let (client, run, catalog) = args.repo.read(&args.run, catalog).await?;
    let (attempt, link) = (
        crate::github::retry(&client, run.id).await?,
        client.run_link(&run),
    );
    output::say(&format!(
        "Rerunning the failed jobs of run {} as attempt {attempt}",
        run.id
    ));
    output::print(&log_safe(&format!("{link}\n")))?;
    if !args.watch {
        return Ok(Exit::Done);
    }
    watch::on_interrupt(vec![watch::command(&link, None)]);
    watch::follow(&client, &catalog, None, Follower::new(run.id, attempt)).await
}
