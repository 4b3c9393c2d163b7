//! Which config and device is fastest for each model.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::analysis::{AnalysedSeries, Analysis};
use super::filter::Filter;
use super::overview::named_rows;
use super::status::SeriesStatus;
use crate::catalog::Better;
use crate::record::{Dimension, ShownUnit, Unit, split_unit};
use crate::render::{Table, number, percent, quantity_in, share};
use crate::verdict::{PresentLevel, Trend};

/// The figures come first, since a phone shows only three columns without scrolling.
const HEAD: [&str; 5] = [
    "against the best",
    "present level",
    "config",
    "device",
    "noise",
];

/// A run is unusual if it is above or below all of this many before it.
const RECENT_RUNS: usize = 30;

/// Tables for people, and their rows as plain numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    pub tables: Vec<Table>,
    pub csv: Table,
}

/// Only series of one model and metric, in units that convert, are rivals.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ContestKey<'a> {
    model: &'a str,
    metric_stem: String,
    /// The unit's dimension, or else its name.
    kind: Result<Dimension, &'a str>,
    better: Better,
}

/// Rivals from best to worst, and then those that have no present level. There is at least one.
struct Contest<'a> {
    unit: &'a str,
    rivals: Vec<Rival<'a>>,
}

struct Rival<'a> {
    analysed: AnalysedSeries<'a>,
    /// In the contest's unit.
    level: PresentLevel,
    /// Why its last level is not its present one.
    lapse: Option<SeriesStatus>,
}

/// All series compete, and the filter then hides some. So "best" means the same under any filter.
pub fn fastest(analysis: &Analysis, filter: &Filter) -> Ranking {
    let mut by_key: BTreeMap<ContestKey, Vec<AnalysedSeries>> = BTreeMap::new();
    for analysed in analysis.all() {
        by_key
            .entry(ContestKey::of(analysed.trend))
            .or_default()
            .push(analysed);
    }
    let contests = by_key.into_values().map(Contest::new).collect_vec();

    let is_shown = |rival: &Rival| analysis.shows(rival.analysed, filter);
    let tables = contests.iter().map(|contest| contest.table(&is_shown));
    let rows = contests.iter().flat_map(|contest| {
        let shown = contest.rivals.iter().filter(|rival| is_shown(rival));
        shown.map(|rival| (&rival.analysed.trend.key, contest.csv_row(rival)))
    });

    Ranking {
        tables: tables.filter(|table| !table.rows.is_empty()).collect(),
        csv: named_rows(["level", "unit", "gap", "noise", "against_the_best"], rows),
    }
}

impl<'a> ContestKey<'a> {
    fn of(trend: &'a Trend) -> Self {
        let dimension = Unit::parse(&trend.unit).map(|unit| unit.dimension().clone());
        Self {
            model: &trend.key.model,
            metric_stem: split_unit(&trend.key.metric).stem,
            kind: dimension.ok_or(trend.unit.as_str()),
            better: trend.better,
        }
    }
}

impl<'a> Contest<'a> {
    fn new(all: Vec<AnalysedSeries<'a>>) -> Self {
        let Trend { unit, better, .. } = all[0].trend;
        let sign = if *better == Better::Lower { 1.0 } else { -1.0 };

        let mut rivals = all.into_iter().map(|it| Rival::new(it, unit)).collect_vec();
        rivals.sort_by(|a, b| (sign * a.level.value).total_cmp(&(sign * b.level.value)));
        rivals.sort_by_key(|rival| rival.lapse.is_some());
        Self { unit, rivals }
    }

    fn table(&self, is_shown: &dyn Fn(&Rival) -> bool) -> Table {
        let unit = ShownUnit::suiting(self.unit, self.rivals.iter().filter_map(Rival::present));
        let rows = self.rivals.iter().filter(|it| is_shown(it)).map(|rival| {
            let trend = rival.analysed.trend;
            [
                self.standing(rival),
                rival
                    .present()
                    .map(|it| quantity_in(it, &unit))
                    .unwrap_or_default(),
                trend.key.config.clone(),
                trend.key.place(),
                share(trend.noise),
            ]
        });

        let best = &self.rivals[0];
        let key = &best.analysed.trend.key;
        let mut title = format!("{}: {}", key.model, key.metric);
        if !is_shown(best) && best.lapse.is_none() {
            let place = key.place();
            title += &format!(" (a filter hides the best: {} on {place})", key.config);
        }
        Table::new(title, HEAD, rows)
    }

    fn csv_row(&self, rival: &Rival) -> [String; 5] {
        [
            number(rival.present()),
            self.unit.into(),
            number(self.gap(rival)),
            number(rival.analysed.trend.noise),
            self.standing(rival).trim_start_matches('+').into(),
        ]
    }

