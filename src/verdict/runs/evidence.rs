//! Picks the values that one series is judged by.

use itertools::Itertools;

use super::earlier::Relation;
use super::latest_code::{fresh_runs_alone, of_last_commit, of_latest_code};
use super::level::Levels;
use super::measured::{Measured, SEARCHED_RUNS, last, levels};
use super::restarts::Restart;
use super::sides::Sides;
use crate::record::SeriesKey;
use crate::verdict::method::RECENT_RUNS;
use crate::verdict::rules::SeriesRule;
use crate::verdict::stats::mean;

/// Each list is oldest first.
#[derive(Default)]
pub struct Evidence<'a> {
    pub head: Vec<Measured<'a>>,
    pub base: Vec<Measured<'a>>,
    pub history: Levels<'a>,
    /// Whether a side came with older runs, which were left out.
    pub drops_commits: bool,
    /// The catalog's latest new baseline that the head is under.
    pub restart: Option<Restart<'a>>,
}

impl<'a> Evidence<'a> {
    pub fn gather(sides: &Sides<'a>, key: &SeriesKey, rule: &SeriesRule) -> Self {
        let mut head = Measured::all_of(sides.head, key);
        if sides.stopped_in_head.contains(key) {
            head.clear();
        }
        let mut evidence = Self {
            head: fresh_runs_alone(of_latest_code(&head, rule), rule).into(),
            restart: head
                .last()
                .and_then(|last| sides.restarts.latest_for(key, last.run)),
            ..Self::default()
        };

        let mut base = sides
            .base
            .map_or(Vec::new(), |base| Measured::all_of(base, key));
        base.retain(|one| evidence.is_since_restart(sides, one));
        evidence.base = of_latest_code(&base, rule).into();

        evidence.drops_commits =
            evidence.head.len() < head.len() || evidence.base.len() < base.len();
        evidence.history = evidence.levels_of_history(sides, key, rule);
        evidence
    }

    fn is_since_restart(&self, sides: &Sides<'a>, one: &Measured<'a>) -> bool {
        self.restart
            .is_none_or(|restart| !sides.restarts.is_before(one.run, &restart))
    }

    fn levels_of_history(
        &self,
        sides: &Sides<'a>,
        key: &SeriesKey,
        rule: &SeriesRule,
    ) -> Levels<'a> {
        let history = Measured::all_of(sides.history, key);
        let related = |relation| {
            let is_related = |one: &Measured| sides.relations[one.point.run] == relation;
            history.iter().copied().filter(is_related).collect_vec()
        };

        let earlier = last(&related(Relation::Earlier), SEARCHED_RUNS).to_vec();
        let (mut earlier, retired): (Vec<_>, Vec<_>) = earlier
            .into_iter()
            .partition(|one| self.is_since_restart(sides, one));
        let mut same_commit = last(&related(Relation::SameCommit), RECENT_RUNS).to_vec();
        if earlier.is_empty() && self.restart.is_none() {
            earlier = std::mem::take(&mut same_commit);
        }
        let mut between = related(Relation::Between);
        between.truncate(RECENT_RUNS);

        let mut found = match self.base.last() {
            _ if rule.is_exact => Levels {
                current: last(&earlier, 1).into(),
                ..Levels::default()
            },
            Some(&base) => Levels::around_base(&earlier, base, &between, rule),
            None => Levels::before_head(&earlier, rule),
        };
        found.others.extend(levels(&retired, rule));
        found.others.push(same_commit);
        found
    }

    /// The mean of the head's last commit, in the metric's unit.
    pub fn latest(&self) -> Option<f64> {
        let values = Measured::values(of_last_commit(&self.head));
        (!values.is_empty()).then(|| mean(&values))
    }

    /// Whether runs of several commits count as repeats of one side.
    pub fn pools_commits(&self) -> bool {
        [&self.base, &self.head]
            .iter()
            .any(|side| of_last_commit(side).len() < side.len())
    }

    /// Every value, in the metric's unit.
    pub fn values(&self) -> Vec<f64> {
        let lists = [&self.head, &self.base, &self.history.current];
        let all = lists.into_iter().chain(&self.history.others).flatten();

        all.map(|one| one.point.value).collect()
    }
}
