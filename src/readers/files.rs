//! The result files in a file: itself, or those that it holds if it is a zip.

use std::io::{BufRead, Seek};

use super::archive;
use super::unread::{Unread, unreadable};
use crate::error::Error;

/// The endings of the files in a folder or an archive that are worth opening.
const EXTENSIONS: [&str; 6] = ["json", "jsonl", "ndjson", "log", "txt", "zip"];

/// Is called with each result file's path and content.
pub type Visit<'a> = &'a mut dyn FnMut(&str, &mut dyn BufRead) -> Result<(), Unread>;

/// What went wrong with some files, each named.
#[derive(Debug, Default)]
pub struct FileErrors {
    /// Files of no known format.
    pub skipped: Vec<Error>,
    pub broken: Vec<Error>,
}

impl FileErrors {
    /// Visits each result file. One that fails is noted here, and doesn't stop the others.
    pub fn visit(&mut self, path: &str, file: impl BufRead + Seek, visit: Visit) {
        let outcome = self.open(path, file, visit);
        self.note(path, outcome);
    }

    /// As [`Self::visit`], for a file that the user named and that therefore must hold results.
    pub fn visit_named(&mut self, path: &str, file: impl BufRead + Seek, visit: Visit) {
        if let Err(unread) = self.open(path, file, visit) {
            self.broken.push(Error::from(unread).about(path));
        }
    }

    pub fn append(&mut self, later: Self) {
        self.skipped.extend(later.skipped);
        self.broken.extend(later.broken);
    }

    fn open(
        &mut self,
        path: &str,
        mut file: impl BufRead + Seek,
        visit: Visit,
    ) -> Result<(), Unread> {
        if !archive::is_zip(file.fill_buf().map_err(unreadable)?) {
            return visit(path, &mut file);
        }

        let is_wanted = |name: &str| is_result_name(name) && !name.ends_with(".zip");
        let mut visit_entry = |name: &str, content: &mut dyn BufRead| {
            let path = format!("{path}/{name}");
            self.note(&path, visit(&path, content));
            Ok(())
        };
        Ok(archive::each_file(file, &is_wanted, &mut visit_entry)?)
    }

    fn note(&mut self, path: &str, outcome: Result<(), Unread>) {
        match outcome {
            Ok(()) => {}
            Err(Unread::Foreign(error)) => self.skipped.push(error.about(path)),
            Err(Unread::Broken(error)) => self.broken.push(error.about(path)),
        }
    }
}

/// Whether a file in a folder or an archive is worth opening.
pub fn is_result_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let Some((_, extension)) = name.rsplit_once('.') else {
        return false;
    };

    !name.starts_with('.') && EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
}
