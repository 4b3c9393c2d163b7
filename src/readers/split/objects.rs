//! The objects of a file that counts only if it is whole, such as a bundle.

use std::io::BufRead;

use serde_json::Value;

use super::piece::{Kind, Piece, ends_early};
use super::pieces::Pieces;
use crate::error::{Error, Result};

pub struct Objects<R> {
    pieces: Pieces<R>,
    current: Piece,
    /// There was other text before or after the JSON.
    pub has_passed_words: bool,
}

impl<R: BufRead> Objects<R> {
    /// `first` is the object that `pieces` gave last.
    pub fn new(first: Piece, pieces: Pieces<R>) -> Self {
        Self {
            pieces,
            current: first,
            has_passed_words: false,
        }
    }

    /// It stands before the first object.
    pub fn open(source: R) -> Self {
        Self::new(Piece::new(Kind::Text, Vec::new(), 1), Pieces::new(source))
    }

    /// Moves to the next object. False at the end.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let is_in_array = self.pieces.open_arrays() > 0;
            let Some(piece) = self.pieces.next()? else {
                return match is_in_array {
                    true => Err(ends_early(self.pieces.line())),
                    false => Ok(false),
                };
            };

            match piece.kind {
                Kind::Object => {
                    self.current = piece;
                    return Ok(true);
                }
                Kind::Text if is_in_array && piece.has_words() => {
                    let cause = "there is text where a JSON object belongs";
                    let next = "Remove it, or write logs to another file.";
                    return Err(piece.locate(Error::new(cause, next)));
                }
                Kind::Text => self.has_passed_words |= piece.has_words(),
                Kind::Unclosed | Kind::Envelope => {
                    let is_last = self.pieces.next()?.is_none_or(|next| next.is_blank());
                    return Err(match is_last {
                        true => ends_early(piece.last_line()),
                        false => piece.broken(),
                    });
                }
            }
        }
    }

    /// The current object's text. It is empty if that is not UTF-8.
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.current.bytes).unwrap_or_default()
    }

    pub fn value(&self) -> Result<Value> {
        self.current.value()
    }

    /// Puts the current object's line before an error's cause.
    pub fn locate(&self, error: Error) -> Error {
        self.current.locate(error)
    }
}
