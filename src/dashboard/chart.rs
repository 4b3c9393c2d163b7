//! Geometry for SVG charts.

use crate::render::amount;

/// Maps values onto a stretch of pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
}

impl Axis {
    /// It spans at least `least` of the values' size, so that a steady series is drawn as one.
    pub fn new(values: impl Iterator<Item = f64>, least: f64, pixels: [f64; 2]) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let (middle, span) = if low > high {
            (0.0, 0.0)
        } else {
            ((low + high) / 2.0, high - low)
        };
        let reach = Some(span.max(least * middle.abs()) / 2.0)
            .filter(|&reach| reach > 0.0)
            .unwrap_or(1.0);
        Self {
            values: [middle - reach, middle + reach],
            pixels,
        }
    }

    /// To a tenth of a pixel.
    pub fn at(&self, value: f64) -> f64 {
        let share = (value - self.values[0]) / (self.values[1] - self.values[0]);
        (10.0 * (self.pixels[0] + share.clamp(0.0, 1.0) * (self.pixels[1] - self.pixels[0])))
            .round()
            / 10.0
    }

    /// A few round values, each with its place and label.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let rough = (self.values[1] - self.values[0]) / 5.0;
        let unit = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|n| n * unit)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * unit);
        let values = (0..6)
            .map(|n| ((self.values[0] / step).ceil() + f64::from(n)) * step)
            .filter(|&value| value <= self.values[1]);
        let label = |text: String| {
            if text.contains('.') && !text.contains('e') {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text
            }
        };
        values
            .map(|value| (self.at(value), label(amount(value))))
            .collect()
    }
}

/// The points of a polyline in a box of 100 by 24, from at most 50 evenly spaced values that end with the last.
pub fn sparkline(values: &[f64]) -> String {
    let mut shown: Vec<f64> = values
        .iter()
        .rev()
        .step_by(values.len().div_ceil(50).max(1))
        .copied()
        .collect();
    shown.reverse();
    let y = Axis::new(shown.iter().copied(), 0.3, [22.0, 2.0]);
    let x = |index: usize| 100 * index / shown.len().saturating_sub(1).max(1);
    shown
        .iter()
        .enumerate()
        .map(|(index, &value)| format!("{},{} ", x(index), y.at(value) as i32))
        .collect()
}
