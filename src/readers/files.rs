//! The result files in a file: itself, or those that it holds if it is a zip.

use std::cell::RefCell;
use std::io::{BufRead, Seek};

use super::unread::{Caveats, Unread, unreadable};
use super::{archive, packed};
use crate::error::Error;
use crate::text::{count, first_few, some_of};

/// The endings of the files in a folder or an archive that are worth opening.
const EXTENSIONS: [&str; 9] = [
    "json", "jsonl", "ndjson", "log", "txt", "csv", "tsv", "md", "zip",
];

/// github-action-benchmark's history. No other script is opened.
const HISTORY: &str = "data.js";

/// How many files a message names.
pub const MOST_NAMED: usize = 5;

/// Is called with each result file's path and content.
pub type Visit<'a> = &'a mut dyn FnMut(&str, &mut dyn BufRead) -> Result<Caveats, Unread>;

/// What went wrong with some files, each named.
#[derive(Debug, Default)]
pub struct FileErrors {
    /// Files of no known format, or in a form that isn't read.
    pub skipped: Vec<Error>,
    pub broken: Vec<Error>,
    /// Files that were cut short, whose finished tests were read.
    pub cut: Vec<Error>,
    /// What was left out of files that were read.
    mentions: Vec<String>,
    /// The paths of files with other endings.
    unopened: Vec<String>,
}

impl FileErrors {
    /// Visits each result file. One that fails is noted here, and doesn't stop the others.
    pub fn visit(&mut self, path: &str, file: impl BufRead + Seek, visit: Visit) {
        let outcome = self.open(path, file, visit);
        self.note(path, outcome);
    }

    /// As [`Self::visit`], for a file that the user named and that therefore must hold results.
    pub fn visit_named(&mut self, path: &str, file: impl BufRead + Seek, visit: Visit) {
        let outcome = self.open(path, file, visit);
        self.note(
            path,
            outcome.map_err(|unread| Unread::Broken(unread.into())),
        );
    }

    /// Notes a file of a folder or an archive that isn't opened, because of its ending.
    pub fn pass_over(&mut self, path: &str) {
        match packed::by_ending(&ending(path)) {
            Some(error) => self.skipped.push(error.about(path)),
            None => self.unopened.push(path.into()),
        }
    }

    pub fn append(&mut self, later: Self) {
        self.skipped.extend(later.skipped);
        self.broken.extend(later.broken);
        self.cut.extend(later.cut);
        self.mentions.extend(later.mentions);
        self.unopened.extend(later.unopened);
    }

    /// A few lines on what was left out though nothing is wrong with it.
    pub fn asides(&self) -> Vec<String> {
        let mut asides = first_few(self.mentions.clone(), "remark");

        if !self.unopened.is_empty() {
            let files = count(self.unopened.len(), "file");
            let names = some_of(&self.unopened, MOST_NAMED);
            asides.push(format!("Passed over {files} with other endings: {names}"));
        }
        asides
    }

    fn open(
        &mut self,
        path: &str,
        mut file: impl BufRead + Seek,
        visit: Visit,
    ) -> Result<Caveats, Unread> {
        if !archive::is_zip(file.fill_buf().map_err(unreadable)?) {
            return visit(path, &mut file);
        }

        let unwanted = RefCell::new(Vec::new());
        let is_wanted = |name: &str| {
            let is_wanted = is_result_name(name) && ending(name) != "zip";
            if !is_wanted && !is_hidden(name) {
                unwanted.borrow_mut().push(format!("{path}/{name}"));
            }
            is_wanted
        };
        let mut visit_entry = |name: &str, content: &mut dyn BufRead| {
            let path = format!("{path}/{name}");
            self.note(&path, visit(&path, content));
            Ok(())
        };
        archive::each_file(file, &is_wanted, &mut visit_entry)?;

        for path in unwanted.into_inner() {
            self.pass_over(&path);
        }
        Ok(Caveats::default())
    }

    fn note(&mut self, path: &str, outcome: Result<Caveats, Unread>) {
        match outcome {
            Ok(Caveats { cut, mentions }) => {
                self.cut.extend(cut.map(|cut| cut.about(path)));
                let with_path = mentions.iter().map(|mention| format!("{path}: {mention}"));
                self.mentions.extend(with_path);
            }
            Err(Unread::Foreign(error)) => self.skipped.push(error.about(path)),
            Err(Unread::Broken(error)) => self.broken.push(error.about(path)),
        }
    }
}

/// Whether a file in a folder or an archive is worth opening.
pub fn is_result_name(path: &str) -> bool {
    let has_ending = EXTENSIONS.contains(&ending(path).as_str());
    let name = file_name(path);

    // A table there is an example, and no result.
    let is_readme = name.eq_ignore_ascii_case("README.md");
    (has_ending && !name.starts_with('.') && !is_readme) || name == HISTORY
}

/// Whether the file, or a folder on the way to it, has a name like `.git`.
pub fn is_hidden(path: &str) -> bool {
    path.split('/')
        .any(|name| name.starts_with('.') && name != ".")
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// In lower case, and without its dot.
fn ending(path: &str) -> String {
    let (_, ending) = file_name(path).rsplit_once('.').unwrap_or_default();
    ending.to_ascii_lowercase()
}
