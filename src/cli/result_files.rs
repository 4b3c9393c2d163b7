//! Finds and reads the result files under the paths that a command is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{files, output};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::parallel;
use crate::readers::{FileErrors, MOST_NAMED, Visit, is_result_name};
use crate::store::{Dataset, DatasetBuilder, Provenance};
use crate::text::{count, first_few, some_of};

struct ResultFile {
    path: PathBuf,
    /// The user named this file, and not a folder above it. So it must hold results.
    is_named: bool,
}

/// Visits the result files under the paths, each once.
pub fn visit(paths: &[PathBuf], errors: &mut FileErrors, visit: Visit) -> Result<()> {
    visit_each(&find(paths, errors)?, errors, visit)
}

/// Reads the result files under the paths, on several threads.
pub fn read_into(
    builder: &mut DatasetBuilder,
    catalog: &Catalog,
    paths: &[PathBuf],
    errors: &mut FileErrors,
) -> Result<()> {
    let found = find(paths, errors)?;

    for batch in parallel::in_batches(&found, |batch| read_batch(catalog, batch)) {
        let (gathered, its_errors) = batch?;
        builder.append(gathered);
        errors.append(its_errors);
    }
    Ok(())
}

pub fn dataset(catalog: &Catalog, paths: &[PathBuf]) -> Result<Dataset> {
    let (dataset, errors) = unsettled_dataset(catalog, paths)?;

    settle(errors)?;
    Ok(dataset)
}

/// What an optional `--history` names.
pub fn history(catalog: &Catalog, paths: &[PathBuf]) -> Result<Option<Dataset>> {
    let is_named = !paths.is_empty();
    is_named.then(|| dataset(catalog, paths)).transpose()
}

/// For a command that has no report to put the notes in, and so warns with each of them.
pub fn dataset_without_notes(catalog: &Catalog, paths: &[PathBuf]) -> Result<Dataset> {
    let (mut dataset, mut errors) = unsettled_dataset(catalog, paths)?;

    // The notes name these too.
    errors.cut.clear();
    settle(errors)?;

    for note in dataset.notes.drain(..) {
        output::warn(&note);
    }
    Ok(dataset)
}

fn unsettled_dataset(catalog: &Catalog, paths: &[PathBuf]) -> Result<(Dataset, FileErrors)> {
    let mut builder = DatasetBuilder::default();
    let mut errors = FileErrors::default();

    read_into(&mut builder, catalog, paths, &mut errors)?;
    Ok((builder.finish(), errors))
}

/// Warns of what wasn't read. A broken file is an error, since a verdict on part of the data would
/// mislead.
pub fn settle(errors: FileErrors) -> Result<()> {
    warn_of_skipped(&errors.skipped);

    let cuts = errors.cut.iter().map(Error::one_line).collect();
    for cut in first_few(cuts, "cut file") {
        output::warn(&cut);
    }
    for aside in errors.asides() {
        output::say(&format!("note: {aside}"));
    }

    Error::all(errors.broken).map_or(Ok(()), Err)
}

/// One warning for each next step, so that many logs can't hide one compressed result.
fn warn_of_skipped(skipped: &[Error]) {
    let steps = skipped.iter().map(|error| error.next.to_string()).unique();

    for next in steps {
        let causes: Vec<_> = skipped
            .iter()
            .filter(|error| error.next.to_string() == next)
            .map(|error| format!("\n  {}", error.cause))
            .collect();

        let files = count(causes.len(), "file");
        let causes = some_of(causes, MOST_NAMED);
        output::warn(&format!("Skipped {files}:{causes}\n  {next}"));
    }
}

/// The error for paths that gave nothing. It first warns with the notes on what was left out.
pub fn no_results(paths: &[PathBuf], notes: &[String]) -> Error {
    for note in notes {
        output::warn(note);
    }

    let paths = some_of(paths.iter().map(|path| path.to_string_lossy()), MOST_NAMED);
    Error::new(
        format!("There are no results in {paths}"),
        "Name result files, or folders that hold some.",
    )
}

fn find(roots: &[PathBuf], errors: &mut FileErrors) -> Result<Vec<ResultFile>> {
    let mut found = Vec::new();
    let mut others = Vec::new();
    let mut seen = HashSet::new();

    for root in roots {
        for path in files::under(root)? {
            let is_named = path == *root;
            let is_wanted = is_named || is_result_name(&path.to_string_lossy());
            if !is_wanted {
                others.push(path);
            } else if seen.insert(real_path(&path)) {
                found.push(ResultFile { path, is_named });
            }
        }
    }

    // A file of a folder is read after all if it is named too.
    for path in others {
        if seen.insert(real_path(&path)) {
            errors.pass_over(&path.to_string_lossy());
        }
    }
    Ok(found)
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn visit_each(found: &[ResultFile], errors: &mut FileErrors, visit: Visit) -> Result<()> {
    for ResultFile { path, is_named } in found {
        let name = path.to_string_lossy();
        let file = files::open(path)?;

        if *is_named {
            errors.visit_named(&name, file, visit);
        } else {
            errors.visit(&name, file, visit);
        }
    }
    Ok(())
}

fn read_batch(catalog: &Catalog, batch: &[ResultFile]) -> Result<(DatasetBuilder, FileErrors)> {
    let mut builder = DatasetBuilder::default();
    let mut errors = FileErrors::default();

    visit_each(batch, &mut errors, &mut |path, file| {
        builder.read(file, &Provenance::of_path(catalog, path))
    })?;
    Ok((builder, errors))
}
