//! Choosing two commits of the results, and comparing them.

use itertools::Itertools;

use super::result_set::ResultSet;
use super::verdicts::Verdicts;
use crate::dashboard::choice::{Choice, Menu};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::plan::Side;
use crate::store::{Dataset, RunInfo};
use crate::text::is_uncommitted;
use crate::time;
use crate::verdict::Compared;

/// The two sides as a link names them: each a branch, the start of a commit, or empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Revisions {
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
        menu(all, &self.base, self.base_run(all))
    }

    pub fn head_menu(&self, all: &Dataset) -> Menu {
        menu(all, &self.head, self.head_run(all))
    }

    /// As `benchmatrix compare` does, given each commit's runs and all the results as history.
    pub fn compare(&self, results: &ResultSet) -> Option<Verdicts> {
        let all = &results.all;
        let runs_like = |one: &RunInfo| {
            let version = version_of(one);
            all.only(
                &|run| run.side == one.side && version_of(run) == version,
                &|_| true,
            )
        };

        let compared = Compared {
            base: Some(runs_like(self.base_run(all)?)),
            head: runs_like(self.head_run(all)?),
            history: results.history(),
        };
        Some(Verdicts::new(
            compared.prepare(&results.catalog, None),
            &results.catalog,
        ))
    }

    /// The latest run of the head, which is by default the latest of all.
    fn head_run<'a>(&self, all: &'a Dataset) -> Option<&'a RunInfo> {
        match self.head.as_str() {
            "" => newest_first(all).next(),
            name => named(all, name, Side::Head),
        }
    }

    /// By default, what came before the head, on its own branch if that has more.
    fn base_run<'a>(&self, all: &'a Dataset) -> Option<&'a RunInfo> {
        if !self.base.is_empty() {
            return named(all, &self.base, Side::Base);
        }

        let head = self.head_run(all)?;
        let version = version_of(head);
        let earlier = newest_first(all).skip_while(|run| *run != head);
        earlier
            .filter(|run| version_of(run) != version)
            .min_by_key(|run| run.branch != head.branch)
    }
}

/// What a run measured: its commit, or else what tells it from the other runs.
fn version_of(run: &RunInfo) -> String {
    match (run.commit.as_str(), run.file.as_str(), run.id) {
        ("", "", Some(id)) => format!("run {id}"),
        ("", "", None) => run.time.unwrap_or_default().to_string(),
        ("", file, _) => file.into(),
        (commit, ..) => commit.into(),
    }
}

/// A side of an A/B run serves only for a commit that has no other runs.
fn named<'a>(all: &'a Dataset, name: &str, side: Side) -> Option<&'a RunInfo> {
    let of_side = all.runs.iter().rev().filter(|run| run.side == Some(side));

    newest_first(all)
        .find(|run| run.branch == name && !is_uncommitted(&run.commit))
        .or_else(|| newest_first(all).find(|run| version_of(run) == name))
        .or_else(|| {
            newest_first(all)
                .chain(of_side)
                .find(|run| run.commit.starts_with(name) && !is_uncommitted(&run.commit))
        })
}

/// The runs that are no side of an A/B run.
fn newest_first(all: &Dataset) -> impl Iterator<Item = &RunInfo> {
    all.runs.iter().rev().filter(|run| run.side.is_none())
}

/// Branches, and then commits from the newest.
fn menu(all: &Dataset, named: &str, chosen: Option<&RunInfo>) -> Menu {
    let branches = newest_first(all)
        .map(|run| &run.branch)
        .filter(|it| !it.is_empty())
        .unique();
    let branches = branches.map(|name| Choice::new(name, format!("{name} (latest commit)")));

    let commits = newest_first(all)
        .unique_by(|run| version_of(run))
        .map(|run| {
            let date = run.time.map(time::date).unwrap_or_default();
            let label = [run.label(), date, run.branch.clone()]
                .iter()
                .dedup()
                .join(" ");
            Choice::new(version_of(run), label.trim())
        });

    let value = match chosen {
        Some(run) if run.branch != named || named.is_empty() => version_of(run),
        _ => named.into(),
    };
    Menu::new(branches.chain(commits), &value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, RESULTS};
    use crate::text::short;
    use crate::verdict::Verdict;

    fn revisions(query: &str) -> Revisions {
        Revisions::of(&Link::parse(query))
    }

    fn commit(night: usize) -> &'static str {
        &ANALYSIS.dataset.runs[night].commit
    }

    #[test]
    fn the_default_is_the_last_commit_and_the_one_before_the_head() {
        assert_eq!(revisions("").base_menu(&RESULTS.all).chosen, commit(58));
        assert_eq!(revisions("").head_menu(&RESULTS.all).chosen, commit(59));

        let earlier = revisions(&format!("tip={}", short(commit(9))));
        assert_eq!(earlier.base_menu(&RESULTS.all).chosen, commit(8));
    }

    #[test]
    fn the_menu_has_branches_and_then_commits() {
        let choices = revisions("").base_menu(&RESULTS.all).choices;

        assert_eq!(choices.len(), 61);
        assert_eq!(choices[0].label, "main (latest commit)");
        assert!(choices[1].label.ends_with(" 2026-03-01 main"));
    }

    #[test]
    fn a_commit_before_the_regression_shows_it_against_the_branch() {
        let compare = |query: &str| revisions(query).compare(&RESULTS);

        let verdicts = compare(&format!("base={}&tip=main", short(commit(45)))).unwrap();
        assert_eq!(verdicts.comparison.series[0].verdict, Verdict::Regressed);
        assert!(compare("base=unknown").is_none());
    }
}
