//! Each series over time: its change points, its noise, and whether it has gone silent.

use serde::Serialize;

use super::changes::change_points;
use super::estimate::{Scale, smallest_step};
use super::rules::Restarts;
use super::stats::{median, squares};
use super::{MetricRules, Verdict};
use crate::catalog::{Args, Better};
use crate::order::{Order, grouped, unique};
use crate::plan::Plan;
use crate::store::{Dataset, Point, Series, SeriesKey};
use crate::{parallel, text};

/// The runs a side that a smallest change is given for, unless the caller says.
pub const DEFAULT_RUNS: usize = 5;
/// Runs on each side of a change that are searched for another cause.
const NEARBY: usize = 3;
/// A series is silent once it has missed this many of its usual turns.
const MISSED_TURNS: usize = 3;

/// Change points and noise. Its fields are those of `benchmatrix history --format json`: serialize it to read them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct History {
    pub(crate) version: u32,
    /// The runs a side that each `smallest_change` is for.
    pub(crate) runs_a_side: usize,
    /// In the order of the dataset's series.
    pub(crate) series: Vec<Trend>,
    /// Quietest first.
    pub(crate) devices: Vec<DeviceNoise>,
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trend {
    #[serde(flatten)]
    pub key: SeriesKey,
    pub unit: String,
    pub better: Better,
    pub runs: usize,
    pub latest: f64,
    /// The standard deviation from run to run within a level, as a share.
    pub noise: Option<f64>,
    pub smallest_change: Option<f64>,
    pub changes: Vec<Change>,
    /// Commits at which the catalog starts it afresh.
    pub baselines: Vec<String>,
    pub silent: Option<Silence>,
    #[serde(skip)]
    pub levels: Vec<Level>,
}

