//! One series that the user has opened: its words, links and tables.

use std::ops::Range;
use std::sync::Arc;

use super::alerts::full_name;
use super::analysis::Analysis;
use super::filter::Period;
use super::overview::named_rows;
use super::repo_pages::RepoPages;
use super::result_set::ResultSet;
use super::status::series_id;
use crate::catalog::Args;
use crate::dashboard::grid::Hyperlink;
use crate::record::ShownUnit;
use crate::render::{Table, percent, quantity_in, share};
use crate::store::{Dataset, Point, RunInfo, Series};
use crate::text::{count, plain, short};
use crate::time;
use crate::verdict::Trend;

/// A `position` in its methods is an index into the series' points.
#[derive(Clone)]
pub struct OpenSeries {
    analysis: Arc<Analysis>,
    index: usize,
    unit: ShownUnit,
    pub period: Period,
    /// The positions in that period. There is at least one.
    pub shown: Range<usize>,
}

/// What is said under the chart about the chosen run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Readout {
    pub text: String,
    pub links: Vec<Hyperlink>,
}

impl OpenSeries {
    pub fn find(analysis: Arc<Analysis>, id: &str, period: &Period) -> Option<Self> {
        let Dataset { runs, series, .. } = &analysis.dataset;
        let index = series.iter().position(|it| series_id(&it.key) == id)?;

        let points = &series[index].points;
        let is_shown = |point: &Point| period.holds(&runs[point.run]);
        let shown = points.iter().position(is_shown)?..points.iter().rposition(is_shown)? + 1;

        let values = points.iter().map(|point| point.value);
        let unit = ShownUnit::suiting(&analysis.history.series[index].unit, values);
        Some(Self {
            analysis,
            index,
            unit,
            period: period.clone(),
            shown,
        })
    }

    pub fn results(&self) -> &Arc<ResultSet> {
        &self.analysis.results
    }

    pub fn shown_points(&self) -> &[Point] {
        &self.series().points[self.shown.clone()]
    }

    /// The one unit of the chart's axis and of all its points.
    pub fn unit(&self) -> &ShownUnit {
        &self.unit
    }

    pub fn dataset(&self) -> &Dataset {
        &self.analysis.dataset
    }

    pub fn series(&self) -> &Series {
        &self.dataset().series[self.index]
    }

    pub fn trend(&self) -> &Trend {
        &self.analysis.history.series[self.index]
    }

    pub fn last_position(&self) -> usize {
        self.shown.end - 1
    }

    /// Where a key, named as in a `KeyboardEvent`, moves the chosen run. Other keys give `None`.
    pub fn position_after(&self, key: &str, position: usize) -> Option<usize> {
        match key {
            "ArrowLeft" => Some(position.saturating_sub(1).max(self.shown.start)),
            "ArrowRight" => Some(self.last_position().min(position + 1)),
            "Home" => Some(self.shown.start),
            "End" => Some(self.last_position()),
            _ => None,
        }
    }

    pub fn title(&self) -> String {
        full_name(&self.series().key)
    }

    pub fn standing(&self) -> String {
        self.analysis.at(self.index).standing.describe()
    }

    pub fn facts(&self) -> String {
        let trend = self.trend();
        let better = trend.better.name();
        let runs = count(trend.runs, "run");
        let mut facts = format!("{runs}, in which {better} is better.");

        if trend.noise.is_some() {
            let noise = share(trend.noise);
            let smallest = share(trend.smallest_change);
            facts += &format!(" Noise {noise}; five runs a side could show {smallest}.");
        }
        if !trend.note.is_empty() {
            facts += &format!(" {}.", trend.note);
        }
        facts
    }

    /// `2026-01-31 0123abc: 12.5 ms`.
    pub fn describe(&self, point: &Point) -> String {
        let when = date_and_commit(self.run_of(point));
        format!("{when}: {}", quantity_in(point.value, &self.unit))
    }

    pub fn readout(&self, position: usize, pages: &RepoPages) -> Readout {
        let Some(point) = self.series().points.get(position) else {
            return Readout::default();
        };
        let run = self.run_of(point);
        let pages = pages.of_run(run);

        let commit = pages
            .commit(&run.commit)
            .map(|url| Hyperlink::new("commit", url));
        let log = run
            .id
            .and_then(|id| pages.run(id))
            .map(|url| Hyperlink::new("run", url));
        Readout {
            text: self.describe(point),
            links: commit.into_iter().chain(log).collect(),
        }
    }

