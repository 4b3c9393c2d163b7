//! The rankings: which config and device is fastest for each model.

use std::collections::BTreeMap;

use super::analysis::Analysis;
use super::filter::SeriesFilter;
use crate::catalog::Better;
use crate::record::{Dimension, ShownUnit, Unit, split_unit};
use crate::render::{Table, percent, quantity_in, share};
use crate::verdict::{Trend, levels_differ};

/// For each model and metric, its configs and devices from best to worst at their present levels.
pub fn fastest(analysis: &Analysis, filter: &SeriesFilter) -> Vec<Table> {
    let mut contests: BTreeMap<Contest, Vec<&Trend>> = BTreeMap::new();
    for trend in &analysis.history.series {
        if filter.admits(&trend.key) {
            contests.entry(Contest::of(trend)).or_default().push(trend);
        }
    }

    contests.values().map(|rivals| rank(rivals)).collect()
}

/// Only series of one model and metric, in units that convert, are rivals.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Contest<'a> {
    model: &'a str,
    metric_stem: String,
    dimension: Option<Dimension>,
}

impl<'a> Contest<'a> {
    fn of(trend: &'a Trend) -> Self {
        Self {
            model: &trend.key.model,
            metric_stem: split_unit(&trend.key.metric).stem,
            dimension: Unit::parse(&trend.unit).map(|unit| unit.dimension().clone()),
        }
    }
}

/// There is at least one rival.
fn rank(rivals: &[&Trend]) -> Table {
    let common_unit = &rivals[0].unit;
    let mut rivals = Vec::from_iter(rivals.iter().map(|it| converted(it, common_unit)));
    let shown_unit = ShownUnit::suiting(common_unit, rivals.iter().map(present_level));

    if rivals[0].better == Better::Lower {
        rivals.sort_by(|a, b| present_level(a).total_cmp(&present_level(b)));
    } else {
        rivals.sort_by(|a, b| present_level(b).total_cmp(&present_level(a)));
    }
    let best = &rivals[0];

    let head = [
        "config",
        "device",
        "present level",
        "against the best",
        "noise",
    ];
    let rows = rivals.iter().map(|trend| {
        [
            trend.key.config.clone(),
            trend.key.place(),
            quantity_in(present_level(trend), &shown_unit),
            gap(best, trend),
            share(trend.noise),
        ]
    });

    let title = format!("{}: {}", best.key.model, best.key.metric);
    Table::new(title, head, rows)
}

/// The trend with its present level in another unit.
fn converted(trend: &Trend, unit: &str) -> Trend {
    let units = Unit::parse(&trend.unit).zip(Unit::parse(unit));
    let factor = units
        .and_then(|(from, to)| from.factor_to(&to))
        .unwrap_or(1.0);

    let mut trend = trend.clone();
    trend.latest *= factor;
    if let Some(level) = trend.levels.last_mut() {
        level.value *= factor;
        level.band = level.band.map(|edge| edge * factor);
    }
    trend
}

fn present_level(trend: &Trend) -> f64 {
    let last = trend.levels.last();
    last.map_or(trend.latest, |level| level.value)
}

fn gap(best: &Trend, trend: &Trend) -> String {
    if trend.key == best.key {
        return "best".into();
    }
    if !levels_differ(best, trend) {
        return "too close to tell".into();
    }

    let gap = present_level(trend) / present_level(best) - 1.0;
    percent(gap.is_finite().then_some(gap))
}

pub fn have_rows(tables: &[Table]) -> bool {
    tables.iter().any(|table| !table.rows.is_empty())
}

/// Tables with the same head as one, for a CSV file. A first column holds each row's title.
pub fn joined(tables: &[Table]) -> Table {
    let mut joined = Table::default();
    joined.head.push("of");
    if let Some(first) = tables.first() {
        joined.head.extend(&first.head);
    }

    for table in tables {
        for row in &table.rows {
            let mut titled = vec![table.title.clone()];
            titled.extend_from_slice(row);
            joined.rows.push(titled);
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, filter, open};
    use crate::dashboard::results::status::SeriesStatus;

    /// A steady series under another config's name, at a multiple of its level.
    fn rival(config: &str, factor: f64, better: Better) -> Trend {
        let mut trend = open(SeriesStatus::Steady).trend().clone();
        trend.key.config = config.into();
        trend.levels[0].value *= factor;
        trend.better = better;
        trend
    }

    fn ranked(better: Better) -> Vec<String> {
        let factors = [("double", 2.0), ("usual", 1.0), ("near", 1.001)];
        let rivals = factors.map(|(config, factor)| rival(config, factor, better));

        let table = rank(&rivals.each_ref());
        let lines = table
            .rows
            .iter()
            .map(|row| format!("{} {}", row[0], row[3]));
        lines.collect()
    }

    #[test]
    fn a_gap_is_given_only_where_it_is_more_than_noise() {
        assert_eq!(
            ranked(Better::Lower),
            ["usual best", "near too close to tell", "double +100.0%"]
        );
        assert_eq!(ranked(Better::Higher)[0], "double best");
    }

    #[test]
    fn rivals_are_ranked_in_one_unit() {
        let usual = rival("usual", 1.0, Better::Lower);
        let mut half = rival("half", 500.0, Better::Lower);
        half.unit = "us".into();

        let rows = rank(&[&usual, &half]).rows;
        assert_eq!([&rows[0][0], &rows[1][3]], ["half", "+100.0%"]);
        assert!(rows.iter().all(|row| row[2].ends_with(" ms")));

        assert!(Contest::of(&usual) == Contest::of(&half));
        half.unit = "J".into();
        assert!(Contest::of(&usual) != Contest::of(&half));
    }

    #[test]
    fn each_model_has_a_table_and_the_csv_has_them_all() {
        let tables = fastest(&ANALYSIS, &filter(""));
        assert_eq!(tables.len(), 3);
        assert!(have_rows(&tables));
        assert!(!have_rows(&fastest(&ANALYSIS, &filter("model=nope"))));

        let csv = joined(&tables).csv();
        assert!(csv.starts_with("of,config,device,"));
        assert_eq!(csv.lines().count(), 1 + ANALYSIS.all().count());
    }
}
