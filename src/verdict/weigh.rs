//! Sets one series of the head against its baseline, before the report as a whole has its say.

use std::collections::HashMap;

use itertools::Itertools;

use super::comparison::{Judged, Verdict};
use super::gate::judge_exact;
use super::method::{self, Estimate, KnownNoise, SecondLook, Values, chance_by_rounding};
use super::rules::SeriesRule;
use super::runs::{Evidence, Measured, Sides};
use super::scale::Scale;
use super::sequential::{Levels, judge_rounds};
use super::stats::mean;
use super::wording::{self, Neighbours};
use crate::record::SeriesKey;
use crate::store::Series;

const NO_NOISE: &str =
    "There is no way to know the noise from one run a side. Add history, or repeat the runs";

pub struct Weighed {
    pub judged: Judged,
    pub rule: SeriesRule,
    /// None where the verdict is final: a side has no value, the metric is exact, the noise can't
    /// be known, or the rounds went on until it was sure.
    pub test: Option<SeriesTest>,
    /// The value of the head's last commit, which must be within the limits.
    pub latest: Option<f64>,
    /// Whether a side came with older commits, which were left out.
    pub drops_commits: bool,
    /// Whether runs of several commits count as repeats of one side.
    pub pools_commits: bool,
}

pub struct SeriesTest {
    pub scale: Scale,
    pub estimate: Estimate,
    pub second_look: Option<SecondLook>,
    /// The chance that a coarse timer's rounding made the step. No p-value is lower.
    pub by_rounding: f64,
}

pub struct Weigher<'a> {
    sides: &'a Sides<'a>,
    of_head: Neighbours<'a>,
    of_baseline: Neighbours<'a>,
    /// How many series the head has of each cell.
    series_by_cell: HashMap<String, usize>,
}

impl<'a> Weigher<'a> {
    pub fn new(sides: &'a Sides<'a>) -> Self {
        Self {
            sides,
            of_head: Neighbours::of("The head", sides.head),
            of_baseline: Neighbours::of("The baseline", sides.baseline()),
            series_by_cell: sides
                .head
                .series
                .iter()
                .counts_by(|series| series.detail().cell.clone()),
        }
    }

    /// None for a key that no dataset has.
    pub fn weigh(&self, key: &SeriesKey) -> Option<Weighed> {
        let sides = self.sides;
        let newest_first = [Some(sides.head), sides.base, Some(sides.history)];
        let found = newest_first
            .into_iter()
            .filter_map(|dataset| dataset?.find(key))
            .collect_vec();
        let (latest, older) = found.split_first()?;

        let rule = sides.rules.rule_for(latest, older);
        let evidence = Evidence::gather(sides, key, &rule);

        let scale = Scale::of(&evidence.values(), rule.better);
        let baseline = if sides.base.is_some() {
            &evidence.base
        } else {
            &evidence.history.current
        };
        let mut judged = Judged {
            base: centre(baseline, scale),
            head: centre(&evidence.head, scale),
            ..unjudged(latest, &rule, &evidence)
        };

        let mut test = None;
        if evidence.head.is_empty() {
            judged.verdict = Verdict::Missing;
            judged.note = self.of_head.ran_elsewhere(key);
        } else if baseline.is_empty() {
            judged.verdict = Verdict::New;
            judged.note = match evidence.restart {
                Some(restart) => wording::new_baseline(restart),
                None => self.of_baseline.ran_elsewhere(key),
            };
        } else {
            if rule.is_exact {
                judged.baseline = wording::plain_baseline(&evidence);
                judge_exact(
                    &mut judged,
                    &Measured::values(baseline),
                    &Measured::values(&evidence.head),
                );
            } else if let Some(levels) = self.levels_if_until_sure(&evidence) {
                judge_until_sure(&mut judged, &evidence, scale, &rule, levels);
            } else {
                test = run_test(&mut judged, &evidence, scale, rule.floor());
            }

            let notes = [
                wording::what_differs(baseline, &evidence.head),
                wording::gaps_in_rounds(&evidence),
                wording::lost_gain(&evidence, scale, &rule),
            ];
            for note in notes
                .iter()
                .flatten()
                .map(String::as_str)
                .chain(rule.guess_note())
            {
                judged.add_note(note);
            }
        }

        Some(Weighed {
            judged,
            rule,
            test,
            latest: evidence.latest(),
            drops_commits: evidence.drops_commits,
            pools_commits: evidence.pools_commits(),
        })
    }

