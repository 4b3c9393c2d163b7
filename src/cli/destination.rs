//! Writes to a path that the user gave, whatever kind of thing is there.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// The folders in which a process finds its open files, by their numbers.
const OPEN_FILES: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

enum Destination {
    /// A plain file, or a place for one. Its path is no link.
    File(PathBuf),
    /// A pipe, a device or a file that is open already. It can be written to but not replaced.
    Stream(PathBuf),
    /// Opening this anew would fail for a socket, and write over what else is printed to a file.
    Stdout,
    Stderr,
}

impl Destination {
    /// Follows links one at a time, since resolving `/dev/stdout` whole would hide what it is.
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();

        for _ in 0..MAX_LINKS {
            if let Some(open) = Self::of_open_file(&path) {
                return Ok(open);
            }

            match std::fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => path = path.with_file_name(path.read_link()?),
                Ok(found) if !found.is_file() => return Ok(Self::Stream(path)),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its symbolic links lead in a circle"))
    }

    fn of_open_file(path: &Path) -> Option<Self> {
        let number = OPEN_FILES
            .iter()
            .find_map(|folder| path.strip_prefix(folder).ok())?;

        Some(match number.to_str() {
            Some("1") => Self::Stdout,
            Some("2") => Self::Stderr,
            _ => Self::Stream(path.into()),
        })
    }
}

/// Writes through a link, a pipe or a device. A plain file appears whole or not at all.
pub fn write_through(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let send = |stream: &mut dyn Write| stream.write_all(bytes).and_then(|()| stream.flush());

    let outcome = match Destination::of(path)? {
        Destination::File(path) => replace(&path, send),
        Destination::Stream(path) => send(&mut OpenOptions::new().append(true).open(path)?),
        Destination::Stdout => send(&mut io::stdout()),
        Destination::Stderr => send(&mut io::stderr()),
    };

    match outcome {
        // A reader that has closed the pipe, as `head` does, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Puts a new file in the place of whatever has this path.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;

    // A file that tempfile makes itself can be read only by its owner.
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(folder, create)?;
    fill(draft.as_file_mut())?;
    draft.persist(path)?;
    Ok(())
}
