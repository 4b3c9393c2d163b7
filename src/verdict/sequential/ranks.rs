//! Kornbrot's rank difference test, with normal scores.
//!
//! All runs of both sides are ranked together, so that a few very slow ones count for little. Then
//! each round's two scores are subtracted, so that drift cancels. The sides ran in random order. If
//! they don't differ, each difference is therefore as likely to have the other sign, whatever the
//! noise is like.

use crate::verdict::stats::{normal_quantile, ranks};

/// Each halves the stretch in which a shift is known to lie: 20 leave a millionth of it.
const HALVINGS: usize = 20;
/// Scaled values that are closer differ only by the rounding of arithmetic.
const SAME: f64 = 1e-9;

pub struct RankedPairs<'a> {
    /// The base and the head of each round, scaled. There is at least one.
    pairs: &'a [[f64; 2]],
    /// The normal score of each rank and half rank, since ties share theirs.
    scores: Vec<f64>,
    /// The least and the most that a head's run lies above a base's.
    reach: [f64; 2],
}

impl<'a> RankedPairs<'a> {
    pub fn new(pairs: &'a [[f64; 2]]) -> Self {
        let places = 2 * (2 * pairs.len() + 1);
        let score = |place: usize| normal_quantile(place as f64 / places as f64);

        let side = |side: usize| pairs.iter().map(move |pair| pair[side]);
        let lowest = |of| side(of).fold(f64::INFINITY, f64::min);
        let highest = |of| side(of).fold(f64::NEG_INFINITY, f64::max);

        Self {
            pairs,
            scores: (0..places).map(score).collect(),
            reach: [lowest(1) - highest(0), highest(1) - lowest(0)],
        }
    }

    /// How surely the head lies more than `shift` above the base, as a z-score.
    pub fn z(&self, shift: f64) -> f64 {
        let aligned = self
            .pairs
            .iter()
            .flat_map(|&[base, head]| [base, head - shift]);
        let ranks = ranks(&aligned.collect::<Vec<_>>());

        let score = |rank: f64| self.scores[(2.0 * rank) as usize];
        let differences = ranks
            .chunks(2)
            .map(|round| score(round[1]) - score(round[0]));
        let sum: f64 = differences.clone().sum();
        let squares: f64 = differences.map(|difference| difference.powi(2)).sum();

        if squares == 0.0 {
            0.0
        } else {
            sum / squares.sqrt()
        }
    }

    /// The shift at which the sides are most alike: Hodges and Lehmann's estimate.
    pub fn step(&self) -> f64 {
        // The z-score can be 0 over a whole stretch, and then its middle is meant.
        f64::midpoint(self.shift_at(SAME), self.shift_at(-SAME))
    }

    /// The shifts that lie within `z` either way. None while the rounds can rule out no shift.
    pub fn interval(&self, z: f64) -> Option<[f64; 2]> {
        let [least, most] = self.reach;
        let is_bounded = self.z(least - SAME) > z && self.z(most + SAME) < -z;

        is_bounded.then(|| [self.shift_at(z), self.shift_at(-z)])
    }

    /// By bisection, since the z-score falls as the shift grows.
    fn shift_at(&self, z: f64) -> f64 {
        let [mut low, mut high] = self.reach;

        for _ in 0..HALVINGS {
            let middle = f64::midpoint(low, high);
            if self.z(middle) > z {
                low = middle;
            } else {
                high = middle;
            }
        }
        f64::midpoint(low, high)
    }
}
