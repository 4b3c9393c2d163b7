//! What each tool's reader makes of that tool's variety.

use serde_json::{Value, json};

use crate::readers::read;
use crate::record::{Info, MetricInfo, Record};
use crate::store::tests::dataset;
use crate::time;

fn records(file: &Value) -> Vec<Record> {
    read(file.to_string().as_bytes()).unwrap().records
}

fn each<'a, T>(records: &'a [Record], part: impl Fn(&'a Record) -> T) -> Vec<T> {
    records.iter().map(part).collect()
}

/// A llama-bench test with these members besides.
fn llama(members: Value) -> Value {
    let mut test = json!({ "build_commit": "a", "n_prompt": 512, "samples_ts": [1] });
    for (key, value) in crate::text::members(&members) {
        test[key] = value.clone();
    }
    test
}

fn google(context: Value) -> Record {
    let row = json!({ "name": "f", "real_time": 1 });
    records(&json!({ "context": context, "benchmarks": [row] })).remove(0)
}

#[test]
fn google_benchmark_tells_its_date_and_program() {
    let dates = [
        "2026-03-17T19:40:25+01:00",
        "2026-03-17 18:40:25",
        "2026/03/17-18:40:25",
        "03/17/26 18:40:25",
    ];
    for date in dates {
        let record = google(json!({ "date": date }));
        let expected = time::parse("2026-03-17T18:40:25Z");

        assert_eq!(time::parse(record.info(Info::Date)), expected, "{date}");
        assert_eq!(record.stamp.time, None);
    }
    assert_eq!(google(json!({ "date": "soon" })).info(Info::Date), "");

    for executable in ["sort.v2", "./out/sort.v2", r"C:\out\sort.v2.EXE"] {
        let record = google(json!({ "executable": executable }));
        assert_eq!(record.info(Info::Program), "sort.v2");
    }
}

#[test]
fn an_aggregate_stands_in_only_where_there_are_no_repetitions() {
    let aggregate = |test: &str, kind: &str, time: f64| {
        json!({
            "name": format!("{test}_{kind}"), "run_name": test, "run_type": "aggregate",
            "aggregate_name": kind, "repetitions": 3, "real_time": time,
        })
    };
    let rows = json!([
        { "name": "a_mean", "run_type": "iteration", "real_time": 1 },
        aggregate("a_mean", "mean", 9.0),
        aggregate("b", "median", 9.0),
        aggregate("b", "mean", 2.0),
        aggregate("c", "stddev", 9.0),
        aggregate("c", "median", 3.0),
        aggregate("d", "BigO", 9.0),
        aggregate("d", "RMS", 9.0),
        { "name": "old_mean", "real_time": 4 },
        { "name": "old_stddev", "real_time": 9 },
        { "name": "wide", "skipped": true, "skip_message": "no AVX", "real_time": 0 },
    ]);
    let found = records(&json!({ "context": {}, "benchmarks": rows }));

    assert_eq!(each(&found, |r| &r.model.name), ["a_mean", "b", "c", "old"]);
    assert_eq!(each(&found, Record::values), [[1.0], [2.0], [3.0], [4.0]]);
}

#[test]
fn a_benchmark_without_a_result_is_mentioned() {
    let rows = json!([
        { "name": "wide", "skipped": true, "skip_message": "no AVX", "real_time": 0 },
        { "name": "odd_cv", "real_time": 1 },
        { "name": "lost", "real_time": "1.5", "rate": null, "label": "7" },
        { "name": "fit_BigO", "real_coefficient": 1 },
    ]);
    let file = json!({ "context": {}, "benchmarks": rows }).to_string();
    let results = read(file.as_bytes()).unwrap();

    let mention = "results are missing for 3 benchmarks: wide (skipped: no AVX), \
        odd (no mean or median), lost (rate is no finite number)";
    assert_eq!(results.caveats.mentions, [mention]);
    assert_eq!(each(&results.records, Record::values), [[1.5]]);
}

