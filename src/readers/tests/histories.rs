//! A history from github-action-benchmark, and the new results that continue it.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{EXAMPLES, records};
use crate::catalog::{Better, Catalog};
use crate::readers::{in_suite, read};
use crate::record::{Record, SeriesKey, Stamp, Time};
use crate::store::{Collected, Dataset, DatasetBuilder, Provenance, Stamps, StoredFile, Update};
use crate::verdict::{MetricRules, prepare_history};

const DAY: i64 = 86_400;
const START: i64 = 1_700_000_000;

/// Suites of three daily runs, of the commits `c0` to `c2`.
fn history(tool: &str, suites: &[(&str, Value)]) -> String {
    let runs = |(at, (suite, benches)): (usize, &(&str, Value))| {
        let run = |day| {
            let date = (START + day * DAY + at as i64) * 1000;
            let commit = json!({ "id": format!("c{day}") });
            json!({ "commit": commit, "date": date, "tool": tool, "benches": benches })
        };
        (suite.to_string(), (0..3).map(run).collect::<Value>())
    };

    let entries: Value = suites.iter().enumerate().map(runs).collect();
    format!(
        "window.BENCHMARK_DATA = {:#}",
        json!({ "entries": entries })
    )
}

fn bench(name: &str, value: f64, unit: &str, extra: &str) -> Value {
    json!([{ "name": name, "value": value, "unit": unit, "extra": extra }])
}

/// The new results are of the history's last commit, as they are on the day of moving.
fn joined(history: &str, new: Vec<Record>) -> Dataset {
    let stamp = Stamp {
        time: Some(Time::Seconds(START + 3 * DAY)),
        commit: Some("c2".into()),
        ..Stamp::default()
    };
    let from = Provenance {
        stamp: Some(stamp),
        ..Provenance::default()
    };

    let mut builder = DatasetBuilder::default();
    builder.read(history.as_bytes(), &from).unwrap();
    for record in new {
        builder.add_record(record, &from);
    }
    prepare_history(builder.finish(), &catalog(), None)
}

fn catalog() -> Catalog {
    Catalog::bundled("executorch").unwrap()
}

#[test]
fn each_tools_new_results_continue_its_history() {
    let with_parameters = r#"a.Sort.small ( {"size":"8","kind":"int"} )"#;
    #[rustfmt::skip]
    let cases = [
        ("cargo", "libtest.txt", bench("talkative", 40.0, "ns/iter", "")),
        ("cargo", "criterion.txt", bench("small", 1001.0, "ns/iter", "")),
        ("go", "go.txt", bench("BenchmarkKeys/size-8", 90.0, "ns/op\t3 swaps/op", "2 procs")),
        ("pytest", "pytest-benchmark.json", bench("test_sort.py::test_saved", 2.0, "iter/sec", "")),
        ("googlecpp", "google-console.txt", bench("BM_Heap_mean", 20.0, "ns/iter", "cpu: 19 ns")),
        ("catch2", "catch2.txt", bench("unanalysed", 0.0035, "us", "")),
        ("jmh", "jmh.json", bench(with_parameters, 20.0, "ops/ms", "")),
        ("benchmarkdotnet", "benchmarkdotnet.json", bench("A.Sort.Small(N: 8)", 25.0, "ns", "")),
        ("customSmallerIsBetter", "custom.json", bench("startup", 12.5, "ms", "")),
    ];

    for (tool, example, benches) in cases {
        let history = history(tool, &[("Suite", benches)]);
        let imported = records(&history);

        // The examples have some tests under two settings, of which a history has only one.
        let name = |record: &Record| (record.model.name.clone(), record.metric.name.clone());
        let new = records(&EXAMPLES[example]).into_iter().unique_by(name);
        let is_in_history = |record: &Record| imported.iter().any(|it| name(it) == name(record));

        let dataset = joined(&history, new.filter(is_in_history).collect());
        assert_eq!(dataset.series.len(), imported.len() / 3, "{example}");
        for series in &dataset.series {
            let values = series.values();
            assert_eq!(values, [values[0]; 4], "{example}");
        }
    }
}

