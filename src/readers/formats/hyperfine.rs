//! `hyperfine --export-json`. Version 1 lists a command's `times`, and version 2 its
//! `measurements`.

use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::namesakes::number_namesakes;
use crate::readers::private::without_secrets;
use crate::readers::reader::{Reader, items, samples};
use crate::record::{Info, Record, lenient};
use crate::text::{members, plain};

const TOOL: &str = "hyperfine";

pub struct Hyperfine;

impl Reader for Hyperfine {
    fn id(&self) -> &'static str {
        TOOL
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn fits(&self, object: &Value) -> bool {
        let first = &object["results"][0];
        let has = |key: &str| first.get(key).is_some();

        has("command") && ["times", "mean", "measurements"].into_iter().any(has)
    }

    fn marks(&self) -> &'static [&'static str] {
        &["time_wall_clock"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let date = plain(&object["metadata"]["start_time"]);

        let mut records = Vec::new();
        for result in items(&object["results"]) {
            let in_context = |it| with_parameters(it, result).with_info(Info::Date, &date);
            records.extend(of_command(result)?.into_iter().map(in_context));
        }

        number_namesakes(&mut records);
        Ok(records)
    }
}

fn of_command(result: &Value) -> Result<Vec<Record>> {
    let test = result["name"].as_str().or(result["command"].as_str());
    let test = &without_secrets(test.unwrap_or_default());
    if let Some(why) = failure(result) {
        return Ok(vec![Record::failed_test(TOOL, test, &why)]);
    }

    let record = |metric, values: &Value, unit| -> Result<Record> {
        let record = Record::of_test(TOOL, test, metric, &samples(values, metric)?);
        Ok(record.measured_in(unit, Better::Lower))
    };
    let measured = |key| -> Value {
        let runs = items(&result["measurements"]);
        runs.map(|run| run[key]["value"].clone()).collect()
    };

    let times = match (&result["times"], result.get("measurements")) {
        (_, Some(_)) => measured("time_wall_clock"),
        (Value::Null, None) => vec![result["mean"].clone()].into(),
        (times, None) => times.clone(),
    };
    let mut records = vec![record("time", &times, "s")?];

    // Version 1 has a figure too, but it is the peak of all commands so far.
    let memory = measured("memory_peak_resident");
    if memory[0].is_number() {
        records.push(record("peak memory", &memory, "B")?);
    }
    Ok(records)
}

/// `--ignore-failure` times a command that fails, and failing early would pass for a gain.
fn failure(result: &Value) -> Option<String> {
    let of_runs = items(&result["measurements"]).filter_map(|run| run.get("exit_code"));
    let mut codes = items(&result["exit_codes"]).chain(of_runs);

    Some(
        match codes.find(|code| lenient::number(code) != Some(0.0))? {
            Value::Null => "it was ended by a signal".into(),
            code => format!("it exited with {code}"),
        },
    )
}

/// The environment is left out, since it can hold secrets.
fn with_parameters(record: Record, result: &Value) -> Record {
    members(&result["parameters"]).fold(record, |record, (name, value)| {
        let value = value.get("value").unwrap_or(value);

        // A parameter's name can be all that marks its value as a secret.
        let masked = without_secrets(&format!("{name}={}", plain(value)));
        let (_, value) = masked.split_once('=').unwrap_or_default();
        record.with_setting(&format!("parameter.{name}"), value)
    })
}
