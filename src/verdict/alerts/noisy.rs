//! Finds the steps of a noisy series, and weighs a fresh one again each night.

use super::levels::{LAST_NIGHTS, Levels};
use super::ruler::FIRST_NIGHTS;
use super::shift::{FEWEST_SURE_NIGHTS, LEVEL_NIGHTS, Shift, Tails};
use super::step::{End, Kind, Phase, Step};
use crate::verdict::stats::mean;

/// Tuned: the z-scores at which one night, and several, are worth an A/B run.
const SUSPECT_ONE_NIGHT: f64 = 2.6;
const SUSPECT: f64 = 2.2;
/// A suspect's own level is barely known, so a further step must be this plain. So must the
/// suspect have been, or the two are one step.
pub const PLAIN: f64 = 4.0;
/// Tuned: a suspect is dropped under this z-score, or under this share of the tolerance. Both are
/// well under what raises it, so that it doesn't come and go.
const FADED: f64 = 1.2;
const FADED_PER_TOLERANCE: f64 = 0.6;
/// A step is surely on one side of the tolerance once it is this many standard errors from it.
const CLEAR_OF_TOLERANCE: f64 = 1.5;
/// After a whole level's nights no more can be learnt, and a suspect needs only this z-score.
const SURE_AT_LAST: f64 = 3.5;
/// A small move is followed once it is this many times the error that the jitter gives it.
const NUDGE: f64 = 4.0;
/// Plain means that are fewer errors apart are not worth the robust estimate, which is slow.
const WORTH_A_LOOK: f64 = 1.8;
/// A move that can't be a suspect counts only once it is sure, so it must be this many apart.
const NEARLY_SURE: f64 = 3.5;
/// By its plain mean, a rise that could be a suspect has at least this share of the tolerance.
const NEAR_THE_TOLERANCE: f64 = 0.5;

/// Looks at the latest night. `standing` are the series' steps of level, oldest first.
pub fn follow(levels: &mut Levels, standing: &mut [&mut Step]) -> Option<Step> {
    if levels.seen() <= FIRST_NIGHTS {
        return None;
    }

    let is_weighed =
        |step: &&mut &mut Step| step.phase == Phase::Fresh && step.new.start == levels.last_start();
    let Some(suspect) = standing.last_mut().filter(is_weighed) else {
        return look_for_step(levels);
    };

    let further = strongest(levels, &glances(levels), 1.0).filter(|it| is_striking(levels, it));
    match further.filter(|shift| shift.z(&levels.noise) >= PLAIN) {
        Some(further) => Some(raise_above(levels, suspect, further)),
        None => {
            weigh_again(levels, suspect);
            None
        }
    }
}

fn look_for_step(levels: &mut Levels) -> Option<Step> {
    let glances = glances(levels);
    let rise = strongest(levels, &glances, 1.0);
    if let Some(rise) = rise.as_ref().filter(|rise| is_striking(levels, rise)) {
        return Some(raise(levels, rise));
    }

    let harmless = rise.filter(|rise| is_under_tolerance(levels, rise));
    if let Some(shift) = harmless
        .into_iter()
        .chain(strongest(levels, &glances, -1.0))
        .find(|it| levels.is_sure(it) || is_a_nudge(levels, it))
    {
        move_quietly(levels, &shift);
    }
    None
}

/// The clearest shift of the current level in a direction: 1 for the worse, or −1.
fn strongest(levels: &Levels, glances: &[Glance], direction: f64) -> Option<Shift> {
    let current = levels.current();

    let strength = |shift: &Shift| direction * shift.size / shift.error(&levels.noise);
    let shifts = glances
        .iter()
        .filter(|glance| direction * glance.size > 0.0)
        .map(|glance| levels.shift(glance.at, current.clone()))
        .filter(|shift| strength(shift) >= WORTH_A_LOOK);
    let best = shifts.max_by(|a, b| strength(a).total_cmp(&strength(b)))?;

    Some(levels.placed(&best, current.start)).filter(|shift| direction * shift.size > 0.0)
}

/// The plain mean of the nights since `at`, less the level before them.
struct Glance {
    at: usize,
    size: f64,
}

/// Those that are worth the robust estimate. On most nights there is none.
fn glances(levels: &Levels) -> Vec<Glance> {
    let current = levels.current();
    let deviation = levels.noise.jitter.min(levels.noise.spread);
    let margin = levels.ruler.margin(levels.values[current.start]);

    let mut found = Vec::new();
    for &nights in LAST_NIGHTS.iter().filter(|&&it| it < current.len()) {
        let at = current.end - nights;
        let size = mean(&levels.values[at..]) - levels.centre_before(at);

        let could_be_suspect = size >= NEAR_THE_TOLERANCE * margin;
        let needed = if could_be_suspect {
            WORTH_A_LOOK
        } else {
            NEARLY_SURE
        };
        if size.abs() * (nights as f64).sqrt() >= needed * deviation {
            found.push(Glance { at, size });
        }
    }
    found
}