    fn gap(&self, rival: &Rival) -> Option<f64> {
        let best = self.rivals[0].level.value;
        Some((rival.present()? - best) / best.abs()).filter(|gap| gap.is_finite())
    }

    fn standing(&self, rival: &Rival) -> String {
        if let Some(lapse) = rival.lapse {
            return format!("not ranked: {}", lapse.label());
        }

        let best = &self.rivals[0];
        let ties = |other: &Rival| {
            let is_equal = other.level.value == best.level.value;
            other.lapse.is_none()
                && (is_equal || other.level.differs_from(best.level) == Some(false))
        };
        let place = match rival.level.differs_from(best.level) {
            _ if ties(rival) && self.rivals[1..].iter().any(ties) => "tied for best".into(),
            _ if std::ptr::eq(rival, best) => "best".into(),
            None => format!("{}, with too few runs to be sure", percent(self.gap(rival))),
            Some(_) => percent(self.gap(rival)),
        };
        place + rival.doubt()
    }
}

impl<'a> Rival<'a> {
    fn new(analysed: AnalysedSeries<'a>, unit: &str) -> Self {
        let units = Unit::parse(&analysed.trend.unit).zip(Unit::parse(unit));
        let factor = units.and_then(|(from, to)| from.factor_to(&to));
        let is_lapse =
            |it: &SeriesStatus| matches!(it, SeriesStatus::Failed | SeriesStatus::Silent);

        Self {
            analysed,
            level: analysed.level.times(factor.unwrap_or(1.0)),
            lapse: analysed.standing.statuses().find(is_lapse),
        }
    }

    /// Why its level may be about to change.
    fn doubt(&self) -> &'static str {
        let AnalysedSeries {
            series,
            trend,
            level,
            is_suspected,
            ..
        } = self.analysed;
        let earlier = series.points.iter().rev().skip(1).take(RECENT_RUNS);
        let is_unusual = earlier.map(|it| it.value < trend.latest).all_equal();

        if is_suspected {
            " (a slowdown that is not yet confirmed)"
        } else if is_unusual && trend.is_far_from(level.value, trend.latest) {
            " (its last run was far from this level)"
        } else {
            ""
        }
    }

    fn present(&self) -> Option<f64> {
        self.lapse.is_none().then_some(self.level.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{analyse, filter};
    use crate::record::{FailureKind, Record, Time};
    use crate::store::{DAY, DatasetBuilder, Provenance};

    /// Each config has a metric, a level for 29 nights, and a value for the 30th or else a failure.
    fn ranked(configs: &[(&str, &str, f64, Option<f64>)], query: &str) -> Vec<String> {
        let mut builder = DatasetBuilder::default();
        for (night, &(config, metric, level, last)) in (1..=30).cartesian_product(configs) {
            let usual = level * (1.0 + 0.004 * (night % 5) as f64);
            let mut record = match if night < 30 { Some(usual) } else { last } {
                Some(value) => Record::new("b", "m", config, metric, &[value]),
                None => Record::failure("b", FailureKind::Job, "It broke"),
            };
            record.model.name = "m".into();
            record.model.config = config.into();
            record.stamp.commit = Some(format!("{night:08}"));
            record.stamp.time = Some(Time::Seconds(1_767_225_600 + DAY * night));
            builder.add_record(record, &Provenance::default());
        }

        let ranking = fastest(&analyse(builder.finish()), &filter(query));
        let rows = ranking.tables.iter().flat_map(|table| &table.rows);
        rows.map(|row| format!("{} {}", row[2], row[0])).collect()
    }

    #[test]
    fn rivals_are_ranked_in_one_unit_and_a_tie_is_called_one() {
        let configs = [
            ("double", "latency(s)", 0.02, Some(0.02)),
            ("usual", "latency(ms)", 10.0, Some(10.0)),
            ("near", "latency(us)", 10_001.0, Some(10_001.0)),
        ];

        assert_eq!(
            ranked(&configs, ""),
            [
                "usual tied for best",
                "near tied for best",
                "double +100.0%"
            ]
        );
        assert_eq!(ranked(&configs, "config=double"), ["double +100.0%"]);
    }

    #[test]
    fn neither_a_failure_nor_a_level_that_is_gone_is_best() {
        let configs = [
            ("broken", "latency(ms)", 1.0, None),
            ("slowed", "latency(ms)", 5.0, Some(20.16)),
            ("usual", "latency(ms)", 10.0, Some(10.0)),
            ("lucky", "latency(ms)", 30.0, Some(3.0)),
        ];

        assert_eq!(
            ranked(&configs, ""),
            [
                "usual best",
                "slowed +100.0% (a slowdown that is not yet confirmed)",
                "lucky +200.0% (its last run was far from this level)",
                "broken not ranked: failed"
            ]
        );
    }
}
