//! The folder that keeps checkouts and logs: who is using what, and what goes when it is full.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::cache_settings;
use super::disk::{self, Lock, unusable};
use crate::error::Result;

/// The logs of past runs stay within both of these.
pub const MOST_LOG_BYTES: u64 = 256 << 20;
const MOST_LOGGED_RUNS: usize = 100;
const MOST_BISECTIONS: usize = 100;

/// An entry's lock, which its user holds.
const IN_USE: &str = "in-use";
/// An entry's size in bytes, written when its user lets go. Its time is that of the last use.
const SIZE: &str = "size";

/// A folder of entries of one kind.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Shelf {
    /// An entry is a commit's checkout, with its exports.
    Checkouts,
    /// An entry is one run's logs.
    Logs,
    /// An entry is what one run needs only while it lasts.
    Scratch,
    /// An entry is an unfinished bisection.
    Bisections,
}

#[derive(Clone)]
pub struct Cache {
    pub folder: PathBuf,
    /// For the checkouts with their exports.
    pub most_bytes: u64,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Usage {
    pub entries: usize,
    pub in_use: usize,
    pub bytes: u64,
}

/// A folder in the cache that no other run will use or remove while this value lives.
pub struct Entry {
    pub folder: PathBuf,
    _lock: Lock,
}

impl Drop for Entry {
    fn drop(&mut self) {
        // Without the note, the folder is weighed when its size is needed.
        let size = disk::size(&self.folder).to_string();
        let _ = disk::write_whole(&self.folder.join(SIZE), size.as_bytes());
    }
}

struct Listed {
    folder: PathBuf,
    bytes: u64,
    last_use: Option<SystemTime>,
    is_in_use: bool,
}

impl Cache {
    /// The user's cache. Nothing is created yet.
    pub fn from_environment() -> Result<Self> {
        Ok(Self {
            folder: cache_settings::folder()?,
            most_bytes: cache_settings::most_bytes()?,
        })
    }

    /// The path of a lock that all runs share.
    pub(super) fn lock_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.subfolder("locks")?.join(name))
    }

    /// The entry with this key, which is created if need be. None if another run is using it.
    pub(super) fn claim(&self, shelf: Shelf, key: &str) -> Result<Option<Entry>> {
        let folder = self.subfolder(shelf.into())?.join(key);
        let _index = self.lock_index()?;

        let claim = || {
            fs::create_dir_all(&folder)?;
            let Some(_lock) = Lock::if_free(&folder.join(IN_USE))? else {
                return Ok(None);
            };
            disk::remove(&folder.join(SIZE))?;
            let folder = folder.clone();
            Ok(Some(Entry { folder, _lock }))
        };
        claim().map_err(unusable(&folder))
    }

    pub(super) fn new_entry(&self, shelf: Shelf) -> Result<Entry> {
        loop {
            if let Some(entry) = self.claim(shelf, &unique_key())? {
                return Ok(entry);
            }
        }
    }

    pub fn usage(&self, shelf: Shelf) -> Result<Usage> {
        let listed = self.list(shelf)?;

        Ok(Usage {
            entries: listed.len(),
            in_use: listed.iter().filter(|entry| entry.is_in_use).count(),
            bytes: listed.iter().map(|entry| entry.bytes).sum(),
        })
    }

    /// Removes what is over the limits, and what runs that crashed have left.
    pub(super) fn trim(&self) -> Result<()> {
        self.shrink(Shelf::Checkouts, usize::MAX, self.most_bytes)?;
        self.shrink(Shelf::Logs, MOST_LOGGED_RUNS, MOST_LOG_BYTES)?;
        self.shrink(Shelf::Bisections, MOST_BISECTIONS, u64::MAX)?;
        self.shrink(Shelf::Scratch, 0, 0)
    }

    /// Removes all that is not in use.
    pub fn clear(&self) -> Result<()> {
        [
            Shelf::Checkouts,
            Shelf::Logs,
            Shelf::Scratch,
            Shelf::Bisections,
        ]
        .into_iter()
        .try_for_each(|shelf| self.shrink(shelf, 0, 0))
    }

    fn shrink(&self, shelf: Shelf, most_entries: usize, most_bytes: u64) -> Result<()> {
        let mut listed = self.list(shelf)?;
        listed.sort_by_key(|entry| Reverse((entry.is_in_use, entry.last_use)));

        let mut bytes = 0;
        for (newer, entry) in listed.iter().enumerate() {
            bytes += entry.bytes;
            if !entry.is_in_use && (newer >= most_entries || bytes > most_bytes) {
                self.discard(&entry.folder)?;
            }
        }
        Ok(())
    }

    /// Moves an entry away before it is removed, so that half of one is never found.
    fn discard(&self, folder: &Path) -> Result<()> {
        let bin = self.new_entry(Shelf::Scratch)?;

        let index = self.lock_index()?;
        if folder.exists() && !is_in_use(folder) {
            fs::rename(folder, bin.folder.join("old")).map_err(unusable(folder))?;
        }
        drop(index);

        self.remove(bin)
    }

    pub(super) fn remove(&self, entry: Entry) -> Result<()> {
        self.empty(&entry)?;

        let _index = self.lock_index()?;
        disk::remove(&entry.folder).map_err(unusable(&entry.folder))
    }

    pub(super) fn empty(&self, entry: &Entry) -> Result<()> {
        let empty = || -> io::Result<()> {
            for item in fs::read_dir(&entry.folder)? {
                let item = item?;
                if item.file_name() != IN_USE {
                    disk::remove(&item.path())?;
                }
            }
            Ok(())
        };
        empty().map_err(unusable(&entry.folder))
    }

    fn list(&self, shelf: Shelf) -> Result<Vec<Listed>> {
        let shelf = self.folder.join(<&str>::from(shelf));
        let items = match fs::read_dir(&shelf) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            items => items.map_err(unusable(&shelf))?,
        };

        // The cache may have been pointed at a folder that holds other things too.
        let ours = items
            .flatten()
            .filter(|item| item.file_name().to_str().is_some_and(disk::is_key))
            .map(|item| item.path())
            .filter(|folder| folder.join(IN_USE).exists());

        let index = self.lock_index()?;
        let found: Vec<_> = ours.map(|folder| (is_in_use(&folder), folder)).collect();
        drop(index);

        let describe = |(is_in_use, folder): (bool, PathBuf)| {
            let note = folder.join(SIZE);
            let noted = fs::read_to_string(&note).ok();
            let noted = noted.and_then(|size| size.parse().ok());
            Listed {
                bytes: noted.unwrap_or_else(|| disk::size(&folder)),
                last_use: note.metadata().and_then(|note| note.modified()).ok(),
                is_in_use,
                folder,
            }
        };
        Ok(found.into_iter().map(describe).collect())
    }

    /// Held for a moment by whoever claims an entry, moves one, or asks whether one is in use.
    fn lock_index(&self) -> Result<Lock> {
        let path = self.lock_path("index")?;
        Lock::wait(&path).map_err(unusable(&path))
    }

    fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder.join(name);

        if !folder.is_dir() {
            // A cache inside a repository must not count as a change to it.
            fs::create_dir_all(&folder)
                .and_then(|()| fs::write(folder.join(".gitignore"), "*\n"))
                .map_err(unusable(&folder))?;
        }
        Ok(folder)
    }
}

fn is_in_use(entry: &Path) -> bool {
    !matches!(Lock::if_free(&entry.join(IN_USE)), Ok(Some(_)))
}

fn unique_key() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let count = COUNT.fetch_add(1, Ordering::Relaxed);

    disk::key((SystemTime::now(), std::process::id(), count))
}
