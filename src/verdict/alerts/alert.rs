//! What `alerts` gives.

use itertools::Itertools;
use serde::Serialize;

use super::course::Course;
use crate::catalog::{AcceptedSeries, Baseline, Better};
use crate::error::{Error, Result};
use crate::record::{Bisection, SeriesKey};
use crate::text::{short, some_of};
use crate::verdict::lapses::Lapse;
use crate::verdict::scope::is_named;

/// Its fields are those of `benchmatrix alerts --format json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Alerts {
    pub version: u32,
    /// Confirmed ones, then suspected ones, then closed ones. Each kind newest first.
    pub alerts: Vec<Alert>,
    /// The cells that failed or went silent in the latest night, and not in the one before.
    pub lapses: Vec<Lapse>,
    pub notes: Vec<String>,
}

/// One cause: the series that got worse between the same commits.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Alert {
    /// Eight hexadecimal digits, fixed when it is first raised.
    pub id: String,
    /// The ids of alerts that turned out to have this one's cause.
    pub former_ids: Vec<String>,
    pub state: AlertState,
    /// Why it has its state: sentences, the last without a full stop.
    pub why: String,
    /// The last commit that is surely at the old level, and the first that is surely at the new.
    /// Later nights can correct them. Empty where results name no commit, or none was good.
    pub good: String,
    pub bad: String,
    /// For people: `4f2a9c1..77b01de`, or what else tells the two runs apart.
    pub range: String,
    pub branch: String,
    /// Of the first night at the new level, in seconds since the epoch.
    pub time: Option<i64>,
    /// At least one. Those that are still worse come first, and of those the worst.
    pub series: Vec<AlertSeries>,
    pub ab_runs: AbRuns,
    /// The latest of the series to measure. It says nothing of the others.
    pub bisection: Option<Bisection>,
    /// The good and bad commit of a part of that series' step which no bisection has explained.
    pub rest: Option<[String; 2]>,
    /// One for each of the first few of `series`, in their order.
    #[serde(skip)]
    pub courses: Vec<Course>,
}

/// What matters most comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertState {
    Confirmed,
    Suspected,
    Accepted,
    /// It was confirmed, and the level is back.
    Fixed,
    /// The level stays, but not because of the code.
    MachineChanged,
    Dismissed,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AlertSeries {
    #[serde(flatten)]
    pub key: SeriesKey,
    pub cell_id: String,
    /// By the evidence on this series alone.
    pub state: AlertState,
    /// The levels on each side of the step, and as of the last night.
    pub before: f64,
    pub after: f64,
    pub current: f64,
    /// (After − before) ÷ |before|. None where only `before` is 0, or there is no earlier level.
    pub change: Option<f64>,
    pub unit: String,
    pub better: Better,
    /// It has stopped reporting, so it can't recover.
    pub is_silent: bool,
    /// Its place in the order in which to measure them again, from 0.
    pub rank: usize,
    /// A limit that it is past, and what else changed just then.
    pub note: String,
    /// What bisections of this very series have found.
    pub culprits: Vec<Culprit>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Culprit {
    pub commit: String,
    pub subject: String,
    /// Against its parent.
    pub change: Option<f64>,
    /// Other commits make a part of the step that is over the tolerance.
    pub is_partial: bool,
}

/// How the A/B runs of the series to measure ended. They count from 0 again when it is reopened.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct AbRuns {
    pub confirmed: usize,
    pub cleared: usize,
    pub inconclusive: usize,
    pub failed: usize,
    /// Their values were nothing like the nights'.
    pub unlike: usize,
}

impl AbRuns {
    pub fn total(self) -> usize {
        self.confirmed + self.cleared + self.inconclusive + self.failed + self.unlike
    }
}

impl AlertState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Confirmed | Self::Suspected)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Confirmed => "confirmed",
            Self::Suspected => "suspected",
            Self::Accepted => "accepted",
            Self::Fixed => "fixed",
            Self::MachineChanged => "machine changed",
            Self::Dismissed => "dismissed",
        }
    }
}

impl Alert {
    /// The series to measure again: the one that is most plainly worse, for its noise. The largest
    /// change is too often that of the noisiest series.
    pub fn worst(&self) -> &AlertSeries {
        self.worst_named("")
    }

    /// The same among the series of a metric or glob, if it has any.
    pub fn worst_named(&self, metric: &str) -> &AlertSeries {
        let all = self
            .series
            .iter()
            .filter(|it| is_named(metric, &it.key.metric));
        let first = all.min_by_key(|series| series.rank);
        first.unwrap_or(&self.series[0])
    }

