//! A comparison as the page shows it: a row for each series, and its pairs on demand.

use std::collections::BTreeMap;

use super::filter::{Filter, Filterable};
use super::interval::{IntervalBar, shared_axis};
use super::status::series_id;
use crate::catalog::Catalog;
use crate::record::{SeriesKey, ShownUnit};
use crate::render::{Table, comparison_csv, interval, percent, quantity_in, share, values};
use crate::store::Dataset;
use crate::verdict::{self, Compared, Comparison, Judged, MetricRules, Verdict, median};

/// What `benchmatrix compare` gives, with the runs that it went by.
pub struct Verdicts {
    pub comparison: Comparison,
    compared: Compared,
}

#[derive(Debug, Clone, PartialEq)]
pub struct VerdictRow {
    pub key: SeriesKey,
    pub verdict: &'static str,
    pub name: String,
    /// The device and the metric.
    pub detail: String,
    /// None for a cell without any result.
    pub series_id: Option<String>,
    pub change: String,
    pub values: String,
    pub bar: Option<IntervalBar>,
    pub interval: String,
    /// What it was set against.
    pub baseline: String,
    pub advice: String,
}

impl Verdicts {
    /// `compared` has been prepared.
    pub fn new(compared: Compared, catalog: &Catalog) -> Self {
        Self {
            comparison: verdict::compare(&compared, MetricRules::of(catalog)),
            compared,
        }
    }

    pub fn shown(&self, filter: &Filter) -> Comparison {
        let is_shown =
            |it: &Judged| filter.admits(&it.key) && filter.admits_verdict(it.verdict.label());
        self.comparison.only(is_shown)
    }

    pub fn filterable(&self) -> Filterable {
        let verdicts = [Verdict::Regressed]
            .into_iter()
            .chain(self.comparison.verdicts());
        Filterable {
            keys: self
                .comparison
                .series
                .iter()
                .map(|it| it.key.clone())
                .collect(),
            verdicts: verdicts.map(Verdict::label).collect(),
        }
    }

    /// A row for each round or repeat of a series. A side that gave nothing in it is blank.
    pub fn pairs(&self, key: &SeriesKey) -> Table {
        let sides = [self.compared.base.as_ref(), Some(&self.compared.head)];
        let [base, head] = sides.map(|side| side.map(|it| by_round(it, key)).unwrap_or_default());

        let judged = self
            .comparison
            .series
            .iter()
            .find(|judged| judged.key == *key);
        let all = base.values().chain(head.values()).copied();
        let unit = ShownUnit::suiting(judged.map_or("", |judged| &judged.unit), all);
        let shown =
            |value: Option<&f64>| value.map(|it| quantity_in(*it, &unit)).unwrap_or_default();

        let mut rounds = Vec::from_iter(base.keys().chain(head.keys()));
        rounds.sort();
        rounds.dedup();
        let rows = (1..).zip(rounds).map(|(number, round)| {
            let (base, head) = (base.get(round), head.get(round));
            let change = base
                .zip(head)
                .map(|(base, head)| (head - base) / base.abs());
            [
                format!("{number}"),
                shown(base),
                shown(head),
                percent(change.filter(|it| it.is_finite())),
            ]
        });
        Table::new("Pairs", ["pair", "base", "head", "change"], rows)
    }
}

/// A series' value in each round, by the workflow's run and the round's number.
fn by_round(side: &Dataset, key: &SeriesKey) -> BTreeMap<(Option<u64>, u64), f64> {
    let mut rounds: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for point in side.find(key).iter().flat_map(|series| &series.points) {
        let run = &side.runs[point.run];
        rounds
            .entry((run.id, run.repeat))
            .or_default()
            .push(point.value);
    }
    rounds
        .into_iter()
        .map(|(round, values)| (round, median(&values)))
        .collect()
}

/// The command line's CSV, but a cell that only failed has no metric, as on screen.
pub fn csv_table(comparison: &Comparison) -> Table {
    let mut comparison = comparison.clone();
    for judged in &mut comparison.series {
        judged.key.metric = judged.key.shown_metric().into();
    }
    comparison_csv(&comparison)
}

/// The first rows of a comparison. All their bars share one axis.
pub fn rows(comparison: &Comparison, most: usize) -> Vec<VerdictRow> {
    let axis = shared_axis(&comparison.series);

    let row = |judged: &Judged| {
        let key = &judged.key;
        let detail = format!("{}, {}", key.place(), key.shown_metric());

        VerdictRow {
            key: key.clone(),
            verdict: judged.verdict.label(),
            name: format!("{} {}", key.model, key.config),
            detail: detail.trim_matches([',', ' ']).into(),
            series_id: (!key.is_of_failure()).then(|| series_id(key)),
            change: percent(judged.change),
            values: values(judged),
            bar: IntervalBar::of(judged, axis),
            interval: interval_and_tolerance(judged),
            baseline: judged.baseline.clone(),
            advice: judged.advice(),
        }
    };
    comparison.series.iter().take(most).map(row).collect()
}

fn interval_and_tolerance(judged: &Judged) -> String {
    let tolerance = format!("tolerance ±{}", share(Some(judged.tolerance)));

    match (judged.interval, judged.change) {
        (Some(_), _) => format!("{}; {tolerance}", interval(judged.interval)),
        (None, Some(_)) => tolerance,
        (None, None) => String::new(),
    }
}
