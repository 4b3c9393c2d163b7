//! How one series stands: its status, the reason for it, and its square in the overview.

use super::axis::sparkline;
use crate::dashboard::grid::{SeriesPreview, Square, Tone};
use crate::record::SeriesKey;
use crate::render::{percent, quantity, share};
use crate::store::Series;
use crate::text::{short, stable_hash};
use crate::time;
use crate::verdict::{Trend, Verdict};

/// The most urgent comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SeriesStatus {
    Regressed,
    Failed,
    Silent,
    Improved,
    Steady,
    New,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub status: SeriesStatus,
    /// Such as `+22.0% since 2026-02-16`.
    pub reason: String,
}

impl SeriesStatus {
    pub fn label(self) -> &'static str {
        match self {
            Self::Regressed => "regressed",
            Self::Failed => "failed",
            Self::Silent => "silent",
            Self::Improved => "improved",
            Self::Steady => "steady",
            Self::New => "new",
        }
    }

    fn tone(self) -> Tone {
        match self {
            Self::Regressed | Self::Failed => Tone::Bad,
            Self::Silent => Tone::Warn,
            Self::Improved => Tone::Good,
            Self::Steady | Self::New => Tone::Plain,
        }
    }
}

impl Standing {
    /// A series whose cell has failed since its last result.
    pub fn failed(cause: &str) -> Self {
        Self::new(SeriesStatus::Failed, cause.into())
    }

    /// A series whose last run stands out from its level.
    pub fn jumped(verdict: Verdict, change: Option<f64>) -> Self {
        Self::moved(verdict, format!("{} in the last run", percent(change)))
    }

    /// Silence outranks a jump in the last run, and that outranks an older change.
    pub fn of_trend(trend: &Trend, jump: Option<Self>) -> Self {
        if let Some(silence) = &trend.silent {
            let since = date_or_commit(silence.since, &silence.commit);
            return Self::new(SeriesStatus::Silent, format!("since {since}"));
        }
        if let Some(jump) = jump {
            return jump;
        }
        if let Some(change) = trend.changes.last() {
            let since = date_or_commit(change.time, &change.commit);
            let reason = format!("{} since {since}", percent(change.change));
            return Self::moved(change.verdict, reason);
        }

        if trend.noise.is_some() {
            let reason = format!("noise {}", share(trend.noise));
            Self::new(SeriesStatus::Steady, reason)
        } else {
            Self::new(SeriesStatus::New, "too few runs to judge".into())
        }
    }

    pub fn square(&self, series: &Series, trend: &Trend) -> Square {
        Square {
            tone: self.status.tone(),
            label: quantity(trend.latest, &trend.unit),
            detail: format!("{}: {}", self.status.label(), self.reason),
            hint: self.reason.clone(),
            link: None,
            series: Some(SeriesPreview {
                id: series_id(&series.key),
                sparkline: sparkline(&series.values()),
            }),
        }
    }

    fn moved(verdict: Verdict, reason: String) -> Self {
        match verdict {
            Verdict::Regressed => Self::new(SeriesStatus::Regressed, reason),
            _ => Self::new(SeriesStatus::Improved, reason),
        }
    }

    fn new(status: SeriesStatus, reason: String) -> Self {
        Self { status, reason }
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
        None => short(commit).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::open;

    #[test]
    fn silence_outranks_a_jump_and_a_jump_an_older_change() {
        let with_jump = |status| {
            let jump = Standing::jumped(Verdict::Regressed, Some(0.5));
            Standing::of_trend(open(status).trend(), Some(jump))
        };

        assert_eq!(with_jump(SeriesStatus::Silent).reason, "since 2026-02-21");
        assert_eq!(
            with_jump(SeriesStatus::Improved),
            Standing::new(SeriesStatus::Regressed, "+50.0% in the last run".into())
        );
    }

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
