//! Results as the dashboard shows them: filtered, judged and ranked.

use super::chart::sparkline;
use super::grid::{Grid, Square, Tone};
use super::link::Link;
use crate::catalog::{Better, Catalog};
use crate::order::{Order, grouped, tally, unique_by};
use crate::render::{Table, amount, percent, share};
use crate::store::{Dataset, FailedRun, RunInfo, Series, SeriesKey};
use crate::text::{self, short};
use crate::time;
use crate::verdict::{self, Comparison, DEFAULT_RUNS, History, MetricRules, Trend, Verdict};

const DAY: i64 = 86_400;

/// The results of one branch within the chosen dates, and what is known of each series.
pub struct Analysis {
    pub dataset: Dataset,
    pub history: History,
    /// For each series: how urgent it is, from 0, and its square.
    statuses: Vec<(u8, Square)>,
    /// Cells that have failed and never given a result.
    unmeasured: Vec<FailedRun>,
}

pub fn series_id(key: &SeriesKey) -> String {
    format!(
        "{:012x}",
        text::stable_hash(&[
            &key.model,
            &key.config,
            &key.device.to_string(),
            &key.os,
            &key.metric
        ]) >> 16
    )
}

/// The parts of a series that can be filtered on, under their names in a link.
pub fn facets(key: &SeriesKey) -> [(&'static str, String); 4] {
    [
        ("model", key.model.clone()),
        ("config", key.config.clone()),
        ("device", key.device.to_string()),
        ("metric", key.metric.clone()),
    ]
}

pub fn is_shown(link: &Link, key: &SeriesKey) -> bool {
    facets(key)
        .iter()
        .all(|(name, value)| link.get(name).is_empty() || link.get(name) == *value)
}

impl Analysis {
    pub fn new(all: &Dataset, catalog: &Catalog, [branch, from, to]: [&str; 3]) -> Self {
        let (from, to) = (
            time::parse(from).unwrap_or(i64::MIN),
            time::parse(to).map_or(i64::MAX, |day| day + DAY),
        );
        let mut dataset = all.only(
            &|run| run.time.is_none_or(|time| (from..to).contains(&time)),
            &|_| true,
        );
        dataset.keep_branch(Some(branch).filter(|name| !name.is_empty()));
        let rules = MetricRules {
            catalog,
            tolerance: None,
        };
        let history = verdict::history(&dataset, rules, DEFAULT_RUNS);
        let latest = verdict::latest(&dataset, &history, rules);
        let (mut failed, mut unmeasured) = (vec![None; dataset.series.len()], Vec::new());
        for failure in dataset.failures.iter().rev() {
            let struck = dataset.struck_by(failure, catalog);
            if struck.is_empty() {
                unmeasured.push(failure.clone());
            }
            for series in struck
                .into_iter()
                .filter(|own| own.points.last().is_some_and(|last| last.run < failure.run))
            {
                failed[dataset.series.element_offset(series).unwrap_or_default()]
                    .get_or_insert(failure.cause.as_str());
            }
        }
        let status = |at: usize| {
            status(
                &dataset.series[at],
                &history.series[at],
                latest[at],
                failed[at],
            )
        };
        let statuses = (0..failed.len()).map(status).collect();
        Self {
            statuses,
            unmeasured: unique_by(unmeasured, |a, b| a.key.cmp(&b.key)),
            dataset,
            history,
        }
    }

    /// The places of the series that pass the filters, most urgent first.
    pub fn shown(&self, link: &Link) -> Vec<usize> {
        let mut shown: Vec<_> = (0..self.statuses.len())
            .filter(|&index| is_shown(link, &self.dataset.series[index].key))
            .collect();
        shown.order_by_key(|&index| self.statuses[index].0);
        shown
    }

    /// `24 series: 1 regressed, 23 steady`.
    pub fn headline(&self, link: &Link) -> String {
        let ranks = tally(
            self.shown(link)
                .into_iter()
                .map(|index| self.statuses[index].0)
                .collect(),
        );
        text::headline(
            "series",
            ranks
                .into_iter()
                .map(|(rank, n)| (STATUSES[usize::from(rank)], n))
                .collect(),
        )
    }

    pub fn grid(&self, link: &Link) -> Grid {
        let mut grid = Grid::default();
        for FailedRun { key, cause, .. } in self
            .unmeasured
            .iter()
            .filter(|failure| is_shown(link, &failure.key))
        {
            let square = Square {
                tone: Tone::Bad,
                label: "failed".into(),
                detail: cause.clone(),
                ..Square::default()
            };
            grid.put(
                [&key.model, &key.config, "no result yet"],
                &key.place(),
                square,
            );
        }
        for index in self.shown(link) {
            let key = &self.dataset.series[index].key;
            grid.put(
                [&key.model, &key.config, &key.metric],
                &key.place(),
                self.statuses[index].1.clone(),
            );
        }
        grid
    }

    pub fn overview_table(&self, link: &Link) -> Table {
        let row = |index: usize| {
            let (trend, (rank, square)) = (&self.history.series[index], &self.statuses[index]);
            let (key, status) = (trend.key.clone(), STATUSES[usize::from(*rank)].into());
            [
                key.model,
                key.config,
                key.device.to_string(),
                key.os,
                key.metric,
                trend.latest.to_string(),
                trend.unit.clone(),
                status,
                square.hint.clone(),
            ]
        };
        Table::new(
            "overview",
            [
                "model", "config", "device", "os", "metric", "latest", "unit", "verdict", "detail",
            ],
            self.shown(link).into_iter().map(row),
        )
    }

    /// For each model and metric, its configs and devices from best to worst at their present levels.
    pub fn fastest(&self, link: &Link) -> Vec<Table> {
        let mut shown: Vec<_> = self
            .history
            .series
            .iter()
            .filter(|trend| is_shown(link, &trend.key))
            .collect();
        let by_subject = |a: &&Trend, b: &&Trend| {
            (&a.key.model, &a.key.metric).cmp(&(&b.key.model, &b.key.metric))
        };
        shown.order_by(by_subject);
        let level = |trend: &Trend| {
            trend
                .levels
                .last()
                .map_or(trend.latest, |level| level.value)
        };
        let table = |mut trends: Vec<&Trend>| {
            let sign = if trends[0].better == Better::Lower {
                1.0
            } else {
                -1.0
            };
            trends.order_by(|a, b| (sign * level(a)).total_cmp(&(sign * level(b))));
            let row = |(place, trend): (usize, &&Trend)| {
                let gap = match place {
                    0 => "best".into(),
                    _ if verdict::levels_differ(trends[0], trend) => percent(
                        Some(level(trend) / level(trends[0]) - 1.0).filter(|gap| gap.is_finite()),
                    ),
                    _ => "too close to tell".into(),
                };
                [
                    trend.key.config.clone(),
                    trend.key.place(),
                    format!("{} {}", amount(level(trend)), trend.unit),
                    gap,
                    share(trend.noise),
                ]
            };
            Table::new(
                format!("{}: {}", trends[0].key.model, trends[0].key.metric),
                [
                    "config",
                    "device",
                    "present level",
                    "against the best",
                    "noise",
                ],
                trends.iter().enumerate().map(row),
            )
        };
        grouped(shown, by_subject).into_iter().map(table).collect()
    }
}

const STATUSES: [&str; 6] = ["regressed", "failed", "silent", "improved", "steady", "new"];

fn status(
    series: &Series,
    trend: &Trend,
    latest: Option<(Verdict, Option<f64>)>,
    failure: Option<&str>,
) -> (u8, Square) {
    let date =
        |time: Option<i64>, commit: &str| time.map_or_else(|| short(commit).into(), time::date);
    let moved = match (latest, trend.changes.last()) {
        (Some((verdict, change)), _) => {
            Some((verdict, format!("{} in the last run", percent(change))))
        }
        (None, change) => change.map(|change| {
            (
                change.verdict,
                format!(
                    "{} since {}",
                    percent(change.change),
                    date(change.time, &change.commit)
                ),
            )
        }),
    };
    let (rank, tone, detail) = match (failure, &trend.silent, moved) {
        (Some(cause), ..) => (1, Tone::Bad, cause.into()),
        (_, Some(silence), _) => (
            2,
            Tone::Warn,
            format!("since {}", date(silence.since, &silence.commit)),
        ),
        (.., Some((Verdict::Regressed, detail))) => (0, Tone::Bad, detail),
        (.., Some((_, detail))) => (3, Tone::Good, detail),
        _ if trend.noise.is_some() => (4, Tone::Plain, format!("noise {}", share(trend.noise))),
        _ => (5, Tone::Plain, "too few runs to judge".into()),
    };
    let label = format!("{} {}", amount(trend.latest), trend.unit)
        .trim_end()
        .into();
    let series = Some((series_id(&series.key), sparkline(&series.values())));
    (
        rank,
        Square {
            tone,
            label,
            detail: format!("{}: {detail}", STATUSES[usize::from(rank)]),
            hint: detail,
            link: None,
            series,
        },
    )
}

/// What can be compared: branches, then commits from the newest. Each is a name and a label.
pub fn revisions(dataset: &Dataset) -> Vec<(String, String)> {
    let branches = dataset
        .branches()
        .into_iter()
        .map(|name| (name.to_owned(), format!("{name} (latest commit)")));
    let commits = dataset
        .runs
        .iter()
        .rev()
        .filter(|run| !run.commit.is_empty())
        .collect();
    let commits = unique_by(commits, |a: &&RunInfo, b| a.commit.cmp(&b.commit)).into_iter();
    let label = |run: &RunInfo| {
        format!(
            "{} {} {}",
            short(&run.commit),
            run.time.map(time::date).unwrap_or_default(),
            run.branch
        )
    };
    branches
        .chain(commits.map(|run| (run.commit.clone(), label(run))))
        .collect()
}

/// The base and head commits that a link names. By default, an A/B run's sides, or else the last two commits.
pub fn chosen_commits(dataset: &Dataset, link: &Link) -> Option<[String; 2]> {
    let latest = |fits: &dyn Fn(&RunInfo) -> bool| {
        dataset
            .runs
            .iter()
            .rfind(|run| !run.commit.is_empty() && fits(run))
            .map(|run| run.commit.clone())
    };
    let is_base = |run: &RunInfo| run.side == Some(crate::plan::Side::Base);
    let named = |name: &str| {
        latest(&|run| (run.branch == name && !is_base(run)) || run.commit.starts_with(name))
    };
    let head = if link.get("tip").is_empty() {
        latest(&|run| !is_base(run))
    } else {
        named(link.get("tip"))
    }?;
    let base = if link.get("base").is_empty() {
        latest(&is_base).or_else(|| latest(&|run| run.commit != head))
    } else {
        named(link.get("base"))
    }?;
    Some([base, head])
}

/// The runs before the base's tell the noise.
pub fn compare_commits(dataset: &Dataset, catalog: &Catalog, link: &Link) -> Option<Comparison> {
    let [mut base, mut head] = chosen_commits(dataset, link)?
        .map(|commit| dataset.only(&|run| run.commit == commit, &|key| is_shown(link, key)));
    let first = base.runs.first()?.clone();
    let mut history = dataset.only(&|run| *run < first && run.side.is_none(), &|key| {
        is_shown(link, key)
    });
    verdict::choose_runs(Some(&mut base), &mut head, &mut history, None);
    Some(verdict::compare(
        Some(&base),
        &head,
        &history,
        MetricRules {
            catalog,
            tolerance: None,
        },
    ))
}

/// Links to a run's commit and page. The repository's name comes from a results file, so it is checked.
pub fn links(site: &str, run: &RunInfo, usual_repo: &str) -> [Option<String>; 2] {
    let Ok(repo) = crate::github::Repo::parse(if run.repo.is_empty() {
        usual_repo
    } else {
        &run.repo
    }) else {
        return [None, None];
    };
    let is_hash = !run.commit.is_empty() && run.commit.chars().all(|c| c.is_ascii_hexdigit());
    [
        is_hash.then(|| format!("{site}/{repo}/commit/{}", run.commit)),
        run.id.map(|id| format!("{site}/{repo}/actions/runs/{id}")),
    ]
}
