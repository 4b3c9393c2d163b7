//! `benchmatrix cancel`.

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::output;
use super::repository::RepoArg;
use crate::error::Result;
use crate::github;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix cancel 123 --repo me/models")]
pub struct Args {
    /// The run's id or link
    run: String,
    #[command(flatten)]
    repo: RepoArg,
}

pub async fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let (client, id) = args
        .repo
        .open(&args.run, &catalog_arg.load()?, catalog_arg)?;
    github::cancel(&client, id).await?;

    output::say(&format!(
        "Run {id} is being cancelled. Its jobs with `if: always()` still run"
    ));
    Ok(Exit::Done)
}
