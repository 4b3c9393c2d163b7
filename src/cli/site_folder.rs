//! The folder that `site` writes to. Nothing in it is touched that `site` didn't put there.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files;
use crate::dashboard::site::SiteFile;
use crate::error::{Error, Result};

/// The file that lists, one a line, those that `site` wrote.
const LIST: &str = ".benchmatrix-site";

pub struct SiteFolder<'a> {
    path: &'a Path,
    /// The names that are in the folder and on its list. One that is only listed could be any path.
    own: BTreeSet<String>,
}

impl<'a> SiteFolder<'a> {
    /// `inputs` are the paths that the results are read from.
    pub fn open(path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        check_apart(path, inputs)?;

        let mut names = names_in(path)?;
        let listed = if names.contains(LIST) {
            files::text(&path.join(LIST))?
        } else if let Some(name) = names.iter().find(|name| !name.starts_with('.')) {
            return Err(Error::new(
                format!("{} holds {name}, and is no site yet", path.display()),
                "Name a new or empty folder. You can add your own files to it afterwards.",
            ));
        } else {
            String::new()
        };

        names.retain(|name| listed.lines().contains(name.as_str()));
        Ok(Self { path, own: names })
    }

    pub fn write(self, site: &[SiteFile]) -> Result<()> {
        let names: BTreeSet<_> = site.iter().map(|file| file.name.to_owned()).collect();
        for name in names.difference(&self.own) {
            check_free(&self.path.join(name))?;
        }

        // The list comes first, so that a write that is cut short can be repeated.
        self.list(names.union(&self.own))?;
        for SiteFile { name, content } in site {
            files::replace(&self.path.join(name), |file| file.write_all(content))?;
        }

        for name in self.own.difference(&names) {
            let stale = self.path.join(name);
            fs::remove_file(&stale).map_err(|error| files::error_at(&stale, error))?;
        }
        self.list(names.iter())
    }

    fn list<'n>(&self, mut names: impl Iterator<Item = &'n String>) -> Result<()> {
        let lines = names.join("\n");
        files::replace(&self.path.join(LIST), |file| writeln!(file, "{lines}"))
    }
}

fn names_in(folder: &Path) -> Result<BTreeSet<String>> {
    let names = fs::read_dir(folder).and_then(|entries| {
        let names = entries.map_ok(|entry| entry.file_name().to_string_lossy().into_owned());
        names.collect()
    });

    match names {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(BTreeSet::new()),
        other => other.map_err(|error| files::error_at(folder, error)),
    }
}

fn check_free(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(_) => Err(Error::new(
            format!("{} was not written by `site`", path.display()),
            "Move it away, or name another folder.",
        )),
    }
}

/// Inside a folder of results, the site's bundle would be read as more of them from then on.
fn check_apart(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let absolute = std::path::absolute(output).map_err(|error| files::error_at(output, error))?;
    let Some(nearest) = absolute.ancestors().find_map(|it| it.canonicalize().ok()) else {
        return Ok(());
    };

    let holds_it = |input: &&PathBuf| {
        let real = input.canonicalize();
        real.is_ok_and(|real| nearest.starts_with(real))
    };
    match inputs.iter().find(holds_it) {
        None => Ok(()),
        Some(input) => Err(Error::new(
            format!(
                "{} is inside {}, where it would be read as results",
                output.display(),
                input.display()
            ),
            "Name a folder beside the results.",
        )),
    }
}
