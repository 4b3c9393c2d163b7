//! Bencher Metric Format: `{"sort": {"latency": {"value": 88.0}}}`.
//!
//! Its version 1 has a list for each benchmark, whose entries hold the same under `measures`.

use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::reader::{Reader, items};
use crate::record::{Record, lenient};
use crate::text::{members, plain};

const TOOL: &str = "Bencher";

/// The measures that Bencher defines. The file gives no unit for any.
const MEASURES: [(&str, &str, Better); 4] = [
    ("latency", "ns", Better::Lower),
    ("throughput", "ops/s", Better::Higher),
    ("build-time", "s", Better::Lower),
    ("file-size", "B", Better::Lower),
];

pub struct Bmf;

impl Reader for Bmf {
    fn id(&self) -> &'static str {
        "bmf"
    }

    fn title(&self) -> &'static str {
        "Bencher Metric Format"
    }

    /// It has no key of its own, so the whole object must have its shape.
    fn fits(&self, object: &Value) -> bool {
        let all_measures = || {
            let all = members(object).flat_map(|(_, benchmark)| variants(benchmark));
            all.map(|(measures, _)| measures)
        };
        let are_measures = |measures: &Value| {
            measures.is_object() && members(measures).all(|(_, it)| is_measure(it))
        };

        all_measures().all(are_measures) && all_measures().flat_map(members).next().is_some()
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let mut records = Vec::new();

        for (test, benchmark) in members(object) {
            for (measures, parameters) in variants(benchmark) {
                for (measure, figures) in members(measures) {
                    let value = lenient::number(&figures["value"]).unwrap_or(f64::NAN);
                    let record = record(test, measure, value);
                    records.push(record.with_setting("parameters", &plain(parameters)));
                }
            }
        }
        Ok(records)
    }
}

fn is_measure(figures: &Value) -> bool {
    let is_figure =
        |(_, figure): (_, &Value)| figure.is_null() || lenient::number(figure).is_some();
    figures.get("value").is_some() && members(figures).all(is_figure)
}

/// The measures and the parameters of each.
fn variants(benchmark: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    let listed = items(benchmark).map(|entry| (&entry["measures"], &entry["parameters"]));
    listed.chain((!benchmark.is_array()).then_some((benchmark, &Value::Null)))
}

/// A measure goes by its slug or by its name, as in `File Size`.
fn record(test: &str, measure: &str, value: f64) -> Record {
    let slug = measure.to_lowercase().replace(' ', "-");

    match MEASURES.iter().find(|(known, ..)| *known == slug) {
        Some(&(_, unit, better)) => {
            Record::of_test(TOOL, test, &slug, &[value]).measured_in(unit, better)
        }
        None => Record::of_test(TOOL, test, measure, &[value]),
    }
}