/// A stretch of points at one level, with the band in which about 95% of its runs lie.
#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    pub points: std::ops::Range<usize>,
    pub value: f64,
    pub band: [f64; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    /// The first commit at the new level.
    pub commit: String,
    pub previous_commit: String,
    pub change: Option<f64>,
    pub verdict: Verdict,
    pub before: f64,
    pub after: f64,
    pub time: Option<i64>,
    pub run: Option<u64>,
    /// What else changed just then.
    pub coincides: Vec<String>,
    #[serde(skip)]
    pub point: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Silence {
    /// Of its last result.
    pub since: Option<i64>,
    pub commit: String,
    pub runs_missed: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DeviceNoise {
    pub device: String,
    pub os: String,
    pub series: usize,
    /// The medians over its series.
    pub noise: f64,
    pub smallest_change: f64,
}

pub fn history(dataset: &Dataset, rules: MetricRules, runs_a_side: usize) -> History {
    let mut notes = dataset.notes.clone();
    let restarts = rules.restarts(&[dataset], &mut notes);
    let reach = smallest_step(1.0, runs_a_side, 0.0);
    let series = parallel::map(&dataset.series, |series| {
        trend(dataset, series, rules, &restarts, (reach, runs_a_side))
    });
    let measured = series
        .iter()
        .filter(|trend| trend.noise.is_some())
        .collect();
    let device = |own: &Vec<&Trend>| {
        let middle = |part: fn(&&Trend) -> Option<f64>| {
            median(&own.iter().filter_map(part).collect::<Vec<_>>())
        };
        DeviceNoise {
            device: own[0].key.device.to_string(),
            os: own[0].key.os.clone(),
            series: own.len(),
            noise: middle(|trend| trend.noise),
            smallest_change: middle(|trend| trend.smallest_change),
        }
    };
    let by_device = grouped(measured, |a: &&Trend, b| {
        (&a.key.device, &a.key.os).cmp(&(&b.key.device, &b.key.os))
    });
    let mut devices: Vec<_> = by_device.iter().map(device).collect();
    devices.order_by(|a, b| {
        a.noise
            .total_cmp(&b.noise)
            .then_with(|| (&a.device, &a.os).cmp(&(&b.device, &b.os)))
    });
    History {
        version: 1,
        runs_a_side,
        series,
        devices,
        notes,
    }
}

/// `reach` is the smallest step for a noise of 1, at that many runs a side.
fn trend(
    dataset: &Dataset,
    series: &Series,
    rules: MetricRules,
    restarts: &Restarts,
    (reach, runs): (f64, usize),
) -> Trend {
    let (key, points, raw) = (&series.key, &series.points, series.values());
    let better = rules.better(series);
    let scale = Scale::of(&raw, better);
    let values = scale.apply(&raw);
    let restarts = restarts.of(key);
    let starts = restarts
        .iter()
        .map(|(_, first)| points.partition_point(|point| dataset.runs[point.run] < **first));
    let eras = unique([0].into_iter().chain(starts).chain([points.len()]));
    let (mut edges, mut found) = (vec![0], Vec::new());
    for era in eras.windows(2) {
        let own: Vec<_> = change_points(&values[era[0]..era[1]], rules.tolerance(key) / 4.0)
            .iter()
            .map(|at| era[0] + at)
            .collect();
        edges.extend(own.iter().chain([&era[1]]));
        found.extend(own);
    }
    let parts: Vec<&[f64]> = edges
        .windows(2)
        .map(|pair| &values[pair[0]..pair[1]])
        .collect();
    let centres: Vec<f64> = parts.iter().map(|part| median(part)).collect();
    let freedom = values.len() - parts.len();
    let noise = (freedom >= 2)
        .then(|| (parts.iter().map(|part| squares(part)).sum::<f64>() / freedom as f64).sqrt());
    let change = |(index, &point): (usize, &usize)| {
        let (run, step) = (
            &dataset.runs[points[point].run],
            centres[index] - centres[index - 1],
        );
        Change {
            commit: run.commit.clone(),
            previous_commit: dataset.runs[points[point - 1].run].commit.clone(),
            change: scale.change(centres[index - 1], step),
            verdict: if step > 0.0 {
                Verdict::Regressed
            } else {
                Verdict::Improved
            },
            before: scale.value(centres[index - 1]),
            after: scale.value(centres[index]),
            time: run.time,
            run: run.id,
            coincides: coincidences(points, point),
            point,
        }
    };
    let level = |(pair, &centre): (&[usize], &f64)| {
        let [a, b] = [-2.0, 2.0].map(|times| scale.value(centre + times * noise.unwrap_or(0.0)));
        Level {
            points: pair[0]..pair[1],
            value: scale.value(centre),
            band: [a.min(b), a.max(b)],
        }
    };
    let least = rules.floor(key) * (runs as f64 / 2.0).sqrt();
    Trend {
        key: key.clone(),
        unit: series.detail().unit.clone(),
        better,
        runs: points.len(),
        latest: raw.last().copied().unwrap_or_default(),
        noise,
        smallest_change: noise.map(|noise| (reach * noise.hypot(least)).min(20.0).exp_m1()),
        changes: edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| found.binary_search(edge).is_ok())
            .map(change)
            .collect(),
        baselines: restarts
            .iter()
            .map(|(_, first)| first.commit.clone())
            .collect(),
        silent: silence(dataset, points),
        levels: edges.windows(2).zip(&centres).map(level).collect(),
    }
}

fn coincidences(points: &[Point], at: usize) -> Vec<String> {
    let around = |reach: usize| {
        (
            &points[at.saturating_sub(reach)..at],
            &points[at..points.len().min(at + reach)],
        )
    };
    let mut found = Vec::new();
    let (before, after) = around(NEARBY + 1);
    let args = |point: Option<&Point>| serde_json::from_str::<Args>(&point?.detail.args).ok();
    if let Some((old, new)) = args(before.first())
        .zip(args(after.last()))
        .filter(|(old, new)| old != new)
    {
        let shown = |args: &Args, key: &str| args.get(key).map_or("unset".into(), text::plain);
        let changed = unique(old.keys().chain(new.keys()))
            .into_iter()
            .filter(|key| old.get(*key) != new.get(*key));
        let changed =
            changed.map(|key| format!("{key} {} → {}", shown(&old, key), shown(&new, key)));
        found.push(format!(
            "the config's args changed: {}",
            text::some_of(changed, 4)
        ));
    }
    // A pool hands out its phones in turn, so only a swap of all of them is news.
    let (before, after) = around(NEARBY + 5);
    let phones = |points: &[Point]| {
        let mut names = unique(
            points
                .iter()
                .map(|p| p.detail.instance.clone())
                .filter(|name| !name.is_empty()),
        );
        names.order_by(Ord::cmp);
        names
    };
    let (old, new) = (
        phones(&before[..before.len().saturating_sub(NEARBY).max(1)]),
        phones(&after[NEARBY.min(after.len() - 1)..]),
    );
    let is_steady = |phones: &[String]| (1..=2).contains(&phones.len());
    if is_steady(&old) && is_steady(&new) && !old.iter().any(|name| new.contains(name)) {
        found.push(format!(
            "the physical device changed: {} → {}",
            text::some_of(old, 2),
            text::some_of(new, 2)
        ));
    }
    found
}

fn silence(dataset: &Dataset, points: &[Point]) -> Option<Silence> {
    let last = points.last()?.run;
    let gaps: Vec<f64> = points
        .windows(2)
        .map(|pair| (pair[1].run - pair[0].run).max(1) as f64)
        .collect();
    let runs_missed = dataset.runs.len() - 1 - last;
    (!gaps.is_empty() && runs_missed as f64 >= MISSED_TURNS as f64 * median(&gaps)).then(|| {
        let run = &dataset.runs[last];
        Silence {
            since: run.time,
            commit: run.commit.clone(),
            runs_missed,
        }
    })
}

/// The smallest change that an A/B plan could show, by the history of its cells: on a typical series, and the noisiest.
pub fn smallest_change_in(plan: &Plan, dataset: &Dataset, rules: MetricRules) -> Option<String> {
    let is_planned = |key: &SeriesKey| {
        plan.cells
            .iter()
            .filter(|cell| cell.model == key.model && cell.config == key.config)
            .any(|cell| cell.device_names().include(&key.device))
    };
    let own = history(&dataset.only(&|_| true, &is_planned), rules, plan.repeats());
    let changes: Vec<f64> = own
        .series
        .iter()
        .filter_map(|trend| trend.smallest_change)
        .collect();
    let worst = changes
        .iter()
        .copied()
        .reduce(f64::max)
        .filter(|_| plan.repeats() > 1)?;
    Some(format!(
        "Going by the history of {}, {} runs a side can show a change of about {:.1}%, and {:.1}% on the noisiest",
        text::count(changes.len(), "series"),
        plan.repeats(),
        100.0 * median(&changes),
        100.0 * worst,
    ))
}
