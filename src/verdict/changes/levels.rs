//! What is left of a series without its levels.

use itertools::Itertools;

use crate::verdict::stats::median;

/// Each value less the median of its level.
pub fn residuals(values: &[f64], edges: &[usize]) -> Vec<f64> {
    let mut residuals = Vec::with_capacity(values.len());

    for (&start, &end) in edges.iter().tuple_windows() {
        let level = &values[start..end];
        let centre = median(level);
        residuals.extend(level.iter().map(|value| value - centre));
    }
    residuals
}
