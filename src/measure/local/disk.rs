//! Files and folders in the cache.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::hash::{Hash, Hasher};
use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3;

use crate::error::Error;
use crate::measure::executor::Stop;

const KEY_DIGITS: usize = 16;

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A file name for a value. All have one length, so the sides' paths are equally long.
pub fn key(value: impl Hash) -> String {
    format!("{:0KEY_DIGITS$x}", digest(value))
}

pub fn is_key(name: &str) -> bool {
    name.len() == KEY_DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn unusable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        Error::new(
            format!("{} can't be used ({error})", path.display()),
            "Check the disk's free space and the permissions. BENCHMATRIX_CACHE moves the cache.",
        )
    }
}

pub fn broken(path: &Path) -> impl Fn(io::Error) -> Stop {
    move |error| Stop::Broken(unusable(path)(error))
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> io::Result<()> {
    let Ok(metadata) = path.symlink_metadata() else {
        return Ok(());
    };
    if !metadata.is_dir() {
        return fs::remove_file(path);
    }

    // Some build tools, such as Go and Bazel, leave folders that may not be written.
    fs::remove_dir_all(path).or_else(|_| {
        make_writable(path);
        fs::remove_dir_all(path)
    })
}

fn make_writable(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));

    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            make_writable(&entry.path());
        }
    }
}

pub fn make_empty(folder: &Path) -> io::Result<()> {
    remove(folder)?;
    fs::create_dir_all(folder)
}

/// Writes a file whole or not at all.
pub fn write_whole(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("draft");
    fs::write(&draft, content)?;
    fs::rename(draft, path)
}

/// The bytes in a folder's files.
pub fn size(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter_map(|entry| entry.metadata().ok().filter(|it| it.is_file()));

    files.map(|file| file.len()).sum()
}

/// A number for each file in a folder, which changes when the file is written.
pub fn stamps(folder: &Path) -> HashSet<u64> {
    // Git and Python keep these up to date by themselves.
    let counts =
        |entry: &DirEntry| !matches!(entry.file_name().to_str(), Some(".git" | "__pycache__"));
    let stamp = |entry: DirEntry| {
        let file = entry.metadata().ok().filter(|it| !it.is_dir())?;
        Some(digest((entry.path(), file.len(), file.modified().ok())))
    };

    let entries = WalkDir::new(folder).into_iter().filter_entry(counts);
    entries.flatten().filter_map(stamp).collect()
}

/// A lock on a file, which ends with this value or with the process.
pub struct Lock(File);

impl Lock {
    pub fn wait(path: &Path) -> io::Result<Self> {
        let file = Self::open(path)?;
        file.lock()?;
        Ok(Self(file))
    }

    /// None if somebody has it.
    pub fn if_free(path: &Path) -> io::Result<Option<Self>> {
        let file = Self::open(path)?;

        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn open(path: &Path) -> io::Result<File> {
        let mut options = File::options();
        options.write(true).create(true).truncate(false).open(path)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is just starting shares the file.
        let _ = self.0.unlock();
    }
}
