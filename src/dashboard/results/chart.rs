//! The chart of one series: each run as a dot, with its noise band, change points and failures.
//!
//! Shapes stretch with the chart's width and labels don't, so those are placed in percent.

use super::series::{OpenSeries, date_and_commit};
use super::status::date_or_commit;
use crate::render::{Axis, Pixels, Tick, percent};
use crate::store::{FailedRun, Point};
use crate::text::count;

/// The width and the height of the shapes' view box.
const SIZE: f64 = 1000.0;
const ACROSS: Pixels = Pixels {
    from: 0.0,
    to: SIZE,
};
const UPWARD: Pixels = Pixels {
    from: SIZE,
    to: 0.0,
};
/// The plot spans at least 10% of the series' level, so that slight noise doesn't fill it.
const LEAST_SPAN: f64 = 0.1;
/// Each run has a slot of width 1, with its dot in the middle.
const HALF_A_SLOT: f64 = 0.5;
/// Within this share of an edge, a label would be cut if it were centred.
const NEAR_AN_EDGE: f64 = 0.1;

#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    /// For a screen reader.
    pub description: String,
    /// Axes, bands and change points, from back to front.
    pub backdrop: Vec<Shape>,
    pub labels: Vec<Label>,
    /// One for each of the shown points: a line of no length, which its round cap makes a dot.
    pub dots: Vec<String>,
}

/// Here and in a label, each `class` is one of `web/style/charts.css`.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub class: &'static str,
    pub path: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub class: String,
    /// Such as `12.5%`.
    pub x: String,
    pub y: String,
    pub text: String,
    pub tooltip: String,
}

impl Chart {
    pub fn of(open: &OpenSeries) -> Self {
        let failures = failures_of(open);
        let mut plot = Plot::new(open, &failures);
        plot.add_value_axis();
        plot.add_date_axis();
        plot.add_levels();
        plot.add_changes();
        plot.add_crosses(&failures);

        let points = open.shown_points();
        let description = format!(
            "Chart of {} over {}, with {}",
            open.series().key.metric,
            count(points.len(), "run"),
            count(open.trend().changes.len(), "change")
        );
        Self {
            description,
            dots: points.iter().map(|point| plot.dot(point)).collect(),
            backdrop: plot.shapes,
            labels: plot.labels,
        }
    }
}

fn failures_of(open: &OpenSeries) -> Vec<&FailedRun> {
    let dataset = open.dataset();
    let is_shown = |failure: &&FailedRun| {
        let struck = dataset.struck_by(failure, &open.results().catalog);
        open.period.holds(&dataset.runs[failure.run])
            && struck.iter().any(|series| series.key == open.series().key)
    };

    dataset.failures.iter().filter(is_shown).collect()
}

/// A series with its two axes, and what has been drawn so far.
struct Plot<'a> {
    open: &'a OpenSeries,
    first_run: usize,
    last_run: usize,
    runs: Axis,
    values: Axis,
    shapes: Vec<Shape>,
    labels: Vec<Label>,
}

impl<'a> Plot<'a> {
    /// The plot goes on to the period's last run, so that a silent series shows its gap.
    fn new(open: &'a OpenSeries, failures: &[&FailedRun]) -> Self {
        let points = open.shown_points();
        let measured = points.iter().map(|point| point.run);
        let failed = failures.iter().map(|failure| failure.run);
        let first_run = measured.chain(failed).min().unwrap_or(0);
        let mut runs = open.dataset().runs.iter();
        let last_run = runs.rposition(|run| open.period.holds(run));
        let last_run = last_run.unwrap_or(first_run);
        let slots = [
            first_run as f64 - HALF_A_SLOT,
            last_run as f64 + HALF_A_SLOT,
        ];

        let levels = open.trend().levels.iter();
        let levels = levels
            .filter(|it| it.points.start < open.shown.end && open.shown.start < it.points.end);
        let values = points
            .iter()
            .map(|point| point.value)
            .chain(levels.flat_map(|it| it.band));

        Self {
            open,
            first_run,
            last_run,
            runs: Axis::new(slots, 0.0, ACROSS),
            values: Axis::new(values, LEAST_SPAN, UPWARD),
            shapes: Vec::new(),
            labels: Vec::new(),
        }
    }

