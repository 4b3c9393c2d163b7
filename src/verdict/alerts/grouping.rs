//! Groups the changes of a whole history by cause, by the odds that group an alert's steps.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use serde::Serialize;

use super::calendar::Calendar;
use super::noise::Noise;
use super::odds::{AGREES, Odds, Span};
use super::ruler::Ruler;
use super::shift::{LEVEL_NIGHTS, Shift, Tails};
use crate::record::SeriesKey;
use crate::store::{Dataset, Series};
use crate::verdict::comparison::Verdict;
use crate::verdict::rules::{MetricRules, SeriesRule};
use crate::verdict::trend::{Change, Trend};

/// The series that changed between the same commits, for better or worse.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChangeGroup {
    /// Where its series together put it. A noisy one may put its own change beside that.
    pub previous_commit: String,
    pub commit: String,
    pub time: Option<i64>,
    /// At least one. Regressions come first, and of each kind the largest.
    pub series: Vec<SeriesChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SeriesChange {
    #[serde(flatten)]
    pub key: SeriesKey,
    pub unit: String,
    #[serde(flatten)]
    pub change: Change,
}

/// One change, with where it may lie.
struct Placed<'a> {
    series: usize,
    change: &'a Change,
    odds: Odds,
}

#[derive(Default)]
struct Gathering<'a> {
    members: Vec<Placed<'a>>,
    series: HashSet<usize>,
    odds: Odds,
}

/// Newest first. `trends` are those of the dataset's series.
pub fn group_changes(dataset: &Dataset, trends: &[Trend], rules: MetricRules) -> Vec<ChangeGroup> {
    let calendar = Calendar::of(&dataset.runs);

    let mut placed = Vec::new();
    for (index, (series, trend)) in dataset.series.iter().zip(trends).enumerate() {
        placed.extend(trend.changes.iter().map(|change| Placed {
            series: index,
            change,
            odds: odds_of(
                change,
                trend,
                series,
                &rules.rule_for(series, &[]),
                &calendar,
            ),
        }));
    }

    let gatherings = gather(placed).into_iter();
    let mut groups = gatherings
        .map(|it| it.describe(trends, &calendar))
        .collect_vec();
    groups.sort_by_key(|group| Reverse((group.time, calendar.position_of(&group.commit))));
    groups
}

fn odds_of(
    change: &Change,
    trend: &Trend,
    series: &Series,
    rule: &SeriesRule,
    calendar: &Calendar,
) -> Odds {
    let span_before = |point: usize| {
        let ends = [point - 1, point].map(|it| calendar.position_of_run(series.points[it].run));
        Span {
            good: ends[0].min(ends[1]),
            bad: ends[1],
        }
    };
    if rule.is_exact {
        return Odds::within(span_before(change.point));
    }

    let at = change.point;
    let after = trend.levels.partition_point(|it| it.points.start < at);
    let from = trend.levels[after - 1].points.start;
    let from = from.max(at.saturating_sub(LEVEL_NIGHTS));
    let to = trend.levels[after].points.end.min(at + LEVEL_NIGHTS);

    let measured = series.points[from..to].iter().map(|point| point.value);
    let measured = measured.collect_vec();
    let ruler = Ruler::of(&measured, rule);
    let values = measured.iter().map(|it| ruler.scaled(*it)).collect_vec();
    let (old, new) = values.split_at(at - from);
    let noise = Noise::of([old, new].into_iter(), ruler.floor(old[0]));

    let shift = Shift::at(old.len(), 0..values.len(), &values, &noise);
    let places = shift.places(&values, &noise, shift.size.abs(), Tails::BOTH_HEAVY);
    Odds::of(
        places
            .iter()
            .map(|it| (span_before(from + it.night), it.likelihood)),
    )
}

fn gather(mut placed: Vec<Placed>) -> Vec<Gathering> {
    // The changes whose place is surest come first, so that the vaguer ones can join them.
    placed.sort_by_cached_key(|it| {
        let Span { good, bad } = it.odds.possible();
        bad - good
    });

    let mut gatherings: Vec<Gathering> = Vec::new();
    let mut at_position: HashMap<usize, Vec<usize>> = HashMap::new();
    for one in placed {
        let Span { good, bad } = one.odds.possible();
        let near = (good..=bad).filter_map(|position| at_position.get(&position));
        let near: BTreeSet<usize> = near.flatten().copied().collect();

        let fits = near
            .into_iter()
            .filter_map(|it| Some((it, gatherings[it].fit(&one)?)));
        let home = match fits.max_by(|(_, a), (_, b)| a.total_cmp(b)) {
            Some((home, _)) => home,
            None => {
                for position in good..=bad {
                    at_position
                        .entry(position)
                        .or_default()
                        .push(gatherings.len());
                }
                gatherings.push(Gathering::default());
                gatherings.len() - 1
            }
        };
        gatherings[home].add(one);
    }
    gatherings
}

impl<'a> Gathering<'a> {
    /// None where the change has another cause.
    fn fit(&self, other: &Placed) -> Option<f64> {
        let agreement = self.odds.agreement(&other.odds);
        (agreement >= AGREES && !self.series.contains(&other.series)).then_some(agreement)
    }

    fn add(&mut self, member: Placed<'a>) {
        self.odds = match self.members[..] {
            [] => member.odds.clone(),
            _ => Odds::joint(&[self.odds.clone(), member.odds.clone()]).unwrap_or_default(),
        };
        self.series.insert(member.series);
        self.members.push(member);
    }

    fn describe(&self, trends: &[Trend], calendar: &Calendar) -> ChangeGroup {
        let size = |change: &Change| change.change.map_or(f64::INFINITY, f64::abs);
        let has_regressed = |change: &Change| change.verdict == Verdict::Regressed;
        let worst_first = self.members.iter().sorted_by(|a, b| {
            let by_verdict = has_regressed(b.change).cmp(&has_regressed(a.change));
            let by_size = size(b.change).total_cmp(&size(a.change));
            by_verdict.then(by_size).then(a.series.cmp(&b.series))
        });
        let series = worst_first.map(|member| SeriesChange {
            key: trends[member.series].key.clone(),
            unit: trends[member.series].unit.clone(),
            change: member.change.clone(),
        });

        // It goes by the change that lies nearest to where they all put it.
        let span = self.odds.likeliest();
        let distance = |member: &&Placed| {
            let own = [&member.change.previous_commit, &member.change.commit];
            let [good, bad] = own.map(|commit| calendar.position_of(commit).unwrap_or_default());
            good.abs_diff(span.good) + bad.abs_diff(span.bad)
        };
        let nearest = self.members.iter().min_by_key(distance);
        let nearest = nearest.unwrap_or(&self.members[0]).change;

        ChangeGroup {
            previous_commit: nearest.previous_commit.clone(),
            commit: nearest.commit.clone(),
            time: nearest.time,
            series: series.collect(),
        }
    }
}
