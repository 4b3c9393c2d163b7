//! Sets each series of the head against its baseline.

use serde::Serialize;

use super::changes::change_points;
use super::decide::{Pending, decide};
use super::estimate::{Basis, RECENT_RUNS, Scale, estimate, without_worst};
use super::rules::Restarts;
use super::{MetricRules, stats};
use crate::catalog::Better;
use crate::order::{Order, tally, unique};
use crate::plan::Side;
use crate::store::FailedRun;
use crate::store::{Dataset, RunInfo, Series, SeriesKey};
use crate::text::{count, short};

/// Against history alone, a series that has been absent from this many runs is retired, and no longer missing.
const RETIRED_AFTER: usize = 3;

/// What matters most comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Regressed,
    Failed,
    Missing,
    Improved,
    Inconclusive,
    New,
    Unchanged,
}

/// The verdicts of a comparison. Its fields are those of `benchmatrix compare --format json`: serialize it to read them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    pub(crate) version: u32,
    #[serde(serialize_with = "as_map")]
    pub(crate) counts: Vec<(Verdict, usize)>,
    pub(crate) series: Vec<Judged>,
    pub(crate) notes: Vec<String>,
}

fn as_map<S: serde::Serializer>(
    counts: &[(Verdict, usize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().map(|(verdict, n)| (verdict.label(), n)))
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Judged {
    #[serde(flatten)]
    pub key: SeriesKey,
    pub verdict: Verdict,
    /// Head ÷ base − 1.
    pub change: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub base: Option<f64>,
    pub head: Option<f64>,
    pub unit: String,
    pub better: Better,
    pub base_runs: usize,
    pub head_runs: usize,
    pub history_runs: usize,
    /// What the head was set against, in words.
    pub baseline: String,
    pub p_value: Option<f64>,
    pub tolerance: f64,
    /// For an inconclusive series: about how many runs a side would settle it, and how many more that is.
    pub runs_needed: Option<usize>,
    pub more_runs: Option<usize>,
    pub note: String,
    pub cell_id: String,
}

struct Sides<'a> {
    base: Option<&'a Dataset>,
    head: &'a Dataset,
    history: &'a Dataset,
    /// For each of the history's runs, whether it is an earlier one, and neither the base's nor the head's.
    is_earlier: Vec<bool>,
    rules: MetricRules<'a>,
    restarts: Restarts<'a>,
}

/// Gives each side its own runs of an A/B run, and the history one branch: the one named, or else the base's.
pub fn choose_runs(
    base: Option<&mut Dataset>,
    head: &mut Dataset,
    history: &mut Dataset,
    branch: Option<&str>,
) {
    let is_shared = base.as_deref() == Some(head);
    if is_shared || head.has_side(Side::Head) {
        head.keep_side(Side::Head);
    }
    let base = base.map(|base| {
        if is_shared || base.has_side(Side::Base) {
            base.keep_side(Side::Base);
        }
        &*base
    });
    // Both sides of an A/B run carry the head's branch.
    let own = base
        .and_then(|base| base.runs.last())
        .filter(|run| run.side.is_none())
        .map(|run| run.branch.as_str());
    history.keep_branch(branch.or(own.filter(|name| history.branches().contains(name))));
}

/// Without a base, the head is set against the history's last level.
pub fn compare(
    base: Option<&Dataset>,
    head: &Dataset,
    history: &Dataset,
    rules: MetricRules,
) -> Comparison {
    let datasets: Vec<&Dataset> = base.into_iter().chain([head, history]).collect();
    let mut notes: Vec<String> = datasets
        .iter()
        .flat_map(|dataset| dataset.notes.clone())
        .collect();
    let compared: Vec<&RunInfo> = base
        .into_iter()
        .chain([head])
        .flat_map(|dataset| &dataset.runs)
        .collect();
    // Runs after the head's would carry its change into the baseline.
    let last = head.runs.iter().filter_map(|run| run.time).max();
    let is_earlier = |run: &RunInfo| {
        run.time.zip(last).is_none_or(|(own, last)| own <= last)
            && !compared.iter().any(|other| run.is_same_run(other))
    };
    let restarts = rules.restarts(&datasets, &mut notes);
    let sides = Sides {
        base,
        head,
        history,
        is_earlier: history.runs.iter().map(is_earlier).collect(),
        rules,
        restarts,
    };

    let mut expected: Vec<&SeriesKey> = head.series.iter().map(|series| &series.key).collect();
    expected.extend(base.map_or_else(
        || sides.recent(),
        |base| base.series.iter().map(|series| &series.key).collect(),
    ));
    expected.order_by(Ord::cmp);
    expected.dedup();
    let (mut series, pending): (Vec<Judged>, Vec<Option<Pending>>) = expected
        .into_iter()
        .filter_map(|key| sides.weigh(key))
        .unzip();
    decide(&mut series, &pending);
    sides.add_failures(&mut series);
    let size = |judged: &Judged| judged.change.unwrap_or(0.0).abs();
    series.order_by(|a, b| a.verdict.cmp(&b.verdict).then(size(b).total_cmp(&size(a))));
    let counts = tally(series.iter().map(|judged| judged.verdict).collect());
    Comparison {
        version: 1,
        counts,
        series,
        notes: unique(notes),
    }
}

impl Sides<'_> {
    /// The history's series that still report.
    fn recent(&self) -> Vec<&SeriesKey> {
        let earlier = (0..self.is_earlier.len())
            .rev()
            .filter(|&run| self.is_earlier[run]);
        let latest: Vec<usize> = earlier.take(RETIRED_AFTER).collect();
        let reports = |series: &&Series| {
            series
                .points
                .iter()
                .rev()
                .any(|point| latest.contains(&point.run))
        };
        self.history
            .series
            .iter()
            .filter(reports)
            .map(|series| &series.key)
            .collect()
    }

    fn weigh(&self, key: &SeriesKey) -> Option<(Judged, Option<Pending>)> {
        let (of_base, of_head, of_history) = (
            self.base.and_then(|base| base.find(key)),
            self.head.find(key),
            self.history.find(key),
        );
        let latest = of_head.or(of_base).or(of_history)?;
        let last_run = of_head
            .and_then(|series| series.points.last())
            .map(|point| &self.head.runs[point.run]);
        let restart = self
            .restarts
            .of(key)
            .into_iter()
            .rfind(|(_, first)| last_run.is_some_and(|last| last >= *first));
        let values = |dataset: &Dataset,
                      series: Option<&Series>,
                      keep: &dyn Fn(usize) -> bool|
         -> Vec<f64> {
            let is_current =
                |run: usize| restart.is_none_or(|(_, first)| dataset.runs[run] >= *first);
            series
                .iter()
                .flat_map(|series| &series.points)
                .filter(|p| keep(p.run) && is_current(p.run))
                .map(|p| p.value)
                .collect()
        };
        let base = self
            .base
            .map(|base| values(base, of_base, &|_| true))
            .unwrap_or_default();
        let head = values(self.head, of_head, &|_| true);
        let earlier = values(self.history, of_history, &|run| self.is_earlier[run]);
        let earlier = &earlier[earlier.len().saturating_sub(2 * RECENT_RUNS)..];

        let (better, tolerance, floor) = (
            self.rules.better(latest),
            self.rules.tolerance(key),
            self.rules.floor(key),
        );
        let scale = Scale::of(&[earlier, &base, &head].concat(), better);
        let [earlier, base, head] = [earlier, &base, &head].map(|values| scale.apply(values));
        let since = change_points(&earlier, tolerance / 4.0).pop().unwrap_or(0);
        let level = &earlier[since.max(earlier.len().saturating_sub(RECENT_RUNS))..];
        let centre =
            |values: &[f64]| (!values.is_empty()).then(|| scale.value(stats::mean(values)));
        let mut judged = Judged {
            base: centre(if self.base.is_some() { &base } else { level }),
            head: centre(&head),
            unit: latest.detail().unit.clone(),
            better,
            base_runs: base.len(),
            head_runs: head.len(),
            tolerance,
            cell_id: latest.detail().cell.clone(),
            ..Judged::blank(key, Verdict::Inconclusive)
        };
        if head.is_empty() {
            judged.verdict = Verdict::Missing;
            judged.note = elsewhere(self.head, key, "The head");
            return Some((judged, None));
        }
        if base.is_empty() && (self.base.is_some() || level.is_empty()) {
            judged.verdict = Verdict::New;
            judged.note = match restart {
                Some((baseline, _)) => format!(
                    "The catalog starts a new baseline at {}. {}",
                    short(&baseline.commit),
                    baseline.reason
                )
                .trim()
                .into(),
                None => elsewhere(self.base.unwrap_or(self.history), key, "The baseline"),
            };
            return Some((judged, None));
        }
        judged.baseline = count(base.len(), "base run");
        let Some((estimate, basis)) = estimate(level, &base, &head, floor) else {
            let from = base.first().or(level.first()).copied().unwrap_or_default();
            judged.change = scale.change(from, head[0] - from);
            judged.note =
                "There is no way to know the noise from one run a side. Add history, or repeat the runs".into();
            return Some((judged, None));
        };
        judged.history_runs = level.len();
        let runs = count(level.len(), "earlier run")
            + if since > 0 {
                " since the last change"
            } else {
                ""
            };
        match basis {
            Basis::Base if level.is_empty() => {}
            Basis::Base => judged.baseline += &format!(", with the noise of {runs}"),
            Basis::BaseOffLevel => judged.baseline += &format!(", off the level of {runs}"),
            Basis::Level if base.is_empty() => judged.baseline = runs,
            Basis::Level => judged.baseline += &format!(" and {runs}"),
        }
        let second_look = if level.is_empty() {
            without_worst(&base, &head, floor)
        } else {
            None
        };
        Some((
            judged,
            Some(Pending {
                scale,
                estimate,
                second_look,
            }),
        ))
    }

    /// The series are still in the order of their keys.
    fn add_failures(&self, series: &mut Vec<Judged>) {
        let struck = |series: &[Judged], dataset: &Dataset, failure: &FailedRun| -> Vec<usize> {
            let place = |own: &&Series| {
                series
                    .binary_search_by(|judged| judged.key.cmp(&own.key))
                    .ok()
            };
            dataset
                .struck_by(failure, self.rules.catalog)
                .iter()
                .filter_map(place)
                .collect()
        };
        let mut alone = Vec::new();
        for failure in &self.head.failures {
            let own = [self.base.unwrap_or(self.history), self.head]
                .map(|side| struck(series, side, failure))
                .concat();
            if own.is_empty() {
                alone.push(failure);
            }
            for place in own {
                match &mut series[place] {
                    judged if judged.head_runs == 0 => {
                        (judged.verdict, judged.note) = (Verdict::Failed, failure.cause.clone())
                    }
                    judged if judged.note.is_empty() => {
                        judged.note = format!("A head run failed: {}", failure.cause)
                    }
                    _ => {}
                }
            }
        }
        for failure in self.base.iter().flat_map(|base| &base.failures) {
            for place in struck(series, self.head, failure) {
                if series[place].verdict == Verdict::New {
                    series[place].note = format!("The base failed: {}", failure.cause);
                }
            }
        }
        alone.order_by(|a, b| a.key.cmp(&b.key));
        for same in alone.chunk_by(|a, b| a.key == b.key) {
            let FailedRun {
                key, cause, cell, ..
            } = same[same.len() - 1];
            series.push(Judged {
                note: cause.clone(),
                cell_id: cell.clone(),
                ..Judged::blank(key, Verdict::Failed)
            });
        }
    }
}

