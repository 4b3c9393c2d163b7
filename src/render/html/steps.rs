//! Each alert's worst series night by night, with the step that raised it.

use std::ops::Range;

use super::markup::{Markup, element};
use super::names::series_name;
use super::page::Chart;
use super::rows::gap;
use super::shapes::{ACROSS, UPWARDS, WHOLE, dot, drawing, horizontal, label, rectangle, vertical};
use crate::record::ShownUnit;
use crate::render::axis::Axis;
use crate::render::numbers::{before_and_after, percent, quantity_in};
use crate::text::count;
use crate::time::date;
use crate::verdict::{Alert, AlertSeries, Alerts, Course, CourseNight};

/// Open alerts come first, and the tables have them all.
const MOST_ALERTS: usize = 30;
/// Each night has a slot of width 1, with its dot in the middle.
const HALF_A_SLOT: f64 = 0.5;

pub fn alert_charts(alerts: &Alerts) -> Vec<Chart> {
    alerts.alerts.iter().take(MOST_ALERTS).map(chart).collect()
}

fn chart(alert: &Alert) -> Chart {
    let mut parts = vec![element("p").text(&alert.why)];
    for (series, course) in alert.series.iter().zip(&alert.courses) {
        parts.push(Plot::new(series, course).drawn());
    }

    let others = alert.series.len() - alert.courses.len();
    if others > 0 {
        let series = count(others, "more series");
        parts.push(gap(&format!("and {series}")));
    }

    Chart {
        title: format!("{} {}, {}", alert.id, alert.state.label(), alert.range),
        drawing: Markup::from_iter(parts),
        legend: "A dot is a night. The lines are the levels on each side of the step, and the \
            band is the tolerance around the old one."
            .into(),
        folded: !alert.state.is_open(),
    }
}

/// A series with its two axes.
struct Plot<'a> {
    series: &'a AlertSeries,
    course: &'a Course,
    unit: ShownUnit,
    /// A series that began past its limit has no old level, and so no band.
    band: Option<[f64; 2]>,
    nights: Axis,
    values: Axis,
}

impl<'a> Plot<'a> {
    fn new(series: &'a AlertSeries, course: &'a Course) -> Self {
        let margin = course.tolerance * series.before.abs();
        let band = [series.before - margin, series.before + margin];
        let band = Some(band).filter(|_| !course.old.is_empty());

        let values = course.nights.iter().map(|night| night.value);
        let slots = [-HALF_A_SLOT, course.nights.len() as f64 - HALF_A_SLOT];
        Self {
            series,
            course,
            unit: ShownUnit::suiting(&series.unit, [series.before, series.after]),
            band,
            nights: Axis::new(slots, 0.0, ACROSS),
            values: Axis::new(values.chain(band.into_iter().flatten()), 0.0, UPWARDS),
        }
    }

    fn drawn(&self) -> Markup {
        let levels = before_and_after(self.series.levels(), &self.series.unit);
        let finding = format!("{} ({levels})", percent(self.series.change));

        let words = element("p").around([
            element("span").text(&series_name(&self.series.key)),
            Markup::text(" "),
            element("b").text(&finding),
        ]);
        let shapes = [self.axes(), self.step(), self.dots()].concat();
        let parts = [words, drawing("plot", &finding, shapes)];

        let is_open = self.series.state.is_open();
        let tone = if is_open { "regressed" } else { "closed" };
        element("div").class(tone).around(parts)
    }

    fn axes(&self) -> Vec<Markup> {
        let [start, end] = WHOLE;
        let mut shapes = Vec::new();
        for tick in self.values.times(self.unit.factor).ticks() {
            shapes.push(horizontal("rule", WHOLE, tick.at));
            shapes.push(label("left", start, tick.at, &tick.label));
        }

        let ends = [self.course.nights.first(), self.course.nights.last()];
        let [first, last] = ends.map(|night| night.map(when).unwrap_or_default());
        shapes.push(label("below first", start, end, &first));
        shapes.push(label("below last", end, end, &last));
        shapes
    }

    fn step(&self) -> Vec<Markup> {
        let Course { old, new, .. } = self.course;
        let mut shapes = vec![self.level("new", new, self.series.after)];

        if let Some(band) = self.band {
            let edges = band.map(|edge| self.values.at(edge));
            shapes.push(rectangle("band", WHOLE, edges));
            shapes.push(self.level("old", old, self.series.before));
            shapes.push(vertical("step", self.before(new.start), WHOLE));
        }
        shapes
    }

    fn level(&self, class: &str, nights: &Range<usize>, value: f64) -> Markup {
        let ends = [nights.start, nights.end].map(|night| self.before(night));
        horizontal(class, ends, self.values.at(value))
    }

    fn dots(&self) -> Vec<Markup> {
        let dot = |(index, night): (usize, &CourseNight)| {
            let day = night.time.map(date).unwrap_or_default();
            let value = quantity_in(night.value, &self.unit);
            let tooltip = format!("{day} {}: {value}", night.label);

            let x = self.nights.at(index as f64);
            dot("night", x, self.values.at(night.value), tooltip.trim())
        };
        self.course.nights.iter().enumerate().map(dot).collect()
    }

    /// The left edge of a night's slot.
    fn before(&self, night: usize) -> f64 {
        self.nights.at(night as f64 - HALF_A_SLOT)
    }
}

fn when(night: &CourseNight) -> String {
    night.time.map_or_else(|| night.label.clone(), date)
}
