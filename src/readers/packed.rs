//! Files that may well hold results, but in a form that isn't read.

use crate::error::Error;

struct Packing {
    /// What such a file is, as in "it is a tar archive".
    name: &'static str,
    endings: &'static [&'static str],
    /// The bytes that it starts with, by its specification.
    magic: Option<&'static [u8]>,
}

const ZIP_IN_ZIP: &str = "a zip inside a zip";

const PACKINGS: [Packing; 10] = [
    packing("compressed with gzip", &["gz", "tgz"], Some(b"\x1f\x8b")),
    packing("compressed with bzip2", &["bz2", "tbz2"], Some(b"BZh91AY")),
    packing("compressed with xz", &["xz", "txz"], Some(b"\xfd7zXZ\0")),
    packing("compressed with zstd", &["zst"], Some(b"\x28\xb5\x2f\xfd")),
    packing("compressed with LZ4", &["lz4"], Some(b"\x04\x22\x4d\x18")),
    packing("compressed with Brotli", &["br"], None),
    packing("a 7z archive", &["7z"], Some(b"7z\xbc\xaf\x27\x1c")),
    packing("a RAR archive", &["rar"], Some(b"Rar!\x1a\x07")),
    packing(TAR, &["tar"], None),
    // One that isn't inside another is opened before it gets here.
    packing(ZIP_IN_ZIP, &["zip"], Some(b"PK\x03\x04")),
];

const TAR: &str = "a tar archive";
/// A tar archive has its magic after the first file's name and attributes.
const TAR_MAGIC_AT: usize = 257;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

const fn packing(
    name: &'static str,
    endings: &'static [&'static str],
    magic: Option<&'static [u8]>,
) -> Packing {
    Packing {
        name,
        endings,
        magic,
    }
}

/// Why a file with this ending, in lower case, isn't read.
pub fn by_ending(ending: &str) -> Option<Error> {
    let packing = PACKINGS.iter().find(|it| it.endings.contains(&ending))?;
    Some(packed(packing.name))
}

/// Why a file that starts with these bytes isn't read.
pub fn by_start(start: &[u8]) -> Option<Error> {
    let fits = |packing: &&Packing| packing.magic.is_some_and(|magic| start.starts_with(magic));
    if let Some(packing) = PACKINGS.iter().find(fits) {
        return Some(packed(packing.name));
    }

    let after_header = start.get(TAR_MAGIC_AT..).unwrap_or_default();
    if after_header.starts_with(b"ustar") && start.contains(&0) {
        return Some(packed(TAR));
    }
    if start.starts_with(LFS_POINTER) {
        let cause = "it is a Git LFS pointer, and not the file itself";
        let next = "Run `git lfs pull`, or check out with `lfs: true`.";
        return Some(Error::new(cause, next));
    }

    let encoding = wide_encoding(start)?;
    Some(Error::new(
        format!("it is in {encoding}, which isn't read"),
        SAVE_AS_UTF8,
    ))
}

pub const SAVE_AS_UTF8: &str = "Save it as UTF-8. In PowerShell, use `Out-File -Encoding utf8`.";

fn packed(name: &str) -> Error {
    let cause = format!("it is {name}, which isn't read");
    Error::new(cause, "Unpack it first.")
}

/// By its byte order mark, or by the zeros that pad its first characters.
fn wide_encoding(start: &[u8]) -> Option<&'static str> {
    match start {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some("UTF-16"),
        [b'\t'..=b'~', 0, 0, 0, b'\t'..=b'~', 0, 0, 0, ..] => Some("UTF-32"),
        [0, 0, 0, b'\t'..=b'~', 0, 0, 0, b'\t'..=b'~', ..] => Some("UTF-32"),
        [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] => Some("UTF-16"),
        [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..] => Some("UTF-16"),
        _ => None,
    }
}
