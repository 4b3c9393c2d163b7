//! Tells what the rest of a file is, besides its results: a log, a cut, or a damaged result.
//!
//! An object that never ends was cut. One that breaks off and then ends after all is damaged, and
//! so is anything that has a member which only results have.

use itertools::Itertools;
use memchr::{memchr_iter, memmem};

use super::formats::READERS;
use super::packed::SAVE_AS_UTF8;
use super::split::{BUNDLE_MARK, Kind, Piece, ends_early};
use super::unread::Unread;
use crate::error::Error;
use crate::text::count;

const V3: &str = r#"{"metric": {"name": "latency",
            "benchmark_values": [9.1, 9.3],
            "extra_info": {"unit": "ms", "better": "lower"}}}"#;

#[derive(Default)]
pub struct Leftovers {
    /// None while all is blank.
    starts_as_json: Option<bool>,
    has_words: bool,

    /// An object that broke off, and has shown no end so far.
    unclosed: Option<Piece>,
    /// The last line of the first object that never ended.
    cut_at: Option<usize>,
    damage: Option<Error>,
    /// Some object that was cut or damaged is surely a result.
    has_lost_result: bool,

    /// The lines of the JSON that was passed over as a log.
    first_stray: Option<usize>,
    strays: usize,
    has_unknown_object: bool,
}

impl Leftovers {
    /// Is told of every piece, before it is known what that is.
    pub fn see(&mut self, piece: &Piece) {
        let has_words = piece.kind == Kind::Text && piece.has_words();
        self.has_words |= has_words;

        if self.starts_as_json.is_none() && !piece.is_blank() {
            self.starts_as_json = Some(!has_words);
        }
    }

    pub fn result(&mut self) {
        self.give_up_unclosed();
    }

    pub fn text(&mut self, text: &Piece) {
        let is_marked = has_mark(&text.bytes);
        if (is_marked || ends_in_brace(text))
            && let Some(unclosed) = self.unclosed.take()
        {
            self.has_lost_result |= is_marked && !unclosed.follows_words;
            self.invalid(&unclosed, unclosed.broken());
        }

        if is_marked {
            let cause = "this is part of a result, and not valid JSON";
            self.damaged(text.locate(Error::new(cause, "Correct it, or get the file again.")));
        } else if has_wide_mark(&text.bytes) {
            let cause = "this part of the file is in UTF-16, which isn't read";
            self.damaged(text.locate(Error::new(cause, SAVE_AS_UTF8)));
        }
    }

    pub fn unclosed(&mut self, object: Piece) {
        self.give_up_unclosed();

        // A lost quote hides the object's end in a string. And a line that is cut where a value
        // belongs takes the next line's record for that value.
        let ends_in_string = memchr_iter(b'"', &object.bytes).count() % 2 == 1;
        let has_end = ends_in_string && ends_in_brace(&object) && !object.bytes.contains(&b'\\');
        let has_swallowed = memmem::find(&object.bytes, b"\n{\"").is_some();

        if has_end || has_swallowed {
            self.invalid(&object, object.broken());
        } else {
            self.unclosed = Some(object);
        }
    }

    /// An object that is no valid JSON. One line without a result's members is taken for a log.
    pub fn invalid(&mut self, object: &Piece, error: Error) {
        // The damage may be to the mark's own quotes or colon.
        let is_within = |mark: &str| memmem::find(&object.bytes, mark.as_bytes()).is_some();
        let is_marked = has_mark(&object.bytes) || marks().any(is_within);
        self.has_lost_result |= is_marked;

        let is_whole_lines = !object.follows_words && object.last_line() > object.line;
        if is_marked || is_whole_lines {
            self.damaged(error);
        } else {
            self.stray(object);
        }
    }

    /// Valid JSON that no reader knows.
    pub fn unknown(&mut self, object: &Piece) {
        if !has_mark(&object.bytes) {
            self.has_unknown_object = true;
            if !object.follows_words {
                self.stray(object);
            }
        } else if let Some(unclosed) = self.unclosed.take() {
            self.has_lost_result = true;
            self.damaged(unclosed.broken());
        } else {
            self.has_unknown_object = true;
            self.damaged(object.locate(no_known_format("this JSON is of no known result format")));
        }
    }

