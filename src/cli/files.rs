//! Reading and writing files.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::output;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plan::{CellRef, Plan};
use crate::readers::{FileErrors, Visit, is_result_name};
use crate::store::{Dataset, DatasetBuilder, FULL_WINDOW, Provenance};
use crate::text::{self, count};

/// For a catalog, plan, cell or template.
const MAX_TEXT: u64 = 64 << 20;

pub fn fault(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::new(
        format!("{}: {error}", path.display()),
        "Check the path and its permissions.",
    )
}

pub fn open(path: &Path) -> Result<BufReader<File>> {
    Ok(BufReader::with_capacity(
        FULL_WINDOW,
        File::open(path).map_err(|error| fault(path, error))?,
    ))
}

pub fn text(path: &Path) -> Result<String> {
    let mut text = String::new();
    match open(path)?.take(MAX_TEXT + 1).read_to_string(&mut text) {
        Ok(length) if length as u64 <= MAX_TEXT => Ok(text),
        Ok(_) => Err(Error::new(
            format!("{} is over the limit of 64 MiB", path.display()),
            "Check that it is the right file.",
        )),
        Err(error) => Err(Error::new(
            format!("{}: {error}", path.display()),
            "Name a text file, saved as UTF-8.",
        )),
    }
}

pub fn plan(path: &Path) -> Result<Plan> {
    Plan::from_json(&text(path)?).map_err(|error| error.about(path.display()))
}

pub fn cell(catalog: &Catalog, json_or_file: &str) -> Result<CellRef> {
    if json_or_file.trim_start().starts_with(['{', '[']) {
        return CellRef::parse(catalog, json_or_file);
    }
    CellRef::parse(catalog, &text(Path::new(json_or_file))?)
        .map_err(|error| error.about(json_or_file))
}

/// The file appears whole or not at all.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let write = || {
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        fill(draft.as_file_mut())?;
        draft
            .persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().map_err(|error| fault(path, error))
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    write_with(path, |file| file.write_all(text.as_bytes()))
}

/// The file itself, or every file under a folder, in order. Hidden folders such as `.git` are passed over.
pub fn under(path: &Path) -> Result<Vec<PathBuf>> {
    let walk = walkdir::WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let entries = walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    let entries: Vec<_> =
        entries
            .collect::<Result<_, _>>()
            .map_err(|error| match error.io_error() {
                Some(cause) => fault(error.path().unwrap_or(path), cause),
                None => fault(path, error),
            })?;
    Ok(entries
        .into_iter()
        .filter(|entry| !entry.file_type().is_dir())
        .map(walkdir::DirEntry::into_path)
        .collect())
}

/// Visits the result files under the paths, each once. A file that is named outright must be one.
pub fn visit(paths: &[PathBuf], faults: &mut FileErrors, visit: Visit) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    for root in paths {
        for path in under(root)?
            .into_iter()
            .filter(|path| path == root || is_result_name(&path.to_string_lossy()))
        {
            if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                continue;
            }
            let (name, skipped) = (path.to_string_lossy(), faults.skipped.len());
            faults.visit(&name, open(&path)?, visit);
            let is_itself =
                |error: &mut Error| path == *root && error.cause.starts_with(&format!("{name}: "));
            let unknown: Vec<_> = faults.skipped.extract_if(skipped.., is_itself).collect();
            faults.broken.extend(unknown);
        }
    }
    Ok(())
}

/// Warns of the files that are no results. A broken one is an error: a verdict on part of the data would mislead.
pub fn settle(faults: FileErrors) -> Result<()> {
    if !faults.skipped.is_empty() {
        let causes = text::some_of(
            faults
                .skipped
                .iter()
                .map(|error| format!("\n  {}", error.cause)),
            5,
        );
        output::warn(&format!(
            "Skipped {}:{causes}",
            count(faults.skipped.len(), "file")
        ));
    }
    Error::all(faults.broken).map_or(Ok(()), Err)
}

pub fn read_into(
    reader: &mut DatasetBuilder,
    catalog: &Catalog,
    paths: &[PathBuf],
    faults: &mut FileErrors,
) -> Result<()> {
    visit(paths, faults, &mut |path, file| {
        reader.read(file, &Provenance::of_path(catalog, path))
    })
}

pub fn dataset(catalog: &Catalog, paths: &[PathBuf]) -> Result<Dataset> {
    let (mut reader, mut faults) = (DatasetBuilder::default(), FileErrors::default());
    read_into(&mut reader, catalog, paths, &mut faults)?;
    settle(faults).map(|()| reader.finish())
}

/// `notes` tell what was read and left out.
pub fn no_results(paths: &[PathBuf], notes: &[String]) -> Error {
    notes.iter().for_each(|note| output::warn(note));
    let paths = text::some_of(paths.iter().map(|path| path.to_string_lossy()), 5);
    Error::new(
        format!("There are no results in {paths}"),
        "Name result files, or folders that hold some.",
    )
}
