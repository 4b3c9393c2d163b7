//! One series that the user has opened: its words, links and tables.

use std::sync::Arc;

use super::analysis::Analysis;
use super::status::series_id;
use crate::catalog::{Args, Catalog};
use crate::dashboard::grid::Hyperlink;
use crate::github::Repo;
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
}

/// What is said under the chart about the chosen run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Readout {
    pub text: String,
    pub links: Vec<Hyperlink>,
}

impl OpenSeries {
    pub fn find(analysis: Arc<Analysis>, id: &str) -> Option<Self> {
        let all = &analysis.dataset.series;
        let index = all.iter().position(|it| series_id(&it.key) == id)?;

        let values = all[index].points.iter().map(|point| point.value);
        let unit = ShownUnit::suiting(&analysis.history.series[index].unit, values);

        Some(Self {
            analysis,
            index,
            unit,
        })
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
        self.series().points.len().saturating_sub(1)
    }

    /// Where a key, named as in a `KeyboardEvent`, moves the chosen run. Other keys give `None`.
    pub fn position_after(&self, key: &str, position: usize) -> Option<usize> {
        match key {
            "ArrowLeft" => Some(position.saturating_sub(1)),
            "ArrowRight" => Some(self.last_position().min(position + 1)),
            "Home" => Some(0),
            "End" => Some(self.last_position()),
            _ => None,
        }
    }

    pub fn title(&self) -> String {
        let key = &self.series().key;
        format!("{} with {} on {}", key.model, key.config, key.place())
    }

    pub fn facts(&self) -> String {
        let trend = self.trend();
        let better = trend.better.name();
        let runs = count(trend.runs, "run");
        let mut facts = format!("{}, {better} is better. {runs}.", trend.key.metric);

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

    /// `site` is GitHub's web address, and `usual_repo` stands in where the run names none.
    pub fn readout(&self, position: usize, site: &str, usual_repo: &str) -> Readout {
        match self.series().points.get(position) {
            Some(point) => Readout {
                text: self.describe(point),
                links: links_to(self.run_of(point), site, usual_repo),
            },
            None => Readout::default(),
        }
    }

    /// The config's args as the run recorded them, or else as the catalog has them today.
    pub fn args_table(&self, position: usize, catalog: &Catalog) -> Option<Table> {
        if let Some(point) = self.series().points.get(position)
            && let Ok(recorded) = serde_json::from_str(&point.detail.args)
        {
            return Some(args_table("How it was exported", &recorded));
        }

        let todays = &catalog.config(&self.series().key.config)?.args;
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
        let rows = self.series().points.iter().map(|point| {
            let run = self.run_of(point);
            [
                run.time.map(time::date).unwrap_or_default(),
                run.commit.clone(),
                run.id.map(|id| id.to_string()).unwrap_or_default(),
                point.value.to_string(),
                point.detail.args.clone(),
            ]
        });

        Table::new("", ["date", "commit", "run", "value", "args"], rows)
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

/// The repository and the commit come from a results file, so both are checked.
fn links_to(run: &RunInfo, site: &str, usual_repo: &str) -> Vec<Hyperlink> {
    let repo = match run.repo.as_str() {
        "" => usual_repo,
        named => named,
    };
    let Ok(repo) = Repo::parse(repo) else {
        return Vec::new();
    };

    let mut links = Vec::new();
    if !run.commit.is_empty() && run.commit.chars().all(|c| c.is_ascii_hexdigit()) {
        links.push(Hyperlink {
            label: "commit",
            url: format!("{site}/{repo}/commit/{}", run.commit),
        });
    }
    if let Some(id) = run.id {
        links.push(Hyperlink {
            label: "run",
            url: format!("{site}/{repo}/actions/runs/{id}"),
        });
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, CATALOG, open};
    use crate::dashboard::results::status::SeriesStatus;

    #[test]
    fn a_series_has_its_facts_and_tables() {
        let series = open(SeriesStatus::Regressed);

        assert!(series.title().starts_with("mv3 with xnnpack_q8 on "));
        assert!(series.facts().contains(" lower is better. 60 runs. Noise "));
        assert!(series.readout(0, "", "").text.starts_with("2026-01-01 "));
        assert!(
            series
                .changes_table()
                .unwrap()
                .csv()
                .contains("regressed +")
        );
        assert!(
            series
                .args_table(0, &CATALOG)
                .unwrap()
                .csv()
                .contains("xnnpack")
        );
        assert_eq!(series.csv_table().csv().lines().count(), 61);

        assert_eq!(open(SeriesStatus::Steady).changes_table(), None);
        assert!(OpenSeries::find(ANALYSIS.clone(), "nope").is_none());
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
    fn only_a_real_repository_and_commit_are_linked() {
        let urls = |repo: &str, commit: &str| {
            let run = RunInfo {
                id: Some(7),
                repo: repo.into(),
                commit: commit.into(),
                ..RunInfo::default()
            };
            let links = links_to(&run, "SITE", "o/usual");
            Vec::from_iter(links.into_iter().map(|link| link.url))
        };

        assert_eq!(
            urls("", "abc"),
            ["SITE/o/usual/commit/abc", "SITE/o/usual/actions/runs/7"]
        );
        assert_eq!(urls("o/r", "../x"), ["SITE/o/r/actions/runs/7"]);
        assert!(urls("javascript:alert(1)", "abc").is_empty());
    }
}
