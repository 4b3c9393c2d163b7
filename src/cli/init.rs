//! `benchmatrix init`.

use std::path::Path;

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::render::log_safe;
use crate::starter::{OriginalCatalog, Starter};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix init
  benchmatrix init --from executorch")]
pub struct Args {
    /// Start from this bundled catalog or file, and write test spec templates for its phones
    #[arg(long, value_name = "CATALOG")]
    from: Option<String>,
    /// Where the workflow installs benchmatrix from: a git URL (with #REVISION to pin it), or a
    /// folder in the repository. The repository variable BENCHMATRIX_SOURCE outranks it
    #[arg(long, value_name = "URL_OR_FOLDER")]
    source: Option<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let source = args.source.as_deref().unwrap_or_default();
    let starter = match &args.from {
        Some(name) => Starter::copied(&read_original(name)?, source)?,
        None => Starter::fresh(source)?,
    };

    refuse_to_overwrite(&starter)?;
    for file in &starter.files {
        files::write(Path::new(file.path), &file.text)?;
        output::print(&format!("Wrote {}\n", file.path))?;
    }

    let mut steps = String::from("\nNext:\n");
    for (number, step) in (1..).zip(&starter.next_steps) {
        steps += &format!("  {number}. {step}\n");
    }
    output::print(&log_safe(&steps))
}

fn read_original(name: &str) -> Result<OriginalCatalog> {
    let (name, toml) = CatalogArg::find(name)?;
    let catalog = Catalog::parse(&toml).map_err(|error| error.about(name))?;

    Ok(OriginalCatalog { catalog, toml })
}

fn refuse_to_overwrite(starter: &Starter) -> Result<()> {
    // A symbolic link counts even if it leads nowhere, which `exists` would miss.
    let present: Vec<&str> = starter
        .files
        .iter()
        .map(|file| file.path)
        .filter(|path| Path::new(path).symlink_metadata().is_ok())
        .collect();
    if present.is_empty() {
        return Ok(());
    }

    let present = present.join(", ");
    Err(Error::new(
        format!("Nothing was written, since these exist: {present}"),
        "Move them away, or run init in an empty folder and take what you need.",
    ))
}
