//! How one series stands: its status, the reason for it, and its square in the overview.

use itertools::Itertools;

use crate::dashboard::grid::{SeriesPreview, Square, Tone};
use crate::record::SeriesKey;
use crate::render::{percent, quantity, share, sparkline};
use crate::store::{DAY, Series};
use crate::text::{short, stable_hash};
use crate::time;
use crate::verdict::{Alert, AlertSeries, AlertState, Change, Trend, Verdict};

/// Alerts and change points are two methods, and can place one step a few nights apart.
const SAME_STEP_SECONDS: i64 = 3 * DAY;

/// The most urgent comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SeriesStatus {
    Regressed,
    Failed,
    PartlyFailed,
    Silent,
    MachineChanged,
    Improved,
    Accepted,
    Steady,
    New,
}

/// All that holds of a series, most urgent first. There is at least one finding.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub status: SeriesStatus,
    /// Such as `+22.0% since 2026-02-16`.
    pub reason: String,
}

/// An alert, and its entry for one series.
#[derive(Clone, Copy)]
pub struct AlertOn<'a> {
    pub alert: &'a Alert,
    pub series: &'a AlertSeries,
}

impl SeriesStatus {
    pub fn label(self) -> &'static str {
        match self {
            Self::Regressed => "regressed",
            Self::Failed => "failed",
            Self::PartlyFailed => "partly failed",
            Self::Silent => "silent",
            Self::MachineChanged => "machine changed",
            Self::Improved => "improved",
            Self::Accepted => "accepted",
            Self::Steady => "steady",
            Self::New => "new",
        }
    }

    fn tone(self) -> Tone {
        match self {
            Self::Regressed | Self::Failed => Tone::Bad,
            Self::PartlyFailed | Self::Silent | Self::MachineChanged => Tone::Warn,
            Self::Improved => Tone::Good,
            Self::Accepted | Self::Steady | Self::New => Tone::Plain,
        }
    }

    pub fn because(self, reason: impl Into<String>) -> Finding {
        Finding {
            status: self,
            reason: reason.into(),
        }
    }
}

impl AlertOn<'_> {
    pub fn is_open(self) -> bool {
        self.alert.state.is_open() && self.series.state.is_open()
    }

    fn finding(self, status: SeriesStatus, trend: &Trend) -> Finding {
        let step = Step {
            before: self.series.before,
            after: self.series.after,
            change: self.series.change,
            time: self.alert.time,
            range: &self.alert.range,
        };

        let doubt = match self.series.state {
            AlertState::Suspected => ", not yet confirmed",
            _ => "",
        };
        status.because(step.describe(self.series.current, trend) + doubt)
    }

    /// Whether it speaks for a change. A later one does so only if it says why the level stays.
    fn is_of(self, change: &Change) -> bool {
        let Some((own, other)) = self.alert.time.zip(change.time) else {
            return true;
        };
        let explains_the_level = matches!(
            self.series.state,
            AlertState::Accepted | AlertState::MachineChanged
        );

        (own - other).abs() <= SAME_STEP_SECONDS || (own > other && explains_the_level)
    }
}

impl Standing {
    /// `alerts` are the series' own, open ones first.
    pub fn new(trend: &Trend, alerts: &[AlertOn], failure: Option<Finding>) -> Self {
        let silence = trend.silent.as_ref().map(|silence| {
            let since = date_or_commit(silence.since, &silence.commit);
            SeriesStatus::Silent.because(format!("since {since}"))
        });
        let has_failed = failure
            .as_ref()
            .is_some_and(|it| it.status == SeriesStatus::Failed);

        let all = [
            movement(trend, alerts).or_else(|| acceptance(trend, alerts)),
            failure,
            silence.filter(|_| !has_failed),
        ];
        let mut findings = all
            .into_iter()
            .flatten()
            .sorted_by_key(|it| it.status)
            .collect_vec();
        if findings.is_empty() {
            findings.push(match trend.noise {
                Some(_) => SeriesStatus::Steady.because(format!("noise {}", share(trend.noise))),
                None => SeriesStatus::New.because("too few runs to judge"),
            });
        }
        Self { findings }
    }

    pub fn status(&self) -> SeriesStatus {
        self.findings[0].status
    }

