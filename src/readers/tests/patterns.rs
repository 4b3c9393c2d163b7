//! Metrics that the catalog finds by a pattern.

use itertools::Itertools;
use proptest::prelude::*;

use super::runtimes::settings_of;
use super::{EXAMPLES, metrics};
use crate::catalog::Pattern;
use crate::readers::{FileResults, read_printed, read_with};
use crate::record::{MetricInfo, Record};
use crate::testing::{mutations, seeded};
use crate::{Catalog, Error};

const CATALOG: &str = r"
version = 1
metrics.step.pattern = 'batch (?<batch>\d+) took (\S+) (?<unit>\w+)'
metrics.'loss'.pattern = 'loss ([\d.,]+)'
";
const LOG: &str = "batch 1 took 5 ms, loss 0.5.\nbatch 1 took 7 ms\nbatch 8 took 1.5e1 ms\n";

fn patterns() -> Vec<Pattern> {
    Catalog::parse(CATALOG).unwrap().patterns()
}

fn found(log: &str) -> Result<FileResults, Error> {
    Ok(read_with(log.as_bytes(), &patterns())?)
}

#[test]
fn matches_are_samples_and_named_groups_are_settings() {
    let records = found(LOG).unwrap().records;

    let values = records.iter().map(Record::values).collect_vec();
    assert_eq!(metrics(&records), ["step", "loss", "step"]);
    assert_eq!(values, [vec![5.0, 7.0], vec![0.5], vec![15.0]]);
    assert_eq!(records[0].metric_info(MetricInfo::Unit), "ms");
    assert!(settings_of(&records[2]).contains("batch=8"));
}

#[test]
fn patterns_add_to_a_known_format() {
    let log = format!("{}loss 2\n", EXAMPLES["executorch-llm.log"]);
    let records = found(&log).unwrap().records;

    assert!(metrics(&records).contains(&"decode") && metrics(&records).contains(&"loss"));
}

#[test]
fn a_value_in_doubt_is_refused_or_mentioned() {
    let cause = |log| found(log).unwrap_err().cause;

    assert_eq!(
        cause("\nbatch 1 took nan ms\n"),
        "line 2, by the pattern of 'step': 'nan' is no number"
    );
    assert!(cause("loss 1,234\n").contains("can be 1234 or 1.234"));
    assert!(found("loss 1").unwrap().caveats.mentions[0].contains("may be cut"));
    assert_eq!(read_printed(&b"no match\n"[..], &patterns()), Ok(None));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_log_gives_finite_values_or_an_error(log in mutations(&[LOG])) {
        for record in read_with(&log[..], &patterns()).map_or(Vec::new(), |it| it.records) {
            prop_assert!(record.values().iter().all(|value| value.is_finite()));
        }
    }
}
