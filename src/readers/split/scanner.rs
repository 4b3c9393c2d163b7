//! Finds where one JSON object ends, or where it stops being JSON.
//!
//! It follows JSON's grammar, so that a brace in a log line is given up at the next word and can't
//! swallow the records after it. The spelling of words and escapes is left to serde.

pub const MAX_DEPTH: usize = 64;

/// The member in which Google Benchmark and Jetpack list their tests, a row at a time.
const ROWS_KEY: &[u8] = b"benchmarks";

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Closed,
    /// The next byte can't be part of the object.
    Broken,
    TooDeep,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Expect {
    #[default]
    Value,
    ValueOrEnd,
    Key,
    KeyOrEnd,
    Colon,
    CommaOrEnd,
}

/// What the last byte was in the middle of.
#[derive(Clone, Copy, Default, PartialEq)]
enum Within {
    #[default]
    Nothing,
    Word,
    String,
    Escape,
}

/// It starts at the object's `{`.
#[derive(Default)]
pub struct Scanner {
    /// The bracket that closes each open object or array, innermost last.
    closers: Vec<u8>,
    expect: Expect,
    within: Within,
    /// How many bytes it has taken.
    length: usize,
    /// The latest key of the outermost object.
    key: Option<Vec<u8>>,
    /// Where the last finished row of [`ROWS_KEY`] ends, or else where the first would start.
    pub rows_end: Option<usize>,
}

impl Scanner {
    /// Gives how much of the chunk belongs to the object, and why it stopped if it did.
    pub fn scan(&mut self, chunk: &[u8]) -> (usize, Option<Stop>) {
        for (index, &byte) in chunk.iter().enumerate() {
            self.length += 1;
            match self.take(byte) {
                None => {}
                Some(Stop::Closed) => return (index + 1, Some(Stop::Closed)),
                stop => return (index, stop),
            }
        }
        (chunk.len(), None)
    }

    /// Without a key, a brace is only text.
    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    fn take(&mut self, byte: u8) -> Option<Stop> {
        match self.within {
            Within::String | Within::Escape => return self.take_in_string(byte),
            Within::Word if is_in_word(byte) => return None,
            _ => self.within = Within::Nothing,
        }

        let wants_key = matches!(self.expect, Expect::Key | Expect::KeyOrEnd);
        let wants_value = matches!(self.expect, Expect::Value | Expect::ValueOrEnd);
        let may_end = !matches!(self.expect, Expect::Key | Expect::Colon | Expect::Value);

        match byte {
            b' ' | b'\t' | b'\r' | b'\n' => {}
            b'"' if wants_key => self.start_key(),
            b'"' if wants_value => self.start_value(Within::String),
            b':' if self.expect == Expect::Colon => self.expect = Expect::Value,
            b',' if self.expect == Expect::CommaOrEnd => self.pass_comma(),
            b'{' if wants_value => return self.open(b'}', Expect::KeyOrEnd),
            b'[' if wants_value => return self.open(b']', Expect::ValueOrEnd),
            _ if may_end && self.closers.last() == Some(&byte) => return self.close(),
            _ if wants_value && is_in_word(byte) => self.start_value(Within::Word),
            _ => return Some(Stop::Broken),
        }
        None
    }

    fn take_in_string(&mut self, byte: u8) -> Option<Stop> {
        self.within = match (self.within, byte) {
            (_, b'\n') => return Some(Stop::Broken),
            (Within::String, b'\\') => Within::Escape,
            (Within::String, b'"') => Within::Nothing,
            _ => Within::String,
        };

        let is_in_key = self.expect == Expect::Colon && self.within != Within::Nothing;
        if is_in_key && self.closers.len() == 1 {
            self.key.get_or_insert_default().push(byte);
        }
        None
    }

    fn start_key(&mut self) {
        self.within = Within::String;
        self.expect = Expect::Colon;
        if self.closers.len() == 1 {
            self.key.get_or_insert_default().clear();
        }
    }

    fn start_value(&mut self, within: Within) {
        self.within = within;
        self.expect = Expect::CommaOrEnd;
    }

    fn pass_comma(&mut self) {
        self.expect = match self.closers.last() {
            Some(b'}') => Expect::Key,
            _ => Expect::Value,
        };
    }

    fn open(&mut self, closer: u8, expect: Expect) -> Option<Stop> {
        if self.closers.len() == MAX_DEPTH {
            return Some(Stop::TooDeep);
        }

        self.closers.push(closer);
        self.expect = expect;
        self.note_rows_end();
        None
    }

    fn close(&mut self) -> Option<Stop> {
        if self.closers.pop() == Some(b'}') {
            self.note_rows_end();
        }
        self.expect = Expect::CommaOrEnd;

        self.closers.is_empty().then_some(Stop::Closed)
    }

    fn note_rows_end(&mut self) {
        if self.closers == b"}]" && self.key.as_deref() == Some(ROWS_KEY) {
            self.rows_end = Some(self.length);
        }
    }
}

/// A word is a number, or the like of `true` and `NaN`.
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}