    fn add_value_axis(&mut self) {
        let unit = self.open.unit();
        self.labels.push(label("unit", 0.0, 0.0, unit.name.clone()));

        for Tick { at, label: value } in self.values.times(unit.factor).ticks() {
            self.add_shape("rule", format!("M0 {at}H{SIZE}"));
            self.labels.push(label("value", 0.0, at, value));
        }
    }

    fn add_date_axis(&mut self) {
        let mut runs = vec![
            self.first_run,
            self.first_run.midpoint(self.last_run),
            self.last_run,
        ];
        runs.dedup();

        for run in runs {
            let info = &self.open.dataset().runs[run];
            let x = self.runs.at(run as f64);
            let class = format!("date {}", anchor(x));
            self.labels.push(label(
                &class,
                x,
                SIZE,
                date_or_commit(info.time, &info.commit),
            ));
        }
    }

    fn add_levels(&mut self) {
        for level in &self.open.trend().levels {
            let left = self.beside(level.points.start, -HALF_A_SLOT);
            let right = self.beside(level.points.end - 1, HALF_A_SLOT);
            let [low, high] = level.band.map(|edge| self.values.at(edge));
            let middle = self.values.at(level.value);

            self.add_shape("band", format!("M{left} {low}H{right}V{high}H{left}Z"));
            self.add_shape("level", format!("M{left} {middle}H{right}"));
        }
    }

    fn add_changes(&mut self) {
        let changes = self.open.trend().changes.iter();
        for change in changes.filter(|change| self.open.shown.contains(&change.point)) {
            let x = self.beside(change.point, -HALF_A_SLOT);
            let class = format!("step {}", anchor(x));

            self.add_shape("change", format!("M{x} 0V{SIZE}"));
            self.labels
                .push(label(&class, x, 0.0, percent(change.change)));
        }
    }

    /// A failure has no value, so its cross lies under the plot.
    fn add_crosses(&mut self, failures: &[&FailedRun]) {
        for failure in failures {
            let when = date_and_commit(&self.open.dataset().runs[failure.run]);
            let x = self.runs.at(failure.run as f64);
            self.labels.push(Label {
                tooltip: format!("{when}: {}", failure.cause),
                ..label("failure middle", x, SIZE, "✕".into())
            });
        }
    }

    fn dot(&self, point: &Point) -> String {
        format!(
            "M{} {}h0",
            self.runs.at(point.run as f64),
            self.values.at(point.value)
        )
    }

    /// The x that lies `slots` to the right of one of the series' points.
    fn beside(&self, position: usize, slots: f64) -> f64 {
        let run = self.open.series().points[position].run;
        self.runs.at(run as f64 + slots)
    }

    fn add_shape(&mut self, class: &'static str, path: String) {
        self.shapes.push(Shape { class, path });
    }
}

fn anchor(x: f64) -> &'static str {
    match x / SIZE {
        ..NEAR_AN_EDGE => "start",
        share if share > 1.0 - NEAR_AN_EDGE => "end",
        _ => "middle",
    }
}

fn label(class: &str, x: f64, y: f64, text: String) -> Label {
    let in_percent = |place: f64| format!("{:.1}%", 100.0 * place / SIZE);
    Label {
        class: class.into(),
        x: in_percent(x),
        y: in_percent(y),
        text,
        tooltip: String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::open;
    use crate::dashboard::results::status::SeriesStatus;

    fn chart(status: SeriesStatus) -> Chart {
        Chart::of(&open(status))
    }

    #[test]
    fn a_change_is_a_line_before_its_first_run() {
        let chart = chart(SeriesStatus::Regressed);

        // Of 60 slots, the 47th starts at 46/60 of the width.
        assert!(
            chart
                .backdrop
                .iter()
                .any(|shape| shape.path == "M766.7 0V1000")
        );
        assert!(chart.description.ends_with("over 60 runs, with 1 change"));
        assert_eq!(chart.dots.len(), 60);
    }

    #[test]
    fn each_failure_is_a_cross_with_its_cause() {
        let mut crosses = chart(SeriesStatus::Failed).labels;
        crosses.retain(|label| label.text == "✕");

        assert_eq!(crosses.len(), 3);
        assert!(crosses[0].tooltip.starts_with("2026-02-01 "));
        assert!(crosses[0].tooltip.ends_with(": The model did not load"));
    }

    #[test]
    fn a_silent_series_shows_its_gap() {
        let chart = chart(SeriesStatus::Silent);

        assert_eq!(chart.dots.len(), 52);
        assert!(chart.labels.iter().any(|label| label.text == "2026-03-01"));
    }
}
