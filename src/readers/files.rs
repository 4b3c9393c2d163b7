//! The result files in a file: itself, or those that it holds if it is a zip.

use std::io::{BufRead, Seek};

use super::objects::unreadable;
use super::{Unread, archive, is_result_name};
use crate::error::Error;

/// What went wrong with some files, each named.
#[derive(Debug, Default)]
pub struct FileErrors {
    /// Files of no known format.
    pub skipped: Vec<Error>,
    pub broken: Vec<Error>,
}

pub type Visit<'a> = &'a mut dyn FnMut(&str, &mut dyn BufRead) -> Result<(), Unread>;

impl FileErrors {
    /// Visits each result file with its path. One that fails is noted here, and doesn't stop the others.
    pub fn visit(&mut self, path: &str, mut file: impl BufRead + Seek, visit: Visit) {
        let outcome = match file.fill_buf().map(archive::is_zip) {
            Err(error) => Err(unreadable(error).into()),
            Ok(false) => visit(path, &mut file),
            Ok(true) => {
                let is_wanted = |name: &str| is_result_name(name) && !name.ends_with(".zip");
                let mut entry = |name: &str, content: &mut dyn BufRead| {
                    let path = format!("{path}/{name}");
                    self.note(&path, visit(&path, content));
                    Ok(())
                };
                archive::each_file(file, &is_wanted, &mut entry).map_err(Unread::Broken)
            }
        };
        self.note(path, outcome);
    }

    fn note(&mut self, path: &str, outcome: Result<(), Unread>) {
        match outcome {
            Ok(()) => {}
            Err(Unread::Foreign(error)) => self.skipped.push(error.about(path)),
            Err(Unread::Broken(error)) => self.broken.push(error.about(path)),
        }
    }
}
