use std::io::BufReader;

use serde_json::{Value, json};

use super::*;
use crate::Error;

/// A record for each value, in daily runs whose ids and commits count from `first`.
pub fn records(first: usize, values: &[f64]) -> Vec<Value> {
    let record = |(run, value): (usize, &f64)| {
        json!({
            "timestamp": 86_400 * run,
            "workflow_id": run,
            "head_sha": format!("{run:07}"),
            "model": { "name": "m", "backend": "c" },
            "metric": { "name": "time", "benchmark_values": [value] },
            "runners": [{ "name": "phone", "type": "Android 14" }],
        })
    };
    (first..).zip(values).map(record).collect()
}

/// The records with one member set in each. `path` is like `model.name`.
pub fn with(mut records: Vec<Value>, path: &str, value: impl Into<Value>) -> Vec<Value> {
    let value = value.into();
    for record in &mut records {
        let member = path.split('.').fold(record, |part, key| &mut part[key]);
        *member = value.clone();
    }
    records
}

pub fn dataset(records: &[Value]) -> Dataset {
    if records.is_empty() {
        return Dataset::default();
    }
    read(json!(records).to_string().as_bytes()).unwrap()
}

fn read(file: impl std::io::BufRead) -> Result<Dataset, Error> {
    let mut builder = DatasetBuilder::default();
    builder.read(file, &Provenance::default())?;
    Ok(builder.finish())
}

fn nested(levels: usize) -> String {
    "[".repeat(levels) + &"]".repeat(levels)
}

#[test]
fn streaming_reads_the_same_at_any_buffer_size_and_keeps_count_of_lines() {
    let unusual = with(records(4, &[2.0]), "workflow_id", "4");
    let all = [records(1, &[1.0; 3]), unusual, records(5, &[3.0; 3])].concat();
    let pretty = format!("{:#}", json!(with(all, "model.name", "é")));
    let too_deep = format!(r#"{pretty}{{"metric":{{"name":"x"}},"a":{}}}"#, nested(70));
    let last_line = pretty.lines().count();

    for size in (5..2000).step_by(37) {
        let read = |text: &str| read(BufReader::with_capacity(size, text.as_bytes()));

        let values = read(&pretty).unwrap().series[0].values();
        assert_eq!(values, [1.0, 1.0, 1.0, 2.0, 3.0, 3.0, 3.0]);

        let cause = read(&too_deep).unwrap_err().cause;
        let expected = format!("line {last_line}: the JSON is nested");
        assert!(cause.starts_with(&expected), "{cause}");
    }
}

#[test]
fn streaming_reads_the_same_however_the_lines_fall() {
    let values: Vec<f64> = (1..=3000).map(f64::from).collect();
    let mut all = records(1, &values);
    all[1500]["workflow_id"] = "1501".into();
    // It opens a line and reads as a record, but is part of one.
    let decoy = format!("{{\"x\":\n{},", records(9000, &[1.0])[0]);

    for start in ["{", &decoy] {
        let line = |record: &Value| record.to_string().replacen('{', start, 1) + "\n";
        let lines: String = all.iter().map(line).collect();
        assert_eq!(read(lines.as_bytes()).unwrap().series[0].values(), values);

        let error =
            read(format!("{lines}oops \"benchmark_values\": [1]}}}}").as_bytes()).unwrap_err();
        let last_line = lines.lines().count() + 1;
        assert!(error.cause.starts_with(&format!("line {last_line}:")));
    }
}

#[test]
fn a_streamed_record_may_hold_anything_else_up_to_the_limit_of_depth() {
    let read_twice = |depth: usize| {
        let other = r#""x":{"a":[true,-1,0.5,"\n",null],"name":"no"},"repo":null"#;
        let runners = r#""runners":[{"name":"a\u00e9"},{"name":"b"}]"#;
        let deep = nested(depth - 2);
        let metric = format!(r#""metric":{{"y":{deep},"name":"t","benchmark_values":[1,-4]}}"#);

        read(
            format!("{{{other},{runners},{metric}}}")
                .repeat(2)
                .as_bytes(),
        )
    };

    let series = &read_twice(64).unwrap().series[0];
    assert_eq!(
        [&series.key.device.machine, &series.key.metric],
        ["aé", "t"]
    );
    assert_eq!(series.values(), [-1.5]);
    assert!(read_twice(65).is_err());
}

#[test]
fn a_remembered_record_reads_as_it_would_alone() {
    let side = |name: &str| with(records(7, &[4.0, 5.0]), "benchmark.extra_info.side", name);
    let all = [
        records(1, &[1.0, 2.0, 3.0]),
        with(records(1, &[6.0, 7.0]), "metric.extra_info.unit", "s"),
        with(records(1, &[8.0, 9.0]), "job_id", 5),
        with(records(3, &[0.0, 0.0]), "metric.name", "FAILURE_REPORT"),
        side("base"),
        side("head"),
    ]
    .concat();

    let mut one_by_one = DatasetBuilder::default();
    for record in &all {
        let mut alone = DatasetBuilder::default();
        alone
            .read(record.to_string().as_bytes(), &Provenance::default())
            .unwrap();
        one_by_one.append(alone);
    }
    assert_eq!(one_by_one.finish(), dataset(&all));
}
