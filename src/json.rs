//! Reads JSON into a struct, with errors in the words of the file and not of Rust.

use serde::Deserialize;
use serde_json::Value;

/// How serde's name for what it expected starts, and what that is called in JSON.
const KINDS: [(&[&str], &str); 5] = [
    (&["struct ", "a map"], "an object"),
    (&["tuple", "a tuple", "a sequence"], "a list"),
    (&["enum ", "variant identifier"], "a name"),
    (&["u8", "u32", "u64", "usize", "i64"], "a whole number"),
    (&["f64"], "a number"),
];

/// The error is a cause, which names the member that is at fault.
pub fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let why = in_plain_words(&error.inner().to_string());

        match error.path().iter().next() {
            Some(_) => format!("in '{}', {why}", error.path()),
            None => why,
        }
    })
}

fn in_plain_words(why: &str) -> String {
    let Some((found, expected)) = why.rsplit_once(", expected ") else {
        return why.into();
    };

    let found = found
        .replace("invalid type: sequence", "invalid type: list")
        .replace("invalid type: map", "invalid type: object");
    let kind = KINDS
        .iter()
        .find(|(starts, _)| starts.iter().any(|start| expected.starts_with(start)));
    let expected = kind.map_or(expected, |(_, name)| name);

    format!("{found}, expected {expected}")
}
