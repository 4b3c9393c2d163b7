//! What is measured, in which order, and for how long.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::fake::*;
use crate::catalog::Catalog;
use crate::measure::{Ending, Measured};
use crate::record::Info;
use crate::store::tests::dataset;
use crate::verdict::{self, Compared, Comparison, MetricRules, Verdict};

const AB: &str = "models=a&against=main";

fn noisy(call: &Call, factor: f64, noise: f64) -> f64 {
    let level = if call.is_head() {
        100.0 * factor
    } else {
        100.0
    };
    level * (noise * normal(1, call.number)).exp()
}

fn as_json(runs: &[&Measured]) -> Vec<Value> {
    runs.iter()
        .flat_map(|run| &run.records)
        .map(|record| json!(record))
        .collect()
}

fn compare_stored(catalog: &Catalog, runs: &[&Measured]) -> Comparison {
    let stored = dataset(&as_json(runs));
    let compared = Compared {
        base: Some(stored.clone()),
        head: stored,
        history: dataset(&[]),
    };

    verdict::compare(&compared.prepare(catalog, None), MetricRules::of(catalog))
}

#[test]
fn only_cells_in_doubt_get_more_rounds() {
    let catalog = catalog("");
    let mut fake = Fake::new(|call| match call.model.as_str() {
        "a" => latency(noisy(call, 1.5, 0.0)),
        "b" => latency(noisy(call, 1.0, 0.0)),
        _ => latency(noisy(call, 1.0, 0.6)),
    });

    let measured = run(&order(&catalog, "models=*&against=main", 1), &mut fake);

    assert_eq!(
        verdicts(&measured),
        ["a regressed", "b unchanged", "c inconclusive"]
    );
    assert_eq!(
        ["a", "b", "c"].map(|model| fake.runs_of(model)),
        [10, 10, 80]
    );
    assert_eq!(
        measured.comparison.series[0]
            .change
            .map(|it| (it * 1e6).round()),
        Some(5e5)
    );
    assert_eq!(measured.ending, Ending::Complete);
}

#[test]
fn a_round_has_both_sides_back_to_back_in_either_order() {
    let catalog = catalog("commands.warmup = 2");
    let mut fake = Fake::new(|call| latency(if call.number < 4 { 900.0 } else { 100.0 }));

    let measured = run(
        &order(&catalog, "models=a,b&against=main&repeat=12", 1),
        &mut fake,
    );

    let pairs = fake.runs.chunks(2);
    assert!(pairs.clone().all(|pair| pair[0].model == pair[1].model));
    let kinds: HashSet<_> = pairs
        .skip(6)
        .map(|pair| [0, 1].map(|i| pair[i].is_head()))
        .collect();
    assert_eq!(kinds, [[true, false], [false, true]].into());

    assert_eq!(fake.runs_of("a"), 4 + 24);
    assert_eq!(measured.records.len(), 48);
    assert!(
        measured
            .records
            .iter()
            .all(|record| record.values() == [100.0])
    );
}

#[test]
fn drift_that_both_sides_share_cancels() {
    let catalog = catalog("");
    let warming = |call: &Call| 1.3f64.powi(call.number as i32 / 2);
    let verdict = |factor| {
        let mut fake = Fake::new(|call| latency(warming(call) * noisy(call, factor, 0.01)));
        verdicts(&run(&order(&catalog, AB, 1), &mut fake))
    };

    assert_eq!([1.0, 0.85].map(verdict), [["a unchanged"], ["a improved"]]);
}

#[test]
fn a_sure_change_under_the_tolerance_is_reported_unless_it_is_a_trifle() {
    let catalog = catalog("");
    let verdict = |factor| {
        let mut fake = Fake::new(|call| latency(noisy(call, factor, 0.01)));
        verdicts(&run(&order(&catalog, AB, 1), &mut fake))
    };

    assert_eq!(
        [1.02, 1.06].map(verdict),
        [["a unchanged"], ["a regressed"]]
    );
}

#[test]
fn a_head_that_is_often_far_slower_is_not_cleared() {
    let catalog = catalog("");
    let mut of_head = 0;
    let mut fake = Fake::new(|call| {
        of_head += usize::from(call.is_head());
        latency(noisy(call, if of_head % 3 == 1 { 3.0 } else { 1.0 }, 0.01))
    });

    let measured = run(&order(&catalog, AB, 1), &mut fake);

    assert_ne!(verdicts(&measured), ["a unchanged"]);
}

