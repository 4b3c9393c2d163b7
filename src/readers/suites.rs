//! A suite is github-action-benchmark's name for one workflow's benchmarks. Several suites can have
//! tests of one name, as when each runs on another system.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::record::{Record, SUITE_SETTING};
use crate::text::some_of;

/// How many suites an error names.
const MOST_NAMED: usize = 12;

/// Makes a file's new results those of the suite. Of a history, it keeps only that suite.
pub fn in_suite(mut records: Vec<Record>, suite: &str) -> Result<Vec<Record>> {
    let imported = records.iter().filter(|record| record.is_imported());
    let suites = imported.map(|it| it.setting(SUITE_SETTING)).unique();
    let suites = suites.collect_vec();

    if !suites.is_empty() && !suites.contains(&suite) {
        return Err(Error::new(
            format!("the history has no suite '{suite}'"),
            format!("Choose from: {}.", some_of(suites, MOST_NAMED)),
        ));
    }

    records.retain(|record| !record.is_imported() || record.setting(SUITE_SETTING) == suite);
    let mark = |record: Record| record.with_setting(SUITE_SETTING, suite);
    Ok(records.into_iter().map(mark).collect())
}
