//! What one step's results are set against, in a store that many jobs and branches share.

use std::collections::HashSet;

use itertools::Itertools;

use super::choose::Compared;
use crate::record::StepName;
use crate::store::{Dataset, Series};
use crate::text::{short, some_of};

/// How many other steps a note names.
const MOST_NAMED: usize = 5;
/// With fewer, a branch's history shows no noise, and its first slow push would be its baseline.
const ENOUGH_RUNS: usize = 5;

pub struct Tracked<'a> {
    pub step: &'a StepName,
    /// The history is of the first of these that has enough of one.
    pub branches: Vec<String>,
    /// A pull request's base.
    pub base_commit: Option<&'a str>,
    /// Where a pushed branch left the default one, if that is known.
    pub fork_point: Option<&'a str>,
}

impl Tracked<'_> {
    /// The sides and the history, yet to be prepared.
    pub fn against(&self, mut store: Dataset, mut head: Dataset) -> Compared {
        head.notes.extend(self.keep_own_series(&mut store));
        head.notes.extend(self.keep_one_branch(&mut store, &head));

        let mut base = None;
        if let Some(commit) = self.base_commit.filter(|_| !store.runs.is_empty()) {
            // A step after the base would pass for noise, so later runs serve only where needed.
            if runs_up_to(&store, commit).is_some_and(|runs| runs >= ENOUGH_RUNS) {
                end_at(&mut store, commit);
            }

            base = Some(store.only(&|run| run.commit == commit, &|_| true));
            if base.take_if(|base| base.series.is_empty()).is_some() {
                head.notes.push(format!(
                    "The base {} has no results, so the latest stored ones stand in for it",
                    short(commit)
                ));
            }
        }

        Compared {
            base,
            head,
            history: store,
        }
    }

    /// Gives a note if that leaves nothing, as after a job or a key of its matrix was renamed.
    fn keep_own_series(&self, store: &mut Dataset) -> Option<String> {
        let is_foreign = |series: &mut Series| !self.step.has_series(&series.key);
        let others = store.series.extract_if(.., is_foreign).collect_vec();

        let points = store.series.iter().flat_map(|series| &series.points);
        let own_runs: HashSet<_> = points.map(|point| point.run).collect();
        let mut is_own = (0..).map(|run| own_runs.contains(&run));
        store.retain_runs(|_| is_own.next() == Some(true));

        let devices = others.iter().map(|series| series.key.device.to_string());
        let names = devices.unique().map(|name| match name.as_str() {
            "" => "no name".into(),
            name => format!("'{name}'"),
        });
        (own_runs.is_empty() && !others.is_empty()).then(|| {
            format!(
                "Nothing is stored under '{}' yet. There are results under {}",
                self.step.as_str(),
                some_of(names, MOST_NAMED)
            )
        })
    }

    /// Gives a note if it is not the first choice. A run without a branch is of every branch.
    fn keep_one_branch(&self, store: &mut Dataset, head: &Dataset) -> Option<String> {
        // An earlier attempt of the head is no history.
        let head_commit = head.runs.last().map(|run| &run.commit);
        let length = |branch: &String| {
            let runs = store.runs.iter();
            let own = runs.filter(|run| run.branch == *branch && Some(&run.commit) != head_commit);
            own.count().min(ENOUGH_RUNS)
        };

        let wanted = self.branches.first()?;
        let kept = self
            .branches
            .iter()
            .rev()
            .max_by_key(|branch| length(branch))?;
        store.retain_runs(|run| run.branch.is_empty() || run.branch == *kept);

        if kept == wanted {
            return None;
        }

        // What the default branch has gained since then is no loss of this one's.
        let has_fork_point = self.fork_point.is_some_and(|commit| end_at(store, commit));
        let extent = if has_fork_point {
            ", up to where the two part"
        } else {
            ". It may have changed since the two parted"
        };
        Some(format!(
            "'{wanted}' has too little history, so that of '{kept}' is used{extent}"
        ))
    }
}

/// With the commit's own. None if it has none.
fn runs_up_to(store: &Dataset, commit: &str) -> Option<usize> {
    Some(store.runs.iter().rposition(|run| run.commit == commit)? + 1)
}

/// Drops the runs after the commit's. False if it has none.
fn end_at(store: &mut Dataset, commit: &str) -> bool {
    let Some(kept) = runs_up_to(store, commit) else {
        return false;
    };

    let mut positions = 0..;
    store.retain_runs(|_| positions.next() < Some(kept));
    true
}
