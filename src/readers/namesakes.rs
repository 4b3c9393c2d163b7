//! Keeps apart the tests that a tool reports under one name, which would else be averaged.

use std::collections::HashMap;

use itertools::Itertools;

use crate::record::{MetricInfo, Record};

/// Calls the second test of a name `NAME #2`, in the results of one run.
pub fn number_namesakes(records: &mut [Record]) {
    let mut sightings = HashMap::new();

    for record in records {
        let number = sightings.entry(identity(record)).or_insert(0);
        *number += 1;

        // Custom JSON has its names as metrics.
        if *number > 1 && record.model.name.is_empty() {
            record.metric.name += &format!(" #{number}");
        } else if *number > 1 {
            let test = format!("{} #{number}", record.model.name);
            record.model.name.clone_from(&test);
            *record = std::mem::take(record).with_metric_info(MetricInfo::Subject, &test);
        }
    }
}

/// The same for a log, which can hold several runs. It does if its whole list of tests repeats.
pub fn number_namesakes_in_log(records: &mut [Record]) {
    let tests = records.iter().map(identity).collect_vec();
    let is_a_run = |&length: &usize| {
        tests.len().is_multiple_of(length) && tests[length..] == tests[..tests.len() - length]
    };

    if let Some(length) = (1..=tests.len()).find(is_a_run) {
        records.chunks_mut(length).for_each(number_namesakes);
    }
}

fn identity(record: &Record) -> String {
    let settings = record.benchmark.extra_info.values();
    let names = [&record.model.name, &record.metric.name];

    names.into_iter().chain(settings).join("\n")
}
