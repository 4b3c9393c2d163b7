//! JMH's `-rf json`, which has one object for each benchmark, mode and choice of parameters.

use itertools::Itertools;
use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::reader::{Reader, items, number, samples};
use crate::record::Record;
use crate::text::{self, members, plain};

const TOOL: &str = "JMH";

/// What `-prof gc` calls the bytes of one operation. Older versions put a dot before it.
const ALLOCATED: &str = "gc.alloc.rate.norm";

pub struct Jmh;

impl Reader for Jmh {
    fn id(&self) -> &'static str {
        "jmh"
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn fits(&self, object: &Value) -> bool {
        object["primaryMetric"].is_object() && object["benchmark"].is_string()
    }

    fn marks(&self) -> &'static [&'static str] {
        &["primaryMetric"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let test = test_name(&plain(&object["benchmark"]), &object["params"]);
        let primary = &object["primaryMetric"];
        let unit = plain(&primary["scoreUnit"]);
        let mut records = vec![record(&test, &values(primary)?, &unit)];

        let mut secondary = members(&object["secondaryMetrics"]);
        if let Some((_, metric)) = secondary.find(|(name, _)| name.ends_with(ALLOCATED))
            && let Ok(bytes) = values(metric)
        {
            let memory = Record::of_test(TOOL, &test, "memory", &bytes);
            records.push(memory.measured_in("B/op", Better::Lower));
        }

        let with_settings = |record: Record| {
            record
                .with_setting("jmh_mode", &plain(&object["mode"]))
                .with_setting("threads", &plain(&object["threads"]))
                .with_setting("jdk", &plain(&object["jdkVersion"]))
        };
        Ok(records.into_iter().map(with_settings).collect())
    }
}

/// `Sort.run size=10`.
pub fn test_name(benchmark: &str, parameters: &Value) -> String {
    let parameters = text::settings(members(parameters).sorted_by_key(|(name, _)| *name));
    format!("{benchmark} {parameters}").trim_end().into()
}

/// The mode `thrpt` gives operations in a time, and the others the time of an operation.
pub fn record(test: &str, values: &[f64], unit: &str) -> Record {
    let (metric, better) = match unit.starts_with("ops/") {
        true => ("throughput", Better::Higher),
        false => ("time", Better::Lower),
    };
    Record::of_test(TOOL, test, metric, values).measured_in(unit, better)
}

/// The iterations of all forks. The mode `sample` has a histogram in their place.
fn values(metric: &Value) -> Result<Vec<f64>> {
    let forks = items(&metric["rawData"]).map(|fork| samples(fork, "rawData"));
    let iterations: Vec<f64> = forks.flatten_ok().try_collect()?;

    match iterations.is_empty() {
        true => Ok(vec![number(&metric["score"], "score")?]),
        false => Ok(iterations),
    }
}
