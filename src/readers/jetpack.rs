//! Jetpack's micro and macro benchmarks. The runs are samples; minimum, median and percentiles are not.

use serde_json::Value;

use super::content::samples;
use crate::error::Result;
use crate::record::string;
use crate::record::{Record, direction};
use crate::text::{self, plain};

/// A metric's name ends in its unit.
const UNITS: [(&str, &str); 6] = [
    ("Ns", "ns"),
    ("Us", "us"),
    ("Ms", "ms"),
    ("Kb", "kB"),
    ("Mb", "MB"),
    ("Count", "count"),
];

pub fn fits(object: &Value) -> bool {
    object["benchmarks"].is_array()
        && (object["context"]["build"].is_object()
            || object["benchmarks"][0]["metrics"].is_object())
}

pub fn read(object: &Value) -> Result<Vec<Record>> {
    let build = &object["context"]["build"];
    let os = match plain(&build["version"]["sdk"]).as_str() {
        "" => String::new(),
        level => format!("Android API {level}"),
    };
    let mut records = Vec::new();
    for benchmark in object["benchmarks"].as_array().into_iter().flatten() {
        let (class, name) = (string(&benchmark["className"]), string(&benchmark["name"]));
        let mut test = format!("{class}.{name}").trim_start_matches('.').to_owned();
        // JUnit puts parameters in the name. Other runners leave them to `params`.
        if let Some(params) = benchmark["params"]
            .as_object()
            .filter(|params| !params.is_empty() && !name.contains('['))
        {
            test += &format!("[{}]", text::settings(params));
        }
        for (metric, result) in ["metrics", "sampledMetrics"]
            .iter()
            .filter_map(|key| benchmark[key].as_object())
            .flatten()
        {
            // A sampled metric has a list of samples for each iteration.
            let values = match result["runs"]
                .as_array()
                .filter(|runs| runs.iter().all(Value::is_array))
            {
                Some(runs) => runs
                    .iter()
                    .map(|run| samples(run, metric))
                    .collect::<Result<Vec<_>>>()?
                    .concat(),
                None => samples(&result["runs"], metric)?,
            };
            let unit = UNITS
                .iter()
                .find(|unit| metric.ends_with(unit.0))
                .map_or("", |unit| unit.1);
            let record = Record::new("Jetpack Benchmark", &test, "", metric, &values)
                .on(string(&build["model"]), &os);
            records.push(
                record
                    .measured_in(unit, direction(metric))
                    .with_detail("subject", &test),
            );
        }
    }
    Ok(records)
}
