//! What the examples' snapshots don't show of the general benchmark tools.

use itertools::Itertools;
use serde_json::json;

use super::{EXAMPLES, records};
use crate::readers::{read, read_printed};
use crate::record::Info;
use crate::store::{DatasetBuilder, Provenance};
use crate::verdict::prepare_history;
use crate::{Catalog, Error};

fn tests_and_values(file: &str) -> String {
    let records = records(file).into_iter();
    let mut shown = records.map(|it| format!("{}={:?}", it.model.name, it.values()));
    shown.join(" ")
}

#[test]
fn no_record_names_a_person_or_a_home_folder() {
    for (name, file) in EXAMPLES.iter() {
        let written = json!(records(file)).to_string();
        assert!(!written.contains("someone"), "{name}: {written}");
    }
}

#[test]
fn failed_tests_and_other_lookalikes_are_no_results() {
    let outputs = [
        "running 1 test\ntest sorts ... FAILED\n\ntest result: FAILED. 0 passed\n",
        "--- FAIL: TestSort (0.00s)\nFAIL\nFAIL\texample.com/sort\t0.1s\n",
        r#"{"outputs": {"address": {"value": "a"}}}"#,
        "sort.cpp:20: FAILED:\n  REQUIRE( is_sorted )\n",
        "Benchmarking took 5 10 ns\nBenchmark 1: sort\n  Time (mean ± σ): 1.0 ms ± 0.1 ms\n",
    ];

    for output in outputs {
        assert_eq!(read_printed(output.as_bytes(), &[]), Ok(None), "{output}");
    }
}

#[test]
fn a_log_that_stops_in_a_result_is_cut() {
    let catch2 = &EXAMPLES["catch2.txt"];
    let logs = [
        "test a ... bench: 5 ns/iter (+/- 1)\ntest b ... bench: 1,2",
        "a time:   [1 ns 2 ns 3 ns]\nb time:   [1 ns 2",
        "a time:   [1 ns 2 ns 3 ns]\nBenchmarking b: Warming up for 3.0 s\n",
        "BenchmarkA-2 \t 10\t 5 ns/op\nBenchmarkB-2 \t 10\t 12",
        &catch2[..catch2.find("1.5 s").unwrap()],
    ];

    for log in logs {
        let results = read(log.as_bytes()).unwrap();
        assert_eq!(results.records.len(), 1, "{log}");
        assert!(results.caveats.cut.is_some(), "{log}");
    }
}

#[test]
fn a_name_that_comes_again_is_a_sample_only_if_the_whole_run_does() {
    let log = |names: &str| {
        let line = |(at, name)| format!("test {name} ... bench: {at} ns/iter (+/- 0)\n");
        tests_and_values(&names.chars().enumerate().map(line).join(""))
    };

    assert_eq!(log("abab"), "a=[0.0, 2.0] b=[1.0, 3.0]");
    assert_eq!(log("aba"), "a=[0.0] b=[1.0] a #2=[2.0]");
}

#[test]
fn a_benchmark_of_catch2_that_comes_again_is_a_sample_only_in_another_run() {
    let rule = "-".repeat(40);
    let table = |mean| {
        format!(
            "benchmark name  samples  iterations  mean\n{rule}\nfill  3  9  {mean} ns\n{rule}\n"
        )
    };
    let run = [
        table(1),
        rule.replace('-', "="),
        table(50),
        "test cases: 1 | 1 passed\n".into(),
    ]
    .join("\n");

    assert_eq!(tests_and_values(&run), "fill=[1.0] fill #2=[50.0]");
    assert_eq!(
        tests_and_values(&run.repeat(2)),
        "fill=[1.0, 1.0] fill #2=[50.0, 50.0]"
    );
}

#[test]
fn a_number_at_the_end_of_a_go_name_is_the_processors_only_where_that_is_clear() {
    let tests = |names: &str| {
        let line = |name| format!("Benchmark{name} 10 5 ns/op\n");
        let records = records(&names.split(' ').map(line).join(""));
        let mut shown = (records.iter()).map(|it| [&it.model.name, it.setting("procs")].join(" "));
        shown.join(", ").replace("Benchmark", "")
    };

    assert_eq!(tests("A/x-4 A/y-4"), "A/x 4, A/y 4");
    assert_eq!(tests("A/n-8 A/n-64"), "A/n-8 1, A/n-64 1");
    assert_eq!(tests("A A-2 B/x B/x-2"), "A 1, A 2, B/x 1, B/x 2");
}

#[test]
fn what_a_go_benchmark_prints_without_a_line_end_hides_no_result() {
    let lines = [
        "BenchmarkA-2 \tn=1000     1000\t 91.5 ns/op",
        ".BenchmarkA-2 \t.      20\t 91.5 ns/op",
        "n=1 BenchmarkA-2 \tready\n...100000000\t 91.5 ns/op",
    ];

    for line in lines {
        let log = format!("pkg: example.com/a\n{line}\n");
        assert_eq!(tests_and_values(&log), "BenchmarkA=[91.5]", "{line}");
    }
}

