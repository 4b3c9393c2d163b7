//! Backward elimination: drops the weakest split until each stands out between its neighbours.

use std::collections::BTreeSet;

use itertools::chain;

use super::cusum::Cusum;
use super::leap::{LEAST_LEAP, leap};
use super::thin::thinned;
use super::ticks::Ticks;
use crate::verdict::stats::{autocorrelation, median, widening};

/// The standard errors for a split to stay. Tuned, so that about 2% of flat series keep one.
const KEEP_BAR: f64 = 3.35;
/// Bursts of noise are short, so the evidence of a level of this many runs counts half. Tuned.
const BURST_RUNS: f64 = 5.0;
/// The share of the measured autocorrelation that raises the bar. [`BURST_RUNS`] covers the rest.
/// Tuned.
const RESEMBLANCE: f64 = 0.75;

/// A split between its neighbours, which are indices of the edges. The weakest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of a number that is never negative, which sort as the number does.
    strength: u64,
    /// Of both levels. Among equals the shortest are joined first. Otherwise one level would
    /// swallow a slow rise piece by piece, and be weighed anew for each.
    runs: usize,
    edge: usize,
    previous: usize,
    next: usize,
}

pub fn prune(
    values: &[f64],
    edges: &mut Vec<usize>,
    residuals: &[f64],
    least_step: f64,
    ticks: &Ticks,
) {
    let bar = KEEP_BAR * widening(RESEMBLANCE * autocorrelation(residuals));
    let weigh = |previous: usize, edge: usize, next: usize| {
        let before = &values[edges[previous]..edges[edge]];
        let after = &values[edges[edge]..edges[next]];
        Candidate {
            strength: strength(before, after, least_step, ticks).to_bits(),
            runs: before.len() + after.len(),
            edge,
            previous,
            next,
        }
    };

    // The two ends are no splits, and a split that is dropped is none any longer.
    let inner = (1..edges.len() - 1).map(|edge| Some(weigh(edge - 1, edge, edge + 1)));
    let mut splits: Vec<Option<Candidate>> = chain!([None], inner, [None]).collect();
    let mut queue: BTreeSet<Candidate> = splits.iter().flatten().copied().collect();

    while let Some(weakest) = queue.pop_first().filter(|it| it.strength < bar.to_bits()) {
        let Candidate { previous, next, .. } = weakest;
        let earlier = splits[previous].map(|split| weigh(split.previous, previous, next));
        let later = splits[next].map(|split| weigh(previous, next, split.next));
        splits[weakest.edge] = None;

        for neighbour in earlier.into_iter().chain(later) {
            if let Some(outdated) = splits[neighbour.edge].replace(neighbour) {
                queue.remove(&outdated);
            }
            queue.insert(neighbour);
        }
    }

    let kept = splits.iter().flatten().map(|split| edges[split.edge]);
    *edges = chain!([0], kept, [values.len()]).collect();
}

fn strength(before: &[f64], after: &[f64], least_step: f64, ticks: &Ticks) -> f64 {
    let before = thinned(before);
    let after = thinned(after);
    let step = (median(&before) - median(&after)).abs();
    let both_levels = [before, after].concat();

    if step > least_step / LEAST_LEAP && leap(&both_levels).is_some() && !ticks.include(step) {
        return f64::MAX;
    }
    if step < least_step {
        return 0.0;
    }

    let weight = |shorter: f64| (shorter / (shorter + BURST_RUNS)).sqrt();
    Cusum::of(&both_levels).best_split(weight).strength
}
