//! What is one series.

use serde_json::{Value, json};

use super::support::*;
use crate::verdict::Verdict::*;

fn named(first: usize, factor: f64, metric: &str, unit: &str) -> Vec<Value> {
    let metric = with(records(first, &steady_times(factor)), "metric.name", metric);
    with(metric, "metric.extra_info.unit", unit)
}

fn with_info(first: usize, factor: f64, info: Value) -> Vec<Value> {
    with(
        records(first, &steady_times(factor)),
        "benchmark.extra_info",
        info,
    )
}

fn llama(speed: f64, settings: &Value) -> Value {
    let mut test = json!({
        "model_filename": "m.gguf", "n_threads": 4, "n_prompt": 512, "samples_ts": [speed],
    });
    test.as_object_mut()
        .unwrap()
        .extend(settings.as_object().unwrap().clone());
    test
}

/// Five files, each with a test for every one of these speeds and settings.
fn llama_side(side: &str, tests: &[(f64, Value)]) -> crate::store::Dataset {
    let file = |(number, wobble): (usize, f64)| {
        let tests = tests
            .iter()
            .map(|(speed, settings)| llama(speed * wobble, settings));
        (format!("{side}/{number}.json"), tests.collect())
    };
    read_files(STEADY.into_iter().enumerate().map(file))
}

