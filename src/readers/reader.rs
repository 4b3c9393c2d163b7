//! What a format's reader has to provide.

use serde::Deserialize;
use serde_json::Value;

use super::log::Log;
use crate::error::{Error, Result};
use crate::json;
use crate::record::{Record, lenient};

/// Reads one tool's output. A JSON format implements [`Reader::fits`] and [`Reader::read_object`],
/// and a log implements [`Reader::log`].
pub trait Reader: Sync {
    /// What its records carry as their `reader`. It is stored, so it must never change.
    fn id(&self) -> &'static str;

    /// What people call the format, for the list of those that are known.
    fn title(&self) -> &'static str;

    /// Whether a JSON object is of this format. A file can hold many: in an array, or one a line.
    fn fits(&self, _object: &Value) -> bool {
        false
    }

    /// The records in an object that fits.
    fn read_object(&self, _object: &Value) -> Result<Vec<Record>> {
        Ok(Vec::new())
    }

    /// What an object that fits has besides its records, and a person should hear of.
    fn mentions(&self, _object: &Value) -> Vec<String> {
        Vec::new()
    }

    /// Keys that its results have and a log's JSON doesn't. They tell a damaged result from a log.
    /// A common word can go on with the start of its value, as `runs:[` does.
    fn marks(&self) -> &'static [&'static str] {
        &[]
    }

    /// A fresh reader for one file's lines, if the format is text.
    fn log(&self) -> Option<Box<dyn Log>> {
        None
    }

    /// Whether its log counts, errors included, only in a file that no other reader knows.
    fn is_last_resort(&self) -> bool {
        false
    }

    /// Whether its log only adds to what the others find, and so never displaces a last resort.
    fn is_addition(&self) -> bool {
        false
    }

    /// A last look at all that this reader found in one file's objects, for a format whose entries
    /// depend on each other.
    fn finish(&self, records: Vec<Record>) -> Vec<Record> {
        records
    }
}

const CHECK_THE_TOOL: &str = "Check the tool that wrote the file.";

/// Reads an object into the struct that describes its format.
pub fn typed<'a, T: Deserialize<'a>>(object: &'a Value) -> Result<T> {
    json::read(object)
        .map_err(|why| Error::new(format!("the result is malformed: {why}"), CHECK_THE_TOOL))
}

/// A list of samples. One that is no number is an error, since leaving it out would bend the mean.
pub fn samples(list: &Value, name: &str) -> Result<Vec<f64>> {
    let numbers = list
        .as_array()
        .and_then(|samples| samples.iter().map(lenient::number).collect());

    numbers.ok_or_else(|| {
        let cause = format!("'{name}' is not a list of finite numbers");
        Error::new(cause, CHECK_THE_TOOL)
    })
}

pub fn number(value: &Value, name: &str) -> Result<f64> {
    let cause = || format!("'{name}' is no finite number");
    lenient::number(value).ok_or_else(|| Error::new(cause(), CHECK_THE_TOOL))
}

/// A list's items. Any other value has none.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The error for a text that stands where a measurement belongs.
pub fn no_number(written: &str) -> Error {
    let cause = format!("the value '{}' is no finite number", written.trim());
    Error::new(cause, CHECK_THE_TOOL)
}
