//! Splits a cause into what the catalog has accepted of it, and the rest.

use super::cause::Cause;
use super::levels::Levels;
use super::member::Member;
use super::replay::{Replay, id_of};
use super::step::Kind;
use crate::catalog::{AcceptedSeries, Baseline};
use crate::verdict::runs::listed_series;

/// A change may have been accepted by one night, which can be this many standard deviations off.
const DOUBT: f64 = 2.0;

/// What becomes one alert.
pub struct Part<'a> {
    pub id: String,
    pub former_ids: Vec<String>,
    pub members: Vec<&'a Member>,
    pub acceptance: Option<&'a Baseline>,
    /// Some of its members were accepted while their change was smaller.
    pub is_outgrown: bool,
}

/// A series that joins a cause after it was accepted is an alert of its own, under another id.
pub fn parts<'a>(cause: &'a Cause, replay: &'a Replay) -> Vec<Part<'a>> {
    let mut ids: Vec<String> = [&cause.id]
        .into_iter()
        .chain(&cause.former_ids)
        .cloned()
        .collect();
    let mut rest: Vec<&Member> = cause.members.iter().collect();
    let mut parts = Vec::new();
    let mut listed = Vec::new();

    let catalog = replay.rules.catalog;
    for acceptance in catalog.baselines.iter().filter(|it| it.is_acceptance()) {
        let is_named = ids.contains(&acceptance.alert);
        if !is_named && !has_lost_its_alert(acceptance, cause, replay) {
            continue;
        }

        let is_covered = |member: &mut &Member| {
            let Some(accepted) = listing(acceptance, member, replay) else {
                return false;
            };
            listed.push(member.id);
            !has_outgrown(member, accepted, replay)
        };
        let members: Vec<_> = rest.extract_if(.., is_covered).collect();
        if members.is_empty() {
            continue;
        }

        ids.retain(|id| *id != acceptance.alert);
        if ids.is_empty() {
            ids.push(id_of(&[&acceptance.alert]));
        }
        parts.push(Part {
            id: acceptance.alert.clone(),
            former_ids: Vec::new(),
            members,
            acceptance: Some(acceptance),
            is_outgrown: false,
        });
    }

    // What the accepted alert had already dropped is no alert of its own.
    let was_dropped = |member: &&Member| member.id.of(&replay.watches).was_dropped();
    if !rest.is_empty() && (parts.is_empty() || !rest.iter().all(was_dropped)) {
        parts.push(Part {
            id: ids.remove(0),
            former_ids: ids,
            is_outgrown: rest.iter().any(|member| listed.contains(&member.id)),
            members: rest,
            acceptance: None,
        });
    }
    parts
}

fn listing<'a>(
    acceptance: &'a Baseline,
    member: &Member,
    replay: &Replay,
) -> Option<&'a AcceptedSeries> {
    let key = &replay.watches[member.id.watch].series.key;
    listed_series(acceptance, key, replay.rules.catalog)
}

/// In a noisy series, a further step soon after the accepted one can become a part of it. That
/// of an exact metric never does, and one past a limit has an alert for its level too.
fn has_outgrown(member: &Member, accepted: &AcceptedSeries, replay: &Replay) -> bool {
    let watch = &replay.watches[member.id.watch];
    let step = member.id.of(&replay.watches);
    let Some((then, now)) = accepted.change.zip(watch.change_at(step)) else {
        return false;
    };

    let Levels { ruler, noise, .. } = &watch.levels;
    let [before, _] = watch.levels_around(step);
    let [then, now] = [then, now].map(|change| ruler.scaled(before + change * before.abs()));
    step.kind == Kind::Level
        && !watch.rule.is_exact
        && now - then > ruler.margin(then) + DOUBT * noise.spread
}

/// Another tolerance, or a store that was pruned, can raise the same step under another id. The
/// acceptance then goes by its commit.
fn has_lost_its_alert(acceptance: &Baseline, cause: &Cause, replay: &Replay) -> bool {
    let span = cause.span();
    let position = replay.calendar.position_of(&acceptance.commit);
    let is_here = position.is_some_and(|position| span.good < position && position <= span.bad);

    let is_listed = |member: &Member| listing(acceptance, member, replay).is_some();
    let is_its_alert = |other: &Cause| {
        let is_named = other.id == acceptance.alert || other.former_ids.contains(&acceptance.alert);
        is_named && other.members.iter().any(is_listed)
    };
    is_here && !replay.causes.iter().any(is_its_alert)
}
