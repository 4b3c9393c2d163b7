//! Bisections of 32 commits, whose names are their places.

use super::fake::*;
use crate::Catalog;
use crate::measure::executor::Output;
use crate::measure::{Ending, Hunt, Quest, Stop};
use crate::record::Commit;
use crate::record::{Bisection, Outcome, Probe};

pub const BAD: usize = 32;

pub fn quest<'a>(catalog: &'a Catalog, query: &str) -> Quest<'a> {
    let order = order(catalog, query, 1);
    let commit = |place: usize| Commit {
        hash: place.to_string(),
        subject: format!("Change {place}"),
    };

    Quest {
        jobs: order.jobs,
        commits: (0..=BAD).map(commit).collect(),
        metric: String::new(),
        max_runs: 300,
        budget: None,
        earlier: Vec::new(),
        rules: order.rules,
        occasion: order.occasion,
        seed: 1,
    }
}

pub fn hunt(quest: &Quest, fake: &mut Fake) -> (Option<Bisection>, Ending) {
    let mut hunt = Hunt::new(quest);
    let ending = hunt.run(fake, |_| {});
    (hunt.answer(), ending)
}

pub fn bisect(on_measure: impl FnMut(&Call) -> Result<Output, Stop>) -> Bisection {
    hunt(&quest(&catalog(""), "models=a"), &mut Fake::new(on_measure))
        .0
        .unwrap()
}

pub fn place(call: &Call) -> usize {
    call.commit.parse().unwrap()
}

/// 100, or `factor` times that from the culprit on.
pub fn stepped(call: &Call, culprit: usize, factor: f64) -> f64 {
    if place(call) >= culprit {
        100.0 * factor
    } else {
        100.0
    }
}

pub fn noise(call: &Call, seed: u64, size: f64) -> f64 {
    (size * normal(seed, call.number)).exp()
}

pub fn named(bisection: &Bisection) -> (Outcome, Vec<usize>) {
    (
        bisection.outcome,
        bisection
            .commits
            .iter()
            .map(|it| it.parse().unwrap())
            .collect(),
    )
}

fn percent(bisection: &Bisection) -> f64 {
    (100.0 * bisection.change.unwrap()).round()
}

#[test]
fn it_finds_any_commit_and_tells_its_change() {
    for (culprit, factor) in [(1, 1.3), (11, 0.5), (20, 1.06), (BAD, 40.0)] {
        let found = bisect(|call| latency(stepped(call, culprit, factor)));

        assert_eq!(named(&found), (Outcome::Found, vec![culprit]));
        assert_eq!(found.subject, format!("Change {culprit}"));
        assert!(
            (found.change.unwrap() + 1.0 - factor).abs() < 0.01 * factor,
            "{found:?}"
        );
        assert!(
            found.is_final && found.runs.len() < 25,
            "{}",
            found.runs.len()
        );
    }
}

#[test]
fn noise_outliers_and_drift_blame_no_other_commit() {
    for seed in 1..=6 {
        let culprit = 5 * seed as usize;
        let found = bisect(|call| {
            let outlier = if uniform(seed + 100, call.number) < 0.05 {
                2.0
            } else {
                1.0
            };
            let drift = 1.0 + 0.3 * (call.number as f64 / 25.0).sin();
            latency(stepped(call, culprit, 1.25) * noise(call, seed, 0.07) * outlier * drift)
        });

        assert_eq!(
            named(&found),
            (Outcome::Found, vec![culprit]),
            "seed {seed}"
        );
    }
}

#[test]
fn a_coarse_timer_that_agrees_by_chance_blames_no_other_commit() {
    // Just before the culprit, one commit's first runs all fall on the upper tick.
    let mut lucky_runs = 0;

    let found = bisect(|call| {
        lucky_runs += usize::from(place(call) == 16);
        match place(call) {
            16 if lucky_runs <= 3 => latency(3.0),
            ..17 => latency(2.0),
            BAD if call.number < 2 => latency(4.0),
            _ => latency(3.0),
        }
    });

    assert!(named(&found).1.contains(&17), "{found:?}");
}

#[test]
fn a_cold_first_run_in_each_checkout_misleads_only_for_a_while() {
    let mut seen = std::collections::HashSet::new();

    let found = bisect(|call| {
        let cold = if seen.insert(place(call)) { 1.3 } else { 1.0 };
        latency(stepped(call, 21, 1.3) * cold * noise(call, 1, 0.01))
    });

    assert_eq!(named(&found), (Outcome::Found, vec![21]));
}

#[test]
fn nothing_is_blamed_where_nothing_changed() {
    for (factor, size) in [(1.0, 0.0), (1.0, 0.1), (1.02, 0.0)] {
        let none = bisect(|call| latency(stepped(call, 9, factor) * noise(call, 2, size)));

        assert_eq!(
            (named(&none), none.is_final),
            ((Outcome::NotReproduced, vec![]), true)
        );
        let is_end = |probe: &Probe| ["0", "32"].contains(&probe.commit.as_str());
        assert!(size > 0.0 || none.runs.iter().all(is_end), "{none:?}");
    }
}

