//! Zip archives, read within limits and without trusting their names.

use std::io::{self, BufRead, BufReader, Read, Seek};

use zip::read::ZipFileEntry;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::error::{Error, Result};

/// For one download, and for what is unpacked from one archive.
pub const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: usize = 50_000;

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// Calls `visit` with the name and content of each wanted file, once all of them have passed the
/// checks.
pub fn each_file(
    archive: impl Read + Seek,
    is_wanted: &dyn Fn(&str) -> bool,
    visit: &mut dyn FnMut(&str, &mut dyn BufRead) -> Result<()>,
) -> Result<()> {
    let mut archive = ZipArchive::new(archive).map_err(broken)?;

    for (index, name) in wanted_entries(&archive, is_wanted)? {
        let file = archive.by_index(index).map_err(broken)?;
        visit(&name, &mut BufReader::new(Unpacking(file)))?;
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

/// Each one's index and name. The limit is checked against their stated sizes, which `zip` holds
/// them to as it unpacks.
fn wanted_entries(
    archive: &ZipArchive<impl Read + Seek>,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<(usize, String)>> {
    if archive.len() > MAX_ENTRIES {
        return Err(too_large());
    }
    if archive.has_duplicate_names() {
        let cause = "the archive has several files of one name";
        return Err(Error::new(cause, "Rename them, and zip them again."));
    }

    let mut wanted = Vec::new();
    let mut total_size = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(broken)?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        if entry.is_dir() || !is_wanted(&name) {
            continue;
        }

        total_size = total_size.saturating_add(entry.size());
        if total_size > MAX_BYTES {
            return Err(too_large());
        }
        check(&entry, &name)?;
        wanted.push((index, name));
    }
    Ok(wanted)
}

fn check(entry: &ZipFileEntry, name: &str) -> Result<()> {
    if entry.is_symlink() || !stays_inside(name) {
        let cause = format!("the archive's entry '{name}' leads outside its folder");
        return Err(Error::new(cause, "Check the step that uploads it."));
    }

    let usual_methods = [CompressionMethod::STORE, CompressionMethod::DEFLATE];
    if entry.encrypted() || !usual_methods.contains(&entry.compression()) {
        return Err(Error::new(
            format!("the archive's entry '{name}' is encrypted, or packed in an unusual way"),
            "Unpack it yourself, or zip it again with the default settings.",
        ));
    }
    Ok(())
}

fn broken(error: ZipError) -> Error {
    Error::new(format!("the archive is broken ({error})"), "Get it again.")
}

fn too_large() -> Error {
    let megabytes = MAX_BYTES >> 20;
    Error::new(
        format!("the archive unpacks past the limit of {megabytes} MiB or {MAX_ENTRIES} files"),
        "Keep models and traces out of the artifact that holds results.",
    )
}

/// An entry whose errors say that the archive is at fault, and not the file in it.
struct Unpacking<R>(R);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => io::Error::other(format!(
                "it unpacks past its stated size, or doesn't match its checksum: {error}"
            )),
            _ => error,
        })
    }
}
