//! The cells that failed or went silent in the latest night, and not in the one before.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;

use super::runs::turn_numbers;
use crate::catalog::ReportedName;
use crate::record::SeriesKey;
use crate::store::{Dataset, Timeline};
use crate::text::some_of;

/// How many metrics a lapse names.
const MOST_NAMED: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Lapse {
    pub state: LapseState,
    pub cell_id: String,
    pub model: String,
    pub config: String,
    pub device: String,
    pub why: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LapseState {
    Failed,
    Silent,
}

impl LapseState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Silent => "silent",
        }
    }
}

/// A failure may know its cell only by the id, since no device ever told its name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum CellName<'a> {
    Id(&'a str),
    /// By its model, config and device.
    Reported(&'a str, &'a str, &'a ReportedName),
}

/// What one cell gave in one night.
struct Showing<'a> {
    key: &'a SeriesKey,
    cell_id: &'a str,
    metrics: BTreeSet<&'a str>,
    failure: Option<&'a str>,
}

type Night<'a> = BTreeMap<CellName<'a>, Showing<'a>>;

/// `history` is of one branch, and has no A/B runs.
pub fn lapses(history: &Dataset) -> Vec<Lapse> {
    let mut nights = nights(history);
    let Some(tonight) = nights.pop() else {
        return Vec::new();
    };

    let failed = tonight.iter().filter_map(|(cell, now)| {
        now.newly_failed(nights.iter().rev().find_map(|night| night.get(cell)))
    });

    // Several workflows can share a store, and a person may have run a cell or two in between.
    let shared = |night: &Night| {
        night
            .keys()
            .filter(|cell| tonight.contains_key(cell))
            .count()
    };
    let alike = nights
        .iter()
        .rfind(|night| 2 * shared(night) >= tonight.len());
    let before = alike.or_else(|| nights.iter().rfind(|night| shared(night) > 0));
    let silent = before
        .into_iter()
        .flatten()
        .filter_map(|(cell, then)| then.gone_silent(tonight.get(cell)));
    failed.chain(silent).collect()
}

/// The recent ones, oldest first. A workflow's run is one, with all its attempts.
fn nights(history: &Dataset) -> Vec<Night<'_>> {
    let numbers = night_numbers(history);
    let mut nights: BTreeMap<usize, Night> = BTreeMap::new();

    for series in &history.series {
        for point in &series.points {
            if let Some(number) = numbers[point.run] {
                let night = nights.entry(number).or_default();
                let showing = showing_in(night, &series.key, &point.detail.cell);
                showing.metrics.insert(&series.key.metric);
            }
        }
    }
    for failure in &history.failures {
        if let Some(number) = numbers[failure.run] {
            let showing = showing_in(
                nights.entry(number).or_default(),
                &failure.key,
                &failure.cell,
            );
            showing.failure = Some(&failure.cause);
        }
    }
    nights.into_values().collect()
}

/// For each run, its night's place in time. None for those that are too old to matter.
fn night_numbers(history: &Dataset) -> Vec<Option<usize>> {
    /// Enough to reach past the runs of other workflows, to one that runs only weekly.
    const RECENT_NIGHTS: usize = 100;

    let turns = turn_numbers(&history.runs);
    let night_of = |run: usize| history.runs[run].id.ok_or(turns[run]);

    // A timeline that knows no commits orders runs by their own moments.
    let moments = Timeline::of([]);
    let in_order = (0..turns.len()).sorted_by_key(|&run| moments.place(&history.runs[run]));
    let nights = in_order.map(night_of).unique().enumerate().collect_vec();

    let recent = nights.into_iter().rev().take(RECENT_NIGHTS);
    let numbers: BTreeMap<_, _> = recent.map(|(number, night)| (night, number)).collect();
    (0..turns.len())
        .map(|run| numbers.get(&night_of(run)).copied())
        .collect()
}

fn showing_in<'a, 'n>(
    night: &'n mut Night<'a>,
    key: &'a SeriesKey,
    cell_id: &'a str,
) -> &'n mut Showing<'a> {
    let name = match cell_id {
        "" => CellName::Reported(&key.model, &key.config, &key.device),
        id => CellName::Id(id),
    };

    night.entry(name).or_insert_with(|| Showing {
        key,
        cell_id,
        metrics: BTreeSet::new(),
        failure: None,
    })
}

impl Showing<'_> {
    /// With results beside it, a failure was one attempt's or one phone's.
    fn cause_of_failure(&self) -> Option<&str> {
        self.failure.filter(|_| self.metrics.is_empty())
    }

    fn newly_failed(&self, before: Option<&Self>) -> Option<Lapse> {
        let cause = self.cause_of_failure()?;
        let failed_before = before.and_then(Self::cause_of_failure).is_some();

        (!failed_before).then(|| self.lapse(LapseState::Failed, cause.into()))
    }

    fn gone_silent(&self, now: Option<&Self>) -> Option<Lapse> {
        let lost = match now {
            Some(now) if now.cause_of_failure().is_some() => return None,
            Some(now) => self.metrics.difference(&now.metrics).collect_vec(),
            None => self.metrics.iter().collect(),
        };

        let why = format!("It no longer gives {}", some_of(&lost, MOST_NAMED));
        (!lost.is_empty()).then(|| self.lapse(LapseState::Silent, why))
    }

    fn lapse(&self, state: LapseState, why: String) -> Lapse {
        Lapse {
            state,
            cell_id: self.cell_id.into(),
            model: self.key.model.clone(),
            config: self.key.config.clone(),
            device: self.key.device.to_string(),
            why,
        }
    }
}
