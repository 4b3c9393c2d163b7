//! The chart of one series: each run as a dot, with its noise band, change points and failures.

use super::axis::{Axis, Pixels, Tick};
use super::series::{OpenSeries, date_and_commit};
use super::status::date_or_commit;
use crate::catalog::Catalog;
use crate::render::percent;
use crate::store::{FailedRun, Point};
use crate::text::count;

// The plot's edges in a view box of 720 by 300. The margins hold the labels.
const LEFT: f64 = 64.0;
const RIGHT: f64 = 706.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 250.0;
const DATE_BASELINE: f64 = 290.0;

/// The plot spans at least 10% of the series' level, so that slight noise doesn't fill it.
const LEAST_SPAN: f64 = 0.1;
/// Each run has a slot of width 1, with its dot in the middle.
const HALF_A_SLOT: f64 = 0.5;

#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    /// For a screen reader.
    pub description: String,
    /// Axes, bands and change points, from back to front.
    pub backdrop: Vec<Figure>,
    pub failures: Vec<Marker>,
    /// One for each of the series' points.
    pub dots: Vec<Marker>,
    /// For each dot, the path that circles it while it is chosen.
    pub rings: Vec<String>,
}

/// Each `class` is one of `style.css`.
#[derive(Debug, Clone, PartialEq)]
pub enum Figure {
    Path {
        class: &'static str,
        path: String,
    },
    Label {
        class: &'static str,
        x: f64,
        y: f64,
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Marker {
    pub path: String,
    pub tooltip: String,
}

impl Chart {
    pub fn of(open: &OpenSeries, catalog: &Catalog) -> Self {
        let failures = failures_of(open, catalog);
        let plot = Plot::new(open, &failures);
        let points = &open.series().points;

        let backdrop = [
            plot.value_axis(),
            plot.date_axis(),
            plot.levels(),
            plot.changes(),
        ];
        let description = format!(
            "Chart of {} over {}, with {}",
            open.series().key.metric,
            count(points.len(), "run"),
            count(open.trend().changes.len(), "change")
        );

        Self {
            description,
            backdrop: backdrop.concat(),
            failures: failures.iter().map(|failure| plot.cross(failure)).collect(),
            dots: points.iter().map(|point| plot.dot(point)).collect(),
            rings: points.iter().map(|point| plot.ring(point)).collect(),
        }
    }
}

fn failures_of<'a>(open: &'a OpenSeries, catalog: &Catalog) -> Vec<&'a FailedRun> {
    let dataset = open.dataset();
    let strikes_it = |failure: &&FailedRun| {
        let struck = dataset.struck_by(failure, catalog);
        struck.iter().any(|series| series.key == open.series().key)
    };

    dataset.failures.iter().filter(strikes_it).collect()
}

/// A series with its two axes.
struct Plot<'a> {
    open: &'a OpenSeries,
    first_run: usize,
    last_run: usize,
    runs: Axis,
    values: Axis,
}

impl<'a> Plot<'a> {
    /// The plot goes on to the dataset's last run, so that a silent series shows its gap.
    fn new(open: &'a OpenSeries, failures: &[&FailedRun]) -> Self {
        let points = &open.series().points;
        let measured = points.iter().map(|point| point.run);
        let failed = failures.iter().map(|failure| failure.run);
        let first_run = measured.chain(failed).min().unwrap_or(0);
        let last_run = open.dataset().runs.len().saturating_sub(1);

        let slots = [
            first_run as f64 - HALF_A_SLOT,
            last_run as f64 + HALF_A_SLOT,
        ];
        let width = Pixels {
            from: LEFT,
            to: RIGHT,
        };

        let bands = open.trend().levels.iter().flat_map(|level| level.band);
        let values = points.iter().map(|point| point.value).chain(bands);
        let height = Pixels {
            from: BOTTOM,
            to: TOP,
        };

        Self {
            open,
            first_run,
            last_run,
            runs: Axis::new(slots, 0.0, width),
            values: Axis::new(values, LEAST_SPAN, height),
        }
    }

    fn value_axis(&self) -> Vec<Figure> {
        let unit = self.open.unit();
        let title = match unit.name.as_str() {
            "" => &self.open.trend().key.metric,
            unit => unit,
        };

        let mut figures = vec![label("start", 4.0, 16.0, title.into())];
        for Tick { at, label: value } in self.values.times(unit.factor).ticks() {
            figures.push(path("rule", format!("M{LEFT} {at}H{RIGHT}")));
            figures.push(label("end", LEFT - 8.0, at + 4.0, value));
        }
        figures
    }

