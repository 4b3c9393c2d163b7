//! Zip archives, read within limits and without trusting their names.

use std::io::{self, BufRead, BufReader, Read, Seek};

use zip::ZipArchive;

use crate::error::{Error, Result};

/// For one download, and for what is unpacked from one archive.
pub const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: usize = 50_000;

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// Calls `visit` with the name and content of each wanted file, once all of them have passed the checks.
pub fn each_file(
    archive: impl Read + Seek,
    is_wanted: &dyn Fn(&str) -> bool,
    visit: &mut dyn FnMut(&str, &mut dyn BufRead) -> Result<()>,
) -> Result<()> {
    let broken = |error| Error::new(format!("the archive is broken ({error})"), "Get it again.");
    let too_large = || {
        let cause = format!("the archive unpacks past the limit of {} MiB or {MAX_ENTRIES} files", MAX_BYTES >> 20);
        Error::new(cause, "Keep models and traces out of the artifact that holds results.")
    };
    let mut archive = ZipArchive::new(archive).map_err(broken)?;
    if archive.len() > MAX_ENTRIES {
        return Err(too_large());
    }
    let (mut wanted, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(broken)?;
        let name = file.name().map_err(broken)?.replace('\\', "/");
        if file.is_dir() || !is_wanted(&name) {
            continue;
        }
        if file.is_symlink() || !stays_inside(&name) {
            let cause = format!("the archive's entry '{name}' leads outside its folder");
            return Err(Error::new(cause, "Check the step that uploads it."));
        }
        total = total.saturating_add(file.size());
        if total > MAX_BYTES {
            return Err(too_large());
        }
        wanted.push((index, name));
    }
    for (index, name) in wanted {
        let file = archive.by_index(index).map_err(broken)?;
        visit(&name, &mut BufReader::new(AsDeclared { left: file.size(), file }))?;
    }
    Ok(())
}

/// Whether a name, joined to a folder, stays in it on every operating system.
pub fn stays_inside(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('/')
        && !name.contains([':', '\\', '\0'])
        && name.split('/').all(|part| part != "..")
}

/// Fails where an entry holds more than it declared, which is what the limit was checked against.
struct AsDeclared<R> {
    file: R,
    left: u64,
}

impl<R: Read> Read for AsDeclared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.left = (self.left.checked_sub(length as u64))
            .ok_or_else(|| io::Error::other("it unpacks past its stated size"))?;
        Ok(length)
    }
}
