//! Members of an unusual type, and things that a file has twice.

use std::io::Cursor;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{metrics, records, zip};
use crate::readers::farm::{App, Listing};
use crate::readers::{archive, read};
use crate::record::Stamp;
use crate::store::{Collected, Dataset, DatasetBuilder, Provenance, Stamps, Update};
use crate::{Error, Plan};

fn v3(member: &str, value: Value) -> Value {
    let mut record = json!({ "metric": { "name": "a", "benchmark_values": [1] } });
    record[member] = value;
    record
}

fn dataset(file: &str) -> Result<Dataset, Error> {
    let mut builder = DatasetBuilder::default();
    builder.read(file.as_bytes(), &Provenance::default())?;
    Ok(builder.finish())
}

fn points(file: &str) -> Vec<f64> {
    let series = &dataset(file).unwrap().series[0];
    series.points.iter().map(|point| point.value).collect()
}

#[test]
fn a_google_counter_can_have_any_name() {
    let names = "name run_type time_unit skipped skip_message error_occurred error_message";

    for name in names.split(' ') {
        let file = |value: Value| {
            let mut row = json!({ "run_name": "BM", "real_time": 5.0 });
            row[name] = value;
            json!({ "context": {}, "benchmarks": [null, row] }).to_string()
        };

        let found = records(&file(json!(3.0)));
        assert_eq!(metrics(&found), ["real_time", name]);
        assert_eq!(found[1].values(), [3.0]);
        assert_eq!(found[1].model.name, "BM");

        let with_null = read(file(Value::Null).as_bytes()).unwrap();
        assert_eq!(metrics(&with_null.records), ["real_time"]);
        assert!(with_null.caveats.mentions.is_empty());
    }
}

#[test]
fn ids_and_an_unclear_time_are_written_back_as_they_came() {
    for (member, value) in [
        ("job_id", json!("build-linux")),
        ("job_id", json!(-1)),
        ("workflow_id", json!("nightly")),
        ("workflow_id", json!("7")),
        ("run_attempt", json!("first")),
        ("timestamp", json!("Sat Dec 26 2026")),
    ] {
        let found = records(&v3(member, value.clone()).to_string());
        assert_eq!(json!(found[0])[member], value);
    }

    let in_milliseconds = v3("timestamp", json!(1_700_000_000_123_i64));
    let found = records(&in_milliseconds.to_string());
    assert_eq!(json!(found[0])["timestamp"], 1_700_000_000);
}

#[test]
fn a_run_with_a_name_is_stored_inside_the_store() {
    let mut record = v3("workflow_id", json!("../nightly"));
    record["head_sha"] = json!("abc");
    record["timestamp"] = json!("Sat Dec 26 2026");

    let collected = Collected {
        record: records(&record.to_string()).remove(0),
        file: "x.json".into(),
    };
    let stamps = Stamps {
        stated: Stamp::default(),
        of_job: Stamp::default(),
    };
    let update = Update::new(vec![collected], &stamps, "b", "x").unwrap();

    let files = update.changes(Vec::new()).to_write;
    assert_eq!(json!(files[0].1[0])["timestamp"], "Sat Dec 26 2026");
    assert!(files[0].0.starts_with("___nightly/1-x-"), "{}", files[0].0);
}

#[test]
fn jobs_are_told_apart_by_their_names() {
    let jobs = ["linux", "mac", "linux"].map(|job| v3("job_id", json!(job)));
    assert_eq!(points(&json!(jobs).to_string()), [1.0, 1.0]);
}

#[test]
fn a_run_that_has_no_place_in_the_order_names_its_member() {
    let usual = v3("workflow_id", json!(1));

    for member in ["timestamp", "workflow_id", "run_attempt"] {
        let odd = v3(member, json!("soon"));

        for file in [
            json!([odd]),
            json!([usual, odd]),
            json!([usual, usual, odd]),
        ] {
            let error = dataset(&file.to_string()).err().unwrap();
            assert!(error.cause.contains(&format!("{member} 'soon'")), "{error}");
        }
    }
}

#[test]
fn what_holds_no_measurement_can_be_of_any_type() {
    let runners = v3("runners", json!([{ "name": "a" }, null, "b"]));
    assert_eq!(records(&runners.to_string())[0].device(), "a");

    let jetpack = json!({ "context": { "build": {} }, "benchmarks": [
        null,
        { "name": "a", "params": [], "metrics": [], "sampledMetrics": [] },
        { "name": "b", "params": [], "metrics": { "timeNs": { "runs": [1, 2] } } },
    ] });
    assert_eq!(records(&jetpack.to_string())[0].values(), [1.0, 2.0]);

    let minibench = r#"{"metric":"x","actualValue":2,"deviceInfo":"d","benchmarkModel":"m"}"#;
    assert_eq!(records(minibench)[0].values(), [2.0]);
}

#[test]
fn a_listing_can_have_nulls_and_any_spelling_of_a_flag() {
    let flags = json!([true, "True", 1, false, "false", 0, null]);

    for (position, flag) in flags.as_array().unwrap().iter().enumerate() {
        let report = json!({ "name": "phone", "is_private_instance": flag });
        let file = json!({ "artifacts": [null], "job_reports": [null, report] }).to_string();

        let phones = Listing::read(file.as_bytes(), App::Android).unwrap().phones;
        assert_eq!(phones.len(), 1);
        assert_eq!(phones[0].is_private_instance, position < 3);
    }
}

#[test]
fn an_error_names_the_member_and_no_type_of_rust() {
    for name in [json!({}), json!([]), json!(true), json!(5)] {
        let file = json!({ "metric": { "name": name } }).to_string();
        let error = Error::from(read(file.as_bytes()).unwrap_err());
        assert!(error.cause.contains("in 'metric.name', "), "{error}");
        assert!(error.cause.ends_with("expected a string"), "{error}");
    }

    let error = Plan::from_json(r#"{"version":1,"cells":[7]}"#).unwrap_err();
    let cause = "in 'cells[0]', invalid type: integer `7`, expected an object";
    assert!(error.cause.ends_with(cause), "{error}");
}

#[test]
fn equal_lines_of_a_log_are_samples_but_equal_v3_records_count_once() {
    let line = |value| format!("Test Case 'A.b' measured [Time, s] average: 0, values: [{value}]");
    let log = [10, 10, 40].map(line).join("\n");
    assert_eq!(points(&log), [20.0]);
    assert_eq!(points(&json!(records(&log)).to_string()), [20.0]);

    let record = |value| json!({ "metric": { "name": "a", "benchmark_values": [value] } });
    assert_eq!(points(&[10, 10, 40].map(record).iter().join("\n")), [25.0]);
}

#[test]
fn every_file_of_one_name_in_a_zip_is_read() {
    let files = ["a.json", "x.png", "b.json", "y.png", "c.json"].map(|name| (name, &name[..1]));
    let mut bytes = zip(&files);

    // The writer refuses a repeated name, so the names are changed afterwards.
    for (name, first_letter) in [("b.json", b'a'), ("c.json", b'a'), ("y.png", b'x')] {
        for at in memchr::memmem::find_iter(&bytes, name).collect_vec() {
            bytes[at] = first_letter;
        }
    }

    let mut found = Vec::new();
    let is_wanted = |name: &str| name.ends_with(".json");
    let outcome = archive::each_file(Cursor::new(bytes), &is_wanted, &mut |name, file| {
        found.push(format!("{name} {}", std::io::read_to_string(file).unwrap()));
        Ok(())
    });

    assert_eq!(outcome, Ok(()));
    assert_eq!(found, ["a.json a", "a.json b", "a.json c"]);
}
