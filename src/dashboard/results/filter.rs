//! Which results are shown: a branch and dates choose the runs, and four facets the series.

use std::collections::BTreeSet;
use std::iter::once;

use crate::catalog::Catalog;
use crate::dashboard::choice::{Choice, Menu};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::record::SeriesKey;
use crate::store::{DAY, Dataset};
use crate::time;
use crate::verdict::prepare_history;

/// The runs that are analysed.
#[derive(Debug, Clone, PartialEq)]
pub struct Period {
    /// Without one, the branch with most runs.
    branch: Option<String>,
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

/// The value that each chosen facet must have.
#[derive(Debug, Clone, PartialEq)]
pub struct SeriesFilter {
    wanted: Vec<(Facet, String)>,
}

impl Period {
    pub fn of(link: &Link) -> Self {
        let start = time::parse(link.get(key::FROM));
        let end = time::parse(link.get(key::TO)).map(|last_day| last_day + DAY);

        Self {
            branch: link.has(key::ON).then(|| link.get(key::ON).into()),
            times: start.unwrap_or(i64::MIN)..end.unwrap_or(i64::MAX),
        }
    }

    /// A run without a time is in every period.
    pub fn select(&self, all: &Dataset, catalog: &Catalog) -> Dataset {
        let is_within = |time| self.times.contains(&time);

        let within = all.only(&|run| run.time.is_none_or(is_within), &|_| true);
        prepare_history(within, catalog, self.branch.as_deref())
    }
}

impl Facet {
    pub const ALL: [Self; 4] = [Self::Model, Self::Config, Self::Device, Self::Metric];

    /// Its name in a link.
    pub fn key(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Config => "config",
            Self::Device => "device",
            Self::Metric => "metric",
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

    /// "All", and then each value that the results have.
    pub fn menu(self, all: &Dataset, chosen: &str) -> Menu {
        let keys = all.series.iter().map(|series| &series.key);
        let mut values: BTreeSet<_> = keys.map(|key| self.value_in(key)).collect();
        values.remove("");

        let choices = values.iter().map(|value| Choice::plain(value));
        Menu::new(once(Choice::new("", "All")).chain(choices), chosen)
    }

    fn value_in(self, key: &SeriesKey) -> String {
        match self {
            Self::Model => key.model.clone(),
            Self::Config => key.config.clone(),
            Self::Device => key.device.to_string(),
            Self::Metric => key.metric.clone(),
        }
    }
}

impl SeriesFilter {
    pub fn of(link: &Link) -> Self {
        let chosen = Facet::ALL.into_iter().filter(|facet| link.has(facet.key()));
        let wanted = chosen.map(|facet| (facet, link.get(facet.key()).into()));

        Self {
            wanted: wanted.collect(),
        }
    }

    pub fn admits(&self, key: &SeriesKey) -> bool {
        self.wanted
            .iter()
            .all(|(facet, value)| facet.value_in(key) == *value)
    }
}

pub fn has_several_branches(all: &Dataset) -> bool {
    all.branches().len() > 1
}

/// The branch with most runs is the default, so its value is empty.
pub fn branch_menu(all: &Dataset, chosen: &str) -> Menu {
    let mut choices: Vec<_> = all.branches().into_iter().map(Choice::plain).collect();
    if let Some(usual) = choices.first_mut() {
        usual.value.clear();
    }
    Menu::new(choices, chosen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{CATALOG, DATASET, filter};

    fn runs_in(all: &Dataset, query: &str) -> usize {
        Period::of(&Link::parse(query))
            .select(all, &CATALOG)
            .runs
            .len()
    }

    #[test]
    fn a_period_holds_both_of_its_days() {
        assert_eq!(runs_in(&DATASET, "from=2026-01-02&to=2026-01-04"), 3);
        assert_eq!(runs_in(&DATASET, "from=soon"), 60);
    }

    #[test]
    fn the_branch_with_most_runs_is_the_default() {
        let mut all = DATASET.clone();
        assert!(!has_several_branches(&all));

        all.runs[0].branch = "feature".into();
        let offered = [Choice::new("", "main"), Choice::plain("feature")];
        assert!(has_several_branches(&all));
        assert_eq!(branch_menu(&all, "").choices, offered);
        assert_eq!([runs_in(&all, ""), runs_in(&all, "on=feature")], [59, 1]);
    }

    #[test]
    fn a_series_must_fit_every_chosen_facet() {
        let key = &DATASET.series[0].key;
        let query = format!("model={}&device={}", key.model, key.device);

        assert!(filter(&query).admits(key));
        assert!(!filter(&format!("{query}&metric=other")).admits(key));
        assert_eq!(
            Facet::Metric.menu(&DATASET, "").choices,
            [Choice::new("", "All"), Choice::plain(&key.metric)]
        );
    }
}
