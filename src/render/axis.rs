//! Maps values onto the pixels of an SVG drawing.

use super::numbers::amount;

/// An axis is cut into at most this many steps, so that its labels have room.
const MOST_STEPS: u8 = 5;

/// A sparkline's view box is 100 by 24, less a margin for the width of its stroke.
const SPARKLINE_WIDTH: usize = 100;
const SPARKLINE_HEIGHT: Pixels = Pixels {
    from: 22.0,
    to: 2.0,
};
/// More points than one for every second pixel would not show.
const MOST_SPARKLINE_POINTS: usize = 50;
/// A sparkline spans at least 30% of its level, so that usual noise looks flat.
const LEAST_SPARKLINE_SPAN: f64 = 0.3;

/// Where an axis' lowest and highest values are drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pixels {
    pub from: f64,
    pub to: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    low: f64,
    high: f64,
    pixels: Pixels,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tick {
    pub at: f64,
    pub label: String,
}

impl Axis {
    /// An axis that holds the values. It spans at least `least_span` of their size, so that a
    /// steady series is drawn as one.
    pub fn new(values: impl IntoIterator<Item = f64>, least_span: f64, pixels: Pixels) -> Self {
        let values = Vec::from_iter(values);
        let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = values.iter().copied().reduce(f64::max).unwrap_or(0.0);

        let middle = (low + high) / 2.0;
        let span = (high - low).max(least_span * middle.abs());
        let reach = if span > 0.0 { span / 2.0 } else { 1.0 };

        Self {
            low: middle - reach,
            high: middle + reach,
            pixels,
        }
    }

    /// A value's coordinate, to a tenth of a pixel. One that is off the axis lies at its end.
    pub fn at(&self, value: f64) -> f64 {
        let Pixels { from, to } = self.pixels;
        let share = (value - self.low) / (self.high - self.low);
        let pixel = from + share.clamp(0.0, 1.0) * (to - from);

        (10.0 * pixel).round() / 10.0
    }

    /// The same axis in another unit, whose round values are others.
    pub fn times(self, factor: f64) -> Self {
        Self {
            low: self.low * factor,
            high: self.high * factor,
            ..self
        }
    }

    /// A few round values along the axis.
    pub fn ticks(&self) -> Vec<Tick> {
        let step = round_step((self.high - self.low) / f64::from(MOST_STEPS));
        let first = (self.low / step).ceil();

        (0..=MOST_STEPS)
            .map(|index| (first + f64::from(index)) * step)
            .filter(|&value| value <= self.high)
            .map(|value| Tick {
                at: self.at(value),
                label: tick_label(value),
            })
            .collect()
    }
}

/// The least of 1, 2 and 5 times a power of ten that is no less than `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);

    let fitting = steps.into_iter().find(|&step| step >= rough);
    fitting.unwrap_or(10.0 * power)
}

/// A round value needs no zeros at the end of its decimals.
fn tick_label(value: f64) -> String {
    let label = amount(value);
    if !label.contains('.') || label.contains('e') {
        return label;
    }
    label.trim_end_matches('0').trim_end_matches('.').into()
}

/// The points of a polyline, from evenly spaced values that end with the last.
pub fn sparkline(values: &[f64]) -> String {
    let stride = values.len().div_ceil(MOST_SPARKLINE_POINTS).max(1);
    let mut shown: Vec<f64> = values.iter().copied().rev().step_by(stride).collect();
    shown.reverse();

    let gaps = shown.len().saturating_sub(1).max(1);
    let height = Axis::new(shown.clone(), LEAST_SPARKLINE_SPAN, SPARKLINE_HEIGHT);

    let points = shown.iter().enumerate().map(|(index, &value)| {
        let x = SPARKLINE_WIDTH * index / gaps;
        let y = height.at(value) as i32;
        format!("{x},{y} ")
    });
    points.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HUNDRED: Pixels = Pixels {
        from: 0.0,
        to: 100.0,
    };

    #[test]
    fn values_lie_between_the_ends_and_equal_ones_in_the_middle() {
        let axis = Axis::new([10.0, 40.0], 0.0, HUNDRED);
        let pixels = [10.0, 20.0, 99.0].map(|value| axis.at(value));
        assert_eq!(pixels, [0.0, 33.3, 100.0]);

        assert_eq!(Axis::new([7.0, 7.0], 0.0, HUNDRED).at(7.0), 50.0);
        assert_eq!(Axis::new([], 0.1, HUNDRED).at(0.0), 50.0);
        assert_eq!(Axis::new([99.0, 101.0], 0.1, HUNDRED).at(101.0), 60.0);
    }

    #[test]
    fn ticks_are_round() {
        let labels = |low, high| {
            let ticks = Axis::new([low, high], 0.0, HUNDRED).ticks();
            Vec::from_iter(ticks.into_iter().map(|tick| tick.label))
        };

        assert_eq!(labels(0.9, 2.6), ["1", "1.5", "2", "2.5"]);
        assert_eq!(labels(90.0, 420.0), ["100", "200", "300", "400"]);
    }

    #[test]
    fn ticks_are_round_in_the_unit_that_is_shown() {
        let seconds = Axis::new([3600.0, 18000.0], 0.0, HUNDRED);
        let second_hour = &seconds.times(1.0 / 3600.0).ticks()[1];

        assert_eq!(second_hour.label, "2");
        assert_eq!(second_hour.at, seconds.at(7200.0));
    }

    #[test]
    fn a_sparkline_is_short_and_ends_with_the_last_value() {
        let mut values = vec![1.0; 999];
        values.push(2.0);
        let line = sparkline(&values);

        assert_eq!(line.split_whitespace().count(), 50);
        assert!(line.starts_with("0,22 ") && line.ends_with(" 100,2 "));
        assert_eq!(sparkline(&[]), "");
    }
}
