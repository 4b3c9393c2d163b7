//! Plain statistics on slices. Each is tested against SciPy.

use statrs::function::beta::{checked_beta_reg, inv_beta_reg};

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

/// Of sorted values, with linear interpolation.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else {
        return 0.0;
    };
    let place = share * last as f64;
    let below = place as usize;
    sorted[below] + (sorted[(below + 1).min(last)] - sorted[below]) * place.fract()
}

pub fn median(values: &[f64]) -> f64 {
    quantile(&sorted(values), 0.5)
}

/// Each value with its place in the input.
fn ascending(values: &[f64]) -> Vec<(f64, usize)> {
    let mut order: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    order
}

/// From 1. Equal values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let order = ascending(values);
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for ties in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (ties.len() as f64 + 1.0) / 2.0;
        ties.iter().for_each(|tie| ranks[tie.1] = rank);
        below += ties.len();
    }
    ranks
}

/// With mean 0 and a mean square of 1; all 0 where the values are all equal.
pub fn standardized(mut values: Vec<f64>) -> Vec<f64> {
    let (centre, spread) = (
        mean(&values),
        (squares(&values) / values.len() as f64).sqrt(),
    );
    values.iter_mut().for_each(|value| {
        *value = if spread > 1e-9 {
            (*value - centre) / spread
        } else {
            0.0
        }
    });
    values
}

/// How much each run resembles the one before, on ranks so that outliers don't decide.
pub fn autocorrelation(values: &[f64]) -> f64 {
    let scores = standardized(ranks(values));
    scores.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / values.len().max(1) as f64
}

/// By how much such a resemblance widens the error of a mean.
pub fn widening(autocorrelation: f64) -> f64 {
    let rho = autocorrelation.clamp(0.0, 0.9);
    ((1.0 + rho) / (1.0 - rho)).sqrt()
}

/// Beyond this, Student's distribution is the normal one for every purpose here.
const MOST_FREEDOM: f64 = 1e6;

/// The two-sided p-value of a t statistic.
pub fn t_test(t: f64, freedom: f64) -> f64 {
    let freedom = freedom.clamp(0.0, MOST_FREEDOM);
    checked_beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t)).unwrap_or(1.0)
}

/// For a share above a half.
pub fn t_quantile(share: f64, freedom: f64) -> f64 {
    let freedom = freedom.clamp(0.0, MOST_FREEDOM);
    let place = (freedom > 0.0).then(|| inv_beta_reg(freedom / 2.0, 0.5, 2.0 * (1.0 - share)));
    place.map_or(f64::MAX, |place| (freedom * (1.0 - place) / place).sqrt())
}

/// Benjamini and Hochberg's adjusted p-values: the lowest false discovery rate at which each is a discovery.
pub fn adjusted(p_values: &[f64]) -> Vec<f64> {
    let order = ascending(p_values);
    let (mut adjusted, mut least) = (vec![1.0; p_values.len()], 1.0f64);
    for (rank, &(p, index)) in order.iter().enumerate().rev() {
        least = least.min(p * p_values.len() as f64 / (rank + 1) as f64);
        adjusted[index] = least;
    }
    adjusted
}
