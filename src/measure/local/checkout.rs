//! A commit's checkout in the cache, with the exports that were built from it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::cache::{Cache, Entry, Shelf};
use super::clone::{self, CloneError, Made, disk_error};
use super::git::{Git, GitError};
use super::{disk, settings, submodules};

/// Written last, when the checkout is whole.
const READY: &str = "ready";
/// There while an export is being built, and after one that didn't end well.
const BUILDING: &str = "building";

pub struct Checkout {
    pub commit: String,
    pub top: PathBuf,
    entry: Entry,
    /// This run relies on what is in it, so it may not be cleaned.
    pub is_relied_on: bool,
    /// An export has failed in it, and may have left half a build.
    has_failed_build: bool,
}

impl Checkout {
    /// Takes the commit's checkout from the cache, or makes it.
    pub fn claim(cache: &Cache, user: &Git, commit: &str) -> Result<Self, CloneError> {
        // A plan's file can hold anything in the place of a hash.
        if commit.is_empty() || !commit.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(GitError::Refused(format!("`{commit}` is not a commit's hash.")).into());
        }

        let entry = free_entry(cache, user, commit)?;
        let checkout = Self {
            commit: commit.into(),
            top: entry.folder.join("tree"),
            entry,
            is_relied_on: false,
            has_failed_build: false,
        };

        if checkout.is_intact()? {
            if checkout.file(BUILDING).exists() {
                checkout.clean()?;
            }
            return Ok(checkout);
        }

        let ready = checkout.file(READY);
        disk::remove(&ready).map_err(disk_error(&ready))?;
        cache.empty(&checkout.entry).map_err(CloneError::Disk)?;
        if clone::check_out(user, commit, &checkout.top)? == Made::Whole {
            fs::write(&ready, commit).map_err(disk_error(&ready))?;
        }
        Ok(checkout)
    }

    /// Whether it was finished, and no command has changed a tracked file or HEAD since.
    fn is_intact(&self) -> Result<bool, GitError> {
        let git = Git::at(&self.top);
        let status = [
            "status",
            "--porcelain",
            "--untracked-files=no",
            "--ignore-submodules=untracked",
        ];

        Ok(self.file(READY).exists()
            && git.commit("HEAD")?.as_ref() == Some(&self.commit)
            && git.ask(&status)?.is_some_and(|changes| changes.is_empty()))
    }

    pub fn export_folder(&self, key: &str) -> PathBuf {
        self.file(key)
    }

    /// Whether the export was finished, and all that it left here and in its folder is unchanged.
    pub fn has_export(&self, key: &str) -> bool {
        let Ok(receipt) = fs::read(self.receipt(key)) else {
            return false;
        };

        let present = self.stamps(key);
        let (noted, _) = receipt.as_chunks();
        let is_present = |stamp: &[u8; 8]| present.contains(&u64::from_le_bytes(*stamp));
        self.export_folder(key).is_dir() && noted.iter().all(is_present)
    }

    pub fn begin_export(&mut self, key: &str) -> Result<(), CloneError> {
        let receipt = self.receipt(key);
        disk::remove(&receipt).map_err(disk_error(&receipt))?;
        self.begin_build()
    }

    /// Clears the way for a build. What earlier runs built here could pass for its own work.
    pub fn begin_build(&mut self) -> Result<(), CloneError> {
        if !self.is_relied_on {
            self.clean()?;
        }

        let building = self.file(BUILDING);
        self.has_failed_build = building.exists();
        fs::write(&building, "").map_err(disk_error(&building))
    }

    pub fn finish_export(&self, key: &str) -> Result<(), CloneError> {
        let stamps = self.stamps(key).into_iter();
        let content: Vec<u8> = stamps.flat_map(u64::to_le_bytes).collect();
        let receipt = self.receipt(key);
        disk::write_whole(&receipt, &content).map_err(disk_error(&receipt))?;

        self.finish_build()
    }

    pub fn finish_build(&self) -> Result<(), CloneError> {
        if self.has_failed_build {
            return Ok(());
        }
        self.forget_building()
    }

    fn stamps(&self, key: &str) -> HashSet<u64> {
        let mut stamps = disk::stamps(&self.top);
        stamps.extend(disk::stamps(&self.export_folder(key)));
        stamps
    }

    /// Removes every untracked file.
    fn clean(&self) -> Result<(), CloneError> {
        clean(&self.top)?;
        self.forget_building()
    }

    fn forget_building(&self) -> Result<(), CloneError> {
        let building = self.file(BUILDING);
        disk::remove(&building).map_err(disk_error(&building))
    }

    fn receipt(&self, key: &str) -> PathBuf {
        self.file(&format!("{key}.receipt"))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.entry.folder.join(name)
    }
}

/// Commands write in their checkout, so two runs never share one: the second gets another.
fn free_entry(cache: &Cache, user: &Git, commit: &str) -> Result<Entry, CloneError> {
    let shape = settings::shape(user)?;

    let mut copy = 0_u32;
    loop {
        let key = disk::key((&user.folder, commit, shape, copy));
        match cache.claim(Shelf::Checkouts, &key) {
            Ok(Some(entry)) => return Ok(entry),
            Ok(None) => copy += 1,
            Err(error) => return Err(CloneError::Disk(error)),
        }
    }
}

fn clean(top: &Path) -> Result<(), GitError> {
    let git = Git::at(top);
    git.text(&["clean", "-ffdxq"])?;

    for submodule in submodules::list(&git)? {
        let inner = top.join(submodule.path);
        if inner.join(".git").exists() {
            clean(&inner)?;
        }
    }
    Ok(())
}
