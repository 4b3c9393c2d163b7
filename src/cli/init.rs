//! `benchmatrix init`.

use std::path::Path;

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::render::log_safe;
use crate::starter::{OriginalCatalog, Starter, Update, UpdateOptions};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix init
  benchmatrix init --from executorch
  benchmatrix init --update --dry-run")]
pub struct Args {
    /// Start from this bundled catalog or file, and write test spec templates for its phones
    #[arg(long, value_name = "CATALOG")]
    from: Option<String>,
    /// Where the workflow installs benchmatrix from: a git URL (with #REVISION to pin it), or a
    /// folder in the repository. The repository variable BENCHMATRIX_SOURCE outranks it
    #[arg(long, value_name = "URL_OR_FOLDER")]
    source: Option<String>,
    /// Bring the files that an earlier release wrote up to date, and show the changes. Your edits
    /// are carried over; if one can't be, nothing is written
    #[arg(long, conflicts_with = "from")]
    update: bool,
    /// Only show the changes
    #[arg(long, requires = "update")]
    dry_run: bool,
    /// Replace a file whose edits can't be carried over, and keep yours as FILE.orig
    #[arg(long, requires = "update")]
    force: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    if args.update {
        return update(args);
    }

    let source = args.source.as_deref().unwrap_or_default();
    let starter = match &args.from {
        Some(name) => Starter::copied(&read_original(name)?, source)?,
        None => Starter::fresh(source)?,
    };

    refuse_to_overwrite(&starter)?;
    for file in &starter.files {
        write(&file.path, &file.text)?;
    }
    print_steps(&starter.next_steps)
}

fn update(args: &Args) -> Result<Exit> {
    let options = UpdateOptions {
        source: args.source.as_deref(),
        force: args.force,
    };
    let update = Update::of(&read_if_present, options)?;
    if update.changes.is_empty() {
        return output::print("The files are up to date\n");
    }

    for change in &update.changes {
        output::print(&log_safe(&format!("{}\n", change.shown)))?;
    }
    refuse_conflicts(&update)?;
    if args.dry_run {
        return output::print("Nothing was written. Leave --dry-run out to make these changes.\n");
    }

    for change in &update.changes {
        write(&change.path, &change.text)?;
    }
    print_steps(&[update.next_steps, vec!["Commit these files".into()]].concat())
}

fn read_if_present(path: &str) -> Result<Option<String>> {
    let path = Path::new(path);
    let is_present = path.symlink_metadata().is_ok();

    is_present.then(|| files::text(path)).transpose()
}

fn refuse_conflicts(update: &Update) -> Result<()> {
    let mut errors = Vec::new();
    for conflict in &update.conflicts {
        let path = &conflict.path;
        output::print(&log_safe(&format!(
            "Your edits to {path}:\n{}\n",
            conflict.edits
        )))?;

        errors.push(Error::new(
            format!(
                "Nothing was written, since your edits to {path} can't be carried over: {}",
                conflict.why
            ),
            "Add --force to replace the file and keep a copy of yours, and then make the edits \
             again. Or leave it: the files that you have keep working.",
        ));
    }
    Error::all(errors).map_or(Ok(()), Err)
}

fn write(path: &str, text: &str) -> Result<Exit> {
    files::write(Path::new(path), text)?;
    output::print(&format!("Wrote {path}\n"))
}

fn print_steps(next_steps: &[String]) -> Result<Exit> {
    let mut steps = String::from("\nNext:\n");
    for (number, step) in (1..).zip(next_steps) {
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
        .map(|file| file.path.as_str())
        .filter(|path| Path::new(path).symlink_metadata().is_ok())
        .collect();
    if present.is_empty() {
        return Ok(());
    }

    let present = present.join(", ");
    Err(Error::new(
        format!("Nothing was written, since these exist: {present}"),
        "To bring an earlier release's files up to date, add --update. Otherwise move them away, \
         or run init in an empty folder and take what you need.",
    ))
}
