//! Cuts a stream into [`Piece`]s, and keeps count of the arrays that stand open around them.

use std::collections::VecDeque;
use std::io::BufRead;
use std::mem;

use super::piece::{Kind, Piece, has_words, is_blank, newlines};
use super::scanner::{MAX_DEPTH, Scanner, Stop};
use crate::error::{Error, Result};
use crate::readers::unread::unreadable;

/// A longer line of a log is read in pieces of this size. No measurement comes near it.
pub const MAX_LINE: usize = 1 << 20;

pub struct Pieces<R> {
    source: R,
    /// Pieces that were read and not yet given out.
    ready: VecDeque<Piece>,
    /// The start of the next piece of text.
    text: Vec<u8>,
    /// The line at which the source stands.
    line: usize,
    line_has_words: bool,
    open_arrays: usize,
}

impl<R: BufRead> Pieces<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            ready: VecDeque::new(),
            text: Vec::new(),
            line: 1,
            line_has_words: false,
            open_arrays: 0,
        }
    }

    /// None at the end.
    pub fn next(&mut self) -> Result<Option<Piece>> {
        if self.ready.is_empty() {
            self.read_more()?;
        }

        let piece = self.ready.pop_front();
        if let Some(text) = piece.as_ref().filter(|piece| piece.kind == Kind::Text) {
            self.count_arrays(text)?;
        }
        Ok(piece)
    }

    /// Makes an object the next piece again.
    pub fn put_back(&mut self, object: Piece) {
        self.ready.push_front(object);
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn open_arrays(&self) -> usize {
        self.open_arrays
    }

    /// Counts the array of an envelope's rows as open.
    pub fn enter_rows(&mut self) {
        self.open_arrays += 1;
    }

    /// Lends up to `size` bytes of what follows the last object to `take`, which parses the whole
    /// objects that it can and gives their length. That spares them the scan of `next`.
    pub fn skim(&mut self, size: usize, take: impl FnOnce(&str) -> usize) -> Result<()> {
        if !self.ready.is_empty() || !self.text.is_empty() {
            return Ok(());
        }

        let chunk = self.source.fill_buf().map_err(unreadable)?;
        let bytes = &chunk[..chunk.len().min(size)];
        let text = match std::str::from_utf8(bytes) {
            Ok(text) => text,
            Err(_) => bytes.utf8_chunks().next().map_or("", |part| part.valid()),
        };

        let taken = take(text);
        let lines = newlines(&bytes[..taken]);
        self.line += lines;
        self.line_has_words &= lines == 0;
        self.source.consume(taken);
        Ok(())
    }

    /// Reads to the end of the line, or of the next object.
    fn read_more(&mut self) -> Result<()> {
        while self.read_text_to_brace()? {
            let mut scanner = Scanner::default();
            let (mut object, has_stopped) = self.read_object(&mut scanner)?;
            if has_stopped && !scanner.has_key() {
                self.text.append(&mut object.bytes);
                continue;
            }

            self.finish_text(object.line);
            object.follows_words = self.line_has_words;
            match scanner.rows_end {
                Some(end) if object.kind == Kind::Unclosed => self.finish_envelope(object, end),
                _ => self.ready.push_back(object),
            }
            return Ok(());
        }

        self.finish_text(self.line);
        Ok(())
    }

    /// False where the line or the stream ends before a `{` comes.
    fn read_text_to_brace(&mut self) -> Result<bool> {
        while self.text.len() < MAX_LINE {
            let chunk = self.source.fill_buf().map_err(unreadable)?;
            let chunk = &chunk[..chunk.len().min(MAX_LINE)];
            let end = memchr::memchr2(b'{', b'\n', chunk);
            let last = end.map(|end| chunk[end]);
            let is_line_end = last == Some(b'\n');

            let length = end.map_or(chunk.len(), |end| end + usize::from(is_line_end));
            self.text.extend_from_slice(&chunk[..length]);
            self.source.consume(length);
            self.line += usize::from(is_line_end);

            if last.is_some() || length == 0 {
                return Ok(last == Some(b'{'));
            }
        }
        Ok(false)
    }

    /// Also gives whether the scanner stopped before the stream did.
    fn read_object(&mut self, scanner: &mut Scanner) -> Result<(Piece, bool)> {
        let mut object = Piece::new(Kind::Unclosed, Vec::new(), self.line);
        loop {
            let chunk = self.source.fill_buf().map_err(unreadable)?;
            if chunk.is_empty() {
                return Ok((object, false));
            }

            let (length, stop) = scanner.scan(&chunk[..chunk.len().min(MAX_LINE)]);
            object.grow(&chunk[..length])?;
            self.line += newlines(&chunk[..length]);
            self.source.consume(length);

            match stop {
                None => continue,
                Some(Stop::TooDeep) => return Err(too_deep(self.line)),
                Some(Stop::Closed) => object.kind = Kind::Object,
                Some(Stop::Broken) => {}
            }
            return Ok((object, true));
        }
    }

    fn finish_text(&mut self, last_line: usize) {
        let text = mem::take(&mut self.text);
        if text.is_empty() {
            return;
        }

        self.line_has_words = match memchr::memrchr(b'\n', &text) {
            Some(newline) => has_words(&text[newline..]),
            None => self.line_has_words || has_words(&text),
        };
        let line = last_line - newlines(&text);
        self.ready.push_back(Piece::new(Kind::Text, text, line));
    }

    /// Keeps an unclosed object up to its last finished row. What was scanned after that is the
    /// end of the rows, an unfinished row, or the start of a log line.
    fn finish_envelope(&mut self, mut envelope: Piece, rows_end: usize) {
        let mut rest = envelope.bytes.split_off(rows_end);
        let gap = rest
            .iter()
            .take_while(|&&byte| is_blank(byte) || byte == b',');
        rest.drain(..gap.count());

        envelope.kind = Kind::Envelope;
        self.ready.push_back(envelope);
        self.line_has_words = false;

        let line = self.line - newlines(&rest);
        match rest.first() {
            Some(b']') => {
                let after_rows = rest.split_off(1);
                self.ready.push_back(Piece::new(Kind::Text, rest, line));
                self.ready
                    .push_back(Piece::new(Kind::Unclosed, after_rows, line));
            }
            Some(b'{') if rest.contains(&b'"') => {
                self.ready.push_back(Piece::new(Kind::Unclosed, rest, line));
            }
            _ => self.text = rest,
        }
    }

    /// Brackets that pair up within the text, as in `[INFO]`, count for nothing. Nor does a `[`
    /// that words follow, as in a colour's code.
    fn count_arrays(&mut self, text: &Piece) -> Result<()> {
        let mut unpaired = 0usize;
        let mut at_end = 0usize;

        for &byte in &text.bytes {
            match byte {
                b'[' => (unpaired, at_end) = (unpaired + 1, at_end + 1),
                b']' if unpaired > 0 => (unpaired, at_end) = (unpaired - 1, 0),
                b']' => self.open_arrays = self.open_arrays.saturating_sub(1),
                _ if is_blank(byte) => {}
                _ => at_end = 0,
            }
        }

        if at_end > MAX_DEPTH {
            let cause = "the JSON has nested arrays where records belong";
            return Err(text.locate(Error::new(cause, "Give a flat array of objects.")));
        }
        self.open_arrays += at_end;
        Ok(())
    }
}

fn too_deep(line: usize) -> Error {
    Error::new(
        format!("line {line}: the JSON is nested past the limit of {MAX_DEPTH} levels"),
        "No result format nests so deep: check the file.",
    )
}
