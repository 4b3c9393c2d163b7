//! How many runs each side of an A/B request gets.

use crate::error::{Error, Result};
use crate::plan::note::{Notes, Severity};
use crate::plan::planned::MAX_JOBS;
use crate::plan::request::Request;

/// The fewest runs a side with which most real changes are found.
pub const DEFAULT_REPEATS: usize = 5;
/// With any more, the two sides of even one cell would not fit a matrix.
const MAX_REPEATS: usize = MAX_JOBS / 2;

/// None for a plain run.
pub fn resolve(request: &Request, notes: &mut Notes) -> Option<usize> {
    let repeats = match parse(&request.repeat) {
        Ok(repeats) => repeats,
        Err(error) => {
            notes.refuse_with(error);
            return None;
        }
    };

    if request.against.is_empty() {
        if !request.repeat.is_empty() {
            let next = "Name the base to run against, or leave them out.";
            notes.refuse("Repeats are for an A/B run", next);
        }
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
    if typed.is_empty() {
        return Ok(DEFAULT_REPEATS);
    }

    match typed.parse() {
        Ok(repeats @ 1..=MAX_REPEATS) => Ok(repeats),
        _ => Err(Error::new(
            format!("'{typed}' is not a number of repeats"),
            format!("Give a whole number from 1 to {MAX_REPEATS}."),
        )),
    }
}
