//! Keeps a bisection in the cache while it is unfinished, so that it can be continued.

use std::hash::Hash;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::cache::{Cache, Entry, Shelf};
use super::disk::{self, unusable};
use super::repository::Repository;
use crate::error::{Error, Result};
use crate::record::{BISECTION_VERSION, Bisection};

pub struct Bookmark {
    entry: Entry,
}

#[derive(Serialize, Deserialize)]
pub struct Marked {
    pub bisection: Bisection,
    /// It had all the runs that it was allowed. Otherwise something cut it short.
    pub used_its_runs: bool,
}

impl Bookmark {
    /// `search` is all that makes two bisections in one folder the same.
    pub fn open(repository: &Repository, search: impl Hash) -> Result<Self> {
        let key = disk::key((&repository.top, &repository.subfolder, search));

        match Cache::from_environment()?.claim(Shelf::Bisections, &key)? {
            Some(entry) => Ok(Self { entry }),
            None => Err(Error::new(
                "This very bisection is running already",
                "Wait for it, or stop it.",
            )),
        }
    }

    /// What another release left is passed over, and the search starts afresh.
    pub fn read(&self) -> Option<Marked> {
        let marked: Marked = serde_json::from_slice(&std::fs::read(self.path()).ok()?).ok()?;
        (marked.bisection.version == BISECTION_VERSION).then_some(marked)
    }

    pub fn write(&self, marked: &Marked) -> Result<()> {
        let path = self.path();
        let written = if marked.bisection.is_final {
            disk::remove(&path)
        } else {
            disk::write_whole(&path, serde_json::json!(marked).to_string().as_bytes())
        };
        written.map_err(unusable(&path))
    }

    fn path(&self) -> PathBuf {
        self.entry.folder.join("bisection.json")
    }
}