/// Says so where the other side has the same metric on another OS version, or on the other kind of pool.
fn elsewhere(other: &Dataset, key: &SeriesKey, side: &str) -> String {
    let near = other
        .siblings(key)
        .iter()
        .map(|series| &series.key)
        .find(|own| own.metric == key.metric && own.device.machine == key.device.machine);
    match near {
        Some(near) if near.device != key.device => {
            format!(
                "{side} ran on {}: private and public phones are different series",
                near.device
            )
        }
        Some(near) if near.os != key.os => format!(
            "{side} ran on {}: each OS version is its own series",
            near.os
        ),
        _ => String::new(),
    }
}

impl Judged {
    /// The note, with how many more runs would settle it.
    pub fn advice(&self) -> String {
        let more = self
            .more_runs
            .map(|more| format!("About {} a side would settle it", count(more, "more run")));
        more.into_iter()
            .chain([self.note.clone()])
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(". ")
    }

    fn blank(key: &SeriesKey, verdict: Verdict) -> Self {
        Self {
            key: key.clone(),
            verdict,
            change: None,
            interval: None,
            base: None,
            head: None,
            unit: String::new(),
            better: Better::Lower,
            base_runs: 0,
            head_runs: 0,
            history_runs: 0,
            baseline: String::new(),
            p_value: None,
            tolerance: 0.0,
            runs_needed: None,
            more_runs: None,
            note: String::new(),
            cell_id: String::new(),
        }
    }
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Regressed => "regressed",
            Self::Failed => "failed",
            Self::Missing => "missing",
            Self::Improved => "improved",
            Self::Inconclusive => "inconclusive",
            Self::New => "new",
            Self::Unchanged => "unchanged",
        }
    }
}