#[test]
fn a_cell_goes_on_until_each_of_its_metrics_is_settled() {
    let catalog = catalog("metrics.size.exact = true");
    let size = |call: &Call| ("size", noisy(call, 1.001, 0.0));
    let mut alone = Fake::new(|call| giving(&[size(call)]));
    let mut both = Fake::new(|call| giving(&[size(call), ("time", noisy(call, 1.0, 0.05))]));

    let of_alone = run(&order(&catalog, AB, 1), &mut alone);
    let of_both = run(&order(&catalog, AB, 1), &mut both);

    assert_eq!(
        (verdicts(&of_alone), alone.runs.len()),
        (vec!["a regressed".into()], 2)
    );
    assert_eq!(verdicts(&of_both), ["a regressed", "a unchanged"]);
    assert!(both.runs.len() >= 10);
}

#[test]
fn the_budget_is_shared_out_and_never_passed() {
    let catalog = catalog("");
    let within = |seconds| {
        let mut order = order(&catalog, "models=*&against=main", 1);
        order.budget = Some(COMMAND_TIME * seconds);
        let mut fake = Fake::new(|call| latency(noisy(call, 1.0, 0.6)));

        let measured = run(&order, &mut fake);
        assert_eq!(measured.ending, Ending::OutOfTime);
        (
            ["a", "b", "c"].map(|model| fake.runs_of(model)),
            verdicts(&measured),
        )
    };

    assert_eq!(within(21).0, [8, 6, 6]);
    assert_eq!(
        within(3).1,
        ["a inconclusive", "b inconclusive", "c missing"]
    );
}

#[test]
fn the_stored_records_give_the_same_verdicts() {
    let catalog = catalog("");

    for (seed, query) in (1..=12).zip(["", "&repeat=7"].into_iter().cycle()) {
        let mut fake = Fake::new(|call| match call.model.as_str() {
            "c" if call.number == seed as usize => failing(),
            _ => latency(noisy(call, 1.0 + 0.02 * seed as f64, 0.1)),
        });
        let order = order(&catalog, &format!("models=*&against=main{query}"), seed);

        let measured = run(&order, &mut fake);
        assert_eq!(compare_stored(&catalog, &[&measured]), measured.comparison);
    }
}

#[test]
fn a_store_of_several_tries_gives_each_cell_its_last() {
    let catalog = catalog("");
    let mut slow = Fake::new(|call| match call.model.as_str() {
        "b" => failing(),
        _ => latency(noisy(call, 2.0, 0.01)),
    });
    let mut mended = Fake::new(|call| latency(noisy(call, 1.0, 0.01)));

    let first = run(&order(&catalog, "models=*&against=main", 1), &mut slow);
    let second = run(&order(&catalog, "models=a,b&against=main", 2), &mut mended);
    let comparison = compare_stored(&catalog, &[&first, &second]);

    assert_eq!(
        comparison.counts,
        [(Verdict::Regressed, 1), (Verdict::Unchanged, 2)]
    );
    assert_eq!(comparison.series[1..], second.comparison.series);
}

#[test]
fn a_laptops_results_are_no_pools() {
    let catalog = catalog("[metrics.'latency(ms)']\ndevice = 'here'\nmax = 150");
    let plain = |seed, is_in_pool, value| {
        let mut order = order(&catalog, "models=a", seed);
        order.occasion.is_in_pool = is_in_pool;
        run(&order, &mut Fake::new(move |_| latency(value)))
    };
    let against_pool = |head: &Measured| {
        let history = dataset(&as_json(&[&plain(1, true, 10.0), &plain(2, true, 10.1)]));
        let compared = Compared {
            base: None,
            head: dataset(&as_json(&[head])),
            history,
        };
        verdict::compare(&compared.prepare(&catalog, None), MetricRules::of(&catalog)).series
    };

    let laptop = plain(3, false, 100.0);
    let record = &laptop.records[0];
    assert_eq!(
        (record.device(), record.info(Info::Host)),
        ("here (on laptop)", "laptop")
    );

    let new = against_pool(&laptop).pop().unwrap();
    assert_eq!(new.verdict, Verdict::New);
    assert!(new.note.contains("outside a pool"), "{}", new.note);
    assert_eq!(
        against_pool(&plain(3, true, 100.0))[0].verdict,
        Verdict::Regressed
    );
    assert_eq!(verdicts(&plain(3, false, 200.0)), ["a regressed"]);
}

#[test]
fn what_a_record_says_of_its_own_run_is_replaced() {
    let catalog = catalog("");
    let mut fake = Fake::new(|call| {
        let record = json!({
            "head_sha": "abc", "workflow_id": call.number, "timestamp": 5,
            "benchmark": { "extra_info": { "side": "base", "repeat": "1" } },
            "metric": { "name": "time", "benchmark_values": [noisy(call, 2.0, 0.0)] },
        });
        printing(&format!("warming up\n{record}\n"))
    });

    assert_eq!(
        verdicts(&run(&order(&catalog, AB, 1), &mut fake)),
        ["a regressed"]
    );
}