    /// The config's args as the run recorded them, or else as the catalog has them today.
    pub fn args_table(&self, position: usize) -> Option<Table> {
        if let Some(point) = self.series().points.get(position)
            && let Ok(recorded) = serde_json::from_str(&point.detail.args)
        {
            return Some(args_table("How it was exported", &recorded));
        }

        let todays = &self
            .results()
            .catalog
            .config(&self.series().key.config)?
            .args;
        (!todays.is_empty()).then(|| args_table("The config's args in today's catalog", todays))
    }

    /// The change points from the newest, if there are any.
    pub fn changes_table(&self) -> Option<Table> {
        let changes = &self.trend().changes;
        let rows = changes.iter().rev().map(|change| {
            let previous = short(&change.previous_commit);
            [
                format!("{} {}", change.verdict.label(), percent(change.change)),
                format!("{previous}..{}", short(&change.commit)),
                change.coincides.join("; "),
            ]
        });

        let head = ["change", "commits", "just then"];
        (!changes.is_empty()).then(|| Table::new("Changes", head, rows))
    }

    pub fn csv_table(&self) -> Table {
        let rows = self.shown_points().iter().map(|point| {
            let run = self.run_of(point);
            let fields = [
                run.time.map(time::date).unwrap_or_default(),
                run.commit.clone(),
                run.id.map(|id| id.to_string()).unwrap_or_default(),
                point.value.to_string(),
                self.trend().unit.clone(),
                point.detail.args.clone(),
            ];
            (&self.series().key, fields)
        });

        named_rows(["date", "commit", "run", "value", "unit", "args"], rows)
    }

    fn run_of(&self, point: &Point) -> &RunInfo {
        &self.dataset().runs[point.run]
    }
}

pub fn date_and_commit(run: &RunInfo) -> String {
    let date = run.time.map(time::date).unwrap_or_default();
    format!("{date} {}", short(&run.commit)).trim().into()
}

fn args_table(title: &str, args: &Args) -> Table {
    let rows = args.iter().map(|(key, value)| [key.clone(), plain(value)]);
    Table::new(title, ["arg", "value"], rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, filter, open};
    use crate::dashboard::results::status::SeriesStatus;

    #[test]
    fn a_series_has_its_facts_and_tables() {
        let series = open(SeriesStatus::Regressed);

        assert!(series.title().starts_with("mv3 xnnpack_q8, "));
        assert!(
            series
                .facts()
                .starts_with("60 runs, in which lower is better. Noise ")
        );
        assert!(
            series
                .describe(&series.shown_points()[0])
                .starts_with("2026-01-01 ")
        );
        assert!(
            series
                .changes_table()
                .unwrap()
                .csv()
                .contains("regressed +")
        );
        assert!(series.args_table(0).unwrap().csv().contains("xnnpack"));
        assert_eq!(series.csv_table().csv().lines().count(), 61);

        assert_eq!(open(SeriesStatus::Steady).changes_table(), None);
        assert!(OpenSeries::find(ANALYSIS.clone(), "nope", &series.period).is_none());
    }

    #[test]
    fn keys_stop_at_the_first_and_the_last_run() {
        let series = open(SeriesStatus::Regressed);
        let keys = ["ArrowLeft", "ArrowRight", "Home", "End"];
        let from = |position| keys.map(|key| series.position_after(key, position).unwrap());

        assert_eq!(from(0), [0, 1, 0, 59]);
        assert_eq!(from(59), [58, 59, 0, 59]);
        assert_eq!(series.position_after("Tab", 0), None);
    }

    #[test]
    fn dates_choose_the_runs_of_the_keys_and_of_the_csv() {
        let id = series_id(&open(SeriesStatus::Regressed).series().key);
        let period = filter("from=2026-01-03&to=2026-01-04").period;
        let series = OpenSeries::find(ANALYSIS.clone(), &id, &period).unwrap();

        assert_eq!(series.position_after("ArrowLeft", 2), Some(2));
        assert_eq!(series.last_position(), 3);

        let csv = series.csv_table().csv();
        assert_eq!(
            csv.lines()
                .filter(|line| line.starts_with("mv3,xnnpack_q8,"))
                .count(),
            2
        );
    }
}
