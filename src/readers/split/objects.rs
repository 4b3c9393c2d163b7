//! Splits a stream into its JSON objects, whether they stand alone, in arrays, or one a line.
//!
//! Only one object is in memory at a time, and its depth and size are checked before it is parsed.

use std::io::BufRead;

use serde_json::Value;

use super::unread::unreadable;
use crate::error::{Error, Result};

pub const MAX_DEPTH: usize = 64;
const MAX_OBJECT: usize = 16 << 20;

/// What Python and Google Benchmark write for a number that JSON doesn't have.
const NOT_FINITE: [&str; 4] = ["NaN", "-NaN", "Infinity", "-Infinity"];

/// Whitespace, or a part of a byte order mark. Files joined with `cat` have one in the middle.
pub fn is_blank(byte: u8) -> bool {
    byte.is_ascii_whitespace() || "\u{feff}".as_bytes().contains(&byte)
}

pub struct Objects<R> {
    source: R,
    scanner: Scanner,
    /// The current object's text.
    object: Vec<u8>,
}

impl<R: BufRead> Objects<R> {
    /// `lines_before` counts those that the caller has already taken from the source.
    pub fn new(source: R, lines_before: usize) -> Self {
        Self {
            source,
            scanner: Scanner {
                line: lines_before + 1,
                ..Scanner::default()
            },
            object: Vec::new(),
        }
    }

    /// Moves to the next object. False at the end.
    pub fn advance(&mut self) -> Result<bool> {
        self.object.clear();
        loop {
            let chunk = self.source.fill_buf().map_err(unreadable)?;
            if chunk.is_empty() {
                return self.scanner.end().map(|()| false);
            }

            let start = self.scanner.skip_to_object(chunk)?;
            let length = self.scanner.find_end(&chunk[start..])?;
            let end = length.map_or(chunk.len(), |length| start + length);
            if self.object.len() + (end - start) > MAX_OBJECT {
                return Err(self.scanner.error(
                    "one JSON object is over the limit of 16 MiB",
                    "Write the results in smaller parts.",
                ));
            }

            self.object.extend_from_slice(&chunk[start..end]);
            self.source.consume(end);
            if length.is_some() {
                return Ok(true);
            }
        }
    }

    /// Lends up to `size` bytes of what follows the current object to `take`, which parses the
    /// whole objects that it can and gives their length. That spares them the scan of `advance`.
    pub fn skim(&mut self, size: usize, take: impl FnOnce(&str) -> usize) -> Result<()> {
        let chunk = self.source.fill_buf().map_err(unreadable)?;
        let bytes = &chunk[..chunk.len().min(size)];
        let text = match std::str::from_utf8(bytes) {
            Ok(text) => text,
            Err(_) => bytes.utf8_chunks().next().map_or("", |part| part.valid()),
        };

        let taken = take(text);
        self.scanner.line += memchr::memchr_iter(b'\n', &bytes[..taken]).count();
        self.source.consume(taken);
        Ok(())
    }

    /// The current object's text. It is empty if that is not UTF-8.
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.object).unwrap_or_default()
    }

    /// The current object, with null for each of [`NOT_FINITE`].
    pub fn value(&self) -> Result<Value> {
        let text = self.text();
        if text.is_empty() {
            return Err(self.locate(Error::new("the JSON is not in UTF-8", "Save it as UTF-8.")));
        }

        serde_json::from_str(text)
            .or_else(|_| serde_json::from_slice(&with_nulls(&self.object)))
            .map_err(|error| self.invalid(&error))
    }

    /// Puts the current object's line before an error's cause.
    pub fn locate(&self, error: Error) -> Error {
        error.about(format!("line {}", self.scanner.first_line))
    }

    fn invalid(&self, error: &serde_json::Error) -> Error {
        let line = self.scanner.first_line + error.line().saturating_sub(1);

        // serde_json gives its words only together with a place, which counts from this object.
        let place = format!(" at line {} column {}", error.line(), error.column());
        let why = error.to_string().replace(&place, "");

        Error::new(
            format!("line {line}: this is not valid JSON ({why})"),
            "Correct it, or get the file again.",
        )
    }
}

/// Where the stream stands, from one chunk to the next.
#[derive(Default)]
struct Scanner {
    /// In an array of objects.
    in_array: bool,
    /// 0 between objects.
    depth: usize,
    in_string: bool,
    after_backslash: bool,
    line: usize,
    /// The line on which the current object starts.
    first_line: usize,
}

impl Scanner {
    /// Passes what may stand between objects, and gives the place in the chunk where that ends.
    fn skip_to_object(&mut self, chunk: &[u8]) -> Result<usize> {
        if self.depth > 0 {
            return Ok(0);
        }

        for (index, &byte) in chunk.iter().enumerate() {
            match byte {
                b'{' => {
                    self.first_line = self.line;
                    return Ok(index);
                }
                b'[' if self.in_array => {
                    let cause = "the JSON has nested arrays where records belong";
                    return Err(self.error(cause, "Give a flat array of objects."));
                }
                b'[' => self.in_array = true,
                b']' if self.in_array => self.in_array = false,
                b'\n' => self.line += 1,
                _ if byte == b',' || is_blank(byte) => {}
                _ => {
                    let cause = "there is text where a JSON object belongs";
                    return Err(self.error(cause, "Remove it, or write logs to another file."));
                }
            }
        }
        Ok(chunk.len())
    }

    /// The length of the rest of the object, if it ends in this chunk.
    fn find_end(&mut self, chunk: &[u8]) -> Result<Option<usize>> {
        for (index, &byte) in chunk.iter().enumerate() {
            if self.in_string {
                self.in_string = self.after_backslash || byte != b'"';
                self.after_backslash = !self.after_backslash && byte == b'\\';
                continue;
            }

            match byte {
                b'"' => self.in_string = true,
                b'\n' => self.line += 1,
                b'{' | b'[' if self.depth == MAX_DEPTH => {
                    return Err(self.error(
                        "the JSON is nested past the limit of 64 levels",
                        "No result format nests so deep: check the file.",
                    ));
                }
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        return Ok(Some(index + 1));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Checks that the stream may end here.
    fn end(&self) -> Result<()> {
        if self.depth > 0 || self.in_array {
            let next = "The file was cut short: get it again.";
            return Err(self.error("the JSON ends in the middle", next));
        }
        Ok(())
    }

    fn error(&self, cause: &str, next: &str) -> Error {
        Error::new(format!("line {}: {cause}", self.line), next)
    }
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
