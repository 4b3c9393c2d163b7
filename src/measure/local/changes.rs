//! A digest of a working tree's uncommitted changes.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::disk;
use super::git::{Git, GitError, path_from};

/// A larger file, such as a model, is told by its size and time, since reading it takes too long.
const MOST_READ_BYTES: u64 = 16 << 20;
const DIGITS: usize = 8;

/// A line of `git status --porcelain=v2`.
struct Change<'a> {
    /// All that comes before the path: the kind of change, the modes, and the staged content.
    state: &'a [u8],
    path: &'a [u8],
}

/// None if the tree is clean.
pub fn digest(top: &Path, except: &[&Path]) -> Result<Option<String>, GitError> {
    let except: Vec<_> = except.iter().map(|path| real_path(path)).collect();
    let changes = changes_in(&real_path(top), &except)?;

    Ok((!changes.is_empty()).then(|| disk::key(changes)[..DIGITS].into()))
}

/// A number for each change.
fn changes_in(top: &Path, except: &[PathBuf]) -> Result<Vec<u64>, GitError> {
    let status = Git::around(top).bytes(&[
        "status",
        "--porcelain=v2",
        "-z",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=none",
    ])?;

    let mut changes = hidden_changes(top)?;
    for change in status.split(|byte| *byte == 0).filter_map(Change::parse) {
        let path = top.join(path_from(change.path));
        // A store at the very top must not hide every edit.
        let hides = |folder: &PathBuf| {
            path.starts_with(folder) && (change.is_untracked() || !top.starts_with(folder))
        };
        if except.iter().any(hides) {
            continue;
        }

        let content = if !path.is_symlink() && path.join(".git").exists() {
            let inner = changes_in(&path, except)?;
            if inner.is_empty() && change.is_only_inside_a_submodule() {
                continue;
            }
            Some(disk::digest((Git::around(&path).commit("HEAD")?, inner)))
        } else {
            content_of(&path)
        };
        changes.push(disk::digest((change.state, change.path, content)));
    }
    Ok(changes)
}

/// Edits to files that git was told to skip, or to assume unchanged. Its status leaves them out.
fn hidden_changes(top: &Path) -> Result<Vec<u64>, GitError> {
    let git = Git::around(top);
    let listed = git.text(&["ls-files", "-v", "--stage", "-z"])?;

    let mut changes = Vec::new();
    for (state, path) in listed.split('\0').filter_map(|line| line.split_once('\t')) {
        let is_hidden = state.starts_with(['S', 's', 'h']);
        // A sparse checkout skips files that aren't there.
        if !is_hidden
            || !top
                .join(path)
                .symlink_metadata()
                .is_ok_and(|it| it.is_file())
        {
            continue;
        }

        let content = git.text(&["hash-object", "--", path])?;
        if !state.contains(&content) {
            changes.push(disk::digest((path, content)));
        }
    }
    Ok(changes)
}

impl<'a> Change<'a> {
    fn parse(line: &'a [u8]) -> Option<Self> {
        let fields_before_path = match line.first()? {
            b'?' => 1,
            b'1' => 8,
            b'u' => 10,
            _ => return None,
        };
        let mut fields = line.splitn(fields_before_path + 1, |byte| *byte == b' ');
        let path = fields.nth(fields_before_path)?;

        let state = &line[..line.len() - path.len()];
        Some(Self { state, path })
    }

    fn is_untracked(&self) -> bool {
        self.state.starts_with(b"?")
    }

    /// Nothing is staged, and the submodule is at the recorded commit.
    fn is_only_inside_a_submodule(&self) -> bool {
        self.state.starts_with(b"1 .M S.")
    }
}

/// None for a file that was deleted.
fn content_of(path: &Path) -> Option<u64> {
    let metadata = path.symlink_metadata().ok()?;
    if metadata.is_symlink() {
        return Some(disk::digest(fs::read_link(path).ok()));
    }

    let mut content = Vec::new();
    let is_read = metadata.is_file()
        && metadata.len() <= MOST_READ_BYTES
        && File::open(path)
            .and_then(|mut file| file.read_to_end(&mut content))
            .is_ok();

    Some(if is_read {
        disk::digest(content)
    } else {
        disk::digest((metadata.len(), metadata.modified().ok()))
    })
}

/// A path that doesn't exist has nothing under it, so its spelling doesn't matter.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
