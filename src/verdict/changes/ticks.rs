//! A coarse timer flips between neighbouring values. A few ties in a row then look free of noise.

use std::cell::OnceCell;

use itertools::Itertools;

/// So many jumps between the very same two values are flips. A step that is undone and made again
/// takes three, as does a step after an outlier.
const FLIPS: usize = 5;
/// In a series of up to this many runs, three jumps by one tick are flips too. Tuned.
const FEW_RUNS: usize = 24;
/// A timer that is finer than a hundredth of its value is not coarse.
const MOST_TICKS: f64 = 100.0;
/// How far rounding errors can take a number of ticks from a whole one.
const ROUNDING: f64 = 1e-4;

/// The jumps by which a series flips back and forth.
pub struct Ticks<'a> {
    values: &'a [f64],
    /// Most series are never asked, so these are worked out only when one is.
    sizes: OnceCell<Vec<f64>>,
}

impl<'a> Ticks<'a> {
    pub fn of(values: &'a [f64]) -> Self {
        Self {
            values,
            sizes: OnceCell::new(),
        }
    }

    pub fn include(&self, step: f64) -> bool {
        let sizes = self.sizes.get_or_init(|| sizes_of_flips(self.values));
        sizes.binary_search_by(|size| size.total_cmp(&step)).is_ok()
    }
}

/// Smallest first.
fn sizes_of_flips(values: &[f64]) -> Vec<f64> {
    let mut jumps: Vec<[f64; 2]> = values
        .iter()
        .tuple_windows()
        .filter(|(from, to)| from != to)
        .map(|(from, &to)| [from.min(to), from.max(to)])
        .collect();
    jumps.sort_unstable_by_key(|ends| ends.map(f64::to_bits));

    let mut sizes = Vec::new();
    for (times, [low, high]) in jumps.into_iter().dedup_with_count() {
        if are_flips(high - low, times, values.len()) {
            sizes.push(high - low);
        }
    }

    sizes.sort_unstable_by(f64::total_cmp);
    sizes
}

fn are_flips(size: f64, times: usize, runs: usize) -> bool {
    match times {
        FLIPS.. => true,
        4 => is_one_tick(size),
        3 => is_one_tick(size) && runs <= FEW_RUNS,
        _ => false,
    }
}

/// Whether this is the logarithm of 3/2, 4/3, 5/4 and so on, which holds in any unit.
fn is_one_tick(size: f64) -> bool {
    let ticks = size.exp_m1().recip();
    (2.0..=MOST_TICKS).contains(&ticks.round()) && (ticks - ticks.round()).abs() < ROUNDING
}
