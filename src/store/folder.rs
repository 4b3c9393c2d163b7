//! The store: a folder of plain v3 files, one for each run, attempt and listing or cell.

use crate::error::{Error, Result};
use crate::record::Record;
use crate::text::{self, file_safe, plain};

/// Stamped records by their path in the store, `RUN/ATTEMPT-NAME.json`. `name` serves those without a cell id.
pub fn files(records: Vec<Record>, name: &str) -> Result<Vec<(String, Vec<Record>)>> {
    let mut files: indexmap::IndexMap<String, Vec<Record>> = indexmap::IndexMap::new();
    for record in records {
        let [run, attempt, commit] =
            ["workflow_id", "run_attempt", "head_sha"].map(|key| plain(&record.0[key]));
        if run.is_empty() || commit.is_empty() {
            let next = "Outside GitHub Actions, pass --run-id and --commit.";
            return Err(Error::new(
                "Records need their run and commit to be stored",
                next,
            ));
        }
        let own = [
            record.info("cell_id"),
            record.info("side"),
            record.info("repeat"),
        ];
        let own = if own[0].is_empty() {
            name.into()
        } else {
            own.join("-").trim_end_matches('-').to_owned()
        };
        files
            .entry(format!(
                "{}/{}",
                safe(&run),
                safe(&format!("{attempt}-{own}"))
            ))
            .or_default()
            .push(record);
    }
    // The content's hash keeps two listings of one name apart, and leaves out the time, so a repeat finds its file.
    let named = |(path, records): (String, Vec<Record>)| {
        let content: Vec<String> = records
            .iter()
            .flat_map(|r| ["model", "metric", "runners"].map(|key| r.0[key].to_string()))
            .collect();
        let hash = text::stable_hash(&content.iter().map(String::as_str).collect::<Vec<_>>());
        (format!("{path}-{:08x}.json", hash >> 32), records)
    };
    Ok(files.into_iter().map(named).collect())
}

fn safe(name: &str) -> String {
    file_safe(name)
        .replace('.', "_")
        .chars()
        .take(120)
        .collect()
}