#[test]
fn frames_give_the_files_own_percentiles_or_else_those_of_the_samples() {
    let frames = |metric: Value| {
        let test = json!({ "name": "f", "sampledMetrics": { "frameOverrunMs": metric } });
        let found = records(&json!({ "context": { "build": {} }, "benchmarks": [test] }));
        each(&found, Record::values).concat()
    };

    assert_eq!(
        frames(json!({ "runs": [[100, -100], [0]] })),
        [0.0, 80.0, 98.0]
    );
    assert_eq!(frames(json!({ "P90": 7, "runs": [[5]] })), [5.0, 7.0, 5.0]);
    assert_eq!(
        frames(json!({ "P50": 1, "P90": 2, "P95": 3, "P99": 4 })),
        [1.0, 2.0, 4.0]
    );
}

#[test]
fn frames_that_the_first_release_stored_join_the_percentiles() {
    let stored = |run: u32, metric: &str, values: Value| {
        json!({
            "workflow_id": run,
            "benchmark": { "extra_info": { "reader": "jetpack" } },
            "metric": { "name": metric, "benchmark_values": values },
        })
    };
    let old = [1, 2, 3].map(|run| stored(run, "C.f frameOverrunMs", json!([100, -100, 0])));
    let new = [stored(4, "C.f frameOverrunMs P90", json!([81]))];

    let series = dataset(&[&old[..], &new].concat()).series;
    assert_eq!(series.len(), 3);
    assert_eq!(series[1].key.metric, "C.f frameOverrunMs P90");
    assert_eq!(series[1].values(), [80.0, 80.0, 80.0, 81.0]);
}

#[test]
fn google_benchmarks_own_rates_have_units() {
    let row = json!({ "name": "f", "bytes_per_second": 1, "items_per_second": 2 });
    let found = records(&json!({ "context": {}, "benchmarks": [row] }));

    let units = each(&found, |record| record.metric_info(MetricInfo::Unit));
    assert_eq!(units, ["B/s", "items/s"]);
}

#[test]
fn the_tests_of_one_llama_bench_invocation_share_a_date() {
    let at = |day: u32, build: &str, threads: u32| {
        let time = format!("2026-03-0{day}");
        llama(json!({ "test_time": time, "build_commit": build, "n_threads": threads }))
    };
    let file = [
        (1, "a", 1),
        (2, "a", 2),
        (3, "a", 1),
        (4, "a", 2),
        (5, "b", 4),
    ];
    let found = records(&json!(
        file.map(|(day, build, threads)| at(day, build, threads))
    ));

    let days = each(&found, |record| &record.info(Info::Date)[9..]);
    assert_eq!(days, ["1", "1", "3", "3", "5"]);
}

#[test]
fn a_settings_spelling_and_a_moved_default_make_no_other_series() {
    let builds = [
        json!({ "n_threads": 4, "use_mmap": false, "tensor_split": "0.00", "flash_attn": false }),
        json!({ "n_threads": 4.0, "use_mmap": 0, "tensor_split": 0, "n_gpu_layers": 99 }),
        json!({ "n_threads": "4", "use_mmap": "0", "no_op_offload": false, "flash_attn": 0.0 }),
        json!({
            "build_commit": "b", "n_threads": 4, "use_mmap": false,
            "n_gpu_layers": -1, "flash_attn": -1, "load_mode": "auto",
        }),
    ];

    for record in records(&json!(builds.map(llama))) {
        assert_eq!(record.model.config, "n_threads=4 use_mmap=false");
        assert_eq!(record.metric.name, "pp512");
    }
}

#[test]
fn two_defaults_in_one_build_stay_apart() {
    let sweep = [0, -1, 1].map(|value| llama(json!({ "flash_attn": value })));
    let found = records(&json!(sweep));

    let expected = ["pp512 flash_attn=false", "pp512 flash_attn=-1", "pp512"];
    assert_eq!(each(&found, |record| &record.metric.name), expected);
    assert_eq!(found[2].model.config, "flash_attn=true");
}
