//! One of llama-bench's tests as a record, whichever way it was printed.

use std::collections::HashSet;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::catalog::{Args, Better};
use crate::error::Result;
use crate::readers::llama_settings::{READER, config, respelled};
use crate::readers::reader::{samples, typed};
use crate::record::{Info, MetricInfo, Record, lenient};
use crate::{text, time};

/// How the members start that describe the build or the outcome, and so are no settings.
const NOT_SETTINGS: [&str; 6] = [
    "build_",
    "model_size",
    "model_n_params",
    "avg_",
    "stddev_",
    "samples_",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct LlamaTest {
    #[serde(deserialize_with = "lenient::text")]
    build_commit: String,
    #[serde(deserialize_with = "lenient::text")]
    cpu_info: String,
    #[serde(deserialize_with = "lenient::text")]
    gpu_info: String,
    #[serde(deserialize_with = "lenient::text")]
    test_time: String,

    /// How many tokens were in the prompt, were generated, and were in the context before.
    n_prompt: Value,
    n_gen: Value,
    n_depth: Value,
    /// Tokens a second, for each repetition.
    samples_ts: Value,

    /// Members come and go between builds, so the settings are whatever else there is.
    #[serde(flatten)]
    other: Args,
}

/// From the members of llama-bench's JSON.
pub fn record(object: &Value) -> Result<Record> {
    let test: LlamaTest = typed(object)?;
    let values = samples(&test.samples_ts, "samples_ts")?;
    let settings = test.settings();

    let path = settings.get("model_filename").map(text::plain);
    let path = path.unwrap_or_default();
    let model = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let machine = format!("{}, {}", test.cpu_info, test.gpu_info);
    let date = time::parse(&test.test_time).map_or("", |_| &test.test_time);

    let record = Record::new(READER, model, &config(&settings), &test.name(), &values)
        .on(machine.trim_matches([',', ' ']), "")
        .measured_in("tokens/s", Better::Higher)
        .with_info(Info::BuildCommit, &test.build_commit)
        .with_info(Info::Date, date)
        .with_metric_info(MetricInfo::Settings, &Value::from(settings).to_string());
    Ok(record)
}

/// Each test has its own time, but those of one invocation are one run, and get one date.
pub fn dated_by_invocation(records: Vec<Record>) -> Vec<Record> {
    let invocations = invocations(records).into_iter();
    invocations.flat_map(with_first_date).collect()
}

impl LlamaTest {
    /// As llama-bench's own table has it: `pp512`, `tg128`, `pp64+tg16 @ d32`.
    fn name(&self) -> String {
        let part = |prefix: &str, tokens: &Value| {
            let tokens = lenient::number(tokens).filter(|&tokens| tokens > 0.0)?;
            Some(format!("{prefix}{tokens}"))
        };

        let stages = [part("pp", &self.n_prompt), part("tg", &self.n_gen)];
        let depth = part(" @ d", &self.n_depth).unwrap_or_default();
        stages.iter().flatten().join("+") + &depth
    }

    /// Sorted, because they end up in a series' name, which must not depend on the file's order.
    fn settings(&self) -> Args {
        let mut settings = self.other.clone();
        settings.retain(|key, _| !NOT_SETTINGS.iter().any(|start| key.starts_with(start)));
        settings.sort_keys();

        for (key, value) in &mut settings {
            *value = respelled(key, value);
        }
        settings
    }
}

/// Splits a file's tests where the build changes, or where a test comes again.
fn invocations(records: Vec<Record>) -> Vec<Vec<Record>> {
    let mut invocations: Vec<Vec<Record>> = Vec::new();
    let mut seen = HashSet::new();

    for record in records {
        let test = [
            &record.metric.name,
            record.metric_info(MetricInfo::Settings),
        ]
        .join(" ");
        let build = record.info(Info::BuildCommit);

        match invocations.last_mut() {
            Some(last) if last[0].info(Info::BuildCommit) == build && !seen.contains(&test) => {
                last.push(record);
            }
            _ => {
                seen = HashSet::new();
                invocations.push(vec![record]);
            }
        }
        seen.insert(test);
    }
    invocations
}

fn with_first_date(tests: Vec<Record>) -> impl Iterator<Item = Record> {
    let mut dates = tests.iter().map(|test| test.info(Info::Date));
    let first = dates.find(|date| !date.is_empty());
    let first = first.unwrap_or_default().to_owned();

    tests
        .into_iter()
        .map(move |test| test.with_info(Info::Date, &first))
}
