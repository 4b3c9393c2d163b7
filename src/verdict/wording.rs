//! What a comparison says of a series in words.

use std::collections::HashMap;

use itertools::Itertools;

use super::differences::{changed_args, changed_settings};
use super::method::Basis;
use super::rules::SeriesRule;
use super::runs::{Evidence, Measured, Restart, last};
use super::scale::Scale;
use super::scope::without_settings;
use crate::record::SeriesKey;
use crate::store::{Dataset, Point};
use crate::text::{count, short};

/// A setting that holds for this many runs before the head is not one that is new in each.
const STEADY_RUNS: usize = 3;
/// With fewer runs before it, a run often stands apart by chance.
const RUNS_TO_STAND_APART_FROM: usize = 5;

/// Which runs the head was set against.
pub fn baseline(basis: Basis, evidence: &Evidence) -> String {
    let base = runs(&evidence.base, "base run");
    let mut earlier = runs(&evidence.history.current, "earlier run");
    if evidence.history.follows_a_change {
        earlier += " since the last change";
    }

    match basis {
        Basis::Pairs => format!("{base}, round by round"),
        Basis::Base if evidence.history.current.is_empty() => base,
        Basis::Base => format!("{base}, with the noise of {earlier}"),
        Basis::BaseOffLevel => format!("{base}, off the level of {earlier}"),
        Basis::Level if evidence.base.is_empty() => earlier,
        Basis::Level => format!("{base} and {earlier}"),
    }
}

/// The same where no test is made: the base, or else the history.
pub fn plain_baseline(evidence: &Evidence) -> String {
    if evidence.base.is_empty() {
        runs(&evidence.history.current, "earlier run")
    } else {
        runs(&evidence.base, "base run")
    }
}

/// Such as `5 base runs (a1b2c3d)`, or `30 earlier runs (a1b2c3d to e4f5a6b)`.
fn runs(all: &[Measured], noun: &str) -> String {
    let ends = all.first().into_iter().chain(all.last());
    let names = ends
        .map(|one| one.run.label())
        .filter(|name| !name.is_empty())
        .dedup()
        .join(" to ");

    let runs = count(all.len(), noun);
    if names.is_empty() {
        runs
    } else {
        format!("{runs} ({names})")
    }
}

/// The settings in which the head differs from its baseline: the change under test.
pub fn what_differs(baseline: &[Measured], head: &[Measured]) -> Option<String> {
    let before = points(last(baseline, STEADY_RUNS));
    let after = points(head);

    let changes = [
        changed_args(&before, &after),
        changed_settings(&before, &after),
    ];
    let changes = changes.into_iter().flatten().unique().join(", ");
    (!changes.is_empty()).then(|| format!("The sides differ in {changes}"))
}

fn points<'a>(all: &[Measured<'a>]) -> Vec<&'a Point> {
    all.iter().map(|one| one.point).collect()
}

/// A series that only some rounds gave is judged by those, which may be the ones that went well.
pub fn gaps_in_rounds(evidence: &Evidence) -> Option<String> {
    evidence.head.last()?.point.detail.rounds?;
    let [base, head] = [evidence.base.len(), evidence.head.len()];
    let side = if head < base { "head" } else { "base" };

    // A failure ends the rounds with one side a run short, and has its own note.
    let [fewer, more] = [base.min(head), base.max(head)];
    (fewer > 0 && more - fewer > 1)
        .then(|| format!("The {side} gave it in only {fewer} of {more} rounds"))
}

/// One good run is no level yet, so a head that gives up its gain would pass without a word.
pub fn lost_gain(evidence: &Evidence, scale: Scale, rule: &SeriesRule) -> Option<String> {
    let level = &evidence.history.current;
    let values = scale.apply(&Measured::values(level));
    let (&latest, before) = values.split_last()?;
    if !evidence.base.is_empty() || before.len() < RUNS_TO_STAND_APART_FROM {
        return None;
    }

    let (best, worst) = before.iter().copied().minmax().into_option()?;
    let noise = worst - best;
    let change_to = |other: f64| {
        let change = scale.change(latest, other - latest)?;
        (other - latest > noise && change.abs() > rule.tolerance).then_some(change)
    };

    change_to(best)?;
    let change = change_to(scale.apply(&[evidence.latest()?])[0])?;
    Some(format!(
        "Against the last run alone ({}) it is worse, at {:+.1}%. That run was far better than \
         those before it, and may be an outlier",
        level.last()?.run.label(),
        100.0 * change
    ))
}

pub fn new_baseline(restart: Restart) -> String {
    let commit = short(&restart.baseline.commit);
    let reason = &restart.baseline.reason;

    format!("The catalog starts a new baseline at {commit}. {reason}")
        .trim()
        .into()
}

/// A dataset's series by all but their OS, their kind of pool and their settings.
pub struct Neighbours<'a> {
    side: &'static str,
    keys: HashMap<[&'a str; 4], &'a SeriesKey>,
}

impl<'a> Neighbours<'a> {
    /// `side` names the dataset at the start of a sentence.
    pub fn of(side: &'static str, dataset: &'a Dataset) -> Self {
        let keys = dataset.series.iter().rev().map(|series| &series.key);
        Self {
            side,
            keys: keys.map(|key| (neighbourhood(key), key)).collect(),
        }
    }

    /// Says so where this side has the series on another OS version or kind of pool, or with
    /// other settings.
    pub fn ran_elsewhere(&self, key: &SeriesKey) -> String {
        let side = self.side;

        match self.keys.get(&neighbourhood(key)) {
            Some(SeriesKey { device, .. }) if device.host != key.device.host => {
                format!("{side} ran on {device}: each computer outside a pool is its own series")
            }
            Some(SeriesKey { device, .. }) if device.pool != key.device.pool => {
                format!("{side} ran on {device}: private and public phones are different series")
            }
            Some(SeriesKey { os, .. }) if *os != key.os => {
                format!("{side} ran on {os}: each OS version is its own series")
            }
            Some(SeriesKey { metric, .. }) if *metric != key.metric => {
                format!("{side} has '{metric}': each workload is its own series")
            }
            _ => String::new(),
        }
    }
}

fn neighbourhood(key: &SeriesKey) -> [&str; 4] {
    [
        &key.model,
        &key.config,
        &key.device.machine,
        without_settings(&key.metric),
    ]
}