    /// None unless both sides are of one run that stopped once it was sure.
    fn levels_if_until_sure(&self, evidence: &Evidence) -> Option<Levels> {
        let detail = &evidence.head.last()?.point.detail;
        let rounds = detail.rounds.filter(|rounds| rounds.until_sure)?;
        let series = *self.series_by_cell.get(&detail.cell)?;

        let is_of_both = evidence.base.last()?.point.detail.rounds == Some(rounds);
        is_of_both.then(|| Levels::of(rounds, series))
    }
}

fn judge_until_sure(
    judged: &mut Judged,
    evidence: &Evidence,
    scale: Scale,
    rule: &SeriesRule,
    levels: Levels,
) {
    judged.baseline = wording::plain_baseline(evidence);

    match pairs(evidence, scale).as_slice() {
        [] => judged.note = "No round has both sides".into(),
        pairs => judge_rounds(judged, pairs, scale, rule, levels),
    }
}

/// In the metric's unit.
fn centre(runs: &[Measured], scale: Scale) -> Option<f64> {
    (!runs.is_empty()).then(|| scale.value(mean(&scaled(runs, scale))))
}

fn scaled(runs: &[Measured], scale: Scale) -> Vec<f64> {
    scale.apply(&Measured::values(runs))
}

/// All that can be said of a series without its values.
fn unjudged(latest: &Series, rule: &SeriesRule, evidence: &Evidence) -> Judged {
    Judged {
        unit: latest.detail().unit.clone(),
        better: rule.better,
        base_runs: evidence.base.len(),
        head_runs: evidence.head.len(),
        tolerance: rule.tolerance,
        cell_id: latest.detail().cell.clone(),
        ..Judged::blank(&latest.key, Verdict::Inconclusive)
    }
}

/// Both the head and its baseline have values.
fn run_test(
    judged: &mut Judged,
    evidence: &Evidence,
    scale: Scale,
    floor: f64,
) -> Option<SeriesTest> {
    let other_levels = evidence
        .history
        .others
        .iter()
        .map(|level| scaled(level, scale));
    let values = Values {
        level: scaled(&evidence.history.current, scale),
        other_levels: KnownNoise::of(other_levels),
        base: scaled(&evidence.base, scale),
        head: scaled(&evidence.head, scale),
        pairs: pairs(evidence, scale),
    };

    let Some(finding) = method::find(&values, floor) else {
        let from = *values.base.first().or(values.level.first())?;
        judged.change = scale.change(from, values.head.first()? - from);
        judged.baseline = wording::plain_baseline(evidence);
        judged.note = NO_NOISE.into();
        return None;
    };
    judged.history_runs = values.level.len();
    judged.baseline = wording::baseline(finding.basis, evidence);

    let Estimate { base, step, .. } = finding.estimate;
    let groups = [&evidence.history.current, &evidence.base, &evidence.head]
        .map(|runs| Measured::values(runs));
    let by_rounding = chance_by_rounding(&groups, scale.value(base), scale.value(base + step));
    Some(SeriesTest {
        scale,
        estimate: finding.estimate,
        second_look: finding.second_look,
        by_rounding: by_rounding.powf(1.0 + finding.forerunners as f64),
    })
}

/// The rounds of an A/B run in which both sides reported. A round that was run again counts once.
fn pairs(evidence: &Evidence, scale: Scale) -> Vec<[f64; 2]> {
    let by_round = |side: &[Measured<'_>]| {
        let in_rounds = side.iter().filter(|one| one.run.repeat > 0);
        in_rounds
            .map(|one| ((one.run.id, one.run.repeat), one.point.value))
            .into_group_map()
    };
    let base = by_round(&evidence.base);
    let head = by_round(&evidence.head);

    let pair = |round| Some([&base[round], head.get(round)?].map(|runs| mean(&scale.apply(runs))));
    base.keys().sorted_unstable().filter_map(pair).collect()
}
