//! Bisections that are cut short, or whose machine lets them down.

use serde_json::json;

use super::bisect::{bisect, hunt, named, noise, place, quest, stepped};
use super::fake::*;
use crate::measure::{Ending, Executor, Quest, Stop};
use crate::record::Outcome;
use crate::store::tests::dataset;
use crate::store::{DatasetBuilder, Provenance};

#[test]
fn a_search_that_is_cut_short_gives_a_range_and_goes_on_from_a_store_on_another_machine() {
    let catalog = catalog("");
    let on_machine = |speed: f64, seed| {
        Fake::new(move |call| latency(speed * stepped(call, 19, 1.25) * noise(call, seed, 0.08)))
    };

    let short = Quest {
        max_runs: 12,
        ..quest(&catalog, "models=a")
    };
    let (first, ending) = hunt(&short, &mut on_machine(1.0, 1));
    let first = first.unwrap();
    assert_eq!(
        (ending, first.outcome, first.is_final),
        (Ending::OutOfRuns, Outcome::Narrowed, false)
    );
    assert!(
        named(&first).1.contains(&19) && first.note.ends_with("would settle it"),
        "{first:?}"
    );

    let stored = dataset(&[json!(first.record("sample"))]);
    let mut bundled = DatasetBuilder::default();
    bundled
        .read(stored.bundle().as_bytes(), &Provenance::default())
        .unwrap();
    assert_eq!((stored.runs.len(), stored.series.len()), (0, 0));

    let rest = Quest {
        earlier: bundled.finish().bisections,
        ..quest(&catalog, "models=*")
    };
    let mut faster = on_machine(0.6, 2);
    let second = hunt(&rest, &mut faster).0.unwrap();
    assert_eq!(named(&second), (Outcome::Found, vec![19]));
    assert_eq!(
        (&second.runs[..12], faster.runs_of("b")),
        (&first.runs[..], 0)
    );
}

#[test]
fn a_budget_or_an_interrupt_before_any_proof_names_no_commit() {
    let catalog = catalog("");
    let tight = Quest {
        budget: Some(5 * COMMAND_TIME),
        ..quest(&catalog, "models=a")
    };
    let mut steady = Fake::new(|call| latency(stepped(call, 9, 1.3)));
    let mut interrupted = Fake::new(|call| match call.number {
        3 => Err(Stop::Interrupted),
        _ => latency(stepped(call, 9, 1.3)),
    });

    let (by_time, of_time) = hunt(&tight, &mut steady);
    let (by_user, of_user) = hunt(&quest(&catalog, "models=a"), &mut interrupted);

    assert_eq!(
        (of_time, of_user, steady.runs.len()),
        (Ending::OutOfTime, Ending::Interrupted, 4)
    );
    for unclear in [by_time.unwrap(), by_user.unwrap()] {
        assert_eq!(
            (named(&unclear), unclear.is_final),
            ((Outcome::NotReproduced, vec![]), false)
        );
    }
}

#[test]
fn the_fix_of_a_bug_that_skipped_the_work_is_never_the_culprit() {
    for (real, skipping) in [(3, 9..17), (2, 5..25), (28, 9..17)] {
        let answer = bisect(|call| match skipping.contains(&place(call)) {
            true => latency(10.0),
            false => latency(stepped(call, real, 1.5)),
        });

        assert!(named(&answer).1.contains(&real), "{answer:?}");
    }
}

#[test]
fn a_commit_that_gives_up_an_honest_gain_and_more_is_the_culprit() {
    let answer = bisect(|call| latency(stepped(call, 3, 0.6) * stepped(call, 10, 2.1) / 100.0));
    assert_eq!(named(&answer), (Outcome::Found, vec![10]));
}

#[test]
fn a_passing_outage_costs_no_commit_its_place() {
    for start in 2..20 {
        let found = bisect(|call| match call.number {
            number if (start..start + 2).contains(&number) => failing(),
            _ => latency(stepped(call, 17, 1.3)),
        });

        assert_eq!(
            named(&found),
            (Outcome::Found, vec![17]),
            "from run {start}"
        );
    }
}

#[test]
fn a_device_that_stays_away_leaves_a_search_that_can_go_on() {
    let mut fake = Fake::new(|call| match call.number {
        ..8 => latency(stepped(call, 17, 1.3)),
        _ => failing(),
    });

    let (answer, ending) = hunt(&quest(&catalog(""), "models=a"), &mut fake);

    assert!(matches!(ending, Ending::Broken(_)), "{ending:?}");
    assert!(!answer.unwrap().is_final);
}

#[test]
fn slow_builds_count_against_the_budget_only_where_one_is_needed() {
    let catalog = catalog("");
    let budget = 350 * COMMAND_TIME;
    let mut fake = Fake::new(|call| latency(stepped(call, 9, 1.3)));
    fake.build_time = 100 * COMMAND_TIME;

    let quest = Quest {
        budget: Some(budget),
        ..quest(&catalog, "models=a")
    };
    let (answer, ending) = hunt(&quest, &mut fake);

    assert_eq!(ending, Ending::OutOfTime);
    assert!(
        answer.unwrap().commits.len() <= 16,
        "a third commit halves the range"
    );
    assert!(fake.elapsed() <= budget);
}