    /// `unclosed_array` is the last line, if an array is still open there.
    pub fn end(&mut self, unclosed_array: Option<usize>) {
        self.give_up_unclosed();

        // A log's line can end in a bracket by chance.
        let is_json = self.starts_as_json == Some(true);
        self.cut_at = self.cut_at.or(unclosed_array.filter(|_| is_json));
    }

    pub fn cut_at(&self) -> Option<usize> {
        self.cut_at
    }

    pub fn damage(&self) -> Option<&Error> {
        self.damage.as_ref()
    }

    /// The damage, if it is surely to a result.
    pub fn damage_to_result(&self) -> Option<&Error> {
        self.damage().filter(|_| self.has_lost_result)
    }

    /// Says what JSON was passed over, in case that was meant as a result.
    pub fn mention(&self) -> Option<String> {
        let objects = count(self.strays, "JSON object");
        let line = self.first_stray?;

        Some(format!(
            "passed over {objects} of no known format, from line {line}"
        ))
    }

    /// What is wrong with a file in which no reader found anything.
    pub fn why_nothing(&self) -> Unread {
        let Some(starts_as_json) = self.starts_as_json else {
            return Unread::Foreign(no_known_format("the file is blank"));
        };

        let is_other_json = self.has_unknown_object && !self.has_lost_result;
        let fault = self.damage.clone().or(self.cut_at.map(ends_early));
        let cause = match fault.filter(|_| !is_other_json) {
            Some(fault) if starts_as_json || self.has_lost_result || self.damage.is_none() => {
                return Unread::Broken(fault);
            }
            Some(fault) => return Unread::Foreign(fault),
            None if starts_as_json && (is_other_json || self.strays > 0) => {
                "this JSON is of no known result format"
            }
            None if self.has_words => "the file is of no known format",
            None => "the file holds no results",
        };
        Unread::Foreign(no_known_format(cause))
    }

    fn give_up_unclosed(&mut self) {
        let Some(object) = self.unclosed.take() else {
            return;
        };

        let is_marked = has_mark(&object.bytes);
        self.has_lost_result |= is_marked;
        if object.follows_words && !is_marked {
            self.stray(&object);
        } else {
            let blank_end = &object.bytes[object.bytes.trim_ascii_end().len()..];
            let line = object.last_line() - memchr_iter(b'\n', blank_end).count();
            self.cut_at.get_or_insert(line);
        }
    }

    fn damaged(&mut self, error: Error) {
        self.damage.get_or_insert(error);
    }

    fn stray(&mut self, object: &Piece) {
        self.first_stray.get_or_insert(object.line);
        self.strays += 1;
    }
}

pub fn no_known_format(cause: &str) -> Error {
    let mut titles = READERS.iter().map(|reader| reader.title()).unique();
    let known = titles.join(", ");

    let next = format!(
        "benchmatrix reads these, in UTF-8: {known}.\nAny program can write a v3 record:\n{V3}"
    );
    Error::new(cause, next)
}

fn marks() -> impl Iterator<Item = &'static str> {
    let of_readers = READERS.iter().flat_map(|reader| reader.marks());
    of_readers.copied().chain([BUNDLE_MARK])
}

/// Whether the text has one of the readers' marks as a key, in JSON's quotes or in Python's.
fn has_mark(text: &[u8]) -> bool {
    let is_mark = |key: &[u8], value: &[u8]| {
        marks().any(|mark| {
            let (name, start) = mark.split_once(':').unwrap_or((mark, ""));
            key == name.as_bytes() && value.trim_ascii_start().starts_with(start.as_bytes())
        })
    };

    let parts = text.split(|byte| b"\"'".contains(byte));
    parts.tuple_windows().any(|(key, after_key)| {
        let value = after_key.trim_ascii_start().strip_prefix(b":");
        value.is_some_and(|value| is_mark(key, value))
    })
}

/// PowerShell's `>>` adds UTF-16 to a file in any encoding.
fn has_wide_mark(text: &[u8]) -> bool {
    let narrow = || -> Vec<u8> { text.iter().copied().filter(|&byte| byte != 0).collect() };
    text.contains(&0) && has_mark(&narrow())
}

/// Whether it ends as an object does, before any comma or end of an array.
fn ends_in_brace(piece: &Piece) -> bool {
    let is_between = |byte: &&u8| byte.is_ascii_whitespace() || b",]".contains(byte);
    piece.bytes.iter().rev().find(|byte| !is_between(byte)) == Some(&b'}')
}
