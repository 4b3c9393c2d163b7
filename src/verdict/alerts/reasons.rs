//! Says why an alert has its state.

use itertools::Itertools;

use super::alert::{AbRuns, AlertState};
use super::member::{Member, Standing};
use super::odds::Span;
use super::step::{End, Kind, Phase, Step};
use super::watch::Watch;
use crate::text::count;

const NOT_THE_CODE: &str = "the machine or its environment changed, not the code";

pub fn why(leader: &Member, span: Span, ab_runs: AbRuns, watches: &[Watch]) -> String {
    let watch = &watches[leader.id.watch];
    let step = leader.id.of(watches);
    let cleared = match span.is_one_commit() {
        true => "Both sides of the step are of one commit",
        false if is_cleared_by_others(leader) => "An A/B run cleared only another series",
        false => "An A/B run of its commits cleared it",
    };

    let why = match (leader.standing, &step.phase) {
        (Standing::MachineChanged, _) => {
            format!("{cleared}, but the level stayed: {NOT_THE_CODE}")
        }
        (Standing::Cleared { .. } | Standing::ClearedWithOthers, _) => cleared.into(),
        (_, Phase::Ended(end)) => why_it_ended(end, step.kind),
        (Standing::Confirmed, _) => "An A/B run of its commits confirmed it".into(),
        (Standing::Widened, _) => {
            "The level stays, and the step may lie beside the commits that were cleared".into()
        }
        (Standing::LeftOver, _) => "The level stays, and only other series were cleared".into(),
        (Standing::Untested, _) => by_nights(watch, step),
    };

    let undecided = [
        (ab_runs.inconclusive, "gave no verdict"),
        (ab_runs.failed, "failed"),
    ];
    let is_suspect = leader.state(watches) == AlertState::Suspected;
    let tries = undecided
        .into_iter()
        .filter(|(runs, _)| is_suspect && *runs > 0);
    let tries = tries.map(|(runs, end)| format!("{} {end}", count(runs, "A/B run")));

    let unlike = (ab_runs.unlike > 0 && leader.state(watches).is_open()).then(|| {
        let runs = count(ab_runs.unlike, "A/B run");
        format!("{runs} measured nothing like the nights, as with other params or another machine")
    });
    [why].into_iter().chain(tries).chain(unlike).join(". ")
}

pub fn is_cleared_by_others(member: &Member) -> bool {
    match member.standing {
        Standing::ClearedWithOthers => true,
        Standing::MachineChanged => member.ab_runs.cleared == 0,
        _ => false,
    }
}

/// What is said of the first member must not pass for a verdict on the others.
pub fn note_on_untested(members: &[&Member], span: Span) -> Option<String> {
    let untested = members.iter().filter(|it| is_cleared_by_others(it)).count();
    let is_needed = untested > 0 && !is_cleared_by_others(members[0]) && !span.is_one_commit();
    is_needed.then(|| format!(". No run has cleared {untested} of its series"))
}

fn by_nights(watch: &Watch, step: &Step) -> String {
    let since = step.new.start..watch.levels.seen();
    let nights = count(since.len(), "night");

    match (step.kind, &step.phase) {
        (Kind::Limit, _) => format!("It has been past its limit for {nights}"),
        _ if watch.rule.is_exact => "The metric is exact, so one night is enough".into(),
        (_, Phase::Held) => format!("It has been worse for {nights}"),
        _ if watch.levels.turns(since.clone()) < since.len() => {
            format!("It has been worse for {nights}, but one commit on one day counts once")
        }
        _ => format!("It has been worse for {nights}, which may yet be noise"),
    }
}

fn why_it_ended(end: &End, kind: Kind) -> String {
    match end {
        End::Passed | End::Recovered if kind == Kind::Limit => "It is within its limit again",
        End::Passed => "The level came back before the step was sure",
        End::UnderTolerance => "More nights showed a step that is under the tolerance",
        End::Unclear => "More nights showed no clear step over the tolerance",
        End::Recovered => "The level is back within the tolerance",
        End::Reverted => "The level fell by just this step, though a later one stays",
        End::Restarted(reason) => {
            let why = format!("A baseline in the catalog starts it afresh: {reason}");
            return why.trim_end_matches([':', ' ']).into();
        }
    }
    .into()
}
