//! A step that is plain to see. Ranks can't show one in a few runs, however large it is.

use super::cusum::MIN_RUNS;

/// A few runs understate their own range. So in a series of this many the gap must be twice the
/// range, and in a shorter one wider still. Tuned.
const FEW_RUNS: f64 = 12.0;
/// A leap is free of noise, so it is kept at a fifth of the least step.
pub const LEAST_LEAP: f64 = 5.0;

#[derive(Clone, Copy)]
struct Span {
    low: f64,
    high: f64,
}

impl Span {
    fn width(self) -> f64 {
        self.high - self.low
    }
}

/// The first split whose sides lie further apart than either is wide. There must be at least twice
/// [`MIN_RUNS`] values.
pub fn leap(values: &[f64]) -> Option<usize> {
    let runs = values.len();
    let from_start = growing_spans(values.iter());
    let from_end = growing_spans(values.iter().rev());
    let margin = 1.0 + FEW_RUNS / runs as f64;

    (MIN_RUNS..=runs - MIN_RUNS).find(|&at| {
        let before = from_start[at - 1];
        let after = from_end[runs - at - 1];
        let gap = (after.low - before.high).max(before.low - after.high);
        gap > before.width().max(after.width()) * margin
    })
}

/// The span of the first value, of the first two, and so on.
fn growing_spans<'a>(values: impl Iterator<Item = &'a f64>) -> Vec<Span> {
    let mut span = Span {
        low: f64::MAX,
        high: f64::MIN,
    };

    let widen = |&value: &f64| {
        span.low = span.low.min(value);
        span.high = span.high.max(value);
        span
    };
    values.map(widen).collect()
}
