//! A long stretch is judged by a sample of its runs, so that no one decision takes long.

/// Enough runs to show a step of a sixth of the noise.
pub const MOST_RUNS: usize = 1000;
/// The fractional part of the golden ratio. Times the squares, it falls in step with no cycle.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// At most [`MOST_RUNS`] of the values, in order: one from each of so many equal parts. Its place
/// in the part varies, or a weekly cycle could leave nothing but Sundays.
pub fn thinned(values: &[f64]) -> Vec<f64> {
    if values.len() <= MOST_RUNS {
        return values.to_vec();
    }

    let pick = |part: usize| {
        let start = unthinned(part, values.len());
        let length = unthinned(part + 1, values.len()) - start;
        let share = (part.pow(2) as f64 * GOLDEN).fract();
        values[start + (share * length as f64) as usize]
    };
    (0..MOST_RUNS).map(pick).collect()
}

/// Where a part starts, among more than [`MOST_RUNS`] runs.
pub fn unthinned(part: usize, runs: usize) -> usize {
    (part as u64 * runs as u64 / MOST_RUNS as u64) as usize
}
