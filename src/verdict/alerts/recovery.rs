//! Ends the steps of a noisy series once its level is back.

use super::levels::{LAST_NIGHTS, Levels};
use super::noise::{Caution, Noise};
use super::shift::{LEVEL_NIGHTS, centre};
use super::step::{End, Phase, Step};

/// One good night can be luck.
const FEWEST_NIGHTS: usize = 2;
/// A level is surely within the tolerance once it is this many standard errors inside it. Noise
/// around that line therefore closes nothing.
const SURELY_WITHIN: f64 = 2.0;
/// On a noisy series that would take weeks. This many nights within half the tolerance will do.
const NIGHTS_NEAR: usize = 4;
/// Tuned: the z-score that the fall itself needs, since it is looked for every night.
const SURE_FALL: f64 = 3.5;
/// An A/B run tells a step's size about as well as this many nights do.
const NIGHTS_PER_AB_RUN: usize = 10;
/// A fall is the revert of a step if their sizes are within this many standard errors.
const SAME_SIZE: f64 = 2.5;

/// The series' last nights, taken as a level.
struct Lately {
    from: usize,
    nights: usize,
    level: f64,
}

/// `standing` are the series' steps of level, oldest first.
pub fn recover(levels: &mut Levels, standing: &mut [&mut Step]) {
    // A plain suspect on top is dropped or made sure first.
    let Some(top) = standing.last() else {
        return;
    };
    if !top.is_sure() && top.new.start == levels.last_start() {
        return;
    }

    let since = levels.last_start();
    let available = levels.seen() - since;
    let counts = LAST_NIGHTS.into_iter().chain([LEVEL_NIGHTS]);
    for nights in counts.filter(|nights| (FEWEST_NIGHTS..=available).contains(nights)) {
        let from = levels.seen() - nights;
        let lately = Lately {
            from,
            nights,
            level: centre(&levels.values[from..], &levels.noise, Some(f64::INFINITY)),
        };

        if revert_one(levels, standing, &lately) || end_those_back(levels, standing, &lately) {
            return start_afresh(levels, from);
        }
    }
}

fn end_those_back(levels: &Levels, standing: &mut [&mut Step], lately: &Lately) -> bool {
    let mut has_ended = false;
    for step in standing.iter_mut().filter(|it| is_back(levels, it, lately)) {
        step.recover();
        has_ended = true;
    }
    has_ended
}

fn is_back(levels: &Levels, step: &Step, lately: &Lately) -> bool {
    let excess = lately.level - step.before;
    let margin = levels.ruler.margin(step.before);
    if margin > 0.0 && excess >= margin {
        return false;
    }

    // In a short series the fall itself would otherwise pass for most of the noise.
    let noise = &levels.noise_apart(lately.from);
    let error = noise.error([step.old.len(), lately.nights], Caution::Usual);

    // Where the tolerance comes to nothing, as for a level of 0, the noise stands in for it.
    let margin = if margin > 0.0 {
        margin
    } else {
        2.0 * SURELY_WITHIN * error
    };
    let is_within = excess + SURELY_WITHIN * error < margin;
    let is_near = lately.nights >= NIGHTS_NEAR && excess < margin / 2.0;

    (is_within || is_near)
        && (lately.nights >= LEVEL_NIGHTS || has_fallen(levels, noise, step, lately))
}

fn has_fallen(levels: &Levels, noise: &Noise, step: &Step, lately: &Lately) -> bool {
    let raised = &levels.values[step.new.start..step.new.end.min(lately.from).max(step.new.start)];
    if raised.is_empty() {
        return false;
    }

    let mut nights = raised.len();
    let mut level = centre(raised, noise, None);
    if let Some(size) = step.proven {
        nights += NIGHTS_PER_AB_RUN;
        level += (step.before + size - level) * NIGHTS_PER_AB_RUN as f64 / nights as f64;
    }

    let fall = level - lately.level;
    fall / noise.error([nights, lately.nights], Caution::Usual) >= SURE_FALL
}

/// Where steps lie on top of each other, the level alone would always end the last. So a fall of
/// just the size of an earlier one, and of no other, ends that one.
fn revert_one(levels: &Levels, standing: &mut [&mut Step], lately: &Lately) -> bool {
    let [_, .., top] = &*standing else {
        return false;
    };
    if top.new.start != levels.last_start() || lately.from <= top.new.start {
        return false;
    }

    let noise = &levels.noise;
    let shift = levels.shift(lately.from, top.new.start..levels.seen());
    let fall = shift.before - lately.level;
    let size = |step: &Step| {
        let nights = step.new.start..step.new.end.min(lately.from);
        levels
            .shift(step.new.start, step.old.start..nights.end)
            .size
    };
    let slack = |step: &Step| {
        let of_size = noise.error([step.old.len(), step.new.len()], Caution::Usual);
        SAME_SIZE * of_size.hypot(shift.error(noise))
    };

    // With more noise, any partial recovery would pass for a revert.
    let margin = levels.ruler.margin(shift.before);
    if fall < margin / 2.0 {
        return false;
    }
    let mut alike =
        (0..standing.len()).filter(|&it| (size(standing[it]) - fall).abs() <= slack(standing[it]));
    let (Some(reverted), None) = (alike.next(), alike.next()) else {
        return false;
    };
    let is_earlier = reverted + 1 < standing.len() && standing[reverted].is_sure();
    if !is_earlier || slack(standing[reverted]) > margin * 0.75 {
        return false;
    }

    standing[reverted].phase = Phase::Ended(End::Reverted);
    for later in &mut standing[reverted + 1..] {
        later.before -= fall;
    }
    true
}

/// The nights since the fall are the level from now on, so that a new rise is a new step.
fn start_afresh(levels: &mut Levels, from: usize) {
    let since = levels.last_start();
    if from > since {
        let fall = levels.shift(from, since..levels.seen());
        levels.start_at(levels.placed(&fall, since).new.start);
    }
}
