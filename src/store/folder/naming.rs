//! Where in the store a record goes: `RUN/ATTEMPT-CELL-HASH.json`.
//!
//! The hash is of the file's records. It keeps two files of one name apart, and shows damage.

use serde_json::json;

use crate::record::{Info, Record, Stamp};
use crate::text::{self, file_safe};
use crate::time;

/// Well under the 255 bytes that file systems allow for a name.
const MAX_NAME: usize = 120;
/// The length of the hash in a name.
const DIGITS: usize = 16;
/// Release 0.1.0 wrote a shorter hash, which left out the stamp.
const OLD_DIGITS: usize = 8;

/// The run's id, or else its day.
pub fn folder_of(stamp: &Stamp) -> String {
    match &stamp.run {
        Some(run) => safe(&run.to_string()),
        None => time::date(stamp.seconds().unwrap_or_default()),
    }
}

/// `RUN/ATTEMPT-CELL`, with any side and repeat. `source` stands in for a cell.
pub fn stem(record: &Record, source: &str) -> String {
    let attempt = record.stamp.attempt_number();
    let cell = match record.info(Info::CellId) {
        "" => source,
        cell => cell,
    };

    let mut name = format!("{attempt}-{cell}");
    for part in [Info::Side, Info::Repeat].map(|info| record.info(info)) {
        if !part.is_empty() {
            name += &format!("-{part}");
        }
    }

    format!("{}/{}", folder_of(&record.stamp), safe(&name))
}

/// One part of a path. Without dots, it can't lead out of the store.
fn safe(name: &str) -> String {
    let name = file_safe(name).replace('.', "_");
    name.chars().take(MAX_NAME).collect()
}

/// Under a run's id the time is left out, since it may be that of collecting.
pub fn content_hash<'a>(records: impl IntoIterator<Item = &'a Record>) -> String {
    let as_text = |record: &Record| {
        let mut record = record.clone();
        record.stamp.time.take_if(|_| record.stamp.run.is_some());
        json!(record).to_string()
    };

    let parts: Vec<String> = records.into_iter().map(as_text).collect();
    let parts: Vec<&str> = parts.iter().map(String::as_str).collect();
    format!("{:0DIGITS$x}", text::stable_hash(&parts))
}

/// The hash in a file's name, if it is named as a store's files are.
pub fn hash_in(name: &str) -> Option<&str> {
    let (_, hash) = name.strip_suffix(".json")?.rsplit_once('-')?;
    let is_hash =
        [DIGITS, OLD_DIGITS].contains(&hash.len()) && hash.chars().all(|c| c.is_ascii_hexdigit());

    is_hash.then_some(hash)
}

/// The name without its hash, if release 0.1.0 gave it.
pub fn old_stem_in(name: &str) -> Option<&str> {
    let (stem, _) = name.rsplit_once('-')?;
    (hash_in(name)?.len() == OLD_DIGITS).then_some(stem)
}
