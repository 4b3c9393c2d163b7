//! A zip that was added to can hold several files of one name. `ZipArchive` gives only the last of
//! them, so the earlier ones are read here.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom};

use zip::read::{
    ZipArchive, ZipFile, ZipFileEntry, ZipReadOptions, read_zipfile_from_stream_with_options,
};
use zip::result::{ZipError, ZipResult};
use zip::unstable::stream::{ZipStreamReader, ZipStreamVisitor};

/// What the archive's directory says of one file.
pub struct EarlierCopy {
    pub raw_name: Vec<u8>,
    pub is_folder: bool,
    pub size: u64,
    packed_size: u64,
    checksum: u32,
    header_start: u64,
}

/// In the order of the archive's directory.
pub fn earlier_copies(mut source: impl Read + Seek) -> ZipResult<Vec<EarlierCopy>> {
    let archive = ZipArchive::new(&mut source)?;
    let last_copies = archive.metadata();
    let directory_start = archive.central_directory_start();
    if !last_copies.has_duplicate_names() {
        return Ok(Vec::new());
    }

    let mut directory = Directory(Vec::new());
    source.seek(SeekFrom::Start(directory_start))?;
    ZipStreamReader::new(source).visit(&mut directory)?;

    let last_starts: HashSet<u64> = (0..last_copies.len())
        .map(|index| Ok(last_copies.entry(index)?.header_start()))
        .collect::<ZipResult<_>>()?;
    let Directory(mut copies) = directory;
    copies.retain(|copy| !last_starts.contains(&copy.header_start));
    Ok(copies)
}

impl EarlierCopy {
    /// A zip that was written as a stream has the sizes and the checksum only in its directory.
    pub fn open<'a, R: Read + Seek>(&self, source: &'a mut R) -> ZipResult<ZipFile<'a, R>> {
        let stated = ZipReadOptions::new()
            .override_compressed_size(self.packed_size)
            .override_uncompressed_size(self.size)
            .override_crc(self.checksum);

        source.seek(SeekFrom::Start(self.header_start))?;
        read_zipfile_from_stream_with_options(source, stated)?.ok_or(ZipError::FileNotFound)
    }
}

/// Gathers every entry of the directory.
struct Directory(Vec<EarlierCopy>);

impl ZipStreamVisitor for Directory {
    fn visit_file<R: Read>(&mut self, _: &mut ZipFile<R>) -> ZipResult<()> {
        Ok(())
    }

    fn visit_additional_metadata(&mut self, entry: &ZipFileEntry) -> ZipResult<()> {
        self.0.push(EarlierCopy {
            raw_name: entry.name_raw().into(),
            is_folder: entry.is_dir(),
            size: entry.size(),
            packed_size: entry.compressed_size(),
            checksum: entry.crc32(),
            header_start: entry.header_start(),
        });
        Ok(())
    }
}
