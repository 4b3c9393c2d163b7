//! Sets one series of the head against its baseline, before the report as a whole has its say.

use super::changes::change_points;
use super::comparison::{Judged, Verdict};
use super::estimate::{Basis, Estimate, RECENT_RUNS, estimate, without_worst};
use super::rules::Restart;
use super::scale::Scale;
use super::sides::Sides;
use super::stats::mean;
use crate::catalog::Better;
use crate::record::SeriesKey;
use crate::store::{Dataset, Series};
use crate::text::{count, short};

pub struct Weighed {
    pub judged: Judged,
    /// None where the verdict is final: a side has no value, or the noise can't be known.
    pub test: Option<SeriesTest>,
}

pub struct SeriesTest {
    pub scale: Scale,
    pub estimate: Estimate,
    pub second_look: Option<Estimate>,
}

/// A series' scaled values.
struct Values {
    scale: Scale,
    /// The history since its last change.
    level: Vec<f64>,
    /// Whether the history has a change before that.
    follows_a_change: bool,
    base: Vec<f64>,
    head: Vec<f64>,
}

/// None for a key that no dataset has.
pub fn weigh(sides: &Sides, key: &SeriesKey) -> Option<Weighed> {
    let newest_first = [Some(sides.head), sides.base, Some(sides.history)];
    let latest = newest_first
        .into_iter()
        .find_map(|dataset| dataset?.find(key))?;
    let restart = restart_before_head(sides, key);
    let values = Values::gather(sides, key, sides.rules.better(latest), restart);

    let mut judged = unjudged(sides, latest, &values);
    let has_baseline = judged.base.is_some();
    let mut test = None;
    if values.head.is_empty() {
        judged.verdict = Verdict::Missing;
        judged.note = ran_elsewhere("The head", sides.head, key);
    } else if !has_baseline {
        judged.verdict = Verdict::New;
        judged.note = match restart {
            Some(restart) => new_baseline(restart),
            None => ran_elsewhere("The baseline", sides.baseline(), key),
        };
    } else {
        test = run_test(&mut judged, &values, sides.rules.floor(key));
    }
    Some(Weighed { judged, test })
}

/// The catalog's latest new baseline that the head's results are under.
fn restart_before_head<'a>(sides: &Sides<'a>, key: &SeriesKey) -> Option<Restart<'a>> {
    let last_point = sides.head.find(key)?.points.last()?;
    let last_run = &sides.head.runs[last_point.run];

    let mut restarts = sides.restarts.of(key).into_iter();
    restarts.rfind(|restart| restart.first_run <= last_run)
}

impl Values {
    fn gather(sides: &Sides, key: &SeriesKey, better: Better, restart: Option<Restart>) -> Self {
        let values = |dataset: &Dataset, counts: &dyn Fn(usize) -> bool| -> Vec<f64> {
            let is_current = |run| restart.is_none_or(|from| *from.first_run <= dataset.runs[run]);
            let points = dataset.find(key).map_or(&[][..], |series| &series.points);
            let counted = points
                .iter()
                .filter(|point| counts(point.run) && is_current(point.run));
            counted.map(|point| point.value).collect()
        };
        let base = sides
            .base
            .map(|base| values(base, &|_| true))
            .unwrap_or_default();
        let head = values(sides.head, &|_| true);
        let earlier = values(sides.history, &|run| sides.is_earlier[run]);

        // A change at the start of the recent runs needs runs before it to show.
        let earlier = last(&earlier, 2 * RECENT_RUNS);
        let scale = Scale::of(&[earlier, &base, &head].concat(), better);
        let earlier = scale.apply(earlier);
        let last_change = change_points(&earlier, sides.rules.least_step(key)).pop();

        Self {
            scale,
            level: last(&earlier[last_change.unwrap_or(0)..], RECENT_RUNS).into(),
            follows_a_change: last_change.is_some(),
            base: scale.apply(&base),
            head: scale.apply(&head),
        }
    }

    /// In the metric's unit.
    fn centre(&self, scaled: &[f64]) -> Option<f64> {
        (!scaled.is_empty()).then(|| self.scale.value(mean(scaled)))
    }
}

fn last(values: &[f64], most: usize) -> &[f64] {
    &values[values.len().saturating_sub(most)..]
}

/// All that can be said of a series without a test.
fn unjudged(sides: &Sides, latest: &Series, values: &Values) -> Judged {
    let baseline = match sides.base {
        Some(_) => &values.base,
        None => &values.level,
    };

    Judged {
        base: values.centre(baseline),
        head: values.centre(&values.head),
        unit: latest.detail().unit.clone(),
        better: sides.rules.better(latest),
        base_runs: values.base.len(),
        head_runs: values.head.len(),
        tolerance: sides.rules.tolerance(&latest.key),
        cell_id: latest.detail().cell.clone(),
        ..Judged::blank(&latest.key, Verdict::Inconclusive)
    }
}

/// Both the head and its baseline have values.
fn run_test(judged: &mut Judged, values: &Values, floor: f64) -> Option<SeriesTest> {
    let Values {
        level,
        base,
        head,
        scale,
        ..
    } = values;

    let Some((estimate, basis)) = estimate(level, base, head, floor) else {
        let from = *base.first().or(level.first())?;
        judged.change = scale.change(from, head.first()? - from);
        judged.baseline = count(base.len(), "base run");
        judged.note = "There is no way to know the noise from one run a side. \
            Add history, or repeat the runs"
            .into();
        return None;
    };

    judged.history_runs = level.len();
    judged.baseline = describe_baseline(basis, values);
    Some(SeriesTest {
        scale: *scale,
        estimate,
        second_look: without_worst(base, head, floor).filter(|_| level.is_empty()),
    })
}

fn describe_baseline(basis: Basis, values: &Values) -> String {
    let base = count(values.base.len(), "base run");
    let mut earlier = count(values.level.len(), "earlier run");
    if values.follows_a_change {
        earlier += " since the last change";
    }

    match basis {
        Basis::Base if values.level.is_empty() => base,
        Basis::Base => format!("{base}, with the noise of {earlier}"),
        Basis::BaseOffLevel => format!("{base}, off the level of {earlier}"),
        Basis::Level if values.base.is_empty() => earlier,
        Basis::Level => format!("{base} and {earlier}"),
    }
}

fn new_baseline(restart: Restart) -> String {
    let commit = short(&restart.baseline.commit);
    let reason = &restart.baseline.reason;

    format!("The catalog starts a new baseline at {commit}. {reason}")
        .trim()
        .into()
}

/// Says so where the other side has the same metric on another OS version or kind of pool.
fn ran_elsewhere(side: &str, other: &Dataset, key: &SeriesKey) -> String {
    let near = other
        .siblings(key)
        .iter()
        .map(|series| &series.key)
        .find(|near| near.metric == key.metric && near.device.machine == key.device.machine);

    match near {
        Some(SeriesKey { device, .. }) if device.pool != key.device.pool => {
            format!("{side} ran on {device}: private and public phones are different series")
        }
        Some(SeriesKey { os, .. }) if *os != key.os => {
            format!("{side} ran on {os}: each OS version is its own series")
        }
        _ => String::new(),
    }
}
