//! The store: a folder of plain v3 files, one for each run, attempt and cell.

use indexmap::IndexMap;
use serde_json::json;

use crate::error::{Error, Result};
use crate::record::{Info, Record};
use crate::text::{self, file_safe};

/// Well under the 255 bytes that file systems allow for a name.
const MAX_NAME: usize = 120;

/// Stamped records by their path in the store, which is `RUN/ATTEMPT-CELL-HASH.json`.
///
/// `source` stands in for the cell of records that have none.
pub fn files(records: Vec<Record>, source: &str) -> Result<Vec<(String, Vec<Record>)>> {
    let mut by_stem: IndexMap<String, Vec<Record>> = IndexMap::new();
    for record in records {
        by_stem
            .entry(stem(&record, source)?)
            .or_default()
            .push(record);
    }

    let with_path = |(stem, records): (String, Vec<Record>)| {
        let path = format!("{stem}-{:08x}.json", content_hash(&records));
        (path, records)
    };
    Ok(by_stem.into_iter().map(with_path).collect())
}

/// `RUN/ATTEMPT-CELL`, where an A/B run's cell includes its side and repeat.
fn stem(record: &Record, source: &str) -> Result<String> {
    let stamp = &record.stamp;
    let (Some(run), Some(_)) = (stamp.run, &stamp.commit) else {
        return Err(Error::new(
            "Records need their run and commit to be stored",
            "Outside GitHub Actions, pass --run-id and --commit.",
        ));
    };

    let turn = [Info::CellId, Info::Side, Info::Repeat].map(|info| record.info(info));
    let turn = turn.join("-");
    let cell = match record.info(Info::CellId) {
        "" => source,
        _ => turn.trim_end_matches('-'),
    };

    let name = format!("{}-{cell}", stamp.attempt.unwrap_or(1));
    let name: String = file_safe(&name)
        .replace('.', "_")
        .chars()
        .take(MAX_NAME)
        .collect();
    Ok(format!("{run}/{name}"))
}

/// Keeps two files of one name apart. It leaves out the time, so that collecting the same results
/// again finds the file that is there.
fn content_hash(records: &[Record]) -> u32 {
    let parts: Vec<String> = records
        .iter()
        .flat_map(|record| {
            [
                json!(record.model),
                json!(record.metric),
                json!(record.runners),
            ]
        })
        .map(|part| part.to_string())
        .collect();
    let parts: Vec<&str> = parts.iter().map(String::as_str).collect();

    (text::stable_hash(&parts) >> 32) as u32
}