#[test]
fn suites_with_tests_of_one_name_stay_apart_and_are_continued_by_name() {
    let test = "test_sort.py::test_saved";
    let suites = [("Older Python", 1.0), ("Newer Python", 2.0)];
    let benches = suites.map(|(suite, rate)| (suite, bench(test, rate, "iter/sec", "")));
    let history = history("pytest", &benches);

    let file = &EXAMPLES["pytest-benchmark.json"];
    let older = records(&file.replace("3.12", "3.9").replace("2.0", "1.0"));
    let older = in_suite(older, "Older Python").unwrap();
    let newer = in_suite(records(file), "Newer Python").unwrap();

    let dataset = joined(&history, [older, newer].concat());
    let is_rate = |key: &SeriesKey| key.model == test && key.metric.contains("rate");
    let rates = dataset.series.iter().filter(|it| is_rate(&it.key));
    assert_eq!(
        rates.map(|it| it.values()).collect_vec(),
        [[2.0; 4], [1.0; 4]]
    );

    let mentions = read(history.as_bytes()).unwrap().caveats.mentions;
    assert!(mentions[0].ends_with("--suite: Older Python, Newer Python"));
    assert_eq!(
        in_suite(records(&history), "Older Python").unwrap().len(),
        6
    );
    assert!(in_suite(records(&history), "Oldest Python").is_err());
}

#[test]
fn a_history_is_stored_once_and_takes_nothing_of_the_job_that_imports_it() {
    let import = |records: Vec<Record>, job: u64, store: &[(String, Vec<Record>)]| {
        let of_job = Stamp {
            time: Some(Time::Seconds(START + 60)),
            run: Some(job.into()),
            branch: Some("moving".into()),
            ..Stamp::default()
        };
        let stated = Stamp::default();
        let collected = records.into_iter().map(|record| Collected {
            record,
            file: "data.js".into(),
        });
        let stored = |(name, records): &(String, _)| {
            StoredFile::new(name.clone(), json!(records).to_string().as_bytes())
        };

        let update = Update::new(collected.collect(), &Stamps { stated, of_job }, "", "data");
        let stored = store.iter().map(stored).collect();
        update.unwrap().changes(stored).to_write
    };
    let all = records(&history(
        "julia",
        &[("Suite", bench("sort", 5.0, "ns", ""))],
    ));

    let mut store = import(all[..1].to_vec(), 1, &[]);
    assert_eq!(store[0].1[0].stamp, all[0].stamp);

    store.extend(import(all.clone(), 2, &store));
    assert_eq!(store.len(), 3);
    assert!(import(all, 3, &store).is_empty());
}

#[test]
fn the_direction_of_a_custom_history_outranks_that_of_its_unit() {
    let benches = bench("startup", 12.5, "ms", "");
    let history = history("customBiggerIsBetter", &[("Suite", benches)]);
    let dataset = joined(&history, records(&EXAMPLES["custom.json"])[..1].to_vec());

    let catalog = catalog();
    let rule = MetricRules::of(&catalog).rule_for(&dataset.series[0], &[]);
    assert_eq!(rule.better, Better::Higher);
}

#[test]
fn results_of_one_name_in_one_run_are_kept_apart_or_mentioned() {
    let twice =
        |name, unit| json!([1, 9].map(|it| json!({ "name": name, "value": it, "unit": unit })));
    let mentions = |file: &str| read(file.as_bytes()).unwrap().caveats.mentions.concat();

    let catch2 = history("catch2", &[("Suite", twice("fill", "ns"))]);
    assert_eq!(records(&catch2)[1].model.name, "fill #2");
    assert!(mentions(&catch2).contains("are numbered"));

    let go = history("go", &[("Suite", twice("BenchmarkFill", "ns/op"))]);
    assert!(mentions(&go).contains("are averaged"));

    let custom = twice("fill", "ms");
    let imported = history("customSmallerIsBetter", &[("Suite", custom.clone())]);
    let dataset = joined(&imported, records(&custom.to_string()));
    let values = dataset.series.iter().map(|it| it.values()).collect_vec();
    assert_eq!(values, [[1.0; 4], [9.0; 4]]);
}
