//! What a verdict must not depend on.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::support::*;
use crate::Catalog;
use crate::record::{Record, Stamp};
use crate::store::{Collected, Dataset, Stamps, Update};
use crate::testing::{SMALL, seeded};
use crate::verdict::{self, Compared, MetricRules, Verdict};

const RATES: [u32; 3] = [1, 4, 16];
const HISTORY_RUNS: usize = 20;

/// The records of a comparison, in milliseconds.
#[derive(Debug, Clone)]
struct Scenario {
    history: Vec<Value>,
    base: Vec<Value>,
    head: Vec<Value>,
}

/// Three workloads of one metric, each with a step of its own, and one to five runs a side.
fn scenario() -> impl Strategy<Value = Scenario> {
    let steps = prop::array::uniform3(0.6..1.6f64);

    (0..1000usize, steps, 1..=5usize).prop_map(|(seed, steps, runs)| {
        let mut scenario = Scenario {
            history: vec![],
            base: vec![],
            head: vec![],
        };
        for (rate, step) in RATES.into_iter().zip(steps) {
            let level = f64::from(rate);
            let values = noisy(
                seed + rate as usize,
                &[(HISTORY_RUNS + runs, level), (runs, level * step)],
            );
            let all = with(records(1, &values), "benchmark.extra_info.rate", rate);
            let mut all = with(all, "metric.extra_info.unit", "ms");

            scenario.head.extend(all.split_off(HISTORY_RUNS + runs));
            scenario.base.extend(all.split_off(HISTORY_RUNS));
            scenario.history.extend(all);
        }
        scenario
    })
}

/// What must stay the same of each series.
#[derive(Debug, PartialEq)]
struct Outcome {
    metric: String,
    verdict: Verdict,
    /// In millionths.
    change: Option<i64>,
}

impl Scenario {
    /// `read` turns each side's records into a dataset.
    fn outcomes(&self, read: impl Fn(&[Value]) -> Dataset) -> Vec<Outcome> {
        let catalog = Catalog::parse(SMALL).unwrap();
        let compared = Compared {
            base: Some(read(&self.base)),
            head: read(&self.head),
            history: read(&self.history),
        };
        let mut series =
            verdict::compare(&compared.prepare(&catalog, None), MetricRules::of(&catalog)).series;
        series.sort_by(|a, b| a.key.cmp(&b.key));

        let outcome = |judged: verdict::Judged| Outcome {
            metric: judged.key.metric,
            verdict: judged.verdict,
            change: judged.change.map(|change| (change * 1e6).round() as i64),
        };
        series.into_iter().map(outcome).collect()
    }
}

/// A choice for each record of a side.
fn choices(of: usize) -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..of, RATES.len() * HISTORY_RUNS)
}

fn in_unit(record: &Value, choice: usize) -> Value {
    let (unit, per_ms) = [("ms", 1.0), ("us", 1e3), ("s", 1e-3), ("ns", 1e6)][choice];
    let mut record = record.clone();
    let metric = &mut record["metric"];

    metric["benchmark_values"] = json!([metric["benchmark_values"][0].as_f64().unwrap() * per_ms]);
    metric["extra_info"]["unit"] = unit.into();
    record
}

fn through_a_store(records: &[Value]) -> Dataset {
    let collect = |record| Collected {
        record: Record::from_json(record).unwrap(),
        file: "results.json".into(),
    };
    let stamps = Stamps {
        stated: Stamp::default(),
        of_job: Stamp::default(),
    };

    let update = Update::new(
        records.iter().map(collect).collect(),
        &stamps,
        "b",
        "results",
    );
    let files = update.unwrap().changes(Vec::new()).to_write.into_iter();
    read_files(files.map(|(path, records)| (path, json!(records))))
}

fn through_a_bundle(records: &[Value]) -> Dataset {
    let bundle: Vec<Value> = serde_json::from_str(&dataset(records).bundle()).unwrap();
    dataset(&bundle)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_record_may_have_its_own_unit(scenario in scenario(), units in choices(4)) {
        let converted = scenario.outcomes(|records| {
            let each = records.iter().zip(&units).map(|(record, &unit)| in_unit(record, unit));
            dataset(&each.collect::<Vec<_>>())
        });

        prop_assert_eq!(converted, scenario.outcomes(dataset));
    }

    #[test]
    fn dated_records_may_be_in_any_files(scenario in scenario(), homes in choices(7)) {
        let scattered = scenario.outcomes(|records| {
            let mut files = indexmap::IndexMap::<String, Vec<&Value>>::new();
            for (record, home) in records.iter().rev().zip(&homes) {
                files.entry(format!("{home}.json")).or_default().push(record);
            }
            read_files(files.into_iter().map(|(name, records)| (name, json!(records))))
        });

        prop_assert_eq!(scattered, scenario.outcomes(dataset));
    }

    #[test]
    fn a_store_or_a_bundle_changes_nothing(scenario in scenario()) {
        let direct = scenario.outcomes(dataset);

        prop_assert_eq!(direct.len(), RATES.len());
        prop_assert_eq!(&scenario.outcomes(through_a_store), &direct);
        prop_assert_eq!(&scenario.outcomes(through_a_bundle), &direct);
    }

    #[test]
    fn swapping_the_sides_swaps_regressed_and_improved(scenario in scenario()) {
        let alarms = |base: &[Value], head: &[Value], wanted: Verdict| {
            let sides = Scenario { history: vec![], base: base.into(), head: head.into() };
            let outcomes = sides.outcomes(dataset);
            outcomes.iter().map(|outcome| outcome.verdict == wanted).collect::<Vec<_>>()
        };
        let Scenario { base, head, .. } = &scenario;

        for (one, other) in [(base, head), (head, base)] {
            let swapped = alarms(other, one, Verdict::Improved);
            prop_assert_eq!(alarms(one, other, Verdict::Regressed), swapped);
        }
    }
}
