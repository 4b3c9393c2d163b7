//! Results as series of runs. A run is the unit of evidence, so each is one value: the mean of its samples.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::catalog::{Better, Catalog, ReportedName};
use crate::order::{Order, tally};
use crate::plan::Side;
use crate::text::{self, glob};

/// Everything is in an order that doesn't depend on the order of the records.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Dataset {
    /// Oldest first.
    pub runs: Vec<RunInfo>,
    /// By key.
    pub series: Vec<Series>,
    pub failures: Vec<FailedRun>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SeriesKey {
    pub model: String,
    pub config: String,
    pub device: ReportedName,
    pub os: String,
    pub metric: String,
}

/// Its fields are in the order that runs are sorted by.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    pub time: Option<i64>,
    pub id: Option<u64>,
    pub attempt: u64,
    pub repeat: u64,
    pub side: Option<Side>,
    pub commit: String,
    pub branch: String,
    pub repo: String,
    /// The file that stands for the run, where its records have neither id nor time.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub file: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Series {
    pub key: SeriesKey,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    /// An index into the dataset's runs.
    pub run: usize,
    /// Two jobs of one workflow run are two runs of the benchmark.
    pub job: u64,
    pub value: f64,
    pub detail: Arc<Detail>,
}

/// What seldom changes from run to run, and so is shared.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub unit: String,
    pub better: Option<Better>,
    /// The config's args, as JSON.
    pub args: String,
    /// The physical machine.
    pub instance: String,
    pub cell: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FailedRun {
    pub run: usize,
    pub key: SeriesKey,
    pub cell: String,
    /// No device ran, so the device's name is the catalog's and not one that results report.
    pub whole_job: bool,
    pub cause: String,
}

impl SeriesKey {
    /// The device with its OS.
    pub fn place(&self) -> String {
        [&*self.device.to_string(), &self.os]
            .join(", ")
            .trim_matches([',', ' '])
            .into()
    }
}

impl RunInfo {
    pub fn is_same_run(&self, other: &Self) -> bool {
        let own = |run: &Self| (run.id, run.attempt, run.repeat, run.side);
        own(self) == own(other)
            && self.commit == other.commit
            && (self.id.is_some() || self == other)
    }
}

impl Series {
    pub fn values(&self) -> Vec<f64> {
        self.points.iter().map(|point| point.value).collect()
    }

    /// As of the latest run.
    pub fn detail(&self) -> Arc<Detail> {
        self.points
            .last()
            .map(|point| point.detail.clone())
            .unwrap_or_default()
    }
}

impl Dataset {
    pub fn find(&self, key: &SeriesKey) -> Option<&Series> {
        self.series
            .binary_search_by(|series| series.key.cmp(key))
            .ok()
            .map(|index| &self.series[index])
    }

    /// The series of one model and config.
    pub fn siblings(&self, key: &SeriesKey) -> &[Series] {
        let place = |series: &Series| {
            (&series.key.model, &series.key.config).cmp(&(&key.model, &key.config))
        };
        &self.series[self.series.partition_point(|s| place(s).is_lt())
            ..self.series.partition_point(|s| place(s).is_le())]
    }

    /// The series that a failure belongs to: all of its cell, whatever OS or metric it names.
    pub fn struck_by(&self, failure: &FailedRun, catalog: &Catalog) -> Vec<&Series> {
        let (siblings, device) = (self.siblings(&failure.key), &failure.key.device);
        let variants: Vec<_> = catalog.variants_reporting(device).collect();
        let is_own = |series: &&Series| match (failure.cell.as_str(), series.detail().cell.as_str())
        {
            (own, other)
                if !own.is_empty() && !other.is_empty() && (own != other || failure.whole_job) =>
            {
                own == other
            }
            _ => {
                series.key.device == *device
                    || variants
                        .iter()
                        .any(|variant| variant.names().include(&series.key.device))
            }
        };
        let own: Vec<_> = siblings.iter().filter(is_own).collect();
        if !own.is_empty() || !(failure.whole_job || device.is_empty()) {
            return own;
        }
        // Nothing ties the job's device to a reported name: it is any that no other device of the catalog claims.
        let is_claimed = |name: &ReportedName| {
            !variants.is_empty() && catalog.variants_reporting(name).next().is_some()
        };
        let may_be = |s: &&Series| {
            s.key.os.starts_with(&failure.key.os)
                && (failure.cell.is_empty() || s.detail().cell.is_empty())
                && !is_claimed(&s.key.device)
        };
        siblings.iter().filter(may_be).collect()
    }

    /// The same data, less the runs and series that are not wanted.
    pub fn only(&self, run: &dyn Fn(&RunInfo) -> bool, key: &dyn Fn(&SeriesKey) -> bool) -> Self {
        let mut kept = self.clone();
        kept.retain(run, key);
        kept
    }

    pub fn retain(&mut self, run: &dyn Fn(&RunInfo) -> bool, key: &dyn Fn(&SeriesKey) -> bool) {
        let mut runs = Vec::new();
        let keep = |info: RunInfo| {
            run(&info).then(|| {
                runs.push(info);
                runs.len() - 1
            })
        };
        let moved: Vec<Option<usize>> = std::mem::take(&mut self.runs)
            .into_iter()
            .map(keep)
            .collect();
        let follow = |index: &mut usize| moved[*index].map(|new| *index = new).is_some();
        self.series.retain(|series| key(&series.key));
        self.series
            .iter_mut()
            .for_each(|series| series.points.retain_mut(|point| follow(&mut point.run)));
        self.series.retain(|series| !series.points.is_empty());
        self.failures.retain_mut(|failure| follow(&mut failure.run));
        self.runs = runs;
    }

    /// Where both sides of an A/B run are in one place, keeps one of them. `is_shared` says that both are meant to be.
    pub fn keep_side(&mut self, side: Side, is_shared: bool) {
        if is_shared || self.runs.iter().any(|run| run.side == Some(side)) {
            self.retain(&|run| run.side.is_none_or(|own| own == side), &|_| true);
        }
    }

    /// Branch names, the one with most runs first.
    pub fn branches(&self) -> Vec<&str> {
        let mut branches = tally(
            self.runs
                .iter()
                .map(|run| run.branch.as_str())
                .filter(|name| !name.is_empty())
                .collect(),
        );
        branches.order_by_key(|branch| std::cmp::Reverse(branch.1));
        branches.into_iter().map(|branch| branch.0).collect()
    }

    /// Keeps the branches that fit a glob, or else the one with most runs: a pull request's runs are no part of main's.
    pub fn keep_branch(&mut self, wanted: Option<&str>) {
        let branches: Vec<String> = self.branches().into_iter().map(Into::into).collect();
        let pattern = match (wanted, branches.as_slice()) {
            (Some(name), _) => name.strip_prefix("refs/heads/").unwrap_or(name),
            (None, [main, others @ ..]) if !others.is_empty() => {
                self.notes.push(format!(
                    "Only runs of '{main}' are used, not those of {}",
                    text::some_of(others, 3)
                ));
                main
            }
            _ => return,
        };
        self.retain(
            &|run| run.branch.is_empty() || glob(pattern, &run.branch),
            &|_| true,
        );
    }
}
