//! Which results are shown. All are judged first, so a filter changes no verdict.

use std::collections::BTreeSet;
use std::iter::once;

use itertools::Itertools;

use crate::dashboard::choice::{Choice, Menu};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::record::SeriesKey;
use crate::store::{DAY, RunInfo};
use crate::time;

/// What history calls a series that hasn't moved, and what a comparison calls it.
const UNMOVED: [&str; 2] = ["steady", "unchanged"];

#[derive(Debug, Clone, PartialEq)]
pub struct Filter {
    /// The value that each chosen facet must have.
    facets: Vec<(Facet, String)>,
    /// Empty for all.
    verdict: String,
    pub period: Period,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Period {
    /// In seconds since the epoch.
    times: std::ops::Range<i64>,
}

/// A part of a series' key that can be filtered on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Model,
    Config,
    Device,
    Metric,
}

/// What a tab has to filter.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filterable {
    pub keys: Vec<SeriesKey>,
    /// Most urgent first.
    pub verdicts: Vec<&'static str>,
}

impl Filter {
    pub fn of(link: &Link) -> Self {
        let chosen = Facet::ALL.into_iter().filter(|facet| link.has(facet.key()));
        let start = time::parse(link.get(key::FROM));
        let end = time::parse(link.get(key::TO)).map(|last_day| last_day + DAY);

        Self {
            facets: chosen.map(|it| (it, link.get(it.key()).into())).collect(),
            verdict: link.get(key::VERDICT).to_ascii_lowercase(),
            period: Period {
                times: start.unwrap_or(i64::MIN)..end.unwrap_or(i64::MAX),
            },
        }
    }

    /// A failure stands for every metric of its cell, and a failed export for every device.
    pub fn admits(&self, key: &SeriesKey) -> bool {
        self.facets.iter().all(|(facet, wanted)| {
            let value = facet.value_in(key);
            value == *wanted || (value.is_empty() && key.is_of_failure())
        })
    }

    pub fn admits_verdict(&self, label: &str) -> bool {
        let wanted = self.verdict.as_str();
        wanted.is_empty()
            || wanted == label
            || [wanted, label].iter().all(|it| UNMOVED.contains(it))
    }
}

impl Period {
    /// A run without a time is in every period.
    pub fn holds(&self, run: &RunInfo) -> bool {
        run.time.is_none_or(|time| self.times.contains(&time))
    }
}

impl Facet {
    pub const ALL: [Self; 4] = [Self::Model, Self::Config, Self::Device, Self::Metric];

    /// Its name in a link.
    pub fn key(self) -> &'static str {
        match self {
            Self::Model => key::MODEL,
            Self::Config => key::CONFIG,
            Self::Device => key::DEVICE,
            Self::Metric => key::METRIC,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Model => "Model",
            Self::Config => "Config",
            Self::Device => "Device",
            Self::Metric => "Metric",
        }
    }

    fn value_in(self, key: &SeriesKey) -> String {
        match self {
            Self::Model => key.model.clone(),
            Self::Config => key.config.clone(),
            Self::Device => key.device.to_string(),
            Self::Metric => key.shown_metric().into(),
        }
    }
}

impl Filterable {
    pub fn facet_menu(&self, facet: Facet, chosen: &str) -> Menu {
        let values: BTreeSet<_> = self.keys.iter().map(|key| facet.value_in(key)).collect();
        all_or_one_of(values.iter().map(String::as_str), chosen)
    }

    pub fn verdict_menu(&self, chosen: &str) -> Menu {
        all_or_one_of(self.verdicts.iter().copied().unique(), chosen)
    }
}

fn all_or_one_of<'a>(values: impl Iterator<Item = &'a str>, chosen: &str) -> Menu {
    let choices = values.filter(|value| !value.is_empty()).map(Choice::plain);
    Menu::new(once(Choice::new("", "All")).chain(choices), chosen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, filter};

    #[test]
    fn a_period_holds_both_of_its_days() {
        let runs_in = |query| {
            let runs = ANALYSIS.dataset.runs.iter();
            runs.filter(|run| filter(query).period.holds(run)).count()
        };

        assert_eq!(runs_in("from=2026-01-02&to=2026-01-04"), 3);
        assert_eq!(runs_in("from=soon"), 60);
    }

    #[test]
    fn a_series_must_fit_every_chosen_facet() {
        let key = &ANALYSIS.dataset.series[0].key;
        let query = format!("model={}&device={}", key.model, key.device);

        assert!(filter(&query).admits(key));
        assert!(!filter(&format!("{query}&metric=other")).admits(key));
        assert_eq!(
            ANALYSIS.filterable().facet_menu(Facet::Metric, "").choices,
            [Choice::new("", "All"), Choice::plain(&key.metric)]
        );
    }

    #[test]
    fn a_failure_is_hidden_only_by_what_it_names() {
        let failure = &ANALYSIS.dataset.failures[0].key;

        assert!(filter("metric=any").admits(failure));
        assert!(!filter("model=other").admits(failure));
    }
}
