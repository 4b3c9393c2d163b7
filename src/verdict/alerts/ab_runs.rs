//! The A/B runs and bisections of a store, as evidence on its steps.

use std::cell::OnceCell;

use itertools::Itertools;

use super::calendar::Calendar;
use super::step::{Kind, Step};
use super::watch::Watch;
use crate::catalog::Better;
use crate::plan::Side;
use crate::record::{Bisection, Outcome};
use crate::store::{Dataset, Series};
use crate::verdict::compare::compare;
use crate::verdict::comparison::{Judged, Verdict};
use crate::verdict::rules::MetricRules;
use crate::verdict::runs::{Compared, Occasion, gather};
use crate::verdict::same_series::is_same_series;
use crate::verdict::sequential::FEWEST_ROUNDS;
use crate::verdict::stats::median;

/// Two machines of one pool can be twice as fast as each other, but hardly this many times.
const UNLIKE: f64 = 3.0;

/// What an A/B run says of one step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finding {
    /// With the share by which the head is worse.
    Confirms(f64),
    /// `missed_new_level` where its head measured as the nights before the step did.
    Clears {
        missed_new_level: bool,
    },
    Inconclusive,
    Failed,
    /// It shows no step, but far from both levels, as another workload would.
    Unlike,
}

pub struct AbRun {
    /// The positions of its commits. Where the head can't be built, the base is never measured.
    pub base: Option<usize>,
    pub head: usize,
    /// In seconds since the epoch.
    pub time: Option<i64>,
    source: Source,
}

enum Source {
    Rounds(Results),
    /// It begins with rounds of its two ends.
    Bisection(Box<Bisection>),
}

struct Results {
    dataset: Dataset,
    /// Most A/B runs are of no alert, and are never judged.
    verdicts: OnceCell<Vec<Judged>>,
}

/// Those whose commits the history has, oldest first. `trials` has no other runs.
pub fn ab_runs(trials: &Dataset, calendar: &Calendar) -> Vec<AbRun> {
    let of_occasion = |(occasion, results)| AbRun::of(results, occasion, calendar);
    let all = gather(trials, Occasion::of).filter_map(of_occasion);
    let searches = trials.bisections.iter();
    let all = all.chain(searches.filter_map(|it| AbRun::of_bisection(it, calendar)));
    all.sorted_by_key(|run| run.time).collect()
}

impl AbRun {
    fn of(results: Dataset, occasion: Occasion, calendar: &Calendar) -> Option<Self> {
        let commits = |side: Side| {
            let runs = results.runs.iter().filter(|run| run.side == Some(side));
            runs.map(|run| run.commit.as_str()).unique().collect_vec()
        };
        let base = match commits(Side::Base)[..] {
            [] => None,
            [commit] => Some(calendar.position_of(commit)?),
            _ => return None,
        };
        let head = calendar.position_of(commits(Side::Head).into_iter().exactly_one().ok()?)?;

        let started = match occasion {
            Occasion::Started(milliseconds) => Some((milliseconds / 1000) as i64),
            _ => None,
        };
        Some(Self {
            base,
            head,
            time: results.runs.iter().map(|run| run.time).max()?.max(started),
            source: Source::Rounds(Results {
                dataset: results,
                verdicts: OnceCell::new(),
            }),
        })
    }

    fn of_bisection(bisection: &Bisection, calendar: &Calendar) -> Option<Self> {
        Some(Self {
            base: Some(calendar.position_of(&bisection.good)?),
            head: calendar.position_of(&bisection.bad)?,
            time: Some(bisection.time),
            source: Source::Bisection(bisection.clone().into()),
        })
    }

    /// None where it neither measured the series nor tried to.
    pub fn finding(&self, watch: &Watch, step: &Step, rules: MetricRules) -> Option<Finding> {
        match &self.source {
            Source::Rounds(results) => results.finding(watch, step, rules),
            Source::Bisection(bisection) => finding_of_search(bisection, watch, step, rules),
        }
    }
}