    fn date_axis(&self) -> Vec<Figure> {
        let date = |class, run: usize| {
            let info = &self.open.dataset().runs[run];
            let text = date_or_commit(info.time, &info.commit);
            label(class, self.runs.at(run as f64), DATE_BASELINE, text)
        };

        vec![
            date("start", self.first_run),
            date("middle", self.first_run.midpoint(self.last_run)),
            date("end", self.last_run),
        ]
    }

    fn levels(&self) -> Vec<Figure> {
        let mut figures = Vec::new();
        for level in &self.open.trend().levels {
            let left = self.beside(level.points.start, -HALF_A_SLOT);
            let right = self.beside(level.points.end - 1, HALF_A_SLOT);
            let [low, high] = level.band.map(|edge| self.values.at(edge));
            let middle = self.values.at(level.value);

            figures.push(path(
                "band",
                format!("M{left} {low}H{right}V{high}H{left}Z"),
            ));
            figures.push(path("level", format!("M{left} {middle}H{right}")));
        }
        figures
    }

    fn changes(&self) -> Vec<Figure> {
        let mut figures = Vec::new();
        for change in &self.open.trend().changes {
            let x = self.beside(change.point, -HALF_A_SLOT);
            let size = percent(change.change);

            figures.push(path("change", format!("M{x} {}V{BOTTOM}", TOP - 10.0)));
            figures.push(label("middle strong", x, TOP - 16.0, size));
        }
        figures
    }

    /// A failure has no value, so its cross lies under the plot.
    fn cross(&self, failure: &FailedRun) -> Marker {
        let x = self.runs.at(failure.run as f64);
        let when = date_and_commit(&self.open.dataset().runs[failure.run]);

        Marker {
            path: format!("M{x} {}m-4 0l8 8m0 -8l-8 8", BOTTOM + 8.0),
            tooltip: format!("{when}: {}", failure.cause),
        }
    }

    /// A line of no length, which its round cap makes a dot.
    fn dot(&self, point: &Point) -> Marker {
        Marker {
            path: format!("{}h0", self.move_to(point)),
            tooltip: self.open.describe(point),
        }
    }

    fn ring(&self, point: &Point) -> String {
        let centre = self.move_to(point);
        format!("{centre}m-7 0a7 7 0 1 0 14 0a7 7 0 1 0 -14 0")
    }

    fn move_to(&self, point: &Point) -> String {
        let x = self.runs.at(point.run as f64);
        let y = self.values.at(point.value);
        format!("M{x} {y}")
    }

    /// The x that lies `slots` to the right of one of the series' points.
    fn beside(&self, position: usize, slots: f64) -> f64 {
        let run = self.open.series().points[position].run;
        self.runs.at(run as f64 + slots)
    }
}

fn path(class: &'static str, path: String) -> Figure {
    Figure::Path { class, path }
}

fn label(class: &'static str, x: f64, y: f64, text: String) -> Figure {
    Figure::Label { class, x, y, text }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{CATALOG, open};
    use crate::dashboard::results::status::SeriesStatus;

    fn chart(status: SeriesStatus) -> Chart {
        Chart::of(&open(status), &CATALOG)
    }

    #[test]
    fn a_change_is_a_line_before_its_first_run() {
        let chart = chart(SeriesStatus::Regressed);

        // Of 60 slots between 64 and 706, the 47th starts at 556.2.
        let line = path("change", "M556.2 24V250".into());
        assert!(chart.backdrop.contains(&line));
        assert!(chart.description.ends_with("over 60 runs, with 1 change"));
        assert_eq!([chart.dots.len(), chart.rings.len()], [60, 60]);
    }

    #[test]
    fn each_failure_is_a_cross_with_its_cause() {
        let crosses = chart(SeriesStatus::Failed).failures;

        assert_eq!(crosses.len(), 3);
        assert!(crosses[0].tooltip.starts_with("2026-02-01 "));
        assert!(crosses[0].tooltip.ends_with(": The model did not load"));
    }

    #[test]
    fn a_silent_series_shows_its_gap() {
        let chart = chart(SeriesStatus::Silent);
        let is_last_date =
            |figure: &Figure| matches!(figure, Figure::Label { text, .. } if text == "2026-03-01");

        assert_eq!(chart.dots.len(), 52);
        assert!(chart.backdrop.iter().any(is_last_date));
    }
}
