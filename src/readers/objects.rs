//! Splits a stream into its JSON objects, whether they stand alone, in arrays, or one a line.
//!
//! Only one object is in memory at a time, and depth and size are checked before anything is parsed.

use std::io::BufRead;

use serde_json::Value;

use crate::error::{Error, Result};

pub const MAX_DEPTH: usize = 64;
const MAX_OBJECT: usize = 16 << 20;

pub struct Objects<R> {
    source: R,
    scan: Scan,
    object: Vec<u8>,
}

#[derive(Default)]
struct Scan {
    in_array: bool,
    depth: usize,
    in_string: bool,
    escaped: bool,
    line: usize,
    first_line: usize,
}

impl<R: BufRead> Objects<R> {
    /// `lines_before` counts those that the caller has already taken from the source.
    pub fn new(source: R, lines_before: usize) -> Self {
        Self {
            source,
            scan: Scan {
                line: lines_before + 1,
                ..Scan::default()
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
                if self.scan.depth > 0 || self.scan.in_array {
                    return Err(self.scan.fault(
                        "the JSON ends in the middle",
                        "The file was cut short: get it again.",
                    ));
                }
                return Ok(false);
            }
            let start = if self.scan.depth == 0 {
                self.scan.between(chunk)?
            } else {
                0
            };
            let end = self.scan.within(&chunk[start..])?;
            let taken = start + end.unwrap_or(chunk.len() - start);
            if self.object.len() + (taken - start) > MAX_OBJECT {
                return Err(self.scan.fault(
                    "one JSON object is over the limit of 16 MiB",
                    "Write the results in smaller parts.",
                ));
            }
            self.object.extend_from_slice(&chunk[start..taken]);
            self.source.consume(taken);
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    /// Lends up to `size` bytes of what follows to `take`, which parses the objects that it can, and gives their
    /// length. This spares most objects the scan that [`Self::advance`] makes.
    pub fn skim(&mut self, size: usize, take: &mut dyn FnMut(&str) -> usize) -> Result<()> {
        let chunk = self.source.fill_buf().map_err(unreadable)?;
        let bytes = &chunk[..chunk.len().min(size)];
        let text = std::str::from_utf8(bytes)
            .or_else(|error| std::str::from_utf8(&bytes[..error.valid_up_to()]));
        let taken = take(text.unwrap_or_default());
        self.scan.line += memchr::memchr_iter(b'\n', &bytes[..taken]).count();
        self.source.consume(taken);
        Ok(())
    }

    /// The current object; empty if it is not UTF-8.
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.object).unwrap_or_default()
    }

    /// The current object. `NaN` and `Infinity`, which Python and Google Benchmark write, read as null.
    pub fn value(&self) -> Result<Value> {
        if self.text().is_empty() {
            return Err(self.locate(Error::new("the JSON is not in UTF-8", "Save it as UTF-8.")));
        }
        let lenient = |_| serde_json::from_str(&String::from_utf8_lossy(&finite(&self.object)));
        serde_json::from_str(self.text())
            .or_else(lenient)
            .map_err(|error| {
                let line = self.scan.first_line + error.line().saturating_sub(1);
                let cause = error.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                Error::new(
                    format!("line {line}: this is not valid JSON ({cause})"),
                    "Correct it, or get the file again.",
                )
            })
    }

    pub fn locate(&self, error: Error) -> Error {
        error.about(format!("line {}", self.scan.first_line))
    }
}

impl Scan {
    fn fault(&self, cause: &str, next: &str) -> Error {
        Error::new(format!("line {}: {cause}", self.line), next)
    }

    /// Skips what may stand between objects, and gives the place of the next one.
    fn between(&mut self, chunk: &[u8]) -> Result<usize> {
        for (index, &byte) in chunk.iter().enumerate() {
            match byte {
                b'{' => {
                    self.first_line = self.line;
                    return Ok(index);
                }
                b'\n' => self.line += 1,
                b'[' if !self.in_array => self.in_array = true,
                b']' if self.in_array => self.in_array = false,
                // The last three are a byte order mark, as files joined with `cat` have them.
                b' ' | b'\t' | b'\r' | b',' | 0xEF | 0xBB | 0xBF => {}
                b'[' => {
                    return Err(self.fault(
                        "the JSON has nested arrays where records belong",
                        "Give a flat array of objects.",
                    ));
                }
                _ => {
                    return Err(self.fault(
                        "there is text where a JSON object belongs",
                        "Remove it, or write logs to another file.",
                    ));
                }
            }
        }
        Ok(chunk.len())
    }

    /// Where the object ends, if in this chunk.
    fn within(&mut self, chunk: &[u8]) -> Result<Option<usize>> {
        let (mut depth, mut in_string) = (self.depth, self.in_string);
        let mut index = usize::from(std::mem::take(&mut self.escaped));
        while index < chunk.len() {
            if in_string {
                let Some(stop) = chunk[index..]
                    .iter()
                    .position(|byte| matches!(byte, b'"' | b'\\'))
                else {
                    break;
                };
                in_string = chunk[index + stop] == b'\\';
                index += stop + 1 + usize::from(in_string);
                continue;
            }
            match chunk[index] {
                b'"' => in_string = true,
                b'\n' => self.line += 1,
                b'{' | b'[' if depth == MAX_DEPTH => {
                    return Err(self.fault(
                        "the JSON is nested past the limit of 64 levels",
                        "No result format nests so deep: check the file.",
                    ));
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => {
                    (self.depth, self.in_string) = (0, false);
                    return Ok(Some(index + 1));
                }
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            index += 1;
        }
        (self.depth, self.in_string, self.escaped) = (depth, in_string, index > chunk.len());
        Ok(None)
    }
}

pub fn unreadable(error: std::io::Error) -> Error {
    Error::new(
        format!("it can't be read ({error})"),
        "Check the file, or get it again.",
    )
}

fn finite(mut json: &[u8]) -> Vec<u8> {
    let (mut out, mut in_string) = (Vec::with_capacity(json.len()), false);
    while let [byte, ..] = json {
        let word = ["NaN", "-NaN", "Infinity", "-Infinity"]
            .into_iter()
            .find(|word| !in_string && json.starts_with(word.as_bytes()));
        let length = word.map_or(if *byte == b'\\' { json.len().min(2) } else { 1 }, str::len);
        out.extend_from_slice(if word.is_some() {
            b"null"
        } else {
            &json[..length]
        });
        in_string ^= *byte == b'"';
        json = &json[length..];
    }
    out
}