fn is_striking(levels: &Levels, rise: &Shift) -> bool {
    let needed = match rise.new.len() {
        1 => SUSPECT_ONE_NIGHT,
        _ => SUSPECT,
    };

    rise.size > levels.ruler.margin(rise.before)
        && rise.z(&levels.noise) >= needed
        && !rise.is_over(&levels.values, &levels.noise)
}

fn is_under_tolerance(levels: &Levels, rise: &Shift) -> bool {
    rise.size + CLEAR_OF_TOLERANCE * rise.error(&levels.noise) < levels.ruler.margin(rise.before)
}

fn is_small(levels: &Levels, shift: &Shift) -> bool {
    shift.size.abs() < FADED_PER_TOLERANCE * levels.ruler.margin(shift.before)
}

/// Following these keeps a steady series' drift from adding up to a step.
fn is_a_nudge(levels: &Levels, shift: &Shift) -> bool {
    let [old, new] = shift.nights();
    let error = levels.noise.jitter * (1.0 / old as f64 + 1.0 / new as f64).sqrt();

    new >= FEWEST_SURE_NIGHTS && is_small(levels, shift) && shift.size.abs() >= NUDGE * error
}

fn move_quietly(levels: &mut Levels, shift: &Shift) {
    if is_small(levels, shift) {
        levels.nudge_at(shift.new.start);
    } else {
        levels.start_at(shift.new.start);
    }
}

fn raise(levels: &mut Levels, rise: &Shift) -> Step {
    let span = levels.span_before(rise.new.start);
    let mut step = Step::between(span, Kind::Level, rise.old.clone(), rise.before);

    place(levels, &mut step, rise);
    step
}

/// A step on top of a suspect.
fn raise_above(levels: &mut Levels, suspect: &mut Step, further: Shift) -> Step {
    let from = suspect.old.start;
    let alone = levels.shift(suspect.new.start, from..further.new.start);
    if suspect.proven.is_some() || alone.z(&levels.noise) >= PLAIN {
        return raise(levels, &further);
    }

    drop_suspect(levels, suspect, End::Passed);
    let whole = levels.shift(further.new.start, from..further.new.end);
    raise(levels, &whole)
}

fn place(levels: &mut Levels, step: &mut Step, rise: &Shift) {
    levels.start_at(rise.new.start);

    step.old = rise.old.clone();
    step.new = rise.new.clone();
    step.before = rise.before;
    step.odds = levels.odds(rise, Tails::USUAL);
    step.is_striking = is_striking(levels, rise);

    let likely = step.odds.likely();
    step.possible = levels.odds(rise, Tails::BOTH_HEAVY).possible();
    step.possible.good = step.possible.good.min(likely.good);
    step.possible.bad = step.possible.bad.max(likely.bad);
}

fn weigh_again(levels: &mut Levels, suspect: &mut Step) {
    let as_it_was = levels.shift(suspect.new.start, suspect.old.start..levels.seen());
    if suspect.proven.is_some() {
        if is_held(levels, &as_it_was) || as_it_was.new.len() >= LEVEL_NIGHTS {
            suspect.phase = Phase::Held;
        }
        return;
    }
    if as_it_was.size <= 0.0 {
        return drop_suspect(levels, suspect, End::Passed);
    }

    let rise = levels.placed(&as_it_was, suspect.old.start);
    let has_faded = rise.z(&levels.noise) < FADED || is_small(levels, &rise);
    if has_faded || rise.is_over(&levels.values, &levels.noise) {
        return drop_suspect(levels, suspect, End::Passed);
    }
    if is_under_tolerance(levels, &rise) {
        return drop_suspect(levels, suspect, End::UnderTolerance);
    }

    if rise.new.start != suspect.new.start {
        levels.forget_start(suspect.new.start);
    }
    place(levels, suspect, &rise);

    if is_held(levels, &rise) {
        suspect.phase = Phase::Held;
    } else if is_whole_level(levels, &rise) {
        // The new level stays the one that later nights are set against.
        suspect.phase = Phase::Ended(End::Unclear);
    }
}

fn is_held(levels: &Levels, rise: &Shift) -> bool {
    let Levels { values, noise, .. } = levels;
    let excess = rise.size - levels.ruler.margin(rise.before);

    let is_sure = if is_whole_level(levels, rise) {
        excess > 0.0 && rise.z(noise) >= SURE_AT_LAST
    } else {
        excess > CLEAR_OF_TOLERANCE * rise.error(noise) && levels.is_sure(rise)
    };
    is_sure && rise.is_abrupt(values, noise)
}

fn is_whole_level(levels: &Levels, rise: &Shift) -> bool {
    levels.turns(rise.new.clone()) >= LEVEL_NIGHTS
}

fn drop_suspect(levels: &mut Levels, suspect: &mut Step, end: End) {
    levels.forget_start(suspect.new.start);
    suspect.phase = Phase::Ended(end);
}
