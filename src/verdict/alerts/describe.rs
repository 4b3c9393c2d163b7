//! Puts a cause into figures and words.

use std::cmp::Reverse;

use itertools::Itertools;

use super::acceptance::Part;
use super::alert::{Alert, AlertSeries, AlertState};
use super::cause::Cause;
use super::course::{Course, MOST_COURSES};
use super::member::{Member, Standing};
use super::odds::Span;
use super::reasons::{is_cleared_by_others, note_on_untested, why};
use super::replay::Replay;
use super::searches::Searches;
use super::step::Kind;
use super::watch::Watch;
use crate::record::{Bisection, Outcome};
use crate::store::RunInfo;
use crate::verdict::coincidence::coincidences;
use crate::verdict::gate::Breach;
use crate::verdict::same_series::is_same_series;
use crate::verdict::silence::Clock;

/// A series' current level is the median of at most this many nights.
const CURRENT_NIGHTS: usize = 7;

pub struct Describer<'a> {
    pub replay: &'a Replay<'a>,
    pub clock: Clock<'a>,
    pub bisections: &'a [Bisection],
}

impl Describer<'_> {
    pub fn alert(&self, cause: &Cause, part: Part) -> Alert {
        let watches = &self.replay.watches;
        let members = self.worth_showing(&part);
        let leader = members[0];

        let ranked = self.ranked(cause, &members);
        let searches = self.searches(cause, ranked[0]);
        let ab_runs = ranked[0].ab_runs;

        let series = ranked.iter().enumerate();
        let mut series = series
            .map(|(rank, it)| self.series(cause, it, rank))
            .collect_vec();
        series.sort_by(|a, b| {
            let size = |series: &AlertSeries| series.change.map_or(f64::INFINITY, f64::abs);
            let by_state = b.state.is_open().cmp(&a.state.is_open());
            by_state.then(size(b).total_cmp(&size(a)))
        });

        let mut state = leader.state(watches);
        let mut why = why(leader, cause.span(), ab_runs, watches);
        why.extend(note_on_untested(&members, cause.span()).filter(|_| !state.is_open()));
        if let Some(acceptance) = part.acceptance {
            state = AlertState::Accepted;
            why = format!("Accepted: {}", acceptance.reason);
            series.iter_mut().for_each(|series| series.state = state);
        } else if state.is_open() && part.is_outgrown {
            why += ". It is now clearly larger than the change that was accepted";
        } else if state.is_open() && series.iter().all(|it| it.is_silent || !it.state.is_open()) {
            why += ". It has stopped reporting, so only `accept` can close it";
        }

        let [good, bad] = self.ends(cause.span(), &members);
        let of_bad_commit = bad.filter(|_| !cause.span().is_one_commit());
        let first_night = of_bad_commit.unwrap_or(self.first_night(leader));
        let commit = |run: Option<&RunInfo>| run.map(|run| run.commit.clone()).unwrap_or_default();
        Alert {
            id: part.id,
            former_ids: part.former_ids,
            state,
            why,
            good: commit(good),
            bad: commit(bad),
            range: range(good, bad),
            branch: first_night.branch.clone(),
            time: first_night.time,
            bisection: searches.as_ref().map(|it| it.current().clone()),
            rest: searches.and_then(|it| it.rest.cloned()),
            courses: self.courses(&series, &members),
            series,
            ab_runs,
        }
    }

    /// One member for each series, with the one that decides the state first. A suspect that was
    /// dropped had nothing to do with a cause that has other series.
    fn worth_showing<'p>(&self, part: &Part<'p>) -> Vec<&'p Member> {
        let watches = &self.replay.watches;
        let was_dropped = |member: &Member| member.id.of(watches).was_dropped();

        let mut members = part.members.iter().rev().copied().collect_vec();
        if !members.iter().all(|member| was_dropped(member)) {
            members.retain(|member| !was_dropped(member));
        }
        members.sort_by_key(|member| {
            let is_tested = !matches!(
                member.standing,
                Standing::Untested | Standing::ClearedWithOthers
            );
            (
                member.state(watches),
                !is_tested || is_cleared_by_others(member),
                member.id.of(watches).kind == Kind::Limit,
            )
        });
        members
            .into_iter()
            .unique_by(|member| member.id.watch)
            .collect()
    }

    /// In the order in which to measure them. A search stays with the series that it began on.
    fn ranked<'p>(&self, cause: &Cause, members: &[&'p Member]) -> Vec<&'p Member> {
        let watches = &self.replay.watches;
        let standing = |member: &Member| {
            let state = member.state(watches);
            let is_silent = self.clock.silence(watches[member.id.watch].series);
            let last_searched = self.searches(cause, member).map(|it| it.first().time);
            let is_proven = member.standing == Standing::Confirmed;
            (
                !state.is_open(),
                is_silent.is_some(),
                state,
                Reverse(last_searched),
                !is_proven,
            )
        };
        let clarity = |member: &Member| watches[member.id.watch].clarity(member.id.of(watches));

        let scored = members.iter().map(|&it| (it, standing(it), clarity(it)));
        let sorted = scored.sorted_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)));
        sorted.map(|(member, ..)| member).collect()
    }

    fn series(&self, cause: &Cause, member: &Member, rank: usize) -> AlertSeries {
        let watch = &self.replay.watches[member.id.watch];
        let step = member.id.of(&self.replay.watches);
        let Watch { series, levels, .. } = watch;

        let tolerance = watch.rule.tolerance;
        let [before, after] = watch.levels_around(step);

        // Going past a limit starts no level, since the step can be too small for one.
        let current = levels.current();
        let since = match step.kind == Kind::Limit && step.stands() {
            true => current.start.max(step.new.start),
            false => current.start,
        };
        let lately = since.max(current.end.saturating_sub(CURRENT_NIGHTS))..current.end;

        let breach = Breach::of(after, &watch.unit, &watch.rule);
        let mut notes = breach.iter().map(|it| it.note().to_owned()).collect_vec();
        if !step.old.is_empty() {
            let point = watch.nights()[step.new.start].point;
            let others = coincidences(&series.points, point).into_iter();
            notes.extend(others.map(|other| format!("Just then, {other}")));
        }
        notes.extend(watch.rule.guess_note().map(String::from));

        AlertSeries {
            key: series.key.clone(),
            cell_id: series.detail().cell.clone(),
            state: member.state(&self.replay.watches),
            before,
            after,
            current: levels.unblended(lately, current.end - 1, tolerance),
            change: watch.change_at(step),
            unit: watch.unit.clone(),
            better: watch.rule.better,
            is_silent: self.clock.silence(series).is_some(),
            rank,
            note: notes.join(". "),
            culprits: self
                .searches(cause, member)
                .map(|it| it.culprits())
                .unwrap_or_default(),
        }
    }

    fn courses(&self, series: &[AlertSeries], members: &[&Member]) -> Vec<Course> {
        let watches = &self.replay.watches;
        let course = |series: &AlertSeries| {
            let mut ids = members.iter().map(|member| member.id);
            let id = ids.find(|id| watches[id.watch].series.key == series.key)?;
            Some(Course::of(
                &watches[id.watch],
                id.of(watches),
                self.replay.calendar,
            ))
        };

        series.iter().take(MOST_COURSES).map_while(course).collect()
    }

    fn first_night(&self, member: &Member) -> &RunInfo {
        let step = member.id.of(&self.replay.watches);
        let night = self.replay.watches[member.id.watch].nights()[step.new.start];
        &self.replay.calendar.runs[night.run]
    }

    /// A series that began past its limit was never good.
    fn ends(&self, span: Span, members: &[&Member]) -> [Option<&RunInfo>; 2] {
        let calendar = self.replay.calendar;
        let was_good = members
            .iter()
            .any(|it| !it.id.of(&self.replay.watches).old.is_empty());
        [
            calendar.first_at(span.good).filter(|_| was_good),
            calendar.first_at(span.bad),
        ]
    }

    fn searches(&self, cause: &Cause, member: &Member) -> Option<Searches<'_>> {
        let key = &self.replay.watches[member.id.watch].series.key;
        let is_own = |it: &&Bisection| is_same_series(key, &it.series, self.replay.rules.catalog);
        let position = |commit: &str| self.replay.calendar.position_of(commit);

        // That a former range had no change says nothing of today's.
        let is_of_cause = |it: &&Bisection| {
            let ends = position(&it.good).zip(position(&it.bad));
            let span = ends.map(|(good, bad)| Span { good, bad });
            span.is_some_and(|span| match it.outcome {
                Outcome::NotReproduced => cause.span() == span,
                _ => cause.spans.contains(&span),
            })
        };

        let first = self.bisections.iter().filter(is_of_cause).rfind(is_own)?;
        let all = self.bisections.iter().filter(is_own).collect_vec();
        Some(Searches::after(first, &all))
    }
}

pub fn range(good: Option<&RunInfo>, bad: Option<&RunInfo>) -> String {
    let ends = [good, bad].into_iter().flatten();
    ends.map(RunInfo::label).dedup().join("..")
}
