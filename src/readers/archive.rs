//! Zip archives, read within limits and without trusting their names.

use std::io::{self, BufRead, BufReader, Read, Seek};

use zip::read::ZipFileEntry;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::earlier_copies::earlier_copies;
use crate::error::{Error, Result};

/// For one download, and for what is unpacked from one archive.
pub const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: usize = 50_000;

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// Calls `visit` with the name and content of each wanted file, once all of them have passed the
/// checks. Files of one name come in the order in which they were added.
pub fn each_file(
    mut source: impl Read + Seek,
    is_wanted: &dyn Fn(&str) -> bool,
    visit: &mut dyn FnMut(&str, &mut dyn BufRead) -> Result<()>,
) -> Result<()> {
    let mut copies = earlier_copies(&mut source).map_err(broken)?;
    if copies.len() > MAX_ENTRIES {
        return Err(too_large());
    }
    copies.retain(|copy| !copy.is_folder && is_wanted(&entry_name(&copy.raw_name)));

    // The last file of each name is checked, and so the earlier ones' names are too.
    let archive = ZipArchive::new(&mut source).map_err(broken)?;
    let size_of_copies = copies
        .iter()
        .map(|copy| copy.size)
        .fold(0, u64::saturating_add);
    let wanted = wanted_entries(&archive, is_wanted, size_of_copies)?;

    for copy in copies {
        let file = copy.open(&mut source).map_err(broken)?;
        visit(
            &entry_name(&copy.raw_name),
            &mut BufReader::new(Unpacking(file)),
        )?;
    }

    let mut archive = ZipArchive::new(source).map_err(broken)?;
    for (index, name) in wanted {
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
    size_of_copies: u64,
) -> Result<Vec<(usize, String)>> {
    if archive.len() > MAX_ENTRIES {
        return Err(too_large());
    }

    let mut wanted = Vec::new();
    let mut total_size = size_of_copies;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(broken)?;
        let name = entry_name(entry.name_raw());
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

fn entry_name(raw: &[u8]) -> String {
    String::from_utf8_lossy(raw).replace('\\', "/")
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
