//! Puts a file's pieces together as lines again, and hands each to the readers of text formats.

use std::mem;

use super::log::{Findings, Log};
use super::reader::Reader;
use super::split::{MAX_LINE, Piece, has_words};
use crate::error::{Error, Result};

pub struct Logs {
    logs: Vec<OpenLog>,
    /// The start of a line whose end has not come yet.
    unfinished: Vec<u8>,
    line: usize,
    follows_blank: bool,
}

/// One reader's pass over the file.
pub struct OpenLog {
    pub id: &'static str,
    pub title: &'static str,
    pub found: Findings,

    log: Box<dyn Log>,
    is_last_resort: bool,
    is_addition: bool,
    /// A last resort's error waits, since the file may prove to be of another format.
    error: Option<Error>,
}

impl Logs {
    pub fn new<'a>(readers: impl IntoIterator<Item = &'a dyn Reader>) -> Self {
        Self {
            logs: readers.into_iter().filter_map(OpenLog::of).collect(),
            unfinished: Vec::new(),
            line: 1,
            follows_blank: true,
        }
    }

    /// Takes any piece that is no result.
    pub fn read(&mut self, piece: &Piece) -> Result<()> {
        for (index, part) in piece.bytes.split_inclusive(|&it| it == b'\n').enumerate() {
            self.line = piece.line + index;
            self.unfinished.extend_from_slice(part);

            if part.ends_with(b"\n") || self.unfinished.len() >= MAX_LINE {
                self.finish_line()?;
            }
        }
        Ok(())
    }

    /// Whether some reader knows the file, or has refused it. A last resort has to be sure.
    pub fn is_known(&self) -> bool {
        self.logs.iter().any(|log| match log.is_last_resort {
            true => log.found.is_recognized,
            false => log.is_known(),
        })
    }

    /// Is called after the last piece. Then only the readers that know the file are left.
    pub fn end(&mut self, has_json_results: bool) -> Result<()> {
        self.finish_line()?;
        for log in &mut self.logs {
            log.step(|log, found| log.end(found))?;
        }

        self.logs.retain(OpenLog::is_known);
        let displaces = |log: &OpenLog| !log.is_last_resort && !log.is_addition;
        if has_json_results || self.logs.iter().any(displaces) {
            self.logs.retain(|log| !log.is_last_resort);
        }
        let error = self.logs.iter().find_map(|log| log.error.clone());
        error.map_or(Ok(()), Err)
    }

    pub fn take(&mut self) -> Vec<OpenLog> {
        mem::take(&mut self.logs)
    }

    fn finish_line(&mut self) -> Result<()> {
        let bytes = mem::take(&mut self.unfinished);
        // A model's log can hold half a generated token, which is no UTF-8. One that was copied
        // from a web page has no-break spaces.
        let text = String::from_utf8_lossy(&bytes).replace('\u{a0}', " ");

        let is_unended = bytes.last().is_some_and(|it| !it.is_ascii_whitespace());
        for log in &mut self.logs {
            log.found.is_unended = is_unended;
        }

        // A lone CR ends a line too: a progress bar writes one before what takes its place.
        for line in text.trim_end().split('\r').map(str::trim_end) {
            let is_blank = !has_words(line.as_bytes());
            if mem::replace(&mut self.follows_blank, is_blank) && is_blank {
                continue;
            }

            let line = if is_blank { "" } else { line };
            for log in &mut self.logs {
                log.read_line(line, self.line)?;
            }
        }
        Ok(())
    }
}

impl OpenLog {
    fn of(reader: &dyn Reader) -> Option<Self> {
        Some(Self {
            log: reader.log()?,
            id: reader.id(),
            title: reader.title(),
            found: Findings::default(),
            is_last_resort: reader.is_last_resort(),
            is_addition: reader.is_addition(),
            error: None,
        })
    }

    fn is_known(&self) -> bool {
        self.found.is_known() || self.error.is_some()
    }

    fn read_line(&mut self, line: &str, number: usize) -> Result<()> {
        let locate = |error: Error| error.about(format!("line {number}"));

        self.found.line = number;
        self.step(|log, found| log.read_line(line, found).map_err(locate))
    }

    fn step(&mut self, step: impl FnOnce(&mut dyn Log, &mut Findings) -> Result<()>) -> Result<()> {
        if self.error.is_none() {
            self.error = step(&mut *self.log, &mut self.found).err();
        }

        match &self.error {
            Some(error) if !self.is_last_resort => Err(error.clone()),
            _ => Ok(()),
        }
    }
}
