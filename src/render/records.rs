//! Records as a v3 file.

use itertools::Itertools;

use super::escape::compact_json;
use crate::record::Record;

/// An array with a record a line, which reads well in a diff.
pub fn records_json(records: &[Record]) -> String {
    format!("[\n{}\n]\n", records.iter().map(compact_json).join(",\n"))
}
