//! The sources on screen: what became of each, and the results that they give together.

use std::sync::Arc;

use itertools::Itertools;

use super::loading::{Loaded, RunsOwnCatalog};
use super::result_set::ResultSet;
use super::source::Source;
use crate::catalog::Catalog;
use crate::dashboard::remark::Remark;
use crate::store::{Dataset, DatasetBuilder};
use crate::text::some_of;

/// A source, with what it gave once it has been read.
#[derive(Clone)]
pub struct ListedSource {
    pub source: Source,
    pub loaded: Option<Arc<Loaded>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SourceRow {
    pub source: Source,
    /// Empty where its results are in use.
    pub why_unused: &'static str,
    pub remarks: Vec<Remark>,
}

/// The sources, and the page's catalog.
pub struct SourceList<'a> {
    pub all: &'a [ListedSource],
    pub catalog: &'a Arc<Catalog>,
}

impl SourceRow {
    pub fn has_failed(&self) -> bool {
        !self.why_unused.is_empty() && !self.remarks.is_empty()
    }
}

impl ListedSource {
    fn with_results(&self) -> Option<&Loaded> {
        self.loaded
            .as_deref()
            .filter(|loaded| !loaded.builder.is_empty())
    }
}

impl SourceList<'_> {
    /// Those with something to say come first.
    pub fn rows(&self) -> Vec<SourceRow> {
        let row = |listed: &ListedSource| SourceRow {
            source: listed.source.clone(),
            why_unused: self.why_unused(listed).unwrap_or_default(),
            remarks: listed
                .loaded
                .iter()
                .flat_map(|it| it.remarks.clone())
                .collect(),
        };

        let rows = self.all.iter().map(row);
        rows.sorted_by_key(|row| row.why_unused.is_empty() && row.remarks.is_empty())
            .collect()
    }

    /// None where no source has any.
    pub fn results(&self) -> Option<ResultSet> {
        let used = self
            .all
            .iter()
            .filter(|listed| self.why_unused(listed).is_none());

        let mut builder = DatasetBuilder::default();
        for loaded in used.clone().filter_map(ListedSource::with_results) {
            builder.append(loaded.builder.clone());
        }
        if builder.is_empty() {
            return None;
        }

        let own = self.catalog_of_last_run();
        let catalog = own.map_or(self.catalog, |own| &own.catalog);
        Some(ResultSet {
            home_of_catalog: own.map(|own| own.repo.clone()),
            sources: used.map(|listed| listed.source.clone()).collect(),
            ..ResultSet::new(builder.finish(), catalog.clone())
        })
    }

    fn why_unused(&self, listed: &ListedSource) -> Option<&'static str> {
        let is_real =
            |it: &ListedSource| it.source != Source::Sample && it.with_results().is_some();

        match listed.with_results() {
            None if listed.loaded.is_none() => Some("not loaded"),
            None => Some("no results"),
            Some(_) if listed.source == Source::Sample && self.all.iter().any(is_real) => {
                Some("left out, since there are real results")
            }
            Some(loaded) if self.goes_by_other_rules(loaded) => {
                Some("left out, since the last run's catalog has other rules")
            }
            Some(_) => None,
        }
    }

    fn catalog_of_last_run(&self) -> Option<&RunsOwnCatalog> {
        let mut runs = self
            .all
            .iter()
            .filter(|it| matches!(it.source, Source::Run { .. }));
        runs.rfind(|it| it.with_results().is_some())?
            .with_results()?
            .catalog
            .as_ref()
    }

    /// One catalog judges them all. A bundled one that is only at hand gives way to a run's.
    fn goes_by_other_rules(&self, loaded: &Loaded) -> bool {
        let judge = self
            .catalog_of_last_run()
            .map_or(self.catalog, |own| &own.catalog);

        match &loaded.catalog {
            Some(own) => own.catalog.metrics != judge.metrics,
            None => self.catalog.metrics != judge.metrics && !self.catalog.is_bundled(),
        }
    }
}

/// What is to be said of the results as a whole.
pub fn remarks_on(results: &ResultSet) -> Vec<Remark> {
    let sample = "Sample data: these numbers are invented, and were measured on no device.";
    let sample = results.is_sample().then(|| sample.to_owned());

    Remark::warnings(sample.into_iter().chain(mixed_repositories(&results.all)))
}

fn mixed_repositories(all: &Dataset) -> Option<String> {
    let named = all
        .runs
        .iter()
        .map(|run| &run.repo)
        .filter(|repo| !repo.is_empty());
    let repos = named
        .unique_by(|repo| repo.to_ascii_lowercase())
        .collect_vec();

    (repos.len() > 1).then(|| {
        let repos = some_of(repos, 4);
        format!("These results are of several repositories, and share their series: {repos}.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::chosen_file::ChosenFile;
    use crate::dashboard::results::example::{CATALOG, RESULT, dropped, load, named};
    use crate::github::Repo;

    fn listed(source: Source) -> ListedSource {
        ListedSource {
            loaded: Some(load(source.clone()).into()),
            source,
        }
    }

    fn used(all: &[ListedSource], catalog: &Arc<Catalog>) -> Vec<String> {
        let results = SourceList { all, catalog }.results().unwrap();
        results.sources.iter().map(Source::name).collect()
    }

    #[test]
    fn the_sample_outlasts_a_bad_file_and_never_mixes_with_a_good_one() {
        let sample = listed(Source::Sample);
        let file = |text| listed(dropped(vec![ChosenFile::with_text("a.json", text)]));

        assert_eq!(used(&[sample.clone(), file("{")], &CATALOG), ["sample"]);
        assert_eq!(used(&[sample, file(RESULT)], &CATALOG), ["a.json"]);
    }

    #[test]
    fn results_of_other_rules_are_not_judged_together() {
        let with_rule = |better| {
            let toml = format!("version = 1\nmetrics.time.better = '{better}'");
            Arc::new(Catalog::parse(&toml).unwrap())
        };
        let loaded = Loaded {
            catalog: Some(RunsOwnCatalog {
                catalog: with_rule("higher"),
                repo: Repo::parse("o/other").unwrap(),
            }),
            ..load(named("r.json"))
        };
        let run = ListedSource {
            source: named("7"),
            loaded: Some(loaded.into()),
        };
        let all = [listed(named("r.json")), run];

        assert_eq!(used(&all, &with_rule("lower")), ["7"]);
        assert_eq!(used(&all, &CATALOG), ["r.json", "7"]);
    }
}
