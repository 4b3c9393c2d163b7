//! What `run` shows: each cell while it is measured, and the verdicts at the end.

use std::time::Duration;

use itertools::Itertools;

use super::compare::{headline, values};
use super::document::Document;
use super::escape::log_safe;
use super::numbers::{interval, percent, quantity};
use super::table::{SHORT_REPORT, Table};
use crate::measure::{Ending, Measured, Order};
use crate::record::FAILURE_METRIC;
use crate::text::{count, short};
use crate::time;
use crate::verdict::{Comparison, Judged, Verdict};

/// A gauge reaches this many tolerances to each side of no change, with so many places for each.
const TOLERANCES: i32 = 3;
const PLACES_PER_TOLERANCE: i32 = 4;

pub fn measured(order: &Order, measured: &Measured) -> Document {
    let Measured {
        comparison,
        took,
        ending,
        ..
    } = measured;
    let mut lines = vec![what_ran(order, *took)];

    match ending {
        Ending::OutOfTime => lines.push("The budget ran out".into()),
        Ending::Interrupted | Ending::Broken(_) => lines.push("The run was stopped early".into()),
        Ending::Complete | Ending::OutOfRuns => {}
    }
    lines.extend_from_slice(&comparison.notes);

    let is_long = comparison.series.len() > SHORT_REPORT;
    let (unchanged, others): (Vec<_>, Vec<_>) = comparison
        .series
        .iter()
        .partition(|judged| is_long && judged.verdict == Verdict::Unchanged);
    let unchanged = Table {
        title: format!("Unchanged ({})", unchanged.len()),
        ..table(order, comparison, &unchanged).folded()
    };

    let title = if order.is_paired() {
        headline(comparison)
    } else {
        headline(comparison).replace(Verdict::New.label(), MEASURED)
    };
    Document {
        title,
        lines,
        tables: vec![table(order, comparison, &others), unchanged],
        command: None,
    }
}

/// Without a base every series is `new`, which would say nothing.
const MEASURED: &str = "measured";

fn verdict(order: &Order, judged: &Judged) -> &'static str {
    match judged.verdict {
        Verdict::New if !order.is_paired() => MEASURED,
        verdict => verdict.label(),
    }
}

/// `a1b2c3d-dirty against a1b2c3d, on my-laptop, in 12 s`.
fn what_ran(order: &Order, took: Duration) -> String {
    let mut commits = order
        .versions
        .iter()
        .rev()
        .map(|version| short(&version.commit));
    let host = &order.occasion.host;

    format!(
        "{}, on {host}, in {}",
        commits.join(" against "),
        time::length(took)
    )
}

fn table(order: &Order, comparison: &Comparison, series: &[&Judged]) -> Table {
    let head = [
        "verdict", "model", "config", "device", "metric", "change", "interval", "values", "rounds",
        "note",
    ];
    let place = |judged: &Judged| {
        let device = judged.key.device.without_host();
        format!("{device}, {}", judged.key.os)
            .trim_matches([',', ' '])
            .to_owned()
    };
    let is_one_place = comparison.series.iter().map(place).all_equal();

    let rows = series.iter().map(|judged| {
        [
            verdict(order, judged).into(),
            judged.key.model.clone(),
            judged.key.config.clone(),
            if is_one_place {
                String::new()
            } else {
                place(judged)
            },
            metric(judged).into(),
            percent(judged.change),
            interval(judged.interval),
            figures(order, judged),
            judged.head_runs.to_string(),
            judged.advice(),
        ]
    });
    Table::new("", head, rows)
}

fn metric(judged: &Judged) -> &str {
    match judged.key.metric.as_str() {
        FAILURE_METRIC => "",
        metric => metric,
    }
}

fn figures(order: &Order, judged: &Judged) -> String {
    match judged.head {
        Some(value) if !order.is_paired() => quantity(value, &judged.unit),
        _ => values(judged),
    }
}

/// The series that a cell's line shows: the worst news, or else the one that keeps it going.
fn leading(comparison: &Comparison, is_done: bool) -> Option<&Judged> {
    let is_open = |judged: &&Judged| !is_done && judged.verdict == Verdict::Inconclusive;
    comparison
        .series
        .iter()
        .find(is_open)
        .or(comparison.series.first())
}

/// `mv3 xnnpack pixel: regressed after 7 rounds, latency +12.0% (+9.1% to +15.2%)`.
pub fn settled_line(order: &Order, label: &str, comparison: &Comparison, rounds: u32) -> String {
    let Some(judged) = leading(comparison, true) else {
        return log_safe(&format!("{label}: the catalog ignores all its metrics"));
    };
    let verdict = verdict(order, judged);
    let rounds = count(rounds as usize, "round");

    let line = match judged.interval {
        _ if judged.verdict == Verdict::Failed => format!("{verdict}. {}", judged.note),
        Some(_) => format!(
            "{verdict} after {rounds}, {} {} ({})",
            metric(judged),
            percent(judged.change),
            interval(judged.interval)
        ),
        None => format!(
            "{verdict} after {rounds}, {} {}",
            metric(judged),
            figures(order, judged)
        ),
    };
    log_safe(&format!("{label}: {line}").replace('\n', " "))
}

/// A cell that is still being measured. Its label comes last, where a narrow terminal cuts it.
pub fn live_line(order: &Order, label: &str, comparison: &Comparison, rounds: u32) -> String {
    let Some(judged) = leading(comparison, false) else {
        return log_safe(label);
    };

    let so_far = match judged.interval {
        Some(ends) => format!(
            "{} {:>18}",
            gauge(ends, judged.tolerance),
            interval(Some(ends))
        ),
        None => format!("{:>44}", figures(order, judged)),
    };
    log_safe(&format!("{so_far}  round {rounds:<3} {label}, {}", metric(judged)).replace('\n', " "))
}

/// The interval as a bar, with marks at no change and at the tolerance on either side.
fn gauge(ends: [f64; 2], tolerance: f64) -> String {
    let reach = TOLERANCES * PLACES_PER_TOLERANCE;
    let per_place = tolerance.max(f64::MIN_POSITIVE) / f64::from(PLACES_PER_TOLERANCE);
    let [low, high] = ends.map(|end| ((end / per_place).round() as i32).clamp(-reach, reach));

    let mark = |place: i32| match (place.abs(), (low..=high).contains(&place)) {
        (0, true) => '╋',
        (0, false) => '│',
        (PLACES_PER_TOLERANCE, true) => '┿',
        (PLACES_PER_TOLERANCE, false) => '┊',
        (_, true) => '━',
        (_, false) => ' ',
    };
    (-reach..=reach).map(mark).collect()
}

#[test]
fn a_gauge_shows_the_interval_against_the_tolerance() {
    assert_eq!(gauge([-0.05, 0.025], 0.1), "        ┊ ━━╋━  ┊        ");
    assert_eq!(gauge([0.08, 5.0], 0.1), "        ┊   │  ━┿━━━━━━━━");
}