#[test]
fn units_convert_from_a_field_or_a_name() {
    for (base, head) in [
        (named(1, 500.0, "time", "us"), named(9, 1.0, "time", "ms")),
        (
            named(1, 1.0, "size_mb", ""),
            named(9, 2000.0, "size_kb", ""),
        ),
        (named(1, 1.0, "load(s)", ""), named(9, 2000.0, "load", "ms")),
        (named(1, 1.0, "p99.9_ms", ""), named(9, 2e3, "p99.9_us", "")),
        (named(1, 1.0, "energy", ""), named(9, 2.0, "energy", "J")),
    ] {
        let all = Case::ab(&base, &head).judge();
        assert_eq!((all.len(), all[0].verdict), (1, Regressed), "{all:?}");
        assert!((all[0].change.unwrap() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn names_that_differ_in_their_kind_of_unit_each_convert() {
    let base = [named(1, 1.0, "read_ms", ""), named(1, 1.0, "read_mb", "")].concat();
    let head = [named(9, 1e3, "read_us", ""), named(9, 2e3, "read_kb", "")].concat();

    assert_eq!(
        verdicts(&Case::ab(&base, &head).judge()),
        ["read_kb regressed", "read_us unchanged"]
    );
}

#[test]
fn units_that_dont_convert_are_never_compared() {
    let comparison = Case::ab(&named(1, 90.0, "cost", "ms"), &named(9, 1.0, "cost", "J")).compare();

    assert_eq!(
        verdicts(&comparison.series),
        ["cost (ms) missing", "cost (J) new"]
    );
    assert!(comparison.notes[0].contains("don't convert (ms, J)"));
}

#[test]
fn a_new_unit_along_a_history_is_no_step() {
    let all = [named(1, 1.0, "heap", "MB"), named(6, 1000.0, "heap", "kB")].concat();
    let trend = trend("", &all);

    assert_eq!(
        (trend.runs, trend.changes.len(), trend.unit.as_str()),
        (10, 0, "kB")
    );
}

#[test]
fn a_setting_with_several_values_in_a_run_makes_several_series() {
    let at_rate =
        |first, factor, rate: Value| with_info(first, factor, json!({ "args": { "rate": rate } }));
    let base = [at_rate(1, 1.0, json!(1)), at_rate(1, 50.0, json!(16))].concat();
    let head = [at_rate(9, 2.0, json!(1.0)), at_rate(9, 50.0, json!("16"))].concat();

    assert_eq!(
        verdicts(&Case::ab(&base, &head).judge()),
        ["time rate=1 regressed", "time rate=16 unchanged"]
    );
}

#[test]
fn a_setting_that_is_new_in_each_run_splits_nothing() {
    let mut all = [records(1, &STEADY), records(1, &STEADY)].concat();
    for (number, record) in all.iter_mut().enumerate() {
        record["benchmark"]["extra_info"]["ticket"] = number.into();
    }

    assert_eq!(history("", dataset(&all)).series.len(), 1);
}

#[test]
fn a_setting_that_differs_between_the_sides_is_the_change_under_test() {
    let base = with_info(1, 1.0, json!({ "threads": 8 }));
    let head = with_info(
        9,
        2.0,
        json!({ "threads": 4, "log": "https://example.com/9" }),
    );

    let judged = Case::ab(&base, &head).first();
    assert_eq!(judged.verdict, Regressed);
    assert_eq!(judged.note, "The sides differ in threads 8 → 4");
}

#[test]
fn llama_benchs_settings_split_a_series_only_within_a_side() {
    let base = llama_side("base", &[(10.0, json!({}))]);
    let head = llama_side("head", &[(5.0, json!({ "n_ubatch": 1, "a_new_key": 7 }))]);
    let all = compare_datasets(base, head);
    assert_eq!(verdicts(&all), ["pp512 regressed"]);
    assert!(all[0].note.contains("n_ubatch"));

    let sweep = |side, fast| {
        llama_side(
            side,
            &[(10.0, json!({})), (fast, json!({ "n_threads": 8 }))],
        )
    };
    let all = compare_datasets(sweep("base", 20.0), sweep("head", 15.0));
    assert_eq!(verdicts(&all), ["pp512 regressed", "pp512 unchanged"]);
    assert_eq!(all[0].key.config, "n_threads=8");
}

#[test]
fn llama_benchs_older_names_join_todays() {
    let side = |first, [off, on]: [&str; 2]| {
        let of_config = |factor, config| {
            with(
                named(first, factor, "pp512", "t/s"),
                "model.backend",
                config,
            )
        };
        [of_config(1.0, off), of_config(2.0, on)].concat()
    };
    let old = side(1, ["flash_attn=-1 n_threads=4", "flash_attn=1 n_threads=4"]);
    let new = side(9, ["n_threads=4", "flash_attn=true n_threads=4"]);

    assert_eq!(
        verdicts(&Case::ab(&old, &new).judge()),
        ["pp512 unchanged"; 2]
    );
}

#[test]
fn a_mean_that_goes_on_as_percentiles_is_not_missing() {
    let old = named(1, 1.0, "frameOverrunMs", "");
    let new = named(6, 1.0, "frameOverrunMs P50", "");

    assert_eq!(
        verdicts(&Case::ab(&old, &new).judge()),
        ["frameOverrunMs P50 new"]
    );
    assert_eq!(trend("", &[old, new].concat()).silent, None);
}

/// Google Benchmark's files of two programs. The first is `slow` times as slow as usual.
fn two_programs(side: &str, [first, second]: [&str; 2], slow: f64) -> crate::store::Dataset {
    let file = |program: &str, number: usize, time: f64| {
        let row = json!({ "name": "BM", "real_time": time, "time_unit": "ns", "iterations": 1 });
        let context = json!({ "executable": format!("./{side}/{program}") });
        (
            format!("{side}/{program}{number}.json"),
            json!({ "context": context, "benchmarks": [row] }),
        )
    };

    let both = |(number, time)| {
        [
            file(first, number, time * slow),
            file(second, number, time * 90.0),
        ]
    };
    read_files(STEADY.into_iter().enumerate().flat_map(both))
}

#[test]
fn one_name_in_two_programs_is_two_series() {
    for (programs, key) in [(["a", "b"], "program"), (["a/x", "b/x"], "program_folder")] {
        let all = compare_datasets(
            two_programs("base", programs, 1.0),
            two_programs("head", programs, 2.0),
        );

        assert_eq!(
            verdicts(&all),
            [
                format!("real_time {key}=a regressed"),
                format!("real_time {key}=b unchanged")
            ]
        );
        assert_eq!(all[0].note, "");
    }
}

#[test]
fn a_devices_alias_continues_its_series() {
    let on = |first, device| {
        with(
            records(first, &STEADY),
            "runners",
            json!([{ "name": device }]),
        )
    };
    let rules = "devices.slate = { pools = ['p'], aliases = ['tablet'] }";

    let all = Case {
        rules,
        ..Case::ab(&on(1, "tablet"), &on(9, "slate"))
    }
    .judge();
    assert_eq!(verdicts(&all), ["time unchanged"]);
}

#[test]
fn a_guessed_direction_is_noted_and_a_known_one_is_not() {
    let halved = |metric| Case::ab(&named(1, 2.0, metric, ""), &named(9, 1.0, metric, "")).first();

    assert_eq!(
        (halved("f1").verdict, halved("f1").note.as_str()),
        (Regressed, "")
    );
    assert!(halved("frobs").note.contains("`better`"));
    assert!(
        trend("", &named(1, 1.0, "frobs", ""))
            .note
            .contains("`better`")
    );
}

#[test]
fn no_unit_is_assumed_against_the_values_or_the_record() {
    let as_share = named(1, 0.08, "accuracy", "");
    let comparison = Case::ab(&as_share, &named(9, 4.0, "accuracy", "%")).compare();
    assert_eq!(
        verdicts(&comparison.series),
        ["accuracy missing", "accuracy (%) new"]
    );
    assert!(comparison.notes[0].contains("(none, %)"));

    let all = Case::ab(
        &named(1, 1.0, "copy(KB)", "ns"),
        &named(9, 1e3, "copy(MB)", "ns"),
    )
    .judge();
    assert_eq!(verdicts(&all), ["copy(KB) missing", "copy(MB) new"]);
}

/// A run for each value, in which the setting `key` takes the settings in turn.
fn in_turns(key: &str, settings: &[u32], values: &[f64]) -> Vec<Value> {
    let mut all = records(1, values);
    for (record, setting) in all.iter_mut().zip(settings.iter().cycle()) {
        record["benchmark"]["extra_info"][key] = (*setting).into();
    }
    all
}

#[test]
fn a_setting_that_alternates_splits_a_series_if_the_results_go_by_it() {
    let series = |all: &[Value]| history("", dataset(all)).series.len();
    let two_levels = STEADY.map(|value| [value, 10.0 * value]).concat();

    assert_eq!(series(&in_turns("batch", &[1, 32], &two_levels)), 2);
    assert_eq!(
        series(&in_turns("machine", &[1, 2], &steady(&[(10, 10.0)]))),
        1
    );

    let weeks = steady(&[(5, 10.0), (2, 50.0)].repeat(4));
    assert_eq!(
        series(&in_turns("batch", &[1, 1, 1, 1, 1, 8, 8], &weeks)),
        2
    );

    let reverted = steady(&[(3, 10.0), (3, 50.0), (3, 10.0)]);
    assert_eq!(
        series(&in_turns("batch", &[1, 1, 1, 8, 8, 8], &reverted)),
        1
    );
}

#[test]
fn a_sweep_can_take_a_run_for_each_value() {
    let side = |first: usize, slow: f64| {
        let small = with_info(first, slow, json!({ "batch": 1 }));
        let large = with_info(first + 5, 10.0, json!({ "batch": 32 }));
        with([small, large].concat(), "head_sha", format!("{first:07}"))
    };

    let all = Case::ab(&side(1, 1.0), &side(11, 2.0)).judge();
    assert_eq!(
        verdicts(&all),
        ["time batch=1 regressed", "time batch=32 unchanged"]
    );
}

#[test]
fn a_reading_that_each_repeat_takes_splits_nothing() {
    let mut all = in_turns(
        "battery",
        &[90, 89, 88, 88, 87, 86, 71, 70, 69],
        &steady(&[(9, 10.0)]),
    );
    for (index, record) in all.iter_mut().enumerate() {
        for member in ["workflow_id", "head_sha"] {
            record[member] = format!("{}", 1 + index / 3).into();
        }
    }

    assert_eq!(history("", dataset(&all)).series.len(), 1);
}

#[test]
fn a_direction_that_was_once_stated_beats_a_guess() {
    let base = with(
        named(1, 2.0, "score", ""),
        "metric.extra_info.better",
        "higher",
    );
    assert_eq!(
        Case::ab(&base, &named(9, 1.0, "score", "")).first().verdict,
        Regressed
    );
}

#[test]
fn a_series_that_becomes_a_sweep_says_so() {
    let head = [1, 8]
        .map(|batch| with_info(9, 1.0, json!({ "batch": batch })))
        .concat();
    let missing = Case::ab(&records(1, &STEADY), &head).first();

    assert_eq!(
        missing.note,
        "The head has 'time batch=1': each workload is its own series"
    );
}

#[test]
fn equal_samples_of_other_seeds_all_count() {
    let of_seed =
        |(seed, value): (u32, f64)| with(records(1, &[value]), "benchmark.extra_info.seed", seed);
    let all: Vec<_> = (1..).zip([1.0, 1.0, 1.0, 0.0]).flat_map(of_seed).collect();

    assert_eq!(trend("", &[&all[..], &all[3..]].concat()).latest, 0.75);
}

#[test]
fn a_setting_that_comes_again_outranks_a_reading_and_may_be_large() {
    let run = |first, [cool, warm]: [u32; 2]| {
        let at = |bytes: u32, heat, value| {
            with(
                records(first, &[value]),
                "benchmark.extra_info",
                json!({ "bytes": bytes, "heat": heat }),
            )
        };
        [at(1 << 24, cool, 10.0), at(1 << 26, warm, 40.0)].concat()
    };
    let names = |all: &[Value]| -> Vec<_> {
        history("", dataset(all))
            .series
            .into_iter()
            .map(|trend| trend.key.metric)
            .collect()
    };

    let expected = ["time bytes=16777216", "time bytes=67108864"];
    assert_eq!(
        names(&[run(1, [41, 43]), run(2, [42, 44])].concat()),
        expected
    );
    assert_eq!(names(&run(1, [41, 41])), expected);
}
