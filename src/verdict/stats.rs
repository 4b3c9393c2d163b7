//! Textbook statistics on slices. `tests/scipy.rs` checks those that SciPy has too.

use std::f64::consts::SQRT_2;

use statrs::function::beta::{checked_beta_reg, inv_beta_reg};
use statrs::function::erf::{erfc, erfc_inv};

/// With more degrees of freedom, Student's distribution is the normal one for every purpose here.
const MOST_FREEDOM: f64 = 1e6;
/// A smaller spread is rounding error, as values here are ranks or logarithms.
const NO_SPREAD: f64 = 1e-9;
/// The widening grows without bound as the autocorrelation nears 1, and its estimate is rough.
const MOST_AUTOCORRELATION: f64 = 0.9;

/// 0 for no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The sum of squared distances from the mean.
pub fn squares(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum()
}

pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// A quantile of sorted values, with linear interpolation. 0 for no values.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else {
        return 0.0;
    };

    let place = share * last as f64;
    let below = sorted[place as usize];
    let above = sorted[last.min(place as usize + 1)];
    below + (above - below) * place.fract()
}

/// The same for values in any order, which is faster than sorting them.
pub fn quantile_among(mut values: Vec<f64>, share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else {
        return 0.0;
    };

    let place = share * last as f64;
    let (_, &mut below, later) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = later
        .iter()
        .copied()
        .min_by(f64::total_cmp)
        .unwrap_or(below);
    below + (above - below) * place.fract()
}

pub fn median(values: &[f64]) -> f64 {
    quantile_among(values.to_vec(), 0.5)
}

/// Each value with its index, smallest first.
fn ascending(values: &[f64]) -> Vec<(f64, usize)> {
    let mut order: Vec<_> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|(a, _), (b, _)| a.total_cmp(b));
    order
}

/// Ranks from 1. Equal values share the mean of theirs.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;

    for ties in ascending(values).chunk_by(|(a, _), (b, _)| a == b) {
        let rank = below as f64 + (ties.len() as f64 + 1.0) / 2.0;
        for &(_, index) in ties {
            ranks[index] = rank;
        }
        below += ties.len();
    }
    ranks
}

/// The values' z-scores, which are all 0 where the values are all equal.
pub fn standardized(mut values: Vec<f64>) -> Vec<f64> {
    let centre = mean(&values);
    let spread = (squares(&values) / values.len() as f64).sqrt();

    for value in &mut values {
        *value = if spread > NO_SPREAD {
            (*value - centre) / spread
        } else {
            0.0
        };
    }
    values
}

/// How much each run resembles the one before: the lag-1 autocorrelation of the ranks, so that
/// outliers don't decide.
pub fn autocorrelation(values: &[f64]) -> f64 {
    let scores = standardized(ranks(values));
    let products = scores.windows(2).map(|pair| pair[0] * pair[1]);

    products.sum::<f64>() / values.len().max(1) as f64
}

/// By how much an autocorrelation widens the error of a mean, in a first-order autoregression.
pub fn widening(autocorrelation: f64) -> f64 {
    let rho = autocorrelation.clamp(0.0, MOST_AUTOCORRELATION);
    ((1.0 + rho) / (1.0 - rho)).sqrt()
}

/// The two-sided p-value of a t statistic, by the regularized incomplete beta function.
pub fn t_test(t: f64, freedom: f64) -> f64 {
    let freedom = freedom.clamp(0.0, MOST_FREEDOM);
    checked_beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t)).unwrap_or(1.0)
}

/// A quantile of Student's distribution, for a share above a half.
pub fn t_quantile(share: f64, freedom: f64) -> f64 {
    if freedom <= 0.0 {
        return f64::MAX;
    }

    let freedom = freedom.min(MOST_FREEDOM);
    let beta = inv_beta_reg(freedom / 2.0, 0.5, 2.0 * (1.0 - share));
    (freedom * (1.0 - beta) / beta).sqrt()
}

/// The two-sided p-value of a z-score.
pub fn normal_test(z: f64) -> f64 {
    erfc(z.abs() / SQRT_2)
}

pub fn normal_quantile(share: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * share)
}

/// Benjamini and Hochberg's adjusted p-values: for each, the lowest false discovery rate at which
/// it is a discovery.
pub fn adjusted(p_values: &[f64]) -> Vec<f64> {
    let tests = p_values.len() as f64;
    let mut adjusted = vec![1.0; p_values.len()];
    let mut lowest = 1.0f64;

    for (rank, (p, index)) in ascending(p_values).into_iter().enumerate().rev() {
        lowest = lowest.min(p * tests / (rank + 1) as f64);
        adjusted[index] = lowest;
    }
    adjusted
}
