//! One piece of a stream: a line of text, or a JSON object that may be unfinished.

use serde_json::Value;

use crate::error::{Error, Result};

/// The member that marks a bundle's first object, and comes first in it.
pub const BUNDLE_MARK: &str = "benchmatrix_bundle";

const MAX_OBJECT: usize = 16 << 20;
const MAX_LARGE_OBJECT: usize = 256 << 20;

/// The first keys of the objects that are often large. A bundle's lists every run and machine, and
/// `data.js` is a whole history. pytest-benchmark and BenchmarkDotNet put all samples in one.
const LARGE_OBJECTS: [&str; 4] = [BUNDLE_MARK, "lastUpdate", "machine_info", "Title"];

/// What Python, Google Benchmark and `printf` write for a number that JSON doesn't have.
const NOT_FINITE: [&str; 8] = [
    "NaN",
    "-NaN",
    "Infinity",
    "-Infinity",
    "nan",
    "-nan",
    "inf",
    "-inf",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Up to the end of a line or the next object. The brackets and commas of arrays are text too.
    Text,
    Object,
    /// The start of an object, up to where it stopped being JSON or the stream ended.
    Unclosed,
    /// An object that broke off in its list of benchmarks, up to the last finished row.
    Envelope,
}

pub struct Piece {
    pub kind: Kind,
    pub bytes: Vec<u8>,
    /// The line on which it starts.
    pub line: usize,
    /// Words of a log stand before it on that line.
    pub follows_words: bool,
}

impl Piece {
    pub(super) fn new(kind: Kind, bytes: Vec<u8>, line: usize) -> Self {
        Self {
            kind,
            bytes,
            line,
            follows_words: false,
        }
    }

    pub fn last_line(&self) -> usize {
        self.line + newlines(&self.bytes)
    }

    /// Whether it is more than what stands between the objects of a JSON file.
    pub fn has_words(&self) -> bool {
        has_words(&self.bytes)
    }

    pub fn is_blank(&self) -> bool {
        self.bytes.iter().all(|&byte| is_blank(byte))
    }

    pub fn is_bundle_head(&self) -> bool {
        self.has_first_key(BUNDLE_MARK)
    }

    fn has_first_key(&self, name: &str) -> bool {
        let rest = self.bytes.strip_prefix(b"{").unwrap_or_default();
        let key = rest.trim_ascii_start().strip_prefix(b"\"");

        key.and_then(|key| key.strip_prefix(name.as_bytes()))
            .is_some_and(|rest| rest.starts_with(b"\""))
    }

    /// Adds to an object, within the limit of its size.
    pub fn grow(&mut self, more: &[u8]) -> Result<()> {
        self.check_size(self.bytes.len() + more.len())?;
        self.bytes.extend_from_slice(more);
        Ok(())
    }

    /// Adds a row to an envelope.
    pub fn add_row(&mut self, row: &Self) -> Result<()> {
        if !self.bytes.ends_with(b"[") {
            self.grow(b",")?;
        }
        self.grow(&row.bytes)
    }

    /// Makes an envelope a whole object.
    pub fn close_rows(&mut self) -> Result<()> {
        self.kind = Kind::Object;
        self.grow(b"]}")
    }

    /// The object, with null for each of [`NOT_FINITE`].
    pub fn value(&self) -> Result<Value> {
        let Ok(text) = std::str::from_utf8(&self.bytes) else {
            return Err(self.locate(Error::new("the JSON is not in UTF-8", "Save it as UTF-8.")));
        };

        serde_json::from_str(text)
            .or_else(|_| serde_json::from_slice(&with_nulls(&self.bytes)))
            .map_err(|error| self.invalid(&error))
    }

    /// Puts its line before an error's cause.
    pub fn locate(&self, error: Error) -> Error {
        error.about(format!("line {}", self.line))
    }

    /// The error for an unclosed object whose end comes after all.
    pub fn broken(&self) -> Error {
        not_json(self.last_line(), "it breaks off here")
    }

    fn check_size(&self, size: usize) -> Result<()> {
        let is_large = || LARGE_OBJECTS.iter().any(|key| self.has_first_key(key));
        let limit = if size > MAX_OBJECT && is_large() {
            MAX_LARGE_OBJECT
        } else {
            MAX_OBJECT
        };
        if size <= limit {
            return Ok(());
        }

        Err(self.locate(Error::new(
            format!("one JSON object is over the limit of {} MiB", limit >> 20),
            "Write the results in smaller parts.",
        )))
    }

    fn invalid(&self, error: &serde_json::Error) -> Error {
        // serde_json gives its words only together with a place, which counts from this object.
        let place = format!(" at line {} column {}", error.line(), error.column());
        let why = error.to_string().replace(&place, "");

        not_json(self.line + error.line().saturating_sub(1), &why)
    }
}

pub fn ends_early(line: usize) -> Error {
    Error::new(
        format!("line {line}: the JSON ends in the middle"),
        "The file was cut short: get it again.",
    )
}

fn not_json(line: usize, why: &str) -> Error {
    Error::new(
        format!("line {line}: this is not valid JSON ({why})"),
        "Correct it, or get the file again.",
    )
}

/// Whitespace, or a part of a byte order mark. Files joined with `cat` have one in the middle.
pub fn is_blank(byte: u8) -> bool {
    byte.is_ascii_whitespace() || "\u{feff}".as_bytes().contains(&byte)
}

pub fn has_words(text: &[u8]) -> bool {
    !text
        .iter()
        .all(|&byte| is_blank(byte) || b"[],".contains(&byte))
}

pub fn newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// The JSON with `null` in place of each of [`NOT_FINITE`] that stands outside a string.
fn with_nulls(mut json: &[u8]) -> Vec<u8> {
    let mut mended = Vec::with_capacity(json.len());
    let mut in_string = false;

    while let Some(&byte) = json.first() {
        let word = NOT_FINITE
            .iter()
            .find(|word| json.starts_with(word.as_bytes()));
        if let Some(word) = word.filter(|_| !in_string) {
            mended.extend_from_slice(b"null");
            json = &json[word.len()..];
            continue;
        }

        // What follows a backslash is copied with it, so that `\"` doesn't end the string.
        let length = if byte == b'\\' { json.len().min(2) } else { 1 };
        mended.extend_from_slice(&json[..length]);
        json = &json[length..];
        in_string ^= byte == b'"';
    }
    mended
}
