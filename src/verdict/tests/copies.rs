//! A result that comes twice counts once.

use serde_json::json;

use super::support::*;
use crate::store::Dataset;

const NOON: &str = "2026-01-31T12:00:00Z";

/// A file of llama-bench for each date and speed.
fn files(tests: &[(&str, f64)]) -> Dataset {
    read_files(tests.iter().enumerate().map(|(number, (date, speed))| {
        let test = json!([{
            "model_filename": "m.gguf", "n_prompt": 512, "test_time": date, "samples_ts": [speed],
        }]);
        (format!("{number}.json"), test)
    }))
}

fn runs(tests: &[(&str, f64)]) -> usize {
    history("", files(tests)).series[0].runs
}

#[test]
fn a_copy_of_a_dated_file_makes_no_verdict_sure() {
    let base = files(&[(NOON, 40.03333), (NOON, 40.0333)]);
    let head = files(&[("2026-01-31T13:00:00Z", 34.0); 2]);
    let judged = compare_datasets(base, head);

    assert_eq!(verdicts(&judged), ["pp512 inconclusive"]);
    assert_eq!((judged[0].base_runs, judged[0].head_runs), (1, 1));
}

#[test]
fn files_that_may_be_repeats_all_count() {
    assert_eq!(runs(&[(NOON, 40.0), (NOON, 40.01), (NOON, 40.01)]), 2);
    assert_eq!(runs(&[(NOON, 40.0), ("2026-01-31T12:00:01Z", 40.0)]), 2);
    assert_eq!(runs(&[("2026-01-31", 40.0); 2]), 2);
    assert_eq!(runs(&[("", 40.0); 2]), 2);
}

#[test]
fn a_result_that_comes_with_and_without_its_settings_is_one() {
    let bare = records(1, &STEADY);
    let described = with(bare.clone(), "benchmark.extra_info.mode", "fast");
    let series = history("", dataset(&[bare, described].concat())).series;

    assert_eq!((series.len(), series[0].runs), (1, 5));
}
