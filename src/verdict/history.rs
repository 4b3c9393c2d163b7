//! Every series over time, and the noise of each device.

use std::collections::BTreeMap;

use serde::Serialize;

use super::alerts::{ChangeGroup, group_changes};
use super::rules::MetricRules;
use super::runs::{Restarts, prepare_history};
use super::stats::median;
use super::trend::{Trend, TrendFinder};
use crate::plan::{Cell, Plan};
use crate::record::SeriesKey;
use crate::store::Dataset;
use crate::{parallel, text};

/// The runs a side that a smallest change is given for, unless the caller says.
pub const DEFAULT_RUNS: usize = 5;
/// The version of the JSON form of a history.
const VERSION: u32 = 1;

/// Change points and noise.
///
/// Its fields are those of `benchmatrix history --format json`: serialize it to read them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct History {
    pub(crate) version: u32,
    /// The runs a side that each `smallest_change` is for.
    pub(crate) runs_a_side: usize,
    /// In the order of the dataset's series.
    pub(crate) series: Vec<Trend>,
    /// The changes of those series again, by cause. Newest first.
    pub(crate) causes: Vec<ChangeGroup>,
    /// Quietest first.
    pub(crate) devices: Vec<DeviceNoise>,
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DeviceNoise {
    pub device: String,
    pub os: String,
    pub series: usize,
    /// These two are the medians over its series.
    pub noise: f64,
    pub smallest_change: f64,
}

/// The dataset must have been through [`prepare_history`].
pub fn history(dataset: &Dataset, rules: MetricRules, runs_a_side: usize) -> History {
    let mut notes = dataset.notes.clone();
    let restarts = Restarts::find(rules, &[dataset], &mut notes);

    let finder = TrendFinder::new(dataset, rules, restarts, runs_a_side);
    let series = parallel::map(&dataset.series, |series| finder.trend(series));

    History {
        version: VERSION,
        runs_a_side,
        devices: noise_by_device(&series),
        causes: group_changes(dataset, &series, rules),
        series,
        notes,
    }
}

/// Quietest first.
fn noise_by_device(trends: &[Trend]) -> Vec<DeviceNoise> {
    let mut by_device: BTreeMap<_, Vec<(f64, f64)>> = BTreeMap::new();
    for trend in trends {
        if let Some(figures) = trend.noise.zip(trend.smallest_change) {
            let place = (&trend.key.device, &trend.key.os);
            by_device.entry(place).or_default().push(figures);
        }
    }

    let mut devices = Vec::new();
    for ((device, os), figures) in by_device {
        let (noises, smallest_changes): (Vec<_>, Vec<_>) = figures.into_iter().unzip();
        devices.push(DeviceNoise {
            device: device.to_string(),
            os: os.clone(),
            series: noises.len(),
            noise: median(&noises),
            smallest_change: median(&smallest_changes),
        });
    }

    devices.sort_by(|a, b| a.noise.total_cmp(&b.noise));
    devices
}

/// A sentence on the smallest change that an A/B plan could show, by the history of its cells.
pub fn smallest_change_in(plan: &Plan, dataset: &Dataset, rules: MetricRules) -> Option<String> {
    let runs = plan.repeats();
    if runs < 2 {
        return None;
    }

    let is_of = |key: &SeriesKey, cell: &Cell| {
        cell.model == key.model
            && cell.config == key.config
            && cell.device_names().include(&key.device)
    };
    let planned = dataset.only(&|_| true, &|key| {
        plan.cells.iter().any(|cell| is_of(key, cell))
    });
    let planned = prepare_history(planned, rules.catalog, None);
    let trends = history(&planned, rules, runs).series;
    let changes: Vec<f64> = trends
        .iter()
        .filter_map(|trend| trend.smallest_change)
        .collect();

    let series = text::count(changes.len(), "series");
    let typical = 100.0 * median(&changes);
    let worst = 100.0 * changes.into_iter().reduce(f64::max)?;
    Some(format!(
        "Going by the history of {series}, {runs} runs a side can show a change of about \
         {typical:.1}%, and {worst:.1}% on the noisiest"
    ))
}
