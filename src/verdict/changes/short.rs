//! Levels of a few runs, which ranks can't show. Each is set against the noise beside it.

use itertools::Itertools;

use super::cusum::MIN_RUNS;
use super::leap::{LEAST_LEAP, leap};
use super::levels::residuals;
use super::offset::Offset;
use super::ticks::Ticks;
use crate::verdict::stats::median;

/// The runs of a step that has only just happened. One alone could be any outlier.
pub const LATE_RUNS: usize = 2;
/// Two runs are one level if the nearer has come this share of the other's way. Tuned.
const AGREEMENT: f64 = 0.25;
/// A late step is worth a closer look from this many times the usual move between two runs. That is
/// about a third of what it takes to be a step.
const USUAL_MOVES: f64 = 2.0;
/// Ranks show a plain level that is longer than this.
const MOST_SHORT_RUNS: usize = 9;

/// Fewer runs than this can't tell their noise from an outlier.
const FEWEST_NOISE_RUNS: usize = 5;
/// A last level that is shorter than this borrows the noise of the levels before it. Tuned.
const ENOUGH_NOISE_RUNS: usize = 20;
/// Runs further off than this say little about the noise here.
const MOST_NOISE_RUNS: usize = 100;

pub struct ShortLevels<'a> {
    pub least_step: f64,
    pub ticks: &'a Ticks<'a>,
}

impl ShortLevels<'_> {
    /// A quick look at the last few runs, which saves finding the earlier levels in vain.
    pub fn may_end_in_step(&self, values: &[f64]) -> bool {
        if values.len() < FEWEST_NOISE_RUNS + LATE_RUNS {
            return false;
        }

        let (earlier, late) = values.split_at(values.len() - LATE_RUNS);
        let centre = median(&earlier[earlier.len() - MIN_RUNS..]);
        let offset = Offset::of(&less(late, centre));

        let recent = earlier.iter().rev().take(ENOUGH_NOISE_RUNS);
        let moves: Vec<f64> = recent.tuple_windows().map(|(a, b)| (a - b).abs()).collect();
        offset.nearest > USUAL_MOVES * median(&moves)
    }

    /// Whether the last [`LATE_RUNS`] are a new level, given the edges of the runs before them.
    pub fn ends_in_step(&self, values: &[f64], earlier_edges: &[usize]) -> bool {
        let (earlier, late) = values.split_at(values.len() - LATE_RUNS);
        let level = &earlier[earlier_edges[earlier_edges.len() - 2]..];
        let offset = Offset::of(&less(late, median(level)));

        let noise_runs = level.len().clamp(ENOUGH_NOISE_RUNS, MOST_NOISE_RUNS);
        let residuals = residuals(earlier, earlier_edges);
        let noise: Vec<f64> = residuals.into_iter().rev().take(noise_runs).collect();

        offset.nearest > self.least_step
            && offset.nearest > AGREEMENT * offset.furthest
            && self.is_step(&offset, &noise)
    }

    /// Splits off the short levels at either end of each level.
    pub fn add(&self, values: &[f64], edges: &mut Vec<usize>) {
        let mut open_parts: Vec<(usize, usize)> = edges.iter().copied().tuple_windows().collect();

        while let Some((start, end)) = open_parts.pop() {
            if let Some(at) = self.split(&values[start..end]) {
                edges.push(start + at);
                open_parts.extend([(start, start + at), (start + at, end)]);
            }
        }
        edges.sort_unstable();
    }

    fn split(&self, level: &[f64]) -> Option<usize> {
        let reach = level.len().min(MOST_SHORT_RUNS + MOST_NOISE_RUNS);
        let from_end: Vec<f64> = level.iter().rev().take(reach).copied().collect();

        let near_end = self.leading(&from_end).map(|runs| level.len() - runs);
        near_end
            .or_else(|| self.leading(&level[..reach]))
            .or_else(|| self.leap_within(level))
    }

    /// A short level that has just been split off may itself be two.
    fn leap_within(&self, level: &[f64]) -> Option<usize> {
        if !(2 * MIN_RUNS..=MOST_SHORT_RUNS).contains(&level.len()) {
            return None;
        }

        let at = leap(level)?;
        let step = (median(&level[..at]) - median(&level[at..])).abs();
        (step > self.least_step / LEAST_LEAP && !self.ticks.include(step)).then_some(at)
    }

    /// The length of the short level that these values start with.
    fn leading(&self, values: &[f64]) -> Option<usize> {
        let spare_runs = values.len().checked_sub(FEWEST_NOISE_RUNS)?;
        let longest = MOST_SHORT_RUNS.min(values.len() / 2).min(spare_runs);
        let distances = less(values, median(&values[longest..]));

        (MIN_RUNS..=longest).find(|&runs| {
            let (short, noise) = distances.split_at(runs);
            let offset = Offset::of(short);
            offset.nearest > self.least_step / LEAST_LEAP && self.is_step(&offset, noise)
        })
    }

    /// The noise starts with the run next to the short level.
    fn is_step(&self, offset: &Offset, noise: &[f64]) -> bool {
        offset.follows(noise[0]) && offset.exceeds(noise) && !self.ticks.include(offset.nearest)
    }
}

fn less(values: &[f64], centre: f64) -> Vec<f64> {
    values.iter().map(|value| value - centre).collect()
}
