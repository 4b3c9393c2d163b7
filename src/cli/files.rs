//! Reading and writing files.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::destination;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plan::{CellRef, Plan};

/// For a catalog, plan, cell or template.
const MAX_TEXT: u64 = 64 << 20;
/// Large enough that reading a big result file is not held up by system calls.
const BUFFER: usize = 256 << 10;

pub fn error_at(path: &Path, cause: impl Display) -> Error {
    Error::new(
        format!("{}: {cause}", path.display()),
        "Check the path and its permissions.",
    )
}

pub fn open(path: &Path) -> Result<BufReader<File>> {
    let file = File::open(path).map_err(|error| error_at(path, error))?;
    Ok(BufReader::with_capacity(BUFFER, file))
}

pub fn text(path: &Path) -> Result<String> {
    let mut text = String::new();
    let outcome = open(path)?.take(MAX_TEXT + 1).read_to_string(&mut text);

    let path = path.display();
    match outcome {
        Ok(length) if length as u64 <= MAX_TEXT => Ok(text),
        Ok(_) => Err(Error::new(
            format!("{path} is over the limit of 64 MiB"),
            "Check that it is the right file.",
        )),
        Err(error) => Err(Error::new(
            format!("{path}: {error}"),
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

    let json = text(Path::new(json_or_file))?;
    CellRef::parse(catalog, &json).map_err(|error| error.about(json_or_file))
}

/// Writes through a link, a pipe or a device. A plain file appears whole or not at all.
pub fn write(path: &Path, text: &str) -> Result<()> {
    destination::write_through(path, text.as_bytes()).map_err(|error| error_at(path, error))
}

/// For a path that comes from data, where a link must not lead the content elsewhere. The file
/// appears whole or not at all.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    destination::replace(path, fill).map_err(|error| error_at(path, error))
}

/// The file itself, or every file under a folder, in order. Hidden ones, like `.git`, are left out.
pub fn under(root: &Path) -> Result<Vec<PathBuf>> {
    let is_hidden = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();

    let mut files = Vec::new();
    for entry in walk
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry))
    {
        let entry = entry.map_err(|error| match error.io_error() {
            Some(cause) => error_at(error.path().unwrap_or(root), cause),
            None => error_at(root, error),
        })?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
