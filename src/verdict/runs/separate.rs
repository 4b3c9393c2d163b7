//! Gives the base and the head their own runs, where they come mixed with others.

use std::collections::HashSet;

use itertools::Itertools;

use super::turns::are_one_turn;
use crate::plan::Side;
use crate::store::{Dataset, RunInfo};
use crate::text::short;

/// Both sides can be given as the same files, and either can be a whole store.
pub fn separate_sides(base: &mut Dataset, head: &mut Dataset) {
    let are_the_same = base == head;
    let is_ab = latest_ab_run(head).is_some();
    keep_side(head, Side::Head);

    if are_the_same && is_ab {
        // A side that never reported has no runs. It must not get the other's.
        head.retain_runs(|run| run.side != Some(Side::Base));
        base.retain_runs(|run| run.side == Some(Side::Base));
    }
    if keep_base_of_ab_run(base, head) {
        return;
    }

    keep_side(base, Side::Base);
    if are_the_same && !is_ab {
        keep_last_two_commits(base, head);
    } else if !is_ab {
        end_before_head(base, head);
    }
}

/// The last run that is marked with a side, unless a plain one has come since.
fn latest_ab_run(dataset: &Dataset) -> Option<&RunInfo> {
    let (marked, plain): (Vec<_>, Vec<_>) = dataset.runs.iter().partition(|run| run.side.is_some());
    let latest = marked.into_iter().max_by_key(|run| (run.time, run.id))?;

    let is_newer =
        |run: &&RunInfo| run.time > latest.time && (run.id.is_none() || run.id != latest.id);
    (!plain.iter().any(is_newer)).then_some(latest)
}

/// Of an A/B run, keeps this side at its latest commit. Of anything else, keeps the plain runs.
pub fn keep_side(dataset: &mut Dataset, side: Side) {
    if latest_ab_run(dataset).is_none() {
        return dataset.retain_runs(|run| run.side.is_none());
    }

    let of_side = dataset.runs.iter().filter(|run| run.side == Some(side));
    let Some(latest) = of_side.clone().max_by_key(|run| (run.time, run.id)) else {
        return;
    };
    let commit = latest.commit.clone();

    if !of_side.map(|run| &run.commit).all_equal() {
        let note = format!(
            "There are several A/B runs. The latest is judged, of {}",
            short(&commit)
        );
        dataset.notes.push(note);
    }
    dataset.retain_runs(|run| run.side == Some(side) && run.commit == commit);
}

/// Keeps the A/B runs of the same two commits as the head's latest. False if the base has none.
fn keep_base_of_ab_run(base: &mut Dataset, head: &mut Dataset) -> bool {
    let head_ids = ids(head);
    let is_opposite = |run: &RunInfo| {
        run.side == Some(Side::Base) && run.id.is_some() && head_ids.contains(&run.id)
    };
    let opposite = base.runs.iter().filter(|run| is_opposite(run));
    let Some(latest) = opposite.max_by_key(|run| (run.time, run.id)) else {
        return false;
    };

    let commit = latest.commit.clone();
    let with_other_base = base
        .runs
        .iter()
        .filter(|run| is_opposite(run) && run.commit != commit);
    let mut other_ids: HashSet<_> = with_other_base.map(|run| run.id).collect();
    other_ids.remove(&latest.id);

    base.retain_runs(|run| is_opposite(run) && run.commit == commit);
    head.retain_runs(|run| !other_ids.contains(&run.id));
    true
}

fn ids(dataset: &Dataset) -> HashSet<Option<u64>> {
    dataset.runs.iter().map(|run| run.id).collect()
}

/// A store that is given as the base can hold the head's own commit, and later ones.
fn end_before_head(base: &mut Dataset, head: &Dataset) {
    let identities: HashSet<_> = head.runs.iter().map(RunInfo::identity).collect();
    let commits: HashSet<_> = head.runs.iter().map(|run| &run.commit).collect();
    let is_of_head = |run: &RunInfo| match run.commit.as_str() {
        "" => identities.contains(&run.identity()),
        _ => commits.contains(&run.commit),
    };

    // A base that starts with the head's commit is that commit against itself.
    if let Some(first @ 1..) = base.runs.iter().position(is_of_head) {
        let earlier: HashSet<_> = base.runs[..first].iter().cloned().collect();
        base.retain_runs(|run| earlier.contains(run));
    }
}

fn keep_last_two_commits(base: &mut Dataset, head: &mut Dataset) {
    let commits = head.runs.iter().rev().map(|run| run.commit.clone());
    let mut commits = commits.filter(|commit| !commit.is_empty()).unique();
    let Some((last, previous)) = commits.next_tuple() else {
        let note = "The base and the head are the same results, so no change can show";
        return head.notes.push(note.into());
    };

    head.notes.push(format!(
        "The base and the head are the same results, so their last two commits are compared: \
         {} and {}",
        short(&previous),
        short(&last)
    ));
    base.retain_runs(|run| run.commit == previous);
    head.retain_runs(|run| run.commit == last);
}

/// For a head that is the same results as the history.
pub fn keep_last_turn(head: &mut Dataset) {
    keep_side(head, Side::Head);
    let Some(last) = head.runs.last().cloned() else {
        return;
    };
    let before = head.runs.len();

    head.retain_runs(|run| *run == last || are_one_turn(run, &last));
    if head.runs.len() < before {
        let label = last.label();
        head.notes.push(format!(
            "The head and the history are the same results, so the last is judged: {label}"
        ));
    }
}
