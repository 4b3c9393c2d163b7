//! Makes one record of a tool's repeated measurements.

use indexmap::IndexMap;
use serde_json::json;

use crate::record::Record;

/// Joins the samples of one file's records that say the same in all else. A dataset counts equal
/// records once, so a log's 10, 10 and 40 would otherwise have a mean of 25.
pub fn join_repeats(records: Vec<Record>) -> Vec<Record> {
    let mut joined: IndexMap<String, Record> = IndexMap::new();

    for (position, mut record) in records.into_iter().enumerate() {
        let can_join = record.is_from_a_tool() && record.has_values();
        let samples = std::mem::take(&mut record.metric.samples);
        let key = match can_join {
            true => json!(record).to_string(),
            false => position.to_string(),
        };

        let first = joined.entry(key).or_insert(record);
        first.metric.samples.extend(samples);
    }
    joined.into_values().collect()
}
