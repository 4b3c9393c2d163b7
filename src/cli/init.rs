//! `benchmatrix init`.

use std::path::Path;

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::starter;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix init
  benchmatrix init --from executorch")]
pub struct Args {
    /// Start from this bundled catalog or file, and write test spec templates for its phones
    #[arg(long, value_name = "CATALOG")]
    from: Option<String>,
    /// Where the workflow installs benchmatrix from: a git URL (with #REVISION to pin it), or a folder in the
    /// repository. The repository variable BENCHMATRIX_SOURCE outranks it
    #[arg(long, value_name = "URL_OR_FOLDER")]
    source: Option<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let from = args.from.as_deref().map(CatalogArg::find).transpose()?;
    let from = from
        .as_ref()
        .map(|(name, toml)| {
            Catalog::parse(toml)
                .map(|catalog| (catalog, toml.as_str()))
                .map_err(|e| e.about(name))
        })
        .transpose()?;
    let starter = starter::starter(
        from.as_ref().map(|(catalog, toml)| (catalog, *toml)),
        args.source.as_deref(),
    )?;
    let present: Vec<_> = starter
        .files
        .iter()
        .map(|file| file.0)
        .filter(|path| Path::new(path).symlink_metadata().is_ok())
        .collect();
    if !present.is_empty() {
        let cause = format!(
            "Nothing was written, since these exist: {}",
            present.join(", ")
        );
        return Err(Error::new(
            cause,
            "Move them away, or run init in an empty folder and take what you need.",
        ));
    }
    for (path, text) in &starter.files {
        files::write(Path::new(path), text)?;
        output::print(&format!("Wrote {path}\n"))?;
    }
    let steps: String = starter
        .next_steps
        .iter()
        .zip(1..)
        .map(|(step, n)| format!("  {n}. {step}\n"))
        .collect();
    output::print(&format!("\nNext:\n{steps}"))
}