    /// Whether it has two commits that an A/B run or a bisection could measure.
    pub fn has_commits(&self) -> bool {
        !self.good.is_empty() && !self.bad.is_empty() && self.good != self.bad
    }

    /// The one commit that explains the step of the series to measure.
    pub fn culprit(&self) -> Option<&str> {
        let first = self.worst().culprits.first();
        Some(&first.filter(|it| !it.is_partial)?.commit)
    }

    /// Each with its series. While it is open, those of a series that is closed explain nothing.
    pub(crate) fn culprits(&self) -> impl Iterator<Item = (&AlertSeries, &Culprit)> {
        let all = self.series.iter();
        let telling = all.filter(|series| series.state.is_open() || !self.state.is_open());
        telling.flat_map(|series| series.culprits.iter().map(move |it| (series, it)))
    }

    /// The good and bad commit for the next bisection of one of its series.
    pub fn ends_to_bisect(&self, series: &AlertSeries) -> [String; 2] {
        let rest = self.rest.clone().filter(|_| series.rank == 0);
        rest.unwrap_or_else(|| [self.good.clone(), self.bad.clone()])
    }

    /// The table of a catalog that accepts it.
    pub fn acceptance(&self, reason: &str) -> Result<Baseline> {
        if !self.state.is_open() && self.state != AlertState::MachineChanged {
            return Err(Error::new(
                format!(
                    "{} is {} already. {}",
                    self.id,
                    self.state.label(),
                    self.why
                ),
                "Accept it only if it opens again.",
            ));
        }
        let reason = reason.split_whitespace().join(" ");
        if reason.is_empty() {
            let next = "Say why the change is worth it, for whoever reviews the catalog.";
            return Err(Error::new("The reason is empty", next));
        }

        let accepted = |AlertSeries { key, change, .. }: &AlertSeries| AcceptedSeries {
            model: key.model.clone(),
            config: key.config.clone(),
            device: key.device.to_string(),
            os: key.os.clone(),
            metric: key.metric.clone(),
            // Rounded outwards, since near −1 the last digit can be a factor of two.
            change: change.map(|it| it.signum() * (1000.0 * it.abs()).ceil() / 1000.0),
        };
        Ok(Baseline {
            alert: self.id.clone(),
            commit: self.bad.clone(),
            time: self.time.filter(|_| self.bad.is_empty()),
            reason,
            series: self.series.iter().map(accepted).collect(),
            ..Baseline::default()
        })
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.id).chain(&self.former_ids)
    }
}

impl Alerts {
    pub fn open(&self) -> impl Iterator<Item = &Alert> {
        self.alerts.iter().filter(|alert| alert.state.is_open())
    }

    /// By its id or a former one, or by a start of one that no other alert has.
    pub fn find(&self, typed: &str) -> Result<&Alert> {
        let start = typed.trim().to_ascii_lowercase();
        let fits =
            |alert: &&Alert| !start.is_empty() && alert.ids().any(|it| it.starts_with(&start));
        let fitting: Vec<_> = self.alerts.iter().filter(fits).collect();

        match fitting[..] {
            [one] => Ok(one),
            [] => Err(Error::new(
                format!("No alert has the id '{typed}'"),
                self.where_to_look(&start),
            )),
            _ => Err(Error::new(
                format!("Several alerts' ids start with '{typed}'"),
                format!(
                    "Choose from: {}.",
                    some_of(fitting.iter().map(|it| &it.id), 8)
                ),
            )),
        }
    }

    fn where_to_look(&self, typed: &str) -> String {
        let is_its_commit = |alert: &&Alert| !typed.is_empty() && alert.bad.starts_with(typed);
        if let Some(alert) = self.open().find(is_its_commit) {
            return format!("The alert at commit {} is {}.", short(&alert.bad), alert.id);
        }

        match some_of(self.open().map(|alert| &alert.id), 8).as_str() {
            "" => "None is open. Give the results, branch and tolerance that showed it.".into(),
            ids => format!("The open ones are: {ids}."),
        }
    }
}

impl AlertSeries {
    /// Before and after. A series that began past its limit has nothing before.
    pub fn levels(&self) -> [Option<f64>; 2] {
        let began_so = self.change.is_none() && self.before == self.after;
        [(!began_so).then_some(self.before), Some(self.after)]
    }
}
