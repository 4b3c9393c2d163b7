//! One series in a bisection: its values in their own unit, and what they come to.

use std::ops::RangeInclusive;

use super::search::{Conclusion, Next, Search};
use super::size::Runs;
use crate::record::SeriesKey;
use crate::store::Series;
use crate::verdict::figures::trifle;
use crate::verdict::gate::exceeds;
use crate::verdict::rules::{MetricRules, SeriesRule};
use crate::verdict::scale::Scale;

/// An exact metric can move a little at every commit, and by less than any noise. So the search is
/// only told which end each value is nearer to, as a plain step of this many of these tolerances.
const EXACT_STEP: f64 = 3.0;
const EXACT_TOLERANCE: f64 = 0.1;
/// A step that is this many times the whole change mostly takes back an earlier one.
const FAR_LARGER: f64 = 5.0;

pub struct Track {
    pub key: SeriesKey,
    pub unit: String,
    rule: SeriesRule,
    scale: Scale,
    /// The first values of the good and the bad commit.
    ends: [f64; 2],
    bad: usize,
    search: Search,
    runs: Runs,
}

/// Each as (after − before) ÷ |before|.
#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    pub change: Option<f64>,
    /// From the good commit to the bad one, where that is clearly another change.
    pub between_ends: Option<f64>,
}

impl Track {
    /// `bad` is the bad commit's place. `among` is the number of series that are followed.
    pub fn new(
        series: &Series,
        ends: [f64; 2],
        rules: MetricRules,
        bad: usize,
        among: usize,
    ) -> Self {
        let rule = rules.rule_for(series, &[]);
        let tolerance = if rule.is_exact {
            EXACT_TOLERANCE
        } else {
            rule.tolerance
        };

        Self {
            key: series.key.clone(),
            unit: series.detail().unit.clone(),
            scale: Scale::of(&ends, rule.better),
            rule,
            ends,
            bad,
            search: Search::new(bad, tolerance, among),
            runs: Runs::default(),
        }
    }

    /// False for a value that can't be set beside the ends', such as a time of 0.
    pub fn observe(&mut self, commit: usize, value: f64) -> bool {
        let scaled = self.scale.apply(&[value])[0];
        if !scaled.is_finite() {
            return false;
        }

        self.runs.add(commit, scaled);
        self.search.observe(
            commit,
            if self.rule.is_exact {
                self.as_one_end(value)
            } else {
                scaled
            },
        );
        true
    }

    /// The commit can't be measured.
    pub fn skip(&mut self, commit: usize) {
        self.search.skip(commit);
    }

    /// The runs that follow may be on another machine.
    pub fn start_sitting(&mut self) {
        self.search.start_sitting();
        self.runs = Runs::default();
    }

    pub fn next(&self) -> Next {
        self.search.next()
    }

    pub fn so_far(&self) -> Conclusion {
        self.search.so_far()
    }

    pub fn runs_to_settle(&self) -> usize {
        self.search.runs_to_settle()
    }

    /// How far the ends lie apart, for choosing among series.
    pub fn distance(&self) -> f64 {
        self.runs.step([0, self.bad]).unwrap_or(0.0).abs()
    }

    /// The stretches beside the suspects that move it the same way, by over the tolerance.
    pub fn rest(&self, conclusion: &Conclusion) -> Vec<[usize; 2]> {
        let whole = self.size(conclusion).between_ends;
        let (Conclusion::Settled(suspects), Some(whole)) = (conclusion, whole) else {
            return Vec::new();
        };

        let adds = |stretch: &[usize; 2]| {
            let change = self.change(*stretch);
            change.is_some_and(|change| change * whole.signum() > self.rule.tolerance)
        };
        let stretches = [[0, suspects.start() - 1], [*suspects.end(), self.bad]];
        stretches.into_iter().filter(adds).collect()
    }

    fn change(&self, commits: [usize; 2]) -> Option<f64> {
        let before = self.runs.level(commits[0])?;
        self.scale.change(before, self.runs.step(commits)?)
    }

    /// The search's own estimate uses every run, but holds only if there is a single step.
    pub fn size(&self, conclusion: &Conclusion) -> Size {
        let estimate = self.search.estimate();
        let ends = [0, self.bad];

        let around = match conclusion {
            Conclusion::Settled(suspects) => [suspects.start() - 1, *suspects.end()],
            Conclusion::Open(_) if !self.rule.is_exact => ends,
            _ => {
                return Size {
                    change: self.change(ends),
                    between_ends: None,
                };
            }
        };
        let has_others = self
            .runs
            .steps_differ(around, ends, trifle(self.rule.tolerance));

        Size {
            change: if has_others || self.rule.is_exact {
                self.change(around)
            } else {
                self.scale.change(estimate.level, estimate.step)
            },
            between_ends: self.change(ends).filter(|_| has_others),
        }
    }

    /// Whether the bad commit is clearly back from where these suspects took it. They may then
    /// have been reverted, and another commit may have made the change that is left.
    pub fn is_undone_after(&self, suspects: &RangeInclusive<usize>) -> bool {
        let before = suspects.start() - 1;
        let [at_first, in_the_end] = [*suspects.end(), self.bad].map(|after| [before, after]);
        let size = |commits| self.runs.step(commits).map(f64::abs);

        self.runs
            .steps_differ(at_first, in_the_end, self.rule.tolerance.ln_1p())
            && size(in_the_end) < size(at_first)
    }

    /// Whether these suspects mostly take back what earlier commits did, such as a bug that
    /// skipped the work. The change that is left may then be older than that.
    pub fn undoes_earlier(&self, suspects: &RangeInclusive<usize>) -> bool {
        let [there, so_far] = [suspects.start() - 1, 0].map(|before| [before, *suspects.end()]);
        let size = |commits| self.runs.step(commits).map_or(0.0, f64::abs);

        self.runs
            .steps_differ(there, so_far, self.rule.tolerance.ln_1p())
            && size(there) > FAR_LARGER * size(so_far)
    }

    fn as_one_end(&self, value: f64) -> f64 {
        let [good, bad] = self.ends;
        let is_like_bad = (value - bad).abs() < (value - good).abs();

        if is_like_bad && exceeds(good, bad, self.rule.tolerance) {
            EXACT_STEP * EXACT_TOLERANCE
        } else {
            0.0
        }
    }
}
