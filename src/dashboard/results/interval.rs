//! The small drawing of a change's interval over its tolerance band.

use crate::render::{Axis, Pixels};
use crate::verdict::Judged;

/// The view box is 160 by 16, less a margin for the strokes at its ends.
const WIDTH: Pixels = Pixels {
    from: 4.0,
    to: 156.0,
};
/// The axis ends at ±100%, so that one wild series doesn't squash all the others.
const MOST_REACH: f64 = 1.0;

/// Three SVG paths.
#[derive(Debug, Clone, PartialEq)]
pub struct IntervalBar {
    pub tolerance: String,
    pub zero: String,
    /// The interval, with a tick at the change.
    pub range: String,
}

/// One axis for all the bars of a comparison, with no change in its middle.
pub fn shared_axis(all: &[Judged]) -> Axis {
    let mut reach: f64 = 0.0;
    for series in all {
        let [low, high] = series.interval.unwrap_or_default();
        for end in [low, high, series.tolerance] {
            reach = reach.max(end.abs());
        }
    }

    let reach = reach.min(MOST_REACH);
    Axis::new([-reach, reach], 0.0, WIDTH)
}

impl IntervalBar {
    pub fn of(series: &Judged, axis: Axis) -> Option<Self> {
        let [low, high] = series.interval?.map(|end| axis.at(end));
        let change = axis.at(series.change?);
        let left = axis.at(-series.tolerance);
        let right = axis.at(series.tolerance);

        Some(Self {
            tolerance: format!("M{left} 0H{right}V16H{left}Z"),
            zero: format!("M{} 0V16", axis.at(0.0)),
            range: format!("M{low} 8H{high}M{change} 3V13"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::ab_runs::ab_verdicts;
    use crate::dashboard::results::example::RESULTS;

    #[test]
    fn a_bar_is_drawn_on_the_axis_of_the_widest_interval() {
        let verdicts = ab_verdicts(&RESULTS, "").unwrap();
        let comparison = verdicts.comparison;
        let mut series = Judged {
            change: Some(0.25),
            interval: Some([0.0, 0.5]),
            tolerance: 0.125,
            ..comparison.series[0].clone()
        };
        let axis = shared_axis(&[series.clone()]);

        let bar = IntervalBar::of(&series, axis).unwrap();
        assert_eq!(bar.tolerance, "M61 0H99V16H61Z");
        assert_eq!(bar.zero, "M80 0V16");
        assert_eq!(bar.range, "M80 8H156M118 3V13");

        series.interval = None;
        assert_eq!(IntervalBar::of(&series, axis), None);
    }
}
