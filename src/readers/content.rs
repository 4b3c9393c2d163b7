//! Tells JSON from a log, and hands each object or line to the readers.

use std::io::{BufRead, Read};

use itertools::Itertools;

use super::formats::READERS;
use super::objects::{Objects, is_blank};
use super::tell_apart::tell_apart;
use super::unread::{Unread, unreadable};
use crate::error::{Error, Result};
use crate::record::{Info, Record};

/// A longer line of a log is read in pieces of this size. No measurement comes near it.
const MAX_LINE: u64 = 1 << 20;

/// What each reader has found so far, in the order of [`READERS`].
type Found = Vec<Vec<Record>>;

/// Every record of one result file.
pub fn read(source: impl BufRead) -> Result<Vec<Record>, Unread> {
    Content::open(source)?.records()
}

/// A file whose kind is known.
pub enum Content<R> {
    /// It stands at its first object.
    Json(Objects<R>),
    Log(R),
}

impl<R: BufRead> Content<R> {
    pub fn open(mut source: R) -> Result<Self, Unread> {
        let blank_lines = skip_blanks(&mut source).map_err(unreadable)?;
        let is_json = match source.fill_buf().map_err(unreadable)? {
            [] => return Err(foreign("the file is blank")),
            // A log can start with a bracket too: `[DeviceFarm] start`.
            [b'[', rest @ ..] => {
                let next = rest.trim_ascii_start().first();
                matches!(next, None | Some(b'{' | b'[' | b']'))
            }
            [first, ..] => *first == b'{',
        };
        if !is_json {
            return Ok(Self::Log(source));
        }

        let mut objects = Objects::new(source, blank_lines);
        if !objects.advance()? {
            return Err(foreign("the file holds no results"));
        }
        Ok(Self::Json(objects))
    }

    pub fn records(self) -> Result<Vec<Record>, Unread> {
        let found = match self {
            Self::Json(objects) => read_objects(objects)?,
            Self::Log(source) => read_lines(source)?,
        };

        let mut records = Vec::new();
        for (reader, found) in READERS.iter().zip(found) {
            let mark = |record: Record| record.with_info(Info::Reader, reader.id());
            records.extend(reader.finish(found).into_iter().map(mark));
        }
        if records.is_empty() {
            return Err(foreign("nothing in the file is a measurement"));
        }

        tell_apart(&mut records);
        Ok(records)
    }
}

/// Gives the number of lines that it passed.
fn skip_blanks(source: &mut impl BufRead) -> std::io::Result<usize> {
    let mut lines = 0;
    loop {
        let chunk = source.fill_buf()?;
        let length = chunk.iter().take_while(|&&byte| is_blank(byte)).count();
        if length == 0 {
            return Ok(lines);
        }

        lines += memchr::memchr_iter(b'\n', &chunk[..length]).count();
        source.consume(length);
    }
}

fn read_objects(mut objects: Objects<impl BufRead>) -> Result<Found, Unread> {
    let mut found = vec![Vec::new(); READERS.len()];

    for position in 0.. {
        let object = objects.value()?;
        let Some(index) = READERS.iter().position(|reader| reader.fits(&object)) else {
            let unknown = foreign("this JSON is of no known result format");
            // After a known object, an unknown one means that the file is broken.
            return match position {
                0 => Err(unknown),
                _ => Err(Unread::Broken(objects.locate(unknown.into()))),
            };
        };

        let records = READERS[index].read_object(&object);
        found[index].extend(records.map_err(|error| objects.locate(error))?);
        if !objects.advance()? {
            break;
        }
    }
    Ok(found)
}

fn read_lines(mut source: impl BufRead) -> Result<Found> {
    let mut found = vec![Vec::new(); READERS.len()];
    let mut bytes = Vec::new();

    for number in 1.. {
        bytes.clear();
        let length = (&mut source).take(MAX_LINE).read_until(b'\n', &mut bytes);
        if length.map_err(unreadable)? == 0 {
            break;
        }

        // A model's log can hold half a generated token, which is no UTF-8.
        let line = String::from_utf8_lossy(&bytes);
        for (reader, found) in READERS.iter().zip(&mut found) {
            let records = reader.read_line(&line);
            found.extend(records.map_err(|error| error.about(format!("line {number}")))?);
        }
    }
    Ok(found)
}

fn foreign(cause: &str) -> Unread {
    let known = READERS.iter().map(|reader| reader.title()).join(", ");
    let next = format!("benchmatrix reads these, in UTF-8: {known}.");
    Unread::Foreign(Error::new(cause, next))
}
