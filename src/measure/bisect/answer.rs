//! What a bisection has come to, in commits and in words.

use std::time::Duration;

use super::quest::Quest;
use super::trail::Trail;
use crate::measure::job::Job;
use crate::record::{BISECTION_VERSION, Bisection, Commit, Outcome};
use crate::text::{count, short, some_of};
use crate::time;
use crate::verdict::Conclusion;

/// How many commits a note names.
const MOST_NAMED: usize = 5;

/// `run_time` is what a run has taken on average, builds included.
pub fn answer(quest: &Quest, job: &Job, trail: &Trail, run_time: Duration) -> Bisection {
    let Trail { track, probes, .. } = trail;
    let conclusion = track.so_far();
    let size = track.size(&conclusion);

    let is_undone = matches!(&conclusion, Conclusion::Settled(it) if track.is_undone_after(it));
    let is_undoing = matches!(&conclusion, Conclusion::Settled(it) if track.undoes_earlier(it));

    let (outcome, suspects) = match &conclusion {
        Conclusion::Settled(range) if is_undone || is_undoing => {
            let first = if is_undoing { 1 } else { *range.start() };
            let last = if is_undone { quest.bad() } else { *range.end() };
            (Outcome::Narrowed, &quest.commits[first..=last])
        }
        Conclusion::NoChange | Conclusion::Unclear => (Outcome::NotReproduced, &[][..]),
        Conclusion::Settled(one) if one.start() == one.end() => {
            (Outcome::Found, &quest.commits[one.clone()])
        }
        Conclusion::Settled(range) | Conclusion::Open(range) => {
            (Outcome::Narrowed, &quest.commits[range.clone()])
        }
        Conclusion::Gradual => (Outcome::Narrowed, &quest.commits[1..]),
    };
    let is_final = !matches!(conclusion, Conclusion::Unclear | Conclusion::Open(_));
    let more_runs = (!is_final).then(|| track.runs_to_settle());

    let mut notes = Vec::from_iter(explanation(quest, &conclusion));
    if let Some(runs) = more_runs {
        let length = time::length(run_time * runs as u32);
        notes.push(format!(
            "About {} ({length}) would settle it",
            count(runs, "more run")
        ));
    }
    if let Conclusion::Settled(range) = &conclusion {
        let commit = short(&quest.commits[*range.start()].hash);
        notes.extend(is_undone.then(|| {
            format!(
                "The step is at {commit}, but later commits undid some or all of it. If that was \
                 reverted, bisect again from the revert"
            )
        }));
        notes.extend(is_undoing.then(|| {
            format!(
                "The step at {commit} mostly takes back what an earlier commit did, which may hide \
                 another step. Bisect again, with that earlier commit's parent as the bad one"
            )
        }));
    }
    if let Some(whole) = size.between_ends {
        let whole = 100.0 * whole;
        notes.push(format!(
            "Other commits changed it too: from good to bad it is {whole:+.1}%"
        ));
    }

    let is_measured = |commit: &&Commit| probes.iter().any(|probe| probe.commit == commit.hash);
    let hashes = |ends: [usize; 2]| ends.map(|end| quest.commits[end].hash.clone());
    Bisection {
        version: BISECTION_VERSION,
        outcome,
        commits: suspects.iter().map(|commit| commit.hash.clone()).collect(),
        subject: match outcome {
            Outcome::Found => suspects[0].subject.clone(),
            _ => String::new(),
        },
        good: quest.commits[0].hash.clone(),
        bad: quest.commits[quest.bad()].hash.clone(),
        series: track.key.clone(),
        cell_id: job.task.id.clone(),
        unit: track.unit.clone(),
        change: size.change,
        rest: track.rest(&conclusion).into_iter().map(hashes).collect(),
        is_final,
        more_runs,
        note: notes.join(". "),
        time: quest.occasion.stamp.seconds().unwrap_or_default(),
        runs: probes.clone(),
        measured: quest.commits.iter().filter(is_measured).cloned().collect(),
        breakdowns: 0,
    }
}

fn explanation(quest: &Quest, conclusion: &Conclusion) -> Option<String> {
    let words = match conclusion {
        Conclusion::NoChange => {
            "On this machine the two commits don't differ by as much as the tolerance"
        }
        Conclusion::Unclear => "The runs so far can't tell whether the two commits differ",
        Conclusion::Gradual => {
            "The two commits differ, but no one commit between them makes much of it"
        }
        Conclusion::Settled(range) if range.start() < range.end() => {
            let broken = &quest.commits[*range.start()..*range.end()];
            let broken = some_of(broken.iter().map(|commit| short(&commit.hash)), MOST_NAMED);
            return Some(format!(
                "No run can tell them apart, since {broken} can't be measured"
            ));
        }
        Conclusion::Settled(_) | Conclusion::Open(_) => return None,
    };
    Some(words.into())
}
