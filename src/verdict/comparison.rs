//! What a comparison gives: a verdict for each series.

use serde::{Serialize, Serializer};

use crate::catalog::Better;
use crate::record::SeriesKey;
use crate::text::count;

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
