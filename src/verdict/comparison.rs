//! What a comparison gives: a verdict for each series.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::catalog::Better;
use crate::record::SeriesKey;
use crate::text::count;

/// The version of the JSON form of a comparison.
const VERSION: u32 = 1;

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

impl Verdict {
    /// The verdict on a scaled step that is known to be real.
    pub(super) fn of_step(step: f64) -> Self {
        if step > 0.0 {
            Self::Regressed
        } else {
            Self::Improved
        }
    }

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

/// The verdicts of a comparison.
///
/// Its fields are those of `benchmatrix compare --format json`: serialize it to read them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    pub(crate) version: u32,
    #[serde(serialize_with = "as_map")]
    pub(crate) counts: Vec<(Verdict, usize)>,
    /// By verdict, and then the largest change first.
    pub(crate) series: Vec<Judged>,
    pub(crate) notes: Vec<String>,
}

impl Comparison {
    /// Puts the series in order, and counts them.
    pub(super) fn new(mut series: Vec<Judged>, notes: Vec<String>) -> Self {
        let size = |judged: &Judged| judged.change.unwrap_or(0.0).abs();
        series.sort_by(|a, b| a.verdict.cmp(&b.verdict).then(size(b).total_cmp(&size(a))));
        let counts = series
            .iter()
            .map(|judged| judged.verdict)
            .dedup_with_count();

        Self {
            version: VERSION,
            counts: counts.map(|(count, verdict)| (verdict, count)).collect(),
            series,
            notes,
        }
    }

    /// Each that some series has.
    pub(crate) fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.counts.iter().map(|(verdict, _)| *verdict)
    }

    /// Some of its series, with the verdicts that they got among them all.
    pub(crate) fn only(&self, is_wanted: impl Fn(&Judged) -> bool) -> Self {
        let wanted = self.series.iter().filter(|judged| is_wanted(judged));
        Self::new(wanted.cloned().collect(), self.notes.clone())
    }

    /// Adds a cell that has no result at all, and says why.
    pub(crate) fn with_missing(mut self, key: &SeriesKey, cell_id: &str, note: &str) -> Self {
        self.series.push(Judged {
            note: note.into(),
            cell_id: cell_id.into(),
            ..Judged::blank(key, Verdict::Missing)
        });
        Self::new(self.series, self.notes)
    }
}

fn as_map<S: Serializer>(counts: &[(Verdict, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().map(|(verdict, n)| (verdict.label(), n)))
}

/// One series with its verdict.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Judged {
    #[serde(flatten)]
    pub key: SeriesKey,
    pub verdict: Verdict,
    /// (Head − base) ÷ |base|.
    pub change: Option<f64>,
    /// The change's 95% interval.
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
    /// For an inconclusive series: about how many runs a side would settle it.
    pub runs_needed: Option<usize>,
    /// How many more than it has that is.
    pub more_runs: Option<usize>,
    pub note: String,
    pub cell_id: String,
}

impl Judged {
    /// The note, with how many more runs would settle it.
    pub fn advice(&self) -> String {
        let Some(more) = self.more_runs else {
            return self.note.clone();
        };

        let advice = format!("About {} a side would settle it", count(more, "more run"));
        match self.note.as_str() {
            "" => advice,
            note => format!("{advice}. {note}"),
        }
    }

    pub(super) fn add_note(&mut self, note: &str) {
        if !self.note.is_empty() {
            self.note += ". ";
        }
        self.note += note;
    }

    /// For a verdict that more runs would not change.
    pub(super) fn drop_advice(&mut self) {
        self.runs_needed = None;
        self.more_runs = None;
    }

    /// A verdict without any figures.
    pub(super) fn blank(key: &SeriesKey, verdict: Verdict) -> Self {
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
