//! Zip archives, read within limits and without trusting their names.

use std::io::{self, BufRead, BufReader, Read, Seek};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipVerification};

use crate::error::{Error, Result};

/// For one download, and for what is unpacked from one archive.
pub const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: u64 = 50_000;
/// The zip and deflate libraries have one too, whose tables would add 16 KB to the wasm module.
static CHECKSUM: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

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
        let cause = format!(
            "the archive unpacks past the limit of {} MiB or {MAX_ENTRIES} files",
            MAX_BYTES >> 20
        );
        Error::new(
            cause,
            "Keep models and traces out of the artifact that holds results.",
        )
    };
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(archive, &mut buffer).map_err(broken)?;
    let (mut entries, mut wanted, mut seen, mut total) =
        (archive.entries(&mut buffer), Vec::new(), 0, 0u64);
    while let Some(entry) = entries.next_entry().map_err(broken)? {
        let name = String::from_utf8_lossy(entry.file_path().as_bytes()).replace('\\', "/");
        let is_taken = !entry.is_dir() && is_wanted(&name);
        seen += 1;
        total = total.saturating_add(if is_taken {
            entry.uncompressed_size_hint()
        } else {
            0
        });
        if total > MAX_BYTES || seen > MAX_ENTRIES {
            return Err(too_large());
        } else if !is_taken {
            continue;
        }
        if entry.mode().is_symlink() || !stays_inside(&name) {
            let cause = format!("the archive's entry '{name}' leads outside its folder");
            return Err(Error::new(cause, "Check the step that uploads it."));
        }
        let is_deflated = entry.compression_method() == CompressionMethod::DEFLATE;
        if entry.flags().is_encrypted()
            || !(is_deflated || entry.compression_method() == CompressionMethod::STORE)
        {
            let cause =
                format!("the archive's entry '{name}' is encrypted, or packed in an unusual way");
            return Err(Error::new(
                cause,
                "Unpack it yourself, or zip it again with the default settings.",
            ));
        }
        wanted.push((name, entry.wayfinder(), is_deflated));
    }
    if seen < archive.entries_hint() {
        return Err(Error::new(
            "the archive is broken (its list of files ends early)",
            "Get it again.",
        ));
    }
    for (name, place, is_deflated) in wanted {
        let packed = archive.get_entry(place).map_err(broken)?.reader();
        let left = packed.claim_verifier();
        let file: Box<dyn Read> = if is_deflated {
            Box::new(DeflateDecoder::new(packed))
        } else {
            Box::new(packed)
        };
        visit(
            &name,
            &mut BufReader::new(AsDeclared {
                file,
                left,
                digest: CHECKSUM.digest(),
            }),
        )?;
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

/// Fails where an entry holds more than it declared, which is what the limit was checked against, or other bytes.
struct AsDeclared<'a> {
    file: Box<dyn Read + 'a>,
    /// Its checksum, and how much of its size is still to come.
    left: ZipVerification,
    digest: crc::Digest<'static, u32>,
}

impl Read for AsDeclared<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.digest.update(&buffer[..length]);
        self.left.uncompressed_size = (self.left.uncompressed_size.checked_sub(length as u64))
            .ok_or_else(|| io::Error::other("it unpacks past its stated size"))?;
        if length == 0 && !buffer.is_empty() && self.digest.clone().finalize() != self.left.crc {
            return Err(io::Error::other("it doesn't match its checksum"));
        }
        Ok(length)
    }
}
