//! Commands that fail, give nothing, or are interrupted.

use super::fake::*;
use crate::measure::executor::Output;
use crate::measure::{Ending, Measured, Stop};

const AB: &str = "models=a&against=main";

fn run_a(seed: u64, on_measure: impl FnMut(&Call) -> Result<Output, Stop>) -> Measured {
    run(&order(&catalog(""), AB, seed), &mut Fake::new(on_measure))
}

fn note(measured: &Measured) -> &str {
    &measured.comparison.series[0].note
}

#[test]
fn a_failed_cell_costs_no_other_and_shows_its_log() {
    let catalog = catalog("");
    let mut fake = Fake::new(|call| match call.model.as_str() {
        "a" if call.is_head() && call.number >= 6 => failing(),
        _ => latency(100.0),
    });
    fake.on_prepare = Box::new(|call| if call.model == "b" { failing() } else { Ok(()) });

    let measured = run(&order(&catalog, "models=*&against=main", 1), &mut fake);

    assert_eq!(verdicts(&measured), ["a failed", "b failed", "c unchanged"]);
    assert_eq!(["a", "b"].map(|model| fake.runs_of(model)), [8, 0]);
    assert_eq!(
        note(&measured),
        "The command exited with 7. The log is logs/last. It ends: loading ⏎ out of memory"
    );
}

#[test]
fn after_the_base_fails_the_head_is_new_or_in_doubt() {
    let from = |first| {
        run_a(1, |call| match call.is_head() || call.number < first {
            true => latency(100.0),
            false => failing(),
        })
    };

    for (measured, verdict) in [(from(0), "a new"), (from(4), "a inconclusive")] {
        assert_eq!(verdicts(&measured), [verdict]);
        assert!(note(&measured).starts_with("The base failed: The command exited with 7"));
    }
}

#[test]
fn a_metric_that_a_side_gives_only_now_and_then_has_a_note() {
    let measured = run_a(1, |call| match call.is_head() && call.number / 2 % 3 > 0 {
        true => latency(100.0),
        false => giving(&[("latency(ms)", 100.0), ("heap(MB)", 10.0)]),
    });

    for series in &measured.comparison.series {
        let has_note = series.note.starts_with("The head gave it in only ");
        assert_eq!(has_note, series.key.metric == "heap(MB)", "{series:?}");
    }
}

#[test]
fn a_command_without_results_is_timed_whole() {
    let measured = run_a(1, |call| {
        let peak_memory = Some(if call.is_head() { 2 << 20 } else { 1 << 20 });
        Ok(Output {
            peak_memory,
            ..printing("{\"sorted\": true}\nall done\n")?
        })
    });

    let series = measured.comparison.series.iter();
    let shown: Vec<_> = series
        .map(|it| (it.key.metric.as_str(), it.verdict.label()))
        .collect();
    assert_eq!(
        shown,
        [("peak memory", "regressed"), ("wall time", "unchanged")]
    );
}

#[test]
fn printed_text_is_broken_only_if_some_of_it_is_a_result() {
    let record = r#"{"metric": {"name": "time", "benchmark_values": [1]}}"#;
    let verdict = |stdout: &str| verdicts(&run_a(1, |_| printing(stdout)));

    for other in [
        "{\"rows\": [1, 2",
        &"{\"a\":".repeat(2000),
        "\u{1f}\u{8b}\0",
    ] {
        assert_eq!(verdict(other), ["a unchanged"]);
    }
    assert_eq!(
        verdict(&format!("{record}\n{}", &record[..30])),
        ["a failed"]
    );
}

#[test]
fn a_side_without_results_is_never_timed_in_their_place_whichever_ran_first() {
    for seed in 1..=6 {
        let silent_head = run_a(seed, |call| {
            if call.is_head() {
                printing("")
            } else {
                latency(1.0)
            }
        });
        let silent_base = run_a(seed, |call| {
            if call.is_head() {
                latency(1.0)
            } else {
                printing("")
            }
        });
        let only_once = run_a(seed, |call| {
            if call.number == 0 {
                latency(1.0)
            } else {
                printing("")
            }
        });
        let only_later = run_a(seed, |call| {
            if call.number < 5 {
                printing("")
            } else {
                latency(1.0)
            }
        });

        assert_eq!(verdicts(&silent_head), ["a failed"]);
        assert_eq!(verdicts(&silent_base), ["a new"]);
        assert_eq!(verdicts(&only_later), ["a failed"]);
        for measured in [silent_head, silent_base, only_once, only_later] {
            assert!(
                note(&measured).contains("gave no results"),
                "{}",
                note(&measured)
            );
            assert!(
                measured
                    .records
                    .iter()
                    .all(|record| record.metric.name != "wall time")
            );
        }
    }
}

#[test]
fn a_result_file_that_holds_nothing_sound_is_a_failure() {
    let files = [
        "",
        "12.5 ms",
        r#"{"metric": {"name": "time", "benchmark_values": [1"#,
        r#"{"metric": {"name": "time", "benchmark_values": [null]}}"#,
        r#"{"metric": {"name": "FAILURE_REPORT", "benchmark_values": [0]}}"#,
    ];

    for file in files {
        let measured = run_a(1, |_| {
            Ok(Output {
                results: Some(file.into()),
                ..printing("")?
            })
        });
        assert_eq!(verdicts(&measured), ["a failed"], "{file}");
    }
}

#[test]
fn an_interrupt_keeps_the_whole_rounds() {
    let measured = run_a(1, |call| match call.number {
        7 => Err(Stop::Interrupted),
        _ => latency(100.0),
    });

    assert_eq!(measured.ending, Ending::Interrupted);
    assert_eq!(measured.records.len(), 6);
    assert_eq!(verdicts(&measured), ["a inconclusive"]);
}