#[test]
fn go_gives_the_same_as_events_and_fails_on_a_panic() {
    let log = &EXAMPLES["go.txt"];
    let event = |part| format!("{}\n", json!({ "Action": "output", "Output": part }));
    let events = log.split_inclusive(['\t', '\n']).map(event).join("");
    assert_eq!(records(&events), records(log));

    let panic = "BenchmarkA 10 5 ns/op\npanic: no list\nFAIL\texample.com/sort\t0.1s\n";
    assert_eq!(records(panic)[1].failure_cause(), "example.com/sort: FAIL");
}

#[test]
fn a_google_table_is_read_in_a_comment_but_not_beside_its_json() {
    let table = "// Benchmark Time(ns) CPU(ns) Iterations\n// sort/8 30 20 1000\n";
    assert_eq!(tests_and_values(table), "sort/8=[30.0] sort/8=[20.0]");

    let json = &EXAMPLES["google.json"];
    assert_eq!(records(&format!("{table}{json}")), records(json));
}

#[test]
fn a_google_test_may_be_named_like_an_aggregate() {
    let tests = |rows: &[(&str, u32, u32)]| {
        let line = |(name, time, count): &_| format!("BM_{name} {time} ns {time} ns {count}\n");
        let records = records(&rows.iter().map(line).join(""));
        records.iter().map(|it| &it.model.name).dedup().join(" ")
    };

    let lookalikes = [("mean", 9, 5), ("a_median", 9, 900), ("a_RMS", 9, 5)];
    assert_eq!(tests(&lookalikes), "BM_mean BM_a_median BM_a_RMS");
    assert_eq!(tests(&[("a_mean", 9, 900), ("a_stddev", 8, 0)]), "BM_a");

    let own = [
        ("a", 9, 900),
        ("a_mean", 9, 2),
        ("a_stddev", 1, 2),
        ("a_max", 9, 2),
    ];
    assert_eq!(tests(&own), "BM_a");
}

#[test]
fn a_table_and_the_json_of_one_run_count_once() {
    let values = |preamble: &str| {
        let json = r#"{"context": {"date": "2026-01-31T12:00:00Z"},
            "benchmarks": [{"name": "BM_a", "real_time": 4.04, "time_unit": "ns"}]}"#;
        let table = format!("{preamble}\nRun on (1 X 1 MHz CPU)\nBM_a 4.0 ns 3.0 ns 100\n");

        let mut builder = DatasetBuilder::default();
        for (name, file) in [("a.json", json), ("a.txt", &table)] {
            let from = Provenance {
                name: name.into(),
                ..Provenance::default()
            };
            builder.read(file.as_bytes(), &from).unwrap();
        }

        let catalog = Catalog::bundled("executorch").unwrap();
        prepare_history(builder.finish(), &catalog, None).series[1].values()
    };

    assert_eq!(values("2026-01-31T12:00:00Z"), [4.04]);
    assert_eq!(values(""), [4.04]);
    assert_eq!(values("2026-01-31T12:05:00Z"), [4.04, 4.0]);
}

#[test]
fn very_many_rounds_of_pytest_are_condensed_and_keep_their_mean() {
    for count in [2001, 4000, 12_345] {
        let data = json!((0..count).collect_vec()).to_string();
        let file = EXAMPLES["pytest-benchmark.json"].replace("[0.2, 0.3]", &data);
        let values = records(&file)[0].values();

        let mean = values.iter().sum::<f64>() / 2000.0;
        assert!((mean - f64::from(count - 1) / 2.0).abs() < 1e-6);
        assert!(values.len() == 2000 && values.is_sorted());
    }
}

#[test]
fn pytest_tells_a_commit_from_a_changed_tree_and_from_none() {
    let file = &EXAMPLES["pytest-benchmark.json"];
    let commit = |from, to| {
        records(&file.replace(from, to))[0]
            .info(Info::BuildCommit)
            .to_owned()
    };

    assert_eq!(commit("", ""), "abc1234");
    assert_eq!(commit("false", "true"), "abc1234-dirty-unknown");
    assert_eq!(commit("abc1234", "unversioned"), "");
}

#[test]
fn an_unknown_file_is_told_the_formats_and_a_record_that_can_be_read() {
    let next = Error::from(read(&b"words"[..]).unwrap_err())
        .next
        .to_string();
    let (formats, record) = next.split_once('{').unwrap();

    assert!(formats.contains("hyperfine, pytest-benchmark"));
    assert_eq!(record.lines().count(), 3);
    assert_eq!(records(&format!("{{{record}"))[0].values(), [9.1, 9.3]);
}

#[test]
fn secrets_in_a_command_are_masked() {
    for (command, name) in [
        (
            "MY_TOKEN=abc PGPASSWORD='a b' go",
            "MY_TOKEN=*** PGPASSWORD=*** go",
        ),
        (
            "MY_KEY=abc get db://pat:a@b@db/x",
            "MY_KEY=*** get db://***@db/x",
        ),
        ("get --api-key abc -u pat:abc", "get --api-key *** -u ***"),
        (
            "get -H 'Authorization: Bearer abc'",
            "get -H 'Authorization: Bearer ***'",
        ),
        (
            "sort -u --key=2 --max-tokens 5",
            "sort -u --key=2 --max-tokens 5",
        ),
    ] {
        let result =
            serde_json::json!({ "command": command, "mean": 1, "parameters": { "token": "abc" } });
        let record = &records(&serde_json::json!({ "results": [result] }).to_string())[0];

        assert_eq!(record.model.name, name);
        assert_eq!(record.setting("parameter.token"), "***");
    }
}