    pub fn statuses(&self) -> impl Iterator<Item = SeriesStatus> {
        self.findings.iter().map(|finding| finding.status)
    }

    /// `regressed: +22.0% since 2026-02-16, 4f2a9c1..77b01de; silent: since 2026-02-21`.
    pub fn describe(&self) -> String {
        let describe = |it: &Finding| format!("{}: {}", it.status.label(), it.reason);
        self.findings.iter().map(describe).join("; ")
    }

    pub fn square(&self, series: &Series, trend: &Trend) -> Square {
        Square {
            tone: self.status().tone(),
            label: quantity(trend.latest, &trend.unit),
            detail: self.describe(),
            hint: trend.note.clone(),
            link: None,
            series: Some(SeriesPreview {
                id: series_id(&series.key),
                sparkline: sparkline(&series.values()),
            }),
        }
    }
}

/// Alerts have heard A/B runs, so they outrank the change points where both know of a step.
fn movement(trend: &Trend, alerts: &[AlertOn]) -> Option<Finding> {
    let open = alerts.iter().filter(|on| on.is_open());
    if let Some(earliest) = open.min_by_key(|on| on.alert.time) {
        return Some(earliest.finding(SeriesStatus::Regressed, trend));
    }

    let change = trend.standing_change()?;
    let status = match alerts.iter().find(|on| on.is_of(change)) {
        _ if change.verdict != Verdict::Regressed => SeriesStatus::Improved,
        None => SeriesStatus::Regressed,
        Some(on) if on.series.state == AlertState::MachineChanged => SeriesStatus::MachineChanged,
        Some(_) => return None,
    };

    let range = match change.commit.as_str() {
        "" => String::new(),
        commit => format!("{}..{}", short(&change.previous_commit), short(commit)),
    };
    let step = Step {
        before: change.before,
        after: change.after,
        change: change.change,
        time: change.time,
        range: &range,
    };

    let present = trend.levels.last()?.value;
    let is_slight = !trend.is_far_from(change.before, present);
    let slightness = if is_slight {
        ", within the tolerance"
    } else {
        ""
    };
    Some(status.because(step.describe(present, trend) + slightness))
}

/// The latest step that was accepted. The series starts afresh there, and would pass for steady.
fn acceptance(trend: &Trend, alerts: &[AlertOn]) -> Option<Finding> {
    let accepted = alerts
        .iter()
        .filter(|on| on.series.state == AlertState::Accepted);
    let latest = accepted.max_by_key(|on| on.alert.time)?;
    Some(latest.finding(SeriesStatus::Accepted, trend))
}

/// A move from one level to another, whichever method found it.
struct Step<'a> {
    before: f64,
    after: f64,
    change: Option<f64>,
    time: Option<i64>,
    range: &'a str,
}

impl Step<'_> {
    fn describe(&self, present: f64, trend: &Trend) -> String {
        let since = self.time.map(|time| format!("since {}", time::date(time)));
        let size = [percent(self.change), since.unwrap_or_default()].join(" ");

        let net = (present - self.before) / self.before.abs();
        let has_moved_on = trend.is_far_from(self.after, present) && net.is_finite();
        let now = has_moved_on.then(|| format!("now {}", percent(Some(net))));

        let parts = [size.trim(), self.range, now.as_deref().unwrap_or_default()];
        parts.iter().filter(|part| !part.is_empty()).join(", ")
    }
}

/// A series' name in a link: the top 48 bits of its key's hash. People keep such links, so it must
/// never change.
pub fn series_id(key: &SeriesKey) -> String {
    let device = key.device.to_string();
    let hash = stable_hash(&[&key.model, &key.config, &device, &key.os, &key.metric]);

    format!("{:012x}", hash >> 16)
}

pub fn date_or_commit(time: Option<i64>, commit: &str) -> String {
    match time {
        Some(time) => time::date(time),
        None => short(commit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::open;

    #[test]
    fn a_series_keeps_its_id() {
        let regressed = open(SeriesStatus::Regressed);
        assert_eq!(series_id(&regressed.series().key), "6db6176c5502");
    }

    #[test]
    fn a_run_without_a_time_goes_by_its_commit() {
        assert_eq!(date_or_commit(None, "0123456789"), "0123456");
    }
}