impl Results {
    fn finding(&self, watch: &Watch, step: &Step, rules: MetricRules) -> Option<Finding> {
        let key = &watch.series.key;
        let verdicts = || self.verdicts.get_or_init(|| self.judge(rules)).iter();
        let is_alike = |it: &&Judged| is_same_series(&it.key, key, rules.catalog);

        let judged = match self.dataset.siblings(key) {
            [] => None,
            _ => verdicts()
                .find(|judged| judged.key == *key)
                .or_else(|| verdicts().filter(is_alike).exactly_one().ok()),
        };
        match judged {
            Some(judged) => Some(finding(judged, watch, step)),
            None => self.has_failed(watch.series).then_some(Finding::Failed),
        }
    }

    fn judge(&self, rules: MetricRules) -> Vec<Judged> {
        compare(&Compared::of_sides(&self.dataset, rules.catalog), rules).series
    }

    fn has_failed(&self, series: &Series) -> bool {
        let key = &series.key;
        let cell = &series.detail().cell;

        self.dataset.failures.iter().any(|failure| {
            let own = &failure.key;
            let is_of_cell = failure.cell.is_empty() || cell.is_empty() || failure.cell == *cell;
            is_of_cell
                && (&own.model, &own.config) == (&key.model, &key.config)
                && own.device.host == key.device.host
        })
    }
}

/// A search doesn't overrule an A/B run that confirmed the step. It knows nothing of limits.
fn finding_of_search(
    bisection: &Bisection,
    watch: &Watch,
    step: &Step,
    rules: MetricRules,
) -> Option<Finding> {
    let is_of_series = is_same_series(&bisection.series, &watch.series.key, rules.catalog);
    if !is_of_series || step.proven.is_some() || step.kind == Kind::Limit {
        return None;
    }

    if bisection.outcome == Outcome::NotReproduced {
        let values = bisection
            .runs
            .iter()
            .filter_map(|it| it.value)
            .collect_vec();
        let level = (!values.is_empty()).then(|| median(&values));
        return bisection.is_final.then(|| clears(level, watch, step));
    }
    let worse_by = sign_of_worse(watch.rule.better) * bisection.change?;
    (worse_by > 0.0).then_some(Finding::Confirms(worse_by))
}

/// `level` is what the run measured, in the metric's unit.
fn clears(level: Option<f64>, watch: &Watch, step: &Step) -> Finding {
    let Some(level) = level.filter(|_| !step.old.is_empty()) else {
        return Finding::Clears {
            missed_new_level: false,
        };
    };
    let [old, new] = [&step.old, &step.new].map(|nights| watch.levels.measured(nights.clone()));

    let [low, high] = [old.min(new), old.max(new)];
    if low > 0.0 && !(low / UNLIKE..=high * UNLIKE).contains(&level) {
        return Finding::Unlike;
    }
    Finding::Clears {
        missed_new_level: (old - level).abs() < (new - level).abs(),
    }
}

fn sign_of_worse(better: Better) -> f64 {
    match better {
        Better::Lower => 1.0,
        Better::Higher => -1.0,
    }
}

fn finding(judged: &Judged, watch: &Watch, step: &Step) -> Finding {
    let sign = sign_of_worse(judged.better);
    let worse_by = judged.change.map_or(0.0, |change| sign * change);
    let ends = judged.interval.map(|ends| ends.map(|end| sign * end));
    let is_surely_worse = ends.is_none_or(|[a, b]| a.min(b) > 0.0);
    let is_within_tolerance = ends.is_some_and(|[a, b]| a.max(b) <= judged.tolerance);

    // A sure change that is far smaller than the nights' is not what they saw.
    let levels = &watch.levels;
    let explains_the_step = || {
        let before = levels.measured(step.old.clone());
        let after = levels.measured(step.new.clone());
        2.0 * worse_by * before.abs() >= (after - before).abs()
    };

    let clears = clears(judged.head, watch, step);
    match judged.verdict {
        Verdict::Failed | Verdict::Missing | Verdict::New => Finding::Failed,
        Verdict::Unchanged | Verdict::Improved => clears,
        Verdict::Regressed if step.kind == Kind::Limit => Finding::Confirms(worse_by),
        _ if step.kind == Kind::Limit => Finding::Inconclusive,
        Verdict::Regressed if is_surely_worse && (!is_within_tolerance || explains_the_step()) => {
            Finding::Confirms(worse_by)
        }
        Verdict::Regressed if is_within_tolerance => clears,
        _ if is_within_tolerance && judged.head_runs >= FEWEST_ROUNDS => clears,
        _ => Finding::Inconclusive,
    }
}
