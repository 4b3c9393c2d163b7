//! Choosing two commits of the results, and comparing them.

use itertools::Itertools;

use super::filter::SeriesFilter;
use crate::catalog::Catalog;
use crate::dashboard::choice::{Choice, Menu};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::plan::Side;
use crate::record::SeriesKey;
use crate::store::{Dataset, RunInfo};
use crate::text::short;
use crate::time;
use crate::verdict::{self, Compared, Comparison, MetricRules};

/// The two sides as a link names them: each a branch, the start of a commit, or empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Revisions {
    base: String,
    head: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct CommitPair {
    base: String,
    head: String,
}

impl Revisions {
    /// The head is `tip` in a link, since `head` is part of a request.
    pub fn of(link: &Link) -> Self {
        Self {
            base: link.get(key::BASE).into(),
            head: link.get(key::TIP).into(),
        }
    }

    pub fn base_menu(&self, all: &Dataset) -> Menu {
        let commits = self.commits(all).unwrap_or_default();
        menu(all, &self.base, &commits.base)
    }

    pub fn head_menu(&self, all: &Dataset) -> Menu {
        let commits = self.commits(all).unwrap_or_default();
        menu(all, &self.head, &commits.head)
    }

    /// The other runs tell the noise.
    pub fn compare(
        &self,
        all: &Dataset,
        catalog: &Catalog,
        filter: &SeriesFilter,
    ) -> Option<Comparison> {
        let commits = self.commits(all)?;
        let is_shown = |key: &SeriesKey| filter.admits(key);
        let compared = Compared {
            base: Some(all.only(&|run| run.commit == commits.base, &is_shown)),
            head: all.only(&|run| run.commit == commits.head, &is_shown),
            history: all.only(&|run| run.side.is_none(), &is_shown),
        };

        Some(verdict::compare(
            &compared.prepare(catalog, None),
            MetricRules::of(catalog),
        ))
    }

    /// By default, an A/B run's sides, or else the last two commits.
    fn commits(&self, all: &Dataset) -> Option<CommitPair> {
        let head = match self.head.as_str() {
            "" => latest_commit(all, |run| !is_base(run))?,
            name => named_commit(all, name)?,
        };
        let base = match self.base.as_str() {
            "" => latest_commit(all, is_base)
                .or_else(|| latest_commit(all, |run| run.commit != head))?,
            name => named_commit(all, name)?,
        };

        Some(CommitPair { base, head })
    }
}

fn is_base(run: &RunInfo) -> bool {
    run.side == Some(Side::Base)
}

fn latest_commit(all: &Dataset, fits: impl Fn(&RunInfo) -> bool) -> Option<String> {
    let run = newest_first(all).find(|run| fits(run))?;
    Some(run.commit.clone())
}

/// Both sides of an A/B run carry the head's branch, so a base run is never a branch's latest.
fn named_commit(all: &Dataset, name: &str) -> Option<String> {
    latest_commit(all, |run| {
        (run.branch == name && !is_base(run)) || run.commit.starts_with(name)
    })
}

/// The runs that name a commit.
fn newest_first(all: &Dataset) -> impl Iterator<Item = &RunInfo> {
    all.runs.iter().rev().filter(|run| !run.commit.is_empty())
}

/// Branches, and then commits from the newest.
fn menu(all: &Dataset, named: &str, default: &str) -> Menu {
    let mut choices = Vec::new();

    for branch in all.branches() {
        choices.push(Choice::new(branch, format!("{branch} (latest commit)")));
    }
    for run in newest_first(all).unique_by(|&run| &run.commit) {
        let date = run.time.map(time::date).unwrap_or_default();
        let label = format!("{} {date} {}", short(&run.commit), run.branch);
        choices.push(Choice::new(&run.commit, label));
    }

    Menu::new(choices, if named.is_empty() { default } else { named })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{CATALOG, DATASET, filter};
    use crate::verdict::Verdict;

    fn revisions(query: &str) -> Revisions {
        Revisions::of(&Link::parse(query))
    }

    fn commit(night: usize) -> &'static str {
        &DATASET.runs[night].commit
    }

    #[test]
    fn the_default_is_an_ab_run_or_else_the_last_two_commits() {
        let unnamed = revisions("");
        assert_eq!(unnamed.base_menu(&DATASET).chosen, commit(58));
        assert_eq!(unnamed.head_menu(&DATASET).chosen, commit(59));

        let mut with_ab = DATASET.clone();
        with_ab.runs[59].side = Some(Side::Base);
        assert_eq!(unnamed.base_menu(&with_ab).chosen, commit(59));
        assert_eq!(unnamed.head_menu(&with_ab).chosen, commit(58));
    }

    #[test]
    fn the_menu_has_branches_and_then_commits() {
        let choices = revisions("").base_menu(&DATASET).choices;

        assert_eq!(choices.len(), 61);
        assert_eq!(choices[0].label, "main (latest commit)");
        assert!(choices[1].label.ends_with(" 2026-03-01 main"));
    }

    #[test]
    fn a_commit_before_the_regression_shows_it_against_the_branch() {
        let compare = |query: &str| revisions(query).compare(&DATASET, &CATALOG, &filter(""));

        let comparison = compare(&format!("base={}&tip=main", short(commit(45)))).unwrap();
        assert_eq!(comparison.series[0].verdict, Verdict::Regressed);
        assert_eq!(compare("base=unknown"), None);
    }
}
