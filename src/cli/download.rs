//! `benchmatrix download`.

use std::io::{BufRead, Cursor};
use std::path::{Path, PathBuf};

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::repository::{FetchedRun, RepoArg};
use super::{files, output};
use crate::error::{Error, Result};
use crate::github;
use crate::readers::{archive, is_result_name};
use crate::render::log_safe;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  benchmatrix download 123 --repo me/models --output-dir results"
)]
pub struct Args {
    /// The run's id or link
    run: String,
    #[command(flatten)]
    repo: RepoArg,
    /// [default: run-ID]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

pub async fn run(args: &Args, catalog: &CatalogArg) -> Result<Exit> {
    let FetchedRun {
        client,
        run,
        catalog,
    } = args.repo.fetch_run(&args.run, catalog).await?;
    let root = match &args.output_dir {
        Some(folder) => folder.clone(),
        None => format!("run-{}", run.id).into(),
    };

    let mut errors = Vec::new();
    for artifact in github::result_artifacts(&client, &catalog, &run).await? {
        let downloaded = github::download_artifact(&client, &artifact).await;

        match downloaded.and_then(|bytes| unpack(&root, &artifact.name, &bytes)) {
            Ok(folder) => {
                output::print(&log_safe(&format!("{}\n", folder.display())))?;
            }
            Err(error) => errors.push(error),
        }
    }
    Error::all(errors).map_or(Ok(Exit::Done), Err)
}

/// Writes an artifact's files into a folder of its name, and gives that folder.
fn unpack(root: &Path, artifact: &str, bytes: &[u8]) -> Result<PathBuf> {
    if !archive::stays_inside(artifact) || artifact.contains('/') {
        return Err(Error::new(
            format!("'{artifact}' can't be a folder's name"),
            "Check the step that uploads it.",
        ));
    }

    let folder = root.join(artifact);
    let mut write = |name: &str, content: &mut dyn BufRead| {
        files::replace(&folder.join(name), |file| {
            std::io::copy(content, file)?;
            Ok(())
        })
    };

    if archive::is_zip(bytes) {
        archive::each_file(Cursor::new(bytes), &|_| true, &mut write)
            .map_err(|error| error.about(artifact))?;
    } else {
        write(&bare_file_name(artifact), &mut Cursor::new(bytes))?;
    }
    Ok(folder)
}

/// An artifact that was uploaded as a single file is no zip. It gets a name that is read later.
fn bare_file_name(artifact: &str) -> String {
    if is_result_name(artifact) {
        artifact.into()
    } else {
        format!("{artifact}.json")
    }
}
