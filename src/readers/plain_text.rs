//! Takes out of a stream what a terminal or a CI service has added, before any format is read.
//!
//! That is colours, byte order marks, and the time stamp before each line. None of them can be
//! part of valid JSON, whose strings hold no raw escape and no line break.

use std::io::{self, BufRead, Read};

use anstream::adapter::strip_bytes;
use memchr::{memchr, memchr_iter};

/// About how much is cleaned in one go. A longer line is cleaned in parts.
const BLOCK: usize = 128 << 10;

const ESCAPE: u8 = 0x1b;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How CI services stamp a line. `9` stands for one or more digits, and `?` for any one byte.
const STAMPS: [&str; 9] = [
    // GitLab adds the stream's number, and a plus where a line goes on.
    "9-9-9T9:9:9.9Z 9O?",
    "9-9-9T9:9:9.9Z 9E?",
    GITHUB_STAMP,
    "9-9-9T9:9:9Z ",
    // These are Jenkins' and TeamCity's.
    "[9-9-9T9:9:9.9Z] ",
    "[9-9-9T9:9:9Z] ",
    "[9-9-9 9:9:9] ",
    "[9:9:9] ",
    "9:9:9  ",
];

/// Azure Pipelines writes the same.
const GITHUB_STAMP: &str = "9-9-9T9:9:9.9Z ";

pub struct PlainText<R> {
    source: R,
    raw: Vec<u8>,
    clean: Vec<u8>,
    /// How much of `clean` has been given out.
    position: usize,
    is_within_line: bool,
}

impl<R: BufRead> PlainText<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            raw: Vec::new(),
            clean: Vec::new(),
            position: 0,
            is_within_line: false,
        }
    }

    /// Reads what the source has ready, and on to the end of that line. False at the end.
    fn read_block(&mut self) -> io::Result<bool> {
        let ready = self.source.fill_buf()?;
        self.raw.clear();
        self.raw.extend_from_slice(&ready[..ready.len().min(BLOCK)]);
        self.source.consume(self.raw.len());

        if !self.raw.ends_with(b"\n") {
            let mut rest_of_line = self.source.by_ref().take(BLOCK as u64);
            rest_of_line.read_until(b'\n', &mut self.raw)?;
        }
        Ok(!self.raw.is_empty())
    }

    fn clean_block(&mut self) {
        self.clean.clear();
        self.position = 0;

        let mut rest = &self.raw[..];
        while !rest.is_empty() {
            let length = memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1);
            let (line, after) = rest.split_at(length);

            match self.is_within_line {
                true => self.clean.extend_from_slice(line),
                false => add_cleaned(&mut self.clean, line),
            }
            self.is_within_line = !line.ends_with(b"\n");
            rest = after;
        }
    }
}

impl<R: BufRead> BufRead for PlainText<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.clean.len() && self.read_block()? {
            self.clean_block();
        }
        Ok(&self.clean[self.position..])
    }

    fn consume(&mut self, length: usize) {
        self.position += length;
    }
}

impl<R: BufRead> Read for PlainText<R> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(to)?;
        self.consume(length);
        Ok(length)
    }
}

fn add_cleaned(clean: &mut Vec<u8>, line: &[u8]) {
    if memchr(ESCAPE, line).is_none() {
        return clean.extend_from_slice(without_stamp(line));
    }

    // The line's end is kept apart, so that an unfinished escape can't swallow it.
    let (text, end) = line.split_at(line.trim_ascii_end().len());
    let colourless = [&strip_bytes(text).into_vec(), end].concat();
    clean.extend_from_slice(without_stamp(&colourless));
}

fn without_stamp(line: &[u8]) -> &[u8] {
    let line = without_mark(line);
    // Most lines are JSON's, and this spares them the search.
    if matches!(line.first(), Some(b'{' | b' ')) {
        return line;
    }

    let stamped = STAMPS.iter().find_map(|stamp| after(stamp, line));
    without_mark(stamped.or_else(|| after_job_and_step(line)).unwrap_or(line))
}

fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)
}

/// `gh run view --log` puts the job and the step before the stamp, each with a tab.
fn after_job_and_step(line: &[u8]) -> Option<&[u8]> {
    let second_tab = memchr_iter(b'\t', line).nth(1)?;
    after(GITHUB_STAMP, without_mark(&line[second_tab + 1..]))
}

/// What follows a stamp of this shape, if the line starts with one.
fn after<'a>(shape: &str, mut line: &'a [u8]) -> Option<&'a [u8]> {
    for wanted in shape.bytes() {
        let length = match (wanted, *line.first()?) {
            (b'9', b'0'..=b'9') => line.iter().take_while(|it| it.is_ascii_digit()).count(),
            // An empty line may have lost the space after its stamp. One in whole seconds is more
            // likely a tool's own date.
            (b' ' | b'?', b'\r' | b'\n') if shape.contains('.') => 0,
            (b'?', _) => 1,
            (_, byte) if byte == wanted => 1,
            _ => return None,
        };
        line = &line[length..];
    }
    Some(line)
}
