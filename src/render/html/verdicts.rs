//! Each series' interval against its tolerance. Where nothing was compared, the values themselves.

use itertools::Itertools;

use super::markup::Markup;
use super::names::{Names, joined};
use super::page::Chart;
use super::rows::{Row, gap, scale};
use super::shapes::{ACROSS, MIDDLE, WHOLE, dot, horizontal, label, rectangle, vertical};
use crate::record::ShownUnit;
use crate::render::axis::{Axis, Tick};
use crate::render::numbers::{interval, percent, quantity_in};
use crate::text::count;
use crate::verdict::{Comparison, Judged, Verdict};

/// A comparison has what matters most first, and its tables have every series.
const MOST_ROWS: usize = 60;
/// The axis ends at ±100%, so that one wild series doesn't squash all the others.
const MOST_REACH: f64 = 1.0;
/// It goes a little past the furthest end, so that only what is off the axis touches its edge.
const MARGIN: f64 = 1.1;
/// Where exact metrics have no tolerance and no change, the axis still needs a length.
const LEAST_REACH: f64 = 0.01;

pub fn verdict_charts(comparison: &Comparison) -> Vec<Chart> {
    let all = comparison.series.iter().collect_vec();
    if all.iter().any(|it| it.change.is_some()) {
        return vec![changes(&all)];
    }

    let is_new = |it: &&Judged| it.verdict == Verdict::New && it.head.is_some();
    let new = all.into_iter().filter(is_new).collect_vec();
    Vec::from_iter((!new.is_empty()).then(|| values(&new)))
}

fn changes(series: &[&Judged]) -> Chart {
    let (shown, left_out) = first_rows(series);
    let ruler = Ruler::of(shown);
    let ticks = ruler.ticks();

    let names = Names::of(shown.iter().map(|it| &it.key));
    let row = |series: &&Judged| Row {
        name: names.own(&series.key),
        finding: finding(series),
        tone: series.verdict.label(),
        shapes: ruler.shapes(series),
    };

    let mut parts = vec![scale(&names.shared(), &ticks)];
    parts.extend(shown.iter().map(|it| row(it).drawn(&ticks)));
    parts.extend(left_out);

    Chart {
        title: "Changes against the tolerance".into(),
        drawing: Markup::from_iter(parts),
        legend: "The dot is the change, the bar its interval, and the band the tolerance. \
            An arrow marks what goes on past the axis."
            .into(),
        folded: false,
    }
}

/// Those that get a row, and a remark if there are others.
fn first_rows<'a>(series: &'a [&'a Judged]) -> (&'a [&'a Judged], Option<Markup>) {
    let (shown, others) = series.split_at(series.len().min(MOST_ROWS));
    let remark = format!("and {}, in the tables", count(others.len(), "more series"));

    (shown, (!others.is_empty()).then(|| gap(&remark)))
}

/// One axis for all the changes, with no change in its middle.
struct Ruler {
    reach: f64,
    axis: Axis,
}

impl Ruler {
    fn of(series: &[&Judged]) -> Self {
        let ends = series.iter().flat_map(|it| {
            let [low, high] = ends_of(it);
            [low.abs(), high.abs(), it.tolerance]
        });
        let reach = MARGIN * ends.fold(LEAST_REACH, f64::max).min(MOST_REACH);

        Self {
            reach,
            axis: Axis::new([-reach, reach], 0.0, ACROSS),
        }
    }

    fn ticks(&self) -> Vec<Tick> {
        let with_sign = |Tick { at, label }| Tick {
            at,
            label: format!("{}{label}%", if at > MIDDLE { "+" } else { "" }),
        };
        let in_percent = self.axis.times(100.0).ticks();
        in_percent.into_iter().map(with_sign).collect()
    }

    /// None for a series that has no change, such as one that failed.
    fn shapes(&self, series: &Judged) -> Vec<Markup> {
        let Some(change) = series.change else {
            return Vec::new();
        };
        let at = |change: f64| self.axis.at(change);
        let [low, high] = ends_of(series);
        let tolerance = [-series.tolerance, series.tolerance];

        let mut shapes = vec![
            rectangle("band", tolerance.map(at), WHOLE),
            vertical("zero", at(0.0), WHOLE),
            horizontal("interval", [at(low), at(high)], MIDDLE),
        ];
        if change.abs() <= self.reach {
            shapes.push(dot("change", at(change), MIDDLE, &percent(series.change)));
        }
        if low < -self.reach {
            shapes.push(label("arrow", ACROSS.from, MIDDLE, "◀\u{fe0e}"));
        }
        if high > self.reach {
            shapes.push(label("arrow", ACROSS.to, MIDDLE, "▶\u{fe0e}"));
        }
        shapes
    }
}

/// An exact metric has a change but no interval.
fn ends_of(series: &Judged) -> [f64; 2] {
    let change = series.change.unwrap_or_default();
    series.interval.unwrap_or([change, change])
}

/// `regressed +12.0% (+9.1% to +15.2%)`.
fn finding(series: &Judged) -> String {
    let change = format!("{} {}", series.verdict.label(), percent(series.change));

    match series.interval {
        Some(_) => format!("{change} ({})", interval(series.interval)),
        None => change.trim_end().into(),
    }
}

fn values(series: &[&Judged]) -> Chart {
    let (shown, left_out) = first_rows(series);
    let mut by_metric = shown.to_vec();
    by_metric.sort_by_key(|it| (&it.key.metric, &it.unit));

    let metrics = by_metric.chunk_by(|a, b| a.key.metric == b.key.metric && a.unit == b.unit);
    Chart {
        title: "Values".into(),
        drawing: metrics.flat_map(bars).chain(left_out).collect(),
        legend: "There is no base to compare with. Each metric has an axis of its own.".into(),
        folded: false,
    }
}

/// The series have one metric and unit, and there is at least one.
fn bars(series: &[&Judged]) -> Vec<Markup> {
    let values = series.iter().filter_map(|it| it.head);
    let unit = ShownUnit::suiting(&series[0].unit, values.clone());
    let axis = Axis::new(values.chain([0.0]), 0.0, ACROSS);
    let ticks = axis.times(unit.factor).ticks();

    let names = Names::of(series.iter().map(|it| &it.key));
    let bar = |series: &&Judged| {
        let value = series.head.unwrap_or_default();
        let ends = [axis.at(0.0), axis.at(value)];
        let row = Row {
            name: names.own(&series.key),
            finding: quantity_in(value, &unit),
            tone: "",
            shapes: vec![rectangle("bar", ends, [30.0, 70.0])],
        };
        row.drawn(&ticks)
    };

    let better = format!("{} is better", series[0].better.name());
    let title = joined([names.shared(), unit.name.clone(), better]);

    let mut parts = vec![scale(&title, &ticks)];
    parts.extend(series.iter().map(bar));
    parts
}
