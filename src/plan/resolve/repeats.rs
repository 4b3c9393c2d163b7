//! How many runs each side of an A/B request gets.

use crate::error::{Error, Result};
use crate::plan::note::{Notes, Severity};
use crate::plan::planned::{DEFAULT_REPEATS, MAX_JOBS};
use crate::plan::request::Request;

/// With any more, the two sides of even one cell would not fit a matrix.
pub const MAX_REPEATS: usize = MAX_JOBS / 2;

/// The number that an A/B request states. None for a plain run too.
pub fn resolve(request: &Request, notes: &mut Notes) -> Option<usize> {
    if request.repeat.is_empty() {
        return None;
    }

    let repeats = match parse(&request.repeat) {
        Ok(repeats) => repeats,
        Err(error) => {
            notes.refuse_with(error);
            return None;
        }
    };

    if request.against.is_empty() {
        let next = "Name the base to run against, or leave them out.";
        notes.refuse("Repeats are for an A/B run", next);
        return None;
    }

    if repeats == 1 {
        let message = "One run a side can't tell a change from noise";
        let next = format!("Ask for {DEFAULT_REPEATS} repeats or more.");
        notes.add(Severity::Warning, message, next);
    }
    Some(repeats)
}

fn parse(typed: &str) -> Result<usize> {
    match typed.parse() {
        Ok(repeats @ 1..=MAX_REPEATS) => Ok(repeats),
        _ => Err(Error::new(
            format!("'{typed}' is not a number of repeats"),
            format!("Give a whole number from 1 to {MAX_REPEATS}."),
        )),
    }
}
