//! `benchmatrix download`.

use std::io::{BufRead, Cursor};
use std::path::{Path, PathBuf};

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::repository::RepoArg;
use super::{files, output};
use crate::error::{Error, Result};
use crate::readers::archive;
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
    let (client, run, catalog) = args.repo.read(&args.run, catalog).await?;
    let root = args
        .output_dir
        .clone()
        .unwrap_or_else(|| format!("run-{}", run.id).into());
    let mut errors = Vec::new();
    for artifact in crate::github::result_artifacts(&client, &catalog, &run).await? {
        match crate::github::download_artifact(&client, &artifact)
            .await
            .and_then(|bytes| unpack(&root, &artifact.name, &bytes))
        {
            Ok(folder) => drop(output::print(&log_safe(&format!(
                "{}\n",
                folder.display()
            )))?),
            Err(error) => errors.push(error),
        }
    }
    Error::all(errors).map_or(Ok(Exit::Done), Err)
}

/// An artifact that was uploaded as a single file is no zip.
fn unpack(root: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    if !archive::stays_inside(name) || name.contains('/') {
        return Err(Error::new(
            format!("'{name}' can't be a folder's name"),
            "Check the step that uploads it.",
        ));
    }
    let folder = root.join(name);
    let mut write = |name: &str, content: &mut dyn BufRead| {
        files::write_with(&folder.join(name), |file| {
            std::io::copy(content, file).map(drop)
        })
    };
    match archive::is_zip(bytes) {
        true => archive::each_file(Cursor::new(bytes), &|_| true, &mut write)
            .map_err(|error| error.about(name))?,
        false if crate::readers::is_result_name(name) => write(name, &mut &*bytes)?,
        false => write(&format!("{name}.json"), &mut &*bytes)?,
    }
    Ok(folder)
}
