//! A bisection: its answer, and the commits that it measured.

use itertools::Itertools;

use super::document::Document;
use super::escape::log_safe;
use super::numbers::{percent, quantity_in};
use super::table::Table;
use crate::record::{Bisection, Commit, Outcome, Probe, ShownUnit};
use crate::text::{count, short};
use crate::verdict::median;

/// `commits` are those from the good one to the bad one.
pub fn bisection(bisection: &Bisection, commits: &[Commit]) -> Document {
    let series = &bisection.series;
    let place = series.place();
    let names = [&series.model, &series.config, &place, &series.metric];
    let name = names.iter().filter(|name| !name.is_empty()).join(", ");

    let mut lines = vec![
        format!("{name}: {}", percent(bisection.change)),
        format!(
            "{} among {}",
            count(bisection.runs.len(), "run"),
            count(commits.len() - 1, "commit")
        ),
    ];
    lines.extend((!bisection.note.is_empty()).then(|| bisection.note.clone()));

    Document {
        title: bisection_headline(bisection),
        lines,
        tables: vec![bisection_table(bisection, commits)],
        command: None,
    }
}

pub fn bisection_headline(bisection: &Bisection) -> String {
    match (bisection.outcome, bisection.commits.as_slice()) {
        (Outcome::Found, [culprit]) => format!("Found {}: {}", short(culprit), bisection.subject),
        (Outcome::Narrowed, [only]) => {
            format!("Narrowed to {}, which is not yet checked", short(only))
        }
        (Outcome::Narrowed, all @ [first, .., last]) => {
            format!(
                "Narrowed to {}, from {} to {}",
                count(all.len(), "commit"),
                short(first),
                short(last)
            )
        }
        _ if bisection.is_final => "Not reproduced".into(),
        _ => "Not reproduced so far".into(),
    }
}

/// `14 runs, 9 commits left`, while the search goes on.
pub fn bisection_progress(bisection: &Bisection) -> String {
    let state = match bisection.outcome {
        Outcome::NotReproduced => "reproducing".into(),
        _ => format!("{} left", count(bisection.commits.len(), "commit")),
    };
    let change = percent(bisection.change);

    log_safe(&format!(
        "{}, {state}, {} {change}",
        count(bisection.runs.len(), "run"),
        bisection.series.metric
    ))
}

/// A row for each of the commits that it measured.
pub fn bisection_table(bisection: &Bisection, commits: &[Commit]) -> Table {
    let by_commit = bisection
        .runs
        .iter()
        .into_group_map_by(|probe| probe.commit.as_str());
    let unit = ShownUnit::suiting(
        &bisection.unit,
        bisection.runs.iter().filter_map(|it| it.value),
    );

    let row = |commit: &Commit| {
        let probes = by_commit.get(commit.hash.as_str())?;
        let values = of_last_sitting(probes);
        let failure = probes.last().map(|last| last.failure.clone());

        Some([
            role(bisection, &commit.hash).into(),
            short(&commit.hash),
            probes.len().to_string(),
            if values.is_empty() {
                String::new()
            } else {
                quantity_in(median(&values), &unit)
            },
            commit.subject.clone(),
            failure.unwrap_or_default(),
        ])
    };
    let head = ["role", "commit", "runs", "median", "subject", "failure"];
    Table::new("", head, commits.iter().filter_map(row))
}

/// Earlier sittings may have been on another machine.
pub(super) fn of_last_sitting(probes: &[&Probe]) -> Vec<f64> {
    let last = probes.chunk_by(|a, b| a.sitting == b.sitting).next_back();
    last.into_iter()
        .flatten()
        .filter_map(|probe| probe.value)
        .collect()
}

pub(super) fn role(bisection: &Bisection, hash: &String) -> &'static str {
    match bisection.outcome {
        Outcome::Found if bisection.commits.contains(hash) => "culprit",
        Outcome::Narrowed if bisection.commits.contains(hash) => "suspect",
        _ if *hash == bisection.good => "good",
        _ if *hash == bisection.bad => "bad",
        _ => "",
    }
}