#[test]
fn a_change_that_creeps_in_has_no_culprit() {
    let spread = bisect(|call| latency(100.0 * 1.01f64.powi(place(call) as i32)));

    assert_eq!(spread.outcome, Outcome::Narrowed);
    assert!(spread.commits.len() > 1, "{spread:?}");
}

#[test]
fn one_of_two_culprits_is_named_with_its_own_share() {
    let found = bisect(|call| latency(stepped(call, 7, 1.15) * stepped(call, 25, 1.6) / 100.0));

    assert_eq!(
        (named(&found), percent(&found)),
        ((Outcome::Found, vec![25]), 60.0)
    );
    assert_eq!(found.rest.len(), 1);
    assert_eq!(found.rest[0][0], found.good);
    assert!(
        found.note.ends_with("from good to bad it is +84.0%"),
        "{}",
        found.note
    );
}

#[test]
fn a_commit_that_was_reverted_is_never_the_culprit() {
    for (slow, reverted, real) in [(4, 20, 26), (10, 25, 28), (2, 6, 12)] {
        let answer = bisect(|call| {
            let passing = if (slow..reverted).contains(&place(call)) {
                2.0
            } else {
                1.0
            };
            latency(passing * stepped(call, real, 1.6))
        });

        assert!(named(&answer).1.contains(&real), "{answer:?}");
    }
}

#[test]
fn it_goes_around_commits_that_can_not_be_built_or_measured() {
    let catalog = catalog("");
    let with_broken = |broken: &'static [usize]| {
        let mut fake = Fake::new(|call| match place(call) {
            8 => giving(&[("other", 1.0)]),
            24 => latency(0.0),
            _ => latency(stepped(call, 18, 1.3)),
        });
        fake.on_prepare = Box::new(|call| {
            if broken.contains(&place(call)) {
                failing()
            } else {
                Ok(())
            }
        });
        hunt(&quest(&catalog, "models=a"), &mut fake).0.unwrap()
    };

    assert_eq!(
        named(&with_broken(&[15, 16, 19])),
        (Outcome::Found, vec![18])
    );

    let range = with_broken(&[16, 17, 18]);
    assert_eq!(
        (named(&range), range.is_final),
        ((Outcome::Narrowed, vec![16, 17, 18, 19]), true)
    );
    assert_eq!(
        range.note,
        "No run can tell them apart, since 16, 17, 18 can't be measured"
    );
}

#[test]
fn an_end_that_can_not_be_measured_is_an_error() {
    let catalog = catalog("");
    let mut fake = Fake::new(|call| {
        if place(call) == 0 {
            failing()
        } else {
            latency(1.0)
        }
    });

    let (answer, Ending::Broken(error)) = hunt(&quest(&catalog, "models=a"), &mut fake) else {
        panic!("it went on");
    };

    assert_eq!(answer, None);
    assert!(
        error
            .cause
            .starts_with("a plain here: the good commit 0 can't be measured")
    );
}

#[test]
fn it_follows_the_series_that_moved_most_or_the_one_named() {
    let catalog = catalog("");
    let following = |metric: &str| {
        let mut fake = Fake::new(|call| match call.model.as_str() {
            "a" => failing(),
            "b" => giving(&[("latency(ms)", stepped(call, 5, 1.2)), ("load(ms)", 3.0)]),
            _ => giving(&[("latency(ms)", 7.0), ("load(ms)", stepped(call, 27, 1.5))]),
        });
        let quest = Quest {
            metric: metric.into(),
            ..quest(&catalog, "models=*")
        };

        let found = hunt(&quest, &mut fake).0?;
        Some((
            found.series.model.clone(),
            named(&found).1,
            fake.runs_of("b"),
        ))
    };

    assert_eq!(following(""), Some(("c".into(), vec![27], 6)));
    assert_eq!(
        following("latency").map(|(model, commits, _)| (model, commits)),
        Some(("b".into(), vec![5]))
    );
    assert_eq!(following("speed"), None);
}

#[test]
fn a_unit_that_changes_on_the_way_is_no_culprit() {
    let found = bisect(|call| match place(call) {
        ..10 => giving(&[("latency(us)", 1000.0 * stepped(call, 22, 1.3))]),
        _ => latency(stepped(call, 22, 1.3)),
    });

    assert_eq!(
        (named(&found), percent(&found)),
        ((Outcome::Found, vec![22]), 30.0)
    );
}

#[test]
fn an_exact_metric_is_followed_however_little_it_moved() {
    let catalog = catalog("metrics.size.exact = true");
    let size = |call: &Call| 1e6 + place(call) as f64 + stepped(call, 13, 11.0);
    let mut fake = Fake::new(|call| giving(&[("size", size(call))]));

    let found = hunt(&quest(&catalog, "models=a"), &mut fake).0.unwrap();

    assert_eq!(named(&found), (Outcome::Found, vec![13]));
    assert!((found.change.unwrap() - 0.001).abs() < 1e-5, "{found:?}");
}
